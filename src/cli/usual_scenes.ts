// A scene for each program that ordinary models need. A program depends on which maps and layers a material has, on its
// mesh's attributes, and on whether the scene has lamps, or glass behind glass.
import { identity } from "../base/math.ts";
import { Material } from "../material/material.ts";
import type { Shader } from "../material/shader.ts";
import { Texture } from "../material/texture.ts";
import { Light } from "../scene/light.ts";
import { Mesh } from "../scene/mesh.ts";
import { Node } from "../scene/node.ts";
import { box, sphere } from "../scene/primitives.ts";
import { Scene } from "../scene/scene.ts";

type Values = NonNullable<ConstructorParameters<typeof Material>[1]>;

/** Software draws a fine mesh in another way than a coarse one. */
const COARSE = 16;
const FINE = 256;

/** What switches each layer on. The names of its maps begin with its own. */
const LAYERS: Record<string, Values> = {
  _Clearcoat: { _Clearcoat: 1 },
  _Sheen: { _SheenColor: "white" },
  _Anisotropy: { _Anisotropy: 1 },
  _Iridescence: { _Iridescence: 1 },
};
const GLASS: Values = { _Transmission: 1 };
const GEM: Values = { ...GLASS, _Thickness: 1, _Ior: 2.4 };

const picture = (): Texture => Texture.fromPixels({ width: 4, height: 4, data: new Uint8Array(64).fill(200) });

/** Exporters add maps in this order. */
function usualMaps(): Values[] {
  const colored = { _MainTex: picture() };
  const bumped = { ...colored, _BumpMap: picture() };
  const rough = { ...bumped, _MetallicGlossMap: picture() };
  const occluded = { ...rough, _OcclusionMap: rough._MetallicGlossMap };
  return [{}, colored, bumped, rough, occluded, { ...occluded, _EmissionMap: picture() }];
}

/** Each of glTF's other maps by itself, with its layer on. */
function loneMaps(): Values[] {
  const base = ["_BumpMap", "_MetallicGlossMap", "_OcclusionMap", "_EmissionMap", "_SpecularMap", "_SpecularTintMap"];
  const layered = ["_ClearcoatMap", "_ClearcoatRoughnessMap", "_ClearcoatBumpMap", "_SheenColorMap", "_AnisotropyMap"];
  return [...base, ...layered].map((name) => {
    const layer = Object.keys(LAYERS).find((each) => name.startsWith(each));
    return { ...layer && LAYERS[layer], [name]: picture() };
  });
}

function meshFor(values: Values, segments: number, skinned = false): Mesh {
  const { positions, normals, uvs, indices } = sphere({ segments }).data;
  const corners = positions.length / 3 * 4;
  const needsTangents = Object.keys(values).some((name) => /Bump|Anisotropy/.test(name));
  const hasMaps = Object.values(values).some((value) => value instanceof Texture);
  return new Mesh({
    positions,
    normals,
    indices,
    ...(hasMaps || needsTangents) && { uvs },
    ...needsTangents && { tangents: new Float32Array(corners).fill(1) },
    ...skinned && { joints: new Uint16Array(corners), weights: new Float32Array(corners).fill(0.25) },
  });
}

function sceneOf(...nodes: Node[]): Scene {
  const scene = new Scene();
  for (const node of nodes) scene.add(node);
  return scene;
}

export function* usualScenes(standard: Shader): Generator<Scene> {
  const ball = (values: Values, segments = COARSE, scale = 1): Node =>
    new Node({ mesh: meshFor(values, segments), material: new Material(standard, values), scale });
  const maps = usualMaps();
  const [plain, colored, , rough, occluded] = maps;

  const blended: Values[] = [{ mode: "Fade" }, { ...colored, mode: "Fade" }, { ...colored, mode: "Cutout" }];
  for (const values of [...maps, ...blended]) {
    for (const segments of [COARSE, FINE]) yield sceneOf(ball(values, segments));
  }
  for (const values of loneMaps()) yield sceneOf(ball(values));
  for (const layer of Object.values(LAYERS)) {
    for (const values of [plain, rough, occluded]) yield sceneOf(ball({ ...values, ...layer }));
  }
  for (const values of [plain, colored, rough, occluded]) {
    yield sceneOf(ball(values), new Light("point", { position: [0, 2, 2] }));
    const joint = new Node();
    const body = new Node({ mesh: meshFor(values, COARSE, true), material: new Material(standard, values) });
    body.skin = { joints: [joint], inverseBindMatrices: [identity()] };
    yield sceneOf(joint, body);
  }
  for (const glass of [GLASS, GEM, { ...GEM, _Dispersion: 1 }]) {
    const piece = (scale: number): Node => new Node({ mesh: box(), material: new Material(standard, glass), scale });
    yield sceneOf(piece(1));
    for (const within of [plain, colored]) yield sceneOf(piece(1), piece(0.7), ball(within, COARSE, 0.3));
  }
}

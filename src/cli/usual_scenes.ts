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
const GLASS: Values = { _Transmission: 1, _Smoothness: 1 };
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

/** As fabrics are, and as gltfpack leaves any model. */
function tiled(maps: Values): Values {
  return { ...maps, ...Object.fromEntries(Object.keys(maps).map((name) => [`${name}_ST`, [2, 2, 0, 0]])) };
}

/** Thin glass and gems: clear, frosted, and with maps. llvmpipe compiles anew for the mipmaps that frosted glass reads. */
function glasses([, colored, , rough]: Values[]): Values[] {
  const frosted = { _Smoothness: 0.5 };
  const worn = { ...frosted, _MetallicGlossMap: picture() };
  const finishes = [{}, frosted, worn, colored, { ...rough, ...frosted }, { _ThicknessMap: picture() }];
  const usual = [GLASS, GEM].flatMap((glass) => finishes.map((finish) => ({ ...glass, ...finish })));
  return [...usual, { ...GEM, _Dispersion: 1 }];
}

/** With only the attributes that a material reads, as a loaded model has. */
function meshFor(values: Values, shape: Mesh, skinned = false): Mesh {
  const { positions, normals, uvs, indices } = shape.data;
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
    new Node({ mesh: meshFor(values, sphere({ segments })), material: new Material(standard, values), scale });
  const maps = usualMaps();
  const [plain, colored, bumped, rough, occluded] = maps;

  const blended: Values[] = [{ mode: "Fade" }, { ...colored, mode: "Fade" }, { ...colored, mode: "Cutout" }];
  for (const values of [...maps, ...blended]) {
    for (const segments of [COARSE, FINE]) yield sceneOf(ball(values, segments));
  }
  for (const values of loneMaps()) yield sceneOf(ball(values));
  for (const values of [colored, bumped, rough, occluded]) yield sceneOf(ball(tiled(values)));
  // Car paint has flakes under its coat.
  yield sceneOf(ball({ ...LAYERS._Clearcoat, _BumpMap: picture() }));
  for (const layer of Object.values(LAYERS)) {
    for (const values of [plain, rough, occluded]) yield sceneOf(ball({ ...values, ...layer }));
  }
  for (const values of [plain, colored, rough, occluded]) {
    yield sceneOf(ball(values), new Light("point", { position: [0, 2, 2] }));
    const joint = new Node();
    const body = new Node({
      mesh: meshFor(values, sphere({ segments: COARSE }), true),
      material: new Material(standard, values),
    });
    body.skin = { joints: [joint], inverseBindMatrices: [identity()] };
    yield sceneOf(joint, body);
  }
  for (const values of glasses(maps)) {
    const piece = (scale: number): Node =>
      new Node({ mesh: meshFor(values, box()), material: new Material(standard, values), scale });
    yield sceneOf(piece(1));
    yield sceneOf(piece(1), piece(0.7));
  }
  // What shows through glass has programs of its own, which are the same for any glass.
  for (const values of maps) {
    yield sceneOf(ball(GLASS), ball(values, COARSE, 0.3));
    yield sceneOf(ball(GLASS), ball(GLASS, COARSE, 0.7), ball(values, COARSE, 0.3));
  }
  yield sceneOf(ball(plain, FINE), ball(blended[0], COARSE, 1.1));
}

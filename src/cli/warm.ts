// `backlot warm`: draws the kinds of material that most models have, which leaves their shaders in the driver's cache.
import { createRenderer } from "../library.ts";
import { Material } from "../material/material.ts";
import { Texture } from "../material/texture.ts";
import { Camera } from "../scene/camera.ts";
import { Mesh } from "../scene/mesh.ts";
import { Node } from "../scene/node.ts";
import { sphere } from "../scene/primitives.ts";
import { Scene } from "../scene/scene.ts";
import { say } from "./terminal.ts";

function usualMaterials(): NonNullable<ConstructorParameters<typeof Material>[1]>[] {
  const [color, normal, packed, glow] = [0, 1, 2, 3].map(() =>
    Texture.fromPixels({ width: 4, height: 4, data: new Uint8Array(64).fill(200) })
  );
  const bumped = { _MainTex: color, _BumpMap: normal };
  const rough = { ...bumped, _MetallicGlossMap: packed };
  const occluded = { ...rough, _OcclusionMap: packed };
  return [
    ...[{}, { _MainTex: color }, bumped, rough, occluded, { ...occluded, _EmissionMap: glow }],
    ...(["Fade", "Cutout"] as const).map((mode) => ({ _MainTex: color, mode })),
    { mode: "Fade" },
    { _Transmission: 1 },
  ];
}

/** Coarse and fine, since software draws the two differently, and with and without what a normal map needs. */
function usualMeshes(): Mesh[] {
  return [16, 256].flatMap((segments) => {
    const { positions, normals, uvs, indices } = sphere({ segments }).data;
    const tangents = new Float32Array(positions.length / 3 * 4).fill(1);
    return [{}, { uvs }, { uvs, tangents }].map((more) => new Mesh({ positions, normals, indices, ...more }));
  });
}

export async function warmCommand({ device }: { device?: string }): Promise<number> {
  await using renderer = await createRenderer({ device, size: [256, 256] });
  const standard = renderer.shaders.find(({ name }) => name === "Standard")!;
  const meshes = usualMeshes();
  let compiles = 0;
  for (const options of usualMaterials()) {
    const needs = "_BumpMap" in options ? "tangents" : "_MainTex" in options ? "uvs" : "positions";
    for (const mesh of meshes.filter(({ data }) => data[needs])) {
      const scene = new Scene();
      scene.add(new Node({ mesh, material: new Material(standard, options) }));
      await renderer.render(scene, Camera.framing(scene));
      compiles += renderer.stats.lastFrame!.compiles;
    }
  }
  say(`the caches hold the studio and ${compiles} programs for ${renderer.device.name}`);
  return 0;
}

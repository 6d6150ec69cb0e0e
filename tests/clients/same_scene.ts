// A scene with a mesh from an array, a model, a swapped texture, a light and a keyed camera.
import { writeNpy } from "../../src/base/npy.ts";
import { FLAG, png } from "../support/gltf.ts";
import { EXAMPLE_MODEL } from "../support/mod.ts";

export async function sameScene() {
  const positions = Float32Array.from(
    { length: 36 },
    (_, at) => [(at / 3 >> 1) / 8 - 0.3, Math.sin(at) / 50, (at / 3 & 1) / 3][at % 3],
  );
  const scene = {
    backlot: "scene",
    size: [48, 32],
    objects: [
      {
        type: "mesh",
        name: "sheet",
        positions: "sheet.npy",
        indices: [0, 2, 4, 6, 8].map((at) => [at, at + 1, at + 3, at + 2]),
      },
      { type: "model", file: "lamp.glb", set: { "enamel.texture": "fabric.png" } },
      { type: "light", kind: "directional", position: [1, 2, 1], target: [0, 0, 0] },
      { type: "camera", position: { keys: [[0, [0, 0.4, 1]], [1, [1, 0.6, 1]]], ease: "smooth" }, target: [0, 0.2, 0] },
    ],
  };
  return {
    "scene.json": new TextEncoder().encode(JSON.stringify(scene)),
    "sheet.npy": writeNpy({ data: positions, shape: [36] }),
    "lamp.glb": Deno.readFileSync(EXAMPLE_MODEL),
    "fabric.png": await png(FLAG),
  };
}

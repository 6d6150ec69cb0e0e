// The loop of loop.py, in Deno.
import { Camera, createRenderer, Scene } from "../../mod.ts";

const path = Deno.args[0];
const count = Number(Deno.args[1]);
await using renderer = await createRenderer({ size: [640, 480] });
const scene = new Scene();
const model = scene.add(await renderer.load(path));
const { center, size } = model.bounds();
const reach = Math.max(...size);
const camera = Camera.fromOpenCV({
  K: [[600, 0, 319.5], [0, 600, 239.5], [0, 0, 1]],
  R: [[1, 0, 0], [0, 1, 0], [0, 0, 1]],
  t: [0, 0, 0],
});

let began: number = 0;
let last: Float32Array = new Float32Array();
for (let step = -3; step < count; step++) {
  if (step === 0) began = performance.now();
  model.position = [-center[0], -center[1], reach * (2 + step / 100) - center[2]];
  last = (await renderer.render(scene, camera, { passes: ["color", "depth"] })).depth;
}
console.log(JSON.stringify({ ms: performance.now() - began, covered: last.filter(Boolean).length }));

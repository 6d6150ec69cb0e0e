// The steps of loop.py, by the scene API.
import { Camera, createRenderer, Scene } from "../../mod.ts";

const path = Deno.args[0];
const count = Number(Deno.args[1]);
await using renderer = await createRenderer({ size: [640, 480] });
const scene = new Scene();
const model = scene.add(await renderer.load(path));
const nodes = model.walk().filter(({ name }) => /^part\d+$/.test(name)).toArray();
const camera = Camera.fromOpenCV({
  K: [[600, 0, 319.5], [0, 600, 239.5], [0, 0, 1]],
  R: [[1, 0, 0], [0, -1, 0], [0, 0, -1]],
  t: [0, 0, 12],
});

let began: number = 0;
let last: Float32Array = new Float32Array();
for (let step = -3; step < count; step++) {
  if (step === 0) began = performance.now();
  nodes.forEach((node, index) => node.position = [index % 10 - 4.5, Math.floor(index / 10) - 2, step / 100]);
  last = (await renderer.render(scene, camera, { passes: ["color", "depth"] })).depth;
}
console.log(JSON.stringify({ step: (performance.now() - began) / count, covered: last.filter(Boolean).length }));

// The work of loop.py, in Node.
import { readFileSync } from "node:fs";
import process from "node:process";
import { LiveRenderer } from "@backlot/backlot";

const [parts, count, sheet] = process.argv.slice(2);
const camera = { K: [[600, 0, 319.5], [0, 600, 239.5], [0, 0, 1]], R: [1, 0, 0, 0, -1, 0, 0, 0, -1], t: [0, 0, 12] };
const renderer = new LiveRenderer({ size: [640, 480] });
const model = await renderer.load(parts);
const nodes = Array.from({ length: 50 }, (_, index) => model.node(`part${index}`));

let began, last;
for (let step = -3; step < count; step++) {
  if (step === 0) began = performance.now();
  nodes.forEach((node, index) => node.position = [index % 10 - 4.5, Math.floor(index / 10) - 2, step / 100]);
  last = (await renderer.render({ camera })).depth;
}
const step = (performance.now() - began) / count;
await renderer.remove(model);

async function arrival(add) {
  const began = performance.now();
  const mesh = await add();
  await renderer.render({ camera, passes: ["depth"], size: 16 });
  const time = performance.now() - began;
  await renderer.remove(mesh);
  return time;
}
const twice = (add) => arrival(add).then(() => arrival(add));

const read = (name, Type = Float32Array) => new Type(readFileSync(`${sheet}.${name}`).buffer);
const fields = { positions: read("positions"), normals: read("normals"), uvs: read("uvs") };
fields.indices = read("indices", Uint32Array);
const arrays = await twice(() => renderer.add({ type: "mesh", ...fields }));
const file = await twice(() => renderer.load(`${sheet}.glb`));
await renderer.close();
console.log(JSON.stringify({ step, covered: last.filter(Boolean).length, arrays, file }));

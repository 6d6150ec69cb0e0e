// Draws the scene of install_test.ts from memory, as a job and on a live renderer.
import assert from "node:assert/strict";
import { readFileSync } from "node:fs";
import process from "node:process";
import { LiveRenderer, render } from "@backlot/backlot";

const scene = JSON.parse(readFileSync("scene.json", "utf8"));
const [mesh, model] = scene.objects;
mesh.positions = new Float32Array(new Uint8Array(readFileSync(mesh.positions).subarray(128)).buffer);
model.file = new Blob([readFileSync(model.file)]);
model.set["enamel.texture"] = readFileSync(model.set["enamel.texture"]);
const expected = new Uint8Array(readFileSync("expected.png"));
assert.deepEqual((await render({ input: scene, format: "png", time: 0.5 })).bytes, expected);

const live = new LiveRenderer({ scene });
assert.deepEqual(await live.picture({ time: 0.5 }), expected);
const sheet = await live.get("sheet");
sheet.position = [0, 0.1, 0];
const { depth, width } = await live.render({ time: 0.5 });
assert.ok(depth instanceof Float32Array && width === 48);
if (!globalThis.Deno) {
  const children = readFileSync(`/proc/${process.pid}/task/${process.pid}/children`, "utf8").match(/\d+/g);
  process.kill(Number(children.at(-1)), "SIGKILL");
  await live.render().catch((error) => assert.equal(error.code, "CRASHED"));
  assert.deepEqual((await live.render({ time: 0.5 })).depth, depth);
}
await live[Symbol.asyncDispose]();

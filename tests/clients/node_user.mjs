// A Node program that uses the installed package. It must end by itself.
import assert from "node:assert/strict";
import { mkdirSync, readdirSync, readFileSync } from "node:fs";
import process from "node:process";
import { BacklotError, Camera, createRenderer, info, render } from "@backlot/backlot";
import { definePlugin } from "@backlot/backlot/plugin";

const model = readFileSync("models/draco.glb");
const job = { input: model, format: "png", size: [8, 8], env: "none" };
const children = () => readFileSync(`/proc/${process.pid}/task/${process.pid}/children`, "utf8").match(/\d+/g);
const coded = (code) => (error) => error instanceof BacklotError && error.code === code;

const heard = [];
const hooks = Object.fromEntries(["onStart", "onProgress", "onResult"].map((name) => [name, () => heard.push(name)]));
const { bytes, results } = await render(job, hooks);
assert.deepEqual([...new Set(heard)], Object.keys(hooks));
assert.deepEqual([String.fromCharCode(...bytes.slice(1, 4)), results[0].input], ["PNG", "model"]);
assert.equal((await info(new Blob([model]))).format, "glb");
await assert.rejects(render({ ...job, input: "absent.glb" }), coded("NOT_FOUND"));
await assert.rejects(render({ ...job, sise: 1 }), coded("INVALID_ARGUMENT"));
for (const use of [() => createRenderer(), () => new Camera(), () => Camera.framing(), () => definePlugin()]) {
  assert.throws(use, /needs Deno/);
}

const [first, ...others] = children();
assert.deepEqual(others, []);
const long = { ...job, format: undefined, turntable: true, frames: 5000, doubleSided: true };
const stop = new AbortController();
const stopping = { signal: stop.signal, onProgress: ({ frames }) => frames > 0 && stop.abort("enough") };
await assert.rejects(render({ ...long, output: "stopped/{frame}.png" }, stopping), (reason) => reason === "enough");
assert.deepEqual(readdirSync("stopped").filter((name) => !/\.png$|journal$/.test(name)), []);
assert.deepEqual(children(), [first]);

const killing = { onStart: () => process.kill(Number(first), "SIGKILL") };
await assert.rejects(render({ ...long, output: "killed/{frame}.png" }, killing), coded("CRASHED"));
mkdirSync("elsewhere");
process.chdir("elsewhere");
await render({ ...job, output: "again.png" });
assert.deepEqual(new Uint8Array(readFileSync("again.png")), bytes);

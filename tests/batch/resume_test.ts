import { basename } from "node:path";
import { png } from "../support/gltf.ts";
import { assert, tempFolder, test } from "../support/mod.ts";
import { batch, contents, triangle, writeTextured } from "./support.ts";

const RED = await png([[[255, 0, 0]]]);
const BLUE = await png([[[0, 0, 255]]]);

test("resume redoes what is missing or outdated, and nothing else", async () => {
  using folder = tempFolder();
  for (const name of ["edited", "kept", "lost"]) folder.write(`in/${name}.obj`, triangle());
  for (const name of ["painted", "relinked"]) writeTextured(folder, `in/${name}`, `${name}.png`);
  for (const name of ["in/painted", "in/red", "sky", "coat"]) folder.write(`${name}.png`, RED);
  folder.write("in/blue.png", BLUE);
  Deno.symlinkSync("red.png", folder.path("in/relinked.png"));
  Deno.utimeSync(folder.path("in/blue.png"), 1, 1);
  const preset = { shader: "Unlit", properties: { _MainTex: "coat.png" } };
  const look = { env: folder.path("sky.png"), material: folder.write("look.json", JSON.stringify(preset)) };
  const job = { input: folder.path("in"), output: folder.path("out/{name}.png"), resume: true, ...look };
  async function redone(changes) {
    const results = await batch({ ...job, ...changes });
    assert.ok(results.every(({ outputs }) => outputs.length === 1), results.find(({ error }) => error)?.error);
    return results.filter(({ skipped }) => !skipped).map(({ input }) => basename(input, ".obj"));
  }
  const all = await redone({ resume: false });
  assert.equal(all.length, 5);

  folder.write("in/edited.obj", triangle(1));
  folder.write("in/painted.png", BLUE);
  Deno.removeSync(folder.path("in/relinked.png"));
  Deno.symlinkSync("blue.png", folder.path("in/relinked.png"));
  Deno.removeSync(folder.path("out/lost.png"));
  Deno.writeTextFileSync(folder.path("out/.backlot-journal.jsonl"), '\n{"key":"cut sh', { append: true });
  assert.deepEqual(await redone({ timeout: 99 }), ["edited", "lost", "painted", "relinked"]);

  for (const [name, data] of [["sky.png", BLUE], ["coat.png", BLUE], ["look.json", '{"shader":"Unlit"}']]) {
    folder.write(name, data);
    assert.deepEqual(await redone(), all, name);
  }
  assert.deepEqual(await redone({ exposure: 2 }), all);
});

test("a source that changes during a run leaves its task unfinished", async () => {
  using folder = tempFolder();
  const job = { input: folder.write("a.obj", triangle()), output: folder.path("a.png"), resume: true };
  await batch(job, { onStart: () => Deno.utimeSync(job.input, new Date(), new Date()) });
  assert.ok(!(await batch(job))[0].skipped);
  assert.ok((await batch(job))[0].skipped);
});

test("a sequence goes on from its first missing frame, unless its model has changed", async () => {
  using folder = tempFolder();
  const job = { input: folder.write("a.obj", triangle()), turntable: true, frames: 30, resume: true };
  async function framesDrawn(to, stopAt = Infinity) {
    const stop = new AbortController();
    let drawn = 0;
    const onProgress = ({ frames }) => (drawn = frames) >= stopAt && stop.abort();
    await batch({ ...job, output: folder.path(to, "{frame}.png") }, { signal: stop.signal, onProgress })
      .catch((error) => assert.equal(error.name, "AbortError"));
    return drawn;
  }
  await framesDrawn("whole");
  await framesDrawn("broken", 10);
  await framesDrawn("stale", 10);
  assert.equal(await framesDrawn("broken"), 20);
  assert.deepEqual(contents(folder.path("broken")), contents(folder.path("whole")));
  folder.write("a.obj", triangle(3));
  assert.equal(await framesDrawn("stale"), 30);
});

test("shards, and several renderers, give what one run gives", async () => {
  using folder = tempFolder();
  for (let i = 0; i < 5; i++) folder.write(`in/${i}.obj`, triangle(i));
  const byInputs = (to) => ({ input: folder.path("in"), output: folder.path(to, "{name}.png") });
  const sequence = { input: folder.path("in/1.obj"), turntable: true, frames: 5 };
  const byFrames = (to) => ({ ...sequence, output: folder.path(to, "{frame}.png") });
  for (const jobInto of [byInputs, byFrames]) {
    const whole = `${jobInto.name}-whole`;
    const parts = `${jobInto.name}-parts`;
    await batch({ ...jobInto(whole), jobs: 2 });
    const outputs = [];
    for (const part of [0, 1]) {
      outputs.push((await batch({ ...jobInto(parts), shard: [part, 2] })).flatMap((r) => r.outputs));
    }
    assert.deepEqual(outputs.map(({ length }) => length).sort(), [2, 3]);
    assert.deepEqual(contents(folder.path(parts)), contents(folder.path(whole)));
  }
  assert.ok((await batch({ ...byInputs("byInputs-parts"), resume: true })).every(({ skipped }) => skipped));
});

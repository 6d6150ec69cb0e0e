// What a job may replace and remove, and what it must leave.
import { existsSync } from "node:fs";
import { basename } from "node:path";
import { png } from "../support/gltf.ts";
import { assert, assertFails, eventually, tempFolder, test } from "../support/mod.ts";
import { batch, contents, QUICK_FLAGS, start, triangle, TROUBLE, writeTextured } from "./support.ts";

const RED = await png([[[255, 0, 0]]]);
const numbered = (count, ending = ".png") => Array.from({ length: count }, (_, i) => `000${i}${ending}`);

async function succeed(job, hooks) {
  const results = await batch(job, hooks);
  assert.deepEqual(results.flatMap(({ error }) => error ?? []), []);
  return results;
}

/** Stops a job once it has drawn some frames. */
async function interrupt(job, frames) {
  const stop = new AbortController();
  const onProgress = (progress) => progress.frames >= frames && stop.abort();
  await assert.rejects(batch(job, { signal: stop.signal, onProgress }), { name: "AbortError" });
}

test("a picture beside a model is kept, however the model names it or fails to", async () => {
  using folder = tempFolder();
  const models = {
    ambient: ["usemtl a\n" + triangle(), "newmtl a\nmap_Ka oak.png\n"],
    unused: ["usemtl a\n" + triangle(), "newmtl a\nnewmtl b\nmap_Kd oak.png\n"],
    broken: ["usemtl a\nf 1 2 3\n", "newmtl a\nmap_Kd oak.png\n"],
  };
  for (const [name, [model, library]] of Object.entries(models)) {
    const input = folder.write(`${name}/oak.obj`, `mtllib oak.mtl\n${model}`);
    folder.write(`${name}/oak.mtl`, library);
    const typed = folder.write(`${name}/oak.png`, RED);
    const before = contents(folder.path(name));
    const output = folder.path(name, "{name}.png");
    await assertFails(
      batch({ input, output, resume: true }),
      "INVALID_ARGUMENT",
      /oak.png.*did not write.*`overwrite`/,
    );
    assert.ok((await batch({ input, output: typed }))[0].error, name);
    assert.deepEqual(contents(folder.path(name)), before);
    assert.ok(!existsSync(folder.path(name, ".backlot-journal")));
  }
});

test("a job replaces its own outputs and a name typed in full, and others only with `overwrite`", async () => {
  using folder = tempFolder();
  const input = folder.write("a.obj", triangle());
  const job = { input, output: folder.path("{name}.png") };
  await succeed(job);
  const first = contents(folder.path())["a.png"];
  await succeed({ ...job, background: "blue" });
  assert.notEqual(contents(folder.path())["a.png"], first);

  folder.write("a.png", RED);
  for (const resume of [false, true]) {
    await assertFails(batch({ ...job, resume }), "INVALID_ARGUMENT", /has changed since Backlot wrote it/);
  }
  await succeed({ ...job, overwrite: true });
  assert.equal(contents(folder.path())["a.png"], first);
  await succeed({ input, output: folder.write("typed.png", RED) });
  assert.equal(contents(folder.path())["typed.png"], first);

  // Not even `overwrite` replaces what the model shows, nor does a typed name cover the metadata beside it.
  const textured = writeTextured(folder, "b", "b.png");
  folder.write("b.png", RED);
  assert.match((await batch({ ...job, input: textured, overwrite: true }))[0].error.message, /it reads .*b.png/);
  const [{ outputs }] = await succeed({ input, output: folder.path("c.png"), metadata: true });
  Deno.writeTextFileSync(outputs[1], "my notes");
  await assertFails(batch({ input, output: outputs[0], metadata: true }), "INVALID_ARGUMENT", /\.json/);
});

test("a file that turns up while a sequence is drawn is kept", async () => {
  using folder = tempFolder();
  const job = { input: folder.write("a.obj", triangle()), output: folder.path("out/{frame}.png"), turntable: true };
  const onProgress = ({ frames }) => frames === 1 && folder.write("out/0039.png", RED);
  assert.match((await batch({ ...job, frames: 40 }, { onProgress }))[0].error.message, /0039.png.*did not write/);
  assert.equal(contents(folder.path("out"))["0039.png"], RED.toBase64());
});

test("a finished run leaves one set, and removes only what Backlot wrote", async () => {
  using folder = tempFolder();
  const input = folder.write("a.obj", triangle());
  for (const resume of [false, true]) {
    const job = { input, output: folder.path(`${resume}/{frame}.png`), resume };
    const left = () => folder.list(`${resume}`);
    await succeed({ ...job, views: 4 });
    assert.equal(left().length, 5);
    await succeed({ ...job, turntable: true, frames: 4 });
    assert.deepEqual(left(), numbered(4));

    await succeed({ ...job, turntable: true, frames: 9 });
    for (const name of ["0007.png", "0020.png"]) folder.write(`${resume}/${name}`, RED);
    await succeed({ ...job, turntable: true, frames: 3 });
    assert.deepEqual(left(), [...numbered(3), "0007.png", "0020.png"]);
  }

  // A pass that is added belongs to the set, and goes with it.
  const job = { input, output: folder.path("passes/{pass}/{frame}.png"), turntable: true, frames: 2, up: "y" };
  for (const pass of ["color", "normal"]) await succeed({ ...job, pass: [pass] });
  assert.equal(Object.keys(contents(folder.path("passes"))).length, 5);
  await succeed({ ...job, frames: 1 });
  assert.deepEqual(Object.keys(contents(folder.path("passes"))), ["color/0000.png"]);
});

test("views that a later run lacks are removed", async () => {
  using folder = tempFolder();
  const job = { input: folder.write("a.obj", triangle()), output: folder.path("out/{view}_{frame}.png"), frames: 2 };
  await batch({ ...job, views: 3, metadata: false });
  await batch({ ...job, views: 1, metadata: false });
  assert.deepEqual(Object.keys(contents(folder.path("out"))).sort(), ["0000_0000.png", "0000_0001.png"]);
});

test("runs of some frames, and shards, replace a longer set between them", async () => {
  using folder = tempFolder();
  const job = { input: folder.write("a.obj", triangle()), turntable: true };
  await succeed({ ...job, output: folder.path("whole/{frame}.png"), frames: 4 });
  for (const parts of [[{ range: [2, 3] }, { range: [0, 1] }], [{ shard: [0, 2] }, { shard: [1, 2] }]]) {
    const output = folder.path("parts/{frame}.png");
    await succeed({ ...job, output, frames: 8 });
    await Promise.all(parts.map((part) => succeed({ ...job, output, frames: 4, ...part })));
    assert.deepEqual(contents(folder.path("parts")), contents(folder.path("whole")));
  }
});

test("a run that is stopped leaves the set before it whole", async () => {
  using folder = tempFolder();
  const job = { input: folder.write("a.obj", triangle()), output: folder.path("out/{frame}.png") };
  await succeed({ ...job, views: 3 });
  const before = contents(folder.path("out"));
  await interrupt({ ...job, turntable: true, frames: 1000 }, 5);
  assert.deepEqual(contents(folder.path("out")), before);
});

test("resuming survives moved folders and a new host name, and redoes what a power cut emptied", async () => {
  using folder = tempFolder();
  writeTextured(folder, "old/in/a", "skin.png");
  folder.write("old/in/skin.png", RED);
  const jobIn = (top) => (
    { input: folder.path(top, "in/a.obj"), output: folder.path(top, "out/{frame}.png"), views: 3, resume: true }
  );
  await succeed(jobIn("old"));
  const whole = contents(folder.path("old/out"));
  Deno.renameSync(folder.path("old"), folder.path("new"));
  const records = folder.path("new/out/.backlot-journal");
  for (const { name } of [...Deno.readDirSync(records)]) Deno.renameSync(`${records}/${name}`, `${records}/x.jsonl`);
  const [{ skipped, outputs }] = await succeed(jobIn("new"));
  assert.ok(skipped);

  for (const zeroFrom of [0, 40]) {
    const { mtime } = Deno.statSync(outputs[1]);
    Deno.writeFileSync(outputs[1], Deno.readFileSync(outputs[1]).fill(0, zeroFrom));
    Deno.utimeSync(outputs[1], mtime, mtime);
    assert.ok(!(await succeed(jobIn("new")))[0].skipped);
    assert.deepEqual(contents(folder.path("new/out")), whole);
  }
});

test("a second job on the same names is refused, and the next after a dead one removes its drafts", async () => {
  using folder = tempFolder();
  const input = folder.write("a.obj", triangle());
  const job = { input, output: folder.path("out/{name}.stuck"), plugin: [TROUBLE] };
  const first = start([input, "-o", job.output, ...QUICK_FLAGS, "--plugin", TROUBLE]);
  const draft = await eventually(() => basename(folder.list("out")[0]));
  Deno.symlinkSync("out", folder.path("link"));
  for (const output of [job.output, folder.path("link/a.stuck")]) {
    await assertFails(batch({ ...job, output }), "OUTPUT_FAILED", /another job is writing .*a.stuck/);
  }
  await succeed({ input, output: folder.path("out/{name}.png") });
  first.kill("SIGKILL");
  await first.output();
  assert.deepEqual(folder.list("out"), [draft, "a.png"]);
  await batch({ ...job, input: folder.write("a.obj", "f 1 2 3") });
  assert.deepEqual(folder.list("out"), ["a.png"]);
});

test("of two jobs that start together on one sequence, one is refused and the other goes on", async () => {
  using folder = tempFolder();
  const job = { output: folder.path("out/{frame}.png"), turntable: true, frames: 2e4 };
  const stop = new AbortController();
  const runs = [0, 1].map((i) =>
    batch({ ...job, input: folder.write(`${i}.obj`, triangle(i)) }, { signal: stop.signal })
  );
  await assertFails(Promise.race(runs), "OUTPUT_FAILED", /another job is writing .*\{frame\}/);
  await eventually(() => assert.ok(folder.list("out").includes("0000.png")));
  stop.abort();
  assert.deepEqual((await Promise.allSettled(runs)).map(({ reason }) => reason.name).sort(), [
    "AbortError",
    "BacklotError",
  ]);
});

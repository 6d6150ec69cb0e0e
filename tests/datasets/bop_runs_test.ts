// A dataset with further files, through shards, kills, the farm and other runs in its folder.
import { cpSync, existsSync, statSync } from "node:fs";
import { dirname, join } from "node:path";
import { render } from "../../mod.ts";
import { OutputFolder } from "../../src/batch/output_folder.ts";
import { Publication } from "../../src/batch/publication.ts";
import { catalogOf } from "../../src/job/catalog.ts";
import { checked, contents } from "../batch/support.ts";
import { startFarm } from "../farm/support.ts";
import { assert, assertFails, ROOT, runDeno, tempFolder, test } from "../support/mod.ts";
import { SMALL, wedges } from "./objects_support.ts";

const SCENE = "train_pbr/000000";
const folder = tempFolder();
Deno.test.afterAll(() => folder[Symbol.dispose]());
const input = folder.write("wedges.glb", wedges());
const jobFor = (name, more) => ({ ...SMALL, input, output: folder.path(name, "/"), ...more });
const filesIn = (name) => contents(folder.path(name));
const OTHER = { seed: 5, views: 3 };

await render(jobFor("first"));
await render(jobFor("other", OTHER));
const [first, other] = ["first", "other"].map(filesIn);
const copyOfFirst = (name) => cpSync(folder.path("first"), folder.path(name), { recursive: true });

/** Looks at a folder after each move and each removal, which is wherever a kill could leave it. */
async function watching(name, work) {
  const { renameSync, remove } = Deno;
  const problems = [];
  let looks = 0;
  function look() {
    const files = Object.entries(filesIn(name)).filter(([path]) => !path.includes(".backlot-"));
    const labelled = files.some(([path, data]) => !/\/(rgb|depth)\//.test(path) && first[path] !== other[path] && data);
    const run = [first, other].find((run) => files.every(([path, data]) => run[path] === data));
    if (labelled && !run) problems.push("labels lie beside another run's files");
    const isRead = ([path]) => path.startsWith(SCENE) || path.startsWith("models");
    const whole = run && files.filter(isRead).length === Object.entries(run).filter(isRead).length;
    if (existsSync(folder.path(name, SCENE, "scene_gt.json")) && !whole) problems.push("scene_gt.json is there alone");
    looks++;
  }
  Deno.renameSync = (...args) => (renameSync(...args), look());
  Deno.remove = (...args) => remove(...args).then(look);
  await work().finally(() => Object.assign(Deno, { renameSync, remove }));
  assert.deepEqual([...new Set(problems)], []);
  assert.ok(looks > 50);
}

test("two shards, and a run that is killed and resumed, give the files of one run", async () => {
  await render(jobFor("shards", { shard: [1, 2] }));
  const masks = Object.keys(filesIn("shards")).filter((path) => path.includes("/mask"));
  const inodes = () => masks.map((path) => statSync(folder.path("shards", path)).ino);
  const before = inodes();
  await render(jobFor("shards", { shard: [0, 2] }));
  assert.ok(masks.length > 0);
  assert.deepEqual(inodes(), before, "a shard leaves the masks of another alone");
  assert.deepEqual(
    Object.entries(filesIn("shards")).filter(([path]) => !/\d-\d/.test(path)).sort(),
    Object.entries(first).sort(),
  );

  const job = jobFor("killed", { resume: true });
  const script = `import { render } from "${join(ROOT, "mod.ts")}";
    const { renameSync } = Deno;
    Deno.renameSync = (from, to) => to.endsWith("depth/000002.png") ? Deno.kill(Deno.pid, "SIGKILL") : renameSync(from, to);
    await render(${JSON.stringify(job)});`;
  assert.equal((await runDeno([folder.write("kill.ts", script)])).signal, "SIGKILL");
  assert.deepEqual(folder.list("killed", SCENE), ["depth", "rgb"]);
  await render(job);
  assert.deepEqual(filesIn("killed"), first);
  Deno.removeSync(folder.path("killed", SCENE, "mask/000001_000000.png"));
  await render(job);
  assert.deepEqual(filesIn("killed"), first);
});

test("a moving object's labels do not depend on the frame that a run began with", async () => {
  const moving = { views: undefined, frames: 3, fps: 3, animation: 2, metadata: false };
  await render(jobFor("moving", moving));
  for (const range of [[1, 2], [0, 0]]) await render(jobFor("ranges", { ...moving, range }));
  assert.deepEqual(filesIn("ranges"), filesIn("moving"));
});

test("another seed and fewer frames leave no stale mask, and at no moment labels of other pictures", async () => {
  copyOfFirst("again");
  await watching("again", () => render(jobFor("again", OTHER)));
  assert.deepEqual(filesIn("again"), other);

  copyOfFirst("bare");
  for (const pass of ["rgb", "depth"]) Deno.removeSync(folder.path("bare", SCENE, pass), { recursive: true });
  await render(jobFor("bare", OTHER));
  assert.deepEqual(filesIn("bare"), other);
});

test("nor do pictures and labels that are published in one batch, as a farm's are", async () => {
  copyOfFirst("batch");
  const job = await checked(jobFor("batch", OTHER));
  const task = { input, name: "wedges", ext: "glb" };
  const order = (path) => /\/(rgb|depth)\//.test(path) ? 0 : path.endsWith("scene_gt.json") ? 2 : 1;
  const moves = Object.keys(other).sort((a, b) => order(a) - order(b)).map((path) => (
    { name: folder.path("batch", path), draft: folder.write(join("drafts", path), Uint8Array.fromBase64(other[path])) }
  ));
  await using output = new OutputFolder(job, await catalogOf(job), [task]);
  await output.open();
  const publication = await Publication.begin(output, task, { frames: 3, sources: [input], mentioned: [] });
  await watching("batch", () => publication.add(moves).then(() => publication.finish([])));
  assert.deepEqual(filesIn("batch"), other);
});

test("a user's own file where a mask would go is not replaced", async () => {
  const own = folder.write(`own/${SCENE}/mask/000002_000000.png`, "mine");
  await assertFails(render(jobFor("own")), "OUTPUT_FAILED", /000002_000000.png", which Backlot did not write/);
  assert.equal(Deno.readTextFileSync(own), "mine");
  assert.deepEqual([folder.list("own", SCENE), folder.list(dirname(own).slice(folder.path().length))], [
    ["depth", "mask", "rgb"],
    ["000002_000000.png"],
  ]);
  assert.equal(folder.list("own", SCENE, "rgb").length, 4);
});

test("a farm's parts give the files of one run", async () => {
  await using farm = await startFarm();
  farm.folder.write("shared/wedges.glb", wedges());
  farm.work();
  const job = await checked({ ...SMALL, input: "wedges.glb", output: "out/" });
  const { dataset, pass, passName, passFormat, frameDigits, output } = job;
  const fields = { ...SMALL, input: "wedges.glb", dataset, pass, passName, passFormat, frameDigits, output };
  const { failedReason, returnvalue } = await farm.order(fields, { name: "wedges", ext: "glb", chunk: 3 });
  assert.equal(failedReason, undefined);
  assert.deepEqual(contents(farm.folder.path("shared/out")), first);
  assert.equal(returnvalue.outputs.length, Object.keys(first).length);
});

test("a result lists a dataset's further files too, also when resuming finds them done", async () => {
  for (const skipped of [undefined, true]) {
    const { results: [result] } = await render(jobFor("listed", { resume: true }));
    assert.equal(result.skipped, skipped);
    assert.deepEqual(result.outputs.sort(), Object.keys(first).map((name) => folder.path("listed", name)).sort());
  }
});

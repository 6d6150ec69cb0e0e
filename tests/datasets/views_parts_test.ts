// However a run is cut up, its dataset is that of one run.
import { cpSync, existsSync, readdirSync, renameSync, statSync } from "node:fs";
import { render } from "../../mod.ts";
import { COMMAND, contents } from "../batch/support.ts";
import { startFarm } from "../farm/support.ts";
import { png } from "../support/gltf.ts";
import { assert, assertFails, eventually, tempFolder, test } from "../support/mod.ts";
import { assertOnBlocks, blocksObj, blocksStl, measure, readJson, SMALL } from "./views_support.ts";

const STALL = import.meta.resolve("./views_stall_plugin.ts");
const JOB = { ...SMALL, views: 8, dataset: ["nerf", "colmap"], normalize: true, fovRange: [30, 50], points: 300 };

/** Each shard also leaves metadata of its own frames. */
function assertSameFiles(actual, expected) {
  const files = Object.entries(actual).filter(([name]) => !/frames\.\d+-\d+\.json$/.test(name));
  assert.deepEqual(files.map(([name]) => name).sort(), Object.keys(expected).sort());
  assert.deepEqual(files.filter(([name, bytes]) => bytes !== expected[name]).map(([name]) => name), []);
}

test("shards, and bytes, give the files of one run", async () => {
  using folder = tempFolder();
  const job = { ...JOB, input: folder.write("a.obj", blocksObj()), randomBackground: "color" };
  await render({ ...job, output: folder.path("one") });
  const whole = contents(folder.path("one"));
  await render({ ...job, output: folder.path("one"), range: [0, 1] });
  assertSameFiles(contents(folder.path("one")), whole);

  await render({ ...job, output: folder.path("shards"), shard: [1, 2] });
  assert.equal(readJson(folder.path("shards/transforms.json")).frames.length, 4);
  assertOnBlocks(...await measure(folder.path("shards")), ["frames", "nerf", "colmap", "points"]);
  await render({ ...job, output: folder.path("shards"), shard: [0, 2] });
  assertSameFiles(contents(folder.path("shards")), whole);

  await Promise.all([0, 1].map((part) => render({ ...job, output: folder.path("together"), shard: [part, 2] })));
  assertSameFiles(contents(folder.path("together")), whole);

  for (const part of [0, 1]) await render({ ...job, output: folder.path(`disk${part}`), shard: [part, 2] });
  // A journal is named after its machine.
  const journal = folder.path("disk1/.backlot-journal");
  renameSync(`${journal}/${readdirSync(journal).find((name) => name.endsWith(".jsonl"))}`, `${journal}/other.jsonl`);
  cpSync(folder.path("disk1"), folder.path("disk0"), { recursive: true });
  const drawn = () => ["0000", "0005"].map((frame) => statSync(folder.path(`disk0/images/${frame}.png`)).ino);
  const before = drawn();
  await render({ ...job, output: folder.path("disk0"), resume: true });
  assertSameFiles(contents(folder.path("disk0")), whole);
  assert.deepEqual(drawn(), before);

  const [{ files }] = [await render({ ...job, format: "png" })].flat();
  assertSameFiles(Object.fromEntries(files.map(({ name, bytes }) => [name, bytes.toBase64()])), whole);
});

test("a killed run leaves no labels of an earlier one, and resuming it gives the files of one run", async () => {
  using folder = tempFolder();
  const job = { ...JOB, input: folder.write("a.obj", blocksObj()), plugin: [STALL] };
  const output = folder.path("out");
  await render({ ...job, output: folder.path("one") });
  await render({ ...job, output, views: 3, seed: 1 });
  const command = new Deno.Command(COMMAND[0], {
    args: [
      ...COMMAND.slice(1),
      "--job",
      folder.write("job.json", JSON.stringify({ version: 1, ...job, output })),
      "--resume",
      "-q",
    ],
    env: { STALL_AT: "5" },
    detached: true,
  }).spawn();
  await eventually(() => assert.ok(existsSync(`${output}/images/0004.png`)))
    .finally(() => Deno.kill(-command.pid, "SIGKILL"));
  await command.status;
  const left = Object.keys(contents(output)).filter((name) => /\.(json|bin|txt)$/.test(name));
  assert.deepEqual(left, []);
  await render({ ...job, output, resume: true });
  assertSameFiles(contents(output), contents(folder.path("one")));
});

test("a farm's parts give the files of one run, and its folders of pictures keep to the shared one", async () => {
  await using farm = await startFarm();
  const { folder } = farm;
  farm.work();
  folder.write("shared/a.obj", blocksObj());
  for (const level of [50, 200]) folder.write(`shared/pictures/${level}.png`, await png([[[level, 0, 0]]]));
  const job = { ...JOB, input: "a.obj", randomBackground: "pictures" };
  const order = (output) => farm.order({ ...job, output }, { name: "a", chunk: 3 }, { attempts: 1 });
  assert.equal((await order("farm/")).failedReason, undefined);
  const [input, randomBackground, output] = ["a.obj", "pictures", "one"].map((name) => folder.path("shared", name));
  await render({ ...job, input, randomBackground, output });
  assertSameFiles(contents(folder.path("shared/farm")), contents(output));

  Deno.symlinkSync(folder.write("private.png", await png([[0]])), folder.path("shared/pictures/link.png"));
  assert.match((await order("refused/")).failedReason, /leads outside the shared folder/);
});

test("a range with other passes does not shrink a dataset, and a turn upright takes the old labels away", async () => {
  using folder = tempFolder();
  const job = { ...SMALL, input: folder.write("a.stl", blocksStl()), output: folder.path("out/{pass}/{frame}.png") };
  const labelled = { ...job, pass: ["color"], turntable: true, frames: 3, dataset: ["nerf"] };
  await render(labelled);
  await assertFails(
    render({ ...labelled, pass: ["color", "depth"], range: [0, 1] }),
    "OUTPUT_FAILED",
    /only the frames/,
  );
  const labels = () => Object.keys(contents(folder.path("out"))).filter((name) => name.endsWith(".json"));
  assert.equal(readJson(folder.path("out", labels().find((name) => /transforms/.test(name)))).frames.length, 3);
  await render({ ...labelled, dataset: undefined });
  assert.deepEqual(labels(), []);
});

test("a name with Unicode's line separator reaches the metadata", async () => {
  using folder = tempFolder();
  const name = "a\u2028b";
  await render({
    ...SMALL,
    input: folder.write(`${name}.obj`, blocksObj()),
    views: 2,
    output: folder.path("{frame}.{pass}.png"),
  });
  assert.equal(readJson(folder.path(`${name}.frames.json`)).input, `${name}.obj`);
});

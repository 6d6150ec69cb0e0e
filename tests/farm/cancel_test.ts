import { assert, backlot, eventually, jsonLines, test } from "../support/mod.ts";
import { COUNTER, startFarm } from "./support.ts";

const LONG = ["--size", "16", "--frames", "100000", "--chunk", "25000"];
const states = ({ stdout }) => jsonLines(stdout).map(({ state }) => state);

test("cancel stops the parts in hand and what waits, keeps what is done, and leaves nothing else", async () => {
  await using farm = await startFarm();
  const { folder, queue } = farm;
  const workers = [farm.work(), farm.work()];
  await eventually(() => workers.forEach(({ log }) => assert.match(log, /working for/)));
  const order = (input, frames) => ({
    version: 1,
    submission: "some",
    name: input,
    ext: "",
    chunk: 25000,
    job: { input, output: `out/${frames}.mp4`, size: [16, 16], frames },
  });
  await farm.finished((await queue.add("order", order("counter.frag", 2))).id);
  await queue.add("order", order("counter.frag", 100000));
  await eventually(() => workers.forEach(({ log }) => assert.match(log, /drawing frames/)));
  const last = await queue.add("order", order("wedge.obj", 3));

  // Without the shared folder, so that it is the workers that clear it.
  const cancel = (...args) => backlot(["farm", "cancel", "--redis", farm.url, ...args]);
  const first = await cancel("some", "--json");
  assert.deepEqual([first.code, states(first)], [0, ["done", "cancelled", "cancelled"]], first.stderr);
  assert.deepEqual(folder.list("shared/out"), ["2.mp4"]);
  await farm.finished(last.id);
  const again = await cancel("some");
  assert.deepEqual([again.code, again.stderr], [0, "some: 2 cancelled, 1 done\n"]);
  assert.equal((await farm.run("status", "some", "--json")).stdout, first.stdout);
  const unknown = await cancel("other");
  assert.deepEqual([unknown.code, unknown.stderr], [1, 'backlot: there is no submission "other"\n']);

  assert.ok((await farm.order({})).returnvalue);
  assert.deepEqual(folder.list("shared/out"), ["2.mp4", "x.png"]);
  assert.equal(workers.map(({ log }) => log).join("").match(/drawing|failed|again|warning/g).length, 2);
});

test("with no worker alive, cancel ends a wait and removes the parts itself", async () => {
  await using farm = await startFarm();
  const { folder, queue } = farm;
  folder.write("shared/other.frag", COUNTER);
  const job = ["counter.frag", "other.frag", "-o", "out/{name}.mp4", ...LONG];
  const wait = farm.run("submit", ...job, "--wait", "--json", "--report", "sheet.html");
  const worker = farm.work();
  const hidden = await eventually(() => (assert.match(worker.log, /drawing/), folder.list("shared/out")[0].toString()));
  folder.write(`shared/out/${hidden}/25000-49999/color.video`, "a finished part");
  await worker.stop("SIGTERM");

  const { submission } = (await queue.getJobs(["waiting-children"]))[0].data;
  assert.equal((await farm.run("cancel", submission)).stderr, `${submission}: 2 cancelled\n`);
  assert.deepEqual(folder.list("shared/out"), []);
  const waited = await wait;
  assert.deepEqual([waited.code, states(waited)], [1, ["cancelled", "cancelled"]]);
  assert.match(waited.stderr, /backlot: the submission \w+ was cancelled\n$/);
  assert.match(Deno.readTextFileSync(folder.path("shared/sheet.html")), /0 of 2 rendered/);
});

import { assert, eventually, pixel, readPicture, test } from "../support/mod.ts";
import { startFarm } from "./support.ts";

const shader = (color) => `void mainImage(out vec4 color, in vec2 pixel) { color = vec4(${color}, 1); }`;

test("a farm redraws parts whose model has changed, and tells of mixed devices and a forgetful Redis", async () => {
  await using farm = await startFarm({ settings: { appendonly: "no" } });
  const { folder, queue } = farm;
  const worker = farm.work();
  const submitted = await farm.run("submit", "wedge.obj", "-o", "a.png", "--size", "8", "--env", "none", "--wait");
  assert.equal(submitted.code, 0, submitted.stderr);
  for (const log of [submitted.stderr, worker.log]) assert.match(log, /warning: .*keeps no append-only file/);

  /** Does something between the drawing of an order's two parts and their joining. */
  async function meddle(jobId, change) {
    await queue.pause();
    const job = { input: "flat.frag", output: `${jobId}/{frame}.png`, frames: 2, env: "none" };
    const outcome = farm.order(job, { chunk: 1 }, { jobId });
    const parent = { id: jobId, queue: queue.qualifiedName };
    await eventually(async () => assert.ok(await queue.getJob(jobId)));
    const brake = await queue.add("part", { version: 1, range: [9, 9] }, { parent, delay: 1e9 });
    await queue.resume();
    change(
      await eventually(() => {
        const [hidden] = folder.list("shared", jobId);
        assert.deepEqual(folder.list("shared", jobId, hidden), ["0-0", "1-1"]);
        return folder.path("shared", jobId, hidden);
      }),
    );
    await brake.promote();
    return (await outcome).returnvalue;
  }
  folder.write("shared/flat.frag", shader("1, 0, 0"));
  const { outputs, warnings } = await meddle("edited", () => folder.write("shared/flat.frag", shader("0, 0, 1.0")));
  assert.deepEqual([outputs.length, warnings], [2, undefined]);
  for (const name of outputs) assert.deepEqual(pixel(await readPicture(folder.path("shared", name))), [0, 0, 255, 255]);

  const mixed = await meddle("mixed", (parts) => {
    const path = `${parts}/1-1/notes.json`;
    Deno.writeTextFileSync(
      path,
      JSON.stringify({ ...JSON.parse(Deno.readTextFileSync(path)), device: "Another card" }),
    );
  });
  assert.match(mixed.warnings.join(), /drawn on "Another card" and ".*--chunk 2/);
});

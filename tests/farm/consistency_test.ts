import { render } from "../../mod.ts";
import { click, ffmpeg, firstClick, frameTimes, soundOf, writeSound } from "../staging/film_support.ts";
import { assert, assertNear, eventually, longTest, pixel, readPicture, test } from "../support/mod.ts";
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

longTest("a film that is drawn in parts has the frames and the sound of a whole one", async () => {
  await using farm = await startFarm();
  const { folder } = farm;
  farm.work();
  const position = { keys: [[0, [0, 0, 0]], [0.4, [1, 0, 0]]], ease: "ease-in-out" };
  const film = {
    cuts: [[0.13, { move: "orbit", background: "teal", fade: 0.1 }]],
    overlays: [{ type: "text", text: "{name}", size: 0.3, fade: 0.2 }],
  };
  const input = folder.write(
    "shared/film.json",
    JSON.stringify({ backlot: "scene", objects: [{ type: "box", position }], ...film }),
  );
  const audio = writeSound(folder.path("shared/click.wav"), click(0.25), 1);
  const job = { size: [32, 32], quality: 100 };
  for (const format of ["mp4", "webm", "mov"]) {
    const order = { ...job, input: "film.json", audio: "click.wav", output: `parts.${format}` };
    assert.equal((await farm.order(order, { chunk: 5, name: "film" })).failedReason, undefined);
    const paths = ["parts", "whole"].map((name) => folder.path(`shared/${name}.${format}`));
    await render({ ...job, input, audio, output: paths[1] });
    const [parts, whole] = paths.map((path) => ffmpeg("-i", path, "-f", "rawvideo", "-pix_fmt", "gray", "-"));
    assert.deepEqual([parts.length, whole.length], [12 * 32 * 32, 12 * 32 * 32]);
    const frame = (video, index) => video.subarray(1024 * index, 1024 * (index + 1));
    const distance = (a, b) => a.reduce((sum, value, at) => sum + Math.abs(value - b[at]), 0) / a.length;
    for (let index = 0; index < 12; index++) {
      // ProRes encodes each frame alone.
      assert.ok(distance(frame(parts, index), frame(whole, index)) <= (format === "mov" ? 0 : 2), `${format} ${index}`);
    }
    assert.ok(distance(frame(whole, 5), frame(whole, 6)) > 4);
    const [joined, local] = paths.map(frameTimes).map((times) => times.map((time) => time - times[0]));
    assertNear(joined, local, 0.0011, format);
    assertNear(paths.map(firstClick), [0.25, 0.25], 0.002, format);
    assertNear(soundOf(paths[0]).length, soundOf(paths[1]).length, 1024, format);
  }
});

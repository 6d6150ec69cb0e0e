// What is written for the web: colour tags, AVIF, animated WebP and sprite sheets.
import sharp from "sharp";
import { Material, Node, quad, render, Unlit } from "../../mod.ts";
import {
  assert,
  assertFails,
  assertNear,
  EXAMPLE_MODEL,
  frontCamera,
  plainScene,
  renderTest,
  tempFolder,
  test,
} from "../support/mod.ts";

const COLORS = [[200, 60, 40], [50, 170, 90], [60, 80, 190], [220, 200, 70], [20, 20, 20], [130, 130, 130]];
const SIZE = [32, 16];

/** Saves a square that has another colour in each frame, and hops between the halves of a clear picture. */
function saveRun(renderer, path, options) {
  const scene = plainScene();
  const square = scene.add(new Node({ mesh: quad({ width: 2, height: 2 }), material: new Material(Unlit) }));
  function update({ frame }) {
    square.position = [frame % 2 ? 1 : -1, 0, 0];
    square.material.setColor("_Color", `rgb(${COLORS[frame % COLORS.length]})`);
  }
  return renderer.save(path, scene, frontCamera(), { size: SIZE, count: 1, update, ...options });
}

/** Checks the frame whose top left corner is at `left`, `top`. */
async function assertFrame(image, frame, tolerance, { left = 0, top = 0, clear = true } = {}) {
  const { data, info } = await image.ensureAlpha().raw().toBuffer({ resolveWithObject: true });
  const halves = [8, 24].map((x) => [...data.subarray(4 * ((top + 8) * info.width + left + x)).subarray(0, 4)]);
  assertNear(halves[frame % 2], [...COLORS[frame % COLORS.length], 255], tolerance);
  assertNear([halves[1 - frame % 2][3]], [clear ? 0 : 255], tolerance);
}

renderTest("colour is tagged sRGB and keeps its values, and data is not tagged", async (renderer) => {
  using folder = tempFolder();
  for (
    const [extension, quality, tolerance] of [["jpg", 90, 3], ["webp", 90, 4], ["webp", 100, 0], ["avif", 70, 4], [
      "avif",
      100,
      0,
    ]]
  ) {
    const [path] = await saveRun(renderer, folder.path(`a.${extension}`), { quality });
    const { icc, pages = 1, delay } = await sharp(path).metadata();
    assert.match(icc.toString("latin1").replaceAll("\0", ""), /sRGB/);
    assert.deepEqual([pages, delay], [1, undefined]);
    await assertFrame(sharp(path, { ignoreIcc: true }), 0, tolerance, { clear: extension !== "jpg" });
  }
  const paths = await saveRun(renderer, folder.path("{pass}.png"), { passes: ["color", "depth", "normal", "id"] });
  assert.deepEqual(
    paths.map((path) => /sRGB|iCCP|gAMA/.test(new TextDecoder("latin1").decode(Deno.readFileSync(path)))),
    [true, false, false, false],
  );
  await assertFrame(sharp(paths[0]), 0, 0);
});

renderTest(
  "several frames in one WebP are an animation that keeps time, and numbered ones are stills",
  async (renderer) => {
    using folder = tempFolder();
    for (const [quality, tolerance] of [[100, 0], [90, 4]]) {
      const [path] = await saveRun(renderer, folder.path("a.webp"), { count: 3, fps: 30, quality });
      const { delay, loop, hasProfile } = await sharp(path).metadata();
      assert.deepEqual({ delay, loop, hasProfile }, { delay: [33, 34, 33], loop: 0, hasProfile: true });
      for (const page of [0, 1, 2]) await assertFrame(sharp(path, { page }), page, tolerance);
    }
    const stills = await saveRun(renderer, folder.path("{frame}.webp"), { count: 2 });
    assert.equal((await sharp(stills[1]).metadata()).delay, undefined);
    await assertFrame(sharp(stills[1]), 1, 4);
  },
);

renderTest("a sprite sheet has its frames in rows, and one that is too large is refused", async (renderer) => {
  using folder = tempFolder();
  for (const [extension, tolerance] of [["png", 0], ["webp", 4], ["jpg", 3]]) {
    const [path] = await saveRun(renderer, folder.path(`a.sprites.${extension}`), { count: 6 });
    const { width, height } = await sharp(path).metadata();
    assert.deepEqual([width, height], [64, 48]);
    for (let frame = 0; frame < 6; frame++) {
      await assertFrame(sharp(path), frame, tolerance, {
        left: frame % 2 * 32,
        top: (frame >> 1) * 16,
        clear: extension !== "jpg",
      });
    }
  }
  const huge = saveRun(renderer, folder.path("b.sprites.png"), { count: 5000, size: [256, 256] });
  await assertFails(huge, "LIMIT_EXCEEDED", /5000 frames of 256x256/);
});

test("a spin comes back as bytes, as an animation or as a sheet whose map finds the same frames", async () => {
  const job = { input: EXAMPLE_MODEL, size: [24, 16], turntable: true, frames: 7, quality: 100 };
  const { bytes } = await render({ ...job, format: "webp" });
  const { files: [sheet, json] } = await render({ ...job, format: "sprites.png" });
  const { meta, frames, animations } = JSON.parse(new TextDecoder().decode(json.bytes));
  const { width, height } = await sharp(sheet.bytes).metadata();
  assert.deepEqual([meta.image, meta.size, animations.lamp.length], [sheet.name, { w: width, h: height }, 7]);
  for (const [page, name] of animations.lamp.entries()) {
    const { x: left, y: top, w: width, h: height } = frames[name].frame;
    const cell = sharp(sheet.bytes).extract({ left, top, width, height });
    assert.deepEqual(await cell.flatten().raw().toBuffer(), await sharp(bytes, { page }).flatten().raw().toBuffer());
  }
});

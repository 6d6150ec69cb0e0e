// What most tests need: a real renderer, a camera with known geometry, and ways to look at pixels.
import assert from "node:assert/strict";
import { join } from "node:path";
import { fileURLToPath } from "node:url";
import { Camera, createRenderer, Environment, Scene, Texture } from "../../mod.ts";

export { assert };
export const ROOT = fileURLToPath(new URL("../..", import.meta.url));

/** Workers and their timers outlive a test by design, so Deno's leak checks are off. */
export function test(name, fn, { skip = false } = {}) {
  async function run() {
    // The timer also keeps the process alive while a test waits on shared memory alone.
    const hung = Promise.withResolvers();
    const timer = setTimeout(() => hung.reject(new Error("the test hangs")), 600_000);
    await Promise.race([fn(), hung.promise]).finally(() => clearTimeout(timer));
  }
  Deno.test({ name, fn: run, ignore: skip, sanitizeOps: false, sanitizeResources: false });
}

/** One that takes long, and that only `./dev test --long` runs. */
export const longTest = (name, fn) => test(name, fn, { skip: !Deno.env.has("BACKLOT_LONG_TESTS") });

/** A test with a renderer of its own, 64 by 64 unless told otherwise. Any GL error rejects the frame that caused it. */
export function renderTest(name, fn, { long = false, longAsGpu = false, ...options } = {}) {
  // Some of what a GPU does in no time takes llvmpipe a minute.
  const isAsGpu = Deno.env.get("BACKLOT_SOFTWARE_SHORTCUTS") === "off";
  const define = long || longAsGpu && isAsGpu ? longTest : test;
  define(name, async () => {
    await using renderer = await createRenderer({ size: [64, 64], ...options });
    await fn(renderer);
  });
}

/** `using folder = tempFolder()`; `folder.path("a", "b.png")` names a file in it. */
export function tempFolder() {
  const root = Deno.realPathSync(Deno.makeTempDirSync({ prefix: "backlot-test-" }));
  const path = (...names) => join(root, ...names);
  return {
    path,
    write(name, data) {
      Deno.mkdirSync(join(path(name), ".."), { recursive: true });
      Deno.writeFileSync(path(name), typeof data === "string" ? new TextEncoder().encode(data) : data);
      return path(name);
    },
    /** Everything but the journal's folder. */
    list: (...names) =>
      [...Deno.readDirSync(path(...names))].map(({ name }) => name).filter((name) => name !== ".backlot-journal")
        .sort(),
    [Symbol.dispose]: () => Deno.removeSync(root, { recursive: true }),
  };
}

/** Looks down -Z at the square from -1 to 1. */
export const frontCamera = () => new Camera({ height: 2, position: [0, 0, 5] });

/** A scene whose pixels are plain sRGB of its light: no tone mapping, and no environment unless one is given. */
export const plainScene = (options = {}) => new Scene({ environment: null, toneMapping: "none", ...options });

/** The same light from every direction. */
export const evenLight = (level = 1) =>
  new Environment(Texture.fromPixels({ width: 1, height: 1, data: Float32Array.of(level) }));

/** The byte that linear light is stored as. */
export const srgb = (linear) =>
  255 * (linear <= 0.0031308 ? 12.92 * linear : 1.055 * Math.min(linear, 1) ** (1 / 2.4) - 0.055);

/** The values of one pixel of a frame's pass; by default the middle one's colour. */
export function pixel(frame, x = frame.width >> 1, y = frame.height >> 1, pass = "color") {
  const channels = frame[pass].length / (frame.width * frame.height);
  const start = channels * (y * frame.width + x);
  return [...frame[pass].subarray(start, start + channels)];
}

/** Compares numbers, or as many of `actual` as `expected` has. */
export function assertNear(actual, expected, tolerance = 1, message = "") {
  const [got, wanted] = [actual, expected].map((value) => typeof value === "number" ? [value] : [...value]);
  const wrong = wanted.findIndex((value, i) => !(Math.abs(got[i] - value) <= tolerance));
  if (wrong < 0) return;
  const shown = wanted.length <= 16
    ? `[${got}] is not [${wanted}]`
    : `element ${wrong} is ${got[wrong]}, not ${wanted[wrong]}`;
  assert.fail(`${message} ${shown} within ${tolerance}`.trim());
}

/** Asserts that two frames or pictures show the same, allowing a mean difference per channel. */
export function assertSamePicture(a, b, meanTolerance = 0) {
  assert.deepEqual([a.width, a.height], [b.width, b.height]);
  const mean = a.color.reduce((sum, value, i) => sum + Math.abs(value - b.color[i]), 0) / a.color.length;
  assert.ok(mean <= meanTolerance, `the pictures differ by ${mean.toFixed(3)} on average, more than ${meanTolerance}`);
}

/** Asserts that a promise rejects, or a function throws, with this code and message. Gives the error. */
export async function assertFails(work, code, message = /./) {
  const error = await Promise.try(() => typeof work === "function" ? work() : work).then(
    () => undefined,
    (error) => error,
  );
  assert.ok(error, `expected ${code}, but nothing failed`);
  assert.equal(error.code, code, error.stack);
  assert.match(error.message, message);
  return error;
}

/** Decodes an image file into the shape of a frame. */
export async function readPicture(file) {
  const { default: sharp } = await import("sharp");
  const { data, info } = await sharp(typeof file === "string" ? await Deno.readFile(file) : file).ensureAlpha().raw()
    .toBuffer({
      resolveWithObject: true,
    });
  return { width: info.width, height: info.height, color: new Uint8Array(data) };
}

/** Runs Deno in a process of its own. One that hangs is killed, and fails whatever is asserted of its status. */
export async function runDeno(args, options = {}) {
  const { code, signal, stdout, stderr } = await new Deno.Command(Deno.execPath(), {
    args: ["run", "-A", "--quiet", "--config", join(ROOT, "deno.json"), ...args],
    signal: AbortSignal.timeout(180_000),
    ...options,
    env: { NO_COLOR: "1", ...options.env },
  }).output();
  return { code, signal, stdout: new TextDecoder().decode(stdout), stderr: new TextDecoder().decode(stderr) };
}

/** Runs the `backlot` command. */
export const backlot = (args, options) => runDeno([join(ROOT, "cli.ts"), ...args], options);

export const jsonLines = (text) => text.trim().split("\n").map((line) => JSON.parse(line));

/** Waits for something that another thread does soon after. */
export async function eventually(check) {
  for (const deadline = Date.now() + 30_000;; await new Promise((resolve) => setTimeout(resolve, 10))) {
    try {
      return await check();
    } catch (error) {
      if (Date.now() > deadline) throw error;
    }
  }
}

export const EXAMPLE_MODEL = join(ROOT, "examples/lamp.glb");

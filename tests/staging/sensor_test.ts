import { readNpy } from "../../plugin.ts";
import { assert, assertNear, readPicture, test } from "../support/mod.ts";
import { filesOf, scene } from "./support.ts";

const NONE = { noise: 0, blur: 0, whiteBalance: 0, compression: 0 };
const VIEW = { eye: [0, 0, 0], target: [0, 0, -1], size: [64, 44], intrinsics: [500, 500, 31.5, 21.5] };
const card = (x, distance, material) => ({ type: "quad", height: 9, position: [x, 0, -distance], material });
const deviation = (values, mean) =>
  Math.sqrt(values.reduce((sum, value) => sum + (value - mean) ** 2, 0) / values.length);
const columns = (data, from, to) => [...data].filter((_, at) => at % 64 >= from && at % 64 < to);

test("each fault of colour does its own thing, follows the seed, and leaves the labels", async () => {
  const input = scene([{ ...card(0.494, 1, { color: "#808080" }), shader: "Unlit" }], {
    background: "black",
    tonemap: "none",
  });
  async function draw(more) {
    const files = await filesOf({ input, ...VIEW, pass: ["color", "depth", "id"], ...more }, "{pass}.png");
    const { color } = await readPicture(files["color.png"]);
    return { files, red: color.filter((_, at) => at % 4 === 0), blue: color.filter((_, at) => at % 4 === 2) };
  }
  const only = (effect, more) => draw({ sensor: true, sensorAmount: { ...NONE, [effect]: 2 }, ...more });
  const clean = await draw({});
  const noisy = await only("noise");
  assert.ok(deviation(columns(noisy.red, 32, 64), 128) > 1);
  assertNear(columns(noisy.red, 32, 64).reduce((a, b) => a + b) / 32 / 44, 128, 1);
  assert.deepEqual([noisy.files["depth.png"], noisy.files["id.png"]], [
    clean.files["depth.png"],
    clean.files["id.png"],
  ]);
  assert.deepEqual((await only("noise")).red, noisy.red);
  assert.notDeepEqual((await only("noise", { seed: 1 })).red, noisy.red);

  const blurred = await only("blur");
  assert.ok(clean.red[28] === 0 && blurred.red[28] > 5 && blurred.red[60] === 128);
  const tinted = await only("whiteBalance");
  assert.ok(tinted.red[60] !== tinted.blue[60] && tinted.red[0] === 0);
  const packed = await only("compression");
  assert.ok(deviation(columns(packed.red, 24, 32).map((value, at) => value - columns(clean.red, 24, 32)[at]), 0) > 0.5);
  assertNear(columns(packed.red, 32, 64), columns(clean.red, 32, 64), 3);
});

test("a sensor's depth errs with the square of the distance, in steps, and has holes at edges and on glass", async () => {
  const input = scene([card(-0.5, 1), card(0, 3), card(0.58, 2, { transmission: 1 })]);
  async function draw(sensorAmount) {
    const files = await filesOf({ input, ...VIEW, pass: ["sensor-depth"], sensorBaseline: 0.075, sensorAmount });
    return readNpy(files["sensor-depth/0000.npy"]).data;
  }
  const [noisy, usual] = [await draw({ depthSteps: 0, depthHoles: 0 }), await draw({})];
  const errors = [[0, 32, 1], [32, 52, 3]].map(([from, to, depth]) =>
    deviation(columns(noisy, from, to), depth) / depth ** 2
  );
  assertNear(errors, [0.0016, 0.0016], 0.0004);
  const holes = (from, to) => columns(usual, from, to).filter((depth) => depth === 0).length / (44 * (to - from));
  assert.deepEqual([holes(0, 29), holes(35, 49), holes(52, 64)], [0, 0, 1]);
  assert.ok(holes(31, 33) > 0.5);
  assert.ok(new Set(columns(usual, 35, 49)).size < 8);
});

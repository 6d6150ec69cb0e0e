import { decodePsd } from "../../plugins/formats/bitmaps/psd.ts";
import { assert, assertFails, assertNear, test } from "../support/mod.ts";
import { psd } from "../support/psd.ts";

const decode = (bytes) => [...decodePsd(bytes, { reserve() {} }).data];
const RGB = [[[255, 255], [1, 2]], [[0, 0], [3, 4]], [[0, 0], [5, 6]]];

test("a PSD's merged picture is read in each mode, depth and packing", () => {
  for (const options of [{}, { packed: true }, { packed: true, large: true }]) {
    assert.deepEqual(decode(psd(2, RGB, options)), [255, 0, 0, 255, 255, 0, 0, 255, 1, 3, 5, 255, 2, 4, 6, 255]);
  }
  const palette = Array.from({ length: 768 }, (_, i) => i % 256 === 7 ? 10 * (1 + (i >> 8)) : 0);
  for (
    const [pixel, options, expected] of [
      [[[90]], { mode: 1 }, [90, 90, 90, 255]],
      [[[128, 128]], { mode: 1, depth: 16 }, [128, 128, 128, 255]],
      [[[64, 0, 0, 0]], { mode: 1, depth: 32 }, [2, 2, 2, 1]],
      [[[128]], { mode: 0, depth: 1 }, [0, 0, 0, 255]],
      [[[7]], { mode: 2, palette }, [10, 20, 30, 255]],
      [[[0], [255], [255], [100]], { mode: 4 }, [0, 100, 100, 255]],
    ]
  ) assert.deepEqual(decode(psd(1, pixel.map((row) => [row]), options)), expected);
});

test("a PSD's transparency loses the white that it was merged over, and a saved mask leaves colours alone", () => {
  const pink = [[[255]], [[204]], [[204]], [[51]]];
  assertNear(decode(psd(1, pink, { transparent: true })), [255, 0, 0, 51], 0);
  assertNear(decode(psd(1, pink)), [255, 204, 204, 51], 0);
});

test("a PSD that cannot be read says why", async () => {
  await assertFails(() => decode(psd(2, RGB, { merged: false })), "UNSUPPORTED", /no merged picture.*Maximize/);
  await assertFails(() => decode(psd(2, RGB, { mode: 9 })), "UNSUPPORTED", /Lab/);
  await assertFails(() => decode(psd(30_000, RGB, { packed: true })), "INVALID_INPUT", /truncated/);
  await assertFails(() => decode(psd(2, RGB).subarray(0, -1)), "INVALID_INPUT", /truncated/);
});

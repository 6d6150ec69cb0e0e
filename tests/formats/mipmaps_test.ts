import * as fc from "fast-check";
import { mipmapsOf } from "../../src/gpu/mipmaps.ts";
import { linear } from "../support/gltf.ts";
import { assert, assertNear, srgb, test } from "../support/mod.ts";

test("mipmaps of any size halve down to one texel, which is the picture's average in linear light", () => {
  const side = fc.integer({ min: 1, max: 20 });
  const pictures = fc.tuple(side, side).filter(([width, height]) => width * height > 1).chain(([width, height]) =>
    fc.tuple(
      fc.constant([width, height]),
      fc.uint8Array({ minLength: 4 * width * height, maxLength: 4 * width * height }),
    )
  );
  fc.assert(
    fc.property(pictures, fc.boolean(), ([[width, height], pixels], color) => {
      const levels = [...mipmapsOf(pixels, width, height, color)];
      assert.equal(levels.length, Math.floor(Math.log2(Math.max(width, height))));
      const average = [0, 1, 2, 3].map((channel) => {
        const [decode, encode] = color && channel < 3 ? [linear, srgb] : [Number, Number];
        const values = [...pixels].filter((_, i) => i % 4 === channel);
        return encode(values.reduce((sum, value) => sum + decode(value), 0) / values.length);
      });
      assertNear(levels.at(-1), average, 1.5);
    }),
    { seed: 1, numRuns: 200 },
  );
});

test("a flat colour stays exactly itself", () => {
  for (let byte = 0; byte < 256; byte++) {
    for (const level of mipmapsOf(new Uint8Array(4 * 6 * 6).fill(byte), 6, 6, true)) {
      assert.ok(level.every((value) => value === byte), `${byte}`);
    }
  }
});

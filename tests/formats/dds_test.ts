import { GL, gl } from "../../ffi/gl.ts";
import { decodeDds } from "../../plugins/formats/bitmaps/dds/decode.ts";
import { Context } from "../../src/gpu/context.ts";
import { openDevice } from "../../src/gpu/devices.ts";
import { dds } from "../support/dds.ts";
import { drawFile } from "../support/meshes.ts";
import { assert, assertFails, assertNear, pixel, renderTest, tempFolder, test } from "../support/mod.ts";

const decode = (bytes) => decodeDds(bytes, { reserve() {} }).data;

function noise(length) {
  let state = 1;
  return Uint8Array.from({ length }, () => (state = Math.imul(state, 1664525) + 1013904223) >>> 24);
}

test("random blocks of BC1 to BC7 decode as the GL driver decodes them", async () => {
  const group = await openDevice("auto", 1);
  const context = new Context({
    shimPath: group.shimPath,
    group: group.address,
    index: 0,
    software: true,
    timeoutSeconds: 60,
  });
  const side = 256;
  const unsigned = (value) => 255 * value;
  const signed = (value) => 127.5 + 127.5 * value;
  // The older formats leave their rounding to each decoder.
  const formats = [
    [{ code: "DXT1" }, 0x83f1, 8, 4, unsigned, 3],
    [{ code: "DXT3" }, 0x83f2, 16, 4, unsigned, 3],
    [{ code: "DXT5" }, 0x83f3, 16, 4, unsigned, 3],
    [{ code: "ATI1" }, GL.COMPRESSED_RED_RGTC1, 8, 1, unsigned, 3],
    [{ dxgi: 81 }, GL.COMPRESSED_SIGNED_RED_RGTC1, 8, 1, signed, 3],
    [{ code: "ATI2" }, GL.COMPRESSED_RG_RGTC2, 16, 2, unsigned, 3],
    [{ dxgi: 84 }, GL.COMPRESSED_SIGNED_RG_RGTC2, 16, 2, signed, 3],
    [{ dxgi: 95 }, GL.COMPRESSED_RGB_BPTC_UNSIGNED_FLOAT, 16, 4, Number, 0],
    [{ dxgi: 96 }, GL.COMPRESSED_RGB_BPTC_SIGNED_FLOAT, 16, 4, Number, 0],
    [{ dxgi: 98 }, GL.COMPRESSED_RGBA_BPTC_UNORM, 16, 4, unsigned, 0.01],
  ];
  try {
    for (const [format, glFormat, size, channels, scale, tolerance] of formats) {
      const blocks = noise(size * side * side / 16);
      const expected = new Float32Array(4 * side * side);
      // Every mode of BC7 comes equally often.
      for (let i = 0; format.dxgi === 98 && i < blocks.length; i += 16) blocks[i] = (blocks[i] | 1) << i / 16 % 8;
      const texture = context.create("texture", (name) => gl.glCreateTextures(GL.TEXTURE_2D, 1, name));
      gl.glTextureStorage2D(texture, 1, glFormat, side, side);
      gl.glCompressedTextureSubImage2D(texture, 0, 0, 0, side, side, glFormat, blocks.length, blocks);
      gl.glGetTextureImage(texture, 0, GL.RGBA, GL.FLOAT, expected.byteLength, expected);
      context.checkErrors("decoding");
      const data = decode(dds([side, side], format, blocks));
      const wrong = expected.findIndex((value, i) => i % 4 < channels && Math.abs(scale(value) - data[i]) > tolerance);
      assert.equal(wrong, -1, `${JSON.stringify(format)}: ${data[wrong]} is not ${scale(expected[wrong])} at ${wrong}`);
    }
  } finally {
    await context.release();
    await group.destroy();
  }
});

test("uncompressed DDS layouts give their colours", () => {
  const rgb = (bits, masks) => ({ flags: masks[3] ? 0x41 : 0x40, bits, masks });
  for (
    const [format, stored, expected] of [
      [rgb(32, [0xff0000, 0xff00, 0xff, 0xff000000]), [10, 20, 30, 40], [30, 20, 10, 40]],
      [{ ...rgb(32, [0xff, 0xff00, 0xff0000, 0xff000000]), flags: 0x40 }, [10, 20, 30, 0], [10, 20, 30, 255]],
      [rgb(24, [0xff0000, 0xff00, 0xff]), [10, 20, 30], [30, 20, 10, 255]],
      [rgb(16, [0xf800, 0x7e0, 0x1f]), Uint16Array.of(0xf81f), [255, 0, 255, 255]],
      [rgb(16, [0xf00, 0xf0, 0xf, 0xf000]), Uint16Array.of(0x1234), [34, 51, 68, 17]],
      [{ flags: 0x20000, bits: 8, masks: [0xff] }, [77], [77, 77, 77, 255]],
      [{ flags: 0x20001, bits: 16, masks: [0xff, 0, 0, 0xff00] }, [77, 9], [77, 77, 77, 9]],
      [{ flags: 0x2, bits: 8, masks: [0, 0, 0, 0xff] }, [9], [255, 255, 255, 9]],
      [{ flags: 0x20, bits: 8 }, [0, 0, 0, 0, 1, 2, 3, 0, ...Array(1016).fill(0), 1], [1, 2, 3, 255]],
      [{ dxgi: 29 }, [10, 20, 30, 40], [10, 20, 30, 40]],
      [{ dxgi: 28, alphaMode: 2 }, [10, 20, 30, 51], [50, 100, 150, 51]],
      [{ dxgi: 28, alphaMode: 3 }, [10, 20, 30, 0], [10, 20, 30, 255]],
      [{ dxgi: 24 }, Uint32Array.of(0x7ff00000), [0, 0, 255, 85]],
      [{ dxgi: 11 }, Uint16Array.of(257, 514, 65535, 0), [1, 2, 255, 0]],
      // A normal of (0.6, 0, 0.8), without its Z.
      [{ dxgi: 49 }, [204, 128], [204, 128, 229, 255]],
      [{ dxgi: 51 }, [76, 0], [204, 128, 229, 255]],
      [{ code: 113 }, Float16Array.of(0.5, 2, 100, 1), [0.5, 2, 100, 1]],
      [{ dxgi: 41 }, Float32Array.of(0.25), [0.25, 0.25, 0.25, 1]],
      [{ dxgi: 26 }, Uint32Array.of(15 << 6 | (16 << 6 | 32) << 11 | 14 << 27), [1, 3, 0.5, 1]],
      [{ dxgi: 67 }, Uint32Array.of(256 | 128 << 9 | 64 << 18 | 16 << 27), [1, 0.5, 0.25, 1]],
    ]
  ) assert.deepEqual([...decode(dds([1, 1], format, stored))], expected, JSON.stringify(format));
});

test("a DDS that cannot be read is refused before its memory is taken", async () => {
  const refuse = (bytes) => () => decodeDds(bytes, { reserve: () => assert.fail("it reserved memory") });
  await assertFails(refuse(dds([60000, 60000], { code: "DXT1" }, [0])), "INVALID_INPUT", /truncated/);
  await assertFails(refuse(dds([4, 4], { code: "DXT1", caps: 0xfe00 }, noise(48))), "UNSUPPORTED", /cube map/);
  await assertFails(refuse(dds([4, 4], { dxgi: 103 }, noise(48))), "UNSUPPORTED", /DXGI format 103/);
});

renderTest("a model shows its DDS texture top row first, whatever its size", async (renderer) => {
  using folder = tempFolder();
  const [red, blue] = [0xf800, 0x001f].map((color) => [color, 0, 0, 0]);
  folder.write("skin.dds", dds([6, 7], { code: "DXT1" }, Uint16Array.of(...red, ...red, ...blue, ...blue)));
  folder.write("skin.mtl", "newmtl skin\nKs 0 0 0\nmap_Kd skin.dds\n");
  const square = "v -1 -1 0\nv 1 -1 0\nv 1 1 0\nv -1 1 0\nvt 0 0\nvt 1 0\nvt 1 1\nvt 0 1\nf 1/1 2/2 3/3 4/4\n";
  const frame = await drawFile(renderer, folder.write("square.obj", `mtllib skin.mtl\nusemtl skin\n${square}`));
  assertNear([...pixel(frame, 32, 16), ...pixel(frame, 32, 52)], [255, 0, 0, 255, 0, 0, 255, 255], 60);
});

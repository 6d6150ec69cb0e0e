// Image files as people have them, each shown on a square that fills the picture, texel for pixel.
import { Buffer } from "node:buffer";
import { crc32, deflateSync } from "node:zlib";
import * as fc from "fast-check";
import sharp from "sharp";
import { Material, Node, quad, Texture, Unlit } from "../../mod.ts";
import { decodeBmp } from "../../plugins/formats/bitmaps/bmp.ts";
import { decodeTga } from "../../plugins/formats/bitmaps/tga.ts";
import { decodeKtx2 } from "../../plugins/formats/ktx2/decode.ts";
import { enlarged, FLAG, GltfBuilder, gltfTests, imageOf, ktx2, png, unlit } from "../support/gltf.ts";
import { assert, assertFails, assertNear, frontCamera, pixel, plainScene, srgb, test } from "../support/mod.ts";

const imageTest = gltfTests();

/** Four colours that are far from grey, and from the ends of the range. */
const COLORS = [[[200, 60, 40], [50, 170, 90]], [[60, 80, 190], [220, 200, 70]]];
const OPAQUE = COLORS.flat().flatMap((color) => [...color, 255]);
const CLEAR = COLORS.map((row, y) => row.map((color, x) => [...color, 255 - 51 * (2 * y + x)]));
const PRINTABLE = [[[200, 120, 110], [130, 170, 120]], [[130, 140, 180], [220, 200, 120]]];
const greys = (...levels) => levels.flatMap((level) => [level, level, level, 255]);

/** The colour in the middle of each quarter. */
async function show(renderer, node) {
  const scene = plainScene();
  scene.add(node);
  const frame = await renderer.render(scene, frontCamera(), { antialias: false, type: "float32" });
  return [4, 12].flatMap((y) => [4, 12].flatMap((x) => pixel(frame, x, y))).map((value) => 255 * value);
}

async function inModel(bytes, { renderer, load }) {
  const file = new GltfBuilder();
  file.quad({ ...unlit([1, 1, 1, 1], { baseColorTexture: { index: file.texture(bytes) } }), alphaMode: "BLEND" });
  return await show(renderer, await load(file));
}

async function alone(bytes, { renderer, folder }) {
  using texture = Texture.fromFile(folder.write("picture", bytes));
  using material = new Material(Unlit, { mode: "Fade" });
  using mesh = quad({ width: 2, height: 2 });
  material.setTexture("_MainTex", texture, { filter: "nearest" });
  return await show(renderer, new Node({ mesh, material }));
}

const bigEndian = (value) => [24, 16, 8, 0].map((shift) => value >>> shift & 255);
const littleEndian = (bytes, ...values) => values.flatMap((value) => bigEndian(value).reverse().slice(0, bytes));

function pngChunk(type, data) {
  const body = Buffer.concat([Buffer.from(type), Buffer.from(data)]);
  return Buffer.from([...bigEndian(data.length), ...body, ...bigEndian(crc32(body))]);
}

/** A PNG of exactly this colour type and depth, from rows of packed bytes. */
function rawPng(colorType, depth, rows, chunks = {}, [width, height] = [2, 2]) {
  return Buffer.concat([
    Buffer.from("89504e470d0a1a0a", "hex"),
    pngChunk("IHDR", [...bigEndian(width), ...bigEndian(height), depth, colorType, 0, 0, 0]),
    ...Object.entries(chunks).map(([type, data]) => pngChunk(type, data)),
    pngChunk("IDAT", deflateSync(Buffer.from(rows.flatMap((row) => [0, ...row.flat(2)])))),
    pngChunk("IEND", []),
  ]);
}

const GREY = 0;
const RGB = 2;
const INDEXED = 3;
const GREY_ALPHA = 4;
const RGBA = 6;
const deepened = (rows) => rows.map((row) => row.flat().map((byte) => [byte, byte]));
const large = () => imageOf(enlarged(COLORS));

function bmp(bits, rows, { compression = 0, table = [], height = 2, width = 2, headerBytes = 40 } = {}) {
  const info = headerBytes === 12 ? littleEndian(2, 12, 0, width, height, 1, bits) : [
    ...littleEndian(4, headerBytes, width, height),
    ...littleEndian(2, 1, bits),
    ...littleEndian(4, compression, 0, 0, 0, 0, 0),
  ];
  const header = [...info, ...table, ...Array(Math.max(0, headerBytes - info.length - table.length)).fill(0)];
  const data = rows.map((row) => row.flat()).flatMap((row) => [...row, ...Array(-row.length & 3).fill(0)]);
  return Uint8Array.from([0x42, 0x4d, ...littleEndian(4, 0, 0, 14 + header.length), ...header, ...data]);
}

function tga(type, bits, data, { descriptor = 0, palette = [], first = 0, size = [2, 2] } = {}) {
  return Uint8Array.from([
    ...[1, Number(palette.length > 0), type, ...littleEndian(2, first, palette.length), 8 * (palette[0]?.length ?? 0)],
    ...[...littleEndian(2, 0, 0, ...size), bits, descriptor, 0xff],
    ...palette.flat(),
    ...data.flat(2),
  ]);
}

const swapped = (rows) => rows.map((row) => row.map(([red, green, blue, ...alpha]) => [blue, green, red, ...alpha]));
const BGR = swapped(COLORS);
const BGRA = swapped(CLEAR);
const UPWARDS = BGR.toReversed();
const BMP_PALETTE = BGR.flat().flatMap((color) => [...color, 0]);
const FLAG_555 = [littleEndian(2, 0x1f, 0x7fff), littleEndian(2, 0x7c00, 0x3e0)];

/** Each is a way to make the file, what it shows, and how far its compression may stray. */
const FILES = {
  "a 16-bit PNG": [() => rawPng(RGB, 16, deepened(COLORS)), OPAQUE],
  "a 16-bit PNG with alpha": [() => rawPng(RGBA, 16, deepened(CLEAR)), CLEAR.flat(2)],
  "a 16-bit grey PNG": [() => rawPng(GREY, 16, deepened([[0, 70], [140, 255]])), greys(0, 70, 140, 255)],
  "a 1-bit PNG": [() => rawPng(GREY, 1, [[0b10 << 6], [0b01 << 6]]), greys(255, 0, 0, 255)],
  "a grey PNG with alpha": [
    () => rawPng(GREY_ALPHA, 8, [[10, 255, 70, 204], [140, 153, 250, 102]]),
    [10, 10, 10, 255, 70, 70, 70, 204, 140, 140, 140, 153, 250, 250, 250, 102],
  ],
  "a 2-bit palette PNG with transparency": [
    () => rawPng(INDEXED, 2, [[0b0001 << 4], [0b1011 << 4]], { PLTE: COLORS.flat(2), tRNS: [255, 204, 153, 102] }),
    CLEAR.flat(2),
  ],
  "a PNG with one transparent colour": [
    () => rawPng(RGB, 8, COLORS, { tRNS: COLORS[0][0].flatMap((byte) => [0, byte]) }),
    OPAQUE.toSpliced(0, 4, 0, 0, 0, 0),
  ],
  "a PNG whose gamma means sRGB": [() => rawPng(RGB, 8, COLORS, { gAMA: bigEndian(45455) }), OPAQUE],
  "an interlaced PNG": [async () => (await large()).png({ progressive: true }).toBuffer(), OPAQUE],
  "a progressive JPEG": [async () => (await large()).jpeg({ progressive: true, quality: 98 }).toBuffer(), OPAQUE, 3],
  "a grey JPEG": [
    async () => (await imageOf(enlarged([[0, 70], [140, 255]]))).toColourspace("b-w").jpeg().toBuffer(),
    greys(0, 70, 140, 255),
  ],
  "a CMYK JPEG with a profile": [
    async () => (await imageOf(enlarged(PRINTABLE))).withIccProfile("cmyk").jpeg({ quality: 98 }).toBuffer(),
    PRINTABLE.flat().flatMap((color) => [...color, 255]),
    14, // The profile's two directions are not exact inverses.
  ],
  "a CMYK JPEG with no profile": [() => plainCmykJpeg(), OPAQUE, 2],
  "a WebP with alpha": [async () => (await imageOf(CLEAR)).webp({ lossless: true }).toBuffer(), CLEAR.flat(2)],
  "a GIF": [async () => (await large()).gif().toBuffer(), OPAQUE],
  "a TIFF": [async () => (await large()).tiff({ compression: "lzw" }).toBuffer(), OPAQUE],
  "an AVIF": [async () => (await large()).avif({ lossless: true, effort: 0 }).toBuffer(), OPAQUE, 2],

  "ETC1S in KTX2": [() => ktx2(enlarged(CLEAR)), CLEAR.flat(2), 8],
  "UASTC in KTX2": [() => ktx2(enlarged(CLEAR), { uastc: true }), CLEAR.flat(2), 2],
  "UASTC with Zstandard": [() => ktx2(enlarged(CLEAR), { uastc: true, zstandard: true }), CLEAR.flat(2), 2],
  "a KTX2 that is not whole blocks": [() => ktx2(enlarged(FLAG, 9), { uastc: true }), FLAG.flat(2), 2],

  "a 24-bit BMP": [() => bmp(24, UPWARDS), OPAQUE],
  "a top-down BMP": [() => bmp(24, BGR, { height: -2 }), OPAQUE],
  "a 32-bit BMP padded with zeros": [() => bmp(32, UPWARDS.map((row) => row.map((color) => [...color, 0]))), OPAQUE],
  "a BMP with masks and alpha": [
    () => {
      const table = littleEndian(4, 0xff, 0xff00, 0xff0000, 0xff000000);
      return bmp(32, CLEAR.toReversed(), { compression: 3, table, headerBytes: 124 });
    },
    CLEAR.flat(2),
  ],
  "a 16-bit BMP": [() => bmp(16, FLAG_555), FLAG.flat(2)],
  "an 8-bit BMP": [() => bmp(8, [[2, 3], [0, 1]], { table: BMP_PALETTE }), OPAQUE],
  "a 4-bit BMP from OS/2": [() => bmp(4, [[0x23], [0x01]], { table: BGR.flat(2), headerBytes: 12 }), OPAQUE],
  "a 1-bit BMP": [() => bmp(1, [[0x40], [0x80]], { table: littleEndian(4, 0, 0xffffff) }), greys(255, 0, 0, 255)],
  "an RLE8 BMP": [
    () => bmp(8, [[0, 3, 2, 2, 3, 0, 1, 3, 0, 0, 2, 0, 2, 1, 0, 1]], { compression: 1, table: BMP_PALETTE, width: 4 }),
    OPAQUE,
  ],
  "an RLE4 BMP": [() => bmp(4, [[2, 0x23, 0, 0, 2, 0x01, 0, 1]], { compression: 2, table: BMP_PALETTE }), OPAQUE],

  "a 24-bit TGA": [() => tga(2, 24, UPWARDS), OPAQUE],
  "a top-down TGA with alpha": [() => tga(2, 32, BGRA, { descriptor: 0x28 }), CLEAR.flat(2)],
  "a right-to-left TGA": [() => tga(2, 24, BGR.flat().reverse(), { descriptor: 0x10 }), OPAQUE],
  "a 16-bit TGA": [() => tga(2, 16, FLAG_555, { descriptor: 1 }), FLAG.flat(2)],
  "a palette TGA": [() => tga(1, 8, [7, 8, 5, 6], { palette: BGR.flat(), first: 5 }), OPAQUE],
  "a TGA whose run crosses rows": [() => tga(11, 8, [0, 10, 0x81, 70, 0, 250]), greys(70, 250, 10, 70)],
  "a run-length TGA": [() => tga(10, 24, [3, UPWARDS.flat()]), OPAQUE],
};

/** COLORS as the plainest inks. sharp takes CMYK in only from a file, so it comes by way of a TIFF. */
function plainCmykJpeg() {
  const inks = enlarged(COLORS).flat().flatMap((color) => {
    const paper = Math.max(...color);
    return [...color.map((value) => Math.round(255 * (1 - value / paper))), 255 - paper];
  });
  const tags = { 256: 32, 257: 32, 258: 8, 262: 5, 273: 8, 277: 4, 279: inks.length };
  const entries = Object.entries(tags).flatMap(([tag, value]) => littleEndian(2, Number(tag), 3, 1, 0, value, 0));
  const directory = [...littleEndian(2, Object.keys(tags).length), ...entries, ...littleEndian(4, 0)];
  const tiff = Uint8Array.from([0x49, 0x49, 42, 0, ...littleEndian(4, 8 + inks.length), ...inks, ...directory]);
  return sharp(tiff).pipelineColourspace("cmyk").toColourspace("cmyk").jpeg({ quality: 100 }).toBuffer();
}

for (const [name, [make, expected, tolerance = 1]] of Object.entries(FILES)) {
  imageTest(`${name} shows its colours, in a model and alone`, async (_, tools) => {
    const bytes = await make();
    assertNear(await inModel(bytes, tools), expected, tolerance, "in a model:");
    assertNear(await alone(bytes, tools), expected, tolerance, "alone:");
  });
}

imageTest("EXIF orientation turns a picture, but not a model's texture", async (_, tools) => {
  const bytes = await (await imageOf(enlarged(COLORS).filter((_, y) => y % 2))).withMetadata({ orientation: 6 })
    .png().toBuffer();
  assertNear(await inModel(bytes, tools), OPAQUE);
  assertNear(await alone(bytes, tools), [2, 0, 3, 1].flatMap((i) => OPAQUE.slice(4 * i, 4 * i + 4)));
});

imageTest("a colour profile is applied to a picture, but not to a model's texture", async (_, tools) => {
  const tagged = await (await large()).withIccProfile("p3").png().toBuffer();
  const iCCP = Buffer.concat([Buffer.from("p3\0\0"), deflateSync((await sharp(tagged).metadata()).icc)]);
  // Display P3's red is beyond sRGB's, so these numbers are a colour that sRGB writes with more red.
  const stored = [200, 100, 50, 255];
  const meant = [215, 93, 31, 255];
  const rows = enlarged([[stored]], 2);
  for (const bytes of [rawPng(RGBA, 8, rows, { iCCP }), rawPng(RGBA, 16, deepened(rows), { iCCP })]) {
    assertNear(await inModel(bytes, tools), stored);
    assertNear(await alone(bytes, tools), meant, 2);
  }
});

imageTest("a PNG's gamma is applied to a picture, but not to a model's texture", async (_, tools) => {
  const gAMA = bigEndian(100_000);
  const meant = CLEAR.flat(2).map((byte, i) => i % 4 === 3 ? byte : srgb(byte / 255));
  for (const bytes of [rawPng(RGBA, 8, CLEAR, { gAMA }), rawPng(RGBA, 16, deepened(CLEAR), { gAMA })]) {
    assertNear(await inModel(bytes, tools), CLEAR.flat(2));
    assertNear(await alone(bytes, tools), meant);
  }
  const dark = rawPng(GREY, 16, [[0, 100, 0, 200], [1, 44, 1, 144]], { gAMA });
  assertNear(await alone(dark, tools), greys(...[100, 200, 300, 400].map((sample) => srgb(sample / 65535))));
  assertNear(await alone(rawPng(RGB, 8, COLORS, { gAMA, sRGB: [0] }), tools), OPAQUE);
});

imageTest("a truncated image is refused in one line that names it", async (_, tools) => {
  for (const [name, [make]] of Object.entries(FILES)) {
    const bytes = await make();
    // A PNG is whole without its last chunk, and a BMP without the padding of its last row.
    const cut = bytes.subarray(0, -(/PNG/.test(name) ? 24 : /BMP/.test(name) ? 4 : /TGA/.test(name) ? 1 : 16));
    await assertFails(inModel(cut, tools), "INVALID_INPUT", /^"model.glb": image "image 0": it is truncated.*$/)
      .catch((error) => assert.fail(`${name}: ${error.message}`));
  }
});

imageTest("an image that claims to be huge is refused before it is decoded", async (_, tools) => {
  const basis = await ktx2(enlarged(FLAG));
  basis.set(littleEndian(4, 60_000, 60_000), 20);
  const size = [60_000, 60_000];
  const files = [rawPng(RGB, 8, COLORS, {}, size), bmp(24, BGR, { width: 60_000 }), tga(10, 24, BGR, { size }), basis];
  for (const bytes of files) await assertFails(inModel(bytes, tools), "LIMIT_EXCEEDED", /60000/);
});

imageTest("a file that is no image, or a KTX2 of another kind, is refused with the reason", async (_, tools) => {
  const svg = Buffer.from('<svg xmlns="http://www.w3.org/2000/svg" width="2" height="2"/>');
  for (const bytes of [svg, Buffer.alloc(64)]) {
    await assertFails(alone(bytes, tools), "UNSUPPORTED", /"picture".* not in an image format/);
  }
  const basis = await ktx2(enlarged(FLAG), { uastc: true, zstandard: true });
  await assertFails(alone(basis.with(12, 43), tools), "UNSUPPORTED", /Vulkan format 43/);
  await assertFails(alone(basis.with(36, 6), tools), "UNSUPPORTED", /cube map/);
  await assertFails(alone(basis.with(99, 64), tools), "INVALID_INPUT", /claims \d+ bytes/);
  assertNear(await alone(await png(COLORS), tools), OPAQUE);
});

test("a damaged BMP, TGA or KTX2 gives whole pixels or a clear error", async () => {
  const decoders = { BMP: decodeBmp, TGA: decodeTga, KTX2: decodeKtx2, Zstandard: decodeKtx2 };
  const tooLarge = Object.assign(new Error(), { code: "LIMIT_EXCEEDED" });
  const reserve = (width, height) => {
    if (Math.max(width, height) > 256) throw tooLarge;
  };
  const edits = fc.array(fc.tuple(fc.nat(), fc.nat(255)), { minLength: 1, maxLength: 3 });
  for (const [name, [make]] of Object.entries(FILES)) {
    const decode = decoders[name.match(/BMP|TGA|KTX2|Zstandard/)];
    if (!decode) continue;
    const original = await make();
    const property = fc.asyncProperty(edits, async (edits) => {
      const bytes = edits.reduce((bytes, [at, value]) => bytes.with(at % bytes.length, value), original);
      const pixels = await Promise.try(decode, bytes, { reserve }).catch((error) => assert.ok(error.code, error.stack));
      if (pixels) assert.equal(pixels.data.length, 4 * pixels.width * pixels.height);
    });
    await fc.assert(property, { seed: 1, numRuns: 100 });
  }
});

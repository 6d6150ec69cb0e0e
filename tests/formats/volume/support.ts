// Builds small NIfTI files, and draws them. It shares no code with the reader.
import { Camera, createRenderer, Scene, styleVolume } from "../../../mod.ts";
import { pixel, tempFolder, test } from "../../support/mod.ts";

export const CODES = { Uint8: 2, Int16: 4, Int32: 8, Float32: 16, Float64: 64, Int8: 256, Uint16: 512, Uint32: 768 };
Object.assign(CODES, { BigInt64: 1024, BigUint64: 1280 });

/** A NIfTI file whose voxels are `value(i, j, k, t)`. `dim`, `code` and `offset` let its header lie. */
export function nifti(size, value, options = {}) {
  const { version = 1, little = true, type = "Uint8", pixdim = [1, 1, 1, 1], scaling = [0, 0], units = 2 } = options;
  const { sform, qform, dim = [size.length, ...size], code = CODES[type], gap = 0, magic = `n+${version}` } = options;
  const headerSize = version === 1 ? 348 : 540;
  const width = globalThis[`${type}Array`].BYTES_PER_ELEMENT;
  const start = headerSize + 4 + gap;
  const count = size.reduce((a, b) => a * b);
  const bytes = new Uint8Array(start + count * width);
  const view = new DataView(bytes.buffer);
  const put = (at, type, values) => {
    const step = globalThis[`${type}Array`].BYTES_PER_ELEMENT;
    values.forEach((value, i) => view[`set${type}`](at + i * step, /Big/.test(type) ? BigInt(value) : value, little));
  };
  const field = (values, first, second) => put(...version === 1 ? first : second, values);
  put(0, "Int32", [headerSize]);
  bytes.set(new TextEncoder().encode(magic), version === 1 ? 344 : 4);
  field(dim, [40, "Int16"], [16, "BigInt64"]);
  field([code, 8 * width], [70, "Int16"], [12, "Int16"]);
  field([options.intent ?? 0], [68, "Int16"], [504, "Int32"]);
  field(pixdim, [76, "Float32"], [104, "Float64"]);
  field([options.offset ?? start], [108, "Float32"], [168, "BigInt64"]);
  field(scaling, [112, "Float32"], [176, "Float64"]);
  field(options.display?.toReversed() ?? [], [124, "Float32"], [192, "Float64"]);
  field([units], [123, "Uint8"], [500, "Int32"]);
  field([qform ? 1 : 0, sform ? 2 : 0], [252, "Int16"], [344, "Int32"]);
  field(qform ?? [], [256, "Float32"], [352, "Float64"]);
  field(sform ?? [], [280, "Float32"], [400, "Float64"]);
  const [x, y = 1, z = 1] = size;
  const at = (n) => value(n % x, Math.floor(n / x) % y, Math.floor(n / x / y) % z, Math.floor(n / x / y / z));
  put(start, type, Array.from({ length: count }, (_, n) => at(n)));
  return bytes;
}

/** A cube whose voxels are `color(i, j, k)`: three or four bytes. */
export function colorCube(color, options) {
  const { length } = color(0, 0, 0);
  const header = { dim: [3, 16, 16, 16], code: length === 3 ? 128 : 2304, sform: CENTRED, ...options };
  return nifti([length, 16, 16, 16], (channel, ...at) => color(...at)[channel], header);
}

/** Stored right, anterior, superior. No turn or mirror takes it to itself. */
export const SIZE = [12, 16, 10];
export function phantom(r, a, s) {
  if (r >= 8 && a >= 12 && s >= 6) return 120;
  if (r >= 2 && r < 10 && a >= 2 && a < 6 && s >= 1 && s < 4) return 90;
  return r >= 2 && r < 5 && a >= 2 && a < 14 && s >= 1 && s < 8 ? 60 : 0;
}

/** A cube of 16 mm around the origin. */
export const CENTRED = [1, 0, 0, -7.5, 0, 1, 0, -7.5, 0, 0, 1, -7.5];
export const cube = (value, options) => nifti([16, 16, 16], value, { sform: CENTRED, ...options });
/** Sees such a cube from the front, at four pixels to a voxel. */
export const front = (options) => new Camera({ height: 0.016, position: [0, 0, 0.1], ...options });
export const fog = (opacity, color = "white") => [0, 255].map((value) => ({ value, color, opacity }));
export const alphaOf = (frame, x, y) => pixel(frame, x, y)[3];
/** One pixel for each voxel of such a cube. */
export const VOXELS = { size: [16, 16] };
/** The colours of a frame, as "r,g,b,a". */
export const colorsOf = ({ color }) =>
  new Set(Array.from({ length: color.length / 4 }, (_, i) => color.subarray(4 * i, 4 * i + 4).join()));
export const BLACK = [0, 0, 0, 255];
export const isWarm = ([red, _, blue]) => red > blue + 60;
export const isCool = ([red, _, blue]) => blue > red + 60;
export const FLOATS = { type: "float32" };

function tools(renderer, folder) {
  const load = (bytes, name = "scan.nii") => renderer.load(folder.write(name, bytes));
  async function draw(bytes, style, camera = front(), options = {}) {
    using model = await load(bytes, bytes[0] === 0x1f ? "scan.nii.gz" : undefined);
    const scene = new Scene({ environment: null });
    scene.add(model);
    if (style) styleVolume(model, style);
    return await renderer.render(scene, camera, options);
  }
  return { renderer, folder, load, draw };
}

/** Makes a test of each case. They share one renderer, which the last of them closes. */
export function volumeTests(group, cases, options = {}) {
  const warnings = [];
  let starting;
  Object.entries(cases).forEach(([name, run], index, { length }) =>
    test(`${group}: ${name}`, async () => {
      using folder = tempFolder();
      starting ??= createRenderer({ size: [64, 64], onWarning: (text) => warnings.push(text), ...options });
      await using _closing = index === length - 1 ? await starting : undefined;
      await run({ ...tools(await starting, folder), warnings });
    })
  );
}

/**
 * Reads the white letter on a black plate in one half of a picture whose background is white and whose anatomy is grey.
 * Each letter is known by which of its corners have ink, so a mirrored one is none of them.
 */
export function letterAt(frame, side) {
  const { width, height } = frame;
  const places = Array.from({ length: width * height }, (_, i) => [i % width, Math.floor(i / width)]);
  const boxOf = (points) => [0, 1].map((i) => [Math.min, Math.max].map((end) => end(...points.map((at) => at[i]))));
  const plate = places.filter(([x, y]) => x < width / 2 === (side === "left") && pixel(frame, x, y)[0] < 20);
  if (plate.length === 0) return "";
  const isWithin = (line, place) => line.some((other) => other < place) && line.some((other) => other > place);
  const rows = Map.groupBy(plate, ([, y]) => y);
  const ink = places.filter(([x, y]) => pixel(frame, x, y)[0] > 128 && isWithin(rows.get(y)?.map(([x]) => x) ?? [], x));
  const [[left, right], [top, bottom]] = boxOf(ink);
  const isNear = ([x, y], cornerX, cornerY) => Math.hypot(x - cornerX, y - cornerY) <= (bottom - top) / 7;
  const marks = [[left, top], [(left + right) / 2, top], [left, bottom], [right, bottom]];
  const shape = marks.map((corner) => Number(ink.some((at) => isNear(at, ...corner)))).join("");
  return { 1011: "L", 1111: "R", "0111": "A", 1110: "P" }[shape] ?? shape;
}

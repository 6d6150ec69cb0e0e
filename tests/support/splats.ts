// Makes splats and writes them in each format. It shares no code with the readers.
// A splat is { position, scale, rotation: [w, x, y, z], opacity, harmonics: an RGB for each, the constant one first }.
import { Buffer } from "node:buffer";
import { gzipSync, zstdCompressSync } from "node:zlib";
import { GltfBuilder, imageOf } from "./gltf.ts";

export const Y0 = 0.5 / Math.sqrt(Math.PI);
const list = (length, make) => Array.from({ length }, (_, i) => make(i));
const byte = (value) => Math.max(0, Math.min(255, Math.round(value)));
const colorOf = ({ harmonics }) => harmonics[0].map((weight) => 0.5 + Y0 * weight);
const rgba = (splat) => [...colorOf(splat), splat.opacity].map((value) => byte(255 * value));
const degreeOf = (splats) => Math.sqrt(splats[0].harmonics.length) - 1;
const byChannel = (harmonics) => [0, 1, 2].flatMap((channel) => harmonics.map((weights) => weights[channel]));
const pack = (Type, values) => Buffer.from(Type.from(values).buffer);
const logit = (opacity) => Math.log(opacity / (1 - opacity));

/** A round splat of one colour. */
export const blob = (position, size, color, opacity = 1) => ({
  position,
  scale: [size, size, size],
  rotation: [1, 0, 0, 0],
  opacity,
  harmonics: [color.map((value) => (value - 0.5) / Y0)],
});

/** Splats of all shapes in the cube from -1 to 1. */
export function randomSplats(count, degree, seed = 1) {
  const random = (least, most) =>
    least + (most - least) * ((seed = Math.imul(seed, 1664525) + 1013904223) >>> 0) / 2 ** 32;
  return list(count, () => {
    const rotation = list(4, () => random(-1, 1));
    return {
      position: list(3, () => random(-1, 1)),
      scale: list(3, () => Math.exp(random(-4.5, -1.3))),
      rotation: rotation.map((value) => value / Math.hypot(...rotation)),
      opacity: random(0.05, 0.99),
      harmonics: list((degree + 1) ** 2, (i) => list(3, () => i === 0 ? random(-1.6, 1.6) : random(-0.4, 0.4))),
    };
  });
}

/** The place of a quaternion's largest part, and the other three from -1 to 1 once that is positive. */
function smallestThree(parts) {
  const largest = parts.map(Math.abs).indexOf(Math.max(...parts.map(Math.abs)));
  return [largest, parts.toSpliced(largest, 1).map((value) => value * Math.sign(parts[largest]) * Math.SQRT2)];
}

const element = (name, count, type, properties) =>
  `element ${name} ${count}\n${properties.map((property) => `property ${type} ${property}\n`).join("")}`;
const numbered = (prefix, length) => list(length, (i) => `${prefix}_${i}`);

export function splatPly(splats, { format = "binary_little_endian", comment = "", scales = 3 } = {}) {
  const rest = numbered("f_rest", 3 * (splats[0].harmonics.length - 1));
  const names = [
    "x",
    "y",
    "z",
    ...numbered("f_dc", 3),
    ...rest,
    "opacity",
    ...numbered("scale", scales),
    ...numbered("rot", 4),
  ];
  const rows = splats.map(({ position, harmonics: [constant, ...others], opacity, scale, rotation }) =>
    [
      position,
      constant,
      byChannel(others),
      logit(opacity),
      scale.slice(0, scales).map(Math.log),
      rotation.map((value) => 3 * value),
    ].flat()
  );
  const header = `ply\nformat ${format} 1.0\ncomment ${comment}\n${
    element("vertex", rows.length, "float", names)
  }end_header\n`;
  const body = format === "ascii"
    ? Buffer.from(rows.map((row) => row.join(" ")).join("\n"))
    : pack(Float32Array, rows.flat());
  return Buffer.concat([Buffer.from(header), format === "binary_big_endian" ? body.swap32() : body]);
}

export function compressedPly(splats) {
  const valuesOf = (splat) => [...splat.position, ...splat.scale.map(Math.log), ...colorOf(splat)];
  const names = ["x", "y", "z", "scale_x", "scale_y", "scale_z", "r", "g", "b"];
  const chunks = list(Math.ceil(splats.length / 256), (chunk) => {
    const rows = splats.slice(256 * chunk, 256 * (chunk + 1)).map(valuesOf);
    return [Math.min, Math.max].flatMap((end) => list(9, (i) => end(...rows.map((row) => row[i]))));
  });
  const join = (parts, bits) =>
    parts.reduce((word, part, i) => word * 2 ** bits[i] + Math.round(part * (2 ** bits[i] - 1)), 0);
  const words = splats.flatMap((splat, index) => {
    const ends = chunks[index >> 8];
    const parts = valuesOf(splat).map((value, i) => (value - ends[i]) / (ends[9 + i] - ends[i]));
    const [largest, three] = smallestThree(splat.rotation);
    return [
      join(parts.slice(0, 3), [11, 10, 11]),
      join([largest / 3, ...three.map((value) => (value + 1) / 2)], [2, 10, 10, 10]),
      join(parts.slice(3, 6), [11, 10, 11]),
      join([...parts.slice(6), splat.opacity], [8, 8, 8, 8]),
    ];
  });
  const weights = splats.map(({ harmonics }) =>
    byChannel(harmonics.slice(1)).map((weight) => Math.floor(32 * weight + 128))
  );
  const header = "ply\nformat binary_little_endian 1.0\n" +
    element("chunk", chunks.length, "float", ["min", "max"].flatMap((end) => names.map((name) => `${end}_${name}`))) +
    element(
      "vertex",
      splats.length,
      "uint",
      ["position", "rotation", "scale", "color"].map((name) => `packed_${name}`),
    ) +
    element("sh", splats.length, "uchar", numbered("f_rest", weights[0].length)) + "end_header\n";
  return Buffer.concat([
    Buffer.from(header),
    pack(Float32Array, chunks.flat()),
    pack(Uint32Array, words),
    pack(Uint8Array, weights.flat()),
  ]);
}

export const dotSplat = (splats) =>
  Buffer.concat(splats.flatMap((splat) => [
    pack(Float32Array, [...splat.position, ...splat.scale]),
    Buffer.from([...rgba(splat), ...splat.rotation.map((value) => byte(128 + 128 * value))]),
  ]));

/** Above level 0, it has one full bucket and one that is not, with different middles. */
export function ksplat(splats, level) {
  const head = Buffer.alloc(5120);
  const count = splats.length;
  const full = count - 3;
  const middles = [[0, 0, 0], [0.5, 0.25, -0.5]];
  head[1] = 1;
  const buckets = level ? { 4104: full, 4108: 2, 4116: 12, 4120: 32767, 4128: 1, 4132: 1 } : {};
  const words = { 4: 1, 16: count, 20: level, 4096: count, 4100: count, 4136: degreeOf(splats), ...buckets };
  for (const [at, value] of Object.entries(words)) head.writeUInt32LE(value, Number(at));
  head.writeFloatLE(4, 4112);
  const Type = level ? Float16Array : Float32Array;
  const rows = splats.flatMap((splat, index) => {
    const weights = [splat.harmonics.slice(1, 4), splat.harmonics.slice(4, 9)].flatMap(byChannel);
    const steps = splat.position.map((value, i) =>
      Math.round(32767 * (1 + (value - middles[Number(index >= full)][i]) / 2))
    );
    return [
      level ? pack(Uint16Array, steps) : pack(Type, splat.position),
      pack(Type, [...splat.scale, ...splat.rotation]),
      Buffer.from(rgba(splat)),
      level === 2 ? Buffer.from(weights.map((weight) => byte(85 * (weight + 1.5)))) : pack(Type, weights),
    ];
  });
  return Buffer.concat([head, ...level ? [pack(Uint32Array, [3]), pack(Float32Array, middles.flat())] : [], ...rows]);
}

/** `axes` is the code of the extension that names them. */
export function spz(splats, version, { antialiased = false, axes = 0, gzip = version < 4 } = {}) {
  const turn = ({ rotation: [w, ...xyz] }) => {
    if (version < 3) return xyz.map((value) => byte(127.5 * (1 + Math.sign(w) * value)));
    const [largest, three] = smallestThree([...xyz, w]);
    return [
      ...pack(Uint32Array, [
        three.reduce((word, value) => 1024 * word + (value < 0 ? 512 : 0) + Math.round(511 * Math.abs(value)), largest),
      ]),
    ];
  };
  const arrays = [
    ({ position }) => position.flatMap((value) => [...pack(Int32Array, [Math.round(4096 * value)]).subarray(0, 3)]),
    ({ opacity }) => byte(255 * opacity),
    ({ harmonics }) => harmonics[0].map((weight) => byte(255 * (0.15 * weight + 0.5))),
    ({ scale }) => scale.map((value) => byte(16 * (Math.log(value) + 10))),
    turn,
    ({ harmonics }) => harmonics.slice(1).flat().map((weight) => byte(128 * weight + 128)),
  ].map((bytesOf) => Buffer.from(splats.flatMap(bytesOf))).filter(({ length }) => length > 0);
  const extensions = pack(Uint32Array, axes ? [0xadbe0003, 4, axes] : []);
  const head = Buffer.concat([
    pack(Uint32Array, [0x5053474e, version, splats.length]),
    Buffer.of(degreeOf(splats), 12, Number(antialiased) + (axes ? 2 : 0), version < 4 ? 0 : arrays.length),
  ]);
  if (version < 4) return (gzip ? gzipSync : (bytes) => bytes)(Buffer.concat([head, ...arrays, extensions]));
  const streams = arrays.map((array) => zstdCompressSync(array));
  const table = pack(Uint32Array, streams.flatMap(({ length }, i) => [length, 0, arrays[i].length, 0]));
  return Buffer.concat([head, pack(Uint32Array, [32 + extensions.length, 0, 0, 0]), extensions, table, ...streams]);
}

/** The files of a SOG by name. Each splat has its own entry in the palette, in reverse order. */
export async function sogFiles(splats, version = 2) {
  const files = {};
  const rest = splats[0].harmonics.length - 1;
  const count = splats.length;
  async function picture(name, pixels, width = 16) {
    const rows = list(
      Math.ceil(pixels.length / width),
      (y) => list(width, (x) => [...pixels[y * width + x] ?? [0, 0, 0], 255].slice(0, 4)),
    );
    files[`${name}.webp`] = await (await imageOf(rows)).webp({ lossless: true, effort: 0 }).toBuffer();
    return `${name}.webp`;
  }
  const coded = (values, least, most) => values.map((value) => byte(255 * (value - least) / (most - least)));
  const range = (least, most, length) =>
    version === 2
      ? { codebook: list(256, (i) => least + (most - least) * i / 255) }
      : { mins: length ? Array(length).fill(least) : least, maxs: length ? Array(length).fill(most) : most };
  const steps = splats.map(({ position }) =>
    position.map((value) => Math.round(65535 * (Math.sign(value) * Math.log1p(Math.abs(value)) + 1) / 2))
  );
  const colors = splats.map((
    { harmonics, opacity },
  ) => [...coded(harmonics[0], -5, 5), ...version === 2 ? [byte(255 * opacity)] : coded([logit(opacity)], -5, 5)]);
  const turns = splats.map(({ rotation }) => smallestThree(rotation)).map((
    [largest, three],
  ) => [...coded(three, -1, 1), 252 + largest]);
  const palette = splats.toReversed().flatMap(({ harmonics }) =>
    harmonics.slice(1).map((weights) => coded(weights, -1, 1))
  );
  const meta = {
    ...version === 2 && { version, count },
    means: {
      shape: version === 2 ? undefined : [count, 3],
      mins: [-1, -1, -1],
      maxs: [1, 1, 1],
      files: [
        await picture("means_l", steps.map((xyz) => xyz.map((step) => step & 255))),
        await picture("means_u", steps.map((xyz) => xyz.map((step) => step >> 8))),
      ],
    },
    scales: {
      ...range(-5, -1, 3),
      files: [await picture("scales", splats.map(({ scale }) => coded(scale.map(Math.log), -5, -1)))],
    },
    quats: { files: [await picture("quats", turns)] },
    sh0: { ...range(-5, 5, 4), files: [await picture("sh0", colors)] },
    shN: rest === 0 ? undefined : {
      ...range(-1, 1),
      files: [
        await picture("shN_centroids", palette, 64 * rest),
        await picture("shN_labels", list(count, (i) => [count - 1 - i & 255, count - 1 - i >> 8, 0])),
      ],
    },
  };
  return { ...files, "meta.json": Buffer.from(JSON.stringify(meta)) };
}

/** A glTF whose mesh 0 is the splats, with no node yet. */
export function splatGltf(splats, settings = {}, gltf = new GltfBuilder()) {
  const own = {
    ROTATION: splats.map(({ rotation: [w, ...xyz] }) => [...xyz, w]),
    SCALE: splats.map(({ scale }) => scale),
    OPACITY: splats.map(({ opacity }) => opacity),
    ...Object.fromEntries(splats[0].harmonics.map((_, i) => {
      const degree = Math.floor(Math.sqrt(i));
      return [`SH_DEGREE_${degree}_COEF_${i - degree ** 2}`, splats.map(({ harmonics }) => harmonics[i])];
    })),
  };
  const attributes = gltf.attributes({
    POSITION: splats.map(({ position }) => position),
    ...Object.fromEntries(Object.entries(own).map(([name, values]) => [`KHR_gaussian_splatting:${name}`, values])),
  });
  const extensions = { KHR_gaussian_splatting: { kernel: "ellipse", colorSpace: "srgb_rec709_display", ...settings } };
  gltf.json.extensionsRequired = gltf.json.extensionsUsed = ["KHR_gaussian_splatting"];
  gltf.add("meshes", { primitives: [{ mode: 0, attributes, extensions }] });
  return gltf;
}

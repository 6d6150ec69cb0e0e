// The .ksplat of GaussianSplats3D: sections of splats, in floats or else placed within buckets and in half floats.
import { type AssetData, BacklotError, invalid, type LoadContext } from "../../../../plugin.ts";
import { Cloud, harmonicsIn, HIGHEST_DEGREE, Splat } from "./cloud.ts";

const HEADER_BYTES = 4096;
const SECTION_BYTES = 1024;
/** By level of compression: the bytes of a number, and of a harmonic's weight. */
const SIZES = [[4, 4], [2, 2], [2, 1]];

interface Section {
  count: number;
  degree: number;
  /** Where its splats start, and the bytes of each. */
  start: number;
  stride: number;
  /** Where the middles of its buckets start, and how many splats one holds. */
  middles: number;
  buckets: number;
  sizeOf(bucket: number): number;
  /** The stored position that stands for a bucket's middle, and the length of one step from it. */
  zero: number;
  step: number;
}

function readSections(view: DataView, level: number): Section[] {
  const length = view.getUint32(4, true);
  const [number, weight] = SIZES[level];
  let next = HEADER_BYTES + length * SECTION_BYTES;
  if (next > view.byteLength) invalid(`the file ends before its ${length} sections`);
  return Array.from({ length }, (_, index) => {
    const at = HEADER_BYTES + index * SECTION_BYTES;
    const word = (offset: number): number => view.getUint32(at + offset, true);
    const [count, room, capacity, buckets, full, partial] = [0, 4, 8, 12, 32, 36].map(word);
    const degree = view.getUint16(at + 40, true);
    const stride = 10 * number + 4 + 3 * harmonicsIn(degree) * weight;
    const sizes = next;
    const middles = sizes + 4 * partial;
    const start = middles + buckets * view.getUint16(at + 20, true);
    next = start + room * stride;
    if (
      degree > HIGHEST_DEGREE || count > room || Math.max(next, middles + (level && 12 * buckets)) > view.byteLength
    ) {
      invalid(`section ${index} is damaged, or the file ends within it`);
    }
    const sizeOf = (bucket: number): number =>
      bucket < full ? capacity : bucket < full + partial ? view.getUint32(sizes + 4 * (bucket - full), true) : 0;
    const zero = word(24) || 32767;
    const step = view.getFloat32(at + 16, true) / 2 / zero;
    return { count, degree, start, stride, middles, buckets, sizeOf, zero, step };
  });
}

/** Each degree has its reds, then its greens, then its blues. Gives where each harmonic's three lie. */
function weightOrder(degree: number): number[] {
  return Array.from({ length: 3 * harmonicsIn(degree) }, (_, i) => {
    const harmonic = Math.floor(i / 3);
    const band = Math.floor(Math.sqrt(harmonic + 1));
    const first = harmonicsIn(band - 1);
    return 3 * first + i % 3 * (2 * band + 1) + harmonic - first;
  });
}

export function parseKsplat(bytes: Uint8Array, context: LoadContext): AssetData {
  if (bytes.length < HEADER_BYTES) invalid("the file ends within its header");
  const view = new DataView(bytes.buffer, bytes.byteOffset, bytes.length);
  const level = view.getUint16(20, true);
  if (bytes[0] !== 0 || bytes[1] < 1 || !SIZES[level]) {
    throw new BacklotError("UNSUPPORTED", `version ${bytes[0]}.${bytes[1]} with compression ${level} cannot be read`);
  }
  const [size, weightSize] = SIZES[level];
  const sections = readSections(view, level);
  const least = view.getFloat32(36, true) || -1.5;
  const most = view.getFloat32(40, true) || 1.5;
  const number = (at: number): number => level === 0 ? view.getFloat32(at, true) : view.getFloat16(at, true);
  const weight = weightSize === 1 ? (at: number): number => least + (most - least) * bytes[at] / 255 : number;
  const total = sections.reduce((sum, { count }) => sum + count, 0);
  const cloud = new Cloud(total, sections.reduce((most, { degree }) => Math.max(most, degree), 0), context);
  const splat = new Splat();
  let index = 0;
  for (const { count, degree, start, stride, middles, buckets, sizeOf, zero, step } of sections) {
    const order = weightOrder(degree);
    const weights = new Float64Array(3 * harmonicsIn(cloud.degree));
    for (let at = start, bucket = -1, left = 0; at < start + count * stride; at += stride, index++, left--) {
      while (level > 0 && left === 0) left = ++bucket < buckets ? sizeOf(bucket) : invalid("a splat lies in no bucket");
      const color = at + 10 * size;
      for (let i = 0; i < 3; i++) {
        splat.position[i] = level === 0
          ? number(at + 4 * i)
          : view.getFloat32(middles + 12 * bucket + 4 * i, true) + step * (view.getUint16(at + 2 * i, true) - zero);
        splat.scale[i] = number(at + (3 + i) * size);
        splat.color[i] = bytes[color + i] / 255;
      }
      for (let i = 0; i < 4; i++) splat.rotation[i] = number(at + (6 + i) * size);
      splat.opacity = bytes[color + 3] / 255;
      for (let i = 0; i < order.length; i++) weights[i] = weight(color + 4 + weightSize * order[i]);
      cloud.set(index, splat);
      cloud.setHarmonics(index, weights);
    }
  }
  return cloud.toAsset("-y");
}

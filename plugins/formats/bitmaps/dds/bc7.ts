// BC7, as the Khronos Data Format Specification describes it.
import { Bits, blend, toByte } from "./bits.ts";
import { PARTITIONS } from "./partitions.ts";

/** All but `subsets` are numbers of bits. `low` is a last bit that the channels of an endpoint, or a subset, share. */
const MODES = [
  { subsets: 3, partition: 4, rotation: 0, swap: 0, color: 4, alpha: 0, low: "endpoint", index: 3, second: 0 },
  { subsets: 2, partition: 6, rotation: 0, swap: 0, color: 6, alpha: 0, low: "subset", index: 3, second: 0 },
  { subsets: 3, partition: 6, rotation: 0, swap: 0, color: 5, alpha: 0, low: "", index: 2, second: 0 },
  { subsets: 2, partition: 6, rotation: 0, swap: 0, color: 7, alpha: 0, low: "endpoint", index: 2, second: 0 },
  { subsets: 1, partition: 0, rotation: 2, swap: 1, color: 5, alpha: 6, low: "", index: 2, second: 3 },
  { subsets: 1, partition: 0, rotation: 2, swap: 0, color: 7, alpha: 8, low: "", index: 2, second: 2 },
  { subsets: 1, partition: 0, rotation: 0, swap: 0, color: 7, alpha: 7, low: "endpoint", index: 4, second: 0 },
  { subsets: 2, partition: 6, rotation: 0, swap: 0, color: 5, alpha: 5, low: "endpoint", index: 2, second: 0 },
];

const ends = new Uint8Array(4 * 6);
const indices = new Uint8Array(16);

function readEndpoints(bits: Bits, { subsets, color, alpha, low }: typeof MODES[number]): void {
  for (let channel = 0; channel < 4; channel++) {
    for (let end = 0; end < 2 * subsets; end++) ends[4 * end + channel] = bits.read(channel < 3 ? color : alpha);
  }
  const extra = low ? 1 : 0;
  for (let end = 0, bit = 0; end < 2 * subsets; end++) {
    if (low === "endpoint" || end % 2 === 0) bit = bits.read(extra);
    for (let channel = 0; channel < 4; channel++) {
      const width = channel < 3 ? color : alpha;
      ends[4 * end + channel] = width ? toByte(ends[4 * end + channel] << extra | bit, width + extra) : 255;
    }
  }
}

export function decodeBc7(bytes: Uint8Array, at: number, texels: Uint8Array | Float32Array): void {
  if (bytes[at] === 0) {
    texels.fill(0);
    return;
  }
  const bits = new Bits(bytes, at);
  const number = 31 - Math.clz32(bytes[at] & -bytes[at]);
  const mode = MODES[number];
  bits.read(number + 1);
  const { subsets, anchors } = PARTITIONS[mode.subsets - 1][bits.read(mode.partition)];
  const rotation = bits.read(mode.rotation);
  const swapped = bits.read(mode.swap) === 1;
  readEndpoints(bits, mode);
  for (let texel = 0; texel < 16; texel++) indices[texel] = bits.read(mode.index - anchors[texel]);
  for (let texel = 0; texel < 16; texel++) {
    const second = mode.second ? bits.read(mode.second - anchors[texel]) : indices[texel];
    const first = 8 * subsets[texel];
    for (let channel = 0; channel < 4; channel++) {
      const usesSecond = mode.second > 0 && (channel === 3) !== swapped;
      // A rotation exchanges alpha with one of the colours.
      const place = rotation && channel === 3 ? rotation - 1 : channel === rotation - 1 ? 3 : channel;
      const from = ends[first + channel];
      const to = ends[first + 4 + channel];
      texels[4 * texel + place] = usesSecond
        ? blend(from, to, second, mode.second)
        : blend(from, to, indices[texel], mode.index);
    }
  }
}

// BC6H holds half floats, as the Khronos Data Format Specification describes.
import { Bits, blend } from "./bits.ts";
import { PARTITIONS } from "./partitions.ts";

/** What follows each mode's number: a channel, an endpoint, and its bits from the last that is stored to the first. */
const LAYOUTS: Record<number, string> = {
  0: "g2:4 b2:4 b3:4 r0:9-0 g0:9-0 b0:9-0 r1:4-0 g3:4 g2:3-0 g1:4-0 " +
    "b3:0 g3:3-0 b1:4-0 b3:1 b2:3-0 r2:4-0 b3:2 r3:4-0 b3:3",
  1: "g2:5 g3:4 g3:5 r0:6-0 b3:0 b3:1 b2:4 g0:6-0 b2:5 b3:2 g2:4 b0:6-0 " +
    "b3:3 b3:5 b3:4 r1:5-0 g2:3-0 g1:5-0 g3:3-0 b1:5-0 b2:3-0 r2:5-0 r3:5-0",
  2: "r0:9-0 g0:9-0 b0:9-0 r1:4-0 r0:10 g2:3-0 g1:3-0 g0:10 b3:0 " +
    "g3:3-0 b1:3-0 b0:10 b3:1 b2:3-0 r2:4-0 b3:2 r3:4-0 b3:3",
  6: "r0:9-0 g0:9-0 b0:9-0 r1:3-0 r0:10 g3:4 g2:3-0 g1:4-0 g0:10 g3:3-0 " +
    "b1:3-0 b0:10 b3:1 b2:3-0 r2:3-0 b3:0 b3:2 r3:3-0 g2:4 b3:3",
  10: "r0:9-0 g0:9-0 b0:9-0 r1:3-0 r0:10 b2:4 g2:3-0 g1:3-0 g0:10 b3:0 " +
    "g3:3-0 b1:4-0 b0:10 b2:3-0 r2:3-0 b3:1 b3:2 r3:3-0 b3:4 b3:3",
  14: "r0:8-0 b2:4 g0:8-0 g2:4 b0:8-0 b3:4 r1:4-0 g3:4 g2:3-0 g1:4-0 " +
    "b3:0 g3:3-0 b1:4-0 b3:1 b2:3-0 r2:4-0 b3:2 r3:4-0 b3:3",
  18: "r0:7-0 g3:4 b2:4 g0:7-0 b3:2 g2:4 b0:7-0 b3:3 b3:4 r1:5-0 " +
    "g2:3-0 g1:4-0 b3:0 g3:3-0 b1:4-0 b3:1 b2:3-0 r2:5-0 r3:5-0",
  22: "r0:7-0 b3:0 b2:4 g0:7-0 g2:5 g2:4 b0:7-0 g3:5 b3:4 r1:4-0 g3:4 " +
    "g2:3-0 g1:5-0 g3:3-0 b1:4-0 b3:1 b2:3-0 r2:4-0 b3:2 r3:4-0 b3:3",
  26: "r0:7-0 b3:1 b2:4 g0:7-0 b2:5 g2:4 b0:7-0 b3:5 b3:4 r1:4-0 g3:4 " +
    "g2:3-0 g1:4-0 b3:0 g3:3-0 b1:5-0 b2:3-0 r2:4-0 b3:2 r3:4-0 b3:3",
  30: "r0:5-0 g3:4 b3:0 b3:1 b2:4 g0:5-0 g2:5 b2:5 b3:2 g2:4 b0:5-0 g3:5 " +
    "b3:3 b3:5 b3:4 r1:5-0 g2:3-0 g1:5-0 g3:3-0 b1:5-0 b2:3-0 r2:5-0 r3:5-0",
  3: "r0:9-0 g0:9-0 b0:9-0 r1:9-0 g1:9-0 b1:9-0",
  7: "r0:9-0 g0:9-0 b0:9-0 r1:8-0 r0:10 g1:8-0 g0:10 b1:8-0 b0:10",
  11: "r0:9-0 g0:9-0 b0:9-0 r1:7-0 r0:10-11 g1:7-0 g0:10-11 b1:7-0 b0:10-11",
  15: "r0:9-0 g0:9-0 b0:9-0 r1:3-0 r0:10-15 g1:3-0 g0:10-15 b1:3-0 b0:10-15",
};
/** In the other modes, each endpoint after the first is an offset from that. */
const ABSOLUTE_MODES = [3, 30];
const PARTITION_BITS = 5;

/** For each stored bit, which of the endpoints' values it belongs to and where; and how many bits each value has. */
function readLayout(layout: string): { targets: number[][]; widths: number[] } {
  const targets = [...layout.matchAll(/(\w)(\d):(\d+)-?(\d*)/g)].flatMap(([, channel, endpoint, last, first]) => {
    const value = 3 * Number(endpoint) + "rgb".indexOf(channel);
    const from = Number(first || last);
    const to = Number(last);
    return Array.from({ length: Math.abs(to - from) + 1 }, (_, i) => [value, from + i * Math.sign(to - from)]);
  });
  const widths: number[] = [];
  for (const [value] of targets) widths[value] = (widths[value] ?? 0) + 1;
  return { targets, widths };
}

const MODES = new Map(Object.entries(LAYOUTS).map(([mode, layout]) => [Number(mode), readLayout(layout)]));
const ends = new Int32Array(12);
const halfBits = new Uint16Array(1);
const half = new Float16Array(halfBits.buffer);

const signExtended = (value: number, width: number): number => value << 32 - width >> 32 - width;

/** Stretches an endpoint over 16 bits. */
function widen(value: number, width: number, signed: boolean): number {
  if (width >= 16 || value === 0) return value;
  const size = Math.abs(value);
  const isFull = size >= (1 << width - Number(signed)) - 1;
  return Math.sign(value) * (isFull ? 0xffff >> Number(signed) : (size << 15) + 0x4000 >> width - 1);
}

export function decodeBc6h(bytes: Uint8Array, at: number, texels: Float32Array | Uint8Array, signed: boolean): void {
  const bits = new Bits(bytes, at);
  const number = bits.read(bytes[at] & 2 ? 5 : 2);
  const mode = MODES.get(number);
  for (let i = 0; i < 64; i++) texels[i] = Number(i % 4 === 3);
  if (!mode) return;
  const { targets, widths } = mode;
  const [width] = widths;
  ends.fill(0);
  for (const [value, bit] of targets) ends[value] |= bits.read(1) << bit;
  // Backwards, so that the first endpoint is still as it was stored.
  for (let i = widths.length - 1; i >= 0; i--) {
    const isOffset = i >= 3 && !ABSOLUTE_MODES.includes(number);
    const value = isOffset ? ends[i % 3] + signExtended(ends[i], widths[i]) & (1 << width) - 1 : ends[i];
    ends[i] = widen(signed ? signExtended(value, width) : value, width, signed);
  }
  const isSplit = widths.length === 12;
  const indexBits = isSplit ? 3 : 4;
  const { subsets, anchors } = isSplit ? PARTITIONS[1][bits.read(PARTITION_BITS)] : PARTITIONS[0][0];
  for (let texel = 0; texel < 16; texel++) {
    const index = bits.read(indexBits - anchors[texel]);
    const first = 6 * subsets[texel];
    for (let channel = 0; channel < 3; channel++) {
      const value = blend(ends[first + channel], ends[first + 3 + channel], index, indexBits);
      halfBits[0] = Math.abs(value) * 31 >> (signed ? 5 : 6);
      texels[4 * texel + channel] = value < 0 ? -half[0] : half[0];
    }
  }
}

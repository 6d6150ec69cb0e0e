// The formats that store blocks of 4 by 4 texels.
import { decodeBc6h } from "./bc6h.ts";
import { decodeBc7 } from "./bc7.ts";
import { Bits, toByte } from "./bits.ts";
import { completeNormal, type Layout, type Texels } from "./layouts.ts";

const palette = new Uint8Array(16);

/** Two colours and two between them or, in BC1 alone, one between them and a clear one. */
function colors(bytes: Uint8Array, at: number, texels: Texels, mayBeClear: boolean): void {
  const first = bytes[at] | bytes[at + 1] << 8;
  const second = bytes[at + 2] | bytes[at + 3] << 8;
  const hasClear = mayBeClear && first <= second;
  palette.fill(255);
  for (let channel = 0; channel < 3; channel++) {
    const width = channel === 1 ? 6 : 5;
    const shift = channel === 0 ? 11 : channel === 1 ? 5 : 0;
    const mask = (1 << width) - 1;
    const a = palette[channel] = toByte(first >> shift & mask, width);
    const b = palette[4 + channel] = toByte(second >> shift & mask, width);
    palette[8 + channel] = (hasClear ? (a + b) / 2 : (2 * a + b) / 3) + 0.5;
    palette[12 + channel] = (a + 2 * b) / 3 + 0.5;
  }
  if (hasClear) palette.fill(0, 12);
  for (let i = 0; i < 64; i++) texels[i] = palette[4 * (bytes[at + 4 + (i >> 4)] >> (i >> 1 & 6) & 3) + (i & 3)];
}

/** Two values and six between them, or four and the two extremes. Signed ones are moved up to run from 0 to 255. */
function ramp(bytes: Uint8Array, at: number, texels: Texels, channel: number, signed = false): void {
  const first = signed ? bytes[at] ^ 128 : bytes[at];
  const second = signed ? bytes[at + 1] ^ 128 : bytes[at + 1];
  const a = signed ? Math.max(first - 1, 0) * 255 / 254 : first;
  const b = signed ? Math.max(second - 1, 0) * 255 / 254 : second;
  const steps = first > second ? 7 : 5;
  palette[0] = a + 0.5;
  palette[1] = b + 0.5;
  palette[6] = 0;
  palette[7] = 255;
  for (let step = 1; step < steps; step++) palette[step + 1] = a + (b - a) * step / steps + 0.5;
  const bits = new Bits(bytes, at + 2);
  for (let i = channel; i < 64; i += 4) texels[i] = palette[bits.read(3)];
}

const blocks = (size: number, decode: Layout["decode"], floats = false): Layout => ({ side: 4, size, floats, decode });

export const BC1: Layout = blocks(8, (bytes, at, texels) => colors(bytes, at, texels, true));

export const BC2: Layout = blocks(16, (bytes, at, texels) => {
  colors(bytes, at + 8, texels, false);
  for (let i = 0; i < 16; i++) texels[4 * i + 3] = 17 * (bytes[at + (i >> 1)] >> 4 * (i & 1) & 15);
});

export const BC3: Layout = blocks(16, (bytes, at, texels) => {
  colors(bytes, at + 8, texels, false);
  ramp(bytes, at, texels, 3);
});

/** One channel, shown as grey so that any map may read it. */
export const bc4 = (signed: boolean): Layout =>
  blocks(8, (bytes, at, texels) => {
    ramp(bytes, at, texels.fill(255), 0, signed);
    for (let i = 0; i < 64; i += 4) texels[i + 1] = texels[i + 2] = texels[i];
  });

export const bc5 = (signed: boolean): Layout =>
  blocks(16, (bytes, at, texels) => {
    ramp(bytes, at, texels.fill(255), 0, signed);
    ramp(bytes, at + 8, texels, 1, signed);
    for (let i = 0; i < 64; i += 4) completeNormal(texels, i);
  });

export const bc6h = (signed: boolean): Layout =>
  blocks(16, (bytes, at, texels) => decodeBc6h(bytes, at, texels, signed), true);

export const BC7: Layout = blocks(16, decodeBc7);

// What BMP and TGA share: little-endian pixels that hold bit fields or an index into a palette.
import { invalid, type Pixels } from "../../../plugin.ts";

/** From a stored pixel to RGBA in one number, with red in its lowest byte. */
export type ColorOf = (stored: number) => number;

/** The masks of red, green, blue and alpha. */
export const BGR_555 = [0x7c00, 0x3e0, 0x1f, 0];
export const BGR_888 = [0xff0000, 0xff00, 0xff, 0];
export const BGRA_8888 = BGR_888.with(3, 0xff000000);

export function checkLength(bytes: Uint8Array, needed: number): void {
  if (needed > bytes.length) invalid(`it is truncated: it has ${bytes.length} bytes, and needs at least ${needed}`);
}

/** An unsigned number of up to four bytes. */
export function numberAt(bytes: Uint8Array, start: number, length: number): number {
  checkLength(bytes, start + length);
  let value = 0;
  for (let i = start + length - 1; i >= start; i--) value = value << 8 | bytes[i];
  return value >>> 0;
}

/** A channel with no bits is 0. */
export function bitFields(masks: number[]): ColorOf {
  const scales = masks.map((mask) => mask && 255 / mask);
  return (stored) => {
    let color = 0;
    for (let i = 0; i < 4; i++) color |= ((stored & masks[i]) >>> 0) * scales[i] + 0.5 << 8 * i;
    return color;
  };
}

export function palette(bytes: Uint8Array, start: number, count: number, size: number, colorOf: ColorOf): ColorOf {
  const colors = Array.from({ length: count }, (_, index) => colorOf(numberAt(bytes, start + size * index, size)));
  return (index) => colors[index] ?? invalid(`a pixel has colour ${index}, but its palette has ${count}`);
}

/** Alpha that is 0 everywhere is absent, or is padding that the writer did not fill in. */
export function toPixels(width: number, height: number, colors: Uint32Array): Pixels {
  const data = new Uint8Array(colors.buffer);
  if (!colors.some((color) => color >>> 24)) { for (let i = 3; i < data.length; i += 4) data[i] = 255; }
  return { width, height, data };
}

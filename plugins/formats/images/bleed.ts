import type { Picture } from "../../../plugin.ts";

/** The reach of a lossy encoder's blocks, in pixels. */
const REACH = 16;

/** Repeats the last coloured pixel of a line over the empty ones after it. The pixels are little-endian RGBA. */
function sweep(pixels: Uint32Array, colored: Uint8Array, start: number, step: number, length: number): void {
  for (let i = 0, at = start, color = 0, left = 0; i < length; i++, at += step) {
    if (colored[at]) {
      color = pixels[at] & 0xffffff;
      left = REACH;
    } else if (left-- > 0) {
      pixels[at] = color;
      colored[at] = 1;
    }
  }
}

/**
 * A copy whose invisible pixels have the colour of the nearest visible ones. A lossy encoder mixes neighbours, so the
 * black that they hold would come back as a dark fringe.
 */
export function withColorBled(picture: Picture): Picture {
  const { width, height } = picture;
  const data = picture.data.slice();
  const pixels = new Uint32Array(data.buffer);
  const colored = new Uint8Array(pixels.length);
  for (let i = 0; i < pixels.length; i++) colored[i] = pixels[i] >>> 24;
  for (let y = 0; y < height; y++) {
    sweep(pixels, colored, y * width, 1, width);
    sweep(pixels, colored, (y + 1) * width - 1, -1, width);
  }
  for (let x = 0; x < width; x++) {
    sweep(pixels, colored, x, width, height);
    sweep(pixels, colored, (height - 1) * width + x, -width, height);
  }
  return { ...picture, data };
}

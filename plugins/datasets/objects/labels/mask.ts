// Masks as runs, in COCO's order: down each column from the left, beginning with a run that is not set.
import type { Region, Samples, Size } from "../../../../plugin.ts";

/** x, y, width and height in pixels. */
export type PixelBox = [number, number, number, number];

/** Some pixels of a picture. */
export interface Mask {
  /** As COCO has them: the lengths of runs down the columns, outside and inside in turn. */
  counts: number[];
  /** How many there are. */
  pixels: number;
  /** Null if it is empty. */
  box: PixelBox | null;
}

/** The pixels of a region whose ids lie in a range. `held` is the part of the picture that `ids` holds. */
export function maskOf(ids: Samples, held: Region, region: Region, [first, last]: number[], size: Size): Mask {
  const counts: number[] = [];
  const bottom = region.y + region.height;
  let end = 0;
  let pixels = 0;
  let box: Mask["box"] = null;
  for (let x = region.x; x < region.x + region.width; x++) {
    for (let y = region.y, at = (y - held.y) * held.width + x - held.x; y < bottom; y++, at += held.width) {
      const top = y;
      for (; y < bottom && ids[at] >= first && ids[at] <= last; at += held.width) y++;
      if (y === top) continue;
      const start = x * size[1] + top;
      const length = y - top;
      if (start === end && pixels > 0) counts[counts.length - 1] += length;
      else counts.push(start - end, length);
      end = start + length;
      pixels = pixels + length;
      box = around(box, [x, top, 1, length]);
    }
  }
  if (end < size[0] * size[1]) counts.push(size[0] * size[1] - end);
  return { counts, pixels, box };
}

export function around(a: PixelBox | null, b: PixelBox): PixelBox {
  if (!a) return b;
  const x = Math.min(a[0], b[0]);
  const y = Math.min(a[1], b[1]);
  return [x, y, Math.max(a[0] + a[2], b[0] + b[2]) - x, Math.max(a[1] + a[3], b[1] + b[3]) - y];
}

/** Row by row, 255 where it is set. */
export function pixelsOf(counts: readonly number[], [width, height]: Size): Uint8Array {
  const pixels = new Uint8Array(width * height);
  for (let run = 0, start = 0; run < counts.length; start += counts[run++]) {
    for (let at = start; run % 2 === 1 && at < start + counts[run]; at++) {
      pixels[at % height * width + Math.floor(at / height)] = 255;
    }
  }
  return pixels;
}

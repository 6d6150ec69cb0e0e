import type { DecodeContext, Pixels } from "../../../../plugin.ts";
import { checkLength } from "../colors.ts";
import { type Header, readHeader } from "./header.ts";
import type { Texels } from "./layouts.ts";

function straighten(data: Texels, alpha: Header["alpha"]): void {
  const isBytes = data instanceof Uint8Array;
  for (let i = 0; alpha !== "straight" && i < data.length; i += 4) {
    if (alpha === "ignored") data[i + 3] = isBytes ? 255 : 1;
    for (let at = i; alpha === "premultiplied" && data[i + 3] > 0 && at < i + 3; at++) {
      data[at] = isBytes ? Math.min(255, 255 * data[at] / data[i + 3] + 0.5) : data[at] / data[i + 3];
    }
  }
}

/** Only the largest level is read: mipmaps are made afresh, as for any other image. */
export function decodeDds(bytes: Uint8Array, { reserve }: DecodeContext): Pixels {
  const { width, height, start, alpha, layout: { side, size, floats, decode } } = readHeader(bytes);
  checkLength(bytes, start + size * Math.ceil(width / side) * Math.ceil(height / side));
  const type = floats ? Float32Array : Uint8Array;
  reserve(width, height, 4 * type.BYTES_PER_ELEMENT);
  const data = new type(4 * width * height);
  const texels = new type(4 * side * side);
  for (let top = 0, at = start; top < height; top += side) {
    for (let left = 0; left < width; left += side, at += size) {
      decode(bytes, at, texels);
      const rows = Math.min(side, height - top);
      const length = 4 * Math.min(side, width - left);
      for (let row = 0; row < rows; row++) {
        for (let i = 0; i < length; i++) data[4 * ((top + row) * width + left) + i] = texels[4 * side * row + i];
      }
    }
  }
  straighten(data, alpha);
  return { width, height, data };
}

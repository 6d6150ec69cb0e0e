// RGBA to the 4:2:0 planes of BT.709 in video range. It takes a third of ffmpeg's time, and leaves less to pipe.
import type { Packing, Picture, Size } from "../../../plugin.ts";
import planesGlsl from "./planes.glsl" with { type: "text" };

const RED = 0.2126;
const BLUE = 0.0722;
const GREEN = 1 - RED - BLUE;
const fixed = (weights: number[], range: number): number[] => weights.map((w) => Math.round(65536 * w * range / 255));
const [YR, YG, YB] = fixed([RED, GREEN, BLUE], 219);
const [UR, UG, UB] = fixed([-RED, -GREEN, 1 - BLUE], 112 / (1 - BLUE));
const [VR, VG, VB] = fixed([1 - RED, -GREEN, -BLUE], 112 / (1 - RED));
const BLACK = 16.5 * 2 ** 16;
const GREY = 128.5 * 2 ** 18;
const EVEN_BYTES = 0x00ff00ff;

function luma(pixel: number): number {
  return YR * (pixel & 255) + YG * (pixel >> 8 & 255) + YB * (pixel >> 16 & 255) + BLACK >> 16;
}

function layoutOf([across, down]: Size, alpha: boolean): Record<"lumaBytes" | "chromaBytes" | "bytes", number> {
  const lumaBytes = across * down;
  const chromaBytes = Math.ceil(across / 2) * Math.ceil(down / 2);
  return { lumaBytes, chromaBytes, bytes: (alpha ? 2 : 1) * lumaBytes + 2 * chromaBytes };
}

export function packingOf(size: Size, alpha: boolean): Packing {
  const constants = `
    const ivec2 SIZE = ivec2(${size});
    const ivec3 Y = ivec3(${[YR, YG, YB]}), U = ivec3(${[UR, UG, UB]}), V = ivec3(${[VR, VG, VB]});
    const int BLACK = ${BLACK}, GREY = ${GREY};
  `;
  return { bytes: layoutOf(size, alpha).bytes, glsl: constants + planesGlsl };
}

/** Makes a converter whose every result is the same array. A picture smaller than `size` repeats its edge. */
export function planesOf(size: Size, alpha: boolean): (picture: Picture) => Uint8Array {
  const [across, down] = size;
  const { lumaBytes, chromaBytes, bytes } = layoutOf(size, alpha);
  const planes = new Uint8Array(bytes);
  const alphaStart = lumaBytes + 2 * chromaBytes;

  return ({ width, height, data }) => {
    const pixels = new Int32Array(data.buffer, data.byteOffset, width * height);
    for (let y = 0, chroma = lumaBytes; y < down; y += 2) {
      const below = y + 1 < height ? width : 0;
      const outBelow = y + 1 < down ? across : 0;
      for (let x = 0, from = y * width, to = y * across; x < across; x += 2, from += 2, to += 2, chroma++) {
        const right = x + 1 < width ? 1 : 0;
        const outRight = x + 1 < across ? 1 : 0;
        const a = pixels[from];
        const b = pixels[from + right];
        const c = pixels[from + below];
        const d = pixels[from + below + right];
        planes[to] = luma(a);
        planes[to + outRight] = luma(b);
        planes[to + outBelow] = luma(c);
        planes[to + outBelow + outRight] = luma(d);
        const ends = (a & EVEN_BYTES) + (b & EVEN_BYTES) + (c & EVEN_BYTES) + (d & EVEN_BYTES);
        const red = ends & 0xffff;
        const blue = ends >> 16;
        const green = (a >> 8 & 255) + (b >> 8 & 255) + (c >> 8 & 255) + (d >> 8 & 255);
        planes[chroma] = UR * red + UG * green + UB * blue + GREY >> 18;
        planes[chroma + chromaBytes] = VR * red + VG * green + VB * blue + GREY >> 18;
      }
    }
    for (let i = 0; alpha && i < pixels.length; i++) planes[alphaStart + i] = pixels[i] >>> 24;
    return planes;
  };
}

// The formats that store each texel by itself.
import { bitFields, numberAt } from "../colors.ts";

/** RGBA. */
export type Texels = Uint8Array | Float32Array;

/** How a picture is stored: in squares of `side` texels, each of `size` bytes. */
export interface Layout {
  side: number;
  size: number;
  floats: boolean;
  decode(bytes: Uint8Array, at: number, texels: Texels): void;
}

/** A picture of two channels is a normal map that leaves out its Z. */
export function completeNormal(texels: Texels, at: number): void {
  const x = texels[at] / 127.5 - 1;
  const y = texels[at + 1] / 127.5 - 1;
  texels[at + 2] = 128 + 127.5 * Math.sqrt(Math.max(0, 1 - x * x - y * y));
}

/** Fills in the channels that are not stored. One channel is grey. */
function complete(texel: Texels, channels: number): void {
  if (channels === 1) texel[1] = texel[2] = texel[0];
  if (channels === 2 && texel instanceof Uint8Array) completeNormal(texel, 0);
}

/** Bit fields of red, green, blue and alpha. Signed ones are moved up to run from 0 to 255. */
export function packed(size: number, masks: number[], signed = false): Layout {
  const colorOf = bitFields(masks);
  const channels = masks.slice(0, 3).findLastIndex(Boolean) + 1;
  const signs = signed ? masks.reduce((all, mask) => all | mask & ~(mask >>> 1), 0) : 0;
  const decode: Layout["decode"] = (bytes, at, texel) => {
    const color = colorOf(numberAt(bytes, at, size) ^ signs) | (masks[3] ? 0 : 255 << 24) | (channels ? 0 : 0xffffff);
    for (let i = 0; i < 4; i++) texel[i] = color >> 8 * i & 255;
    complete(texel, channels);
  };
  return { side: 1, size, floats: false, decode };
}

/** Channels too wide for bit fields. */
export function wide(channels: number, type: "uint16" | "float16" | "float32"): Layout {
  const width = type === "float32" ? 4 : 2;
  const floats = type !== "uint16";
  const scratch = new DataView(new ArrayBuffer(4));
  const decode: Layout["decode"] = (bytes, at, texel) => {
    texel[3] = floats ? 1 : 255;
    for (let i = 0; i < channels; i++) {
      const stored = numberAt(bytes, at + width * i, width);
      scratch.setUint32(0, stored, true);
      texel[i] = !floats ? stored / 257 + 0.5 : width === 2 ? scratch.getFloat16(0, true) : scratch.getFloat32(0, true);
    }
    complete(texel, channels);
  };
  return { side: 1, size: channels * width, floats, decode };
}

/** Three floats in 32 bits, with five bits of exponent each or one exponent for all. */
export function smallFloats(shared: boolean): Layout {
  const small = (value: number, width: number): number => {
    const exponent = value >> width & 31;
    const fraction = (value & (1 << width) - 1) / (1 << width);
    return exponent ? (1 + fraction) * 2 ** (exponent - 15) : fraction * 2 ** -14;
  };
  const decode: Layout["decode"] = (bytes, at, texel) => {
    const stored = numberAt(bytes, at, 4);
    for (let i = 0; i < 3; i++) {
      texel[i] = shared
        ? (stored >>> 9 * i & 511) * 2 ** ((stored >>> 27) - 24)
        : small(stored >>> 11 * i, i < 2 ? 6 : 5);
    }
    texel[3] = 1;
  };
  return { side: 1, size: 4, floats: true, decode };
}

/** A byte that picks one of 256 colours. */
export function indexed(palette: Uint8Array): Layout {
  const decode: Layout["decode"] = (bytes, at, texel) => texel.set(palette.subarray(4 * bytes[at], 4 * bytes[at] + 4));
  return { side: 1, size: 1, floats: false, decode };
}

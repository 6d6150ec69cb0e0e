import { BacklotError, invalid, quote } from "../../../../plugin.ts";
import { BGR_555, BGR_888, BGRA_8888, checkLength, numberAt } from "../colors.ts";
import { BC1, BC2, BC3, bc4, bc5, bc6h, BC7 } from "./blocks.ts";
import { indexed, type Layout, packed, smallFloats, wide } from "./layouts.ts";

export interface Header {
  width: number;
  height: number;
  layout: Layout;
  /** Where the largest level of the first picture is. */
  start: number;
  alpha: "straight" | "premultiplied" | "ignored";
}

const AT = { height: 12, width: 16, depth: 24, flags: 80, code: 84, bits: 88, masks: 92, caps: 112, end: 128 };
const DX10_AT = { format: 128, dimension: 132, flags: 136, alpha: 144, end: 148 };
const FLAGS = { alpha: 0x3, code: 0x4, palette: 0x20, rgb: 0x40, luminance: 0x20000, signed: 0x80000 };
const CAPS = { cube: 0x200, volume: 0x200000 };
const DX10 = { cube: 0x4, volume: 4, alphas: ["straight", "straight", "premultiplied", "ignored"] } as const;
const PALETTE_BYTES = 1024;
const RGBA_8888 = [0xff, 0xff00, 0xff0000, 0xff000000];

/** Each layout with its numbers in DXGI_FORMAT, then its four-letter codes and numbers in D3DFORMAT. */
const FORMATS: [Layout, number[], (string | number)[]?][] = [
  [BC1, [70, 71, 72], ["DXT1"]],
  [BC2, [73, 74, 75], ["DXT2", "DXT3"]],
  [BC3, [76, 77, 78], ["DXT4", "DXT5"]],
  [bc4(false), [79, 80], ["ATI1", "BC4U"]],
  [bc4(true), [81], ["BC4S"]],
  [bc5(false), [82, 83], ["ATI2", "BC5U"]],
  [bc5(true), [84], ["BC5S"]],
  [bc6h(false), [94, 95]],
  [bc6h(true), [96]],
  [BC7, [97, 98, 99]],
  [wide(4, "float32"), [1, 2], [116]],
  [wide(3, "float32"), [5, 6]],
  [wide(2, "float32"), [15, 16], [115]],
  [wide(1, "float32"), [39, 41], [114]],
  [wide(4, "float16"), [9, 10], [113]],
  [wide(2, "float16"), [33, 34], [112]],
  [wide(1, "float16"), [54], [111]],
  [wide(4, "uint16"), [11], [36]],
  [smallFloats(false), [26]],
  [smallFloats(true), [67]],
  [packed(4, [0x3ff, 0xffc00, 0x3ff00000, 0xc0000000]), [23, 24]],
  [packed(4, RGBA_8888), [27, 28, 29]],
  [packed(4, RGBA_8888, true), [31]],
  [packed(4, BGRA_8888), [87, 90, 91]],
  [packed(4, BGR_888), [88, 92, 93]],
  [packed(4, [0xffff, 0xffff0000, 0, 0]), [35]],
  [packed(4, [0xffff, 0xffff0000, 0, 0], true), [37]],
  [packed(2, [0xff, 0xff00, 0, 0]), [48, 49]],
  [packed(2, [0xff, 0xff00, 0, 0], true), [51]],
  [packed(2, [0xffff, 0, 0, 0]), [53, 56]],
  [packed(2, [0xf800, 0x7e0, 0x1f, 0]), [85]],
  [packed(2, BGR_555.with(3, 0x8000)), [86]],
  [packed(2, [0xf00, 0xf0, 0xf, 0xf000]), [115]],
  [packed(1, [0xff, 0, 0, 0]), [60, 61]],
  [packed(1, [0, 0, 0, 0xff]), [65]],
];

function unsupported(what: string): never {
  throw new BacklotError("UNSUPPORTED", `it is a DDS ${what}, which cannot be read`);
}

function maskedLayout(flags: number, bits: number, masks: number[]): Layout {
  if (!(flags & (FLAGS.alpha | FLAGS.rgb | FLAGS.luminance | FLAGS.signed)) || ![8, 16, 24, 32].includes(bits)) {
    unsupported(`of ${bits} bits a pixel with the format flags 0x${flags.toString(16)}`);
  }
  const all = 2 ** bits - 1;
  const alpha = flags & (FLAGS.alpha | FLAGS.signed) ? (masks[3] & all) >>> 0 : 0;
  if (!(flags & FLAGS.luminance)) return packed(bits / 8, masks.with(3, alpha), Boolean(flags & FLAGS.signed));
  // Some writers give grey pictures the masks of 32-bit ones.
  const [grey, cover] = bits === 16 && flags & FLAGS.alpha ? [0xff, 0xff00] : [all - alpha, alpha];
  return packed(bits / 8, [grey, 0, 0, cover]);
}

export function readHeader(bytes: Uint8Array): Header {
  checkLength(bytes, AT.end);
  const word = (at: number): number => numberAt(bytes, at, 4);
  const width = word(AT.width);
  const height = word(AT.height);
  const flags = word(AT.flags);
  const code = flags & FLAGS.code ? String.fromCharCode(...bytes.subarray(AT.code, AT.code + 4)) : "";
  const isNew = code === "DX10";
  if (width === 0 || height === 0) invalid(`it is ${width}x${height} pixels`);
  if (word(AT.caps) & CAPS.cube || isNew && word(DX10_AT.flags) & DX10.cube) unsupported("cube map");
  const isVolume = word(AT.caps) & CAPS.volume || isNew && word(DX10_AT.dimension) === DX10.volume;
  if (isVolume && word(AT.depth) > 1) unsupported("volume");

  const header = { width, height, start: AT.end, alpha: /^DXT[24]/.test(code) ? "premultiplied" : "straight" } as const;
  if (isNew) {
    const format = word(DX10_AT.format);
    const alpha = DX10.alphas[word(DX10_AT.alpha) & 7] ?? "straight";
    const [layout] = FORMATS.find(([, numbers]) => numbers.includes(format)) ?? unsupported(`in DXGI format ${format}`);
    return { ...header, layout, start: DX10_AT.end, alpha };
  }
  if (code) {
    const found = FORMATS.find(([, , codes]) => codes?.includes(code) || codes?.includes(word(AT.code)));
    const name = word(AT.code) < 256 ? word(AT.code) : quote(code);
    return { ...header, layout: found?.[0] ?? unsupported(`in the format ${name}`) };
  }
  if (flags & FLAGS.palette) {
    const start = AT.end + PALETTE_BYTES;
    const palette = bytes.slice(AT.end, start);
    const hasAlpha = palette.some((value, i) => i % 4 === 3 && value > 0);
    return { ...header, layout: indexed(palette), start, alpha: hasAlpha ? "straight" : "ignored" };
  }
  return { ...header, layout: maskedLayout(flags, word(AT.bits), [0, 1, 2, 3].map((i) => word(AT.masks + 4 * i))) };
}

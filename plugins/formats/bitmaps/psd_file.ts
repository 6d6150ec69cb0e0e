// The sections of a Photoshop file: its header, its palette, its resources, its layers and its merged picture.
import { invalid } from "../../../plugin.ts";
import { checkLength } from "./colors.ts";

export const MODE = { bitmap: 0, grey: 1, indexed: 2, rgb: 3, cmyk: 4, duotone: 8 };
const HEADER_BYTES = 26;
/** The resource whose fifth byte says whether the merged picture is real. */
const VERSION_INFO = 1057;
/** A signature, an id, an empty name and a length. */
const LEAST_RESOURCE_BYTES = 12;

export interface PsdFile {
  /** Whether it is a PSB, whose lengths are twice as wide. */
  isLarge: boolean;
  channels: number;
  width: number;
  height: number;
  /** The bits of a channel. */
  depth: number;
  mode: number;
  /** All the reds, then the greens, then the blues. */
  palette: Uint8Array;
  /** False if the merged picture is only a blank. */
  hasMergedPicture: boolean;
  /** Whether the channel after the colours is the transparency of its layers. */
  hasTransparency: boolean;
  compression: number;
  merged: Uint8Array;
}

/** An unsigned big-endian number. */
function numberAt(bytes: Uint8Array, start: number, length: number): number {
  checkLength(bytes, start + length);
  return bytes.subarray(start, start + length).reduce((value, byte) => 256 * value + byte, 0);
}

const even = (length: number): number => length + length % 2;

function saysMerged(resources: Uint8Array): boolean {
  for (let at = 0; at + LEAST_RESOURCE_BYTES <= resources.length;) {
    const id = numberAt(resources, at + 4, 2);
    const start = at + 6 + even(1 + resources[at + 6]) + 4;
    if (id === VERSION_INFO) return resources[start + 4] !== 0;
    at = start + even(numberAt(resources, start - 4, 4));
  }
  return true;
}

/** A negative count of layers says so. Files of 16 and 32 bits keep that elsewhere, and have a block for it instead. */
function saysTransparent(layers: Uint8Array, lengthBytes: number): boolean {
  if (layers.length < lengthBytes + 2) return false;
  if (numberAt(layers, 0, lengthBytes) > 0) return layers[lengthBytes] >= 0x80;
  return /^[^]{0,64}?8B(IM|64)Mt(rn|16|32)/.test(String.fromCharCode(...layers.subarray(0, 80)));
}

export function readPsd(bytes: Uint8Array): PsdFile {
  const isLarge = numberAt(bytes, 4, 2) === 2;
  const channels = numberAt(bytes, 12, 2);
  const height = numberAt(bytes, 14, 4);
  const width = numberAt(bytes, 18, 4);
  const depth = numberAt(bytes, 22, 2);
  const mode = numberAt(bytes, 24, 2);
  if (width * height === 0) invalid(`its size is ${width}x${height}`);
  if (![1, 8, 16, 32].includes(depth)) invalid(`its channels have ${depth} bits, which Photoshop does not allow`);

  let at = HEADER_BYTES;
  function section(lengthBytes: number): Uint8Array {
    const start = at + lengthBytes;
    at = start + numberAt(bytes, at, lengthBytes);
    return bytes.subarray(start, at);
  }
  const palette = section(4);
  const hasMergedPicture = saysMerged(section(4));
  const layerLengthBytes = isLarge ? 8 : 4;
  const hasTransparency = saysTransparent(section(layerLengthBytes), layerLengthBytes);
  const compression = numberAt(bytes, at, 2);
  const merged = bytes.subarray(at + 2);
  return {
    isLarge,
    channels,
    width,
    height,
    depth,
    mode,
    palette,
    hasMergedPicture,
    hasTransparency,
    compression,
    merged,
  };
}

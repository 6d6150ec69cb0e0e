// The shape of Open Image Denoise's U-Net, and how much of each layer a part of the picture depends on.
import type { Region, Size } from "../../../../plugin.ts";

export interface Layer {
  name: string;
  /** It convolves a picture that has been halved this often. */
  level: number;
  /** Whether it then keeps the greatest of each four pixels. */
  pools?: boolean;
  /** An earlier layer whose channels follow those of the one before it, which is then at half its size. */
  joins?: string;
}

export const INPUT = "input";

/** Each is a 3 by 3 convolution and a ReLU. */
export const LAYERS: readonly Layer[] = [
  { name: "enc_conv0", level: 0 },
  { name: "enc_conv1", level: 0, pools: true },
  { name: "enc_conv2", level: 1, pools: true },
  { name: "enc_conv3", level: 2, pools: true },
  { name: "enc_conv4", level: 3, pools: true },
  { name: "enc_conv5a", level: 4 },
  { name: "enc_conv5b", level: 4 },
  { name: "dec_conv4a", level: 3, joins: "enc_conv3" },
  { name: "dec_conv4b", level: 3 },
  { name: "dec_conv3a", level: 2, joins: "enc_conv2" },
  { name: "dec_conv3b", level: 2 },
  { name: "dec_conv2a", level: 1, joins: "enc_conv1" },
  { name: "dec_conv2b", level: 1 },
  { name: "dec_conv1a", level: 0, joins: INPUT },
  { name: "dec_conv1b", level: 0 },
  { name: "dec_conv0", level: 0 },
];

/** How many pixels to each side one pixel of the result depends on. */
export const NETWORK_REACH = 112;
/** The picture is padded to a multiple of this, so that it can be halved four times. */
const ALIGNMENT = 16;

/** Left, bottom, right and top. */
type Edges = number[];

const scaled = (edges: Edges, factor: number): Edges =>
  edges.map((edge, side) => (side < 2 ? Math.floor : Math.ceil)(edge * factor));

/** The part of each layer's result, and of the input, that a region of the picture needs. */
export function regionsFor({ x, y, width, height }: Region, size: Size): Map<string, Region> {
  const needed = new Map<string, Edges>([[LAYERS.at(-1)!.name, [x, y, x + width, y + height]]]);
  function need(name: string, edges: Edges): void {
    const known = needed.get(name) ?? edges;
    needed.set(name, edges.map((edge, side) => (side < 2 ? Math.min : Math.max)(edge, known[side])));
  }
  for (const [index, { name, level, pools, joins }] of [...LAYERS.entries()].reverse()) {
    const ends = size.map((side) => ALIGNMENT * Math.ceil(side / ALIGNMENT) >> level);
    const read = scaled(needed.get(name)!, pools ? 2 : 1)
      .map((edge, side) => side < 2 ? Math.max(0, edge - 1) : Math.min(ends[side - 2], edge + 1));
    need(LAYERS[index - 1]?.name ?? INPUT, scaled(read, joins ? 0.5 : 1));
    if (joins) need(joins, read);
  }
  return new Map(
    needed.entries().map(([name, [x, y, right, top]]) => [name, { x, y, width: right - x, height: top - y }]),
  );
}

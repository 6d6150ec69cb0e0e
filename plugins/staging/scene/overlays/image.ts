// Logos and other pictures.
import { Buffer } from "node:buffer";
import { decodeText, invalid, quote, type Shot, type Size, Texture } from "../../../../plugin.ts";
import type { Overlay } from "../film/fetch.ts";
import { keysIn } from "../keys/keys.ts";
import { opacityAt, placeAt, scaleAt, sidesAt } from "./placing.ts";
import type { LayerSource } from "./sources.ts";

type Image = Extract<Overlay, { type: "image" }>;

const USUAL_SIZE = 0.2;
/** What every device takes. */
const LONGEST_SIDE = 8192;

const isSvg = (bytes: Uint8Array): boolean => /^\s*<[^]*<?svg[\s>]/.test(decodeText(bytes.subarray(0, 4096)));

/** The box that it keeps within. */
function boxAt(image: Image, time: number, frame: Size): Size {
  const sides = sidesAt(image, time, frame);
  const usual = sides.every((side) => side === undefined) ? USUAL_SIZE * Math.min(...frame) : Infinity;
  const [width, height] = sides.map((side = usual) => side * scaleAt(image, time) || 0);
  return [width, height];
}

/** Drawn as large as it ever shows. Read from memory, an SVG has no folder, and so can refer to no other file. */
async function rasterise(shot: Shot, image: Image, name: string, bytes: Uint8Array): Promise<Texture> {
  const { default: sharp } = await import("sharp");
  const times = [
    0,
    ...keysIn([image.size, image.width, image.height, image.scale]).flatMap(({ keys }) => keys.map(([time]) => time)),
  ];
  const [width, height] = [0, 1].map((axis) =>
    Math.min(LONGEST_SIDE, Math.max(1, ...times.map((time) => Math.round(boxAt(image, time, shot.size)[axis]))))
  );
  const { data, info } = await sharp(Buffer.from(bytes)).resize(width, height, { fit: "inside" }).ensureAlpha().raw()
    .toBuffer({ resolveWithObject: true }).catch(() => invalid(`${quote(name)} cannot be read as an SVG`));
  return shot.use(Texture.fromPixels({ width: info.width, height: info.height, data }, name));
}

export async function imageSource(shot: Shot, image: Image): Promise<LayerSource> {
  if (!image.file) return () => [];
  const { source, name } = image.file;
  const texture = "bytes" in source && isSvg(source.bytes)
    ? await rasterise(shot, image, name, source.bytes)
    : image.file;
  const isStill = keysIn({ ...image, opacity: undefined }).length === 0;
  return (time, { size: frame, handleOf }) => [{
    kind: "picture",
    texture: handleOf(texture),
    ...placeAt(image, time, frame),
    size: boxAt(image, time, frame),
    opacity: opacityAt(image, time),
    isStill,
  }];
}

// Many formats keep in separate grey pictures what Standard reads from the channels of one. Each function here gives an
// index into the asset's images, or undefined where every file is absent or skipped.
import { type Coverage, coverageOf } from "./coverage.ts";
import type { ChannelSource, CombineOptions, Picture, PictureFile, Pictures } from "./pictures.ts";
import { ALPHA, isNormalMap, normalsFromHeights } from "./pixels.ts";

/** A picture whose grey is a value. */
export interface GreyMap {
  /** The picture. */
  file: PictureFile;
  /** Whether it holds one minus the value. */
  inverted?: boolean;
  /** The channel that holds it, if the file says. */
  channel?: number;
}

function colorsOf(picture: Picture | undefined, srgb: boolean): (ChannelSource | undefined)[] {
  return [0, 1, 2].map((channel) => picture && { picture, channel, srgb });
}

async function greyOf(pictures: Pictures, map: GreyMap | undefined, usual: number): Promise<ChannelSource | undefined> {
  const picture = await pictures.open(map?.file);
  return picture && { picture, channel: map!.channel ?? usual, ...map!.inverted && { scale: -1, bias: 1 } };
}

async function list(
  pictures: Pictures,
  sources: (ChannelSource | undefined)[],
  options: CombineOptions,
): Promise<number | undefined> {
  return sources.some(Boolean) ? (await pictures.combine(sources, options)).image : undefined;
}

/** A picture as it is. */
export async function plainMap(
  pictures: Pictures,
  file: PictureFile | undefined,
  srgb: boolean,
): Promise<number | undefined> {
  const picture = await pictures.open(file);
  return await list(pictures, [...colorsOf(picture, srgb), picture && { picture, channel: ALPHA }], { srgb });
}

/** Colours without their alpha. */
export async function opaqueMap(pictures: Pictures, file: PictureFile): Promise<number | undefined> {
  return await list(pictures, colorsOf(await pictures.open(file), true), { srgb: true });
}

/** Colours with an opacity map as their alpha. That is the map's own alpha if it has one, or else its grey. */
export async function maskedMap(
  pictures: Pictures,
  color: PictureFile | undefined,
  opacity: GreyMap,
): Promise<{ image?: number; coverage: Coverage }> {
  const colors = await pictures.open(color);
  const mask = await pictures.open(opacity.file);
  const hasAlpha = mask !== undefined && !await pictures.isOpaque(mask);
  if (!mask || (mask === colors && !hasAlpha)) {
    return { image: await plainMap(pictures, color, true), coverage: "Opaque" };
  }
  const alpha = hasAlpha ? { picture: mask, channel: ALPHA } : (await greyOf(pictures, opacity, 0))!;
  const coverage = coverageOf(await pictures.pixelsOf(mask), alpha.channel, !hasAlpha && opacity.inverted);
  return { image: await list(pictures, [...colorsOf(colors, true), alpha], { srgb: true }), coverage };
}

/** Roughness in green and metalness in blue. One picture that is given for both is taken to be packed so already. */
export async function metallicRoughnessMap(
  pictures: Pictures,
  roughness?: GreyMap,
  metalness?: GreyMap,
): Promise<number | undefined> {
  const sources = [undefined, await greyOf(pictures, roughness, 1), await greyOf(pictures, metalness, 2)];
  return await list(pictures, sources, { srgb: false, unread: [0, ALPHA] });
}

/** A specular colour with glossiness as its alpha. */
export async function specularGlossMap(
  pictures: Pictures,
  color?: PictureFile,
  gloss?: GreyMap,
): Promise<number | undefined> {
  const sources = [...colorsOf(await pictures.open(color), true), await greyOf(pictures, gloss, 0)];
  return await list(pictures, sources, { srgb: true });
}

/** A normal map, from a picture that may be one or may hold heights. Many exporters name both alike. */
export async function normalMap(pictures: Pictures, { file, channel = 0 }: GreyMap): Promise<number | undefined> {
  const picture = await pictures.open(file);
  if (!picture) return undefined;
  const { image } = await pictures.derive(
    picture,
    `normals ${channel}`,
    (pixels) => isNormalMap(pixels) ? pixels : normalsFromHeights(pixels, channel),
  );
  return image;
}

// Binds USD's textures to Standard's maps.
import { type AssetMaterial, quote, type Wrap } from "../../../../plugin.ts";
import { ALPHA } from "../../mesh_tools/kit.ts";
import type { Feed, Images } from "./feeds.ts";

export type Draft = AssetMaterial & Required<Pick<AssetMaterial, "values" | "textures">>;

/** What each map holds, and the channels that Standard does not read from it. */
const MAPS = {
  _MainTex: { srgb: true, unread: [] },
  _EmissionMap: { srgb: true, unread: [ALPHA] },
  _SpecGlossMap: { srgb: true, unread: [] },
  _MetallicGlossMap: { srgb: false, unread: [0, ALPHA] },
  _OcclusionMap: { srgb: false, unread: [1, 2, ALPHA] },
  _BumpMap: { srgb: false, unread: [ALPHA] },
  _ClearcoatBumpMap: { srgb: false, unread: [ALPHA] },
  _ClearcoatMap: { srgb: false, unread: [1, 2, ALPHA] },
  _ClearcoatRoughnessMap: { srgb: false, unread: [0, 2, ALPHA] },
  _SpecularMap: { srgb: false, unread: [0, 1, 2] },
  _SpecularTintMap: { srgb: true, unread: [ALPHA] },
  _TransmissionMap: { srgb: false, unread: [1, 2, ALPHA] },
  _SheenColorMap: { srgb: true, unread: [ALPHA] },
  _SheenRoughnessMap: { srgb: false, unread: [0, 1, 2] },
  _IridescenceMap: { srgb: false, unread: [1, 2, ALPHA] },
};

/** Black is a border that is clamped to. With no wrap given, phones repeat, and exporters count on it. */
const WRAPS = new Map<string, Wrap>([["clamp", "clamp"], ["black", "clamp"], ["mirror", "mirror"]]);

/** Moves what it can of a feed's scale into a factor, which loses no precision and may pass 1. */
export function factored(feed: Feed): [Feed, number] {
  const { scale, bias } = feed;
  if (bias === 0) return [{ ...feed, scale: 1 }, Math.max(scale, 0)];
  const factor = Math.max(1, bias, scale + bias);
  return [{ ...feed, scale: scale / factor, bias: bias / factor }, factor];
}

/** As tiling, offset and degrees. USD measures t from the bottom, and Standard v from the top. */
function placementOf({ texture, picture: { columns, rows } }: Feed, margins: number[]): [number[], number] {
  const across = (1 - 2 * margins[0]) / columns;
  const up = (1 - 2 * margins[1]) / rows;
  const [a, b, c, d, e, f] = texture.transform.map((value, i) => value * (i % 2 ? up : across));
  const angle = b === 0 && c === 0 ? 0 : Math.atan2(b, a);
  const cos = Math.cos(angle);
  const sin = Math.sin(angle);
  return [[cos * a + sin * b, cos * d - sin * c, c + e + margins[0], 1 - d - f - margins[1]], angle * 180 / Math.PI];
}

export class Binder {
  constructor(readonly material: Draft, readonly slots: Map<string, number>, readonly images: Images) {}

  /** Binds a map whose red, green, blue and alpha have these feeds. Those in `ignored` have no effect here. */
  async bind(map: keyof typeof MAPS, feeds: (Feed | undefined)[], ignored: number[] = []): Promise<void> {
    const given = feeds.filter((feed) => feed !== undefined);
    const [first] = given;
    if (!first) return;
    const { name, values, textures } = this.material;
    const placeOf = (feed: Feed): string => [this.slots.get(feed.texture.primvar), placementOf(feed, [0, 0])].join();
    if (given.some((feed) => placeOf(feed) !== placeOf(first))) {
      const problem = `places ${quote(given.at(-1)!.picture.name)} as it does ${quote(first.picture.name)}`;
      this.images.files.context.warn(`material ${quote(name)} ${problem}`);
    }
    const { wraps, primvar } = first.texture;
    const { srgb, unread } = MAPS[map];
    const borders = wraps.map((wrap) => Number(wrap === "black"));
    const { image, margins } = await this.images.pictures.combine(feeds, {
      srgb,
      unread: [...unread, ...ignored],
      borders,
    });
    const [wrapU, wrapV] = wraps.map((wrap) => WRAPS.get(wrap) ?? "repeat");
    textures[map] = { image, sampling: { wrapU, wrapV } };
    const [tiling, degrees] = placementOf(first, margins);
    if (tiling.join() !== "1,1,0,0") values[`${map}_ST`] = tiling;
    if (degrees) values[`${map}_Rotation`] = degrees;
    if (this.slots.get(primvar)) values[`${map}_UV`] = this.slots.get(primvar)!;
  }
}

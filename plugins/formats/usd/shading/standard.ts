// What UsdPreviewSurface's inputs mean in terms of Standard.
import type { AssetMaterial } from "../../../../plugin.ts";
import { ALPHA, saturate } from "../../mesh_tools/kit.ts";
import { CLAY } from "../../mesh_tools/mod.ts";
import { Binder, type Draft, factored, type Feed, feedsOf, type Images } from "./maps.ts";
import type { Input, Surface } from "./network.ts";

/** What a mesh brings to its material. */
export interface Wearing {
  /** Which of the mesh's sets of coordinates each name stands for. */
  slots: [string, number][];
  doubleSided: boolean;
  /** The primvars that the material reads, where they are constant. */
  color?: number[];
  opacity?: number;
  /** Whether they are in the mesh's colours instead. */
  varies: { color: boolean; opacity: boolean };
}

/** Feeds, and the factor on each. Without a texture, the factors are the values. */
type Reading = { feeds: (Feed | undefined)[]; factors: number[] };

const GREY = [0.18, 0.18, 0.18];
const BLACK = [0, 0, 0];

export const threeOf = (value: number[]): number[] => [0, 1, 2].map((i) => Math.max(value[i] ?? value[0], 0));

async function read({ value, texture }: Input, usual: readonly number[], images: Images): Promise<Reading> {
  const pairs = (await feedsOf(texture, usual.length > 1, images)).map(factored);
  return {
    feeds: usual.map((_, i) => pairs[i]?.[0]),
    factors: usual.map((fallback, i) => pairs[i]?.[1] ?? (value ? threeOf(value)[i] : fallback)),
  };
}

async function addBase(binder: Binder, surface: Surface, { color, opacity, varies }: Wearing): Promise<void> {
  const { material, images } = binder;
  const { diffuseColor, opacityMode } = surface;
  const colors = await read(diffuseColor, diffuseColor.texture ? CLAY : GREY, images);
  if (diffuseColor.primvar && (color || varies.color)) colors.factors = threeOf(color ?? [1]);
  let { feeds: [mask], factors: [alpha] } = await read(surface.opacity, [1], images);
  if (surface.opacity.primvar) alpha = varies.opacity ? 1 : opacity ?? alpha;
  // Exporters connect alpha whether or not there is any, and a surface that blends does not hide what is behind it.
  if (
    mask?.channel === ALPHA && !mask.texture.wraps.includes("black") && await images.pictures.isOpaque(mask.picture)
  ) {
    [mask, alpha] = [undefined, alpha * (mask.scale + mask.bias)];
  }
  const isShaped = mask !== undefined || surface.opacity.primvar !== undefined && varies.opacity;
  const threshold = surface.opacityThreshold.value?.[0] ?? 0;
  material.values._Color = [...colors.factors.map(saturate), saturate(alpha)];
  if (threshold > 0 && (isShaped || alpha < threshold)) {
    material.mode = "Cutout";
    material.values._Cutoff = threshold;
  } else if (threshold <= 0 && (isShaped || alpha < 1)) {
    // Glass keeps its reflections. What a map cuts away, such as the gaps between leaves, must not shine.
    material.mode = (opacityMode ?? (isShaped ? "presence" : "")) === "presence" ? "Fade" : "Transparent";
  }
  const [red] = colors.feeds;
  const hasNoAlpha = !material.mode || !mask && red && await images.pictures.isOpaque(red.picture);
  await binder.bind("_MainTex", [...colors.feeds, mask], hasNoAlpha ? [ALPHA] : []);
}

async function addGloss(binder: Binder, surface: Surface): Promise<void> {
  const { material, material: { values }, images } = binder;
  const { feeds: [rough], factors: [roughness] } = await read(surface.roughness, [0.5], images);
  if (surface.useSpecularWorkflow.value?.[0]) {
    const { feeds, factors } = await read(surface.specularColor, BLACK, images);
    material.keywords = ["SPECULAR_SETUP"];
    Object.assign(values, { _SpecColor: factors.map(saturate), _Smoothness: rough ? 1 : 1 - saturate(roughness) });
    const gloss = rough && { ...rough, scale: -roughness * rough.scale, bias: 1 - roughness * rough.bias };
    return await binder.bind("_SpecGlossMap", [...feeds, gloss]);
  }
  const { feeds: [metal], factors: [metallic] } = await read(surface.metallic, [0], images);
  Object.assign(values, { _Metallic: saturate(metallic), _Smoothness: 1 - saturate(roughness) });
  if (surface.ior.value) values._Ior = Math.max(1, surface.ior.value[0]);
  const ignored = [...roughness ? [] : [1], ...metallic ? [] : [2]];
  await binder.bind(
    "_MetallicGlossMap",
    [undefined, withinUnit(rough, roughness), withinUnit(metal, metallic)],
    ignored,
  );
}

/** A factor above 1 goes back into the picture, where the product is clamped. */
const withinUnit = (feed: Feed | undefined, factor: number): Feed | undefined =>
  feed && factor > 1 ? { ...feed, scale: factor * feed.scale, bias: factor * feed.bias } : feed;

async function addNormals(binder: Binder, { normal }: Surface, map: "_BumpMap" | "_ClearcoatBumpMap"): Promise<void> {
  let feeds = await feedsOf(normal.texture, false, binder.images);
  if (feeds.length === 0) return;
  // Many exporters leave out the scale and the bias that take a picture's values to a normal's.
  if (feeds.every(({ scale, bias }) => scale === 1 && bias === 0)) {
    feeds = feeds.map((feed) => ({ ...feed, scale: 2, bias: -1 }));
  }
  const [x, y, z] = feeds.map(({ scale, bias }) => Math.max(Math.abs(bias), Math.abs(scale + bias)));
  const reaches = [Math.max(x, y) || 1, Math.max(x, y) || 1, z || 1];
  binder.material.values[map.replace("Map", "Scale")] = Math.max(x, y) / reaches[2];
  await binder.bind(
    map,
    feeds.map((feed, i) => ({
      ...feed,
      srgb: false,
      scale: feed.scale / reaches[i] / 2,
      bias: feed.bias / reaches[i] / 2 + 0.5,
    })),
  );
}

async function addClearcoat(binder: Binder, surface: Surface): Promise<void> {
  const { feeds, factors: [amount] } = await read(surface.clearcoat, [0], binder.images);
  if (amount === 0) return;
  const { feeds: [rough], factors: [roughness] } = await read(surface.clearcoatRoughness, [0.01], binder.images);
  Object.assign(binder.material.values, { _Clearcoat: saturate(amount), _ClearcoatRoughness: saturate(roughness) });
  await binder.bind("_ClearcoatMap", feeds);
  await binder.bind("_ClearcoatRoughnessMap", [undefined, rough]);
  await addNormals(binder, surface, "_ClearcoatBumpMap");
}

export async function toStandard(surface: Surface, wearing: Wearing, images: Images): Promise<AssetMaterial> {
  const { doubleSided, slots } = wearing;
  const material: Draft = { name: surface.name, shader: "Standard", doubleSided, values: {}, textures: {} };
  const binder = new Binder(material, new Map(slots), images);
  await addBase(binder, surface, wearing);
  await addGloss(binder, surface);
  await addNormals(binder, surface, "_BumpMap");
  await addClearcoat(binder, surface);
  await binder.bind("_OcclusionMap", (await feedsOf(surface.occlusion.texture, false, images)).slice(0, 1));

  const { feeds, factors } = await read(surface.emissiveColor, BLACK, images);
  const strength = Math.max(1, ...factors);
  Object.assign(material.values, {
    _EmissionColor: factors.map((value) => value / strength),
    _EmissionStrength: strength,
  });
  await binder.bind("_EmissionMap", feeds);
  return material;
}

// What a surface's inputs mean in terms of Standard.
import type { AssetMaterial } from "../../../../plugin.ts";
import { ALPHA, saturate } from "../../mesh_tools/kit.ts";
import { CLAY } from "../../mesh_tools/mod.ts";
import { type Feed, feedsOf, type Images } from "./feeds.ts";
import { Binder, type Draft, factored } from "./maps.ts";
import { componentOf } from "./signals.ts";
import type { InputName, Surface } from "./surface.ts";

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
const WHITE = [1, 1, 1];

export const threeOf = (value: number[]): number[] => [0, 1, 2].map((i) => Math.max(value[i] ?? value[0], 0));

/** `usual` stands for an input that the surface lacks, or whose picture is missing. */
async function read(surface: Surface, name: InputName, usual: readonly number[], images: Images): Promise<Reading> {
  const given = surface.inputs[name];
  const signals = given && usual.map((_, i) => componentOf(given, i));
  const feeds = signals && await feedsOf(signals, usual.length > 1 ? "color" : "data", images);
  if (!signals || !feeds) {
    const factors = threeOf(surface.fallbacks?.[name] ?? [...usual]).slice(0, usual.length);
    return { feeds: usual.map(() => undefined), factors };
  }
  const pairs = feeds.map((feed) => feed && factored(feed));
  return {
    feeds: pairs.map((pair) => pair?.[0]),
    factors: signals.map((signal, i) => typeof signal === "number" && !pairs[i] ? Math.max(signal, 0) : pairs[i]![1]),
  };
}

async function addBase(binder: Binder, surface: Surface, { color, opacity, varies }: Wearing): Promise<void> {
  const { material, images } = binder;
  const { tints, fallbacks, opacityMode } = surface;
  const colors = await read(surface, "diffuseColor", CLAY, images);
  if (tints.diffuseColor && !varies.color) {
    const usual = colors.feeds.some(Boolean) ? WHITE : GREY;
    const tint = threeOf(color ?? tints.diffuseColor.fallback ?? fallbacks?.diffuseColor ?? usual);
    colors.factors = colors.factors.map((factor, i) => factor * tint[i]);
  }
  let { feeds: [mask], factors: [alpha] } = await read(surface, "opacity", [1], images);
  if (tints.opacity && !varies.opacity) alpha *= opacity ?? (tints.opacity.fallback ?? fallbacks?.opacity)?.[0] ?? 1;
  // Exporters connect alpha whether or not there is any, and a surface that blends does not hide what is behind it.
  if (
    mask?.channel === ALPHA && !mask.texture.wraps.includes("black") && await images.pictures.isOpaque(mask.picture)
  ) {
    [mask, alpha] = [undefined, alpha * (mask.scale + mask.bias)];
  }
  const isShaped = mask !== undefined || tints.opacity !== undefined && varies.opacity;
  const threshold = surface.opacityThreshold ?? 0;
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
  await binder.bind(
    "_MainTex",
    [...colors.feeds.map((feed, i) => withinUnit(feed, colors.factors[i])), mask],
    hasNoAlpha ? [ALPHA] : [],
  );
}

async function addGloss(binder: Binder, surface: Surface): Promise<void> {
  const { material, material: { values }, images } = binder;
  const { feeds: [rough], factors: [roughness] } = await read(surface, "roughness", [0.5], images);
  if (surface.isSpecular) {
    const { feeds, factors } = await read(surface, "specularColor", BLACK, images);
    material.keywords = ["SPECULAR_SETUP"];
    Object.assign(values, { _SpecColor: factors.map(saturate), _Smoothness: rough ? 1 : 1 - saturate(roughness) });
    const gloss = rough && { ...rough, scale: -roughness * rough.scale, bias: 1 - roughness * rough.bias };
    return await binder.bind("_SpecGlossMap", [...feeds, gloss]);
  }
  const { feeds: [metal], factors: [metallic] } = await read(surface, "metallic", [0], images);
  Object.assign(values, { _Metallic: saturate(metallic), _Smoothness: 1 - saturate(roughness) });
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

async function addNormals(
  binder: Binder,
  normal: Surface["inputs"]["normal"],
  map: "_BumpMap" | "_ClearcoatBumpMap",
): Promise<void> {
  let feeds = normal && await feedsOf(normal, "normal", binder.images);
  if (!normal || !feeds?.[0] || !feeds[1]) return;
  // Many exporters leave out the scale and the bias that take a picture's values to a normal's.
  if (feeds.every((feed) => feed?.scale === 1 && feed.bias === 0)) {
    feeds = feeds.map((feed) => feed && { ...feed, scale: 2, bias: -1 });
  }
  const [x, y, z] = feeds.map((feed, i) =>
    feed ? Math.max(Math.abs(feed.bias), Math.abs(feed.scale + feed.bias)) : Math.abs(Number(normal[i]))
  );
  const reaches = [Math.max(x, y) || 1, Math.max(x, y) || 1, z || 1];
  binder.material.values[map.replace("Map", "Scale")] = Math.max(x, y) / reaches[2];
  await binder.bind(
    map,
    feeds.map((feed, i) =>
      feed && { ...feed, scale: feed.scale / reaches[i] / 2, bias: feed.bias / reaches[i] / 2 + 0.5 }
    ),
  );
}

async function addClearcoat(binder: Binder, surface: Surface): Promise<void> {
  const { feeds, factors: [amount] } = await read(surface, "clearcoat", [0], binder.images);
  if (amount === 0) return;
  const { feeds: [rough], factors: [roughness] } = await read(surface, "clearcoatRoughness", [0.01], binder.images);
  Object.assign(binder.material.values, { _Clearcoat: saturate(amount), _ClearcoatRoughness: saturate(roughness) });
  await binder.bind("_ClearcoatMap", feeds);
  await binder.bind("_ClearcoatRoughnessMap", [undefined, rough]);
  await addNormals(binder, surface.inputs.clearcoatNormal, "_ClearcoatBumpMap");
}

async function addSheen(binder: Binder, surface: Surface): Promise<void> {
  const { feeds, factors } = await read(surface, "sheenColor", BLACK, binder.images);
  if (!factors.some(Boolean)) return;
  const { feeds: [rough], factors: [roughness] } = await read(surface, "sheenRoughness", [0.5], binder.images);
  Object.assign(binder.material.values, { _SheenColor: factors.map(saturate), _SheenRoughness: saturate(roughness) });
  await binder.bind("_SheenColorMap", feeds);
  await binder.bind("_SheenRoughnessMap", [undefined, undefined, undefined, rough]);
}

async function addSpecular(binder: Binder, surface: Surface): Promise<void> {
  const { values } = binder.material;
  const { feeds: [feed], factors: [amount] } = await read(surface, "specular", [1], binder.images);
  if (amount < 1) values._Specular = amount;
  await binder.bind("_SpecularMap", [undefined, undefined, undefined, withinUnit(feed, amount)]);
  const { feeds, factors } = await read(surface, "specularTint", WHITE, binder.images);
  if (factors.some((factor) => factor !== 1)) values._SpecularTint = factors;
  await binder.bind("_SpecularTintMap", feeds);
}

/** A layer that has one weight, and is off by default. */
async function addLayer(
  binder: Binder,
  surface: Surface,
  name: InputName,
  property: "_Transmission" | "_Iridescence",
): Promise<void> {
  const { feeds: [feed], factors: [amount] } = await read(surface, name, [0], binder.images);
  if (amount === 0) return;
  binder.material.values[property] = saturate(amount);
  await binder.bind(`${property}Map`, [withinUnit(feed, amount)]);
}

async function addEmission(binder: Binder, surface: Surface): Promise<void> {
  const { feeds, factors } = await read(surface, "emissiveColor", BLACK, binder.images);
  const strength = Math.max(1, ...factors);
  Object.assign(binder.material.values, {
    _EmissionColor: factors.map((value) => value / strength),
    _EmissionStrength: strength,
  });
  await binder.bind("_EmissionMap", feeds);
}

export async function toStandard(surface: Surface, wearing: Wearing, images: Images): Promise<AssetMaterial> {
  const { name, inputs, isUnlit } = surface;
  const { doubleSided, slots } = wearing;
  const shader = isUnlit ? "Unlit" : "Standard";
  const material: Draft = { name, shader, doubleSided, values: { ...surface.values }, textures: {} };
  const binder = new Binder(material, new Map(slots), images);
  await addBase(binder, surface, wearing);
  if (isUnlit) return material;
  await addGloss(binder, surface);
  await addNormals(binder, inputs.normal, "_BumpMap");
  await addClearcoat(binder, surface);
  await binder.bind("_OcclusionMap", await feedsOf(inputs.occlusion ?? [], "data", images) ?? []);
  await addEmission(binder, surface);
  await addSpecular(binder, surface);
  await addSheen(binder, surface);
  await addLayer(binder, surface, "transmission", "_Transmission");
  await addLayer(binder, surface, "iridescence", "_Iridescence");
  return material;
}

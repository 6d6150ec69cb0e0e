// What MTL's statements mean in terms of Standard.
import type { AssetMaterial, MeshData } from "../../../plugin.ts";
import {
  type Coverage,
  guessCoverage,
  maskedMap,
  metallicRoughnessMap,
  normalMap,
  opaqueMap,
  phongValues,
  type Pictures,
  plainMap,
  saturate,
  WHITE,
} from "../mesh_tools/kit.ts";
import { CLAY } from "../mesh_tools/mod.ts";
import type { Definition, TextureMap } from "./mtl.ts";

type Draft = AssetMaterial & Required<Pick<AssetMaterial, "values" | "textures">>;

const BLACK = [0, 0, 0];

const scalar = ({ numbers }: Definition, keyword: string): number | undefined => numbers.get(keyword)?.[0];

/** One number stands for a grey. */
function color({ numbers }: Definition, keyword: string): number[] | undefined {
  const [red, green = red, blue = red] = numbers.get(keyword) ?? [];
  return red === undefined ? undefined : [red, green, blue].map((value) => Math.max(value, 0));
}

/** The factor on a map. Exporters write black where the map replaces the colour. */
const tint = (factor?: number[]): readonly number[] => factor?.some((value) => value > 0) ? factor : WHITE;

function optionOf({ options }: TextureMap, name: string, index: number, fallback: number): number {
  const value = Math.fround(Number(options.get(name)?.[index]?.replace(",", ".")));
  return Number.isFinite(value) ? value : fallback;
}

/** MTL measures v from the bottom, and Standard from the top. */
function tilingOf(map: TextureMap): number[] {
  const [scaleU, scaleV] = [0, 1].map((axis) => optionOf(map, "s", axis, 1));
  return [scaleU, scaleV, optionOf(map, "o", 0, 0), 1 - scaleV - optionOf(map, "o", 1, 0)];
}

const isClamped = ({ options }: TextureMap): boolean => options.get("clamp")?.[0] === "on";

/** Gives whether there was a picture to bind. */
function bind({ values, textures }: Draft, property: string, map: TextureMap, image: number | undefined): boolean {
  if (image === undefined) return false;
  const wrap = isClamped(map) ? "clamp" : "repeat";
  textures[property] = { image, sampling: { wrapU: wrap, wrapV: wrap } };
  if (map.options.has("s") || map.options.has("o")) values[`${property}_ST`] = tilingOf(map);
  return true;
}

/** `Tr` is the opposite of `d`, but some exporters write it for `d`: so `d` wins, and `Tr 1` is opaque. */
export function opacityOf(definition: Definition): number {
  const dissolve = scalar(definition, "d");
  if (dissolve === undefined) return 1 - saturate(scalar(definition, "tr") ?? 0) || 1;
  return dissolve <= 0 && definition.maps.has("map_d") ? 1 : saturate(dissolve);
}

/** MTL does not say what the alpha of a colour map means. */
async function colorMap(
  map: TextureMap | undefined,
  opacity: number,
  meshes: MeshData[],
  pictures: Pictures,
): Promise<{ image?: number; coverage: Coverage }> {
  const picture = await pictures.open(map?.file);
  if (!map || !picture) return { coverage: "Opaque" };
  const guess = await pictures.isOpaque(picture)
    ? "Opaque"
    : guessCoverage(await pictures.pixelsOf(picture), meshes, tilingOf(map), isClamped(map));
  // Blending reads the alpha whatever it means.
  const image =
    await (guess === "empty" && opacity < 1 ? opaqueMap(pictures, map.file) : plainMap(pictures, map.file, true));
  return { image, coverage: guess === "empty" ? "Opaque" : guess };
}

async function addBase(
  material: Draft,
  definition: Definition,
  opacity: number,
  meshes: MeshData[],
  pictures: Pictures,
): Promise<void> {
  const colors = definition.maps.get("map_kd");
  const mask = definition.maps.get("map_d");
  const { image, coverage } = mask
    ? await maskedMap(pictures, colors?.file, mask)
    : await colorMap(colors, opacity, meshes, pictures);
  bind(material, "_MainTex", (colors ?? mask)!, image);
  const textured = await pictures.open(colors?.file) !== undefined;
  const diffuse = color(definition, "kd");
  // With its map skipped, the colour that went with it would often be black, or white on white.
  const skipped = colors && !textured && tint(diffuse).every((value) => value >= 1);
  const base = textured ? tint(diffuse) : skipped ? CLAY : diffuse ?? CLAY;
  // A few exporters write colours as bytes.
  const full = base.some((value) => value >= 2) ? 255 : 1;
  material.values._Color = [...base.map((value) => saturate(value / full)), opacity];
  material.mode = opacity < 1 ? "Fade" : coverage;
}

function addPhong({ values }: Draft, definition: Definition): void {
  const specular = (scalar(definition, "illum") ?? 2) < 2 ? BLACK : color(definition, "ks");
  Object.assign(values, phongValues(specular, scalar(definition, "ns")));
}

async function addPbr(material: Draft, definition: Definition, pictures: Pictures): Promise<void> {
  const { values } = material;
  const set = (property: string, keyword: string, convert: (value: number) => number | number[] = saturate): void => {
    const value = scalar(definition, keyword);
    if (value !== undefined) values[property] = convert(value);
  };
  set("_Smoothness", "pr", (roughness) => 1 - saturate(roughness));
  set("_Metallic", "pm");
  set("_Clearcoat", "pc");
  set("_ClearcoatRoughness", "pcr");
  set("_Anisotropy", "aniso");
  set("_AnisotropyRotation", "anisor", (turns) => 360 * (turns % 1));
  set("_SheenColor", "ps", (sheen) => WHITE.map(() => saturate(sheen)));
  if (scalar(definition, "ps")) values._SheenRoughness = 0.5;

  const roughness = definition.maps.get("map_pr");
  const metalness = definition.maps.get("map_pm");
  if (!roughness && !metalness) return;
  bind(
    material,
    "_MetallicGlossMap",
    (roughness ?? metalness)!,
    await metallicRoughnessMap(pictures, roughness, metalness),
  );
  if (await pictures.open(roughness?.file)) values._Smoothness = 0;
  if (await pictures.open(metalness?.file)) values._Metallic = 1;
}

/** `meshes` are those that wear it. */
export async function toStandard(
  definition: Definition,
  opacity: number,
  meshes: MeshData[],
  pictures: Pictures,
): Promise<AssetMaterial> {
  const { name, maps } = definition;
  const material: Draft = { name, shader: "Standard", values: {}, textures: {} };
  const bindColors = async (property: string, map: TextureMap | undefined): Promise<boolean> =>
    map !== undefined && bind(material, property, map, await plainMap(pictures, map.file, true));
  await addBase(material, definition, opacity, meshes, pictures);
  addPhong(material, definition);
  await addPbr(material, definition, pictures);

  if (await bindColors("_SpecularTintMap", maps.get("map_ks"))) material.values._Specular ||= 1;
  const emission = color(definition, "ke");
  const mapped = await bindColors("_EmissionMap", maps.get("map_ke"));
  material.values._EmissionColor = mapped ? tint(emission) : maps.has("map_ke") ? BLACK : emission ?? BLACK;

  const relief = maps.get("norm") ?? maps.get("bump");
  if (relief) {
    bind(
      material,
      "_BumpMap",
      relief,
      await (maps.has("norm") ? plainMap(pictures, relief.file, false) : normalMap(pictures, relief)),
    );
    material.values._BumpScale = optionOf(relief, "bm", 0, 1);
  }
  return material;
}

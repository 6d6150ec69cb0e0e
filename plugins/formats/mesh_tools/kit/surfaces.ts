// A material as most formats can describe it, and what that is in terms of Standard.
import { type AssetMaterial, RADIANS_PER_DEGREE, type Wrap } from "../../../../plugin.ts";
import { CLAY } from "../mod.ts";
import { type GreyMap, maskedMap, metallicRoughnessMap, normalMap, plainMap, specularGlossMap } from "./maps.ts";
import type { Pictures } from "./pictures.ts";

/** A picture on a surface. Its coordinates are scaled, turned anticlockwise by degrees, then moved. */
export interface SurfaceMap extends GreyMap {
  /** The name of the mesh's coordinates that it follows; its first by default. */
  uvSet?: string;
  /** Along u and v. */
  scale?: readonly number[];
  /** In degrees. */
  rotation?: number;
  /** Along u and v. */
  offset?: readonly number[];
  /** Repeats by default. */
  wrapU?: Wrap;
  /** Repeats by default. */
  wrapV?: Wrap;
}

/** What a surface's picture may stand for. `relief` is a normal map or heights. */
export type MapName =
  | "color"
  | "opacity"
  | "emission"
  | "relief"
  | "roughness"
  | "metalness"
  | "occlusion"
  | "specular";

/** A map takes the place of the value that it goes with. */
export interface Surface {
  /** The material's. */
  name: string;
  /** Linear. */
  color: readonly number[];
  /** From 0 to 1. */
  opacity: number;
  /** Whether the specular colour and the glossiness stand in for metalness. */
  specularSetup?: boolean;
  /** Whether light has no effect on it. */
  unlit?: boolean;
  /** Whether an emission that has no map is multiplied by the colour map, as in fixed-function pipelines. */
  emitsColorMap?: boolean;
  /** Standard's other properties. */
  values: Record<string, number | readonly number[]>;
  /** Its pictures. */
  maps: Partial<Record<MapName, SurfaceMap>>;
}

/** A material, and the name of the coordinates that each of its textures follows. */
export interface ConvertedSurface {
  /** For Standard, or Unlit. */
  material: AssetMaterial & Required<Pick<AssetMaterial, "values" | "textures">>;
  /** By texture property; undefined stands for the first. */
  uvSets: Map<string, string | undefined>;
}

/** As a linear colour. */
export const WHITE: readonly number[] = [1, 1, 1];
/** The specular colour that programs give an ordinary surface that is not metal. */
const ORDINARY_SPECULAR = 0.5;

/** Between 0 and 1. */
export const saturate = (value: number): number => value > 0 ? Math.min(value, 1) : 0;

/**
 * Standard's values for a highlight as bright and as wide as Blinn-Phong's. GGX's alpha is sqrt(2 / (exponent + 2)):
 * Walter, Marschner, Li and Torrance 2007, "Microfacet Models for Refraction through Rough Surfaces".
 */
export function phongValues(specular: readonly number[] | undefined, exponent: number | undefined): Surface["values"] {
  const values: Surface["values"] = {};
  if (exponent !== undefined) values._Smoothness = 1 - (2 / (Math.max(exponent, 0) + 2)) ** 0.25;
  if (specular === undefined) return values;
  const strongest = Math.max(...specular);
  values._Specular = saturate(strongest / ORDINARY_SPECULAR);
  values._SpecularTint = strongest > 0 ? specular.map((value) => saturate(value / strongest)) : WHITE;
  return values;
}

async function isThere(map: GreyMap | undefined, pictures: Pictures): Promise<boolean> {
  return await pictures.open(map?.file) !== undefined;
}

/** Gives whether there was a picture to bind. */
function bind({ material, uvSets }: ConvertedSurface, property: string, map?: SurfaceMap, image?: number): boolean {
  if (!map || image === undefined) return false;
  const { scale: [scaleU, scaleV] = [1, 1], offset: [u, v] = [0, 0], rotation = 0, wrapU, wrapV } = map;
  material.textures[property] = { image, sampling: { wrapU, wrapV } };
  uvSets.set(property, map.uvSet);
  if (scaleU === 1 && scaleV === 1 && !u && !v && !rotation) return true;
  // These files measure v from the bottom, and Standard from the top.
  const sine = Math.sin(rotation * RADIANS_PER_DEGREE);
  const cosine = Math.cos(rotation * RADIANS_PER_DEGREE);
  material.values[`${property}_ST`] = [scaleU, scaleV, u - sine * scaleV, 1 - v - cosine * scaleV];
  material.values[`${property}_Rotation`] = rotation;
  return true;
}

async function addColor(
  finish: ConvertedSurface,
  { color, opacity, maps }: Surface,
  pictures: Pictures,
): Promise<void> {
  const { image, coverage } = maps.opacity
    ? await maskedMap(pictures, maps.color?.file, maps.opacity)
    : { image: await plainMap(pictures, maps.color?.file, true), coverage: "Opaque" as const };
  bind(finish, "_MainTex", maps.color ?? maps.opacity, image);
  // With its map skipped, the colour that went with it would often be black, or white on white.
  const isBlank = color.every((value) => value <= 0) || color.every((value) => value >= 1);
  const base = await isThere(maps.color, pictures) ? WHITE : maps.color && isBlank ? CLAY : color;
  const alpha = maps.opacity ? 1 : saturate(opacity);
  finish.material.values._Color = [...base.map(saturate), alpha];
  finish.material.mode = alpha < 0.995 ? "Fade" : coverage;
}

async function addReflection(finish: ConvertedSurface, surface: Surface, pictures: Pictures): Promise<void> {
  const { values } = finish.material;
  const { roughness, metalness, specular } = surface.maps;
  if (surface.specularSetup) {
    finish.material.keywords = ["SPECULAR_SETUP"];
    const gloss = roughness && { ...roughness, inverted: !roughness.inverted };
    bind(finish, "_SpecGlossMap", specular ?? roughness, await specularGlossMap(pictures, specular?.file, gloss));
    if (await isThere(specular, pictures)) values._SpecColor = WHITE;
    if (await isThere(roughness, pictures)) values._Smoothness = 1;
    return;
  }
  bind(finish, "_MetallicGlossMap", roughness ?? metalness, await metallicRoughnessMap(pictures, roughness, metalness));
  if (await isThere(roughness, pictures)) values._Smoothness = 0;
  if (await isThere(metalness, pictures)) values._Metallic = 1;
  if (bind(finish, "_SpecularTintMap", specular, await plainMap(pictures, specular?.file, true))) {
    Object.assign(values, { _Specular: 1, _SpecularTint: WHITE });
  }
}

async function addGlow(finish: ConvertedSurface, { values, maps }: Surface, pictures: Pictures): Promise<void> {
  if (!maps.color || ![values._EmissionColor ?? 0].flat().some((value) => value > 0)) return;
  const image = finish.material.textures._MainTex?.image;
  if (await isThere(maps.color, pictures)) bind(finish, "_EmissionMap", maps.color, image);
  // With the map skipped, it would glow flat and hide its shape.
  else finish.material.values._EmissionColor = [0, 0, 0];
}

/** Converts a surface, and lists the pictures that it needs. */
export async function toStandard(surface: Surface, pictures: Pictures): Promise<ConvertedSurface> {
  const { name, unlit, maps: { emission, relief, occlusion } } = surface;
  const values = unlit ? {} : { ...surface.values };
  const finish = { material: { name, shader: unlit ? "Unlit" : "Standard", values, textures: {} }, uvSets: new Map() };
  await addColor(finish, surface, pictures);
  if (unlit) return finish;
  await addReflection(finish, surface, pictures);
  bind(finish, "_BumpMap", relief, relief && await normalMap(pictures, relief));
  bind(finish, "_OcclusionMap", occlusion, await plainMap(pictures, occlusion?.file, false));
  if (emission) {
    const found = bind(finish, "_EmissionMap", emission, await plainMap(pictures, emission.file, true));
    values._EmissionColor = found ? WHITE : [0, 0, 0];
  } else if (surface.emitsColorMap) await addGlow(finish, surface, pictures);
  return finish;
}

// A material as FBX and Collada both can describe it, and what that is in terms of Standard.
import type { AssetMaterial, Wrap } from "../../../plugin.ts";
import { CLAY } from "../mesh_tools/mod.ts";
import type { GreyMap, Pictures } from "./pictures.ts";
import { RADIANS_PER_DEGREE } from "./transforms.ts";

/** A picture on a surface. Its coordinates are scaled, turned anticlockwise by degrees, then moved. */
export interface SurfaceMap extends GreyMap {
  /** The name of the mesh's coordinates that it follows; its first by default. */
  uvSet?: string;
  scale?: readonly number[];
  rotation?: number;
  offset?: readonly number[];
  wrapU?: Wrap;
  wrapV?: Wrap;
}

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
  name: string;
  color: readonly number[];
  opacity: number;
  /** Whether the specular colour and the glossiness stand in for metalness. */
  specularSetup?: boolean;
  unlit?: boolean;
  /** Standard's other properties. */
  values: Record<string, number | readonly number[]>;
  maps: Partial<Record<MapName, SurfaceMap>>;
}

/** A material, and the name of the coordinates that each of its textures follows. */
export interface Finish {
  material: AssetMaterial & Required<Pick<AssetMaterial, "values" | "textures">>;
  uvSets: Map<string, string | undefined>;
}

export const WHITE: readonly number[] = [1, 1, 1];
/** The specular colour that programs give an ordinary surface that is not metal. */
const ORDINARY_SPECULAR = 0.5;

/** Between 0 and 1. */
export const unit = (value: number): number => value > 0 ? Math.min(value, 1) : 0;

/** Standard's values for a highlight as wide and as bright as Blinn and Phong's. */
export function phongValues(specular: readonly number[], exponent: number): Surface["values"] {
  const strongest = Math.max(...specular);
  return {
    _Smoothness: 1 - (2 / (Math.max(exponent, 0) + 2)) ** 0.25,
    _Specular: unit(strongest / ORDINARY_SPECULAR),
    _SpecularTint: strongest > 0 ? specular.map((value) => unit(value / strongest)) : WHITE,
  };
}

/** Gives whether there was a picture to bind. */
function bind({ material, uvSets }: Finish, property: string, map?: SurfaceMap, image?: number): boolean {
  if (!map || image === undefined) return false;
  const { scale: [scaleU, scaleV] = [1, 1], offset: [u, v] = [0, 0], rotation = 0, wrapU, wrapV } = map;
  material.textures[property] = { image, sampling: { wrapU, wrapV } };
  uvSets.set(property, map.uvSet);
  if (scaleU === 1 && scaleV === 1 && !u && !v && !rotation) return true;
  // These files measure v from the bottom, and Standard from the top.
  const [sine, cosine] = [Math.sin(rotation * RADIANS_PER_DEGREE), Math.cos(rotation * RADIANS_PER_DEGREE)];
  material.values[`${property}_ST`] = [scaleU, scaleV, u - sine * scaleV, 1 - v - cosine * scaleV];
  material.values[`${property}_Rotation`] = rotation;
  return true;
}

async function addColor(finish: Finish, { color, opacity, maps }: Surface, pictures: Pictures): Promise<void> {
  const { image, coverage } = maps.opacity
    ? await pictures.masked(maps.color?.file, maps.opacity)
    : { image: maps.color && await pictures.plain(maps.color.file, true), coverage: "Opaque" as const };
  bind(finish, "_MainTex", maps.color ?? maps.opacity, image);
  // With its map skipped, the colour that went with it would often be black, or white on white.
  const isBlank = color.every((value) => value <= 0) || color.every((value) => value >= 1);
  const base = await pictures.has(maps.color) ? WHITE : maps.color && isBlank ? CLAY : color;
  const alpha = maps.opacity ? 1 : unit(opacity);
  finish.material.values._Color = [...base.map(unit), alpha];
  finish.material.mode = alpha < 0.995 ? "Fade" : coverage;
}

async function addReflection(finish: Finish, surface: Surface, pictures: Pictures): Promise<void> {
  const [{ values }, { roughness, metalness, specular }] = [finish.material, surface.maps];
  if (surface.specularSetup) {
    finish.material.keywords = ["SPECULAR_SETUP"];
    const gloss = roughness && { ...roughness, inverted: !roughness.inverted };
    bind(finish, "_SpecGlossMap", specular ?? roughness, await pictures.glossy(specular?.file, gloss));
    if (await pictures.has(specular)) values._SpecColor = WHITE;
    if (await pictures.has(roughness)) values._Smoothness = 1;
    return;
  }
  bind(finish, "_MetallicGlossMap", roughness ?? metalness, await pictures.packed(roughness, metalness));
  if (await pictures.has(roughness)) values._Smoothness = 0;
  if (await pictures.has(metalness)) values._Metallic = 1;
  if (bind(finish, "_SpecularTintMap", specular, specular && await pictures.plain(specular.file, true))) {
    Object.assign(values, { _Specular: 1, _SpecularTint: WHITE });
  }
}

export async function finishOf(surface: Surface, pictures: Pictures): Promise<Finish> {
  const { name, unlit, maps: { emission, relief, occlusion } } = surface;
  const values = unlit ? {} : { ...surface.values };
  const finish = { material: { name, shader: unlit ? "Unlit" : "Standard", values, textures: {} }, uvSets: new Map() };
  await addColor(finish, surface, pictures);
  if (unlit) return finish;
  await addReflection(finish, surface, pictures);
  bind(finish, "_BumpMap", relief, relief && await pictures.relief(relief.file));
  bind(finish, "_OcclusionMap", occlusion, occlusion && await pictures.plain(occlusion.file, false));
  if (emission) {
    const found = bind(finish, "_EmissionMap", emission, await pictures.plain(emission.file, true));
    values._EmissionColor = found ? WHITE : [0, 0, 0];
  }
  return finish;
}

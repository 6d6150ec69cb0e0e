import type { GLTF } from "@gltf-transform/core";
import {
  type AssetImage,
  type AssetMaterial,
  type Filter,
  invalid,
  type RenderMode,
  type Sampling,
  type Wrap,
} from "../../../plugin.ts";
import { dataOf } from "./container.ts";
import { at, type Gltf, item } from "./json.ts";
import { applies, COLOR_TEXTURES, hasEndlessIor, SPECULAR_GLOSSINESS, TEXTURES, VALUES } from "./material_map.ts";

const MODES: Record<string, RenderMode> = { OPAQUE: "Opaque", MASK: "Cutout", BLEND: "Fade" };
const WRAPS: Record<number, Wrap> = { 33071: "clamp", 33648: "mirror", 10497: "repeat" };
const FILTERS: Record<number, [Filter, Sampling["mipmaps"]]> = {
  9728: ["nearest", "none"],
  9729: ["linear", "none"],
  9984: ["nearest", "nearest"],
  9985: ["linear", "nearest"],
  9986: ["nearest", "linear"],
  9987: ["linear", "linear"],
};
/** Where a texture may name its image, best first. The compressed ones are lossy, but a fallback is often smaller. */
const SOURCES = [
  "extensions/EXT_texture_webp/source",
  "extensions/EXT_texture_avif/source",
  "extensions/KHR_texture_basisu/source",
  "source",
];
const UNTILED = [1, 1, 0, 0];
const ENDLESS_IOR = 1e6;

function samplingOf(
  { wrapS = 0, wrapT = 0, magFilter = 0, minFilter = 0 }: Partial<Record<keyof GLTF.ISampler, number>>,
): Partial<Sampling> {
  const [minify, mipmaps] = FILTERS[minFilter] ?? [];
  return { wrapU: WRAPS[wrapS], wrapV: WRAPS[wrapT], magnify: FILTERS[magFilter]?.[0], minify, mipmaps };
}

function readValues(material: GLTF.IMaterial): Record<string, number | readonly number[]> {
  // Where glTF's defaults are not Standard's.
  const unlit = at(material, "extensions/KHR_materials_unlit");
  const values: Record<string, number | readonly number[]> = unlit
    ? {}
    : at(material, SPECULAR_GLOSSINESS)
    ? { _Smoothness: 1 }
    : { _Metallic: 1, _Smoothness: 0, ...hasEndlessIor(material) && { _Ior: ENDLESS_IOR } };
  for (const [path, { property, scale = 1, bias = 0, offset = 0 }] of VALUES) {
    const value = at<number | number[]>(material, path);
    if (value === undefined || !applies(material, path, property)) continue;
    if (typeof value === "number") values[property] = bias + scale * value;
    else if (!property.endsWith("_ST")) values[property] = value;
    else values[property] = (values[property] as number[] ?? UNTILED).toSpliced(offset, 2, ...value);
  }
  return values;
}

/** The textures that count for a material, each with the set of coordinates that it reads. */
function mapsOf(material: GLTF.IMaterial): { property: string; index: number; set: number }[] {
  return [...TEXTURES].flatMap(([path, property]) => {
    const info = at<GLTF.ITextureInfo>(material, path);
    if (!info || !applies(material, path, property)) return [];
    const set = at<number>(info, "extensions/KHR_texture_transform/texCoord") ?? info.texCoord ?? 0;
    return { property, index: info.index, set };
  });
}

/** The file's materials. Images are listed as materials come to use them. */
export class Materials {
  readonly list: AssetMaterial[];
  readonly images: AssetImage[] = [];
  readonly #json: Gltf;
  readonly #views: Uint8Array[];
  readonly #imageIndices = new Map<string, number>();
  readonly #uvSets: number[][] = [];
  /** Variants swap materials on one mesh, so all of them use the same slots if the file's sets fit. */
  readonly #commonSlots: number[] | undefined;
  #defaultIndex: number | undefined;

  constructor(json: Gltf, views: Uint8Array[]) {
    this.#json = json;
    this.#views = views;
    this.#commonSlots = uvSlots((json.materials ?? []).flatMap(mapsOf).map(({ set }) => set));
    this.list = (json.materials ?? []).map((material, index) => this.#read(material, index));
  }

  /** The index of a primitive's material, which is glTF's default if it names none. */
  indexOf(material: number | undefined): number {
    if (material !== undefined) return item(this.#json.materials, material, "material") && material;
    return this.#defaultIndex ??= this.list.push(this.#read({ name: "default" }, this.list.length)) - 1;
  }

  /** Which of the file's sets of texture coordinates a material reads as each of the shader's four. */
  uvSetsOf(material: number): number[] {
    return this.#uvSets[material];
  }

  #read(material: GLTF.IMaterial, index: number): AssetMaterial {
    const values = readValues(material);
    const textures: AssetMaterial["textures"] = {};
    const uvSets = new Map<string, number>();
    for (const { property, index, set } of mapsOf(material)) {
      const texture = item(this.#json.textures, index, "texture");
      const source = SOURCES.map((path) => at<number>(texture, path)).find((source) => source !== undefined);
      if (source === undefined) continue;
      const sampler = texture.sampler === undefined ? {} : item(this.#json.samplers, texture.sampler, "sampler");
      textures[property] = {
        image: this.#image(source, COLOR_TEXTURES.includes(property)),
        sampling: samplingOf(sampler as never),
      };
      uvSets.set(property, set);
    }
    const slots = this.#uvSets[index] = this.#commonSlots ?? uvSlots([...uvSets.values()]) ??
      invalid(`material ${index} uses more than four sets of texture coordinates`);
    for (const [property, set] of uvSets) if (slots.indexOf(set) > 0) values[`${property}_UV`] = slots.indexOf(set);

    const unlit = at(material, "extensions/KHR_materials_unlit");
    return {
      name: material.name ?? `material ${index}`,
      shader: unlit ? "Unlit" : "Standard",
      mode: MODES[material.alphaMode ?? "OPAQUE"],
      doubleSided: material.doubleSided === true,
      keywords: !unlit && at(material, SPECULAR_GLOSSINESS) ? ["SPECULAR_SETUP"] : [],
      values,
      textures,
    };
  }

  /** Colours and data are averaged differently into mipmaps, so an image that is used as both is listed twice. */
  #image(index: number, srgb: boolean): number {
    const { name = `image ${index}`, uri, bufferView } = item(this.#json.images, index, "image");
    const source = uri !== undefined && !/^data:/i.test(uri) ? `file ${uri}` : index;
    return this.#imageIndices.getOrInsertComputed(`${source} ${srgb}`, () => {
      if (uri === undefined && bufferView === undefined) invalid(`image ${index} has no data`);
      const bytes = uri === undefined ? item(this.#views, bufferView, "buffer view") : dataOf(uri);
      return this.images.push(bytes ? { name, srgb, bytes } : { name: uri!, srgb, uri: uri! }) - 1;
    });
  }
}

/** Sets 0 to 3 keep their places, and any higher one takes a place that is left unused. */
function uvSlots(used: number[]): number[] | undefined {
  const higher = [...new Set(used)].filter((set) => set > 3);
  const slots = [3, 2, 1, 0].map((slot) => used.includes(slot) ? slot : higher.pop() ?? slot).reverse();
  return higher.length === 0 ? slots : undefined;
}

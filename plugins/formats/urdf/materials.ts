// The materials that a URDF gives its visuals.
import { type AssetMaterial, BacklotError, CLAY, type LoadContext, quote } from "../../../plugin.ts";
import { Pictures, type Surface, toStandard } from "../mesh_tools/kit.ts";
import { decodeColors, fullColorScale } from "../mesh_tools/mod.ts";
import { child, childrenOf, type Element } from "../mesh_tools/xml.ts";
import type { Packages } from "./packages.ts";
import { numbersOf } from "./values.ts";

/** URDF gives no gloss. This is that of paint or plastic. */
const SMOOTHNESS = 0.55;

const textureOf = (material: Element): string | undefined => child(material, "texture")?.attributes.filename?.trim();

const isDefinition = (material: Element): boolean => Boolean(child(material, "color") || textureOf(material));

/** Colours are written as they look on the screen, and by a few exporters as bytes. */
function colorOf(material: Element): Pick<Surface, "color" | "opacity"> {
  const rgba = numbersOf(child(material, "color"), "rgba", 4, 3);
  if (!rgba) return { color: CLAY, opacity: 1 };
  const [red, green, blue, alpha = 1] = rgba;
  const rgb = Float32Array.of(red, green, blue);
  const full = fullColorScale(rgb);
  return { color: [...decodeColors(rgb, full)], opacity: alpha > 1 ? alpha / full : alpha };
}

export class Materials {
  readonly pictures: Pictures;
  readonly #packages: Packages;
  readonly #warn: (message: string) => void;
  readonly #definitions = new Map<string, Element>();
  readonly #converted = new Map<string, Promise<AssetMaterial>>();

  constructor(robot: Element, packages: Packages, context: LoadContext) {
    this.pictures = new Pictures(context);
    this.#packages = packages;
    this.#warn = context.warn;
    // One that a visual defines may be named by any other.
    const visuals = childrenOf(robot, "link").flatMap((link) => childrenOf(link, "visual"));
    for (const material of [robot, ...visuals].flatMap((holder) => childrenOf(holder, "material"))) {
      const { name } = material.attributes;
      if (name && isDefinition(material)) this.#definitions.getOrInsert(name, material);
    }
  }

  /** What a visual's `<material>` stands for, if anything. A mesh without texture coordinates gets only its colour. */
  async convert(material: Element, hasUvs: boolean): Promise<AssetMaterial | undefined> {
    const { name = "" } = material.attributes;
    const definition = isDefinition(material) ? material : this.#definitions.get(name);
    if (!definition) {
      if (name) this.#warn(`material ${quote(name)} is defined nowhere, so a plain one stands in`);
      return undefined;
    }
    const surface = { name: name || "material", ...colorOf(definition), values: { _Smoothness: SMOOTHNESS }, maps: {} };
    const texture = hasUvs ? textureOf(definition) : undefined;
    const key = JSON.stringify([surface, texture]);
    return await this.#converted.getOrInsertComputed(key, () => this.#toStandard(surface, texture));
  }

  async #toStandard(surface: Surface, texture: string | undefined): Promise<AssetMaterial> {
    if (texture) {
      const found = await this.#packages.find(texture);
      // The loader has its own ways to look for one that is missing, and says what comes of them.
      const path = found instanceof BacklotError ? texture.replace(/^(package|model):\/+/i, "") : found.path;
      surface.maps.color = { file: { paths: [path] } };
    }
    return (await toStandard(surface, this.pictures)).material;
  }
}

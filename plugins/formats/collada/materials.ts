// The common profile's effects, with what exporters add to them.
import { Buffer } from "node:buffer";
import { quote, srgbToLinear, type Wrap } from "../../../plugin.ts";
import { phongValues, type PictureFile, saturate, type Surface, type SurfaceMap, WHITE } from "../mesh_tools/kit.ts";
import { CLAY } from "../mesh_tools/mod.ts";
import { type Document, labelOf } from "./document.ts";
import { child, childrenOf, descendant, type Element, textOf, walk } from "../mesh_tools/xml.ts";

const BLACK = [0, 0, 0];
const WRAPS = new Map<string, Wrap>([["MIRROR", "mirror"], ["CLAMP", "clamp"], ["BORDER", "clamp"]]);
const LUMINANCE = [0.212671, 0.71516, 0.072169];

const shadingOf = (effect: Element | undefined): Element | undefined =>
  childrenOf(child(effect, "profile_COMMON", "technique"), "phong", "blinn", "lambert", "constant")[0];

function fileOf(image: Element): PictureFile | undefined {
  const from = child(image, "init_from");
  const uri = textOf(child(from, "ref") ?? from);
  const hex = textOf(child(from, "hex") ?? child(image, "data"));
  const [, base64] = uri.match(/^data:[^,]*,(.*)/s) ?? [];
  if (!hex && base64 === undefined) return uri ? { paths: [uri] } : undefined;
  return {
    paths: [labelOf(image)],
    bytes: hex ? Buffer.from(hex.replace(/\s/g, ""), "hex") : Buffer.from(base64, "base64"),
  };
}

/** One effect, whose values may be given in place or as parameters. */
class Effect {
  readonly shading: Element | undefined;
  readonly parameters: Map<string | undefined, Element>;

  constructor(readonly element: Element | undefined, readonly document: Document, overrides: Element[] = []) {
    this.shading = shadingOf(element);
    const declared = [...walk(element).filter(({ tag }) => tag === "newparam"), ...overrides];
    this.parameters = new Map(
      declared.map((parameter) => [parameter.attributes.sid ?? parameter.attributes.ref, parameter]),
    );
  }

  numbers(name: string, usual: readonly number[]): number[] {
    const slot = child(this.shading, name);
    const reference = child(slot, "param")?.attributes.ref;
    const holder = reference ? this.parameters.get(reference) : slot;
    return this.document.tuple(childrenOf(holder, "color", "float", "float3", "float4")[0], usual);
  }

  /** Without a stated mode, a factor of zero would hide the surface. Exporters that write it mean the opposite. */
  get isInverted(): boolean {
    const mode = child(this.shading, "transparent")?.attributes.opaque ?? "A_ONE";
    return mode === "A_ONE" && this.numbers("transparency", [1])[0] === 0;
  }
}

export class Materials {
  readonly #surfaces = new Map<Element, Surface>();
  readonly #effects = new Map<Element | undefined, Surface>();
  readonly #files = new Map<Element, PictureFile | undefined>();
  /** Whether `transparency` is how clear a surface is, as in early exporters, and not how opaque. */
  readonly #isInverted: boolean;

  constructor(readonly document: Document, readonly warn: (message: string) => void) {
    this.#isInverted = /SketchUp ([56]\.|7\.0)/.test(document.tool) ||
      document.library("effects", "effect").some((effect) => new Effect(effect, document).isInverted);
  }

  /** The files that images name. */
  outsidePaths(): string[] {
    return this.document.library("images", "image").flatMap((image) => this.#fileOf(image) ?? [])
      .flatMap(({ paths, bytes }) => bytes ? [] : paths);
  }

  surfaceOf(material: Element): Surface {
    return this.#surfaces.getOrInsertComputed(material, () => {
      const instance = child(material, "instance_effect");
      const effect = this.document.find(instance?.attributes.url, "effect");
      const overrides = childrenOf(instance, "setparam");
      const read = (): Surface => this.#read(new Effect(effect, this.document, overrides));
      if (!shadingOf(effect)) {
        this.warn(`material ${quote(labelOf(material))} has no common profile, so a plain one stands in`);
      }
      return {
        ...overrides.length > 0 ? read() : this.#effects.getOrInsertComputed(effect, read),
        name: labelOf(material),
      };
    });
  }

  #read(effect: Effect): Surface {
    const { shading, element } = effect;
    // SketchUp writes colours as they are on the screen.
    const isEncoded = this.document.tool.includes("SketchUp");
    const color = (name: string, usual: readonly number[]): number[] =>
      effect.numbers(name, usual).map((value) => isEncoded ? srgbToLinear(saturate(value)) : Math.max(0, value));
    const map = (name: string): SurfaceMap | undefined => this.#map(child(shading, name), effect);
    const { opacity, inverted } = this.#opacity(effect);
    const mask = map("transparent");
    const common = { name: "", opacity, maps: { opacity: mask && { ...mask, inverted } } };
    if (shading?.tag === "constant") {
      // SketchUp's edges have their colour here.
      const ink = child(shading, "emission") ? color("emission", BLACK) : color("transparent", CLAY);
      return { ...common, unlit: true, color: ink, values: {}, maps: { ...common.maps, color: map("emission") } };
    }
    const [shininess] = effect.numbers("shininess", [20]);
    // Some give glossiness from 0 to 1 in place of an exponent.
    const exponent = shininess > 0 && shininess <= 1 ? 2 ** (10 * shininess) : shininess;
    return {
      ...common,
      color: color("diffuse", map("diffuse") ? WHITE : CLAY),
      emitsColorMap: true,
      values: { ...phongValues(color("specular", BLACK), exponent), _EmissionColor: color("emission", BLACK) },
      maps: {
        ...common.maps,
        color: map("diffuse"),
        emission: map("emission"),
        specular: map("specular"),
        relief: this.#map(descendant(element, "bump"), effect),
      },
    };
  }

  /** `inverted` is whether white in a map is clear. */
  #opacity(effect: Effect): { opacity: number; inverted: boolean } {
    const transparent = child(effect.shading, "transparent");
    const stated = transparent?.attributes.opaque;
    const [red, green, blue, alpha] = effect.numbers("transparent", [1, 1, 1, 1]);
    const luminance = LUMINANCE[0] * red + LUMINANCE[1] * green + LUMINANCE[2] * blue;
    const isInverted = this.#isInverted && !stated?.includes("ZERO") && !stated?.includes("RGB");
    const [factor] = effect.numbers("transparency", [isInverted ? 0 : 1]);
    if (isInverted) return { opacity: 1 - factor * (stated ? alpha : luminance), inverted: false };
    const amount = factor * (stated?.startsWith("RGB") ? luminance : alpha);
    const inverted = stated?.endsWith("ZERO") ?? false;
    return { opacity: inverted ? 1 - amount : amount, inverted };
  }

  #fileOf(image: Element): PictureFile | undefined {
    return this.#files.getOrInsertComputed(image, () => fileOf(image));
  }

  /** A texture names a sampler, which names a surface, which names an image. Exporters skip any of the steps. */
  #map(slot: Element | undefined, { parameters }: Effect): SurfaceMap | undefined {
    const texture = child(slot, "texture");
    if (!texture) return undefined;
    const { texture: name = "", texcoord } = texture.attributes;
    const sampler = child(parameters.get(name), "sampler2D");
    const surface = textOf(child(sampler, "source")) || name;
    const id = child(sampler, "instance_image")?.attributes.url ??
      (textOf(child(parameters.get(surface), "surface", "init_from")) || surface);
    const image = this.document.find(id, "image");
    const file = image && this.#fileOf(image);
    if (!file) {
      this.warn(`texture ${quote(name)} has no picture, and is left out`);
      return undefined;
    }
    const extra = (tag: string, usual: number): number => this.document.tuple(descendant(texture, tag), [usual])[0];
    const [wrapU, wrapV] = ["wrap_s", "wrap_t"].map((tag) => WRAPS.get(textOf(child(sampler, tag))));
    const scale = [extra("repeatU", 1) || 1, extra("repeatV", 1) || 1];
    const offset = [
      extra("offsetU", 0),
      extra("offsetV", 0),
    ];
    return { file, uvSet: texcoord, wrapU, wrapV, scale, offset, rotation: extra("rotateUV", 0) };
  }
}

// Follows a material's connections to what feeds each input of its UsdPreviewSurface.
import { mat2d, quote } from "../../../../plugin.ts";
import type { Context } from "../context.ts";
import { isNumbers } from "../layer/specs.ts";
import { beside, type Place } from "../stage/files.ts";
import { splitPath } from "../stage/paths.ts";
import type { Prim } from "../stage/prim.ts";

/** Takes (s, t) to (a s + c t + e, b s + d t + f). */
export type Affine = readonly [number, number, number, number, number, number];

/** A UsdUVTexture, as one of its outputs reads it. */
export interface TextureInput {
  file: Place;
  /** The channel that gives each of red, green and blue. */
  channels: number[];
  /** By channel. */
  scale: number[];
  bias: number[];
  /** Undefined where the file leaves it to the reader. */
  srgb?: boolean;
  wraps: string[];
  primvar: string;
  transform: Affine;
}

/** `value` is what shows where the texture or the primvar is missing. */
export interface Input {
  value?: number[];
  texture?: TextureInput;
  primvar?: string;
}

const INPUTS = [
  "diffuseColor",
  "emissiveColor",
  "useSpecularWorkflow",
  "specularColor",
  "metallic",
  "roughness",
  "clearcoat",
  "clearcoatRoughness",
  "opacity",
  "opacityThreshold",
  "ior",
  "normal",
  "occlusion",
] as const;

export type Surface = Record<(typeof INPUTS)[number], Input> & { name: string; opacityMode?: string };

const UNMOVED: Affine = [1, 0, 0, 1, 0, 0];
/** Connections that go round in a circle end here. */
const LONGEST_CHAIN = 32;

/** MaterialX has the same nodes, as ND_UsdUVTexture_23 and the like. */
const kindOf = (shader: Prim): string => shader.text("info:id")?.replace(/^ND_/, "").split("_")[0] ?? "";

/** Where a value comes from: a shader's output, or the outermost input that has a value. */
function trace(prim: Prim, name: string): { output?: [Prim, string]; input?: [Prim, string] } {
  let input: [Prim, string] | undefined;
  for (let step = 0; step < LONGEST_CHAIN; step++) {
    if (step > 0 && prim.type === "Shader" && !name.startsWith("inputs:")) return { output: [prim, name], input };
    if (prim.attribute(name)) input = [prim, name];
    const [target] = prim.targets(name) ?? [];
    const [path, property] = splitPath(target ?? "");
    const next = target && prim.find(path);
    if (!next) break;
    prim = next;
    name = property;
  }
  return { input };
}

class Network {
  constructor(readonly material: Prim, readonly context: Context) {}

  warn(problem: string): void {
    this.context.warn(`material ${quote(this.material.name)} ${problem}`);
  }

  numbers(shader: Prim, name: string): number[] | undefined {
    const [prim, property] = trace(shader, `inputs:${name}`).input ?? [];
    const attribute = prim?.attribute(property!);
    const value = attribute?.at(shader.stage.start);
    if (attribute?.isAnimated) this.warn("keeps the values that it has at the start");
    return isNumbers(value) && value.length > 0 && value.length <= 4 && value.every(Number.isFinite)
      ? [...value]
      : undefined;
  }

  /** As many numbers as `usual` has. One stands for all. */
  vector(shader: Prim, name: string, usual: number[]): number[] {
    const given = this.numbers(shader, name);
    return usual.map((value, i) => given?.[given.length > 1 ? i : 0] ?? value);
  }

  text(shader: Prim, name: string): string | undefined {
    const [prim, property] = trace(shader, `inputs:${name}`).input ?? [];
    return prim?.text(property!);
  }

  input(surface: Prim, name: string): Input {
    const value = this.numbers(surface, name);
    const [shader, output] = trace(surface, `inputs:${name}`).output ?? [];
    if (!shader) return { value };
    const kind = kindOf(shader);
    const fallback = this.numbers(shader, "fallback");
    if (kind === "UsdPrimvarReader") {
      if (name !== "diffuseColor" && name !== "opacity") this.warn(`does not read its ${name} from a primvar`);
      return { value: fallback ?? value, primvar: this.text(shader, "varname") };
    }
    if (kind !== "UsdUVTexture") {
      this.warn(`goes without its ${name}, which comes from ${quote(shader.text("info:id") ?? shader.name)}`);
      return { value };
    }
    const channel = ["outputs:r", "outputs:g", "outputs:b", "outputs:a"].indexOf(output!);
    const channels = channel < 0 ? [0, 1, 2] : [channel, channel, channel];
    const texture = this.#texture(shader, channels);
    return { value: !texture && fallback ? channels.map((i) => fallback[i] ?? 1) : value, texture };
  }

  #texture(shader: Prim, channels: number[]): TextureInput | undefined {
    const [owner, name] = trace(shader, "inputs:file").input ?? [];
    const asset = owner?.text(name!);
    if (!owner || !asset) return undefined;
    const spaces = [this.text(shader, "sourceColorSpace"), owner.about(name!, "colorSpace")];
    const space = spaces.map(String).find((space) => /^(raw|lin|data|srgb)/i.test(space));
    return {
      file: beside(owner.attribute(name!)!.layer.place, asset),
      channels,
      scale: this.vector(shader, "scale", [1, 1, 1, 1]),
      bias: this.vector(shader, "bias", [0, 0, 0, 0]),
      srgb: space === undefined ? undefined : /^srgb/i.test(space),
      wraps: ["wrapS", "wrapT"].map((axis) => this.text(shader, axis) ?? ""),
      ...this.#coordinates(shader),
    };
  }

  #coordinates(texture: Prim): Pick<TextureInput, "primvar" | "transform"> {
    let transform = UNMOVED;
    let [shader] = trace(texture, "inputs:st").output ?? [];
    for (let step = 0; shader && kindOf(shader) === "UsdTransform2d" && step < LONGEST_CHAIN; step++) {
      const angle = this.vector(shader, "rotation", [0])[0] * Math.PI / 180;
      const [width, height] = this.vector(shader, "scale", [1, 1]);
      const [s, t] = this.vector(shader, "translation", [0, 0]);
      const cos = Math.cos(angle);
      const sin = Math.sin(angle);
      const inner = [cos * width, sin * width, -sin * height, cos * height, s, t];
      transform = mat2d.multiply([...UNMOVED], transform, inner) as never;
      [shader] = trace(shader, "inputs:in").output ?? [];
    }
    return { transform, primvar: (shader && (this.text(shader, "varname") ?? this.text(shader, "geomprop"))) ?? "" };
  }
}

/** Undefined for a material that has no UsdPreviewSurface. */
export function readSurface(material: Prim, context: Context): Surface | undefined {
  const network = new Network(material, context);
  const outputs = [
    "outputs:surface",
    ...material.propertyNames("outputs:").filter((name) => name.endsWith(":surface")),
  ];
  // Some exporters leave the output unconnected.
  const shader = [...outputs.flatMap((name) => trace(material, name).output?.[0] ?? []), ...material.children.values()]
    .find((shader) => kindOf(shader) === "UsdPreviewSurface");
  // Reality Composer binds materials that hold only friction and the like.
  if (material.children.size === 0 && !shader) return undefined;
  if (!shader) {
    network.warn("has no UsdPreviewSurface, so its meshes show their display colours");
    return undefined;
  }
  if (trace(shader, "inputs:displacement").output) network.warn("goes without its displacement");
  const inputs = Object.fromEntries(INPUTS.map((name) => [name, network.input(shader, name)]));
  return { ...inputs, name: material.name, opacityMode: network.text(shader, "opacityMode") } as Surface;
}

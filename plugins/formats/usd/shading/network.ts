// Follows a material's connections, through node graphs and their interfaces, to what feeds each input of a shader.
import { quote, srgbToLinear } from "../../../../plugin.ts";
import type { Context } from "../context.ts";
import { isNumbers, READS_INTERFACE } from "../layer/specs.ts";
import { beside } from "../stage/files.ts";
import { splitPath } from "../stage/paths.ts";
import type { Prim } from "../stage/prim.ts";
import { lost, type Texture, type Vector } from "./signals.ts";

/** What one kind of node gives at an output, which is named without `outputs:`. */
export type Pattern = (node: Node, output: string) => Vector;

type Port = [prim: Prim, property: string];

/** Connections that go round in a circle end here. */
const LONGEST_CHAIN = 32;
const DEEPEST_NETWORK = 100;
const NODE_BYTES = 1000;
/** The types and versions that end an id, as in ND_multiply_color3FA or ND_gltf_image_float_float_1_0. */
const SIGNATURE = /^((color|vector|float|half|integer|matrix)\d*[A-Z]*|boolean[A-Z]?|surfaceshader|v?\d+)$/;

/** Where a value comes from: a shader's output, or the outermost input that has a value. */
function trace(prim: Prim, name: string): { output?: Port; input?: Port } {
  let input: Port | undefined;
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

/** Whether a colour space, by USD's name, MaterialX's or OpenColorIO's, is encoded much as sRGB is. */
export function isEncoded(space: unknown): boolean | undefined {
  if (/lin|raw|data|acescg/i.test(String(space))) return false;
  return /srgb|^g(amma)?(18|22|24)|rec709_display/i.test(String(space)) || undefined;
}

/** A shader in a material's network. */
export class Node {
  readonly id: string;
  /** Its id without prefixes and types, such as `multiply`. */
  readonly kind: string;
  /** The last type in its id, such as `color3`. */
  readonly type: string;

  constructor(readonly prim: Prim, readonly network: Network) {
    const module = prim.text("info:mdl:sourceAsset")?.replace(/^.*[/\\]|\.mdl$/g, "");
    this.id = prim.text("info:id") || prim.text("info:mdl:sourceAsset:subIdentifier") || module || prim.name;
    const words = this.id.replace(/^ND_/, "").split("_");
    const signature = words.splice(words.findLastIndex((word) => !SIGNATURE.test(word)) + 1);
    this.kind = words.join("_");
    this.type = signature.findLast((word) => !/^v?\d/.test(word)) ?? "";
  }

  /** How many components its type has. */
  get width(): number {
    return Number(this.type.match(/[2-4]/)?.[0] ?? 1);
  }

  /** The value that is written for an input, whatever is connected to it. */
  numbers(name: string): number[] | undefined {
    const [prim, property = ""] = this.#trace(name).input ?? [];
    const attribute = prim?.attribute(property);
    const value = attribute?.at(this.prim.stage.start);
    if (attribute?.isAnimated) this.network.warn("keeps the values that it has at the start");
    if (!isNumbers(value) || value.length === 0 || value.length > 4 || !value.every(Number.isFinite)) return undefined;
    const isSrgb = attribute?.type.startsWith("color") && isEncoded(prim?.about(property, "colorSpace"));
    return Array.from(value, (part, i) => isSrgb && i < 3 ? srgbToLinear(part) : part);
  }

  /** An input that cannot vary over the surface. */
  number(name: string, usual: number): number {
    const [value] = this.input(name, usual);
    if (typeof value === "number") return value;
    this.network.warn(`does not vary the ${name} of ${quote(this.prim.name)}`);
    return usual;
  }

  text(name: string): string | undefined {
    const [prim, property = ""] = this.#holderOf(name) ?? [];
    return prim?.text(property);
  }

  file(name: string): Pick<Texture, "file" | "srgb"> | undefined {
    const [prim, property = ""] = this.#holderOf(name) ?? [];
    const asset = prim?.text(property);
    if (!prim || !asset) return undefined;
    const file = beside(prim.attribute(property)!.layer.place, asset);
    const spaces = [prim.about(property, "colorSpace"), this.prim.about(`inputs:${name}`, "colorSpace")];
    return { file, srgb: spaces.map(isEncoded).find((srgb) => srgb !== undefined) };
  }

  /** The node that is connected to an input. */
  upstream(name: string): Node | undefined {
    const [prim] = this.#trace(name).output ?? [];
    return prim && new Node(prim, this.network);
  }

  /** What feeds an input, if anything does. */
  given(name: string): Vector | undefined {
    const { output } = this.#trace(name);
    return output ? this.network.evaluate(output) : this.numbers(name);
  }

  input(name: string, ...usual: number[]): Vector {
    return this.given(name) ?? usual;
  }

  #trace(name: string): ReturnType<typeof trace> {
    const own = trace(this.prim, `inputs:${name}`);
    if (own.output || !this.prim.flag(READS_INTERFACE)) return own;
    const outer = trace(this.network.material, `inputs:${name}`);
    return outer.input || outer.output ? outer : own;
  }

  /** Text may come from a constant node. */
  #holderOf(name: string): Port | undefined {
    const source = this.upstream(name);
    return (source?.kind.startsWith("constant") ? source.#trace("value") : this.#trace(name)).input;
  }
}

/** One material's nodes. Each output is worked out once. */
export class Network {
  /** What could not be followed. It is told only if this network is the one that is drawn. */
  readonly problems = new Set<string>();
  readonly #results = new Map<Prim, Map<string, Vector>>();
  readonly #textures = new Map<string, Texture>();
  #depth = 0;

  constructor(readonly material: Prim, readonly patterns: ReadonlyMap<string, Pattern>, readonly context: Context) {}

  warn(problem: string): void {
    this.problems.add(problem);
  }

  /** Textures that are alike become one object, so that arithmetic can tell that they are. */
  share(texture: Texture): Texture {
    return this.#textures.getOrInsert(keyOfShading(texture), texture);
  }

  evaluate([prim, property]: Port): Vector {
    const results = this.#results.getOrInsertComputed(prim, () => new Map());
    const known = results.get(property);
    if (known) return known;
    if (this.#depth >= DEEPEST_NETWORK) return [lost("too long a chain of nodes")];
    this.context.spend(NODE_BYTES);
    results.set(property, [lost("a circle of nodes")]);
    const node = new Node(prim, this);
    const pattern = this.patterns.get(node.kind);
    this.#depth++;
    const result = pattern ? pattern(node, property.replace("outputs:", "")) : [lost(quote(node.id))];
    this.#depth--;
    results.set(property, result);
    return result;
  }
}

/** The shader that one of a material's outputs leads to. */
export const shaderAt = (material: Prim, output: string): Prim | undefined => trace(material, output).output?.[0];

/** Alike for textures or surfaces that are alike. */
export const keyOfShading = (data: unknown): string =>
  JSON.stringify(data, (key, value) => key === "store" ? value.id : value);

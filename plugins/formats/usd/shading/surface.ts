// What every kind of surface shader is turned into: UsdPreviewSurface's inputs, and the layers that others add.
import type { Node } from "./network.ts";
import {
  componentOf,
  guessOf,
  isLost,
  leavesOf,
  type PrimvarSum,
  product,
  type Signal,
  type Vector,
} from "./signals.ts";

export type InputName =
  | "diffuseColor"
  | "emissiveColor"
  | "specularColor"
  | "metallic"
  | "roughness"
  | "clearcoat"
  | "clearcoatRoughness"
  | "clearcoatNormal"
  | "opacity"
  | "normal"
  | "occlusion"
  | "specular"
  | "specularTint"
  | "transmission"
  | "sheenColor"
  | "sheenRoughness"
  | "iridescence";

/** What a shader says, as signals that are all either constant or read from pictures and primvars. */
export interface Shading {
  inputs: Partial<Record<InputName, Vector>>;
  /** What shows where an input's picture is missing. */
  fallbacks?: Partial<Record<InputName, number[]>>;
  /** Constants, by the names of Standard's properties. */
  values?: Record<string, number | number[]>;
  /** Whether `specularColor` takes the place of `metallic`. */
  isSpecular?: boolean;
  isUnlit?: boolean;
  opacityThreshold?: number;
  opacityMode?: string;
}

/** A primvar that multiplies an input. */
export interface Tint {
  name: string;
  /** Its value on a mesh that lacks it. */
  fallback?: number[];
}

/** Its inputs no longer hold primvars. */
export interface Surface extends Shading {
  name: string;
  tints: { diffuseColor?: Tint; opacity?: Tint };
}

/** Reads one kind of surface shader. */
export type Model = (shader: Inputs) => Shading;

/** A signal as a primvar's component times the rest, if it is such a product. */
function factorOut(signal: Signal): [PrimvarSum | undefined, Signal] {
  if (typeof signal === "number" || isLost(signal) || signal.bias !== 0) return [undefined, signal];
  if (signal.kind === "primvar") return [signal, signal.scale];
  if (signal.kind !== "formula" || signal.operation !== "multiply") return [undefined, signal];
  const [[first, a], [second, b]] = signal.operands.map(factorOut);
  return Boolean(first) === Boolean(second)
    ? [undefined, signal]
    : [first ?? second, product(product(a, b), signal.scale)];
}

const primvarsIn = (vector: Vector): PrimvarSum[] => vector.flatMap(leavesOf).filter((leaf) => leaf.kind === "primvar");

/** A vertex colour can only multiply an input, each component its own. Undefined if primvars do anything else. */
export function splitTint(vector: Vector): { tint?: Tint; rest: Vector } | undefined {
  if (primvarsIn(vector).length === 0) return { rest: vector };
  const pairs = vector.slice(0, 3).map(factorOut);
  const rest = pairs.map(([, signal]) => signal);
  const [[first]] = pairs;
  const isOwn = (sum: PrimvarSum | undefined, component: number): boolean =>
    sum !== undefined && sum.name === first?.name &&
    [component, 0].some((read) => sum.weights.every((weight, i) => weight === Number(i === read)));
  if (!first?.name || primvarsIn(rest).length > 0 || !pairs.every(([sum], i) => isOwn(sum, i))) return undefined;
  return { tint: { name: first.name, fallback: first.fallback }, rest };
}

/** A surface shader's inputs. One that cannot be followed has its written or usual value, and costs no other. */
export class Inputs {
  constructor(readonly node: Node) {}

  /** An input that a primvar may multiply: the base colour or the opacity. */
  tinted(name: string, ...usual: number[]): Vector {
    const vector = this.node.input(name, ...usual).slice(0, usual.length);
    const cause = vector.find(isLost)?.cause ?? (splitTint(vector) ? undefined : "arithmetic on a primvar");
    if (!cause) return vector;
    const plain = this.#without(name, cause, usual);
    // A colour that noise only varies is better guessed than grey. A guessed opacity could hide the mesh.
    const guesses = vector.flatMap((signal) => guessOf(signal) ?? []);
    const isGuessed = /color/i.test(name) && guesses.length === vector.length && splitTint(guesses);
    return isGuessed ? guesses : plain;
  }

  /** It has at most as many components as its usual value. */
  get(name: string, ...usual: number[]): Vector {
    return this.#checked(name, this.node.input(name, ...usual).slice(0, usual.length), usual);
  }

  /** An input that Standard has no map for. */
  number(name: string, usual: number): number {
    const [value] = this.get(name, usual);
    if (typeof value === "number") return value;
    this.node.network.warn(`does not read its ${name} from a picture`);
    return usual;
  }

  /** In tangent space. Undefined if it is the mesh's own. */
  normal(name: string): Vector | undefined {
    // Normals are made of unit length when they are drawn, so a last node that does so needs no baking.
    const last = this.node.upstream(name);
    const [node, input] = last?.kind === "normalize" ? [last, "in"] : [this.node, name];
    if ((node.upstream(input)?.kind ?? "normal") === "normal") return undefined;
    const vector = node.input(input);
    return this.#checked(name, [0, 1, 2].map((i) => componentOf(vector, i)), [0, 0, 1]);
  }

  #checked(name: string, vector: Vector, usual: number[]): Vector {
    const cause = vector.find(isLost)?.cause;
    if (cause) return this.#without(name, cause, usual);
    const [primvar] = primvarsIn(vector);
    if (!primvar) return vector;
    this.node.network.warn(`does not read its ${name} from a primvar`);
    return (splitTint(vector)?.tint?.fallback ?? this.node.numbers(name) ?? usual).slice(0, usual.length);
  }

  #without(name: string, cause: string, usual: number[]): Vector {
    this.node.network.warn(`goes without its ${name}, which comes from ${cause}`);
    return (this.node.numbers(name) ?? usual).slice(0, usual.length);
  }
}

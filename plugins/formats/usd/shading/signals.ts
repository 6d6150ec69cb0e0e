// Arithmetic on the numbers that flow through a shading network. What is linear in one texture or primvar stays a scale
// and a bias, which Standard applies for nothing. The rest becomes a formula, which is baked into a picture.
import type { Place } from "../stage/files.ts";
import { type Operation, OPERATIONS } from "./operations.ts";

/** Takes (s, t) to (a s + c t + e, b s + d t + f). */
export type Affine = readonly [number, number, number, number, number, number];

/** A picture, and how it lies on a mesh. */
export interface Texture {
  file: Place;
  /** Undefined where the file leaves it to the reader. */
  srgb?: boolean;
  wraps: string[];
  /** Empty for the mesh's usual coordinates. */
  primvar: string;
  transform: Affine;
}

export interface Texel {
  kind: "texel";
  texture: Texture;
  channel: number;
  scale: number;
  bias: number;
}

/** A weighted sum of a primvar's components. */
export interface PrimvarSum {
  kind: "primvar";
  name: string;
  weights: number[];
  /** The primvar's value on a mesh that lacks it. */
  fallback?: number[];
  scale: number;
  bias: number;
}

export interface Formula {
  kind: "formula";
  operation: Operation;
  operands: Signal[];
  /** How many terms it has when it is written out. */
  size: number;
  scale: number;
  bias: number;
}

/** What cannot be followed, and all that depends on it. */
export interface Lost {
  kind: "lost";
  /** Completes "which comes from". */
  cause: string;
  /** What it would be without the pattern that mixes or darkens it, if there is such a thing. */
  guess?: Signal;
}

/** One number that may vary over a surface. */
export type Signal = number | Texel | PrimvarSum | Formula | Lost;

/** A number, a colour or a vector. A single signal stands for as many as are needed. */
export type Vector = Signal[];

/** Nodes that share their inputs can double a formula's size at each step. */
const LARGEST_FORMULA = 1000;
const LUMINANCE = [0.2126, 0.7152, 0.0722];

export const lost = (cause: string): Lost => ({ kind: "lost", cause });

export const isLost = (signal: Signal): signal is Lost => typeof signal !== "number" && signal.kind === "lost";

export const guessOf = (signal: Signal): Signal | undefined => isLost(signal) ? signal.guess : signal;

export const sizeOf = (signal: Signal): number =>
  typeof signal !== "number" && signal.kind === "formula" ? signal.size : 1;

export const componentOf = (vector: Vector, index: number): Signal => vector[vector.length > 1 ? index : 0] ?? 0;

/** The texels and primvars that a signal depends on. */
export function leavesOf(signal: Signal): (Texel | PrimvarSum)[] {
  if (typeof signal === "number" || signal.kind === "lost") return [];
  return signal.kind === "formula" ? signal.operands.flatMap(leavesOf) : [signal];
}

export const texelsOf = (signals: Vector): Texel[] => signals.flatMap(leavesOf).filter((leaf) => leaf.kind === "texel");

export function primvarOf(name: string, width: number, fallback?: number[]): Vector {
  return Array.from({ length: width }, (_, component) => {
    const weights = [0, 1, 2, 3].map((i) => Number(i === component));
    return { kind: "primvar", name, weights, fallback, scale: 1, bias: 0 };
  });
}

const guessed = (missing: Lost, guess: Signal | undefined): Lost => ({
  ...missing,
  guess: guess === undefined ? undefined : guessOf(guess),
});

export function compute(operation: Operation, ...operands: Signal[]): Signal {
  if (operands.every((operand) => typeof operand === "number")) {
    const result = (OPERATIONS[operation] as (...operands: number[]) => number)(...operands);
    return Number.isFinite(result) ? result : 0;
  }
  const missing = operands.find(isLost);
  if (missing) {
    const guesses = operands.flatMap((operand) => guessOf(operand) ?? []);
    return guessed(missing, guesses.length === operands.length ? compute(operation, ...guesses) : undefined);
  }
  const isCoordinate = (operand: Signal): boolean =>
    typeof operand !== "number" && operand.kind === "primvar" && operand.name === "";
  if (operands.some(isCoordinate)) return lost("a pattern of texture coordinates");
  const size = operands.reduce((sum: number, operand) => sum + sizeOf(operand), 1);
  if (size > LARGEST_FORMULA) return lost("too long a formula");
  return { kind: "formula", operation, operands, size, scale: 1, bias: 0 };
}

function scaled(signal: Signal, scale: number, bias: number): Signal {
  if (scale === 0) return bias;
  if (typeof signal === "number") return compute("add", scale * signal, bias);
  if (isLost(signal)) return signal.guess === undefined ? signal : guessed(signal, scaled(signal.guess, scale, bias));
  const result = { ...signal, scale: scale * signal.scale, bias: scale * signal.bias + bias };
  return Number.isFinite(result.scale + result.bias) ? result : lost("numbers that are too large");
}

function sum(a: Signal, b: Signal): Signal {
  if (typeof a === "number") return scaled(b, 1, a);
  if (typeof b === "number") return scaled(a, 1, b);
  if (a.kind === "texel" && b.kind === "texel" && a.texture === b.texture && a.channel === b.channel) {
    return scaled({ ...a, scale: 1, bias: 0 }, a.scale + b.scale, a.bias + b.bias);
  }
  if (a.kind === "primvar" && b.kind === "primvar" && a.name === b.name) {
    const weights = a.weights.map((weight, i) => a.scale * weight + b.scale * b.weights[i]);
    return { ...a, weights, scale: 1, bias: a.bias + b.bias };
  }
  return compute("add", a, b);
}

export function product(a: Signal, b: Signal): Signal {
  if (typeof a === "number") return scaled(b, a, 0);
  if (typeof b === "number") return scaled(a, b, 0);
  if (isLost(a) && a.guess === undefined) return guessed(a, b);
  if (isLost(b) && b.guess === undefined) return guessed(b, a);
  return compute("multiply", a, b);
}

/** Works on vectors component by component. */
export function each(work: (...operands: Signal[]) => Signal, ...vectors: Vector[]): Vector {
  const length = Math.max(...vectors.map((vector) => vector.length));
  return Array.from({ length }, (_, i) => work(...vectors.map((vector) => componentOf(vector, i))));
}

export const apply = (operation: Operation, ...vectors: Vector[]): Vector =>
  each((...operands) => compute(operation, ...operands), ...vectors);

export const add = (a: Vector, b: Vector): Vector => each(sum, a, b);

export const multiply = (a: Vector, b: Vector): Vector => each(product, a, b);

export const subtract = (a: Vector, b: Vector): Vector => add(a, multiply(b, [-1]));

export const divide = (a: Vector, b: Vector): Vector => multiply(a, apply("reciprocal", b));

export const power = (base: Vector, exponent: Vector): Vector =>
  each((a, b) => b === 1 ? a : compute("power", a, b), base, exponent);

export function mix(from: Vector, to: Vector, share: Vector): Vector {
  // A constant share of 0 or 1 must drop the other side altogether, even if that is lost.
  if (share.every((part) => typeof part === "number")) {
    return add(multiply(from, subtract([1], share)), multiply(to, share));
  }
  const missing = share.find(isLost);
  if (missing) return mix(from, to, [0.5]).map((middle) => guessed(missing, middle));
  return add(from, multiply(subtract(to, from), share));
}

export function clamp(vector: Vector, low: Vector, high: Vector): Vector {
  const clampOne = (signal: Signal, least: Signal, most: Signal): Signal => {
    const isTexel = typeof signal !== "number" && signal.kind === "texel";
    const isWithin = isTexel && typeof least === "number" && typeof most === "number" &&
      [signal.bias, signal.bias + signal.scale].every((end) => end >= least && end <= most);
    return isWithin ? signal : compute("min", compute("max", signal, least), most);
  };
  return each(clampOne, vector, low, high);
}

export const dot = (a: Vector, b: Vector): Vector => [multiply(a, b).reduce(sum)];

export const luminance = (color: Vector): Vector => dot(color.slice(0, 3), LUMINANCE);

/** Turns a 2D vector anticlockwise. */
export function rotate(vector: Vector, degrees: Vector): Vector {
  const angle = multiply(degrees.slice(0, 1), [Math.PI / 180]);
  const x = componentOf(vector, 0);
  const y = componentOf(vector, 1);
  return add(multiply([x, y], apply("cos", angle)), multiply([product(y, -1), x], apply("sin", angle)));
}

/** From a normal map's colour to a vector in tangent space, whose slope is scaled by `strength`. */
export function decodeNormal(color: Vector, strength: Vector): Vector {
  const vector = subtract(multiply(color.slice(0, 3), [2]), [1]);
  return multiply(vector, [componentOf(strength, 0), componentOf(strength, 1), 1]);
}

// MaterialX's nodes of arithmetic, channels and colour adjustment, as its standard library defines them.
import type { Node, Pattern } from "./network.ts";
import type { Operation } from "./operations.ts";
import {
  add,
  apply,
  clamp,
  componentOf,
  compute,
  decodeNormal,
  divide,
  dot,
  luminance,
  mix,
  multiply,
  power,
  rotate,
  type Signal,
  subtract,
  type Vector,
} from "./signals.ts";
import { TEXTURE_PATTERNS } from "./textures.ts";

const UNARY: Operation[] = ["absval", "sign", "floor", "ceil", "round", "sqrt", "ln", "exp", "sin", "cos", "tan"];

const inputOf = (node: Node): Vector => node.input("in", 0);

const oneMinus = (vector: Vector): Vector => subtract([1], vector);

const magnitude = (vector: Vector): Vector => apply("sqrt", dot(vector, vector));

const binary = (work: (a: Vector, b: Vector) => Vector, usual: number): Pattern => (node) =>
  work(node.input("in1", 0), node.input("in2", usual));

/** Compositing lays `fg` on `bg`, to the degree of `mix`. */
const blend = (work: (front: Vector, back: Vector) => Vector): Pattern => (node) => {
  const back = node.input("bg", 0);
  return mix(back, work(node.input("fg", 0), back), node.input("mix", 1));
};

const screen = (front: Vector, back: Vector): Vector => oneMinus(multiply(oneMinus(front), oneMinus(back)));

function overlay(front: Vector, back: Vector): Vector {
  const dark = multiply(multiply(front, back), [2]);
  const light = subtract(multiply(screen(front, back), [2]), [1]);
  return mix(light, dark, apply("greater", [0.5], back));
}

const choice = (test: (a: Vector, b: Vector) => Vector, usual: number): Pattern => (node) =>
  mix(node.input("in2", 0), node.input("in1", 0), test(node.input("value1", usual), node.input("value2", 0)));

/** A component by its letter, or a constant by its digit. */
function channelOf(vector: Vector, letter: string): Signal {
  const index = Math.max("rgba".indexOf(letter), "xyzw".indexOf(letter));
  return index < 0 ? Number(letter === "1") : componentOf(vector, index);
}

const separate: Pattern = (node, output) => [channelOf(inputOf(node), output.slice(-1))];

const combine = (count: number): Pattern => (node) =>
  Array.from({ length: count }, (_, i) => node.input(`in${i + 1}`, 0)).flat().slice(0, 4);

/** A fourth component that is added is 1, and a third is 0. */
function convert(node: Node): Vector {
  const vector = inputOf(node);
  const isSpread = (i: number): boolean => vector.length === 1 && (i < 3 || !node.type.startsWith("color"));
  return Array.from({ length: node.width }, (_, i) => vector[isSpread(i) ? 0 : i] ?? Number(i === 3));
}

/** How far its input is from one bound to another. */
function shareBetween(node: Node, lowName: string, highName: string): Vector {
  const low = node.input(lowName, 0);
  return divide(subtract(inputOf(node), low), subtract(node.input(highName, 1), low));
}

function range(node: Node): Vector {
  const low = node.input("outlow", 0);
  const high = node.input("outhigh", 1);
  const share = power(shareBetween(node, "inlow", "inhigh"), divide([1], node.input("gamma", 1)));
  const result = mix(low, high, share);
  return node.number("doclamp", 0) ? clamp(result, low, high) : result;
}

/** Adjustments leave alpha alone. */
const adjustment = (work: (color: Vector, node: Node) => Vector): Pattern => (node) => {
  const given = inputOf(node);
  const color = work([0, 1, 2].map((i) => componentOf(given, i)), node);
  return [...[0, 1, 2].map((i) => componentOf(color, i)), ...given.slice(3)];
};

function toHsv(color: Vector): Vector {
  return [compute("hue", ...color), compute("saturation", ...color), compute("max", ...color)];
}

function fromHsv([hue, saturation, value]: Vector): Vector {
  const pure = apply("redOfHue", subtract([hue], [0, 1 / 3, 2 / 3]));
  return multiply(mix([1], pure, [saturation]), [value]);
}

function adjustHsv(color: Vector, [turn, saturation = 1, value = 1]: Vector): Vector {
  if (turn === 0 && saturation === 1) return multiply(color, [value]);
  return fromHsv(add(multiply(toHsv(color), [1, saturation, value]), [turn, 0, 0]));
}

const contrast = (vector: Vector, amount: Vector, pivot: Vector): Vector => mix(pivot, vector, amount);

function colorCorrect(given: Vector, node: Node): Vector {
  let color = adjustHsv(given, node.input("hue", 0));
  color = mix(luminance(color), color, node.input("saturation", 1));
  color = power(color, divide([1], node.input("gamma", 1)));
  color = mix(color, [1], node.input("lift", 0));
  color = multiply(color, node.input("gain", 1));
  color = contrast(color, node.input("contrast", 1), node.input("contrastpivot", 0.5));
  return multiply(color, power([2], node.input("exposure", 0)));
}

/** By the kind of node. */
export const PATTERNS: ReadonlyMap<string, Pattern> = new Map(Object.entries<Pattern>({
  ...TEXTURE_PATTERNS,
  ...Object.fromEntries(UNARY.map((name) => [name, (node: Node) => apply(name, inputOf(node))])),
  constant: (node) => node.input("value", 0),
  dot: inputOf,
  add: binary(add, 0),
  subtract: binary(subtract, 0),
  multiply: binary(multiply, 1),
  divide: binary(divide, 1),
  power: binary(power, 1),
  safepower: binary((a, b) => multiply(apply("sign", a), power(apply("absval", a), b)), 1),
  modulo: binary((a, b) => apply("modulo", a, b), 1),
  min: binary((a, b) => apply("min", a, b), 0),
  max: binary((a, b) => apply("max", a, b), 0),
  dotproduct: binary(dot, 0),
  magnitude: (node) => magnitude(inputOf(node)),
  normalize: (node) => divide(inputOf(node), magnitude(inputOf(node))),
  invert: (node) => subtract(node.input("amount", 1), inputOf(node)),
  clamp: (node) => clamp(inputOf(node), node.input("low", 0), node.input("high", 1)),
  remap: range,
  range,
  smoothstep: (node) => apply("smoothstep", shareBetween(node, "low", "high")),
  rotate2d: (node) => rotate(inputOf(node), multiply(node.input("amount", 0), [-1])),
  normalmap: (node) => decodeNormal(node.input("in", 0.5, 0.5, 1), node.input("scale", 1)),

  convert,
  extract: (node) => [componentOf(inputOf(node), node.number("index", 0))],
  swizzle: (node) => [...(node.text("channels") || "x").slice(0, 4)].map((letter) => channelOf(inputOf(node), letter)),
  separate2: separate,
  separate3: separate,
  separate4: separate,
  combine2: combine(2),
  combine3: combine(3),
  combine4: combine(4),

  mix: (node) => mix(node.input("bg", 0), node.input("fg", 0), node.input("mix", 0)),
  plus: blend(add),
  minus: blend((front, back) => subtract(back, front)),
  difference: blend((front, back) => apply("absval", subtract(back, front))),
  screen: blend(screen),
  overlay: blend(overlay),
  ifgreater: choice((a, b) => apply("greater", a, b), 1),
  ifgreatereq: choice((a, b) => oneMinus(apply("greater", b, a)), 1),
  ifequal: choice((a, b) => apply("equal", a, b), 0),
  switch: (node) => node.input(`in${Math.floor(node.number("which", 0)) + 1}`, 0),

  luminance: adjustment(luminance),
  saturate: adjustment((color, node) => mix(luminance(color), color, node.input("amount", 1))),
  rgbtohsv: adjustment(toHsv),
  hsvtorgb: adjustment(fromHsv),
  hsvadjust: adjustment((color, node) => adjustHsv(color, node.input("amount", 0, 1, 1))),
  colorcorrect: adjustment(colorCorrect),
  contrast: (node) => contrast(inputOf(node), node.input("amount", 1), node.input("pivot", 0.5)),

  // RealityKit's own.
  normal_map_decode: (node) => decodeNormal(node.input("in", 0.5, 0.5, 1), [1]),
  realitykit_oneminus: (node) => oneMinus(inputOf(node)),
  realitykit_fractional: (node) => apply("modulo", inputOf(node), [1]),
  realitykit_step: (node) => oneMinus(apply("greater", node.input("edge", 0), inputOf(node))),
  realitykit_geometry_switch_cameraindex: (node) => node.given("mono") ?? node.input("left", 0),
}));

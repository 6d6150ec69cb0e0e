// Reads a gradient as CSS writes it.
import { linearToSrgb, parseColor, quote, RADIANS_PER_DEGREE, refuse, type Size } from "../../../plugin.ts";

const MOST_STOPS = 8;
const DEGREES: Record<string, number> = { deg: 1, grad: 0.9, rad: 1 / RADIANS_PER_DEGREE, turn: 360 };
/** From the top left corner, in parts of the frame. */
const ACROSS: Record<string, number> = { left: 0, right: 1 };
const DOWN: Record<string, number> = { top: 0, bottom: 1 };
const EXAMPLE = 'such as "linear-gradient(to right, white, #ccd 80%)" or "radial-gradient(circle at top, white, gray)"';
/** What begins a gradient and is no colour. */
const OPENING = /^(to |at |circle|ellipse|closest-|farthest-|[-+.\d]+(deg|grad|rad|turn)$)/;

/** In pixels, from the top left corner. */
interface Shape {
  /** Where it starts. */
  origin: number[];
  /** The way from there to its end, or its two radii. */
  reach: number[];
}

export interface Gradient extends Shape {
  isRadial: boolean;
  /** In sRGB, premultiplied, as CSS blends them. */
  colors: number[][];
  /** From 0 to 1. */
  places: number[];
}

/** Stops that give no place share out the way between those that do. */
function spread(given: (number | undefined)[]): number[] {
  const places = given.with(0, given[0] ?? 0).with(-1, given.at(-1) ?? 1) as number[];
  for (let at = 1; at < places.length; at++) {
    const next = places.findIndex((place, index) => index >= at && place !== undefined);
    places[at] = Math.max(places[at - 1], places[at - 1] + (places[next] - places[at - 1]) / (next - at + 1));
  }
  return places;
}

const unreadable = (words: string): never => refuse(`${quote(words)} is no way or shape of a gradient, ${EXAMPLE}`);

/** Reads sides, "center" and percentages, as parts of the frame. */
function placeOf(text: string): number[] {
  const words = text.split(" ");
  if (words.length === 1) words.push("center");
  if (Object.hasOwn(DOWN, words[0]) || Object.hasOwn(ACROSS, words[1])) words.reverse();
  const place = words.map((word, axis) =>
    word === "center" ? 0.5 : [ACROSS, DOWN][axis]?.[word] ?? Number(word.match(/^(.+)%$/)?.[1]) / 100
  );
  return place.length === 2 && place.every(Number.isFinite) ? place : unreadable(text);
}

function wayOf(opening: string, [width, height]: Size): number[] {
  if (opening.startsWith("to ")) {
    const [across, down] = placeOf(opening.slice(3)).map((part) => Math.sign(part - 0.5));
    // Towards a corner, its middle colour joins the two corners beside that.
    return across || down ? [across * height, down * width] : unreadable(opening);
  }
  const [, amount, unit] = opening.match(/^([-+]?\d*\.?\d+)(deg|grad|rad|turn)$/) ?? unreadable(opening);
  const angle = Number(amount) * DEGREES[unit] * RADIANS_PER_DEGREE;
  return [Math.sin(angle), -Math.cos(angle)];
}

function linearShape(opening: string, size: Size): Shape {
  const [x, y] = wayOf(opening || "to bottom", size);
  const length = (Math.abs(x) * size[0] + Math.abs(y) * size[1]) / (x * x + y * y);
  const reach = [x * length, y * length];
  return { origin: size.map((side, axis) => (side - reach[axis]) / 2), reach };
}

function radialShape(opening: string, size: Size): Shape {
  const [form, place = "center"] = opening.split(/ ?\bat /);
  if (!/^((circle|ellipse|(closest|farthest)-(side|corner)) ?)*$/.test(form)) unreadable(form);
  const origin = placeOf(place).map((part, axis) => part * size[axis]);
  const choose = form.includes("closest") ? Math.min : Math.max;
  const sides = origin.map((at, axis) => Math.max(1e-3, choose(Math.abs(at), Math.abs(size[axis] - at))));
  const toSide = form.includes("-side");
  if (!form.includes("circle")) return { origin, reach: sides.map((side) => toSide ? side : Math.SQRT2 * side) };
  const radius = toSide ? choose(...sides) : Math.hypot(...sides);
  return { origin, reach: [radius, radius] };
}

export function readGradient(text: string, size: Size = [1, 1]): Gradient {
  const [, kind, inner] = text.trim().toLowerCase().replace(/\s+/g, " ").match(/^(\w+)-gradient\((.*)\)$/) ??
    refuse(`${quote(text)} is no gradient, ${EXAMPLE}`);
  const words = inner.split(/,(?![^(]*\))/).map((word) => word.trim());
  const opening = OPENING.test(words[0]) ? words.shift()! : "";
  const stops = words.map((word) => word.match(/^(.*?)(?: (\d*\.?\d+)%)?$/)!);
  if (stops.length < 2 || stops.length > MOST_STOPS) refuse(`a gradient has 2 to ${MOST_STOPS} colours, ${EXAMPLE}`);
  const isRadial = kind === "radial";
  return {
    ...isRadial ? radialShape(opening, size) : linearShape(opening, size),
    isRadial,
    colors: stops.map(([, color]) => parseColor(color))
      .map(([red, green, blue, alpha]) => [...[red, green, blue].map((value) => alpha * linearToSrgb(value)), alpha]),
    places: spread(stops.map(([, , percent]) => percent === undefined ? undefined : Number(percent) / 100)),
  };
}

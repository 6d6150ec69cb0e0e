// Reads a gradient as CSS writes it.
import { linearToSrgb, parseColor, quote, refuse } from "../../../plugin.ts";

export const MOST_STOPS = 8;
const SIDES: Record<string, number> = { "to top": 0, "to right": 90, "to bottom": 180, "to left": 270 };

export interface Gradient {
  /** In degrees clockwise from upwards, or undefined for one that spreads from the middle to the corners. */
  angle: number | undefined;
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

export function readGradient(text: string): Gradient {
  const example = 'such as "linear-gradient(to right, white, #ccd 80%)"';
  const [, kind, inner] = text.trim().toLowerCase().match(/^(\w+)-gradient\((.*)\)$/s) ??
    refuse(`${quote(text)} is no gradient, ${example}`);
  const words = inner.split(/,(?![^(]*\))/).map((word) => word.trim());
  const degrees = words[0].match(/^(-?[\d.]+)deg$/)?.[1];
  const stated = Object.hasOwn(SIDES, words[0]) ? SIDES[words[0]] : degrees && Number(degrees);
  const stops = words.slice(kind === "linear" && stated !== undefined ? 1 : 0)
    .map((word) => word.match(/^(.*?)(?:\s+(\d*\.?\d+)%)?$/s)!);
  if (stops.length < 2 || stops.length > MOST_STOPS) refuse(`a gradient has 2 to ${MOST_STOPS} colours, ${example}`);
  return {
    angle: kind === "linear" ? Number(stated ?? 180) : undefined,
    colors: stops.map(([, color]) => parseColor(color))
      .map(([red, green, blue, alpha]) => [...[red, green, blue].map((value) => alpha * linearToSrgb(value)), alpha]),
    places: spread(stops.map(([, , percent]) => percent === undefined ? undefined : Number(percent) / 100)),
  };
}

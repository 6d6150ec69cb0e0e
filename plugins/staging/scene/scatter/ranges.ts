// Draws values from a scatter's ranges.
import {
  parseColor,
  type Quaternion,
  RADIANS_PER_DEGREE,
  srgbToLinear,
  toQuaternion,
  type Vec3,
} from "../../../../plugin.ts";
import type { ColorRange } from "./schema.ts";

export type Random = () => number;
export type Range = number | readonly [number, number];

export const endsOf = (range: Range): readonly [number, number] => typeof range === "number" ? [range, range] : range;

export function numberIn(range: Range, random: Random): number {
  const [least, most] = endsOf(range);
  return least + (most - least) * random();
}

export function wholeIn(range: Range, random: Random): number {
  const [least, most] = endsOf(range);
  return least + Math.floor((most - least + 1) * random());
}

/** Some of the items, none twice. */
export function sample<Item>(items: readonly Item[], count: number, random: Random): Item[] {
  const left = [...items];
  return Array.from({ length: Math.min(count, left.length) }, () => left.splice(random() * left.length, 1)[0]);
}

/** Linear. */
export function colorIn(range: ColorRange, random: Random): number[] {
  if (range !== "any" && (typeof range === "string" || Array.isArray(range))) {
    const [from, to = from] = [range].flat().map((color) => parseColor(color, (value) => value));
    const part = random();
    return [0, 1, 2].map((channel) => srgbToLinear(from[channel] + (to[channel] - from[channel]) * part));
  }
  const { hue = [0, 360], saturation = [0, 1], value = [0.15, 0.95] } = range === "any" ? {} : range;
  const [degrees, purity, top] = [hue, saturation, value].map((each) => numberIn(each as Range, random));
  return [5, 3, 1].map((start) => {
    const sector = (start + 6 + degrees / 60) % 6;
    return srgbToLinear(top * (1 - purity * Math.max(0, Math.min(sector, 4 - sector, 1))));
  });
}

/** Evenly over all turns, or over those about Y. It needs no sine, whose last digit may differ between processors. */
export function turnOf(upright: boolean, random: Random): Quaternion {
  for (;;) {
    const parts = [upright, false, upright, false].map((held) => held ? 0 : 2 * random() - 1);
    const square = parts.reduce((sum, part) => sum + part * part, 0);
    if (square > 1e-6 && square <= 1) return toQuaternion(parts.map((part) => part / Math.sqrt(square)));
  }
}

/** From +Z towards +X, and above the horizon. */
export function directionOf(azimuth: number, elevation: number): Vec3 {
  const around = azimuth * RADIANS_PER_DEGREE;
  const up = elevation * RADIANS_PER_DEGREE;
  return [Math.sin(around) * Math.cos(up), Math.sin(up), Math.cos(around) * Math.cos(up)];
}

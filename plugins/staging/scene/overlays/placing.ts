// Where an overlay lies and how much of it shows, at a time and in a frame of some size.
import { type Color, parseColor, RADIANS_PER_DEGREE, type Rgba, type Size } from "../../../../plugin.ts";
import type { Overlay } from "../film/fetch.ts";
import { type Keyed, valueAt } from "../keys/keys.ts";
import { pointOf } from "./anchors.ts";
import { adaptiveInk, inkOn } from "./ink.ts";
import { type Paint, painted, type Placing } from "./layers.ts";

export type Placed = Exclude<Overlay, { type: "line" | "callout" }>;
type Lettered = Extract<Overlay, { type: "text" | "callout" }>;

/** What an anchor keeps clear of the frame's edge, as a fraction of its shorter side. */
export const MARGIN = 0.06;
/** A frame whose time is a start or an end but for rounding counts as at it. */
const SLACK = 1e-6;
/** The alpha from which a box hides what lies under it well enough. */
const SOLID = 0.85;

export function opacityAt({ opacity = 1, start, end = Infinity, fade = 0 }: Overlay, time: number): number {
  if (time + SLACK < (start ?? -Infinity) || time + SLACK >= end) return 0;
  const share = fade > 0 ? Math.max(0, Math.min(1, (time - (start ?? 0)) / fade, (end - time) / fade)) : 1;
  return share * share * (3 - 2 * share) * Math.max(0, Math.min(1, valueAt(opacity, time)));
}

export function paintAt(overlay: Overlay, color: Keyed<Color> | Rgba | undefined, time: number): Paint {
  if (color === undefined) return adaptiveInk(opacityAt(overlay, time));
  return painted(parseColor(valueAt(color, time, "color")), opacityAt(overlay, time));
}

/** Of some text, and of the box behind it if it has one. */
export function labelPaintsAt(overlay: Lettered, time: number): { text: Paint; box?: Paint } {
  const { color, background } = overlay;
  if (background === undefined) return { text: paintAt(overlay, color, time) };
  // Text on a solid box goes by the box, and so keeps its colour as they both fade.
  const fill = parseColor(valueAt(background, time, "color"));
  const ink = fill[3] >= SOLID ? inkOn(fill) : undefined;
  return { text: paintAt(overlay, color ?? ink, time), box: paintAt(overlay, fill, time) };
}

export const scaleAt = ({ scale = 1 }: Placed, time: number): number => Math.max(0, valueAt(scale, time));

/** `margin` is a fraction of the frame's shorter side. */
export function placeAt(overlay: Placed, time: number, frame: Size, margin = MARGIN): Omit<Placing, "size"> {
  const { anchor: name = "center", position, offset = [0, 0], rotation = 0 } = overlay;
  const anchor = pointOf(name);
  const shorter = Math.min(...frame);
  const [x, y] = frame.map((side, axis) => {
    const usual = anchor[axis] * side + (1 - 2 * anchor[axis]) * margin * shorter;
    return (position ? valueAt(position, time)[axis] * side : usual) + valueAt(offset, time)[axis] * shorter;
  });
  return { at: [x, y], anchor, angle: valueAt(rotation, time) * RADIANS_PER_DEGREE };
}

/** In pixels, before its scale. A side that it leaves open is undefined. */
export function sidesAt(overlay: Exclude<Placed, { type: "text" }>, time: number, frame: Size): (number | undefined)[] {
  const { size, width, height } = overlay;
  const pixels = (given: typeof size, whole: number): number | undefined =>
    given === undefined ? undefined : Math.max(0, valueAt(given, time)) * whole;
  return [width, height].map((side, axis) => pixels(side, frame[axis]) ?? pixels(size, Math.min(...frame)));
}

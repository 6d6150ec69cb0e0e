// What lies over one frame, as plain data for the render Worker. Lengths are pixels, from the picture's top left corner.
import { Box, linearToSrgb, type Rgba, type Size, type Vec3 } from "../../../../plugin.ts";

export type Point = readonly [number, number];

/** A rectangle, whose point `anchor` lies `at` a place and is turned about it. */
export interface Placing {
  at: Point;
  /** In fractions of its size. */
  anchor: Point;
  size: Size;
  /** In radians, anticlockwise. */
  angle: number;
}

export const MOST_SPOTS = 48;

/** Some meshes that a layer fades with, as others hide them. */
export interface Watched {
  /** The first and the last of their ids. */
  ids: Point;
  /** Of a ball around them, in the world. */
  center: Vec3;
  radius: number;
  /** Points on their surface, in the world. An earlier one is preferred. */
  spots: Vec3[];
}

export interface Paint {
  /** In sRGB. */
  color: readonly number[];
  opacity: number;
  /** Whether it is dark or white instead, whichever stands out from what lies under it. */
  adapts?: boolean;
}

/** Closed outlines, as cubic curves of eight numbers each, with y down. */
export interface Figure {
  /** Differs whenever its curves do. */
  id: string;
  curves: Float32Array;
  /** That of the box which it is placed by, in the curves' units. They may reach out of it. */
  size: Size;
}

export type BoxLayer = Placing & Paint & { kind: "box"; radius?: number; stroke?: number; isEllipse?: boolean };
export type FigureLayer = Placing & Paint & { kind: "figure"; figure: Figure };
/** It keeps its shape within its `size`, of which a side may be Infinity. */
export interface PictureLayer extends Placing {
  kind: "picture";
  texture: number;
  opacity: number;
  /** Whether it takes the place of what lies under it, alpha and all, as in a cross-fade. */
  replaces?: boolean;
  /** Whether it may be moved onto whole pixels, which would make one that moves judder. */
  isStill?: boolean;
}

export type PlainLayer = BoxLayer | FigureLayer | PictureLayer;

/** A label, with a line to whichever spot the camera sees. Only the render Worker knows which that is. */
export interface CalloutLayer {
  kind: "callout";
  watches: Watched;
  /** The line and the dot for each spot. */
  leaders: PlainLayer[][];
  label: PlainLayer[];
  /** A factor of theirs. */
  opacity: number;
}

export type Layer = PlainLayer | CalloutLayer;

export function painted([red, green, blue, alpha]: Rgba, opacity = 1): Paint {
  return { color: [red, green, blue].map((value) => linearToSrgb(Math.min(1, value))), opacity: alpha * opacity };
}

export const wholeFrame = (size: Size): Placing & { kind: "box" } => (
  { kind: "box", at: [0, 0], anchor: [0, 0], size, angle: 0 }
);

/** Where a point of a rectangle lies in the picture. It is given in pixels from the rectangle's own top left corner. */
export function pointIn({ at, anchor, size, angle }: Placing, [x, y]: Point): Point {
  const across = x - anchor[0] * size[0];
  const down = y - anchor[1] * size[1];
  const cos = Math.cos(angle);
  const sin = Math.sin(angle);
  return [at[0] + cos * across + sin * down, at[1] - sin * across + cos * down];
}

/** The upright box around a rectangle, with a z of 0. */
export function boxAround(placing: Placing): Box {
  const [width, height] = placing.size;
  const corners: Point[] = [[0, 0], [width, 0], [0, height], [width, height]];
  return Box.around(corners.flatMap((corner) => [...pointIn(placing, corner), 0]));
}

/** A line with round ends. */
export function lineBetween(from: Point, to: Point, width: number, paint: Paint): BoxLayer {
  const across = to[0] - from[0];
  const down = to[1] - from[1];
  return {
    kind: "box",
    at: [from[0] + across / 2, from[1] + down / 2],
    anchor: [0.5, 0.5],
    size: [Math.hypot(across, down) + width, width],
    angle: Math.atan2(-down, across),
    radius: width / 2,
    ...paint,
  };
}

// Paints a studio: a grey cyclorama with soft boxes, all neutral so that a product keeps its colours.
import type { Pixels } from "../../../plugin.ts";
import { type Direction, panoramaDirection } from "./sphere.ts";

const WIDTH = 1024;
const HEIGHT = 512;

/** In degrees: where a box hangs, as framing measures a camera, and half of what it spans. */
export interface SoftBox {
  azimuth: number;
  elevation: number;
  across: number;
  up: number;
  radiance: number;
  /** The part of its half width over which its light fades out. */
  feather?: number;
}

/** A room's own light, and the boxes in it. */
export interface Layout {
  walls: number;
  /** What the floor adds to `walls`. */
  floor: number;
  /** What the ceiling adds to `walls`. */
  ceiling: number;
  boxes: SoftBox[];
}

const radians = (degrees: number): number => degrees * Math.PI / 180;
const dot = (a: Direction, b: Direction): number => a[0] * b[0] + a[1] * b[1] + a[2] * b[2];

function smoothstep(from: number, to: number, value: number): number {
  const t = Math.min(1, Math.max(0, (value - from) / (to - from)));
  return t * t * (3 - 2 * t);
}

function softBox(
  { azimuth, elevation, across, up, radiance, feather = 0.25 }: SoftBox,
): (direction: Direction) => number {
  const [sinA, cosA, sinE, cosE] = [azimuth, elevation].map(radians).flatMap((
    angle,
  ) => [Math.sin(angle), Math.cos(angle)]);
  const forward: Direction = [cosE * sinA, sinE, cosE * cosA];
  const right: Direction = [cosA, 0, -sinA];
  const above: Direction = [
    -sinE * sinA,
    cosE,
    -sinE * cosA,
  ];
  const halfWidth = Math.tan(radians(across));
  const halfHeight = Math.tan(radians(up));
  return (direction) => {
    const depth = dot(direction, forward);
    if (depth < 0.5) return 0;
    const x = Math.abs(dot(direction, right)) / (depth * halfWidth);
    const y = Math.abs(dot(direction, above)) / (depth * halfHeight);
    if (x >= 1.1 || y >= 1.1) return 0;
    // A diffuser is brightest in its middle.
    return radiance * smoothstep(1.1, 1.1 - feather, x) * smoothstep(1.1, 1.1 - feather, y) *
      (1.15 - 0.22 * (x * x + y * y));
  };
}

function room({ walls, floor, ceiling }: Layout, height: number): number {
  return walls + floor * smoothstep(-0.02, -0.5, height) + ceiling * smoothstep(0.05, 0.9, height);
}

export function studioPanorama(layout: Layout): Pixels {
  const boxes = layout.boxes.map(softBox);
  const data = new Float32Array(4 * WIDTH * HEIGHT);
  for (let row = 0, at = 0; row < HEIGHT; row++) {
    for (let column = 0; column < WIDTH; column++, at += 4) {
      const direction = panoramaDirection((column + 0.5) / WIDTH, (row + 0.5) / HEIGHT);
      let light = room(layout, direction[1]);
      for (const box of boxes) light += box(direction);
      data[at] = data[at + 1] = data[at + 2] = light;
      data[at + 3] = 1;
    }
  }
  return { width: WIDTH, height: HEIGHT, data };
}

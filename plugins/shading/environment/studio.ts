// The default environment: a grey cyclorama with soft boxes, all neutral so that a product keeps its colours.
import type { Pixels } from "../../../plugin.ts";
import { type Direction, panoramaDirection } from "./sphere.ts";

const [WIDTH, HEIGHT] = [1024, 512];

/** In degrees: where a box hangs, as framing measures a camera, and half of what it spans. */
const SOFT_BOXES = [
  { role: "key", azimuth: -12, elevation: 40, across: 24, up: 18, radiance: 4.6 },
  { role: "fill", azimuth: 98, elevation: 16, across: 14, up: 24, radiance: 1.5 },
  { role: "rim", azimuth: 205, elevation: 32, across: 20, up: 16, radiance: 3 },
  { role: "kicker", azimuth: -80, elevation: 12, across: 8, up: 28, radiance: 3.2 },
  { role: "top", azimuth: 120, elevation: 76, across: 26, up: 12, radiance: 1.2 },
];

const radians = (degrees: number): number => degrees * Math.PI / 180;
const dot = (a: Direction, b: Direction): number => a[0] * b[0] + a[1] * b[1] + a[2] * b[2];

function smoothstep(from: number, to: number, value: number): number {
  const t = Math.min(1, Math.max(0, (value - from) / (to - from)));
  return t * t * (3 - 2 * t);
}

function softBox(
  { azimuth, elevation, across, up, radiance }: (typeof SOFT_BOXES)[number],
): (direction: Direction) => number {
  const [sinA, cosA, sinE, cosE] = [azimuth, elevation].map(radians).flatMap((
    angle,
  ) => [Math.sin(angle), Math.cos(angle)]);
  const [forward, right, above]: Direction[] = [[cosE * sinA, sinE, cosE * cosA], [cosA, 0, -sinA], [
    -sinE * sinA,
    cosE,
    -sinE * cosA,
  ]];
  const [halfWidth, halfHeight] = [Math.tan(radians(across)), Math.tan(radians(up))];
  return (direction) => {
    const depth = dot(direction, forward);
    if (depth < 0.5) return 0;
    const x = Math.abs(dot(direction, right)) / (depth * halfWidth),
      y = Math.abs(dot(direction, above)) / (depth * halfHeight);
    // A diffuser is brightest in its middle.
    return radiance * smoothstep(1.1, 0.85, x) * smoothstep(1.1, 0.85, y) * (1.15 - 0.22 * (x * x + y * y));
  };
}

/** A light floor, darker walls that give metal its contrast, and a lighter ceiling. */
function room(height: number): number {
  return 0.16 + 0.15 * smoothstep(-0.02, -0.5, height) + 0.14 * smoothstep(0.05, 0.9, height);
}

export function studioPanorama(): Pixels {
  const boxes = SOFT_BOXES.map(softBox);
  const data = new Float32Array(4 * WIDTH * HEIGHT);
  for (let row = 0, at = 0; row < HEIGHT; row++) {
    for (let column = 0; column < WIDTH; column++, at += 4) {
      const direction = panoramaDirection((column + 0.5) / WIDTH, (row + 0.5) / HEIGHT);
      let light = room(direction[1]);
      for (const box of boxes) light += box(direction);
      data[at] = data[at + 1] = data[at + 2] = light;
      data[at + 3] = 1;
    }
  }
  return { width: WIDTH, height: HEIGHT, data };
}

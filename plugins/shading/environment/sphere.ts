// The two ways in which the sphere of directions is laid flat here. environment.glsl has the same formulas.

export type Direction = [number, number, number];

/** The direction at a place in a panorama, with u and v from 0 to 1 and the top row first. */
export function panoramaDirection(u: number, v: number): Direction {
  const around = 2 * Math.PI * (u - 0.5);
  const down = Math.PI * v;
  return [Math.sin(down) * Math.cos(around), Math.cos(down), Math.sin(down) * Math.sin(around)];
}

/**
 * The direction at a place in an octahedral map, with s and t from -1 to 1. +Y is in the middle and -Y in the corners.
 * Just outside that square it continues over the seam, which is what a border of texels must hold.
 */
export function octahedralDirection(s: number, t: number): Direction {
  if (Math.abs(s) > 1) {
    s = 2 * Math.sign(s) - s;
    t = -t;
  }
  if (Math.abs(t) > 1) {
    s = -s;
    t = 2 * Math.sign(t) - t;
  }
  const y = 1 - Math.abs(s) - Math.abs(t);
  const x = y >= 0 ? s : Math.sign(s) * (1 - Math.abs(t));
  const z = y >= 0 ? t : Math.sign(t) * (1 - Math.abs(s));
  const length = Math.sqrt(x * x + y * y + z * z);
  return [x / length, y / length, z / length];
}

/** The cell of an octahedral map with `side` cells a side that holds a direction, counted in rows. */
export function octahedralCell(x: number, y: number, z: number, side: number): number {
  const scale = 1 / (Math.abs(x) + Math.abs(y) + Math.abs(z));
  const s = y >= 0 ? x * scale : (x < 0 ? -1 : 1) * (1 - Math.abs(z) * scale);
  const t = y >= 0 ? z * scale : (z < 0 ? -1 : 1) * (1 - Math.abs(x) * scale);
  return Math.min(side - 1, (t + 1) / 2 * side | 0) * side + Math.min(side - 1, (s + 1) / 2 * side | 0);
}

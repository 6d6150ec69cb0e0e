/**
 * Which glass is a solid, for techniques that must agree with the rasteriser. It runs on the render Worker.
 *
 * @module
 */
import type { Drawable, Geometry } from "../../../plugin.ts";
import { weldedVertices } from "./pieces.ts";

/** Windows and bottles lie below it, and gems above. */
export const LEAST_DENSE_IOR = 1.55;

const thicknesses = new WeakMap<Geometry, number>();

/** Whether every edge is walked as often one way as the other. */
function isClosed(positions: Float32Array, indices: Uint16Array | Uint32Array): boolean {
  const welded = weldedVertices(positions);
  const open = new Map<number, number>();
  for (let at = 0; at < indices.length; at++) {
    const from = welded[indices[at]];
    const to = welded[indices[at % 3 === 2 ? at - 2 : at + 1]];
    const edge = Math.min(from, to) * welded.length + Math.max(from, to);
    const balance = (open.get(edge) ?? 0) + Math.sign(to - from);
    if (balance === 0) open.delete(edge);
    else open.set(edge, balance);
  }
  return open.size === 0;
}

/** By Cauchy's formula, a mean chord is four times the volume over the area. */
function measureThickness(mesh: Geometry): number {
  const { positions: p, indices } = mesh.readTriangles() ?? {};
  if (!p || !indices || !isClosed(p, indices)) return 0;
  let volume = 0;
  let area = 0;
  for (let at = 0; at < indices.length; at += 3) {
    const a = 3 * indices[at];
    const b = 3 * indices[at + 1];
    const c = 3 * indices[at + 2];
    let square = 0;
    for (let x = 0, y = 1, z = 2; x < 3; x++, y = z, z = x - 1) {
      const face = (p[b + y] - p[a + y]) * (p[c + z] - p[a + z]) - (p[b + z] - p[a + z]) * (p[c + y] - p[a + y]);
      volume += face * (p[a + x] - p[3 * indices[0] + x]) / 6;
      square += face * face;
    }
    area += Math.sqrt(square) / 2;
  }
  return volume > 1e-6 * area ** 1.5 ? 4 * volume / area : 0;
}

/** The mean thickness of a closed mesh, in its own space, or 0 for an open one. It is worked out once. */
export function thicknessOf(mesh: Geometry): number {
  return thicknesses.getOrInsertComputed(mesh, measureThickness);
}

const valueOf = ({ material }: Drawable, name: string): number => material.value(name)?.[0] ?? 0;

/** Whether it is glass that bends light more than a window's does. */
export function isDenseGlass(drawable: Drawable): boolean {
  return valueOf(drawable, "_Transmission") > 0 && valueOf(drawable, "_Ior") >= LEAST_DENSE_IOR;
}

/** Whether it is glass with a thickness, or else a closed mesh of dense glass, as Blender exports a gem. */
export function isSolidGlass(drawable: Drawable): boolean {
  if (valueOf(drawable, "_Thickness") > 0) return valueOf(drawable, "_Transmission") > 0;
  return isDenseGlass(drawable) && thicknessOf(drawable.mesh) > 0;
}

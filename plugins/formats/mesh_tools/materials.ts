import { type AssetMaterial, CLAY, type MeshData, srgbToLinear } from "../../../plugin.ts";
import type { Piece } from "./meshes.ts";
import { pointSize } from "./points.ts";

const WHITE: readonly number[] = [1, 1, 1];
/** For lines and points that no light shades. */
const INK: readonly number[] = [0.16, 0.17, 0.2];

function plainMaterial({ colors, normals }: MeshData): AssetMaterial {
  const values = colors ? { _Color: WHITE, _Smoothness: 0.2 } : { _Color: normals ? CLAY : INK, _Smoothness: 0.55 };
  return { name: "default", shader: "Standard", values };
}

/**
 * A copy of a material, or by default a plain one, fitted to a piece. Points get a size that suits their spacing. Scans
 * are open and often wound both ways, so faces show both sides unless they lie back to back.
 */
export function materialFor({ mesh, oneSided }: Piece, material: AssetMaterial = plainMaterial(mesh)): AssetMaterial {
  const size = mesh.topology === "points" && { _PointSize: pointSize(mesh.positions) };
  return { ...material, doubleSided: !oneSided, values: { ...material.values, ...size } };
}

/** Turns sRGB values from 0 to `full` into linear light, in place. */
export function decodeColors(colors: Float32Array, full: number): Float32Array {
  const decode = (value: number): number => value > 0 ? srgbToLinear(Math.min(value / full, 1)) : 0;
  const table = Float32Array.from({ length: 256 }, (_, value) => decode(value));
  for (let i = 0; i < colors.length; i++) {
    colors[i] = colors[i] === (colors[i] & 255) ? table[colors[i]] : decode(colors[i]);
  }
  return colors;
}

/** What stands for full brightness among colours whose type does not say. */
export const fullColorScale = (colors: Float32Array): number => colors.some((value) => value >= 2) ? 255 : 1;

/** Whether linear colours are all white or all black, as programs write them for a model that has none. */
export const isColorless = (colors: Float32Array): boolean =>
  [0, 1].some((level) => colors.every((value) => value === level));

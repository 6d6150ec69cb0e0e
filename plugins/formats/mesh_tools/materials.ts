import { type AssetMaterial, type MeshData, srgbToLinear } from "../../../plugin.ts";
import { pointSize } from "./points.ts";

/** Dark enough to stand out from white under the studio, and light enough to stand out from black. */
export const CLAY: readonly number[] = [0.36, 0.38, 0.42];
export const WHITE: readonly number[] = [1, 1, 1];
/** For lines and points that no light shades. */
const INK: readonly number[] = [0.16, 0.17, 0.2];

/** The material of a mesh whose file gives none. Scans are open and often wound both ways, so both sides show. */
export function plainMaterial({ colors, normals }: MeshData): AssetMaterial {
  const values = colors ? { _Color: WHITE, _Smoothness: 0.2 } : { _Color: normals ? CLAY : INK, _Smoothness: 0.55 };
  return { name: "default", shader: "Standard", doubleSided: true, values };
}

/** A copy of a material that draws points at a size that suits their spacing. */
export function forPoints(material: AssetMaterial, { positions }: MeshData): AssetMaterial {
  return { ...material, values: { ...material.values, _PointSize: pointSize(positions) } };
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
export const fullScale = (colors: Float32Array): number => colors.some((value) => value >= 2) ? 255 : 1;

/** Whether all colours are alike. */
export const isUniform = (colors: Float32Array): boolean => colors.every((value, i) => value === colors[i % 3]);

/** Whether linear colours are all white or all black, as programs write them for a model that has none. */
export const isBlank = (colors: Float32Array): boolean =>
  [0, 1].some((level) => colors.every((value) => value === level));

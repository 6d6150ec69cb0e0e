// How a picture's alpha covers a surface, where the file does not say.
import type { MeshData, Pixels } from "../../../../plugin.ts";
import { fullOf } from "./pixels.ts";

/** The mode that an alpha calls for: it covers wholly, all or nothing, or partly. */
export type Coverage = "Opaque" | "Cutout" | "Fade";

/** The share of a picture that must be evenly translucent, since the soft edge of a cut-out is not. */
const LEAST_TRANSLUCENT = 0.002;

/** Of a channel that is known to be opacity, or with `inverted` its opposite. */
export function coverageOf(pixels: Pixels, channel: number, inverted = false): Coverage {
  const { width, data } = pixels;
  const toByte = 255 / fullOf(pixels);
  const isPartial = (at: number): boolean => data[at] * toByte > 8 && data[at] * toByte < 247;
  const neighbours = width < 16 ? [0] : [8, -8, 8 * width, -8 * width];
  let clear = 0;
  let translucent = 0;
  for (let at = channel; at < data.length; at += 4) {
    if (data[at] * toByte < 128 !== inverted) clear++;
    if (isPartial(at) && neighbours.every((step) => isPartial(at + step))) translucent++;
  }
  return translucent > LEAST_TRANSLUCENT * data.length / 4 ? "Fade" : clear > 0 ? "Cutout" : "Opaque";
}

const SAMPLES = 1024;
/** Steps that spread samples evenly over a square: the powers of the plastic ratio's inverse. */
const STEPS = [0.7548776662, 0.5698402910];
/** How far two bytes may differ and count as the same. */
const TOLERANCE = 16;
/** Dark paint varies by little more than this. */
const PAINT_TOLERANCE = 4;
/** As shares of the surface. */
const LEAST = { clear: 0.0025, visible: 0.01, visibleOverPicture: 0.05, crisp: 0.75, blank: 0.9, masked: 0.15 };

/** Places near a triangle's corners and the middles of its edges, as weights of its corners. */
const RIM = [[0.9, 0.05, 0.05], [0.05, 0.9, 0.05], [0.05, 0.05, 0.9], [0.1, 0.45, 0.45], [0.45, 0.1, 0.45], [
  0.45,
  0.45,
  0.1,
]];

interface Sample {
  texel: number[];
  /** Whether all, some or none of its triangle is clear. */
  clearness: "all" | "some" | "none";
}

/** The texels at places all over some meshes. What lies between the islands of an atlas says nothing. */
function sample(pixels: Pixels, meshes: MeshData[], tiling: number[], clamped: boolean): Sample[] {
  const { width, height, data } = pixels;
  const toByte = (value: number): number => Math.min(255, value * 255 / fullOf(pixels));
  const mapped = meshes.filter(({ uvs, topology }) => uvs && topology === "triangles");
  const step = mapped.reduce((sum, { indices }) => sum + indices!.length / 3, 0) / SAMPLES;
  const texelAt = (at: number, size: number): number =>
    Math.min(size - 1, Math.floor(size * (clamped ? Math.max(0, at) : at - Math.floor(at))));
  const samples: Sample[] = [];
  let place = step / 2;
  for (const { uvs, indices } of mapped) {
    for (; place < indices!.length / 3; place += step) {
      const [a, b, c] = indices!.subarray(3 * Math.floor(place));
      const read = (weights: number[]): number[] => {
        const [u, v] = [0, 1].map((i) =>
          weights[0] * uvs![2 * a + i] + weights[1] * uvs![2 * b + i] + weights[2] * uvs![2 * c + i]
        );
        const x = texelAt(u * tiling[0] + tiling[2], width);
        const y = texelAt((1 - v) * tiling[1] + tiling[3], height);
        return Array.from(data.subarray(4 * (y * width + x), 4 * (y * width + x + 1)), toByte);
      };
      const [low, high] = STEPS.map((step) => (0.5 + step * samples.length) % 1).sort((a, b) => a - b);
      const texel = read([low, high - low, 1 - high]);
      const areClear = [texel, ...RIM.map(read)].map(([, , , alpha]) => alpha < 128);
      samples.push({ texel, clearness: areClear.every(Boolean) ? "all" : areClear.some(Boolean) ? "some" : "none" });
    }
    place -= indices!.length / 3;
  }
  return samples;
}

const medianColor = (texels: number[][]): number[] =>
  [0, 1, 2].map((channel) => Uint8Array.from(texels, (texel) => texel[channel]).sort()[texels.length >> 1]);

const isNear = (color: number[], texel: number[], tolerance = TOLERANCE): boolean =>
  color.every((value, channel) => Math.abs(value - texel[channel]) < tolerance);

/** Nobody models and paints faces only to cut them away whole. Such an alpha marks where a game puts a tint or gloss. */
function isMask(samples: Sample[]): boolean {
  const { all = [], some = [] } = Object.groupBy(samples, ({ clearness }) => clearness);
  if (all.length < LEAST.masked * samples.length || some.length > samples.length / 2) return false;
  const hidden = all.map(({ texel }) => texel);
  const backdrop = medianColor(hidden);
  return hidden.filter((texel) => isNear(backdrop, texel, PAINT_TOLERANCE)).length < LEAST.blank * hidden.length;
}

/**
 * Of a colour map's alpha, which often cuts out a leaf, but may hold gloss or be `"empty"`. The part that some meshes
 * use decides. In doubt it is `"Opaque"`, since that loses nothing of a model. `tiling` is as in `_MainTex_ST`.
 */
export function guessCoverage(
  pixels: Pixels,
  meshes: MeshData[],
  tiling: number[],
  clamped: boolean,
): Coverage | "empty" {
  const samples = sample(pixels, meshes, tiling, clamped);
  const texels = samples.map(({ texel }) => texel);
  const share = (some: number[][]): number => some.length / Math.max(1, texels.length);
  const withAlpha = (least: number, end = 256): number[][] =>
    texels.filter((texel) => texel[3] >= least && texel[3] < end);
  const clear = withAlpha(0, TOLERANCE);
  const visible = withAlpha(128);
  const full = withAlpha(256 - TOLERANCE);
  if (share(withAlpha(TOLERANCE)) < LEAST.visible) return "empty";
  if (share(clear) < LEAST.clear || share(visible) < LEAST.visible || isMask(samples)) return "Opaque";
  // Nobody paints where a cut-out is clear, but the picture goes on where gloss is zero.
  const backdrop = medianColor(clear);
  const blank = clear.filter((texel) => isNear(backdrop, texel)).length >= LEAST.blank * clear.length;
  if (share(clear) + share(full) >= LEAST.crisp) {
    return blank || share(visible) >= LEAST.visibleOverPicture ? "Cutout" : "Opaque";
  }
  return blank && !isNear(backdrop, medianColor(visible)) ? "Fade" : "Opaque";
}

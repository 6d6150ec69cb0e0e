// MTL does not say what the alpha of a colour map means. It often cuts out a leaf, but it may hold gloss, or nothing.
import type { MeshData, Pixels } from "../../../plugin.ts";

/** An alpha that covers has `crisp` or `soft` edges. One that does not leaves the surface `solid`, even if `empty`. */
export type Coverage = "crisp" | "soft" | "solid" | "empty";

const SAMPLES = 1024;
/** Steps that spread samples evenly over a square: the powers of the plastic ratio's inverse. */
const STEPS = [0.7548776662, 0.5698402910];
/** How far two bytes may differ and count as the same. */
const TOLERANCE = 16;
/** As shares of the surface. */
const LEAST = { clear: 0.0025, visible: 0.01, visibleOverPicture: 0.05, crisp: 0.75, blank: 0.9 };

/** The texels at places all over some meshes. What lies between the islands of an atlas says nothing. */
function sample({ width, height, data }: Pixels, meshes: MeshData[], tiling: number[], clamped: boolean): number[][] {
  const mapped = meshes.filter(({ uvs, topology }) => uvs && topology === "triangles");
  const step = mapped.reduce((sum, { indices }) => sum + indices!.length / 3, 0) / SAMPLES;
  const texelAt = (at: number, size: number): number =>
    Math.min(size - 1, Math.floor(size * (clamped ? Math.max(0, at) : at - Math.floor(at))));
  const texels: number[][] = [];
  let place = step / 2;
  for (const { uvs, indices } of mapped) {
    for (; place < indices!.length / 3; place += step) {
      const [low, high] = STEPS.map((step) => (0.5 + step * texels.length) % 1).sort((a, b) => a - b);
      const [a, b, c] = indices!.subarray(3 * Math.floor(place));
      const [u, v] = [0, 1].map((i) =>
        low * uvs![2 * a + i] + (high - low) * uvs![2 * b + i] + (1 - high) * uvs![2 * c + i]
      );
      const [x, y] = [texelAt(u * tiling[0] + tiling[2], width), texelAt((1 - v) * tiling[1] + tiling[3], height)];
      texels.push([...data.subarray(4 * (y * width + x), 4 * (y * width + x + 1))]);
    }
    place -= indices!.length / 3;
  }
  return texels;
}

const medianColor = (texels: number[][]): number[] =>
  [0, 1, 2].map((channel) => Uint8Array.from(texels, (texel) => texel[channel]).sort()[texels.length >> 1]);

const isNear = (color: number[], texel: number[]): boolean =>
  color.every((value, channel) => Math.abs(value - texel[channel]) < TOLERANCE);

/** What a picture's alpha does on some meshes. In doubt it is `solid`, since that loses nothing of a model. */
export function coverageOf(pixels: Pixels, meshes: MeshData[], tiling: number[], clamped: boolean): Coverage {
  const texels = sample(pixels, meshes, tiling, clamped);
  const share = (some: number[][]): number => some.length / Math.max(1, texels.length);
  const withAlpha = (least: number, end = 256): number[][] =>
    texels.filter((texel) => texel[3] >= least && texel[3] < end);
  const [clear, visible, full] = [withAlpha(0, TOLERANCE), withAlpha(128), withAlpha(256 - TOLERANCE)];
  if (share(withAlpha(TOLERANCE)) < LEAST.visible) return "empty";
  if (share(clear) < LEAST.clear || share(visible) < LEAST.visible) return "solid";
  // Nobody paints where a cut-out is clear, but the picture goes on where gloss is zero.
  const backdrop = medianColor(clear);
  const blank = clear.filter((texel) => isNear(backdrop, texel)).length >= LEAST.blank * clear.length;
  if (share(clear) + share(full) >= LEAST.crisp) {
    return blank || share(visible) >= LEAST.visibleOverPicture ? "crisp" : "solid";
  }
  return blank && !isNear(backdrop, medianColor(visible)) ? "soft" : "solid";
}

// Builds a picture from samples and tiles, each drawn with its own offset.
import { checkArgument } from "../../../base/errors.ts";
import { within } from "../../../gpu/framebuffer.ts";
import type { GpuTexture } from "../../../gpu/texture.ts";
import { Shader } from "../../../material/shader.ts";
import type { PassContext, Piece, Pieces } from "../../../plugin/graph.ts";
import sumGlsl from "../glsl/sum.glsl" with { type: "text" };
import { narrowed } from "./tiles.ts";

const SUM = new Shader({ name: "sum", fragment: sumGlsl });
/** Steps of the R2 sequence, whose points cover a square evenly at any count. */
const STEPS = [0.7548776662466927, 0.5698402909980532];

/** They average to the pixel's centre, so that the picture does not shift. */
function offsetsFor(samples: number): [number, number][] {
  const half = Array.from({ length: samples >> 1 }, (_, i) => STEPS.map((step) => (0.5 + (i + 1) * step) % 1 - 0.5));
  return [...samples % 2 ? [[0, 0]] : [], ...half.flatMap(([x, y]) => [[x, y], [-x, -y]])] as [number, number][];
}

export async function sum(
  { view: { tile: { size, viewpoint } }, target, blit }: PassContext,
  { samples = 1, tile = size }: Pieces,
  draw: (piece: Piece) => Promise<void>,
): Promise<GpuTexture> {
  const whole = [samples, ...tile].every((count) => Number.isInteger(count) && count > 0);
  checkArgument(whole, `a picture cannot be summed from ${samples} samples in tiles of ${tile.join("x")}`);
  const result = target({ format: "rgba32f" });
  const targets = new Map<string, GpuTexture>();
  for (let y = 0; y < size[1]; y += tile[1]) {
    for (let x = 0; x < size[0]; x += tile[0]) {
      const width = Math.min(tile[0], size[0] - x);
      const height = Math.min(tile[1], size[1] - y);
      const region = { x, y, width, height };
      const uPiece = targets.getOrInsertComputed(
        `${width} ${height}`,
        () => target({ size: [width, height], format: "rgba32f" }),
      );
      for (const [sample, offset] of offsetsFor(samples).entries()) {
        await draw({ target: uPiece, viewpoint: narrowed(viewpoint, size, region, offset), region, sample, offset });
        const values = { uPiece, uCorner: [x, y], uWeight: 1 / samples };
        within(region, () => blit(SUM, result, values, { blend: sample > 0 ? "add" : "none" }));
      }
    }
  }
  return result;
}

// Denoises a film, where it is noisy.
import {
  type Gpu,
  type GpuTexture,
  type PassContext,
  type Region,
  Shader,
  type UniformValue,
} from "../../../../plugin.ts";
import type { Film } from "../film.ts";
import filmGlsl from "../glsl/film.glsl" with { type: "text" };
import type { Work } from "../sampler.ts";
import { Network } from "./network.ts";
import steps from "./steps.glsl" with { type: "text" };

const STEPS = new Shader({ name: "denoise", compute: filmGlsl + steps });
/** The longest side that the network takes at once, which bounds its memory to about 300 MiB. */
const BLOCK = 704;
/** develop.glsl weighs the evidence of this many pixels to each side, of which each needs that of its own. */
const EVIDENCE_REACH = 2;
const NOWHERE = -(2 ** 30);

/** Covers the pixels within some edges, and those that their evidence reaches, with blocks of one size. */
function blocksOver([left, bottom, right, top]: Int32Array, { size }: Film): Region[] {
  if (right === NOWHERE) return [];
  const [across, up] = [[-left, right], [-bottom, top]].map(([first, last], axis) => {
    const start = Math.max(0, first - 2 * EVIDENCE_REACH);
    const length = Math.min(size[axis], last + 1 + 2 * EVIDENCE_REACH) - start;
    const count = Math.ceil(length / BLOCK);
    const edges = Array.from({ length: count + 1 }, (_, index) => start + Math.round(length * index / count));
    return edges.slice(1).map((end, index) => [edges[index], end - edges[index]]);
  });
  return up.flatMap(([y, height]) => across.map(([x, width]) => ({ x, y, width, height })));
}

export class Denoiser {
  #network: Network | undefined;

  constructor(readonly gpu: Gpu) {}

  /** Gives what develop.glsl reads. `picture` is what film.glsl does, and `withCover` has alpha denoised too. */
  async run(
    context: PassContext,
    film: Film,
    picture: Omit<Work, "shader">,
    withCover: boolean,
  ): Promise<Record<"uDenoised" | "uEvidence", GpuTexture>> {
    const [uDenoised, uEvidence] = [0, 1].map(() => context.target({ format: "rgba32f" }));
    function step(keywords: string[], size: readonly number[], own: Record<string, UniformValue>): void {
      const values = { ...picture.values, ...film.guides, uDenoised, ...own };
      context.dispatch(STEPS, size, values, { keywords: [...picture.keywords, ...keywords] });
    }

    const edges = new Int32Array(8).fill(NOWHERE);
    const buffer = this.gpu.buffer();
    buffer.write(edges);
    step(["SURVEY"], film.size, { Noisy: buffer });
    buffer.read(edges);
    buffer.dispose();

    const network = this.#network ??= await Network.load(this.gpu);
    for (const [index, kind] of (withCover ? [[], ["COVER"]] : [[]]).entries()) {
      for (const block of blocksOver(edges.subarray(4 * index), film)) {
        await network.run(context, block, film.size, {
          fill: ({ texture, corner }) =>
            step(["FILL", ...kind], texture.descriptor.size, { uFeatures: texture, uCorner: corner }),
          take: ({ texture, corner }) =>
            step(["TAKE", ...kind], texture.descriptor.size, { uFeatures: texture, uCorner: corner }),
          pause: () => context.progress(1),
        });
      }
    }
    step(["COMPARE"], film.size, { uEvidence });
    return { uDenoised, uEvidence };
  }
}

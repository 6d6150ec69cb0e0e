// Runs Open Image Denoise's network in compute shaders, on the render Worker.
import { type Gpu, type GpuTexture, type PassContext, type Region, Shader, type Size } from "../../../../plugin.ts";
import convolve from "./convolve.glsl" with { type: "text" };
import { INPUT, LAYERS, regionsFor } from "./layers.ts";
import { readWeights, type Tensor } from "./weights.ts";

const CONVOLVE = new Shader({ name: "convolve", compute: convolve });
/** Light, albedo and normal. */
const INPUT_CHANNELS = 9;

/** Some channels over part of the picture, four to a layer. */
export interface Features {
  texture: GpuTexture;
  corner: number[];
}

/** The weights for one of a layer's sources. */
interface Kernel {
  source: string;
  weights: GpuTexture;
  layers: number;
}

/**
 * A row for each eight outputs: their biases, and then a 4 by 4 matrix for each four inputs, row of the kernel, four
 * outputs and column of the kernel. The kernel is turned over, since pictures here begin at the bottom.
 */
function kernelOf(gpu: Gpu, source: string, weight: Tensor, bias: Tensor, first: number, count: number): Kernel {
  const [outputs, inputs] = weight.shape;
  const layers = Math.ceil(count / 4);
  const size: Size = [2 + 72 * layers, Math.ceil(outputs / 8)];
  const texels = new Float32Array(4 * size[0] * size[1]);
  for (let output = 0; output < outputs; output++) {
    const start = 4 * size[0] * (output >> 3);
    texels[start + output % 8] = bias.values[output];
    for (let input = 0; input < count; input++) {
      for (let tap = 0; tap < 9; tap++) {
        const turn = 3 * (input >> 2) + 2 - Math.floor(tap / 3);
        const texel = 2 + 24 * turn + 12 * (output >> 2 & 1) + 4 * (tap % 3) + input % 4;
        texels[start + 4 * texel + output % 4] = weight.values[9 * (inputs * output + first + input) + tap];
      }
    }
  }
  const weights = gpu.texture({ label: "denoiser's weights", size, format: "rgba32f" });
  weights.upload(texels);
  return { source, weights, layers };
}

export class Network {
  /** By layer. */
  readonly #kernels = new Map<string, Kernel[]>();

  private constructor(readonly gpu: Gpu, tensors: Map<string, Tensor>) {
    const channelsOf = (name: string): number => tensors.get(`${name}.bias`)?.shape[0] ?? INPUT_CHANNELS;
    for (const [index, { name, joins }] of LAYERS.entries()) {
      const [weight, bias] = ["weight", "bias"].map((part) => tensors.get(`${name}.${part}`)!);
      const before = LAYERS[index - 1]?.name ?? INPUT;
      const kernels = [kernelOf(gpu, before, weight, bias, 0, channelsOf(before))];
      if (joins) kernels.push(kernelOf(gpu, joins, weight, bias, channelsOf(before), channelsOf(joins)));
      this.#kernels.set(name, kernels);
    }
  }

  static async load(gpu: Gpu): Promise<Network> {
    return new Network(gpu, await readWeights());
  }

  /**
   * Denoises a region of a picture, to just the values that it has in the whole. `fill` writes the input, and `take`
   * reads the result. `pause` is awaited between dispatches.
   */
  async run(
    { dispatch }: PassContext,
    region: Region,
    size: Size,
    { fill, take, pause }: { fill(input: Features): void; take(result: Features): void; pause(): Promise<void> },
  ): Promise<void> {
    const regions = regionsFor(region, size);
    const held = new Map<string, Features>();
    const make = (name: string, layers: number): Features => {
      const { x, y, width, height } = regions.get(name)!;
      const texture = this.gpu.texture({ label: "denoiser", size: [width, height], format: "rgba32f", layers });
      return held.getOrInsert(name, { texture, corner: [x, y] });
    };
    try {
      fill(make(INPUT, 3));
      for (const { name, pools, joins } of LAYERS) {
        const kernels = this.#kernels.get(name)!;
        const [, rows] = kernels[0].weights.descriptor.size;
        const { texture: uResult, corner: uResultCorner } = make(name, 2 * rows);
        const [width, height] = uResult.descriptor.size.map((side) => pools ? 2 * side : side);
        for (const [turn, { source, weights: uWeights, layers: uSourceLayers }] of kernels.entries()) {
          const { texture: uSource, corner: uSourceCorner } = held.get(source)!;
          const values = { uSource, uSourceCorner, uSourceLayers, uResult, uResultCorner, uWeights };
          const switches = {
            uEnlarges: Number(joins !== undefined && turn === 0),
            uPools: Number(pools === true),
            uIsFirst: Number(turn === 0),
            uIsLast: Number(turn === kernels.length - 1),
          };
          for (let uRow = 0; uRow < rows; uRow++) {
            dispatch(CONVOLVE, [Math.ceil(width / 4), Math.ceil(height / 2)], { ...values, ...switches, uRow });
            await pause();
          }
          if (source === joins || !LAYERS.some(({ joins }) => joins === source)) uSource.dispose();
        }
      }
      take(held.get(LAYERS.at(-1)!.name)!);
    } finally {
      for (const { texture } of held.values()) texture.dispose();
    }
  }
}

// The table by which directions are drawn from the environment, in proportion to their light.
import type { Gpu, GpuTexture, PassContext, UniformValue } from "../../../../plugin.ts";
import { SKY_SURVEY } from "../shaders.ts";
import { turnOf } from "./materials.ts";
import { Tables } from "./table.ts";

/** lights.glsl searches a table of this size. */
const WIDTH = 1024;
const HEIGHT = 512;

const sineOf = (row: number): number => Math.sin(Math.PI * (row + 0.5) / HEIGHT);

/** Fills a start and a size for each weight. Sizes are differences of the rounded starts, as the shader draws them. */
export function writeShares(weights: ArrayLike<number>, table: Float32Array, at: number, stride: number): number {
  let total = 0;
  for (let index = 0; index < weights.length; index++) total += weights[index];
  for (let index = 0, sum = 0, start = 0; index < weights.length; index++, at += stride) {
    const end = Math.fround(total > 0 ? (sum += weights[index]) / total : (index + 1) / weights.length);
    table[at] = start;
    table[at + 1] = end - start;
    start = end;
  }
  return total;
}

function sharesOf(brightness: Float32Array): { shares: Float32Array; mean: number } {
  const rowAt = (row: number): Float32Array => brightness.subarray(WIDTH * row, WIDTH * (row + 1));
  let mean = 0;
  for (let row = 0; row < HEIGHT; row++) {
    mean += rowAt(row).reduce((sum, value) => sum + value) * sineOf(row) * Math.PI / (2 * WIDTH * HEIGHT);
  }
  // Bounces find even light well enough, so this leans to what stands out, as Karlík and others propose.
  for (let at = 0; at < brightness.length; at++) {
    brightness[at] = Math.max(brightness[at] - mean / 2, brightness[at] / 4);
  }
  const shares = new Float32Array(4 * WIDTH * HEIGHT);
  const rows = Array.from(
    { length: HEIGHT },
    (_, row) => writeShares(rowAt(row), shares, 4 * WIDTH * row, 4) * sineOf(row),
  );
  writeShares(rows, shares, 2, 4 * WIDTH);
  for (let at = 2; at < shares.length; at += 4) {
    const first = at - at % (4 * WIDTH) + 2;
    shares[at] = shares[first];
    shares[at + 1] = shares[first + 1];
  }
  return { shares, mean };
}

export interface SkyLight {
  values: Record<string, UniformValue>;
  /** Its mean radiance. */
  mean: number;
}

/** It keeps the table of the latest panorama. */
export class Sky {
  readonly #tables: Tables;
  #known: { panorama: GpuTexture; shares: GpuTexture; mean: number } | undefined;

  constructor(gpu: Gpu) {
    this.#tables = new Tables(gpu);
  }

  /** Gives nothing if there is no light from all around. */
  async read(context: PassContext): Promise<SkyLight | undefined> {
    const { environment } = context.view;
    if (!environment) return undefined;
    const panorama = await context.texture(environment.source!);
    const uSky = { texture: panorama, sampling: { wrapU: "repeat", mipmaps: "none" } } as const;
    if (this.#known?.panorama !== panorama) this.#survey(context, panorama);
    const { shares, mean } = this.#known!;
    const { rotation, intensity } = environment;
    const values = { uSky, uSkyShares: shares, uEnvironmentSettings: [...turnOf(rotation), intensity, 0] };
    return mean * intensity > 0 ? { values, mean: mean * intensity } : undefined;
  }

  #survey({ dispatch }: PassContext, panorama: GpuTexture): void {
    this.#known = undefined;
    this.#tables[Symbol.dispose]();
    const brightness = new Float32Array(WIDTH * HEIGHT);
    const buffer = this.#tables.gpu.buffer();
    buffer.write(brightness);
    const uSky = { texture: panorama, sampling: { wrapU: "repeat", mipmaps: "nearest" } } as const;
    dispatch(SKY_SURVEY, [WIDTH, HEIGHT], { uSky, uSize: [WIDTH, HEIGHT], Brightness: buffer });
    buffer.read(brightness);
    buffer.dispose();
    const { shares, mean } = sharesOf(brightness);
    this.#known = { panorama, shares: this.#tables.add("sky shares", shares, WIDTH), mean };
  }
}

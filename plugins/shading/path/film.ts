// The sums of a picture's samples, and the choice of the pixels that need more.
import type { Gpu, GpuBuffer, GpuTexture, PassContext, Size } from "../../../plugin.ts";
import { roomFor, Tables } from "./scene/table.ts";
import { NOISE, PIXELS } from "./shaders.ts";

/** Some pixels, as pixels.glsl lists them. */
export interface PixelList {
  table: GpuTexture;
  count: number;
}

export class Film implements Disposable {
  readonly sums: Record<"uSums" | "uHalves" | "uCounts", GpuTexture>;
  /** What the denoiser is told of the surfaces. */
  readonly guides: Record<"uAlbedos" | "uNormals", GpuTexture>;
  /** What the ground has summed, if there is one. */
  readonly caught: GpuTexture | undefined;
  readonly allPixels: PixelList;
  /** The pixels that are still being sampled, and how many samples each of them has. */
  pixels: PixelList;
  samples = 0;
  readonly #gpu: Gpu;
  readonly #tables: Tables;
  /** The table that the next list of noisy pixels goes in. */
  #spare: GpuTexture | undefined;
  readonly #noise: GpuBuffer;
  readonly #kept: GpuBuffer;

  constructor(gpu: Gpu, { drawScene, dispatch }: PassContext, readonly size: Size, withGround: boolean) {
    this.#gpu = gpu;
    const tables = this.#tables = new Tables(gpu);
    const blank = (label: string, format: "rgba32f" | "r32f" = "rgba32f"): GpuTexture => {
      const color = tables.keep(gpu.texture({ label, size, format }));
      drawScene({ output: "raw", color, filter: () => false });
      return color;
    };
    this.sums = { uSums: blank("sums"), uHalves: blank("halves"), uCounts: blank("counts", "r32f") };
    this.guides = { uAlbedos: blank("albedos"), uNormals: blank("normals") };
    this.caught = withGround ? blank("caught shadow") : undefined;
    this.pixels = this.allPixels = { table: this.#newTable(), count: size[0] * size[1] };
    dispatch(PIXELS, size, { uSize: size, uListed: this.allPixels.table });
    this.#noise = gpu.buffer();
    this.#kept = gpu.buffer();
  }

  #newTable(): GpuTexture {
    const rows = roomFor(this.size[0] * this.size[1]) / roomFor(1);
    return this.#tables.keep(this.#gpu.texture({ label: "pixels", size: [roomFor(1), rows], format: "r32ui" }));
  }

  /** Keeps the pixels around which the square of the error is above `uTolerated`. Only their count is read back. */
  keepNoisy(dispatch: PassContext["dispatch"], uTolerated: number): void {
    const { table: uPixels, count: uCount } = this.pixels;
    const [Noise, Kept] = [this.#noise, this.#kept];
    Noise.reserve(4 * this.allPixels.count);
    dispatch(NOISE, this.size, { ...this.sums, uAlbedos: this.guides.uAlbedos, Noise });

    const uListed = this.#spare ?? this.#newTable();
    const kept = new Uint32Array(1);
    Kept.write(kept);
    const values = { uSize: this.size, uPixels, uCount, uTolerated, uListed, Noise, Kept };
    dispatch(PIXELS, [roomFor(1), roomFor(uCount) / roomFor(1)], values, { keywords: ["NOISY"] });
    Kept.read(kept);
    this.#spare = this.pixels === this.allPixels ? undefined : uPixels;
    this.pixels = { table: uListed, count: kept[0] };
  }

  [Symbol.dispose](): void {
    this.#tables[Symbol.dispose]();
    this.#noise.dispose();
    this.#kept.dispose();
  }
}

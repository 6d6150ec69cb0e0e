// The sums of a picture's samples, and the choice of the pixels that need more.
import type { Gpu, GpuBuffer, GpuTexture, PassContext, Size } from "../../../plugin.ts";
import { roomFor, Tables } from "./scene/table.ts";
import { NOISE } from "./shaders.ts";

/** Pixels are listed in squares of this side, so that rays which run together start together. */
const TILE = 4;
/** A pixel's noise is judged over this many on each side, since its own two halves may agree by chance. */
const NEIGHBOURS = 2;

/** Each entry is `y << 16 | x`. */
function allPixels([width, height]: Size): Uint32Array {
  const pixels = new Uint32Array(width * height);
  let count = 0;
  for (let bottom = 0; bottom < height; bottom += TILE) {
    for (let x = 0; x < width; x++) {
      for (let y = bottom; y < Math.min(height, bottom + TILE); y++) pixels[count++] = y << 16 | x;
    }
  }
  return pixels;
}

export class Film implements Disposable {
  readonly sums: Record<"uSums" | "uHalves" | "uCounts", GpuTexture>;
  /** What the denoiser is told of the surfaces. */
  readonly guides: Record<"uAlbedos" | "uNormals", GpuTexture>;
  /** What the ground has summed, if there is one. */
  readonly caught: GpuTexture | undefined;
  /** The pixels that are still being sampled, and how many samples each of them has. */
  pixels: Uint32Array;
  samples = 0;
  readonly #tables: Tables;
  readonly #list: GpuTexture;
  readonly #noise: GpuBuffer;

  constructor(gpu: Gpu, { drawScene }: PassContext, readonly size: Size, withGround: boolean) {
    const tables = this.#tables = new Tables(gpu);
    const blank = (label: string, format: "rgba32f" | "r32f" = "rgba32f"): GpuTexture => {
      const color = tables.keep(gpu.texture({ label, size, format }));
      drawScene({ output: "raw", color, filter: () => false });
      return color;
    };
    this.sums = { uSums: blank("sums"), uHalves: blank("halves"), uCounts: blank("counts", "r32f") };
    this.guides = { uAlbedos: blank("albedos"), uNormals: blank("normals") };
    this.caught = withGround ? blank("caught shadow") : undefined;
    this.pixels = allPixels(size);
    const rows = roomFor(this.pixels.length) / roomFor(1);
    this.#list = tables.keep(gpu.texture({ label: "pixels", size: [roomFor(1), rows], format: "r32ui" }));
    this.#noise = gpu.buffer();
  }

  /** Gives a table of some pixels, which lasts until the next call. */
  list(pixels: Uint32Array = allPixels(this.size)): GpuTexture {
    const padded = new Uint32Array(roomFor(this.size[0] * this.size[1]));
    padded.set(pixels);
    this.#list.upload(padded);
    return this.#list;
  }

  /** Keeps the pixels around which the square of the error is above `tolerated`. */
  keepNoisy(dispatch: PassContext["dispatch"], tolerated: number): void {
    const [width, height] = this.size;
    const noise = new Float32Array(width * height);
    if (this.#noise.byteLength === 0) this.#noise.write(noise);
    dispatch(NOISE, this.size, { ...this.sums, uAlbedos: this.guides.uAlbedos, Noise: this.#noise });
    this.#noise.read(noise);
    this.pixels = this.pixels.filter((pixel) => {
      const x = pixel & 0xffff;
      const y = pixel >>> 16;
      let sum = 0;
      let count = 0;
      for (let row = Math.max(0, y - NEIGHBOURS); row <= Math.min(height - 1, y + NEIGHBOURS); row++) {
        for (let column = Math.max(0, x - NEIGHBOURS); column <= Math.min(width - 1, x + NEIGHBOURS); column++) {
          sum += noise[row * width + column];
          count++;
        }
      }
      return sum > tolerated * count;
    });
  }

  [Symbol.dispose](): void {
    this.#tables[Symbol.dispose]();
    this.#noise.dispose();
  }
}

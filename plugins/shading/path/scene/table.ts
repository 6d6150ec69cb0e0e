import type { Gpu, GpuTexture } from "../../../../plugin.ts";

/** common.glsl's `cell` finds an entry. */
const WIDTH = 4096;

/** Makes an array with room for whole rows of a table. */
export const roomFor = (texels: number, width = WIDTH): number => Math.max(1, Math.ceil(texels / width)) * width;

/** Textures that last until what they describe changes. Shaders read lists from them, faster than from buffers on a CPU. */
export class Tables implements Disposable {
  readonly #textures: GpuTexture[] = [];

  constructor(readonly gpu: Gpu) {}

  /** `data` has four values for each texel, and fills whole rows. */
  add(label: string, data: Float32Array | Uint32Array, width = WIDTH): GpuTexture {
    const format = data instanceof Float32Array ? "rgba32f" : "rgba32ui";
    const texture = this.keep(this.gpu.texture({ label, size: [width, data.length / 4 / width], format }));
    texture.upload(data);
    return texture;
  }

  keep(texture: GpuTexture): GpuTexture {
    this.#textures.push(texture);
    return texture;
  }

  [Symbol.dispose](): void {
    for (const texture of this.#textures.splice(0)) texture.dispose();
  }
}

import type { GlTexture, TextureDescriptor } from "../../../gpu/texture.ts";

interface Target {
  texture: GlTexture;
  key: string;
  holders: number;
  usedLately: boolean;
}

/** Lends textures to passes. One is lent again as soon as nobody holds it, and deleted after a frame without use. */
export class TargetPool {
  readonly #create: (descriptor: TextureDescriptor) => GlTexture;
  readonly #targets = new Map<unknown, Target>();

  constructor(create: (descriptor: TextureDescriptor) => GlTexture) {
    this.#create = create;
  }

  /** The borrower is its first holder. */
  borrow(descriptor: TextureDescriptor): GlTexture {
    const { size, format, layers, mipmaps = false, samples = 1 } = descriptor;
    const key = [size, format, layers, mipmaps, samples].join();
    const target = this.#targets.values().find((target) => target.key === key && target.holders === 0) ??
      { texture: this.#create(descriptor), key, holders: 0, usedLately: true };
    this.#targets.set(target.texture, Object.assign(target, { holders: 1, usedLately: true }));
    target.texture.descriptor.label = descriptor.label;
    return target.texture;
  }

  /** Counts holders of a value, if it is one of the pool's textures. */
  hold(value: unknown, change: number): void {
    const target = this.#targets.get((value as { texture?: unknown } | undefined)?.texture ?? value);
    if (target) target.holders += change;
  }

  /** Deletes what nobody holds or has borrowed since the last call. */
  trim(): void {
    for (const target of this.#targets.values()) {
      if (!target.usedLately && target.holders === 0) {
        target.texture.dispose();
        this.#targets.delete(target.texture);
      }
      target.usedLately = false;
    }
  }

  /** Takes everything back, whether or not the frame ran to its end. */
  endFrame(): void {
    for (const target of this.#targets.values()) target.holders = 0;
    this.trim();
  }
}

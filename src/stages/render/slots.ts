import { sameNumbers, type Size } from "../../base/math.ts";
import type { SlotTile, SwapChainProducer } from "../../channel/swap_chain.ts";
import { GlBuffer } from "../../gpu/buffer.ts";
import type { Context } from "../../gpu/context.ts";
import { GlTexture, type TextureDescriptor } from "../../gpu/texture.ts";

/** What fills a slot. The consumer has given the slot up, so whatever no longer fits may be replaced. */
export interface Slot {
  textures(descriptors: TextureDescriptor[]): GlTexture[];
  buffer(): GlBuffer;
  /** Set it if the first texture is left with its bottom row first. */
  bottomUp?: boolean;
  /** Set it if the textures hold only part of the frame. */
  tile?: SlotTile;
}

/** The producer's end of a swap chain, with the GL objects that its slots hold. */
export class Slots {
  readonly #context: Context;
  readonly #chain: SwapChainProducer;
  readonly #textures = new Map<number, GlTexture[]>();
  readonly #buffers = new Map<number, GlBuffer>();

  constructor(context: Context, chain: SwapChainProducer) {
    this.#context = context;
    this.#chain = chain;
  }

  /**
   * Publishes what `fill` gives. If that fails the slot is published empty, so that the consumer stays in step. Gives
   * undefined once the chain is closed.
   */
  async publish(frame: number, fill: (slot: Slot) => Promise<Iterable<{ name: number }>>): Promise<Slot | undefined> {
    const index = await this.#chain.acquire();
    if (index === undefined) return undefined;
    let attachments: number[] = [];
    let [width, height]: Size = [0, 0];
    const slot: Slot = {
      textures: (descriptors) => {
        [width, height] = descriptors[0].size;
        return this.#furnish(index, descriptors);
      },
      buffer: () => this.#buffers.getOrInsertComputed(index, () => new GlBuffer(this.#context, "stream")),
    };
    try {
      attachments = Array.from(await fill(slot), ({ name }) => name);
    } finally {
      this.#chain.publish(index, { frame, width, height, attachments, bottomUp: slot.bottomUp, tile: slot.tile });
    }
    return slot;
  }

  #furnish(index: number, descriptors: TextureDescriptor[]): GlTexture[] {
    const held = this.#textures.getOrInsert(index, []);
    const spare = new Set(held);
    const textures = descriptors.map(({ label, size, format }) => {
      const fitting = spare.values().find(({ descriptor }) =>
        descriptor.format === format && sameNumbers(descriptor.size, size)
      );
      if (fitting) spare.delete(fitting);
      else held.push(GlTexture.create(this.#context, { label, size, format }));
      return fitting ?? held.at(-1)!;
    });
    for (const texture of spare) texture.dispose();
    this.#textures.set(index, textures);
    return textures;
  }
}

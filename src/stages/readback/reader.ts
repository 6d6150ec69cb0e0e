import { GL, gl } from "../../../ffi/gl.ts";
import { BacklotError } from "../../base/errors.ts";
import type { HeldSlot, SwapChainConsumer } from "../../channel/swap_chain.ts";
import { type BufferRead, type Channels, type ReadRequest, SAMPLE_ARRAYS, type Samples } from "../../data/output.ts";
import { free } from "../../data/transfer.ts";
import type { Context } from "../../gpu/context.ts";
import { Framebuffer } from "../../gpu/framebuffer.ts";
import { PixelBuffer, readNow, readPart } from "../../gpu/pixel_buffer.ts";
import type { Packing, Picture } from "../../plugin/sinks.ts";
import type { OpenFiles } from "./open_files.ts";
import { Packer } from "./packer.ts";

/** How many frames may be between their copy and their sinks. It bounds memory however slow a sink is. */
const RING_SIZE = 3;

type PictureRead = ReadRequest & { packing?: Packing };

interface Copy {
  array: Samples;
  /** Whether it is a buffer's memory, which the next frame will reuse. */
  mapped: boolean;
  /** Whether it has a fourth channel that was not asked for. */
  padded?: boolean;
  packed?: boolean;
}

function withoutPadding({ array: padded }: Copy): Copy {
  const array = new Float32Array(padded.length / 4 * 3);
  for (let to = 0, from = 0; to < array.length; from++) for (let i = 0; i < 3; i++) array[to++] = padded[from++];
  return { array, mapped: false };
}

/** The ring of pixel buffers. Each place in it has a buffer for every read of one frame. */
export class Reader {
  readonly #context: Context;
  readonly #chain: SwapChainConsumer;
  readonly #files: OpenFiles;
  readonly #framebuffer: Framebuffer;
  readonly #packer: Packer;
  readonly #ring: PixelBuffer[][] = Array.from({ length: RING_SIZE }, () => []);
  readonly #free = [...this.#ring];
  #onFree: (() => void) | undefined;

  constructor(context: Context, chain: SwapChainConsumer, files: OpenFiles) {
    this.#context = context;
    this.#chain = chain;
    this.#files = files;
    this.#packer = new Packer(context);
    this.#framebuffer = new Framebuffer(context);
    gl.glBindFramebuffer(GL.READ_FRAMEBUFFER, this.#framebuffer.name);
  }

  /** Waits for a place in the ring. The one freed last is taken, so that buffers are made only as they are needed. */
  async reserve(): Promise<PixelBuffer[]> {
    if (this.#free.length === 0) await new Promise<void>((resolve) => this.#onFree = resolve);
    return this.#free.pop()!;
  }

  /** Adds what each file's sink would have the device do. llvmpipe would be slower than the sink itself. */
  async withPackings(reads: (ReadRequest | BufferRead)[]): Promise<(PictureRead | BufferRead)[]> {
    if (this.#context.software) return reads;
    return await Promise.all(reads.map(async (read) => {
      if ("bytes" in read || read.file === undefined) return read;
      return { ...read, packing: await this.#files.packingOf(read.file) };
    }));
  }

  /**
   * Starts the copies and frees the slot at once. `taken` settles once the frame's last slot is given back. `arrays` has
   * one that the caller will own for each read with no file.
   */
  read(
    slot: HeldSlot,
    frame: number,
    reads: (ReadRequest | BufferRead)[],
    buffers: PixelBuffer[],
  ): { taken?: Promise<unknown>; arrays: Promise<(Samples | undefined)[]> } {
    const copied = slot.tile ? this.#assemble(slot, reads as ReadRequest[]) : this.#copy(slot, frame, reads, buffers);
    return { taken: slot.tile && Promise.allSettled([copied]), arrays: this.#deliver(copied, reads, buffers) };
  }

  async #deliver(
    copied: Promise<Copy[]>,
    reads: (ReadRequest | BufferRead)[],
    buffers: PixelBuffer[],
  ): Promise<(Samples | undefined)[]> {
    // Each file is told in this same turn, which keeps its frames in order and ahead of its closing.
    const deliveries = reads.map(async (read, index) => {
      if ("bytes" in read || read.file === undefined) {
        const { array, mapped } = (await copied)[index];
        return mapped ? array.slice() : array;
      }
      const { file, region: { width, height }, channels, type } = read;
      const pictureOf = ({ array: data, packed }: Copy): Picture => ({ width, height, channels, type, data, packed });
      await this.#files.write(file, copied.then((copies) => pictureOf(copies[index])));
      // A large picture goes now, and not when the collector gets to it.
      const { array, mapped } = (await copied)[index];
      if (!mapped) free(array);
    });
    await Promise.allSettled([copied, ...deliveries]);
    for (const buffer of buffers) buffer.recycle();
    this.#free.push(buffers);
    this.#onFree?.();
    return await Promise.all(deliveries);
  }

  dispose(): void {
    for (const buffer of this.#ring.flat()) buffer.dispose();
  }

  /** Puts a frame together from its tiles. It waits for the frames before to be written, so one such is held at a time. */
  async #assemble(first: HeldSlot, reads: ReadRequest[]): Promise<Copy[]> {
    while (this.#free.length < RING_SIZE - 1) await new Promise<void>((resolve) => this.#onFree = resolve);
    let arrays: Samples[] | undefined;
    let failure: unknown;
    // Whatever fails, every slot of the frame is taken, or the next frame would get them.
    for (let slot: HeldSlot | undefined = first; slot; slot = await this.#chain.acquire()) {
      try {
        if (slot.attachments.length === 0) throw new BacklotError("INTERNAL", "the frame was not drawn");
        arrays ??= reads.map(({ region, type, channels }) =>
          new SAMPLE_ARRAYS[type](region.width * region.height * channels.length)
        );
        reads.forEach((read, index) => this.#copyTile(slot!, read, arrays![index]));
        this.#context.checkErrors("reading a tile back");
      } catch (error) {
        failure ??= error;
      }
      gl.glNamedFramebufferTexture(this.#framebuffer.name, GL.COLOR_ATTACHMENT0, 0, 0);
      this.#chain.release(slot);
      if (slot.tile?.last === false) continue;
      if (failure) throw failure;
      return arrays!.map((array) => ({ array, mapped: false }));
    }
    throw new BacklotError("DISPOSED", "the renderer was closed");
  }

  #copyTile({ attachments, height: rows, bottomUp, tile }: HeldSlot, read: ReadRequest, into: Samples): void {
    const { left, top, region: own } = tile!;
    const { region: wanted, attachment } = read;
    const x = Math.max(own.x, wanted.x);
    const y = Math.max(own.y, wanted.y);
    const width = Math.min(own.x + own.width, wanted.x + wanted.width) - x;
    const height = Math.min(own.y + own.height, wanted.y + wanted.height) - y;
    if (width <= 0 || height <= 0) return;
    gl.glNamedFramebufferTexture(this.#framebuffer.name, GL.COLOR_ATTACHMENT0, attachments[attachment], 0);
    const invert = bottomUp === true && attachment === 0;
    const start = ((y - wanted.y) * wanted.width + x - wanted.x) * read.channels.length;
    const region = { x: x - left, y: invert ? rows - (y - top) - height : y - top, width, height };
    readPart(region, read, invert, into.subarray(start), wanted.width);
  }

  async #copy(
    slot: HeldSlot,
    frame: number,
    reads: (ReadRequest | BufferRead)[],
    buffers: PixelBuffer[],
  ): Promise<Copy[]> {
    let copies: Copy[];
    try {
      if (slot.frame !== frame) throw new BacklotError("INTERNAL", `frame ${slot.frame} came in place of ${frame}`);
      // The render Worker tells the caller why.
      if (slot.attachments.length === 0) throw new BacklotError("INTERNAL", "the frame was not drawn");
      copies = reads.map((read, index) => {
        const buffer = buffers[index] ??= new PixelBuffer(this.#context);
        return "bytes" in read
          ? { array: buffer.copy(slot.attachments[0], read.bytes), mapped: true }
          : this.#copyPicture(slot, read, buffer);
      });
    } finally {
      gl.glNamedFramebufferTexture(this.#framebuffer.name, GL.COLOR_ATTACHMENT0, 0, 0);
      this.#chain.release(slot);
    }
    this.#context.checkErrors("reading a frame back");
    if (copies.some(({ mapped }) => mapped)) await this.#context.waitForFence(this.#context.insertFence());
    return copies.map((copy) => copy.padded ? withoutPadding(copy) : copy);
  }

  #copyPicture({ attachments, height, bottomUp }: HeldSlot, read: PictureRead, buffer: PixelBuffer): Copy {
    gl.glNamedFramebufferTexture(this.#framebuffer.name, GL.COLOR_ATTACHMENT0, attachments[read.attachment], 0);
    const invert = bottomUp === true && read.attachment === 0;
    const region = invert ? { ...read.region, y: height - read.region.y - read.region.height } : read.region;
    if (read.packing) {
      const array = this.#packer.pack(attachments[read.attachment], region, invert, read.packing, buffer);
      return { array, mapped: true, packed: true };
    }
    const { software } = this.#context;
    if (software && read.file === undefined) return { array: readNow(region, read, invert), mapped: false };
    // A GPU has no format of three floats, so its driver would wait for the picture and convert it on the CPU.
    const padded = !software && read.type === "float32" && read.channels.length === 3;
    const format = padded ? { ...read, channels: `${read.channels}a` as Channels } : read;
    return { array: buffer.read(region, format, invert), mapped: true, padded };
  }
}

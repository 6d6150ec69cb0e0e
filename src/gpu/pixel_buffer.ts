import { GL, gl } from "../../ffi/gl.ts";
import { BacklotError } from "../base/errors.ts";
import { type PixelFormat, type Region, SAMPLE_ARRAYS, type Samples } from "../data/output.ts";
import type { Context } from "./context.ts";

const CHANNELS = { rgba: GL.RGBA, rgb: GL.RGB, bgra: GL.BGRA, bgr: GL.BGR, rg: GL.RG, r: GL.RED };
const TYPES = { uint8: GL.UNSIGNED_BYTE, uint16: GL.UNSIGNED_SHORT, uint32: GL.UNSIGNED_INT, float32: GL.FLOAT };
const MAPPED = GL.MAP_READ_BIT | GL.MAP_PERSISTENT_BIT | GL.MAP_COHERENT_BIT;

/** Of MESA_pack_invert. */
const PACK_INVERT = 0x8758;

function readPixels(
  { x, y, width, height }: Region,
  { channels, type }: PixelFormat,
  into: Samples | null,
  invert: boolean,
): void {
  if (invert) gl.glPixelStorei(PACK_INVERT, 1);
  gl.glReadPixels(x, y, width, height, type === "uint32" ? GL.RED_INTEGER : CHANNELS[channels], TYPES[type], into);
  if (invert) gl.glPixelStorei(PACK_INVERT, 0);
}

/** Copies from the bound read framebuffer into a new array, and waits. In software a buffer would gain nothing. */
export function readNow(region: Region, format: PixelFormat, invert: boolean): Samples {
  const array = new SAMPLE_ARRAYS[format.type](region.width * region.height * format.channels.length);
  readPixels(region, format, array, invert);
  return array;
}

/** The same into part of a larger picture, whose rows are `width` long. `into` begins at the first pixel to fill. */
export function readPart(region: Region, format: PixelFormat, invert: boolean, into: Samples, width: number): void {
  gl.glPixelStorei(GL.PACK_ROW_LENGTH, width);
  readPixels(region, format, into, invert);
  gl.glPixelStorei(GL.PACK_ROW_LENGTH, 0);
}

/** A persistently mapped buffer that pixels are copied into without waiting. It grows to fit. */
export class PixelBuffer {
  readonly #context: Context;
  #name = 0;
  #address: Deno.PointerValue = null;
  #capacity = 0;
  #view: ArrayBuffer | undefined;

  constructor(context: Context) {
    this.#context = context;
  }

  /**
   * Starts a copy from the bound read framebuffer. The array is the mapped memory itself: it holds the pixels once a
   * later fence has signalled, and is emptied by `recycle`.
   */
  read(region: Region, { channels, type }: PixelFormat, invert: boolean): Samples {
    const bytes = region.width * region.height * channels.length * SAMPLE_ARRAYS[type].BYTES_PER_ELEMENT;
    if (bytes > this.#capacity) this.#allocate(bytes);
    gl.glBindBuffer(GL.PIXEL_PACK_BUFFER, this.#name);
    readPixels(region, { channels, type }, null, invert);
    gl.glBindBuffer(GL.PIXEL_PACK_BUFFER, 0);
    this.#view = Deno.UnsafePointerView.getArrayBuffer(this.#address!, bytes);
    return new SAMPLE_ARRAYS[type](this.#view);
  }

  /** Likewise starts a copy of another buffer. */
  copy(source: number, bytes: number): Samples {
    if (bytes > this.#capacity) this.#allocate(bytes);
    // Binding it is what makes another context's writes visible here.
    gl.glBindBuffer(GL.COPY_READ_BUFFER, source);
    gl.glCopyNamedBufferSubData(source, this.#name, 0n, 0n, BigInt(bytes));
    gl.glBindBuffer(GL.COPY_READ_BUFFER, 0);
    return new Uint8Array(this.#view = Deno.UnsafePointerView.getArrayBuffer(this.#address!, bytes));
  }

  /** Likewise has a shader write it, as the storage buffer at binding 0. */
  fill(bytes: number, run: () => void): Uint8Array {
    const wholeWords = 4 * Math.ceil(bytes / 4);
    if (wholeWords > this.#capacity) this.#allocate(wholeWords);
    gl.glBindBufferBase(GL.SHADER_STORAGE_BUFFER, 0, this.#name);
    run();
    gl.glBindBufferBase(GL.SHADER_STORAGE_BUFFER, 0, 0);
    return new Uint8Array(this.#view = Deno.UnsafePointerView.getArrayBuffer(this.#address!, bytes));
  }

  /** Detaches the last array, since touching mapped memory after its buffer has gone is a crash. */
  recycle(): void {
    if (this.#view && !this.#view.detached) this.#view.transfer(0);
    this.#view = undefined;
  }

  dispose(): void {
    this.recycle();
    if (this.#name !== 0) this.#context.delete("buffer", this.#name);
    this.#name = this.#capacity = 0;
  }

  #allocate(bytes: number): void {
    this.dispose();
    this.#name = this.#context.create("buffer", (cell) => gl.glCreateBuffers(1, cell));
    gl.glNamedBufferStorage(this.#name, BigInt(bytes), null, MAPPED | GL.CLIENT_STORAGE_BIT);
    this.#address = gl.glMapNamedBufferRange(this.#name, 0n, BigInt(bytes), MAPPED);
    this.#context.checkErrors(`making a readback buffer of ${bytes} bytes`);
    if (!this.#address) throw new BacklotError("GL_ERROR", `a readback buffer of ${bytes} bytes could not be mapped`);
    this.#capacity = bytes;
  }
}

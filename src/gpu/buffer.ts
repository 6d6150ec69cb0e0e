import { GL, gl } from "../../ffi/gl.ts";
import { BacklotError, checkArgument } from "../base/errors.ts";
import type { Context } from "./context.ts";

/** A block of device memory, which a shader reads as a storage buffer. */
export interface GpuBuffer {
  /** Its size. */
  readonly byteLength: number;
  /** Replaces its contents and size. Draws already issued keep what they had. */
  write(data: ArrayBufferView): void;
  /** Gives it a size, and zeros. */
  reset(bytes: number): void;
  /** Gives it a size, for a shader to fill. What it holds is undefined. */
  reserve(bytes: number): void;
  /** Fills an array from its start, once the device has done what was issued. */
  read(into: ArrayBufferView): void;
  /** Deletes it. Whatever is not deleted goes when the renderer closes. */
  dispose(): void;
}

/** AMD and Intel keep a stream in system memory, which suits only what is written once and read once. */
const USAGES = { static: GL.STATIC_DRAW, stream: GL.STREAM_DRAW, storage: GL.DYNAMIC_COPY };

export class GlBuffer implements GpuBuffer {
  byteLength = 0;
  readonly #context: Context;
  readonly #usage: number;
  #name: number;

  constructor(context: Context, usage: keyof typeof USAGES) {
    this.#context = context;
    this.#usage = USAGES[usage];
    this.#name = context.create("buffer", (cell) => gl.glCreateBuffers(1, cell));
  }

  static holding(context: Context, data: ArrayBufferView): GlBuffer {
    const buffer = new GlBuffer(context, "static");
    buffer.write(data);
    return buffer;
  }

  get name(): number {
    if (this.#name === 0) throw new BacklotError("DISPOSED", "a buffer is used after its disposal");
    return this.#name;
  }

  write(data: ArrayBufferView): void {
    this.byteLength = data.byteLength;
    gl.glNamedBufferData(this.name, BigInt(data.byteLength), data as Uint8Array, this.#usage);
  }

  read(into: ArrayBufferView): void {
    checkArgument(
      into.byteLength <= this.byteLength,
      `a buffer of ${this.byteLength} bytes cannot fill ${into.byteLength}`,
    );
    // Any shader may have written it, and not only a dispatched one.
    gl.glMemoryBarrier(GL.BUFFER_UPDATE_BARRIER_BIT);
    gl.glGetNamedBufferSubData(this.name, 0n, BigInt(into.byteLength), into as Uint8Array);
  }

  reset(bytes: number): void {
    this.reserve(bytes);
    gl.glMemoryBarrier(GL.BUFFER_UPDATE_BARRIER_BIT);
    gl.glClearNamedBufferData(this.name, GL.R32UI, GL.RED_INTEGER, GL.UNSIGNED_INT, null);
  }

  reserve(bytes: number): void {
    if (this.byteLength !== bytes) gl.glNamedBufferData(this.name, BigInt(this.byteLength = bytes), null, this.#usage);
  }

  /** Becomes a copy of part of another. */
  copy(source: GlBuffer, offset: number, bytes: number): void {
    if (this.byteLength !== bytes) this.reset(bytes);
    gl.glCopyNamedBufferSubData(source.name, this.name, BigInt(offset), 0n, BigInt(bytes));
  }

  dispose(): void {
    if (this.#name !== 0) this.#context.delete("buffer", this.#name);
    this.#name = 0;
  }
}

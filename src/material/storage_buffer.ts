import { checkArgument } from "../base/errors.ts";
import { quote } from "../base/names.ts";
import { bytesIn } from "../base/npy.ts";
import { Resource } from "../base/resource.ts";

const WORD_BYTES = 4;

const bytesOf = (data: ArrayBufferView): Uint8Array => bytesIn(data).slice();

/**
 * Memory on the device, which shaders read and write and meshes can be drawn from. Each renderer has its own copy,
 * which starts as the data given here; `renderer.read` brings it back.
 *
 * ```ts
 * const positions = new StorageBuffer(new Float32Array(4 * 1000));
 * ```
 */
export class StorageBuffer extends Resource {
  /** Names it in messages. */
  readonly name: string;
  /** Its size, which never changes. */
  readonly byteLength: number;
  #data: Uint8Array | undefined;

  /** Copies an array, or takes a number of bytes that start as zero. */
  constructor(data: ArrayBufferView | number, name = "buffer") {
    super();
    this.name = name;
    this.byteLength = typeof data === "number" ? data : data?.byteLength;
    checkArgument(
      this.byteLength > 0 && this.byteLength % WORD_BYTES === 0,
      "a buffer takes a typed array or a size, in whole 4-byte words",
    );
    if (typeof data !== "number") this.#data = bytesOf(data);
  }

  /** What was last given, and not what shaders have made of it. To be read only. */
  get data(): Uint8Array | undefined {
    return this.#data;
  }

  /** Replaces all of it, for the calls made from now on. */
  update(data: ArrayBufferView): void {
    checkArgument(
      data.byteLength === this.byteLength,
      `${quote(this.name)} holds ${this.byteLength} bytes, not ${data.byteLength}`,
    );
    this.#data = bytesOf(data);
  }
}

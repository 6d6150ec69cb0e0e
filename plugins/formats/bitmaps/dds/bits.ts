/** Reads a block's fields from its lowest bit up. */
export class Bits {
  readonly #bytes: Uint8Array;
  #position = 0;
  readonly #start: number;

  constructor(bytes: Uint8Array, start: number) {
    this.#bytes = bytes;
    this.#start = start;
  }

  /** Up to 8 bits. */
  read(count: number): number {
    const at = this.#start + (this.#position >> 3);
    const shift = this.#position & 7;
    this.#position += count;
    return (this.#bytes[at] | (shift + count > 8 ? this.#bytes[at + 1] << 8 : 0)) >> shift & (1 << count) - 1;
  }
}

/** Repeats a value's high bits below it, to fill a byte. It must have at least four. */
export const toByte = (value: number, width: number): number => value << 8 - width | value >> 2 * width - 8;

/** How BC6H and BC7 go between two endpoints, in 64ths. */
export function blend(from: number, to: number, index: number, indexBits: number): number {
  const weight = 64 * index / ((1 << indexBits) - 1) + 0.5 | 0;
  return (64 - weight) * from + weight * to + 32 >> 6;
}

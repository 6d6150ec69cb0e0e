/** Numbers things as they are met, so that a key can be made of which objects they are. */
export class Ids {
  readonly #ids = new Map<unknown, number>();

  of(thing: unknown): number {
    return this.#ids.getOrInsert(thing, this.#ids.size);
  }

  /** Alike for plain data that is alike, and that holds the very same typed arrays. */
  keyOf(data: unknown): string {
    return JSON.stringify(data, (_, value) => ArrayBuffer.isView(value) ? `#${this.of(value)}` : value);
  }
}

import type { LoadContext } from "../../../plugin.ts";

/** The part of a load's context that counts memory. */
export type Budget = Pick<LoadContext, "reserve">;

type Numbers = Float64Array | Float32Array | Uint32Array;

interface ArrayType<Items> {
  new (length: number): Items;
  BYTES_PER_ELEMENT: number;
}

/** An index that points at nothing. */
export const NONE = 0xffffffff;

/** A typed array that counts towards the limit on geometry. */
export function allocate<Items>(type: ArrayType<Items>, length: number, budget: Budget): Items {
  budget.reserve(length * type.BYTES_PER_ELEMENT);
  return new type(length);
}

/** A typed array that grows as numbers are read, so that its size never rests on what a file claims. */
export class List<Items extends Numbers> {
  length = 0;
  #items: Items;
  readonly #type: ArrayType<Items>;
  readonly #budget: Budget;

  constructor(type: ArrayType<Items>, budget: Budget) {
    this.#type = type;
    this.#budget = budget;
    this.#items = new type(0);
  }

  push(value: number): void {
    if (this.length === this.#items.length) this.#grow();
    this.#items[this.length++] = value;
  }

  /** Fills it up to a length. A list of what few entries have stays empty until the first of them. */
  pad(length: number, value: number): void {
    while (this.length < length) this.push(value);
  }

  /** Valid until the next push. */
  view(): Items {
    return this.#items.subarray(0, this.length) as Items;
  }

  #grow(): void {
    const added = Math.max(16, this.length >> 1);
    this.#budget.reserve(added * this.#type.BYTES_PER_ELEMENT);
    const items = new this.#type(this.length + added);
    items.set(this.#items);
    this.#items = items;
  }
}

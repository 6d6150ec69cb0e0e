import type { LoadContext } from "../../../plugin.ts";

/** The part of a load's context that counts memory. */
export type Budget = Pick<LoadContext, "reserve">;

/** A class of typed array, such as `Float32Array`. */
export interface ArrayType<Items> {
  /** Makes one of zeros. */
  new (length: number): Items;
  /** The size of one entry. */
  BYTES_PER_ELEMENT: number;
}

/** An index that points at nothing. */
export const NO_INDEX = 0xffffffff;

/** A typed array that counts towards the limit on geometry. */
export function allocate<Items>(type: ArrayType<Items>, length: number, budget: Budget): Items {
  budget.reserve(length * type.BYTES_PER_ELEMENT);
  return new type(length);
}

/** A typed array that grows as numbers are read, so that its size never rests on what a file claims. */
export class NumberList<Items extends Float64Array | Float32Array | Uint32Array> {
  /** How many numbers it holds. */
  length = 0;
  #items: Items;
  readonly #type: ArrayType<Items>;
  readonly #budget: Budget;

  /** Makes an empty list, whose growth counts towards the limit on geometry. */
  constructor(type: ArrayType<Items>, budget: Budget) {
    this.#type = type;
    this.#budget = budget;
    this.#items = new type(0);
  }

  /** Adds a number at the end. */
  push(value: number): void {
    if (this.length === this.#items.length) this.#grow();
    this.#items[this.length++] = value;
  }

  /** Fills it up to a length. A list of what few entries have stays empty until the first of them. */
  pad(length: number, value: number): void {
    while (this.length < length) this.push(value);
  }

  /** Its numbers, valid until the next push. */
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

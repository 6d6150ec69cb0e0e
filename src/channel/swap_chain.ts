// Hands finished frames from the thread that draws them to the one that uses them.
// A slot goes free → drawing → published → held → free by atomic steps, with a fence in each direction.
// The fences are inserted and awaited here and nowhere else: llvmpipe hides a missing one, so no picture would tell.
import { BacklotError } from "../base/errors.ts";
import type { Region } from "../data/output.ts";
import { Signal, SIGNAL_WORDS } from "./signal.ts";

/** The calling thread's context, as far as ordering it against others goes. */
export interface Fences {
  /** Marks the commands so far, and submits them. */
  insertFence(): number;
  /** Settles once the commands before the fence have finished. Each fence is awaited exactly once. */
  waitForFence(fence: number): Promise<void>;
}

/** `queue` delivers every frame in order. `latest` delivers the newest, and the producer never waits for a slot. */
export type SwapPolicy = "queue" | "latest";

/** What a slot holds. Its attachments are GL texture names, which belong to the producer. */
export interface SlotContents {
  frame: number;
  width: number;
  height: number;
  attachments: number[];
  /** Whether the first of them has its bottom row first, which the reader then puts right. */
  bottomUp?: boolean;
  /** Present if it holds only part of its frame. The others follow, up to the last or to an empty one. */
  tile?: SlotTile;
}

export interface SlotTile {
  /** Where the slot's top left corner lies in the picture. */
  left: number;
  top: number;
  /** The pixels of the picture that it gives, which leave out its margins. */
  region: Region;
  last: boolean;
}

export interface HeldSlot extends SlotContents {
  index: number;
}

export interface SwapChainMemory {
  memory: SharedArrayBuffer;
  policy: SwapPolicy;
}

export const MAX_ATTACHMENTS = 32;

// A slot's words. STATE holds one of the states below or, while published, the positive sequence number: a claim
// then fails if the slot has been drawn again since it was chosen.
const STATE = 0;
const FENCE = 1;
const FRAME = 2;
const WIDTH = 3;
const HEIGHT = 4;
const BOTTOM_UP = 5;
const TILE = 6;
const ATTACHMENT_COUNT = 13;
const ATTACHMENTS = 14;
const SLOT_WORDS = ATTACHMENTS + MAX_ATTACHMENTS;
const FREE = 0n;
const DRAWING = -1n;
const HELD = -2n;
const HEADER_BYTES = SIGNAL_WORDS * Int32Array.BYTES_PER_ELEMENT;

/** Three slots let one be drawn and one wait while the consumer holds the third. */
export function createSwapChain(policy: SwapPolicy, slots = 3): SwapChainMemory {
  return { policy, memory: new SharedArrayBuffer(HEADER_BYTES + slots * SLOT_WORDS * BigInt64Array.BYTES_PER_ELEMENT) };
}

export function closeSwapChain({ memory }: SwapChainMemory): void {
  new Signal(memory).close();
}

abstract class SwapChainEnd {
  protected readonly signal: Signal;
  protected readonly policy: SwapPolicy;
  protected readonly slots: BigInt64Array[] = [];
  readonly #fences: Fences;

  constructor({ memory, policy }: SwapChainMemory, fences: Fences) {
    this.signal = new Signal(memory);
    this.policy = policy;
    this.#fences = fences;
    const words = new BigInt64Array(memory, HEADER_BYTES);
    for (let at = 0; at < words.length; at += SLOT_WORDS) this.slots.push(words.subarray(at, at + SLOT_WORDS));
  }

  /** Takes the slot that `choose` picks by the states, then waits out the fence that its last user left. */
  protected async claim(as: bigint, choose: (states: bigint[]) => number): Promise<number | undefined> {
    const index = await this.signal.until(() => {
      for (;;) {
        const states = this.#states();
        const chosen = choose(states);
        if (chosen < 0) return undefined;
        if (Atomics.compareExchange(this.slots[chosen], STATE, states[chosen], as) === states[chosen]) return chosen;
      }
    });
    if (index === undefined) return undefined;
    const fence = Number(Atomics.exchange(this.slots[index], FENCE, 0n));
    if (fence !== 0) await this.#fences.waitForFence(fence);
    return index;
  }

  /** Fences this context's use of a slot that it holds as `from`, and gives the slot up as `to`. */
  protected handOver(index: number, from: bigint, to: bigint): void {
    const slot = this.slots[index];
    if (Atomics.load(slot, STATE) !== from) throw new BacklotError("INTERNAL", `swap chain slot ${index} is not held`);
    Atomics.store(slot, FENCE, BigInt(this.#fences.insertFence()));
    Atomics.store(slot, STATE, to);
    this.signal.notify();
  }

  /** The states at one instant. A single scan could miss frame n and see n + 1, so it takes two that agree. */
  #states(): bigint[] {
    for (let previous: bigint[] = [];;) {
      const states = this.slots.map((slot) => Atomics.load(slot, STATE));
      if (states.every((state, index) => state === previous[index])) return states;
      previous = states;
    }
  }
}

function tileWords(tile: SlotTile | undefined): number[] {
  const { x = 0, y = 0, width = 0, height = 0 } = tile?.region ?? {};
  return [tile?.left ?? 0, tile?.top ?? 0, x, y, width, height, Number(tile?.last ?? 0)];
}

function tileOf([left, top, x, y, width, height, last]: number[]): Pick<SlotContents, "tile"> {
  return width > 0 ? { tile: { left, top, region: { x, y, width, height }, last: last !== 0 } } : {};
}

/** The indices of published slots, oldest first. */
function published(states: bigint[]): number[] {
  return [...states.keys()].filter((index) => states[index] > 0n).sort((a, b) => Number(states[a] - states[b]));
}

export class SwapChainProducer extends SwapChainEnd {
  #sequence = 0n;

  /** A slot that the consumer has finished with, on the GPU too; undefined once the chain is closed. */
  acquire(): Promise<number | undefined> {
    return this.claim(DRAWING, (states) => {
      const free = states.indexOf(FREE);
      return free >= 0 || this.policy === "queue" ? free : published(states)[0] ?? -1;
    });
  }

  publish(index: number, { frame, width, height, attachments, bottomUp, tile }: SlotContents): void {
    this.slots[index].set(
      [frame, width, height, Number(!!bottomUp), ...tileWords(tile), attachments.length, ...attachments].map(BigInt),
      FRAME,
    );
    this.handOver(index, DRAWING, ++this.#sequence);
  }
}

export class SwapChainConsumer extends SwapChainEnd {
  /** Under `latest`, frames that were passed over stay published until the producer takes them back. */
  #lastSequence = 0n;

  /** A frame that is finished, on the GPU too; undefined once the chain is closed. Bind its textures afresh. */
  async acquire(): Promise<HeldSlot | undefined> {
    let sequence = 0n;
    const index = await this.claim(HELD, (states) => {
      const unseen = published(states).filter((index) => states[index] > this.#lastSequence);
      const chosen = unseen.at(this.policy === "queue" ? 0 : -1) ?? -1;
      sequence = states[chosen];
      return chosen;
    });
    if (index === undefined) return undefined;
    this.#lastSequence = sequence;
    const words = Array.from(this.slots[index], Number);
    const attachments = words.slice(ATTACHMENTS, ATTACHMENTS + words[ATTACHMENT_COUNT]);
    return {
      index,
      frame: words[FRAME],
      width: words[WIDTH],
      height: words[HEIGHT],
      bottomUp: words[BOTTOM_UP] !== 0,
      attachments,
      ...tileOf(words.slice(TILE)),
    };
  }

  /** Call it once the commands that read the slot are issued; they need not have finished. */
  release({ index }: HeldSlot): void {
    this.handOver(index, HELD, FREE);
  }
}

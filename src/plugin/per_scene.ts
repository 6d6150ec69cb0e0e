// What a pass keeps from frame to frame. It lives on the render Worker.
import type { View } from "./graph.ts";

/** A batch has three inputs under way, and a cross-fade two scenes of each. */
const MOST_KEPT = 6;
/** A scene that has not come for this many drawings is taken to be done. */
const LONGEST_WAIT = 256;

interface Entry<Value> {
  value?: Value;
  usedAt: number;
  /** Whether it has come more than once, or has an open shutter. */
  goesOn: boolean;
}

/**
 * Holds one value for each of the scenes whose frames take turns, so that they do not undo each other's work. That of a
 * still goes as soon as another scene comes.
 */
export class PerScene<Value extends Disposable> {
  /** The one that came longest ago is first. */
  readonly #entries = new Map<number, Entry<Value>>();
  readonly #make: () => Value;
  #drawings = 0;

  /** `make` gives an empty value. */
  constructor(make: () => Value) {
    this.#make = make;
  }

  /** It is good until the next call. */
  of({ scene, pose }: Pick<View, "scene" | "pose">): Value {
    const earlier = this.#entries.get(scene);
    this.#entries.delete(scene);
    this.#drawings++;
    let kept = 1;
    for (const [other, entry] of [...this.#entries].reverse()) {
      const isDone = this.#drawings - entry.usedAt > LONGEST_WAIT;
      if (isDone) this.#entries.delete(other);
      if (!isDone && entry.goesOn && kept++ < MOST_KEPT) continue;
      entry.value?.[Symbol.dispose]();
      entry.value = undefined;
    }
    const value = earlier?.value ?? this.#make();
    this.#entries.set(scene, { value, usedAt: this.#drawings, goesOn: earlier !== undefined || pose !== undefined });
    return value;
  }
}

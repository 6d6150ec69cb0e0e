// The options of a job that a scene gives.
import { parseColor } from "../../../../plugin.ts";
import type { Values } from "../file/script.ts";
import { hasKeys, type Keys, keysIn, valueAt } from "../keys/keys.ts";
import type { Stock } from "./stock.ts";

function isColor(value: unknown): boolean {
  try {
    return Boolean(parseColor(value as string));
  } catch {
    return false;
  }
}

/** No option's keys are names that could pass for colours. */
const holdsColors = ({ keys }: Keys): boolean =>
  keys.some(([, value]) => typeof value === "string") && keys.every(([, value]) => isColor(value));

function valuesAt(value: unknown, time: number): unknown {
  if (hasKeys(value)) return valueAt(value, time, holdsColors(value) ? "color" : "plain");
  if (keysIn(value).length === 0) return value;
  if (Array.isArray(value)) return value.map((item) => valuesAt(item, time));
  return Object.fromEntries(Object.entries(value as Values).map(([key, field]) => [key, valuesAt(field, time)]));
}

export class Look implements Disposable {
  /** The scene's own `duration`. */
  readonly stated: number | undefined;
  /** That, or else the time of its last key. */
  readonly duration: number | undefined;
  readonly keyed: string[];
  readonly #options: Values;
  readonly #stack = new DisposableStack();

  /** `values` may have the scene's `duration` among them. */
  constructor(readonly values: Values, stock: Stock) {
    const { duration, ...options } = values;
    const given = Object.entries(options).filter(([, value]) => value !== undefined);
    const ends = keysIn(options).map(({ keys }) => keys.at(-1)![0]);
    this.stated = duration as number | undefined;
    this.duration = this.stated ?? (ends.length > 0 ? Math.max(...ends) : undefined);
    this.keyed = given.filter(([, value]) => keysIn(value).length > 0).map(([name]) => name);
    this.#options = stock.revive(Object.fromEntries(given), (held) => this.#stack.use(held));
  }

  at(time: number): Values {
    return valuesAt(this.#options, time) as Values;
  }

  [Symbol.dispose](): void {
    this.#stack.dispose();
  }
}

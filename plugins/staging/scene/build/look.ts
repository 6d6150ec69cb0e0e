// The options of a job that a scene or a cut gives, and what a scene says of a film.
import { invalid, parseColor, quote, type SceneLook } from "../../../../plugin.ts";
import type { FetchedCut, Values } from "../file/script.ts";
import type { FetchedFilm } from "../film/fetch.ts";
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

/** With no `duration`, the last shot is given this many seconds unless a key comes after its cut. */
const LAST_SHOT = 3;

export type Cut = Omit<FetchedCut, "look"> & { look: Look };

export class Look implements SceneLook, Disposable {
  /** The scene's own `duration`. */
  readonly stated: number | undefined;
  /** That, or else the time of its last key. */
  readonly duration: number | undefined;
  readonly keyed: string[];
  readonly film: FetchedFilm;
  readonly cuts: Cut[];
  readonly #options: Values;
  readonly #stack = new DisposableStack();

  constructor(readonly values: Values, stock: Stock) {
    const { duration, cuts = [], overlays, font, audio, ...options } = values as
      & Values
      & FetchedFilm
      & { duration?: number; cuts?: FetchedCut[] };
    const late = cuts.find(({ start, through }) => start > duration! || (start === duration && through === undefined));
    if (late) invalid(`${quote(late.path)}: it comes at ${late.start} s, and the "duration" is ${duration}`);
    const given = Object.entries(options).filter(([, value]) => value !== undefined);
    const ends = [
      ...keysIn([options, cuts, overlays]).map(({ keys }) => keys.at(-1)![0]),
      ...(overlays ?? []).flatMap(({ start, end, fade = 0 }) => end ?? (start || fade ? (start ?? 0) + fade : [])),
      ...cuts.map(({ start }) => start),
    ];
    const revive = <Value>(value: Value): Value => stock.revive(value, (held) => this.#stack.use(held));
    this.stated = duration;
    this.duration = duration ?? (ends.length > 0 ? Math.max(...ends) : undefined);
    this.keyed = given.filter(([, value]) => keysIn(value).length > 0).map(([name]) => name);
    this.film = revive({ overlays, font, audio });
    this.cuts = cuts.map((cut) => ({ ...cut, look: this.#stack.use(new Look(cut.look, stock)) }));
    this.#options = revive(Object.fromEntries(given));
  }

  /** How long its scene lasts, given when the last of all keys comes. */
  lengthFor(lastKey: number): number {
    const starts = [...this.cuts, ...this.film.overlays ?? []].map(({ start = -Infinity }) => start);
    return this.stated ?? (starts.includes(lastKey) ? lastKey + LAST_SHOT : lastKey);
  }

  lookAt(time: number): Values {
    return valuesAt(this.#options, time) as Values;
  }

  [Symbol.dispose](): void {
    this.#stack.dispose();
  }
}

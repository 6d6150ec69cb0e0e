// Values that change with time, built up from a file's curves.

/** Some numbers at each time. */
export interface Signal {
  /** Its numbers at a time. */
  at(seconds: number): readonly number[];
  /** The times of the keys of each curve that it follows. None if it is constant. */
  keys: readonly (readonly number[])[];
}

/** How a curve gets from a key to the next. A Bézier's handles have x as a share of the span, and y as a value. */
export type Ease = "linear" | "hold" | "jump" | readonly [x1: number, y1: number, x2: number, y2: number];

/** The seconds that a step takes, since a track cannot mix steps with ramps. */
export const STEP_TIME = 1e-4;

/** A signal that never changes. */
export const constant = (values: readonly number[]): Signal => ({ at: () => values, keys: [] });

/** A function of other signals, which is worked out once if they are all constant. */
export function combine(inputs: Signal[], compute: (...values: (readonly number[])[]) => readonly number[]): Signal {
  const at = (seconds: number): readonly number[] => compute(...inputs.map((input) => input.at(seconds)));
  const keys = inputs.flatMap((input) => input.keys);
  return keys.length > 0 ? { at, keys } : constant(at(0));
}

/** The last key at or before a time, or the first, and the share of the way from it to the next. */
export function locate(times: readonly number[], seconds: number): [key: number, share: number] {
  let low = 0;
  let high = times.length;
  while (high - low > 1) {
    const middle = low + high >> 1;
    if (times[middle] <= seconds) low = middle;
    else high = middle;
  }
  const inside = high < times.length && seconds > times[low];
  return [low, inside ? (seconds - times[low]) / (times[high] - times[low]) : 0];
}

const bezier = (a: number, b: number, c: number, d: number, t: number): number =>
  (1 - t) ** 2 * ((1 - t) * a + 3 * t * b) + t * t * (3 * (1 - t) * c + t * d);

function eased(from: number, to: number, ease: Ease, share: number): number {
  if (typeof ease === "string") return ease === "hold" ? from : ease === "jump" ? to : from + share * (to - from);
  const [x1, y1, x2, y2] = ease;
  let t = share;
  if (Math.abs(x1 - 1 / 3) + Math.abs(x2 - 2 / 3) > 1e-3) {
    t = 0.5;
    for (let step = 0.25; step > 1e-7; step /= 2) t += bezier(0, x1, x2, 1, t) < share ? step : -step;
  }
  return bezier(from, y1, y2, to, t);
}

/** The times of some keys, with one more at the other end of each step. */
export function withSteps(times: readonly number[], easeOf: (key: number) => Ease): number[] {
  const all = [...times];
  for (let key = 0; key + 1 < times.length; key++) {
    const ease = easeOf(key);
    if (ease === "hold") all.push(times[key + 1] - STEP_TIME);
    if (ease === "jump") all.push(times[key] + STEP_TIME);
  }
  return all;
}

/** One number through some keys, of which there is at least one. It holds its first and last values. */
export function curve(times: readonly number[], values: ArrayLike<number>, easeOf: (key: number) => Ease): Signal {
  const isLevel = (key: number): boolean => {
    const ease = key + 1 < times.length ? easeOf(key) : "hold";
    return values[key] === values[0] && (typeof ease === "string" || (ease[1] === values[0] && ease[3] === values[0]));
  };
  if (times.every((_, key) => isLevel(key))) return constant([values[0]]);
  return {
    keys: [withSteps(times, easeOf)],
    at(seconds) {
      const [key, share] = locate(times, seconds);
      return [share > 0 ? eased(values[key], values[key + 1], easeOf(key), share) : values[key]];
    },
  };
}

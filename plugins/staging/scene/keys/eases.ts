// How far a value has gone from one key to the next, by how far the time has.
type Easing = (t: number) => number;

/** CSS's `cubic-bezier()`: a curve from (0, 0) to (1, 1), whose x is the time. */
export function cubicBezier([x1, y1, x2, y2]: readonly number[]): Easing {
  const at = (s: number, first: number, second: number): number =>
    3 * (1 - s) * s * ((1 - s) * first + s * second) + s ** 3;
  return (t) => {
    let low = 0;
    let high = 1;
    for (let round = 0; round < 48; round++) {
      const middle = (low + high) / 2;
      if (at(middle, x1, x2) < t) low = middle;
      else high = middle;
    }
    return at(low, y1, y2);
  };
}

/** A tenth past the end. */
const OVERSHOOT = 1.70158;

/** Parabolas, each half as long as the one before, of which the first is only the falling half. */
function bounceOut(t: number): number {
  const time = 2.75 * t;
  const [middle, half] =
    [[0, 1], [1.5, 0.5], [2.25, 0.25], [2.625, 0.125]].find(([middle, half]) => time <= middle + half) ?? [time, 0];
  return 1 - half ** 2 + (time - middle) ** 2;
}

/** Each starts gently. They are those of Penner 2002, "Motion, Tweening, and Easing". */
const FAMILIES: Record<string, Easing> = {
  sine: (t) => 1 - Math.cos(t * Math.PI / 2),
  quad: (t) => t ** 2,
  cubic: (t) => t ** 3,
  quart: (t) => t ** 4,
  expo: (t) => (2 ** (10 * t) - 1) / 1023,
  circ: (t) => 1 - Math.sqrt(1 - t * t),
  back: (t) => t * t * ((OVERSHOOT + 1) * t - OVERSHOOT),
  elastic: (t) => (2 ** (10 * t) - 1) / 1023 * Math.cos((1 - t) * 2 * Math.PI / 0.3),
  bounce: (t) => 1 - bounceOut(1 - t),
};

function formsOf([name, start]: [string, Easing]): [string, Easing][] {
  return [
    [`${name}-in`, start],
    [`${name}-out`, (t) => 1 - start(1 - t)],
    [`${name}-in-out`, (t) => t < 0.5 ? start(2 * t) / 2 : 1 - start(2 - 2 * t) / 2],
  ];
}

export const EASINGS: Readonly<Record<string, Easing>> = {
  "linear": (t) => t,
  "step": () => 0,
  "ease": cubicBezier([0.25, 0.1, 0.25, 1]),
  "ease-in": cubicBezier([0.42, 0, 1, 1]),
  "ease-out": cubicBezier([0, 0, 0.58, 1]),
  "ease-in-out": cubicBezier([0.42, 0, 0.58, 1]),
  ...Object.fromEntries(Object.entries(FAMILIES).flatMap(formsOf)),
};

/** `"smooth"` is no easing but a spline, which passes through the keys without stopping. */
export const EASES: readonly string[] = ["smooth", ...Object.keys(EASINGS)];

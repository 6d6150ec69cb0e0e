// A few thousand splats stand for a whole cloud, wherever its shape is judged.

export interface Sample {
  position: number[];
  opacity: number;
  /** From the smallest. */
  scales: number[];
}

/** With fewer splats than this, none can be called a stray, and their shape tells nothing. */
export const CROWD = 100;

export const distance = (a: readonly number[], b: readonly number[]): number =>
  Math.hypot(a[0] - b[0], a[1] - b[1], a[2] - b[2]);

export const weightOf = (samples: Sample[]): number => samples.reduce((sum, { opacity }) => sum + opacity, 0);

/** The value below which a part of the opacity lies. */
export function quantile(samples: Sample[], part: number, measure: (sample: Sample) => number): number {
  let left = part * weightOf(samples);
  const sorted = samples.map((sample) => [measure(sample), sample.opacity]).sort((a, b) => a[0] - b[0]);
  return (sorted.find(([, opacity]) => (left -= opacity) <= 0) ?? sorted.at(-1)!)[0];
}

/** The median along each axis. */
export const medianOf = (samples: Sample[]): number[] =>
  [0, 1, 2].map((axis) => quantile(samples, 0.5, ({ position }) => position[axis]));

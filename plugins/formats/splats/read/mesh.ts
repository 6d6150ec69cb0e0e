// The mesh that stands for a cloud: the canvas that shows it, the discs that cast its shadow, and its outline.
import { Box, type MeshData } from "../../../../plugin.ts";
import { CANVAS_VERTICES } from "../shader.ts";

export interface Sample {
  position: number[];
  opacity: number;
  /** From the smallest. */
  scales: number[];
}

/** With fewer splats than this, none can be called a stray. */
const CROWD = 100;
/** The body holds at least this part of the opacity, and ends at the first shell round it that holds next to none. */
const CORE = 0.8;
const SHELL = 1.25;
const SPARSE_SHELL = 0.015;
/** A splat floats if the cells round its own hold less than this part of the body. */
const CELLS = 12;
const SPARSE_CELLS = 0.002;
/** In the body's radii. The near plane is set by the bounds, so they must not follow a stray to any distance. */
const FURTHEST = 30;

const distance = (a: readonly number[], b: readonly number[]): number =>
  Math.hypot(a[0] - b[0], a[1] - b[1], a[2] - b[2]);
const weightOf = (samples: Sample[]): number => samples.reduce((sum, { opacity }) => sum + opacity, 0);

/** The value below which a part of the opacity lies. */
function quantile(samples: Sample[], part: number, measure: (sample: Sample) => number): number {
  let left = part * weightOf(samples);
  const sorted = samples.map((sample) => [measure(sample), sample.opacity]).sort((a, b) => a[0] - b[0]);
  return (sorted.find(([, opacity]) => (left -= opacity) <= 0) ?? sorted.at(-1)!)[0];
}

function withoutLoners(samples: Sample[], middle: number[], radius: number): Sample[] {
  const side = 2 * CELLS + 3;
  const weights = new Float64Array(side ** 3);
  const cells = samples.map(({ position }) =>
    position.reduce((cell, value, i) => side * cell + Math.round(CELLS * (value - middle[i]) / radius) + CELLS + 1, 0)
  );
  cells.forEach((cell, i) => weights[cell] += samples[i].opacity);
  const around = [-1, 0, 1].flatMap((x, _, steps) => steps.flatMap((y) => steps.map((z) => (x * side + y) * side + z)));
  const least = SPARSE_CELLS * weightOf(samples);
  const kept = samples.filter((_, i) => around.reduce((sum, step) => sum + weights[cells[i] + step], 0) >= least);
  return weightOf(kept) > CORE * weightOf(samples) ? kept : samples;
}

/** Leaves out the floaters, and the far background of a capture. */
function bodyOf(samples: Sample[]): Sample[] {
  if (samples.length < CROWD) return samples;
  const middle = [0, 1, 2].map((axis) => quantile(samples, 0.5, ({ position }) => position[axis]));
  const reachOf = ({ position }: Sample): number => distance(position, middle);
  const within = (radius: number): Sample[] => samples.filter((sample) => reachOf(sample) <= radius);
  const least = SPARSE_SHELL * weightOf(samples);
  let radius = quantile(samples, CORE, reachOf);
  if (radius === 0) return samples;
  while (weightOf(within(SHELL * radius)) - weightOf(within(radius)) >= least) radius *= SHELL;
  return withoutLoners(within(SHELL * radius), middle, SHELL * radius);
}

/** Points two deviations out from each splat. The haze of a few large ones does not count. */
function outlineOf(body: Sample[]): Float32Array {
  const largest = body.length < CROWD ? Infinity : quantile(body, 0.75, ({ scales }) => scales[2]);
  const outline = new Float32Array(18 * body.length);
  body.forEach(({ position, scales }, index) => {
    for (let side = 0, at = 18 * index; side < 6; side++, at += 3) {
      outline.set(position, at);
      outline[at + (side >> 1)] += (side & 1 ? 2 : -2) * Math.min(scales[2], largest);
    }
  });
  return outline;
}

/** `min` and `max` hold all `count` splats, of which the samples are some. */
export function meshFor(samples: Sample[], min: number[], max: number[], count: number): MeshData {
  const body = bodyOf(samples);
  const outline = outlineOf(body);
  const { center, size } = Box.around(outline);
  const radius = Math.hypot(...size) / 2;
  // Blended meshes are sorted by the middle of their bounds, so that is kept at the body's.
  const reach = center.map((at, i) => Math.min(Math.max(max[i] - at, at - min[i]), FURTHEST * radius));
  const vertices = CANVAS_VERTICES + 3 * body.length;
  const positions = new Float32Array(3 * vertices);
  const discRadius = new Float32Array(vertices);
  for (let i = 0; i < 3 * CANVAS_VERTICES; i++) positions[i] = center[i % 3] + (i % 6 < 3 ? -1 : 1) * reach[i % 3];
  // Each disc hides as much light as the splats that it was drawn from, but is not much wider than the gaps.
  const share = count / samples.length;
  const widest = 4 * radius / Math.sqrt(body.length);
  body.forEach(({ position, opacity, scales }, index) => {
    for (let vertex = CANVAS_VERTICES + 3 * index, corner = 0; corner < 3; corner++, vertex++) {
      positions.set(position, 3 * vertex);
      discRadius[vertex] = Math.min(Math.sqrt(2 * share * opacity * scales[1] * scales[2]), widest);
    }
  });
  return { positions, attributes: { discRadius }, outline };
}

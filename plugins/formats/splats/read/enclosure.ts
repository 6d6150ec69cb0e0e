// Finds the subject of a capture that holds its own room or sky.
import { Box } from "../../../../plugin.ts";
import { CROWD, distance, medianOf, quantile, type Sample, weightOf } from "./samples.ts";

/** The subject holds at least this part of the opacity, and so does the shell. */
const LEAST_SUBJECT = 0.05;
const LEAST_SHELL = 0.05;
/** The clearing round a subject reaches this many of its radii. It may hold this much of its weight, as floor. */
const CLEARING = 1.5;
const MOST_IN_CLEARING = 0.55;
/** Radii are tried in steps of this ratio. */
const STEP = 1.15;
/** Directions are told apart by the cells on the faces of a cube, with this many along an edge. */
const CELLS = 3;
const DIRECTIONS = 6 * CELLS ** 2;
/** A shell lies in the directions that hold this much of an even share of it. */
const LEAST_IN_DIRECTION = 0.05;
/**
 * The least part of all directions that a shell lies in, and how many times as large as the subject's its splats are.
 * From a fine detail on an object, the rest lies in half of the directions, as a sky does, but is not nearly as coarse.
 * What is within a hollow object was never seen, so it is coarser than the skin.
 */
const SHELLS = {
  room: { cover: 0.74, coarseness: 0.8 },
  sky: { cover: 0.45, coarseness: 12 },
};
/** The same for the outer part of a cloud that has no clear subject. An object's ends are no coarser than its middle. */
const HAZE = { share: 0.15, cover: 0.5, coarseness: 1.5 };
const SAMPLES_FOR_DENSITY = 512;
const PLACES_TRIED = 64;

/** Every so many of some samples, to give about `count`. */
const thinned = (samples: Sample[], count: number): Sample[] =>
  samples.filter((_, index) => index % Math.ceil(samples.length / count) === 0);

/** The place round which enough splats for a subject lie closest, wherever that is in the room. */
function densestPlace(samples: Sample[]): number[] {
  const some = thinned(samples, SAMPLES_FOR_DENSITY);
  const places = thinned(some, PLACES_TRIED).map(({ position }) => position);
  const radii = places.map((place) => quantile(some, LEAST_SUBJECT, ({ position }) => distance(position, place)));
  return places[radii.indexOf(Math.min(...radii))];
}

const middleOf = (samples: Sample[]): number[] => [...Box.around(samples.flatMap(({ position }) => position)).center];

function directionOf(position: number[], middle: number[]): number {
  const offset = position.map((value, axis) => value - middle[axis]);
  const lengths = offset.map(Math.abs);
  const axis = lengths.indexOf(Math.max(...lengths));
  const cellAlong = (other: number): number =>
    Math.min(CELLS - 1, Math.floor(CELLS * (1 + offset[other % 3] / lengths[axis]) / 2));
  const face = 2 * axis + Number(offset[axis] > 0);
  return (face * CELLS + cellAlong(axis + 1)) * CELLS + cellAlong(axis + 2);
}

function coverOf(shell: Sample[], middle: number[]): number {
  const weights = new Float64Array(DIRECTIONS);
  for (const { position, opacity } of shell) weights[directionOf(position, middle)] += opacity;
  const least = LEAST_IN_DIRECTION * weightOf(shell) / DIRECTIONS;
  return weights.filter((weight) => weight >= least).length / DIRECTIONS;
}

const grainOf = (samples: Sample[]): number => quantile(samples, 0.5, ({ scales }) => scales[2]);

function encloses(shell: Sample[], subject: Sample[]): boolean {
  const cover = coverOf(shell, middleOf(subject));
  const coarseness = grainOf(shell) / grainOf(subject);
  return Object.values(SHELLS).some((least) => cover >= least.cover && coarseness >= least.coarseness);
}

/** The splats within the emptiest clearing that has a shell round it, if there is one. */
function withinClearing(samples: Sample[], middle: number[]): Sample[] | undefined {
  const reaches = samples.map(({ position }) => distance(position, middle));
  const between = (near: number, far: number): Sample[] =>
    samples.filter((_, index) => reaches[index] >= near && reaches[index] < far);
  const reachOf = ({ position }: Sample): number => distance(position, middle);
  const widest = quantile(samples, 1 - LEAST_SHELL, reachOf) / CLEARING;
  let subject: Sample[] | undefined;
  let leastClutter = MOST_IN_CLEARING;
  for (let radius = STEP * quantile(samples, LEAST_SUBJECT, reachOf); radius > 0 && radius < widest; radius *= STEP) {
    const inner = between(0, radius);
    const clutter = weightOf(between(radius, CLEARING * radius)) / weightOf(inner);
    if (clutter >= leastClutter || inner.length < CROWD / 2) continue;
    if (!encloses(between(CLEARING * radius, Infinity), inner)) continue;
    subject = inner;
    leastClutter = clutter;
  }
  return subject;
}

/** Whether a cloud's outer part is a coarse haze all round it, as in a room that was captured from within. */
export function isWithinHaze(samples: Sample[]): boolean {
  if (samples.length < CROWD) return false;
  const middle = medianOf(samples);
  const reachOf = ({ position }: Sample): number => distance(position, middle);
  const edge = quantile(samples, 1 - HAZE.share, reachOf);
  const inner = samples.filter((sample) => reachOf(sample) <= edge);
  const outer = samples.filter((sample) => reachOf(sample) > edge);
  if (outer.length === 0) return false;
  return coverOf(outer, middle) >= HAZE.cover && grainOf(outer) >= HAZE.coarseness * grainOf(inner);
}

/** The splats that stand clear within a shell of others, or undefined if the cloud is not like that. */
export function enclosedSubject(samples: Sample[]): Sample[] | undefined {
  if (samples.length < CROWD) return undefined;
  const found = withinClearing(samples, densestPlace(samples)) ?? withinClearing(samples, medianOf(samples));
  if (!found) return undefined;
  // The densest place may lie at the subject's edge, from where a clearing takes in more of the room.
  return withinClearing(samples, middleOf(found)) ?? found;
}

// Cuts a flat outline into triangles. Ear clipping slows down far faster than an outline grows, so a long one is first
// split along diagonals into short ones.
import earcut from "earcut";
import { BacklotError } from "../../../plugin.ts";

/** An outline of up to this many corners is clipped whole. */
const MOST_CLIPPED = 4096;
/** A longer one is split into parts of up to this many. */
const MOST_IN_PART = 512;
/** Splitting may look at each corner this many times. */
const PASSES = 4096;
/** A diagonal is taken at once if it splits off this share of the corners, and otherwise the best of some tries is. */
const FAIR_SHARE = 1 / 8;
const TRIES = 16;
/** Steps of this share of a ring spread over it evenly, whatever pattern it repeats. */
const GOLDEN_STEP = (Math.sqrt(5) - 1) / 2;

/** Corners in order, with the inside to their left. */
type Ring = number[];

/** Positive if three corners of an outline run anticlockwise. */
export function turn(outline: number[], a: number, b: number, c: number): number {
  return (outline[2 * b] - outline[2 * a]) * (outline[2 * c + 1] - outline[2 * a + 1]) -
    (outline[2 * b + 1] - outline[2 * a + 1]) * (outline[2 * c] - outline[2 * a]);
}

class Splitter {
  readonly #outline: number[];
  #effortLeft: number;
  #tries = 0;

  constructor(outline: number[]) {
    this.#outline = outline;
    this.#effortLeft = PASSES * outline.length / 2;
  }

  /** The corners from `start` to `end`, turned round if need be, and without any that repeats the one before. */
  ring(start: number, end: number, isHole: boolean): Ring {
    const outline = this.#outline;
    const ring: Ring = [];
    for (let corner = start, before = end - 1; corner < end; before = corner++) {
      const moves = outline[2 * corner] !== outline[2 * before] || outline[2 * corner + 1] !== outline[2 * before + 1];
      if (moves) ring.push(corner);
    }
    let area = 0;
    for (let corner = start + 2; corner < end; corner++) area += turn(outline, start, corner - 1, corner);
    return area < 0 === isHole ? ring : ring.reverse();
  }

  /** One ring, in which a slit leads to each hole. From left to right, no slit can cross a hole that is yet to come. */
  joined(outer: Ring, holes: Ring[]): Ring {
    const xOf = (corner: number): number => this.#outline[2 * corner];
    const fromLeft = holes.filter(({ length }) => length > 2).map((hole) => {
      const first = hole.reduce((best, corner, place) => xOf(corner) < xOf(hole[best]) ? place : best, 0);
      return hole.slice(first).concat(hole.slice(0, first + 1));
    });
    let ring = outer;
    for (const hole of fromLeft.sort((a, b) => xOf(a[0]) - xOf(b[0]))) {
      const place = this.#seenFrom(hole[0], -1, 0, ring);
      if (place !== undefined) ring = ring.slice(0, place + 1).concat(hole, ring.slice(place));
    }
    return ring;
  }

  /** Short rings that together cover a long one. */
  *parts(whole: Ring): Generator<Ring> {
    for (const pending = [whole]; pending.length > 0;) {
      const ring = pending.pop()!;
      if (ring.length <= MOST_IN_PART) {
        yield ring;
        continue;
      }
      const [first, last] = this.#diagonalOf(ring);
      pending.push(ring.slice(first, last + 1), ring.slice(last).concat(ring.slice(0, first + 1)));
    }
  }

  /** The places in a ring of two corners that see each other, as far apart as is quickly found. */
  #diagonalOf(ring: Ring): [first: number, last: number] {
    let best: [number, number] = [0, 0];
    let bestSpan = 1;
    for (let tried = 0; bestSpan < 2 || (tried < TRIES && bestSpan < FAIR_SHARE * ring.length); tried++) {
      const from = Math.floor(ring.length * (this.#tries++ * GOLDEN_STEP % 1));
      const to = this.#seenFrom(ring[from], ...this.#inwardsAt(ring, from), ring) ?? from;
      const span = Math.min(Math.abs(to - from), ring.length - Math.abs(to - from));
      if (span <= bestSpan || !this.#faces(ring, from, ring[to])) continue;
      best = [Math.min(from, to), Math.max(from, to)];
      bestSpan = span;
    }
    return best;
  }

  /** The direction that halves the inner angle of a corner. */
  #inwardsAt(ring: Ring, place: number): [x: number, y: number] {
    const outline = this.#outline;
    let x = 0;
    let y = 0;
    for (const [from, to] of [[ring.at(place - 1)!, ring[place]], [ring[place], ring[(place + 1) % ring.length]]]) {
      const alongX = outline[2 * to] - outline[2 * from];
      const alongY = outline[2 * to + 1] - outline[2 * from + 1];
      const length = Math.hypot(alongX, alongY);
      x -= alongY / length;
      y += alongX / length;
    }
    return [x, y];
  }

  /** Whether a corner lies within the inner angle at a place. It tells apart the two sides of a slit. */
  #faces(ring: Ring, place: number, corner: number): boolean {
    const previous = ring.at(place - 1)!;
    const next = ring[(place + 1) % ring.length];
    const isLeftOfFirst = turn(this.#outline, previous, ring[place], corner) > 0;
    const isLeftOfSecond = turn(this.#outline, ring[place], next, corner) > 0;
    const isConvex = turn(this.#outline, previous, ring[place], next) > 0;
    return isConvex ? isLeftOfFirst && isLeftOfSecond : isLeftOfFirst || isLeftOfSecond;
  }

  /**
   * The place of a corner that another sees, near a direction. That is an end of the first edge that the ray meets or,
   * if corners hide that end, the one of them nearest to the ray. Eberly 2002, "Triangulation by Ear Clipping".
   */
  #seenFrom(eye: number, rayX: number, rayY: number, ring: Ring): number | undefined {
    this.#spend(ring.length);
    const outline = this.#outline;
    const eyeX = outline[2 * eye];
    const eyeY = outline[2 * eye + 1];
    const ahead = (corner: number): number =>
      (outline[2 * corner] - eyeX) * rayX + (outline[2 * corner + 1] - eyeY) * rayY;
    const aside = (corner: number): number =>
      (outline[2 * corner + 1] - eyeY) * rayX - (outline[2 * corner] - eyeX) * rayY;

    let nearest = Infinity;
    let edge: [start: number, end: number] | undefined;
    for (let place = 0, start = ring.at(-1)!; place < ring.length; start = ring[place++]) {
      const end = ring[place];
      const right = aside(start);
      const left = aside(end);
      // Only an edge that runs from the ray's right to its left has its inside towards the eye.
      if (!(right <= 0 && left >= 0 && right < left) || turn(outline, start, end, eye) <= 0) continue;
      const distance = (ahead(start) * left - ahead(end) * right) / (left - right);
      if (distance >= nearest) continue;
      nearest = distance;
      edge = [start, end];
    }
    if (!edge) return undefined;

    const [start, end] = edge;
    const side = ahead(start) > 0 && (aside(start) === 0 || ahead(start) < ahead(end) || ahead(end) <= 0) ? -1 : 1;
    let seen: number | undefined;
    let leastSlope = Infinity;
    for (let place = 0; place < ring.length; place++) {
      const corner = ring[place];
      const slope = side * aside(corner) / ahead(corner);
      if (!(ahead(corner) > 0 && slope >= 0 && slope <= leastSlope)) continue;
      if (turn(outline, start, end, corner) < 0 || !this.#faces(ring, place, eye)) continue;
      if (slope === leastSlope && seen !== undefined && ahead(corner) >= ahead(ring[seen])) continue;
      seen = place;
      leastSlope = slope;
    }
    return seen;
  }

  #spend(effort: number): void {
    this.#effortLeft -= effort;
    if (this.#effortLeft >= 0) return;
    const problem = `a face of ${this.#outline.length / 2} corners has too many holes or crossings to cut up`;
    throw new BacklotError("LIMIT_EXCEEDED", `${problem}. Export the model as triangles.`);
  }
}

/**
 * Three corners for each triangle that covers an outline, in time that grows with its length. `outline` has x and y for
 * each corner and runs anticlockwise. Any holes follow it, and `holes` has the first corner of each.
 */
export function cutOutline(outline: number[], holes: number[] = []): number[] {
  const count = outline.length / 2;
  if (count <= MOST_CLIPPED) return earcut(outline, holes);
  const splitter = new Splitter(outline);
  const ends = [...holes, count];
  const inner = holes.map((start, hole) => splitter.ring(start, ends[hole + 1], true));
  const triangles: number[] = [];
  for (const part of splitter.parts(splitter.joined(splitter.ring(0, ends[0], false), inner))) {
    const flat = part.flatMap((corner) => [outline[2 * corner], outline[2 * corner + 1]]);
    for (const place of earcut(flat)) triangles.push(part[place]);
  }
  return triangles;
}

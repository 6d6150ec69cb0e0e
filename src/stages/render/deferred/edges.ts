// Lays the further groups of the edges' pixels out in a small picture, so that they are shaded densely.
// llvmpipe reads a texture at one mipmap level for each two by two pixels, so each such square holds one kind of group:
// one material at one level.

export const EXTRAS_WIDTH = 64;
/** A kind has five bits of material above five of levels. */
const KINDS = 1024;
const LEVELS = 32;
const SQUARE = 4;
const BAND = 2 * EXTRAS_WIDTH;

export interface EdgeLayout {
  /** For each pixel of the small picture: y, x and the sample that it shades, in 13, 13 and 6 bits. */
  samples: Uint32Array;
  /** For each edge: its y, x and groups as they were listed, and the small picture's pixel for samples 1 to 3. */
  mends: Uint32Array;
  /** Material m has the rows from `rows[m]` up to `rows[m + 1]`. Material 0 is the background. */
  rows: number[];
}

const roundUp = (value: number, step: number): number => step * Math.ceil(value / step);
/** Runs through the small picture square by square. */
const pixelOf = (place: number): number =>
  place - place % BAND + (place % BAND >> 2 << 1) + (place & 1) + (place >> 1 & 1) * EXTRAS_WIDTH;

/** Each edge is two words, as sort.glsl writes them. */
export function layOut(edges: Uint32Array, materials: number): EdgeLayout {
  // Threads list them in any order, and a pixel must not depend on that.
  new BigUint64Array(edges.buffer, edges.byteOffset, edges.length / 2).sort();
  const leads = (at: number, sample: number): boolean => (edges[at] >> 2 * sample - 2 & 3) === sample;
  const kindOf = (at: number, sample: number): number => edges[at + 1] >> 10 * sample - 10 & KINDS - 1;
  const next = new Uint32Array(KINDS);
  for (let at = 0; at < edges.length; at += 2) {
    for (let sample = 1; sample < 4; sample++) if (leads(at, sample)) next[kindOf(at, sample)]++;
  }
  // Nothing is drawn in the first band, so any of its pixels serves the background's groups.
  const rows = [0, 2];
  let end = BAND;
  for (let kind = LEVELS; kind < LEVELS * (materials + 1); kind++) {
    [next[kind], end] = [end, end + roundUp(next[kind], SQUARE)];
    if (kind % LEVELS === LEVELS - 1) rows.push((end = roundUp(end, BAND)) / EXTRAS_WIDTH);
  }

  const samples = new Uint32Array(end);
  const mends = new Uint32Array(2 * edges.length);
  for (let at = 0; at < edges.length; at += 2) {
    mends[2 * at] = edges[at];
    for (let sample = 1; sample < 4; sample++) {
      const kind = kindOf(at, sample);
      if (!leads(at, sample) || kind < LEVELS) continue;
      samples[mends[2 * at + sample] = pixelOf(next[kind]++)] = edges[at] & ~63 | sample;
    }
  }
  return { samples, mends, rows };
}

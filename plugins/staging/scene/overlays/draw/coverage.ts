// Works out how much of each pixel some outlines cover, from the exact area to the right of each edge.

/** A curve's chords stray from it by about this part of a pixel. */
const TOLERANCE = 0.03;

class Coverage {
  /** For each pixel, how much more of it is covered than of the one to its left. */
  readonly #changes: Float32Array;

  constructor(readonly width: number, readonly height: number) {
    this.#changes = new Float32Array((width + 1) * height);
  }

  addEdge(x0: number, y0: number, x1: number, y1: number): void {
    const top = Math.max(0, Math.min(y0, y1));
    const bottom = Math.min(this.height, Math.max(y0, y1));
    const slope = (x1 - x0) / (y1 - y0);
    for (let row = Math.floor(top); row < bottom && top < bottom; row++) {
      const from = Math.max(top, row);
      const to = Math.min(bottom, row + 1);
      const a = x0 + slope * (from - y0);
      const b = x0 + slope * (to - y0);
      this.#addSpan(row, Math.min(a, b), Math.max(a, b), Math.sign(y1 - y0) * (to - from));
    }
  }

  /** An edge that crosses `rise` of one row's height, between two places across. */
  #addSpan(row: number, left: number, right: number, rise: number): void {
    const start = row * (this.width + 1);
    const length = right - left;
    if (left < 0) this.#changes[start] += right <= 0 ? rise : rise * -left / length;
    for (let cell = Math.max(0, Math.floor(left)); cell <= right && cell < this.width; cell++) {
      const from = Math.max(left, cell);
      const to = Math.min(right, cell + 1);
      const share = length > 0 ? rise * (to - from) / length : rise;
      const beyond = (from + to) / 2 - cell;
      this.#changes[start + cell] += share * (1 - beyond);
      this.#changes[start + cell + 1] += share * beyond;
    }
  }

  /** Outlines of a variable font overlap, and what two cover is no more than covered. */
  bytes(): Uint8Array {
    const bytes = new Uint8Array(this.width * this.height);
    for (let row = 0; row < this.height; row++) {
      let covered = 0;
      for (let x = 0; x < this.width; x++) {
        covered += this.#changes[row * (this.width + 1) + x];
        bytes[row * this.width + x] = Math.min(255, Math.abs(covered) * 255 + 0.5);
      }
    }
    return bytes;
  }
}

/** `curves` are cubic, with eight numbers each, in the pixels of a picture of this size. They may reach out of it. */
export function coverageOf(curves: ArrayLike<number>, width: number, height: number): Uint8Array {
  const coverage = new Coverage(width, height);
  for (let at = 0; at < curves.length; at += 8) {
    const along = (axis: number, t: number): number => {
      const rest = 1 - t;
      return rest * rest * (rest * curves[at + axis] + 3 * t * curves[at + 2 + axis]) +
        t * t * (3 * rest * curves[at + 4 + axis] + t * curves[at + 6 + axis]);
    };
    const bend = (from: number): number =>
      Math.hypot(...[0, 1].map((axis) => curves[from + axis] - 2 * curves[from + 2 + axis] + curves[from + 4 + axis]));
    const isStraight = curves[at] === curves[at + 2] && curves[at + 1] === curves[at + 3] &&
      curves[at + 4] === curves[at + 6] && curves[at + 5] === curves[at + 7];
    const chords = isStraight
      ? 1
      : Math.min(256, Math.ceil(Math.sqrt(0.75 * Math.max(bend(at), bend(at + 2)) / TOLERANCE)) || 1);
    for (let chord = 0; chord < chords; chord++) {
      const from = chord / chords;
      const to = (chord + 1) / chords;
      coverage.addEdge(along(0, from), along(1, from), along(0, to), along(1, to));
    }
  }
  return coverage.bytes();
}

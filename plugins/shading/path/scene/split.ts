// Divides triangles in two by the surface area heuristic, over bins along each axis.

const BINS = 16;

/** Some of the triangles in `order`, and their box as its least corner and then its greatest. */
export interface Group {
  start: number;
  end: number;
  box: Float32Array;
}

function clear(boxes: Float32Array, at: number): void {
  boxes[at] = boxes[at + 1] = boxes[at + 2] = Infinity;
  boxes[at + 3] = boxes[at + 4] = boxes[at + 5] = -Infinity;
}

function grow(boxes: Float32Array, at: number, others: Float32Array, from: number): void {
  for (let axis = 0; axis < 3; axis++) {
    if (others[from + axis] < boxes[at + axis]) boxes[at + axis] = others[from + axis];
    if (others[from + axis + 3] > boxes[at + axis + 3]) boxes[at + axis + 3] = others[from + axis + 3];
  }
}

export function areaOf(box: Float32Array): number {
  const x = box[3] - box[0];
  const y = box[4] - box[1];
  const z = box[5] - box[2];
  return x * y + y * z + z * x;
}

export class Splitter {
  /** The triangles' numbers. They are moved with their boxes, so that a group is read in one sweep of memory. */
  readonly order: Uint32Array;
  readonly #boxes: Float32Array;
  readonly #bins = new Float32Array(6 * BINS);
  readonly #counts = new Uint32Array(BINS);
  readonly #costs = new Float64Array(BINS);
  readonly #running = new Float32Array(6);

  /** It takes over `boxes`, which has six numbers for each triangle. */
  constructor(boxes: Float32Array, count: number) {
    this.#boxes = boxes;
    this.order = new Uint32Array(count).map((_, index) => index);
  }

  group(start: number, end: number): Group {
    const box = new Float32Array(6);
    clear(box, 0);
    for (let index = start; index < end; index++) grow(box, 0, this.#boxes, 6 * index);
    return { start, end, box };
  }

  /** `evenly` just halves it, which bounds the tree's depth. */
  split({ start, end }: Group, evenly: boolean): [Group, Group] {
    const middle = (evenly || end - start === 2 ? 0 : this.#partition(start, end)) || (start + end) >> 1;
    return [this.group(start, middle), this.group(middle, end)];
  }

  /** Gives where the second part starts, or 0 if all have one centre. */
  #partition(start: number, end: number): number {
    const boxes = this.#boxes;
    const bins = Math.min(BINS, end - start);
    let least = Infinity;
    let bestAxis = -1;
    let bestBin = 0;
    let bestLow = 0;
    let bestScale = 0;
    for (let axis = 0; axis < 3; axis++) {
      let low = Infinity;
      let high = -Infinity;
      for (let at = 6 * start + axis; at < 6 * end; at += 6) {
        const centre = boxes[at] + boxes[at + 3];
        if (centre < low) low = centre;
        if (centre > high) high = centre;
      }
      if (!(high > low)) continue;
      const scale = 0.9999 * bins / (high - low);
      this.#weigh(start, end, axis, low, scale, bins);
      for (let bin = 1; bin < bins; bin++) {
        if (!(this.#costs[bin] < least)) continue;
        least = this.#costs[bin];
        bestAxis = axis;
        bestBin = bin;
        bestLow = low;
        bestScale = scale;
      }
    }
    if (bestAxis < 0) return 0;
    let middle = start;
    for (let index = start; index < end; index++) {
      const at = 6 * index + bestAxis;
      if ((boxes[at] + boxes[at + 3] - bestLow) * bestScale < bestBin) this.#swap(index, middle++);
    }
    return middle;
  }

  /** Works out the cost of splitting before each bin. The first and last bins are never empty. */
  #weigh(start: number, end: number, axis: number, low: number, scale: number, count: number): void {
    const boxes = this.#boxes;
    const bins = this.#bins;
    const counts = this.#counts;
    const running = this.#running;
    for (let bin = 0; bin < count; bin++) {
      clear(bins, 6 * bin);
      counts[bin] = 0;
    }
    for (let at = 6 * start; at < 6 * end; at += 6) {
      const bin = (boxes[at + axis] + boxes[at + axis + 3] - low) * scale | 0;
      grow(bins, 6 * bin, boxes, at);
      counts[bin]++;
    }
    clear(running, 0);
    for (let bin = 1, held = 0; bin < count; bin++) {
      grow(running, 0, bins, 6 * bin - 6);
      this.#costs[bin] = areaOf(running) * (held += counts[bin - 1]);
    }
    clear(running, 0);
    for (let bin = count - 1, held = 0; bin > 0; bin--) {
      grow(running, 0, bins, 6 * bin);
      this.#costs[bin] += areaOf(running) * (held += counts[bin]);
    }
  }

  #swap(one: number, other: number): void {
    const boxes = this.#boxes;
    const order = this.order;
    const number = order[one];
    order[one] = order[other];
    order[other] = number;
    for (let a = 6 * one, b = 6 * other; a < 6 * one + 6; a++, b++) {
      const value = boxes[a];
      boxes[a] = boxes[b];
      boxes[b] = value;
    }
  }
}

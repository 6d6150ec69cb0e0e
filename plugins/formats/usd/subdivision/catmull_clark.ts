// The rules of Catmull and Clark (1978), "Recursively generated B-spline surfaces on arbitrary topological meshes", with
// the semi-sharp creases of DeRose, Kass and Truong (1998), "Subdivision surfaces in character animation".
import { allocate, type Budget, groupBy, NumberList } from "../../mesh_tools/mod.ts";
import { type Cage, type Topology, topologyOf } from "./cage.ts";

/**
 * Each point of a finer level as a weighted sum. The new points of faces come first, then those of edges, then the old
 * points moved. A source below `oldCount` is an old point, and one above is that far into the new ones.
 */
export interface Stencils {
  oldCount: number;
  /** The terms of point p run from `starts[p]` up to `starts[p + 1]`. */
  starts: Uint32Array;
  sources: Uint32Array;
  weights: Float32Array;
}

/** A cage after some levels, and how to take any values at its old points to its new ones. */
export interface Refinement {
  cage: Cage;
  levels: Stencils[];
}

type Rule = "smooth" | "crease" | "corner";

class StencilWriter {
  readonly #starts: NumberList<Uint32Array>;
  readonly #sources: NumberList<Uint32Array>;
  readonly #weights: NumberList<Float32Array>;

  constructor(readonly cage: Cage, readonly topology: Topology, readonly budget: Budget) {
    this.#starts = new NumberList(Uint32Array, budget);
    this.#sources = new NumberList(Uint32Array, budget);
    this.#weights = new NumberList(Float32Array, budget);
  }

  write(): Stencils {
    this.#starts.push(0);
    this.#writeFaces();
    this.#writeEdges();
    this.#writePoints();
    const oldCount = this.cage.pointSharpness.length;
    return { oldCount, starts: this.#starts.view(), sources: this.#sources.view(), weights: this.#weights.view() };
  }

  #add(source: number, weight: number): void {
    if (weight === 0) return;
    this.#sources.push(source);
    this.#weights.push(weight);
  }

  #addFaceOf(corner: number, weight: number): void {
    this.#add(this.cage.pointSharpness.length + this.topology.faces[corner], weight);
  }

  #end(): void {
    this.#starts.push(this.#sources.length);
  }

  #writeFaces(): void {
    const { starts, points } = this.cage;
    for (let face = 0; face + 1 < starts.length; face++) {
      const size = starts[face + 1] - starts[face];
      for (let corner = starts[face]; corner < starts[face + 1]; corner++) this.#add(points[corner], 1 / size);
      this.#end();
    }
  }

  #writeEdges(): void {
    const { points } = this.cage;
    const { firsts, seconds, next, sharpness } = this.topology;
    firsts.forEach((first, edge) => {
      const sharp = Math.min(sharpness[edge], 1);
      this.#add(points[first], (1 + sharp) / 4);
      this.#add(points[next[first]], (1 + sharp) / 4);
      this.#addFaceOf(first, (1 - sharp) / 4);
      this.#addFaceOf(seconds[edge], (1 - sharp) / 4);
      this.#end();
    });
  }

  #writePoints(): void {
    const { points, pointSharpness } = this.cage;
    const { edges, previous, sharpness } = this.topology;
    const { members, starts } = groupBy(points, pointSharpness.length, this.budget);
    pointSharpness.forEach((given, point) => {
      const corners = members.subarray(starts[point], starts[point + 1]);
      const around = new Set<number>();
      for (const corner of corners) around.add(edges[corner]).add(edges[previous[corner]]);
      const all = [...around];
      // An unused point, or the tip of a face with no area, has nothing to be smoothed with.
      const own = all.length < 2 ? Infinity : given;
      const sharpNow = all.filter((edge) => sharpness[edge] > 0);
      const sharpLater = sharpNow.filter((edge) => sharpness[edge] > 1);
      const rule = ruleOf(own > 0, sharpNow.length);
      const laterRule = ruleOf(own > 1, sharpLater.length);
      let share = 1;
      if (rule !== laterRule) {
        // What runs out of sharpness at this level counts by the mean of what it had left.
        const fading = [own, ...sharpNow.map((edge) => sharpness[edge])].filter((left) => left > 0 && left <= 1);
        share = fading.reduce((sum, left) => sum + left) / fading.length;
        this.#addByRule(laterRule, 1 - share, point, corners, laterRule === "crease" ? sharpLater : all);
      }
      this.#addByRule(rule, share, point, corners, rule === "crease" ? sharpNow : all);
      this.#end();
    });
  }

  #addByRule(rule: Rule, share: number, point: number, corners: Uint32Array, edges: number[]): void {
    if (rule === "corner") return this.#add(point, share);
    const { points } = this.cage;
    const { firsts, next } = this.topology;
    const valence = edges.length;
    this.#add(point, share * (rule === "crease" ? 3 / 4 : (valence - 2) / valence));
    for (const edge of edges) {
      const other = points[firsts[edge]] + points[next[firsts[edge]]] - point;
      this.#add(other, share * (rule === "crease" ? 1 / 8 : 1 / valence ** 2));
    }
    if (rule === "smooth") { for (const corner of corners) this.#addFaceOf(corner, share / valence / corners.length); }
  }
}

function ruleOf(isSharp: boolean, sharpEdges: number): Rule {
  if (isSharp || sharpEdges > 2) return "corner";
  return sharpEdges === 2 ? "crease" : "smooth";
}

/** Each corner becomes a quad, with the corner's own number. */
function split(cage: Cage, { faces, edges, previous, firsts }: Topology, budget: Budget): Cage {
  const firstEdge = cage.starts.length - 1;
  const firstPoint = firstEdge + firsts.length;
  const softer = (sharpness: number): number => Math.max(sharpness - 1, 0);
  const starts = allocate(Uint32Array, cage.points.length + 1, budget).map((_, face) => 4 * face);
  const points = allocate(Uint32Array, 4 * cage.points.length, budget);
  const edgeSharpness = allocate(Float32Array, points.length, budget);
  cage.points.forEach((point, corner) => {
    points[4 * corner] = firstPoint + point;
    points[4 * corner + 1] = firstEdge + edges[corner];
    points[4 * corner + 2] = faces[corner];
    points[4 * corner + 3] = firstEdge + edges[previous[corner]];
    edgeSharpness[4 * corner] = softer(cage.edgeSharpness[corner]);
    edgeSharpness[4 * corner + 3] = softer(cage.edgeSharpness[previous[corner]]);
  });
  const pointSharpness = allocate(Float32Array, firstPoint + cage.pointSharpness.length, budget);
  pointSharpness.set(cage.pointSharpness.map(softer), firstPoint);
  return { starts, points, edgeSharpness, pointSharpness };
}

export function refine(cage: Cage, levelCount: number, budget: Budget): Refinement {
  const levels: Stencils[] = [];
  while (levels.length < levelCount) {
    const topology = topologyOf(cage, budget);
    levels.push(new StencilWriter(cage, topology, budget).write());
    cage = split(cage, topology, budget);
  }
  return { cage, levels };
}

/** Takes `size` numbers for each point of the cage to as many for each point of the finest level. */
export function interpolate({ levels }: Refinement, given: Float32Array, size: number, budget: Budget): Float32Array {
  let values = given;
  for (const { oldCount, starts, sources, weights } of levels) {
    const both = allocate(Float32Array, size * (oldCount + starts.length - 1), budget);
    both.set(values.subarray(0, size * oldCount));
    for (let point = 0; point + 1 < starts.length; point++) {
      for (let i = 0; i < size; i++) {
        let sum = 0;
        for (let term = starts[point]; term < starts[point + 1]; term++) {
          sum += weights[term] * both[size * sources[term] + i];
        }
        both[size * (oldCount + point) + i] = sum;
      }
    }
    values = both.subarray(size * oldCount);
  }
  return values;
}

// Sweeps each bead's cross-section along its path. The meshes have no normals, and so are shaded flat.
import type { MeshData } from "../../../plugin.ts";
import { allocate, type Budget, NumberList } from "../mesh_tools/mod.ts";
import type { Bead } from "./sections.ts";

/** Corners of a cross-section: to the left in widths, and up from the nozzle in heights. */
export type Profile = readonly (readonly [left: number, up: number])[];

/** Square beads stack into smooth walls. Rounded ones that are about a pixel high would shimmer. */
export const SQUARE: Profile = [[0.5, 0], [-0.5, 0], [-0.5, -1], [0.5, -1]];
export const ROUNDED: Profile = [[0.38, 0], [-0.38, 0], [-0.5, -0.5], [-0.38, -1], [0.38, -1], [0.5, -0.5]];

/** A turn with a smaller cosine ends one tube and starts another, since its mitre would be a spike. */
const SHARPEST_MITRE = -0.2;
/** Tubes are gathered into meshes of about this many points, so that no one array is huge. */
const POINTS_PER_MESH = 1 << 18;
/** Counted for each tube that a turn adds, so that a path of nothing but turns is refused before it fills the heap. */
const TUBE_BYTES = 256;

/** A stretch of a bead with no sharp turn. Its points are those from `first` up to `end` in a list of indices. */
interface Tube {
  bead: Bead;
  first: number;
  end: number;
}

/** The unit direction on the bed from one point to another. */
function heading(points: Float32Array, from: number, to: number): [number, number] {
  const dx = points[3 * to] - points[3 * from];
  const dy = points[3 * to + 1] - points[3 * from + 1];
  const length = Math.sqrt(dx * dx + dy * dy) || 1;
  return [dx / length, dy / length];
}

/**
 * Adds the indices of the points that a path needs to stay within `tolerance`. A point is passed over while all since
 * the last one kept lie in a strip along the first step from it (Reumann and Witkam, 1974).
 */
function simplify({ path }: Bead, points: Float32Array, tolerance: number, kept: NumberList<Uint32Array>): void {
  let anchor = path.first;
  while (anchor < path.end - 1) {
    kept.push(anchor);
    const [dx, dy] = heading(points, anchor, anchor + 1);
    let last = anchor;
    for (let reach = 0; last + 1 < path.end; last++) {
      const next = 3 * (last + 1);
      const x = points[next] - points[3 * anchor];
      const y = points[next + 1] - points[3 * anchor + 1];
      const z = points[next + 2] - points[3 * anchor + 2];
      const along = x * dx + y * dy;
      const strays = along < reach || Math.abs(x * dy - y * dx) > tolerance || Math.abs(z) > tolerance;
      if (strays && last > anchor) break;
      reach = along;
    }
    anchor = last;
  }
  kept.push(anchor);
}

/** The beads of one colour, reduced to the points that show. */
export class Tubes {
  readonly #points: Float32Array;
  readonly #budget: Budget;
  readonly #kept: Uint32Array;
  readonly #tubes: Tube[] = [];

  constructor(beads: Bead[], points: Float32Array, tolerance: number, budget: Budget) {
    this.#points = points;
    this.#budget = budget;
    const kept = new NumberList(Uint32Array, budget);
    const whole = beads.map((bead): Tube => {
      const first = kept.length;
      // Neighbouring beads must not part, or what lies behind them would show through.
      simplify(bead, points, Math.min(tolerance, bead.width / 3), kept);
      return { bead, first, end: kept.length };
    });
    this.#kept = kept.view();
    for (const tube of whole) this.#splitAtSharpTurns(tube);
  }

  sweep(profile: Profile): MeshData[] {
    const meshes: MeshData[] = [];
    let batch: Tube[] = [];
    let rings = 0;
    for (const tube of this.#tubes) {
      batch.push(tube);
      rings += tube.end - tube.first;
      if (rings < POINTS_PER_MESH && tube !== this.#tubes.at(-1)) continue;
      meshes.push(this.#meshOf(batch, rings, profile));
      batch = [];
      rings = 0;
    }
    return meshes;
  }

  #heading(from: number): [number, number] {
    return heading(this.#points, this.#kept[from], this.#kept[from + 1]);
  }

  #splitAtSharpTurns({ bead, first, end }: Tube): void {
    let start = first;
    for (let at = first + 1; at < end - 1; at++) {
      const before = this.#heading(at - 1);
      const after = this.#heading(at);
      if (before[0] * after[0] + before[1] * after[1] >= SHARPEST_MITRE) continue;
      this.#budget.reserve(TUBE_BYTES);
      this.#tubes.push({ bead, first: start, end: at + 1 });
      start = at;
    }
    this.#tubes.push({ bead, first: start, end });
  }

  #meshOf(tubes: Tube[], rings: number, profile: Profile): MeshData {
    const sides = profile.length;
    const triangles = 2 * sides * (rings - tubes.length) + 2 * (sides - 2) * tubes.length;
    const positions = allocate(Float32Array, 3 * sides * rings, this.#budget);
    const indices = allocate(Uint32Array, 3 * triangles, this.#budget);
    let filled = 0;
    const addTriangle = (a: number, b: number, c: number): void => {
      indices[filled++] = a;
      indices[filled++] = b;
      indices[filled++] = c;
    };
    let ring = 0;
    for (const tube of tubes) {
      const firstRing = ring;
      for (let at = tube.first; at < tube.end; at++, ring += sides) {
        this.#writeRing(tube, at, profile, positions, ring);
        for (let side = 0; at > tube.first && side < sides; side++) {
          const next = (side + 1) % sides;
          addTriangle(ring - sides + side, ring - sides + next, ring + next);
          addTriangle(ring - sides + side, ring + next, ring + side);
        }
      }
      const lastRing = ring - sides;
      for (let side = 2; side < sides; side++) {
        addTriangle(firstRing, firstRing + side, firstRing + side - 1);
        addTriangle(lastRing, lastRing + side - 1, lastRing + side);
      }
    }
    return { positions, indices };
  }

  /** The profile at one point, mitred at a turn. At an end it lies half a width further, as the nozzle is round. */
  #writeRing({ bead, first, end }: Tube, at: number, profile: Profile, positions: Float32Array, vertex: number): void {
    const before = this.#heading(Math.max(at - 1, first));
    const after = this.#heading(Math.min(at, end - 2));
    const mitre = bead.width / (1 + before[0] * after[0] + before[1] * after[1]);
    const leftX = -(before[1] + after[1]) * mitre;
    const leftY = (before[0] + after[0]) * mitre;
    const overhang = at === first ? -bead.width / 2 : at === end - 1 ? bead.width / 2 : 0;
    const point = 3 * this.#kept[at];
    const x = this.#points[point] + overhang * after[0];
    const y = this.#points[point + 1] + overhang * after[1];
    const z = this.#points[point + 2];
    for (const [left, up] of profile) {
      positions[3 * vertex] = x + left * leftX;
      positions[3 * vertex + 1] = y + left * leftY;
      positions[3 * vertex + 2] = z + up * bead.height;
      vertex++;
    }
  }
}

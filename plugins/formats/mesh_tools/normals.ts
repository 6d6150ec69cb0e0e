import { COS_OPPOSED, MOST_CORNERS } from "./backing.ts";
import { after, before, dot, type Facets, triangleOf } from "./facets.ts";
import { allocate, type Budget, NO_INDEX, NumberList } from "./list.ts";
import type { Attribute } from "./weld.ts";

/** The smoothing group of a face that is shaded flat. */
const FLAT_GROUP = 0;
/** The smoothing group of a face whose file does not say, so that the angle at each edge decides. */
const BY_ANGLE = NO_INDEX;

/** The angles above which an edge is sharp: for a designed part just under a chamfer's, and for a scan much more. */
const [COS_DESIGN_CREASE, COS_SCAN_CREASE] = [40, 80].map((degrees) => Math.cos(degrees * Math.PI / 180));
const COS_COPLANAR = 0.999999;
const SCAN = { fewestTriangles: 500, mostFlatShare: 0.02 };

/** Design programs cut flat faces into runs of triangles in one plane. A scan has next to none. */
function looksScanned({ normals, areas }: Facets, backed?: Uint8Array): boolean {
  let flat = 0;
  let total = 0;
  for (let i = 1; i < areas.length; i++) {
    total += areas[i];
    const cos = dot(normals, i - 1, normals, i);
    if ((backed?.[i] ? cos : Math.abs(cos)) > COS_COPLANAR) flat += areas[i];
  }
  return areas.length >= SCAN.fewestTriangles && flat < SCAN.mostFlatShare * total;
}

function angleAt({ values, indices }: Attribute, corner: number, area: number): number {
  const at = 3 * indices[corner];
  const a = 3 * indices[after(corner)];
  const b = 3 * indices[before(corner)];
  let product = 0;
  for (let i = 0; i < 3; i++) product += (values[a + i] - values[at + i]) * (values[b + i] - values[at + i]);
  return Math.atan2(2 * area, product);
}

/** Disjoint sets of the corners round one point. Each knows whether it winds with its set's root or against it. */
class Fans {
  readonly #parents: Uint32Array;
  readonly #signs: Int8Array;
  /** That of the corner last given to `find`. */
  sign = 1;

  constructor(size: number, budget: Budget) {
    this.#parents = allocate(Uint32Array, size, budget);
    this.#signs = allocate(Int8Array, size, budget);
  }

  add(member: number): void {
    this.#parents[member] = member;
    this.#signs[member] = 1;
  }

  find(member: number): number {
    const parents = this.#parents;
    const signs = this.#signs;
    for (this.sign = 1; parents[member] !== member; member = parents[member]) {
      signs[member] *= signs[parents[member]];
      parents[member] = parents[parents[member]];
      this.sign *= signs[member];
    }
    return member;
  }

  join(a: number, b: number, sign: number): void {
    const rootOfA = this.find(a);
    const signOfA = this.sign;
    const rootOfB = this.find(b);
    if (rootOfA === rootOfB) return;
    this.#parents[rootOfA] = rootOfB;
    this.#signs[rootOfA] = sign * signOfA * this.sign;
  }
}

/**
 * A normal for each corner of some triangles, on the side that its own triangle faces. Triangles are smoothed across
 * the edges that they share, even where they wind in opposite ways or repeat their vertices. Those that are
 * `backed` are smoothed with their own side alone. With `groupsAreMasks`, groups that share a bit count as one.
 */
export function smoothNormals(
  facets: Facets,
  backed: Uint8Array | undefined,
  groups: Uint32Array | undefined,
  budget: Budget,
  groupsAreMasks = false,
): Attribute {
  const { positions, points, members, starts } = facets;
  const pointCount = starts.length - 1;
  let widest = 0;
  for (let point = 0; point < pointCount; point++) widest = Math.max(widest, starts[point + 1] - starts[point]);
  const fans = new Fans(widest, budget);
  const sums = allocate(Float64Array, 3 * widest, budget);
  /** For each fan, where its normal was written, and where the reverse was. */
  const written = allocate(Uint32Array, 2 * widest, budget);
  /** For each point, the last place in `members` whose corner has an edge to it. */
  const lastEdges = allocate(Uint32Array, pointCount, budget).fill(NO_INDEX);
  const values = new NumberList(Float32Array, budget);
  const indices = allocate(Uint32Array, points.length, budget);
  const cosCrease = looksScanned(facets, backed) ? COS_SCAN_CREASE : COS_DESIGN_CREASE;
  const groupOf = (triangle: number): number => groups ? groups[triangle] : BY_ANGLE;
  const write = (vectors: ArrayLike<number>, index: number, scale: number): number => {
    for (let i = 0; i < 3; i++) values.push(scale * vectors[3 * index + i] + 0);
    return values.length / 3 - 1;
  };

  const join = (start: number, place: number, other: number, sign: number, cosInGroup: number): void => {
    const a = triangleOf(members[place]);
    const b = triangleOf(members[other]);
    const group = groupOf(a);
    const isShared = groupsAreMasks ? (group & groupOf(b)) !== 0 : group === groupOf(b);
    if (group === FLAT_GROUP || !isShared) return;
    if (sign * dot(facets.normals, a, facets.normals, b) > (group === BY_ANGLE ? cosCrease : cosInGroup)) {
      fans.join(place - start, other - start, sign);
    }
  };
  const joinAcross = (start: number, place: number, neighbour: number, outgoing: boolean): void => {
    const other = lastEdges[neighbour];
    lastEdges[neighbour] = place;
    if (other === NO_INDEX || other < start) return;
    // Triangles that wind alike run along their shared edge in opposite directions.
    join(start, place, other, outgoing === (points[after(members[other])] === neighbour) ? -1 : 1, -Infinity);
  };
  // Four triangles meet at such an edge, and the last one seen may belong to the other side.
  const joinOwnSide = (start: number, place: number): void => {
    const next = points[after(members[place])];
    const previous = points[before(members[place])];
    for (let other = Math.max(start, place - MOST_CORNERS); other < place; other++) {
      if (points[before(members[other])] === next || points[after(members[other])] === previous) {
        if (backed![triangleOf(members[other])]) join(start, place, other, 1, COS_OPPOSED);
      }
    }
  };

  for (let point = 0; point < pointCount; point++) {
    const start = starts[point];
    const count = starts[point + 1] - start;
    for (let i = 0; i < count; i++) {
      const corner = members[start + i];
      fans.add(i);
      sums[3 * i] = sums[3 * i + 1] = sums[3 * i + 2] = 0;
      written[2 * i] = written[2 * i + 1] = NO_INDEX;
      if (facets.areas[triangleOf(corner)] === 0) continue;
      if (backed?.[triangleOf(corner)]) joinOwnSide(start, start + i);
      else {
        joinAcross(start, start + i, points[after(corner)], true);
        joinAcross(start, start + i, points[before(corner)], false);
      }
    }
    for (let i = 0; i < count; i++) {
      const corner = members[start + i];
      const triangle = triangleOf(corner);
      const fan = fans.find(i);
      // Area keeps a large face flat beside a fillet. Angle makes up for how a face was cut into triangles.
      const weight = fans.sign * facets.areas[triangle] * angleAt(positions, corner, facets.areas[triangle]);
      for (let axis = 0; axis < 3; axis++) sums[3 * fan + axis] += weight * facets.normals[3 * triangle + axis];
    }
    for (let i = 0; i < count; i++) {
      const corner = members[start + i];
      const triangle = triangleOf(corner);
      const fan = fans.find(i);
      const scale = fans.sign / Math.sqrt(dot(sums, fan, sums, fan));
      const slot = 2 * fan + Number(fans.sign < 0);
      // The tip of a cone has gentle edges all round, but no one normal.
      const least = groupOf(triangle) === BY_ANGLE ? cosCrease : 0;
      if (Number.isFinite(scale) && scale * dot(sums, fan, facets.normals, triangle) > least) {
        if (written[slot] === NO_INDEX) written[slot] = write(sums, fan, scale);
        indices[corner] = written[slot];
      } else indices[corner] = write(facets.normals, triangle, 1);
    }
  }
  return { values: values.view(), size: 3, indices };
}

/** Scales normals to unit length in place. One that is zero or not finite becomes zero. Gives how many are left. */
export function normalize(normals: Float32Array): number {
  let usable = 0;
  for (let i = 0; i < normals.length / 3; i++) {
    const length = Math.sqrt(dot(normals, i, normals, i));
    const valid = length > 0 && length < Infinity;
    for (let j = 3 * i; j < 3 * i + 3; j++) normals[j] = valid ? normals[j] / length : 0;
    usable += Number(valid);
  }
  return usable;
}

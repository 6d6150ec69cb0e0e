// MikkTSpace tangents, which glTF asks for. The tests hold them to the reference library, which is four times slower.
import type { MeshData, MorphTarget } from "../../../plugin.ts";
import { allocate, type Budget, NO_INDEX } from "./list.ts";
import { groupBy, sequence, weld } from "./weld.ts";

type Attribute = Float32Array | Uint16Array;
/** A field of a mesh that holds texture coordinates. */
export type UvSet = "uvs" | "uvs1" | "uvs2" | "uvs3";

/** The values of some vertices, in the given order. */
function gather<Values extends Attribute>(
  values: Values,
  vertexCount: number,
  vertices: ArrayLike<number>,
  budget: Budget,
): Values {
  const size = values.length / vertexCount;
  budget.reserve(size * vertices.length * values.BYTES_PER_ELEMENT);
  const result = new (values.constructor as new (length: number) => Values)(size * vertices.length);
  for (let i = 0, to = 0; i < vertices.length; i++) {
    for (let from = size * vertices[i], end = from + size; from < end;) result[to++] = values[from++];
  }
  return result;
}

const cornerAfter = (corner: number): number => corner % 3 === 2 ? corner - 2 : corner + 1;
const cornerBefore = (corner: number): number => corner % 3 === 0 ? corner + 2 : corner - 1;

/** Triangles whose corners name one vertex for all that are alike in place, normal and texture coordinates. */
class Triangles {
  /** By triangle: 1 or -1 as its texture is mirrored or not, and 0 if it has no area in space. */
  readonly sides: Int8Array;
  /** By triangle: the way that u grows. */
  readonly #alongU: Float64Array;
  readonly #scratch = new Float64Array(9);

  constructor(
    readonly corners: Uint32Array,
    readonly positions: Float32Array,
    readonly normals: Float32Array,
    uvs: Float32Array,
  ) {
    this.sides = new Int8Array(corners.length / 3);
    this.#alongU = new Float64Array(corners.length);
    const blanks: number[] = [];
    for (let at = 0; at < corners.length; at += 3) {
      const a = corners[at];
      const b = corners[at + 1];
      const c = corners[at + 2];
      const v1 = uvs[2 * b + 1] - uvs[2 * a + 1];
      const v2 = uvs[2 * c + 1] - uvs[2 * a + 1];
      const side = Math.sign((uvs[2 * b] - uvs[2 * a]) * v2 - (uvs[2 * c] - uvs[2 * a]) * v1);
      let ab = 0;
      let ac = 0;
      let bc = 0;
      for (let i = 0; i < 3; i++) {
        const toB = positions[3 * b + i] - positions[3 * a + i];
        const toC = positions[3 * c + i] - positions[3 * a + i];
        this.#alongU[at + i] = side * (v2 * toB - v1 * toC);
        ab ||= toB;
        ac ||= toC;
        bc ||= toB - toC;
      }
      if (!(ab && ac && bc)) continue;
      if (side) this.sides[at / 3] = -side;
      else blanks.push(at);
    }
    if (blanks.length > 0) this.#adoptSides(blanks);
  }

  /** A triangle with no area in the texture adds no direction, but joins its neighbours, on the earliest one's side. */
  #adoptSides(blanks: number[]): void {
    const { corners, sides } = this;
    const earliest = new Uint32Array(this.positions.length / 3).fill(NO_INDEX);
    for (let corner = corners.length - 1; corner >= 0; corner--) {
      if (this.sideAt(corner) !== 0) earliest[corners[corner]] = corner / 3;
    }
    for (const at of blanks) {
      sides[at / 3] = sides[Math.min(earliest[corners[at]], earliest[corners[at + 1]], earliest[corners[at + 2]])] ?? 1;
    }
  }

  sideAt(corner: number): number {
    return this.sides[corner / 3 | 0];
  }

  /** Adds a corner's direction, weighted by its angle, both as seen along its normal. */
  addTangent(corner: number, sums: Float32Array, to: number): void {
    if (this.sideAt(corner) === 0) return;
    const { corners, positions } = this;
    const flat = this.#scratch;
    const here = 3 * corners[corner];
    const after = 3 * corners[cornerAfter(corner)];
    const before = 3 * corners[cornerBefore(corner)];
    for (let i = 0; i < 3; i++) {
      flat[i] = this.#alongU[corner - corner % 3 + i];
      flat[3 + i] = positions[after + i] - positions[here + i];
      flat[6 + i] = positions[before + i] - positions[here + i];
    }
    const x = this.normals[here];
    const y = this.normals[here + 1];
    const z = this.normals[here + 2];
    const scale = 1 / (x * x + y * y + z * z || 1);
    for (let at = 0; at < 9; at += 3) {
      const height = scale * (x * flat[at] + y * flat[at + 1] + z * flat[at + 2]);
      flat[at] -= height * x;
      flat[at + 1] -= height * y;
      flat[at + 2] -= height * z;
      normalize(flat, at);
    }
    const angle = Math.acos(Math.max(-1, Math.min(1, flat[3] * flat[6] + flat[4] * flat[7] + flat[5] * flat[8])));
    for (let i = 0; i < 3; i++) sums[to + i] += angle * flat[i];
    sums[to + 3] = this.sideAt(corner);
  }
}

/** False if it has no length. */
function normalize(values: Float32Array | Float64Array, at: number): boolean {
  const length = Math.sqrt(values[at] * values[at] + values[at + 1] * values[at + 1] + values[at + 2] * values[at + 2]);
  for (let i = at; i < at + 3; i++) values[i] = values[i] / length || 0;
  return length > 0;
}

/**
 * Names each corner's fan by one of its corners. A fan is the corners at one vertex that shared edges join, without
 * crossing a mirror in the texture. A corner of a collapsed triangle joins any fan at its vertex.
 */
function findFans(triangles: Triangles, vertexCount: number, budget: Budget): Uint32Array {
  const { corners } = triangles;
  const { members, starts } = groupBy(corners, vertexCount, budget);
  const fans = sequence(corners.length, budget);
  const fanOf = (corner: number): number => {
    while (fans[corner] !== corner) corner = fans[corner] = fans[fans[corner]];
    return corner;
  };
  // The corner that an edge arrives at, by the vertex that it leaves and by its triangle's side.
  const arrivals = allocate(Uint32Array, 2 * vertexCount, budget).fill(NO_INDEX);
  const edge = (corner: number, end: number): number => 2 * corners[end] + (triangles.sideAt(corner) > 0 ? 1 : 0);
  for (let vertex = 0; vertex < vertexCount; vertex++) {
    const start = starts[vertex];
    const end = starts[vertex + 1];
    let any = members[start];
    for (let i = end - 1; i >= start; i--) {
      if (triangles.sideAt(members[i]) !== 0) any = arrivals[edge(members[i], cornerBefore(members[i]))] = members[i];
    }
    for (let i = start; i < end; i++) {
      const corner = members[i];
      const neighbour = triangles.sideAt(corner) === 0 ? any : arrivals[edge(corner, cornerAfter(corner))];
      if (corners[neighbour] === vertex) fans[fanOf(corner)] = fanOf(neighbour);
    }
  }
  for (let corner = 0; corner < fans.length; corner++) fans[corner] = fanOf(corner);
  return fans;
}

/** How a morph target changes the tangents of a mesh whose vertices are each in one of `fans`. */
function tangentOffsets(mesh: MeshData, set: UvSet, target: MorphTarget, fans: number[], budget: Budget): Float32Array {
  const corners = mesh.indices as Uint32Array;
  const vertexCount = fans.length;
  const moved = new Uint8Array(vertexCount);
  const [positions, normals, uvs] = (["positions", "normals", set] as const).map((name) => {
    const offsets = target[name as keyof MorphTarget];
    if (offsets?.length !== mesh[name]!.length) return mesh[name]!;
    const values = mesh[name]!.slice();
    const size = values.length / vertexCount;
    for (let i = 0; i < values.length; i++) {
      values[i] += offsets[i];
      if (offsets[i]) moved[i / size | 0] = 1;
    }
    return values;
  });
  // Most targets move a small part of a face, so only the fans around that are summed again.
  const stale = allocate(Uint8Array, corners.length, budget);
  for (let corner = 0; corner < corners.length; corner++) {
    const touched = moved[corners[corner]] | moved[corners[cornerAfter(corner)]] | moved[corners[cornerBefore(corner)]];
    stale[fans[corners[corner]]] |= touched;
  }
  const triangles = new Triangles(corners, positions, normals, uvs);
  const sums = new Float32Array(4 * corners.length);
  for (let corner = 0; corner < corners.length; corner++) {
    if (stale[fans[corners[corner]]]) triangles.addTangent(corner, sums, 4 * fans[corners[corner]]);
  }
  const offsets = allocate(Float32Array, 3 * vertexCount, budget);
  for (let vertex = 0; vertex < vertexCount; vertex++) {
    const at = 4 * fans[vertex];
    if (!normalize(sums, at)) continue;
    for (let i = 0; i < 3; i++) offsets[3 * vertex + i] = sums[at + i] - mesh.tangents![4 * vertex + i];
  }
  return offsets;
}

/** The mesh with tangents. A vertex is split where several fans meet at it. */
export function withTangents(mesh: MeshData, set: UvSet, budget: Budget): MeshData {
  const { indices: given, targets, ...arrays } = mesh;
  const { positions, normals } = mesh;
  const uvs = mesh[set]!;
  const vertexCount = positions.length / 3;
  const every = sequence(vertexCount, budget);
  const corners = given ?? every;
  // Data that is wrong is left for the loader to refuse by name.
  const usable = normals!.length === positions.length && uvs.length === 2 * vertexCount && corners.length > 0 &&
    corners.every((vertex) => vertex < vertexCount);
  if (!usable) return mesh;
  // Welding compares bits, and a mirrored half has -0 along its seam.
  for (const values of [positions, normals!, uvs]) for (let i = 0; i < values.length; i++) values[i] += 0;
  const attributes = [positions, normals!, uvs]
    .map((values) => ({ values, size: values.length / vertexCount, indices: every }));
  const { ids, firsts } = weld(attributes, budget);
  const indices = allocate(Uint32Array, corners.length, budget);
  for (let corner = 0; corner < corners.length; corner++) indices[corner] = firsts[ids[corners[corner]]];
  const triangles = new Triangles(indices, positions, normals!, uvs);
  const fans = findFans(triangles, vertexCount, budget);
  const sums = allocate(Float32Array, 4 * corners.length, budget);
  for (let corner = 0; corner < corners.length; corner++) triangles.addTangent(corner, sums, 4 * fans[corner]);

  // Each new vertex is an old one in one fan. Those of one old vertex are made together.
  const { members } = groupBy(Uint32Array.from(corners), vertexCount, budget);
  const sources: number[] = [];
  const sourceFans: number[] = [];
  const latest = allocate(Uint32Array, corners.length, budget).fill(NO_INDEX);
  for (let i = 0; i < members.length; i++) {
    const corner = members[i];
    const fan = fans[corner];
    if (latest[fan] === NO_INDEX || sources[latest[fan]] !== corners[corner]) {
      latest[fan] = sources.push(corners[corner]) - 1;
      sourceFans.push(fan);
    }
    indices[corner] = latest[fan];
  }
  const tangents = gather(sums, corners.length, sourceFans, budget);
  for (let at = 0; at < tangents.length; at += 4) {
    if (!normalize(tangents, at)) tangents[at] = 1;
    tangents[at + 3] ||= 1;
  }
  const split = <Arrays extends MorphTarget>(arrays: Arrays): Arrays => {
    const copies = Object.entries(arrays).filter(([, value]) => ArrayBuffer.isView(value))
      .map(([name, values]) => [name, gather(values, vertexCount, sources, budget)]);
    return { ...arrays, ...Object.fromEntries(copies) };
  };
  const result = { ...split(arrays), indices, tangents, targets: targets?.map(split) };
  for (const target of result.targets ?? []) {
    const reshapes = target.positions || target.normals || set in target;
    target.tangents = reshapes ? tangentOffsets(result, set, target, sourceFans, budget) : undefined;
  }
  return result;
}

// Lays a picture on a surface, as a label. It is a copy of the triangles under it, just above them, so it moves with them.
import {
  addScaled,
  Box,
  invalid,
  matching,
  Material,
  Mesh,
  type MeshData,
  type Node,
  posedParts,
  RADIANS_PER_DEGREE,
  type Texture,
  toVec3,
  type Vec3,
  vec3,
} from "../../../../plugin.ts";
import { Standard } from "../../../shading/standard/shaders.ts";
import type { SIDES } from "./assignments.ts";

export interface Decal {
  picture: Texture;
  /** The nodes that it may lie on; all by default. */
  on?: string;
  /** The side that it is laid on from, or the way to that. */
  from?: (typeof SIDES)[number] | Vec3;
  /** A point that its middle lies in line with. */
  at?: Vec3;
  /** The length of its picture's longer side. */
  size?: number;
  /** In degrees, anticlockwise. */
  rotation?: number;
}

const WAYS: Record<(typeof SIDES)[number], Vec3> = {
  front: [0, 0, 1],
  back: [0, 0, -1],
  left: [-1, 0, 0],
  right: [1, 0, 0],
  top: [0, 1, 0],
  bottom: [0, -1, 0],
};
/** Its usual size, against the shorter side of what it lies on. */
const USUAL_SIZE = 0.4;
/** How far it lies off the surface, against its size. */
const LIFT = 1e-3;
/** The cosine of the steepest face that it still lies on. */
const LEAST_FACING = 0.1;

/** The `extras` of its material. */
const IS_DECAL = Symbol("decal");

/** One part, with its vertices as the decal sees them: across, up and towards it. */
interface Seen {
  node: Node;
  data: MeshData;
  places: Float64Array;
  corners: ArrayLike<number>;
  mirrored: boolean;
}

function axesOf({ from = "front", rotation = 0 }: Decal): Vec3[] {
  const way = typeof from === "string" ? WAYS[from] : from;
  if (vec3.length(way) === 0) invalid("a decal cannot come from 0, 0, 0");
  const back = toVec3(vec3.normalize([], way));
  const top = Math.abs(back[1]) > 0.999 ? [0, 0, -back[1]] : [0, 1, 0];
  const right = toVec3(vec3.normalize([], vec3.cross([], top, back)));
  const up = toVec3(vec3.cross([], back, right));
  const [cosine, sine] = [Math.cos, Math.sin].map((part) => part(rotation * RADIANS_PER_DEGREE));
  const turned = (x: number, y: number): Vec3 => addScaled(addScaled([0, 0, 0], right, x), up, y);
  return [turned(cosine, sine), turned(-sine, cosine), back];
}

/** Of a node with instances, the first counts. */
function partsSeen(nodes: Node[], axes: Vec3[]): Seen[] {
  return nodes.flatMap((node) => {
    const posed = Map.groupBy(posedParts(node), ({ mesh }) => mesh);
    const own = node.parts.filter(({ mesh: { data }, material }) =>
      posed.has(data) && (data.topology ?? "triangles") === "triangles" && material.extras !== IS_DECAL
    );
    return own.map(({ mesh: { data } }) => {
      const [{ vertices, positions, mirrored }] = posed.get(data)!;
      const places = new Float64Array(data.positions.length);
      vertices.forEach((vertex, at) =>
        places.set(axes.map((axis) => vec3.dot(axis, positions.subarray(3 * at, 3 * at + 3))), 3 * vertex)
      );
      return { node, data, places, corners: data.indices ?? vertices, mirrored };
    });
  });
}

/** Each triangle's first corner among `corners`, with its three places. */
function* trianglesOf({ places, corners }: Seen): Generator<[number, Float64Array[]]> {
  for (let at = 0; at + 2 < corners.length; at += 3) {
    yield [at, [0, 1, 2].map((corner) => places.subarray(3 * corners[at + corner], 3 * corners[at + corner] + 3))];
  }
}

const areaOf = (a: ArrayLike<number>, b: ArrayLike<number>, c: ArrayLike<number>): number =>
  (b[0] - a[0]) * (c[1] - a[1]) - (b[1] - a[1]) * (c[0] - a[0]);

/** The nearest surface in line with a point, and whether its back shows. */
function surfaceAt(parts: Seen[], point: number[]): { depth: number; isBack: boolean } {
  let nearest = { depth: -Infinity, isBack: false };
  for (const part of parts) {
    for (const [, [a, b, c]] of trianglesOf(part)) {
      const whole = areaOf(a, b, c);
      const shares = [areaOf(point, b, c), areaOf(a, point, c), areaOf(a, b, point)].map((area) => area / whole);
      if (!shares.every((share) => share >= -1e-9)) continue;
      const depth = shares[0] * a[2] + shares[1] * b[2] + shares[2] * c[2];
      if (depth > nearest.depth) nearest = { depth, isBack: whole < 0 !== part.mirrored };
    }
  }
  return nearest;
}

/** The rows of an attribute at some vertices. */
function rowsAt<Rows extends Float32Array | Uint16Array>(rows: Rows, count: number, vertices: number[]): Rows {
  const width = rows.length / count;
  const Type = rows.constructor as new (length: number) => Rows;
  const picked = new Type(width * vertices.length);
  vertices.forEach((vertex, at) => picked.set(rows.subarray(width * vertex, width * (vertex + 1)), width * at));
  return picked;
}

/** The triangles of a part that face a decal, within the cube of its size about its middle. */
function patchOf(part: Seen, middle: number[], size: number, isBack: boolean): MeshData | undefined {
  const { node, data, places, corners, mirrored } = part;
  const vertices: number[] = [];
  for (const [at, [a, b, c]] of trianglesOf(part)) {
    const isNear = middle.every((centre, axis) =>
      Math.max(a[axis], b[axis], c[axis]) > centre - size / 2 && Math.min(a[axis], b[axis], c[axis]) < centre + size / 2
    );
    if (!isNear) continue;
    const face = vec3.normalize([], vec3.cross([], vec3.subtract([], b, a), vec3.subtract([], c, a)));
    if ((mirrored !== isBack ? -face[2] : face[2]) > LEAST_FACING) {
      vertices.push(...[0, 1, 2].map((to) => corners[at + to]));
    }
  }
  if (vertices.length === 0) return undefined;

  const pick = <Rows extends Float32Array | Uint16Array>(rows: Rows | undefined): Rows | undefined =>
    rows && rowsAt(rows, data.positions.length / 3, vertices);
  const positions = pick(data.positions)!;
  const [a, b] = [0, 3].map((at) => positions.subarray(at, at + 3));
  const [from, to] = [0, 1].map((corner) => places.subarray(3 * vertices[corner], 3 * vertices[corner] + 3));
  const lift = (isBack ? -LIFT : LIFT) * size * vec3.distance(a, b) / vec3.distance(from, to);
  // All move one way, so that no crack opens at a hard edge.
  const outwards = [0, 0, 0];
  for (let at = 0; at < positions.length; at += 9) {
    const [p, q, r] = [0, 3, 6].map((corner) => positions.subarray(at + corner, at + corner + 3));
    vec3.add(outwards, outwards, vec3.cross([], vec3.subtract([], q, p), vec3.subtract([], r, p)));
  }
  vec3.normalize(outwards, outwards);
  const uvAt = (vertex: number): number[] =>
    [1, -1].map((sign, axis) => 0.5 + sign * (places[3 * vertex + axis] - middle[axis]) / size);
  return {
    name: `decal on ${node.name}`,
    positions: positions.map((value, at) => value + lift * outwards[at % 3]),
    normals: pick(data.normals),
    uvs: Float32Array.from(vertices.flatMap(uvAt)),
    joints: pick(data.joints),
    weights: pick(data.weights),
    dualShares: pick(data.dualShares),
    targets: data.targets?.map(({ positions, normals }) => ({ positions: pick(positions), normals: pick(normals) })),
  };
}

/** Its places are in the coordinates of what holds `root`. Gives its material. */
export function addDecal(root: Node, decal: Decal, use: <Held extends Disposable>(held: Held) => Held): Material {
  const axes = axesOf(decal);
  const tops = decal.on === undefined ? [root] : matching("node", [...root.walk()].slice(1), decal.on);
  const parts = partsSeen([...new Set(tops.flatMap((top) => [...top.walk()]))], axes);
  const box = new Box();
  for (const part of parts) {
    for (const [, corners] of trianglesOf(part)) for (const [x, y, z] of corners) box.addPoint(x, y, z);
  }
  const { at, size = USUAL_SIZE * Math.min(box.size[0], box.size[1]) } = decal;
  const point = at ? axes.map((axis) => vec3.dot(axis, at)) : [...box.center];
  // Its very middle may lie over a seam.
  const probes = [[0, 0], [-1, -1], [1, -1], [-1, 1], [1, 1]]
    .map((offset) => surfaceAt(parts, offset.map((way, axis) => point[axis] + way * size / 8)));
  const { depth, isBack } = probes.reduce((nearest, probe) => probe.depth > nearest.depth ? probe : nearest);
  if (depth === -Infinity) invalid("there is no surface in line with the decal's middle. Give it a node or a point.");

  const material = use(
    new Material(Standard, { name: "decal", mode: "Fade", doubleSided: true, keywords: ["FITTED"] }),
  );
  material.setTexture("_MainTex", decal.picture, { wrap: "clamp" }).extras = IS_DECAL;
  for (const part of parts) {
    const patch = patchOf(part, point.with(2, depth), size, isBack);
    if (patch) part.node.parts = [...part.node.parts, { mesh: use(new Mesh(patch, { copy: false })), material }];
  }
  return material;
}

// Chooses points on a scene's triangles, and follows them. The choice is made once, so every shard makes the same.
import {
  Box,
  drawnParts,
  invert,
  type Node,
  type PosedPart,
  posedParts,
  type Shot,
  toVec3,
  transformPoint,
  type Vec3,
  vec3,
} from "../../../plugin.ts";
import { labelsOf } from "../objects/tools.ts";

/** A place on a triangle. */
interface SurfacePoint {
  /** Which of its node's posed parts. */
  part: number;
  /** Places among that part's vertices. */
  corners: number[];
  weights: Vec3;
}

/** The points of one node. */
export interface Tracked {
  node: Node;
  /** The number of its first, in the whole scene. */
  first: number;
  /** Where they now are in the world. */
  locate(): Vec3[];
}

/** What lies near the objects counts most, so that a wide floor has its points where the camera looks. */
interface Focus {
  center: Vec3;
  radius: number;
}

const WHOLE: Vec3[] = [[1, 0, 0], [0, 1, 0], [0, 0, 1]];
const MOST_HALVINGS = 40;

const blend = (points: readonly Vec3[], weights: Vec3): Vec3 =>
  toVec3(
    [0, 1, 2].map((axis) => weights[0] * points[0][axis] + weights[1] * points[1][axis] + weights[2] * points[2][axis]),
  );
const cornersOf = ({ positions }: PosedPart, corners: number[]): Vec3[] =>
  corners.map((at) => [positions[3 * at], positions[3 * at + 1], positions[3 * at + 2]]);

/** Halves a triangle until each piece is small for its distance from the focus. `piece` is in the triangle's weights. */
function weigh(
  corners: Vec3[],
  focus: Focus,
  visit: (piece: Vec3[], weight: number) => void,
  piece = WHOLE,
  depth = 0,
): void {
  const points = depth === 0 ? corners : piece.map((weights) => blend(corners, weights));
  const edges = points.map((from, at) => vec3.subtract([0, 0, 0], points[(at + 1) % 3], from));
  const lengths = edges.map(vec3.length);
  const longest = lengths.indexOf(Math.max(...lengths));
  const reach = Math.hypot(focus.radius, vec3.distance(blend(points, [1 / 3, 1 / 3, 1 / 3]), focus.center));
  const area = vec3.length(vec3.cross([0, 0, 0], edges[0], edges[1])) / 2;
  if (!(lengths[longest] > reach / 2) || area < (reach / 100) ** 2 || depth === MOST_HALVINGS) {
    return visit(piece, area * (focus.radius / reach) ** 4);
  }
  const [from, to, apex] = [0, 1, 2].map((step) => piece[(longest + step) % 3]);
  const middle = toVec3(vec3.lerp([0, 0, 0], from, to, 0.5));
  for (const half of [[from, middle, apex], [middle, to, apex]]) weigh(corners, focus, visit, half, depth + 1);
}

function forEachPiece(
  parts: PosedPart[],
  focus: Focus,
  visit: (place: Omit<SurfacePoint, "weights">, piece: Vec3[], weight: number) => void,
): void {
  for (const [part, posed] of parts.entries()) {
    const { mesh, vertices, plain } = posed;
    if (!plain || (mesh.topology ?? "triangles") !== "triangles") continue;
    const places = new Uint32Array(mesh.positions.length / 3);
    vertices.forEach((vertex, index) => places[vertex] = index);
    const indices = mesh.indices ?? vertices;
    for (let at = 0; at + 2 < indices.length; at += 3) {
      const corners = [places[indices[at]], places[indices[at + 1]], places[indices[at + 2]]];
      weigh(cornersOf(posed, corners), focus, (piece, weight) => visit({ part, corners }, piece, weight));
    }
  }
}

function locatorOf(node: Node, points: SurfacePoint[]): () => Vec3[] {
  function locate(): Vec3[] {
    const parts = [...posedParts(node)];
    return points.map(({ part, corners, weights }) => blend(cornersOf(parts[part], corners), weights));
  }
  const isRigid = !node.skin && !node.instances && node.parts.every(({ mesh }) => !mesh.data.targets?.length);
  if (!isRigid) return locate;
  const toOwn = invert(node.worldMatrix);
  const own = locate().map((point) => transformPoint(point, toOwn));
  return () => own.map((point) => transformPoint(point, node.worldMatrix));
}

/** About `count` lie on what is now shown. A node's share goes by the root of its area, so small things get some. */
export function choosePoints({ scene, random }: Shot, count: number): Tracked[] {
  const shown = new Set(drawnParts(scene).map(({ node }) => node));
  const box = labelsOf(scene).objects.filter(({ node }) => node.walk().some((each) => shown.has(each)))
    .reduce((all, { node }) => all.addBox(node.bounds()), new Box());
  const { center, size } = box.isEmpty ? scene.bounds() : box;
  const focus = { center, radius: vec3.length(size) / 2 || 1 };
  const nodes = scene.walk().filter(({ hasParts }) => hasParts).map((node) => {
    let total = 0;
    forEachPiece([...posedParts(node)], focus, (_, __, weight) => total += weight);
    return { node, total };
  }).filter(({ total }) => total > 0).toArray();
  const sum = nodes.reduce((sum, { node, total }) => sum + (shown.has(node) ? Math.sqrt(total) : 0), 0);

  let next = 0;
  return nodes.flatMap(({ node, total }, index) => {
    const draw = random("tracks", index);
    const share = Math.min(count, Math.floor(count * Math.sqrt(total) / sum + draw()));
    const marks = Array.from({ length: share }, () => total * draw()).sort((a, b) => a - b);
    const points: SurfacePoint[] = [];
    let passed = 0;
    forEachPiece(share > 0 ? [...posedParts(node)] : [], focus, (place, piece, weight) => {
      for (passed += weight; marks[points.length] < passed;) {
        const [low, high] = [draw(), draw()].sort((a, b) => a - b);
        points.push({ ...place, weights: blend(piece, [low, high - low, 1 - high]) });
      }
    });
    next += points.length;
    return points.length > 0 ? { node, first: next - points.length, locate: locatorOf(node, points) } : [];
  });
}

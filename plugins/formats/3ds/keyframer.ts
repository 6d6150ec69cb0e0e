// The keyframer's nodes: the hierarchy that places objects, repeats them and moves them.
import { checkLimit, invalid, type LoadContext, quote, type Vec3 } from "../../../plugin.ts";
import { combine, constant, type Signal, type Span, spanOf } from "../mesh_tools/kit.ts";
import type { Chunk } from "./chunks.ts";
import { FRAMES_PER_SECOND, readRotationTrack, readVectorTrack } from "./tracks.ts";

/** The nodes of ambient light, objects, cameras, lights and their targets have the ids from `first` to `last`. */
const NODE_KINDS = { first: 0xb001, object: 0xb002, last: 0xb007 };
const SEGMENT = 0xb008;
const NODE = {
  header: 0xb010,
  instanceName: 0xb011,
  pivot: 0xb013,
  position: 0xb020,
  rotation: 0xb021,
  scale: 0xb022,
  morph: 0xb026,
  visibility: 0xb029,
  id: 0xb030,
};
const NO_PARENT = 0xffff;
const FLAG_BYTES = 4;
const EMPTY_TRACK_BYTES = 14;

export interface KeyframerNode {
  /** Its place in the file. */
  index: number;
  id: number;
  parentId: number;
  name: string;
  /** The name of the object that it draws, if there is one. */
  object?: string;
  /** The point of the object that lies at the node's origin. */
  pivot: Vec3;
  /** Relative to its parent. Converters write nodes that have none. */
  pose?: Signal;
  /** Whether it has keys that morph it or hide it. */
  hasOtherKeys: boolean;
}

function readPose(node: Chunk, context: LoadContext): Signal | undefined {
  const position = readVectorTrack(node.child(NODE.position), context);
  if (!position) return undefined;
  const rotation = readRotationTrack(node.child(NODE.rotation), context) ?? constant([0, 0, 0, 1]);
  const scale = readVectorTrack(node.child(NODE.scale), context) ?? constant([1, 1, 1]);
  return combine([position, rotation, scale], (...parts) => parts.flat());
}

function readNode(node: Chunk, index: number, context: LoadContext): KeyframerNode {
  const header = node.child(NODE.header) ?? invalid("one of its nodes has no header");
  const name = header.text();
  header.skip(FLAG_BYTES);
  return {
    index,
    id: node.child(NODE.id)?.short() ?? index,
    parentId: header.short(),
    name: node.child(NODE.instanceName)?.text() || name,
    object: node.id === NODE_KINDS.object ? name : undefined,
    pivot: node.child(NODE.pivot)?.vector() ?? [0, 0, 0],
    pose: readPose(node, context),
    hasOtherKeys: [NODE.morph, NODE.visibility].some((id) => (node.child(id)?.bytesLeft ?? 0) > EMPTY_TRACK_BYTES),
  };
}

/** Each node's parent, with parents before their children. */
export function readHierarchy(
  keyframer: Chunk | undefined,
  context: LoadContext,
): Map<KeyframerNode, KeyframerNode | undefined> {
  const chunks = keyframer?.children.filter(({ id }) => id >= NODE_KINDS.first && id <= NODE_KINDS.last) ?? [];
  checkLimit(context.limits, "nodes", chunks.length);
  const nodes = chunks.map((chunk, index) => readNode(chunk, index, context));
  const byId = new Map(nodes.map((node) => [node.id, node]));
  byId.delete(NO_PARENT);
  const below = Map.groupBy(nodes, ({ id, parentId }) => parentId === id ? undefined : byId.get(parentId));
  const parents = new Map<KeyframerNode, KeyframerNode | undefined>();
  let level: (KeyframerNode | undefined)[] = [undefined];
  for (let depth = 0; level.length > 0; depth++) {
    checkLimit(context.limits, "depth", depth);
    for (const parent of level) for (const node of below.get(parent) ?? []) parents.set(node, parent);
    level = level.flatMap((parent) => below.get(parent) ?? []);
  }
  const lost = nodes.find((node) => !parents.has(node));
  return lost ? invalid(`the parents of ${quote(lost.name)} go round in a circle`) : parents;
}

/** The part of time that the file plays, or else that of its keys. */
export function readSpan(keyframer: Chunk | undefined, nodes: Iterable<KeyframerNode>): Span {
  const segment = keyframer?.child(SEGMENT);
  const start = (segment?.long() ?? 0) / FRAMES_PER_SECOND;
  const end = (segment?.long() ?? 0) / FRAMES_PER_SECOND;
  return end > start ? { start, end } : spanOf([...nodes].flatMap(({ pose }) => pose?.keys ?? []));
}

// A bounding volume hierarchy with four children to a node, laid out for traverse.glsl. A record is three texels:
//
//   a triangle   corner, sign bit | density | flags    edge, its entry in uCorners     edge, its instance
//   a node       corner, exponents of a step           children's lows, the first      their highs, how many
//
// A child's box is a byte for each side, in steps from its parent's corner.
import { areaOf, type Group, Splitter } from "./split.ts";
import { roomFor } from "./table.ts";

export const RECORD_WORDS = 12;
export const TREE_WIDTH = 3 * 2048;
/** Below this depth groups are halved, so that the shader's stack of 32 is enough. */
const DEEPEST_HEURISTIC = 18;
const TRIANGLES_BETWEEN_PAUSES = 1 << 20;

const sizeOf = ({ start, end }: Group): number => end - start;

function boxesOf(triangles: Float32Array, count: number): Float32Array {
  const boxes = new Float32Array(6 * count);
  for (let index = 0; index < count; index++) {
    for (let axis = 0, at = RECORD_WORDS * index; axis < 3; axis++, at++) {
      boxes[6 * index + axis] = triangles[at] + Math.min(0, triangles[at + 4], triangles[at + 8]);
      boxes[6 * index + axis + 3] = triangles[at] + Math.max(0, triangles[at + 4], triangles[at + 8]);
    }
  }
  return boxes;
}

/** Splits the widest part again and again. A part of up to four fills a node of its own, so others go first. */
function childrenOf(splitter: Splitter, group: Group, evenly: boolean): Group[] {
  const children = [group];
  const urgency = (child: Group): number => evenly ? sizeOf(child) : areaOf(child.box);
  while (children.length < 4) {
    let widest = -1;
    for (let index = 0; index < children.length; index++) {
      const size = sizeOf(children[index]);
      if (size === 1 || size <= 4 && size + children.length > 5) continue;
      if (widest < 0 || urgency(children[index]) > urgency(children[widest])) widest = index;
    }
    if (widest < 0) break;
    const [first, second] = splitter.split(children[widest], evenly || sizeOf(children[widest]) <= 4);
    children[widest] = first;
    children.push(second);
  }
  return children;
}

function writeNode(words: Uint32Array, floats: Float32Array, at: number, { box }: Group, children: Group[]): void {
  for (let axis = 0; axis < 3; axis++) {
    const exponent = Math.max(-100, Math.ceil(Math.log2((box[axis + 3] - box[axis]) / 255)));
    const scale = 2 ** -exponent;
    floats[at + axis] = box[axis];
    words[at + 3] |= exponent + 127 << 8 * axis;
    for (let child = 0; child < children.length; child++) {
      words[at + 4 + axis] |= Math.floor((children[child].box[axis] - box[axis]) * scale) << 8 * child;
      words[at + 8 + axis] |= Math.min(255, Math.ceil((children[child].box[axis + 3] - box[axis]) * scale)) <<
        8 * child;
    }
  }
  words[at + 11] = children.length;
}

/** Takes at least one triangle's record, and gives all the records, with the root first. */
export async function buildTree(triangles: Uint32Array, pause: () => Promise<void>): Promise<Uint32Array> {
  const count = triangles.length / RECORD_WORDS;
  const splitter = new Splitter(boxesOf(new Float32Array(triangles.buffer), count), count);
  const words = new Uint32Array(4 * roomFor(3 * 2 * count, TREE_WIDTH));
  const floats = new Float32Array(words.buffer);
  const waiting = [{ group: splitter.group(0, count), record: 0, depth: 0 }];
  let used = 1;
  let work = 0;
  while (waiting.length > 0) {
    const { group, record, depth } = waiting.pop()!;
    const children = childrenOf(splitter, group, depth > DEEPEST_HEURISTIC);
    writeNode(words, floats, RECORD_WORDS * record, group, children);
    words[RECORD_WORDS * record + 7] = used;
    for (const child of children) {
      const from = RECORD_WORDS * splitter.order[child.start];
      if (sizeOf(child) > 1) waiting.push({ group: child, record: used, depth: depth + 1 });
      else for (let word = 0; word < RECORD_WORDS; word++) words[RECORD_WORDS * used + word] = triangles[from + word];
      used++;
    }
    if ((work += sizeOf(group)) < TRIANGLES_BETWEEN_PAUSES) continue;
    work = 0;
    await pause();
  }
  return words.subarray(0, 4 * roomFor(3 * used, TREE_WIDTH));
}

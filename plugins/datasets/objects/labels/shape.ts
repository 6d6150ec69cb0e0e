// An object's shape in its own frame, and how that frame is placed.
import {
  Box,
  identity,
  invert,
  mat4,
  type Matrix,
  multiply,
  type Node,
  type PosedPart,
  posedParts,
  vec3,
} from "../../../../plugin.ts";

/** An object's extent in its own frame. */
export interface Shape {
  /** Around its vertices. */
  box: Box;
  /** Whether all that is drawn lies within the box: shaders may move vertices, and points and lines have a width. */
  bounded: boolean;
  /** A few lengths that change if any vertex moves. */
  mark: number[];
}

/** What a shape was measured from. */
interface Measured extends Shape {
  sources: unknown[];
  numbers: number[];
}

const GOLDEN = (Math.sqrt(5) - 1) / 2;
/** Well above what float64 loses in a chain of transforms. */
const ROUNDING = 1e-9;

/** By an object's node, and by its first mesh, which its copies share. */
const measured = new WeakMap<object, Measured>();

/** The nodes that draw when the object is shown. */
function drawing(object: Node): Node[] {
  const nodes = [object];
  for (const node of nodes) for (const child of node.children) if (child.visible) nodes.push(child);
  return nodes.filter(({ parts }) => parts.length > 0);
}

/**
 * From a node's space to an object's. It does not go through the world, whose rounding differs with where the object
 * lies, so that a shape that is kept from one frame is to the bit what another frame would measure.
 */
function matrixIn(object: Node, node: Node): Matrix {
  let matrix = identity();
  for (let step: Node | undefined = node; step !== object; step = step.parent) {
    if (!step) return multiply(invert(object.worldMatrix), node.worldMatrix); // A joint may lie outside it.
    matrix = multiply(
      mat4.fromRotationTranslationScale(identity(), step.rotation, step.position, step.scale) as number[],
      matrix,
    );
  }
  return matrix;
}

/** As they are now posed, in the object's own frame. */
export function* partsOf(object: Node, scaling: Matrix = identity()): Generator<PosedPart> {
  for (const node of drawing(object)) yield* posedParts(node, (each) => multiply(scaling, matrixIn(object, each)));
}

function measure(object: Node): Shape {
  const box = new Box();
  const sums = [0, 0, 0];
  let count = 0;
  let bounded = true;
  for (const { positions: p, plain, mesh: { topology = "triangles" } } of partsOf(object)) {
    box.addBox(Box.around(p));
    bounded &&= plain && topology === "triangles";
    for (let i = 0; i < p.length; i += 3) {
      // Uneven weights, so that a wheel that turns does not give the same sums.
      const weight = ++count * GOLDEN % 1 - 0.5;
      for (let axis = 0; axis < 3; axis++) sums[axis] += weight * p[i + axis];
    }
  }
  return { box, bounded, mark: [...box.min, ...box.max, ...sums] };
}

/** It visits the vertices only if the object's parts have moved against each other. */
export function shapeOf(object: Node): Shape {
  const nodes = drawing(object);
  const sources = nodes.flatMap(({ parts, instances }) => [
    ...parts.flatMap(({ mesh, material }) => [mesh.data, material.shader]),
    instances?.snapshot(),
  ]);
  const numbers = nodes.flatMap((node) => [
    ...node.morphWeights,
    ...[node, ...node.skin?.joints ?? []].flatMap((each) => matrixIn(object, each)),
  ]);
  const holds = (known?: Measured): boolean =>
    known?.sources.length === sources.length && known.sources.every((source, i) => source === sources[i]) &&
    areNear(known.numbers, numbers, 0);
  const keys = [object, nodes[0]?.mesh ?? object];
  const shape = keys.map((key) => measured.get(key)).find(holds) ?? { ...measure(object), sources, numbers };
  for (const key of keys) measured.set(key, shape);
  return shape;
}

/** Whether two lists of numbers agree within a tolerance. */
export const areNear = (a: readonly number[], b: readonly number[], tolerance: number): boolean =>
  a.length === b.length && a.every((value, index) => Math.abs(value - b[index]) <= tolerance);

/** Splits a transform into a rigid one and the scaling that comes before it. A mirror goes into X. */
export function splitTransform(matrix: Matrix): { rigid: Matrix; scaling: Matrix } {
  const z = vec3.normalize([0, 0, 0], matrix.slice(8, 11));
  const x = vec3.normalize([0, 0, 0], vec3.cross([0, 0, 0], matrix.slice(4, 7), z));
  const turn = [...x, 0, ...vec3.cross([0, 0, 0], z, x), 0, ...z, 0];
  const scaling = multiply(mat4.transpose(identity(), [...turn, 0, 0, 0, 1]) as number[], matrix).fill(0, 12, 15);
  return { rigid: [...turn, ...matrix.slice(12)], scaling };
}

/** The tight box of an object after its scaling. Only one that is sheared takes a visit to its vertices. */
export function scaledBox(object: Node, shape: Shape, scaling: Matrix): Box {
  const box = new Box();
  const shear = Math.hypot(scaling[1], scaling[2], scaling[6]);
  if (shear <= ROUNDING * Math.hypot(scaling[0], scaling[5], scaling[10])) return box.addBox(shape.box, scaling);
  for (const { positions } of partsOf(object, scaling)) box.addBox(Box.around(positions));
  return box;
}

/** Follows an object down to its file's own nodes, and gathers the turns that stood those upright. */
export function turnWithin(object: Node): Matrix {
  let turn = identity();
  for (let node = object; node.parts.length === 0 && node.children.length === 1;) {
    [node] = node.children;
    const isInPlace = node.position.every((value) => value === 0) && Math.abs(node.rotation[3]) === 1;
    if (node.extras?.upright) turn = multiply(turn, mat4.fromQuat(identity(), node.rotation) as number[]);
    else if (!isInPlace) break;
  }
  // Axes are only ever exchanged, and a quaternion leaves 1e-16 where 0 is meant.
  return turn.map((value) => Math.abs(value) < 1e-12 ? 0 : value);
}

/** Whether it is drawn, and has not been scaled to nothing. */
export function isShown(object: Node): boolean {
  for (let node: Node | undefined = object; node; node = node.parent) if (!node.visible) return false;
  return mat4.determinant(object.worldMatrix) !== 0;
}

// Gathers the scene's posed triangles into the tables that point.glsl reads.
import { BacklotError, type Drawable, type PassContext, quote, type Shape, type Vec3 } from "../../../../plugin.ts";
import { isSolidGlass } from "../../standard/solids.ts";
import { isSheer } from "./materials.ts";
import { roomFor } from "./table.ts";
import { RECORD_WORDS } from "./tree.ts";

/** Building takes about 300 bytes for each, and a few instances can make a small file into this many. */
const MOST_TRIANGLES = 10_000_000;
const HIDDEN_BACK = 1;
const HIDDEN_FRONT = 2;
const CASTS_NO_SHADOW = 4;
const SHEER = 8;
const TRIANGLE = 1 << 31;
const SHAPE_FLOATS = 18;
/** Where each float of a vertex's four texels is in a Shape's vertex: normal, coordinates, tangent and colour. */
const VERTEX_FIELDS = [3, 4, 5, 5, 10, 11, 12, 13, 6, 7, 8, 9, 14, 15, 16, 17];
/** Where maps are projected, its position takes the place of its tangent. */
const TANGENT_FIELD = 8;

export interface Geometry {
  /** A record for each triangle of each instance. With none to show, it holds one that no ray can meet. */
  triangles: Uint32Array;
  corners: Uint32Array;
  vertices: Float32Array;
  instances: Float32Array;
  /** Whether any vertex or instance is not white. */
  colored: boolean;
}

function shapesOf({ shapeOf }: PassContext, drawables: readonly Drawable[]): Shape[] {
  let triangles = 0;
  return drawables.map((drawable) => {
    const shape = shapeOf(drawable);
    if (!shape) {
      const problem = `the path tracer cannot trace the points or lines of material ${quote(drawable.material.name)}`;
      throw new BacklotError("INVALID_INPUT", problem);
    }
    triangles += shape.indices.length / 3 * shape.matrices.length / 16;
    if (triangles <= MOST_TRIANGLES) return shape;
    throw new BacklotError(
      "LIMIT_EXCEEDED",
      `the path tracer takes ${MOST_TRIANGLES} triangles, counting each instance`,
    );
  });
}

function handednessOf(m: Float64Array): number {
  const volume = m[0] * (m[5] * m[10] - m[6] * m[9]) - m[4] * (m[1] * m[10] - m[2] * m[9]) +
    m[8] * (m[1] * m[6] - m[2] * m[5]);
  return volume < 0 ? -1 : 1;
}

function placed({ vertices }: Shape, m: Float64Array, centre: Vec3): Float32Array {
  const positions = new Float32Array(3 * vertices.length / SHAPE_FLOATS);
  for (let from = 0, to = 0; from < vertices.length; from += SHAPE_FLOATS) {
    for (let axis = 0; axis < 3; axis++) {
      positions[to++] = m[axis] * vertices[from] + m[axis + 4] * vertices[from + 1] + m[axis + 8] * vertices[from + 2] +
        (m[axis + 12] - centre[axis]);
    }
  }
  return positions;
}

function flagsOf(drawable: Drawable, handedness: number): number {
  // As in the rasteriser, the camera sees through the backs of faces. Light does not.
  const hidden = drawable.material.doubleSided || isSolidGlass(drawable)
    ? 0
    : handedness > 0
    ? HIDDEN_BACK
    : HIDDEN_FRONT;
  return TRIANGLE | hidden | (drawable.castShadow ? 0 : CASTS_NO_SHADOW) | (isSheer(drawable) ? SHEER : 0);
}

/** Writes a triangle's corner and edges. Gives false if it has no area, or is not finite. */
function writeTriangle(
  floats: Float32Array,
  at: number,
  positions: Float32Array,
  a: number,
  b: number,
  c: number,
): boolean {
  for (let axis = 0; axis < 3; axis++) {
    const corner = floats[at + axis] = positions[3 * a + axis];
    floats[at + 4 + axis] = positions[3 * b + axis] - corner;
    floats[at + 8 + axis] = positions[3 * c + axis] - corner;
  }
  const area = triangleArea(floats, at);
  return area > 0 && area < Infinity;
}

export function triangleArea(record: Float32Array, at: number): number {
  const x = record[at + 5] * record[at + 10] - record[at + 6] * record[at + 9];
  const y = record[at + 6] * record[at + 8] - record[at + 4] * record[at + 10];
  const z = record[at + 4] * record[at + 9] - record[at + 5] * record[at + 8];
  return Math.sqrt(x * x + y * y + z * z) / 2;
}

export function gatherGeometry(
  context: PassContext,
  drawables: readonly Drawable[],
  materialOf: (drawable: Drawable) => number,
  centre: Vec3,
): Geometry {
  const shapes = shapesOf(context, drawables);
  const total = (count: (shape: Shape) => number): number => shapes.reduce((sum, shape) => sum + count(shape), 0);
  const most = total(({ indices, matrices }) => Math.floor(indices.length / 3) * matrices.length / 16);
  const triangles = new Uint32Array(RECORD_WORDS * Math.max(1, most));
  const floats = new Float32Array(triangles.buffer);
  const corners = new Uint32Array(4 * roomFor(total(({ indices }) => indices.length / 3)));
  const vertices = new Float32Array(4 * roomFor(total(({ vertices }) => 4 * vertices.length / SHAPE_FLOATS)));
  const instances = new Float32Array(4 * roomFor(total(({ matrices }) => matrices.length / 4)));
  let at = 0;
  let firstTriangle = 0;
  let vertex = 0;
  let instance = 0;
  let colored = false;

  for (const [index, shape] of shapes.entries()) {
    const drawable = drawables[index];
    const { indices } = shape;
    const isProjected = drawable.keywords.has("PROJECTED");
    const count = Math.floor(indices.length / 3);
    for (let corner = 0; corner < 3 * count; corner++) {
      corners[4 * firstTriangle + corner + Math.floor(corner / 3)] = vertex + indices[corner];
    }
    for (let from = 0; from < shape.vertices.length; from += SHAPE_FLOATS, vertex++) {
      for (let field = 0; field < 16; field++) {
        vertices[16 * vertex + field] = shape.vertices[from + VERTEX_FIELDS[field]];
      }
      if (isProjected) vertices.set([...shape.vertices.subarray(from, from + 3), 0], 16 * vertex + TANGENT_FIELD);
      for (let field = 14; field < 18; field++) colored ||= shape.vertices[from + field] !== 1;
    }
    colored ||= drawable.colors !== undefined;
    for (let copy = 0; copy < shape.matrices.length / 16; copy++, instance++) {
      const matrix = shape.matrices.subarray(16 * copy, 16 * copy + 16);
      const handedness = handednessOf(matrix);
      // Only directions are turned by it, so its scale is taken out before it can underflow.
      const axes = matrix.subarray(0, 12);
      const scale = Math.hypot(...axes) || 1;
      instances.set(axes.map((value) => value / scale), 16 * instance);
      instances.set(drawable.colors?.subarray(4 * copy, 4 * copy + 4) ?? [1, 1, 1, 1], 16 * instance + 12);
      instances[16 * instance + 3] = materialOf(drawable);
      instances[16 * instance + 7] = handedness;
      instances[16 * instance + 11] = scale;
      const positions = placed(shape, matrix, centre);
      const flags = flagsOf(drawable, handedness);
      for (let face = 0; face < count; face++) {
        if (!writeTriangle(floats, at, positions, indices[3 * face], indices[3 * face + 1], indices[3 * face + 2])) {
          continue;
        }
        triangles[at + 3] = flags;
        triangles[at + 7] = firstTriangle + face;
        triangles[at + 11] = instance;
        at += RECORD_WORDS;
      }
    }
    firstTriangle += count;
  }
  if (at === 0) triangles.fill(0)[3] = TRIANGLE;
  return { triangles: triangles.subarray(0, Math.max(at, RECORD_WORDS)), corners, vertices, instances, colored };
}

import { BacklotError } from "../base/errors.ts";

/** What a mesh's vertices, taken in index order, make. */
export type Topology = "triangles" | "lines" | "points";

/** Offsets that are added to a mesh's vertices, in proportion to a weight. */
export interface MorphTarget {
  /** Three numbers per vertex. */
  positions?: Float32Array;
  /** Three numbers per vertex. */
  normals?: Float32Array;
  /** Three numbers per vertex. */
  tangents?: Float32Array;
  /** Two numbers per vertex. */
  uvs?: Float32Array;
  /** Two numbers per vertex. */
  uvs1?: Float32Array;
  /** Three or four numbers per vertex. */
  colors?: Float32Array;
}

/** A mesh as plain arrays. Triangles face the side from which they run anticlockwise. */
export interface MeshData {
  /** Names it in messages. */
  name?: string;
  /** Triangles by default. */
  topology?: Topology;
  /** x, y, z per vertex. */
  positions: Float32Array;
  /** x, y, z per vertex. Without them, triangles are shaded flat, and points and lines are unlit. */
  normals?: Float32Array;
  /** x, y, z and handedness per vertex. Without them, they are derived per pixel. */
  tangents?: Float32Array;
  /** u, v per vertex. */
  uvs?: Float32Array;
  /** The second set of texture coordinates. */
  uvs1?: Float32Array;
  /** The third set of texture coordinates. */
  uvs2?: Float32Array;
  /** The fourth set of texture coordinates. */
  uvs3?: Float32Array;
  /**
   * The corner of a picture where (0, 0) lies. When it is given, each shader receives the coordinates that it expects;
   * otherwise every shader receives them as they are.
   */
  uvOrigin?: "top-left" | "bottom-left";
  /** Linear red, green, blue and optionally alpha per vertex. */
  colors?: Float32Array;
  /** The vertices to draw, in order. Without them, all are drawn. */
  indices?: Uint16Array | Uint32Array;
  /** Indices into a skin's joints, the same number for each vertex. */
  joints?: Uint16Array;
  /** The influence of each entry of `joints`. Each vertex's weights are scaled to sum to one. */
  weights?: Float32Array;
  /** How far each vertex is skinned by dual quaternions, which keep a joint's volume: from 0, which is linear, to 1. */
  dualShares?: Float32Array;
  /** Shapes that a node's `morphWeights` blend in. */
  targets?: MorphTarget[];
  /** One to four numbers per vertex, for the shader input of the same name. */
  attributes?: Record<string, Float32Array>;
  /** x, y, z of the points that framing holds in place of the vertices, where its shader draws on only part of it. */
  outline?: Float32Array;
}

/** How vertices lie in a buffer of floats. */
export interface BufferLayout {
  /** How many vertices to draw. */
  count: number;
  /** Floats from one vertex to the next. */
  stride: number;
  /** Where each attribute starts within a vertex, and how many floats it has, by its name in `MeshData`. */
  attributes: Record<string, { offset: number; components: number }>;
  /** Points by default. */
  topology?: Topology;
}

/** Copies of a mesh, as arrays. */
export interface InstanceData {
  /** How many there are. */
  count: number;
  /** A column-major matrix each. */
  matrices: Float64Array;
  /** Linear RGBA each. */
  colors?: Float32Array;
  /** A texture array layer each. */
  layers?: Float32Array;
}

/** The standard attributes, and how many numbers each may have per vertex. */
export const ATTRIBUTE_SIZES = {
  positions: [3],
  normals: [3],
  tangents: [4],
  uvs: [2],
  uvs1: [2],
  uvs2: [2],
  uvs3: [2],
  colors: [3, 4],
  dualShares: [1],
} as const;

export type AttributeName = keyof typeof ATTRIBUTE_SIZES;

/** In the order that the vertex shader knows them by. */
export const MORPHED_ATTRIBUTES = ["positions", "normals", "tangents", "uvs", "uvs1", "colors"] as const;

const VERTICES_PER_PRIMITIVE: Record<Topology, number> = { triangles: 3, lines: 2, points: 1 };

/** Every per-vertex array that a shader input can be fed from, by name. */
export function attributesOf(mesh: MeshData): [string, Float32Array][] {
  const standard = Object.keys(ATTRIBUTE_SIZES).map((name) => [name, mesh[name as AttributeName]]);
  return [...standard, ...Object.entries(mesh.attributes ?? {})].filter(([, array]) => array) as [
    string,
    Float32Array,
  ][];
}

/** Checks on the CPU what GL would draw wrongly and in silence. */
export function checkMesh(mesh: MeshData, code: "INVALID_ARGUMENT" | "INVALID_INPUT"): void {
  const vertices = mesh.positions?.length / 3;
  const refuse = (problem: string): never => {
    throw new BacklotError(code, `mesh ${JSON.stringify(mesh.name ?? "")}: ${problem}`);
  };
  const checkArray = (name: string, array: Float32Array, sizes: readonly number[]): void => {
    if (!(array instanceof Float32Array)) refuse(`${name} must be a Float32Array`);
    if (!sizes.some((size) => array.length === size * vertices)) {
      refuse(`${name} has ${array.length} numbers, but ${vertices} vertices need ${sizes.join(" or ")} each`);
    }
    for (let i = 0; i < array.length; i++) if (!Number.isFinite(array[i])) refuse(`${name}[${i}] is ${array[i]}`);
  };

  if (!Number.isInteger(vertices)) refuse("positions needs three numbers per vertex");
  for (const [name, array] of attributesOf(mesh)) {
    checkArray(name, array, ATTRIBUTE_SIZES[name as AttributeName] ?? [1, 2, 3, 4]);
  }
  mesh.targets?.forEach((target, index) => {
    for (const name of MORPHED_ATTRIBUTES) {
      const sizes = name === "tangents" ? [3] : ATTRIBUTE_SIZES[name];
      if (target[name]) checkArray(`targets[${index}].${name}`, target[name], sizes);
    }
  });
  if (mesh.joints || mesh.weights) {
    if (!mesh.joints || !mesh.weights) return refuse("joints and weights must be given together");
    checkArray("weights", mesh.weights, [Math.max(1, Math.floor(mesh.joints.length / (vertices || 1)))]);
    if (mesh.joints.length !== mesh.weights.length) refuse("joints and weights differ in length");
  }

  const { indices, outline, topology = "triangles" } = mesh;
  if (outline && (outline.length % 3 || !outline.every(Number.isFinite))) {
    refuse("outline needs three finite numbers per point");
  }
  const corners = VERTICES_PER_PRIMITIVE[topology] ?? refuse('topology must be "triangles", "lines" or "points"');
  const count = indices?.length ?? vertices;
  if (count % corners) refuse(`${count} ${indices ? "indices" : "vertices"} do not make whole ${topology}`);
  for (let i = 0; indices && i < count; i++) {
    if (indices[i] >= vertices) refuse(`index ${indices[i]} is out of range for ${vertices} vertices`);
  }
}

/** Skin weights scaled to sum to one per vertex; a vertex with none follows its first joint. */
export function normalizedWeights(weights: Float32Array, perVertex: number): Float32Array {
  const scaled = new Float32Array(weights.length);
  for (let start = 0; start < weights.length; start += perVertex) {
    let sum = 0;
    for (let i = start; i < start + perVertex; i++) sum += Math.max(0, weights[i]);
    if (sum === 0) scaled[start] = 1;
    else for (let i = start; i < start + perVertex; i++) scaled[i] = Math.max(0, weights[i]) / sum;
  }
  return scaled;
}

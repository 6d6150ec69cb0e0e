import { Box } from "../base/box.ts";
import { fingerprint } from "../base/hash.ts";
import type { Vec3 } from "../base/math.ts";
import {
  attributesOf,
  type BufferLayout,
  type MeshData,
  MORPHED_ATTRIBUTES,
  normalizedWeights,
  type Topology,
} from "../data/mesh.ts";
import { GlBuffer } from "./buffer.ts";
import type { Context } from "./context.ts";

type Bounds = { min: Vec3; max: Vec3 };

/** A mesh's buffers by GL name, as plain data that any context of the group can draw from. */
export interface SharedMesh {
  name: string;
  topology: Topology;
  uvOrigin: MeshData["uvOrigin"];
  vertexCount: number;
  attributes: Record<string, { buffer: number; components: number; offset?: number; stride?: number }>;
  /** Whether shaders write its vertices, so that its bounds are only a guess. */
  computed?: boolean;
  /** Whether it has an outline, and so is not itself what its shader shows. */
  canvas?: boolean;
  indices?: { buffer: number; count: number; wide: boolean };
  /** A joint and a weight, as floats, for each influence of each vertex. */
  skin?: { buffer: number; influences: number; jointCount: number };
  /** A vec4 per target, vertex and morphed attribute. `slots` places each of MORPHED_ATTRIBUTES, or is -1. */
  morph?: { buffer: number; slots: number[]; stride: number; offsetBounds: Bounds[] };
  bounds: Bounds;
  fingerprint: number;
}

function packSkin(joints: Uint16Array, weights: Float32Array, influences: number): [Float32Array, number] {
  const packed = new Float32Array(2 * joints.length);
  let jointCount = 0;
  normalizedWeights(weights, influences).forEach((weight, i) => {
    if (weight === 0) return; // Exporters leave any number in the joint of an unused influence.
    packed[2 * i] = joints[i];
    packed[2 * i + 1] = weight;
    jointCount = Math.max(jointCount, joints[i] + 1);
  });
  return [packed, jointCount];
}

function packTargets(mesh: MeshData, morphed: (typeof MORPHED_ATTRIBUTES)[number][]): Float32Array {
  const vertices = mesh.positions.length / 3;
  const packed = new Float32Array(4 * mesh.targets!.length * vertices * morphed.length);
  mesh.targets!.forEach((target, index) => {
    morphed.forEach((name, slot) => {
      const offsets = target[name] ?? [];
      const components = offsets.length / vertices;
      for (let i = 0; i < offsets.length; i++) {
        const vertex = index * vertices + Math.floor(i / components);
        packed[4 * (vertex * morphed.length + slot) + i % components] = offsets[i];
      }
    });
  });
  return packed;
}

/** A mesh whose vertices lie in a buffer that something else owns. */
export function meshInBuffer(name: string, buffer: GlBuffer, layout: BufferLayout, bounds: Bounds): SharedMesh {
  const { count: vertexCount, stride, topology = "points" } = layout;
  const attributes = Object.entries(layout.attributes).map((
    [key, place],
  ) => [key, { ...place, stride, buffer: buffer.name }]);
  const fixed = { uvOrigin: undefined, computed: true, fingerprint: vertexCount };
  return { name, topology, vertexCount, bounds, attributes: Object.fromEntries(attributes), ...fixed };
}

/** A mesh on the device, held by the thread that uploaded it. */
export class UploadedMesh {
  readonly shared: SharedMesh;
  readonly #buffers: GlBuffer[] = [];

  constructor(context: Context, mesh: MeshData) {
    const upload = (data: ArrayBufferView): number => {
      this.#buffers.push(GlBuffer.holding(context, data));
      return this.#buffers.at(-1)!.name;
    };
    const vertexCount = mesh.positions.length / 3;
    const shared: SharedMesh = this.shared = {
      name: mesh.name ?? "",
      topology: mesh.topology ?? "triangles",
      uvOrigin: mesh.uvOrigin,
      vertexCount,
      attributes: {},
      canvas: mesh.outline !== undefined,
      bounds: Box.around(mesh.positions),
      fingerprint: fingerprint(mesh.indices ?? []),
    };
    if (vertexCount === 0) return;
    for (const [name, array] of attributesOf(mesh)) {
      shared.attributes[name] = { buffer: upload(array), components: array.length / vertexCount };
      shared.fingerprint = fingerprint(array, shared.fingerprint);
    }
    const { indices, joints, weights, targets = [] } = mesh;
    if (indices) {
      shared.indices = { buffer: upload(indices), count: indices.length, wide: indices instanceof Uint32Array };
    }
    if (joints && weights) {
      const influences = joints.length / vertexCount;
      const [packed, jointCount] = packSkin(joints, weights, influences);
      shared.skin = { buffer: upload(packed), influences, jointCount };
    }
    const morphed = MORPHED_ATTRIBUTES.filter((name) => mesh[name] && targets.some((target) => target[name]));
    if (morphed.length > 0) {
      shared.morph = {
        buffer: upload(packTargets(mesh, morphed)),
        slots: MORPHED_ATTRIBUTES.map((name) => morphed.indexOf(name)),
        stride: morphed.length,
        offsetBounds: targets.map(({ positions }) => Box.around(positions ?? [0, 0, 0])),
      };
    }
  }

  dispose(): void {
    for (const buffer of this.#buffers) buffer.dispose();
  }
}

import { Box } from "../base/box.ts";
import { checkArgument } from "../base/errors.ts";
import type { Vec3 } from "../base/math.ts";
import { Resource } from "../base/resource.ts";
import { ATTRIBUTE_SIZES, type BufferLayout, checkMesh, type MeshData } from "../data/mesh.ts";
import { copyOf } from "../data/transfer.ts";
import type { StorageBuffer } from "../material/storage_buffer.ts";

/** A mesh's arrays as a user may give them: plain lists of numbers serve wherever a typed array does. */
export type MeshInput =
  & {
    [Key in keyof Omit<MeshData, "attributes">]: NonNullable<MeshData[Key]> extends ArrayBufferView ? ArrayLike<number>
      : MeshData[Key];
  }
  & { attributes?: Record<string, ArrayLike<number>> };

function typed(input: Partial<MeshInput>): Partial<MeshData> {
  const data: Record<string, unknown> = { ...input };
  for (const key of [...Object.keys(ATTRIBUTE_SIZES), "weights", "outline"]) {
    if (data[key] && !(data[key] instanceof Float32Array)) data[key] = Float32Array.from(data[key] as number[]);
  }
  const { indices, joints, attributes } = input;
  if (attributes) {
    data.attributes = Object.fromEntries(
      Object.entries(attributes).map((
        [name, values],
      ) => [name, values instanceof Float32Array ? values : Float32Array.from(values)]),
    );
  }
  if (indices && !(indices instanceof Uint16Array || indices instanceof Uint32Array)) {
    data.indices = Uint32Array.from(indices);
  }
  if (joints && !(joints instanceof Uint16Array)) data.joints = Uint16Array.from(joints);
  return data;
}

/** Marks data that a loader has checked and handed over, so that it is neither checked nor copied again. */
export const trustedMeshData = new WeakSet<MeshInput>();

/**
 * Vertices and the primitives that join them. Any number of nodes may share one.
 *
 * ```ts
 * const triangle = new Mesh({ positions: [0, 0, 0, 1, 0, 0, 0, 1, 0] });
 * triangle.update({ positions: [0, 0, 0, 2, 0, 0, 0, 2, 0] });
 * ```
 */
export class Mesh extends Resource {
  #data: MeshData = { positions: new Float32Array() };
  #bounds: Box | undefined;
  #source: Readonly<BufferLayout & { buffer: StorageBuffer }> | undefined;

  /** Copies the arrays. With `copy: false` it keeps yours, which you must then leave unchanged. */
  constructor(data: MeshInput, options: { copy?: boolean } = {}) {
    super();
    if (trustedMeshData.has(data)) this.#data = data as MeshData;
    else this.update(data, options);
  }

  /**
   * A mesh that is drawn straight from a buffer, as shaders leave it. It is never culled; `bounds` serves framing and
   * shadows, and is -1 to 1 on each axis by default.
   */
  static fromBuffer(
    buffer: StorageBuffer,
    { bounds, ...layout }: BufferLayout & { bounds?: { min: Vec3; max: Vec3 } },
  ): Mesh {
    const { count, stride, attributes } = layout;
    const within = Object.values(attributes).every(({ offset, components }) =>
      [1, 2, 3, 4].includes(components) && offset >= 0 && offset + components <= stride
    );
    checkArgument(
      attributes.positions && within,
      "a layout needs `positions`, and one to four floats for each attribute within the stride",
    );
    const fits = Number.isInteger(count) && Number.isInteger(stride) && count >= 0 &&
      4 * count * stride <= buffer.byteLength;
    checkArgument(fits, `${count} vertices of ${stride} floats do not fit ${buffer.byteLength} bytes`);
    const { corners } = new Box().addBox(bounds ?? { min: [-1, -1, -1], max: [1, 1, 1] });
    const mesh = new Mesh({ name: buffer.name, topology: "points", positions: corners.flat() });
    mesh.#source = { ...structuredClone(layout), buffer };
    return mesh;
  }

  /** The buffer that it is drawn from, if it is. Its `data` is then only the corners of its bounds. */
  get source(): Readonly<BufferLayout & { buffer: StorageBuffer }> | undefined {
    return this.#source;
  }

  /** Names it in messages. */
  get name(): string {
    return this.#data.name ?? "mesh";
  }

  /** Its arrays, to be read only. A different object after each `update`. */
  get data(): Readonly<MeshData> {
    return this.#data;
  }

  /** The box around its vertices as they are stored. */
  get bounds(): Box {
    return this.#bounds ??= Box.around(this.#data.positions);
  }

  /** Replaces some of its arrays, for the frames asked for from now on. */
  update(changes: Partial<MeshInput>, { copy = true }: { copy?: boolean } = {}): void {
    checkArgument(!this.#source, "a mesh that is drawn from a buffer changes with that buffer");
    const data = { ...this.#data, ...copy ? copyOf(typed(changes)) : typed(changes) };
    checkMesh(data, "INVALID_ARGUMENT");
    this.#data = data;
    this.#bounds = undefined;
  }
}

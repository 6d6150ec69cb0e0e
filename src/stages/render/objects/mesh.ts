import { GL, gl } from "../../../../ffi/gl.ts";
import { BacklotError } from "../../../base/errors.ts";
import { quote } from "../../../base/names.ts";
import { GlBuffer } from "../../../gpu/buffer.ts";
import type { Context } from "../../../gpu/context.ts";
import type { SharedMesh, UploadedMesh } from "../../../gpu/mesh.ts";
import type { Program, VertexInput } from "../../../gpu/program.ts";
import type { Geometry } from "../../../plugin/drawable.ts";

/** Where each of a surface shader's per-instance inputs lies in an instance's record, in floats. */
export const INSTANCE_LAYOUT: Record<string, number> = {
  instanceRow0: 0,
  instanceRow1: 4,
  instanceRow2: 8,
  instanceColor: 12,
  instanceLayerAndId: 16,
};
export const INSTANCE_FLOATS = 18;

/** What the inputs of plain GLSL are usually called, after any `a_`, `a`, `in` or `vertex`. */
const USUAL_NAMES: [RegExp, string][] = [
  [/^(pos|position|vertex)s?$/, "positions"],
  [/^(norm|normal)s?$/, "normals"],
  [/^tangents?$/, "tangents"],
  [/^(col|colou?r)s?0?$/, "colors"],
  [/^(uv|texcoord|texturecoord)s?0?$/, "uvs"],
  [/^(uv|texcoord|texturecoord)s?1$/, "uvs1"],
];
/** For an input whose name says nothing. */
const BY_LOCATION = ["positions", "uvs", "normals", "tangents", "colors"];
export const MODES = { triangles: GL.TRIANGLES, lines: GL.LINES, points: GL.POINTS };

function usualAttribute(input: string): string | undefined {
  const plain = input.toLowerCase().replaceAll("_", "");
  const spellings = [plain, plain.replace(/^(a|in|i|v)/, ""), plain.replace(/^(a|in)?(vertex|vert|attrib|attr)/, "")];
  return USUAL_NAMES.find(([pattern]) => spellings.some((spelling) => pattern.test(spelling)))?.[1];
}

export function readInto<Values extends Float32Array | Uint16Array | Uint32Array>(
  values: Values,
  buffer: number,
): Values {
  gl.glGetNamedBufferSubData(buffer, 0n, BigInt(values.byteLength), values);
  return values;
}

interface VertexArray {
  name: number;
  /** The one binding that all per-instance inputs share. */
  instanceBinding: number | undefined;
}

/** The records of some instances. */
export interface InstanceRange {
  buffer: GlBuffer;
  first: number;
  count: number;
}

/** A mesh with the vertex arrays that draw it, which only this thread can have. */
export class DrawableMesh implements Geometry {
  /** What surface shaders are told about it. */
  readonly keywords: string[];
  readonly keywordKey: string;
  readonly #context: Context;
  readonly #owned: UploadedMesh | undefined;
  readonly #vertexArrays = new Map<string, VertexArray>();
  readonly #flippedUvs = new Map<string, GlBuffer>();

  constructor(context: Context, readonly shared: SharedMesh, owned?: UploadedMesh) {
    this.#context = context;
    this.#owned = owned;
    // Tangents mean nothing without normals, and glTF says to ignore them then.
    const attributes = Object.keys(shared.attributes).filter((name) =>
      name !== "tangents" || shared.attributes.normals
    );
    this.keywords = [...attributes.map((name) => `HAS_${name}`), `IS_${shared.topology}`].map((word) =>
      word.toUpperCase()
    );
    this.keywordKey = this.keywords.join();
  }

  /** `plain` shaders expect texture coordinates to start at the bottom. */
  vertexArray(program: Program, plain: boolean, instances?: InstanceRange): number {
    const { name, instanceBinding } = this.#vertexArrays.getOrInsertComputed(
      `${plain} ${program.inputLayout}`,
      () => this.#createVertexArray(program, plain),
    );
    if (instanceBinding === undefined) return name;
    // With a divisor, radeonsi compiles each program again in every process. A lone instance needs only a stride of 0.
    const { buffer, first, count } = instances!;
    const recordBytes = 4 * INSTANCE_FLOATS;
    const divisor = count > 1 ? 1 : 0;
    gl.glVertexArrayVertexBuffer(
      name,
      instanceBinding,
      buffer.name,
      BigInt(first * recordBytes),
      divisor * recordBytes,
    );
    gl.glVertexArrayBindingDivisor(name, instanceBinding, divisor);
    return name;
  }

  /** Its vertex array must be bound. */
  draw(instanceCount: number): void {
    const { indices, vertexCount, topology } = this.shared;
    if (!indices) {
      return gl.glDrawArraysInstancedBaseInstance(MODES[topology], 0, vertexCount, instanceCount, 0);
    }
    const type = indices.wide ? GL.UNSIGNED_INT : GL.UNSIGNED_SHORT;
    gl.glDrawElementsInstancedBaseInstance(MODES[topology], indices.count, type, null, instanceCount, 0);
  }

  readTriangles(): ReturnType<Geometry["readTriangles"]> {
    const { topology, computed } = this.shared;
    return topology !== "triangles" || computed
      ? undefined
      : { positions: this.readPositions(), indices: this.readIndices() };
  }

  readPositions(): Float32Array {
    return readInto(new Float32Array(3 * this.shared.vertexCount), this.shared.attributes.positions.buffer);
  }

  readIndices(): Uint16Array | Uint32Array {
    const { indices, vertexCount } = this.shared;
    if (!indices) return new Uint32Array(vertexCount).map((_, i) => i);
    return readInto(new (indices.wide ? Uint32Array : Uint16Array)(indices.count), indices.buffer);
  }

  dispose(): void {
    for (const { name } of this.#vertexArrays.values()) this.#context.delete("vertexArray", name);
    for (const buffer of this.#flippedUvs.values()) buffer.dispose();
    this.#owned?.dispose();
  }

  #createVertexArray(program: Program, plain: boolean): VertexArray {
    const perInstance = program.inputs.filter(({ name }) => !plain && name in INSTANCE_LAYOUT);
    const perVertex = program.inputs.filter((input) => !perInstance.includes(input));
    const feeds = perVertex.map((input) => ({ input, ...this.#feed(program, input, plain) }));
    const name = this.#context.create("vertexArray", (cell) => gl.glCreateVertexArrays(1, cell));
    for (const { input: { location }, buffer, components, offset = 0, stride = components } of feeds) {
      gl.glEnableVertexArrayAttrib(name, location);
      gl.glVertexArrayAttribFormat(name, location, components, GL.FLOAT, 0, 0);
      gl.glVertexArrayVertexBuffer(name, location, buffer, BigInt(4 * offset), 4 * stride);
    }
    const instanceBinding = perInstance.at(0)?.location;
    for (const input of perInstance) {
      gl.glEnableVertexArrayAttrib(name, input.location);
      gl.glVertexArrayAttribFormat(
        name,
        input.location,
        input.components,
        GL.FLOAT,
        0,
        4 * INSTANCE_LAYOUT[input.name],
      );
      gl.glVertexArrayAttribBinding(name, input.location, instanceBinding!);
    }
    gl.glVertexArrayElementBuffer(name, this.shared.indices?.buffer ?? 0);
    return { name, instanceBinding };
  }

  #feed(
    program: Program,
    { name, location, placed, integer }: VertexInput,
    plain: boolean,
  ): SharedMesh["attributes"][string] {
    const { attributes, uvOrigin } = this.shared;
    const wanted = Object.hasOwn(attributes, name) || !plain
      ? name
      : usualAttribute(name) ?? (placed || program.inputs.length === 1 ? BY_LOCATION[location] : undefined) ?? name;
    const attribute = attributes[wanted];
    if (!attribute || integer) {
      const problem = integer
        ? "but attributes are floats"
        : `but mesh ${quote(this.shared.name)} has no ${quote(wanted)}`;
      const has = `It has ${Object.keys(attributes).join(", ")}.`;
      throw new BacklotError(
        "SHADER_FAILED",
        `${program.label} reads ${quote(name)} at location ${location}, ${problem}. ${has}`,
      );
    }
    const flip = /^uvs\d?$/.test(wanted) && uvOrigin === (plain ? "top-left" : "bottom-left");
    return flip ? { ...attribute, buffer: this.#flipped(wanted).name } : attribute;
  }

  #flipped(attribute: string): GlBuffer {
    return this.#flippedUvs.getOrInsertComputed(attribute, () => {
      const uvs = readInto(new Float32Array(2 * this.shared.vertexCount), this.shared.attributes[attribute].buffer);
      return GlBuffer.holding(this.#context, uvs.map((value, i) => i % 2 ? 1 - value : value));
    });
  }
}

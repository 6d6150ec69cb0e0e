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

/** A mesh with the vertex arrays that draw it, which only this thread can have. */
export class DrawableMesh implements Geometry {
  /** What surface shaders are told about it. */
  readonly keywords: string[];
  readonly keywordKey: string;
  readonly #context: Context;
  readonly #owned: UploadedMesh | undefined;
  readonly #vertexArrays = new Map<string, number>();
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
  vertexArray(program: Program, plain: boolean, instances?: GlBuffer): number {
    return this.#vertexArrays.getOrInsertComputed(`${plain} ${program.inputLayout}`, () => {
      const feeds = program.inputs.map((input) => ({ input, ...this.#feed(program, input, plain, instances) }));
      const name = this.#context.create("vertexArray", (cell) => gl.glCreateVertexArrays(1, cell));
      for (const { input: { location }, buffer, components, offset = 0, stride = components, divisor = 0 } of feeds) {
        gl.glEnableVertexArrayAttrib(name, location);
        gl.glVertexArrayAttribFormat(name, location, components, GL.FLOAT, 0, 0);
        gl.glVertexArrayVertexBuffer(name, location, buffer, BigInt(4 * offset), 4 * stride);
        gl.glVertexArrayBindingDivisor(name, location, divisor);
      }
      gl.glVertexArrayElementBuffer(name, this.shared.indices?.buffer ?? 0);
      return name;
    });
  }

  /** Its vertex array must be bound. */
  draw(firstInstance: number, instanceCount: number): void {
    const { indices, vertexCount, topology } = this.shared;
    if (!indices) {
      return gl.glDrawArraysInstancedBaseInstance(MODES[topology], 0, vertexCount, instanceCount, firstInstance);
    }
    const type = indices.wide ? GL.UNSIGNED_INT : GL.UNSIGNED_SHORT;
    gl.glDrawElementsInstancedBaseInstance(MODES[topology], indices.count, type, null, instanceCount, firstInstance);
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
    for (const name of this.#vertexArrays.values()) this.#context.delete("vertexArray", name);
    for (const buffer of this.#flippedUvs.values()) buffer.dispose();
    this.#owned?.dispose();
  }

  #feed(
    program: Program,
    { name, location, placed, components, integer }: VertexInput,
    plain: boolean,
    instances: GlBuffer | undefined,
  ): { buffer: number; components: number; offset?: number; stride?: number; divisor?: number } {
    if (instances && !plain && name in INSTANCE_LAYOUT) {
      return { buffer: instances.name, components, offset: INSTANCE_LAYOUT[name], stride: INSTANCE_FLOATS, divisor: 1 };
    }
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

// The triangles of each different shape in a scene, packed for a dataset's head.
import { Buffer } from "node:buffer";
import {
  BacklotError,
  linearToSrgb,
  type Matrix,
  type MeshData,
  type Node,
  quote,
  type Vec3,
} from "../../../plugin.ts";
import { areNear, type Labels, partsOf, type Shape, shapeOf, turnWithin } from "../objects/tools.ts";
import { type Source, sourceOf } from "./source.ts";

/** In the frame of its objects, about the middle of its box, where floats are finest. */
export interface Triangles {
  positions: Float32Array;
  indices: Uint32Array;
  /** sRGB bytes, if all its vertices have a colour. */
  colors: Uint8Array;
  /** From the bottom left, if it keeps a texture. */
  uvs: Float32Array;
}

export interface PackedShape extends Record<keyof Triangles, string>, Pick<Shape, "mark">, Source {
  /** That of its model. */
  id: number;
  name: string;
  class: string;
  /** Where the middle of its box lies in that frame. */
  center: Vec3;
  /** The rotation from its file's axes to that frame. */
  turn: Matrix;
  /** The ids of its copies. */
  objects: number[];
}

/** The head is one string, and so has a greatest length. */
const MOST_BYTES = 2 ** 28;
/** As a part of a shape's longest side. */
const SAME_SHAPE = 1e-5;

export function isSameShape(a: number[], b: number[]): boolean {
  return areNear(a, b, SAME_SHAPE * Math.max(a[3] - a[0], a[4] - a[1], a[5] - a[2]));
}

const joined = (all: ArrayBufferView[]): ArrayBuffer =>
  new Uint8Array(Buffer.concat(all.map(({ buffer }) => new Uint8Array(buffer)))).buffer;

function colorsOf({ colors, positions }: MeshData, vertices: Uint32Array): Uint8Array {
  const stride = colors ? 3 * colors.length / positions.length : 0;
  const byteAt = (i: number): number =>
    255 * linearToSrgb(Math.min(1, colors![stride * vertices[Math.floor(i / 3)] + i % 3]));
  return new Uint8Array(colors ? 3 * vertices.length : 0).map((_, i) => Math.round(byteAt(i)));
}

function uvsOf({ uvs, uvOrigin }: MeshData, vertices: Uint32Array): Float32Array {
  return new Float32Array(uvs ? 2 * vertices.length : 0).map((_, i) => {
    const value = uvs![2 * vertices[i >> 1] + i % 2];
    return i % 2 === 1 && uvOrigin === "top-left" ? 1 - value : value;
  });
}

function trianglesOf(node: Node, center: Vec3, isTextured: boolean, spend: (bytes: number) => void): Triangles {
  const pieces: Triangles[] = [];
  let first = 0;
  for (const { mesh, vertices, positions, mirrored, plain } of partsOf(node)) {
    if ((mesh.topology ?? "triangles") !== "triangles" || !plain) continue;
    const places = new Uint32Array(mesh.positions.length / 3);
    vertices.forEach((vertex, index) => places[vertex] = first + index);
    const corners = mesh.indices ?? vertices;
    const length = corners.length - corners.length % 3;
    spend(4 * (length + positions.length));
    const indices = new Uint32Array(length).map((_, i) => places[corners[mirrored ? i + 2 - 2 * (i % 3) : i]]);
    const centred = new Float32Array(positions.length).map((_, i) => positions[i] - center[i % 3]);
    const uvs = isTextured ? uvsOf(mesh, vertices) : new Float32Array();
    pieces.push({ positions: centred, indices, colors: colorsOf(mesh, vertices), uvs });
    spend(pieces.at(-1)!.colors.byteLength + uvs.byteLength);
    first += vertices.length;
  }
  const whole = (name: keyof Triangles): ArrayBuffer =>
    joined(
      pieces.every((piece) => piece[name].length > 0 || name === "indices") ? pieces.map((piece) => piece[name]) : [],
    );
  return {
    positions: new Float32Array(whole("positions")),
    indices: new Uint32Array(whole("indices")),
    colors: new Uint8Array(whole("colors")),
    uvs: new Float32Array(whole("uvs")),
  };
}

const pack = ({ buffer }: ArrayBufferView): string => new Uint8Array(buffer).toBase64();

/** An earlier version's records have neither colours nor coordinates. */
export function unpack({ positions, indices, colors = "", uvs = "" }: PackedShape): Triangles {
  const bytesOf = (text: string): ArrayBuffer => Uint8Array.fromBase64(text).buffer;
  return {
    positions: new Float32Array(bytesOf(positions)),
    indices: new Uint32Array(bytesOf(indices)),
    colors: new Uint8Array(bytesOf(colors)),
    uvs: new Float32Array(bytesOf(uvs)),
  };
}

/** The first shape of a class has the class's number, and any others follow the last class. Hidden objects count. */
export function packShapes({ classes, objects }: Labels): PackedShape[] {
  const byName = new Map<string, PackedShape[]>();
  const numbered = new Set<number>();
  let nextId = (classes.at(-1)?.id ?? 0) + 1;
  let spent = 0;
  function spend(bytes: number): void {
    if ((spent += bytes) <= MOST_BYTES) return;
    throw new BacklotError("LIMIT_EXCEEDED", `the models of a BOP dataset may take ${MOST_BYTES / 2 ** 20} MiB in all`);
  }
  for (const { id, node, classId, model: name } of objects) {
    const { box, mark } = shapeOf(node);
    const known = byName.getOrInsert(`${classId} ${name}`, []);
    if (box.isEmpty) continue;
    const same = known.find((shape) => isSameShape(shape.mark, mark));
    if (same) {
      same.objects.push(id);
      continue;
    }
    const turn = turnWithin(node);
    const source = sourceOf(node, turn, name);
    spend(source.texture?.bytes.length ?? 0);
    const { positions, indices, colors, uvs } = trianglesOf(node, box.center, source.texture !== undefined, spend);
    if (indices.length === 0) {
      throw new BacklotError("INVALID_INPUT", `a BOP model is a mesh of triangles, and ${quote(name)} is not`);
    }
    known.push({
      id: numbered.has(classId) ? nextId++ : classId,
      name,
      class: classes.find(({ id }) => id === classId)!.name,
      center: box.center,
      turn,
      mark,
      objects: [id],
      positions: pack(positions),
      indices: pack(indices),
      colors: pack(colors),
      uvs: pack(uvs),
      ...source,
    });
    numbered.add(classId);
  }
  return [...byName.values()].flat();
}

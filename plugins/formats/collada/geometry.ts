// A mesh, whose groups of primitives each have their own material and may each read their own sources.
import { invalid, quote, type Vec3 } from "../../../plugin.ts";
import { type Outline, UV_SLOTS, vertexColors } from "../mesh_tools/kit.ts";
import { type Attribute, type Corners, NO_INDEX, NumberList, recentre } from "../mesh_tools/mod.ts";
import { type Document, inputsOf, labelOf } from "./document.ts";
import { LINE_TAGS, listPrimitives, POLYGON_TAGS } from "./primitives.ts";
import { child, childrenOf, type Element } from "../mesh_tools/xml.ts";

/** One group of primitives. */
export interface Group {
  /** What an instance binds its material to. */
  symbol: string;
  /** The number of the set in each slot of texture coordinates. */
  uvSets: number[];
}

/** One attribute for the corners of all the groups, with the values of their sources end to end. */
class Column {
  readonly indices: NumberList<Uint32Array>;
  readonly #values: NumberList<Float32Array>;
  readonly #ranges = new Map<string | undefined, { start: number; count: number }>();

  constructor(readonly size: number, readonly document: Document) {
    this.indices = new NumberList(Uint32Array, document.budget);
    this.#values = new NumberList(Float32Array, document.budget);
  }

  /** Where an input's values are among all. */
  rangeOf(input: Element): { start: number; count: number } {
    return this.#ranges.getOrInsertComputed(input.attributes.source, () => {
      const start = this.#values.length / this.size;
      const values = this.document.columns(input, this.size);
      for (const value of values) this.#values.push(value);
      return { start, count: values.length / this.size };
    });
  }

  finish(corners: number): Attribute | undefined {
    if (this.#values.length === 0) return undefined;
    this.indices.pad(corners, NO_INDEX);
    return { values: this.#values.view(), size: this.size, indices: this.indices.view() };
  }
}

const offsetOf = (input: Element | undefined): number => Math.max(0, Math.floor(Number(input?.attributes.offset)) || 0);

/** Reads the groups with some tags, and adds them to `groups`. */
function readGroups(
  mesh: Element,
  tags: string[],
  positions: Float32Array,
  groups: Group[],
  document: Document,
): { corners: Corners; sizes: Uint32Array; parts: Uint32Array } {
  const [points, sizes, parts] = [0, 1, 2].map(() => new NumberList(Uint32Array, document.budget));
  const normals = new Column(3, document);
  const colors = new Column(3, document);
  const uvs = UV_SLOTS.map(() => new Column(2, document));
  const shared = new Map(
    ["NORMAL", "COLOR", "TEXCOORD"].map((name) => [name, inputsOf(child(mesh, "vertices"), name).slice(0, uvs.length)]),
  );
  for (const group of childrenOf(mesh, ...tags)) {
    const vertex = offsetOf(inputsOf(group, "VERTEX")[0]);
    const stride = 1 + childrenOf(group, "input").reduce((most, input) => Math.max(most, offsetOf(input)), 0);
    const find = (semantic: string): { input: Element; offset: number }[] =>
      [
        ...inputsOf(group, semantic).map((input) => ({ input, offset: offsetOf(input) })),
        ...shared.get(semantic)!.map((input) => ({ input, offset: vertex })),
      ].filter(({ input }) => document.find(input.attributes.source, "source"));
    const setOf = ({ input }: { input: Element }): number => Number(input.attributes.set ?? 0);
    const sets = find("TEXCOORD").sort((a, b) => setOf(a) - setOf(b));
    const inputs = [find("NORMAL")[0], find("COLOR")[0], ...sets];
    const readers = [normals, colors, ...uvs].flatMap((column, i) =>
      inputs[i] ? [{ list: column.indices, offset: inputs[i].offset, ...column.rangeOf(inputs[i].input) }] : []
    );
    for (const { list } of readers) list.pad(points.length, NO_INDEX);

    const part = groups.push({ symbol: group.attributes.material ?? "", uvSets: sets.map(setOf) }) - 1;
    const pointAt = (indices: number[], place: number): number[] =>
      [0, 1, 2].map((axis) => positions[3 * indices[stride * place + vertex] + axis] ?? 0);
    listPrimitives(group, stride, document, pointAt, (indices, size, placeOf) => {
      sizes.push(size);
      parts.push(part);
      for (let corner = 0; corner < size; corner++) {
        const at = stride * placeOf(corner);
        points.push(indices[at + vertex]);
        for (const { list, offset, start, count } of readers) {
          list.push(
            indices[at + offset] >= 0 && indices[at + offset] < count ? start + indices[at + offset] : NO_INDEX,
          );
        }
      }
    });
  }
  const painted = colors.finish(points.length);
  const corners: Corners = {
    positions: { values: positions, size: 3, indices: points.view() },
    normals: normals.finish(points.length),
    colors: painted && vertexColors(painted, document.budget),
  };
  uvs.forEach((column, slot) => corners[UV_SLOTS[slot]] = column.finish(points.length));
  return { corners, sizes: sizes.view(), parts: parts.view() };
}

export function positionsOf(geometry: Element, document: Document): Float64Array {
  const [input] = inputsOf(child(geometry, "mesh", "vertices"), "POSITION");
  return input ? document.columns(input, 3) : invalid(`geometry ${quote(labelOf(geometry))} has no positions`);
}

/** The positions are about `origin`, which is not zero for a mesh that lies far off, as on a map. */
export function readGeometry(
  geometry: Element,
  document: Document,
): { outline: Outline; groups: Group[]; origin: Vec3 } {
  const { positions, origin } = recentre(positionsOf(geometry, document), document.budget);
  const groups: Group[] = [];
  const [faces, lines] = [POLYGON_TAGS, LINE_TAGS]
    .map((tags) => readGroups(child(geometry, "mesh")!, tags, positions, groups, document));
  return { outline: { name: labelOf(geometry), faces, lines }, groups, origin };
}

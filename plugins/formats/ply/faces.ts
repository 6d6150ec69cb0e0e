import { BacklotError } from "../../../plugin.ts";
import { allocate, type Attribute, type Budget, NO_INDEX, NumberList } from "../mesh_tools/mod.ts";
import { INDEX_LISTS, type Table } from "./body.ts";

/** The vertices of all faces, one face after another, and how many each has. */
export interface Polygons {
  vertices: Uint32Array;
  sizes: Uint32Array;
}

function indexList(table: Table, element: string): Polygons {
  const column = INDEX_LISTS.map((name) => table.get(name)).find((column) => column?.sizes);
  if (!column) throw new BacklotError("INVALID_INPUT", `its "${element}" element has no list "${INDEX_LISTS[0]}"`);
  return { vertices: column.values as Uint32Array, sizes: column.sizes! };
}

/** The faces, and then the triangles of the strips. */
export function readPolygons(faces: Table | undefined, strips: Table | undefined, budget: Budget): Polygons {
  const listed = faces ? indexList(faces, "face") : { vertices: new Uint32Array(), sizes: new Uint32Array() };
  if (!strips) return listed;
  const vertices = new NumberList(Uint32Array, budget);
  const sizes = new NumberList(Uint32Array, budget);
  for (const vertex of listed.vertices) vertices.push(vertex);
  for (const size of listed.sizes) sizes.push(size);
  const { vertices: entries, sizes: lengths } = indexList(strips, "tristrips");
  let at = 0;
  for (const length of lengths) {
    for (let run = 0, end = at + length; at < end; at++) {
      run = entries[at] === NO_INDEX ? 0 : run + 1;
      if (run < 3) continue;
      // Every other triangle of a strip winds backwards.
      const a = entries[at - 1 - run % 2];
      const b = entries[at - 2 + run % 2];
      const c = entries[at];
      if (a === b || b === c || a === c) continue;
      vertices.push(a);
      vertices.push(b);
      vertices.push(c);
      sizes.push(3);
    }
  }
  return { vertices: vertices.view(), sizes: sizes.view() };
}

/** Gives every corner the colour of its face. */
export function faceColors(
  values: Float32Array,
  { vertices, sizes }: Polygons,
  budget: Budget,
): Attribute {
  const indices = allocate(Uint32Array, vertices.length, budget).fill(NO_INDEX);
  for (let face = 0, start = 0; face < values.length / 3; start += sizes[face++]) {
    indices.fill(face, start, start + sizes[face]);
  }
  return { values, size: 3, indices };
}

/** The texture coordinates that faces list for their corners. A face may list none. */
export function cornerUvs(
  faces: Table | undefined,
  { vertices, sizes }: Polygons,
  budget: Budget,
): Attribute | undefined {
  const { values, sizes: lengths } = faces?.get("texcoord") ?? {};
  if (!values?.length || !lengths) return undefined;
  const indices = allocate(Uint32Array, vertices.length, budget).fill(NO_INDEX);
  for (let face = 0, start = 0, next = 0; face < lengths.length; start += sizes[face++]) {
    if (lengths[face] === 0) continue;
    if (lengths[face] !== 2 * sizes[face]) {
      const problem = `face ${face + 1} has ${sizes[face]} corners, but ${lengths[face]} numbers as its "texcoord"`;
      throw new BacklotError("INVALID_INPUT", problem);
    }
    for (let i = 0; i < sizes[face]; i++) indices[start + i] = next++;
  }
  return { values: values as Float32Array, size: 2, indices };
}

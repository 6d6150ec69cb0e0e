// The seven ways that a mesh lists its polygons and lines, as corners in one list.
import { cutOutline } from "../mesh_tools/mod.ts";
import type { Document } from "./document.ts";
import { child, childrenOf, type Element } from "../mesh_tools/xml.ts";

export const POLYGON_TAGS = ["triangles", "polylist", "polygons", "tristrips", "trifans"];
export const LINE_TAGS = ["lines", "linestrips"];

/** Receives a polygon or a line: a list of indices, and the place in it of each corner. */
export type Emit = (indices: ArrayLike<number>, count: number, placeOf: (corner: number) => number) => void;

/** Cuts a polygon with holes into triangles. `pointAt` gives a corner's position. */
function cutHoles(
  rings: Float64Array[],
  stride: number,
  pointAt: (indices: number[], place: number) => number[],
  emit: Emit,
): void {
  const whole = rings.map((ring) => [...ring.subarray(0, ring.length - ring.length % stride)]);
  const indices = whole.flat();
  const points = Array.from({ length: indices.length / stride }, (_, corner) => pointAt(indices, corner));
  const outer = points.slice(0, whole[0].length / stride);
  const areas = [0, 1, 2].map((axis) =>
    outer.reduce((sum, point, i) => {
      const next = outer[(i + 1) % outer.length];
      const u = (axis + 1) % 3;
      const v = (axis + 2) % 3;
      return sum + point[u] * next[v] - point[v] * next[u];
    }, 0)
  );
  const axis = areas.map(Math.abs).indexOf(Math.max(...areas.map(Math.abs)));
  const flat = points.flatMap((point) => [Math.sign(areas[axis]) * point[(axis + 1) % 3], point[(axis + 2) % 3]]);
  let end = 0;
  const cut = cutOutline(
    flat,
    whole.filter(({ length }) => length).map(({ length }) => end += length / stride).slice(0, -1),
  );
  for (let at = 0; at < cut.length; at += 3) emit(indices, 3, (corner) => cut[at + corner]);
}

/** `stride` is how many indices a corner has. */
export function listPrimitives(
  group: Element,
  stride: number,
  document: Document,
  pointAt: (indices: number[], place: number) => number[],
  emit: Emit,
): void {
  const { tag } = group;
  for (const list of childrenOf(group, "p")) {
    const indices = document.numbers(list);
    const count = Math.floor(indices.length / stride);
    if (tag === "triangles" || tag === "lines") {
      const size = tag === "lines" ? 2 : 3;
      for (let at = 0; at + size <= count; at += size) emit(indices, size, (corner) => at + corner);
    } else if (tag === "polylist") {
      let at = 0;
      for (const size of document.numbers(child(group, "vcount"))) {
        if (!(Number.isInteger(size) && size >= 0 && at + size <= count)) break;
        emit(indices, size, (corner) => at + corner);
        at += size;
      }
      return;
    } else if (tag === "polygons") emit(indices, count, (corner) => corner);
    else if (tag === "linestrips") {
      for (let at = 0; at + 2 <= count; at++) emit(indices, 2, (corner) => at + corner);
    } else {
      for (let at = 0; at + 3 <= count; at++) {
        const corners = tag === "trifans" ? [0, at + 1, at + 2] : [at + at % 2, at + 1 - at % 2, at + 2];
        emit(indices, 3, (corner) => corners[corner]);
      }
    }
  }
  for (const holed of tag === "polygons" ? childrenOf(group, "ph") : []) {
    cutHoles(
      [child(holed, "p"), ...childrenOf(holed, "h")].map((ring) => document.numbers(ring)),
      stride,
      pointAt,
      emit,
    );
  }
}

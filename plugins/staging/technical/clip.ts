// Cuts a mesh by a plane.
import type { MeshData } from "../../../plugin.ts";
import { mapVertices } from "./vertices.ts";

const CORNERS = { points: 1, lines: 2, triangles: 3 };

/** Where an edge meets the plane: so far from the vertex that stays towards the one that goes. */
export interface Crossing {
  kept: number;
  lost: number;
  share: number;
}

export interface Clipped {
  /** What stays. Its vertices are the mesh's own, and then one for each crossing. */
  mesh: MeshData;
  /** The two ends of each line along which a triangle was cut. */
  rim: Crossing[];
}

function extended<Values extends Float32Array | Uint16Array>(
  values: Values,
  count: number,
  crossings: Crossing[],
  blends: boolean,
): Values {
  const width = values.length / count;
  const result = new (values.constructor as new (length: number) => Values)(values.length + width * crossings.length);
  result.set(values);
  crossings.forEach(({ kept, lost, share }, index) => {
    for (let at = 0; at < width; at++) {
      const from = values[kept * width + at];
      const to = values[lost * width + at];
      result[(count + index) * width + at] = from + (blends ? share : Math.round(share)) * (to - from);
    }
  });
  return result;
}

function withVertices(mesh: MeshData, crossings: Crossing[]): MeshData {
  const count = mesh.positions.length / 3;
  return mapVertices(
    mesh,
    (values, name) => extended(values, count, crossings, name !== "joints" && name !== "weights"),
  );
}

/** `heights` has each vertex's above the plane. Whatever is above it goes, and a face that lies in it too. */
export function clip(mesh: MeshData, heights: Float64Array): Clipped {
  const corners = CORNERS[mesh.topology ?? "triangles"];
  const length = mesh.indices?.length ?? heights.length;
  const crossings: Crossing[] = [];
  const known = new Map<number, number>();
  const indices: number[] = [];
  const rim: Crossing[] = [];

  function crossingOf(a: number, b: number): number {
    const [kept, lost] = heights[a] < 0 ? [a, b] : [b, a];
    return known.getOrInsertComputed(
      kept * heights.length + lost,
      () => crossings.push({ kept, lost, share: heights[kept] / (heights[kept] - heights[lost]) }) - 1,
    );
  }

  const outline: number[] = [];
  for (let first = 0; first + corners <= length; first += corners) {
    outline.length = 0;
    for (let corner = 0; corner < corners; corner++) {
      const next = first + (corner + 1) % corners;
      const here = mesh.indices ? mesh.indices[first + corner] : first + corner;
      const there = mesh.indices ? mesh.indices[next] : next;
      if (heights[here] < 0) outline.push(here);
      if (heights[here] < 0 === heights[there] < 0 || (corners === 2 && corner === 1)) continue;
      const crossing = crossingOf(here, there);
      outline.push(heights.length + crossing);
      if (corners === 3) rim.push(crossings[crossing]);
    }
    if (corners < 3) indices.push(...outline);
    else for (let at = 2; at < outline.length; at++) indices.push(outline[0], outline[at - 1], outline[at]);
  }
  return { mesh: { ...withVertices(mesh, crossings), indices: Uint32Array.from(indices) }, rim };
}

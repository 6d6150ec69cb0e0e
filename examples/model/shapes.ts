// The two kinds of surface that the lamp is made of.
import { vec3 } from "gl-matrix";

export interface Surface {
  positions: number[];
  normals: number[];
  uvs: number[];
  indices: number[];
}

type Vertex = [position: ArrayLike<number>, normal: ArrayLike<number>, uv: [number, number]];

function grid(columns: number, rows: number, vertex: (angle: number, row: number) => Vertex): Surface {
  const surface: Surface = { positions: [], normals: [], uvs: [], indices: [] };
  for (let row = 0; row < rows; row++) {
    for (let column = 0; column <= columns; column++) {
      const [position, normal, uv] = vertex(2 * Math.PI * column / columns, row);
      surface.positions.push(...Array.from(position));
      surface.normals.push(...vec3.normalize([0, 0, 0], Array.from(normal)));
      surface.uvs.push(...uv);
      const corner = row * (columns + 1) + column;
      const next = corner + columns + 1;
      if (row < rows - 1 && column < columns) {
        surface.indices.push(corner, next, corner + 1, corner + 1, next, next + 1);
      }
    }
  }
  return surface;
}

/** Rounds an outline by cutting its corners again and again. A point that is repeated stays sharper. */
export function rounded(outline: number[][], times = 3): number[][] {
  if (times === 0) return outline;
  const between = (a: number[], b: number[], t: number): number[] =>
    a.map((value, axis) => value + t * (b[axis] - value));
  const cut = outline.slice(1).flatMap((
    point,
    i,
  ) => [between(outline[i], point, 0.25), between(outline[i], point, 0.75)]);
  return rounded([outline[0], ...cut, outline.at(-1)!], times - 1);
}

/** Turns an outline of radius and height, drawn from the top down, about Y. Its texture is projected from above. */
export function lathe(outline: number[][], segments = 64): Surface {
  const widest = Math.max(...outline.map(([radius]) => radius));
  return grid(segments, outline.length, (angle, row) => {
    const [radius, y] = outline[row];
    const before = outline[row - 1] ?? outline[row];
    const after = outline[row + 1] ?? outline[row];
    const x = Math.sin(angle);
    const z = Math.cos(angle);
    const outwards = before[1] - after[1];
    const uv: [number, number] = [0.5 + radius * x / (2 * widest), 0.5 + (radius * z + y) / (2 * widest)];
    return [[radius * x, y, radius * z], [outwards * x, after[0] - before[0], outwards * z], uv];
  });
}

/** A round tube along a path of x and y. */
export function tube(path: number[][], radius: number): Surface {
  return grid(20, path.length, (angle, row) => {
    const [x, y] = path[row];
    const before = path[row - 1] ?? path[row];
    const after = path[row + 1] ?? path[row];
    const [sideX, sideY] = vec3.normalize([0, 0, 0], [before[1] - after[1], after[0] - before[0], 0]);
    const normal = [sideX * Math.sin(angle), sideY * Math.sin(angle), Math.cos(angle)];
    return [vec3.scaleAndAdd([0, 0, 0], [x, y, 0], normal, radius), normal, [0, 0]];
  });
}

// Finds the cut stones among dense glass, and gives gem.glsl their facets.
import { Box, type Drawable, type Geometry, type GpuBuffer, type PassContext, vec3 } from "../../../plugin.ts";
import { piecesOf } from "./pieces.ts";
import { isDenseGlass, LEAST_DENSE_IOR, thicknessOf } from "./solids.ts";

/** A brilliant has 57, and its girdle may add a hundred. A ball has more. */
const MOST_FACETS = 256;
/** Of its area. A block or a prism has more there, however it is bevelled, and one sees through it. */
const MOST_IN_SIX_FACETS = 0.65;
const MOST_TRIANGLES = 2000;
/** As a part of a stone's size: how far a corner may lie off the plane of its facet, and outside that of another. */
const FLATNESS = 5e-4;
const DENT = 0.03;

/** A mesh's entries for GemFacets, as if it came first there. Both lists are empty if it has no stones. */
interface Stones {
  triangles: number[][];
  planes: number[][];
}

const known = new WeakMap<Geometry, Stones>();

/** Each is a normal and its distance from the origin. A piece that is no cut stone has none. */
function planesOf(triangles: number[][][]): number[][] {
  const size = Math.max(...Box.around(triangles.flat(2)).size);
  // Written out, since `vec3.dot` sees too many kinds of array to be quick.
  const heightOver = (plane: number[], point: number[]): number =>
    (plane[0] * point[0] + plane[1] * point[1] + plane[2] * point[2] - plane[3]) / size;
  const holds = (plane: number[], point: number[]): boolean => Math.abs(heightOver(plane, point)) < FLATNESS;
  const planes: number[][] = [];
  const areas: number[] = [];
  for (const [a, b, c] of triangles) {
    const face = vec3.cross([], vec3.subtract([], b, a), vec3.subtract([], c, a)) as number[];
    const isOn = (plane: number[]): boolean => holds(plane, a) && holds(plane, b) && holds(plane, c);
    if (vec3.length(face) < (FLATNESS * size) ** 2) continue;
    const normal = vec3.normalize([], face) as number[];
    const known = planes.findIndex(isOn);
    const facet = known >= 0 ? known : planes.push([...normal, vec3.dot(normal, a)]) - 1;
    if (facet === MOST_FACETS) return [];
    areas[facet] = (areas[facet] ?? 0) + vec3.length(face);
  }
  const corners = triangles.flat();
  const isConvex = planes.every((plane) => corners.every((point) => heightOver(plane, point) < DENT));
  const sumOf = (some: number[]): number => some.reduce((sum, area) => sum + area, 0);
  const isBlock = sumOf(areas.toSorted((a, b) => b - a).slice(0, 6)) > MOST_IN_SIX_FACETS * sumOf(areas);
  return isConvex && !isBlock ? planes : [];
}

function stonesOf(mesh: Geometry): Stones {
  const { positions, indices } = mesh.readTriangles()!;
  const pieces = piecesOf(mesh);
  const all = Array.from({ length: Math.floor(indices.length / 3) }, (_, triangle) => triangle);
  const cornerAt = (at: number): number[] => [...positions.subarray(3 * indices[at], 3 * indices[at] + 3)];
  const triangles = all.map(() => [0, 0]);
  const planes: number[][] = [];
  for (const own of Map.groupBy(all, (triangle) => pieces?.ofTriangle[triangle]).values()) {
    if (own.length > MOST_TRIANGLES) continue;
    const facets = planesOf(own.map((triangle) => [0, 1, 2].map((corner) => cornerAt(3 * triangle + corner))));
    for (const triangle of own) triangles[triangle] = [all.length + planes.length, facets.length];
    planes.push(...facets);
  }
  return { triangles: planes.length > 0 ? triangles : [], planes };
}

const isClosedAndDense = (drawable: Drawable): boolean => isDenseGlass(drawable) && thicknessOf(drawable.mesh) > 0;
/** A glass ornament shows what is behind it, which a stone's facets do not. */
const mayBeCut = ({ deformed, material }: Drawable): boolean =>
  !deformed && material.value("_Ior")![0] > LEAST_DENSE_IOR;

export function writeGems({ view, write }: PassContext, buffer: GpuBuffer): void {
  const places = new Map<Geometry, number[]>();
  const entries: number[][] = [[0, 0, 0, 0]];
  for (const mesh of new Set(view.drawables.filter(isClosedAndDense).filter(mayBeCut).map(({ mesh }) => mesh))) {
    const { triangles, planes } = known.getOrInsertComputed(mesh, stonesOf);
    const start = entries.length;
    for (const [first, count] of triangles) entries.push([start + first, count, 0, 0]);
    for (const plane of planes) entries.push(plane);
    places.set(mesh, [start, triangles.length]);
  }
  buffer.write(Float32Array.from(entries.flat()));
  write("GemFacets", buffer);
  write("uGem", (drawable) => {
    if (!isClosedAndDense(drawable)) return [0, 0, 0];
    return [...mayBeCut(drawable) ? places.get(drawable.mesh)! : [0, 0], thicknessOf(drawable.mesh)];
  });
}

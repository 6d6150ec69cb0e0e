// Which meshes are subdivided, and how finely.
import type { Context } from "../context.ts";
import type { Numbers } from "../layer/specs.ts";
import type { Prim } from "../stage/prim.ts";

/** What a mesh says of its subdivision. */
export interface Subdivision {
  levels: number;
  /** Whether a point with only one face stays where it is. */
  keepsCorners: boolean;
  /** USD's `faceVaryingLinearInterpolation`. */
  faceVarying: string;
  creaseIndices?: Numbers;
  creaseLengths?: Numbers;
  creaseSharpnesses?: Numbers;
  cornerIndices?: Numbers;
  cornerSharpnesses?: Numbers;
}

/** A cube is round after so many. */
const MOST_LEVELS = 4;
/** How many quads a mesh may become. The first level does the most good, so it may make four times as many. */
const MOST_QUADS_IN_MESH = 2 ** 15;
/** How many quads subdivision may make in a model, with every instance counted. */
const MOST_QUADS_IN_MODEL = 2 ** 19;
/** All that is allocated on the way to one quad, and as much again for the rest of the model. */
const QUAD_BYTES = 4000;
/** So many morph targets cost about as much as the mesh itself. */
const MORPHS_LIKE_MESH = 8;
const VISIT_BYTES = 20;

const hasOwnNormals = (prim: Prim): boolean =>
  ["normals", "primvars:normals"].some((name) => prim.numbers(name)?.length);

/**
 * By USD's rule a mesh that names no scheme is a subdivision surface, but exporters leave it out for boxes, scans and
 * machined parts. Such a mesh is taken as one only if it has creases or corners. Triangles that have normals of their
 * own are a finished mesh too, whatever scheme they name.
 */
function isSubdivisionSurface(prim: Prim): boolean {
  const scheme = prim.text("subdivisionScheme");
  if (prim.type !== "Mesh" || scheme === "none" || scheme === "bilinear") return false;
  if (prim.numbers("creaseIndices")?.length || prim.numbers("cornerIndices")?.length) return true;
  if (!scheme) return false;
  const faceCount = prim.numbers("faceVertexCounts")?.length ?? 0;
  return !hasOwnNormals(prim) || prim.numbers("faceVertexIndices")?.length !== 3 * faceCount;
}

/** How many quads its first level has, or costs as much as. */
function costOf(prim: Prim): number {
  const corners = prim.numbers("faceVertexIndices")?.length ?? 0;
  const points = (prim.numbers("points")?.length ?? 0) / 3;
  const morphs = (prim.attribute("points")?.times.length ?? 0) + (prim.texts("skel:blendShapes")?.length ?? 0);
  return Math.max(corners, points) * (1 + morphs / MORPHS_LIKE_MESH);
}

function levelsWithin(cost: number, mostQuads: number): number {
  if (cost > 4 * mostQuads) return 0;
  let levels = 1;
  while (levels < MOST_LEVELS && cost * 4 ** levels <= mostQuads) levels++;
  return levels;
}

/** How many times each subdivision surface is drawn. An instancer's prototypes are taken to be equally common. */
function countCopies(root: Prim, context: Context): Map<Prim, number> {
  const copies = new Map<Prim, number>();
  const instancers = new Set<Prim>();
  const visit = (prim: Prim, times: number, depth: number): void => {
    context.spend(VISIT_BYTES);
    if (prim.type === "Material" || instancers.has(prim) || depth > context.limits.depth) return;
    if (isSubdivisionSurface(prim)) copies.set(prim, times + (copies.get(prim) ?? 0));
    if (prim.type !== "PointInstancer") {
      for (const child of prim.children.values()) if (child.isDefined) visit(child, times, depth + 1);
      return;
    }
    const prototypes = prim.targets("prototypes")?.flatMap((path) => prim.find(path) ?? []) ?? [];
    const each = (prim.numbers("protoIndices")?.length ?? 0) / prototypes.length;
    instancers.add(prim);
    for (const prototype of prototypes) visit(prototype, times * each, depth + 1);
    instancers.delete(prim);
  };
  visit(root, 1, 0);
  return copies;
}

/** Gives every mesh of a model the same allowance of quads: the largest at which they all fit. */
export class Subdivisions {
  #mostQuads: number | undefined;

  constructor(readonly context: Context) {}

  /** Undefined for a mesh that is drawn as it is. */
  of(prim: Prim): Subdivision | undefined {
    if (!isSubdivisionSurface(prim)) return undefined;
    const levels = levelsWithin(costOf(prim), this.#mostQuads ??= this.#allowance(prim.stage.root));
    if (levels === 0) {
      if (!hasOwnNormals(prim)) {
        this.context.warn("subdivision surfaces with very many faces or copies are drawn as their control meshes");
      }
      return undefined;
    }
    if (prim.text("subdivisionScheme") === "loop") {
      this.context.warn("its Loop surfaces are subdivided by the rules of Catmull-Clark");
    }
    return {
      levels,
      keepsCorners: prim.text("interpolateBoundary") !== "edgeOnly",
      faceVarying: prim.text("faceVaryingLinearInterpolation") ?? "cornersPlus1",
      creaseIndices: prim.numbers("creaseIndices"),
      creaseLengths: prim.numbers("creaseLengths"),
      creaseSharpnesses: prim.numbers("creaseSharpnesses"),
      cornerIndices: prim.numbers("cornerIndices"),
      cornerSharpnesses: prim.numbers("cornerSharpnesses"),
    };
  }

  #allowance(root: Prim): number {
    const meshes = Array.from(countCopies(root, this.context), ([prim, copies]) => ({ cost: costOf(prim), copies }));
    const totalAt = (mostQuads: number): number =>
      meshes.reduce((total, { cost, copies }) => {
        const levels = levelsWithin(cost, mostQuads);
        return levels === 0 ? total : total + copies * cost * 4 ** (levels - 1);
      }, 0);
    const budget = Math.min(MOST_QUADS_IN_MODEL, this.context.limits.geometryBytes / QUAD_BYTES);
    let mostQuads = MOST_QUADS_IN_MESH;
    while (mostQuads > 0 && totalAt(mostQuads) > budget) mostQuads >>= 1;
    return mostQuads;
  }
}

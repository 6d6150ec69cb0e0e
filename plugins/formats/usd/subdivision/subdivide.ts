// Turns a mesh's cage, with all that varies over it, into a finer mesh that is then built as any other.
import { quote } from "../../../../plugin.ts";
import { allocate, sequence } from "../../mesh_tools/mod.ts";
import type { Context } from "../context.ts";
import type { Numbers } from "../layer/specs.ts";
import { gatherOffsets, type Morph } from "../scene/morphs.ts";
import { type Dressing, listFaces, type Polygons } from "../scene/polygons.ts";
import { atCorners, floatsOf, type Primvar } from "../scene/primvars.ts";
import { gatherInfluences, type Influences } from "../scene/skeletons.ts";
import type { Prim } from "../stage/prim.ts";
import { type Cage, normalsOf, tally } from "./cage.ts";
import { interpolate, refine, type Refinement } from "./catmull_clark.ts";
import { refineAttribute, refineSkin } from "./primvars.ts";
import type { Subdivision } from "./rules.ts";

/** All that a mesh's triangles are made from. */
export interface Geometry {
  polygons: Polygons;
  dressing: Dressing;
  influences?: Influences;
  morphs: Morph[];
}

/** USD takes this much as sharp for ever. */
const INFINITELY_SHARP = 10;

const sharpnessOf = (given: number | undefined = 0): number =>
  given >= INFINITELY_SHARP ? Infinity : Math.max(given, 0) || 0;

const edgeKey = (a: number, b: number): string => `${Math.min(a, b)} ${Math.max(a, b)}`;

/** A crease is a chain of points. There is a sharpness for each chain, or else for each edge. */
function creasesOf(rules: Subdivision, { path }: Prim, context: Context): Map<string, number> {
  const { creaseIndices: points = [], creaseLengths: lengths = [], creaseSharpnesses: sharpnesses = [] } = rules;
  context.spend(50 * (points.length + lengths.length));
  const creases = new Map<string, number>();
  for (let chain = 0, start = 0, edge = 0; chain < lengths.length; start += lengths[chain++]) {
    if (!(lengths[chain] >= 0 && start + lengths[chain] <= points.length)) {
      context.warn(`some creases of ${quote(path)} are ignored, since its creaseLengths do not fit`);
      break;
    }
    for (let i = start + 1; i < start + lengths[chain]; i++, edge++) {
      const sharpness = sharpnesses[sharpnesses.length === lengths.length ? chain : edge];
      creases.set(edgeKey(points[i - 1], points[i]), sharpnessOf(sharpness));
    }
  }
  return creases;
}

function cageOf(
  polygons: Polygons,
  faces: Uint32Array,
  points: Uint32Array,
  rules: Subdivision,
  prim: Prim,
  context: Context,
): Cage {
  const starts = allocate(Uint32Array, faces.length + 1, context);
  const edgeSharpness = allocate(Float32Array, points.length, context);
  const creases = creasesOf(rules, prim, context);
  faces.forEach((face, index) => {
    const start = starts[index];
    const size = polygons.counts[face];
    starts[index + 1] = start + size;
    for (let i = 0; i < size && creases.size > 0; i++) {
      edgeSharpness[start + i] = creases.get(edgeKey(points[start + i], points[start + (i + 1) % size])) ?? 0;
    }
  });
  const pointSharpness = allocate(Float32Array, Math.floor(polygons.points.length / 3), context);
  context.reserve(rules.cornerIndices?.byteLength ?? 0);
  rules.cornerIndices?.forEach((point: number, i: number) => {
    pointSharpness[point] = sharpnessOf(rules.cornerSharpnesses?.[i]);
  });
  tally(points, pointSharpness.length, context).forEach((faceCount, point) => {
    if (faceCount === 1 && rules.keepsCorners) pointSharpness[point] = Infinity;
  });
  return { starts, points, edgeSharpness, pointSharpness };
}

function refineInfluences(influences: Influences, refinement: Refinement, prim: Prim, context: Context): Influences {
  const points = sequence(refinement.levels[0].oldCount, context);
  const given = { ...gatherInfluences(points, influences, prim, context), size: influences.joints.size };
  const { joints, weights, size } = refineSkin(refinement, given, context);
  return {
    joints: { name: influences.joints.name, values: Int32Array.from(joints), size, interpolation: "vertex" },
    weights: { name: influences.weights.name, values: weights, size, interpolation: "vertex" },
  };
}

function refineMorph(morph: Morph, refinement: Refinement, context: Context): Morph {
  const { oldCount } = refinement.levels[0];
  const offsets = (): Float32Array => {
    const coarse = gatherOffsets(morph, morph.offsets(), morph.base, sequence(oldCount, context), oldCount, context);
    return interpolate(refinement, coarse, 3, context);
  };
  return { offsets, identity: morph.identity, weight: morph.weight };
}

export function subdivide(geometry: Geometry, rules: Subdivision, prim: Prim, context: Context): Geometry {
  const { polygons, dressing, influences, morphs } = geometry;
  // Holes shape the faces around them, so they are left out only afterwards.
  const { faces, places } = listFaces({ ...polygons, holes: undefined }, prim, context);
  if (faces.length === 0) return geometry;
  const cage = cageOf(polygons, faces, places.vertex, rules, prim, context);
  const refinement = refine(cage, rules.levels, context);
  const points = interpolate(refinement, floatsOf({ values: polygons.points, size: 3 }, 3, context), 3, context);

  // Each corner of the cage has become a run of quads.
  const quadsPerCorner = 4 ** (rules.levels - 1);
  const quadsOf = (members: Numbers): Int32Array => {
    context.reserve(members.byteLength);
    const isMember = allocate(Uint8Array, polygons.counts.length, context);
    for (const face of members) isMember[face] = 1;
    const corners = sequence(places.uniform.length, context).filter((corner) => isMember[places.uniform[corner]]);
    return allocate(Int32Array, quadsPerCorner * corners.length, context)
      .map((_, i) => quadsPerCorner * corners[Math.floor(i / quadsPerCorner)] + i % quadsPerCorner);
  };
  const refinePrimvar = (primvar: Primvar | undefined, size: number): Primvar | undefined => {
    const attribute = atCorners(primvar, size, places, prim, context);
    if (!primvar || !attribute) return undefined;
    const rule = primvar.interpolation === "vertex" ? "none" : rules.faceVarying;
    const { values, indices } = refineAttribute(attribute, rule, cage, rules.levels, context);
    return { name: primvar.name, values, size, indices: new Int32Array(indices.buffer), interpolation: "faceVarying" };
  };
  return {
    polygons: {
      points,
      counts: allocate(Int32Array, quadsPerCorner * cage.points.length, context).fill(4),
      indices: new Int32Array(refinement.cage.points.buffer),
      holes: polygons.holes && quadsOf(polygons.holes),
      normals: {
        name: "normals",
        size: 3,
        interpolation: "faceVarying",
        ...normalsOf(refinement.cage, points, context),
      },
      smoothing: polygons.smoothing,
    },
    dressing: {
      subsets: dressing.subsets.map(quadsOf),
      uvs: dressing.uvs.map((primvar) => refinePrimvar(primvar, 2)),
      colors: refinePrimvar(dressing.colors, 3),
      opacities: refinePrimvar(dressing.opacities, 1),
      deforms: dressing.deforms,
    },
    influences: influences && refineInfluences(influences, refinement, prim, context),
    morphs: morphs.map((morph) => refineMorph(morph, refinement, context)),
  };
}

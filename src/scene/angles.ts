// Chooses the side from which a subject shows best.
import type { Box } from "../base/box.ts";
import { RADIANS_PER_DEGREE, toVec3, type Vec3, vec3 } from "../base/math.ts";
import { directionOf, type ViewAngles } from "./framing.ts";
import { areaVector, countPrimitives, type DrawnPart, isOneSided, isPlain, primitivesOf } from "./vertices.ts";

/** The three-quarter view that the automatic camera takes of most things. */
export const USUAL_ANGLES: ViewAngles = { azimuth: 35, elevation: 20 };
/** Ratios of thickness to breadth: below the first a subject is a sheet, and below the second a slab or a rod. */
const FLAT = 0.02;
const THIN = 0.2;
/** Cosines with the line of sight: of a slab's normal where it is edge on, and of a rod where it is end on. */
const EDGE_ON = 0.3;
const END_ON = 0.85;
const STEEPEST = 65;
/** A side that shows less than this part of what another does is a model's back. */
const BARE = 0.2;
/** The view from below is taken only where the one from behind shows less than this. */
const NEARLY_ALL = 0.8;
const SAMPLES = 200;
/** A few samples can miss the large faces among many small ones, so this many confirm that a side is bare. */
const MANY_SAMPLES = 200_000;

interface Sample {
  points: Vec3[];
  /** Area vectors, with whether their triangles show from the front alone. */
  faces: [Vec3, boolean][];
}

function sampleOf(parts: DrawnPart[], { min, max }: Box, count: number): Sample {
  const sample: Sample = { points: [], faces: [] };
  const some = parts.filter((part, index) => index % Math.ceil(parts.length / count) === 0 && isPlain(part));
  const stride = Math.ceil(some.reduce((sum, part) => sum + countPrimitives(part), 0) / count);
  for (const part of some) {
    const weight = Math.min(stride, countPrimitives(part));
    for (const c of primitivesOf(part, stride)) {
      if (min.some((least, axis) => c[axis] < least || c[axis] > max[axis])) continue;
      sample.points.push([c[0], c[1], c[2]], [c[3], c[4], c[5]], [c[6], c[7], c[8]]);
      sample.faces.push([toVec3(vec3.scale([0, 0, 0], areaVector(c), weight)), isOneSided(part)]);
    }
  }
  return sample;
}

/** The directions of most, middle and least spread, each with the points' extent along it. */
function principalAxes(points: Vec3[]): { axis: Vec3; extent: number }[] {
  const mean = [0, 1, 2].map((i) => points.reduce((sum, point) => sum + point[i], 0) / points.length);
  const spread = [0, 1, 2].map((i) =>
    [0, 1, 2].map((j) => points.reduce((sum, point) => sum + (point[i] - mean[i]) * (point[j] - mean[j]), 0))
  );
  const axes: Vec3[] = [];
  // Power iteration, kept at right angles to the axes that are found already.
  for (const start of [[0.36, 0.48, 0.8], [0.8, -0.6, 0.1]]) {
    const across = (direction: number[]): Vec3 => {
      const rest = [...direction];
      for (const axis of axes) vec3.scaleAndAdd(rest, rest, axis, -vec3.dot(rest, axis));
      return toVec3(vec3.normalize(rest, rest));
    };
    let axis = across(start);
    for (let round = 0; round < 40; round++) {
      const next = across(spread.map((row) => vec3.dot(row, axis)));
      if (vec3.length(next) > 0.5 && axes.every((other) => Math.abs(vec3.dot(next, other)) < 0.01)) axis = next;
    }
    axes.push(axis);
  }
  axes.push(toVec3(vec3.cross([0, 0, 0], axes[0], axes[1])));
  return axes.map((axis) => {
    const places = points.map((point) => vec3.dot(point, axis));
    return { axis, extent: Math.max(...places) - Math.min(...places) };
  }).sort((a, b) => b.extent - a.extent);
}

/** Those from which a camera looks back along a direction. */
export function anglesOf([x, y, z]: Vec3): ViewAngles {
  const elevation = Math.atan2(y, Math.hypot(x, z)) / RADIANS_PER_DEGREE;
  return {
    azimuth: Math.atan2(x, z) / RADIANS_PER_DEGREE,
    elevation: Math.max(-STEEPEST, Math.min(STEEPEST, elevation)),
  };
}

/** A three-quarter view, unless the subject is flat, or would be seen along its edge or its length. */
function anglesForShape({ size: [x, y, z] }: Box, points: Vec3[]): ViewAngles {
  if (z <= FLAT * Math.min(x, y)) return { azimuth: 0, elevation: 0 };
  if (y <= FLAT * Math.min(x, z)) return { azimuth: 0, elevation: STEEPEST };
  if (x <= FLAT * Math.min(y, z)) return { azimuth: 90, elevation: 0 };
  if (points.length === 0) return USUAL_ANGLES;
  const [long, broad, thin] = principalAxes(points);
  const sight = directionOf(USUAL_ANGLES);
  const facing = vec3.dot(thin.axis, sight);
  const normal = toVec3(vec3.scale([0, 0, 0], thin.axis, facing < 0 ? -1 : 1));
  if (broad.extent > 1e-6 * long.extent && thin.extent <= FLAT * broad.extent) return anglesOf(normal);
  if (broad.extent <= THIN * long.extent && Math.abs(vec3.dot(long.axis, sight)) > END_ON) {
    return { ...USUAL_ANGLES, azimuth: USUAL_ANGLES.azimuth - 80 };
  }
  const edgeOn = thin.extent < THIN * broad.extent && Math.abs(facing) < EDGE_ON;
  return edgeOn ? anglesOf(toVec3(vec3.scaleAndAdd([0, 0, 0], normal, sight, 0.6))) : USUAL_ANGLES;
}

/** The first of the front, the back and the underside that is not bare. */
function sideToShow(sides: ViewAngles[], { faces }: Sample): ViewAngles {
  const shown = sides.map(directionOf).map((sight) =>
    faces.reduce((sum, [area, oneSided]) => {
      const seen = vec3.dot(area, sight);
      return sum + (oneSided ? Math.max(seen, 0) : Math.abs(seen));
    }, 0)
  );
  const most = Math.max(...shown);
  return sides[shown[0] >= BARE * most ? 0 : shown[1] >= NEARLY_ALL * most ? 1 : 2];
}

/** `box` holds what matters of the parts. */
export function bestAngles(parts: DrawnPart[], box: Box): ViewAngles {
  const sample = sampleOf(parts, box, SAMPLES);
  const front = anglesForShape(box, sample.points);
  const back = { azimuth: front.azimuth + 180, elevation: front.elevation };
  const sides = [front, back, { ...back, elevation: -front.elevation }];
  return sideToShow(sides, sample) === front ? front : sideToShow(sides, sampleOf(parts, box, MANY_SAMPLES));
}

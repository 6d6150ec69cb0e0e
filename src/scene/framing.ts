import { Box } from "../base/box.ts";
import { type Quaternion, RADIANS_PER_DEGREE, rotate, toVec3, type Vec3, vec3 } from "../base/math.ts";
import { euler } from "./rotation.ts";
import { type DrawnPart, type VertexVisitor, visitVertices } from "./vertices.ts";

/** Calls a visitor with every point that must be seen. */
export type Points = (visit: VertexVisitor) => void;

/** Where to look from, in degrees. */
export interface ViewAngles {
  /** From +Z towards +X. */
  azimuth: number;
  /** Above the horizon. */
  elevation: number;
}

export interface Placement {
  position: Vec3;
  rotation: Quaternion;
  /** The point on the camera's axis at the depth of the subject's middle. */
  target: Vec3;
  /** What an orthographic camera must span. */
  height: number;
}

export const pointsOf = (parts: DrawnPart[]): Points => (visit) => parts.forEach((part) => visitVertices(part, visit));

export function boundsOf(points: Points): Box {
  const box = new Box();
  points((x, y, z) => box.addPoint(x, y, z));
  return box;
}

/** The radius of the ball about a centre that just holds the points. */
export function reachOf(points: Points, center: Vec3): number {
  let square = 0;
  points((x, y, z) => square = Math.max(square, (x - center[0]) ** 2 + (y - center[1]) ** 2 + (z - center[2]) ** 2));
  return Math.sqrt(square);
}

/** The unit vector from a subject towards a camera at these angles. */
export function directionOf({ azimuth, elevation }: ViewAngles): Vec3 {
  return rotate([0, 0, 1], euler(-elevation, azimuth, 0));
}

/** How far a view opens per unit of depth, sideways and upwards, once a margin is kept clear. */
export function slopesOf(fov: number, aspect: number, margin: number): [number, number] {
  const slope = Math.tan(fov / 2 * RADIANS_PER_DEGREE) * (1 - 2 * margin);
  return [slope * aspect, slope];
}

/**
 * The nearest camera at these angles that sees every point. Each side of its view is a plane of known slope, and is
 * pushed in until it touches a point; opposite planes then meet at the camera. With no `fov` it is orthographic.
 * `bottom` is the margin along the bottom.
 */
export function fit(
  points: Points,
  box: Box,
  angles: ViewAngles,
  aspect: number,
  margin: number,
  fov?: number,
  bottom = margin,
): Placement {
  const rotation = euler(-angles.elevation, angles.azimuth, 0);
  const axis = (x: number, y: number, z: number): Vec3 => rotate([x, y, z], rotation);
  const right = axis(1, 0, 0);
  const up = axis(0, 1, 0);
  const back = axis(0, 0, 1);
  const center = box.isEmpty ? [0, 0, 0] : box.center;
  const radius = box.isEmpty ? 0 : vec3.length(box.size) / 2;
  const at = (x: number, y: number, z: number): Vec3 =>
    toVec3(center.map((origin, i) => origin + x * right[i] + y * up[i] + z * back[i]));
  if (radius === 0) return { position: at(0, 0, 1), rotation, target: at(0, 0, 0), height: 1 };

  const [slopeX, slopeY] = fov === undefined ? [0, 0] : slopesOf(fov, aspect, margin);
  const slopeDown = fov === undefined ? 0 : slopesOf(fov, aspect, bottom)[1];
  let east = -Infinity;
  let west = -Infinity;
  let north = -Infinity;
  let south = -Infinity;
  let front = -Infinity;
  points((worldX, worldY, worldZ) => {
    const dx = worldX - center[0];
    const dy = worldY - center[1];
    const dz = worldZ - center[2];
    const x = dx * right[0] + dy * right[1] + dz * right[2];
    const y = dx * up[0] + dy * up[1] + dz * up[2];
    const z = dx * back[0] + dy * back[1] + dz * back[2];
    east = Math.max(east, slopeX * z + x);
    west = Math.max(west, slopeX * z - x);
    north = Math.max(north, slopeY * z + y);
    south = Math.max(south, slopeDown * z - y);
    front = Math.max(front, z);
  });
  const x = (east - west) / 2;
  const fitted = fov === undefined
    ? 4 * radius
    : Math.max((east + west) / (2 * slopeX), (north + south) / (slopeY + slopeDown));
  const height = Math.max((north + south) / (1 - margin - bottom), (east + west) / aspect / (1 - 2 * margin)) || radius;
  const raise = fov === undefined ? (bottom - margin) * height : (slopeY - slopeDown) * fitted;
  const y = (north - south - raise) / 2;
  // A subject that points at the camera would otherwise touch it.
  return { position: at(x, y, Math.max(fitted, front + radius / 10)), rotation, target: at(x, y, 0), height };
}

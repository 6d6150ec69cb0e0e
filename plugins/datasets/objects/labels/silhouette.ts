// Draws an object alone, for what it would cover if nothing hid it and the picture did not end.
import {
  Camera,
  type DrawExtra,
  type PosedFrame,
  type Region,
  type Size,
  transformPoint,
  type Vec3,
  vec3,
} from "../../../../plugin.ts";
import type { SceneObject } from "../objects.ts";
import { around, type Mask, maskOf, type PixelBox } from "./mask.ts";

/** What an object covers when it is drawn alone. */
export interface Silhouette {
  /** The part of the picture that the object may reach. */
  region: Region;
  /** Within the picture. */
  amodal: Mask;
  /** With what lies outside it, as far as one picture's width and height on each side. */
  full: { pixels: number; box: PixelBox };
}

/** The least and the greatest x and y in pixels. */
type Reach = [number, number, number, number];

const EVERYWHERE: Reach = [-Infinity, -Infinity, Infinity, Infinity];
const NOWHERE: Reach = [Infinity, Infinity, -Infinity, -Infinity];
/** The picture itself comes first, and then its eight neighbours. */
const CELLS = [0, -1, 1].flatMap((row) => [0, -1, 1].map((column) => [column, row]));
/** Where a box is cut off, as a part of its greatest depth. */
const NEAREST = 1e-9;

/** Where a box shows through a lens that keeps lines straight. Its corners are in the camera's axes. */
function straightReach(corners: Vec3[], K: readonly (readonly number[])[], orthographic: boolean): Reach {
  const near = NEAREST * Math.max(...corners.map(([, , z]) => z));
  const [ahead, behind] = [true, false].map((side) => corners.filter(([, , z]) => (z > Math.abs(near)) === side));
  const cuts = ahead.flatMap((a) => behind.map((b) => vec3.lerp([0, 0, 0], a, b, (a[2] - near) / (a[2] - b[2]))));
  const rays = orthographic
    ? corners.map(([x, y]) => [x, y, 1])
    : [...ahead, ...cuts].map(([x, y, z]) => [x / z, y / z, 1]);
  const [xs, ys] = [0, 1].map((row) => rays.map((ray) => vec3.dot(K[row], ray)));
  return [Math.min(...xs), Math.min(...ys), Math.max(...xs), Math.max(...ys)];
}

/** Through a curved lens, it tells only whether the box lies outside the cone around the picture's corners. */
function curvedReach(corners: Vec3[], { lens }: Camera, size: Size): Reach {
  const { toWorld } = Object.assign(new Camera(), { lens }).projector(size);
  const rays = [-1, size[0]].flatMap((x) => [-1, size[1]].map((y) => toWorld(x, y, 1)));
  // A fisheye's corner may look backwards, where depth names no ray.
  if (lens.type !== "pinhole" || rays.includes(undefined)) return EVERYWHERE;
  const centre = vec3.lerp([0, 0, 0], corners[0], corners[7], 0.5);
  const spread = Math.asin(vec3.distance(centre, corners[0]) / vec3.length(centre));
  const widest = Math.max(...rays.map((ray) => vec3.angle(ray!, [0, 0, -1])));
  return vec3.angle(centre, [0, 0, 1]) - spread > widest ? NOWHERE : EVERYWHERE;
}

function regionIn([left, top, right, bottom]: Reach, [column, row]: number[], size: Size): Region | undefined {
  const [[x, width], [y, height]] = [[left, right, column], [top, bottom, row]].map(([least, most, cell], axis) => {
    const start = Math.max(0, Math.floor(least) - cell * size[axis]);
    return [start, Math.min(size[axis], Math.ceil(most) + 1 - cell * size[axis]) - start];
  });
  return width > 0 && height > 0 ? { x, y, width, height } : undefined;
}

/** The camera whose picture lies some whole pictures to the right of and below another's. */
function beside(camera: Camera, [column, row]: number[], size: Size): Camera {
  const { lens } = camera;
  const [[fx, skew, cx], [, fy, cy]] = camera.toOpenCV(size).K;
  const x = column * size[0];
  const y = row * size[1];
  const other = new Camera({ position: camera.position, rotation: camera.rotation });
  if (lens.type === "orthographic") {
    other.position = transformPoint([x / fx, -y / fy, 0], camera.worldMatrix);
    return Object.assign(other, { lens });
  }
  other.lens = { type: "pinhole", fx, fy, skew, cx: cx - x, cy: cy - y, near: lens.near, far: lens.far };
  return other;
}

/** `corners` are those of a box that holds it, if one is known. Gives undefined if none of it is in the picture. */
export async function drawSilhouette(
  { camera, size }: PosedFrame,
  { node: only, ids }: SceneObject,
  corners: Vec3[] | undefined,
  draw: DrawExtra,
): Promise<Silhouette | undefined> {
  const { K, projection: curved } = camera.toOpenCV(size);
  const reach = !corners
    ? EVERYWHERE
    : curved
    ? curvedReach(corners, camera, size)
    : straightReach(corners, K, camera.lens.type === "orthographic");
  // A curved lens is calibrated only within its picture.
  const regions = CELLS.slice(0, curved ? 1 : undefined).map((cell) => regionIn(reach, cell, size));
  if (!regions[0]) return undefined;
  const masks = await Promise.all(regions.map(async (region, index) => {
    if (!region) return undefined;
    const { id } = await draw({
      only,
      passes: ["id"],
      region,
      camera: index ? beside(camera, CELLS[index], size) : undefined,
    });
    return maskOf(id, region, region, ids, size);
  }));
  const amodal = masks[0]!;
  if (!amodal.box) return undefined;
  const full = { pixels: 0, box: amodal.box };
  for (const [index, mask] of masks.entries()) {
    if (!mask?.box) continue;
    const [x, y, width, height] = mask.box;
    const [column, row] = CELLS[index];
    full.pixels += mask.pixels;
    full.box = around(full.box, [x + column * size[0], y + row * size[1], width, height]);
  }
  return { region: regions[0], amodal, full };
}

// Tells, without drawing, whether a picture would be empty.
import { multiply, type Size, vec3 } from "../base/math.ts";
import { isCurved } from "../data/optics.ts";
import { createViewpoint } from "../data/viewpoint.ts";
import type { Camera } from "./camera.ts";
import type { Node } from "./node.ts";
import { areaVector, boxOf, type DrawnPart, drawnParts, isOneSided, isPlain, primitivesOf } from "./vertices.ts";

/** Whether any primitive faces the camera within its view. It errs towards yes, and mostly ends at the first few. */
export function seesAnything({ worldMatrix, lens }: Camera, size: Size, root: Node): boolean {
  if (isCurved(lens)) return true;
  const { near = 0, far = Infinity } = lens;
  const { view, projection, position, orthographic } = createViewpoint(worldMatrix, { ...lens, near: 1, far: 2 }, size);
  const m = multiply(projection, view);
  const back = [view[2], view[6], view[10]];

  /** A bit for each side of the view that a corner lies beyond. */
  function sidesOf(c: ArrayLike<number>, at: number): number {
    const row = (matrix: ArrayLike<number>, i: number): number =>
      matrix[i] * c[at] + matrix[i + 4] * c[at + 1] + matrix[i + 8] * c[at + 2] + matrix[i + 12];
    const x = row(m, 0);
    const y = row(m, 1);
    const w = row(m, 3);
    const depth = -row(view, 2);
    return +(x > w) | +(x < -w) << 1 | +(y > w) << 2 | +(y < -w) << 3 | +(depth < near) << 4 | +(depth > far) << 5;
  }

  function isBeyondView(part: DrawnPart): boolean {
    if (part.node.skin || part.node.instances) return false;
    const { corners } = boxOf(part);
    return corners.reduce((sides, corner) => sides & sidesOf(corner, 0), ~0) !== 0;
  }

  for (const part of drawnParts(root)) {
    // It is asked for each frame, and morphing takes a step for every vertex.
    if (!isPlain(part) || part.node.morphWeights.some(Boolean)) return true;
    if (isBeyondView(part)) continue;
    const oneSided = isOneSided(part);
    for (const c of primitivesOf(part)) {
      if (sidesOf(c, 0) & sidesOf(c, 3) & sidesOf(c, 6)) continue;
      const toEye = orthographic ? back : [position[0] - c[0], position[1] - c[1], position[2] - c[2]];
      if (!oneSided || vec3.dot(areaVector(c), toEye) > 0) return true;
    }
  }
  return false;
}

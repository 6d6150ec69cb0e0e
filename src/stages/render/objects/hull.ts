// A few boxes that hold a mesh more tightly than one does, for working out which pixels it can reach.
import { Box } from "../../../base/box.ts";
import type { DrawableMesh } from "./mesh.ts";

const CELLS = 5;

/** How far float32 may move a vertex, as a part of its distance from its mesh's origin. */
const ROUNDING = 2 ** -21;

/** Grows a box in a mesh's own space to where the device may put what it holds. */
export function allowForRounding(box: Box): Box {
  const slack = box.isEmpty ? 0 : ROUNDING * Math.max(-Math.min(...box.min), ...box.max);
  for (let axis = 0; axis < 3; axis++) {
    box.min[axis] -= slack;
    box.max[axis] += slack;
  }
  return box;
}

const known = new WeakMap<DrawableMesh, Box[]>();

/** Every vertex lies in one of them, so whatever convex shape holds them all holds the mesh. */
export function hullOf(mesh: DrawableMesh): Box[] {
  return known.getOrInsertComputed(mesh, () => {
    const { min, size } = new Box().addBox(mesh.shared.bounds);
    const scale = size.map((side) => side > 0 ? 0.999 * CELLS / side : 0);
    const boxes = Array.from({ length: CELLS ** 3 }, () => new Box());
    const positions = mesh.readPositions();
    for (let at = 0; at < positions.length; at += 3) {
      let cell = 0;
      for (let axis = 0; axis < 3; axis++) {
        cell = CELLS * cell + Math.floor((positions[at + axis] - min[axis]) * scale[axis]);
      }
      // A vertex that no triangle uses may lie outside the bounds.
      boxes[cell]?.addPoint(positions[at], positions[at + 1], positions[at + 2]);
    }
    return boxes.filter(({ isEmpty }) => !isEmpty).map(allowForRounding);
  });
}

// OBJ and PLY do not say which way is up. Most have Y, so a model is turned only where it plainly stands on Z.
import { BacklotError, Box, type LoadContext, type MeshData, type Vec3 } from "../../../plugin.ts";

const X = 0;
const Y = 1;
const Z = 2;
/** What lies within this part of the height from the bottom touches the ground. */
const SOLE = 0.03;
/** A model is on a floor at 0 if its bottom is within this part of its height from that. */
const ON_FLOOR = 0.03;
/** A model that is thinner in Z than this part of its length is a sheet, which shows best as it is. */
const LEAST_DEPTH = 0.005;
/** Parts of a model's footprint. It topples on less than `narrow`, and is steady on `wide`. */
const SPREAD = { point: 0.02, narrow: 0.05, wide: 0.3, feet: 0.4 };
/** Likewise, how much of it feet cover at most, and a plinth at least. */
const AREA = { feet: 0.1, plinth: 0.25 };
const STRIPS = 16;

/** What a model would stand on. */
interface Base {
  /** The box around it, as a part of the model's footprint. */
  spread: number;
  /** The faces that lie in it, likewise. */
  area: number;
  /** Whether a gap runs right through it, as between legs or wheels. */
  isSplit: boolean;
}

function baseOf(meshes: MeshData[], { min, size }: Box, up: number): Base {
  const across = [X, Y + Z - up];
  const level = min[up] + SOLE * size[up];
  const touched = across.map(() => new Uint8Array(STRIPS));
  const stripAt = (share: number): number => Math.min(STRIPS - 1, Math.floor(STRIPS * share));
  const sole = new Box();
  let area = 0;
  for (const { positions, indices = [] } of meshes) {
    const touches = (vertex: number): boolean => positions[3 * vertex + up] <= level;
    for (let at = 0; at < indices.length; at += 3) {
      if (!touches(indices[at]) && !touches(indices[at + 1]) && !touches(indices[at + 2])) continue;
      const corners = [indices[at], indices[at + 1], indices[at + 2]].filter(touches);
      const [u, v] = across.map((axis) => corners.map((i) => (positions[3 * i + axis] - min[axis]) / size[axis]));
      u.forEach((_, corner) => sole.addPoint(u[corner], v[corner], 0));
      for (const [axis, shares] of [u, v].entries()) {
        touched[axis].fill(1, stripAt(Math.min(...shares)), stripAt(Math.max(...shares)) + 1);
      }
      if (corners.length === 3) area += Math.abs((u[1] - u[0]) * (v[2] - v[0]) - (u[2] - u[0]) * (v[1] - v[0])) / 2;
    }
  }
  const isSplit = touched.some((strips) => strips.subarray(strips.indexOf(1), strips.lastIndexOf(1)).includes(0));
  return { spread: sole.size[0] * sole.size[1], area, isSplit };
}

/** Gazebo's world has Z up, and so have most of its meshes. */
export async function isInGazeboModel({ read }: LoadContext): Promise<boolean> {
  try {
    await read("../model.config");
    return true;
  } catch (error) {
    if (error instanceof BacklotError) return false;
    throw error;
  }
}

/**
 * Gives `"z"` for meshes that plainly stand on Z, and warns of those that may. Their positions are about `origin`. It
 * does neither unless the load's `guessUp` asks.
 */
export async function guessUp(meshes: MeshData[], origin: Vec3, context: LoadContext): Promise<"z" | undefined> {
  if (!context.options.guessUp) return undefined;
  const surfaces = meshes.filter(({ topology = "triangles" }) => topology === "triangles");
  const box = surfaces.reduce((all, { positions }) => all.addBox(Box.around(positions)), new Box());
  const { min, size } = box;
  if (box.isEmpty || size[X] * size[Y] === 0 || size[Z] < LEAST_DEPTH * Math.max(...size)) return undefined;

  const isOnFloor = (up: number): boolean => Math.abs(origin[up] + min[up]) <= ON_FLOOR * size[up];
  if (isOnFloor(Y) && !isOnFloor(Z)) return undefined;
  const isForGazebo = await isInGazeboModel(context);
  if (isForGazebo && isOnFloor(Z)) return "z";
  if (isOnFloor(Y)) return undefined;

  const onY = baseOf(surfaces, box, Y);
  const onZ = baseOf(surfaces, box, Z);
  const topples = onY.spread < SPREAD.narrow;
  const hasFeet = onZ.isSplit && onZ.spread >= SPREAD.feet && onZ.area <= AREA.feet;
  const isStatue = onY.spread < SPREAD.point && onZ.area >= AREA.plinth && size[Z] === Math.max(...size);
  if (isStatue || hasFeet && (topples || isOnFloor(Z))) return "z";
  if (isForGazebo || isOnFloor(Z) || topples && onZ.spread >= SPREAD.wide) {
    context.warn('it does not say which way is up, and may have Z. If it lies on its back, give `up: "z"`.');
  }
}

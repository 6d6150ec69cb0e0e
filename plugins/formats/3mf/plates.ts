// Which of a project's objects are printed on which plate, and how several plates come into one picture.
import { BacklotError, Box, quote, suggest, type Vec3 } from "../../../plugin.ts";
import { layOut, type SlicerSettings } from "../mesh_tools/mod.ts";
import type { Reference } from "./document.ts";
import type { Project } from "./slicer.ts";

/** Where a slicer puts its plates: the step from one to the next, and the index of the plate at a column and row. */
interface Grid {
  pitch: [number, number];
  indexAt(column: number, row: number): number | undefined;
}

/** The step between the plates of Bambu Studio and OrcaSlicer, and of PrusaSlicer before 2.9, in plate sizes. */
const PITCH = 1.2;
/** The gap between PrusaSlicer's beds: a share of the diagonal, up to some millimetres. */
const PRUSA_GAP = { share: 0.3, most: 100 };
const MOST_PLATES = 1024;
/** A plate whose objects cover less of the box around them is taken apart, if it has only a few. */
const SPARSE = { cover: 0.3, mostObjects: 64 };

function bedOf(settings: SlicerSettings): Box | undefined {
  const corners = (settings.get("printable_area") ?? settings.get("bed_shape"))?.split(/[,;]/) ?? [];
  const bed = Box.around(corners.flatMap((corner) => {
    const [x, y] = corner.split("x").map(Number);
    return [x, y, 0];
  }));
  return bed.size[0] > 0 && bed.size[1] > 0 ? bed : undefined;
}

/** Rows run towards the front, and make a square. */
function bambuGrid({ size }: Box, count: number): Grid {
  const columns = Math.ceil(Math.sqrt(count));
  const indexAt = (column: number, row: number): number | undefined => {
    const index = column - row * columns;
    return column >= 0 && column < columns && row <= 0 && index < count ? index : undefined;
  };
  return { pitch: [PITCH * size[0], PITCH * size[1]], indexAt };
}

/** Beds are added round a growing square: up its right side, along its back, and then in the corner. */
function prusaGrids({ size }: Box): Grid[] {
  const gap = Math.min(PRUSA_GAP.share * Math.hypot(size[0], size[1]), PRUSA_GAP.most);
  const inSquare = (column: number, row: number): number | undefined => {
    if (column < 0 || row < 0) return undefined;
    return column > row ? column ** 2 + row : row ** 2 + row + column;
  };
  const inRow = (column: number, row: number): number | undefined => column >= 0 && row === 0 ? column : undefined;
  return [
    { pitch: [size[0] + gap, size[1] + gap], indexAt: inSquare },
    { pitch: [PITCH * size[0], PITCH * size[1]], indexAt: inRow },
  ];
}

const overlap = (a: Box, b: Box): boolean =>
  [0, 1].every((axis) => a.min[axis] <= b.max[axis] && a.max[axis] >= b.min[axis]);

/** The plate that a box stands on, wholly or in part. */
function plateUnder(box: Box, bed: Box, { pitch, indexAt }: Grid): number | undefined {
  const cell = [0, 1].map((axis) => Math.round((box.center[axis] - bed.center[axis]) / pitch[axis]));
  const touches = cell.every((place, axis) => {
    const distance = Math.abs(box.center[axis] - bed.center[axis] - place * pitch[axis]);
    return distance <= (box.size[axis] + bed.size[axis]) / 2;
  });
  const index = touches ? indexAt(cell[0], cell[1]) : undefined;
  return index !== undefined && index < MOST_PLATES ? index : undefined;
}

/**
 * The index of each build item's plate, or undefined for one that lies beside them all. Bambu Studio and OrcaSlicer
 * list what is on each, and PrusaSlicer goes by position alone. `boundsOf` is in millimetres.
 */
export function findPlates(
  build: Reference[],
  { plates, settings }: Project,
  boundsOf: (item: Reference) => Box,
): Map<Reference, number | undefined> {
  const found = new Map<Reference, number | undefined>();
  const instances = Map.groupBy(build, ({ objectId }) => objectId);
  plates.forEach(({ items }, plate) => {
    for (const { objectId, instance } of items) {
      const item = instances.get(objectId)?.[instance];
      if (item) found.set(item, plate);
    }
  });
  const unlisted = build.filter((item) => !found.has(item));
  const bed = bedOf(settings);
  if (!bed) return new Map([...found, ...unlisted.map((item) => [item, 0] as const)]);

  const grids = settings.has("bed_shape") ? prusaGrids(bed) : [bambuGrid(bed, Math.max(plates.length, 1))];
  const boxes = unlisted.map(boundsOf);
  const misses = (indices: (number | undefined)[]): number => indices.filter((index) => index === undefined).length;
  const best = grids.map((grid) => boxes.map((box) => plateUnder(box, bed, grid)))
    .reduce((a, b) => misses(b) < misses(a) ? b : a);
  // A program that only borrows a slicer's settings may put everything beside the bed.
  const isBedless = found.size === 0 && misses(best) === best.length;
  unlisted.forEach((item, index) => found.set(item, isBedless ? 0 : best[index]));
  return found;
}

/** The index of the plate that the user asks for, by its name or its index. */
export function pickPlate({ plates }: Project, count: number, wanted: number | string): number {
  const names = Array.from({ length: Math.max(count, plates.length) }, (_, i) => plates[i]?.name ?? `Plate ${i + 1}`);
  const named = names.findIndex((name) => name === wanted);
  const index = named < 0 && /^\d+$/.test(`${wanted}`) ? Number(wanted) : named;
  if (names[index] !== undefined) return index;
  throw new BacklotError("NOT_FOUND", `there is no plate ${quote(wanted)}. ${suggest(`${wanted}`, names)}`);
}

/** Things that move together. */
interface Group {
  members: number[];
  bounds: Box;
}

const groupOf = (members: number[], boxes: Box[]): Group => ({
  members,
  bounds: members.reduce((bounds, member) => bounds.addBox(boxes[member]), new Box()),
});

/** A plate as it is arranged or, if it is mostly empty, each cluster of objects that overlap. */
function groupsOn(plate: number[], boxes: Box[]): Group[] {
  const areaOf = ({ size, isEmpty }: Box): number => isEmpty ? 0 : size[0] * size[1];
  const whole = groupOf(plate, boxes);
  const covered = plate.reduce((sum, member) => sum + areaOf(boxes[member]), 0);
  if (plate.length > SPARSE.mostObjects || covered >= SPARSE.cover * areaOf(whole.bounds)) return [whole];
  let clusters: Group[] = [];
  for (const member of plate) {
    const touched = clusters.filter(({ bounds }) => overlap(bounds, boxes[member]));
    clusters = clusters.filter((cluster) => !touched.includes(cluster));
    clusters.push(groupOf([member, ...touched.flatMap(({ members }) => members)], boxes));
  }
  return clusters;
}

/** How far to move each object to bring the plates together. `plates` has the index of each object's plate. */
export function gatherPlates(boxes: Box[], plates: number[]): Vec3[] {
  const byPlate = Map.groupBy(boxes.keys(), (index) => plates[index]);
  const groups = [...byPlate.values()].flatMap((plate) => groupsOn(plate, boxes));
  const offsets: Vec3[] = [];
  layOut(groups.map(({ bounds }) => bounds), "z").forEach(([x, y], index) => {
    for (const member of groups[index].members) offsets[member] = [x, y, 0];
  });
  return offsets;
}

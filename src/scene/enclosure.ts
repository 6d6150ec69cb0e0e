// Tells the walls or the dome of a set from what stands inside.
import { Box } from "../base/box.ts";
import { addScaled, type Vec3, vec3 } from "../base/math.ts";
import { areaVector, boxOf, countPrimitives, type DrawnPart, isOneSided, isPlain, primitivesOf } from "./vertices.ts";

/** A wall has at least this part of the whole's area, in the plane of two axes. */
const LEAST_WALL = 0.25;
/** How much of the view from inside they must fill. A floor and a backdrop fill about half. */
const LEAST_COVER = 0.7;
/** How many times longer than its contents a set is. What faces outwards may be a casing, so it takes more. */
const LEAST_RATIO = { inwards: 1.25, eitherWay: 8 };
/**
 * A set stands clear of its contents, unlike a head around its eyes. Faces this far off, as a part of its length, fill
 * `LEAST_FAR_COVER` of the view. The floor may fill the rest.
 */
const CLEARANCE = { inwards: 0.1, eitherWay: 0.3 };
const LEAST_FAR_COVER = 0.45;
/** A dome is convex, so from inside it shows few fronts for its backs. */
const MOST_FOLDS = 0.1;
/** Over the square of their length. A few faces that lie far apart have less, and are no subject. */
const LEAST_AREA = 0.02;
/** A missing wall leaves at least this part of the view open. */
const LEAST_OPENING = 0.05;
const EDGE_ON = 1e-12;
const SAMPLES = 500;
/** One near face among a few samples counts for too much, so this many confirm what they find. */
const MANY_SAMPLES = 100_000;

/** A set around a subject. */
export interface Enclosure {
  /** What is not the subject. */
  walls: DrawnPart[];
  /** The part of the view from inside that they fill. */
  cover: number;
  /** How many times longer it is than its contents. */
  ratio: number;
  /** The direction of the side that has no wall, if there is one. */
  opening?: Vec3;
}

const lengthOf = ({ size }: Box): number => Math.max(...size);

/** A face as it is seen from a point. */
interface Sighting {
  /** The part of the sphere around the point that it fills. */
  cover: number;
  isBack: boolean;
  /** To its furthest corner. */
  distance: number;
  /** Its normal, with its area as its length. */
  area: Vec3;
}

/** Some of a part's faces, each standing for those near it. The solid angle is Van Oosterom and Strackee's, 1983. */
function sightingsOf(part: DrawnPart, from: readonly number[], samples: number): Sighting[] {
  const stride = Math.ceil(countPrimitives(part) / samples);
  return Array.from(primitivesOf(part, stride), (corners) => {
    const ways = [0, 3, 6].map((at) => vec3.subtract([0, 0, 0], corners.subarray(at), from));
    const [a, b, c] = ways.map((way) => vec3.normalize([0, 0, 0], way));
    const volume = Math.abs(vec3.dot(a, vec3.cross([0, 0, 0], b, c)));
    // From within its own plane, the formula would have a face fill half of the view.
    const angle = volume < EDGE_ON ? 0 : 2 * Math.atan2(volume, 1 + vec3.dot(a, b) + vec3.dot(b, c) + vec3.dot(c, a));
    const area = addScaled([0, 0, 0], areaVector(corners), stride / 2);
    return {
      cover: stride * angle / (4 * Math.PI),
      isBack: vec3.dot(area, ways[0]) > 0,
      distance: Math.max(...ways.map((way) => vec3.length(way))),
      area,
    };
  });
}

const coverOf = (faces: Sighting[]): number => faces.reduce((sum, { cover }) => sum + cover, 0);

function hasBulk(parts: DrawnPart[], box: Box): boolean {
  if (parts.some((part) => !isPlain(part) || (part.mesh.data.topology ?? "triangles") !== "triangles")) return true;
  const faces = parts.flatMap((part) => sightingsOf(part, box.center, SAMPLES));
  return faces.reduce((sum, { area }) => sum + vec3.length(area), 0) >= LEAST_AREA * lengthOf(box) ** 2;
}

/** The faces of a closed room add up to nothing, so those of an open one add up to the missing wall. */
function openingOf(fronts: Sighting[]): Vec3 | undefined {
  if (coverOf(fronts) > 1 - LEAST_OPENING) return undefined;
  return fronts.reduce((sum: Vec3, { area }) => addScaled(sum, area, 1), [0, 0, 0]);
}

/** The parts that surround the rest, if any do. */
export function enclosureOf(parts: DrawnPart[]): Enclosure | undefined {
  if (parts.length < 2 || parts.some(({ node }) => node.instances)) return undefined;
  const boxes = new Map(parts.map((part) => [part, boxOf(part)]));
  const around = (some: DrawnPart[]): Box => some.reduce((all, part) => all.addBox(boxes.get(part)!), new Box());
  const whole = around(parts);
  const { size } = whole;
  function isWall(part: DrawnPart): boolean {
    const [x, y, z] = boxes.get(part)!.size.map((side, axis) => side / size[axis]);
    return Math.max(x * y, y * z, z * x) >= LEAST_WALL;
  }
  const isCard = (part: DrawnPart): boolean => countPrimitives(part) <= 2;
  const walls = parts.filter(isWall);
  if (walls.length === 0) return undefined;
  const inside = parts.filter((part) => !isWall(part) && !isCard(part));
  const contents = around(inside);
  const ratio = lengthOf(whole) / lengthOf(contents);
  const areSolid = walls.every((wall) => isPlain(wall) && wall.material.mode === "Opaque" && !wall.node.skin);
  if (contents.isEmpty || !(ratio >= LEAST_RATIO.inwards) || !areSolid) return undefined;

  /** What encloses the contents, by so many samples of each wall, if anything does. */
  function sight(samples: number): Pick<Enclosure, "cover" | "opening"> | undefined {
    const faces = walls.flatMap((wall) => sightingsOf(wall, contents.center, samples));
    const fronts = faces.filter(({ isBack }) => !isBack);
    const front = coverOf(fronts);
    const back = coverOf(faces) - front;
    const standsClear = (clearance: number): boolean =>
      coverOf(faces.filter(({ distance }) => distance >= clearance * lengthOf(whole))) >= LEAST_FAR_COVER;
    // Thick walls have as many backs as fronts, and hide from outside whatever they hold.
    const facesInwards = front >= LEAST_COVER && back < front / 2 && standsClear(CLEARANCE.inwards);
    if (facesInwards) return { cover: front, opening: openingOf(fronts) };
    const isDome = ratio >= LEAST_RATIO.eitherWay && back >= LEAST_COVER && front < MOST_FOLDS * back &&
      !walls.some(isOneSided) && standsClear(CLEARANCE.eitherWay);
    return isDome ? { cover: coverOf(faces) } : undefined;
  }
  if (!sight(SAMPLES) || !hasBulk(inside, contents)) return undefined;
  const seen = sight(MANY_SAMPLES);
  if (!seen) return undefined;

  // A lamp's card or a reflector stands well away.
  const isAway = (part: DrawnPart): boolean =>
    isCard(part) && vec3.distance(boxes.get(part)!.center, contents.center) > 2 * lengthOf(contents);
  return { ...seen, ratio, walls: parts.filter((part) => isWall(part) || isAway(part)) };
}

// Tells the walls or the dome of a set from what stands inside.
import { Box } from "../base/box.ts";
import { vec3 } from "../base/math.ts";
import { areaVector, countPrimitives, type DrawnPart, isOneSided, isPlain, primitivesOf } from "./vertices.ts";

/** A wall is at least this long, as a part of the whole. */
const LEAST_WALL = 0.5;
/** How much of the view from inside they must fill. A floor and a backdrop fill about half. */
const LEAST_COVER = 0.7;
/** How many times longer than its contents a set is. What faces outwards may be a casing, so it takes more. */
const LEAST_RATIO = { inwards: 1.5, eitherWay: 8 };
/**
 * A set stands clear of its contents, unlike a head around its eyes. Faces this far off, as a part of its length, fill
 * `LEAST_FAR_COVER` of the view. The floor may fill the rest.
 */
const CLEARANCE = { inwards: 0.1, eitherWay: 0.3 };
const LEAST_FAR_COVER = 0.45;
/** A dome is convex, so from inside it shows few fronts for its backs. */
const MOST_FOLDS = 0.1;
const SAMPLES = 500;

const lengthOf = ({ size }: Box): number => Math.max(...size);
const boxOf = ({ mesh, node }: DrawnPart): Box => new Box().addBox(mesh.bounds, node.worldMatrix);

/** A face as it is seen from a point. */
interface Sighting {
  /** The part of the sphere around the point that it fills. */
  cover: number;
  isBack: boolean;
  /** To its furthest corner. */
  distance: number;
}

/** Some of a part's faces, each standing for those near it. The solid angle is Van Oosterom and Strackee's, 1983. */
function sightingsOf(part: DrawnPart, from: readonly number[]): Sighting[] {
  const stride = Math.ceil(countPrimitives(part) / SAMPLES);
  return Array.from(primitivesOf(part, stride), (corners) => {
    const ways = [0, 3, 6].map((at) => vec3.subtract([0, 0, 0], corners.subarray(at), from));
    const [a, b, c] = ways.map((way) => vec3.normalize([0, 0, 0], way));
    const volume = Math.abs(vec3.dot(a, vec3.cross([0, 0, 0], b, c)));
    const angle = 2 * Math.atan2(volume, 1 + vec3.dot(a, b) + vec3.dot(b, c) + vec3.dot(c, a));
    return {
      cover: stride * angle / (4 * Math.PI),
      isBack: vec3.dot(areaVector(corners), ways[0]) > 0,
      distance: Math.max(...ways.map((way) => vec3.length(way))),
    };
  });
}

const coverOf = (faces: Sighting[]): number => faces.reduce((sum, { cover }) => sum + cover, 0);

/** The parts that surround the rest, if any do, and fill at least `leastCover` of the view from there. */
export function enclosureOf(parts: DrawnPart[], leastCover: number = LEAST_COVER): DrawnPart[] {
  if (parts.length < 2 || parts.some(({ node }) => node.instances)) return [];
  const boxes = parts.map(boxOf);
  const whole = lengthOf(boxes.reduce((all, box) => all.addBox(box), new Box()));
  const isWall = (index: number): boolean => lengthOf(boxes[index]) >= LEAST_WALL * whole;
  const isCard = (index: number): boolean => countPrimitives(parts[index]) <= 2;
  const contents = boxes.reduce((all, box, index) => isWall(index) || isCard(index) ? all : all.addBox(box), new Box());
  const ratio = whole / lengthOf(contents);
  const walls = parts.filter((_, index) => isWall(index));
  const areSolid = walls.every((wall) => isPlain(wall) && wall.material.mode === "Opaque" && !wall.node.skin);
  if (contents.isEmpty || !(ratio >= LEAST_RATIO.inwards) || !areSolid) return [];

  const faces = walls.flatMap((wall) => sightingsOf(wall, contents.center));
  const front = coverOf(faces.filter(({ isBack }) => !isBack));
  const back = coverOf(faces) - front;
  const standsClear = (clearance: number): boolean =>
    coverOf(faces.filter(({ distance }) => distance >= clearance * whole)) >= LEAST_FAR_COVER;
  // Thick walls have as many backs as fronts, and hide from outside whatever they hold.
  const facesInwards = front >= leastCover && back < front / 2 && standsClear(CLEARANCE.inwards);
  const isDome = ratio >= LEAST_RATIO.eitherWay && back >= leastCover && front < MOST_FOLDS * back &&
    !walls.some(isOneSided) && standsClear(CLEARANCE.eitherWay);
  // A lamp's card or a reflector stands well away.
  const isAway = (index: number): boolean =>
    isCard(index) && vec3.distance(boxes[index].center, contents.center) > 2 * lengthOf(contents);
  return facesInwards || isDome ? parts.filter((_, index) => isWall(index) || isAway(index)) : [];
}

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
const SAMPLES = 500;

const lengthOf = ({ size }: Box): number => Math.max(...size);
const boxOf = ({ mesh, node }: DrawnPart): Box => new Box().addBox(mesh.bounds, node.worldMatrix);

/** The parts of the sphere around a point that a part's fronts fill, and its backs. Van Oosterom and Strackee 1983. */
function coverOf(part: DrawnPart, from: readonly number[]): [front: number, back: number] {
  const stride = Math.ceil(countPrimitives(part) / SAMPLES);
  const cover: [number, number] = [0, 0];
  for (const corners of primitivesOf(part, stride)) {
    const ways = [0, 3, 6].map((at) => vec3.subtract([0, 0, 0], corners.subarray(at), from));
    const [a, b, c] = ways.map((way) => vec3.normalize([0, 0, 0], way));
    const volume = Math.abs(vec3.dot(a, vec3.cross([0, 0, 0], b, c)));
    const angle = 2 * Math.atan2(volume, 1 + vec3.dot(a, b) + vec3.dot(b, c) + vec3.dot(c, a));
    cover[Number(vec3.dot(areaVector(corners), ways[0]) > 0)] += stride * angle / (4 * Math.PI);
  }
  return cover;
}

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

  const covers = walls.map((wall) => coverOf(wall, contents.center));
  const [front, back] = [0, 1].map((side) => covers.reduce((sum, cover) => sum + cover[side], 0));
  // Thick walls have as many backs as fronts, and hide from outside whatever they hold.
  const facesInwards = front >= leastCover && back < front / 2;
  const isDome = ratio >= LEAST_RATIO.eitherWay && back >= leastCover && front < back / 2 && !walls.some(isOneSided);
  // A lamp's card or a reflector stands well away.
  const isAway = (index: number): boolean =>
    isCard(index) && vec3.distance(boxes[index].center, contents.center) > 2 * lengthOf(contents);
  return facesInwards || isDome ? parts.filter((_, index) => isWall(index) || isAway(index)) : [];
}

// Finds the body of a model that has a few stray pieces far from it, as scans and careless exports do.
import { Box } from "../base/box.ts";
import { vec3 } from "../base/math.ts";
import { areaVector, countPrimitives, type DrawnPart, primitivesOf, visitVertices } from "./vertices.ts";

/** Along each axis, this much of the weight at either end is set aside to find the core. */
const TRIMMED = 0.02;
/** Strays are left out only where they would make the picture this many times smaller. */
const LEAST_GAIN = 1.5;
/**
 * `gap` is how far from the body, in sizes of the core, a piece still belongs to it, and `most` is the share of the
 * whole that may be left out. A lone point is noise, while a lone mesh was mostly put there by someone.
 */
const RULES = { cloud: { gap: 0.05, most: 0.06, samples: 4000 }, surface: { gap: 1.5, most: 0.005, samples: 200 } };
/** So many far vertices of lines and points are strays, however few the rest are. */
const FEW_STRAYS = 16;
/** A line or point no longer than this part of the core shows nothing, so it is a stray as soon as a cloud's would be. */
const SPECK = 0.005;
const MOST_ROUNDS = 50;
const MOST_PRIMITIVES = 5_000_000;

interface Piece {
  box: Box;
  weight: number;
}

const diagonal = (box: Box): number => vec3.length(box.size);
const weightOf = (pieces: Piece[]): number => pieces.reduce((sum, { weight }) => sum + weight, 0);

function* piecesOf(parts: DrawnPart[], cloud: boolean, stride: number): Generator<Piece> {
  for (const part of parts) {
    const share = Math.min(stride, countPrimitives(part));
    for (const corners of primitivesOf(part, stride)) {
      yield { box: Box.around(corners), weight: share * (cloud ? 1 : vec3.length(areaVector(corners))) };
    }
  }
}

function coreOf(pieces: Piece[]): Box {
  const trimmed = TRIMMED * weightOf(pieces);
  const ends = (side: "min" | "max", sign: number): number[] =>
    [0, 1, 2].map((axis) => {
      const places = pieces.map(({ box, weight }) => [sign * box[side][axis], weight]).sort(([a], [b]) => a - b);
      let passed = 0;
      return sign * (places.find(([, weight]) => (passed += weight) > trimmed) ?? places[0])[0];
    });
  return Box.around([...ends("min", 1), ...ends("max", -1)]);
}

function isNear({ min, max }: Record<"min" | "max", readonly number[]>, body: Box, gap: number): boolean {
  return [0, 1, 2].every((axis) => min[axis] <= body.max[axis] + gap && max[axis] >= body.min[axis] - gap);
}

/** The same for parts that are all triangles, or all points. */
function bodyAmong(parts: DrawnPart[], whole: Box): Box | undefined {
  const count = parts.reduce((sum, part) => sum + countPrimitives(part), 0);
  const cloud = parts[0]?.mesh.data.topology === "points";
  if (count === 0 || (!cloud && count > MOST_PRIMITIVES)) return undefined;
  const { gap, most, samples } = RULES[cloud ? "cloud" : "surface"];
  const some = parts.filter((_, index) => index % Math.ceil(parts.length / samples) === 0);
  const core = coreOf([...piecesOf(some, cloud, Math.ceil(count * some.length / parts.length / samples))]);
  const reach = gap * diagonal(core);
  if (reach === 0 || diagonal(whole) < LEAST_GAIN * diagonal(core) + (cloud ? 0 : reach)) return undefined;

  const body = new Box();
  let strays: Piece[] = [];
  let total = 0;
  for (const piece of piecesOf(parts, cloud, 1)) {
    total += piece.weight;
    if (isNear(piece.box, core, reach)) body.addBox(piece.box);
    else strays.push(piece);
  }
  for (let round = 0; round < MOST_ROUNDS; round++) {
    const { true: near = [], false: far = [] } = Object.groupBy(strays, ({ box }) => `${isNear(box, body, reach)}`);
    // A box that took in every lone point beside it would creep outwards through the noise.
    if (near.length <= (cloud ? total / 2000 : 0)) break;
    for (const { box } of near) body.addBox(box);
    strays = far;
  }
  return weightOf(strays) <= most * total && diagonal(whole) >= LEAST_GAIN * diagonal(body) ? body : undefined;
}

/** The box around all but the strays, if there are any that matter. `whole` holds everything. */
export function bodyOf(parts: DrawnPart[], whole: Box): Box | undefined {
  const { triangles = [], points = [], lines = [] } = Object.groupBy(
    parts,
    ({ mesh }) => mesh.data.topology ?? "triangles",
  );
  const marks = [...points, ...lines];
  if (triangles.length === 0 || marks.length === 0) return lines.length > 0 ? undefined : bodyAmong(parts, whole);

  // Lines and points beside surfaces have no area to weigh, so their vertices are counted.
  const surfaces = new Box();
  for (const part of triangles) visitVertices(part, (x, y, z) => surfaces.addPoint(x, y, z));
  const core = bodyAmong(triangles, surfaces) ?? surfaces;
  const body = new Box().addBox(core);
  let [far, all] = [0, 0];
  for (const part of marks) {
    const extent = new Box();
    visitVertices(part, (x, y, z) => extent.addPoint(x, y, z));
    const { gap } = diagonal(extent) <= SPECK * diagonal(core) ? RULES.cloud : RULES.surface;
    const reach = gap * diagonal(core);
    visitVertices(part, (...point) => {
      all++;
      if (isNear({ min: point, max: point }, core, reach)) body.addPoint(...point);
      else far++;
    });
  }
  const areFew = far <= Math.max(FEW_STRAYS, TRIMMED * all);
  return areFew && diagonal(whole) >= LEAST_GAIN * diagonal(body) ? body : undefined;
}

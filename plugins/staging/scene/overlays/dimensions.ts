// Lines that give a model's width, height and depth. They lie along its own axes, and follow it.
import {
  addScaled,
  Box,
  drawnParts,
  forEachVertex,
  invert,
  type Model,
  multiply,
  type Node,
  type Shot,
  toVec3,
  transformPoint,
  type Vec3,
  vec3,
  type Viewing,
} from "../../../../plugin.ts";
import { extrasOf } from "../film/extras.ts";
import { adaptiveInk } from "./ink.ts";
import { type Figure, type Layer, lineBetween, type Paint, type Point } from "./layers.ts";
import type { OverlayJob } from "./mod.ts";
import type { Prepared } from "./prepare.ts";
import { addLayers } from "./sources.ts";
import { labelLayers, Lettering } from "./text/lettering.ts";

const METRES = { mm: 0.001, cm: 0.01, m: 1, in: 0.0254, ft: 0.3048 };
/** A file with no unit is taken to be in millimetres from this size on. */
const LEAST_IN_MILLIMETRES = 5;
/** From the model to a line, as a part of its longest side. */
const GAP = 0.08;
// These are fractions of the frame's shorter side.
const TEXT = 0.03;
const LINE = 0.0016;
const ARROW = 0.018;

const straight = (corners: Point[]): number[] =>
  corners.flatMap((from, at) => [from, from, corners.at(at - 1)!, corners.at(at - 1)!].flat());
const ARROWHEAD: Figure = {
  id: "arrowhead",
  curves: Float32Array.from(straight([[0, 0], [1, 0.18], [0, 0.36]])),
  size: [1, 0.36],
};

function labelsOf({ model, warn }: Shot, { size }: Box, { dimensions, modelUnit }: OverlayJob): string[] {
  const guess = !model.isInMetres && Math.max(...size) >= LEAST_IN_MILLIMETRES ? "mm" : "m";
  if (!model.isInMetres && !modelUnit) {
    warn(`it states no unit, and is taken to be in ${guess}. \`modelUnit\` gives one.`);
  }
  const lengths = size.map((side) => side * METRES[modelUnit ?? guess]);
  const unit = typeof dimensions === "string" ? dimensions : Math.max(...lengths) < 10 ? "mm" : "m";
  return lengths.map((length) => {
    const figure = length / METRES[unit];
    return `${figure >= 1000 ? Math.round(figure) : Number(figure.toPrecision(4))} ${unit}`;
  });
}

/** The box of each node's meshes, in the model's space. They are loose, and cost nothing for each vertex. */
function roughBoxesOf(model: Model): Map<Node, Box> {
  const toModel = invert(model.worldMatrix);
  const boxes = new Map<Node, Box>();
  for (const { mesh, node } of drawnParts(model)) {
    boxes.getOrInsertComputed(node, () => new Box()).addBox(mesh.bounds, multiply(toModel, node.worldMatrix));
  }
  return boxes;
}

const shifted = ({ min, max }: Box, low: Vec3, high: Vec3): Box =>
  Box.around([...addScaled(min, low, 1), ...addScaled(max, high, 1)]);

/** Gives where a model's box now lies, as its largest part has moved, and a box around wherever its parts have gone. */
function trackerOf(model: Model, box: Box): () => { own: Box; outer: Box } {
  const allOf = (boxes: Map<Node, Box>): Box => boxes.values().reduce((all, each) => all.addBox(each), new Box());
  const surfaceOf = ({ size: [x, y, z] }: Box): number => x * y + y * z + z * x;
  const first = roughBoxesOf(model);
  const [largest] = first.entries().reduce((a, b) => surfaceOf(b[1]) > surfaceOf(a[1]) ? b : a);
  const placeOf = (): Vec3 => transformPoint(largest.worldPosition, invert(model.worldMatrix));
  const start = placeOf();
  const rough = allOf(first);
  return () => {
    const moved = addScaled(placeOf(), start, -1);
    const own = shifted(box, moved, moved);
    const now = allOf(roughBoxesOf(model));
    if (now.isEmpty) return { own, outer: own };
    return {
      own,
      outer: shifted(box, addScaled(now.min, rough.min, -1), addScaled(now.max, rough.max, -1)).addBox(own),
    };
  };
}

/** One length: the two points that it is between, and where each lies on its line. All are in the model's space. */
interface Measure {
  axis: number;
  feet: Vec3[];
  ends: Vec3[];
  /** How surely this is the side to draw it on, from 0 to 1. */
  certainty: number;
}

/** The level lengths lie along the bottom edges that face the camera, and the height along the edge to its right. */
function measuresOf(own: Box, outer: Box, model: Model, { camera }: Viewing): Measure[] {
  const toModel = [...invert(model.worldMatrix).slice(0, 12), 0, 0, 0, 1];
  const inModel = (way: ArrayLike<number>): Vec3 =>
    toVec3(vec3.normalize([0, 0, 0], transformPoint(toVec3(way), toModel)));
  const [right, above, back] = [0, 4, 8].map((at) => inModel(camera.worldMatrix.slice(at, at + 3)));
  const up = inModel([0, 1, 0]);
  const upright = up.map(Math.abs).indexOf(Math.max(...up.map(Math.abs)));
  const gap = GAP * Math.max(...outer.size);
  const sideOf = ({ min, max }: Box, axis: number, way: number): number => (way > 0 ? max : min)[axis];
  // A camera that looks straight along an axis still has a side for each.
  const toward = addScaled(addScaled(back, above, -1), right, -0.1);
  const beside = addScaled(right, back, 0.1);

  return [0, 1, 2].map((axis) => {
    const others = [0, 1, 2].filter((other) => other !== axis);
    const ways = axis === upright ? beside : toward.with(upright, -up[upright]);
    const outward = axis === upright
      ? others.reduce((a, b) => Math.abs(ways[a]) > Math.abs(ways[b]) ? a : b)
      : others.find((other) => other !== upright)!;
    const feet = [-1, 1].map((end) => toVec3(ways.map((way, each) => sideOf(own, each, each === axis ? end : way))));
    const down = -Math.sign(up[upright]);
    const below = Math.abs(sideOf(outer, upright, down) - sideOf(own, upright, down));
    // A level line hangs under the model where parts have gone there, or where it is seen edge on. Otherwise it lies beside.
    const hangs = axis === upright
      ? 0
      : Math.max(0, Math.min(1, below / gap), Math.min(1, 1.5 - 6 * Math.abs(back[upright])));
    const out = sideOf(outer, outward, ways[outward]) + Math.sign(ways[outward]) * gap;
    const ends = feet.map((foot) =>
      toVec3(
        foot.with(outward, out + hangs * (foot[outward] - out)).with(
          upright,
          foot[upright] + down * hangs * (below + gap),
        ),
      )
    );
    const [first, second] = others.map((other) => Math.abs(ways[other]));
    const margin = axis === upright ? Math.min(first, second, Math.abs(first - second)) : Math.abs(ways[outward]);
    return { axis, feet, ends, certainty: Math.min(1, margin / 0.08) };
  });
}

/** `feet` and `ends` are in pixels. */
function layersOf(feet: Point[], ends: Point[], label: Figure, shorter: number, paint: Paint): Layer[] {
  const [from, to] = ends;
  const angle = Math.atan2(from[1] - to[1], to[0] - from[0]);
  const width = Math.max(1, LINE * shorter);
  const arrow = (at: Point, angle: number): Layer => (
    {
      kind: "figure",
      figure: ARROWHEAD,
      at,
      anchor: [1, 0.5],
      size: [ARROW * shorter, 0.36 * ARROW * shorter],
      angle,
      ...paint,
    }
  );
  const along = (
    a: Point,
    b: Point,
    share: number,
  ): Point => [a[0] + share * (b[0] - a[0]), a[1] + share * (b[1] - a[1])];
  const middle = along(from, to, 0.5);
  const foot = along(feet[0], feet[1], 0.5);
  const normal = [Math.sin(angle), Math.cos(angle)];
  const side = Math.sign(normal[0] * (middle[0] - foot[0]) + normal[1] * (middle[1] - foot[1])) || 1;
  const em = TEXT * shorter;
  const clear = side * em * (0.25 + (Math.abs(normal[0]) * label.size[0] + Math.abs(normal[1]) * label.size[1]) / 2);
  const at: Point = [middle[0] + clear * normal[0], middle[1] + clear * normal[1]];
  const faint = { ...paint, opacity: 0.55 * paint.opacity };
  return [
    ...ends.map((end, index) => lineBetween(along(feet[index], end, 0.1), along(feet[index], end, 1.1), width, faint)),
    lineBetween(from, to, width, paint),
    arrow(to, angle),
    arrow(from, angle + Math.PI),
    ...labelLayers(label, em, { at, anchor: [0.5, 0.5], angle: 0 }, { text: paint }),
  ];
}

/** The box that each shot's lines give, in its model's space. */
const measured = new WeakMap<Shot, () => Box>();

/** The figures are those of the model as it now is, whatever is done to it later. */
export async function addDimensions(shot: Shot, job: OverlayJob, prepared: Prepared | undefined): Promise<void> {
  const { model, animation } = shot;
  if (animation !== null) model.pose(animation, job.time as number | undefined);
  const toModel = invert(model.worldMatrix);
  const own = new Box();
  forEachVertex(model, (...point) => own.addPoint(...transformPoint(point, toModel)), { outlines: false });
  if (own.isEmpty) return shot.warn("it has no size for `dimensions` to give");
  const fonts = [model, shot.stage, ...prepared?.scenes ?? []].map((scene) => extrasOf(scene).font).findLast(Boolean);
  const lettering = await Lettering.open(fonts, shot.warn);
  const labels = labelsOf(shot, own, job).map((text) => lettering.figureOf(text, { weight: 500 }));
  const track = trackerOf(model, own);
  measured.set(shot, () => track().own);

  addLayers(shot, "notes", (_, viewing) => {
    const { own, outer } = track();
    const { toPixel } = viewing.camera.projector(viewing.size);
    const shorter = Math.min(...viewing.size);
    return measuresOf(own, outer, model, viewing).flatMap(({ axis, certainty, ...points }) => {
      const [feet, ends] = [points.feet, points.ends].map((some) =>
        some.map((point) => toPixel(transformPoint(point, model.worldMatrix))).filter((pixel) => pixel !== undefined)
          .map(([x, y]): Point => [x + 0.5, y + 0.5])
      );
      if (feet.length + ends.length < 4) return [];
      // A length that points at the camera has nothing to show. In a film, a line fades before it changes sides.
      const way = toVec3(vec3.normalize([0, 0, 0], model.worldMatrix.slice(4 * axis, 4 * axis + 3)));
      const slant = Math.sqrt(Math.max(0, 1 - vec3.dot(way, viewing.camera.worldMatrix.slice(8, 11)) ** 2));
      const opacity = shot.run === "still"
        ? Number(slant > 0.15)
        : certainty * Math.max(0, Math.min(1, 10 * slant - 1));
      return layersOf(feet, ends, labels[axis], shorter, adaptiveInk(opacity));
    });
  });
}

/** Has the automatic camera hold the lines too, and the labels beside them. */
export function leaveRoom(shot: Shot): void {
  if (!measured.has(shot)) return;
  const all = shot.bounds();
  const own = new Box().addBox(measured.get(shot)!(), shot.model.worldMatrix);
  const { min, max, size } = all.addBox(own);
  const gap = GAP * Math.max(...size);
  const beside = Box.around([min[0] - gap, own.min[1], min[2] - gap, max[0] + gap, own.max[1], max[2] + gap]);
  const under = Box.around([...own.min.with(1, min[1] - gap), ...own.max]);
  shot.view.points = [...beside.corners, ...under.corners];
  // A label at the side is about a seventh of the frame's shorter side long.
  shot.view.margin ??= Math.max(0.06, 0.14 * Math.min(...shot.size) / shot.size[0]);
  // One below hangs under its line, and so needs room above a title.
  if (shot.view.footer) shot.view.footer += 1.5 * TEXT * Math.min(...shot.size) / shot.size[1];
}

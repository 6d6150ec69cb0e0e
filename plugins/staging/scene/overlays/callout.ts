// A label with a line to a node, which it follows.
import {
  Box,
  drawnParts,
  idsOf,
  middleOf,
  type Node,
  type Shot,
  type Size,
  type Vec3,
  vec3,
  type Viewing,
} from "../../../../plugin.ts";
import type { Overlay } from "../film/fetch.ts";
import { valueAt } from "../keys/keys.ts";
import { boxAround, type Layer, lineBetween, type Point, type Watched } from "./layers.ts";
import { labelPaintsAt, paintAt } from "./placing.ts";
import type { LayerSource } from "./sources.ts";
import { spotsOn } from "./spots.ts";
import { labelLayers, type Lettering } from "./text/lettering.ts";

// All are fractions of the frame's shorter side.
const USUAL_SIZE = 0.032;
const LINE = 0.0025;
const DOT = 0.012;
const REACH = 0.2;
const EDGE = 0.03;
// These are in ems.
const WIDEST = 14;
const GAP = 0.3;

/** A spot on the node, in the world and in the picture. */
interface Spot {
  point: Vec3;
  pixel: Point;
}

const clamp = (value: number, least: number, most: number): number => Math.max(least, Math.min(most, value));

function watched(scene: Node, node: Node): Omit<Watched, "spots"> | undefined {
  const box = new Box();
  const below = new Set<Node>();
  for (const part of drawnParts(node)) {
    below.add(part.node);
    box.addBox(
      part.node.skin || part.node.instances
        ? part.node.bounds()
        : new Box().addBox(part.mesh.bounds, part.node.worldMatrix),
    );
  }
  const ids = idsOf(scene).filter((range) => below.has(range.node));
  if (ids.length === 0) return undefined;
  return {
    ids: [ids[0].id, ids.at(-1)!.id + ids.at(-1)!.count - 1],
    center: box.center,
    radius: vec3.length(box.size) / 2,
  };
}

/** The mean of some spots in the picture, in which those near the camera count most. It never jumps, as the dot may. */
function nearSideOf(spots: Spot[], radius: number, { camera }: Viewing): Point {
  const back = vec3.normalize([0, 0, 0], camera.worldMatrix.slice(8, 11));
  const heights = spots.map(({ point }) => vec3.dot(point, back));
  const nearest = Math.max(...heights);
  const weights = heights.map((height) => Math.exp(2 * (height - nearest) / (radius || 1)));
  const total = weights.reduce((sum, weight) => sum + weight);
  const [x, y] = [0, 1].map((axis) => spots.reduce((sum, { pixel }, at) => sum + weights[at] * pixel[axis], 0) / total);
  return [x, y];
}

/** Away from the model's middle, and upwards from near that, with no jump between. In fractions of the shorter side. */
function usualOffset(from: Point, middle: Point, shorter: number): Point {
  const across = (from[0] - middle[0]) / shorter;
  const down = (from[1] - middle[1]) / shorter - 0.08;
  const length = Math.max(Math.hypot(across, down), 0.04);
  return [REACH * across / length, REACH * down / length];
}

/** The boxes of the labels among some layers. */
function labelsIn(layers: readonly Layer[]): Box[] {
  return layers.flatMap((layer) => {
    if (layer.kind === "callout") return layer.label.slice(0, 1).map(boxAround);
    return layer.kind === "figure" ? boxAround(layer) : [];
  });
}

/** The top left corner nearest to `wanted` at which a label is within `room`, and `gap` clear of the others if it can be. */
function freeCorner(wanted: Point, size: Size, room: Box, others: Box[], gap: number): Point {
  const inRoom = (corner: Point): Point => {
    const [x, y] = corner.map((at, axis) => clamp(at, room.min[axis], room.max[axis] - size[axis]));
    return [x, y];
  };
  // The slack is for a place that is just `gap` away, but for rounding.
  const isFree = (corner: Point): boolean =>
    others.every(({ min, max }) =>
      [0, 1].some((axis) => Math.max(min[axis] - corner[axis] - size[axis], corner[axis] - max[axis]) > gap / 2)
    );
  const [x, y] = inRoom(wanted);
  const beside = others.flatMap(({ min, max }): Point[] => [
    [x, min[1] - gap - size[1]],
    [x, max[1] + gap],
    [min[0] - 3 * gap - size[0], y],
    [max[0] + 3 * gap, y],
  ]);
  const distanceOf = (corner: Point): number => Math.hypot(corner[0] - x, corner[1] - y);
  const places = [[x, y] as const, ...beside.map(inRoom)].sort((a, b) => distanceOf(a) - distanceOf(b));
  return places.find(isFree) ?? [x, y];
}

/** Where a line from a point to a label ends: `gap` before the nearest point of it. */
function endAt({ min, max }: Box, from: Point, gap: number): Point {
  return [clamp(from[0], min[0] - gap, max[0] + gap), clamp(from[1], min[1] - gap, max[1] + gap)];
}

export function calloutSource(
  shot: Shot,
  callout: Extract<Overlay, { type: "callout" }>,
  lettering: Lettering,
  given: () => string,
): LayerSource {
  const { size = USUAL_SIZE, weight, color, offset } = callout;
  const [node] = shot.find(callout.node);
  const points = spotsOn(node);
  const text = callout.text === undefined ? () => node.name || callout.node : given;
  lettering.check(text());

  return (time, viewing, below) => {
    const { camera, size: frame } = viewing;
    const { toPixel } = camera.projector(frame);
    const shorter = Math.min(...frame);
    const edge = EDGE * shorter;
    const insetOf = ({ pixel: [x, y] }: Spot): number => Math.min(x, y, frame[0] - x, frame[1] - y);
    const all = points().flatMap((point): Spot[] => {
      const pixel = toPixel(point);
      return pixel ? [{ point, pixel: [pixel[0] + 0.5, pixel[1] + 0.5] }] : [];
    });
    const spots = all.filter((spot) => insetOf(spot) > 0);
    const watches = watched(shot.scene, node);
    if (!watches || spots.length === 0) return [];

    const em = size * shorter;
    const from = nearSideOf(all, watches.radius, viewing);
    const [across, down] = offset
      ? valueAt(offset, time)
      : usualOffset(from, toPixel(middleOf([shot.model])) ?? from, shorter);
    const reach = Math.hypot(across, down) || 1;
    const figure = lettering.figureOf(text(), { weight, width: WIDEST });
    const paints = labelPaintsAt(callout, time);
    // The side of the text that faces the node lies at the offset.
    const [wanted] = labelLayers(figure, em, {
      at: [from[0] + across * shorter, from[1] + down * shorter],
      anchor: [0.5 - clamp(across / reach, -0.5, 0.5), 0.5 - clamp(down / reach, -0.5, 0.5)],
      angle: 0,
    }, paints);
    if (!wanted) return [];
    const floor = Math.min(frame[1] - edge, frame[1] * (1 - (shot.view.footer ?? 0)));
    const room = Box.around([edge, edge, 0, frame[0] - edge, floor, 0]);
    const [left, top] = boxAround(wanted).min;
    const corner = freeCorner([left, top], wanted.size, room, offset ? [] : labelsIn(below), GAP * em);
    const label = labelLayers(figure, em, { at: corner, anchor: [0, 0], angle: 0 }, paints);

    const distanceOf = ({ pixel }: Spot): number => Math.hypot(pixel[0] - from[0], pixel[1] - from[1]);
    // In a film they keep their order, so that the dot stays on its spot for as long as that shows.
    if (shot.run === "still") spots.sort((a, b) => distanceOf(a) - distanceOf(b));
    const paint = paintAt(callout, color, time);
    const box = boxAround(label[0]);
    const leaders = spots.map(({ pixel }) => [
      lineBetween(pixel, endAt(box, pixel, paints.box ? 0 : GAP * em), Math.max(1, LINE * shorter), paint),
      lineBetween(pixel, pixel, DOT * shorter, paint),
    ]);
    const inFrame = Math.min(1, Math.max(...spots.map(insetOf)) / edge);
    const opacity = label.some(({ opacity }) => opacity > 0) ? inFrame : 0;
    return [{
      kind: "callout",
      watches: { ...watches, spots: spots.map(({ point }) => point) },
      leaders,
      label,
      opacity,
    }];
  };
}

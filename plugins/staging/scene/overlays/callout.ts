// A label with a line to a node, which it follows.
import {
  Box,
  drawnParts,
  idsOf,
  invert,
  matching,
  middleOf,
  type Node,
  primitivesOf,
  type Rgba,
  type Shot,
  transformPoint,
  type Vec3,
  vec3,
} from "../../../../plugin.ts";
import type { Overlay } from "../film/fetch.ts";
import { valueAt } from "../keys/keys.ts";
import { type Layer, lineBetween, type Point, type Watched } from "./layers.ts";
import { paintAt } from "./placing.ts";
import type { LayerSource } from "./sources.ts";
import { labelLayers, type Lettering } from "./text/lettering.ts";

// All are fractions of the frame's shorter side.
const USUAL_SIZE = 0.032;
const LINE = 0.0025;
const DOT = 0.012;
const REACH = 0.2;
const EDGE = 0.03;
/** In ems. */
const WIDEST = 14;

/** The middle of the triangle that is nearest to the node's own middle, which a ring does not have on its surface. */
function pointOn(node: Node): () => Vec3 {
  const middle = middleOf([node]);
  let nearest = { distance: Infinity, point: middle, node };
  for (const part of drawnParts(node)) {
    if (part.node.skin) return () => node.bounds().center;
    for (const corners of primitivesOf(part)) {
      const [x, y, z] = [0, 1, 2].map((axis) => (corners[axis] + corners[3 + axis] + corners[6 + axis]) / 3);
      const distance = vec3.distance([x, y, z], middle);
      if (distance < nearest.distance) nearest = { distance, point: [x, y, z], node: part.node };
    }
  }
  const local = transformPoint(nearest.point, invert(nearest.node.worldMatrix));
  return () => transformPoint(local, nearest.node.worldMatrix);
}

function watched(scene: Node, node: Node): Watched | undefined {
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

export function calloutSource(
  { scene, model }: Shot,
  callout: Extract<Overlay, { type: "callout" }>,
  lettering: Lettering,
  text: () => string,
  ink: Rgba,
): LayerSource {
  const { node: name, size = USUAL_SIZE, weight, color = ink, background, offset } = callout;
  const [node] = matching("node", [...scene.walk()].filter((each) => each !== scene && each !== model), name);
  const point = pointOn(node);
  if (callout.text === undefined) lettering.check(node.name);

  return (time, { camera, size: frame }) => {
    const { toPixel } = camera.projector(frame);
    const watches = watched(scene, node);
    const pixel = toPixel(point());
    if (!watches || !pixel) return [];
    const shorter = Math.min(...frame);
    const from: Point = [pixel[0] + 0.5, pixel[1] + 0.5];
    const figure = lettering.figureOf(callout.text === undefined ? node.name : text(), { weight, width: WIDEST });
    const [width, height] = figure.size.map((ems) => ems * size * shorter);
    const middle = toPixel(middleOf([model])) ?? from;
    const away = from.map((at, axis) => (at - middle[axis]) / shorter);
    // It points away from the model's middle, and upwards from near that, with no jump between.
    const outward = [away[0], away[1] - 0.08];
    const length = Math.max(Math.hypot(...outward), 0.04);
    const [across, down] = offset ? valueAt(offset, time) : outward.map((part) => REACH * part / length);
    const reach = Math.hypot(across, down) || 1;
    // The line ends at the side of the text that faces it.
    const anchor: Point = [
      0.5 - Math.max(-0.5, Math.min(0.5, across / reach)),
      0.5 - Math.max(-0.5, Math.min(0.5, down / reach)),
    ];
    const gap = 0.4 * size * shorter;
    const within = (wanted: number, axis: number, side: number): number =>
      Math.max(
        EDGE * shorter + anchor[axis] * side,
        Math.min(frame[axis] - EDGE * shorter - (1 - anchor[axis]) * side, wanted),
      );
    const at: Point = [within(from[0] + across * shorter, 0, width), within(from[1] + down * shorter, 1, height)];
    const to: Point = [at[0] - gap * across / reach, at[1] - gap * down / reach];
    const inFrame = Math.max(
      0,
      Math.min(1, Math.min(...from, frame[0] - from[0], frame[1] - from[1]) / (EDGE * shorter)),
    );
    const paint = paintAt(callout, color, time);
    const paints = { text: paint, box: background === undefined ? undefined : paintAt(callout, background, time) };
    const layers: Layer[] = [
      lineBetween(from, background === undefined ? to : at, Math.max(1, LINE * shorter), paint),
      lineBetween(from, from, DOT * shorter, paint),
      ...labelLayers(figure, size * shorter, { at, anchor, angle: 0 }, paints),
    ];
    return layers.map((layer) => ({ ...layer, opacity: layer.opacity * inFrame, watches }));
  };
}

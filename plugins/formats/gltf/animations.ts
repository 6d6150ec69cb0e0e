import type { GLTF } from "@gltf-transform/core";
import { invalid, type LoadContext, quote, type Track, type TrackTarget } from "../../../plugin.ts";
import type { Accessors } from "./accessors.ts";
import { at, DEGREES_PER_RADIAN, type Gltf, item, LIGHT_OF_NODE } from "./json.ts";
import { applies, VALUES } from "./material_map.ts";

/** The targets that a pointer stands for, whose values are `bias + scale × value`. */
interface Resolved {
  targets: TrackTarget[];
  scale?: number;
  bias?: number;
  /** How many numbers a value has, where the loader cannot tell. */
  size?: number;
}

const INTERPOLATIONS: Record<string, Track["interpolation"]> = { STEP: "step", LINEAR: "linear", CUBICSPLINE: "cubic" };
const NODE_PROPERTIES = {
  "translation": "position",
  "rotation": "rotation",
  "scale": "scale",
  "extensions/KHR_node_visibility/visible": "visible",
} as const;
const LIGHT_PROPERTIES = {
  "color": ["color", 1],
  "intensity": ["intensity", 1],
  "range": ["range", 1],
  "spot/innerConeAngle": ["innerAngle", DEGREES_PER_RADIAN],
  "spot/outerConeAngle": ["outerAngle", DEGREES_PER_RADIAN],
} as const;
const CAMERA_PROPERTIES = {
  "perspective/yfov": ["fov", DEGREES_PER_RADIAN],
  "perspective/aspectRatio": ["aspect", 1],
  "perspective/znear": ["near", 1],
  "perspective/zfar": ["far", 1],
  "orthographic/ymag": ["height", 2],
  "orthographic/znear": ["near", 1],
  "orthographic/zfar": ["far", 1],
} as const;

function lookUp<Value>(table: Record<string, Value>, key: string): Value | undefined {
  return Object.hasOwn(table, key) ? table[key] : undefined;
}

/** Gives the nodes that an animation of a node, a light or a camera reaches. */
export type Reach = (list: string, index: number) => number[];

/** `copies` has those of each node with several parents. */
export function reachIn({ nodes = [] }: Gltf, copies = new Map<number, number[]>()): Reach {
  const holders = new Map<string, Map<unknown, number[]>>();
  const holdersOf = (key: string): Map<unknown, number[]> => Map.groupBy(nodes.keys(), (node) => at(nodes[node], key));
  return (list, index) => {
    if (list === "nodes") return [index, ...copies.get(index) ?? []];
    const key = lookUp({ lights: LIGHT_OF_NODE, cameras: "camera" }, list);
    return key ? holders.getOrInsertComputed(key, holdersOf).get(index) ?? [] : [];
  };
}

/** A plain channel is a pointer to a node's property. One with neither belongs to an unknown extension. */
export function pointerOf(target: GLTF.IAnimationChannelTarget): string | undefined {
  const plain = target.node === undefined ? undefined : `/nodes/${target.node}/${target.path}`;
  return at<string>(target, "extensions/KHR_animation_pointer/pointer") ?? plain;
}

export function splitPointer(pointer: string): { list: string; index: number; path: string } {
  const [, list = "", digits, path] = pointer.match(/^\/(?:extensions\/KHR_lights_punctual\/)?(\w+)\/(\d+)\/(.+)$/) ??
    [];
  return { list, index: Number(digits), path };
}

/** Undefined for a property that cannot be animated here. */
function resolve(pointer: string, json: Gltf, reach: Reach): Resolved | undefined {
  const { list, index, path } = splitPointer(pointer);
  const nodes = reach(list, index);
  if (list === "nodes") {
    const [weights, offset = 0] = path.match(/^weights(?:\/(\d+))?$/) ?? [];
    if (weights) return { targets: nodes.map((index) => ({ kind: "morph", index, offset: Number(offset) })) };
    const property = lookUp(NODE_PROPERTIES, path);
    return property && { targets: nodes.map((index) => ({ kind: "node", index, property })) };
  }
  if (list === "materials") {
    const { property, offset = 0, ...conversion } = VALUES.get(path) ?? {};
    if (!property) return undefined;
    const counts = applies(item(json.materials, index, "material"), path, property);
    return { size: 1, ...conversion, targets: counts ? [{ kind: "material", index, property, offset }] : [] };
  }
  if (list === "lights") {
    const [property, scale] = lookUp(LIGHT_PROPERTIES, path) ?? [];
    return property &&
      {
        scale,
        size: property === "color" ? 3 : 1,
        targets: nodes.map((index) => ({ kind: "light", index, property })),
      };
  }
  if (list === "cameras") {
    const [property, scale] = lookUp(CAMERA_PROPERTIES, path) ?? [];
    return property &&
      { scale, size: 1, targets: nodes.map((index) => ({ kind: "camera", index, property })) };
  }
}

export function readTracks(
  animation: GLTF.IAnimation,
  json: Gltf,
  reach: Reach,
  accessors: Accessors,
  context: LoadContext,
): Track[] {
  return animation.channels.flatMap(({ sampler, target }) => {
    const pointer = pointerOf(target);
    const resolved = pointer === undefined ? undefined : resolve(pointer, json, reach);
    if (pointer && !resolved) context.warn(`the animation of ${quote(pointer)} is ignored`);
    if (!resolved) return [];

    const { input, output, interpolation: named = "LINEAR" } = item(animation.samplers, sampler, "animation sampler");
    const interpolation = lookUp(INTERPOLATIONS, named) ??
      invalid(`an animation has the interpolation ${quote(named)}`);
    const { targets, scale = 1, bias = 0, size } = resolved;
    const times = accessors.floats(input);
    let values = accessors.floats(output);
    if (size && values.length !== size * times.length * (interpolation === "cubic" ? 3 : 1)) {
      invalid(`the animation of ${quote(pointer)} has ${values.length} numbers for ${times.length} keyframes`);
    }
    if (scale !== 1 || bias !== 0) {
      context.reserve(values.byteLength);
      // A cubic's tangents are slopes, which a bias does not move.
      const isTangent = (i: number): boolean =>
        interpolation === "cubic" && Math.floor(3 * i * times.length / values.length) % 3 !== 1;
      values = values.map((value, i) => scale * value + (isTangent(i) ? 0 : bias));
    }
    return times.length === 0 ? [] : targets.map((target) => ({ target, interpolation, times, values }));
  });
}

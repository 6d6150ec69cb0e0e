// Blend shapes, and points that have time samples, as morph targets.
import { type MeshData, type MorphTarget, vec3 } from "../../../../plugin.ts";
import { allocate } from "../../mesh_tools/mod.ts";
import type { Context } from "../context.ts";
import { isNumbers, type Numbers } from "../layer/specs.ts";
import type { Prim } from "../stage/prim.ts";
import { elementCurves } from "./operations.ts";
import type { Patch } from "./polygons.ts";
import { placesOf } from "./skeletons.ts";
import { constant, type Curve, mergeTimes, type Timeline } from "./timeline.ts";

/** One morph target, by the mesh's points. */
export interface Morph {
  /** Read only when the mesh is first built. */
  offsets(): Numbers | undefined;
  /** What `offsets` are measured from, where they are whole positions. */
  base?: Numbers;
  normals?: Numbers;
  /** The point of each offset, where only some have one. */
  indices?: Numbers;
  /** Tells it from the morphs of other meshes. */
  identity: unknown;
  weight(animation: Prim | undefined): Curve;
}

/** How much the shape at one of some ascending stops shows. The two at each end carry on past it. */
function shareOf(stops: number[], stop: number, value: number): number {
  const low = Math.min(Math.max(stops.findLastIndex((other) => other <= value), 0), stops.length - 2);
  const along = (value - stops[low]) / (stops[low + 1] - stops[low]);
  return stop === low ? 1 - along : stop === low + 1 ? along : 0;
}

/** A curve's times, and those at which it passes any of some values. */
function withCrossings({ times, at }: Curve, stops: number[]): number[] {
  const crossings = times.slice(1).map((time, key) => {
    const from = at(times[key])[0];
    const to = at(time)[0];
    return stops.map((stop) => (stop - from) / (to - from)).filter((along) => along > 0 && along < 1)
      .map((along) => times[key] + along * (time - times[key]));
  });
  return mergeTimes([times, ...crossings]);
}

export function blendShapesOf(prim: Prim, timeline: Timeline): Morph[] {
  const names = prim.texts("skel:blendShapes");
  if (!names) return [];
  const drivers = new Map<Prim | undefined, (name: string) => Curve>();
  const driverOf = (animation: Prim | undefined): (name: string) => Curve => {
    const places = placesOf(animation?.texts("blendShapes"));
    const curves = elementCurves(animation?.attribute("blendShapeWeights"), timeline);
    return (name) => places.has(name) ? curves(places.get(name)!, [0]) : constant([0]);
  };
  return (prim.targets("skel:blendShapeTargets") ?? []).flatMap((path, index) => {
    const shape = prim.find(path);
    if (!shape) return [];
    // Each in-between shows in full at its own weight.
    const attributes = new Map([[1, "offsets"]]);
    for (const name of shape.propertyNames("inbetweens:")) {
      const weight = shape.about(name, "weight");
      if (isNumbers(weight) && Number.isFinite(weight[0]) && weight[0] !== 0) attributes.getOrInsert(weight[0], name);
    }
    const stops = mergeTimes([[0, ...attributes.keys()]]);
    timeline.context.spend(100 * stops.length ** 2);
    return [...attributes].map(([stop, name]): Morph => ({
      offsets: () => shape.numbers(name),
      normals: shape.numbers(stop === 1 ? "normalOffsets" : `${name}:normalOffsets`),
      indices: shape.numbers("pointIndices"),
      identity: shape.numbers(name),
      weight(animation) {
        const driver = drivers.getOrInsertComputed(animation, driverOf)(names[index]);
        const times = withCrossings(driver, stops.slice(1, -1));
        return { times, at: (time) => [shareOf(stops, stops.indexOf(stop), driver.at(time)[0])] };
      },
    }));
  });
}

/** A target for each later sample of a mesh's points, which shows from the sample before it to the one after. */
export function samplesOf(prim: Prim, timeline: Timeline): Morph[] {
  const points = prim.attribute("points");
  const times = timeline.within(points?.times ?? []);
  if (!points || times.length < 2) return [];
  const base = points.numbersAt(timeline.start);
  const faces = prim.attribute("faceVertexIndices");
  const corners = faces?.numbersAt(timeline.start) ?? [];
  const keepsFaces = (time: number): boolean => {
    const later = faces?.numbersAt(time);
    return later === corners ||
      later?.length === corners.length && later.every((point: number, i: number) => point === corners[i]);
  };
  if (!times.every((time) => points.numbersAt(time)?.length === base?.length && keepsFaces(time))) {
    timeline.context.warn("meshes whose faces change over time keep their first shape");
    return [];
  }
  return times.slice(1).map((time, key) => ({
    offsets: () => points.numbersAt(time),
    base,
    identity: points.numbersAt(time),
    weight: () => ({ times: times.slice(key, key + 3), at: (now) => [Number(Math.min(now, times.at(-1)!) === time)] }),
  }));
}

/** Each vertex's normal as its own triangles give it. */
function facing({ positions, indices }: MeshData, offsets: Float32Array | undefined, context: Context): Float32Array {
  const normals = allocate(Float32Array, positions.length, context);
  const u = [0, 0, 0];
  const v = [0, 0, 0];
  const at = (corner: number, axis: number): number =>
    positions[3 * indices![corner] + axis] + (offsets ? offsets[3 * indices![corner] + axis] : 0);
  for (let first = 0; first < indices!.length; first += 3) {
    for (let axis = 0; axis < 3; axis++) {
      u[axis] = at(first + 1, axis) - at(first, axis);
      v[axis] = at(first + 2, axis) - at(first, axis);
    }
    vec3.cross(u, u, v);
    for (let i = 0; i < 9; i++) normals[3 * indices![first + (i / 3 | 0)] + i % 3] += u[i % 3];
  }
  for (let i = 0; i < normals.length; i += 3) {
    const length = Math.sqrt(normals[i] ** 2 + normals[i + 1] ** 2 + normals[i + 2] ** 2);
    for (let j = i; j < i + 3; j++) normals[j] = normals[j] / length || 0;
  }
  return normals;
}

/** A morph's `values` at some of a mesh's points, less `base`. Those that it does not name get zero. */
export function gatherOffsets(
  { indices }: Morph,
  values: Numbers | undefined,
  base: Numbers | undefined,
  points: ArrayLike<number>,
  pointCount: number,
  context: Context,
): Float32Array {
  const places = indices?.length ? allocate(Int32Array, pointCount, context).fill(-1) : undefined;
  if (places) indices!.forEach((point: number, place: number) => places[point] = place);
  return allocate(Float32Array, 3 * points.length, context).map((_, i) => {
    const point = points[i / 3 | 0];
    const at = 3 * (places ? places[point] : point) + i % 3;
    return (at >= 0 && values ? values[at] - (base ? base[at] : 0) : 0) || 0;
  });
}

export function addTargets(patches: Patch[], morphs: Morph[], pointCount: number, context: Context): void {
  const resting = patches.map(({ mesh }) => facing(mesh, undefined, context));
  for (const morph of morphs) {
    const moves = morph.offsets();
    const turns = morph.normals?.some(Boolean) ? morph.normals : undefined;
    patches.forEach(({ mesh, points }, patch) => {
      const target: MorphTarget = { positions: gatherOffsets(morph, moves, morph.base, points!, pointCount, context) };
      // Exporters seldom say how normals change, so by default they turn as the faces do.
      target.normals = turns
        ? gatherOffsets(morph, turns, undefined, points!, pointCount, context)
        : facing(mesh, target.positions, context).map((value, i) => value - resting[patch][i]);
      (mesh.targets ??= []).push(target);
    });
  }
}

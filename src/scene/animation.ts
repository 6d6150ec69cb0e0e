import { quat, type Quaternion, type Vec3 } from "../base/math.ts";
import type { Track, TrackTarget } from "../data/asset.ts";
import type { Lens } from "../data/view.ts";
import type { Material } from "../material/material.ts";
import type { Camera } from "./camera.ts";
import type { Light } from "./light.ts";
import type { PoseLayer } from "./model.ts";
import type { Node } from "./node.ts";

/** The objects of one model, by the indices that its tracks use. */
export interface Animated {
  nodes: Node[];
  materials: Material[];
  lights: Map<number, Light>;
  cameras: Map<number, Camera>;
}

/** A track's way to its target. */
interface Binding {
  read(): readonly number[];
  /** A lens is left in `lenses`, since its planes are valid only once all of its tracks are written. */
  write(values: readonly number[], lenses: Map<Camera, Lens>): void;
}

/** Writes the values of some tracks as one change. */
function writeAll(changes: [Binding | undefined, readonly number[]][]): void {
  const lenses = new Map<Camera, Lens>();
  for (const [binding, values] of changes) binding?.write(values, lenses);
  for (const [camera, lens] of lenses) camera.lens = lens;
}

/** One value that any number of a model's animations may set. */
interface Channel {
  binding: Binding;
  isRotation: boolean;
  isSwitch: boolean;
  /** What it was before an animation first set it. */
  rest: readonly number[];
}

/** Blends a share of a further value into a mean. */
function blendInto(
  mean: readonly number[],
  value: readonly number[],
  share: number,
  channel: Channel,
): readonly number[] {
  if (channel.isSwitch) return share < 0.5 ? mean : value;
  if (channel.isRotation) {
    return quat.slerp(
      [0, 0, 0, 1],
      quat.normalize([0, 0, 0, 1], mean),
      quat.normalize([0, 0, 0, 1], value),
      share,
    ) as number[];
  }
  return mean.map((start, at) => start + share * ((value[at] ?? start) - start));
}

/** Poses one copy of a model by its animations. */
export class Animator {
  readonly #clips: Track[][];
  readonly #model: Animated;
  /** Of the animations in the present pose: their indices, and for each the channel of each track. */
  #posed: { key: string; channels: Channel[]; tracks: (Channel | undefined)[][] } = {
    key: "",
    channels: [],
    tracks: [],
  };

  constructor(clips: Track[][], model: Animated) {
    this.#clips = clips;
    this.#model = model;
  }

  pose(layers: readonly PoseLayer[]): void {
    this.#choose(layers.map(({ clip }) => clip));
    const { channels, tracks } = this.#posed;
    const samplesOf = ({ clip, time }: PoseLayer): number[][] => this.#clips[clip].map((track) => sample(track, time));
    if (layers.length === 1 && layers[0].weight === 1) {
      return writeAll(samplesOf(layers[0]).map((values, index) => [tracks[0][index]?.binding, values]));
    }
    const means = new Map(channels.map((channel) => [channel, channel.rest]));
    let total = Math.max(0, layers.reduce((left, { weight }) => left - weight, 1));
    for (const [index, layer] of layers.entries()) {
      total += layer.weight;
      const own = new Map(samplesOf(layer).map((values, track) => [tracks[index][track], values]));
      for (const [channel, mean] of layer.weight > 0 ? means : []) {
        means.set(channel, blendInto(mean, own.get(channel) ?? channel.rest, layer.weight / total, channel));
      }
    }
    writeAll([...means].map(([{ binding }, values]) => [binding, values]));
  }

  /** Puts back what other animations changed. */
  #choose(clips: number[]): void {
    const key = String(clips);
    if (key === this.#posed.key) return;
    writeAll(this.#posed.channels.map(({ binding, rest }) => [binding, rest]));
    const channels = new Map<string, Channel | undefined>();
    const channelOf = (track: Track): Channel | undefined =>
      channels.getOrInsertComputed(JSON.stringify([track.target, widthOf(track)]), () => {
        const binding = bind(track, this.#model);
        const property = track.target.kind === "node" && track.target.property;
        return binding &&
          { binding, rest: binding.read(), isRotation: property === "rotation", isSwitch: property === "visible" };
      });
    const tracks = clips.map((clip) => this.#clips[clip].map(channelOf));
    this.#posed = { key, tracks, channels: [...channels.values()].filter((channel) => channel !== undefined) };
  }
}

const widthOf = ({ times, values, interpolation }: Track): number =>
  values.length / times.length / (interpolation === "cubic" ? 3 : 1);

/** The last keyframe at or before a time, or 0. */
function keyframeAt(times: Float32Array, time: number): number {
  let low = 0;
  let high = times.length - 1;
  while (low < high) {
    const middle = (low + high + 1) >> 1;
    if (times[middle] <= time) low = middle;
    else high = middle - 1;
  }
  return low;
}

/** A track's value at a time. It holds still before its first keyframe and after its last. */
export function sample({ target, interpolation, times, values }: Track, seconds: number): number[] {
  const rows = interpolation === "cubic" ? 3 : 1;
  const width = values.length / (rows * times.length);
  const row = (key: number, part: number = rows >> 1): number[] => {
    const start = (key * rows + part) * width;
    return [...values.subarray(start, start + width)];
  };
  // Keyframe times are float32, so a time that is meant to hit one must be rounded as it was.
  const key = keyframeAt(times, Math.fround(seconds));
  if (interpolation === "step" || seconds <= times[0] || key === times.length - 1) return row(key);

  const span = times[key + 1] - times[key];
  const t = Math.max(0, (seconds - times[key]) / span);
  const from = row(key);
  const to = row(key + 1);
  if (interpolation === "cubic") {
    const leaving = row(key, 2);
    const arriving = row(key + 1, 0);
    const blend = t * t * (3 - 2 * t);
    return from.map((start, i) =>
      start + blend * (to[i] - start) + span * t * (1 - t) * ((1 - t) * leaving[i] - t * arriving[i])
    );
  }
  if (target.kind === "node" && target.property === "rotation") {
    return quat.slerp([0, 0, 0, 1], from, to, t) as number[];
  }
  return from.map((start, i) => start + t * (to[i] - start));
}

function spliced(whole: readonly number[], offset: number, part: readonly number[]): number[] {
  return whole.map((value, i) => part[i - offset] ?? value);
}

/** A binding to some numbers within a longer list, of which other tracks may set the rest. */
function slice(offset: number, width: number, { read, write }: Binding): Binding {
  return {
    read: () => read().slice(offset, offset + width),
    write: (part, lenses) => write(spliced(read(), offset, part), lenses),
  };
}

function bindNode(node: Node, property: (TrackTarget & { kind: "node" })["property"]): Binding {
  if (property === "visible") return { read: () => [Number(node.visible)], write: ([on]) => node.visible = on !== 0 };
  return { read: () => node[property], write: (values) => node[property] = values as Vec3 & Quaternion };
}

function bindMaterial(material: Material, property: string): Binding {
  const scalar = material.shader.properties[property]?.components === 1;
  if (scalar) {
    return {
      read: () => [material.getFloat(property)],
      write: ([value]) => material.setFloat(property, value),
    };
  }
  return { read: () => material.getVector(property), write: (values) => material.setVector(property, values) };
}

/** Undefined where the target is not part of the model's scene. */
function bind(track: Track, model: Animated): Binding | undefined {
  const { target } = track;
  const width = widthOf(track);
  const node = model.nodes[target.index];
  switch (target.kind) {
    case "node":
      return bindNode(node, target.property);
    case "morph":
      return slice(target.offset, width, {
        read: () => node.morphWeights,
        write: (weights) => node.morphWeights = weights,
      });
    case "material":
      return slice(target.offset, width, bindMaterial(model.materials[target.index], target.property));
    case "light": {
      const light = model.lights.get(target.index);
      const { property } = target;
      return light && {
        read: () => [light[property]].flat() as number[],
        write: (values) => Object.assign(light, { [property]: property === "color" ? values : values[0] }),
      };
    }
    case "camera": {
      const camera = model.cameras.get(target.index);
      const { property } = target;
      return camera && {
        read: () => [(camera.lens as Record<string, unknown>)[property] as number],
        write: ([value], lenses) => lenses.set(camera, { ...lenses.get(camera) ?? camera.lens, [property]: value }),
      };
    }
  }
}

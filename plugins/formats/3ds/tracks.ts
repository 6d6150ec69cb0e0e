// The keys of a node's position, rotation and scale.
import { quat, type Quaternion, vec3 } from "../../../plugin.ts";
import { combine, constant, curve, type Ease, locate, type Signal } from "../mesh_tools/kit.ts";
import type { Budget } from "../mesh_tools/mod.ts";
import type { Chunk } from "./chunks.ts";

/** The file counts in frames and states no rate. This is 3D Studio's. */
export const FRAMES_PER_SECOND = 30;
/** The track's flags, and two words that are not used. */
const TRACK_HEADER_BYTES = 10;
/** What a key takes in memory. */
const KEY_BYTES = 256;

interface Key {
  seconds: number;
  tension: number;
  continuity: number;
  bias: number;
  values: number[];
}

/** In order of time. */
function readKeys(track: Chunk | undefined, size: number, budget: Budget): Key[] {
  if (!track) return [];
  track.skip(TRACK_HEADER_BYTES);
  const keys: Key[] = [];
  for (let left = track.long(); left > 0; left--) {
    budget.reserve(KEY_BYTES);
    const seconds = (track.long() | 0) / FRAMES_PER_SECOND;
    const present = track.short();
    // The last two are the ease into the key and out of it.
    const [tension, continuity, bias] = [1, 2, 4, 8, 16].map((bit) => present & bit ? track.float() : 0);
    const values = Array.from({ length: size }, () => track.float());
    if (seconds > (keys.at(-1)?.seconds ?? -Infinity)) keys.push({ seconds, tension, continuity, bias, values });
  }
  return keys;
}

/**
 * The slope as the curve leaves a key (`side` 1) or arrives at it (-1), for each length of that span. Kochanek and
 * Bartels 1984, "Interpolating Splines with Local Tension, Continuity, and Bias Control".
 */
function tangentAt(keys: Key[], index: number, axis: number, side: 1 | -1): number {
  const { seconds, tension, continuity, bias, values } = keys[index];
  const previous = keys[index - 1];
  const next = keys[index + 1];
  if (!previous) return (1 - tension) * (next.values[axis] - values[axis]);
  if (!next) return (1 - tension) * (values[axis] - previous.values[axis]);
  const before = (1 + bias) * (1 + side * continuity) * (values[axis] - previous.values[axis]);
  const after = (1 - bias) * (1 - side * continuity) * (next.values[axis] - values[axis]);
  const share = Math.abs(keys[index + side].seconds - seconds) / (next.seconds - previous.seconds);
  return (1 - tension) * share * (before + after);
}

/** A position or a scale. Undefined if it has no keys. */
export function readVectorTrack(track: Chunk | undefined, budget: Budget): Signal | undefined {
  const keys = readKeys(track, 3, budget);
  if (keys.length === 0) return undefined;
  const times = keys.map(({ seconds }) => seconds);
  const axes = [0, 1, 2].map((axis) => {
    const values = keys.map((key) => key.values[axis]);
    const easeOf = (key: number): Ease => [
      1 / 3,
      values[key] + tangentAt(keys, key, axis, 1) / 3,
      2 / 3,
      values[key + 1] - tangentAt(keys, key + 1, axis, -1) / 3,
    ];
    return curve(times, values, easeOf);
  });
  return combine(axes, (x, y, z) => [...x, ...y, ...z]);
}

/** Turns further, by a share of a key's angle, which runs clockwise about its axis. */
function turned(from: Quaternion, { values: [angle, ...axis] }: Key, share: number): Quaternion {
  if (vec3.length(axis) === 0) return from;
  const turn = quat.setAxisAngle([], vec3.normalize([], axis), -share * angle);
  const [x, y, z, w] = quat.multiply([], turn, from);
  return [x, y, z, w];
}

/** Each key turns on from the one before, by any number of turns. Undefined if it has no keys. */
export function readRotationTrack(track: Chunk | undefined, budget: Budget): Signal | undefined {
  const keys = readKeys(track, 4, budget);
  if (keys.length === 0) return undefined;
  const rotations: Quaternion[] = [];
  for (const key of keys) rotations.push(turned(rotations.at(-1) ?? [0, 0, 0, 1], key, 1));
  if (keys.length === 1) return constant(rotations[0]);
  const times = keys.map(({ seconds }) => seconds);
  return {
    keys: [times],
    at(seconds) {
      const [key, share] = locate(times, seconds);
      return share > 0 ? turned(rotations[key], keys[key + 1], share) : rotations[key];
    },
  };
}

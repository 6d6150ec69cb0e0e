// Animation curves: arrays since version 7, and one list of numbers and letters before.
import { invalid } from "../../../plugin.ts";
import { curve, type Ease, type Signal, type Span, STEP_TIME } from "../mesh_tools/kit.ts";
import { child, type FbxRecord, numberFrom, numbersOf, type Value } from "./records.ts";

const FLAG = {
  constant: 0x2,
  cubic: 0x8,
  /** With `constant`, the value of the next key. */
  next: 0x100,
  tension: 0x200,
  givenSlopes: 0x400,
  clamped: 0x1000,
  ignoresSpacing: 0x2000,
  neverOvershoots: 0x4000,
  weightedOut: 0x1000000,
  weightedIn: 0x2000000,
};
const THIRD = 1 / 3;

/** What follows a key: its slope and weight going out, and those of the next key coming in. */
interface Stretch {
  flags: number;
  slopes: number[];
  weights: number[];
}

interface Keys {
  times: number[];
  values: ArrayLike<number>;
  stretches: Stretch[];
}

/** The slopes into and out of a key that leaves them to the reader. */
function automaticSlopes({ times, values, stretches }: Keys, key: number): [number, number] {
  const { flags, slopes: [tension, continuity], weights } = stretches[key];
  const slopeFrom = (i: number): number => (values[i + 1] - values[i]) / (times[i + 1] - times[i]);
  const before = slopeFrom(key - 1);
  const after = slopeFrom(key);
  const isEnd = !Number.isFinite(before + after);
  const [into, out] = isEnd ? Array(2).fill([before, after, 0].find(Number.isFinite)) : [before, after];
  if (flags & FLAG.tension) {
    const bias = weights[2] ?? 0;
    const blend = (lean: number): number =>
      (1 - tension) * ((1 + bias) * (1 - lean) * into + (1 - bias) * (1 + lean) * out) / 2;
    return [blend(continuity), blend(-continuity)];
  }
  if ((flags & FLAG.clamped && into * out === 0) || (flags & FLAG.neverOvershoots && (isEnd || into * out <= 0))) {
    return [0, 0];
  }
  const share = isEnd ? 0 : (times[key] - times[key - 1]) / (times[key + 1] - times[key - 1]);
  const slope = flags & FLAG.ignoresSpacing ? share * into + (1 - share) * out : (into + out) / 2;
  const steepest = flags & FLAG.neverOvershoots
    ? Math.min(Math.abs(into) / stretches[key - 1].weights[1], Math.abs(out) / weights[0])
    : Infinity;
  return Array(2).fill(Math.sign(slope) * Math.min(Math.abs(slope), steepest)) as [number, number];
}

function signalOf(keys: Keys): Signal {
  const { times, values, stretches } = keys;
  if (times.some((time, key) => !Number.isFinite(time + Math.fround(values[key])))) {
    invalid("an animation has a key that is not a number");
  }
  const isAutomatic = (key: number): boolean => (stretches[key].flags & (FLAG.cubic | FLAG.givenSlopes)) === FLAG.cubic;
  return curve(times, values, (key): Ease => {
    const { flags, slopes, weights: [out, into] } = stretches[key];
    if (flags & FLAG.constant) return flags & FLAG.next ? "jump" : "hold";
    if (!(flags & FLAG.cubic)) return "linear";
    const span = times[key + 1] - times[key];
    const leaving = isAutomatic(key) ? automaticSlopes(keys, key)[1] : slopes[0];
    const arriving = isAutomatic(key + 1) ? automaticSlopes(keys, key + 1)[0] : flags & FLAG.tension ? 0 : slopes[1];
    return [out, values[key] + (leaving * out * span || 0), 1 - into, values[key + 1] - (arriving * into * span || 0)];
  });
}

/** Nothing for a curve with no keys. */
export function readCurve(record: FbxRecord, ticksPerSecond: number): Signal | undefined {
  const ticks = numbersOf(record, "KeyTime");
  const values = numbersOf(record, "KeyValueFloat");
  if (ticks.length !== values.length) invalid(`an animation has ${values.length} values for ${ticks.length} keys`);
  if (ticks.length === 0) return undefined;
  const allFlags = numbersOf(record, "KeyAttrFlags");
  const data = numbersOf(record, "KeyAttrDataFloat");
  // Text holds the bits of each float as an integer, except in early files.
  const floats = data instanceof Float32Array || !data.every(Number.isInteger)
    ? Float32Array.from(data)
    : new Float32Array(Int32Array.from(data).buffer);
  const bits = new Uint32Array(floats.buffer);
  const stretches: Stretch[] = Array(ticks.length).fill({ flags: 0, slopes: [0, 0], weights: [THIRD, THIRD] });
  let key = 0;
  numbersOf(record, "KeyAttrRefCount").forEach((count, i) => {
    const flags = allFlags[i];
    const packed = bits[4 * i + 2];
    const out = flags & FLAG.weightedOut ? (packed & 0xffff) / 1e4 : THIRD;
    const into = flags & FLAG.weightedIn ? (packed >>> 16) / 1e4 : THIRD;
    const stretch = { flags, slopes: [floats[4 * i], floats[4 * i + 1]], weights: [out, into, floats[4 * i + 2]] };
    stretches.fill(stretch, key, key += count > 0 ? count : 0);
  });
  return signalOf({ times: Array.from(ticks, (tick) => tick / ticksPerSecond), values, stretches });
}

/** Text has a letter where binary has its code. */
const letterOf = (value: Value | undefined): string =>
  typeof value === "number" ? String.fromCharCode(value) : String(value);

/** Reads what follows the time and value of an old key. */
function readOldStretch(next: () => Value | undefined, version: number): Stretch {
  const take = (count: number): number[] => Array.from({ length: count }, () => numberFrom(next()));
  const stretch = { flags: 0, slopes: [0, 0], weights: [THIRD, THIRD] };
  const mode = letterOf(next());
  if (mode === "L") return stretch;
  if (mode === "C") {
    return { ...stretch, flags: FLAG.constant | (version > 4003 && letterOf(next()) === "n" ? FLAG.next : 0) };
  }
  const kind = mode === "U" ? letterOf(next()) : "";
  const late = Number(version > 4004);
  // By the letter for the slopes: how many numbers follow it, and then how many letters for weights.
  const given = [2, Number(version !== 4003)];
  const [numbers, letters] =
    { s: given, b: given, a: [0, late], p: [2, 1 + late], q: [2, 1 + late], t: [3, 0], d: [1, 1] }[kind] ??
      invalid("an animation has a key of an unknown kind");
  const slopes = take(numbers);
  for (let i = 0; i < letters; i++) {
    const weighted = letterOf(next());
    if (weighted === "a" || weighted === "r") [stretch.weights[0]] = take(1);
    if (weighted === "a" || weighted === "l") [stretch.weights[1]] = take(1);
  }
  return kind === "s" || kind === "b"
    ? { ...stretch, flags: FLAG.cubic | FLAG.givenSlopes, slopes }
    : { ...stretch, flags: FLAG.cubic | FLAG.ignoresSpacing | FLAG.neverOvershoots };
}

/** Nothing for a channel with no keys. */
export function readOldCurve(channel: FbxRecord, fileVersion: number, ticksPerSecond: number): Signal | undefined {
  const list = child(channel, "Key")?.values ?? [];
  const version = numbersOf(channel, "KeyVer")[0] || (fileVersion < 5000 ? 4003 : fileVersion < 6000 ? 4004 : 4005);
  const keys = { times: [] as number[], values: [] as number[], stretches: [] as Stretch[] };
  for (let at = 0; at < list.length;) {
    keys.times.push(numberFrom(list[at++]) / ticksPerSecond);
    keys.values.push(numberFrom(list[at++]));
    keys.stretches.push(readOldStretch(() => list[at++], version));
  }
  return list.length > 0 ? signalOf(keys) : undefined;
}

/** A curve as it goes on before its first key and after its last: by repeating, mirroring, adding up or running on. */
export function extrapolated(signal: Signal, record: FbxRecord, span: Span, spend: (effort: number) => void): Signal {
  const [before, after] = ["Pre", "Post"].map((side) => {
    const rule = child(record, `${side}-Extrapolation`);
    const count = numbersOf(rule, "Repetition")[0];
    return { kind: letterOf(child(rule, "Type")?.values[0]), count: count >= 0 ? count : Infinity };
  });
  const goesOn = ({ kind }: typeof before): boolean => /^[RMAK]$/.test(kind);
  if (signal.keys.length === 0 || !(goesOn(before) || goesOn(after))) return signal;
  const times = signal.keys[0].toSorted((a, b) => a - b);
  const first = times[0];
  const last = times.at(-1)!;
  const period = last - first;
  if (!(period > 0)) return signal;
  const valueAt = (time: number): number => signal.at(time)[0];

  const keys = [...times];
  for (const [rule, sign, reach] of [[before, -1, first - span.start], [after, 1, span.end - last]] as const) {
    const cycles = goesOn(rule) && rule.kind !== "K" ? Math.min(rule.count, Math.ceil(reach / period)) : 0;
    spend(Math.max(0, cycles) * (times.length + 2));
    for (let cycle = 1; cycle <= cycles; cycle++) {
      const start = first + sign * cycle * period;
      const isMirrored = rule.kind === "M" && cycle % 2 === 1;
      for (const time of times) keys.push(start + (isMirrored ? last - time : time - first));
      keys.push(start + STEP_TIME, start + period - STEP_TIME);
    }
  }
  function at(time: number): readonly number[] {
    const [rule, edge, sign] = time < first ? [before, first, -1] : [after, last, 1];
    if ((time >= first && time <= last) || !goesOn(rule)) return signal.at(time);
    if (rule.kind === "K") {
      const slope = (valueAt(edge) - valueAt(edge - sign * STEP_TIME)) / STEP_TIME;
      return [valueAt(edge) + slope * Math.abs(time - edge)];
    }
    const beyond = Math.min(Math.abs(time - edge) / period, rule.count);
    const cycles = Math.ceil(beyond);
    const share = beyond - cycles + 1;
    const runsForward = (sign > 0) !== (rule.kind === "M" && cycles % 2 === 1);
    const gained = rule.kind === "A" ? sign * cycles * (valueAt(last) - valueAt(first)) : 0;
    return [valueAt(first + period * (runsForward ? share : 1 - share)) + gained];
  }
  return { at, keys: [keys] };
}

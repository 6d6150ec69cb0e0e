// Channels, and the clips that they are grouped into.
import { invalid, quote } from "../../../plugin.ts";
import {
  type Baker,
  combine,
  constant,
  curve,
  type Ease,
  locate,
  matrixOf,
  mixPoses,
  poseOf,
  type Signal,
  type Span,
  spanOf,
  withSteps,
} from "../mesh_tools/kit.ts";
import { fromRows } from "./controllers.ts";
import { type Document, inputsOf, labelOf } from "./document.ts";
import { childrenOf, type Element, walk } from "../mesh_tools/xml.ts";

/** Sets some of an element's numbers, from the one at `offset` on. */
interface Channel {
  target: Element;
  offset: number;
  signal: Signal;
}

export interface Clip {
  name: string;
  span: Span;
  channels: Map<Element, Channel[]>;
}

const MEMBER = /(?:\.(X|Y|Z|ANGLE)|\((\d+)\)(?:\((\d+)\))?)$/;
const MEMBERS = new Map([["X", 0], ["Y", 1], ["Z", 2], ["ANGLE", 3]]);
/** The effort of finding a channel's target, beside that of evaluating a curve once. */
const CHANNEL_EFFORT = 10;

/** Matrices are mixed as poses, since mixing their numbers would shrink whatever turns. */
function matrixCurve(times: number[], values: Float64Array, easeOf: (key: number) => Ease): Signal {
  const rowsAt = (key: number): number[] => [...values.subarray(16 * key, 16 * key + 16)];
  if (values.every((value, i) => value === values[i % 16])) return constant(rowsAt(0));
  return {
    keys: [withSteps(times, easeOf)],
    at(seconds) {
      const [key, share] = locate(times, seconds);
      if (share === 0 || easeOf(key) === "hold") return rowsAt(key);
      const [from, to] = [key, key + 1].map((key) => poseOf(fromRows(rowsAt(key))));
      return fromRows(matrixOf(mixPoses(from, to, share)));
    },
  };
}

function readSampler(sampler: Element, document: Document, baker: Baker): Signal | undefined {
  const [input, output, into, out] = ["INPUT", "OUTPUT", "IN_TANGENT", "OUT_TANGENT"].map((semantic) => {
    const [input] = inputsOf(sampler, semantic);
    return input ? document.source(input).values : new Float64Array();
  });
  if (input.length === 0) return undefined;
  baker.spend(output.length / 4);
  const times = [...input];
  const size = output.length / input.length;
  if (!Number.isInteger(size) || size === 0) {
    invalid(`animation ${quote(labelOf(sampler))} has ${output.length} numbers for ${times.length} keys`);
  }
  const kinds = document.words(inputsOf(sampler, "INTERPOLATION")[0]);
  const plainEase = (key: number): Ease => (kinds[key] ?? kinds[0]) === "STEP" ? "hold" : "linear";
  if (size === 16) return matrixCurve(times, output, plainEase);

  // A tangent is a time and a value, but in early files only a value.
  const width = into.length === out.length ? out.length / output.length : 0;
  function easeOf(key: number, column: number): Ease {
    const kind = kinds[key] ?? kinds[0];
    if ((kind !== "BEZIER" && kind !== "HERMITE") || (width !== 1 && width !== 2)) return plainEase(key);
    const from = size * key + column;
    const to = size * (key + 1) + column;
    const leaving = out[width * from + width - 1];
    const arriving = into[width * to + width - 1];
    if (kind === "HERMITE") return [1 / 3, output[from] + leaving / 3, 2 / 3, output[to] - arriving / 3];
    if (width === 1) return [1 / 3, leaving, 2 / 3, arriving];
    const shareAt = (time: number): number =>
      Math.min(Math.max((time - times[key]) / (times[key + 1] - times[key]), 0), 1);
    return [shareAt(out[2 * from]), leaving, shareAt(into[2 * to]), arriving];
  }
  const columns = Array.from(
    { length: size },
    (_, column) => curve(times, times.map((_, key) => output[size * key + column]), (key) => easeOf(key, column)),
  );
  return { at: (time) => columns.map((column) => column.at(time)[0]), keys: columns.flatMap(({ keys }) => keys) };
}

/** A target is an id, then perhaps names within it, then perhaps a member as in ".X", "(2)" or "(3)(0)". */
function resolve(address: string, document: Document, baker: Baker): { target: Element; offset: number } | undefined {
  const [, member, first, second] = address.match(MEMBER) ?? [];
  const [id, ...names] = address.replace(MEMBER, "").split("/");
  let target = document.find(id, "node", "source", "controller");
  for (const name of names) {
    const isNamed = ({ attributes }: Element): boolean => {
      baker.spend(0.1);
      return attributes.sid === name;
    };
    target = target?.children.find(isNamed) ?? walk(target).find(isNamed);
  }
  // Exporters put a matrix's column first.
  const offset = MEMBERS.get(member) ?? (second ? 4 * Number(second) + Number(first) : Number(first ?? 0));
  return target && { target, offset };
}

/** A file without clips has one, of all its animations. `isDrawn` says whether animating an element does anything. */
export function readClips(
  document: Document,
  baker: Baker,
  isDrawn: (target: Element) => boolean,
  warn: (message: string) => void,
): Clip[] {
  const signals = new Map<Element, Signal | undefined>();
  function channelsIn(animation: Element | undefined): Channel[] {
    return walk(animation).flatMap(({ tag, attributes: { source, target = "" } }) => {
      baker.spend(tag === "channel" ? CHANNEL_EFFORT : 1);
      const sampler = tag === "channel" ? document.find(source, "sampler") : undefined;
      const signal = sampler && signals.getOrInsertComputed(sampler, () => readSampler(sampler, document, baker));
      const place = signal && resolve(target, document, baker);
      if (place && isDrawn(place.target)) return [{ ...place, signal }];
      if (signal?.keys.length) warn("animation of anything but nodes and morphs is left out");
      return [];
    }).toArray();
  }
  function clipOf(name: string, animations: (Element | undefined)[], start = NaN, end = NaN): Clip {
    const channels = animations.flatMap(channelsIn);
    const keys = channels.flatMap(({ signal }) => signal.keys);
    for (const times of keys) baker.spend(times.length / 8);
    const whole = spanOf(keys);
    const span = end > start && Number.isFinite(Math.fround(end - start)) ? { start, end } : whole;
    return { name, span, channels: Map.groupBy(channels, ({ target }) => target) };
  }
  const clips = document.library("animation_clips", "animation_clip").map((clip) => {
    const animations = childrenOf(clip, "instance_animation").map(({ attributes }) =>
      document.find(attributes.url, "animation")
    );
    return clipOf(labelOf(clip), animations, Number(clip.attributes.start ?? 0), Number(clip.attributes.end));
  });
  return clips.some(({ channels }) => channels.size > 0)
    ? clips
    : [clipOf("default", document.library("animations", "animation"))];
}

/** An element's numbers in a clip. */
export function animated(element: Element, resting: readonly number[], { channels }: Clip): Signal {
  const own = channels.get(element) ?? [];
  return combine(own.map(({ signal }) => signal), (...values) => {
    const numbers = [...resting];
    own.forEach(({ offset }, i) =>
      values[i].forEach((value, j) => offset + j < numbers.length && (numbers[offset + j] = value))
    );
    return numbers;
  });
}

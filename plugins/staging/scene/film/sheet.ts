// Chooses the moments of a contact sheet.
import { invalid, type JobValues, type Shot } from "../../../../plugin.ts";
import { extrasOf } from "./extras.ts";
import { cutsIn } from "./takes.ts";

const OF_ONE_SHOT = 9;
/** With more cuts than this, each gets only its middle. */
const MOST_DETAILED = 12;

const spread = (from: number, to: number, count: number): number[] =>
  Array.from({ length: count }, (_, index) => from + (to - from) * (count > 1 ? index / (count - 1) : 0.5));

/** Each shot's first clear frame, its middle and its last; and a moment of each overlay that those would miss. */
export function keyMoments({ model, stage, seconds }: Shot, { fps, frameLayout: { moments } }: JobValues): number[] {
  const edit = cutsIn([model, stage]);
  const length = seconds ?? (moments ?? invalid("nothing in it moves, so it has no moments to make a sheet of")) / fps;
  const last = Math.max(0, length - 1 / fps);
  const onFrame = (time: number): number => Math.round(Math.max(0, Math.min(last, time)) * fps) / fps;
  if (moments !== undefined) return spread(0, last, moments).map(onFrame);

  const { shots = [undefined], cuts = [] } = edit ?? {};
  const times = shots.flatMap((cut) => {
    const { start = 0, fade = 0 } = cut ?? {};
    const next = cuts.find((other) => other.start > start);
    const end = (next?.start ?? length) - (next?.through === undefined ? 0 : next.fade ?? 1) - 1 / fps;
    const count = shots.length === 1 ? OF_ONE_SHOT : shots.length > MOST_DETAILED ? 1 : 3;
    return spread(Math.min(start + fade, end), end, count).map((time) => Math.max(time, Math.ceil(start * fps) / fps));
  });
  for (const { start = 0, end = length, fade = 0 } of [model, stage].flatMap((each) => extrasOf(each).overlays ?? [])) {
    if (!times.some((time) => time >= start + fade && time < end - fade)) times.push((start + end) / 2);
  }
  return [...new Set(times.map(onFrame))].sort((a, b) => a - b);
}

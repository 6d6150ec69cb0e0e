// Makes a take's scene that of its cut, and fades between takes.
import { invalid, type JobValues, parseColor, quote, type Shot } from "../../../../plugin.ts";
import type { Cut } from "../build/look.ts";
import { leaveOut } from "../edits/editor.ts";
import { type Keyed, valueAt } from "../keys/keys.ts";
import { painted, wholeFrame } from "../overlays/layers.ts";
import { addLayers } from "../overlays/sources.ts";
import { extrasOf } from "./extras.ts";
import { cutsIn, type Edit, overlapOf } from "./takes.ts";

/** A fade that covers more than this leaves nothing to see. */
const BLANK = 0.98;

/** One film serves many products, and not all have the same variants. */
function showVariant({ model, warn, eachPose }: Shot, variant: Keyed<string | number>): void {
  function show(time: number): void {
    const wanted = valueAt(variant, time, "steps");
    const name = typeof wanted === "number" ? model.variants[wanted] : model.variants.find((each) => each === wanted);
    if (name === undefined) warn(`it has no variant ${quote(wanted)}, so it keeps its usual look`);
    if (name !== model.variant) model.setVariant(name ?? null);
  }
  if (typeof variant === "object") eachPose(show);
  else show(0);
}

/** The seconds before a cut and after it in which it fades. A film's first cut has only an after, and its end a before. */
function reachOf(cut: Cut, { seconds }: Edit): [before: number, after: number] {
  const { start, fade = cut.through === undefined ? 0 : 1 } = cut;
  if (start === 0 || cut.through === undefined) return [0, fade];
  return start >= seconds ? [fade, 0] : [fade / 2, fade / 2];
}

function checkFades(cut: Cut, edit: Edit): void {
  const next = edit.cuts[edit.cuts.indexOf(cut) + 1];
  const room = (next?.start ?? edit.seconds) - cut.start;
  const taken = reachOf(cut, edit)[1] + (next ? reachOf(next, edit)[0] : 0);
  if (taken > room + 1e-9) invalid(`its fades take ${taken} s, and it lasts only ${Number(room.toFixed(6))}`);
}

/** How much of the picture a dip's colour covers at a time, from 0 to 1. */
function depthOf(dip: Cut, edit: Edit, time: number, fps: number): number {
  const [before, after] = reachOf(dip, edit);
  if (before + after === 0) return 0;
  // The last frame comes just before the end, and is to be all colour.
  const deepest = dip.start >= edit.seconds ? dip.start - 1 / fps : dip.start;
  const reach = time < deepest ? before - (dip.start - deepest) : after || Infinity;
  const away = Math.max(0, Math.min(1, Math.abs(time - deepest) / reach));
  return 1 - away * away * (3 - 2 * away);
}

function fade(shot: Shot, edit: Edit, cut: Cut | undefined, job: JobValues): void {
  const { fps, pass } = job;
  // A film that fades in has nothing to cross from.
  const dips = edit.cuts.filter((each) => each.through !== undefined || (each.start === 0 && each.fade));
  const colors = dips.map(({ through = "black" }) => parseColor(through));
  const moment = job.time as number | undefined ?? 0;
  const isBlank = dips.some((dip, index) => colors[index][3] * depthOf(dip, edit, moment, fps) > BLANK);
  if (isBlank && shot.run === "still" && pass.includes("color")) {
    shot.warn(`at ${moment} s the film is faded out, so the model does not show. \`time\` picks another moment.`);
  }
  addLayers(
    shot,
    "under",
    (time, { size }) =>
      dips.map((dip, index) => ({ ...wholeFrame(size), ...painted(colors[index], depthOf(dip, edit, time, fps)) })),
  );
  addLayers(shot, "over", (time, { size, handleOf }) => {
    if (!shot.outgoing || !cut) return [];
    const opacity = 1 - (time - cut.start) / overlapOf(cut);
    return [{ ...wholeFrame(size), kind: "picture", texture: handleOf(shot.outgoing), opacity, replaces: true }];
  });
}

export function enterCut(shot: Shot, job: JobValues): void {
  const edit = cutsIn([shot.model, shot.stage]);
  const cut = edit?.shots[shot.take.index];
  const variant = cut?.variant ?? extrasOf(shot.stage).variant;
  if (variant !== undefined && job.variant === undefined) showVariant(shot, variant);
  if (!edit) return;
  if (cut) {
    checkFades(cut, edit);
    extrasOf(edit.scene).enter!(cut, shot.model);
    const hidden = (cut.hide ?? []).flatMap((pattern) => shot.find(pattern));
    for (const node of hidden.flatMap((top) => [...top.walk()])) leaveOut(node);
  }
  fade(shot, edit, cut, job);
}

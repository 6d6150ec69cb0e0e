// Turns a scene's cuts into takes.
import type { Model, Take } from "../../../../plugin.ts";
import type { Cut } from "../build/look.ts";
import { extrasOf } from "./extras.ts";

export interface Edit {
  /** The scene that has the cuts. */
  scene: Model;
  /** As they are written. One at the very end only fades out. */
  cuts: Cut[];
  /** That of each take. Before the first cut there is one with none. */
  shots: (Cut | undefined)[];
  seconds: number;
}

/** A stage's take the place of its input's. */
export function cutsIn(scenes: readonly (Model | undefined)[]): Edit | undefined {
  const scene = scenes.findLast((each) => extrasOf(each).cuts?.length);
  if (!scene) return undefined;
  const cuts = extrasOf(scene).cuts!;
  const seconds = scene.clips[0].duration;
  const shots = [...cuts[0].start > 0 ? [undefined] : [], ...cuts.filter(({ start }) => start < seconds)];
  return { scene, cuts, shots, seconds };
}

/** The seconds for which the shot before a cut goes on. */
export const overlapOf = (cut: Cut | undefined): number => cut?.through === undefined ? cut?.fade ?? 0 : 0;

export function takesOf(scenes: readonly Model[]): Take[] | undefined {
  const { shots, seconds } = cutsIn(scenes) ?? {};
  return shots?.map((cut, index) => {
    if (!cut) return { start: 0 };
    const { path: name, start, look } = cut;
    const next = shots[index + 1];
    const moveSpan = [start, next ? next.start + overlapOf(next) : seconds];
    const lookAt = (time: number): Record<string, unknown> => (
      { ..."move" in look.values && { moveSpan }, ...look.lookAt(time) }
    );
    return { name, start, overlap: overlapOf(cut), look: { keyed: look.keyed, lookAt } };
  });
}

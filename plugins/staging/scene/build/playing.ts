// Plays a model's own animations on a scene's clock.
import { type Blended, invalid, type Model } from "../../../../plugin.ts";
import type { ModelObject, Playing } from "../file/schema.ts";
import { valueAt } from "../keys/keys.ts";
import type { Motion } from "../keys/motion.ts";

/** Each takes over from those before it at its start. Until the first starts, that holds its first pose. */
function blendAt(model: Model, sequence: Playing[], time: number): Blended[] {
  const blend: Blended[] = [];
  let left = 1;
  for (let index = sequence.length - 1; index >= 0 && left > 0; index--) {
    const { name, start = 0, speed = 1, loop = true, fade = 0 } = sequence[index];
    const { duration } = model.clip(name);
    const { from = speed < 0 ? duration : 0 } = sequence[index];
    const fromRest = index > 0 || fade > 0;
    const share = !fromRest ? 1 : time < start ? 0 : fade > 0 ? Math.min(1, (time - start) / fade) : 1;
    const own = from + speed * Math.max(0, time - start);
    const wrapped = loop && own < 0 && duration > 0 ? own - duration * Math.floor(own / duration) : own;
    if (share > 0) blend.unshift({ animation: name, time: wrapped, weight: left * share, loop });
    left *= 1 - share;
  }
  return blend;
}

export function play(model: Model, { animation, time }: Pick<ModelObject, "animation" | "time">, motion: Motion): void {
  if (typeof animation === "object") {
    if (time !== undefined) invalid('a "time" goes with one animation\'s name');
    const sequence = [animation].flat().toSorted((a, b) => (a.start ?? 0) - (b.start ?? 0));
    const ends = sequence.map(({ name, start = 0, speed = 1, fade = 0 }) =>
      start + Math.max(fade, model.clip(name).duration / Math.abs(speed))
    );
    model.blend(blendAt(model, sequence, 0));
    motion.play((now) => model.blend(blendAt(model, sequence, now)), ends.reduce((a, b) => Math.max(a, b)), true);
  } else if (time !== undefined) motion.follow(time, (now) => model.pose(animation ?? 0, valueAt(time, now)));
  else if (animation !== undefined || model.description?.isTimed) {
    const { duration } = model.clip(animation ?? 0);
    const step = (now: number, isAtRest: boolean): unknown =>
      model.pose(isAtRest ? null : animation ?? 0, now, { loop: false });
    motion.play(step, duration, model.description?.isTimed ?? false);
  }
}

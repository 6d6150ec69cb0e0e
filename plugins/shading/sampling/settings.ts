import { checkKeys, refuse, type Vec3, type View } from "../../../plugin.ts";

/** What `scene.settings.sampling` may hold. */
export interface SamplingSettings {
  supersample?: number;
  fStop?: number;
  /** A depth, or a point. */
  focus?: number | Vec3;
}

/** A script sets them with no job to check them. */
export function settingsOf({ settings: { sampling = {} } }: View): SamplingSettings {
  checkKeys("scene.settings.sampling", sampling as object, ["supersample", "fStop", "focus"]);
  const { supersample = 1, fStop = 1, focus = 1 } = sampling as SamplingSettings;
  const isFocus = typeof focus === "number" ? focus > 0 : focus.length === 3 && focus.every(Number.isFinite);
  if (!(Number.isInteger(supersample) && supersample >= 1 && supersample <= 8 && fStop > 0 && isFocus)) {
    refuse("scene.settings.sampling takes a `supersample` from 1 to 8, and an `fStop` and a `focus` above 0");
  }
  return sampling as SamplingSettings;
}

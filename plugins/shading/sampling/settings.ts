import { checkKeys, refuse, type View } from "../../../plugin.ts";

/** What `scene.settings.sampling` may hold. */
export interface SamplingSettings {
  supersample?: number;
  fStop?: number;
  focus?: number;
}

/** A script sets them with no job to check them. */
export function settingsOf({ settings: { sampling = {} } }: View): SamplingSettings {
  checkKeys("scene.settings.sampling", sampling as object, ["supersample", "fStop", "focus"]);
  const { supersample = 1, fStop = 1, focus = 1 } = sampling as SamplingSettings;
  if (!(Number.isInteger(supersample) && supersample >= 1 && supersample <= 8 && fStop > 0 && focus > 0)) {
    refuse("scene.settings.sampling takes a `supersample` from 1 to 8, and an `fStop` and a `focus` above 0");
  }
  return sampling as SamplingSettings;
}

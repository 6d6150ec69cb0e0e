// Asks a job's rigs what its frames are.
import { checkArgument } from "../base/errors.ts";
import { checkChoice, checkKeys } from "../base/names.ts";
import { type FrameLayout, viewCount } from "../data/frames.ts";
import type { JobValues } from "../plugin/options.ts";
import type { Rig } from "../plugin/rigs.ts";
import type { Catalog } from "./catalog.ts";
import type { AddedFeature } from "./features.ts";

/** A rig that takes part, with the layout as it left it. */
export interface ActiveRig {
  rig: Rig;
  feature: AddedFeature;
  layout: FrameLayout;
}

export function baseLayoutOf({ frames, eye, target }: Record<string, unknown>): FrameLayout {
  const coordinates = eye !== undefined || Array.isArray(target);
  return { views: {}, moments: frames as number | undefined, clock: "running", cameras: "one", coordinates };
}

function checkLayout(layout: FrameLayout): void {
  checkKeys("a rig's layout", layout, ["views", "moments", "clock", "cameras", "coordinates"]);
  checkChoice("a clock", layout.clock, ["running", "optional", "stopped"]);
  checkChoice("a kind of cameras", layout.cameras, ["one", "moving", "several"]);
  const counts = [layout.moments ?? 1, viewCount(layout.views)];
  checkArgument(counts.every((count) => Number.isInteger(count) && count > 0), "a rig's layout has no whole frames");
}

export function rigsOf(job: Omit<JobValues, "frameLayout">, { features }: Pick<Catalog, "features">): ActiveRig[] {
  const rigs: ActiveRig[] = [];
  for (const feature of features) {
    const earlier = rigs.at(-1)?.layout ?? baseLayoutOf(job);
    const layout = feature.rig?.layout({ ...job, frameLayout: earlier } as JobValues, earlier);
    if (!layout) continue;
    checkLayout(layout);
    rigs.push({ rig: feature.rig!, feature, layout });
  }
  return rigs;
}

export function layoutOf(job: Omit<JobValues, "frameLayout">, catalog: Pick<Catalog, "features">): FrameLayout {
  return rigsOf(job, catalog).at(-1)?.layout ?? baseLayoutOf(job);
}

import type { JobValues, Options } from "../../../plugin.ts";

const RANGE = { group: "Data", type: "tuple", length: 2, value: "min,max", needs: { views: true } } as const;
const LENGTH = { type: "number", above: 0 } as const;

/** @internal */
export const VIEWS_OPTIONS = {
  elevationRange: {
    ...RANGE,
    of: { type: "number", min: -90, max: 90 },
    excludes: ["elevation"],
    help: "degrees above the horizon that views lie between (default -90,90)",
  },
  azimuthRange: {
    ...RANGE,
    of: { type: "number" },
    help: "degrees from +Z towards +X that views lie between (default 0,360)",
  },
  fovRange: {
    label: "Range of fields of view",
    ...RANGE,
    of: { type: "number", above: 0, max: 170 },
    excludes: ["fov"],
    help: "degrees that each view's vertical field lies between",
  },
  radius: {
    group: "Data",
    type: "either",
    of: [{ type: "tuple", of: LENGTH, length: 2, square: true }, LENGTH],
    value: "distance|min,max",
    needs: { views: true },
    excludes: ["margin", "frameBox", "sameScale"],
    help: "from each view to the model's middle (default: where the model just stays whole)",
  },
  randomLight: {
    group: "Data",
    type: "either",
    of: [{ type: "boolean" }, { type: "path", holds: [".hdr", ".exr", ".jpg", ".jpeg", ".png", ".webp"] }],
    value: "folder",
    help: "light each view by a random studio and sun, or by one of a folder's panoramas",
  },
  randomBackground: {
    group: "Data",
    type: "either",
    of: [
      { type: "choice", choices: ["color", "env"] },
      { type: "path", holds: [".jpg", ".jpeg", ".png", ".webp", ".avif"] },
    ],
    value: "color|env|folder",
    excludes: ["background"],
    help: "put a random colour, the panorama or one of a folder's pictures behind each view",
  },
  randomPer: {
    group: "Data",
    type: "choice",
    choices: ["view", "model"],
    default: "view",
    needs: { randomLight: true, randomBackground: true },
    help: "what keeps one random light and background",
  },
} as const satisfies Options;

export type ViewsJob = JobValues<typeof VIEWS_OPTIONS>;

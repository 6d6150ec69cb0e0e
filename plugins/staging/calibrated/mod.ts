/** The user's own cameras: a calibrated lens, a rig of several, a stereo pair with its disparity, and riding on a node. */
import { definePlugin, type JobFeature, type JobValues, type Options, type Plugin, refuse } from "../../../plugin.ts";
import type { RigCamera } from "./cameras.ts";

const group = "Calibrated cameras";
const FILE = { type: "path", inline: true } as const;
const RECORD = { type: "object", fields: {}, open: true } as const;
const OTHER_LENSES = ["fov", "fovRange", "orthographic", "cameras"] as const;
/** What KITTI's PNGs hold, in 256ths of a pixel. */
const DISPARITY_RANGE = [0, 65535 / 256] as const;

/** @internal */
export const CALIBRATED_OPTIONS = {
  intrinsics: {
    group,
    type: "list",
    of: { type: "number" },
    least: 4,
    most: 4,
    commas: true,
    inScene: "fixed",
    value: "FX,FY,CX,CY",
    excludes: [...OTHER_LENSES, "calibration"],
    help: "give every camera this K, in pixels of the `size`",
  },
  calibration: {
    group,
    type: "either",
    of: [FILE, RECORD],
    value: "file",
    excludes: [...OTHER_LENSES, "lens", "distortion"],
    help: "give every camera the K, distortion and size that OpenCV, ROS, Kalibr or BOP saved",
  },
  rig: {
    group,
    type: "either",
    of: [{ type: "list", of: { type: "either", of: [FILE, RECORD] }, least: 1, most: 64 }, FILE],
    value: "file",
    excludes: ["stereo"],
    fills: "eye",
    help: "cameras with fixed offsets that see each moment together, filling {eye}; may be repeated",
  },
  rigScale: {
    group,
    type: "number",
    above: 0,
    value: "factor",
    needs: { rig: true },
    help: "of its offsets, such as 0.001 for a calibration in millimetres",
  },
  stereo: {
    group,
    type: "number",
    above: 0,
    value: "baseline",
    excludes: ["orthographic"],
    help: "a rectified pair this far apart, filling {eye} with left and right",
  },
  mount: {
    group,
    type: "text",
    inScene: "fixed",
    value: "node",
    excludes: [
      ...["eye", "target", "azimuth", "elevation", "margin", "camera", "cameras"],
      ...["views", "turntable", "angle", "move", "frameArea"],
    ],
    help: "have the camera or the rig ride on a node",
  },
  mountAxes: {
    group,
    type: "choice",
    choices: ["opencv", "ros", "gl"],
    inScene: "fixed",
    needs: { mount: true },
    help: "it looks along the node's Z, X or -Z (default: opencv on an optical frame, ros on another link, else gl)",
  },
} as const satisfies Options;

export type CalibratedJob = JobValues<typeof CALIBRATED_OPTIONS>;

const DISPARITY_PASSES = ["disparity", "disparity-occlusion"];
const hasRig = (job: CalibratedJob): boolean =>
  Boolean(job.intrinsics ?? job.calibration ?? job.rig ?? job.stereo ?? job.mount);

/** A job has them as records, once its files are read. */
function eyesOf({ rig, stereo }: CalibratedJob): string[] | undefined {
  if (stereo) return ["left", "right"];
  if (rig === undefined) return undefined;
  const names = [rig].flat().map((camera) => (camera as RigCamera).name);
  const arePlain = names.every((name) => typeof name === "string" && /^\w[\w.-]*$/.test(name));
  if (!arePlain || new Set(names).size < names.length) {
    refuse("`rig`: its cameras need names that differ, of letters, digits, _, - and .");
  }
  return names;
}

const feature: JobFeature<typeof CALIBRATED_OPTIONS> = {
  options: CALIBRATED_OPTIONS,
  phase: "model",
  readAhead(job) {
    if (!job.calibration && !job.rig && !job.intrinsics) return undefined;
    return import("./read.ts").then(({ readCalibrated }) => readCalibrated(job));
  },
  check(job) {
    const { intrinsics: [fx, fy] = [1, 1], stereo, rig, lens } = job;
    if (typeof job.calibration === "string") refuse("`calibration` must have been read before the job is queued");
    if (!(fx > 0 && fy > 0)) refuse("`intrinsics`: FX and FY must be above 0");
    if (job.intrinsics && lens === "equirectangular") refuse("a panorama has no `intrinsics`");
    if (job.pass.some((name) => DISPARITY_PASSES.includes(name)) && !stereo && !rig) {
      refuse("disparity needs `stereo`, or a `rig` of a rectified pair");
    }
  },
  async dress(shot, job) {
    if (hasRig(job)) (await import("./path.ts")).prepareShot(shot, job);
  },
};

/** Rigs stack in the order of their features' phases, and this one comes last. */
const rigFeature: JobFeature<typeof CALIBRATED_OPTIONS> = {
  phase: "finish",
  rig: {
    layout(job, earlier) {
      if (!hasRig(job)) return undefined;
      const eye = eyesOf(job);
      return eye ? { ...earlier, views: { ...earlier.views, eye } } : earlier;
    },
    place: async (context, job) => (await import("./path.ts")).calibratedPath(context, job),
  },
};

const calibrated: () => Plugin = definePlugin(import.meta, () => ({
  name: "calibrated",
  requires: ["surface"],
  triggers: { settings: ["baseline"] },
  setup(host) {
    host.output("disparity", { kind: "scalar", range: DISPARITY_RANGE });
    host.output("disparity-occlusion", { kind: "scalar", range: [0, 1] });
    host.setting("baseline");
  },
  job(jobs) {
    jobs.add(feature);
    jobs.add(rigFeature);
  },
  render: async (graph) => (await import("./disparity.ts")).addPasses(graph),
}));

export default calibrated;

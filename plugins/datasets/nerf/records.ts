// What transforms.json keeps of each frame, and which cameras it cannot describe.
import { BacklotError, type OpenCvCamera, type PosedFrame, type Shot, type Size } from "../../../plugin.ts";
import { openCvOf } from "../objects/tools.ts";
import { type Rows, toTransform } from "./axes.ts";
import type { NerfJob } from "./mod.ts";

export type Intrinsics = Record<"w" | "h" | "fl_x" | "fl_y" | "cx" | "cy", number> & Record<string, number>;

export interface NerfRecord {
  /** Which view it is, or else which frame. */
  view: number;
  /** In seconds. */
  time: number;
  color: string;
  depth?: string;
  model: string;
  intrinsics: Intrinsics;
  transform: Rows;
}

export interface NerfHead extends Pick<NerfJob, "nerfUp" | "nerfSplit"> {
  normalization?: unknown;
  /** What a stored depth is multiplied by to give the world's units. */
  depthUnit?: number;
  /** The times of the first moment and the last, if the model moves. */
  span?: readonly [number, number];
}

const MODELS = { pinhole: "OPENCV", fisheye: "OPENCV_FISHEYE", equirectangular: "EQUIRECTANGULAR" };
/** nerfstudio's default, for depth in millimetres. */
const USUAL_DEPTH_UNIT = 0.001;

function refuse(what: string): never {
  throw new BacklotError("INVALID_ARGUMENT", `transforms.json cannot describe ${what}`);
}

/** Its pixels' centres are at halves, and ours at whole numbers. */
function lensOf(
  { K: [[fx, skew, cx], [, fy, cy]], projection = "pinhole", dist = [] }: OpenCvCamera,
  [w, h]: Size,
): Pick<NerfRecord, "model" | "intrinsics"> {
  if (projection === "orthographic") refuse("an orthographic camera");
  if (skew !== 0) refuse("a camera with skew");
  if (dist.slice(5).some(Boolean)) refuse("the rational distortion of k4, k5 and k6");
  const [fl_x, fl_y] = projection === "equirectangular" ? [w / 2, h] : [fx, fy];
  const names = projection === "fisheye" ? ["k1", "k2", "k3", "k4"] : ["k1", "k2", "p1", "p2", "k3"];
  const distortion = Object.fromEntries(names.map((name, index) => [name, dist[index] ?? 0]));
  return { model: MODELS[projection], intrinsics: { w, h, fl_x, fl_y, cx: cx + 0.5, cy: cy + 0.5, ...distortion } };
}

/** Whether a field of view alone describes it. */
export function isPlain(
  { model, intrinsics: { w, h, fl_x, fl_y, cx, cy, ...dist } }: ReturnType<typeof lensOf>,
): boolean {
  const off = Math.max(Math.abs(fl_x - fl_y), Math.abs(cx - w / 2), Math.abs(cy - h / 2));
  return model === MODELS.pinhole && off < 1e-6 && !Object.values(dist).some(Boolean);
}

function refuseSplit(): never {
  const needs = "PNG pictures from cameras that share one field of view, with a centred axis and no distortion";
  throw new BacklotError("INVALID_ARGUMENT", `\`nerfSplit\` needs ${needs}, since its files hold nothing else`);
}

/** Given cameras may differ, so all are looked at before the first is drawn. */
export function checkCameras({ plan }: Shot, { nerfSplit, fovRange, frameLayout }: NerfJob): void {
  const length = plan.isGiven && frameLayout.cameras === "several" ? plan.count : 0;
  const lenses = Array.from({ length }, (_, frame) => {
    const { camera, size } = plan.at(frame);
    return lensOf(openCvOf(camera, size), size);
  });
  if (lenses.some(({ model }) => model !== lenses[0].model)) refuse("cameras with different kinds of lens");
  const differ = lenses.some(({ intrinsics }) => Math.abs(intrinsics.fl_x - lenses[0].intrinsics.fl_x) > 1e-6);
  if (nerfSplit && (fovRange || differ)) refuseSplit();
}

/** Refuses a lens that does not see as wide as another. */
export function checkSameAngle({ w, fl_x }: Intrinsics, other: Intrinsics): void {
  if (Math.abs(w / fl_x - other.w / other.fl_x) > 1e-6) refuseSplit();
}

/** By the scene of each shot. */
const firstLenses = new WeakMap<object, Intrinsics>();

export function recordOf({ camera, size, files, frame, view, time, shot }: PosedFrame, job: NerfJob): NerfRecord {
  const described = openCvOf(camera, size);
  const lens = lensOf(described, size);
  const { color, depth } = files;
  if (job.nerfSplit && !(isPlain(lens) && color.endsWith(".png"))) refuseSplit();
  if (job.nerfSplit) checkSameAngle(lens.intrinsics, firstLenses.getOrInsert(shot.scene, lens.intrinsics));
  return { view: view ?? frame, time, color, depth, ...lens, transform: toTransform(described, job.nerfUp) };
}

export function headOf({ shot, files, depthScale }: PosedFrame, { nerfUp, nerfSplit }: NerfJob): NerfHead {
  const depthUnit = files.depth === undefined ? undefined : /\.png$/i.test(files.depth) ? 1 / depthScale : 1;
  if (depthUnit && depthUnit !== USUAL_DEPTH_UNIT) {
    shot.warn(`its depth is not in thousandths, so nerfstudio needs --depth-unit-scale-factor ${depthUnit}`);
  }
  return { nerfUp, nerfSplit, normalization: shot.notes.normalization, depthUnit, span: shot.plan.span };
}

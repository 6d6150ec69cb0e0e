// Turns the files and records of `calibration` and `rig` into a job's own records.
import { parse } from "node:path";
import { about, type InMemory, type OptionValues, quote, readGiven, refuse, vec3 } from "../../../plugin.ts";
import { checkedCamerasIn, type Found } from "./conventions.ts";
import { parseDocument } from "./documents.ts";
import type { CALIBRATED_OPTIONS } from "./mod.ts";

async function read(option: "calibration" | "rig", source: unknown): Promise<Found[]> {
  const isFile = typeof source === "string" || "bytes" in Object(source);
  const file = isFile ? await readGiven(source as string | InMemory) : undefined;
  try {
    if (!file) return checkedCamerasIn(option === "rig" ? [source] : source);
    const cameras = checkedCamerasIn(await parseDocument(file.bytes));
    const name = parse(file.name).name.replace(/^\W|[^\w.-]/g, "_");
    return cameras.length === 1 ? [{ ...cameras[0], name: cameras[0].name ?? name }] : cameras;
  } catch (error) {
    throw Object.assign(about(file ? quote(file.name) : `\`${option}\``, error, "INVALID_ARGUMENT"), {
      code: "INVALID_ARGUMENT",
    });
  }
}

/** ROS gives each camera's turn to a rectified one, and how far that lies from the first. */
function placed({ rectified, ...camera }: Found, [{ rectified: first }]: Found[]): Found {
  if (!rectified || !first) return camera;
  const columnsOf = (R: number[][]): number[][] => R.map((_, column) => R.map((row) => row[column]));
  const back = columnsOf(rectified.R);
  const shift = vec3.subtract([0, 0, 0], rectified.t, first.t);
  return {
    ...camera,
    R: back.map((row) => columnsOf(first.R).map((column) => vec3.dot(row, column))),
    t: back.map((row) => vec3.dot(row, shift)),
  };
}

const defined = (record: object): object =>
  Object.fromEntries(Object.entries(record).filter(([, value]) => value !== undefined));

/** Several files with one lens each, such as two of ROS's that were calibrated apart. */
const isUnplaced = ({ name, K, R, t, rectified }: Found): boolean =>
  Boolean(name && K) && !R && !t && !rectified?.t.some(Boolean);

/** Two numbers are a width and a height. */
const areSeveral = (sizes: unknown): boolean =>
  Array.isArray(sizes) && sizes.length > 1 && (sizes.length > 2 || sizes.some(Array.isArray));

/** A calibration of several cameras is a rig. */
export async function readCalibrated(
  job: OptionValues<typeof CALIBRATED_OPTIONS> & { size?: unknown },
): Promise<Record<string, unknown>> {
  const calibrated = job.calibration ? await read("calibration", job.calibration) : [];
  const listed = await Array.fromAsync([job.rig ?? []].flat(), (source) => read("rig", source));
  if (calibrated.length > 1 && (job.rig || job.stereo)) {
    refuse("the `calibration` is of several cameras, and so is a rig itself. It takes no `rig` or `stereo`.");
  }
  const cameras = calibrated.length > 1 ? calibrated : listed.flat();
  if (listed.length > 1 && cameras.every(isUnplaced)) {
    refuse(
      "`rig`: nothing says where its cameras lie from each other. Give a stereo calibration, or each an R and a t.",
    );
  }
  const lacksSize = job.intrinsics || [...calibrated, ...cameras].some(({ K, size }) => K && !size);
  if (lacksSize && areSeveral(job.size)) {
    refuse("a K is in pixels of one `size`. For several, give a `calibration` or a `rig` that states its own.");
  }
  const rig = cameras.map((camera, index) => ({
    ...defined(placed(camera, cameras)),
    name: camera.name ?? `cam${index}`,
  }));
  const { K, dist, projection, size } = calibrated[0] ?? {};
  return {
    ...job.calibration && { calibration: calibrated.length === 1 ? defined({ K, dist, projection, size }) : undefined },
    ...rig.length > 0 && { rig },
  };
}

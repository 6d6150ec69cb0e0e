// The cameras that a job gives: a list of OpenCV's K, R and t, a JSON file of one, an earlier run's metadata, or
// whatever a plugin reads.
import { about, checkArgument } from "../base/errors.ts";
import { sameNumbers, type Size } from "../base/math.ts";
import { readJson } from "../base/json.ts";
import type { Lens } from "../data/view.ts";
import type { Catalog } from "../job/catalog.ts";
import type { CheckedJob } from "../job/job.ts";
import { checkSize } from "../material/texture.ts";
import type { CameraFile } from "../plugin/jobs.ts";
import { Camera } from "../scene/camera.ts";
import { checkNoStrayDistortion, type OpenCvCamera } from "../scene/opencv.ts";

export interface GivenCameras {
  cameras: Camera[];
  /** The size of picture that each is for, if they say. */
  sizes: (Size | undefined)[];
  files: readonly string[];
}

type Sized = { size?: Size; width?: number; height?: number; w?: number; h?: number };
type CameraRecord = OpenCvCamera & Sized;

function sizeOf({ size, w, h, width = w, height = h }: Sized): Size | undefined {
  if (size === undefined && width === undefined && height === undefined) return undefined;
  const stated = size ?? [width!, height!];
  checkSize(size ? '"size"' : '"width" with "height"', stated);
  return stated;
}

/** The same view in a picture of another size. */
function resized(lens: Lens, [fromWidth, fromHeight]: Size, [width, height]: Size): Lens {
  if (!("fx" in lens)) return lens;
  const [across, down, { fx, fy, cx, cy, skew = 0 }] = [width / fromWidth, height / fromHeight, lens];
  const centre = { cx: (cx + 0.5) * across - 0.5, cy: (cy + 0.5) * down - 0.5 };
  return { ...lens, ...centre, fx: fx * across, fy: fy * down, skew: skew * across };
}

function cameraOf(record: CameraRecord, own: Size | undefined, wanted: Size | undefined): Camera {
  const camera = Camera.fromOpenCV(record);
  if (record.projection === "orthographic") {
    checkArgument(own, 'an orthographic camera needs the "size" that its K is for');
    camera.lens = { type: "orthographic", height: own[1] / record.K[1][1] };
  } else if (own && wanted && !sameNumbers(own, wanted)) camera.lens = resized(camera.lens, own, wanted);
  return camera;
}

async function readFile(
  path: string,
  job: CheckedJob,
  { cameraReaders }: Catalog,
): Promise<{ json: unknown; files?: CameraFile["files"] }> {
  for (const read of cameraReaders) {
    const file = await read(path, job);
    if (file) return { json: file.cameras, files: file.files };
  }
  return { json: readJson(path) };
}

export async function readCameras(job: CheckedJob, catalog: Catalog): Promise<GivenCameras> {
  const { cameras: given, size: wanted } = job;
  const { json, files = [] } = typeof given === "string" ? await readFile(given, job, catalog) : { json: given };
  const head = (json ?? {}) as Sized & Pick<OpenCvCamera, "projection" | "dist"> & { frames?: unknown };
  const list = Array.isArray(json) ? json : head.frames ?? [json];
  checkArgument(Array.isArray(list) && list.length > 0, "there are no cameras: they are a list of { K, R, t }");
  checkNoStrayDistortion(head);
  const [common, sizes] = [sizeOf(head), [] as (Size | undefined)[]];
  const cameras = list.map((record: CameraRecord, index) => {
    try {
      checkArgument(record instanceof Object, "it is not { K, R, t }");
      const own = sizeOf(record) ?? common;
      sizes.push(wanted ?? own);
      return cameraOf({ projection: head.projection, dist: head.dist, ...record }, own, wanted);
    } catch (error) {
      throw about(`camera ${index}`, error, "INVALID_ARGUMENT");
    }
  });
  const usual = sizes.find(Boolean);
  return { cameras, sizes: sizes.map((size) => size ?? usual), files };
}

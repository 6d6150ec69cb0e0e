// The cameras that a job gives: a list of OpenCV's K, R and t, a JSON file of one, an earlier run's metadata, or
// whatever a plugin reads.
import { about, checkArgument } from "../base/errors.ts";
import type { Size } from "../base/math.ts";
import { readJson } from "../base/json.ts";
import type { Catalog } from "./catalog.ts";
import type { CheckedJob } from "./job.ts";
import { checkSize } from "../material/texture.ts";
import type { CameraFile, GivenCamera } from "../plugin/jobs.ts";
import { Camera } from "../scene/camera.ts";
import { checkNoStrayDistortion, type OpenCvCamera } from "../scene/opencv.ts";

type Sized = { size?: Size; width?: number; height?: number; w?: number; h?: number };
type CameraRecord = OpenCvCamera & Sized;

function sizeOf({ size, w, h, width = w, height = h }: Sized): Size | undefined {
  if (size === undefined && width === undefined && height === undefined) return undefined;
  const stated = size ?? [width!, height!];
  checkSize(size ? '"size"' : '"width" with "height"', stated);
  return stated;
}

function cameraOf(record: CameraRecord, own: Size | undefined): Camera {
  const camera = Camera.fromOpenCV(record);
  if (record.projection === "orthographic") {
    checkArgument(own, 'an orthographic camera needs the "size" that its K is for');
    camera.lens = { type: "orthographic", height: own[1] / record.K[1][1] };
  }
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

/** Also gives the files that were read besides `given`. */
export async function readCameras(
  given: string | readonly object[],
  job: CheckedJob,
  catalog: Catalog,
): Promise<{ cameras: GivenCamera[]; files: readonly string[] }> {
  const { json, files = [] } = typeof given === "string" ? await readFile(given, job, catalog) : { json: given };
  const head = (json ?? {}) as Sized & Pick<OpenCvCamera, "projection" | "dist"> & { frames?: unknown };
  const list = Array.isArray(json) ? json : head.frames ?? [json];
  checkArgument(Array.isArray(list) && list.length > 0, "there are no cameras: they are a list of { K, R, t }");
  checkNoStrayDistortion(head);
  const common = sizeOf(head);
  const cameras = list.map((record: CameraRecord, index) => {
    try {
      checkArgument(record instanceof Object, "it is not { K, R, t }");
      const size = sizeOf(record) ?? common;
      return { camera: cameraOf({ projection: head.projection, dist: head.dist, ...record }, size), size };
    } catch (error) {
      throw about(`camera ${index}`, error, "INVALID_ARGUMENT");
    }
  });
  return { cameras, files };
}

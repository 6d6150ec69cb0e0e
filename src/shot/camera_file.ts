// Cameras that a job gives as OpenCV's K, R and t: a list, a JSON file of one, or an earlier run's metadata.
import { about, checkArgument } from "../base/errors.ts";
import { sameNumbers, type Size } from "../base/math.ts";
import { checkChoice } from "../base/names.ts";
import { readJson } from "../base/validate.ts";
import type { Lens } from "../data/view.ts";
import type { CheckedJob } from "../job/job.ts";
import { checkSize } from "../material/texture.ts";
import { Camera } from "../scene/camera.ts";
import { checkUndistorted, type OpenCvCamera } from "../scene/opencv.ts";

export interface GivenCameras {
  cameras: Camera[];
  /** The size of picture that they are for, if they say. */
  size?: Size;
}

type Sized = { size?: Size; width?: number; height?: number; w?: number; h?: number };
type CameraRecord = OpenCvCamera & Sized & { projection?: string };

function sizeOf({ size, w, h, width = w, height = h }: Sized): Size | undefined {
  if (size === undefined && width === undefined && height === undefined) return undefined;
  const stated = size ?? [width!, height!];
  checkSize(size ? '"size"' : '"width" with "height"', stated);
  return stated;
}

/** The same view in a picture of another size. */
function resized(lens: Lens, [fromWidth, fromHeight]: Size, [width, height]: Size): Lens {
  if (lens.type !== "pinhole") return lens;
  const [across, down, { fx, fy, cx, cy, skew = 0 }] = [width / fromWidth, height / fromHeight, lens];
  const centre = { cx: (cx + 0.5) * across - 0.5, cy: (cy + 0.5) * down - 0.5 };
  return { ...lens, ...centre, fx: fx * across, fy: fy * down, skew: skew * across };
}

function cameraOf(record: CameraRecord, own: Size | undefined, wanted: Size | undefined): Camera {
  const camera = Camera.fromOpenCV(record);
  const { projection = "pinhole" } = record;
  if (checkChoice("a projection", projection, ["pinhole", "perspective", "orthographic"]) === "orthographic") {
    checkArgument(own, 'an orthographic camera needs the "size" that its K is for');
    camera.lens = { type: "orthographic", height: own[1] / record.K[1][1] };
  } else if (own && wanted && !sameNumbers(own, wanted)) camera.lens = resized(camera.lens, own, wanted);
  return camera;
}

export function readCameras(given: NonNullable<CheckedJob["cameras"]>, wanted: Size | undefined): GivenCameras {
  const json = (typeof given === "string" ? readJson(given) : given) as Sized & { frames?: unknown } | null;
  const list = Array.isArray(json) ? json : json?.frames ?? [json];
  checkArgument(Array.isArray(list) && list.length > 0, "there are no cameras: they are a list of { K, R, t }");
  checkUndistorted(json ?? {});
  const common = sizeOf(json ?? {});
  let size = wanted;
  const cameras = list.map((record: CameraRecord, index) => {
    try {
      checkArgument(record instanceof Object, "it is not { K, R, t }");
      const own = sizeOf(record) ?? common;
      size ??= own;
      checkArgument(
        wanted || !own || sameNumbers(own, size!),
        `its "width" and "height" are ${own?.join("x")}, after ${size?.join("x")}. \`size\` scales all to one.`,
      );
      return cameraOf(record, own, size);
    } catch (error) {
      throw about(`camera ${index}`, error, "INVALID_ARGUMENT");
    }
  });
  return { cameras, size };
}

// Reads the cameras of a transforms.json: the original NeRF's, instant-ngp's or nerfstudio's.
import { realpathSync, statSync } from "node:fs";
import { dirname, extname, join, resolve } from "node:path";
import { z } from "zod";
import {
  about,
  type CameraFile,
  invalid,
  isWithin,
  type OpenCvCamera,
  quote,
  readJson,
  type Size,
} from "../../../plugin.ts";
import { fromTransform } from "./axes.ts";
import type { NerfJob } from "./mod.ts";

const NUMBERS = ["cx", "cy", "k1", "k2", "k3", "k4", "p1", "p2"] as const;
const POSITIVE = ["w", "h", "fl_x", "fl_y", "camera_angle_x", "camera_angle_y", "x_fov", "y_fov"] as const;
const PINHOLES = ["SIMPLE_PINHOLE", "PINHOLE", "SIMPLE_RADIAL", "RADIAL", "OPENCV"];
/** That of the original NeRF's pictures, for a file that tells of no other. */
const USUAL_SIZE: Size = [800, 800];

const each = <Key extends string, Type>(keys: readonly Key[], type: Type): Record<Key, Type> =>
  Object.fromEntries(keys.map((key) => [key, type])) as Record<Key, Type>;

/** A frame, with whatever it leaves out taken from the top of the file. */
const frameSchema = z.object({
  ...each(NUMBERS, z.number().optional()),
  ...each(POSITIVE, z.number().positive().optional()),
  ...each(["is_fisheye", "latlong", "equirectangular"] as const, z.boolean().optional()),
  ftheta_p0: z.undefined("an f-theta lens cannot be drawn").optional(),
  camera_model: z.string().optional(),
  distortion_params: z.array(z.number()).optional(),
  file_path: z.string().optional(),
  transform_matrix: z.array(z.array(z.number()).length(4)).min(3).max(4),
});

type Frame = z.output<typeof frameSchema>;

const isFile = (path: string): boolean => statSync(path, { throwIfNoEntry: false })?.isFile() ?? false;

/** Only a picture below the file's own folder is looked at, since the file may be a stranger's. */
async function sizeOfPicture(folder: string, name = ""): Promise<Size | undefined> {
  const stated = resolve(folder, name.replaceAll("\\", "/"));
  const path = [stated, `${stated}.png`].find(isFile);
  if (!path || !isWithin(realpathSync(folder), realpathSync(path))) return undefined;
  const { default: sharp } = await import("sharp");
  return await sharp(path).metadata().then(({ width, height }): Size => [width, height], () => undefined);
}

function distortionOf(frame: Frame): Pick<OpenCvCamera, "projection" | "dist"> {
  const { camera_model: model = "OPENCV", distortion_params: listed } = frame;
  if (model === "EQUIRECTANGULAR" || frame.latlong) return { projection: "equirectangular" };
  if (frame.equirectangular) invalid("instant-ngp's equal-area panorama cannot be drawn");
  if (model !== "OPENCV_FISHEYE" && !PINHOLES.includes(model)) {
    invalid(`the camera model ${quote(model)} cannot be drawn`);
  }
  const [k1 = 0, k2 = 0, k3 = 0, k4 = 0, p1 = 0, p2 = 0] = listed ??
    [frame.k1, frame.k2, frame.k3, frame.k4, frame.p1, frame.p2];
  if (model === "OPENCV_FISHEYE" || frame.is_fisheye) {
    if (p1 || p2) invalid('a fisheye has no "p1" or "p2"');
    return { projection: "fisheye", dist: [k1, k2, k3, k4] };
  }
  if (k4) invalid('a pinhole\'s "k4" multiplies r^8 here, which no lens of OpenCV does');
  return { dist: [k1, k2, p1, p2, k3] };
}

function focalOf(frame: Frame, axis: "x" | "y", side: number): number | undefined {
  const degrees = frame[`${axis}_fov`];
  const angle = degrees ? degrees * Math.PI / 180 : frame[`camera_angle_${axis}`];
  if (frame[`fl_${axis}`] || !angle) return frame[`fl_${axis}`];
  if (angle >= Math.PI) invalid(`a field of view of ${angle} radians is too wide. Is it in degrees?`);
  return side / 2 / Math.tan(angle / 2);
}

async function sizeOf({ w, h, fl_x, fl_y, cx, cy, file_path }: Frame, folder: string, wanted?: Size): Promise<Size> {
  if (w && h) return [w, h];
  // Angles suit a picture of any size, and pixels only their own.
  const inPixels = (fl_x ?? fl_y ?? cx ?? cy) !== undefined;
  const size = (inPixels ? undefined : wanted) ?? await sizeOfPicture(folder, file_path) ?? wanted;
  if (!size && inPixels) invalid('it has no "w" and "h", and its picture is not there to tell them. Give `size`.');
  return size ?? USUAL_SIZE;
}

async function cameraOf(fields: object, folder: string, job: NerfJob): Promise<CameraFile["cameras"][number]> {
  const { data: frame, error } = frameSchema.safeParse(fields);
  if (error) invalid(`${quote(error.issues[0].path.join("."))}: ${error.issues[0].message}`);
  const size = await sizeOf(frame, folder, job.size as Size | undefined);
  const lens = distortionOf(frame);
  const across = focalOf(frame, "x", size[0]);
  const down = focalOf(frame, "y", size[1]);
  const fx = across ?? down ??
    (lens.projection === "equirectangular" ? 1 : invalid('it has no "fl_x" or "camera_angle_x"'));
  const { cx = size[0] / 2, cy = size[1] / 2 } = frame;
  const K = [[fx, 0, cx - 0.5], [0, down ?? fx, cy - 0.5], [0, 0, 1]];
  return { K, ...fromTransform(frame.transform_matrix, job.nerfUp), ...lens, size };
}

/** The cameras come in the file's order. */
export async function readTransforms(given: string, job: NerfJob): Promise<CameraFile | undefined> {
  const path = isFile(given) ? given : join(given, "transforms.json");
  if (!isFile(path) || extname(path).toLowerCase() !== ".json") return undefined;
  const { frames, ...top } = (readJson(path) ?? {}) as { frames?: (object | null)[] };
  if (!Array.isArray(frames) || !frames.some((frame) => frame instanceof Object && "transform_matrix" in frame)) {
    return undefined;
  }
  const cameras = await Array.fromAsync(frames, (frame, index) => {
    // A frame's own angle comes before the file's focal length.
    const angled = ["camera_angle_x", "x_fov"].some((key) => Object.hasOwn(frame ?? {}, key));
    const replaced = angled && { fl_x: undefined, fl_y: undefined, camera_angle_y: undefined };
    return cameraOf({ ...top, ...replaced, ...frame }, dirname(path), job)
      .catch((error) => Promise.reject(about(`${quote(path)}, frame ${index}`, error, "INVALID_INPUT")));
  });
  return { cameras, files: [path] };
}

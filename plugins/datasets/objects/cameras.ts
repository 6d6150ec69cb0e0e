import {
  type Camera,
  type FrameLayout,
  numberedViews,
  type OpenCvCamera,
  type Size,
  viewCount,
} from "../../../plugin.ts";

/** As `toOpenCV`, which names only a curved projection, with the name of any. */
export function openCvOf(camera: Camera, size: Size): OpenCvCamera & Required<Pick<OpenCvCamera, "projection">> {
  const { projection = "pinhole", ...described } = camera.toOpenCV(size);
  return { ...described, projection: camera.lens.type === "orthographic" ? "orthographic" : projection };
}

/** How many cameras a job's rig has, which follow one another within each view. */
export function eyeCount(views: FrameLayout["views"]): number {
  return viewCount(views) / viewCount(numberedViews(views));
}

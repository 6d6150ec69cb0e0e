import type { Camera, OpenCvCamera, Size } from "../../../plugin.ts";

/** As `toOpenCV`, which names only a curved projection, with the name of any. */
export function openCvOf(camera: Camera, size: Size): OpenCvCamera & Required<Pick<OpenCvCamera, "projection">> {
  const { projection = "pinhole", ...described } = camera.toOpenCV(size);
  return { ...described, projection: camera.lens.type === "orthographic" ? "orthographic" : projection };
}

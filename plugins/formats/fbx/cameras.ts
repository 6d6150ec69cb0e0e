import { type AssetNode, type Lens, RADIANS_PER_DEGREE } from "../../../plugin.ts";
import type { FbxObject } from "./document.ts";

/** By `ApertureMode`, which of a camera's numbers sets its view. */
const APERTURE = { both: 0, horizontal: 1, vertical: 2, focalLength: 3 };
const MILLIMETRES_PER_INCH = 25.4;
/** What `OrthoZoom` counts in, in all programs but Blender. */
const ZOOM_UNITS = 30;

function lensOf(camera: FbxObject, metres: number, isFromBlender: boolean): Lens {
  const width = camera.number("FilmWidth", 0.816);
  const height = camera.number("FilmHeight", 0.612);
  const aspect = width > 0 && height > 0 ? width / height : 4 / 3;
  if (camera.number("CameraProjectionType", 0) === 1) {
    const span = Math.abs(camera.number("OrthoZoom", 1)) * (isFromBlender ? 1 : ZOOM_UNITS * metres);
    return { type: "orthographic", height: span / Math.max(1, aspect) || 1, aspect };
  }
  const slopeOf = (property: string): number => Math.tan(camera.number(property, 40) * RADIANS_PER_DEGREE / 2);
  const slope = {
    [APERTURE.both]: slopeOf("FieldOfViewY"),
    [APERTURE.horizontal]: slopeOf("FieldOfView") / aspect,
    [APERTURE.focalLength]: height * MILLIMETRES_PER_INCH / 2 / camera.number("FocalLength", 35),
  }[camera.number("ApertureMode", APERTURE.vertical)] ?? slopeOf("FieldOfView");
  const fov = 2 * Math.atan(slope) / RADIANS_PER_DEGREE;
  return { type: "perspective", fov: fov > 0 && fov < 180 ? fov : 40, aspect };
}

/** A node to go below a camera's model, which looks along its own +X. */
export function cameraNode(name: string, camera: FbxObject, metres: number, isFromBlender: boolean): AssetNode {
  const lens = lensOf(camera, metres, isFromBlender);
  return { rotation: [0, -Math.SQRT1_2, 0, Math.SQRT1_2], camera: { name, lens } };
}

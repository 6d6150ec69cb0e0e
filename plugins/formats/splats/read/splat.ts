// A .splat has no header: each splat is a position and a scale in floats, then RGBA and a quaternion in bytes.
import { type AssetData, invalid, type LoadContext } from "../../../../plugin.ts";
import { Cloud, Splat } from "./cloud.ts";

const ROW_BYTES = 32;

export function parseSplat(bytes: Uint8Array, context: LoadContext): AssetData {
  if (bytes.length % ROW_BYTES) invalid(`its ${bytes.length} bytes are not a whole number of ${ROW_BYTES}-byte splats`);
  const view = new DataView(bytes.buffer, bytes.byteOffset, bytes.length);
  const cloud = new Cloud(bytes.length / ROW_BYTES, 0, context);
  const splat = new Splat();
  for (let index = 0, at = 0; index < cloud.count; index++, at += ROW_BYTES) {
    for (let i = 0; i < 3; i++) {
      splat.position[i] = view.getFloat32(at + 4 * i, true);
      splat.scale[i] = view.getFloat32(at + 12 + 4 * i, true);
      splat.color[i] = bytes[at + 24 + i] / 255;
    }
    splat.opacity = bytes[at + 27] / 255;
    for (let i = 0; i < 4; i++) splat.rotation[i] = bytes[at + 28 + i] - 128;
    cloud.set(index, splat);
  }
  return cloud.toAsset("-y");
}

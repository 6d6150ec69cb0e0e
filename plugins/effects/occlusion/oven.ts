// What turns a survey into a field of light: JavaScript where the device is a CPU, and compute shaders on a GPU.
import type { GpuBuffer, GpuTexture, PassContext, Vec3 } from "../../../plugin.ts";
import type { Sky } from "./sky.ts";

export interface Batch {
  /** The grid's, in cells. */
  size: Vec3;
  /** As survey.ts fills it, with `count` surfels. */
  surfels: GpuBuffer;
  count: number;
  sky: Sky;
  /** The sky's in degrees, or that rays are to serve a whole turn from 0. */
  rotation: number | "turning";
}

/**
 * Gives the field once the sky has turned `degrees` further. The caller disposes of it.
 *
 * It is six volumes, two along X by three along Z, so that a wall shares light neither with its floor nor with its
 * other side. A texel is light to add, over the sky's level so that it fits a half float, and the part of the sky's
 * light that arrives.
 */
export type Fields = (context: PassContext, degrees: number) => GpuTexture;

export interface Oven extends Disposable {
  /** What it gives lasts until the next call. */
  bake(context: PassContext, batch: Batch): Fields;
}

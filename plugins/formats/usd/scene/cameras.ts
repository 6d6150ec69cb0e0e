import type { Lens } from "../../../../plugin.ts";
import type { Prim } from "../stage/prim.ts";

/** The film of a camera that does not say. Like the focal length, it is in tenths of the stage's unit. */
const APERTURE = { horizontal: 20.955, vertical: 15.2908 };

export function lensOf(prim: Prim, metres: number): Lens {
  const positive = (value: number | undefined, usual: number): number =>
    value! > 0 && value! < Infinity ? value! : usual;
  const height = positive(prim.number("verticalAperture"), APERTURE.vertical);
  const aspect = positive(prim.number("horizontalAperture"), APERTURE.horizontal) / height;
  const [near, far] = prim.numbers("clippingRange") ?? [];
  const range = near > 0 && far > near && far < Infinity && { near: near * metres, far: far * metres };
  if (prim.text("projection") === "orthographic") {
    return { type: "orthographic", height: metres * height / 10, aspect, ...range };
  }
  const fov = 360 / Math.PI * Math.atan(height / 2 / positive(prim.number("focalLength"), 50));
  return { type: "perspective", fov, aspect, ...range };
}

import { type AssetNode, RADIANS_PER_DEGREE } from "../../../plugin.ts";
import { type Document, labelOf } from "./document.ts";
import { child, childrenOf, type Element } from "../mesh_tools/xml.ts";

/** A camera gives its width, its height or both, and perhaps their ratio. */
export function readCamera(camera: Element, metres: number, document: Document): AssetNode["camera"] {
  const [optics] = childrenOf(child(camera, "optics", "technique_common"), "perspective", "orthographic");
  const number = (tag: string): number => Math.abs(document.tuple(child(optics, tag), [0])[0]);
  const isParallel = optics?.tag === "orthographic";
  const [width, stated] = ["x", "y"].map((axis) =>
    isParallel ? number(`${axis}mag`) : Math.tan(number(`${axis}fov`) * RADIANS_PER_DEGREE / 2)
  );
  const aspect = (width > 0 && stated > 0 ? width / stated : number("aspect_ratio")) || undefined;
  const height = stated || width / (aspect ?? 1);
  const name = labelOf(camera);
  if (!(height > 0)) return undefined;
  if (isParallel) return { name, lens: { type: "orthographic", height: 2 * height * metres, aspect } };
  return { name, lens: { type: "perspective", fov: 2 * Math.atan(height) / RADIANS_PER_DEGREE, aspect } };
}

// Tells how much of the picture behind it glass can show, by transmission.glsl's way of reading that picture.
import { Box, type Drawable, multiply, type View } from "../../../plugin.ts";
import { EVERYWHERE, joined, NOWHERE, type Rectangle, rectangleOf } from "./rectangles.ts";

/** With more glass than this, it takes longer to find out than it is likely to save. */
const MOST_DRAWABLES = 1000;

const isKnown = ({ shader, keywords }: Drawable): boolean => shader === "Standard" && !keywords.has("SPECULAR_SETUP");

/** The greatest that any of it may have. */
export function roughnessOf(glass: Drawable): number {
  if (!isKnown(glass)) return 1;
  const roughness = Math.min(1, Math.max(0, 1 - glass.material.value("_Smoothness")![0]));
  // A map of floats may go above 1.
  return roughness > 0 && glass.material.map("_MetallicGlossMap") ? 1 : roughness;
}

/** Holds every place where a ray may leave it. */
function exitsOf({ material, matrices, bounds: { min, max } }: Drawable): Box {
  let scale = 0;
  for (let at = 0; at < matrices.length; at += 4) {
    if (at % 16 < 12) scale = Math.max(scale, Math.hypot(matrices[at], matrices[at + 1], matrices[at + 2]));
  }
  const path = scale * Math.abs(material.value("_Thickness")![0]);
  return Box.around([...min.map((place) => place - path), ...max.map((place) => place + path)]);
}

/** All that some glass may read of a picture with this side. */
export function sightOf(glass: Drawable[], { viewpoint: { projection, view }, size }: View, side: number): Rectangle {
  if (glass.length > MOST_DRAWABLES) return EVERYWHERE;
  const worldToClip = multiply(projection, view);
  let sight = NOWHERE;
  for (const each of glass) {
    if (!isKnown(each) || each.displaced || each.deformed) return EVERYWHERE;
    // A filter reads two texels to each side at the coarser level, and a pixel at an edge is shaded beside its triangle.
    const level = Math.ceil(10 * roughnessOf(each) + Math.log2(side / 1024));
    const margin = 2 * (2 ** (level + 1) / side + 2 / Math.min(...size));
    for (const exits of rectangleOf(exitsOf(each), worldToClip)) sight = joined(sight, exits, margin);
  }
  return sight;
}

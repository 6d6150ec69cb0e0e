// Tells how much of the picture behind it glass can show, by transmission.glsl's way of reading that picture.
import { Box, type Drawable, multiply, type PassContext } from "../../../plugin.ts";
import { EVERYWHERE, joined, keepsToBox, NOWHERE, type Rectangle, rectangleOf } from "./rectangles.ts";
import { isDenseGlass } from "./solids.ts";

/** With more glass than this, it takes longer to find out than it is likely to save. */
const MOST_DRAWABLES = 1000;
/** The maps that scale how far it sees. */
const MAPS = ["_ThicknessMap", "_MetallicGlossMap"];

const isKnown = ({ shader, keywords, material }: Drawable): boolean =>
  shader === "Standard" && !keywords.has("SPECULAR_SETUP") &&
  ["_Smoothness", "_Thickness"].every((name) => material.value(name));

/** Before its map, and 1 where it is not known. */
export function roughnessOf(glass: Drawable): number {
  return isKnown(glass) ? Math.min(1, Math.max(0, 1 - glass.material.value("_Smoothness")![0])) : 1;
}

/** Only a map of floats can go above 1. */
async function hasFloatMap({ material }: Drawable, { texture }: PassContext): Promise<boolean> {
  const maps = MAPS.flatMap((name) => material.map(name) ?? []);
  const textures = await Promise.all(maps.map(({ handle, srgb }) => texture(handle, srgb)));
  return textures.some(({ descriptor }) => descriptor.format.endsWith("f"));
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
export async function sightOf(glass: Drawable[], context: PassContext, side: number): Promise<Rectangle> {
  const { viewpoint: { projection, view }, size } = context.view;
  if (glass.length > MOST_DRAWABLES) return EVERYWHERE;
  const worldToClip = multiply(projection, view);
  let sight = NOWHERE;
  for (const each of glass) {
    // Its thickness may be its mesh's.
    if (isDenseGlass(each)) return EVERYWHERE;
    if (!isKnown(each) || !keepsToBox(each) || each.deformed || await hasFloatMap(each, context)) return EVERYWHERE;
    // A filter reads two texels to each side at the coarser level, and a pixel at an edge is shaded beside its triangle.
    const level = Math.ceil(10 * roughnessOf(each) + Math.log2(side / 1024));
    const margin = 2 * (2 ** (level + 1) / side + 2 / Math.min(...size));
    for (const exits of rectangleOf(exitsOf(each), worldToClip)) sight = joined(sight, exits, margin);
  }
  return sight;
}

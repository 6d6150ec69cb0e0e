// Reads `MATERIAL.PROPERTY=VALUE`, whether a job or a scene file says it.
import { type Assignment, type Assignments, listAssignments, quote, refuse } from "../../../../plugin.ts";

/** @internal */
export const PICTURES = [
  ...[".png", ".jpg", ".jpeg", ".webp", ".avif", ".gif", ".tif", ".tiff"],
  ...[".bmp", ".tga", ".ktx2", ".dds", ".hdr", ".exr"],
] as readonly string[];

export interface Edit extends Assignment {
  material: string;
  property: string;
}

export function readEdits(given: Assignments): Edit[] {
  return listAssignments(given, PICTURES).map((assignment) => {
    const [, material, property] = assignment.key.match(/^(.+)\.([^.]+)$/s) ??
      refuse(`${quote(assignment.key)} is not MATERIAL.PROPERTY. "*" stands for every material.`);
    return { ...assignment, material, property };
  });
}

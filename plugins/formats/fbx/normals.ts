// A skin from Maya may have normals that belong to another pose than its vertices do.
import { vec3 } from "../../../plugin.ts";
import { type Attribute, type Faces, NO_INDEX } from "../mesh_tools/mod.ts";

/** A normal strays if the cosine with its face is below this. Those of a coarse mesh do so here and there. */
const LEAST_COSINE = 0.5;
const MOST_STRAYING = 0.25;

const vectorAt = ({ values, indices }: Attribute, corner: number): Float32Array =>
  values.subarray(3 * indices[corner], 3 * indices[corner] + 3);

/** Whether so many of the normals lean away from their faces that they must be those of another shape. */
export function hasPosedNormals({ corners: { positions, normals }, sizes }: Faces): boolean {
  if (!normals || !sizes) return false;
  const along = [0, 0, 0];
  const across = [0, 0, 0];
  const facing = [0, 0, 0];
  let straying = 0;
  for (let polygon = 0, start = 0; polygon < sizes.length; start += sizes[polygon++]) {
    if (sizes[polygon] < 3 || normals.indices[start] === NO_INDEX) continue;
    vec3.subtract(along, vectorAt(positions, start + 1), vectorAt(positions, start));
    vec3.subtract(across, vectorAt(positions, start + sizes[polygon] - 1), vectorAt(positions, start));
    vec3.normalize(facing, vec3.cross(facing, along, across));
    if (vec3.dot(facing, vectorAt(normals, start)) < LEAST_COSINE) straying++;
  }
  return straying > MOST_STRAYING * sizes.length;
}

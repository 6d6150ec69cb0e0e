// Works out how much of each of a model's textures its pictures can show.
import { type Size, vec3 } from "../base/math.ts";
import { PLACEMENT_SUFFIXES } from "../data/material.ts";
import { intrinsicsOf } from "../data/viewpoint.ts";
import type { Texture } from "../material/texture.ts";
import type { Camera } from "../scene/camera.ts";
import type { Node } from "../scene/node.ts";
import { areaVector, countPrimitives, type DrawnPart, drawnParts, isPlain, primitivesOf } from "../scene/vertices.ts";

const SAMPLES = 200;
/** This part of a surface may want more than the rest, as a stretched seam does, without deciding for all. */
const IGNORED = 0.03;

/** How many pixels one unit of each of a part's texture coordinates can span, as it faces the camera. */
function pixelsPerUv(part: DrawnPart, set: number, pixelsPerUnit: (corners: Float64Array) => number): number {
  const { data } = part.mesh;
  const uvs = [data.uvs, data.uvs1, data.uvs2, data.uvs3][set];
  if (!uvs || (data.topology ?? "triangles") !== "triangles" || part.node.instances) return Infinity;
  const stride = Math.ceil(countPrimitives(part) / SAMPLES);
  const samples = primitivesOf(part, stride).map((corners, index) => {
    const [a, b, c] = [0, 1, 2].map((corner) =>
      2 * (data.indices?.[3 * stride * index + corner] ?? 3 * stride * index + corner)
    );
    const mapped = Math.abs(
      (uvs[b] - uvs[a]) * (uvs[c + 1] - uvs[a + 1]) - (uvs[c] - uvs[a]) * (uvs[b + 1] - uvs[a + 1]),
    );
    const area = vec3.length(areaVector(corners));
    return { area, span: pixelsPerUnit(corners) * Math.sqrt(area / mapped) || 0 };
  }).toArray().sort((a, b) => b.span - a.span);
  let ignored = IGNORED * samples.reduce((sum, { area }) => sum + area, 0);
  return samples.find(({ area }) => (ignored -= area) < 0)?.span ?? Infinity;
}

/** The longest side that is needed of each texture, for a camera that stays put or circles `root`. */
export function textureSides(
  root: Node,
  { lens, worldPosition }: Camera,
  size: Size,
  circles: boolean,
): Map<Texture, number> {
  const { fx, fy } = intrinsicsOf(lens, size);
  const focal = Math.max(fx, fy);
  const { center, size: extent } = root.bounds();
  const nearest = Math.max(0, vec3.distance(worldPosition, center) - vec3.length(extent) / 2);
  const distanceTo = (c: Float64Array): number =>
    circles ? nearest : Math.max(
      nearest,
      Math.min(...[0, 3, 6].map((at) => vec3.distance(worldPosition, c.subarray(at, at + 3)))) -
        Math.sqrt(vec3.length(areaVector(c))),
    );
  const pixelsPerUnit = (corners: Float64Array): number =>
    lens.type === "orthographic" ? focal : focal / distanceTo(corners);
  const sides = new Map<Texture, number>();
  for (const part of drawnParts(root)) {
    const { material } = part;
    const spans = new Map<number, number>();
    for (const [name, value] of material.snapshot().values) {
      for (const texture of "textures" in value ? value.textures : []) {
        if (!("uploaded" in texture.source)) continue;
        // Only a deferrable shader is known to read its maps just where the mesh places them.
        const placed = isPlain(part) && material.shader.data.deferrable && !part.node.skin;
        const set = placed ? material.getInt(name + PLACEMENT_SUFFIXES.uvSet) : 0;
        const span = placed ? spans.getOrInsertComputed(set, () => pixelsPerUv(part, set, pixelsPerUnit)) : Infinity;
        const tiling = placed
          ? Math.min(...material.getVector(name + PLACEMENT_SUFFIXES.tilingOffset).slice(0, 2).map(Math.abs))
          : 1;
        sides.set(texture, Math.max(sides.get(texture) ?? 1, span / tiling || Infinity));
      }
    }
  }
  return sides;
}

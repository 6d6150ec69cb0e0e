// Decides which parts are shaded once per pixel. It goes by this frame alone, so a frame is the same in any run.
import { PLACEMENT_SUFFIXES } from "../../../data/material.ts";
import type { SceneView } from "../graph/view.ts";
import type { MaterialRecord } from "../objects/material.ts";
import type { ScenePart } from "../objects/scene.ts";

/** A record has five bits for its material. */
const MOST_MATERIALS = 31;
/** The records take 64 bytes a pixel, and the list of edges has 13 bits for a place, less the sign. */
const MOST_PIXELS = 2560 * 1600;
const MOST_SIDE = 4096;
/** Measured on llvmpipe, in nanoseconds for a pixel: lighting, reading one map, and all that deferring adds. */
const COSTS = { lighting: 65, map: 35, deferring: 150 };
/** What deferring costs a picture of any size, and each material in it, in nanoseconds. */
const FIXED_COST = 20e6;
const MATERIAL_COST = 4e6;
/** Drawing forward shades this many pixels too many for each triangle, and this part of those that show. */
const WASTE_PER_TRIANGLE = 19;
const OVERDRAW = 0.2;
/** The part of its rectangle that a model usually fills. */
const FILLED = 0.6;

/** A record has the first texture coordinates alone, and one mipmap level, which suits a map that is tiled evenly. */
function fitsRecord(material: MaterialRecord, map: string): boolean {
  const [across, down] = Array.from(material.value(map + PLACEMENT_SUFFIXES.tilingOffset)!, Math.abs);
  return !material.value(map + PLACEMENT_SUFFIXES.uvSet)![0] && Math.max(across, down) <= 1.5 * Math.min(across, down);
}

function isDeferrable(material: MaterialRecord): boolean {
  const { keepsPromise, state, textures } = material;
  return keepsPromise && state.mode === "Opaque" && textures.keys().every((map) => fitsRecord(material, map));
}

function hasPlainMesh({ material, mesh: { shared: { topology, attributes } }, colors, bounded }: ScenePart): boolean {
  // Without tangents of its own, a mesh would need them for each placing of a map.
  const lacksTangents = !attributes.tangents && material.needsTangents &&
    material.keywords.values().some((word) => word.endsWith("_PLACED"));
  return bounded && topology === "triangles" && !colors && !attributes.colors && !lacksTangents;
}

const trianglesOf = ({ mesh: { shared }, count }: ScenePart): number =>
  count * (shared.indices?.count ?? shared.vertexCount) / 3;

/** The parts to defer, by material: none where drawing forward is cheaper. */
export function deferredParts(view: SceneView): Map<MaterialRecord, ScenePart[]> {
  const [width, height] = view.size;
  const groups = new Map<MaterialRecord, ScenePart[]>();
  if (width * height > MOST_PIXELS || Math.max(width, height) > MOST_SIDE) return groups;
  const lighting = view.passes.reduce((sum, { shadingCost = 0 }) => sum + shadingCost, COSTS.lighting);
  let triangles = 0;
  let shading = 0;
  for (const [material, all] of Map.groupBy(view.drawables, ({ material }) => material)) {
    const parts = isDeferrable(material) ? all.filter(hasPlainMesh) : [];
    const own = parts.reduce((sum, part) => sum + trianglesOf(part), 0);
    if (own > 0) groups.set(material, parts);
    triangles += own;
    shading += own * (lighting + COSTS.map * material.textures.size);
  }
  if (groups.size > MOST_MATERIALS || WASTE_PER_TRIANGLE * shading < FIXED_COST) return new Map();
  const region = view.regionOf([...groups.values()].flat()) ?? { width, height };
  const pixels = FILLED * region.width * region.height;
  const saved = (WASTE_PER_TRIANGLE * Math.min(triangles, pixels) + OVERDRAW * pixels) * shading / triangles;
  return saved > COSTS.deferring * pixels + FIXED_COST + MATERIAL_COST * groups.size ? groups : new Map();
}

import { type AssetData, BacklotError, type LoadContext } from "../../../plugin.ts";
import { plainMaterial } from "../mesh_tools/materials.ts";
import { buildSurfaces } from "../mesh_tools/meshes.ts";
import { recentre } from "../mesh_tools/positions.ts";
import { sequence } from "../mesh_tools/weld.ts";
import { isBinary, readBinary } from "./binary.ts";
import { readText } from "./text.ts";

/** Facet normals are so often zero or wrong that they are never read. */
export function parseStl(bytes: Uint8Array, context: LoadContext): AssetData {
  const { coordinates, names, solids, colors } = {
    names: [],
    solids: undefined,
    colors: undefined,
    ...(isBinary(bytes) ? readBinary(bytes, context) : readText(bytes, context)),
  };
  if (coordinates.length === 0) throw new BacklotError("INVALID_INPUT", "it has no facets");
  const { positions: values, origin } = recentre(coordinates, context);
  const positions = { values, size: 3, indices: sequence(values.length / 3, context) };
  const bySolid = buildSurfaces({ corners: { positions, colors }, parts: solids }, context);
  const meshes = [...bySolid.values()];
  const nodes = [...bySolid.keys()].map((solid, mesh) => ({
    name: names[solid],
    position: origin,
    parts: [{ mesh, material: 0 }],
  }));
  return { nodes, meshes, materials: [plainMaterial(meshes[0])] };
}

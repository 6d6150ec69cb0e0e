import { type AssetData, BacklotError, type LoadContext } from "../../../plugin.ts";
import { buildSurfaces, materialFor, recentre, sequence } from "../mesh_tools/mod.ts";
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
  const pieces = buildSurfaces({ corners: { positions, colors }, parts: solids }, context);
  const sides = [...new Set(pieces.map(({ oneSided }) => oneSided))];
  const parts = pieces.map(({ oneSided }, mesh) => ({ mesh, material: sides.indexOf(oneSided) }));
  const bySolid = Map.groupBy(parts, ({ mesh }) => pieces[mesh].part);
  return {
    up: "z",
    hasNoUnit: true,
    nodes: [...bySolid].map(([solid, parts]) => ({ name: names[solid], position: origin, parts })),
    meshes: pieces.map(({ mesh }) => mesh),
    materials: sides.map((oneSided) => materialFor({ ...pieces[0], oneSided })),
  };
}

/**
 * What the built-in mesh formats are made of, for any other format plugin: reading numbers from text, counting memory,
 * and turning polygons and points into meshes with normals and a material.
 *
 * ```ts
 * import type { AssetParser } from "@backlot/backlot/plugin";
 * import { buildCloud, materialFor } from "@backlot/backlot/mesh-tools";
 *
 * const parse: AssetParser = (bytes, context) => {
 *   const piece = buildCloud({ positions: new Float32Array(bytes.slice().buffer) }, context);
 *   return { meshes: [piece.mesh], materials: [materialFor(piece)], nodes: [{ parts: [{ mesh: 0, material: 0 }] }] };
 * };
 * ```
 *
 * @module
 */
export { type Facets, facetsOf } from "./facets.ts";
export { filamentColor, filamentColors, type SlicerSettings } from "./filaments.ts";
export { boundsOfNode, layOut, sideBySide } from "./layout.ts";
export { allocate, type ArrayType, type Budget, NO_INDEX, NumberList } from "./list.ts";
export { CLAY } from "../../../plugin.ts";
export { decodeColors, fullColorScale, isColorless, materialFor } from "./materials.ts";
export { buildMeshes, buildSurfaces, type Corners, type Faces, type Piece } from "./meshes.ts";
export { smoothNormals } from "./normals.ts";
export { cutOutline } from "./outlines.ts";
export { addPlaced, Z_UP } from "./placement.ts";
export { buildCloud } from "./points.ts";
export { recentre } from "./positions.ts";
export { excerpt, isCoordinate, Scanner } from "./scanner.ts";
export { guessUp } from "./upright.ts";
export { type Attribute, groupBy, sequence, weld } from "./weld.ts";
export { gunzipped, isZip, readZip, type ZipEntry } from "./zip.ts";
export { type UvSet, withTangents } from "./tangents.ts";

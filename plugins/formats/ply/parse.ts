import { parse } from "node:path";
import { type AssetData, type AssetMaterial, BacklotError, type LoadContext } from "../../../plugin.ts";
import { readPlyHeader } from "../mesh_tools/kit.ts";
import {
  allocate,
  type Attribute,
  type Budget,
  buildCloud,
  buildMeshes,
  buildSurfaces,
  guessUp,
  isCoordinate,
  materialFor,
  type Piece,
  recentre,
  Scanner,
} from "../mesh_tools/mod.ts";
import { COLORS, findColumns, interleave, NORMALS, POSITIONS, readColors, readValues, UVS } from "./attributes.ts";
import { EDGE_ENDS, INDEX_LISTS, readBody, type Table } from "./body.ts";
import { cornerUvs, faceColors, type Polygons, readPolygons } from "./faces.ts";

const WANTED = new Map([
  ["vertex", [POSITIONS, NORMALS, UVS, COLORS].flat(2)],
  ["face", [...INDEX_LISTS, ...COLORS.flat(), "texcoord", "texnumber"]],
  ["tristrips", INDEX_LISTS],
  ["edge", EDGE_ENDS],
]);

/** Scanners write NaN where they saw nothing. That is an error only in a vertex that is drawn. */
function usedPositions(values: Float32Array, indices: Uint32Array): Attribute {
  const lost = indices.find((vertex) => Number.isNaN(values[3 * vertex]));
  if (lost === undefined) return { values, size: 3, indices };
  throw new BacklotError("INVALID_INPUT", `vertex ${lost} is in use, but its position is not finite`);
}

function readCloud(positions: Float32Array, vertices: Table, budget: Budget): Piece {
  const hasGaps = positions.some(Number.isNaN);
  const keepSeen = (values: Float32Array): Float32Array =>
    hasGaps ? values.filter((_, i) => !Number.isNaN(positions[i])) : values;
  const normals = readValues(vertices, NORMALS, budget);
  const colors = readColors(vertices, budget);
  const seen = keepSeen(positions);
  if (seen.length === 0) throw new BacklotError("INVALID_INPUT", "none of its vertices has a finite position");
  return buildCloud(
    { positions: seen, normals: normals && keepSeen(normals), colors: colors && keepSeen(colors) },
    budget,
  );
}

const isUniform = (colors: Float32Array): boolean => colors.every((value, i) => value === colors[i % 3]);

/** The part of each piece is the number of its texture. */
function readSurfaces(
  positions: Float32Array,
  polygons: Polygons,
  tables: Map<string, Table>,
  textureCount: number,
  budget: Budget,
): Piece[] {
  const vertices = tables.get("vertex")!;
  const faces = tables.get("face");
  const perVertex = (values: Float32Array | undefined): Attribute | undefined =>
    values && { values, size: 3 * values.length / positions.length, indices: polygons.vertices };
  const uvs = cornerUvs(faces, polygons, budget) ?? perVertex(readValues(vertices, UVS, budget));
  uvs?.values.forEach((value, i, values) => values[i] = Number.isFinite(value) ? value : 0);

  // Colours beside a texture stand in for it, or are left over. Of two sets of colours, one is often a mere default.
  const textured = uvs && textureCount > 0;
  const [ofVertices, ofFaces] = textured ? [] : [vertices, faces].map((table) => readColors(table, budget));
  const colors = ofFaces && (!ofVertices || isUniform(ofVertices))
    ? faceColors(ofFaces, polygons, budget)
    : perVertex(ofVertices);

  const parts = allocate(Uint32Array, polygons.sizes.length, budget);
  const [numbers] = textured ? findColumns(faces, [["texnumber"]]) ?? [] : [];
  numbers?.values.forEach((number, face) => parts[face] = number >= 0 && number < textureCount ? number : textureCount);

  const normals = perVertex(readValues(vertices, NORMALS, budget));
  const corners = { positions: usedPositions(positions, polygons.vertices), normals, uvs, colors };
  return buildSurfaces({ corners, sizes: polygons.sizes, parts }, budget);
}

/** The faces if there are any, or else the edges, or else the vertices as points. */
function readMeshes(
  positions: Float32Array,
  tables: Map<string, Table>,
  textureCount: number,
  budget: Budget,
): Piece[] {
  const vertices = tables.get("vertex")!;
  const polygons = readPolygons(tables.get("face"), tables.get("tristrips"), budget);
  if (polygons.sizes.some((size) => size >= 3)) return readSurfaces(positions, polygons, tables, textureCount, budget);
  const ends = findColumns(tables.get("edge"), [EDGE_ENDS]);
  if (!ends) return [readCloud(positions, vertices, budget)];
  const indices = interleave(ends, Uint32Array, budget);
  const colors = readColors(vertices, budget);
  const corners = {
    positions: usedPositions(positions, indices),
    colors: colors && { values: colors, size: 3, indices },
  };
  return buildMeshes(corners, "lines", undefined, budget);
}

function materialOf(piece: Piece, textureCount: number): AssetMaterial {
  const material = materialFor(piece);
  if (piece.part >= textureCount || !piece.mesh.uvs) return material;
  return { ...material, values: { _Smoothness: 0.2 }, textures: { _MainTex: { image: piece.part } } };
}

export async function parsePly(bytes: Uint8Array, context: LoadContext): Promise<AssetData> {
  const text = new Scanner(bytes);
  const header = readPlyHeader(text, context.limits);
  const tables = readBody(bytes, text, header, WANTED, context);
  const axes = findColumns(tables.get("vertex"), POSITIONS);
  if (!axes) throw new BacklotError("INVALID_INPUT", 'it has no vertices with the properties "x", "y" and "z"');
  const coordinates = interleave(axes, Float64Array, context);
  for (let i = 0; i < coordinates.length; i++) {
    if (!isCoordinate(coordinates[i])) coordinates.fill(NaN, i - i % 3, i - i % 3 + 3);
  }
  const { positions, origin } = recentre(coordinates, context);
  // MeshLab writes "<this>" for the file's own name, so that the two can be renamed together.
  const textures = header.textures.map((uri) => uri.replace(/<this>/gi, () => parse(context.name).name));
  const pieces = readMeshes(positions, tables, textures.length, context);
  const [, number] = context.name.match(/(?:^|\/)obj_(\d{6})\.ply$/i) ?? [];
  const bop = number && await (await import("./bop_model.ts")).bopExtras(context, Number(number), textures);
  const meshes = pieces.map(({ mesh }) => mesh);
  return {
    nodes: [{
      position: origin,
      ...bop && { extras: { bop } },
      parts: pieces.map((_, index) => ({ mesh: index, material: index })),
    }],
    meshes,
    up: context.options.guessUp && header.up || await guessUp(meshes, origin, context),
    hasNoUnit: true,
    materials: pieces.map((piece) => materialOf(piece, textures.length)),
    images: textures.map((uri) => ({ name: uri, uri })),
  };
}

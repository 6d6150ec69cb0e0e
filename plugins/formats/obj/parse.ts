import {
  type AssetData,
  type AssetMaterial,
  type AssetNode,
  BacklotError,
  type LoadContext,
  type Vec3,
} from "../../../plugin.ts";
import { Pictures } from "../mesh_tools/kit.ts";
import {
  type Attribute,
  buildCloud,
  buildMeshes,
  buildSurfaces,
  type Corners,
  decodeColors,
  fullColorScale,
  guessUp,
  isColorless,
  materialFor,
  NO_INDEX,
  type NumberList,
  type Piece,
  recentre,
} from "../mesh_tools/mod.ts";
import { Geometry, labelOf, type Part } from "./geometry.ts";
import { opacityOf, toStandard } from "./materials.ts";
import { findDefinitions } from "./libraries.ts";

/** What exporters put after `usemtl` for faces that have no material. */
const NO_MATERIAL = /^(\(null\))?$/;

type NamedPiece = Part & Piece;

/** Linear, and white for a vertex that has none. */
function vertexColors({ colors, positions }: Geometry): Float32Array | undefined {
  // Some programs put a normal in the same place.
  if (colors.length === 0 || colors.view().some((value) => value < 0)) return undefined;
  colors.pad(positions.values.length, NaN);
  const full = fullColorScale(colors.view());
  const values = decodeColors(colors.view().map((value) => Number.isNaN(value) ? full : value), full);
  return isColorless(values) ? undefined : values;
}

function buildPieces(geometry: Geometry, positions: Float32Array, context: LoadContext): NamedPiece[] {
  const { faces, lines, points, parts, normals, uvs } = geometry;
  const colors = vertexColors(geometry);
  if (parts.length === 0) {
    const paired = normals.values.length === positions.length ? normals.values.view().slice() : undefined;
    return [{ object: "", group: "", material: "", ...buildCloud({ positions, colors, normals: paired }, context) }];
  }
  const cornersAt = (indices: Uint32Array): Corners => ({
    positions: { values: positions, size: 3, indices },
    colors: colors && { values: colors, size: 3, indices },
  });
  const ofFaces = ({ values, size }: typeof uvs, indices: NumberList<Uint32Array>): Attribute | undefined => {
    if (values.length === 0 || indices.length === 0) return undefined;
    indices.pad(faces.vertices.length, NO_INDEX);
    return { values: values.view(), size, indices: indices.view() };
  };
  const surfaces = buildSurfaces({
    corners: {
      ...cornersAt(faces.vertices.view()),
      uvs: ofFaces(uvs, faces.uvs),
      normals: ofFaces(normals, faces.normals),
    },
    sizes: faces.sizes.view(),
    smoothing: faces.smoothing.view(),
    parts: faces.parts.view(),
  }, context);
  return [
    ...surfaces,
    ...buildMeshes(cornersAt(lines.vertices.view()), "lines", lines.parts.view(), context),
    ...buildMeshes(cornersAt(points.vertices.view()), "points", points.parts.view(), context),
  ].sort((a, b) => a.part - b.part).map((piece) => ({ ...parts[piece.part], ...piece }));
}

async function readMaterials(
  pieces: NamedPiece[],
  libraries: Set<string>,
  pictures: Pictures,
  context: LoadContext,
): Promise<Map<string, AssetMaterial>> {
  const users = Map.groupBy(pieces, ({ material }) => material);
  const names = [...users.keys()].filter((name) => !NO_MATERIAL.test(labelOf(name)));
  const definitions = await findDefinitions(names, libraries, context);
  // An exporter that has `d` the wrong way round makes everything invisible.
  const inverted = [...definitions.values()].every((definition) => opacityOf(definition) === 0);
  // Colour maps are decoded for their alpha. Once all are open, too many have been refused without that.
  for (const { maps } of definitions.values()) await pictures.open(maps.get("map_kd")?.file);
  const materials = new Map<string, AssetMaterial>();
  for (const [name, definition] of definitions) {
    const meshes = users.get(name)!.map(({ mesh }) => mesh);
    materials.set(name, await toStandard(definition, inverted ? 1 : opacityOf(definition), meshes, pictures));
  }
  return materials;
}

/** Vertex colours take the place of a material's colour, and a texture takes theirs. */
function dress(piece: Piece, named: AssetMaterial | undefined): AssetMaterial {
  const { mesh } = piece;
  if (named?.textures?._MainTex && mesh.uvs) delete mesh.colors;
  const material = materialFor(piece, named);
  if (named && mesh.colors) material.values!._Color = [1, 1, 1, (named.values!._Color as number[])[3]];
  return material;
}

/** A node for each object, with one below it for each of its groups. Groups outside any object are at the top. */
function buildNodes(pieces: NamedPiece[], materials: number[], origin: Vec3): AssetNode[] {
  const nodes: AssetNode[] = [];
  const known = new Map<string, AssetNode>();
  const nodeOf = (object: string, group: string): AssetNode => {
    const key = `${object}\n${group}`;
    if (!known.has(key)) {
      const parent = object && group ? nodeOf(object, "") : undefined;
      const node = { name: group || object, position: parent ? undefined : origin, children: [], parts: [] };
      if (parent) parent.children!.push(nodes.length);
      nodes.push(node);
      known.set(key, node);
    }
    return known.get(key)!;
  };
  pieces.forEach(({ object, group }, mesh) => nodeOf(object, group).parts!.push({ mesh, material: materials[mesh] }));
  return nodes;
}

export async function parseObj(bytes: Uint8Array, context: LoadContext): Promise<AssetData> {
  const geometry = new Geometry(bytes, context);
  if (geometry.positions.count === 0) {
    throw new BacklotError("INVALID_INPUT", 'it has no vertices. An OBJ file is UTF-8 text with a "v" line for each.');
  }
  if (geometry.hasFreeForms) {
    const problem = "its free-form curves and surfaces cannot be drawn. Export them as polygons.";
    if (geometry.parts.length === 0) throw new BacklotError("UNSUPPORTED", problem);
    context.warn(problem);
  }
  const { positions, origin } = recentre(geometry.positions.values.view(), context);
  const pieces = buildPieces(geometry, positions, context);
  if (pieces.length === 0) throw new BacklotError("INVALID_INPUT", "none of its faces has three corners");
  const pictures = new Pictures(context);
  const named = await readMaterials(pieces, geometry.libraries, pictures, context);

  const materials: AssetMaterial[] = [];
  const shared = new Map<string, number>();
  const indices = pieces.map((piece) => {
    const { mesh, oneSided = false, material: name } = piece;
    const material = dress(piece, named.get(name));
    if (mesh.topology === "points") return materials.push(material) - 1;
    const key = JSON.stringify([Boolean(mesh.colors), oneSided, named.has(name) ? [name] : mesh.topology]);
    if (!shared.has(key)) shared.set(key, materials.push(material) - 1);
    return shared.get(key)!;
  });
  const meshes = pieces.map(({ mesh, object, group }) => ({ ...mesh, name: group || object }));
  const nodes = buildNodes(pieces, indices, origin);
  const up = await guessUp(meshes, origin, context);
  return { nodes, meshes, materials, images: pictures.finish(), hasNoUnit: true, up };
}

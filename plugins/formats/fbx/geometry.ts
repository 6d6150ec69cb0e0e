// A mesh's polygons, and the layers that give them normals, coordinates, colours and materials.
import { invalid, quote } from "../../../plugin.ts";
import { finiteFloats, UV_SLOTS, vertexColors } from "../mesh_tools/kit.ts";
import { allocate, type Attribute, type Budget, type Corners, type Faces, NO_INDEX } from "../mesh_tools/mod.ts";
import { child, childrenOf, type FbxRecord, numbersOf, textOf } from "./records.ts";

/** For each corner, its control point and its polygon. */
interface Topology {
  points: Uint32Array;
  polygons: Uint32Array;
  sizes: Uint32Array;
}

/** What the faces of one part wear. */
export interface Dress {
  /** Among the model's materials. */
  material: number;
  /** Before version 7 faces have textures of their own: by the material's property, one of the model's textures. */
  textures: [property: string, index: number][];
}

const TEXTURE_LAYERS = {
  LayerElementTexture: "DiffuseColor",
  LayerElementEmissive_Textures: "EmissiveColor",
  LayerElementSpecularTextures: "SpecularColor",
  LayerElementTransparentTextures: "TransparentColor",
  LayerElementNormalMapTextures: "NormalMap",
  LayerElementBumpTextures: "Bump",
};

/** The last corner of each polygon is stored with its bits flipped. */
function readTopology(record: FbxRecord, budget: Budget): Topology {
  const stored = numbersOf(record, "PolygonVertexIndex");
  const [points, polygons, sizes] = [0, 1, 2].map(() => allocate(Uint32Array, stored.length, budget));
  let count = 0;
  for (let corner = 0; corner < stored.length; corner++) {
    points[corner] = stored[corner] < 0 ? ~stored[corner] : stored[corner];
    sizes[polygons[corner] = count]++;
    if (stored[corner] < 0 || corner === stored.length - 1) count++;
  }
  return { points, polygons, sizes: sizes.subarray(0, count) };
}

/** Which entry of a layer each corner has. */
function entryIn(layer: FbxRecord, { points, polygons }: Topology): (corner: number) => number {
  const mapping = textOf(layer, "MappingInformationType");
  if (mapping === "AllSame") return () => 0;
  if (mapping === "ByPolygon") return (corner) => polygons[corner];
  return /^By(Vert|ControlPoint)/.test(mapping) ? (corner) => points[corner] : (corner) => corner;
}

function readLayer(
  layer: FbxRecord | undefined,
  [valuesName, indexName, size]: [values: string, indices: string, size: number],
  topology: Topology,
  budget: Budget,
): Attribute | undefined {
  const values = finiteFloats(numbersOf(layer, valuesName), budget);
  if (!layer || values.length < size) return undefined;
  const lookUp = textOf(layer, "ReferenceInformationType") === "Direct" ? [] : numbersOf(layer, indexName);
  // Some exporters call a layer "by polygon" that has an entry for each corner.
  const isMislabelled = textOf(layer, "MappingInformationType") === "ByPolygon" &&
    (lookUp.length || values.length / size) === topology.points.length;
  const entryOf = isMislabelled ? (corner: number): number => corner : entryIn(layer, topology);
  const indices = allocate(Uint32Array, topology.points.length, budget);
  for (let corner = 0; corner < indices.length; corner++) {
    const index = lookUp.length > 0 ? lookUp[entryOf(corner)] : entryOf(corner);
    indices[corner] = index >= 0 && index <= values.length / size - 1 ? index : NO_INDEX;
  }
  return { values, size, indices };
}

/** A layer's number for each polygon. */
function perPolygon(layer: FbxRecord, name: string, topology: Topology, budget: Budget): Int32Array {
  const stored = numbersOf(layer, name);
  const entryOf = entryIn(layer, topology);
  const numbers = allocate(Int32Array, topology.sizes.length, budget);
  topology.polygons.forEach((polygon, corner) => numbers[polygon] = stored[entryOf(corner)] ?? stored.at(-1) ?? 0);
  return numbers;
}

function readParts(record: FbxRecord, topology: Topology, budget: Budget): { parts: Uint32Array; dresses: Dress[] } {
  const layer = child(record, "LayerElementMaterial");
  const materials = layer && perPolygon(layer, "Materials", topology, budget);
  const textures = Object.entries(TEXTURE_LAYERS).flatMap(([name, property]) => {
    const layer = child(record, name);
    const isUsed = layer && textOf(layer, "MappingInformationType") !== "NoMappingInformation";
    return isUsed ? [[property, perPolygon(layer, "TextureId", topology, budget)] as const] : [];
  });
  const dresses: Dress[] = [];
  const known = new Map<string | number, number>();
  const parts = topology.sizes.map((_, polygon) => {
    const material = materials?.[polygon] ?? 0;
    const key = textures.length > 0 ? `${material} ${textures.map(([, ids]) => ids[polygon])}` : material;
    return known.getOrInsertComputed(
      key,
      () => dresses.push({ material, textures: textures.map(([property, ids]) => [property, ids[polygon]]) }) - 1,
    );
  });
  return { parts, dresses };
}

/** Groups of faces that are smoothed together, where the file has no normals but says that. */
function readSmoothing(record: FbxRecord, topology: Topology, budget: Budget): Uint32Array | undefined {
  const layer = child(record, "LayerElementSmoothing");
  if (textOf(layer, "MappingInformationType") !== "ByPolygon") return undefined;
  return Uint32Array.from(perPolygon(layer!, "Smoothing", topology, budget));
}

export function readFaces(
  name: string,
  record: FbxRecord,
  budget: Budget,
): { faces: Faces; dresses: Dress[]; uvNames: string[] } {
  const coordinates = numbersOf(record, "Vertices");
  if (coordinates.length % 3) invalid(`${quote(name)} has ${coordinates.length} numbers for its vertices`);
  const topology = readTopology(record, budget);
  const colors = readLayer(child(record, "LayerElementColor"), ["Colors", "ColorIndex", 4], topology, budget);
  const corners: Corners = {
    positions: { values: finiteFloats(coordinates, budget), size: 3, indices: topology.points },
    normals: readLayer(child(record, "LayerElementNormal"), ["Normals", "NormalsIndex", 3], topology, budget),
    colors: colors && vertexColors(colors, budget),
  };
  const uvLayers = childrenOf(record, "LayerElementUV")
    .sort((a, b) => Number(a.values[0]) - Number(b.values[0])).slice(0, UV_SLOTS.length);
  uvLayers.forEach((layer, slot) => corners[UV_SLOTS[slot]] = readLayer(layer, ["UV", "UVIndex", 2], topology, budget));
  const { parts, dresses } = readParts(record, topology, budget);
  const smoothing = readSmoothing(record, topology, budget);
  const faces = { corners, sizes: topology.sizes, parts, smoothing, hasSmoothingMasks: true };
  return { faces, dresses, uvNames: uvLayers.map((layer) => textOf(layer, "Name")) };
}

// One model part, as its XML has it.
import { identity, invalid } from "../../../plugin.ts";
import { type Budget, excerpt, NO_INDEX, NumberList, type ZipEntry } from "../mesh_tools/mod.ts";
import { latticeVisitor } from "./beams.ts";
import { type Attributes, prefixed, type Visitor, visitXml } from "./package.ts";
import { colorOf, indexOf, numberOf, wordsOf } from "./values.ts";

/** A build item or a component. */
export interface Reference {
  objectId: number;
  /** Of the part that has the object, if that is another. */
  path?: string;
  /** Column-major. */
  matrix: number[];
  /** False where a slicer's user has switched it off. */
  isPrintable: boolean;
}

export interface Triangles {
  coordinates: NumberList<Float64Array>;
  corners: NumberList<Uint32Array>;
  /** For each triangle up to the last that has any: a property group, and an index into it for each corner. */
  properties: NumberList<Uint32Array>;
  /** A slicer's painting, by triangle. */
  paint: Map<number, string>;
}

export interface ModelObject {
  id: number;
  name?: string;
  /** The property of triangles that have none. */
  group: number;
  index: number;
  triangles?: Triangles;
  components: Reference[];
}

/** Any other resource, such as a group of colours. */
export interface Resource {
  kind: string;
  attributes: Attributes;
  entries: Attributes[];
  /** In place of `entries`, where a scan has millions: `width` numbers for each. */
  numbers: NumberList<Float64Array>;
  width: number;
}

export interface ModelDocument {
  part: ZipEntry;
  /** In one unit. */
  metres: number;
  objects: Map<number, ModelObject>;
  resources: Map<number, Resource>;
  build: Reference[];
  /** What it has that is not drawn. */
  omitted: Set<string>;
}

/** The draft of 2013 has no groups, and names single colours and materials. Its ids are indices into this group. */
export const DRAFT_GROUP = NO_INDEX - 1;

const METRES = new Map(
  Object.entries({ micron: 1e-6, millimeter: 1e-3, centimeter: 0.01, inch: 0.0254, foot: 0.3048, meter: 1 }),
);
const OMITTED = new Map(Object.entries({
  clippingmesh: "the clipping of beam lattices",
  displacementmesh: "displacement",
  booleanshape: "boolean operations",
  slicestack: "slices",
  levelset: "implicit surfaces",
  volumedata: "volumetric data",
}));
/** About what an element takes once it is held as an object. */
const ELEMENT_BYTES = 256;
const MOST_LAYERS = 16;

/** Some writers put -1 or nothing for a property that is not set. */
const optionalIndex = (text: string | undefined, what: string, otherwise: number): number =>
  !text || text === "-1" ? otherwise : indexOf(text, what);

function referenceOf(attributes: Attributes): Reference {
  const values = wordsOf(attributes.transform).map((word) => numberOf(word, "a value of a transform"));
  if (values.length !== 0 && values.length !== 12) invalid(`a transform has ${values.length} values, and needs 12`);
  const matrix = identity();
  values.forEach((value, i) => matrix[i + Math.floor(i / 3)] = value);
  const isPrintable = attributes.printable !== "0" && attributes.printable !== "false";
  return {
    objectId: indexOf(attributes.objectid, "objectid"),
    path: prefixed(attributes, "path"),
    matrix,
    isPrintable,
  };
}

/** What a triangle or an object of the draft has, in today's attributes. A triangle may list a colour for each corner. */
function draftProperties({ colorid, materialid }: Attributes): Attributes | undefined {
  const ids = [colorid, materialid].find((text) => text && text !== "-1");
  if (!ids) return undefined;
  const [p1, p2, p3] = ids.split(",", 3);
  return { pid: `${DRAFT_GROUP}`, pindex: p1, p1, p2, p3 };
}

function meshVisitor(object: ModelObject, omit: (name: string) => void, budget: Budget): Visitor {
  const { coordinates, corners, properties, paint } = object.triangles = {
    coordinates: new NumberList(Float64Array, budget),
    corners: new NumberList(Uint32Array, budget),
    properties: new NumberList(Uint32Array, budget),
    paint: new Map<number, string>(),
  };
  const vertex: Visitor = (name, { x, y, z }) => {
    if (name !== "vertex") return;
    coordinates.push(numberOf(x, "x"));
    coordinates.push(numberOf(y, "y"));
    coordinates.push(numberOf(z, "z"));
  };
  const triangle: Visitor = (name, attributes) => {
    if (name !== "triangle") return;
    const { v1, v2, v3 } = attributes;
    const place = corners.length / 3;
    for (const text of [v1, v2, v3]) {
      const index = indexOf(text, "a triangle's vertex");
      const count = coordinates.length / 3;
      corners.push(index < count ? index : invalid(`a triangle has vertex ${index}, but its mesh has ${count}`));
    }
    const painted = attributes.paint_color || attributes["slic3rpe:mmu_segmentation"];
    if (painted) paint.set(place, painted);
    const { pid, p1, p2, p3 } = draftProperties(attributes) ?? attributes;
    if (!p1) return;
    const first = optionalIndex(p1, "p1", NO_INDEX);
    properties.pad(4 * place, NO_INDEX);
    properties.push(optionalIndex(pid, "pid", object.group));
    for (const index of [first, optionalIndex(p2, "p2", first), optionalIndex(p3, "p3", first)]) properties.push(index);
  };
  return (name, attributes) => {
    if (name === "vertices") return vertex;
    if (name === "triangles") return triangle;
    if (name !== "beamlattice") return omit(name);
    if ((attributes.clippingmode ?? attributes.clipping ?? "none") !== "none") omit("clippingmesh");
    return latticeVisitor({ coordinates, corners }, attributes);
  };
}

/** How many numbers each entry of a group comes to, and what they are. */
function packingOf(kind: string, { pids }: Attributes): [number, (entry: Attributes) => readonly number[]] | undefined {
  if (kind === "colorgroup") return [4, ({ color }) => colorOf(color)];
  if (kind === "texture2dgroup") return [2, ({ u, v }) => [numberOf(u, "u"), numberOf(v, "v")]];
  if (kind !== "multiproperties") return undefined;
  const layers = wordsOf(pids);
  if (layers.length > MOST_LAYERS) invalid(`multiproperties have over ${MOST_LAYERS} layers`);
  const indicesOf = (words: string[]): number[] => layers.map((_, place) => indexOf(words[place] ?? "0", "pindices"));
  return [layers.length, ({ pindices }) => indicesOf(wordsOf(pindices))];
}

export function readDocument(part: ZipEntry, geometry: Budget, structure: Budget): ModelDocument {
  const document: ModelDocument = {
    part,
    metres: 1e-3,
    objects: new Map(),
    resources: new Map(),
    build: [],
    omitted: new Set(),
  };
  const omit = (name: string): void => {
    if (OMITTED.has(name)) document.omitted.add(OMITTED.get(name)!);
  };
  const keep = <Item>(list: Item[], item: Item): void => {
    structure.reserve(ELEMENT_BYTES);
    list.push(item);
  };
  const references = (wanted: string, list: Reference[]): Visitor => (name, attributes) => {
    if (name === wanted) keep(list, referenceOf(attributes));
  };
  const shapeOf = (object: ModelObject): Visitor => (name, attributes) => {
    omit(name);
    if (name === "mesh" || name === "displacementmesh") return meshVisitor(object, omit, geometry);
    if (name === "components") return references("component", object.components);
    if (name !== "booleanshape") return;
    keep(object.components, referenceOf(attributes));
    if ((attributes.operation ?? "union") === "union") return references("boolean", object.components);
  };
  const resource: Visitor = (kind, attributes) => {
    if (attributes.id === undefined || kind === "slicestack") return omit(kind);
    const { name } = attributes;
    const { pid, pindex } = draftProperties(attributes) ?? attributes;
    const id = indexOf(attributes.id, "id");
    structure.reserve(8 * ELEMENT_BYTES);
    if (kind === "object") {
      const group = optionalIndex(pid, "pid", NO_INDEX);
      const index = optionalIndex(pindex, "pindex", 0);
      return shapeOf(document.objects.set(id, { id, name, group, index, components: [] }).get(id)!);
    }
    omit(kind);
    const entries: Attributes[] = [];
    const numbers = new NumberList(Float64Array, geometry);
    const [width, numbersOf] = packingOf(kind, attributes) ?? [0];
    document.resources.set(id, { kind, attributes, entries, numbers, width });
    return (_, entry) => numbersOf ? numbersOf(entry).forEach((value) => numbers.push(value)) : keep(entries, entry);
  };
  visitXml(part, (name, { unit = "millimeter" }) => {
    if (name !== "model") invalid("it is not a 3MF model");
    document.metres = METRES.get(unit.toLowerCase()) ?? invalid(`${excerpt(unit)} is not one of 3MF's units`);
    return (name) =>
      name === "resources" ? resource : name === "build" ? references("item", document.build) : undefined;
  });
  return document;
}

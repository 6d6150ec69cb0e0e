// A small file can ask for a great deal, since nodes share meshes and skins, and primitives and channels share
// accessors. All of it is added up from the JSON, so that a file is refused before any of it is built.
import { Accessor, type GLTF } from "@gltf-transform/core";
import { checkLimit, type Limits } from "../../../plugin.ts";
import { pointerOf, reachIn, splitPointer } from "./animations.ts";
import { at, type Gltf, INSTANCING, LIGHT_OF_NODE, LIGHTS, MAPPINGS } from "./json.ts";

/** What each takes besides its arrays, in bytes on all threads together. */
const LISTED = { accessors: 2048, bufferViews: 3072, materials: 3072, images: 4096, animations: 1024, skins: 256 };
const EACH = { primitive: 8192, target: 512, copiedNode: 2048, joint: 1024, track: 2048, entry: 64, letter: 6 };
/** A morph target takes four floats a vertex for each attribute that any target of its mesh moves. */
const MORPH_BYTES = 16;
const FIRST_STRIP_OR_FAN = 5;

const sum = <Item>(items: readonly Item[] = [], measure: (item: Item, index: number) => number): number =>
  items.reduce((total, item, index) => total + measure(item, index), 0);

/** What meshopt data unpacks to. */
const unpacked = ({ extensions = {} }: GLTF.IBufferView): number =>
  sum(
    Object.values(extensions),
    (packed) => Math.max(0, at<number>(packed, "count")! * at<number>(packed, "byteStride")!) || 0,
  );

/** Zero for an accessor that its buffer view cannot hold, which is refused as damaged before it is read. */
function countOf({ accessors, bufferViews }: Gltf, index: number | undefined): number {
  const { count = 0, bufferView } = accessors?.[index!] ?? {};
  const view = bufferViews?.[bufferView!];
  return view && count > view.byteLength && count > unpacked(view) ? 0 : count;
}

/** As floats. */
function bytesOf(json: Gltf, index: number | undefined): number {
  const count = countOf(json, index);
  return count && 4 * count * Accessor.getElementSize(json.accessors![index!].type);
}

function primitiveBytes(json: Gltf, { attributes = {}, indices, mode = 0, targets = [] }: GLTF.IMeshPrimitive): number {
  const vertices = countOf(json, attributes.POSITION);
  const corners = indices === undefined ? vertices : countOf(json, indices);
  const morphed = new Set(targets.flatMap(Object.keys)).size;
  return EACH.primitive + sum(Object.values(attributes), (index) => bytesOf(json, index)) +
    4 * corners * (mode >= FIRST_STRIP_OR_FAN ? 3 : 1) +
    targets.length * (EACH.target + MORPH_BYTES * vertices * morphed);
}

/** Goes by lengths alone, so that it can come before any item is looked at. Gives the bytes that it counted. */
export function checkLists(json: Gltf, limits: Limits): number {
  const lengthOf = (list: unknown): number => Array.isArray(list) ? list.length : 0;
  const bytes = sum(Object.entries(LISTED), ([list, bytes]) => bytes * lengthOf(at(json, list)));
  checkLimit(limits, "geometryBytes", bytes);
  return bytes;
}

/** Adds up a measure over the nodes, each as many times as it is in the tree. */
type OverNodes = (measure: (node: GLTF.INode) => number) => number;

function checkCounts(json: Gltf, overNodes: OverNodes, limits: Limits): void {
  const partsOf = ({ mesh }: GLTF.INode): number => json.meshes?.[mesh!]?.primitives.length ?? 0;
  const instancesOf = (node: GLTF.INode): number =>
    Object.values(at<Record<string, number>>(node, INSTANCING) ?? {}).reduce(
      (most, index) => Math.max(most, countOf(json, index)),
      0,
    );
  checkLimit(limits, "nodes", overNodes(() => 1));
  checkLimit(limits, "parts", overNodes(partsOf));
  checkLimit(
    limits,
    "instances",
    overNodes((node) => node.mesh === undefined ? 0 : Math.max(1, partsOf(node)) * instancesOf(node)),
  );
}

/** A channel makes a track for each node that it reaches, and the keyframes of each are checked anew. */
function measureAnimations(json: Gltf, appearances: Float64Array): { tracks: number; keyframeBytes: number } {
  const reach = reachIn(json);
  const reached = new Map<string, number>();
  let tracks = 0;
  let keyframeBytes = 0;
  for (const { channels, samplers } of json.animations ?? []) {
    for (const { sampler, target } of channels) {
      const { input, output } = samplers?.[sampler] ?? {};
      const { list, index } = splitPointer(pointerOf(target) ?? "");
      const count = reached.getOrInsertComputed(
        `${list} ${index}`,
        () => sum(reach(list, index), (node) => appearances[node] ?? 1) || 1,
      );
      tracks += count;
      keyframeBytes += count * (bytesOf(json, input) + bytesOf(json, output));
    }
  }
  return { tracks, keyframeBytes };
}

/** Each node has its own joints, morph weights and variants, and each thread its own copy of every name. */
function nodeBytes(json: Gltf, overNodes: OverNodes): number {
  const { meshes = [], skins, cameras } = json;
  const entriesOf = (primitive: GLTF.IMeshPrimitive): number =>
    (primitive.targets?.length ?? 0) +
    sum(at<{ variants: number[] }[]>(primitive, MAPPINGS), ({ variants }) => variants.length);
  const entries = meshes.map(({ primitives }) => sum(primitives, entriesOf));
  const nameBytes = (named?: { name?: string }): number => EACH.letter * (named?.name?.length ?? 0);
  const lights = at<object[]>(json, LIGHTS);
  const ownBytes = (node: GLTF.INode): number =>
    EACH.joint * (skins?.[node.skin!]?.joints.length ?? 0) + EACH.entry * (entries[node.mesh!] ?? 0) +
    sum([node, cameras?.[node.camera!], lights?.[at<number>(node, LIGHT_OF_NODE)!]], nameBytes);
  const copies = overNodes(() => 1) - (json.nodes?.length ?? 0);
  return EACH.copiedNode * copies + overNodes(ownBytes) +
    sum(meshes, (mesh) => mesh.primitives.length * nameBytes(mesh));
}

function meshBytes(json: Gltf): number {
  const drawn = [...new Set(json.nodes?.map(({ mesh }) => json.meshes?.[mesh!]))].flatMap((mesh) =>
    mesh?.primitives ?? []
  );
  return sum(json.bufferViews, unpacked) + sum(json.accessors, (_, index) => bytesOf(json, index)) +
    sum(drawn, (primitive) => primitiveBytes(json, primitive));
}

/** `appearances` says how many times each node is in the tree. */
export function checkDemands(json: Gltf, appearances: Float64Array, limits: Limits): void {
  const overNodes: OverNodes = (measure) => sum(json.nodes, (node, index) => appearances[index] * measure(node));
  checkCounts(json, overNodes, limits);
  const { tracks, keyframeBytes } = measureAnimations(json, appearances);
  checkLimit(limits, "structureBytes", EACH.track * tracks + nodeBytes(json, overNodes));
  checkLimit(limits, "geometryBytes", checkLists(json, limits) + keyframeBytes + meshBytes(json));
  // The loader takes a copy of each embedded picture's file, and many may name one buffer view.
  const fileBytes = ({ bufferView }: GLTF.IImage): number => json.bufferViews?.[bufferView!]?.byteLength ?? 0;
  checkLimit(limits, "fileBytes", sum(json.images, fileBytes));
}

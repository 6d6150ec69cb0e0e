// Reads USDC, the "crate" format: tables of tokens, fields and paths, and a spec that ties each path to its fields.
import { BacklotError, checkLimit } from "../../../../plugin.ts";
import type { Context } from "../context.ts";
import { BinaryValues, entry, type Handle, readHandle } from "./binary_values.ts";
import { Cursor, damaged } from "./cursor.ts";
import {
  type Arc,
  isNumbers,
  type LayerData,
  PrimSpec,
  type PropertySpec,
  SPEC_BYTES,
  UNREAD_FIELDS,
} from "./specs.ts";

const MAGIC = "PXR-USDC";
/** Tables have been packed since 0.4.0, of 2017. */
const OLDEST_VERSION = 4;
const END_OF_FIELDS = -1;
/** The jumps that say a path has children alone, and that it has neither children nor a later sibling. */
const ONLY_CHILDREN = -1;
const LAST_LEAF = -2;
const ARC_FIELDS = new Map<string, Arc>([
  ["inheritPaths", "inherits"],
  ["references", "references"],
  ["payload", "payload"],
  ["specializes", "specializes"],
]);
const METADATA = new Set([
  ...["upAxis", "metersPerUnit", "defaultPrim", "active", "instanceable"],
  ...["startTimeCode", "endTimeCode", "timeCodesPerSecond", "framesPerSecond"],
  ...["interpolation", "elementSize", "bindMaterialAs", "colorSpace", "weight"],
]);
/** No real spec has nearly this many. */
const MOST_FIELDS = 256;

/** What a path names. Paths below a property, to its targets, name nothing. */
type Owner = PrimSpec | PropertySpec | undefined;

const decode = (bytes: Uint8Array): string => new TextDecoder().decode(bytes);

export const isBinary = (bytes: Uint8Array): boolean => decode(bytes.subarray(0, MAGIC.length)) === MAGIC;

/** Fills in the text of each path, and gives what each names. The tree is stored depth first. */
function readPaths(cursor: Cursor, values: BinaryValues, root: PrimSpec, { limits, spend }: Context): Owner[] {
  const total = cursor.int64();
  const count = cursor.int64();
  if (total < count) damaged("it has more paths than it says");
  if (count < 0) damaged("a size is negative");
  spend(SPEC_BYTES.property * total);
  const [indices, elements, jumps] = [0, 1, 2].map(() => cursor.packedIntegers(count));
  const owners: Owner[] = [];
  /** The parent of the next path is last. One with no later sibling ends with its last child. */
  const open: { path: string; owner: Owner; hasSibling: boolean }[] = [];
  for (let i = 0; i < count; i++) {
    let path = "/";
    let owner: Owner = root;
    if (i > 0) {
      const parent = open.at(-1) ?? damaged("its paths do not make a tree");
      const name = entry(values.tokens, Math.abs(elements[i]));
      const isProperty = elements[i] < 0;
      const isVariant = name.startsWith("{");
      path = parent.path + (isProperty ? "." : isVariant || parent.path === "/" ? "" : "/") + name;
      if (!(parent.owner instanceof PrimSpec)) owner = undefined;
      else if (isProperty) owner = parent.owner.property(name);
      else owner = isVariant ? parent.owner.variant(name) : parent.owner.child(name);
      if (!isProperty) spend(SPEC_BYTES.prim);
    }
    if (indices[i] < 0 || indices[i] >= total) damaged("a path has no place");
    values.paths[indices[i]] = path;
    owners[indices[i]] = owner;
    if (jumps[i] > 0 || jumps[i] === ONLY_CHILDREN) {
      checkLimit(limits, "depth", open.push({ path, owner, hasSibling: jumps[i] > 0 }) - 1);
    } else if (jumps[i] === LAST_LEAF) { while (open.pop()?.hasSibling === false); }
  }
  return owners;
}

function setPrimField(prim: PrimSpec, name: string, handle: Handle, values: BinaryValues): void {
  if (ARC_FIELDS.has(name)) (prim.arcs ??= {})[ARC_FIELDS.get(name)!] = values.links(handle);
  else if (name === "specifier") prim.specifier = String(values.value(handle));
  else if (name === "typeName") prim.type = String(values.value(handle));
  else if (name === "variantSetNames") prim.variantSetNames = values.names(handle);
  else if (name === "variantSelection") prim.selections = values.selections(handle);
  else if (name === "inactiveIds") prim.inactiveIds = values.ids(handle);
  else if (name === "primChildren") {
    const order = values.value(handle);
    if (!Array.isArray(order) || order.length !== prim.children.size) return;
    prim.children = new Map(order.map((child) => [child, prim.child(child)]));
  } else if (METADATA.has(name) || name.startsWith("subLayer")) prim.metadata.set(name, values.value(handle) ?? null);
}

function setPropertyField(property: PropertySpec, name: string, handle: Handle, values: BinaryValues): void {
  if (name === "default") property.value = () => values.value(handle);
  else if (name === "timeSamples") property.samples = () => values.samples(handle);
  else if (name === "typeName") property.type = String(values.value(handle)).replace("[]", "");
  else if (name === "targetPaths" || name === "connectionPaths") property.targets = values.names(handle);
  else if (METADATA.has(name)) (property.metadata ??= new Map()).set(name, values.value(handle) ?? null);
}

function sublayersOf({ metadata }: PrimSpec): LayerData["sublayers"] {
  const assets = metadata.get("subLayers");
  const timing = metadata.get("subLayerOffsets");
  return (Array.isArray(assets) ? assets : []).map((asset, i) => {
    const [offset = 0, scale = 1] = isNumbers(timing) ? timing.subarray(2 * i, 2 * i + 2) : [];
    return { asset, path: "", offset, scale };
  });
}

export function readBinary(bytes: Uint8Array, context: Context): LayerData {
  const file = new Cursor(bytes, context, MAGIC.length);
  const [major, minor, patch] = file.bytes(8);
  if (major !== 0 || minor < OLDEST_VERSION) {
    const problem = `version ${major}.${minor}.${patch} of the binary format is not read`;
    throw new BacklotError("UNSUPPORTED", `${problem}. Save it again, or as .usda.`);
  }
  const contents = file.from(file.int64());
  const starts = new Map(contents.list(() => {
    const [name, start] = [decode(contents.bytes(16)).split("\0")[0], contents.int64(), contents.int64()];
    return [name, start];
  }));
  const section = (name: string): Cursor => file.from(starts.get(name) ?? damaged(`it has no ${name} section`));
  const values = new BinaryValues(file, minor, context);
  const root = new PrimSpec();
  const unread = new Set<string>();

  let cursor = section("TOKENS");
  const tokenCount = cursor.int64();
  const size = cursor.int64();
  if (size < tokenCount || tokenCount < 0) damaged("it has more tokens than room for them");
  context.spend(2 * size + SPEC_BYTES.item * tokenCount);
  values.tokens = decode(cursor.inflate(size)).split("\0", tokenCount);
  cursor = section("STRINGS");
  values.strings = cursor.array(Uint32Array, cursor.int64());
  cursor = section("FIELDS");
  const names = cursor.packedIntegers(cursor.int64());
  const handles = new Cursor(cursor.inflate(8 * names.length), context);
  cursor = section("FIELDSETS");
  const fieldSets = cursor.packedIntegers(cursor.int64());
  const owners = readPaths(section("PATHS"), values, root, context);

  cursor = section("SPECS");
  const count = cursor.int64();
  if (count > owners.length) damaged("it has more specs than paths");
  const paths = cursor.packedIntegers(count);
  const firstFields = cursor.packedIntegers(count);
  firstFields.forEach((first: number, spec: number) => {
    const owner = owners[paths[spec]];
    for (let at = first; owner && entry(fieldSets, at) !== END_OF_FIELDS; at++) {
      if (at - first > MOST_FIELDS) damaged("a list of fields does not end");
      const name = entry(values.tokens, entry(names, fieldSets[at]));
      handles.at = 8 * fieldSets[at];
      if (UNREAD_FIELDS.has(name)) unread.add(UNREAD_FIELDS.get(name)!);
      else if (owner instanceof PrimSpec) setPrimField(owner, name, readHandle(handles), values);
      else setPropertyField(owner, name, readHandle(handles), values);
    }
  });
  return { root, sublayers: sublayersOf(root), unread };
}

// What one file says, whether it is text or binary, before any other file has had its say.

/** Every number, vector, matrix and array of them is flat. Quaternions are x, y, z, w. */
export type Numbers = Float32Array | Float64Array | Int32Array;

/** Null blocks what weaker layers say. */
export type Value = Numbers | string | string[] | null;

/** A sublayer, a reference, a payload or a class. */
export interface Link {
  /** Empty within one stack of layers. */
  asset: string;
  /** Empty for the default prim. */
  path: string;
  /** In the time codes of the layer that has the link. */
  offset: number;
  scale: number;
}

export const LIST_EDITS = ["explicit", "add", "prepend", "append", "delete", "reorder"] as const;

/** How a layer changes the list that weaker layers made. */
export type ListEdit<Item> = Partial<Record<(typeof LIST_EDITS)[number], Item[]>>;

export interface Samples {
  /** Time codes, ascending. */
  times: ArrayLike<number>;
  at(index: number): Value | undefined;
}

export interface PropertySpec {
  type?: string;
  /** A binary file's values are unpacked only if they are asked for. */
  value?(): Value | undefined;
  samples?(): Samples;
  /** A relationship's targets, or an attribute's connections. */
  targets?: ListEdit<string>;
  metadata?: Map<string, Value>;
}

export const ARCS = ["inherits", "references", "payload", "specializes"] as const;
export type Arc = (typeof ARCS)[number];

export class PrimSpec {
  specifier = "over";
  type = "";
  readonly metadata = new Map<string, Value>();
  readonly properties = new Map<string, PropertySpec>();
  children = new Map<string, PrimSpec>();
  arcs?: Partial<Record<Arc, ListEdit<Link>>>;
  inactiveIds?: ListEdit<number>;
  variantSetNames?: ListEdit<string>;
  /** The variant that is chosen, by set. */
  selections?: Map<string, string>;
  /** By `variantKey`. */
  variants?: Map<string, PrimSpec>;

  child(name: string): PrimSpec {
    return this.children.getOrInsertComputed(name, () => new PrimSpec());
  }

  variant(key: string): PrimSpec {
    return (this.variants ??= new Map()).getOrInsertComputed(key, () => new PrimSpec());
  }

  property(name: string): PropertySpec {
    return this.properties.getOrInsertComputed(name, () => ({}));
  }
}

export interface LayerData {
  /** Holds the top prims, and the layer's own metadata. */
  root: PrimSpec;
  sublayers: Link[];
  /** What it uses that is not read, as the subject of a warning. */
  unread: Set<string>;
}

/** Roughly what a spec takes, in bytes. */
export const SPEC_BYTES = { prim: 700, property: 300, item: 100 };

/** The fields that bear on the picture and are not read. */
export const UNREAD_FIELDS: ReadonlyMap<string, string> = new Map([
  ["clips", "value clips"],
  ["relocates", "relocates"],
  ["layerRelocates", "relocates"],
  ["spline", "animation splines"],
]);

/** Metadata that marks a shader from a MaterialX document, whose inputs other layers set on its material. */
export const READS_INTERFACE = "materialx:readsInterface";

export const variantKey = (set: string, variant: string): string => `{${set}=${variant}}`;

export const isNumbers = (value: unknown): value is Numbers => ArrayBuffer.isView(value);

/** The list that some edits make. They are given strongest first. */
export function applyEdits<Item>(edits: ListEdit<Item>[], keyOf: (item: Item) => unknown = (item) => item): Item[] {
  return edits.reduceRight((weaker: Item[], edit) => {
    const { add = [], prepend = [], append = [], delete: removed = [] } = edit;
    const leaving = new Set([...removed, ...append].map(keyOf));
    const all = edit.explicit ??
      [...prepend, ...weaker.filter((item) => !leaving.has(keyOf(item))), ...add, ...append];
    return [...new Map(all.map((item) => [keyOf(item), item])).values()];
  }, []);
}

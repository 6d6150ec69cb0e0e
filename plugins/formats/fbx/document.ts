// The objects of a file, with their properties and the links between them.
import { child, childrenOf, type FbxRecord, numberFrom, textOf, type Value } from "./records.ts";

type Properties = Map<string, Value[]>;

/** A link to or from another object, or one of its properties. */
export interface Link {
  object: FbxObject;
  property: string;
}

/** Programs differ in the case of the same property's name. */
function propertiesOf(record: FbxRecord | undefined): Properties {
  const modern = child(record, "Properties70");
  const old = child(record, "Properties60");
  const entries = (modern ?? old)?.children ?? [];
  return new Map(entries.map(({ values }) => [String(values[0]).toLowerCase(), values.slice(modern ? 4 : 3)]));
}

export class FbxObject {
  /** What is linked to it, in the file's order. */
  readonly inputs: Link[] = [];
  /** What it is linked to. */
  readonly outputs: Link[] = [];
  readonly own: Properties;

  /** `kind` is such as "Model" or "Deformer", and `type` such as "Mesh" or "Skin". */
  constructor(
    readonly kind: string,
    readonly name: string,
    readonly type: string,
    readonly record: FbxRecord,
    readonly template: Properties = new Map(),
  ) {
    this.own = propertiesOf(record);
  }

  get(property: string): Value[] | undefined {
    return this.own.get(property.toLowerCase()) ?? this.template.get(property.toLowerCase());
  }

  /** As many numbers as `usual` has, which stands in for any that is missing or not finite. */
  numbers(property: string, usual: readonly number[]): number[] {
    const values = this.get(property);
    return usual.map((fallback, i) =>
      Number.isFinite(Math.fround(numberFrom(values?.[i]))) ? Number(values![i]) : fallback
    );
  }

  number(property: string, usual: number): number {
    return this.numbers(property, [usual])[0];
  }

  /** The objects of a kind that are linked to it as a whole. */
  linked(kind: string, type?: string): FbxObject[] {
    return this.inputs
      .filter(({ object, property }) => !property && object.kind === kind && (!type || object.type === type))
      .map(({ object }) => object);
  }

  link(input: FbxObject, property = ""): void {
    this.inputs.push({ object: input, property });
    input.outputs.push({ object: this, property });
  }
}

export interface FbxDocument {
  root: FbxRecord;
  version: number;
  /** The exporter and the program, as the file names them. */
  creator: string;
  settings: FbxObject;
  objects: FbxObject[];
}

/** "Model::arm" is named "arm". */
export const nameOf = (value: Value | undefined): string =>
  typeof value === "string" ? value.replace(/^\w*::/, "") : "";

export function readDocument(root: FbxRecord): FbxDocument {
  const header = child(root, "FBXHeaderExtension");
  const listed = child(root, "Objects");
  const version = numberFrom(child(header, "FBXVersion")?.values[0]) || Number(root.values[0]);
  const templates = new Map(
    childrenOf(child(root, "Definitions"), "ObjectType").map((type) => [
      type.values[0],
      propertiesOf(child(type, "PropertyTemplate")),
    ]),
  );
  // Before version 7, an object's name is its id.
  const byId = new Map<Value, FbxObject>();
  const objects = (listed?.children ?? []).map((record) => {
    const [name, type = ""] = record.values.slice(typeof record.values[0] === "string" ? 0 : 1);
    const object = new FbxObject(record.name, nameOf(name), String(type), record, templates.get(record.name));
    byId.getOrInsert(record.values[0], object);
    return object;
  });
  for (const { values: [kind, from, to, property] } of child(root, "Connections")?.children ?? []) {
    const input = byId.get(from);
    const output = byId.get(to);
    if (input && output && (kind === "OO" || kind === "OP")) output.link(input, kind === "OP" ? String(property) : "");
  }
  const info = propertiesOf(child(header, "SceneInfo") ?? child(listed, "SceneInfo"));
  const creator = `${textOf(header, "Creator")} ${textOf(root, "Creator")} ${
    info.get("original|applicationname") ?? ""
  }`;
  const settings = child(root, "GlobalSettings") ?? child(listed, "GlobalSettings") ?? root;
  return { root, version, creator, objects, settings: new FbxObject("GlobalSettings", "", "", settings) };
}

// The schema of scenes, and from it their types in TypeScript and Python.
import { sceneJsonSchema } from "../plugins/staging/scene/file/schema.ts";
import { lookJsonSchemas } from "../src/job/schema.ts";
import type { Options } from "../src/plugin/options.ts";

/** As much of JSON Schema as zod writes for a scene. */
interface Schema {
  $ref?: string;
  $defs?: Record<string, Schema>;
  description?: string;
  type?: string;
  const?: unknown;
  enum?: unknown[];
  anyOf?: Schema[];
  oneOf?: Schema[];
  allOf?: Schema[];
  items?: Schema;
  prefixItems?: Schema[];
  properties?: Record<string, Schema>;
  required?: string[];
  additionalProperties?: Schema | boolean;
}

/** How a language writes each kind of type. */
interface Language {
  primitives: Record<string, string>;
  unknown: string;
  /** What a program may give where a file has a path or a list. */
  inline: Record<string, string>;
  literal(values: unknown[]): string;
  list(item: string): string;
  tuple(items: string[]): string;
  record(value: string): string;
}

const TYPESCRIPT: Language = {
  primitives: { string: "string", number: "number", integer: "number", boolean: "boolean", null: "null" },
  unknown: "unknown",
  inline: { File: "string | URL | InMemory", Numbers: "string | URL | InlineArray | SceneRows" },
  literal: (values) => values.map((value) => JSON.stringify(value)).join(" | "),
  list: (item) => `ReadonlyArray<${item}>`,
  // A list that is written apart from its scene is no tuple to TypeScript.
  tuple: (items) => `ReadonlyArray<${[...new Set(items)].join(" | ")}>`,
  record: (value) => `Readonly<Record<string, ${value}>>`,
};

const PYTHON: Language = {
  primitives: { string: "str", number: "float", integer: "int", boolean: "bool", null: "None" },
  unknown: "object",
  inline: {
    File: "str | PathLike[str] | bytes | bytearray | memoryview | NDArray[Any] | Mapping[str, object]",
    Numbers: "str | PathLike[str] | ArrayLike",
    Rows: "ArrayLike",
  },
  literal: (values) => `Literal[${values.map((value) => JSON.stringify(value)).join(", ")}]`,
  list: (item) => item === "float" ? "Sequence[float] | NDArray[Any]" : `Sequence[${item}]`,
  tuple: (items) => PYTHON.list([...new Set(items)].join(" | ")),
  record: (value) => `Mapping[str, ${value}]`,
};

const nameOf = (id: string): string => /^Scene|Object$/.test(id) ? id : `Scene${id}`;

/** `objects` collects those that have no name of their own. */
function typeOf(schema: Schema, language: Language, place: string, objects: Map<string, Schema>): string {
  const inner = (each: Schema): string => typeOf(each, language, place, objects);
  const { $ref, anyOf, oneOf, allOf, items, prefixItems, properties, additionalProperties, type } = schema;
  const choices = anyOf ?? oneOf ?? allOf;
  if ($ref) return nameOf($ref.split("/").at(-1)!);
  if (choices) return [...new Set(choices.map(inner))].join(" | ");
  if ("const" in schema || schema.enum) return language.literal(schema.enum ?? [schema.const]);
  if (prefixItems) return language.tuple(prefixItems.map(inner));
  if (type === "array") return language.list(inner(items!));
  if (properties) {
    objects.set(place, schema);
    return place;
  }
  if (type === "object") return language.record(inner(additionalProperties as Schema));
  return language.primitives[type!] ?? language.unknown;
}

interface Declared {
  name: string;
  description?: string;
  alias?: string;
  fields?: { key: string; type: string; isRequired: boolean; description?: string }[];
}

function declarationsOf(root: Schema, language: Language): Declared[] {
  const named = new Map([
    ["SceneDescription", root],
    ...Object.entries(root.$defs!).map(([id, each]): [string, Schema] => [nameOf(id), each]),
  ]);
  const declared: Declared[] = [];
  for (const [name, schema] of named) {
    const { description, properties, required = [] } = schema;
    const fields = properties && Object.entries(properties).map(([key, field]) => {
      const place = name.replace(/Object$/, "") + key[0].toUpperCase() + key.slice(1);
      return {
        key,
        type: typeOf(field, language, place, named),
        isRequired: required.includes(key),
        description: field.description,
      };
    });
    const alias = fields
      ? undefined
      : language.inline[name.replace(/^Scene/, "")] ?? typeOf(schema, language, name, named);
    declared.push({ name, description, fields, alias });
  }
  return declared;
}

const wordsOf = (name: string): string => name.replace(/(?<=[a-z])[A-Z]/g, (letter) => ` ${letter.toLowerCase()}`);

function typeScriptOf(root: Schema): string {
  const blocks = declarationsOf(root, TYPESCRIPT).map(({ name, description = `${wordsOf(name)}.`, alias, fields }) => {
    const lines = fields?.map(({ key, type, isRequired, description }) =>
      `${description ? `  /** ${description} */\n` : ""}  ${key}${isRequired ? "" : "?"}: ${type};\n`
    );
    return `/** ${description} */\nexport type ${name} = ${alias ?? `{\n${lines!.join("")}}`};\n`;
  });
  return [
    `// ${GENERATED}\n// deno-fmt-ignore-file\nimport type { InlineArray, InMemory } from "./bytes.ts";\n`,
    ...blocks,
  ].join("\n");
}

function pythonOf(root: Schema): string {
  const blocks = declarationsOf(root, PYTHON).map(({ name, alias, fields }) => {
    // It is quoted since it may name what follows, and wrapped so that `|` works on it.
    if (!fields) return `${name}: TypeAlias = Annotated["${alias!.replaceAll('"', "'")}", None]\n`;
    const table = (some: typeof fields): string =>
      some.map(({ key, type }) => `    "${key}": "${type.replaceAll('"', "'")}",\n`).join("");
    const [required, optional] = [true, false].map((wanted) =>
      table(fields.filter(({ isRequired }) => isRequired === wanted))
    );
    if (!required) return `${name} = TypedDict("${name}", {\n${optional}}, total=False)\n`;
    return `_${name}Needs = TypedDict("_${name}Needs", {\n${required}})\n` +
      `_${name}May = TypedDict("_${name}May", {\n${optional}}, total=False)\n\n\n` +
      `class ${name}(_${name}Needs, _${name}May):\n    pass\n\n`;
  });
  const head = `"""The types of a scene. ${GENERATED}"""

# flake8: noqa: E501

from collections.abc import Mapping, Sequence
from os import PathLike
from typing import Annotated, Any, Literal, TypeAlias, TypedDict

from numpy.typing import ArrayLike, NDArray
`;
  return [head, ...blocks].join("\n").trimEnd() + "\n";
}

const GENERATED = "`build.ts schemas` generates this file.";

/** By their paths. */
export function sceneFiles(options: Options): Record<string, string> {
  const keyed = Object.keys(options).filter((name) => options[name].inScene === "keyed");
  const schema = sceneJsonSchema(lookJsonSchemas(options), keyed);
  return {
    "schemas/scene.schema.json": JSON.stringify(schema, null, 2) + "\n",
    "src/data/scene_description.ts": typeScriptOf(schema),
    "clients/python/backlot/scene.py": pythonOf(schema),
  };
}

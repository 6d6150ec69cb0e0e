// Turns declared options into the schema that checks a job, and that is published for job files.
import { z } from "zod";
import { quote, suggest } from "../base/names.ts";
import type { Options, OptionType } from "../plugin/options.ts";
import { hasExtension } from "./paths.ts";

/** The version of job files that the docs describe. Every earlier one must keep loading. */
const JOB_VERSION = 1;

/** An object that suggests the nearest name for a key that it does not have. */
function strict(shape: Record<string, z.ZodType>): z.ZodObject {
  return z.strictObject(shape, {
    error: (issue) =>
      issue.code === "unrecognized_keys"
        ? `there is no ${quote(issue.keys[0])}. ${suggest(issue.keys[0], Object.keys(shape))}`
        : undefined,
  });
}

function numberSchema({ type, min, max, above, below }: OptionType & { type: "number" | "integer" }): z.ZodType {
  let schema: z.ZodNumber = type === "integer" ? z.int() : z.number();
  if (min !== undefined) schema = schema.min(min, `it must be at least ${min}`);
  if (max !== undefined) schema = schema.max(max, `it must be at most ${max}`);
  if (above !== undefined) schema = schema.gt(above, `it must be above ${above}`);
  if (below !== undefined) schema = schema.lt(below, `it must be below ${below}`);
  return schema;
}

function schemaOf(type: OptionType): z.ZodType {
  switch (type.type) {
    case "boolean":
      return z.boolean();
    case "number":
    case "integer":
      return numberSchema(type);
    case "text":
      return z.string();
    case "choice":
      return z.enum(type.choices);
    case "path":
      return z.string().min(1, "it cannot be empty")
        .refine((path) => hasExtension(path, type.extensions), `it must end in ${type.extensions?.[0]}`);
    case "data":
      return z.unknown();
    case "tuple":
      return z.tuple(Array(type.length).fill(schemaOf(type.of)) as [z.ZodType], `it takes ${type.length} values`);
    case "list": {
      const list = z.array(schemaOf(type.of));
      const filled = type.least ? list.min(type.least, `it takes at least ${type.least}`) : list;
      return type.most ? filled.max(type.most, `it takes at most ${type.most}`) : filled;
    }
    case "record":
      return strict(Object.fromEntries(type.keys.map((key) => [key, schemaOf(type.of).optional()])));
    case "assignments":
      return z.union([
        z.array(z.string().regex(/=/, "it takes KEY=VALUE")),
        z.record(z.string(), z.union([z.string(), z.number(), z.boolean(), z.array(z.number())])),
      ], 'it takes a list of "KEY=VALUE", or values by their keys');
    case "object": {
      const entries = Object.entries(type.fields)
        .map(([key, field]) => [key, type.optional?.includes(key) ? schemaOf(field).optional() : schemaOf(field)]);
      return (type.open ? z.looseObject : strict)(Object.fromEntries(entries));
    }
    case "either":
      return z.union(type.of.map(schemaOf));
  }
}

function shapeOf(options: Options, names: string[]): Record<string, z.ZodType> {
  return Object.fromEntries(names.map((name) => {
    const option = options[name];
    return [name, schemaOf(option).meta({ description: option.help, default: option.default }).optional()];
  }));
}

/** Building a field's schema takes longer than checking it, so only those that `fields` has are built. */
export function schemaFor(fields: object, options: Options): z.ZodType {
  const names = Object.keys(fields);
  return strict(shapeOf(options, names.every((name) => Object.hasOwn(options, name)) ? names : Object.keys(options)));
}

export const FILE_HEAD: z.ZodObject = z.looseObject({
  $schema: z.string().optional(),
  version: z.literal(JOB_VERSION, `this Backlot reads job files of version ${JOB_VERSION}`).optional(),
});

export function jobJsonSchema(options: Options): object {
  return z.toJSONSchema(
    strict({ ...FILE_HEAD.shape, ...shapeOf(options, Object.keys(options)) }).meta({ title: "Backlot job" }),
  );
}

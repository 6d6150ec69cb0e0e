// Turns declared options into the JSON Schema that is published for job files.
import { z } from "zod";
import type { Options, OptionType } from "../plugin/options.ts";
import { JOB_VERSION } from "./job_file.ts";

function numberSchema({ type, min, max, above, below }: OptionType & { type: "number" | "integer" }): z.ZodType {
  let schema: z.ZodNumber = type === "integer" ? z.int() : z.number();
  if (min !== undefined) schema = schema.min(min);
  if (max !== undefined) schema = schema.max(max);
  if (above !== undefined) schema = schema.gt(above);
  if (below !== undefined) schema = schema.lt(below);
  return schema;
}

function schemaOf(type: OptionType, path: z.ZodType = z.string().min(1)): z.ZodType {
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
      return path;
    case "data":
      return z.unknown();
    case "tuple": {
      const tuple = z.tuple(Array(type.length).fill(schemaOf(type.of)) as [z.ZodType]);
      return type.square ? z.union([tuple, schemaOf(type.of)]) : tuple;
    }
    case "list": {
      const list = z.array(schemaOf(type.of));
      const filled = type.least ? list.min(type.least) : list;
      return type.most ? filled.max(type.most) : filled;
    }
    case "record":
      return z.strictObject(Object.fromEntries(type.keys.map((key) => [key, schemaOf(type.of).optional()])));
    case "assignments":
      return z.union([
        z.array(z.string().regex(/=/)),
        z.record(z.string(), z.union([z.string(), z.number(), z.boolean(), z.array(z.number())])),
      ]);
    case "object": {
      const entries = Object.entries(type.fields)
        .map(([key, field]) => [key, type.optional?.includes(key) ? schemaOf(field).optional() : schemaOf(field)]);
      return (type.open ? z.looseObject : z.strictObject)(Object.fromEntries(entries));
    }
    case "either":
      return z.union(type.of.map((choice) => schemaOf(choice, path)));
  }
}

export function jobSchema({ job: _, ...options }: Options): z.ZodType {
  const fields = Object.entries(options)
    .map((
      [name, option],
    ) => [name, schemaOf(option).meta({ description: option.help, default: option.default }).optional()]);
  const head = { $schema: z.string().optional(), version: z.literal(JOB_VERSION).optional() };
  return z.strictObject({ ...head, ...Object.fromEntries(fields) }).meta({ title: "Backlot job" });
}

/** The JSON Schema of each option that a scene may give. It has one size. */
export function lookJsonSchemas(options: Options): Record<string, object> {
  const entries = Object.entries(options).filter(([, { inScene }]) => inScene).map(([name, option]) => {
    const type = name === "size" && option.type === "either" ? option.of[1] : option;
    const { $schema: _, ...schema } = z.toJSONSchema(schemaOf(type, z.string().meta({ $ref: "#/$defs/File" })));
    return [name, { description: option.help, ...schema }];
  });
  return Object.fromEntries(entries);
}

export const jobJsonSchema = (options: Options): object => z.toJSONSchema(jobSchema(options));

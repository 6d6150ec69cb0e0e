import type { z } from "zod";
import { BacklotError, type ErrorCode } from "./errors.ts";
import { quote } from "./names.ts";

function explain(issue: z.core.$ZodIssue, path: PropertyKey[] = []): { path: PropertyKey[]; message: string } {
  const here = [...path, ...issue.path];
  if (issue.code !== "invalid_union") return { path: here, message: issue.message };
  // Of a union's branches, the one that got furthest is the one that was meant.
  const meant = issue.errors.map(([first]) => first).find((first) =>
    first.path.length > 0 || first.code !== "invalid_type"
  );
  return meant ? explain(meant, here) : { path: here, message: issue.message };
}

/** Parses by a schema, or throws one line that names the first wrong field. */
export function validate<Schema extends z.ZodType>(
  schema: Schema,
  value: unknown,
  code: ErrorCode,
  fieldName: (path: string) => string = quote,
): z.output<Schema> {
  const result = schema.safeParse(value);
  if (result.success) return result.data;
  const { path, message } = explain(result.error.issues[0]);
  throw new BacklotError(code, path.length > 0 ? `${fieldName(path.join("."))}: ${message}` : message);
}

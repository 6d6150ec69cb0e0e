import type { z } from "zod";
import { about, BacklotError, type ErrorCode, messageOf } from "./errors.ts";
import { readText } from "./files.ts";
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

/** Parses JSON that a user wrote. */
export function parseJson(text: string): unknown {
  try {
    return JSON.parse(text);
  } catch (cause) {
    throw new BacklotError("INVALID_INPUT", `not valid JSON: ${messageOf(cause).replace(/\s+/g, " ")}`, { cause });
  }
}

/** Reads a JSON file that a user wrote. */
export function readJson(path: string): unknown {
  const text = readText(path);
  try {
    return parseJson(text);
  } catch (error) {
    throw about(quote(path), error, "INVALID_INPUT");
  }
}

import type { z } from "zod";
import { BacklotError, type ErrorCode } from "./errors.ts";
import { quote } from "./names.ts";

/** Whether the value is of another kind altogether. */
function isUnlike(issue: z.core.$ZodIssue): boolean {
  if (issue.path.length > 0) return false;
  if (issue.code === "invalid_union") {
    return issue.errors.length > 0 && issue.errors.every((issues) => issues.every(isUnlike));
  }
  return issue.code === "invalid_type";
}

const isStray = ({ code, path }: z.core.$ZodIssue): boolean => code === "unrecognized_keys" && path.length === 0;

/** A misspelt key also shows as a missing one, and says more. */
const firstOf = (issues: z.core.$ZodIssue[]): z.core.$ZodIssue =>
  issues.find(({ code }) => code === "unrecognized_keys") ?? issues[0];

function explain(issue: z.core.$ZodIssue, path: PropertyKey[] = []): { path: PropertyKey[]; message: string } {
  const here = [...path, ...issue.path];
  if (issue.code !== "invalid_union") return { path: here, message: issue.message };
  // Of a union's branches, the one that was meant is of the value's own kind, and knows its keys.
  const alike = issue.errors.filter((issues) => !issues.every(isUnlike));
  const meant = (alike.find((issues) => !issues.some(isStray)) ?? alike[0]) as z.core.$ZodIssue[] | undefined;
  return meant ? explain(firstOf(meant), here) : { path: here, message: issue.message };
}

/** Parses by a zod schema, or throws one line that names the first wrong field. */
export function validate<Output>(
  schema: {
    safeParse(value: unknown): { success: true; data: Output } | { success: false; error: { issues: object[] } };
  },
  value: unknown,
  code: ErrorCode,
  fieldName: (path: string) => string = quote,
): Output {
  const result = schema.safeParse(value);
  if (result.success) return result.data;
  const { path, message } = explain(firstOf(result.error.issues as z.core.$ZodIssue[]));
  throw new BacklotError(code, path.length > 0 ? `${fieldName(path.join("."))}: ${message}` : message);
}

// JSON as people write it: with comments, trailing commas, and in the encoding that their editor chose.
import defer * as comments from "strip-json-comments";
import { about, BacklotError, messageOf } from "./errors.ts";
import { readText } from "./files.ts";
import { quote } from "./names.ts";

/** Parses JSON that a user wrote. It may have comments and trailing commas. */
export function parseJson(text: string): unknown {
  try {
    return JSON.parse(comments.default(text, { trailingCommas: true }));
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

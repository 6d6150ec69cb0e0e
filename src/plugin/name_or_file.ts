import { existsSync } from "node:fs";
import { basename, extname } from "node:path";
import { refuse } from "../base/errors.ts";
import { quote, suggest } from "../base/names.ts";

/** For an option that takes a name or a file: refuses a path that can only be a mistyped name. */
export function checkNameOrFile(what: string, path: unknown, names: readonly string[]): void {
  if (typeof path !== "string" || extname(path) || existsSync(path)) return;
  const name = basename(path);
  refuse(`${quote(name)} is no ${what} and no file. ${suggest(name, names)}`);
}

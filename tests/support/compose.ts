// Reads compose.yaml as Compose would, as far as that file needs.
import { join } from "node:path";
import { parse } from "yaml";
import { ROOT } from "./mod.ts";

/** Fills in `${NAME:-default}`, and `${NAME:?why}`, which throws if it is not given. */
export function composeFile(variables) {
  const text = Deno.readTextFileSync(join(ROOT, "compose.yaml"));
  const filled = text.replace(/\$\{(\w+):([-?])([^}]*)\}/g, (_, name, kind, rest) => {
    if (variables[name]) return variables[name];
    if (kind === "?") throw new Error(`${name} is required: ${rest}`);
    return rest;
  });
  return parse(filled, { merge: true });
}

import { existsSync } from "node:fs";
import { dirname, join } from "node:path";
import { fileURLToPath } from "node:url";

function nearestConfig(folder: string): string | undefined {
  const found = ["deno.json", "deno.jsonc"].map((name) => join(folder, name)).find((path) => existsSync(path));
  return found ?? (dirname(folder) === folder ? undefined : nearestConfig(dirname(folder)));
}

/** The flags with which a child process that starts at `entryUrl` resolves imports as this process does. */
export function configFlags(entryUrl: string): string[] {
  // A global npm install has no package.json above it to tell Deno this.
  if (entryUrl.includes("/node_modules/")) return ["--node-modules-dir=manual"];
  if (entryUrl.startsWith("file:")) return [];
  // Plugins need the user's import map, and Deno looks for none when the entry is a registry's URL.
  const main = Deno.mainModule;
  const config = nearestConfig(main.startsWith("file:") ? dirname(fileURLToPath(main)) : Deno.cwd());
  return config ? ["--config", config] : [];
}

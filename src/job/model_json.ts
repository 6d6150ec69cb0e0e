import { readFileSync, statSync } from "node:fs";
import { basename } from "node:path";
import { Registry } from "../stages/loader/registry.ts";
import type { Catalog } from "./catalog.ts";

/** What describes other files is small, and a folder may hold large JSON that is no model. */
const LARGEST = 1 << 20;

/** Whether a path is of a JSON file that a plugin claims, and so is neither a job file nor a model's companion. */
export function isModelJson(path: string, { plugins }: Pick<Catalog, "plugins">): boolean {
  if (!/\.json$/i.test(path)) return false;
  let bytes: Uint8Array;
  try {
    const stats = statSync(path);
    if (!stats.isFile() || stats.size > LARGEST) return false;
    bytes = readFileSync(path);
  } catch {
    return false;
  }
  return new Registry(plugins).claims.some(({ matches }) => matches(bytes, basename(path)));
}

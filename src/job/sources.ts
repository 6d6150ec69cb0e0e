// The files besides its inputs that a job's pictures are made from.
import { hash } from "node:crypto";
import { existsSync, readdirSync } from "node:fs";
import { dirname, resolve } from "node:path";
import { fileURLToPath, pathToFileURL } from "node:url";
import { filesBelow, isFolder, isHidden, readText } from "../base/files.ts";
import { PathTemplate } from "../base/template.ts";
import { listSequence } from "../material/moving_texture.ts";
import type { Options } from "../plugin/options.ts";
import type { CheckedJob } from "./job.ts";
import { fieldsOf, mapPaths, type PathType } from "./paths.ts";

const RELATIVE_IMPORT = /\b(?:from|import)\s*\(?\s*["'](\.\.?\/[^"']+)["']/g;
/** Backlot's own modules change only with its version. */
const OWN_ENTRY = new URL("../../plugin.", import.meta.url).href;

/** A module, and those that it imports by their paths. */
function modulesOf(entry: string): string[] {
  const found = new Set([entry]);
  for (const path of found) {
    if (pathToFileURL(path).href.startsWith(OWN_ENTRY)) continue;
    for (const [, name] of readText(path).matchAll(RELATIVE_IMPORT)) {
      const imported = resolve(dirname(path), name);
      if (existsSync(imported) && !isFolder(imported)) found.add(imported);
    }
  }
  return [...found];
}

/** The files that one path of an option stands for. */
export function filesAt(path: string, { sequence, module }: PathType): string[] {
  if (isFolder(path)) return [];
  if (module) return modulesOf(resolve(path));
  return sequence && new PathTemplate(path).has("frame") ? listSequence(path) : [resolve(path)];
}

/** The files that count of a folder that an option names. They may be many, so shots do not carry them as sources. */
export function filesHeldBy(path: string, { holds }: PathType): string[] {
  return holds && isFolder(path) ? filesBelow(path, holds) : [];
}

/** The job with the paths of its plugins in place of their `file:` URLs. */
export function withPluginPaths(job: CheckedJob): CheckedJob {
  const locate = (module: string): string => module.startsWith("file:") ? fileURLToPath(module) : module;
  const plugin = job.plugin?.map((entry) =>
    typeof entry === "string" ? locate(entry) : { ...entry, url: locate(entry.url) }
  );
  return { ...job, plugin };
}

export function filesOfJob(job: CheckedJob, options: Options): string[] {
  const files: string[][] = [];
  const bearing = fieldsOf(withPluginPaths(job), options, ({ changes }) => changes !== "nothing");
  mapPaths(bearing, options, (path, type) => {
    files.push(filesAt(path, type));
    return path;
  });
  return files.flat();
}

/** Differs whenever a file has changed, and stays the same when it is moved. */
export function stampOf(path: string): string {
  try {
    const { size, mtime, isDirectory } = Deno.statSync(path);
    // A folder's own time also changes with hidden files, such as a file manager leaves.
    if (isDirectory) return hash("sha256", readdirSync(path).filter((name) => !isHidden(name)).sort().join("/"));
    return `${size} ${mtime?.getTime()}`;
  } catch {
    return "absent";
  }
}

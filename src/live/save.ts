// Writes a live scene as a file. What it holds in memory, or reads from elsewhere, goes into a folder beside that.
import { hash } from "node:crypto";
import { copyFileSync, mkdirSync, writeFileSync } from "node:fs";
import { dirname, join, parse, relative, resolve } from "node:path";
import { fileURLToPath } from "node:url";
import { isFile, isWithin, writeFailure, writeWhole } from "../base/files.ts";
import { isPlainObject, pack } from "../data/bytes.ts";
import type { Entry, Fields } from "./entry.ts";
import { withLiveDefaults } from "./whole.ts";

function commonFolder(paths: string[]): string {
  let folder = dirname(paths[0]);
  while (!paths.every((path) => isWithin(folder, path))) folder = dirname(folder);
  return folder;
}

/** Folders are named by what they hold, so saving again never changes a file that an earlier scene reads. */
const shortHash = (...parts: (string | Uint8Array)[]): string =>
  hash("sha256", parts.map((part) => hash("sha256", part)).join()).slice(0, 10);

/** An entry's fields with their paths relative to `folder`. Unless all its files lie there, they are copied below `own`. */
function relocated({ fields, files }: Entry, from: string, folder: string, own: string): Fields {
  const read = [...files].filter(isFile);
  let placeOf = (path: string): string => relative(folder, path);
  if (!read.every((path) => isWithin(folder, path))) {
    const top = commonFolder(read);
    const copies = join(own, shortHash(...read.flatMap((path) => [relative(top, path), Deno.readFileSync(path)])));
    placeOf = (path) => join(copies, relative(top, path));
    for (const path of read) {
      mkdirSync(dirname(join(folder, placeOf(path))), { recursive: true });
      copyFileSync(path, join(folder, placeOf(path)));
    }
  }
  function visit(value: unknown, key: string): unknown {
    if (value instanceof URL) return placeOf(fileURLToPath(value));
    if (typeof value === "string" && key !== "name" && files.has(resolve(from, value))) {
      return placeOf(resolve(from, value));
    }
    if (Array.isArray(value)) return value.map((item) => visit(item, key));
    if (!isPlainObject(value) || "bytes" in value) return value;
    return Object.fromEntries(Object.entries(value).map(([name, field]) => [name, visit(field, name)]));
  }
  return visit(fields, "") as Fields;
}

/** `entries` has the look first. `more` are further fields and objects. `from` is what their paths are relative to. */
export async function saveScene(
  path: string,
  [look, ...entries]: Entry[],
  from: string,
  more: Fields & { objects: Fields[] },
): Promise<void> {
  const { dir: folder, name } = parse(path);
  const own = `${name}.files`;
  const childrenOf = Map.groupBy(entries, ({ parent }) => parent);
  const objectsIn = (parent?: Entry): Fields[] =>
    (childrenOf.get(parent) ?? []).map((entry) => {
      const fields = relocated(entry, from, folder, own);
      return fields.type === "group" ? { ...fields, objects: objectsIn(entry) } : fields;
    });
  try {
    const head = { backlot: "scene", version: 1, ...withLiveDefaults(relocated(look, from, folder, own)) };
    const scene = { ...head, ...more, objects: [...objectsIn(), ...more.objects] };
    const { json, files } = pack(scene, `${own}/${shortHash(...Object.entries(pack(scene).files).flat())}`);
    for (const [file, bytes] of Object.entries(files)) {
      mkdirSync(dirname(join(folder, file)), { recursive: true });
      writeFileSync(join(folder, file), bytes);
    }
    const text = JSON.stringify(json, null, 2).replace(
      /\[\s+([-+\d.e,\s]+?)\s+\]/g,
      (_, numbers) => `[${numbers.replace(/\s+/g, " ")}]`,
    );
    await writeWhole(path, (draft) => Deno.writeTextFile(draft, `${text}\n`));
  } catch (error) {
    throw writeFailure(path, error);
  }
}

// Sites that repack a model move its textures to a folder of their own, convert them and tidy their names.
import { posix } from "node:path";
import { invalid, quote } from "../../../plugin.ts";
import type { ZipEntry } from "../mesh_tools/mod.ts";

const PICTURE = /(\.(png|jpe?g|tga|bmp|tiff?|dds|psd|webp|exr|gif|ktx2)){1,3}$/;

/** Names as Windows and macOS compare them. */
export const folded = (path: string): string => path.normalize("NFC").toLowerCase().replaceAll("\\", "/");

/** From the strictest: a file's name, then a picture's without its extensions and spaces. */
function keysOf(path: string): string[] {
  const name = posix.basename(folded(path));
  return PICTURE.test(name) ? [name, `/${name.replace(PICTURE, "").replaceAll(" ", "_")}`] : [name];
}

function sharedLength(a: string[], b: string[]): number {
  const length = a.findIndex((name, i) => name !== b[i]);
  return length < 0 ? a.length : length;
}

function indexByKey(entries: ZipEntry[]): Map<string, Set<ZipEntry>> {
  const index = new Map<string, Set<ZipEntry>>();
  for (const entry of entries) {
    if (/\.psd$/i.test(entry.name)) continue;
    for (const key of [entry.name, ...entry.otherNames()].flatMap(keysOf)) index.getOrInsert(key, new Set()).add(entry);
  }
  return index;
}

/** Finds a file anywhere in the archive: the one whose folders are most as named, and then the nearest to the model. */
export function searchAmong(entries: ZipEntry[], model: string): (path: string) => string | undefined {
  const foldersOf = (path: string): string[] => folded(path).split("/").slice(0, -1);
  let index: Map<string, Set<ZipEntry>> | undefined;
  return (path) => {
    const found = keysOf(path).map((key) => (index ??= indexByKey(entries)).get(key)).find(Boolean) ?? [];
    const [best, next] = [...found].map((entry) => ({
      entry,
      likeness: sharedLength(foldersOf(entry.name).reverse(), foldersOf(path).reverse()),
      nearness: sharedLength(foldersOf(entry.name), foldersOf(model)),
    })).sort((a, b) => b.likeness - a.likeness || b.nearness - a.nearness);
    const isTied = next && best.likeness === next.likeness && best.nearness === next.nearness;
    // Copies, and one picture in two formats, are no real choice.
    if (
      isTied && best.entry.size !== next.entry.size && posix.dirname(best.entry.name) !== posix.dirname(next.entry.name)
    ) {
      invalid(`${quote(path)} could be ${quote(best.entry.name)} or ${quote(next.entry.name)}`);
    }
    return best?.entry.name;
  };
}

// Sites that repack a model move its textures to a folder of their own, convert them and tidy their names.
import { posix } from "node:path";
import { invalid, quote } from "../../../plugin.ts";
import type { ZipEntry } from "../mesh_tools/mod.ts";

const PICTURE = /(\.(png|jpe?g|tga|bmp|tiff?|dds|psd|webp|exr|gif|ktx2)){1,3}$/;

/** Names as Windows and macOS compare them. */
export const folded = (path: string): string => path.normalize("NFC").toLowerCase().replaceAll("\\", "/");

const foldersOf = (path: string): string[] => folded(path).split("/").slice(0, -1);

/** From the strictest: a file's name, then a picture's without its extensions and spaces. */
function keysOf(path: string): string[] {
  const name = posix.basename(folded(path));
  return PICTURE.test(name) ? [name, `/${name.replace(PICTURE, "").replaceAll(" ", "_")}`] : [name];
}

function sharedLength(a: string[], b: string[]): number {
  const length = a.findIndex((name, i) => name !== b[i]);
  return length < 0 ? a.length : length;
}

/** Files whose paths end alike. Each step to `within` matches one more folder, from the file's outwards. */
class Namesakes {
  readonly entries = new Set<ZipEntry>();
  #within: Map<string | undefined, Namesakes> | undefined;
  #nearest: ZipEntry[] | undefined;

  constructor(readonly matched: number = 0) {}

  within(folder: string): Namesakes | undefined {
    if (!this.#within) {
      this.#within = new Map();
      for (const entry of this.entries) {
        const next = foldersOf(entry.name).at(-1 - this.matched);
        this.#within.getOrInsertComputed(next, () => new Namesakes(this.matched + 1)).entries.add(entry);
      }
    }
    return this.#within.get(folder);
  }

  /** The one that shares most of the model's folders, and any other that has as good a claim. */
  nearestTo(model: string): ZipEntry[] {
    if (this.#nearest) return this.#nearest;
    const byNearness = Map.groupBy(this.entries, ({ name }) => sharedLength(foldersOf(name), foldersOf(model)));
    const [best, ...tied] = byNearness.get(Math.max(...byNearness.keys()))!;
    // Copies, and one picture in two formats, are no real choice.
    const isCopy = (entry: ZipEntry, other: ZipEntry): boolean =>
      entry.size === other.size && entry.checksum === other.checksum;
    const isBeside = ({ name }: ZipEntry): boolean => posix.dirname(name) === posix.dirname(best.name);
    const forms = [best, ...tied.filter(isBeside)];
    const rival = tied.find((entry) => !forms.some((form) => isCopy(entry, form)));
    return this.#nearest = rival ? [best, rival] : [best];
  }
}

function indexByKey(entries: ZipEntry[]): Map<string, Namesakes> {
  const index = new Map<string, Namesakes>();
  for (const entry of entries) {
    if (/\.psd$/i.test(entry.name)) continue;
    for (const key of [entry.name, ...entry.otherNames()].flatMap(keysOf)) {
      index.getOrInsertComputed(key, () => new Namesakes()).entries.add(entry);
    }
  }
  return index;
}

/** Finds a file anywhere in the archive: the one whose folders are most as named, and then the nearest to the model. */
export function searchAmong(entries: ZipEntry[], model: string): (path: string) => string | undefined {
  let index: Map<string, Namesakes> | undefined;
  return (path) => {
    index ??= indexByKey(entries);
    let found = keysOf(path).map((key) => index!.get(key)).find(Boolean);
    if (!found) return undefined;
    for (const folder of foldersOf(path).reverse()) {
      const closer: Namesakes | undefined = found.within(folder);
      if (!closer) break;
      found = closer;
    }
    const [best, rival] = found.nearestTo(model);
    if (rival) invalid(`${quote(path)} could be ${quote(best.name)} or ${quote(rival.name)}`);
    return best.name;
  };
}

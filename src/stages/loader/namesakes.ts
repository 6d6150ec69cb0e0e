// Finds a file by its name alone. Models get moved, and sites that repack one convert its pictures and tidy their names.
import { posix } from "node:path";
import { invalid } from "../../base/errors.ts";
import { quote } from "../../base/names.ts";
import { shortKeyOf, shortKeysOf } from "./short_names.ts";

/** A file that could be meant. */
export interface Candidate {
  path: string;
  /** How else its path may read. */
  otherPaths?: readonly string[];
  /** The same for copies. */
  fingerprint(): string;
}

export interface Namesake {
  path: string;
  /** False if it is a picture whose extension or spaces differ. */
  isSameName: boolean;
}

const PICTURE = /(\.(png|jpe?g|tga|bmp|tiff?|dds|psd|webp|avif|exr|hdr|gif|ktx2)){1,3}$/;

/** Names as Windows and macOS compare them. */
export const folded = (path: string): string => path.normalize("NFC").toLowerCase().replaceAll("\\", "/");

const foldersOf = (path: string): string[] => folded(path).split("/").slice(0, -1);

/** From the strictest: a file's name, then a picture's without its extensions and spaces. */
export function keysOf(path: string): string[] {
  const name = posix.basename(folded(path));
  return PICTURE.test(name) ? [name, `/${name.replace(PICTURE, "").replaceAll(" ", "_")}`] : [name];
}

function sharedLength(a: string[], b: string[]): number {
  const length = a.findIndex((name, i) => name !== b[i]);
  return length < 0 ? a.length : length;
}

/** Files whose paths end alike. Each step to `within` matches one more folder, from the file's outwards. */
class Group {
  readonly files = new Set<Candidate>();
  #within: Map<string | undefined, Group> | undefined;
  readonly #nearest = new Map<string, Candidate[]>();

  constructor(readonly matched: number = 0) {}

  within(folder: string): Group | undefined {
    if (!this.#within) {
      this.#within = new Map();
      for (const file of this.files) {
        const next = foldersOf(file.path).at(-1 - this.matched);
        this.#within.getOrInsertComputed(next, () => new Group(this.matched + 1)).files.add(file);
      }
    }
    return this.#within.get(folder);
  }

  /** The one that is nearest to a model, and any other that has as good a claim. */
  nearestTo(model: string): Candidate[] {
    return this.#nearest.getOrInsertComputed(model, () => {
      const home = foldersOf(model);
      const nearness = ({ path }: Candidate): number =>
        sharedLength(foldersOf(path), home) + Number(String(foldersOf(path)) === String(home));
      const byNearness = Map.groupBy(this.files, nearness);
      const [best, ...tied] = byNearness.get(Math.max(...byNearness.keys()))!;
      // Copies, and one picture in two formats, are no real choice.
      const isBeside = ({ path }: Candidate): boolean => posix.dirname(path) === posix.dirname(best.path);
      const others = tied.filter((file) => !isBeside(file));
      if (others.length === 0) return [best];
      const forms = new Set([best, ...tied.filter(isBeside)].map((file) => file.fingerprint()));
      const rival = others.find((file) => !forms.has(file.fingerprint()));
      return rival ? [best, rival] : [best];
    });
  }
}

export class Namesakes {
  readonly #groups = new Map<string, Group>();

  constructor(files: Iterable<Candidate>) {
    for (const file of files) {
      for (const key of [file.path, ...file.otherPaths ?? []].flatMap(keysOf).concat(shortKeysOf(file.path))) {
        this.#groups.getOrInsertComputed(key, () => new Group()).files.add(file);
      }
    }
  }

  /** The file whose folders are most as `path` has them, and then the nearest to the model. A tie is an error. */
  find(path: string, model: string, mayBeConverted: boolean): Namesake | undefined {
    const [name, stem] = keysOf(path);
    const isSameName = this.#groups.has(name);
    let group = this.#groups.get(isSameName || !mayBeConverted ? name : stem);
    if (mayBeConverted) group ??= this.#shortened(path, model);
    if (!group) return undefined;
    for (const folder of foldersOf(path).reverse()) {
      const closer: Group | undefined = group.within(folder);
      if (!closer) break;
      group = closer;
    }
    const [best, rival] = group.nearestTo(model);
    if (!rival) return { path: best.path, isSameName };
    const [first, second] = [best, rival].map((file) => quote(posix.relative(posix.dirname(model), file.path)));
    invalid(`${quote(path)} could be ${first} or ${second}`);
  }

  /** The files whose name a path is short for, unless it could be short for several names. */
  #shortened(path: string, model: string): Group | undefined {
    const group = this.#groups.get(shortKeyOf(path, model) ?? "");
    const names = new Set([...group?.files ?? []].map((file) => keysOf(file.path).at(-1)));
    return names.size === 1 ? group : undefined;
  }
}

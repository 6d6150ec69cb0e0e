// The one place that turns a name found in a model into a file, and so the one that keeps a model to its folder.
import { dirname, isAbsolute, join, relative, resolve, sep } from "node:path";
import { unescape } from "node:querystring";
import { about, BacklotError } from "../../base/errors.ts";
import { isWithin, readFailure } from "../../base/files.ts";
import { quote } from "../../base/names.ts";
import { checkLimit, type Limits } from "../../data/limits.ts";

const MOST_TAILS = 16;

/** Reads a regular file. A pipe or a device could block or never end. */
export async function readFile(path: string, limits: Limits): Promise<Uint8Array> {
  try {
    const { isFile, size } = await Deno.stat(path);
    if (!isFile) throw new BacklotError("INVALID_INPUT", "it is not a file");
    checkLimit(limits, "fileBytes", size);
    return await Deno.readFile(path);
  } catch (error) {
    throw error instanceof BacklotError
      ? about(`cannot read ${quote(path)}`, error, error.code)
      : readFailure(path, error);
  }
}

/** Names as Windows and macOS compare them. */
const folded = (name: string): string => name.normalize("NFC").toLowerCase();

async function exists(path: string): Promise<boolean> {
  return await Deno.stat(path).then(() => true, () => false);
}

/** The path as it is, or else with each name matched regardless of case and of how its accents are encoded. */
async function findLoosely(folder: string, names: string[]): Promise<string | undefined> {
  let path = folder;
  for (const name of names) {
    if (await exists(join(path, name))) {
      path = join(path, name);
      continue;
    }
    const entries = await Array.fromAsync(Deno.readDir(path)).catch(() => []);
    const alike = entries.map((entry) => entry.name).filter((entry) => folded(entry) === folded(name));
    if (alike.length > 1) {
      throw new BacklotError("INVALID_INPUT", `${quote(name)} could be any of ${alike.sort().map(quote).join(", ")}`);
    }
    if (alike.length === 0) return undefined;
    path = join(path, alike[0]);
  }
  return path;
}

export class ModelFiles {
  /** What has been read, and where a file that was missing would have been. */
  readonly used = new Set<string>();
  #folder: string;
  #root: string;
  readonly #rooted: boolean;
  readonly #limits: Limits;

  constructor(model: string, root: string | undefined, limits: Limits) {
    this.#folder = dirname(model);
    this.#root = root ?? this.#folder;
    this.#rooted = root !== undefined;
    this.#limits = limits;
  }

  /** The model itself. Where a root was given, a link must not lead out of it. */
  async readModel(path: string): Promise<Uint8Array> {
    const locate = (path: string): Promise<string> =>
      Deno.realPath(path).catch((error) => Promise.reject(readFailure(path, error)));
    const [real, root] = [await locate(path), await locate(this.#root)];
    if (this.#rooted && !isWithin(root, real)) throw this.#outside(path);
    // One of the two may have been named through a link, and the other not.
    if (!isWithin(this.#root, this.#folder)) [this.#folder, this.#root] = [await locate(this.#folder), root];
    return await readFile(path, this.#limits);
  }

  async read(uri: string): Promise<Uint8Array> {
    if (/^(?!file:)[a-z][a-z\d+.-]+:\/\//i.test(uri)) {
      throw new BacklotError(
        "OUTSIDE_ROOT",
        `${quote(uri)} is a URL, and nothing is fetched. Save the file beside the model.`,
      );
    }
    const written = uri.replace(/^file:(\/\/(?=\/))?/i, "");
    const spellings = [...new Set([unescape(written), written])].map((path) => path.replaceAll("\\", "/"));
    for (const spelling of spellings) {
      const found = await this.#find(spelling);
      if (!found) continue;
      const [real, root] = await Promise.all([Deno.realPath(found), Deno.realPath(this.#root)]);
      if (!isWithin(root, real)) throw this.#outside(uri);
      // The link counts too, since it may come to lead elsewhere.
      this.used.add(real).add(found);
      return await readFile(real, this.#limits);
    }
    // Whether something exists outside the root is not looked at, so a model cannot learn even that.
    const [path] = spellings;
    if (!isWithin(this.#root, resolve(this.#folder, path)) && !isAbsolute(path)) throw this.#outside(uri);
    this.used.add(resolve(this.#folder, path));
    const hint = isAbsolute(path) ? " If it lies elsewhere, --root widens the folder that may be read." : "";
    throw new BacklotError("NOT_FOUND", `${quote(uri)} was not found in ${quote(this.#folder)}.${hint}`);
  }

  async #find(path: string): Promise<string | undefined> {
    const target = resolve(this.#folder, path);
    const inside = isWithin(this.#root, target);
    const direct = inside ? await findLoosely(this.#root, relative(this.#root, target).split(sep)) : undefined;
    if (direct) return direct;
    // A path from the author's machine: its tail, longest first, may still lie beside the model or in "textures".
    const names = path.split("/").filter((name) => name && name !== "." && name !== "..");
    const foreign = isAbsolute(path) || /^[a-z]:/i.test(path);
    const tails = foreign ? [...names.map((_, start) => names.slice(start)), ["textures", ...names.slice(-1)]] : [];
    for (const tail of tails.slice(-MOST_TAILS)) {
      const found = await findLoosely(this.#folder, tail);
      if (found) return found;
    }
  }

  #outside(uri: string): BacklotError {
    const problem = `${quote(uri)} lies outside ${quote(this.#root)}`;
    return new BacklotError("OUTSIDE_ROOT", `${problem}. --root widens the folder that a model may read.`);
  }
}

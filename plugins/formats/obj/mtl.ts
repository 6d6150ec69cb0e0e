// Reads MTL files as they are written. What their statements mean is in materials.ts.
import { BacklotError, type LoadContext, quote } from "../../../plugin.ts";
import { Scanner } from "../mesh_tools/scanner.ts";

export interface TextureMap {
  /** Relative to the model. */
  uri: string;
  /** The words after each option, by its name without the dash. */
  options: Map<string, string[]>;
}

/** A material's statements, by their keywords in lower case. */
export interface Definition {
  name: string;
  numbers: Map<string, number[]>;
  maps: Map<string, TextureMap>;
}

const NUMBERS = new Set("kd ks ke ns d tr illum pr pm ps pc pcr aniso anisor".split(" "));
const MAPS = new Set("map_kd map_ks map_ke map_d map_pr map_pm norm bump".split(" "));
const SYNONYMS = new Map([["map_bump", "bump"], ["map_kn", "norm"], ["map_norm", "norm"], ["map_normal", "norm"]]);
/** An option with one word after it, one with two, or one with up to three numbers. */
const OPTION =
  /-(blend[uv]|bm|boost|cc|clamp|colorspace|imfchan|texres|type|mm\s+\S+)\s+(\S+)\s+|-([ost])\s+((?:[-+.\d][-+.,\de]*\s+){1,3})/iy;

const unquoted = (name: string): string => name.replace(/^"(.*)"$/, "$1");

function readMap(statement: string, folder: string): TextureMap | undefined {
  const options = new Map<string, string[]>();
  let start = OPTION.lastIndex = 0;
  for (let match; (match = OPTION.exec(statement)); start = OPTION.lastIndex) {
    options.set((match[1] ?? match[3]).toLowerCase(), (match[2] ?? match[4]).trim().toLowerCase().split(/\s+/));
  }
  // What follows the extension is a comment, or an option in the wrong place.
  const name = unquoted(statement.slice(start).split(/(?<=\.[a-z]{3,4}"?)\s+(?:#|-bm\s)/i)[0]);
  // Some exporters write the statement for a texture that is not set.
  if (/^\.?$/.test(name)) return undefined;
  return { uri: /^([\\/]|[a-z]+:)/i.test(name) ? name : folder + name, options };
}

function readNumbers(text: Scanner): number[] {
  const numbers: number[] = [];
  while (numbers.length < 3 && text.hasWord()) numbers.push(text.coordinate());
  return numbers;
}

function readLibrary(bytes: Uint8Array, uri: string, definitions: Map<string, Definition>): void {
  const text = new Scanner(bytes);
  const folder = uri.slice(0, uri.replaceAll("\\", "/").lastIndexOf("/") + 1);
  let current: Definition | undefined;
  for (; text.findWord(); text.skipLine()) {
    const written = text.keyword();
    const keyword = SYNONYMS.get(written) ?? written;
    if (keyword === "newmtl") {
      current = { name: text.rest(), numbers: new Map(), maps: new Map() };
      definitions.set(current.name, current);
    } else if (MAPS.has(keyword)) {
      const map = readMap(text.rest(), folder);
      if (map) current?.maps.set(keyword, map);
    } else if (NUMBERS.has(keyword)) {
      if (!text.hasWord()) continue;
      const start = text.offset;
      const form = text.keyword();
      if (form === "spectral" || form === "xyz") continue;
      if (form !== "-halo") text.offset = start;
      current?.numbers.set(keyword, readNumbers(text));
    }
  }
}

/** Undefined if the file is missing and the user allows that. */
export async function readIfPresent(uri: string, what: string, context: LoadContext): Promise<Uint8Array | undefined> {
  try {
    return await context.read(uri);
  } catch (error) {
    if (!(error instanceof BacklotError) || !["NOT_FOUND", "OUTSIDE_ROOT"].includes(error.code)) throw error;
    if (context.options.missingTextures === "skip") return void context.warn(`going on without ${what} ${quote(uri)}`);
    throw new BacklotError(error.code, `${what} ${error.message} --missing-textures skip goes on without it.`);
  }
}

/** Finds some materials in the libraries that `mtllib` statements name. One that is not needed may be missing. */
export async function findDefinitions(
  names: string[],
  statements: Iterable<string>,
  context: LoadContext,
): Promise<Map<string, Definition>> {
  const found = new Map<string, Definition>();
  if (names.length === 0) return found;
  // Spaces part several libraries, but names hold them too.
  const uris = [...statements].flatMap((list) => list.split(/(?<=\.mtl"?)\s+#/i)[0].split(/(?<=\.mtl"?)\s+/i));
  const all = new Map<string, Definition>();
  const unread: string[] = [];
  for (const uri of new Set(uris.map(unquoted).filter(Boolean))) {
    const bytes = await context.read(uri).catch(() => void unread.push(uri));
    try {
      if (bytes) readLibrary(bytes, uri, all);
    } catch (error) {
      throw error instanceof BacklotError ? new BacklotError(error.code, `${quote(uri)}, ${error.message}`) : error;
    }
  }

  const loosely = (name: string): string => unquoted(name).toLowerCase().replace(/\s+/g, " ");
  const alike = new Map([...all].map(([name, definition]) => [loosely(name), definition]));
  for (const name of names) {
    const definition = all.get(name) ?? alike.get(loosely(name));
    if (definition) found.set(name, definition);
  }
  const lacking = names.filter((name) => !found.has(name));
  if (lacking.length === 0) return found;
  for (const uri of unread) await readIfPresent(uri, "material library", context);
  if (unread.length === 0) {
    const others = lacking.length > 1 ? ` or ${lacking.length - 1} more` : "";
    context.warn(`no material library defines ${quote(lacking[0])}${others}, so a plain material stands in`);
  }
  return found;
}

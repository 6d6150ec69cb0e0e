// Finds the files and materials that an OBJ names. Models get renamed, moved and shared without their libraries.
import { parse, win32 } from "node:path";
import { BacklotError, type LoadContext, quote } from "../../../plugin.ts";
import { labelOf } from "./geometry.ts";
import { type Definition, readLibrary, unquoted } from "./mtl.ts";

const isMissing = (error: unknown): error is BacklotError =>
  error instanceof BacklotError && ["NOT_FOUND", "OUTSIDE_ROOT"].includes(error.code);

/** The first of some files that is there, or else the error for the first of them. */
async function readFirst(
  uris: string[],
  context: LoadContext,
): Promise<{ uri: string; bytes: Uint8Array } | BacklotError> {
  let first: BacklotError | undefined;
  for (const uri of new Set(uris)) {
    try {
      return { uri, bytes: await context.read(uri) };
    } catch (error) {
      if (!isMissing(error)) throw error;
      first ??= error;
    }
  }
  return first!;
}

/** A library that lies outside the root may well be there, so going on without it is the user's choice. */
function skipOrFail(uri: string, { code, message }: BacklotError, { options, warn }: LoadContext): void {
  if (options.missingTextures !== "skip") {
    const sentence = message.replace(/\.?$/, ".");
    throw new BacklotError(code, `material library ${sentence} \`missingTextures: "skip"\` goes on without it.`);
  }
  warn(`going on without material library ${quote(uri)}`);
}

/** Names hold `#` too, but then before a number, as in "Material #25". */
const uncommented = (name: string): string => name.split(/(?<=.)#(?!\d)/, 1)[0].trim();

/** The files on an `mtllib` line. Spaces part several, but names hold them too, some after a backslash. */
const librariesIn = (statement: string): string[] =>
  statement.replaceAll("\\ ", " ").split(/(?<=\.(?:mtl|mat)"?)\s+#/i, 1)[0].split(/(?<=\.(?:mtl|mat)"?|")\s+/i).map(
    unquoted,
  ).filter(
    Boolean,
  );

/** Looks a material up by its name, or else regardless of case, quotes and comments. */
function lookUpIn(all: Map<string, Definition>): (name: string) => Definition | undefined {
  const loosely = (name: string): string => unquoted(name).toLowerCase().replace(/\s+/g, " ");
  const [alike, bare] = [(name: string) => loosely(labelOf(name)), (name: string) => loosely(uncommented(name))]
    .map((simplify) => new Map([...all].map(([name, definition]) => [simplify(name), definition])));
  return (name) =>
    all.get(name) ?? alike.get(loosely(labelOf(name))) ?? all.get(uncommented(name)) ??
      bare.get(loosely(uncommented(name)));
}

function standIn(substitute: string, names: string[], library: string | undefined): string {
  const others = names.length > 1 ? ` or ${names.length - 1} more` : "";
  const cause = library
    ? `material library ${quote(library)} was not found`
    : `no material library defines ${quote(names[0])}${others}`;
  const hint = /^(file:)?\//i.test(library ?? "") ? ". If it is there, `root` widens the folder that may be read" : "";
  return `${cause}, so ${substitute} stands in${hint}`;
}

/** Finds some materials in the libraries that `mtllib` statements name, or else in the model's namesake. */
export async function findDefinitions(
  names: string[],
  statements: Iterable<string>,
  context: LoadContext,
): Promise<Map<string, Definition>> {
  const found = new Map<string, Definition>();
  if (names.length === 0) return found;
  const taken = new Set<string>();
  /** Gives the name of the file that it read, or why it read none. */
  async function read(uris: string[], into: Map<string, Definition>): Promise<string | BacklotError> {
    const file = await readFirst(uris, context);
    if (file instanceof BacklotError) return file;
    try {
      if (!taken.has(file.uri)) readLibrary(file.bytes, file.uri, into, context);
    } catch (error) {
      throw error instanceof BacklotError
        ? new BacklotError(error.code, `${quote(file.uri)}, ${error.message}`)
        : error;
    }
    taken.add(file.uri);
    return file.uri;
  }
  /** Gives the names that are still lacking. */
  function takeFrom(all: Map<string, Definition>): string[] {
    const lookUp = lookUpIn(all);
    for (const name of names) {
      const definition = found.get(name) ?? lookUp(name);
      if (definition) found.set(name, definition);
    }
    return names.filter((name) => !found.has(name));
  }

  const named = new Map<string, Definition>();
  const beside = new Map<string, Definition>();
  const unread: { uri: string; error: BacklotError }[] = [];
  for (const uri of new Set([...statements].flatMap(librariesIn))) {
    // Some exporters leave the extension out, or put underscores for the spaces in the name of the file alone.
    const name = win32.basename(uncommented(uri));
    const result = await read([uri, uncommented(uri), name, `${name}.mtl`, name.replaceAll(" ", "_")], named);
    if (result instanceof BacklotError) unread.push({ uri, error: result });
  }
  const unnamed = takeFrom(named);
  if (unnamed.length === 0) return found;

  const namesake = await read([`${parse(context.name).name}.mtl`, `${context.name}.mtl`], beside);
  const lacking = takeFrom(beside);
  const outside = unread.find(({ error }) => error.code === "OUTSIDE_ROOT");
  if (lacking.length > 0 && outside) skipOrFail(outside.uri, outside.error, context);
  else if (lacking.length > 0) context.warn(standIn("a plain material", lacking, unread[0]?.uri));
  if (lacking.length < unnamed.length) context.warn(standIn(quote(namesake as string), unnamed, unread[0]?.uri));
  return found;
}

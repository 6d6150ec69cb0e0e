// The one rule by which a model's pictures are found, in any format, on disk or in an archive.
import { win32 } from "node:path";
import { BacklotError } from "../../base/errors.ts";
import { quote } from "../../base/names.ts";
import type { Pixels } from "../../data/image.ts";
import type { LoadContext } from "../../plugin/assets.ts";
import type { Source } from "./source.ts";

const isMissing = (error: unknown): error is BacklotError =>
  error instanceof BacklotError && ["NOT_FOUND", "OUTSIDE_ROOT"].includes(error.code);

/**
 * It is looked for at each of its paths, then by its name nearby, and then as a picture of the same name in another
 * format, with a warning. If it is nowhere, that is an error unless it is optional or the user allows it.
 */
export async function findPicture(
  outer: Source,
  given: readonly string[],
  { options, warn }: Pick<LoadContext, "options" | "warn">,
  optional = false,
): Promise<Uint8Array | undefined> {
  const [source] = outer.route(given[0]);
  const paths = given.map((path) => outer.route(path)[1]);
  let missing: BacklotError | undefined;
  for (const path of new Set(paths)) {
    try {
      return await source.read(path);
    } catch (error) {
      if (!isMissing(error)) throw error;
      missing ??= error;
    }
  }
  const found = await source.findNamesake(paths);
  if (found) {
    const file = await source.readFound(found.path);
    if (!found.isSameName) {
      warn(`using ${quote(win32.basename(found.path))} for texture ${quote(paths[0])}, which was not found`);
    }
    return file;
  }
  if (optional) return undefined;
  if (options.missingTextures !== "skip") {
    throw new BacklotError(
      missing!.code,
      `texture ${missing!.message.replace(/\.?$/, ".")} \`missingTextures: "skip"\` goes on without it.`,
    );
  }
  warn(`going on without texture ${quote(paths[0])}`);
}

/** One pixel that changes nothing, in place of a picture that could not be decoded. Unless the user allows that, it throws. */
export function skipped(
  error: unknown,
  { options, warn }: Pick<LoadContext, "options" | "warn">,
  isOfNormals = false,
): Pixels {
  const isFaulty = error instanceof BacklotError && ["INVALID_INPUT", "UNSUPPORTED"].includes(error.code);
  if (!isFaulty || options.missingTextures !== "skip") throw error;
  warn(`going on without ${error.message}`);
  return { width: 1, height: 1, data: Uint8Array.from(isOfNormals ? [128, 128, 255, 255] : [255, 255, 255, 255]) };
}

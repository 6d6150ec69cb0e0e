// Which picture a video or an image sequence shows at a time.
import { basename, dirname, join } from "node:path";
import { BacklotError } from "../base/errors.ts";
import { absolutePath, readFailure } from "../base/files.ts";
import { quote } from "../base/names.ts";
import { PathTemplate } from "../base/template.ts";
import type { ImageRecipe } from "../data/image.ts";

/** A texture that changes with the frame's time. */
export type MovingSource = { loop: boolean } & ({ video: string } | { files: readonly string[]; fps: number });

/** A time is a quotient, and may fall a rounding short of the frame that it was computed from. */
const ROUNDING = 1e-6;

/** The files that a name with `{frame}` in it stands for, in the order of their numbers. */
export function listSequence(pattern: string): string[] {
  const path = absolutePath(pattern);
  const shape = new PathTemplate(basename(path)).framePattern({});
  let names: string[];
  try {
    names = Array.from(Deno.readDirSync(dirname(path)), ({ name }) => name);
  } catch (error) {
    throw readFailure(path, error);
  }
  const numbered = names.flatMap((name) => shape.test(name) ? { name, number: Number(name.match(shape)![1]) } : [])
    .sort((a, b) => a.number - b.number);
  if (numbered.length === 0) throw new BacklotError("NOT_FOUND", `no file matches ${quote(path)}`);
  const gap = numbered.findIndex(({ number }, index) => index > 0 && number !== numbered[index - 1].number + 1);
  if (gap > 0) {
    throw new BacklotError(
      "INVALID_INPUT",
      `in ${quote(path)}, frame ${numbered[gap].number} follows ${numbered[gap - 1].number}`,
    );
  }
  return numbered.map(({ name }) => join(dirname(path), name));
}

/** `stream` tells one texture's decoder from another's. */
export function recipeAt(source: MovingSource, time: number, stream: number): ImageRecipe {
  if ("video" in source) return { video: source.video, stream, time, loop: source.loop };
  const { files, fps, loop } = source;
  const index = Math.max(0, Math.floor(time * fps + ROUNDING));
  return { file: files[loop ? index % files.length : Math.min(index, files.length - 1)] };
}

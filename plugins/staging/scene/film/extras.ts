// How the film's plugins get what scenes say, and what a job says in a scene's words.
import { pathToFileURL } from "node:url";
import type { BacklotError, JobContext, Model } from "../../../../plugin.ts";
import type { Cut } from "../build/look.ts";
import type { Keyed } from "../keys/keys.ts";
import type { FetchedFilm } from "./fetch.ts";

/** A scene's `description.extras`. */
export type FilmExtras = Pick<FetchedFilm, keyof FetchedFilm> & {
  cuts: Cut[];
  /** Of its object of the type `input`. */
  variant?: Keyed<string | number>;
  /** Adds a cut's objects to this copy of the scene, and makes its edits to the product. */
  enter(cut: Cut, product: Model): void;
};

export const extrasOf = (model: Model | undefined): Partial<FilmExtras> => model?.description?.extras ?? {};

/** A job's paths have been checked by whoever took it, so they may lie anywhere. */
export function vouchedFor(file: unknown): unknown {
  if (Array.isArray(file)) return file.map(vouchedFor);
  return typeof file === "string" ? pathToFileURL(file) : file;
}

/** Has some of a job's fields checked and read as a scene's are. */
export async function loadAsScene(fields: object, { load }: JobContext): Promise<Model> {
  try {
    return await load({ backlot: "scene", ...fields });
  } catch (error) {
    const { message } = error as BacklotError;
    throw Object.assign(error as BacklotError, { message: message.replace(/^"scene\.json": |inline\/\d+\//g, "") });
  }
}

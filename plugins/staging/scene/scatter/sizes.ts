// Chooses the sizes of a scatter's models.
import { hash } from "node:crypto";
import { quote } from "../../../../plugin.ts";
import { numberIn } from "./ranges.ts";
import type { KindSettings } from "./schema.ts";

/** A model that is this many times larger or smaller than the rest is taken to be in other units. */
const MOST_RATIO = 4;
const MOST_NAMED = 5;

export const medianOf = (values: number[]): number => values.toSorted((a, b) => a - b)[values.length >> 1];

/** The longest side of each model, from its `own`. `usual` is that of the objects, where these are the distractors. */
export function chooseSizes(
  { size }: KindSettings,
  files: string[],
  own: number[],
  warn: (message: string) => void,
  usual = medianOf(own),
): number[] {
  if (size === "own") return own;
  // By its name and not the seed, since a pose is of a model of one size, in the training set as in the test set.
  const lotOf = (file: string): number => parseInt(hash("sha256", file).slice(0, 8), 16) / 2 ** 32;
  if (size !== undefined) return files.map((file) => numberIn(size, () => lotOf(file)));
  // All of BOP's models are in millimetres, and must keep their sizes.
  const areOfBop = files.every((file) => /(^|\/)obj_\d{6}\.ply$/i.test(file)) && usual === medianOf(own);
  const isOdd = (side: number): boolean => !areOfBop && Math.max(side / usual, usual / side) > MOST_RATIO;
  const odd = files.filter((_, index) => isOdd(own[index]));
  if (odd.length > 0) {
    const more = odd.length > MOST_NAMED ? ` and ${odd.length - MOST_NAMED} more` : "";
    warn(
      `fitted to a length of ${Number(usual.toPrecision(3))}, since they seem to be in other units than the rest: ` +
        `${odd.slice(0, MOST_NAMED).map(quote).join(", ")}${more}. A "size" fits all, and "size": "own" none.`,
    );
  }
  return own.map((side) => isOdd(side) ? usual : side);
}

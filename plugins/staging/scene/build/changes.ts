// Checks changes to a scene that is shown, and tells how much each calls for.
import { changed, type DescribedFiles, invalid, quote, valueIn, type ValuePath } from "../../../../plugin.ts";
import type { FetchedObject } from "../file/script.ts";

/** The fields that say which files are loaded. */
const OF_LOADING = ["type", "file", "scene", "entry", "up", "objects", "materials", "cuts"];

const areNumbers = (value: unknown, count: number): boolean =>
  Array.isArray(value) && value.length === count && value.every(Number.isFinite);
const isRecord = (value: unknown): value is object => value instanceof Object && !Array.isArray(value);
const isVector = (value: unknown): boolean => areNumbers(value, 3);

/** They are checked without the schema, since a simulation sends thousands a second. */
const PLACEMENTS: Record<string, (value: unknown) => boolean> = {
  position: isVector,
  rotation: isVector,
  target: isVector,
  move: isVector,
  turn: isVector,
  scale: (value) => Number.isFinite(value) || isVector(value),
  pose: (value) => Array.isArray(value) && areNumbers(value.flat(), 16),
  visible: (value) => typeof value === "boolean",
};

/** Whether a change within an object only moves it, or one of its nodes. */
export function isPlacement(path: ValuePath, value: unknown): boolean {
  const field = `${path.at(-1)}`;
  const isPlaced = path.length === 1 || (path.length === 3 && path[0] === "nodes");
  return isPlaced && Object.hasOwn(PLACEMENTS, field) && (value === null || PLACEMENTS[field](value));
}

/** Whether it only moves a model along the animation that it holds a pose of. */
export const isReplay = (path: ValuePath, value: unknown, earlier: unknown): boolean =>
  String(path) === "time" && Number.isFinite(value) && earlier !== undefined;

/** Whether it only gives some joints numbers, in place of numbers. */
export function isPosture(path: ValuePath, value: unknown, earlier: unknown): boolean {
  const isPlain = (given: unknown): boolean =>
    given === undefined || given === null ||
    (path.length === 1 ? isRecord(given) && Object.values(given).every(Number.isFinite) : Number.isFinite(given));
  return path[0] === "joints" && path.length <= 2 && isPlain(value) && isPlain(earlier);
}

export function needsLoading(object: FetchedObject | undefined, [field]: ValuePath): boolean {
  return object?.type === "scatter" || OF_LOADING.includes(`${field}`);
}

/** Checks a new value for an object of a type, or else for the look, and reads the files that it names. */
export async function fetchChange(
  type: string | undefined,
  path: ValuePath,
  value: unknown,
  files: DescribedFiles,
): Promise<unknown> {
  if (value === null) {
    if (path.length === 1 && ["positions", "kind"].includes(`${path[0]}`)) invalid(`it needs its ${quote(path[0])}`);
    return null;
  }
  const { fetchFields } = await import("../file/parse.ts");
  const fetched = await fetchFields(type, changed({}, path, value), files);
  return valueIn(fetched, path) ?? null;
}

// Turns a dataset's records into its files, piece by piece, so that their size costs no memory.
import { Buffer } from "node:buffer";
import { join } from "node:path";
import { BacklotError } from "../base/errors.ts";
import { isWithin, writeFailure } from "../base/files.ts";
import { quote } from "../base/names.ts";
import { type Dataset, writerOf } from "../plugin/datasets.ts";

/** Where a dataset goes: its own file, and the folder of any others. */
export interface DatasetPlace {
  path: string;
  folder: string;
}

type Lines = AsyncIterable<string> | Iterable<string>;
/** Whether an earlier run of the same pictures has written a file. */
type IsThere = (path: string) => Promise<boolean>;

/** Gives each piece with the path of its file. `lines` are the JSON of the head, and then of each record. */
async function* piecesOf(
  dataset: Dataset,
  lines: Lines,
  { path, folder }: DatasetPlace,
  isThere?: IsThere,
): AsyncGenerator<[string, Uint8Array]> {
  // Only the dataset knows what its records are.
  const records = (async function* (): AsyncGenerator<never> {
    for await (const line of lines) yield JSON.parse(line) as never;
  })();
  try {
    const { write } = await writerOf(dataset);
    for await (const piece of write(records, (await records.next()).value as never)) {
      const { file, data: given } = typeof piece === "object" && "file" in piece ? piece : { data: piece };
      if (file !== undefined && !isWithin(folder, join(folder, file))) {
        throw new BacklotError("PLUGIN_FAILED", `a dataset's file ${quote(file)} lies outside its folder`);
      }
      const target = file === undefined ? path : join(folder, file);
      if (typeof given === "function" && await isThere?.(target)) continue;
      const data = typeof given === "function" ? await given() : given;
      yield [target, typeof data === "string" ? Buffer.from(data) : data];
    }
    yield [path, new Uint8Array()];
  } finally {
    await records.return(undefined);
  }
}

/** The dataset's own file comes last, so that whoever finds it finds the rest. */
function ownLast<Value>(files: Map<string, Value>, path: string): [string, Value][] {
  return [...files].sort(([a], [b]) => Number(a === path) - Number(b === path));
}

/** `draftOf` is asked once for each file. Gives the path and the draft of each. */
export async function writeDataset(
  dataset: Dataset,
  lines: Lines,
  place: DatasetPlace,
  draftOf: (path: string) => string,
  isThere?: IsThere,
): Promise<{ name: string; draft: string }[]> {
  const drafts = new Map<string, string>();
  for await (const [path, bytes] of piecesOf(dataset, lines, place, isThere)) {
    const append = drafts.has(path);
    const draft = drafts.getOrInsertComputed(path, draftOf);
    await Deno.writeFile(draft, bytes, { append }).catch((error) => Promise.reject(writeFailure(path, error)));
  }
  return ownLast(drafts, place.path).map(([name, draft]) => ({ name, draft }));
}

/** The same in memory. `spend` throws once there are too many bytes. */
export async function datasetBytes(
  dataset: Dataset,
  lines: Lines,
  place: DatasetPlace,
  spend: (bytes: number) => void,
): Promise<{ name: string; bytes: Uint8Array<ArrayBuffer> }[]> {
  const pieces = new Map<string, Uint8Array[]>();
  for await (const [path, bytes] of piecesOf(dataset, lines, place)) {
    spend(bytes.length);
    pieces.getOrInsert(path, []).push(bytes);
  }
  return ownLast(pieces, place.path).map(([name, all]) => ({ name, bytes: new Uint8Array(Buffer.concat(all)) }));
}

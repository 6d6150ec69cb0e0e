import { basename } from "node:path";
import { readFailure } from "../base/files.ts";
import { type InMemory, isFileInMemory } from "../data/bytes.ts";

/** The name and the contents of the file that an option of the type `"path"` names or holds. */
export async function readGiven(file: string | InMemory): Promise<{ name: string; bytes: Uint8Array }> {
  if (isFileInMemory(file)) return file;
  const path = file as string;
  return {
    name: basename(path),
    bytes: await Deno.readFile(path).catch((error) => Promise.reject(readFailure(path, error))),
  };
}

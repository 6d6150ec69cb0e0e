// The forms in which a model may come from memory. Node loads this file too.
import { checkArgument } from "../base/errors.ts";
import type { ModelBytes } from "./asset.ts";

/** A model in memory. Its format is known by its content, unless it has a name, as a `File` has, that tells. */
export type Bytes = Uint8Array | ArrayBuffer | Blob | Omit<ModelBytes, "name"> & { name?: string };

export const UNNAMED = "model";

/** Of a file's name with its folders. No file system has room for much more. */
const LONGEST_NAME = 1024;

export function checkNameLength(name: string): void {
  checkArgument(
    name.length <= LONGEST_NAME,
    `a file's name has ${name.length} characters, and may have ${LONGEST_NAME}`,
  );
}

export function isBytes(input: unknown): input is Bytes {
  return [Uint8Array, ArrayBuffer, Blob].some((type) => input instanceof type) || "bytes" in Object(input);
}

export async function modelOf(input: Bytes): Promise<ModelBytes> {
  if (input instanceof Uint8Array) return { name: UNNAMED, bytes: input };
  if (input instanceof ArrayBuffer) return { name: UNNAMED, bytes: new Uint8Array(input) };
  if (input instanceof Blob) {
    return { name: (input as File).name || UNNAMED, bytes: new Uint8Array(await input.arrayBuffer()) };
  }
  const { name = UNNAMED, bytes, files } = input;
  const arrays = [bytes, ...Object.values(files ?? {})];
  checkArgument(
    typeof name === "string" && arrays.every((array) => array instanceof Uint8Array),
    "a model in memory is { name, bytes, files }, with each file's bytes in a Uint8Array",
  );
  return { name, bytes, files };
}

// From a request's body to a model. It runs in a renderer's process.
import { Buffer } from "node:buffer";
import { once } from "node:events";
import { buffer } from "node:stream/consumers";
import { Busboy } from "@fastify/busboy";
import { BacklotError, checkArgument } from "../base/errors.ts";
import { quote } from "../base/names.ts";
import { bundle } from "../batch/bundle.ts";
import type { OutputFile } from "../batch/results.ts";
import type { ModelBytes } from "../data/asset.ts";
import { checkNameLength, UNNAMED } from "../data/bytes.ts";

/** A request's body, with its Content-Type and the name that its query gives it. */
export interface Upload {
  bytes: Uint8Array;
  type: string;
  name?: string;
}

const MOST_FILES = 1000;

/** `Response.formData` would cut a file's name short at a `=` or a `;`. */
async function filesIn(form: Uint8Array, type: string): Promise<ModelBytes[]> {
  const files: Promise<ModelBytes>[] = [];
  const fields: string[] = [];
  let tooMany = false;
  try {
    const parser = new Busboy({ headers: { "content-type": type }, preservePath: true, limits: { parts: MOST_FILES } });
    parser.on("partsLimit", () => tooMany = true);
    parser.on("field", (name) => fields.push(name));
    parser.on("file", (_, stream, name) => {
      files.push(buffer(stream).then((bytes) => ({ name: name || UNNAMED, bytes })));
      files.at(-1)!.catch(() => {}); // The parser fails too.
    });
    await once(parser.end(Buffer.from(form.buffer, form.byteOffset, form.length)), "finish");
  } catch {
    throw new BacklotError("INVALID_ARGUMENT", "the body is not the form that its Content-Type says it is");
  }
  if (tooMany) throw new BacklotError("LIMIT_EXCEEDED", `the form has over ${MOST_FILES} files. Send a zip.`);
  checkArgument(fields.length === 0, `the form's ${quote(fields[0])} is not a file. Options go in the query.`);
  return await Promise.all(files);
}

/** Several files are read as a zip of them would be, which finds the model among them and its textures. */
export async function modelIn({ bytes, type, name }: Upload): Promise<ModelBytes> {
  checkNameLength(name ?? "");
  if (!/^multipart\/form-data/i.test(type)) return { name: name || UNNAMED, bytes };

  const files = await filesIn(bytes, type);
  checkArgument(files.length > 0, "the form holds no file");
  for (const file of files) checkNameLength(file.name);
  const [twice] = [...Map.groupBy(files, ({ name }) => name)].find(([, { length }]) => length > 1) ?? [];
  checkArgument(twice === undefined, `the form holds two files called ${quote(twice)}`);
  return files.length === 1
    ? { ...files[0], name: name || files[0].name }
    : bundle(files as OutputFile[], name || UNNAMED);
}

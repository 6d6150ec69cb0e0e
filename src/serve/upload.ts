// From a request's body to a model. It runs in a renderer's process.
import { Buffer } from "node:buffer";
import { once } from "node:events";
import { basename, dirname } from "node:path";
import { buffer } from "node:stream/consumers";
import { Busboy } from "@fastify/busboy";
import { decodeText } from "../base/decode.ts";
import { BacklotError, checkArgument } from "../base/errors.ts";
import { quote } from "../base/names.ts";
import { bundle } from "../batch/bundle.ts";
import type { OutputFile } from "../batch/results.ts";
import type { ModelBytes } from "../data/asset.ts";
import { checkNameLength, isFileInMemory, isPlainObject, UNNAMED } from "../data/bytes.ts";
import { memoryPath } from "../stages/loader/trees.ts";
import { isForm } from "./settings.ts";

/** A request's body, with its Content-Type and the name that its query gives it. */
export interface Upload {
  bytes: Uint8Array;
  type: string;
  name?: string;
}

const MOST_FILES = 1000;

/** The fields of a form that may hold a scene, as text or as a file. */
const SCENE_FIELDS = ["scene", "stage"];

type FormFile = ModelBytes & { field: string };

/** `Response.formData` would cut a file's name short at a `=` or a `;`. */
async function filesIn(form: Uint8Array, type: string): Promise<FormFile[]> {
  const files: Promise<FormFile>[] = [];
  const fields: string[] = [];
  let tooMany = false;
  try {
    const parser = new Busboy({
      headers: { "content-type": type },
      preservePath: true,
      limits: { parts: MOST_FILES },
      isPartAFile: (field, contentType, name) =>
        name !== undefined || contentType === "application/octet-stream" || SCENE_FIELDS.includes(field!),
    });
    parser.on("partsLimit", () => tooMany = true);
    parser.on("field", (name) => fields.push(name));
    parser.on("file", (field, stream, given) => {
      // A Blob in a form is called "blob".
      const name = SCENE_FIELDS.includes(field) && (!given || given === "blob") ? `${field}.json` : given || UNNAMED;
      files.push(buffer(stream).then((bytes) => ({ field, name, bytes })));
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

type Fields = Record<string, unknown>;

function amongAll({ name, bytes }: FormFile, files: FormFile[]): ModelBytes {
  return { name, bytes, files: Object.fromEntries(files.map(({ name, bytes }) => [name, bytes])) };
}

/** Fills in the options that name a file of the form, and gives the files that are left for the input. */
function attach(fields: Fields, files: FormFile[], place = amongAll): { fields: Fields; left: FormFile[] } {
  const taken = new Set<FormFile>();
  function take(file: FormFile): ModelBytes {
    taken.add(file);
    // A stage or a preset may read the others.
    return /\.(json|gltf|obj)$/i.test(file.name) ? place(file, files) : { name: file.name, bytes: file.bytes };
  }
  function visit(value: unknown): unknown {
    if (!isFileInMemory(value)) {
      if (Array.isArray(value)) return value.map(visit);
      return isPlainObject(value)
        ? Object.fromEntries(Object.entries(value).map(([key, each]) => [key, visit(each)]))
        : value;
    }
    const file = files.find(({ name }) => name === value.name);
    checkArgument(file, `neither this service nor the form has a file called ${quote(value.name)}`);
    return take(file);
  }
  const stage = files.find(({ field }) => field === "stage");
  return {
    fields: { ...visit(fields) as Fields, ...stage && { stage: take(stage) } },
    left: files.filter((file) => !taken.has(file)),
  };
}

function inputAmong(files: FormFile[], left: FormFile[], name: string | undefined, entry: unknown): ModelBytes {
  checkArgument(left.length > 0, "the form holds no model");
  const isScene = ({ name, bytes }: FormFile): boolean =>
    /\.json$/i.test(name) && /"backlot"\s*:\s*"scene"/.test(decodeText(bytes.subarray(0, 2 ** 20)));
  const scenes = entry === undefined ? left.filter(isScene) : [];
  const chosen = left.find(({ field }) => field === "scene") ?? (scenes.length === 1 ? scenes[0] : undefined);
  if (chosen) return amongAll(chosen, files);
  // What a stage is made of is no candidate.
  const stages = files.filter((file) => !left.includes(file) && isScene(file)).map(({ bytes }) => decodeText(bytes));
  const own = left.filter(({ name }) => !stages.some((text) => text.includes(JSON.stringify(name))));
  const candidates = own.length > 0 ? own : left;
  const [first, second] = candidates;
  return second
    ? bundle(candidates as unknown as OutputFile[], name || UNNAMED)
    : { name: name || first.name, bytes: first.bytes };
}

/** One of the files, which reads the others as it would in a folder of them. */
function inputCalled(path: string, files: FormFile[]): ModelBytes {
  const file = files.find(({ name }) => name === path);
  checkArgument(file, `\`model\`: the upload has no file called ${quote(path)}`);
  return inFolderOf(file, files);
}

function inFolderOf({ name, bytes }: FormFile, files: FormFile[]): ModelBytes {
  const disk = Object.fromEntries(files.map(({ name, bytes }) => [memoryPath(name), bytes]));
  return { name: basename(memoryPath(name)), bytes, folder: dirname(memoryPath(name)), disk };
}

const parsed = new WeakMap<Upload, Promise<FormFile[]>>();

async function filesOf(upload: Upload): Promise<FormFile[]> {
  const { bytes, type, name } = upload;
  if (!isForm(type)) return [{ field: "file", name: name || UNNAMED, bytes }];
  const files = await filesIn(bytes, type);
  checkArgument(files.length > 0, "the form holds no file");
  for (const file of files) checkNameLength(file.name);
  const [twice] = [...Map.groupBy(files, ({ name }) => name)].find(([, { length }]) => length > 1) ?? [];
  checkArgument(twice === undefined, `the form holds two files called ${quote(twice)}`);
  return files;
}

/**
 * A later upload's file takes the place of an earlier one of its name. Unless `model` names one, several files are
 * read as a zip of them would be, which finds the model among them and its textures.
 */
export async function readUploads(
  uploads: Upload[],
  given: Fields,
  model?: string,
): Promise<{ model: ModelBytes; fields: Fields }> {
  const [{ name }] = uploads;
  for (const upload of uploads) checkNameLength(upload.name ?? "");
  const all = await Promise.all(uploads.map((upload) => parsed.getOrInsertComputed(upload, filesOf)));
  const files = [...new Map(all.flat().map((file) => [file.name, file])).values()];
  if (model !== undefined) return { model: inputCalled(model, files), fields: attach(given, files, inFolderOf).fields };
  const { fields, left } = attach(given, files);
  return { model: inputAmong(files, left, name, fields.entry), fields };
}

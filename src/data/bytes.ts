// The forms in which a file or a scene may come from memory. Node loads this file too.
import { basename, extname } from "node:path";
import { fileURLToPath } from "node:url";
import { checkArgument } from "../base/errors.ts";
import { type NumberArray, type Tensor, writeNpy } from "../base/npy.ts";
import type { ModelBytes } from "./asset.ts";
import type { SceneDescription } from "./scene_description.ts";

/** A file in memory. Its format is known by its content, unless it has a name, as a `File` has, that tells. */
export type Bytes = Uint8Array | ArrayBuffer | Blob | Pick<ModelBytes, "bytes" | "files"> & { name?: string };

/** Pixels, top row first, or any other numbers in several dimensions. */
export type InlineArray = NumberArray | Tensor | { width: number; height: number; data: NumberArray };

/** What a program may give in place of a path. */
export type InMemory = Bytes | InlineArray | SceneDescription;

export const UNNAMED = "model";

/** Of a file's name with its folders. No file system has room for much more. */
const LONGEST_NAME = 1024;
/** Longer lists of numbers leave a scene's text. */
const LONGEST_LIST = 256;
const DEEPEST = 500;

export function checkNameLength(name: string): void {
  checkArgument(
    name.length <= LONGEST_NAME,
    `a file's name has ${name.length} characters, and may have ${LONGEST_NAME}`,
  );
}

export function isBytes(input: unknown): input is Bytes {
  return [Uint8Array, ArrayBuffer, Blob].some((type) => input instanceof type) || "bytes" in Object(input);
}

export const isScene = (input: unknown): input is { backlot: unknown } => "backlot" in Object(input);

/** Once a call has been through `callOf`, all that it holds in memory has this form. */
export const isFileInMemory = (value: unknown): value is ModelBytes => Object(value).bytes instanceof Uint8Array;

/** Whether it is what `sceneFileOf` made. JSON cannot pass for that, since it has no bytes. */
export const isPacked = (input: unknown): input is ModelBytes =>
  isFileInMemory(input) && typeof input.folder === "string";

export const isPlainObject = (value: unknown): value is Record<string, unknown> =>
  typeof value === "object" && value !== null && [Object.prototype, null].includes(Object.getPrototypeOf(value));

async function fileOf(input: Bytes): Promise<ModelBytes> {
  if (input instanceof Uint8Array) return { name: UNNAMED, bytes: input };
  if (input instanceof ArrayBuffer) return { name: UNNAMED, bytes: new Uint8Array(input) };
  if (input instanceof Blob) {
    return { name: (input as File).name || UNNAMED, bytes: new Uint8Array(await input.arrayBuffer()) };
  }
  const { name = UNNAMED, bytes, files } = input;
  const arrays = [bytes, ...Object.values(files ?? {})];
  checkArgument(
    typeof name === "string" && arrays.every((array) => array instanceof Uint8Array),
    "a file in memory is { name, bytes, files }, with each file's bytes in a Uint8Array",
  );
  return { name, bytes, files };
}

/** The shape of some lists within lists, if they are even and hold only numbers. */
function shapeOf(value: unknown): number[] | undefined {
  if (typeof value === "number") return [];
  if (!Array.isArray(value) || value.length === 0) return undefined;
  if (value.every((item) => typeof item === "number")) return [value.length];
  const inner = Array.isArray(value[0]) ? shapeOf(value[0]) : undefined;
  return inner && value.every((item) => String(shapeOf(item)) === String(inner)) ? [value.length, ...inner] : undefined;
}

/** A typed array, one with a `shape`, or pixels with a `width` and a `height`, as a canvas gives them. */
function tensorOf(value: unknown): Tensor | undefined {
  if (ArrayBuffer.isView(value)) return { data: value as NumberArray, shape: [(value as NumberArray).length] };
  const { data, width, height, shape = [height, width, data?.length / (width * height)] } = Object(value);
  if (!ArrayBuffer.isView(data)) return undefined;
  const { length } = data as NumberArray;
  const fits = shape.every(Number.isInteger) &&
    shape.reduce((count: number, side: number) => count * side, 1) === length;
  checkArgument(fits, `${length} numbers do not fill an array of ${shape.join(" by ")}`);
  return { data: data as NumberArray, shape };
}

/** Whether a value holds a file, a scene or an array, where a path could stand. */
export const isInMemory = (value: unknown): boolean =>
  isScene(value) || isBytes(value) || tensorOf(value) !== undefined;

/** Reads each Blob, so that what is left can be sent to another process. */
export async function withoutBlobs(value: unknown): Promise<unknown> {
  if (value instanceof Blob || value instanceof ArrayBuffer) return await fileOf(value);
  if (Array.isArray(value)) return shapeOf(value) ? value : await Promise.all(value.map(withoutBlobs));
  if (!isPlainObject(value)) return ArrayBuffer.isView(value) ? value : tensorOf(value) ?? value;
  const entries = Object.entries(value).map(async ([key, field]) => [key, await withoutBlobs(field)]);
  return Object.fromEntries(await Promise.all(entries));
}

/** A description as JSON, with the files that stand for its bytes, its arrays and its URLs. */
export interface Packed extends Required<Pick<ModelBytes, "files" | "links">> {
  json: unknown;
}

/** Each gets a folder of its own below `folder`. `value` has been through `withoutBlobs`. */
export function pack(value: unknown, folder = "inline"): Packed {
  const files: Record<string, Uint8Array> = {};
  const links: Record<string, string> = {};
  const names = new Map<unknown, string>();
  const newFolder = (): string => `${folder}/${names.size}`;

  function attachFile({ name = UNNAMED, bytes, files: others = {} }: Partial<ModelBytes>): string {
    checkNameLength(name);
    const own = newFolder();
    const below = (path: string): string =>
      `${own}/${path.split(/[/\\]/).filter((part) => !/^\.*$/.test(part)).join("/")}`;
    const path = below(extname(name) ? name : `${name || UNNAMED}.bin`);
    for (const [other, contents] of [...Object.entries(others), [undefined, bytes] as const]) {
      checkArgument(contents instanceof Uint8Array, "a file in memory has its bytes in a Uint8Array");
      files[other === undefined ? path : below(other)] = contents;
    }
    return path;
  }

  function attach(held: unknown): string | undefined {
    if (held instanceof URL) {
      const path = fileURLToPath(held).replace(/(?<=.)\/$/, "");
      const name = `${newFolder()}/${basename(path)}`;
      links[name] = path;
      return name;
    }
    if (held instanceof Uint8Array) return attachFile({ bytes: held });
    if (isPlainObject(held) && isFileInMemory(held)) return attachFile(held);
    const shape = Array.isArray(held) ? shapeOf(held) : undefined;
    const isLong = shape && shape.reduce((count, side) => count * side) > LONGEST_LIST;
    const tensor = isLong ? { data: Float64Array.from((held as number[]).flat(Infinity)), shape } : tensorOf(held);
    return tensor && attachFile({ name: "array.npy", bytes: writeNpy(tensor) });
  }

  function visit(held: unknown, depth: number): unknown {
    if (typeof held === "number") checkArgument(!Number.isNaN(held), "a scene cannot hold NaN");
    if (typeof held !== "object" || held === null) return held;
    checkArgument(depth < DEEPEST, `a scene is nested over ${DEEPEST} deep, or holds itself`);
    const name = names.get(held) ?? attach(held);
    if (name) return names.set(held, name).get(held);
    if (Array.isArray(held)) return held.map((item) => visit(item, depth + 1));
    return Object.fromEntries(Object.entries(held).map(([key, field]) => [key, visit(field, depth + 1)]));
  }
  return { json: visit(value, 0), files, links };
}

/** A scene that was given inline, as a file that lies in `folder`. */
export function sceneFileOf(scene: unknown, folder: string): ModelBytes {
  const { json, files, links } = pack(scene);
  // Its mark comes first, since that is looked for near the start.
  const text = JSON.stringify({ backlot: undefined, ...json as object });
  return { name: "scene.json", bytes: new TextEncoder().encode(text), files, links, folder };
}

/** Any value that `isInMemory`, as a file. The paths in a scene are relative to `folder`. */
export async function modelOf(input: unknown, folder: string): Promise<ModelBytes> {
  if (isScene(input)) return sceneFileOf(await withoutBlobs(input), folder);
  return isBytes(input) ? await fileOf(input) : { name: "array.npy", bytes: writeNpy(tensorOf(input)!) };
}

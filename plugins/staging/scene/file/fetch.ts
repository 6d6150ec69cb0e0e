// Replaces the names of a scene's files with what they hold. It serves a whole scene on a loader, and a change to one
// on the caller's thread.
import { posix } from "node:path";
import {
  about,
  checkLimit,
  decodeText,
  type DescribedFiles,
  invalid,
  isNpy,
  listAssignments,
  listsOf,
  parsePreset,
  type Preset,
  quote,
  readNpy,
} from "../../../../plugin.ts";
import { PICTURES } from "../edits/assignments.ts";
import { presetOfFolder } from "../edits/map_folder.ts";
import { readTrajectory } from "../joints/trajectory.ts";
import { ARRAY_FIELDS, type Rows, rowsOf, tensorOfLists } from "./arrays.ts";
import { plainPath, shownName } from "./names.ts";

/** A picture's file. JSON cannot pass for one. */
export interface Picture {
  name: string;
  bytes: Uint8Array;
}

/** A preset's file, with the pictures that it names. One that was skipped is undefined. */
export interface FetchedPreset extends Picture {
  preset: Preset;
  pictures: Record<string, Picture | undefined>;
}

/** Any other file, such as a font. */
export interface Attachment {
  name: string;
  contents: Uint8Array;
}

type Fields = Record<string, unknown>;

const DEEPEST = 400;
/** Fields whose text is never a file. */
const TEXTS = [
  ...["name", "class", "hide", "only", "file", "from", "entry", "target", "variant", "animation", "camera"],
  ...["text", "node", "focus"],
];
/** Fields that take rows, and so no picture. */
const TABLES = ["keys", "pose", "K", "R", "t", "dist"];
/** What a list takes in memory for each of its numbers. */
const LISTED_BYTES = 64;

const isFields = (value: unknown): value is Fields =>
  typeof value === "object" && value !== null && !Array.isArray(value);
const isPicture = (text: string): boolean => PICTURES.some((extension) => text.toLowerCase().endsWith(extension));

async function mapFields(fields: Fields, convert: (value: unknown, key: string) => unknown): Promise<Fields> {
  return Object.fromEntries(
    await Array.fromAsync(Object.entries(fields), async ([key, value]) => [key, await convert(value, key)]),
  );
}

export class Fetcher {
  readonly #files: DescribedFiles;
  readonly #pictures = new Map<string, Promise<Picture | undefined>>();
  readonly #presets = new Map<string, Promise<FetchedPreset>>();
  readonly #arrays = new Map<string, Promise<Rows>>();
  readonly #attachments = new Map<string, Promise<Attachment>>();
  #listed = 0;
  #geometry = 0;

  constructor(files: DescribedFiles) {
    this.#files = files;
  }

  /** Some JSON with each `.npy` file that stands for a vector, a matrix or keys replaced by its numbers. */
  async withLists(value: unknown, key = "", depth = 0): Promise<unknown> {
    if (depth > DEEPEST) invalid(`it is nested over ${DEEPEST} deep`);
    if (TEXTS.includes(key) && typeof value === "string" || ARRAY_FIELDS.includes(key) && !isFields(value)) {
      return value;
    }
    if (typeof value === "string" && /\.npy$/i.test(value) && !value.includes("=")) return await this.#list(value, key);
    if (Array.isArray(value)) {
      const isPlain = value.every((item) => typeof item === "number");
      return isPlain ? value : await Array.fromAsync(value, (item) => this.withLists(item, key, depth + 1));
    }
    return isFields(value) ? await mapFields(value, (field, name) => this.withLists(field, name, depth + 1)) : value;
  }

  picture(path: string): Promise<Picture | undefined> {
    return this.#pictures.getOrInsertComputed(plainPath(path), async () => {
      const bytes = await this.#files.picture(path);
      return bytes && { name: shownName(path), bytes };
    });
  }

  attachment(path: string): Promise<Attachment> {
    return this.#attachments.getOrInsertComputed(plainPath(path), async () => (
      { name: shownName(path), contents: await this.#files.read(path) }
    ));
  }

  /** A value with each picture in it read. One that is skipped becomes `missing`. */
  async withPictures(value: unknown, missing: unknown, key = ""): Promise<unknown> {
    if (typeof value === "string") {
      if (/(^|\.)preset$/.test(key) && /(\.json|\.bin|\/)$/i.test(value)) return await this.#preset(value);
      return isPicture(value) || key === "file" ? await this.picture(value) ?? missing : value;
    }
    if (Array.isArray(value)) return await Array.fromAsync(value, (item) => this.withPictures(item, missing));
    return isFields(value) ? await mapFields(value, (field, name) => this.withPictures(field, missing, name)) : value;
  }

  /** A material as values by property, however it was written. */
  material(given: unknown): Promise<unknown> {
    return this.withPictures(typeof given === "string" ? { preset: given } : given, "none");
  }

  /** Some or all of an object's fields, but for a model's `file` and a group's `objects`. */
  fields(object: Fields): Promise<Fields> {
    return mapFields(object, (value, key) => {
      if (key === "material") return this.material(value);
      if (key === "trajectory") {
        return this.attachment(value as string).then((file) => readTrajectory(file.name, file.contents));
      }
      if (key === "decals") return this.withPictures(value, "none");
      if (key === "set") return this.withPictures(asRecord(value), "none");
      if (key === "nodes") return mapFields(value as Fields, (edit) => this.fields(edit as Fields));
      if (key === "instances") return mapFields(value as Fields, (rows, field) => this.#rows(field, rows, true));
      if (key === "targets") return Array.fromAsync(value as unknown[], (rows) => this.#rows(key, rows, false));
      return ARRAY_FIELDS.includes(key) ? this.#rows(key, value, false) : value;
    });
  }

  async #list(path: string, key: string): Promise<unknown> {
    const tensor = await this.#read(path, readNpy);
    if (tensor.shape.length > 1 && !TABLES.includes(key)) return path;
    checkLimit(this.#files.limits, "structureBytes", this.#listed += LISTED_BYTES * tensor.data.length);
    const lists = listsOf(tensor) as number[][];
    if (key !== "keys" || tensor.shape.length !== 2) return lists;
    return lists.map(([time, ...values]) => [time, values.length === 1 ? values[0] : values]);
  }

  async #rows(field: string, given: unknown, isPrecise: boolean): Promise<Rows> {
    const counted = (rows: Rows): Rows => {
      checkLimit(this.#files.limits, "geometryBytes", this.#geometry += rows.data.byteLength);
      return rows;
    };
    if (typeof given !== "string") return counted(rowsOf(field, tensorOfLists(given as number[]), isPrecise));
    return await this.#arrays.getOrInsertComputed(`${field} ${isPrecise} ${plainPath(given)}`, async () => {
      // A program's Uint8Array comes as it is.
      const isRaw = (bytes: Uint8Array): boolean => /\.bin$/i.test(given) && !isNpy(bytes);
      const tensor = await this.#read(
        given,
        (bytes) => isRaw(bytes) ? { data: bytes, shape: [bytes.length] } : readNpy(bytes),
      );
      return counted(rowsOf(field, tensor, isPrecise));
    });
  }

  #preset(path: string): Promise<FetchedPreset> {
    return this.#presets.getOrInsertComputed(plainPath(path), async () => {
      const isFolder = path.endsWith("/");
      const folder = isFolder ? plainPath(path) : posix.dirname(plainPath(path));
      const bytes = isFolder ? new Uint8Array() : await this.#files.read(path);
      const preset = isFolder
        ? presetOfFolder(path, (await this.#files.list(folder)).map((file) => posix.relative(folder, file)))
        : await parsePreset(path, decodeText(bytes));
      const texts = (value: unknown): string[] =>
        typeof value === "string" ? [value] : Object.values(Object(value)).flatMap(texts);
      const pictures = await Array.fromAsync(
        new Set(texts(preset.properties).filter(isPicture)),
        async (name) => [name, await this.picture(posix.join(folder, plainPath(name)))],
      );
      return { name: path, bytes, preset, pictures: Object.fromEntries(pictures) };
    });
  }

  async #read<Result>(path: string, parse: (bytes: Uint8Array) => Result): Promise<Result> {
    const bytes = await this.#files.read(path);
    try {
      return parse(bytes);
    } catch (error) {
      throw about(quote(path), error, "INVALID_INPUT");
    }
  }
}

/** Of two values for one key, the later one counts, and in its own place. */
function asRecord(set: unknown): Fields {
  if (!Array.isArray(set)) return set as Fields;
  const values = new Map<string, unknown>();
  for (const { key, value } of listAssignments(set, [])) {
    values.delete(key);
    values.set(key, value);
  }
  return Object.fromEntries(values);
}

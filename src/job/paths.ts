// Finds the paths in a job, by the types of its options.
import { hash } from "node:crypto";
import { checkArgument } from "../base/errors.ts";
import { quote } from "../base/names.ts";
import type { ModelBytes } from "../data/asset.ts";
import { isFileInMemory } from "../data/bytes.ts";
import { type Assignments, listAssignments } from "../plugin/assignments.ts";
import type { Options, OptionType } from "../plugin/options.ts";

export type PathType = OptionType & { type: "path" };
type Convert = (path: string, type: PathType, option: string) => string | ModelBytes;

/** Some fields as text that differs whenever they do. */
export function textOf(fields: unknown): string {
  const digestOf = (bytes: Uint8Array): string => hash("sha256", bytes);
  const shorten = ({ bytes, files = {}, ...rest }: ModelBytes): unknown[] => [
    rest,
    digestOf(bytes),
    Object.entries(files).map(([name, file]) => [name, digestOf(file)]),
  ];
  return JSON.stringify(fields, (_, value) => isFileInMemory(value) ? shorten(value) : value);
}

/** Whether a module is named by a URL or a package, and not by a path. */
export const isSpecifier = (module: string): boolean => /^[a-z]{2,}:/i.test(module);

export function hasExtension(path: string, extensions: readonly string[] | undefined): boolean {
  return extensions?.some((extension) => path.toLowerCase().endsWith(extension)) ?? true;
}

/** Whether a value that is known to be of one of several types is of this one. */
export function isOfType(value: unknown, type: OptionType): boolean {
  switch (type.type) {
    case "boolean":
      return typeof value === "boolean";
    case "number":
    case "integer":
      return typeof value === "number";
    case "text":
      return typeof value === "string";
    case "choice":
      return type.choices.includes(value as string);
    case "path":
      return typeof value === "string" ? hasExtension(value, type.extensions) : isFileInMemory(value);
    case "data":
      return true;
    case "tuple":
      return Array.isArray(value) || (type.square === true && typeof value === "number");
    case "list":
      return Array.isArray(value) && (type.of.type !== "tuple" || value.every(Array.isArray));
    case "record":
    case "object":
      return typeof value === "object" && !Array.isArray(value);
    case "assignments":
      return typeof value === "object";
    case "either":
      return type.of.some((choice) => isOfType(value, choice));
  }
}

function mapValue(
  value: unknown,
  type: OptionType | undefined,
  convert: (path: string, type: PathType) => string | ModelBytes,
): unknown {
  if (value === undefined || isFileInMemory(value)) return value;
  switch (type?.type) {
    case "path":
      return type.module && isSpecifier(value as string) ? value : convert(value as string, type);
    case "tuple":
    case "list":
      if (!Array.isArray(value)) return value;
      return value.map((item) => mapValue(item, type.of, convert));
    case "record":
    case "object":
      return Object.fromEntries(
        Object.entries(value!).map((
          [key, item],
        ) => [key, mapValue(item, "fields" in type ? type.fields[key] : type.of, convert)]),
      );
    case "assignments": {
      const holds = type.files.filter((ending) => ending !== "/");
      const mapPath = (path: unknown): unknown => {
        if (typeof path !== "string" || !path.endsWith("/")) {
          return mapValue(path, { type: "path", extensions: type.files, inline: true }, convert);
        }
        // Its slash is what tells that it is a path.
        const folder = convert(path, { type: "path", holds });
        return typeof folder === "string" ? folder.replace(/\/?$/, "/") : folder;
      };
      const pairs = listAssignments(value as Assignments, type.files)
        .map(({ key, value, isPath }) => [key, isPath ? mapPath(value) : value]);
      return Array.isArray(value) && !pairs.some(([, each]) => isFileInMemory(each))
        ? pairs.map((pair) => pair.join("="))
        : Object.fromEntries(pairs);
    }
    case "either":
      return mapValue(value, type.of.find((choice) => isOfType(value, choice)), convert);
    default:
      return value;
  }
}

/** A checked job with each of its paths passed through `convert`. */
export function mapPaths<Fields extends object>(job: Fields, options: Options, convert: Convert): Fields {
  return Object.fromEntries(
    Object.entries(job).map((
      [name, value],
    ) => [name, mapValue(value, options[name], (path, type) => convert(path, type, name))]),
  ) as Fields;
}

/** Refuses to have an option's text opened as a file. Only what its type makes a path has been held to a front's rules. */
export function checkNotText(file: unknown, job: Record<string, unknown>, options: Options): void {
  if (typeof file !== "string") return;
  const withoutPaths = mapPaths(fieldsOf(job, options, () => true), options, () => "");
  const name = Object.keys(withoutPaths).find((name) => [withoutPaths[name]].flat().includes(file));
  if (name === undefined) return;
  let isPathToo = false;
  mapPaths(job, options, (path) => {
    isPathToo ||= path === file;
    return path;
  });
  checkArgument(isPathToo, `\`${name}\`: ${quote(file)} has no extension of a file that it takes`);
}

/** The fields whose options pass a test. */
export function fieldsOf<Fields extends object>(
  job: Fields,
  options: Options,
  wanted: (option: Options[string]) => boolean,
): Partial<Fields> {
  const kept = Object.entries(job).filter(([name, value]) =>
    value !== undefined && name in options && wanted(options[name])
  );
  return Object.fromEntries(kept) as Partial<Fields>;
}

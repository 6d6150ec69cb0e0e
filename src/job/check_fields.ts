// Holds a job's fields to the types that their options declare. Every command does so, and loading zod for it would
// take a twentieth of a short job's time. `schema.ts` says the same as a JSON Schema.
import { checkArgument } from "../base/errors.ts";
import { quote, suggest } from "../base/names.ts";
import { isFileInMemory } from "../data/bytes.ts";
import type { Options, OptionType } from "../plugin/options.ts";
import { hasExtension, isOfType } from "./paths.ts";

/** What is wrong, and where. `unlike` says that the value is of another kind altogether. */
interface Problem {
  path: (string | number)[];
  message: string;
  unlike?: boolean;
}

const KINDS: Record<Exclude<OptionType["type"], "choice" | "either">, string> = {
  boolean: "true or false",
  number: "a number",
  integer: "a whole number",
  text: "text",
  path: "a path",
  data: "anything",
  tuple: "a list",
  list: "a list",
  record: "an object",
  object: "an object",
  assignments: 'a list of "KEY=VALUE", or values by their keys',
};
const ASSIGNED: OptionType = {
  type: "either",
  of: [{ type: "text" }, { type: "number" }, { type: "boolean" }, { type: "list", of: { type: "number" } }, {
    type: "path",
    inline: true,
  }],
};

const isObject = (value: unknown): value is Record<string, unknown> =>
  typeof value === "object" && value !== null && !Array.isArray(value);

const unless = (right: unknown, message: string): Problem | undefined => right ? undefined : { path: [], message };

function kindOf(type: OptionType): string {
  if (type.type === "either") return [...new Set(type.of.map(kindOf))].join(" or ");
  return type.type === "choice" ? type.choices.map(quote).join(" or ") : KINDS[type.type];
}

function firstAmong(
  entries: Iterable<[string | number, unknown]>,
  typeOf: (key: string) => OptionType,
): Problem | undefined {
  for (const [key, value] of entries) {
    const problem = problemWith(value, typeOf(key as string));
    if (problem) return { path: [key, ...problem.path], message: problem.message };
  }
}

function problemWithFields(
  value: Record<string, unknown>,
  fields: Readonly<Record<string, OptionType>>,
  isRequired: (key: string) => boolean,
  open = false,
): Problem | undefined {
  const stray = open ? undefined : Object.keys(value).find((key) => !Object.hasOwn(fields, key));
  if (stray !== undefined) {
    return { path: [], message: `there is no ${quote(stray)}. ${suggest(stray, Object.keys(fields))}` };
  }
  const keys = Object.keys(fields).filter((key) => value[key] !== undefined || isRequired(key));
  return firstAmong(keys.map((key) => [key, value[key]]), (key) => fields[key]);
}

function problemWith(value: unknown, type: OptionType): Problem | undefined {
  const unlike = (): Problem => ({ path: [], message: `it takes ${kindOf(type)}`, unlike: true });
  switch (type.type) {
    case "data":
      return undefined;
    case "boolean":
      return typeof value === "boolean" ? undefined : unlike();
    case "text":
      return typeof value === "string" ? undefined : unlike();
    case "number":
    case "integer": {
      if (typeof value !== "number" || !Number.isFinite(value)) return unlike();
      const { min = -Infinity, max = Infinity, above = -Infinity, below = Infinity } = type;
      return unless(type.type === "number" || Number.isSafeInteger(value), "it takes a whole number") ??
        unless(value >= min, `it must be at least ${min}`) ?? unless(value <= max, `it must be at most ${max}`) ??
        unless(value > above, `it must be above ${above}`) ?? unless(value < below, `it must be below ${below}`);
    }
    case "choice":
      if (type.choices.includes(value as string)) return undefined;
      return typeof value === "string"
        ? { path: [], message: `${quote(value)} is no choice. ${suggest(value, type.choices)}` }
        : unlike();
    case "path":
      if (isFileInMemory(value)) return unless(type.inline, "it takes a path, and nothing in memory");
      if (typeof value !== "string") return unlike();
      return unless(value, "it cannot be empty") ??
        unless(hasExtension(value, type.extensions), `it must end in ${type.extensions?.[0]}`);
    case "tuple":
      if (type.square && typeof value === "number") return problemWith(value, type.of);
      if (!Array.isArray(value)) return unlike();
      return unless(value.length === type.length, `it takes ${type.length} values`) ??
        firstAmong(value.entries(), () => type.of);
    case "list": {
      if (!Array.isArray(value)) return unlike();
      const { least = 0, most = Infinity } = type;
      return firstAmong(value.entries(), () => type.of) ??
        unless(value.length >= least, `it takes at least ${least}`) ??
        unless(value.length <= most, `it takes at most ${most}`);
    }
    case "record":
      if (!isObject(value)) return unlike();
      return problemWithFields(value, Object.fromEntries(type.keys.map((key) => [key, type.of])), () => false);
    case "object":
      return isObject(value)
        ? problemWithFields(value, type.fields, (key) => !type.optional?.includes(key), type.open)
        : unlike();
    case "assignments":
      if (!Array.isArray(value)) return isObject(value) ? firstAmong(Object.entries(value), () => ASSIGNED) : unlike();
      return unless(value.every((text) => typeof text === "string" && text.includes("=")), "it takes KEY=VALUE");
    case "either": {
      const problems = type.of.map((choice) => problemWith(value, choice));
      if (problems.includes(undefined)) return undefined;
      // The choice that is of the value's own kind is the one that was meant.
      const meant = type.of.findIndex((choice, index) => !problems[index]!.unlike && isOfType(value, choice));
      return problems[meant] ?? problems.find((problem) => !problem!.unlike) ?? unlike();
    }
  }
}

/** Throws one line that names the first wrong field. */
export function checkFields(
  fields: Record<string, unknown>,
  options: Options,
  // An object in a list is named by its place. One of a few numbers or words needs none.
  spell = (path: string): string => `\`${/\.\d+\./.test(path) ? path : path.split(".")[0]}\``,
): Record<string, unknown> {
  const { path = [], message } = problemWithFields(fields, options, () => false) ?? {};
  if (message) checkArgument(false, path.length > 0 ? `${spell(path.join("."))}: ${message}` : message);
  return fields;
}

// Options as text, which flags and query parameters write alike.
import { type Assignments, listAssignments } from "../plugin/assignments.ts";
import type { Option, OptionType } from "../plugin/options.ts";
import { isOfType } from "./paths.ts";

/** Such as `--env-blur` for `envBlur`. */
export function flagOf(name: string): string {
  return `--${name.replace(/[A-Z]/g, (letter) => `-${letter.toLowerCase()}`)}`;
}

export const nameOfFlag = (flag: string): string => flag.replace(/-(.)/g, (_, letter) => letter.toUpperCase());

export function valueName(option: Option): string {
  const type = option.type === "list" ? option.of : option;
  return option.value ??
    (type.type === "choice" ? type.choices.join("|") : type.type === "integer" ? "number" : type.type);
}

function parse(type: OptionType, text: string, earlier: unknown, refuse: () => never): unknown {
  const item = (of: OptionType, text: string): unknown => parse(of, text, undefined, refuse);
  switch (type.type) {
    case "number":
    case "integer":
      return text.trim() !== "" && Number.isFinite(Number(text)) ? Number(text) : refuse();
    case "choice":
      return type.choices.find((choice) => choice.toLowerCase() === text.toLowerCase()) ?? text;
    case "tuple": {
      const parts = type.separator === "x" ? text.split(/[x×]/i) : text.split(type.separator ?? ",");
      const all = type.square && parts.length === 1 ? Array(type.length).fill(text) : parts;
      return all.length === type.length ? all.map((part) => item(type.of, part)) : refuse();
    }
    case "list": {
      const parts = type.commas ? text.split(",").map((part) => part.trim()) : [text];
      return [...earlier as unknown[] ?? [], ...parts.map((part) => item(type.of, part))];
    }
    case "record": {
      const [key, value = type.bare?.toString() ?? refuse()] = text.split(/=(.*)/s);
      return { ...earlier as object, [key]: item(type.of, value) };
    }
    case "assignments":
      return text.includes("=") ? [...earlier as string[] ?? [], text] : refuse();
    case "either": {
      const [first, ...others] = type.of.filter(({ type }) => type !== "boolean");
      // A word comes before a path or a number only if it is one of the words.
      const isWord = first.type !== "choice" || isOfType(item(first, text), first);
      // Numbers come before a name only if there are as many as are taken.
      const areNumbers = first.type === "tuple"
        ? /^[-+\d.e\s]*,[-+\d.e\s,]*$/i.test(text)
        : !Number.isNaN(Number(text));
      const isName = ["tuple", "number"].includes(first.type) && others[0]?.type === "text" && !areNumbers;
      return parse(
        (isWord && !isName) || others.length === 0 ? first : { type: "either", of: others },
        text,
        earlier,
        refuse,
      );
    }
    default:
      return text;
  }
}

/** `earlier` is what the same option has been given so far. `refuse` is told how it should be written. */
export function parseOption(option: Option, text: string, earlier: unknown, refuse: (form: string) => never): unknown {
  const form = option.type === "number" || option.type === "integer" ? "a number" : valueName(option).toUpperCase();
  return parse(option, text, earlier, () => refuse(form));
}

/** The values that a flag must be given, one at a time, to say this. */
export function spell(type: OptionType, value: unknown): string[] {
  switch (type.type) {
    case "tuple":
      return [[value].flat().join(type.separator ?? ",")];
    case "list": {
      const items = (value as unknown[]).flatMap((item) => spell(type.of, item));
      return type.commas ? [items.join(",")] : items;
    }
    case "record":
      return Object.entries(value!).map(([key, item]) => `${key}=${item}`);
    case "assignments":
      return listAssignments(value as Assignments, type.files).map(({ key, value }) => `${key}=${value}`);
    case "either":
      return spell(type.of.find((choice) => isOfType(value, choice))!, value);
    default:
      return [String(value)];
  }
}

/** The words of a command that give an option a value. */
export function wordsFor(name: string, option: Option, value: unknown): string[] {
  const flag = flagOf(name);
  if (value === undefined || JSON.stringify(value) === JSON.stringify(option.default)) return [];
  if (typeof value === "boolean") return value ? [flag] : option.negation ? [flag.replace("--", "--no-")] : [];
  return spell(option, value).map((text) => `${flag}=${text}`);
}

/** Whether it may be given alone, which means true. */
export function isSwitch(option: Option): boolean {
  return option.type === "boolean" || (option.type === "either" && option.of.some(({ type }) => type === "boolean"));
}

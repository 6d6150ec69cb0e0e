import { basename } from "node:path";
import { quote } from "../base/names.ts";
import { printable } from "../base/text.ts";

/** Users' quoted text, which stays as it is; or an option as the library names it, perhaps with a key or a value. */
const QUOTED_OR_OPTION = /"(?:[^"\\]|\\.)*"|`(\w+)(?:\.(\w+)|: "?([^`"]*)"?)?`/g;

let flags: ReadonlyMap<string, string> = new Map();

/** Has every message name these options by their flags. */
export function spellOptionsAs(spellings: ReadonlyMap<string, string>): void {
  flags = spellings;
}

export function respell(message: string): string {
  return message.replace(QUOTED_OR_OPTION, (whole, name, key, value) => {
    const flag = flags.get(name);
    return !flag ? whole : key ? `${flag} ${key}=N` : value ? `${flag} ${value}` : flag;
  });
}

/** Messages go to standard error, which leaves standard output to `--json`. */
export function say(message: string): void {
  console.error("%s", printable(respell(message)));
}

export function sayError(message: string): void {
  say(`backlot: ${message}`);
}

export function sayWarning(message: string): void {
  say(`warning: ${message}`);
}

/** A loader names the file alone, and many folders may hold one of that name. */
export function describeFailure({ input, error }: { input: string; error?: { message: string } }): string {
  const { message } = error!;
  const named = `${quote(basename(input))}: `;
  return `${quote(input)}: ${message.startsWith(named) ? message.slice(named.length) : message}`;
}

export function printJson(value: unknown): void {
  const messages = (key: string, field: unknown): unknown =>
    key === "message" ? respell(field as string) : key === "warnings" ? (field as string[])?.map(respell) : field;
  console.log("%s", printable(JSON.stringify(value, messages)));
}

// Which options a request to a service may give.
import type { Option, Options, OptionType } from "../plugin/options.ts";

/** These say where a job reads and writes, which a request has no say in. */
const PLACES = ["input", "output", "root", "overwrite"];

/** A type, and all within it. */
export function* typesIn(type: OptionType): Generator<OptionType> {
  yield type;
  const inner = "fields" in type ? Object.values(type.fields) : "of" in type ? [type.of].flat() : [];
  for (const each of inner) yield* typesIn(each);
}

function isOpen([name, option]: [string, Option]): boolean {
  const loadsCode = typesIn(option).some((type) => type.type === "path" && type.module);
  return (option.scope ?? "job") === "job" && !PLACES.includes(name) && !loadsCode;
}

export const openOptions = (options: Options): Options => Object.fromEntries(Object.entries(options).filter(isOpen));

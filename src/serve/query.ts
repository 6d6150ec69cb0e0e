// From a request's query to the fields of a job. No path gets through but those that the operator named.
import { BacklotError, checkArgument } from "../base/errors.ts";
import { quote, suggest } from "../base/names.ts";
import { checkFields } from "../job/check_fields.ts";
import { isSwitch, nameOfFlag, parseOption } from "../job/option_text.ts";
import { openOptions } from "../job/open_options.ts";
import { mapPaths } from "../job/paths.ts";
import type { Option, Options } from "../plugin/options.ts";
import { type ServiceSettings, takesStructure } from "./settings.ts";

const SWITCHES = new Map([["", true], ["true", true], ["false", false]]);

function valueOf(name: string, option: Option, text: string, earlier: unknown): unknown {
  const refuse = (form: string): never => {
    throw new BacklotError("INVALID_ARGUMENT", `\`${name}\` takes ${form}, not ${quote(text)}`);
  };
  if (isSwitch(option) && SWITCHES.has(text)) return SWITCHES.get(text);
  if (option.type === "boolean") return text === "1" || (text !== "0" && refuse("true or false"));
  if (!takesStructure(option) || !/^[[{]/.test(text)) return parseOption(option, text, earlier, refuse);
  try {
    return JSON.parse(text);
  } catch {
    return refuse("JSON");
  }
}

export function fieldsIn(
  query: URLSearchParams,
  options: Options,
  files: ServiceSettings["files"] = {},
  isForm = false,
): Record<string, unknown> {
  const open = openOptions(options);
  const fields: Record<string, unknown> = {};
  const chosen = new Set<string>();
  for (const [key, text] of query) {
    const name = nameOfFlag(key);
    checkArgument(!Object.hasOwn(options, name) || name in open, `a request cannot give \`${name}\``);
    checkArgument(Object.hasOwn(open, name), `there is no option ${quote(key)}. ${suggest(name, Object.keys(open))}`);
    const path = Object.hasOwn(files[name] ?? {}, text) ? files[name][text] : undefined;
    if (path) chosen.add(`${name} ${path}`);
    fields[name] = valueOf(name, open[name], path ?? text, fields[name]);
  }
  return mapPaths(checkFields(fields, open), open, (path, { inline }, name) => {
    const isFolder = path.endsWith("/") && !chosen.has(`${name} ${path}`);
    checkArgument(
      !isFolder,
      `a request cannot name a folder, as ${quote(path)}. Name each file, or send a scene file.`,
    );
    // It stands for the form's file of that name, which only a renderer's process can look for.
    if (isForm && inline && !chosen.has(`${name} ${path}`)) return { name: path, bytes: new Uint8Array() };
    const known = Object.keys(files[name] ?? {});
    const hint = known.length > 0 ? suggest(path, known) : "It has no files for that.";
    checkArgument(chosen.has(`${name} ${path}`), `this service has no \`${name}\` called ${quote(path)}. ${hint}`);
    return path;
  });
}

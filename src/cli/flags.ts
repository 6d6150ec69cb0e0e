// A job's options as flags. Each becomes the field of the same name, and the job's schema checks it.
import { type Command, InvalidArgumentError, Option as Flag } from "commander";
import { PathTemplate } from "../base/template.ts";
import { flagOf, isSwitch, parseOption, valueName } from "../job/option_text.ts";
import type { Option, Options } from "../plugin/options.ts";
import { sayWarning } from "./terminal.ts";

function refuse(form: string): never {
  throw new InvalidArgumentError(`It takes ${form}.`);
}

/** A flag as `--help` and the manual show it. */
export function syntaxOf(name: string, option: Option): string {
  const value = option.type === "boolean"
    ? ""
    : isSwitch(option)
    ? ` [${valueName(option)}]`
    : ` <${valueName(option)}>`;
  return `${option.short ? `-${option.short}, ` : ""}${flagOf(name)}${value}`;
}

export function helpOf({ help, default: usual, type }: Option): string {
  return usual === undefined
    ? help
    : type === "boolean"
    ? `${help} (${usual ? "on" : "off"} by default)`
    : `${help} (default ${usual})`;
}

const sayRepeated = (name: string): void => sayWarning(`${flagOf(name)} is given twice, and the last one counts`);

/** For the sizes that a repeated flag has gathered, those of its last use. */
const lastSizes = new WeakMap<object, unknown>();

/** A script may override a size by giving another, so repeating it makes a set only if an output has {size}. */
function settleSizes(command: Command): void {
  const { size, output = [] } = command.opts();
  if (!lastSizes.has(size) || [output].flat().some((path) => new PathTemplate(path).has("size"))) return;
  sayRepeated("size");
  command.setOptionValue("size", lastSizes.get(size));
}

function flagsOf(name: string, option: Option): Flag[] {
  const flag = new Flag(syntaxOf(name, option), helpOf(option));
  if (option.type !== "boolean") {
    flag.argParser((text, earlier) => {
      const value = parseOption(option, text, earlier, refuse);
      const accumulates = typeof value === "object" && option.type !== "tuple";
      if (name === "size" && earlier !== undefined) {
        lastSizes.set(value as object, parseOption(option, text, undefined, refuse));
      }
      if (earlier === undefined || accumulates || String(earlier) === String(value)) return value;
      sayRepeated(name);
      return value;
    });
  }
  const negation = option.negation ? [new Flag(flagOf(name).replace("--", "--no-"), option.negation)] : [];
  return [flag, ...negation].map((each) => each.helpGroup(`${option.group}:`));
}

/** The groups that come last in the help, after the plugins' own. */
const LAST_GROUPS = ["Batches", "Running"];

/** Options that are flags, in the order of the help. */
export function flagged(options: Options): [string, Option][] {
  const rank = ([, { group }]: [string, Option]): number => LAST_GROUPS.indexOf(group!);
  const entries = Object.entries(options).filter(([name]) => name !== "input" && name !== "shots").sort((a, b) =>
    rank(a) - rank(b)
  );
  return [...Map.groupBy(entries, ([, { group }]) => group).values()].flat();
}

/** `choose` says of each option whether it is a flag, and whether the help shows it. */
export function addFlags(
  command: Command,
  options: Options,
  choose: (option: Option) => boolean | "hidden" = () => true,
): Command {
  for (const [name, option] of flagged(options)) {
    const choice = choose(option);
    for (const flag of choice ? flagsOf(name, option) : []) command.addOption(flag.hideHelp(choice === "hidden"));
  }
  return command.hook("preAction", settleSizes);
}

const REPORTING = {
  stats: ["--stats", "print time per stage, fence waits, draws and GL objects"],
  json: ["--json", "print a line of JSON for each input"],
  quiet: ["-q, --quiet", "print errors only"],
} as const;

/** The flags that say what the command prints, and are no part of a job. */
export function addReporting(command: Command, ...names: (keyof typeof REPORTING)[]): Command {
  for (const name of names) command.addOption(new Flag(REPORTING[name][0], REPORTING[name][1]).helpGroup("Running:"));
  return command;
}

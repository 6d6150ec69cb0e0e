// The command's grammar. A job's plugins decide which flags it has, so they are found first.
import { parseArgs } from "node:util";
import { Command, CommanderError } from "commander";
import { BacklotError } from "../base/errors.ts";
import { VERSION } from "../base/version.ts";
import { type Catalog, catalogOf } from "../job/catalog.ts";
import { withoutCredentials } from "../farm/address.ts";
import { flagOf } from "../job/option_text.ts";
import type { Options } from "../plugin/options.ts";
import { addFlags, addReporting } from "./flags.ts";
import { spellOptionsAs } from "./terminal.ts";

const FOR_INFO = [
  "scene",
  "entry",
  "root",
  "missingTextures",
  "limit",
  "timeout",
  "memory",
  "plugin",
  "without",
  "remote",
];
const NOT_FOR_VIEW = ["Motion", "Data", "Batches"];

/** The plugins that `--plugin` and `--without`, or else a job file, ask for. */
async function findPlugins(args: string[]): Promise<Catalog> {
  const builtIn = await catalogOf();
  const takesValue = Object.entries(builtIn.options).filter(([, { type }]) => type !== "boolean");
  const known = takesValue.map((
    [name, { short }],
  ) => [flagOf(name).slice(2), { type: "string", multiple: true, ...short && { short } }]);
  const { values } = parseArgs({ args, options: Object.fromEntries(known), strict: false });
  const [plugin, without, job] = [values.plugin, values.without, values.job].map((given) =>
    given === undefined ? undefined : [given].flat().filter((text) => text !== true)
  );
  if (args[1] === "submit" || (!plugin && !without && !job)) return builtIn;
  const { jobFileAt, pluginsOf } = await import("../job/job.ts");
  const choice = { plugin, without: without?.flatMap((names) => String(names).split(",")) };
  return await pluginsOf(choice, jobFileAt(job?.at(-1)));
}

/** Hundreds of flags take time to define, so where `render` is wanted, no other command is. */
async function defineProgram(wanted: string, options: Options, exit: (status: number) => void): Promise<Command> {
  spellOptionsAs(new Map(Object.keys(options).map((name) => [name, flagOf(name)])));
  const program = new Command("backlot").description("Headless 3D rendering.").version(VERSION).exitOverride()
    .configureOutput({ outputError() {} });

  const render = program.command("render").description("render models, volumes or shaders to files")
    .argument("[input...]", options.input.help)
    .action(async (input, flags) => exit(await (await import("./render.ts")).renderCommand(input, flags)));
  addReporting(addFlags(render, options), "stats", "json", "quiet");

  if (wanted === "render") return program;

  const view = program.command("view").description("show a model, volume or shader in a live window").argument(
    "[input]",
  )
    .action(async (input, flags) => exit(await (await import("./view.ts")).viewCommand(input, flags)));
  addReporting(
    addFlags(view, options, (option) => !NOT_FOR_VIEW.includes(option.group!) && option !== options.remote),
    "quiet",
  );

  const info = program.command("info").description("tell what models hold, with no device").argument("<input...>")
    .action(async (input, flags) => exit(await (await import("./info.ts")).infoCommand(input, flags)));
  const reading = Object.entries(options).filter(([name]) => FOR_INFO.includes(name));
  addReporting(addFlags(info, Object.fromEntries(reading)), "json");

  (await import("./serve.ts")).defineServe(program.command("serve"), options, exit);

  program.command("pipe", { hidden: true })
    .action(async () => exit(await (await import("../pipe/server.ts")).servePipe()));

  addFlags(program.command("doctor"), { device: { ...options.device, help: "the one that --test draws on" } })
    .description("check devices, drivers and ffmpeg, and give the fix for whatever is missing")
    .option("--json", "print the findings as JSON")
    .option("--test", "draw small scenes whose answers are known, and say whether each is right")
    .action(async (flags) => {
      if (flags.test) exit(await (await import("./self_test.ts")).selfTestCommand(flags));
      else exit(await (await import("./doctor.ts")).doctorCommand(flags));
    });

  addFlags(program.command("warm"), { device: options.device })
    .description("fill the caches of shaders and light, as when building an image")
    .action(async (flags) => exit(await (await import("./warm.ts")).warmCommand(flags)));

  (await import("./farm.ts")).defineFarm(program.command("farm"), options, exit);
  return program;
}

async function run(args: string[], options: Options): Promise<number | CommanderError> {
  let status = 0;
  try {
    await (await defineProgram(args[0], options, (code) => status = code)).parseAsync(args, { from: "user" });
    return status;
  } catch (thrown) {
    if (!(thrown instanceof CommanderError)) throw thrown;
    // With no command, the help has been printed.
    return thrown.exitCode === 0 ? 0 : thrown.code === "commander.help" ? 2 : thrown;
  }
}

/** Gives the exit status. */
export async function runProgram(args: string[]): Promise<number> {
  const { options, unavailable } = await findPlugins(args);
  let outcome = await run(args, options);
  // The job then says which plugin a flag needs.
  if (unavailable.length > 0 && typeof outcome === "object" && outcome.code === "commander.unknownOption") {
    outcome = await run(args, { ...(await catalogOf()).options, ...options });
  }
  // A submitter has no plugins, but the workers' may have flags.
  if (args[1] === "submit" && typeof outcome === "object" && outcome.code === "commander.unknownOption") {
    const theirs = await (await import("./farm.ts")).optionsOfWorkers(args).catch(() => undefined);
    if (theirs) outcome = await run(args, theirs);
  }
  if (typeof outcome === "number") return outcome;
  const message = withoutCredentials(outcome.message).replace(/^error: /, "").trim().replaceAll("\n", " ");
  throw new BacklotError("INVALID_ARGUMENT", message);
}

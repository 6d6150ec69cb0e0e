import { Command, CommanderError } from "commander";
import { asBacklotError } from "../base/errors.ts";
import { VERSION } from "../base/version.ts";
import { warmUp } from "../runner/warm_up.ts";
import { defineFarm } from "./farm.ts";
import { renderFlags, viewFlags } from "./flags.ts";
import { sayError } from "./terminal.ts";

const [FAILED, WRONG_USAGE] = [1, 2];

/** Runs the command, and gives its exit status. */
export async function main(args: string[]): Promise<number> {
  let status = 0;
  const program = new Command("backlot")
    .description("Headless 3D rendering.")
    .version(VERSION)
    .exitOverride()
    .configureOutput({ outputError: (text) => sayError(text.replace(/^error: /, "").trim().replaceAll("\n", " ")) });

  const render = program.command("render").description("render models, volumes or shaders to files").argument(
    "<input...>",
    "models, volumes, shaders, folders of them, or a job file",
  );
  for (const flag of renderFlags()) render.addOption(flag);
  render.action(async (input: string[], flags) => {
    // A batch is drawn by a child process, so only what looks like one model is worth Workers here.
    if (input.length === 1 && /\.(?!json$)\w+$/.test(input[0])) warmUp();
    status = await (await import("./render.ts")).renderCommand(input, flags);
  });

  const view = program.command("view").description("show a model, volume or shader in a live window").argument(
    "<input>",
  );
  for (const flag of viewFlags()) view.addOption(flag);
  view.action(async (input, flags) => void (status = await (await import("./view.ts")).viewCommand(input, flags)));

  program.command("doctor")
    .description("check devices, drivers and ffmpeg, and give the fix for whatever is missing")
    .option("--json", "print the findings as JSON")
    .action(async (flags) => void (status = await (await import("./doctor.ts")).doctorCommand(flags)));

  defineFarm(program.command("farm"), (code) => status = code);

  try {
    await program.parseAsync(args, { from: "user" });
    return status;
  } catch (thrown) {
    if (thrown instanceof CommanderError) return thrown.exitCode === 0 ? 0 : WRONG_USAGE;
    const { code, message } = asBacklotError(thrown);
    sayError(message);
    return code === "INVALID_ARGUMENT" ? WRONG_USAGE : FAILED;
  }
}

// `backlot farm`. Other commands load this file too, so whatever needs Redis is imported only when it is used.
import { type Command, InvalidArgumentError, Option } from "commander";
import { join, relative } from "node:path";
import { parseArgs } from "node:util";
import { BacklotError, checkArgument } from "../base/errors.ts";
import { realPath } from "../base/files.ts";
import { quote } from "../base/names.ts";
import { DEFAULT_URL, RedisAddress, URL_VARIABLE } from "../farm/address.ts";
import type { Connection } from "../farm/connection.ts";
import type { InputStatus } from "../farm/status.ts";
import { checkFields } from "../job/check_fields.ts";
import type { Options } from "../plugin/options.ts";
import { addFlags, addReporting } from "./flags.ts";
import { interruption } from "./signals.ts";
import { describeFailure, printJson, respell, say, sayError } from "./terminal.ts";

interface Flags extends Record<string, unknown> {
  redis: string;
  shared: string;
  chunk: number;
  lease: number;
  wait?: boolean;
  json?: boolean;
  quiet?: boolean;
}

function count(text: string): number {
  if (!/^[1-9]\d{0,5}$/.test(text)) throw new InvalidArgumentError("It takes a whole number from 1 to 999999.");
  return Number(text);
}

/** Runs `use` on a connection. Nothing that it throws shows the password. */
async function connected<Result>(
  url: string,
  onOutage: ((message: string) => void) | undefined,
  use: (connection: Connection) => Promise<Result>,
): Promise<Result> {
  const address = new RedisAddress(url);
  address.clearEnvironment();
  const { Connection, unusable } = await import("../farm/connection.ts");
  using connection = await Connection.open(address, onOutage);
  try {
    return await use(connection);
  } catch (error) {
    throw error instanceof BacklotError ? error : unusable(address, connection.failed.reason ?? error);
  }
}

function summarize(inputs: InputStatus[]): string {
  const counts = Object.entries(Object.groupBy(inputs, ({ state }) => state)).sort();
  return `${inputs[0].submission}: ${counts.map(([state, { length }]) => `${length} ${state}`).join(", ")}`;
}

/** The options of the workers' plugins, with the built-in ones. */
export async function optionsOfWorkers(args: string[]): Promise<Options> {
  const { values } = parseArgs({ args, options: { redis: { type: "string" } }, strict: false });
  const address = new RedisAddress(String(values.redis ?? Deno.env.get(URL_VARIABLE) ?? DEFAULT_URL));
  // The client's debug log would show the password. The rest of the environment is still to be parsed.
  Deno.env.delete("DEBUG");
  using connection = await (await import("../farm/connection.ts")).Connection.open(address, undefined);
  return (await (await import("../farm/submit.ts")).farmAbilities(connection)).catalog.options;
}

async function submitCommand(input: string[], flags: Flags): Promise<number> {
  const { redis, shared, chunk, wait, json, quiet, stats, ...given } = flags;
  checkArgument(!stats, "--stats cannot be sent to a farm: it describes one renderer");
  checkArgument(!input.some((path) => /^rediss?:/i.test(path)), "give the Redis URL with --redis");
  const folder = new (await import("../farm/shared_folder.ts")).SharedFolder(shared);
  const inform = (message: string): void => {
    if (!quiet) say(message);
  };

  return await connected(redis, wait ? inform : undefined, async (connection) => {
    const [{ farmAbilities, submit }, { readJob }] = await Promise.all([
      import("../farm/submit.ts"),
      import("../job/job.ts"),
    ]);
    const abilities = await farmAbilities(connection);
    const { fields: all } = await readJob({ ...given, input: input.length > 0 ? input : undefined }, abilities.catalog);
    const { report, ...fields } = checkFields(all, abilities.catalog.options) as { report?: string; input: string[] };
    checkArgument(!report || wait, "--report needs --wait, since this command writes it");
    const { id: submission, orders, others } = await submit(connection, folder, fields, abilities, chunk);
    inform(`queued ${orders.length} ${orders.length === 1 ? "input" : "inputs"} as ${submission}`);
    const risk = await connection.checkPersistence();
    if (risk) inform(`warning: ${risk}`);
    if (json && !wait) printJson({ submission, inputs: orders.length });

    const results: InputStatus[] = [];
    const tell = (result: InputStatus): void => {
      results.push(result);
      for (const warning of result.warnings ?? []) inform(`warning: ${warning}`);
      if (result.error) sayError(describeFailure(result));
      if (json) printJson(result);
    };
    for (const { input, warnings, error } of others) {
      const [state, failure] = [
        error ? "failed" : "passed over",
        error && { code: error.code, message: error.message },
      ] as const;
      tell({ submission, input: relative(folder.path, realPath(input)), state, outputs: [], warnings, error: failure });
    }
    if (wait) {
      for await (const result of (await import("../farm/status.ts")).outcomes(connection, submission, orders)) {
        tell(result);
      }
    }
    const cancelled = new BacklotError("DISPOSED", `the submission ${submission} was cancelled`);
    if (report) {
      const located = results.map(({ input, state, outputs, warnings = [], error }) => ({
        input,
        warnings,
        passedOver: state === "passed over",
        outputs: outputs.map((name) => join(folder.path, name)),
        error: state === "cancelled" ? cancelled : error && new BacklotError(error.code, error.message),
      }));
      await (await import("../batch/report.ts")).writeReport(report, located, {
        datasets: abilities.catalog.datasets,
        inputs: [fields.input].flat(),
        respell,
      });
    }
    if (wait) inform(summarize(results));
    if (results.some(({ state }) => state === "cancelled")) throw cancelled;
    return results.some(({ error }) => error) ? 1 : 0;
  });
}

async function workCommand({ redis, shared, lease, quiet, ...settings }: Flags): Promise<number> {
  const { pluginsOf } = await import("../job/job.ts");
  checkFields(settings, (await pluginsOf(settings)).options);
  const folder = new (await import("../farm/shared_folder.ts")).SharedFolder(shared);
  const inform = (message: string): void => {
    if (!quiet) say(message);
  };

  return await connected(redis, inform, async (connection) => {
    const signal = interruption();
    await (await import("../farm/worker.ts")).work(connection, {
      shared: folder,
      settings,
      lease,
      signal,
      onStart: ({ name }) => inform(`working for ${connection.address} in ${quote(folder.path)}, on ${name}`),
      onMessage: inform,
      onFailure: sayError,
    });
    inform("stopped");
    return signal.reason;
  });
}

async function showStatus({ queue }: Connection, submission: string | undefined, json?: boolean): Promise<number> {
  const inputs = await (await import("../farm/status.ts")).listStatus(queue, submission);
  if (json) inputs.forEach(printJson);
  else if (inputs.length === 0) say("nothing has been submitted");
  for (const group of json ? [] : Map.groupBy(inputs, ({ submission }) => submission).values()) {
    say(summarize(group));
    for (const status of group) {
      if (status.error) say(`  ${describeFailure(status).replaceAll("\n", "\n    ")}`);
      else if (status.parts) say(`  ${quote(status.input)}: ${status.parts.done} of ${status.parts.total} parts`);
    }
  }
  return 0;
}

function statusCommand(submission: string | undefined, { redis, json }: Flags): Promise<number> {
  checkArgument(!/^rediss?:/i.test(submission ?? ""), "give the Redis URL with --redis");
  return connected(redis, undefined, (connection) => showStatus(connection, submission, json));
}

async function cancelCommand(submission: string, { redis, shared, json }: Flags): Promise<number> {
  checkArgument(!/^rediss?:/i.test(submission), "give the Redis URL with --redis");
  const folder = shared ? new (await import("../farm/shared_folder.ts")).SharedFolder(shared) : undefined;
  return await connected(redis, undefined, async (connection) => {
    await (await import("../farm/cancel.ts")).cancel(connection, submission, folder);
    return await showStatus(connection, submission, json);
  });
}

/** Adds the farm's commands to `farm`. `exit` receives the exit status. */
export function defineFarm(farm: Command, options: Options, exit: (status: number) => void): void {
  farm.description("share rendering between machines, through Redis and a shared folder");
  const command = (name: string, description: string): Command =>
    farm.command(name).description(description)
      .addOption(new Option("--redis <url>", "where Redis or Valkey is").env(URL_VARIABLE).default(DEFAULT_URL));
  const shared = (): Option =>
    new Option("--shared <folder>", "the folder that every machine has, which holds all inputs and outputs")
      .env("BACKLOT_SHARED").makeOptionMandatory();

  const submit = command("submit", "queue what `render` would draw")
    .argument("[input...]", options.input.help)
    .addOption(shared())
    .option("--chunk <frames>", "how many frames a worker draws at a time", count, 60)
    .option("--wait", "wait for the results")
    .action(async (input, flags) => exit(await submitCommand(input, flags)));
  const work = command("work", "draw what is queued, until stopped")
    .addOption(shared())
    .option("--lease <seconds>", "how long this worker may be silent before its part is redone", count, 30)
    .action(async (flags) => exit(await workCommand(flags)));
  // `submit` parses the flags that are not a job's own only to say why it refuses them.
  addFlags(
    submit,
    options,
    (option) => (option.scope ?? "job") === "job" || [options.job, options.report].includes(option) || "hidden",
  );
  addReporting(submit, "json", "quiet").addOption(new Option("--stats").hideHelp());
  addReporting(addFlags(work, options, ({ scope }) => scope === "renderer"), "quiet");

  command("status", "show progress, and the cause of each failure")
    .argument("[submission]", "the id that `submit` printed (default: all)")
    .option("--json", "print a line of JSON for each input")
    .action(async (submission, flags) => exit(await statusCommand(submission, flags)));
  command("cancel", "stop a submission, and keep what is finished")
    .argument("<submission>", "the id that `submit` printed")
    .addOption(shared().makeOptionMandatory(false))
    .option("--json", "print a line of JSON for each input")
    .action(async (submission, flags) => exit(await cancelCommand(submission, flags)));
}

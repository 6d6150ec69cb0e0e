// `backlot farm`. Every command loads this file, so whatever needs Redis is imported only when it is used.
import { type Command, InvalidArgumentError, Option } from "commander";
import { join } from "node:path";
import { BacklotError, checkArgument } from "../base/errors.ts";
import { quote } from "../base/names.ts";
import { DEFAULT_URL, RedisAddress, URL_VARIABLE, withoutCredentials } from "../farm/address.ts";
import type { Connection } from "../farm/connection.ts";
import type { InputStatus } from "../farm/status.ts";
import { flagOf, renderFlags } from "./flags.ts";
import { interruption } from "./signals.ts";
import { describeFailure, printJson, say, sayError } from "./terminal.ts";

interface Flags extends Record<string, unknown> {
  redis: string;
  shared: string;
  chunk: number;
  lease: number;
  wait?: boolean;
  json?: boolean;
  quiet?: boolean;
}

const WORKER_FLAGS = ["--plugin", "--device", "--limit", "--timeout", "--memory"];
/** `submit` parses these only to say why it refuses them. */
const REFUSED_FLAGS = [...WORKER_FLAGS, "--jobs", "--resume", "--shard", "--stats"];

function count(text: string): number {
  if (!/^[1-9]\d{0,5}$/.test(text)) throw new InvalidArgumentError("It takes a whole number from 1 to 999999.");
  return Number(text);
}

/** Runs `use` on a connection. Nothing that it throws shows the password. */
async function connected(
  url: string,
  onOutage: ((message: string) => void) | undefined,
  use: (connection: Connection) => Promise<number>,
): Promise<number> {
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

async function submitCommand(input: string[], flags: Flags): Promise<number> {
  const { redis, shared, chunk, wait, json, quiet, stats, ...fields } = flags;
  checkArgument(!stats, "--stats cannot be sent to a farm: it describes one renderer");
  checkArgument(!input.some((path) => /^rediss?:/i.test(path)), "give the Redis URL with --redis");
  const { report, ...job } = (await import("./render.ts")).jobOf(input, fields);
  checkArgument(!report || wait, "--report needs --wait, since this command writes it");
  (await import("../farm/entries.ts")).checkFarmFields(job, flagOf);
  const folder = new (await import("../farm/shared_folder.ts")).SharedFolder(shared);
  const inform = (message: string): void => void (quiet || say(message));

  return await connected(redis, wait ? inform : undefined, async (connection) => {
    const { submission, ids } = await (await import("../farm/submit.ts")).submit(connection, folder, job, chunk);
    inform(`queued ${ids.length} ${ids.length === 1 ? "input" : "inputs"} as ${submission}`);
    if (json && !wait) printJson({ submission, inputs: ids.length });
    if (!wait) return 0;
    const results: InputStatus[] = [];
    for await (const result of (await import("../farm/status.ts")).outcomes(connection, submission, ids)) {
      results.push(result);
      if (result.error) sayError(describeFailure(result));
      if (json) printJson(result);
    }
    const cancelled = new BacklotError("DISPOSED", `the submission ${submission} was cancelled`);
    if (report) {
      const located = results.map(({ input, state, outputs, error }) => ({
        input,
        outputs: outputs.map((name) => join(folder.path, name)),
        error: state === "cancelled" ? cancelled : error && new BacklotError(error.code, error.message),
      }));
      await (await import("../batch/report.ts")).writeReport(report, located);
    }
    inform(summarize(results));
    if (results.some(({ state }) => state === "cancelled")) throw cancelled;
    return results.some(({ error }) => error) ? 1 : 0;
  });
}

async function workCommand({ redis, shared, lease, quiet, ...fields }: Flags): Promise<number> {
  // They are checked as fields of a job, which must have an input and an output.
  const { input: _input, output: _output, ...settings } = (await import("../job/schema.ts"))
    .parseJob({ input: ".", output: ".", ...fields }, flagOf);
  const folder = new (await import("../farm/shared_folder.ts")).SharedFolder(shared);
  const inform = (message: string): void => void (quiet || say(message));

  return await connected(redis, inform, async (connection) => {
    const signal = interruption();
    await (await import("../farm/worker.ts")).work(connection, {
      ...{ shared: folder, settings, lease, signal },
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
export function defineFarm(farm: Command, exit: (status: number) => void): void {
  const { outputError } = farm.configureOutput();
  farm.description("share rendering between machines, through Redis and a shared folder")
    .configureOutput({ outputError: (text, write) => outputError!(withoutCredentials(text), write) });
  const command = (name: string, description: string): Command =>
    farm.command(name).description(description)
      .addOption(new Option("--redis <url>", "where Redis or Valkey is").env(URL_VARIABLE).default(DEFAULT_URL));
  const shared = (): Option =>
    new Option("--shared <folder>", "the folder that every machine has, which holds all inputs and outputs")
      .env("BACKLOT_SHARED").makeOptionMandatory();

  const submit = command("submit", "queue what `render` would draw")
    .argument("<input...>", "models, volumes, shaders, folders of them, or a job file")
    .addOption(shared())
    .option("--chunk <frames>", "how many frames a worker draws at a time", count, 60)
    .option("--wait", "wait for the results")
    .action(async (input, flags) => exit(await submitCommand(input, flags)));
  const work = command("work", "draw what is queued, until stopped")
    .addOption(shared())
    .option("--lease <seconds>", "how long this worker may be silent before its part is redone", count, 30)
    .action(async (flags) => exit(await workCommand(flags)));
  for (const flag of renderFlags()) submit.addOption(flag.hideHelp(REFUSED_FLAGS.includes(flag.long!)));
  for (const flag of renderFlags()) if ([...WORKER_FLAGS, "--quiet"].includes(flag.long!)) work.addOption(flag);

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

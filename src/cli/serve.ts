// `backlot serve`. Other commands load this file too, so the service is imported only when it is used.
import { type Command, InvalidArgumentError } from "commander";
import { once } from "node:events";
import { TOKEN_VARIABLE } from "../base/system.ts";
import { flagOf } from "../job/option_text.ts";
import type { Options } from "../plugin/options.ts";
import { DEFAULTS, namedByOperator, type ServiceSettings } from "../serve/settings.ts";
import { addFlags, addReporting } from "./flags.ts";
import { interruption } from "./signals.ts";
import { say } from "./terminal.ts";

const wholeNumber = (least: number, most: number) => (text: string): number => {
  if (/^\d+$/.test(text) && Number(text) >= least && Number(text) <= most) return Number(text);
  throw new InvalidArgumentError(`It takes a whole number from ${least} to ${most}.`);
};

function addNamedFile(text: string, earlier: Record<string, string> = {}): Record<string, string> {
  const [, name, path] = text.match(/^([\w-]+)=(.+)$/s) ?? [];
  if (!name) throw new InvalidArgumentError("It takes NAME=PATH, and requests then give the name.");
  return { ...earlier, [name]: path };
}

async function serveCommand(flags: Record<string, unknown>, options: Options): Promise<number> {
  const { port, host, queue, sessions, hold, shaders, quiet, ...rest } = flags;
  const isFile = ([name]: [string, unknown]): boolean => namedByOperator(options).includes(name);
  const settings = {
    port,
    host,
    queue,
    sessions,
    hold,
    shaders,
    token: Deno.env.get(TOKEN_VARIABLE) || undefined,
    log: quiet ? undefined : say,
    files: Object.fromEntries(Object.entries(rest).filter(isFile)),
    fields: Object.fromEntries(Object.entries(rest).filter((entry) => !isFile(entry))),
  } as ServiceSettings;
  // Renderers read strangers' files, and have no use for it.
  Deno.env.delete(TOKEN_VARIABLE);
  const signal = interruption();
  await using service = await (await import("../serve/service.ts")).startService(settings);
  say(`listening on ${service.url}, with ${service.devices.map(({ name }) => name).join(", ")}`);
  if (!signal.aborted) await once(signal, "abort");
  say("finishing the requests in hand");
  return 0;
}

export function defineServe(command: Command, options: Options, exit: (status: number) => void): void {
  command.description("render over HTTP, on warm renderers")
    .option("--port <number>", "0 takes a free one", wholeNumber(0, 65535), DEFAULTS.port)
    .option("--host <address>", `any but loopback needs a token in ${TOKEN_VARIABLE}`, DEFAULTS.host)
    .option("--queue <count>", "requests that may wait for a renderer", wholeNumber(0, 10_000), DEFAULTS.queue)
    .option("--sessions <count>", "live scenes that clients may keep open", wholeNumber(0, 256), DEFAULTS.sessions)
    .option("--hold <MiB>", "of uploads that are kept for later requests", wholeNumber(0, 2 ** 20), DEFAULTS.hold)
    .option("--shaders", "accept shaders as models, which runs strangers' code on the device")
    .action(async (flags) => exit(await serveCommand(flags, options)));
  for (const name of namedByOperator(options)) {
    command.option(
      `${flagOf(name)} <name=path>`,
      `a file or folder that requests may give as ${name}; may be repeated`,
      addNamedFile,
    );
  }
  const own = Object.entries(options).filter(([, { scope }]) => scope === "renderer");
  const reworded = {
    jobs: { ...options.jobs, group: "Running", default: DEFAULTS.jobs },
    timeout: { ...options.timeout, group: "Running", default: DEFAULTS.timeout, help: "each request's deadline" },
    memory: { ...options.memory, group: "Running", help: `${options.memory.help} (default ${DEFAULTS.memory})` },
  };
  addReporting(addFlags(command, { ...Object.fromEntries(own), ...reworded }), "quiet");
}

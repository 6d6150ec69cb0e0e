import { stripVTControlCharacters } from "node:util";
import {
  about,
  asBacklotError,
  BacklotError,
  checkArgument,
  type ErrorCode,
  messageOf,
  type StageName,
} from "../base/errors.ts";
import { checkKeys, quote } from "../base/names.ts";
import type { Plugin } from "../channel/protocol.ts";
import type { Assets } from "./assets.ts";
import type { Graph } from "./graph.ts";
import type { Host } from "./host.ts";
import type { Jobs } from "./jobs.ts";
import type { Sinks } from "./sinks.ts";

/**
 * A plugin's hooks. Each runs on its own thread, in that thread's own copy of the module: they look as if they shared
 * variables, but they share only the options.
 */
export interface PluginHooks {
  /** Names it in errors. */
  name: string;
  /** Runs on the caller's thread. */
  setup?(host: Host): void;
  /** Runs on each loader Worker. */
  load?(assets: Assets): void;
  /** Runs on the render Worker. */
  render?(graph: Graph): void;
  /** Runs on the readback Worker. */
  output?(sinks: Sinks): void;
  /** Runs on the caller's thread, in each process that reads or does a job. */
  job?(jobs: Jobs): void;
  /** Runs on each Worker that the command starts ahead of need, for default plugins: imports what most jobs use. */
  warmUp?(stage: StageName): Promise<unknown> | undefined;
}

const DEFINITION = Symbol.for("backlot.plugin");

/** What this thread's plugins export, by their URLs. Deno is slow to import even a module that it has. */
const imported = new Map<string, Record<symbol, ((options: unknown) => PluginHooks) | undefined> | undefined>();

/**
 * Makes a module a plugin. The result must be its default export. Calling that gives plain data for `createRenderer`,
 * so the options must be cloneable. They are `{}` when none are given, as with `--plugin`.
 *
 * ```ts
 * export default definePlugin(import.meta, ({ name = "flat" }: { name?: string }) => ({
 *   name: "flat tone mapping",
 *   render: (graph) => graph.toneMapping(name, "vec3 toneMap(vec3 light) { return light / (1.0 + light); }"),
 * }));
 * ```
 */
export function definePlugin<Options extends object = Record<string, never>>(
  meta: ImportMeta,
  define: (options: Options) => PluginHooks,
): (options?: Options) => Plugin {
  checkArgument(typeof meta?.url === "string", "definePlugin takes `import.meta` first");
  checkArgument(!meta.main, "a plugin needs a module of its own, because every Worker imports it");
  return Object.assign((options?: Options): Plugin => ({ url: meta.url, options }), { [DEFINITION]: define });
}

/** Deno colours its messages, and its hint for a missing Backlot is to add it from a registry. */
function explainImport(cause: unknown): never {
  const message = stripVTControlCharacters(messageOf(cause));
  const astray = /^Import "@backlot\/backlot\S*" not a dependency/.test(message);
  const problem = astray ? "it cannot find Backlot. Put it below the folder where that is installed." : message;
  throw cause instanceof BacklotError ? cause : new BacklotError("PLUGIN_FAILED", problem, { cause });
}

/** One import of many modules takes far less time than one of each. */
async function importTogether(urls: string[]): Promise<void> {
  const imports = urls.map((url, index) => `export { default as _${index} } from ${JSON.stringify(url)};`);
  const all = await import(`data:text/javascript,${encodeURIComponent(imports.join(""))}`);
  urls.forEach((url, index) => imported.set(url, all[`_${index}`]));
}

/** Imports plugins on this thread, and gives their hooks in order. */
export async function importPlugins(plugins: readonly Plugin[]): Promise<PluginHooks[]> {
  const missing = plugins.map(({ url }) => url).filter((url) => !imported.has(url));
  if (missing.length > 1) await importTogether(missing).catch(() => {}); // Apart, the one at fault is named.
  return await Promise.all(plugins.map(async ({ url, options = {} }) => {
    try {
      if (!imported.has(url)) imported.set(url, (await import(url).catch(explainImport)).default);
      const define = imported.get(url)?.[DEFINITION];
      if (!define) throw new BacklotError("PLUGIN_FAILED", "its default export must be what definePlugin returns");
      const hooks = define(options);
      checkKeys("a plugin", hooks, ["name", "setup", "load", "render", "output", "job", "warmUp"]);
      return hooks;
    } catch (error) {
      throw about(`plugin ${quote(url)}`, error, "PLUGIN_FAILED");
    }
  }));
}

const HOOKS = { loader: "load", render: "render", readback: "output" } as const;

/** The plugins that each Worker has a use for. It imports no others. `hooks` are theirs, in order. */
export function byStage(plugins: readonly Plugin[], hooks: readonly PluginHooks[]): Record<StageName, Plugin[]> {
  const having = (stage: StageName): Plugin[] => plugins.filter((_, index) => hooks[index][HOOKS[stage]]);
  return { loader: having("loader"), render: having("render"), readback: having("readback") };
}

/** The file and line of a slip in the user's own code. One in Backlot or a package would tell the user nothing. */
function placeOfSlip(thrown: unknown): string | undefined {
  if (!(thrown instanceof TypeError || thrown instanceof ReferenceError)) return undefined;
  const [, url, line] = thrown.stack?.match(/^\s+at .*?((?:file|https?):\S+?):(\d+):\d+/m) ?? [];
  const ours = ["../", "../../plugins/"].some((folder) => url?.startsWith(new URL(folder, import.meta.url).href));
  return url && !ours && !/\/(npm|node_modules)\//.test(url) ? `${url.split("/").at(-1)}:${line}` : undefined;
}

/** Marks an error as coming from a plugin's code. One that is not a BacklotError gets `code`. */
export function blame(plugin: string, thrown: unknown, code: ErrorCode = "PLUGIN_FAILED"): BacklotError {
  const place = placeOfSlip(thrown);
  const unexplained = place || (code === "PLUGIN_FAILED" && !(thrown instanceof BacklotError));
  const subject = `plugin ${quote(plugin)}${place ? ` at ${place}` : ""}`;
  const error = unexplained ? about(subject, thrown, code) : asBacklotError(thrown, code);
  error.plugin ??= plugin;
  return error;
}

/** Wraps a plugin's function so that whatever it throws or rejects with names the plugin. */
export function blaming<Args extends unknown[], Result>(
  plugin: string,
  run: (...args: Args) => Result,
  code?: ErrorCode,
): (...args: Args) => Result {
  const rethrow = (error: unknown): never => {
    throw blame(plugin, error, code);
  };
  return (...args) => {
    try {
      const result = run(...args);
      return result instanceof Promise ? result.catch(rethrow) as Result : result;
    } catch (error) {
      return rethrow(error);
    }
  };
}

/** Normalises what a plugin passes as file extensions. */
export function extensionList(extensions: string | readonly string[]): string[] {
  return [extensions].flat().map((extension) => extension.toLowerCase().replace(/^\.?/, "."));
}

/** The longest of the known extensions that a path ends with, in any case. */
export function matchExtension(path: string, known: Iterable<string>): string | undefined {
  return [...known].filter((extension) => path.toLowerCase().endsWith(extension)).sort((a, b) =>
    b.length - a.length
  )[0];
}

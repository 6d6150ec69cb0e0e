import { checkArgument, type StageName } from "../base/errors.ts";
import type { Plugin, Triggers } from "../data/plugin.ts";
import type { Assets } from "./assets.ts";
import type { Graph } from "./graph.ts";
import type { Host } from "./host.ts";
import type { Jobs } from "./jobs.ts";
import type { Sinks } from "./sinks.ts";

/**
 * What a plugin declares, and its hooks. Each hook runs on its own thread, in that thread's own copy of the module, so
 * hooks share no variables but the plugin's options. On each thread, plugins' hooks take effect in the plugins' order.
 */
export interface PluginHooks {
  /** Names it in errors, in `requires` and in `without`. */
  name: string;
  /** The plugins that it cannot work without. A job that uses it is refused if one of them is left out. */
  requires?: readonly string[];
  /**
   * Promises that `load` and `output` do nothing but register. The caller's thread then runs them too, to learn their
   * extensions, and a Worker imports the plugin only for a file that needs it.
   */
  lazy?: boolean;
  /** What a frame must hold for the render Worker to import the plugin. By default every renderer does. */
  triggers?: Triggers;
  /** Says that the files it reads are programs. A service leaves it out, unless it is started with `--shaders`. */
  runsCode?: boolean;
  /** Runs first, on the caller's thread. */
  setup?(host: Host): void;
  /** Runs next on the caller's thread, in each process that reads or does a job. */
  job?(jobs: Jobs): void;
  /** Runs on each loader Worker, before that reads a file. */
  load?(assets: Assets): void;
  /** Runs on the render Worker, before that draws a frame. It may import its passes first. */
  render?(graph: Graph): void | Promise<void>;
  /** Runs on the readback Worker, before that opens a file. */
  output?(sinks: Sinks): void;
  /** Runs on each Worker that the command starts ahead of need, for default plugins: imports what most jobs use. */
  warmUp?(stage: StageName): Promise<unknown> | undefined;
}

/** The key under which a plugin's function keeps its definition. */
export const DEFINITION: symbol = Symbol.for("backlot.plugin");

/**
 * Makes a module a plugin. The result must be its default export. Calling that gives plain data for `createRenderer`,
 * so the options must be cloneable. They are `{}` when none are given, as with `--plugin`.
 *
 * ```ts
 * export default definePlugin(import.meta, ({ name = "flat" }: { name?: string }) => ({
 *   name: "flat-tone-mapping",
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

// What a set of plugins adds to jobs, as this thread knows it without a device.
import { resolve } from "node:path";
import { pathToFileURL } from "node:url";
import type { Plugin } from "../data/plugin.ts";
import { choosePlugins } from "../defaults.ts";
import type { PluginHooks } from "../plugin/define.ts";
import { knowPlugins, type PluginList } from "../plugin/manifest.ts";
import type { Option, Options } from "../plugin/options.ts";
import { type Setup, setUp } from "../plugin/set_up.ts";
import { type Features, featuresOf } from "./features.ts";
import type { Unavailable } from "./left_out.ts";
import { CORE_OPTIONS } from "./options.ts";
import { isSpecifier } from "./paths.ts";

/** The fields of a job that say which plugins it has. */
export interface PluginChoice {
  plugin?: readonly (string | { url: string; options?: unknown })[];
  without?: readonly string[];
}

export interface Catalog extends Setup, Omit<Features, "options"> {
  plugins: PluginHooks[];
  /** The core's too. */
  options: Options;
  unavailable: Unavailable[];
}

const FOR_WHOLE_JOB = ["input", "root", "overwrite", "range", "sameScale"];

/** The plugins that a job adds to the default ones. */
export function addedPlugins({ plugin = [] }: PluginChoice): Plugin[] {
  const locate = (module: string): string => isSpecifier(module) ? module : pathToFileURL(resolve(module)).href;
  return plugin.map((entry) =>
    typeof entry === "string" ? { url: locate(entry), options: {} } : { url: locate(entry.url), options: entry.options }
  );
}

function shotsOption(options: Options): Option {
  const fields = Object.fromEntries(
    Object.entries(options).filter(([name, { scope = "job" }]) => scope === "job" && !FOR_WHOLE_JOB.includes(name)),
  );
  return {
    group: "Output",
    type: "list",
    of: { type: "object", fields, optional: Object.keys(fields) },
    least: 1,
    help: "several shots of each input, each of which overrides some fields",
  };
}

async function collect(list: PluginList): Promise<Catalog> {
  const { present, leftOut } = await knowPlugins(list);
  const plugins = present.map(({ hooks }) => hooks);
  const features = featuresOf(plugins);
  const options = { ...CORE_OPTIONS, ...features.options };
  // A plugin that is added may be meant to take the place of one that is left out.
  const unreplaced = list.added.length === 0 ? leftOut : [];
  return {
    ...setUp(plugins, leftOut),
    ...features,
    plugins,
    options: { ...options, shots: shotsOption(options) },
    unavailable: [
      ...unreplaced.map((plugin) => ({ plugin, missing: plugin.name })),
      ...present.flatMap(({ hooks, missing }) => missing ? { plugin: hooks, missing } : []),
    ],
  };
}

const catalogs = new Map<string, Promise<Catalog>>();

/** Imports a job's plugins, once for each choice of them. */
export async function catalogOf(choice: PluginChoice = {}): Promise<Catalog> {
  const list = choosePlugins(choice.without, addedPlugins(choice));
  const key = JSON.stringify(list);
  try {
    return await catalogs.getOrInsertComputed(key, () => collect(list));
  } catch (error) {
    catalogs.delete(key);
    throw error;
  }
}

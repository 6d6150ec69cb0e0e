// What a set of plugins adds to jobs, as this thread knows it without a device.
import { resolve } from "node:path";
import { pathToFileURL } from "node:url";
import { BacklotError } from "../base/errors.ts";
import { checkKeys, quote } from "../base/names.ts";
import type { Plugin } from "../channel/protocol.ts";
import { defaultPlugins } from "../defaults.ts";
import { blaming, extensionList, importPlugins, type PluginHooks } from "../plugin/define.ts";
import type { CameraReader, Dataset, JobFeature, VideoJoiner } from "../plugin/jobs.ts";
import type { Option, Options } from "../plugin/options.ts";
import { type Setup, setUp } from "../plugin/set_up.ts";
import { CORE_OPTIONS } from "./options.ts";
import { isSpecifier } from "./paths.ts";

/** The fields of a job that say which plugins it has. */
export interface PluginChoice {
  plugin?: readonly (string | { url: string; options?: unknown })[];
  without?: readonly string[];
}

export interface Catalog extends Setup {
  plugins: PluginHooks[];
  options: Options;
  features: JobFeature[];
  datasets: Dataset[];
  joiners: Map<string, VideoJoiner>;
  /** The latest first. */
  cameraReaders: CameraReader[];
}

/** The command has flags of these names, and job files have keys. */
const RESERVED = [
  "shots",
  "help",
  "version",
  "json",
  "quiet",
  "stats",
  "redis",
  "shared",
  "chunk",
  "wait",
  "lease",
  "name",
  "port",
  "host",
  "queue",
  "shaders",
];

const FOR_WHOLE_JOB = ["input", "root", "overwrite", "range", "sameScale"];

/** The plugins that a job adds to the default ones. */
export function addedPlugins({ plugin = [] }: PluginChoice): Plugin[] {
  const locate = (module: string): string => isSpecifier(module) ? module : pathToFileURL(resolve(module)).href;
  return plugin.map((entry) =>
    typeof entry === "string" ? { url: locate(entry), options: {} } : { url: locate(entry.url), options: entry.options }
  );
}

/** Wraps each function of a plugin's object, so that what it throws names the plugin. */
function blamingAll<Hooks extends object>(plugin: string, hooks: Hooks): Hooks {
  const entries = Object.entries(hooks).map((
    [key, value],
  ) => [key, typeof value === "function" ? blaming(plugin, value.bind(hooks)) : value]);
  return Object.fromEntries(entries);
}

function collect(plugins: PluginHooks[]): Catalog {
  const options: Record<string, Option> = { ...CORE_OPTIONS };
  const catalog: Catalog = {
    ...setUp(plugins),
    plugins,
    options,
    features: [],
    datasets: [],
    joiners: new Map(),
    cameraReaders: [],
  };
  const owners = new Map<string, string>();

  function add(plugin: string, feature: JobFeature): void {
    checkKeys("a job's feature", feature, ["options", "check", "loadOptions", "prepare", "dress", "datasets"]);
    for (const [name, option] of Object.entries(feature.options ?? {})) {
      const taken = RESERVED.includes(name) || (name in options && owners.get(name) !== plugin);
      const problem = taken ? "is taken" : /^[a-z][a-zA-Z\d]*$/.test(name) ? undefined : "is not in camel case";
      if (problem) {
        throw new BacklotError(
          "PLUGIN_FAILED",
          `plugin ${quote(plugin)}: the name of its option ${quote(name)} ${problem}`,
        );
      }
      owners.set(name, plugin);
      options[name] = { group: plugin.replace(/^./, (letter) => letter.toUpperCase()), ...option };
    }
    catalog.features.push(blamingAll(plugin, feature));
    for (const dataset of feature.datasets ?? []) {
      catalog.datasets = [...catalog.datasets.filter(({ file }) => file !== dataset.file), blamingAll(plugin, dataset)];
    }
  }

  for (const plugin of plugins) {
    blaming(plugin.name, () =>
      plugin.job?.({
        add: (feature) => add(plugin.name, feature as JobFeature),
        cameras: (read) => void catalog.cameraReaders.unshift(blaming(plugin.name, read, "INVALID_INPUT")),
        joiner: (extension, join) => void catalog.joiners.set(extensionList(extension)[0], blaming(plugin.name, join)),
      }))();
  }
  const fields = Object.fromEntries(
    Object.entries(options).filter(([name, { scope = "job" }]) => scope === "job" && !FOR_WHOLE_JOB.includes(name)),
  );
  options.shots = {
    group: "Output",
    type: "list",
    of: { type: "object", fields, optional: Object.keys(fields) },
    least: 1,
    help: "several shots of each input, each of which overrides some fields",
  };
  return catalog;
}

const catalogs = new Map<string, Promise<Catalog>>();

/** Imports a job's plugins, once for each choice of them. */
export async function catalogOf(choice: PluginChoice = {}): Promise<Catalog> {
  const plugins = [...defaultPlugins(choice.without), ...addedPlugins(choice)];
  const key = JSON.stringify(plugins);
  return await catalogs.getOrInsertComputed(key, () => importPlugins(plugins).then(collect))
    .catch((error) => (catalogs.delete(key), Promise.reject(error)));
}

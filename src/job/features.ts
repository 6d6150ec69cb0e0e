// Runs the plugins' `job` hooks.
import { BacklotError } from "../base/errors.ts";
import { extensionList } from "../base/extensions.ts";
import { checkChoice, checkKeys, quote } from "../base/names.ts";
import { blaming } from "../plugin/blame.ts";
import type { Dataset } from "../plugin/datasets.ts";
import type { PluginHooks } from "../plugin/define.ts";
import { type CameraReader, type JobFeature, PHASES, type VideoJoiner } from "../plugin/jobs.ts";
import type { Option } from "../plugin/options.ts";
import { CORE_OPTIONS } from "./options.ts";

/** A feature, with the name of the plugin that added it. */
export type AddedFeature = JobFeature & { plugin: string };

/** What some plugins add to jobs. */
export interface Features {
  options: Record<string, Option>;
  /** In the order of their phases, and within one in that of their adding. */
  features: AddedFeature[];
  datasets: Dataset[];
  joiners: Map<string, VideoJoiner>;
  /** The latest first. */
  cameraReaders: CameraReader[];
}

const FIELDS = [
  "options",
  "phase",
  "readAhead",
  "check",
  "overrules",
  "loadOptions",
  "prepare",
  "takes",
  "dress",
  "update",
  "takesBackground",
  "rig",
  "datasets",
];

/** The command has flags of these names, and job files have keys. */
const RESERVED = [
  ...["shots", "help", "version", "json", "quiet", "stats", "name", "frameLayout", "outputLabels", "insisted"],
  ...["redis", "shared", "chunk", "wait", "lease"],
  ...["port", "host", "queue", "shaders", "sessions", "hold", "upload", "model", "preview"],
];

/** Wraps each function of a plugin's object, so that what it throws names the plugin. */
function blamingAll<Hooks extends object>(plugin: string, hooks: Hooks): Hooks {
  const entries = Object.entries(hooks).map((
    [key, value],
  ) => [key, typeof value === "function" ? blaming(plugin, value.bind(hooks)) : value]);
  return Object.fromEntries(entries);
}

function blamingDataset(plugin: string, dataset: Dataset): Dataset {
  if (!("load" in dataset)) return blamingAll(plugin, dataset);
  return blamingAll(plugin, { ...dataset, load: async () => blamingAll(plugin, await dataset.load()) });
}

function checkOptionName(plugin: string, name: string, isTaken: boolean): void {
  if (!isTaken && /^[a-z][a-zA-Z\d]*$/.test(name)) return;
  const problem = isTaken ? "is taken" : "is not in camel case";
  throw new BacklotError("PLUGIN_FAILED", `plugin ${quote(plugin)}: the name of its option ${quote(name)} ${problem}`);
}

export function featuresOf(plugins: readonly PluginHooks[]): Features {
  const all: Features = { options: {}, features: [], datasets: [], joiners: new Map(), cameraReaders: [] };
  const owners = new Map<string, string>();

  function add(plugin: string, feature: JobFeature): void {
    checkKeys("a job's feature", feature, FIELDS);
    checkChoice("a phase", feature.phase ?? "scene", PHASES);
    const group = plugin.replace(/^./, (letter) => letter.toUpperCase());
    for (const [name, option] of Object.entries(feature.options ?? {})) {
      const isTaken = RESERVED.includes(name) || name in CORE_OPTIONS || owners.getOrInsert(name, plugin) !== plugin;
      checkOptionName(plugin, name, isTaken);
      all.options[name] = { group, ...option };
    }
    all.features.push(blamingAll(plugin, { ...feature, plugin, rig: feature.rig && blamingAll(plugin, feature.rig) }));
    for (const dataset of feature.datasets ?? []) {
      all.datasets = [...all.datasets.filter(({ file }) => file !== dataset.file), blamingDataset(plugin, dataset)];
    }
  }

  for (const plugin of plugins) {
    const { name } = plugin;
    blaming(name, () =>
      plugin.job?.({
        add(feature) {
          add(name, feature as JobFeature);
        },
        cameras(read) {
          all.cameraReaders.unshift(blaming(name, read, "INVALID_INPUT"));
        },
        joiner(extension, join) {
          all.joiners.set(extensionList(extension)[0], blaming(name, join));
        },
      }))();
  }
  const rankOf = ({ phase = "scene" }: JobFeature): number => PHASES.indexOf(phase);
  all.features.sort((a, b) => rankOf(a) - rankOf(b));
  return all;
}

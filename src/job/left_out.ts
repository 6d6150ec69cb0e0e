// Tells a job which plugin it needs, where `without` has left that out.
import { checkArgument } from "../base/errors.ts";
import { matchExtension } from "../base/extensions.ts";
import { quote } from "../base/names.ts";
import { CORE_OUTPUTS } from "../data/output.ts";
import type { PluginHooks } from "../plugin/define.ts";
import { isLeftOut } from "../plugin/manifest.ts";
import { readersOf } from "../plugin/readers.ts";
import { setUp } from "../plugin/set_up.ts";
import { writersOf } from "../plugin/writers.ts";
import { featuresOf } from "./features.ts";

type Fields = Record<string, unknown>;

/** A default plugin that cannot be used, and the one for want of which: itself, or one that it requires. */
export interface Unavailable {
  plugin: PluginHooks;
  missing: string;
}

const textsOf = (value: unknown): string[] => [value].flat().filter((item) => typeof item === "string");

function chosen(value: unknown, names: Iterable<string> = [], kind: string): string[] {
  return [...names].filter((name) => textsOf(value).includes(name)).map((name) => `the ${kind} ${quote(name)}`);
}

function formatsOf(paths: unknown, formats: Map<string, unknown>, verb: string): string[] {
  return textsOf(paths).flatMap((path) => matchExtension(path, formats.keys()) ?? []).map((each) => `${verb} ${each}`);
}

/** What a job asks of one plugin, in words. */
function usesOf(job: Fields, plugin: PluginHooks): string[] {
  const { outputs, backgrounds } = setUp([plugin]);
  const { options, datasets } = featuresOf([plugin]);
  const isGiven = (name: string): boolean => ![undefined, false, options[name].default].includes(job[name]);
  // In a batch, an input that cannot be read costs only itself.
  const loneInput = textsOf(job.input).length === 1 ? job.input : undefined;
  const written = [...textsOf(job.output), ...textsOf(job.format).map((format) => `picture.${format}`)];
  return [
    ...Object.keys(options).filter(isGiven).map((name) => `\`${name}\``),
    ...chosen(job.dataset, datasets.flatMap(({ format }) => format ?? []), "dataset"),
    ...chosen(job.pass, Object.keys(outputs).filter((name) => !(name in CORE_OUTPUTS)), "pass"),
    ...chosen(job.background, backgrounds.keys(), "background"),
    ...chosen(job.engine, plugin.triggers?.techniques, "engine"),
    ...chosen(job.tonemap, plugin.triggers?.toneMappings, "tone mapping"),
    ...formatsOf(written, writersOf(plugin).formats, "writing"),
    ...formatsOf(loneInput, readersOf(plugin).formats, "reading"),
  ];
}

export function checkAvailable(job: Fields, unavailable: readonly Unavailable[]): void {
  for (const { plugin, missing } of unavailable) {
    const [use] = usesOf(job, plugin);
    checkArgument(!use, `${use} needs ${isLeftOut(missing)}`);
  }
}

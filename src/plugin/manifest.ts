// Works out on the caller's thread what each Worker must know of a renderer's plugins.
import { BacklotError, type StageName } from "../base/errors.ts";
import { quote } from "../base/names.ts";
import type { Manifest, Plugin } from "../data/plugin.ts";
import type { PluginHooks } from "./define.ts";
import { importPlugins } from "./import.ts";
import { namesOf, readersOf } from "./readers.ts";
import { describeFormats, writersOf } from "./writers.ts";

/** The plugins of a renderer or a job. */
export interface PluginList {
  defaults: readonly Plugin[];
  added: readonly Plugin[];
  /** The default ones that `without` names. */
  leftOut: readonly Plugin[];
}

/** A plugin that this thread has imported. */
export interface KnownPlugin {
  plugin: Plugin;
  hooks: PluginHooks;
  /** One that it requires, and that is left out. */
  missing?: string;
}

/** A list of plugins once this thread has imported them. */
export interface KnownPlugins {
  /** In their order. */
  present: KnownPlugin[];
  leftOut: PluginHooks[];
}

const HOOKS = { loader: "load", render: "render", readback: "output" } as const;

export const isLeftOut = (name: string): string => `the plugin ${quote(name)}, which is left out`;

const whyUnusable = ({ hooks, missing }: KnownPlugin): string | undefined =>
  missing && `the plugin ${quote(hooks.name)} needs ${isLeftOut(missing)}`;

/** An added plugin that lacks what it requires is refused at once. A default one is refused only when it is used. */
export async function knowPlugins({ defaults, added, leftOut }: PluginList): Promise<KnownPlugins> {
  const plugins = [...defaults, ...added];
  const hooks = await importPlugins([...plugins, ...leftOut]);
  const names = new Set(hooks.slice(0, plugins.length).map(({ name }) => name));
  const present = plugins.map((plugin, index): KnownPlugin => (
    { plugin, hooks: hooks[index], missing: hooks[index].requires?.find((name) => !names.has(name)) }
  ));
  const problem = present.slice(defaults.length).map(whyUnusable).find(Boolean);
  if (problem) throw new BacklotError("INVALID_ARGUMENT", problem);
  return { present, leftOut: hooks.slice(plugins.length) };
}

/** Of the plugins that have a hook for a Worker. */
export function manifestsFor(stage: StageName, plugins: readonly KnownPlugin[]): Manifest[] {
  return plugins.filter(({ hooks }) => hooks[HOOKS[stage]]).map((known): Manifest => {
    const { plugin, hooks } = known;
    if (stage === "render") return { plugin, triggers: hooks.triggers, unusable: whyUnusable(known) };
    if (!hooks.lazy) return { plugin };
    if (stage === "loader") return { plugin, reads: namesOf(readersOf(hooks)) };
    return { plugin, writes: describeFormats(writersOf(hooks)) };
  });
}

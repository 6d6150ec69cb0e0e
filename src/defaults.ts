// The one place where the core learns of the built-in plugins.
import { DEFAULT_PLUGINS } from "../plugins/defaults.ts";
import { checkArgument } from "./base/errors.ts";
import { checkChoice } from "./base/names.ts";
import type { Plugin } from "./data/plugin.ts";
import type { PluginList } from "./plugin/manifest.ts";

export type { DefaultOptions } from "../plugins/defaults.ts";

/** The default plugins, less some and with others. One that is added with its own options takes its default's place. */
export function choosePlugins(without: readonly string[] = [], added: readonly Plugin[] = []): PluginList {
  checkArgument(Array.isArray(without), "`without` takes a list of names");
  for (const name of without) checkChoice("a default plugin", name, Object.keys(DEFAULT_PLUGINS));
  const leftOut = without.map((name) => DEFAULT_PLUGINS[name]);
  const isReplaced = ({ url }: Plugin): boolean => added.some((plugin) => plugin?.url === url);
  const defaults = Object.values(DEFAULT_PLUGINS).filter((plugin) => !leftOut.includes(plugin) && !isReplaced(plugin));
  return { defaults, added, leftOut };
}

// The one place where the core learns of the built-in plugins.
import { DEFAULT_PLUGINS } from "../plugins/defaults.ts";
import { checkArgument } from "./base/errors.ts";
import { checkChoice } from "./base/names.ts";
import type { Plugin } from "./channel/protocol.ts";

export { type DefaultOptions, PLUGINS_THAT_RUN_CODE } from "../plugins/defaults.ts";

/** The default plugins, less some. */
export function defaultPlugins(without: readonly string[] = []): Plugin[] {
  checkArgument(Array.isArray(without), "`without` takes a list of names");
  for (const name of without) checkChoice("a default plugin", name, Object.keys(DEFAULT_PLUGINS));
  return Object.entries(DEFAULT_PLUGINS).filter(([name]) => !without.includes(name)).map(([, plugin]) => plugin);
}

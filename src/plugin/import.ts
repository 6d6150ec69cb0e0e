// Imports plugins on the thread that calls it.
import { stripVTControlCharacters } from "node:util";
import { about, BacklotError, messageOf } from "../base/errors.ts";
import { checkKeys, quote } from "../base/names.ts";
import type { Plugin } from "../data/plugin.ts";
import { DEFINITION, type PluginHooks } from "./define.ts";

const FIELDS = [
  "name",
  "requires",
  "lazy",
  "triggers",
  "runsCode",
  "setup",
  "load",
  "render",
  "output",
  "job",
  "warmUp",
];
const TRIGGERS = ["settings", "shaders", "techniques", "toneMappings", "shadows"];

/** What this thread's plugins export, by their URLs. Deno is slow to import even a module that it has. */
const imported = new Map<string, Record<symbol, ((options: unknown) => PluginHooks) | undefined> | undefined>();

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
      checkKeys("a plugin", hooks, FIELDS);
      checkKeys("a plugin's `triggers`", hooks.triggers ?? {}, TRIGGERS);
      return hooks;
    } catch (error) {
      throw about(`plugin ${quote(url)}`, error, "PLUGIN_FAILED");
    }
  }));
}

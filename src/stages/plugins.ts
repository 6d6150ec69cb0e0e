// A Worker's plugins. Each is imported, and its hook run, when something first needs it.
import type { Manifest } from "../data/plugin.ts";
import type { PluginHooks } from "../plugin/define.ts";
import { importPlugins } from "../plugin/import.ts";

/** One plugin on one thread. `Registered` is what running its hook gives. */
export interface StagePlugin<Registered> extends Omit<Manifest, "plugin"> {
  /** Imports it and runs its hook, the first time. */
  load(): Promise<Registered>;
}

/** Whether a plugin says nothing of when its hook is needed. */
export const isEager = ({ reads, triggers, writes }: Omit<Manifest, "plugin">): boolean =>
  !reads && !triggers && !writes;

export function stagePlugins<Registered>(
  manifests: readonly Manifest[],
  runHook: (hooks: PluginHooks) => Registered | Promise<Registered>,
): StagePlugin<Registered>[] {
  return manifests.map(({ plugin, ...declared }) => {
    let loading: Promise<Registered> | undefined;
    return { ...declared, load: () => loading ??= importPlugins([plugin]).then(([hooks]) => runHook(hooks)) };
  });
}

// Has the Workers load what most jobs need while the caller's thread is still loading its own modules.
import type { StageName } from "../base/errors.ts";
import { warmPool } from "../renderer/pool.ts";

export function warmUp(): void {
  warmPool(import.meta.url);
}

/** Runs on each Worker. */
export async function prepare(stage: StageName): Promise<void> {
  const [{ defaultPlugins }, { importPlugins }] = await Promise.all([
    import("../defaults.ts"),
    import("../plugin/define.ts"),
  ]);
  for (const plugin of (await importPlugins(defaultPlugins())).toReversed()) await plugin.warmUp?.(stage);
}

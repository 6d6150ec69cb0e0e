// Has the Workers load what most jobs need while the caller's thread is still loading its own modules.
import { warmPool } from "../renderer/pool.ts";

export function warmUp(): void {
  warmPool(async () => {
    const [{ defaultPlugins }, { byStage, importPlugins }] = await Promise.all([
      import("../defaults.ts"),
      import("../plugin/define.ts"),
    ]);
    return byStage(defaultPlugins(), await importPlugins(defaultPlugins()));
  }).catch(() => {}); // The job meets the same failure, and reports it.
}

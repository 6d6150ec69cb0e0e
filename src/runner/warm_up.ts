// Has the Workers load what most jobs need while the caller's thread is still loading its own modules.
import type { StageName } from "../base/errors.ts";
import type { Manifest, Plugin } from "../data/plugin.ts";
import { warmPool } from "../renderer/pool.ts";

/** Whether a plugin is not known to be for other files than these. */
function mayServe({ reads, writes }: Manifest, paths: readonly string[]): boolean {
  const extensions = reads?.extensions ?? Object.keys(writes ?? {});
  const serves = (path: string): boolean => extensions.some((extension) => path.toLowerCase().endsWith(extension));
  return extensions.length === 0 || paths.some(serves);
}

/** `paths` are of the files that will probably be read and written. */
export function warmUp(paths: readonly string[]): void {
  warmPool(async () => {
    const [{ choosePlugins }, { knowPlugins, manifestsFor }] = await Promise.all([
      import("../defaults.ts"),
      import("../plugin/manifest.ts"),
    ]);
    const { present } = await knowPlugins(choosePlugins());
    const worthIt = present.filter(({ hooks }) => hooks.warmUp);
    return (stage: StageName): Plugin[] =>
      manifestsFor(stage, worthIt).filter((manifest) => mayServe(manifest, paths)).map(({ plugin }) => plugin);
  }).catch(() => {}); // The job meets the same failure, and reports it.
}

// Has the Workers load what most jobs need while the caller's thread is still loading its own modules.
import type { StageName } from "../base/errors.ts";
import { warmPool } from "../renderer/pool.ts";

export function warmUp(): void {
  warmPool(import.meta.url);
}

/** Runs on each Worker. */
export async function prepare(stage: StageName): Promise<void> {
  await import("../../plugins/defaults.ts");
  if (stage === "loader") await import("../../plugins/formats/gltf/parse.ts");
  if (stage !== "render") await (await import("../../plugins/formats/images/sharp.ts")).loadSharp();
}

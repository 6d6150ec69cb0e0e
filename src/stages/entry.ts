// Packing rewrites imports but not `new URL("./worker.ts", import.meta.url)`, so this module gives its own address.
// It is apart from worker.ts so that the caller's thread does not load the GL bindings.
import { on } from "node:events";
import { parentPort } from "node:worker_threads";
import type { StageName } from "../base/errors.ts";

export const ENTRY_URL: string = import.meta.url;

/** Runs first in every Worker. It listens at once, so that no message is lost and the thread stays alive. */
export async function enter(stage: StageName): Promise<void> {
  const messages = on(parentPort!, "message");
  const { runWorker } = await import("./worker.ts");
  await runWorker(stage, async () => (await messages.next()).value![0]);
}

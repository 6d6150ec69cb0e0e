// One pool of Workers per process. Starting a thread is slow, and one that has used sharp leaks descriptors when it ends.
import { Worker } from "node:worker_threads";
import type { StageName } from "../base/errors.ts";
import type { WarmUp } from "../channel/protocol.ts";
import type { Plugin } from "../data/plugin.ts";
import { ENTRY_URL } from "../stages/entry.ts";

const idle: Record<StageName, Set<Worker>> = { loader: new Set(), render: new Set(), readback: new Set() };

/** Starts a Worker that calls a module's `enter` with its name. */
export function startWorker(module: string, name: string): Worker {
  // A node: Worker refuses an https: URL, as a registry gives, but not a data: module that imports one.
  // It must not await at the top level, or the messages sent meanwhile are lost.
  const source = `import { enter } from ${JSON.stringify(module)}; enter(${JSON.stringify(name)});`;
  return new Worker(new URL(`data:text/javascript,${encodeURIComponent(source)}`), { name: `backlot ${name}` });
}

function startStage(stage: StageName): Worker {
  const worker = startWorker(ENTRY_URL, stage);
  const forget = (): void => {
    idle[stage].delete(worker);
  };
  return worker.on("error", forget).on("exit", forget);
}

export function borrowWorker(stage: StageName): Worker {
  const [worker = startStage(stage)] = idle[stage];
  idle[stage].delete(worker);
  return worker;
}

/** An idle Worker does not keep the process alive. */
export function returnWorker(stage: StageName, worker: Worker): void {
  worker.unref();
  idle[stage].add(worker);
}

/** Starts one renderer's Workers ahead of need. Those that are still idle once `plugins` are known warm them up. */
export async function warmPool(plugins: () => Promise<(stage: StageName) => Plugin[]>): Promise<void> {
  const stages = Object.keys(idle) as StageName[];
  for (const stage of stages) returnWorker(stage, startStage(stage));
  const known = await plugins();
  for (const stage of stages) {
    for (const worker of idle[stage]) worker.postMessage({ warm: known(stage) } satisfies WarmUp);
  }
}

// Keeps one Worker for examining models, so that a slow parser holds up nothing else on the caller's thread.
import { once } from "node:events";
import { parentPort, Worker } from "node:worker_threads";
import { type ErrorRecord, fromRecord, toRecord } from "../base/errors.ts";
import type { Examination } from "./examine.ts";
import type { Info } from "./info.ts";

let worker: Worker | undefined;
let turn: Promise<unknown> = Promise.resolve();

/** Runs on the Worker. */
export function enter(): void {
  const importing = import("./examine.ts");
  parentPort!.on("message", async (request: Examination) => {
    const examining = (await importing).examine(request);
    parentPort!.postMessage(await examining.then((info) => ({ info }), (error) => ({ error: toRecord(error) })));
  });
}

async function ask(request: Examination, signal: AbortSignal): Promise<Info> {
  signal.throwIfAborted();
  const source = `import { enter } from ${JSON.stringify(import.meta.url)}; enter();`;
  const asked = worker ??= new Worker(new URL(`data:text/javascript,${encodeURIComponent(source)}`));
  asked.ref();
  asked.postMessage(request);
  const [{ info, error }] = await once(asked, "message", { signal }).catch((error) => {
    worker = undefined;
    asked.terminate();
    throw signal.reason ?? error;
  }).finally(() => asked.unref()) as [{ info: Info; error?: ErrorRecord }];
  if (error) throw fromRecord(error);
  return info;
}

/** Models take their turns. `signalFor` is called when this one's comes. */
export function examineOnWorker(request: Examination, signalFor: () => AbortSignal): Promise<Info> {
  const asking = turn.then(() => ask(request, signalFor()));
  turn = asking.catch(() => {});
  return asking;
}

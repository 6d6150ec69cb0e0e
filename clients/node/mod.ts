// What Node imports: `render` and `info`, done by a warm child. The package gives them the types of mod.ts.
import process from "node:process";
import { printWarning } from "../../src/base/errors.ts";
import { callOf, checkHooks, type InfoOptions, type JobFields, settle } from "../../src/batch/calls.ts";
import type { InputResult, JobHooks, JobResult } from "../../src/batch/results.ts";
import type { Bytes } from "../../src/data/bytes.ts";
import type { Info } from "../../src/info/info.ts";
import { LiveClient } from "../../src/live/client.ts";
import { Child } from "./child.ts";

export { BacklotError } from "../../src/base/errors.ts";

export { LiveNode, LiveObject } from "../../src/live/objects.ts";

/** Each has a process of its own. */
export class LiveRenderer extends LiveClient {
  protected connect(): Child {
    return new Child();
  }
}

let child: Child | undefined;

function current(): Child {
  if (child?.open && child.folder === process.cwd()) return child;
  child?.retire();
  return child = new Child();
}

export async function render(job: JobFields, hooks: JobHooks = {}): Promise<JobResult> {
  checkHooks(hooks);
  const { signal, onWarning = printWarning, ...others } = hooks;
  const listeners = { ...others, onWarning } as Record<string, ((value: unknown) => void) | undefined>;
  const call = await callOf(job);
  const arrived: InputResult[] = [];
  function onEvent(event: string, value: unknown): void {
    if (signal?.aborted) return;
    if (event === "onResult") arrived.push(value as InputResult);
    listeners[event]?.(value);
  }
  type Answer = Omit<JobResult, "results"> & { results: number[] };
  const { results: order, ...result } = await current().call<Answer>("render", call, { signal, onEvent });
  return settle({ ...result, results: order.map((index) => arrived[index]) });
}

export async function info(input: string | Bytes, options: InfoOptions = {}): Promise<Info> {
  const { signal, ...fields } = options;
  const call = await callOf({ ...fields, input });
  return await current().call<Info>("info", call, { signal });
}

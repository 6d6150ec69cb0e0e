// Does tasks on a service. Each model is first read here, with no device, and just the files that this read are sent.
import { resolve } from "node:path";
import { asBacklotError, BacklotError, type ErrorCode, fromRecord } from "../../base/errors.ts";
import { discard, draftPath, writeFailure } from "../../base/files.ts";
import type { Vec3 } from "../../base/math.ts";
import { quote } from "../../base/names.ts";
import { Watchdog } from "../../base/waiting.ts";
import type { Info } from "../../info/info.ts";
import type { CheckedJob } from "../../job/job.ts";
import { textOf } from "../../job/paths.ts";
import { framesOf, OutputNames, type Task } from "../../job/task.ts";
import type { FinishedFile } from "../../renderer/destination.ts";
import type { Delivery } from "../../shot/draw.ts";
import { loadOptionsOf } from "../../shot/input.ts";
import { fileDraft } from "../../stages/readback/drafts.ts";
import type { ModelReading } from "../examinations.ts";
import { examine } from "../examiner.ts";
import {
  DEFAULT_TIMEOUT_SECONDS,
  inJobTerms,
  type Opened,
  type Outcome,
  type Runner,
  type ShotInfo,
  type TaskEvent,
  type TaskHooks,
  timeoutMessage,
} from "../runner.ts";
import { Connection } from "./connection.ts";
import { portable, withDisk } from "./copies.ts";
import type { TaskCall } from "./protocol.ts";
import { checkPaths, checkSendable, pluginNames, sentJob } from "./sent_job.ts";

/** What ends one input's call, and need not end the next one's. */
const OF_THE_INPUT: readonly ErrorCode[] = ["CRASHED", "TIMEOUT", "LIMIT_EXCEEDED", "OUTPUT_FAILED"];

const UNREAD = 'It is the service that does not read it: a shader needs "backlot serve --shaders".';

async function asDraft({ name, frame, bytes }: FinishedFile, owner: string): Promise<FinishedFile> {
  const path = draftPath(name, owner);
  try {
    await (await fileDraft(name, path)).write(bytes!);
    return { name, frame, draft: path };
  } catch (error) {
    await discard(path);
    throw writeFailure(name, error);
  }
}

export class RemoteRunner implements Runner {
  readonly stats = undefined;
  readonly #service: Connection;
  /** Calls take turns, since the service's deadline runs while one waits there. */
  #turn: Promise<unknown> = Promise.resolve();
  /** Of the last set, whose shots share a load. */
  #shared: { key: string; reading: Promise<ModelReading> } | undefined;

  constructor(address: string) {
    this.#service = new Connection(address);
  }

  async open(job: CheckedJob, { signal }: TaskHooks = {}): Promise<Opened> {
    checkSendable(job);
    await checkPaths(job);
    return await this.#service.call("call", { method: "open", fields: {}, plugins: await pluginNames(job) }, {
      signal,
    });
  }

  describe(job: CheckedJob, task: Task, hooks: TaskHooks = {}): Promise<Info> {
    return this.#ask("describe", job, task, hooks);
  }

  measure(job: CheckedJob, task: Task, hooks: TaskHooks = {}): Promise<Vec3> {
    return this.#ask("measure", job, task, hooks);
  }

  inspect(job: CheckedJob, task: Task, hooks: TaskHooks = {}): Promise<Outcome> {
    return this.#do("inspect", job, task, {}, hooks);
  }

  run(job: CheckedJob, task: Task, delivery: Delivery, hooks: TaskHooks = {}): Promise<Outcome> {
    return this.#do("run", job, task, delivery, hooks);
  }

  [Symbol.asyncDispose](): Promise<void> {
    return this.#service.release();
  }

  async #ask<Result>(method: string, job: CheckedJob, task: Task, { signal }: TaskHooks): Promise<Result> {
    checkSendable(job);
    await checkPaths(job);
    const lookFiles = await examine("lookFiles", job, { ...task, input: "" }, signal);
    const model = await this.#modelFiles(job, task, signal);
    if ("error" in model) throw inJobTerms(fromRecord(model.error));
    const call = { ...await sentJob(job, lookFiles), task: { ...task, input: withDisk(task.input, model.found) } };
    return await this.#call<Result>(method, job, call, signal, () => {});
  }

  async #do(method: string, job: CheckedJob, task: Task, { owner }: Delivery, hooks: TaskHooks): Promise<Outcome> {
    const { signal, onEvent } = hooks;
    await checkPaths(job);
    const lookFiles = await examine("lookFiles", job, { ...task, input: "" }, signal);
    let model: ModelReading;
    try {
      model = await this.#modelFiles(job, task, signal);
    } catch (error) {
      signal?.throwIfAborted();
      return { error: asBacklotError(error) };
    }
    if ("error" in model) {
      for (const message of model.warnings) onEvent?.({ type: "warning", message });
      return { error: inJobTerms(fromRecord(model.error)) };
    }

    const { found, mentioned } = model;
    const names = new OutputNames(job, task, []);
    const ownFile = typeof task.input === "string" ? [resolve(task.input)] : [];
    const sources = [...new Set([...ownFile, ...found.files, ...lookFiles.files])];
    const withSources = (shot: ShotInfo): ShotInfo => ({ ...shot, sources, mentioned });
    /** The task's files, by what the service calls them. */
    let expected = new Map<string, string>();

    /** A service has no say in where a file goes. */
    async function take(file: FinishedFile): Promise<FinishedFile> {
      const name = expected.get(file.name);
      if (!name) throw new BacklotError("INTERNAL", `the service sent ${quote(file.name)}, which is no output`);
      const own = { name, frame: file.frame, bytes: file.bytes };
      return owner === undefined ? own : await asDraft(own, owner);
    }

    async function receive(event: TaskEvent): Promise<void> {
      if (event.type === "files") {
        const files: FinishedFile[] = [];
        // Whoever is told of a draft removes it after a failure.
        try {
          for (const file of event.files) files.push(await take(file));
        } catch (error) {
          for (const { draft } of files) if (draft) await discard(draft);
          throw error;
        }
        onEvent?.({ type: "files", files });
      } else if (event.type === "loaded") {
        const { frames } = event.shot;
        expected = new Map(names.files(framesOf(task, frames), frames).map(({ path }) => [portable(path), path]));
        onEvent?.({ type: "loaded", shot: withSources(event.shot) });
      } else onEvent?.(event);
    }

    const call = { ...await sentJob(job, lookFiles), task: { ...task, input: withDisk(task.input, found) } };
    try {
      const { shot, error } = await this.#call<Outcome>(method, job, call, signal, receive);
      if (error?.message.includes("no plugin reads")) error.message = error.message.replace(/Choose from.*/, UNREAD);
      return error ? { error } : { shot: withSources(shot) };
    } catch (thrown) {
      signal?.throwIfAborted();
      const error = asBacklotError(thrown);
      if (OF_THE_INPUT.includes(error.code)) return { error };
      throw error;
    }
  }

  async #modelFiles(job: CheckedJob, task: Task, signal: AbortSignal | undefined): Promise<ModelReading> {
    const read = (): Promise<ModelReading> => examine("modelFiles", job, task, signal);
    if (!task.set) return await read();
    const key = textOf([task.set, await loadOptionsOf({ job, task })]);
    if (this.#shared?.key !== key) this.#shared = { key, reading: read() };
    return await this.#shared.reading;
  }

  /** The job's own time limit holds besides the service's. */
  #call<Result>(
    method: string,
    { timeout = DEFAULT_TIMEOUT_SECONDS }: CheckedJob,
    call: TaskCall,
    stop: AbortSignal | undefined,
    receive: (event: TaskEvent) => void | Promise<void>,
  ): Promise<Result> {
    const calling = this.#turn.then(async () => {
      const late = new AbortController();
      using watchdog = new Watchdog(timeout, () => late.abort(new BacklotError("TIMEOUT", timeoutMessage(timeout))));
      watchdog.feed();
      return await this.#service.call<Result>("call", { ...call, method }, {
        signal: AbortSignal.any(stop ? [late.signal, stop] : [late.signal]),
        onEvent(_, event) {
          watchdog.feed();
          return receive(event as TaskEvent);
        },
      });
    });
    this.#turn = calling.catch(() => {});
    return calling;
  }
}

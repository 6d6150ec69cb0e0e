// Does requests on a pool of renderers, within a bounded queue and each by its deadline.
import { resolve } from "node:path";
import { BacklotError, checkArgument } from "../base/errors.ts";
import { isFile, isFolder } from "../base/files.ts";
import { quote } from "../base/names.ts";
import { Watchdog } from "../base/waiting.ts";
import type { JobProgress } from "../batch/results.ts";
import { changeLimits, type Limits } from "../data/limits.ts";
import { type DeviceChoice, spreadOverDevices } from "../gpu/devices.ts";
import { type Catalog, catalogOf } from "../job/catalog.ts";
import { type CheckedJob, checkJob, pluginsOf, STREAM } from "../job/job.ts";
import type { Formats } from "../renderer/formats.ts";
import { memoryMark } from "../runner/child_process.ts";
import { Pool } from "../runner/pool.ts";
import type { Opened, TaskHooks } from "../runner/runner.ts";
import type { SupervisedRunner } from "../runner/supervised.ts";
import { type Answer, jsonAnswer, Refusal } from "./answers.ts";
import { type Errand, ERRAND_URL, type Outcome } from "./errand.ts";
import type { Exchange } from "./exchange.ts";
import { formsOf } from "./forms.ts";
import { HeldUploads } from "./held_uploads.ts";
import type { Metrics } from "./metrics.ts";
import { fieldsIn } from "./query.ts";
import type { Order } from "./respond.ts";
import { Sessions } from "./sessions.ts";
import { DEFAULTS, isForm, SERVICE_LIMITS, type ServiceSettings } from "./settings.ts";
import { checkVersion, streamCall } from "./streams.ts";
import type { Upload } from "./upload.ts";

/** Takes a parameter that is no option out of a query. */
function take(query: URLSearchParams, name: string): string[] {
  const values = query.getAll(name);
  query.delete(name);
  return values;
}

const uploadsOf = ({ query }: Exchange): string[] => new URLSearchParams(query).getAll("upload");

export class Work implements AsyncDisposable {
  readonly catalog: Catalog;
  readonly #own: CheckedJob & { limit: Limits; timeout: number };
  readonly #files: ServiceSettings["files"];
  readonly #pool: Pool;
  readonly #devices: DeviceChoice[];
  readonly #room: number;
  readonly #held: HeldUploads;
  readonly #sessions: Sessions;
  #formats: Formats | undefined;
  #admitted = 0;
  #closed = false;

  private constructor(
    settings: ServiceSettings,
    catalog: Catalog,
    own: CheckedJob,
    devices: DeviceChoice[],
    metrics: Metrics,
  ) {
    const { queue = DEFAULTS.queue, hold = DEFAULTS.hold, sessions = DEFAULTS.sessions, files = {} } = settings;
    const locate = (
      path: string,
    ): string => {
      checkArgument(isFile(path) || isFolder(path), `there is no file ${quote(path)}`);
      return resolve(path);
    };
    const located = Object.entries(files).map(([option, named]) => [
      option,
      Object.fromEntries(Object.entries(named).map(([name, path]) => [name, locate(path)])),
    ]);
    const memory = own.memory ?? Math.min(DEFAULTS.memory, memoryMark(own) / 2 ** 20);
    this.#own = { timeout: DEFAULTS.timeout, ...own, memory, limit: changeLimits(SERVICE_LIMITS, own.limit) };
    this.catalog = catalog;
    this.#files = Object.fromEntries(located);
    this.#pool = new Pool(own.jobs, { onCrash: () => metrics.crashes++ });
    this.#devices = devices;
    this.#room = own.jobs + queue;
    this.#held = new HeldUploads(hold * 2 ** 20, this.#own.limit);
    this.#sessions = new Sessions(sessions);
  }

  static async create(settings: ServiceSettings, metrics: Metrics): Promise<Work> {
    const { without = [], ...given } = settings.fields ?? {};
    const runningCode = (await catalogOf()).plugins.filter(({ runsCode }) => runsCode).map(({ name }) => name);
    const left = [...without as string[], ...settings.shaders ? [] : runningCode];
    const fields = { jobs: DEFAULTS.jobs, ...given, without: left, input: STREAM, output: STREAM };
    const catalog = await pluginsOf(fields);
    const added = settings.shaders ? undefined : catalog.plugins.find(({ runsCode }) => runsCode);
    checkArgument(!added, `the plugin ${quote(added?.name)} runs its inputs as code, which needs \`shaders\``);
    const own = checkJob(fields, catalog);
    return new Work(settings, catalog, own, await spreadOverDevices(own.device, own.jobs), metrics);
  }

  /** In seconds. */
  get deadline(): number {
    return this.#own.timeout;
  }

  get load(): Record<"renderers" | "busy" | "waiting", number> {
    const { runners, busy } = this.#pool;
    return { renderers: runners.length, busy, waiting: this.#admitted - busy };
  }

  async open(): Promise<Opened[]> {
    const opened = await Promise.all(this.#pool.runners.map((runner) => runner.open(this.#on(runner))));
    this.#formats = opened[0].formats;
    return opened;
  }

  /** This thread answers everyone, so it only takes the upload in. A renderer's process does all the rest. */
  answer(route: Order["route"], exchange: Exchange): Promise<Answer> {
    return this.#admit(exchange, async (signal) => {
      const query = new URLSearchParams(exchange.query);
      const [[name], ids, [model], preview] = ["name", "upload", "model", "preview"].map((key) => take(query, key));
      const type = exchange.request.headers["content-type"] ?? "";
      const fields = fieldsIn(query, this.catalog.options, this.#files, ids.length > 0 || isForm(type));
      const held = this.#held.get(ids);
      const bytes = await exchange.body(this.#own.limit, signal);
      checkArgument(
        bytes.length > 0 || ids.length > 0,
        "the request has no body. Send the model as it is, or a form of its files.",
      );
      const body = bytes.length > 0 ? { bytes, name, type } : undefined;
      const keptAs = preview.length > 0 && !body ? JSON.stringify([ids, model]) : undefined;
      const asForm = exchange.request.headers.accept === "multipart/form-data";
      using progress = this.#held.follow(ids);
      const onEvent = (event: unknown): void => progress.set((event as JobProgress).inputs);
      return await this.#pool.use(signal, (runner) => {
        progress.set(0);
        const errand = { order: { route, fields, model, keptAs, asForm }, body };
        return this.#delegate<Answer>(errand, held, runner, { signal, onEvent });
      });
    });
  }

  forms(exchange: Exchange): Answer {
    const query = new URLSearchParams(exchange.query);
    const [[model], files, [service]] = ["model", "file", "service"].map((key) => take(query, key));
    checkArgument(model, "`model` must name the input's file");
    const fields = fieldsIn(query, this.catalog.options, this.#files, true);
    const { host, authorization } = exchange.request.headers;
    const request = { service: service ?? `http://${host}`, query, needsToken: authorization !== undefined };
    return jsonAnswer(formsOf({ model, files, fields, request }, this.catalog, this.#formats!));
  }

  hold(exchange: Exchange): Promise<Answer> {
    return this.#admit(exchange, async (signal) => {
      const bytes = await exchange.body(this.#own.limit, signal);
      const name = new URLSearchParams(exchange.query).get("name") ?? undefined;
      return jsonAnswer({ id: this.#held.add({ bytes, name, type: exchange.request.headers["content-type"] ?? "" }) });
    });
  }

  forget(exchange: Exchange): Answer {
    for (const id of uploadsOf(exchange)) this.#held.delete(id);
    return jsonAnswer({});
  }

  progress(exchange: Exchange): Answer {
    return jsonAnswer({ done: this.#held.progressOf(uploadsOf(exchange)[0]) ?? null });
  }

  /** A task of a remote job, or a call to a live scene. */
  call(exchange: Exchange): Promise<Answer> {
    return this.#admit(exchange, async (signal) => {
      checkVersion(exchange);
      const session = new URLSearchParams(exchange.query).get("session");
      const held = this.#held.get(uploadsOf(exchange));
      const call = await exchange.body(this.#own.limit, signal);
      return await streamCall(exchange, signal, (onEvent) => {
        const on = (runner: SupervisedRunner): Promise<unknown> =>
          this.#delegate({ call, isLive: session !== null }, held, runner, { signal, onEvent });
        return session === null ? this.#pool.use(signal, on) : this.#sessions.use(session, on);
      });
    });
  }

  session(exchange: Exchange): Promise<Answer> {
    checkVersion(exchange);
    return this.#sessions.keepFor(exchange);
  }

  /** They would keep a service from ending. */
  endSessions(): void {
    this.#sessions.endAll();
  }

  [Symbol.asyncDispose](): Promise<void> {
    this.#closed = true;
    return this.#pool[Symbol.asyncDispose]();
  }

  /** Holds some work to the queue's length and to the deadline. */
  async #admit(exchange: Exchange, work: (signal: AbortSignal) => Promise<Answer>): Promise<Answer> {
    if (this.#admitted >= this.#room) {
      throw new Refusal(503, "BUSY", "every renderer is busy and the queue is full", { "retry-after": "1" });
    }
    const { timeout } = this.#own;
    const late = new AbortController();
    const signal = AbortSignal.any([late.signal, exchange.left]);
    using deadline = new Watchdog(timeout, () => {
      late.abort(new BacklotError("TIMEOUT", `it was not done in ${timeout} s`));
    });
    deadline.feed();
    this.#admitted++;
    try {
      return await work(signal);
    } catch (error) {
      throw signal.reason ?? error;
    } finally {
      this.#admitted--;
    }
  }

  /** A session's runner is not the pool's, and takes the first device. */
  #on(runner: SupervisedRunner): CheckedJob {
    return { ...this.#own, device: this.#devices[Math.max(0, this.#pool.runners.indexOf(runner))] };
  }

  /** The uploads' bytes follow only if the process has not kept them from its last errand. */
  async #delegate<Result>(
    asked: Pick<Errand, "order" | "body" | "call" | "isLive">,
    held: Record<string, Upload>,
    runner: SupervisedRunner,
    hooks: TaskHooks<unknown>,
  ): Promise<Result> {
    const job = this.#on(runner);
    const { limit, timeout, memory, plugin, without, device, tile } = job;
    const errand = { ...asked, own: { limit, timeout, memory, plugin, without, device, tile }, ids: Object.keys(held) };
    const send = (more: Partial<Errand>): Promise<Outcome<Result>> =>
      runner.delegate(job, ERRAND_URL, { ...errand, ...more }, hooks);
    try {
      const first = await send({});
      return (first.lacksUploads ? await send({ held }) : first).result!;
    } catch (error) {
      // If that was the end of its process, the next request finds another one warm.
      if (!this.#closed && !asked.isLive) runner.open(job).catch(() => {});
      throw error;
    }
  }
}

// Does requests on a pool of renderers, within a bounded queue and each by its deadline.
import { resolve } from "node:path";
import { BacklotError, checkArgument } from "../base/errors.ts";
import { isFile, isFolder } from "../base/files.ts";
import { quote } from "../base/names.ts";
import { Watchdog } from "../base/waiting.ts";
import { changeLimits, type Limits } from "../data/limits.ts";
import { type DeviceChoice, spreadOverDevices } from "../gpu/devices.ts";
import { type Catalog, catalogOf } from "../job/catalog.ts";
import { type CheckedJob, checkJob, pluginsOf, STREAM } from "../job/job.ts";
import { memoryMark } from "../runner/child_process.ts";
import { Pool } from "../runner/pool.ts";
import type { Opened } from "../runner/runner.ts";
import type { SupervisedRunner } from "../runner/supervised.ts";
import { type Answer, Refusal } from "./answers.ts";
import type { Exchange } from "./exchange.ts";
import type { Metrics } from "./metrics.ts";
import { fieldsIn } from "./query.ts";
import { type Order, RESPOND_URL } from "./respond.ts";
import { DEFAULTS, isForm, SERVICE_LIMITS, type ServiceSettings } from "./settings.ts";

export class Work implements AsyncDisposable {
  readonly catalog: Catalog;
  readonly #own: CheckedJob & { limit: Limits; timeout: number };
  readonly #files: ServiceSettings["files"];
  readonly #pool: Pool;
  readonly #devices: DeviceChoice[];
  readonly #room: number;
  #admitted = 0;
  #closed = false;

  private constructor(
    settings: ServiceSettings,
    catalog: Catalog,
    own: CheckedJob,
    devices: DeviceChoice[],
    metrics: Metrics,
  ) {
    const { queue = DEFAULTS.queue, files = {} } = settings;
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

  open(): Promise<Opened[]> {
    return Promise.all(this.#pool.runners.map((runner) => runner.open(this.#on(runner, this.#own))));
  }

  /** This thread answers everyone, so it only takes the upload in. A renderer's process does all the rest. */
  async answer(route: Order["route"], exchange: Exchange): Promise<Answer> {
    if (this.#admitted >= this.#room) {
      throw new Refusal(503, "BUSY", "every renderer is busy and the queue is full", { "retry-after": "1" });
    }
    const query = new URLSearchParams(exchange.query);
    const name = query.get("name") ?? undefined;
    query.delete("name");
    const type = exchange.request.headers["content-type"] ?? "";
    const fields = fieldsIn(query, this.catalog.options, this.#files, isForm(type));
    const { timeout, limit } = this.#own;
    const late = new AbortController();
    const signal = AbortSignal.any([late.signal, exchange.left]);
    using deadline = new Watchdog(timeout, () => {
      late.abort(new BacklotError("TIMEOUT", `it was not done in ${timeout} s`));
    });
    deadline.feed();
    this.#admitted++;
    try {
      const bytes = await exchange.body(limit, signal);
      checkArgument(bytes.length > 0, "the request has no body. Send the model as it is, or a form of its files.");
      const upload = { bytes, name, type };
      return await this.#pool.use(signal, (runner) => this.#delegate({ route, fields, upload }, runner, signal));
    } catch (error) {
      throw signal.reason ?? error;
    } finally {
      this.#admitted--;
    }
  }

  [Symbol.asyncDispose](): Promise<void> {
    this.#closed = true;
    return this.#pool[Symbol.asyncDispose]();
  }

  #on(runner: SupervisedRunner, job: CheckedJob): CheckedJob {
    return { ...job, device: this.#devices[this.#pool.runners.indexOf(runner)] };
  }

  async #delegate(order: Order, runner: SupervisedRunner, signal: AbortSignal): Promise<Answer> {
    const job = this.#on(runner, this.#own);
    const { limit, timeout, memory, plugin, without, device, tile } = job;
    const fields = { ...order.fields, limit, timeout, memory, plugin, without, device, tile };
    try {
      return await runner.delegate<Answer>(job, RESPOND_URL, { ...order, fields }, { signal });
    } catch (error) {
      // If that was the end of its process, the next request finds another one warm.
      if (!this.#closed) runner.open(job).catch(() => {});
      throw error;
    }
  }
}

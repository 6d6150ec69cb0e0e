// Does requests on a pool of renderers, within a bounded queue and each by its deadline.
import { resolve } from "node:path";
import { BacklotError, checkArgument } from "../base/errors.ts";
import { isFile, isFolder } from "../base/files.ts";
import { quote } from "../base/names.ts";
import { Watchdog } from "../base/waiting.ts";
import { bundle } from "../batch/bundle.ts";
import { settle } from "../batch/calls.ts";
import { describeTask } from "../batch/info.ts";
import type { Plan } from "../batch/plan.ts";
import type { BytesResult } from "../batch/results.ts";
import { runJob } from "../batch/run.ts";
import type { ModelBytes } from "../data/asset.ts";
import { changeLimits, checkLimit, type Limits } from "../data/limits.ts";
import { PLUGINS_THAT_RUN_CODE } from "../defaults.ts";
import { type DeviceChoice, spreadOverDevices } from "../gpu/devices.ts";
import type { Catalog } from "../job/catalog.ts";
import { type CheckedJob, checkJob, checkShots, pluginsOf, statedFrames, STREAM } from "../job/job.ts";
import { Pool } from "../runner/pool.ts";
import type { Opened } from "../runner/runner.ts";
import { memoryMark, type SupervisedRunner } from "../runner/supervised.ts";
import { fileAnswer, Refusal } from "./answers.ts";
import type { Metrics } from "./metrics.ts";
import { fieldsIn } from "./query.ts";
import { DEFAULTS, MOST_ANSWER_BYTES, SERVICE_LIMITS, type ServiceSettings } from "./settings.ts";
import { modelIn } from "./upload.ts";

/** A renderer may be lost through no fault of the model in hand. */
const ATTEMPTS = 3;

type Task = (
  shots: CheckedJob[],
  model: ModelBytes,
  runner: SupervisedRunner,
  signal: AbortSignal,
) => Promise<Response>;

/** An animation's own length is held to the limit once it is loaded. */
function checkPlan(plan: Plan): void {
  const shots = [...plan.values()].flat();
  const frames = shots.reduce((sum, shot) => sum + (statedFrames(shot) ?? 1), 0);
  if (frames > 0) checkLimit(shots[0].limit as Limits, "frames", frames);
}

const render: Task = async (shots, model, runner, signal) => {
  const warnings: string[] = [];
  const hooks = { signal, onWarning: (warning: string): void => void warnings.push(warning) };
  let size = 0;
  function spend(bytes: number): void {
    size += bytes;
    if (size > MOST_ANSWER_BYTES) {
      throw new BacklotError("LIMIT_EXCEEDED", `the answer is over ${MOST_ANSWER_BYTES} bytes`);
    }
  }
  const { files } = settle(await runJob(shots, hooks, { model, runner, spend, checkPlan })) as BytesResult;
  return fileAnswer(bundle(files, files[0].name.split(".")[0]), warnings);
};

const info: Task = async ([job], input, runner, signal) =>
  Response.json(await describeTask({ ...job, missingTextures: "skip" }, { input, name: "", ext: "" }, signal, runner));

export class Work implements AsyncDisposable {
  readonly catalog: Catalog;
  readonly #own: CheckedJob & { limit: Limits; timeout: number };
  readonly #files: ServiceSettings["files"];
  readonly #pool: Pool;
  readonly #devices: DeviceChoice[];
  readonly #room: number;
  readonly #metrics: Metrics;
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
    ): string => (checkArgument(isFile(path) || isFolder(path), `there is no file ${quote(path)}`), resolve(path));
    const located = Object.entries(files).map(([option, named]) => [
      option,
      Object.fromEntries(Object.entries(named).map(([name, path]) => [name, locate(path)])),
    ]);
    const memory = own.memory ?? Math.min(DEFAULTS.memory, memoryMark(own) / 2 ** 20);
    this.#own = { timeout: DEFAULTS.timeout, ...own, memory, limit: changeLimits(SERVICE_LIMITS, own.limit) };
    this.catalog = catalog;
    this.#files = Object.fromEntries(located);
    this.#pool = new Pool(own.jobs);
    this.#devices = devices;
    this.#room = own.jobs + queue;
    this.#metrics = metrics;
  }

  static async create(settings: ServiceSettings, metrics: Metrics): Promise<Work> {
    const { without = [], ...given } = settings.fields ?? {};
    const left = [...without as string[], ...settings.shaders ? [] : PLUGINS_THAT_RUN_CODE];
    const fields = { jobs: DEFAULTS.jobs, ...given, without: left, input: STREAM, output: STREAM };
    const catalog = await pluginsOf(fields);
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

  render(request: Request): Promise<Response> {
    return this.#admit(request, render);
  }

  info(request: Request): Promise<Response> {
    return this.#admit(request, info);
  }

  [Symbol.asyncDispose](): Promise<void> {
    this.#closed = true;
    return this.#pool[Symbol.asyncDispose]();
  }

  #on(runner: SupervisedRunner, job: CheckedJob): CheckedJob {
    return { ...job, device: this.#devices[this.#pool.runners.indexOf(runner)] };
  }

  #shotsFor(query: URLSearchParams): CheckedJob[] {
    const { limit, timeout, memory, plugin, without } = this.#own;
    const fields = fieldsIn(query, this.catalog.options, this.#files);
    const shots = checkShots(
      { ...fields, limit, timeout, memory, plugin, without, input: STREAM, output: STREAM },
      this.catalog,
    );
    for (const { size } of shots) checkLimit(limit, "outputPixels", size ? size[0] * size[1] : 1);
    return shots;
  }

  async #admit(request: Request, task: Task): Promise<Response> {
    const { searchParams: query } = new URL(request.url);
    const name = query.get("name");
    query.delete("name");
    if (this.#admitted >= this.#room) {
      throw new Refusal(503, "BUSY", "every renderer is busy and the queue is full", { "retry-after": "1" });
    }
    const shots = this.#shotsFor(query);
    const [{ timeout, limit }, stop] = [this.#own, new AbortController()];
    using deadline = new Watchdog(
      timeout,
      () => stop.abort(new BacklotError("TIMEOUT", `it was not done in ${timeout} s`)),
    );
    deadline.feed();
    request.signal.addEventListener("abort", () => stop.abort(new Refusal(499, "CANCELLED", "the client left")));
    this.#admitted++;
    try {
      const model = await modelIn(request, name, limit, stop.signal);
      return await this.#pool.use(stop.signal, (runner) => this.#attempt(task, shots, model, runner, stop.signal));
    } catch (error) {
      throw stop.signal.reason ?? error;
    } finally {
      this.#admitted--;
    }
  }

  async #attempt(
    task: Task,
    shots: CheckedJob[],
    model: ModelBytes,
    runner: SupervisedRunner,
    signal: AbortSignal,
  ): Promise<Response> {
    for (let attempt = 1;; attempt++) {
      try {
        return await task(shots.map((shot) => this.#on(runner, shot)), model, runner, signal);
      } catch (error) {
        const crashed = error instanceof BacklotError && error.code === "CRASHED";
        this.#metrics.crashes += Number(crashed);
        if (crashed && attempt < ATTEMPTS) continue;
        // If that was the end of its process, the next request finds another one warm.
        if (!this.#closed) runner.open(this.#on(runner, this.#own)).catch(() => {});
        throw error;
      }
    }
  }
}

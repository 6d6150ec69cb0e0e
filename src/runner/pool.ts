// Supervised runners that are lent to one job at a time, so that whatever a job does to its runner costs no other.
import { SupervisedRunner, type SupervisorOptions } from "./supervised.ts";

export class Pool implements AsyncDisposable {
  readonly runners: readonly SupervisedRunner[];
  /** The one that was used last goes first, since it is the warmest. */
  readonly #idle: SupervisedRunner[];
  readonly #waiting = new Set<(runner: SupervisedRunner) => void>();

  constructor(size: number, options: SupervisorOptions = {}) {
    this.runners = Array.from({ length: size }, () => new SupervisedRunner(options));
    this.#idle = this.runners.toReversed();
  }

  get busy(): number {
    return this.runners.length - this.#idle.length;
  }

  /** Waits for a runner, in the order of asking. */
  async use<Result>(signal: AbortSignal, work: (runner: SupervisedRunner) => Promise<Result>): Promise<Result> {
    signal.throwIfAborted();
    const runner = this.#idle.pop() ?? await this.#wait(signal);
    try {
      return await work(runner);
    } finally {
      const [next] = this.#waiting;
      if (this.#waiting.delete(next)) next(runner);
      else this.#idle.push(runner);
    }
  }

  async [Symbol.asyncDispose](): Promise<void> {
    await Promise.all(this.runners.map((runner) => runner[Symbol.asyncDispose]()));
  }

  #wait(signal: AbortSignal): Promise<SupervisedRunner> {
    const { promise, resolve, reject } = Promise.withResolvers<SupervisedRunner>();
    const leave = (): void => {
      if (this.#waiting.delete(resolve)) reject(signal.reason);
    };
    this.#waiting.add(resolve);
    signal.addEventListener("abort", leave);
    return promise.finally(() => signal.removeEventListener("abort", leave));
  }
}

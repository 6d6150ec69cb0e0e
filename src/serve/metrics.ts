// A service's figures, in Prometheus's text format.

const BUCKETS = [0.05, 0.1, 0.25, 0.5, 1, 2.5, 5, 10, 30, 60, Infinity];

function family(name: string, type: string, help: string, samples: [suffix: string, value: number][]): string {
  const lines = samples.map(([suffix, value]) => `backlot_${name}${suffix} ${value}\n`);
  return `# HELP backlot_${name} ${help}\n# TYPE backlot_${name} ${type}\n${lines.join("")}`;
}

export class Metrics {
  crashes = 0;
  readonly #requests = new Map<string, number>();
  readonly #within = BUCKETS.map(() => 0);
  #seconds = 0;

  /** `route` is one of the service's own, so that no request can add to the labels. */
  count(route: string, status: number, seconds: number): void {
    const labels = `{route="${route}",status="${status}"}`;
    this.#requests.set(labels, (this.#requests.get(labels) ?? 0) + 1);
    if (route !== "/render" || status !== 200) return;
    this.#seconds += seconds;
    BUCKETS.forEach((most, index) => this.#within[index] += Number(seconds <= most));
  }

  text({ renderers, busy, waiting }: Record<"renderers" | "busy" | "waiting", number>): string {
    const buckets = BUCKETS.map((most, index): [string, number] => [
      `_bucket{le="${most < Infinity ? most : "+Inf"}"}`,
      this.#within[index],
    ]);
    return [
      family("requests_total", "counter", "Requests that have been answered.", [...this.#requests]),
      family("render_seconds", "histogram", "From a request's arrival to its picture.", [
        ...buckets,
        ["_sum", this.#seconds],
        ["_count", this.#within.at(-1)!],
      ]),
      family("crashes_total", "counter", "Attempts that failed because a renderer was lost.", [["", this.crashes]]),
      family("renderers", "gauge", "Renderers in the pool.", [["", renderers]]),
      family("busy", "gauge", "Renderers at work.", [["", busy]]),
      family("waiting", "gauge", "Requests that are uploading or waiting for a renderer.", [["", waiting]]),
    ].join("");
  }
}

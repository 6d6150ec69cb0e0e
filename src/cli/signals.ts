const EXIT_STATUSES = { SIGINT: 130, SIGTERM: 143 } as const;

/** Ctrl-C reaches both this process and npm's launcher, which passes it on. */
const ECHO_MS = 100;

/** Aborts at the first signal, with the exit status as its reason, so that work can stop in order. A second one exits. */
export function interruption(): AbortSignal {
  const stop = new AbortController();
  let first = Infinity;
  for (const [signal, status] of Object.entries(EXIT_STATUSES)) {
    Deno.addSignalListener(signal as Deno.Signal, () => {
      if (performance.now() > first + ECHO_MS) Deno.exit(status);
      first = Math.min(first, performance.now());
      stop.abort(status);
    });
  }
  return stop.signal;
}

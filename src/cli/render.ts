import { relative } from "node:path";
import { checkArgument } from "../base/errors.ts";
import { quote } from "../base/names.ts";
import { withRemote } from "../base/system.ts";
import type { InputResult } from "../batch/results.ts";
import { runJob } from "../batch/run.ts";
import type { StageCounters } from "../channel/protocol.ts";
import { type Device, fallbackNote } from "../gpu/devices.ts";
import { checkShots, readJob, STREAM } from "../job/job.ts";
import type { Stats } from "../renderer/stats.ts";
import { ProgressBar } from "./progress.ts";
import { interruption } from "./signals.ts";
import { readInput, writeOutput } from "./streams.ts";
import { describeFailure, printJson, respell, say, sayError } from "./terminal.ts";

export interface RenderFlags extends Record<string, unknown> {
  stats?: boolean;
  json?: boolean;
  quiet?: boolean;
}

function describeStats({ frames, callerMs, loader, render, readback, lastFrame }: Stats): string {
  const stage = (name: string, { busyMs, fenceWaits, fenceWaitMs, liveObjects }: StageCounters): string =>
    `${name.padEnd(9)}${busyMs.toFixed(1).padStart(9)} ms busy, ${fenceWaits} fence waits (${
      fenceWaitMs.toFixed(1)
    } ms), ${liveObjects} GL objects`;
  const { draws, instances, culled, stateChanges, uniformUploads, passes } = lastFrame ?? {};
  return [
    `caller   ${callerMs.toFixed(1).padStart(9)} ms for ${frames} frames`,
    ...Object.entries({ loader, render, readback }).map((entry) => stage(...entry)),
    ...passes
      ? [
        `last frame: ${draws} draws of ${instances} meshes, ${culled} culled, ${stateChanges} state changes, ${uniformUploads} uniform uploads`,
        `passes: ${passes.join(", ")}`,
      ]
      : [],
  ].join("\n");
}

function describeOutputs(outputs: string[]): string {
  const shortest = (path: string): string => quote([path, relative(".", path)].sort((a, b) => a.length - b.length)[0]);
  return outputs.length <= 4
    ? outputs.map(shortest).join(", ")
    : `${outputs.length} files, from ${shortest(outputs[0])} on`;
}

function summarize(results: InputResult[], seconds: number): string {
  const failures = results.filter(({ error }) => error);
  const skipped = results.filter(({ skipped }) => skipped).length;
  const passed = results.filter(({ passedOver, error }) => passedOver && !error).length;
  const counts = [
    `${results.length - failures.length - skipped - passed} rendered`,
    skipped && `${skipped} already done`,
    passed && `${passed} passed over`,
    failures.length && `${failures.length} failed`,
  ];
  const causes = failures.map((failure) => `  ${describeFailure(failure).split("\n")[0]}`);
  return [`${counts.filter(Boolean).join(", ")} in ${seconds.toFixed(1)} s`, ...causes].join("\n");
}

/** Gives the exit status. */
export async function renderCommand(input: string[], { stats, json, quiet, ...flags }: RenderFlags): Promise<number> {
  const { fields, catalog } = await readJob(withRemote({ ...flags, input: input.length > 0 ? input : undefined }));
  const shots = checkShots(fields, catalog);
  const [job] = shots;
  checkArgument(!stats || !job.remote, "--stats cannot be used with `remote`. The service has /metrics.");
  if (job.output === STREAM) {
    checkArgument(!json, "--json and the picture cannot both go to standard output");
    checkArgument(
      !Deno.stdout.isTerminal(),
      "standard output is a terminal. Redirect it, or name a file with `output`.",
    );
  }
  const model = await readInput(job);
  const signal = interruption();
  using bar = await ProgressBar.create(!quiet);
  const inform = (message: string): void => {
    if (!quiet) bar.say(message);
  };
  let started: { devices: Device[]; inputs: number };
  let skips = 0;

  function onResult(result: InputResult): void {
    const { input, outputs, warnings, skipped, passedOver, device, error } = result;
    if (skipped || passedOver) skips++;
    if (error) bar.say(`backlot: ${started.inputs > 1 ? describeFailure(result) : error.message}`);
    else if (started.inputs === 1 && outputs.length > 0) {
      inform(`${skipped ? "kept" : "wrote"} ${describeOutputs(outputs)}`);
    }
    if (json) {
      printJson({
        input,
        outputs,
        warnings,
        skipped,
        passedOver,
        device: device && { name: device.name, software: device.software },
        error: error && { code: error.code, message: error.message },
      });
    }
  }

  try {
    const result = await runJob(shots, {
      signal,
      onWarning: (message) => inform(`warning: ${message}`),
      onStart(start) {
        const { devices } = started = start;
        const names = [...new Set(devices.map(({ name }) => name))].join(", ");
        inform(`device: ${names}${fallbackNote(devices[0], job.device)}`);
      },
      onProgress: (progress) => bar.update(progress, started.inputs, skips),
      onResult,
    }, { model, respell });
    bar[Symbol.dispose]();
    const files = result.results.flatMap(({ files }) => files ?? []);
    if (files.length > 1) inform(`writing ${files.length} files as a zip`);
    if (files.length > 0) await writeOutput((await import("../batch/bundle.ts")).bundle(files, "").bytes);
    if (result.results.length !== 1) inform(summarize(result.results, performance.now() / 1000));
    if (stats && json) printJson({ stats: result.stats });
    else if (stats && result.stats) say(describeStats(result.stats));
    return result.results.some(({ error }) => error) ? 1 : 0;
  } catch (error) {
    if (!signal.aborted) throw error;
    bar[Symbol.dispose]();
    sayError("interrupted");
    return signal.reason;
  }
}

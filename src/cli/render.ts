import { relative } from "node:path";
import { BacklotError } from "../base/errors.ts";
import { quote } from "../base/names.ts";
import type { StageCounters } from "../channel/protocol.ts";
import type { Device } from "../gpu/devices.ts";
import type { Job } from "../job/job.ts";
import { withJobFile } from "../job/job_file.ts";
import { runJob } from "../batch/run.ts";
import type { InputResult } from "../runner/runner.ts";
import { parseJob } from "../job/schema.ts";
import type { Stats } from "../renderer/renderer.ts";
import { flagOf } from "./flags.ts";
import { ProgressBar } from "./progress.ts";
import { interruption } from "./signals.ts";
import { describeFailure, printJson, say, sayError } from "./terminal.ts";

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
  const counts = [
    `${results.length - failures.length - skipped} rendered`,
    skipped && `${skipped} already done`,
    failures.length && `${failures.length} failed`,
  ];
  const causes = failures.map((failure) => `  ${describeFailure(failure).split("\n")[0]}`);
  return [`${counts.filter(Boolean).join(", ")} in ${seconds.toFixed(1)} s`, ...causes].join("\n");
}

/** The job that a command line describes. */
export function jobOf(input: string[], flags: Record<string, unknown>): Job {
  const job = withJobFile({ ...flags, input });
  if (job.output === undefined) throw new BacklotError("INVALID_ARGUMENT", "say where to write, with -o or --output");
  return parseJob(job, flagOf);
}

/** Gives the exit status. */
export async function renderCommand(input: string[], { stats, json, quiet, ...flags }: RenderFlags): Promise<number> {
  const job = jobOf(input, flags);
  const signal = interruption();
  using bar = await ProgressBar.create(!quiet);
  const inform = (message: string): void => void (quiet || bar.say(message));
  let started: { devices: Device[]; inputs: number };
  let skips = 0;

  function onResult(result: InputResult): void {
    const { input, outputs, skipped, error } = result;
    const { name, software } = result.device!;
    if (skipped) skips++;
    if (error) bar.say(`backlot: ${started.inputs > 1 ? describeFailure(result) : error.message}`);
    else if (started.inputs === 1 && outputs.length > 0) {
      inform(`${skipped ? "kept" : "wrote"} ${describeOutputs(outputs)}`);
    }
    if (json) {
      printJson({
        input,
        outputs,
        skipped,
        device: { name, software },
        error: error && { code: error.code, message: error.message },
      });
    }
  }

  try {
    const result = await runJob(job, {
      signal,
      onWarning: (message) => inform(`warning: ${message}`),
      onStart(start) {
        const { devices } = started = start;
        const fellBack = devices[0].software && (job.device ?? "auto") === "auto";
        inform(
          `device: ${[...new Set(devices.map(({ name }) => name))].join(", ")}${
            fellBack ? "; no GPU was found, so rendering is in software" : ""
          }`,
        );
      },
      onProgress: (progress) => bar.update(progress, started.inputs, skips),
      onResult,
    });
    bar[Symbol.dispose]();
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

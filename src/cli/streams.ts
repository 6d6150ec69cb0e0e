// Models from standard input, and pictures to standard output.
import { checkArgument } from "../base/errors.ts";
import { writeFailure } from "../base/files.ts";
import type { ModelBytes } from "../data/asset.ts";
import { UNNAMED } from "../data/bytes.ts";
import { changeLimits, DEFAULT_LIMITS, gather } from "../data/limits.ts";
import { type CheckedJob, STREAM } from "../job/job.ts";

export async function readInput({ input, limit }: CheckedJob): Promise<ModelBytes | undefined> {
  if ([input].flat()[0] !== STREAM) return undefined;
  checkArgument(!Deno.stdin.isTerminal(), "standard input is a terminal. Pipe a model into it, or name a file.");
  return { name: UNNAMED, bytes: await gather(Deno.stdin.readable, changeLimits(DEFAULT_LIMITS, limit)) };
}

export async function writeOutput(bytes: Uint8Array): Promise<void> {
  await ReadableStream.from([bytes]).pipeTo(Deno.stdout.writable, { preventClose: true })
    .catch((error) => Promise.reject(writeFailure("standard output", error)));
}

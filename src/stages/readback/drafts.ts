// Where a sink's bytes lie until its file is complete: in a hidden file, or in memory.
import { Buffer } from "node:buffer";
import { dirname } from "node:path";
import { BacklotError } from "../../base/errors.ts";
import { discard } from "../../base/files.ts";

/** Deno copies what it writes. */
const WRITTEN_AT_ONCE = 2 ** 24;

export interface Draft {
  /** For a sink that needs a real file, which does not exist yet. */
  path(): Promise<string>;
  write(bytes: Uint8Array): Promise<void>;
  /** Gives the bytes, if they are not to stay in a file. */
  finish(): Promise<Uint8Array | undefined>;
  discard(): Promise<void>;
}

/** Finds out before anything is encoded whether `name` can be written. */
export async function fileDraft(name: string, path: string): Promise<Draft> {
  await Deno.mkdir(dirname(path), { recursive: true });
  const existing = await Deno.stat(name).catch(() => undefined);
  if (existing && !existing.isFile) throw new BacklotError("OUTPUT_FAILED", "it exists and is not a file");
  await Deno.writeFile(path, new Uint8Array());
  return {
    path: () => Deno.remove(path).then(() => path),
    async write(bytes) {
      for (let at = 0; at < bytes.length; at += WRITTEN_AT_ONCE) {
        await Deno.writeFile(path, bytes.subarray(at, at + WRITTEN_AT_ONCE), { append: true });
      }
    },
    finish: () => Promise.resolve(undefined),
    discard: () => discard(path),
  };
}

/** Waits for the end of its input, which also comes if this process is killed, and then removes a folder ($1). */
const SWEEPER = 'read -r _; rm -rf -- "$1"';

export interface ScratchFolder {
  path: string;
  remove(): Promise<void>;
}

/** A temporary folder that does not outlast this process, however that ends. */
export async function scratchFolder(): Promise<ScratchFolder> {
  const path = await Deno.makeTempDir({ prefix: "backlot-" });
  const args = ["-c", SWEEPER, "backlot-sweeper", path];
  const sweeper = new Deno.Command("/bin/sh", { args, stdin: "piped", stdout: "null", stderr: "null", detached: true })
    .spawn();
  let removing: Promise<void> | undefined;
  return {
    path,
    remove: () =>
      removing ??= sweeper.stdin.close().then(async () => {
        await sweeper.status;
      }),
  };
}

export function memoryDraft(): Draft {
  const chunks: Uint8Array[] = [];
  let folder: ScratchFolder | undefined;
  return {
    async path() {
      folder = await scratchFolder();
      return `${folder.path}/draft`;
    },
    write(bytes) {
      chunks.push(new Uint8Array(bytes));
      return Promise.resolve();
    },
    // A copy, since a small Buffer is part of a pool and this one is transferred.
    finish: async () =>
      folder
        ? await Deno.readFile(`${folder.path}/draft`).finally(folder.remove)
        : new Uint8Array(Buffer.concat(chunks)),
    discard: async () => await folder?.remove(),
  };
}

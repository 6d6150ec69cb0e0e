// Keeps two jobs from writing the same names at once. A claim is a locked file, so it ends with its process, however
// that ends and whatever its machine is called.
import { mkdir } from "node:fs/promises";
import { dirname, isAbsolute, join, relative } from "node:path";
import { setTimeout as sleep } from "node:timers/promises";
import { BacklotError } from "../base/errors.ts";
import { discard, draftPrefix, isFolder, isWithin, namesIn, realPath } from "../base/files.ts";
import { quote } from "../base/names.ts";
import { PathTemplate } from "../base/template.ts";
import type { OutputNames, Task } from "../job/task.ts";
import { asFrames } from "./clashes.ts";
import { foldersAbove, RECORDS } from "./journal.ts";

/** The files that a job will write. Every frame of a numbered name is written as ANY_FRAME. */
interface Claimed extends Pick<Task, "range" | "share"> {
  paths: string[];
}

const ANY_FRAME = "\0";
const ENDING = ".claim";
/** Two that start together each see the other and step back, and one of them then comes first. */
const TRIES = 4;
const MOST_PAUSE_MS = 100;

const forFrame = (path: string, frame: number): string =>
  path.replaceAll(ANY_FRAME, new PathTemplate("{frame}").fill({ frame }));

/** Follows links, as far as a path is the same for every frame. */
function resolved(path: string): string {
  const fixed = dirname(`${path.split(ANY_FRAME)[0]}x`);
  return join(realPath(fixed), path.slice(fixed.length));
}

function shareFrames(a: Claimed, b: Claimed): boolean {
  const [[firstA, lastA], [firstB, lastB]] = [a, b].map(({ range }) => range ?? [0, Infinity]);
  const otherShard = a.share && b.share && a.share[1] === b.share[1] && a.share[0] !== b.share[0];
  return firstA <= lastB && firstB <= lastA && !otherShard;
}

/** A path that both would write, if there is one. */
function overlap(a: Claimed, b: Claimed): string | undefined {
  const amongFrames = ({ paths }: Claimed, other: Claimed): string | undefined => {
    const theirs = new Set(other.paths);
    const [first, last] = other.range ?? [0, Infinity];
    return paths.find((path) =>
      path.includes(ANY_FRAME) ? theirs.has(path) && shareFrames(a, b) : theirs.has(path) ||
        asFrames(path, ANY_FRAME).some(({ path, frame }) => theirs.has(path) && frame >= first && frame <= last)
    );
  };
  return amongFrames(a, b) ?? amongFrames(b, a);
}

/** Removes the drafts that a killed process left. */
async function removeDrafts(owner: string, { paths, range }: Claimed): Promise<void> {
  const folders = new Set<string>();
  for (const folder of new Set(paths.map(dirname))) {
    if (!folder.includes(ANY_FRAME)) folders.add(folder);
    else {for (let frame = range?.[0] ?? 0; isFolder(forFrame(folder, frame)); frame++) {
        folders.add(forFrame(folder, frame));
      }}
  }
  for (const folder of folders) {
    for (const name of await namesIn(folder)) {
      if (name.startsWith(draftPrefix(owner))) await discard(join(folder, name));
    }
  }
}

/** Undefined for one that is still being made, or has just gone. */
async function readClaim(folder: string, name: string): Promise<Claimed & { live: boolean } | undefined> {
  try {
    const path = join(folder, RECORDS, name);
    if (!(await Deno.stat(path)).isFile) return undefined;
    using file = await Deno.open(path);
    const { paths, range, share }: Claimed = JSON.parse(await Deno.readTextFile(path));
    const located = paths.filter((path) => !isAbsolute(path)).map((path) => join(folder, path));
    return { paths: located, range, share, live: !await file.tryLock(false) };
  } catch {
    return undefined;
  }
}

export class Claim implements AsyncDisposable {
  /** Its job's drafts carry this in their names. */
  readonly owner = crypto.randomUUID().slice(-12);
  /** Every folder whose records may speak of its files. */
  readonly folders: Set<string>;
  /** Whether another job was seen at work in its folder. */
  hasCompany = false;
  /** Set once there is anything to write. Until then, the folders that were made for the claim go with it. */
  used = false;
  readonly #claimed: Claimed;
  readonly #folder: string;
  #file: Deno.FsFile | undefined;
  #firstMade: string | undefined;

  private constructor(folder: string, claimed: Claimed) {
    this.#folder = realPath(folder);
    this.#claimed = claimed;
    this.folders = foldersAbove(claimed.paths.map((path) => forFrame(path, claimed.range?.[0] ?? 0))).add(this.#folder);
  }

  /** Claims the files of some of a job's tasks, or refuses if another job is writing any of them. */
  static async take(
    folder: string,
    all: OutputNames[],
    { range, share }: Pick<Task, "range" | "share">,
  ): Promise<Claim> {
    // Runs of only some frames name their datasets apart.
    const paths = all.flatMap((names) => [...names.pictures(ANY_FRAME), ...range || share ? [] : names.datasets()]);
    const claim = new Claim(folder, { paths: paths.map(resolved), range, share });
    for (let tries = 1;; tries++) {
      // In a folder that cannot be written or locked, it is for the outputs to fail or not.
      await claim.#lock().catch(() => claim.#lock()).catch(() => {});
      const taken = await claim.#findRival();
      if (!taken) return claim;
      await claim.#unlock();
      if (tries === TRIES) {
        const problem = `another job is writing ${quote(taken.replaceAll(ANY_FRAME, "{frame}"))}`;
        throw new BacklotError("OUTPUT_FAILED", `${problem}. Wait for it, or write to another folder.`);
      }
      await sleep(MOST_PAUSE_MS * Math.random());
    }
  }

  async [Symbol.asyncDispose](): Promise<void> {
    await removeDrafts(this.owner, this.#claimed);
    await this.#unlock();
  }

  get #path(): string {
    return join(this.#folder, RECORDS, this.owner + ENDING);
  }

  /** It fails if a job that is ending removes the empty folder just then. */
  async #lock(): Promise<void> {
    this.#firstMade ??= await mkdir(this.#folder, { recursive: true });
    await mkdir(dirname(this.#path), { recursive: true });
    this.#file ??= await Deno.open(this.#path, { write: true, create: true });
    await this.#file.lock(true);
    const paths = this.#claimed.paths.map((path) => relative(this.#folder, path));
    // Windows lets only the handle that holds the lock write.
    let rest = new TextEncoder().encode(JSON.stringify({ ...this.#claimed, paths }));
    while (rest.length > 0) rest = rest.subarray(await this.#file.write(rest));
  }

  async #unlock(): Promise<void> {
    await discard(this.#path);
    this.#file?.close();
    this.#file = undefined;
    // Each goes only if it is empty.
    await discard(dirname(this.#path));
    const first = this.used ? undefined : this.#firstMade;
    for (let folder = this.#folder; first && isWithin(first, folder); folder = dirname(folder)) await discard(folder);
  }

  /** Tidies up after a dead job whose names this one takes over. */
  async #findRival(): Promise<string | undefined> {
    for (const folder of this.folders) {
      for (const name of await namesIn(join(folder, RECORDS))) {
        const other = name.endsWith(ENDING) && !name.startsWith(this.owner) && await readClaim(folder, name);
        if (!other) continue;
        this.hasCompany ||= other.live;
        const taken = overlap(this.#claimed, other);
        if (taken && other.live) return taken;
        if (!taken) continue;
        await removeDrafts(name.slice(0, -ENDING.length), other);
        await discard(join(folder, RECORDS, name));
      }
    }
  }
}

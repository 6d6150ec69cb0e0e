// The folders that light and backgrounds come from. Only a few of their pictures are in memory at once.
import { statSync } from "node:fs";
import { BacklotError, filesBelow, type JobValues, quote } from "../../../plugin.ts";
import { VIEWS_OPTIONS } from "./options.ts";

/** Undefined if the option names no folder. */
export function picturesIn(
  job: JobValues<typeof VIEWS_OPTIONS>,
  option: "randomLight" | "randomBackground",
): string[] | undefined {
  const folder = job[option];
  const { of: [words, { holds }] } = VIEWS_OPTIONS[option];
  const choices: readonly string[] = "choices" in words ? words.choices : [];
  if (typeof folder !== "string" || choices.includes(folder)) return undefined;
  if (!statSync(folder, { throwIfNoEntry: false })?.isDirectory()) {
    throw new BacklotError(
      "NOT_FOUND",
      `\`${option}\`: ${quote(folder)} is not ${[...choices, "a folder"].join(" or ")}`,
    );
  }
  const files = filesBelow(folder, holds);
  if (files.length > 0) return files;
  throw new BacklotError("NOT_FOUND", `\`${option}\`: ${quote(folder)} holds no picture (${holds.join(" ")})`);
}

/** What was made of the files that were last asked for. */
export class RecentFiles<Held extends Disposable> implements Disposable {
  readonly #most: number;
  readonly #open: (path: string) => Held;
  /** The oldest first. */
  readonly #held = new Map<string, Held>();

  constructor(most: number, open: (path: string) => Held) {
    this.#most = most;
    this.#open = open;
  }

  get(path: string): Held {
    const key = `${statSync(path, { throwIfNoEntry: false })?.mtimeMs} ${path}`;
    const held = this.#held.get(key) ?? this.#open(path);
    this.#held.delete(key);
    this.#held.set(key, held);
    if (this.#held.size > this.#most) {
      const [[oldKey, oldest]] = this.#held;
      this.#held.delete(oldKey);
      oldest[Symbol.dispose]();
    }
    return held;
  }

  [Symbol.dispose](): void {
    for (const held of this.#held.values()) held[Symbol.dispose]();
  }
}

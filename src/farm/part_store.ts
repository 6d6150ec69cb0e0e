// Where a worker keeps one part of an order while it draws it.
import { appendFileSync, mkdirSync } from "node:fs";
import { join } from "node:path";
import { moveInto, writeFailure } from "../base/files.ts";
import type { TaskStore } from "../batch/drive.ts";
import type { Move } from "../batch/publication.ts";
import { stampOf } from "../job/sources.ts";
import type { Dataset } from "../plugin/datasets.ts";
import type { ShotInfo } from "../runner/runner.ts";

/** Names a dataset's files in a part. */
export const keyOf = ({ file }: Dataset): string => file.replaceAll("/", "-");

/** Its result has the stamp of each source, as it was when that had just been read. */
export function partStore(
  folder: string,
  datasets: Dataset[],
): TaskStore<{ shot: ShotInfo; stamps: Map<string, string> }> {
  let stamps = new Map<string, string>();
  return {
    owner: "farm",
    begin({ sources }) {
      stamps = new Map(sources.map((path) => [path, stampOf(path)]));
    },
    add(files) {
      for (const { name, draft } of files as Move[]) moveInto(name, draft);
    },
    note({ heads, lines }) {
      try {
        mkdirSync(folder, { recursive: true });
        for (const [index, dataset] of datasets.entries()) {
          const path = join(folder, `${keyOf(dataset)}.records`);
          if (heads) Deno.writeTextFileSync(path, `${heads[index]}\n`);
          appendFileSync(path, `${lines[index]}\n`);
        }
      } catch (error) {
        throw writeFailure(folder, error);
      }
    },
    finish: (shot) => ({ shot, stamps }),
  };
}

import { zipSync } from "fflate";
import type { OutputFile } from "./results.ts";

/** Some files as one, for a stream: itself if there is only one, and otherwise a zip. */
export function bundle(files: readonly OutputFile[], name: string): OutputFile {
  if (files.length === 1) return files[0];
  const entries = Object.fromEntries(files.map(({ name, bytes }) => [name, bytes]));
  // A fixed date keeps a job's bytes the same from run to run.
  return {
    name: `${name}.zip`,
    bytes: zipSync(entries, { level: 0, mtime: "2000-01-01T00:00" }) as OutputFile["bytes"],
  };
}

// Which datasets a job writes, and what those ask of it.
import { extname, join } from "node:path";
import { checkArgument } from "../base/errors.ts";
import { isFolder } from "../base/files.ts";
import { checkChoice, quote } from "../base/names.ts";
import { PathTemplate } from "../base/template.ts";
import { plainName } from "../base/text.ts";
import { assignedValues, listAssignments } from "../plugin/assignments.ts";
import type { Dataset } from "../plugin/datasets.ts";
import type { Catalog } from "./catalog.ts";
import type { CheckedJob } from "./job.ts";
import { namesViews, templateOf } from "./task.ts";

export function datasetsOf(job: CheckedJob, { datasets }: Catalog): Dataset[] {
  return datasets.filter(({ format, when }) => format ? job.dataset?.includes(format) : when?.(job));
}

/** Beside a format that cannot hold data, the other passes are PNG. */
function withColorIn(folder: string, job: CheckedJob, laidOut: boolean): CheckedJob {
  const pass = job.pass.includes("color") ? job.pass : ["color", ...job.pass];
  if (!laidOut) return { ...job, pass };
  const data = /^(jpe?g|webp|avif)$/.test(job.format ?? "") ? pass.filter((name) => name !== "color") : [];
  return {
    ...job,
    pass,
    passName: { color: folder, ...assignedValues(job.passName) },
    passFormat: { ...Object.fromEntries(data.map((name) => [name, "png"])), ...assignedValues(job.passFormat) },
  };
}

/** With a `folder`, the job's output becomes the usual names in it. `several` gives each input a folder of its own. */
export function withDatasets(
  job: CheckedJob,
  catalog: Catalog,
  folder: string | undefined,
  several: boolean,
): CheckedJob {
  const formats = catalog.datasets.flatMap(({ format }) => format ?? []);
  for (const name of job.dataset ?? []) checkChoice("a dataset", name, formats);
  const laidOut = folder !== undefined && Boolean(job.dataset?.length);
  if (laidOut) {
    const own = several && !new PathTemplate(folder).has("name") ? "{name}" : "";
    job = { ...job, output: join(folder, own, `{pass}/{frame}.${job.format ?? "png"}`) };
  }
  for (const { imply, colorFolder } of datasetsOf(job, catalog)) {
    job = { ...job, ...imply?.(job, laidOut) };
    if (colorFolder !== undefined) job = withColorIn(colorFolder, job, laidOut);
  }
  return job;
}

/** The output, if it names a folder and no files in it. */
export function folderOf(job: CheckedJob): string | undefined {
  const { output } = job;
  const named = namesViews(job) || templateOf(job).has("frame", "pass") ||
    (extname(output) && !output.endsWith("/") && !isFolder(output));
  return named ? undefined : output;
}

export function checkPassNames({ pass, passName = [], passFormat = [], folderFrames, output }: CheckedJob): void {
  const names = assignedValues(passName);
  checkArgument(
    !folderFrames || (output.includes("{pass}") && pass.every((each) => names[each]?.includes("{folder}"))),
    "`folderFrames` needs {pass} in the output, and {folder} in the `passName` of each pass",
  );
  for (const { value } of listAssignments(passName, [])) {
    const plain = String(value).split("/").every((name) => name !== "" && name === plainName(name));
    checkArgument(plain, `\`passName\`: ${quote(value)} is not a name within the output's folder`);
  }
  for (const { value } of listAssignments(passFormat, [])) {
    checkArgument(/^\.?\w+$/.test(String(value)), `\`passFormat\`: ${quote(value)} is not an extension`);
  }
}

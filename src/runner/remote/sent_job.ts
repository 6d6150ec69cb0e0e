// A job as a service may be asked for it.
import { basename, posix } from "node:path";
import { checkArgument, refuse } from "../../base/errors.ts";
import { withSlashes } from "../../base/files.ts";
import { quote } from "../../base/names.ts";
import { PathTemplate } from "../../base/template.ts";
import { addedPlugins, type Catalog, catalogOf, type PluginChoice } from "../../job/catalog.ts";
import { type CheckedJob, STREAM } from "../../job/job.ts";
import { fieldsOf, mapPaths } from "../../job/paths.ts";
import { openOptions } from "../../job/open_options.ts";
import { templateOf } from "../../job/task.ts";
import { importPlugins } from "../../plugin/import.ts";
import { type FoundFiles, portable, withDisk, withDisks } from "./copies.ts";
import type { TaskCall } from "./protocol.ts";

/** Those of a renderer's options that a client cannot see to by itself. */
const OPERATORS = ["device", "memory", "tile", "without"];

/** Refuses what only a service's operator can choose. */
export function checkSendable(fields: Record<string, unknown>): void {
  for (const name of OPERATORS) {
    const isGiven = fields[name] !== undefined && !["auto", ""].includes(String(fields[name]));
    checkArgument(!isGiven, `\`${name}\` cannot be used with \`remote\`: the service sets it, on "backlot serve"`);
  }
}

export async function pluginNames(choice: PluginChoice): Promise<string[]> {
  return (await importPlugins(addedPlugins(choice))).map(({ name }) => name);
}

/** Without the defaults, which a scene's own look must still overrule. */
function givenFields(job: CheckedJob, { options }: Catalog): Record<string, unknown> {
  const isGiven = ([name, value]: [string, unknown]): boolean =>
    job.insisted.includes(name) || JSON.stringify(value) !== JSON.stringify(options[name].default);
  return Object.fromEntries(Object.entries(fieldsOf(job, openOptions(options), () => true)).filter(isGiven));
}

/** Refuses an option whose files cannot be sent, before anything is. */
export async function checkPaths(job: CheckedJob): Promise<void> {
  const catalog = await catalogOf(job);
  mapPaths(givenFields(job, catalog), catalog.options, (path, { inline }, name) => {
    if (!inline) {
      refuse(`\`${name}\` cannot name ${quote(path)} with \`remote\`: a service takes no such file or folder`);
    }
    return path;
  });
}

function outputOf(job: CheckedJob): string {
  const { folder, below } = templateOf(job).split();
  return posix.join(PathTemplate.escape(portable(folder.fill({}))), "/") + withSlashes(below.text);
}

/** `lookFiles` are those that its options lead to. */
export async function sentJob(job: CheckedJob, lookFiles: FoundFiles): Promise<TaskCall> {
  const catalog = await catalogOf(job);
  const inMemory = withDisks(givenFields(job, catalog), lookFiles) as Record<string, unknown>;
  const fields = mapPaths(inMemory, catalog.options, (path, _, name) => {
    const file = withDisk(path, lookFiles);
    // Messages name a preset by its whole path.
    return { ...file, name: name === "material" ? portable(path) : basename(path) };
  });
  const output = job.output === STREAM ? undefined : outputOf(job);
  return { fields, output, plugins: await pluginNames(job), limit: job.limit };
}

// What a job says, and the checks that need no device.
import { parseColor } from "../base/color.ts";
import { about, BacklotError, checkArgument } from "../base/errors.ts";
import { isFolder } from "../base/files.ts";
import type { Size } from "../base/math.ts";
import { quote } from "../base/names.ts";
import { PathTemplate } from "../base/template.ts";
import type { FrameLayout } from "../data/frames.ts";
import { COEFFICIENTS } from "../data/optics.ts";
import type { DefaultOptions } from "../defaults.ts";
import type { FilledValues, Option, OptionValues } from "../plugin/options.ts";
import { STRAY_JSON } from "../stages/loader/registry.ts";
import { type Catalog, catalogOf, type PluginChoice } from "./catalog.ts";
import { checkFields } from "./check_fields.ts";
import { checkPassNames, datasetsOf, folderOf, withDatasets } from "./datasets.ts";
import { JobFile } from "./job_file.ts";
import { layoutOf } from "./layout.ts";
import { checkAvailable } from "./left_out.ts";
import { isStrayJson } from "./model_json.ts";
import { CORE_OPTIONS, type CoreOptions } from "./options.ts";
import { readAhead } from "./read_ahead.ts";
import { type Labelled, optionLabelsOf, splitIntoShots } from "./shots.ts";

/** What to render and how. Each field is also a flag of `backlot render`, whose `--help` describes it. */
export type Job = Omit<AllOptions, "output"> & {
  /** Models, volumes, shaders, or folders of them. */
  input: string | readonly string[];
  /** Its extension picks the format. `{name}`, `{ext}`, `{frame}`, `{pass}`, `{angle}`, `{variant}` and `{size}` are filled in. */
  output: string | readonly string[];
  /** Several shots of each input, each of which overrides some fields. */
  shots?: readonly Omit<AllOptions, "input">[];
};

/** Every option of a job. */
export type AllOptions = OptionValues<CoreOptions & DefaultOptions>;

/** One shot of a job, which has passed its checks and has its defaults, as plain data. It has its plugins' fields too. */
export type CheckedJob =
  & Omit<FilledValues<CoreOptions>, "output" | "size">
  & Pick<Job, "input">
  & { output: string; size?: Size; frameLayout: FrameLayout; outputLabels: Labelled["outputLabels"] }
  /** The options that were given with just their default value. */
  & { insisted: string[] }
  & Record<string, unknown>;

/** In place of a path: bytes that the caller gives, or gets back. */
export const STREAM = "-";

type Fields = Record<string, unknown>;

const spell = (field: string): string => `\`${field.split(".")[0]}\``;
const isOn = (value: unknown): boolean => value !== undefined && value !== false;
const given = (fields: object): Fields =>
  Object.fromEntries(Object.entries(fields).filter(([, value]) => value !== undefined));

/** Any other complaint about a job file that is given as an input would mislead. In a batch it costs only itself. */
function refuseStrayJson({ input, output }: Fields, catalog: Catalog): void {
  const inputs = [input].flat();
  const namesEach = [output].flat().some((path) => typeof path === "string" && new PathTemplate(path).has("name"));
  if (namesEach && inputs.length > 1) return;
  const stray = inputs.find((path) => typeof path === "string" && isStrayJson(path, catalog));
  if (stray) throw new BacklotError("INVALID_ARGUMENT", `${quote(stray)}: ${STRAY_JSON}`);
}

/** Fills a job in from the file that its `job` names. What it says itself wins. With `known`, no plugin is imported. */
export async function readJob(
  { job: path, ...rest }: Fields,
  known?: Catalog,
): Promise<{ fields: Fields; catalog: Catalog }> {
  const own = given(rest);
  const file = jobFileAt(path);
  const catalog = known ?? await pluginsOf(own, file);
  const fields = { ...file?.read(catalog.options), ...own };
  refuseStrayJson(fields, catalog);
  return { fields: await readAhead(fields, catalog), catalog };
}

export function jobFileAt(path: unknown): JobFile | undefined {
  checkFields({ job: path }, CORE_OPTIONS);
  return path === undefined ? undefined : new JobFile(path as string);
}

/** The plugins that some fields name, or else a job file. */
export function pluginsOf({ plugin, without }: Fields, file?: JobFile): Promise<Catalog> {
  return catalogOf({ ...file?.plugins, ...checkFields(given({ plugin, without }), CORE_OPTIONS) } as PluginChoice);
}

function checkCoreFields(
  { input, output, format, resume, report, eye, target, range, shard, background }: CheckedJob,
  catalog: Catalog,
): void {
  const inputs = [input].flat();
  checkArgument(!inputs.includes(STREAM) || inputs.length === 1, "bytes cannot be one of several inputs");
  checkArgument(!resume || (inputs[0] !== STREAM && output !== STREAM), "`resume` needs files, both in and out");
  checkArgument(!report || output !== STREAM, "`report` needs an `output` of files");
  checkArgument(
    format === undefined || output === STREAM || output.toLowerCase().endsWith(`.${format}`),
    "`format` and the extension of `output` differ",
  );
  checkArgument(!eye || String(eye) !== String(target), "`eye` and `target` are the same point");
  checkArgument(!range || range[0] <= range[1], "`range`: it ends before it begins");
  checkArgument(!shard || shard[0] < shard[1], "`shard`: it takes I/N, with I from 0 to N - 1");
  checkBackground(background, catalog);
}

export function checkBackground(background: unknown, { backgrounds, features }: Catalog): void {
  if (background === undefined || backgrounds.has(background as string)) return;
  try {
    if (!features.some((feature) => feature.takesBackground?.(background))) parseColor(background as string);
  } catch (error) {
    throw about("`background`", error, "INVALID_ARGUMENT");
  }
}

function checkPlaceholders(job: CheckedJob, { options }: Catalog): void {
  const filling = Object.entries(options).filter(([, { fills }]) => fills);
  const template = new PathTemplate(job.output, filling.map(([, { fills }]) => fills!));
  const slip = template.misspelling;
  checkArgument(!slip, `${slip?.written} in the output stands for nothing. Did you mean ${slip?.meant}?`);
  for (const [name, { fills }] of filling) {
    const isFilled = isOn(job[name]) || Object.hasOwn(job.frameLayout.views, fills!);
    checkArgument(!template.has(fills!) || isFilled, `{${fills}} in the output needs ${spell(name)}`);
  }
}

function checkLens({ fov, lens, distortion = [] }: CheckedJob): void {
  checkArgument(fov < 180 || lens === "fisheye", "`fov`: it must be below 180, but for a fisheye `lens`");
  const most = COEFFICIENTS[lens as "fisheye" ?? "pinhole"] ?? 0;
  checkArgument(distortion.length <= most, `\`distortion\`: that \`lens\` has ${most} coefficients`);
}

export function withDefaults(fields: Fields, catalog: Catalog): CheckedJob {
  const { options } = catalog;
  const defaults = given(Object.fromEntries(Object.entries(options).map(([name, option]) => [name, option.default])));
  const job = { ...defaults, ...given(fields) } as CheckedJob;
  const insisted = Object.keys(defaults).filter((name) => fields[name] === defaults[name]);
  return { ...job, insisted, frameLayout: layoutOf(job, catalog), outputLabels: optionLabelsOf(job, options) };
}

/** Refuses a job of one shot that is wrong in itself, and fills in its defaults. */
export function checkJob(whole: Fields, catalog: Catalog): CheckedJob {
  const [fields, other] = shotsIn(whole, catalog);
  checkArgument(!other, "there can be only one shot here, with one size and one output");
  return checkShot(fields, catalog);
}

function shotsIn(fields: Fields, { options, unavailable }: Catalog): Fields[] {
  checkAvailable(fields, unavailable);
  return splitIntoShots(checkFields(fields, options), options);
}

function checkShot(fields: Fields, catalog: Catalog): CheckedJob {
  checkArgument(fields.input !== undefined, "there is no input. Name a model, or a job file with `job`.");
  checkArgument(fields.output ?? fields.format, "say where to write, with `output`, or ask for bytes, with `format`");
  for (const [name, { excludes = [] }] of Object.entries(catalog.options)) {
    const other = isOn(fields[name]) && excludes.find((other) => isOn(fields[other]));
    if (other) checkArgument(false, `${spell(name)} cannot be used with ${spell(other)}`);
  }
  const own = withDefaults({ output: STREAM, ...given(fields) }, catalog);
  own.format &&= own.format.replace(/^\./, "").toLowerCase();
  // Files in memory get their names once the formats are known.
  const job = own.output === STREAM ? own : withDatasets(own, catalog, folderOf(own), isBatch(own));
  job.pass = [...new Set(job.pass)];
  const drawn = [...job.pass, ...datasetsOf(job, catalog).flatMap(({ passes = [] }) => passes)];
  checkAvailable({ ...job, pass: drawn }, catalog.unavailable);
  checkPlaceholders(job, catalog);
  checkCoreFields(job, catalog);
  checkLens(job);
  checkPassNames(job);
  for (const feature of catalog.features) feature.check?.(job);
  return job;
}

/** The same for a job of any number of shots. Gives each. */
export function checkShots(fields: Fields, catalog: Catalog): CheckedJob[] {
  const shots = shotsIn(fields, catalog).map((shot) => checkShot(shot, catalog));
  const inMemory = shots.filter(({ output }) => output === STREAM).length;
  checkArgument(inMemory % shots.length === 0, "a job gives either files or bytes, and not some of each");
  return shots;
}

/** A warning for each option that another leaves without effect. */
function overruledOptions(job: CheckedJob, { features }: Catalog): Map<string, string> {
  const overruled = new Map<string, string>();
  const overrule = (names: string[], reason: string): void => {
    for (const name of names.filter((name) => isOn(job[name]))) {
      overruled.set(name, `${spell(name)} has no effect ${reason}`);
    }
  };
  for (const feature of features) {
    for (const [name, reason] of Object.entries(feature.overrules?.(job) ?? {})) overrule([name], reason);
  }
  if (job.camera !== undefined || (job.eye && Array.isArray(job.target))) {
    overrule(["frameBox", "sameScale"], "on a camera that is given");
  }
  return overruled;
}

/** A warning for each option that has no effect on any shot. A job file may hold such, so they are not refused. */
export function idleOptions(shots: CheckedJob[], catalog: Catalog): string[] {
  const idle = shots.map((job) => new Map([...unmetOptions(job, catalog), ...overruledOptions(job, catalog)]));
  const servesSome = (name: string): boolean => shots.some((job, index) => isOn(job[name]) && !idle[index].has(name));
  const all = new Map(idle.flatMap((some) => [...some]));
  return [...all].filter(([name]) => !servesSome(name)).map(([, warning]) => warning);
}

/** The same of each option that needs another. */
function unmetOptions(job: CheckedJob, { options }: Catalog): [string, string][] {
  const isMet = ([name, wanted]: [string, true | string | readonly string[]]): boolean =>
    wanted === true ? isOn(job[name]) : [wanted].flat().some((each) => [job[name]].flat().includes(each));
  const isIdle = ([name, { needs, default: usual }]: [string, Option]): boolean =>
    needs !== undefined && isOn(job[name]) && job[name] !== usual && !Object.entries(needs).some(isMet);
  return Object.entries(options).filter(isIdle).map(([name, { needs }]) => {
    const wanted = Object.entries(needs!).map(([other, value]) =>
      spell(value === true ? other : `${other}: "${[value].flat()[0]}"`)
    );
    return [name, `${spell(name)} has no effect without ${wanted.join(" or ")}`];
  });
}

export function isBatch({ input }: Pick<CheckedJob, "input">): boolean {
  const inputs = [input].flat();
  return inputs.length > 1 || (inputs[0] !== STREAM && isFolder(inputs[0]));
}

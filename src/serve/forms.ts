// One job as each front takes it, with its files beside it and its outputs in a folder.
import { basename, dirname, posix } from "node:path";
import { checkArgument } from "../base/errors.ts";
import { isWithin } from "../base/files.ts";
import { TOKEN_VARIABLE } from "../base/system.ts";
import { shellWord } from "../base/text.ts";
import { namingFiles } from "../batch/in_memory.ts";
import { isFileInMemory, isPlainObject } from "../data/bytes.ts";
import type { Catalog } from "../job/catalog.ts";
import { datasetsOf } from "../job/datasets.ts";
import { type CheckedJob, checkShots, STREAM } from "../job/job.ts";
import { JOB_VERSION } from "../job/job_file.ts";
import { flagOf, wordsFor } from "../job/option_text.ts";
import { mapPaths } from "../job/paths.ts";
import { labelsOf, wantsEveryVariant } from "../job/shots.ts";
import { isNumbered } from "../job/task.ts";
import type { Formats } from "../renderer/formats.ts";

type Fields = Record<string, unknown>;

export interface Asked {
  model: string;
  /** All of the job's files, by their paths. */
  files: string[];
  fields: Fields;
  /** How this service was asked for it. */
  request: { service: string; query: URLSearchParams; needsToken: boolean };
}

export type Forms = Record<"command" | "job" | "curl" | "node" | "python", string>;

const FOLDER = "out";
const JOB_FILE = "job.json";
const PYTHON_WORDS: Record<string, string> = { true: "True", false: "False", null: "None" };

/** The uploaded files by their paths, and the operator's by their last names. */
function withPaths(fields: Fields, { options }: Catalog): Fields {
  function visit(value: unknown): unknown {
    if (isFileInMemory(value)) return value.name;
    if (Array.isArray(value)) return value.map(visit);
    if (!isPlainObject(value)) return value;
    return Object.fromEntries(Object.entries(value).map(([key, field]) => [key, visit(field)]));
  }
  return visit(mapPaths(fields, options, (path) => basename(path))) as Fields;
}

/** Its files get the names that they have in the service's zip. */
function outputOf(shots: CheckedJob[], catalog: Catalog, formats: Formats): string {
  const [first, ...others] = namingFiles(shots, formats, catalog);
  checkArgument(others.every(({ output }) => output === first.output), "its shots need an output each");
  if (!first.dataset?.length) return FOLDER + first.output;
  const labels = Object.keys(labelsOf(first)).map((key) => `{${key}}`).filter((label) => first.output.includes(label));
  return posix.join(FOLDER, ...labels, "/");
}

function commandOf({ input, output, ...fields }: Fields, { options }: Catalog): string {
  const holdsObject = (value: unknown): boolean => [value].flat().some(isPlainObject);
  const isFlag = ([name, value]: [string, unknown]): boolean =>
    (["assignments", "record"].includes(options[name].type) || !holdsObject(value)) &&
    (value !== false || options[name].negation !== undefined);
  if (!Object.entries(fields).every(isFlag)) return `backlot render --job ${JOB_FILE}`;
  const flags = Object.entries(fields).flatMap(([name, value]) =>
    // A default that is given outright overrules a scene.
    wordsFor(name, { ...options[name], default: undefined }, value)
  );
  const words = ["backlot", "render", `${input}`.replace(/^-/, "./-"), "-o", `${output}`, ...flags];
  return words.map(shellWord).join(" ");
}

function curlOf({ model, files, request }: Asked, saved: string): string {
  const quoted = (name: string): string => `"${name.replace(/["\\]/g, "\\$&")}"`;
  const parts = [...new Set([model, ...files])].flatMap((name) => [
    "-F",
    `file=@${quoted(name.replace(/^-/, "./-"))};filename=${quoted(name)}`,
  ]);
  const query = new URLSearchParams([["model", model], ...request.query]);
  const token = request.needsToken ? [`-H "Authorization: Bearer $${TOKEN_VARIABLE}"`] : [];
  const words = [...parts, `${request.service}/render?${query}`, "--create-dirs", "-o", `${FOLDER}/${saved}`];
  return ["curl --fail --globoff", ...token, ...words.map(shellWord)].join(" ");
}

function nodeOf(job: Fields): string {
  const lines = Object.entries(job).map(([name, value]) => `  ${name}: ${JSON.stringify(value)},\n`);
  return `import { render } from "@backlot/backlot";\n\nawait render({\n${lines.join("")}});\n`;
}

function pythonOf({ input, output, ...fields }: Fields): string {
  const literal = (value: unknown): string =>
    JSON.stringify(value).replace(/"(?:[^"\\]|\\.)*"|true|false|null/g, (word) => PYTHON_WORDS[word] ?? word);
  const named = Object.entries(fields).map(([name, value]) => {
    // These two are words of Python's own.
    if (name === "class") return `**{"class": ${literal(value)}}`;
    return `${name === "pass" ? "passes" : flagOf(name).slice(2).replaceAll("-", "_")}=${literal(value)}`;
  });
  const lines = [literal(input), literal(output), ...named].map((line) => `    ${line},\n`);
  return `import backlot\n\nbacklot.render(\n${lines.join("")})\n`;
}

export function formsOf(asked: Asked, catalog: Catalog, formats: Formats): Forms {
  const { model, files } = asked;
  const shots = checkShots({ ...asked.fields, input: STREAM, output: STREAM }, catalog);
  const output = outputOf(shots, catalog, formats);
  const { format = "png", ...fields } = withPaths(asked.fields, catalog);
  const isOfAnOption = (file: string): boolean => Object.values(fields).flat().includes(file);
  const staysWithin = files.every((file) => isOfAnOption(file) || isWithin(dirname(`/${model}`), `/${file}`));
  const job = {
    input: model,
    output,
    ...output.endsWith("/") && { format },
    ...fields,
    ...!staysWithin && { root: "." },
  };
  const [first] = namingFiles(shots, formats, catalog);
  const hasLabels = datasetsOf(first, catalog).length > 0;
  const isOneFile = shots.length === 1 && first.pass.length === 1 && !hasLabels && !isNumbered(first) &&
    !wantsEveryVariant(first);
  return {
    command: commandOf(job, catalog),
    job: `${JSON.stringify({ version: JOB_VERSION, ...job }, null, 2)}\n`,
    curl: curlOf(asked, `${posix.parse(model).name}.${isOneFile ? format : "zip"}`),
    node: nodeOf(job),
    python: pythonOf(job),
  };
}

// The description of a service, from the table of options. Its page builds its form from this too.
import { VERSION } from "../base/version.ts";
import type { Catalog } from "../job/catalog.ts";
import { openOptions, typesIn } from "../job/open_options.ts";
import { flagOf, isSwitch, valueName } from "../job/option_text.ts";
import type { Option, OptionType } from "../plugin/options.ts";
import { readersOf } from "../plugin/readers.ts";
import type { Opened } from "../runner/runner.ts";
import { namedByOperator, type ServiceSettings, takesStructure } from "./settings.ts";

/** Whatever has no form of its own in a query is text, as in a flag. */
function schemaOf(type: OptionType, names: string[]): Record<string, unknown> {
  switch (type.type) {
    case "boolean":
      return { type: "boolean" };
    case "number":
    case "integer":
      return {
        type: type.type,
        minimum: type.min,
        maximum: type.max,
        exclusiveMinimum: type.above,
        exclusiveMaximum: type.below,
      };
    case "choice":
      return { type: "string", enum: type.choices };
    case "path":
      return { type: "string", enum: type.inline ? undefined : names };
    case "list":
      return { type: "array", items: schemaOf(type.of, names) };
    case "record":
    case "assignments":
      return { type: "array", items: { type: "string" } };
    case "either": {
      const words = type.of.map((choice) => schemaOf(choice, names).enum as string[] | undefined);
      return { type: "string", enum: words.every(Boolean) ? words.flat() : undefined };
    }
    default:
      return { type: "string" };
  }
}

/** Such as "Frame box" for `frameBox`. */
function labelOf(name: string, { label }: Option): string {
  return label ?? flagOf(name).slice(2).replaceAll("-", " ").replace(/^./, (letter) => letter.toUpperCase());
}

/** The formats that alone have a use for an option: those that its plugin reads, if that reads any. */
function formatsFor(name: string, { features, plugins }: Catalog): string[] | undefined {
  const { plugin } = features.find(({ options = {} }) => name in options) ?? {};
  const owner = plugins.find((each) => each.name === plugin);
  const extensions = owner?.lazy ? [...readersOf(owner).formats.keys()] : [];
  return extensions.length > 0 ? extensions.map((extension) => extension.slice(1)) : undefined;
}

function parameterOf(name: string, catalog: Catalog, names: string[], choices?: readonly string[]): object {
  const option = catalog.options[name];
  const usual = typeof option.default === "object" ? undefined : option.default;
  const own = schemaOf(option, names);
  const listed = own.type === "array" ? { items: { type: "string", enum: choices } } : { enum: choices };
  const schema: Record<string, unknown> = { ...own, ...choices && listed, default: usual };
  const types = [...typesIn(option)];
  const description = `${option.help}${takesStructure(option) ? "; or JSON" : ""}`;
  return {
    name,
    in: "query",
    description,
    schema,
    "x-label": labelOf(name, option),
    "x-group": name === "shots" ? undefined : option.group,
    "x-flag": flagOf(name),
    "x-form": option.type === "boolean" ? undefined : valueName(option),
    "x-words": choices ?? [...new Set([...types.flatMap((type) => "choices" in type ? type.choices : []), ...names])],
    "x-switch": isSwitch(option) ? (option.negation ? "negatable" : "plain") : undefined,
    "x-repeats": types.slice(0, 2).some((type) => isRepeated(type)) || undefined,
    "x-file": types.some((type) => type.type === "path" && type.inline) || undefined,
    "x-needs": option.needs,
    "x-excludes": option.excludes,
    "x-formats": formatsFor(name, catalog),
  };
}

/** Whether it is given once for each of its values. */
function isRepeated(type: OptionType): boolean {
  return type.type === "list" ? !type.commas : type.type === "record" || type.type === "assignments";
}

const BINARY = { type: "string", format: "binary" };
const MODEL = {
  content: {
    "application/octet-stream": { schema: BINARY },
    "multipart/form-data": {
      schema: {
        type: "object",
        properties: {
          file: { type: "array", items: BINARY },
          scene: { type: "string", description: "A scene as JSON, whose paths name the form's files." },
          stage: { type: "string", description: "A scene as JSON, on which the model stands." },
        },
      },
    },
  },
};
const TEXT = { type: "string" };
const json = (schema: object): object => ({ "application/json": { schema } });
const FAILURE = {
  description:
    "400: a wrong option. 413: past a limit. 415: an unknown format. 422: a bad model. 503: busy. 504: late.",
  content: json({
    type: "object",
    properties: { error: { type: "object", properties: { code: TEXT, message: TEXT } } },
  }),
};
const parameter = (name: string, description: string, schema: object = TEXT): object => (
  { name, in: "query", description, schema }
);
const TEXTS = { type: "array", items: TEXT };
const NAME = parameter("name", "the file's name, if its content does not tell its format");
const UPLOAD = parameter("upload", "what /uploads gave, in place of a body or beside one", TEXTS);
const WHICH = parameter("model", "which of the files is the input; it reads the others as in a folder");
const PREVIEW = parameter("preview", "keep the model of some uploads loaded for the next request", { type: "boolean" });

export function openApi(
  catalog: Catalog,
  { formats, techniques, toneMappings }: Opened,
  { files = {}, token, deadline }: ServiceSettings & { deadline: number },
): object {
  const { options } = catalog;
  const choices: Record<string, readonly string[]> = {
    format: Object.keys(formats.outputs).map((extension) => extension.slice(1)),
    engine: techniques,
    tonemap: toneMappings,
    pass: Object.keys(formats.passes),
    dataset: catalog.datasets.flatMap(({ format }) => format ?? []),
  };
  const isUsable = ([name, option]: [string, Option]): boolean =>
    !namedByOperator(options).includes(name) || name in files || option.type === "either" ||
    option.type === "assignments" || (option.type === "path" && option.inline === true);
  const usable = Object.entries(openOptions(options)).filter(isUsable);
  const parameters = (wanted: (name: string) => boolean): object[] => [
    NAME,
    UPLOAD,
    WHICH,
    ...usable.filter(([name]) => wanted(name))
      .map(([name]) => parameterOf(name, catalog, Object.keys(files[name] ?? {}), choices[name])),
  ];
  const operation = (operationId: string, summary: string, ok: object, more: object): object => (
    { operationId, summary, responses: { 200: ok, default: FAILURE }, ...more }
  );
  const picture = {
    description: "The picture or the video, or a zip where there are several files.",
    headers: { "Backlot-Warnings": { description: "A JSON list.", schema: TEXT } },
    content: { "*/*": { schema: BINARY } },
  };
  const object = (description: string): object => ({ description, content: json({ type: "object" }) });
  return {
    openapi: "3.1.0",
    info: { title: "Backlot", version: VERSION, "x-inputs": formats.inputs, "x-deadline": deadline },
    ...token &&
      { security: [{ token: [] }], components: { securitySchemes: { token: { type: "http", scheme: "bearer" } } } },
    paths: {
      "/render": {
        post: operation("render", "Render a model", picture, {
          requestBody: MODEL,
          parameters: [...parameters(() => true), PREVIEW],
        }),
      },
      "/info": {
        post: operation("info", "Tell what a model holds", object("As `backlot info --json` prints."), {
          requestBody: MODEL,
          parameters: parameters((name) => ["scene", "entry"].includes(name)),
        }),
      },
      "/uploads": {
        post: operation("upload", "Hold files for later requests", object('Their "id", which only its holder knows.'), {
          requestBody: MODEL,
          parameters: [NAME],
        }),
      },
      "/uploads/forget": { post: operation("forget", "Drop held files", object("Nothing."), { parameters: [UPLOAD] }) },
      "/progress": {
        get: operation("progress", "Follow the work on an upload", object('"done", from 0 to 1, or null.'), {
          parameters: [UPLOAD],
        }),
      },
      "/forms": {
        post: operation("forms", "Write a job for other places", object("As a command, a job file, curl and code."), {
          description: "It takes the options of /render, and no body.",
          parameters: [
            WHICH,
            parameter("file", "the names of all the job's files", TEXTS),
            parameter("service", "the address for curl"),
          ],
        }),
      },
      "/health": { get: operation("health", "Tell whether it is up", object("How busy it is."), { security: [] }) },
      "/metrics": { get: operation("metrics", "Figures for Prometheus", { description: "In its text format." }, {}) },
    },
  };
}

// The description of a service, from the table of options. Its page builds its form from this too.
import { VERSION } from "../base/version.ts";
import { flagOf, valueName } from "../job/option_text.ts";
import type { Option, Options, OptionType } from "../plugin/options.ts";
import type { Formats } from "../renderer/formats.ts";
import { namedByOperator, openOptions, type ServiceSettings, takesStructure } from "./settings.ts";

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
      return { type: "string", enum: names };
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

function parameterOf(name: string, option: Option, names: string[], choices?: string[]): object {
  const usual = typeof option.default === "object" ? undefined : option.default;
  const schema: Record<string, unknown> = {
    ...schemaOf(option, names),
    ...choices && { enum: choices },
    default: usual,
  };
  const form = schema.type === "string" && !schema.enum ? valueName(option) : undefined;
  const description = `${option.help}${takesStructure(option) ? "; or JSON" : ""}`;
  return {
    name,
    in: "query",
    description,
    schema,
    "x-group": name === "shots" ? undefined : option.group,
    "x-flag": flagOf(name),
    "x-form": form,
  };
}

const BINARY = { type: "string", format: "binary" };
const MODEL = {
  required: true,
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
const NAME = {
  name: "name",
  in: "query",
  description: "the file's name, if its content does not tell its format",
  schema: TEXT,
};

export function openApi(options: Options, formats: Formats, { files = {}, token }: ServiceSettings): object {
  const choices: Record<string, string[]> = {
    format: Object.keys(formats.outputs).map((extension) => extension.slice(1)),
  };
  const isUsable = ([name, option]: [string, Option]): boolean =>
    !namedByOperator(options).includes(name) || name in files || option.type === "either";
  const usable = Object.entries(openOptions(options)).filter(isUsable);
  const parameters = (wanted: (name: string) => boolean): object[] => [
    NAME,
    ...usable.filter(([name]) => wanted(name))
      .map(([name, option]) => parameterOf(name, option, Object.keys(files[name] ?? {}), choices[name])),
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
    info: { title: "Backlot", version: VERSION },
    ...token &&
      { security: [{ token: [] }], components: { securitySchemes: { token: { type: "http", scheme: "bearer" } } } },
    paths: {
      "/render": {
        post: operation("render", "Render a model", picture, {
          requestBody: MODEL,
          parameters: parameters(() => true),
        }),
      },
      "/info": {
        post: operation("info", "Tell what a model holds", object("As `backlot info --json` prints."), {
          requestBody: MODEL,
          parameters: parameters((name) => ["scene", "entry"].includes(name)),
        }),
      },
      "/health": { get: operation("health", "Tell whether it is up", object("How busy it is."), { security: [] }) },
      "/metrics": { get: operation("metrics", "Figures for Prometheus", { description: "In its text format." }, {}) },
    },
  };
}

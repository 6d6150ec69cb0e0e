// What the operator of a service decides, and what is left to requests.
import type { Limits } from "../data/limits.ts";
import type { Option, Options, OptionType } from "../plugin/options.ts";

export const TOKEN_VARIABLE = "BACKLOT_TOKEN";
const MIB = 2 ** 20;

export const DEFAULTS = { port: 8740, host: "127.0.0.1", queue: 32, jobs: 2, timeout: 60, memory: 4096 } as const;

export const SERVICE_LIMITS: Limits = {
  fileBytes: 128 * MIB,
  textureBytes: 1024 * MIB,
  geometryBytes: 512 * MIB,
  structureBytes: 256 * MIB,
  nodes: 100_000,
  depth: 1000,
  parts: 50_000,
  instances: 100_000,
  frames: 600,
  outputPixels: 4096 ** 2,
};

export const isForm = (contentType: string): boolean => /^multipart\/form-data/i.test(contentType);

export const MOST_ANSWER_BYTES = 256 * MIB;

export interface ServiceSettings {
  port?: number;
  host?: string;
  token?: string;
  /** How many requests may wait for a renderer. */
  queue?: number;
  /** Whether models may be programs. */
  shaders?: boolean;
  /** For each option that takes a path, the paths that requests may choose, by name. */
  files?: Record<string, Record<string, string>>;
  /** The fields of a job that belong to whoever runs the renderers, and `jobs`. */
  fields?: Record<string, unknown>;
  log?(line: string): void;
}

/** These say where a job reads and writes, which a request has no say in. */
const PLACES = ["input", "output", "root", "overwrite"];

function* typesIn(type: OptionType): Generator<OptionType> {
  yield type;
  const inner = "fields" in type ? Object.values(type.fields) : "of" in type ? [type.of].flat() : [];
  for (const each of inner) yield* typesIn(each);
}

function isOpen([name, option]: [string, Option]): boolean {
  const loadsCode = typesIn(option).some((type) => type.type === "path" && type.module);
  return (option.scope ?? "job") === "job" && !PLACES.includes(name) && !loadsCode;
}

/** The options that a request may give. */
export const openOptions = (options: Options): Options => Object.fromEntries(Object.entries(options).filter(isOpen));

export const takesStructure = (option: Option): boolean =>
  typesIn(option).some(({ type }) => type === "object" || type === "data");

/** Those of them that take a path. */
export function namedByOperator(options: Options): string[] {
  const takesPath = ([name, option]: [string, Option]): boolean =>
    name !== "shots" && typesIn(option).some(({ type }) => type === "path");
  return Object.entries(openOptions(options)).filter(takesPath).map(([name]) => name);
}

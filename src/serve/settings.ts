// What the operator of a service decides, and what is left to requests.
import type { Limits } from "../data/limits.ts";
import { openOptions, typesIn } from "../job/open_options.ts";
import type { Option, Options } from "../plugin/options.ts";

const MIB = 2 ** 20;

export const DEFAULTS = {
  port: 8740,
  host: "127.0.0.1",
  queue: 32,
  sessions: 4,
  hold: 512,
  jobs: 2,
  timeout: 60,
  memory: 4096,
} as const;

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
  /** How many live scenes may be open. */
  sessions?: number;
  /** The MiB of uploads that are held for later requests. */
  hold?: number;
  /** Whether models may be programs. */
  shaders?: boolean;
  /** For each option that takes a path, the paths that requests may choose, by name. */
  files?: Record<string, Record<string, string>>;
  /** The fields of a job that belong to whoever runs the renderers, and `jobs`. */
  fields?: Record<string, unknown>;
  log?(line: string): void;
}

export const takesStructure = (option: Option): boolean =>
  typesIn(option).some(({ type }) => type === "object" || type === "data");

/** Those of them that take a path. */
export function namedByOperator(options: Options): string[] {
  const takesPath = ([name, option]: [string, Option]): boolean =>
    name !== "shots" && typesIn(option).some(({ type }) => type === "path");
  return Object.entries(openOptions(options)).filter(takesPath).map(([name]) => name);
}

// The options that say how a job is run, and not what it shows.
import { DEFAULT_LIMITS, type Limits } from "../data/limits.ts";
import type { Options } from "../plugin/options.ts";

const INDEX = { type: "integer", min: 0 } as const;
const MODULE = { type: "path", module: true } as const;
const LIMIT_NAMES: readonly (keyof Limits)[] = Object.keys(DEFAULT_LIMITS) as (keyof Limits)[];

/** @internal */
export const RUN_OPTIONS = {
  jobs: {
    group: "Batches",
    type: "integer",
    min: 1,
    max: 256,
    default: 1,
    value: "count",
    scope: "run",
    changes: "nothing",
    help: "renderers at once, on the GPUs in turn",
  },
  timeout: {
    group: "Batches",
    type: "number",
    above: 0,
    value: "seconds",
    scope: "renderer",
    changes: "nothing",
    help: "the longest that an input may go without progress (default 300)",
  },
  tile: {
    group: "Batches",
    type: "integer",
    min: 16,
    value: "pixels",
    scope: "renderer",
    changes: "nothing",
    help: "the longest side that is drawn at once (default: 2048, in a picture of over 10 million pixels)",
  },
  memory: {
    group: "Batches",
    type: "number",
    above: 0,
    value: "MiB",
    scope: "renderer",
    changes: "nothing",
    help: "the most that a renderer's process may take",
  },
  resume: {
    group: "Batches",
    type: "boolean",
    scope: "run",
    changes: "nothing",
    help: "do only what is missing or outdated",
  },
  shard: {
    group: "Batches",
    type: "tuple",
    of: INDEX,
    length: 2,
    separator: "/",
    value: "I/N",
    scope: "run",
    changes: "nothing",
    help: "do only part I of N, counted from 0",
  },
  report: {
    group: "Batches",
    type: "path",
    extensions: [".html", ".htm"],
    value: "file.html",
    scope: "run",
    changes: "nothing",
    help: "write a contact sheet",
  },

  plugin: {
    group: "Running",
    type: "list",
    value: "module",
    scope: "renderer",
    of: {
      type: "either",
      of: [MODULE, { type: "object", fields: { url: MODULE, options: { type: "data" } }, optional: ["options"] }],
    },
    help: "add a plugin; may be repeated",
  },
  without: {
    group: "Running",
    type: "list",
    of: { type: "text" },
    commas: true,
    value: "name,...",
    scope: "renderer",
    help: "leave out some of the default plugins",
  },
  device: {
    group: "Running",
    type: "either",
    of: [{ type: "text" }, INDEX],
    default: "auto",
    value: "auto|gpu|cpu|index|cuda:N|uuid",
    scope: "renderer",
    changes: "nothing",
    help: "what to draw on",
  },
  remote: {
    group: "Running",
    type: "text",
    value: "url",
    scope: "run",
    changes: "nothing",
    help: "draw on this service, with the token in BACKLOT_TOKEN (default: BACKLOT_URL, or else here)",
  },
  root: {
    group: "Running",
    type: "path",
    value: "folder",
    help: "the folder that models may read from (default: each one's own)",
  },
  missingTextures: {
    group: "Running",
    type: "choice",
    choices: ["error", "skip"],
    default: "error",
    help: "what to do when a texture or a layer is missing, or cannot be decoded",
  },
  limit: {
    group: "Running",
    type: "record",
    keys: LIMIT_NAMES,
    of: { type: "number", min: 0 },
    value: "name=number",
    scope: "renderer",
    changes: "nothing",
    help: "change a limit on input; may be repeated",
  },
} as const satisfies Options;

import { z } from "zod";
import { SLICE_PLANES, VOLUME_MODES } from "../../plugins/formats/volume/options.ts";
import { parseColor } from "../base/color.ts";
import { messageOf } from "../base/errors.ts";
import { quote, suggest } from "../base/names.ts";
import { validate } from "../base/validate.ts";
import { DEFAULT_LIMITS } from "../data/limits.ts";
import { NORMAL_SPACES, PASS_NAMES } from "../renderer/frame.ts";
import type { Job } from "./job.ts";

const path = z.string().min(1, "it cannot be empty");
const point = z.tuple([z.number(), z.number(), z.number()], "it takes X,Y,Z");
const key = z.union([z.int().nonnegative(), z.string()]);
const side = z.int("a side must be a whole number").positive("a side must be at least 1");

const index = z.int().nonnegative();
const matrix = z.array(z.array(z.number()));
const color = z.union([z.string(), z.array(z.number())]);

const background = color.superRefine((value, context) => {
  try {
    if (value !== "env") parseColor(value);
  } catch (error) {
    context.addIssue({ code: "custom", message: messageOf(error) });
  }
});

/** An object that suggests the nearest name for a key that it does not have. */
function fields<Shape extends z.ZodRawShape>(shape: Shape): z.ZodObject<Shape, z.core.$strict> {
  return z.strictObject(shape, {
    error: (issue) =>
      issue.code === "unrecognized_keys"
        ? `there is no ${quote(issue.keys[0])}. ${suggest(issue.keys[0], Object.keys(shape))}`
        : undefined,
  });
}

const shape = {
  input: z.union([path, z.array(path).min(1, "there is no input")]),
  output: path,
  size: z.tuple([side, side], "it takes a width and a height").optional(),
  quality: z.int().min(1).max(100).optional(),
  antialias: z.boolean().optional(),

  eye: point.optional(),
  target: point.optional(),
  fov: z.number().gt(0).lt(180).optional(),
  azimuth: z.number().optional(),
  elevation: z.number().min(-90).max(90).optional(),
  margin: z.number().min(0).lt(0.5).optional(),
  orthographic: z.boolean().optional(),
  camera: key.optional(),

  env: path.optional(),
  envRotation: z.number().optional(),
  envIntensity: z.number().nonnegative().optional(),
  envBlur: z.number().min(0).max(1).optional(),
  background: background.optional(),
  tonemap: z.string().optional(),
  exposure: z.number().nonnegative().optional(),
  shadow: z.boolean().optional(),
  bloom: z.union([z.boolean(), z.number().nonnegative()]).optional(),

  scene: key.optional(),
  up: z.enum(["y", "z"]).optional(),
  animation: key.optional(),
  time: z.number().optional(),
  variant: key.optional(),
  material: path.optional(),
  channel: z.array(path).max(4).optional(),

  turntable: z.boolean().optional(),
  frames: z.int().positive().optional(),
  fps: z.number().positive().optional(),
  range: z.tuple([index, index]).refine(([first, last]) => first <= last, "it ends before it begins").optional(),

  pass: z.array(z.enum(PASS_NAMES)).min(1).optional(),
  views: z.int().positive().optional(),
  seed: z.int32().optional(),
  cameras: z.union([path, z.array(z.looseObject({ K: matrix, R: matrix, t: z.array(z.number()) })).min(1)]).optional(),
  normalSpace: z.enum(NORMAL_SPACES).optional(),
  depthScale: z.number().positive().optional(),
  metadata: z.boolean().optional(),

  volumeMode: z.enum(VOLUME_MODES).optional(),
  transfer: z.union([path, z.array(fields({ value: z.number(), color, opacity: z.number() }))]).optional(),
  window: z.tuple([z.number(), z.number()], "it takes LOW,HIGH").optional(),
  slice: z.union([z.enum(SLICE_PLANES), z.partialRecord(z.enum(SLICE_PLANES), z.number())]).optional(),

  jobs: z.int().min(1).max(256).optional(),
  timeout: z.number().positive().optional(),
  memory: z.number().positive().optional(),
  resume: z.boolean().optional(),
  shard: z.tuple([index, index]).refine(([part, parts]) => part < parts, "it takes I/N, with I from 0 to N - 1")
    .optional(),
  report: path.refine((name) => /\.html?$/i.test(name), "it must end in .html").optional(),

  plugin: z.array(z.union([path, fields({ url: path, options: z.unknown().optional() })])).optional(),
  device: z.union([z.int().nonnegative(), z.string()]).optional(),
  root: path.optional(),
  missingTextures: z.enum(["error", "skip"]).optional(),
  limit: fields(
    Object.fromEntries(Object.keys(DEFAULT_LIMITS).map((name) => [name, z.number().nonnegative().optional()])),
  ).optional(),
} satisfies Record<keyof Job, z.ZodType>;

/** Each field, with those that would be ignored beside it. */
const EXCLUSIONS: Partial<Record<keyof Job, (keyof Job)[]>> = {
  cameras: [
    "camera",
    "eye",
    "target",
    "fov",
    "azimuth",
    "elevation",
    "margin",
    "orthographic",
    "turntable",
    "views",
    "frames",
  ],
  camera: ["eye", "target", "fov", "azimuth", "elevation", "margin", "orthographic", "turntable", "views"],
  views: ["eye", "azimuth", "turntable", "frames"],
  eye: ["azimuth", "elevation", "margin"],
};

/** Checks a job. `label` gives a field's name as the user wrote it, such as a flag. */
export function parseJob(value: unknown, label: (field: string) => string = quote): Job {
  const schema = fields(shape).superRefine((job, context) => {
    const refuse = (message: string): void => context.addIssue({ code: "custom", message });
    const has = (field: keyof Job): boolean => job[field] !== undefined && job[field] !== false;
    for (const [field, others] of Object.entries(EXCLUSIONS) as [keyof Job, (keyof Job)[]][]) {
      for (const other of others.filter(has)) {
        if (has(field)) refuse(`${label(field)} cannot be used with ${label(other)}`);
      }
    }
    if (job.eye && String(job.eye) === String(job.target)) {
      refuse(`${label("eye")} and ${label("target")} are the same point`);
    }
    if (job.env === "none" && job.background === "env") refuse("the background cannot be an environment that is none");
  });
  return validate(schema, value, "INVALID_ARGUMENT", label) as Job;
}

/** The version of job files that the docs describe. Every earlier one must keep loading. */
const JOB_VERSION = 1;

const fileSchema = (): z.ZodType =>
  fields({
    $schema: z.string().optional(),
    version: z.literal(JOB_VERSION, `this Backlot reads job files of version ${JOB_VERSION}`).optional(),
    ...shape,
  }).partial().meta({ title: "Backlot job" });

export function parseJobFile(value: unknown): Partial<Job> {
  const { $schema: _, version: __, ...job } = validate(fileSchema(), value, "INVALID_ARGUMENT") as Record<
    string,
    unknown
  >;
  return job;
}

export function jobJsonSchema(): object {
  return z.toJSONSchema(fileSchema());
}

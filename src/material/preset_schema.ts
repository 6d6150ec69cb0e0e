import { z } from "zod";
import { type PropertyType, RENDER_MODES } from "../data/material.ts";
import { PROPERTY_COMPONENTS } from "./properties.ts";
import { SAMPLING_CHOICES } from "./sampling.ts";

/** The version that is written. Every earlier one must keep loading. */
export const PRESET_VERSION = 1;

const path = z.string().min(1).describe("A path, relative to the preset.");
const numbers = z.array(z.number());
const pair = z.tuple([z.number(), z.number()]);

const texture = z.strictObject({
  file: z.union([path, z.array(path)]),
  tiling: pair.optional(),
  offset: pair.optional(),
  rotation: z.number().optional().describe("In degrees."),
  uv: z.int().min(0).max(3).optional(),
  wrap: z.enum(SAMPLING_CHOICES.wrapU).optional(),
  wrapU: z.enum(SAMPLING_CHOICES.wrapU).optional(),
  wrapV: z.enum(SAMPLING_CHOICES.wrapV).optional(),
  filter: z.enum(SAMPLING_CHOICES.magnify).optional(),
  magnify: z.enum(SAMPLING_CHOICES.magnify).optional(),
  minify: z.enum(SAMPLING_CHOICES.minify).optional(),
  mipmaps: z.enum(SAMPLING_CHOICES.mipmaps).optional(),
});

const shaderFiles = z.strictObject({
  name: z.string().optional(),
  surface: path.optional(),
  displace: path.optional(),
  vertex: path.optional(),
  fragment: path.optional(),
  keywords: z.array(z.string()).optional(),
  properties: z.record(
    z.string(),
    z.strictObject({
      type: z.enum(Object.keys(PROPERTY_COMPONENTS) as PropertyType[]),
      default: z.union([z.number(), z.string(), numbers]).optional(),
      length: z.int().positive().optional(),
      srgb: z.boolean().optional(),
      keyword: z.string().optional(),
      required: z.union([z.boolean(), z.string()]).optional(),
    }),
  ).optional(),
});

export const presetSchema = z.strictObject({
  $schema: z.string().optional(),
  version: z.literal(PRESET_VERSION, `this Backlot reads presets of version ${PRESET_VERSION}`).optional(),
  name: z.string().optional().describe("The file's name by default."),
  shader: z.union([z.string(), shaderFiles], 'a preset needs a name such as "Standard", or GLSL files').describe(
    'A name such as "Standard" or "Unlit", or GLSL files.',
  ),
  mode: z.enum(RENDER_MODES).optional(),
  doubleSided: z.boolean().optional(),
  keywords: z.array(z.string()).optional(),
  properties: z.record(
    z.string(),
    z.union([z.number(), z.boolean(), z.string(), numbers, z.array(numbers), z.array(path), texture, z.null()]),
  ).optional().describe("Values by property name. A string is an sRGB colour or a texture's path."),
}).meta({ title: "Backlot material preset" });

export function presetJsonSchema(): object {
  return z.toJSONSchema(presetSchema);
}

// What a scene file may say of a scatter.
import { z } from "zod";
import { strict } from "../file/strict.ts";

/** Of the objects in a frame, and again of the distractors. */
const MOST_COUNT = 200;
const MOST_LIGHTS = 4;

type RangeOf = z.ZodOptional<z.ZodUnion<readonly [z.ZodNumber, z.ZodTuple<[z.ZodNumber, z.ZodNumber], null>]>>;

function range(number: z.ZodNumber, what: string): RangeOf {
  const pair = z.tuple([number, number]).refine(([least, most]) => least <= most, "the least comes first");
  return z.union([number, pair], `it takes ${what}, or a range of two`).optional();
}

const whole = (least: number, most: number): RangeOf =>
  range(z.int().min(least).max(most), `a whole number from ${least} to ${most}`);
const within = (least: number, most: number): RangeOf =>
  range(z.number().min(least).max(most), `a number from ${least} to ${most}`);
const positive = z.number().min(1e-9).max(1e9);
const length = range(positive, "a number above 0");
const degrees = within(-360, 360);
const path = z.string().min(1);
const paths = z.union([path, z.array(path).min(1)], "it takes a folder, or a list of files and folders");

const hsv = strict({ hue: degrees, saturation: within(0, 1), value: within(0, 1) });
const color = z.union(
  [z.string(), z.tuple([z.string(), z.string()]), hsv],
  'it takes "any", a CSS colour, two to blend, or ranges of "hue", "saturation" and "value"',
).optional();

const material = strict({
  color,
  roughness: within(0, 1),
  metallic: within(0, 1),
  textures: paths.optional().describe('A folder or a list of pictures to pick from, or "none".'),
  tiling: length.describe("How often a picked texture repeats."),
  chance: z.number().min(0).max(1).optional().describe("How often any of this applies; 1 by default."),
});

const KIND = {
  from: paths.describe("A folder of models, or a list of files and folders, relative to this file."),
  count: whole(0, MOST_COUNT).describe("How many lie in a frame."),
  repeats: z.int().min(1).max(MOST_COUNT).optional().describe("The most copies of one model in a frame."),
  size: z.union([length.unwrap(), z.literal("own")], 'it takes a length, a range of two, or "own"').optional()
    .describe("Of each model's longest side."),
  up: z.enum(["y", "-y", "z"]).optional(),
  orientation: z.enum(["any", "upright"]).optional(),
  material: material.optional(),
};
const kind = strict(KIND);

const lights = strict({
  count: whole(0, MOST_LIGHTS),
  kind: z.enum(["directional", "point", "spot"]).optional(),
  azimuth: degrees,
  elevation: within(-90, 90),
  distance: length,
  intensity: within(0, 1e6).describe("Lux at the objects, from all these lights together."),
  size: within(0, 60).describe("The degrees that each spans, which soften its shadows."),
  color,
});

const camera = strict({
  azimuth: degrees,
  elevation: within(-90, 90),
  distance: length.describe("From what it aims at. By default it just holds the objects."),
  fov: within(1, 170),
  roll: degrees,
  orbit: degrees.describe("Degrees a second that it goes round, while a motion plays."),
  jitter: z.number().min(0).max(10).optional().describe("How far its aim strays, as a part of the objects' extent."),
});

const motion = strict({
  type: z.enum(["fall", "throw", "rest"]),
  seconds: z.number().positive().max(60).optional().describe("Of each clip; 2 by default, or at rest the whole film."),
  height: within(0, 1e9).describe("From which each starts, above the scatter's own height."),
  speed: within(0, 1e9).describe("At its start: downwards, or for a throw towards the middle."),
  spin: within(0, 1000).describe("At its start, in radians a second."),
  bounce: within(0, 0.5).describe("The part of its speed that each keeps when it hits the ground."),
  gravity: positive.optional().describe("9.81 by default, or 9810 for models of over 10 units."),
});

export const SCATTER = {
  ...KIND,
  classFrom: z.enum(["file", "folder"]).optional().describe("Whose name is a model's class."),
  distractors: kind.optional().describe("Further models, which get no labels."),
  area: z.union([positive, z.tuple([positive, positive])], "it takes a width, or a width and a depth").optional(),
  height: positive.optional().describe("Above its position, from which they fall. By default, above everything."),
  floor: z.enum(["shown", "hidden", "none"]).optional().describe("By default, shown unless something else is there."),
  floorMaterial: material.optional(),
  lights: lights.optional(),
  camera: camera.optional(),
  motion: motion.optional().describe("Films the models as they fall, are thrown, or lie at rest."),
};

export type ScatterSettings = z.output<z.ZodObject<typeof SCATTER>>;
export type KindSettings = z.output<typeof kind>;
export type MaterialRanges = z.output<typeof material>;
export type LightRanges = z.output<typeof lights>;
export type CameraRanges = z.output<typeof camera>;
export type MotionSettings = z.output<typeof motion>;
/** One in which the models move. */
export type FlightSettings = MotionSettings & { type: "fall" | "throw" };
export type ColorRange = NonNullable<z.output<typeof color>>;

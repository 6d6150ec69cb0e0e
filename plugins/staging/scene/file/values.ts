// The kinds of value that a scene is made of. The ids name types in the schema, in TypeScript and in Python.
import { z } from "zod";
import { parseColor, quote, suggest } from "../../../../plugin.ts";
import { EASES } from "../keys/eases.ts";
import type { Keyed, Keys } from "../keys/keys.ts";
import { strict } from "./strict.ts";

const unit = z.number().min(0).max(1);
const ease = z.union([
  z.enum(EASES, { error: ({ input }) => `${quote(input)} is no ease. ${suggest(String(input), EASES)}` }),
  z.tuple([unit, z.number(), unit, z.number()]).describe("As in CSS's cubic-bezier()."),
], "it takes the name of an ease, or 4 numbers").meta({ id: "Ease" });

export function keysOf<Value>(value: z.ZodType<Value>, id: string): z.ZodType<Keys<Value>> {
  const key = z.tuple(
    [z.number(), value, ease.optional()],
    "a key is [SECONDS, VALUE], with an ease after them if it has its own",
  );
  const isInOrder = (keys: unknown[][]): boolean =>
    keys.every(([time], at) => at === 0 || Number(time) >= Number(keys[at - 1][0]));
  return strict({
    keys: z.array(key, "it takes a list of [SECONDS, VALUE]").min(1, "it needs a key").refine(
      isInOrder,
      "its times must ascend",
    ),
    ease: ease.optional().describe("How it goes from key to key; linear by default."),
    loop: z.union([z.boolean(), z.literal("mirror")], 'it takes true or "mirror"').optional(),
  }).meta({ id: `${id}Keys` });
}

export function keyed<Value>(
  value: z.ZodType<Value>,
  id: string,
  what: string,
): z.ZodOptional<z.ZodType<Keyed<Value>>> {
  return z.union([value, keysOf(value, id)], `it takes ${what}, or { "keys": … }`).optional();
}

export const vector = z.tuple([z.number(), z.number(), z.number()], "it takes 3 numbers").meta({ id: "Vector" });
export const numbers = z.array(z.number());
export const rows = z.union([numbers, z.array(numbers)], "it takes a list of numbers, or of rows").meta({ id: "Rows" });
export const color = z.union([z.string(), numbers.min(3).max(4)], "it takes a CSS colour or 3 linear numbers")
  .superRefine((given, context) => {
    try {
      parseColor(given);
    } catch (error) {
      context.addIssue({ code: "custom", message: (error as Error).message, continue: false });
    }
  });
export const choice = z.union([z.string(), z.int().min(0)], "it takes a name or an index");
export const length = z.number().positive().optional();

export const file = z.string("it takes a path").min(1).meta({
  id: "File",
  description: "A path, relative to the scene.",
});
export const array = z.union(
  [numbers, z.array(numbers), z.string().regex(/\.(npy|bin)$/i, "it takes a .npy file")],
  "it takes a list of numbers, or a .npy file",
)
  .meta({ id: "Numbers" });

export const keyedNumber = keyed(z.number(), "Number", "a number");
export const keyedLength = keyed(z.number().positive(), "Length", "a number above 0");
export const keyedAmount = keyed(z.number().min(0), "Amount", "a number from 0 up");
export const keyedAngle = keyed(z.number().min(0).max(90), "Angle", "0 to 90 degrees");
export const keyedFov = keyed(z.number().gt(0).lt(180), "Fov", "an angle");
export const keyedVector = keyed(vector, "Vector", "3 numbers");
export const keyedScale = keyed(z.union([z.number(), vector], "it takes 1 or 3 numbers"), "Scale", "1 or 3 numbers");
export const keyedSwitch = keyed(z.boolean(), "Switch", "true or false");
export const keyedColor = keyed(color, "Color", "a CSS colour or 3 linear numbers");
export const keyedChoice = keyed(choice, "Choice", "a name or an index");
export const keyedNumbers = keyed(numbers, "Numbers", "a list of numbers");

export const pair = z.tuple([z.number(), z.number()], "it takes 2 numbers");
const texture = strict({
  file,
  tiling: z.union([z.number(), pair], "it takes 1 or 2 numbers").optional(),
  offset: pair.optional(),
  size: length.describe("The width of the picture in the world. It is then projected, and needs no coordinates."),
  rotation: z.number().optional().describe("In degrees."),
  uv: z.int().min(0).max(3).optional().describe("Which set of coordinates it follows."),
  wrap: z.enum(["repeat", "clamp", "mirror"]).optional(),
  filter: z.enum(["linear", "nearest"]).optional(),
}).meta({ id: "PlacedTexture" });

const plainValue = z.union(
  [z.string(), z.number(), z.boolean(), numbers],
  "it takes text, a number or a list of numbers",
);
export const anyKeys = keysOf(plainValue, "Value");
/** What a property of a material may be given. */
export const value = z.union(
  [plainValue, file, anyKeys, texture],
  'it takes text, numbers, { "file": … } or { "keys": … }',
)
  .meta({ id: "MaterialValue" });

export const material = z.union(
  [file, z.record(z.string(), value)],
  "it takes values by property, a name or a preset's file",
)
  .meta({
    id: "SceneMaterial",
    description: "Values by property, such as color and texture; or one of `materials`; or a preset.",
  });

// What a scene file may say.
import { z } from "zod";
import { suggest } from "../../../../plugin.ts";
import { SCATTER } from "../scatter/schema.ts";
import { strict } from "./strict.ts";

/** The version that the docs describe. Every earlier one must keep loading. */
const VERSION = 1;

const vector = z.tuple([z.number(), z.number(), z.number()], "it takes 3 numbers");
const length = z.number().positive().optional();
const segments = z.int().min(1).max(256).optional();
const key = z.union([z.string(), z.int().min(0)], "it takes a name or an index").optional();
const names = z.array(z.string()).optional();
const values = z.record(z.string(), z.union([z.string(), z.number(), z.boolean(), z.array(z.number())]));
const angle = z.number().min(0).max(90).optional();

const PLACED = {
  name: z.string().optional(),
  position: vector.optional(),
  rotation: vector.optional().describe("Degrees about X, Y and Z, applied in the order Z, X, Y."),
  target: vector.optional().describe("A point to aim its -Z at, in place of a rotation."),
  scale: z.union([z.number(), vector], "it takes 1 or 3 numbers").optional(),
};
const SHAPE = {
  ...PLACED,
  class: z.string().min(1).optional().describe("Makes it an object of this class, for datasets."),
  shader: z.enum(["Standard", "Unlit"]).optional(),
  material: values.optional().describe("Values and textures by property, such as color, roughness and texture."),
};
const ROUND = { ...SHAPE, radius: length, segments };

const model = strict({
  type: z.literal("model"),
  file: z.string("it takes a model's path").min(1).describe("A path, relative to this file."),
  ...PLACED,
  class: z.string().min(1).nullable().optional()
    .describe("Its class in datasets: its file's name by default. With null it gets no label."),
  scene: key,
  entry: z.string().optional().describe("Which model of a zip."),
  up: z.enum(["y", "-y", "z"]).optional(),
  variant: key,
  animation: key.describe("It plays, unless a time is given."),
  time: z.number().optional().describe("Holds the pose of this many seconds into the animation."),
  set: z.union([values, z.array(z.string().regex(/=/, "it takes MATERIAL.PROPERTY=VALUE"))]).optional()
    .describe("Values and textures by MATERIAL.PROPERTY."),
  hide: names,
  only: names,
});
const shapes = [
  strict({ type: z.literal("box"), ...SHAPE, width: length, height: length, depth: length }),
  strict({ type: z.literal("plane"), ...SHAPE, width: length, depth: length }),
  strict({ type: z.literal("quad"), ...SHAPE, width: length, height: length }),
  strict({ type: z.literal("sphere"), ...ROUND }),
  strict({ type: z.literal("cylinder"), ...ROUND, height: length }),
  strict({ type: z.literal("cone"), ...ROUND, height: length }),
  strict({ type: z.literal("torus"), ...ROUND, tube: length }),
] as const;
const light = strict({
  type: z.literal("light"),
  kind: z.enum(["directional", "point", "spot"]),
  ...PLACED,
  color: z.union([z.string(), vector], "it takes a CSS colour or 3 linear numbers").optional(),
  intensity: z.number().min(0).optional().describe("Lux for a directional light, otherwise candela."),
  range: length,
  innerAngle: angle,
  outerAngle: angle,
  shadow: z.boolean().optional().describe("True by default."),
});
const camera = strict({
  type: z.literal("camera"),
  ...PLACED,
  fov: z.number().gt(0).lt(180).optional().describe("Vertical, in degrees; 30 by default."),
  height: length.describe("Makes it orthographic: what the picture spans."),
});
const input = strict({
  type: z.literal("input"),
  ...z.object(PLACED).omit({ name: true }).shape,
  fit: length.describe("Scales the input so that its longest side is this long."),
});
const scatter = strict({
  type: z.literal("scatter"),
  ...z.object(PLACED).pick({ name: true, position: true, rotation: true }).shape,
  ...SCATTER,
});

export type ModelObject = z.output<typeof model>;
export type ShapeObject = z.output<typeof shapes[number]>;
export type LightObject = z.output<typeof light>;
export type Placement = z.output<z.ZodObject<typeof PLACED>>;
export type SceneObject =
  | z.output<typeof model | typeof shapes[number] | typeof light | typeof camera | typeof input | typeof scatter>
  | Placement & { type: "group"; objects: SceneObject[] };

const objects: z.ZodType<SceneObject[]> = z.lazy(() => {
  const kinds = [
    model,
    ...shapes,
    light,
    camera,
    input,
    scatter,
    strict({ type: z.literal("group"), ...PLACED, objects }),
  ] as const;
  return z.array(z.discriminatedUnion("type", kinds, {
    error: ({ code, input }) =>
      code === "invalid_union"
        ? `it needs one of the types. ${
          suggest(String(Object(input).type), kinds.map(({ shape }) => shape.type.value))
        }`
        : undefined,
  }));
});

export const sceneSchema: z.ZodType<{ objects: SceneObject[] }> = strict({
  $schema: z.string().optional(),
  backlot: z.literal("scene"),
  version: z.literal(VERSION, `this Backlot reads scene files of version ${VERSION}`).optional(),
  objects,
}).meta({ title: "Backlot scene" });

export const sceneJsonSchema = (): object => z.toJSONSchema(sceneSchema);

// What a scene may say.
import { z } from "zod";
import { suggest } from "../../../../plugin.ts";
import { SIDES } from "../edits/assignments.ts";
import { FILM_FIELDS } from "../film/schema.ts";
import { SCATTER } from "../scatter/schema.ts";
import { strict } from "./strict.ts";
import * as is from "./values.ts";

/** The version that the docs describe. Every earlier one must keep loading. */
const VERSION = 1;
/** Each may copy all of an object's triangles. */
const MOST_DECALS = 16;
/** Each has a copy of the scene. */
const MOST_CUTS = 256;

const segments = z.int().min(1).max(256).optional();
const names = z.array(z.string()).optional();

const PLACEMENT = {
  position: is.keyedVector,
  rotation: is.keyedVector.describe("Degrees about X, Y and Z, applied in the order Z, X, Y."),
  target: z.union([is.keyedVector.unwrap(), z.string()], "it takes a point or a name").optional()
    .describe("A point, or the name of a node, to aim its -Z at in place of a rotation."),
  scale: is.keyedScale,
  move: is.keyedVector.describe("Is added to its position."),
  turn: is.keyedVector.describe("Degrees about its own axes, after its rotation."),
  pose: is.rows.optional().describe("A 4 by 4 matrix, row by row, which is applied after all the rest."),
  visible: is.keyedSwitch,
};

const PLACED = { name: z.string().optional(), ...PLACEMENT };
const castShadow = z.boolean().optional().describe("True by default.");
const morphs = z.union(
  [is.keyedNumbers.unwrap(), z.record(z.string(), is.keyedNumber.unwrap())],
  "it takes a list of weights, or weights by name",
)
  .optional().describe("The weights of its morph targets: all of them, or some by name or index.");

const instances = strict({
  positions: is.array.optional(),
  rotations: is.array.optional().describe("Degrees about X, Y and Z."),
  scales: is.array.optional().describe("One or three numbers each."),
  poses: is.array.optional().describe("A 4 by 4 matrix each, row by row, in place of those."),
  colors: is.array.optional(),
}).meta({ id: "SceneInstances" });

const decal = strict({
  file: is.file,
  on: z.string().optional().describe("The node that it lies on; any by default."),
  from: z.union([z.enum(SIDES), is.vector], "it takes a side, such as front, or a direction").optional(),
  at: is.vector.optional().describe("A point in line with its middle, in the object's own coordinates."),
  size: is.length.describe("The length of its longer side."),
  rotation: z.number().optional().describe("In degrees, anticlockwise."),
  material: z.record(z.string(), is.value).optional(),
}).meta({ id: "SceneDecal" });
const decals = z.array(decal).max(MOST_DECALS).optional().describe("Labels and logos that are laid on it.");

const SHAPE = {
  ...PLACED,
  class: z.string().min(1).optional().describe("Makes it an object of this class, for datasets."),
  shader: z.enum(["Standard", "Unlit"]).optional(),
  material: is.material.optional(),
  instances: instances.optional().describe("Draws it many times."),
  decals,
  castShadow,
};
const ROUND = { ...SHAPE, radius: is.length, segments };

const playing = strict({
  name: is.choice,
  start: z.number().optional().describe("When it begins, in the scene's seconds."),
  from: z.number().optional().describe("The time within the animation at which it begins."),
  speed: z.number().refine(Boolean, "it cannot be 0").optional(),
  loop: z.boolean().optional().describe("True by default."),
  fade: z.number().min(0).optional().describe("The seconds in which it takes over from the one before."),
}).meta({ id: "Playing" });

const nodeEdit = strict({ ...PLACEMENT, morphs, material: is.material.optional(), castShadow }).meta({
  id: "NodeEdit",
});

function kind<const Type extends string, Fields extends z.ZodRawShape>(
  type: Type,
  fields: Fields,
): z.ZodObject<{ type: z.ZodLiteral<Type> } & Fields, z.core.$strict> {
  return strict({ type: z.literal(type), ...fields }).meta({ id: `${type[0].toUpperCase()}${type.slice(1)}Object` });
}

const MODEL_EDITS = {
  set: z.union([z.record(z.string(), is.value), z.array(z.string().regex(/=/, "it takes MATERIAL.PROPERTY=VALUE"))])
    .optional().describe("Values and textures by MATERIAL.PROPERTY."),
  nodes: z.record(z.string(), nodeEdit).optional().describe("Changes to its nodes, by name."),
  hide: names,
  only: names,
};

const model = kind("model", {
  file: is.file,
  ...PLACED,
  class: z.string().min(1).nullable().optional()
    .describe("Its class in datasets: its file's name by default. With null it gets no label."),
  scene: is.choice.optional(),
  entry: z.string().optional().describe("Which model of a zip."),
  up: z.enum(["y", "-y", "z", "stated"]).optional()
    .describe('Which of the file\'s axes is up. With "stated", it is turned only if the file itself says so.'),
  variant: is.keyedChoice,
  animation: z.union([is.choice, playing, z.array(playing).min(1)], "it takes a name, an index, or how to play some")
    .optional().describe("It plays, unless a time is given."),
  time: is.keyedNumber.describe("Holds the pose of this many seconds into the animation."),
  joints: z.record(z.string(), is.keyedNumber.unwrap()).optional().describe(
    "A robot's, by name, in radians or metres.",
  ),
  trajectory: is.file.optional(),
  ...MODEL_EDITS,
  decals,
  castShadow,
});
const shapes = [
  kind("box", { ...SHAPE, width: is.length, height: is.length, depth: is.length }),
  kind("plane", { ...SHAPE, width: is.length, depth: is.length }),
  kind("quad", { ...SHAPE, width: is.length, height: is.length }),
  kind("sphere", ROUND),
  kind("cylinder", { ...ROUND, height: is.length }),
  kind("cone", { ...ROUND, height: is.length }),
  kind("torus", { ...ROUND, tube: is.length }),
] as const;
const mesh = kind("mesh", {
  ...SHAPE,
  positions: is.array,
  indices: is.array.optional().describe("Three for each triangle, or rows of four for quadrilaterals."),
  normals: is.array.optional(),
  tangents: is.array.optional(),
  uvs: is.array.optional().describe("From a picture's bottom left."),
  uvs1: is.array.optional(),
  colors: is.array.optional().describe("Linear floats, or sRGB bytes."),
  topology: z.enum(["triangles", "lines", "points"]).optional(),
  smooth: z.boolean().optional().describe("Works out normals. Without any, it is shaded flat."),
  targets: z.array(is.array).optional().describe("For each morph target, how far it moves each vertex."),
  morphs,
});
const light = kind("light", {
  kind: z.enum(["directional", "point", "spot", "area"]),
  ...PLACED,
  color: is.keyedColor,
  intensity: is.keyedAmount.describe("Lux for a directional light, an area light's luminance, otherwise candela."),
  size: is.keyedAmount.describe("The diameter of a point or spot light, or the degrees that a directional one spans."),
  width: is.keyedLength.describe("Of an area light; 1 by default."),
  height: is.keyedLength,
  range: is.keyedLength,
  innerAngle: is.keyedAngle,
  outerAngle: is.keyedAngle,
  shadow: z.union([
    z.boolean(),
    strict({ softness: z.number().min(0).max(64).optional(), resolution: z.int().min(16).max(4096).optional() })
      .meta({ id: "SceneShadow" }),
  ], "it takes true, false, or a softness and a resolution").optional().describe("True by default."),
});
const camera = kind("camera", {
  ...PLACED,
  fov: is.keyedFov.describe("Vertical, in degrees; 30 by default."),
  height: is.keyedLength.describe("Makes it orthographic: what the picture spans."),
  near: is.keyedLength,
  far: is.keyedLength,
  K: is.rows.optional().describe("OpenCV's intrinsics, in the pixels of the picture."),
  R: is.rows.optional().describe("With t, in place of a position and a rotation: from its group to the camera."),
  t: is.rows.optional(),
  dist: is.rows.optional().describe("OpenCV's distortion."),
  projection: z.enum(["pinhole", "fisheye", "equirectangular"]).optional(),
});
const input = kind("input", {
  ...PLACEMENT,
  fit: is.length.describe("Scales the input so that its longest side is this long."),
  variant: is.keyedChoice,
});
const scatter = kind("scatter", {
  name: PLACED.name,
  position: is.vector.optional(),
  rotation: is.vector.optional(),
  ...SCATTER,
});
const objects: z.ZodType<SceneObject[]> = z.lazy(() => z.array(anyObject)).meta({ id: "Objects" });
const group = kind("group", { ...PLACED, objects: objects.optional() });

export type Placement = z.output<z.ZodObject<typeof PLACEMENT>>;
export type NodeEdit = z.output<typeof nodeEdit>;
export type SceneDecal = z.output<typeof decal>;
export type Playing = z.output<typeof playing>;
export type ModelObject = z.output<typeof model>;
export type ShapeObject = z.output<typeof shapes[number]>;
export type MeshObject = z.output<typeof mesh>;
export type LightObject = z.output<typeof light>;
export type CameraObject = z.output<typeof camera>;
export type ScatterObject = z.output<typeof scatter>;
export type SceneObject =
  | ModelObject
  | ShapeObject
  | MeshObject
  | LightObject
  | CameraObject
  | ScatterObject
  | z.output<typeof input>
  | Placement & { type: "group"; name?: string; objects?: SceneObject[] };

const KINDS = [model, ...shapes, mesh, light, camera, input, scatter, group] as const;
const TYPES = KINDS.map(({ shape }) => shape.type.value);

export const anyObject: z.ZodType<SceneObject> = z.discriminatedUnion("type", KINDS, {
  error: ({ code, input }) =>
    code === "invalid_union" ? `it needs one of the types. ${suggest(String(Object(input).type), TYPES)}` : undefined,
}).meta({ id: "SceneObject" });

/** For some of the fields of an object of a type. */
export const partOf = (type: string): z.ZodType =>
  strict((KINDS[TYPES.indexOf(type as "box")] as z.ZodObject).partial().shape);

const CUT = {
  fade: z.number().min(0).optional().describe("The seconds in which it takes over; 0 by default."),
  through: is.color.optional().describe("Fades out to this colour and in again, in place of a cross-fade."),
  variant: is.choice.optional(),
  ...MODEL_EDITS,
  objects: objects.optional().describe("Lights and props that only this shot has."),
};
export const CUT_FIELDS: readonly string[] = Object.keys(CUT);

/** The options of a look that cannot differ from cut to cut. */
export const OF_WHOLE_FILM: readonly string[] = ["size", "shutter"];

/** Any other field is part of its look. */
const cut = z.looseObject(CUT).meta({ id: "SceneCut" });
export type SceneCut = z.output<typeof cut>;

const cuts = z.array(z.tuple(
  [z.number().min(0), z.union([is.choice, cut], "it takes a camera's name, or a shot")],
  "a cut is [SECONDS, CAMERA] or [SECONDS, { … }]",
)).max(MOST_CUTS).superRefine((all, context) => {
  const late = all.findIndex(([time], at) => at > 0 && time <= all[at - 1][0]);
  if (late >= 0) context.addIssue({ code: "custom", path: [late], message: "it must come after the cut before it" });
}).meta({ id: "Cuts" });

const SCENE = {
  $schema: z.string().optional(),
  backlot: z.literal("scene"),
  version: z.literal(VERSION, `this Backlot reads scene files of version ${VERSION}`).optional(),
  objects: objects.optional(),
  materials: z.record(z.string(), is.material).optional().describe("Materials that objects share, by name."),
  duration: z.number().positive().optional().describe("In seconds; to the last key by default."),
  cuts: cuts.optional().describe("Which camera or shot shows from each time on."),
  ...FILM_FIELDS,
};
export const SCENE_FIELDS: readonly string[] = Object.keys(SCENE);

/** Any other field is part of its look, which only a job can check. */
export const sceneSchema = z.looseObject(SCENE).meta({ title: "Backlot scene" });

/** `look` is the JSON Schema of each option that a scene may give, and `keyed` the names of those that may have keys. */
export function sceneJsonSchema(look: Record<string, object>, keyed: string[]): object {
  const settings = z.record(z.string(), z.unknown()).optional().describe("Settings of effects, as in the scene API.");
  const schema = z.toJSONSchema(strict({ ...SCENE, settings }).meta({ title: "Backlot scene" }));
  const withKeys = ({ description, ...option }: { description?: string }): object => (
    { description, anyOf: [option, { $ref: "#/$defs/ValueKeys" }] }
  );
  const options = Object.entries(look).map((
    [name, option],
  ) => [name, keyed.includes(name) ? withKeys(option) : option]);
  const ofCut = schema.$defs!.SceneCut;
  const cutLook = options.filter(([name]) => !OF_WHOLE_FILM.includes(name as string));
  ofCut.properties = { ...ofCut.properties, settings: schema.properties!.settings, ...Object.fromEntries(cutLook) };
  ofCut.additionalProperties = false;
  return { ...schema, properties: { ...schema.properties, ...Object.fromEntries(options) } };
}

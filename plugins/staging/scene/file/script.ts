// A scene as a loader hands it over: checked, and with the contents of its files in place of their names.
import type { Trajectory } from "../joints/trajectory.ts";
import type { Scattered } from "../scatter/fetch.ts";
import type { Rows } from "./arrays.ts";
import type { MeshObject, ModelObject, NodeEdit, Placement, SceneCut, SceneObject, ShapeObject } from "./schema.ts";
import type { Tally } from "./tally.ts";

export const COMPOSER = "scene";

/** Values by property. Pictures and presets are among them. */
export type Values = Record<string, unknown>;

type Fetched<Written, Fields> = Written extends unknown ? Omit<Written, keyof Fields> & Fields : never;

type Surface = { material?: Values; instances?: Partial<Record<keyof NonNullable<ShapeObject["instances"]>, Rows>> };
type MeshArrays = Partial<Record<"indices" | "normals" | "tangents" | "uvs" | "uvs1" | "colors", Rows>>;

export type FetchedEdit = Fetched<NodeEdit, { material?: Values }>;
export type FetchedShape = Fetched<ShapeObject, Surface>;
export type FetchedMesh = Fetched<MeshObject, Surface & MeshArrays & { positions: Rows; targets?: Rows[] }>;
/** `model` is an index among the composition's models. */
export type FetchedModel = Fetched<
  ModelObject,
  { model: number; trajectory?: Trajectory; set?: Values; nodes?: Record<string, FetchedEdit> }
>;

export type FetchedObject =
  | FetchedShape
  | FetchedMesh
  | FetchedModel
  | Scattered
  | Extract<SceneObject, { type: "light" | "camera" | "input" }>
  | Placement & { type: "group"; name?: string; objects?: FetchedObject[] };

export type ModelEdits = Pick<FetchedModel, "set" | "nodes" | "hide" | "only">;

export interface FetchedCut extends ModelEdits, Pick<SceneCut, "fade" | "through" | "variant"> {
  /** Its place in the file. */
  path: string;
  start: number;
  look: Values;
  objects: FetchedObject[];
}

export interface Script {
  objects: FetchedObject[];
  materials: Record<string, Values>;
  /** The options of a job that it gives, with its `duration` and what it says of a film. */
  look: Values;
  /** What building it takes, for a scene that holds it. */
  tally: Tally;
}

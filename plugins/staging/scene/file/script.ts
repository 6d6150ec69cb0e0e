// A scene as a loader hands it over: checked, and with the contents of its files in place of their names.
import type { Scattered } from "../scatter/fetch.ts";
import type { Rows } from "./arrays.ts";
import type { MeshObject, ModelObject, NodeEdit, Placement, SceneObject, ShapeObject } from "./schema.ts";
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
export type FetchedModel = Fetched<ModelObject, { model: number; set?: Values; nodes?: Record<string, FetchedEdit> }>;

export type FetchedObject =
  | FetchedShape
  | FetchedMesh
  | FetchedModel
  | Scattered
  | Extract<SceneObject, { type: "light" | "camera" | "input" }>
  | Placement & { type: "group"; name?: string; objects?: FetchedObject[] };

export interface Script {
  objects: FetchedObject[];
  materials: Record<string, Values>;
  duration?: number;
  /** The options of a job that it gives. */
  look: Values;
  /** What building it takes, for a scene that holds it. */
  tally: Tally;
}

// What is told of a model without drawing it.
import type { Vec3 } from "../base/math.ts";
import type { RenderMode } from "../data/material.ts";
import type { Lens, LightType } from "../data/view.ts";

/** A box's corners and sides, or null where there is nothing. */
export type Bounds = { min: Vec3; max: Vec3; size: Vec3 } | null;

/** One of a model's nodes, in the terms that a scene edits it by. */
export interface NodeInfo {
  /** It may be empty. */
  name: string;
  /** Edits know a node that has no name by this. */
  index: number;
  /** Around what it and the nodes below it show, in the model's coordinates. */
  bounds: Bounds;
  /** Relative to its parent. */
  position: Vec3;
  /** In degrees about X, Y and Z. */
  rotation: Vec3;
  /** Relative to its parent. */
  scale: Vec3;
  /** The names of those that it wears. */
  materials: string[];
  /** The weight of each morph target, by its name or else its index. */
  morphs: Record<string, number>;
  /** The nodes below it. */
  children: NodeInfo[];
}

/** What a model holds. Counts and bounds are of its scene at rest, with every copy of a mesh. */
export interface Info {
  /** Its file's name. */
  name: string;
  /** As its usual extension, such as `"glb"`. */
  format: string;
  /** How many are drawn. */
  triangles: number;
  /** How many are drawn. */
  lines: number;
  /** How many are drawn. */
  points: number;
  /** In the file's own axes and units; null if it has no extent, as a shader has none. */
  bounds: Bounds;
  /** The axis that points up in files of its kind. */
  up: "y" | "-y" | "z";
  /** The names of its nodes that draw something. */
  nodes: string[];
  /** Its top nodes, with all below them. */
  tree: NodeInfo[];
  /** With their values, whose colours are linear, and the name of the texture of each property that has one. */
  materials: {
    name: string;
    shader: string;
    mode: RenderMode;
    doubleSided: boolean;
    values: Record<string, number | number[]>;
    textures: Record<string, string>;
  }[];
  /** Those that its materials use and that could be read. */
  textures: { name: string; width: number; height: number }[];
  /** The names of its material variants. */
  variants: string[];
  /** Durations are in seconds. */
  animations: { name: string; duration: number }[];
  /** Its own cameras. */
  cameras: { name: string; type: Lens["type"] }[];
  /** Its own lights. */
  lights: { name: string; type: LightType }[];
  /** What is amiss with it, such as a texture that is missing. */
  warnings: string[];
}

// What loading leaves in the `extras` of a scatter's nodes, for a job to arrange them by.
import type { Texture } from "../../../../plugin.ts";
import type { Range } from "./ranges.ts";
import type { KindSettings, ScatterSettings } from "./schema.ts";

/**
 * A scatter's node has this as `extras.scatter`. Its children are one node for each kind, which holds a node for each
 * copy, and then the floor.
 */
export interface Plan
  extends Pick<ScatterSettings, "area" | "height" | "floor" | "floorMaterial" | "lights" | "camera" | "motion"> {
  /** The objects, then any distractors. */
  kinds: Kind[];
  /** The longest side of the middling object. Tolerances are parts of it. */
  unit: number;
  /** To pick from, for the objects, the distractors and the floor. */
  textures: Texture[][];
}

export interface Kind extends Pick<KindSettings, "orientation" | "material"> {
  count: Range;
}

/** A copy's node has this as `extras.copy`. Its origin is the middle of its model's box. */
export interface Copy {
  file: string;
  /** Of that box. */
  size: number[];
}

/** The names of the generators of the usual floors. */
export const FLOOR_PATTERNS: readonly string[] = ["planks", "tiles", "concrete", "terrazzo", "cloth"]
  .flatMap((kind) => [0, 1, 2].map((variant) => `floor/${kind}/${variant}`));

export const FLOOR_COLOR = [0.375, 0.375, 0.375, 1] as const;

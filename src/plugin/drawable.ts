// What a pass sees of the scene's meshes and materials. All of it lives on the render Worker.
import { Box } from "../base/box.ts";
import type { Matrix } from "../base/math.ts";
import type { Sampling } from "../data/image.ts";
import type { RenderMode } from "../data/material.ts";
import type { Topology } from "../data/mesh.ts";

/** A mesh's shape. It never changes, so what is worked out from it can be kept in a WeakMap. */
export interface Geometry {
  /** Fetches its triangles from the device, at rest. Points, lines and what shaders compute give none. */
  readTriangles(): { positions: Float32Array; indices: Uint16Array | Uint32Array } | undefined;
}

/** A drawable's triangles after its morphs, its skin and its shader's `displace`. */
export interface Shape {
  /** Eighteen floats each: position (3), normal (3), tangent (4), uv (2), uv1 (2) and colour (4). A normal or a
   * tangent that the mesh lacks is 0. */
  vertices: Float32Array;
  /** Three for each triangle, anticlockwise from its front unless its matrix mirrors it. */
  indices: Uint16Array | Uint32Array;
  /** From these positions to the world, for each of its instances, end to end. */
  matrices: Float64Array;
}

/** A material's values. */
export interface DrawableMaterial {
  /** Names it in messages. */
  readonly name: string;
  /** Whether its back faces are drawn. */
  readonly doubleSided: boolean;
  /** A property's numbers, or else its default. Colours are linear. */
  value(property: string): ArrayLike<number> | undefined;
  /** A texture property, if it is set. The handle is for `PassContext.texture`. */
  map(property: string): { handle: number; srgb: boolean; sampling: Sampling } | undefined;
}

/** One mesh of one node, as a pass sees it. */
export interface Drawable {
  /** The name of its material's shader. */
  readonly shader: string;
  /** Whether that is a surface shader, and not plain GLSL. */
  readonly surface: boolean;
  /** Its material's mode. */
  readonly mode: RenderMode;
  /** The keywords that its material defines, by choice or through its values. */
  readonly keywords: ReadonlySet<string>;
  /** The same object for all that share a material. */
  readonly material: DrawableMaterial;
  /** Whether a user's vertex code may move it outside its bounds. */
  readonly displaced: boolean;
  /** Whether its mesh has an `outline`: its triangles are then only a canvas for its shader, as a volume's box is. */
  readonly canvas: boolean;
  /** What its mesh is made of. Points and lines reach some pixels beyond their bounds. */
  readonly topology: Topology;
  /** Whether a skin or a morph has moved it from its mesh's shape. */
  readonly deformed: boolean;
  /** Whether its node casts shadows. */
  readonly castShadow: boolean;
  /** That of its first instance in the id pass. The others follow. */
  readonly id: number;
  /** Its node's world matrix. */
  readonly matrix: ArrayLike<number>;
  /** The world matrix of each of its instances, end to end, or else of its node. */
  readonly matrices: Float64Array;
  /** The linear RGBA of each of its instances, if they have colours. */
  readonly colors: Float32Array | undefined;
  /** The same object for all that share a mesh. */
  readonly mesh: Geometry;
  /** A box in the mesh's own space that holds it, before any skin. */
  readonly localBounds: Box;
  /** A world-space box that holds it, with all its instances. */
  readonly bounds: Box;
}

/**
 * The keyword of a material that makes its level, square mesh a floor which shows only the shadows that fall on it, as
 * dark as its `_Opacity`. Each technique draws those in its own way.
 */
export const SHADOW_CATCHER = "SHADOW_CATCHER";

/**
 * The keyword of a material that makes its level mesh a floor which shows only a reflection: as strong as its
 * `_Opacity`, and fading out towards its `_Height`. Each technique draws that in its own way.
 */
export const MIRROR_FLOOR = "MIRROR_FLOOR";

/** The box around some drawables: in the world, or after a matrix such as a view's. */
export function boundsOf(drawables: readonly Pick<Drawable, "bounds">[], matrix?: Matrix): Box {
  return drawables.reduce((box, { bounds }) => box.addBox(bounds, matrix), new Box());
}

/** Whether its material has the keyword `MIRROR_FLOOR`. */
export const mirrorsScene = ({ keywords }: Drawable): boolean => keywords.has(MIRROR_FLOOR);

/** Whether its material has the keyword `SHADOW_CATCHER`. */
export const catchesShadows = ({ keywords }: Drawable): boolean => keywords.has(SHADOW_CATCHER);

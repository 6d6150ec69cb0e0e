import type { Sampling } from "./image.ts";

/** The type of a shader's property, which decides the setter that a material accepts for it. */
export type PropertyType =
  | "float"
  | "int"
  | "vector"
  | "color"
  | "matrix"
  | "floatArray"
  | "intArray"
  | "vectorArray"
  | "matrixArray"
  | "texture"
  | "textureArray"
  | "buffer";

/** A shader's property, with every default filled in. */
export interface Property {
  /** Its type. */
  type: PropertyType;
  /** How many numbers make one value, or one element of an array. 3 marks a texture as a volume. */
  components: number;
  /** The most elements that an array may have, where that is known. */
  length?: number;
  /** The value until a material sets one. For a texture, the colour that is read in its place. */
  default?: readonly number[];
  /** For a texture: whether it holds sRGB colours, to be decoded when read, and not data such as normals. */
  srgb?: boolean;
  /** Defined in the shader while the property differs from its default. */
  keyword?: string;
  /** Whether drawing is an error until a material sets it. A string says how to, in that error. */
  required?: boolean | string;
  /** Whether the shader's source declares its uniform. A surface shader is given those that it does not. */
  declared?: boolean;
}

/**
 * A promise that a surface function takes no slopes, discards nothing, and reads only `position`, `toEye`, `pixel`, the
 * normals, `tangentFrame`, and its maps at `uv`.
 */
export interface Deferrable {
  /** The keywords under which that does not hold. */
  except: readonly string[];
  /** The keywords under which it calls `tangentFrame`. */
  tangents: readonly string[];
}

/** A shader's source and properties, as they travel to the render Worker. */
export interface ShaderData {
  /** Names it in messages and presets. */
  name: string;
  /** A surface function; a plain pair; a fragment shader that covers the picture; or one that writes buffers. */
  kind: "surface" | "plain" | "screen" | "compute" | "feedback";
  /** The outputs that a feedback shader keeps. */
  feedback?: readonly string[];
  /** The key in `files` of a plain vertex shader, or of a surface shader's `displace` function. */
  vertex?: string;
  /** The key in `files` of the fragment shader, the surface function, or the only stage. */
  fragment: string;
  /** The text of each file, with those that they include. */
  files: Record<string, string>;
  /** By name. */
  properties: Record<string, Property>;
  /** The keywords that a material may switch on. */
  keywords: readonly string[];
  /** Present if its surface function may run once per pixel, after the meshes are drawn. */
  deferrable?: Deferrable;
}

/** How a material treats alpha, with Unity's names. */
export const RENDER_MODES = ["Opaque", "Cutout", "Fade", "Transparent"] as const;

/**
 * `Opaque` ignores alpha. `Cutout` drops what is below `_Cutoff`. `Fade` blends the whole surface away. `Transparent`
 * blends its colour away but keeps reflections and emission.
 */
export type RenderMode = "Opaque" | "Cutout" | "Fade" | "Transparent";

/** The parts of a material that are not property values. */
export interface MaterialState {
  /** How it treats alpha. */
  mode: RenderMode;
  /** Whether back faces are drawn. */
  doubleSided: boolean;
  /** The keywords that are switched on. */
  keywords: readonly string[];
}

/** A texture property's value: one texture or the layers of an array, and how they are read. */
export interface TextureBinding<Texture> {
  /** Exactly one, unless the property is an array. */
  textures: readonly Texture[];
  /** How they are read. */
  sampling: Sampling;
}

export function isTextureProperty({ type }: Property): boolean {
  return type === "texture" || type === "textureArray";
}

/** The properties that place a texture on a surface are named after it, with these endings. */
export const PLACEMENT_SUFFIXES = { tilingOffset: "_ST", rotation: "_Rotation", uvSet: "_UV" } as const;

/** The tiling and offset that leave a texture where the mesh has it. */
export const UNTILED: readonly number[] = [1, 1, 0, 0];

/** Defined while two texture properties read the same texels, so that one read serves both. */
export function twinKeyword(name: string, twin: string): string {
  return `${name}_IS_${twin}`;
}

/** Uniforms that the renderer gives to plain and screen shaders, so that they are not properties needing a value. */
export const BUILT_IN_UNIFORMS = [
  "uModel",
  "uView",
  "uProjection",
  "uModelView",
  "uViewProjection",
  "uModelViewProjection",
  "uNormalMatrix",
  "uCameraPosition",
  "uResolution",
  "uTime",
  "uFrame",
  "uFrameRate",
] as const;

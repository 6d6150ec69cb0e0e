/** A decoded picture: RGBA with straight alpha, top row first. Floats are always linear light. */
export interface Pixels {
  /** In pixels. */
  width: number;
  /** In pixels. */
  height: number;
  /** Four values per pixel. */
  data: Uint8Array | Float32Array;
}

/** A picture of RGBA bytes that is decoded a few rows at a time. */
export interface PixelStrips {
  /** In pixels. */
  width: number;
  /** In pixels. */
  height: number;
  /** Decodes some rows, into an array that the loader takes over. */
  rows(top: number, count: number): Promise<Uint8Array>;
}

/** A volume: one value or four per voxel, with x running fastest, then y. Integers are read as 0 to 1. */
export interface Voxels {
  /** Along x. */
  width: number;
  /** Along y. */
  height: number;
  /** Along z. */
  depth: number;
  /** The values. Four to a voxel are RGBA, in bytes or floats. */
  data: Uint8Array | Uint16Array | Float32Array;
}

/** What a texture shows outside the range 0 to 1. */
export type Wrap = "repeat" | "clamp" | "mirror";

/** How a texture is read between its texels. */
export type Filter = "linear" | "nearest";

/** How a shader reads a texture. */
export interface Sampling {
  /** Along u; `"repeat"` by default. */
  wrapU: Wrap;
  /** Along v; `"repeat"` by default. */
  wrapV: Wrap;
  /** When texels are larger than pixels; `"linear"` by default. */
  magnify: Filter;
  /** When texels are smaller than pixels; `"linear"` by default, and always if it has mipmaps and magnifies so. */
  minify: Filter;
  /** Between mipmap levels; `"linear"` by default. */
  mipmaps: Filter | "none";
}

export const DEFAULT_SAMPLING: Sampling = {
  wrapU: "repeat",
  wrapV: "repeat",
  magnify: "linear",
  minify: "linear",
  mipmaps: "linear",
};

/** How a loader comes by a picture. A `generator` is registered by a plugin, and may work from another picture. */
export type ImageRecipe =
  | { file: string }
  | { name: string; bytes: Uint8Array }
  | { pixels: Pixels }
  | { generator: string; input?: ImageRecipe }
  | VideoRecipe;

/** One frame of a video. */
export interface VideoRecipe {
  /** The file. */
  video: string;
  /** Recipes with the same number share a decoder. */
  stream: number;
  /** In seconds from its first frame. */
  time: number;
  /** Whether it repeats past its end, or holds its last frame. */
  loop: boolean;
}

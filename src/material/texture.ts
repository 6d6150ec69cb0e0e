import { basename } from "node:path";
import { checkArgument } from "../base/errors.ts";
import { absolutePath } from "../base/files.ts";
import type { Size } from "../base/math.ts";
import { quote, shown } from "../base/names.ts";
import { Resource } from "../base/resource.ts";
import type { ImageRecipe, Pixels, Voxels } from "../data/image.ts";
import type { Lens } from "../data/view.ts";
import { copyOf } from "../data/transfer.ts";
import { listSequence, type MovingSource } from "./moving_texture.ts";

/**
 * A `Camera`. Scenes are built from materials, so materials know them only by their outline.
 * @internal
 */
export type CameraLike = { readonly name: string; readonly lens: Lens };

/**
 * A `Scene`.
 * @internal
 */
export type SceneLike = { readonly toneMapping: string; readonly exposure: number };

/** Where a texture's picture comes from. An `uploaded` one came with a model, and lives only on that renderer. */
export type TextureSource =
  | ImageRecipe
  | { voxels: Voxels }
  | { moving: MovingSource }
  | { camera: CameraLike; scene?: SceneLike; size: Size }
  | { uploaded: true };

/** A picture in memory, top row first. */
export interface PixelSource {
  /** In pixels. */
  width: number;
  /** In pixels. */
  height: number;
  /** Grey, grey and alpha, RGB or RGBA. Bytes are read as an image file's would be; floats are linear. */
  data: Uint8Array | Uint8ClampedArray | Float32Array;
}

export function checkSize(what: string, size: Size): void {
  const valid = Array.isArray(size) && size.length === 2 && size.every((side) => Number.isInteger(side) && side > 0);
  checkArgument(valid, `${what} takes a width and a height in whole pixels, not ${shown(size)}`);
}

/** The size of a picture as a user gives it, where one number is a square. */
export function pictureSize(given: Size | number): Size {
  const size: Size = typeof given === "number" ? [given, given] : given;
  checkSize("`size`", size);
  return size;
}

/** Copies pixels of one to four channels into four. */
export function copyAsRgba({ width, height, data }: PixelSource): Pixels {
  checkSize("a texture", [width, height]);
  const float = data instanceof Float32Array;
  const bytes = data instanceof Uint8Array || data instanceof Uint8ClampedArray;
  checkArgument(float || bytes, "a texture's data must be a Uint8Array or a Float32Array");
  const channels = data.length / (width * height);
  checkArgument(
    [1, 2, 3, 4].includes(channels),
    `${data.length} values are not 1 to 4 for each of ${width}x${height} pixels`,
  );
  const rgba = new (float ? Float32Array : Uint8Array)(4 * width * height);
  if (channels === 4) rgba.set(data);
  for (let from = 0, to = 0; channels < 4 && to < rgba.length; from += channels, to += 4) {
    for (let channel = 0; channel < 3; channel++) rgba[to + channel] = data[from + (channels === 3 ? channel : 0)];
    rgba[to + 3] = channels === 2 ? data[from + 1] : float ? 1 : 255;
  }
  return { width, height, data: rgba };
}

/**
 * A picture for materials to show. Whether it is read as colours or as data follows from the property that it is set on.
 *
 * ```ts
 * const checks = Texture.fromPixels({ width: 2, height: 2, data: Uint8Array.of(0, 255, 255, 0) });
 * ```
 */
export class Texture extends Resource {
  /** Names it in messages. */
  readonly name: string;
  #source: TextureSource;

  /** The static functions are the usual way to make one. */
  constructor(name: string, source: TextureSource) {
    super();
    this.name = name;
    this.#source = source;
  }

  /** Usable at once: a loader reads the file when a frame first shows it, and that frame waits for it. */
  static fromFile(path: string | URL): Texture {
    const file = absolutePath(path);
    return new Texture(basename(file), { file });
  }

  /** The same for a picture's file in memory, which must then stay as it is. */
  static fromBytes(bytes: Uint8Array, name = "picture"): Texture {
    checkArgument(bytes instanceof Uint8Array, "a picture's file comes in a Uint8Array");
    // A view would take all of its buffer to the loader.
    return new Texture(name, { name, bytes: bytes.length === bytes.buffer.byteLength ? bytes : copyOf(bytes) });
  }

  /** Shows the frame of a video that belongs to each rendered frame's time. It repeats unless `loop` is false. */
  static fromVideo(path: string | URL, { loop = true }: { loop?: boolean } = {}): Texture {
    const video = absolutePath(path);
    return new Texture(basename(video), { moving: { video, loop } });
  }

  /** Like `fromVideo`, for a list of image files or a name with `{frame}` in it. `fps` is 30 by default. */
  static fromSequence(
    files: string | readonly string[],
    { fps = 30, loop = true }: { fps?: number; loop?: boolean } = {},
  ): Texture {
    const paths = typeof files === "string" ? listSequence(files) : files.map(absolutePath);
    checkArgument(paths.length > 0 && fps > 0, "a sequence needs at least one file, and an fps above 0");
    return new Texture(basename(paths[0]), { moving: { files: paths, fps, loop } });
  }

  /** Copies the pixels. */
  static fromPixels(pixels: PixelSource, name = "pixels"): Texture {
    return new Texture(name, { pixels: copyAsRgba(pixels) });
  }

  /** Copies a volume, for a shader's `sampler3D`. */
  static fromVoxels({ width, height, depth, data }: Voxels, name = "voxels"): Texture {
    const typed = [Uint8Array, Uint16Array, Float32Array].some((type) => data instanceof type);
    const channels = data instanceof Uint16Array ? [1] : [1, 4];
    checkArgument(
      typed && channels.includes(data.length / (width * height * depth)),
      `a volume needs a typed array of ${width}x${height}x${depth} values, or four times as many bytes or floats`,
    );
    return new Texture(name, { voxels: { width, height, depth, data: copyOf(data) } });
  }

  /**
   * The picture that a camera takes, drawn anew for each frame that shows it. It looks at the scene being rendered
   * unless another is given. Within its own picture the texture is black.
   */
  static fromCamera(
    camera: CameraLike,
    { size = [1024, 1024], scene }: { size?: Size; scene?: SceneLike } = {},
  ): Texture {
    checkSize("`size`", size);
    return new Texture(`view of ${camera.name || "a camera"}`, { camera, scene, size: [...size] });
  }

  /** Where its picture comes from. */
  get source(): TextureSource {
    return this.#source;
  }

  /** Replaces the pixels of a texture made by `fromPixels`, for the frames asked for from now on. */
  update(pixels: PixelSource): void {
    checkArgument("pixels" in this.#source, `texture ${quote(this.name)} was not made from pixels`);
    this.#source = { pixels: copyAsRgba(pixels) };
  }
}

// What a plugin's `load` hook works with. All of it runs on a loader Worker.
import type { Archive, AssetData, AssetOptions, ModelBytes } from "../data/asset.ts";
import type { Limits } from "../data/limits.ts";
import type { Pixels, PixelStrips } from "../data/image.ts";

/** A file that lies within another, or that was converted from it. */
export interface NestedModel extends Omit<ModelBytes, "files"> {
  /** The other files that it may read. */
  files?: Archive;
}

/** How to look for a picture. */
export interface PictureSearch {
  /** Where to look, in place of the model's folder. */
  archive?: Archive;
  /** Gives undefined with no warning for one that is missing. */
  optional?: boolean;
}

/** What a format plugin has besides the file's bytes. */
export interface LoadContext {
  /** The file's name, without its folder. */
  readonly name: string;
  /** What the user asked for. */
  readonly options: Readonly<AssetOptions>;
  /** The limits in force. The loader checks the result against them; a parser may check sooner. */
  readonly limits: Readonly<Limits>;
  /**
   * Reads a file that the model names, relative to the model: the only way to do so. It keeps to the root folder, and
   * copes with percent-encoding, backslashes, the wrong case and another machine's absolute paths.
   * A missing file rejects with the code `NOT_FOUND`. With an `archive`, it reads from that instead.
   */
  read(uri: string, archive?: Archive): Promise<Uint8Array>;
  /**
   * Reads a picture's file, as the loader does for an image with a `uri`: at any of its paths, or else by its name
   * nearby, or else in another format. If it is missing, this rejects, or gives undefined where the user allows that.
   */
  picture(paths: string | readonly string[], search?: PictureSearch): Promise<Uint8Array | undefined>;
  /**
   * The files at or below a path, which is found as `read` finds it: sorted, without hidden ones, and each as a `uri`.
   * Resuming notices one that is added or removed.
   */
  list(uri: string): Promise<string[]>;
  /** Notes a file that the model names and that drawing does not need, so that no output replaces it. */
  mention(uri: string): void;
  /**
   * Hands a file to the plugin that reads its format: what an archive holds, or what a converter made. With `files`, it
   * reads from those alone; without, from wherever this one does. `keepAxes` says that this one has settled its axes.
   */
  parse(model: NestedModel, choices?: Pick<AssetOptions, "keepAxes">): Promise<AssetData>;
  /**
   * Reads a model that this one names, as `read` finds it. Its own files are relative to it, and within the same root
   * and limits. The user's choices among the parts of a file do not reach it: `choices` stands for them.
   */
  load(uri: string, choices?: Pick<AssetOptions, "scene" | "entry" | "keepAxes">): Promise<AssetData>;
  /** The extensions that `parse` reads, in lower case, such as `".obj"`. */
  readonly extensions: readonly string[];
  /** Decodes a picture whose pixels the parser must see, into a buffer of its own. It counts towards the limit on textures. */
  decode(name: string, bytes: Uint8Array, side?: number): Promise<Pixels>;
  /** Call it before allocating geometry whose size the file claims. It throws once the total passes the limit. */
  reserve(bytes: number): void;
  /** Tells the user of something that does not stop the load. */
  warn(message: string): void;
}

/** Turns a file into plain data. The loader takes over the arrays in the result, so make them afresh for each call. */
export type AssetParser = (bytes: Uint8Array, context: LoadContext) => AssetData | Promise<AssetData>;

/** What an image decoder has besides the file's bytes. */
export interface DecodeContext {
  /** False for a model's texture, whose orientation and colour profile must be ignored, as glTF says. */
  readonly standalone: boolean;
  /** If given, the picture may come halved any number of times, as long as its longer side stays this long. */
  readonly side?: number;
  /** Call it before decoding. It throws if the picture is too large for the device or for the limits. */
  reserve(width: number, height: number, bytesPerPixel: number): void;
  /**
   * Lends a copy of some bytes in memory that JavaScript does not own. A native library that reads its input on
   * another thread would otherwise crash the process when a script ends in the middle.
   */
  pinned<Result>(bytes: Uint8Array, use: (copy: Uint8Array) => Promise<Result>): Promise<Result>;
}

/** Reads one family of image files. */
export interface ImageDecoder {
  /** Whether the bytes are of its kind. Files are known by their content, since names often lie. */
  matches(bytes: Uint8Array): boolean;
  /** Decodes to RGBA. */
  decode(bytes: Uint8Array, context: DecodeContext): Pixels | Promise<Pixels>;
  /** Says that each picture has a buffer to itself, which may be freed as soon as it is on the device. */
  givesBuffers?: boolean;
  /** Offers a model's very large picture a few rows at a time. For any other it gives undefined, and reserves nothing. */
  strips?(bytes: Uint8Array, context: DecodeContext): Promise<PixelStrips | undefined>;
}

/** Computes a picture. Results are cached on disk by name, version and input. */
export interface ImageGenerator {
  /** Raise it whenever the result changes. */
  version: number;
  /** False for a table or an atlas, which needs none. */
  mipmaps?: boolean;
  /** Makes the picture, from another if the texture names one. */
  generate(input?: Pixels): Pixels | Promise<Pixels>;
}

/** An open video. Its calls never overlap. */
export interface VideoReader {
  /** The frame that is showing at a time in seconds. It is uploaded before the next call. */
  frameAt(time: number, loop: boolean): Promise<Pixels>;
  /** Stops its decoder. */
  close(): Promise<void>;
}

/** Opens a video file. `reserve` throws if its frames are too large. */
export type VideoOpener = (path: string, reserve: (width: number, height: number) => void) => Promise<VideoReader>;

/** Where a plugin registers what it can read. A later plugin takes precedence over an earlier one. */
export interface Assets {
  /**
   * Adds a model format, by file extension such as `".obj"`. `looksLike` knows a file whose name does not tell, which
   * then counts as having the first extension. `start` is how it begins, out of any gzip, with a character for each byte.
   */
  format(
    extensions: string | readonly string[],
    parse: AssetParser,
    looksLike?: (start: string, bytes: Uint8Array) => boolean,
  ): void;
  /**
   * Takes the files that `matches` knows by their content, whichever format has their extension. It must be quick, since
   * it sees every model or, with `extensions`, those that have one of these or none that any format has.
   */
  claim(
    matches: (bytes: Uint8Array, name: string) => boolean,
    parse: AssetParser,
    extensions?: string | readonly string[],
  ): void;
  /** Adds an image format, for textures and environments. */
  image(decoder: ImageDecoder): void;
  /** Sets what reads the files of `Texture.fromVideo`. */
  video(open: VideoOpener): void;
  /** Adds a source for `new Texture(name, { generator })`. */
  generator(name: string, generator: ImageGenerator): void;
}

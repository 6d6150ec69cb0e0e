// What a plugin's `output` hook works with. All of it runs on the readback Worker.
import type { OutputFormatInfo, OutputSettings, PixelFormat, Samples } from "../data/output.ts";

/** One pass of one frame, top row first. Colour has straight alpha. */
export interface Picture extends PixelFormat {
  /** In pixels. */
  width: number;
  /** In pixels. */
  height: number;
  /** Mapped device memory, to be read only. It is emptied once `write` has settled, so copy whatever must last. */
  data: Samples;
  /** Whether `data` is the bytes of the sink's `packing`, and not pixels. */
  packed?: boolean;
}

/** A conversion of 8-bit colour that a GPU does before the picture is read back. */
export interface Packing {
  /** How many bytes it makes of a picture. */
  bytes: number;
  /**
   * GLSL that defines `int packedByte(int index)`. It may call `ivec4 pixelAt(ivec2 place)`, which gives values from 0
   * to 255, counts from the top left corner, and repeats the picture's edge.
   */
  glsl: string;
}

/** Writes one file. */
export interface Sink {
  /** An offer. In software, and for a picture that is drawn in tiles, `write` still gets pixels. */
  readonly packing?: Packing;
  /** Takes the next frame. It is not called again until it has settled, and a slow one slows the renderer. */
  write(picture: Picture): void | Promise<void>;
  /** Completes the file after the last frame. */
  finish?(): void | Promise<void>;
  /** Lets go of everything, before the file is removed. A video's can come during `write` or `finish`, to end it. */
  abort?(): void | Promise<void>;
}

/** What a sink is opened with. */
export interface SinkContext extends OutputSettings {
  /** Tells the user of something that does not stop the output. */
  warn(message: string): void;
  /** Gives a folder for files that another program is to read. It goes with the sink, however that ends. */
  scratch(): Promise<string>;
}

/** Takes the next bytes of a file. They may be reused once it has settled. */
export type ByteWriter = (bytes: Uint8Array) => Promise<void>;

/** A file format. It has either `stream` or `open`. */
export interface OutputFormat extends OutputFormatInfo {
  /** For a format that is written from start to end. The bytes go to a file or to memory. */
  stream?(write: ByteWriter, context: SinkContext): Sink | Promise<Sink>;
  /** For a format that needs a real file. `path` is a draft with no telling extension. */
  open?(path: string, context: SinkContext): Sink | Promise<Sink>;
}

/** Where a plugin registers what it can write. A later plugin takes precedence over an earlier one. */
export interface Sinks {
  /** Adds a format, by file extension such as `".png"`. */
  format(extensions: string | readonly string[], format: OutputFormat): void;
}

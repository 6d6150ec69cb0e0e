// Plugins as plain data, for other threads.
import type { OutputFormatInfo } from "./output.ts";

/** A plugin as plain data: each thread imports the module and runs the hook that is its own. */
export interface Plugin {
  /** The module whose default export defines it. */
  readonly url: string;
  /** Passed to its definition on every thread. */
  readonly options: unknown;
}

/** What in a frame calls for a plugin's `render` hook. Any one is enough. */
export interface Triggers {
  /** Names in `scene.settings`. */
  settings?: readonly string[];
  /** Names of the shaders of the scene's materials. */
  shaders?: readonly string[];
  /** The techniques that it adds. */
  techniques?: readonly string[];
  /** The tone mappings that it adds. */
  toneMappings?: readonly string[];
  /** A light that casts shadows. */
  shadows?: boolean;
}

/** The names that a `load` hook registers. */
export interface Readable {
  extensions: string[];
  /** The extensions of other formats that it claims files of, or `true` if it may claim any. */
  claims: string[] | true | undefined;
  generators: string[];
  images: boolean;
  video: boolean;
}

/**
 * What a Worker knows of a plugin without importing it. Where the field for that Worker's hook is missing, it must
 * import the plugin at once.
 */
export interface Manifest {
  plugin: Plugin;
  /** Why its passes cannot be used: a plugin that it requires is left out. */
  unusable?: string;
  reads?: Readable;
  triggers?: Triggers;
  writes?: Record<string, OutputFormatInfo>;
}

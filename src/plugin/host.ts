// What a plugin's `setup` hook works with. All of it runs on the caller's thread.
import type { OutputDefinition } from "../data/output.ts";
import type { Size } from "../base/math.ts";
import type { Shader } from "../material/shader.ts";
import type { Texture } from "../material/texture.ts";
import type { Camera } from "../scene/camera.ts";
import type { Model, ModelRecipe } from "../scene/model.ts";
import type { Scene } from "../scene/scene.ts";

/** Something that `scene.background` and `--background` can name. */
export interface Background {
  /** A fragment shader alone. */
  shader: Shader;
  /** Whether it shows the scene's environment, whose panorama is then loaded. */
  showsEnvironment?: boolean;
}

/** A shader that is imported when a model first names it. Presets cannot name it. */
export interface LazyShader {
  /** The name of what `load` gives. */
  name: string;
  /** It is called once at most. */
  load(): Promise<Shader>;
}

/** A program or library that part of a plugin needs, for `backlot doctor`. */
export interface Requirement {
  /** What it is called. */
  name: string;
  /** Gives what was found, or throws what is missing and how to get it. */
  check(): Promise<string>;
}

/** What a composer has besides its data. */
export interface ComposeContext {
  /** One for each of the composition's `models`. They are disposed with the recipe. */
  models: readonly Model[];
  /** Those that presets may name. */
  shaders: readonly Shader[];
  /** Tells the user of something that does not stop the load. */
  warn(message: string): void;
}

/** Makes a model out of others, from what a format plugin left in an asset's `composition`. */
export type Composer = (data: unknown, context: ComposeContext) => ModelRecipe | Promise<ModelRecipe>;

/** How a scene is about to be drawn. */
export interface Viewing {
  /** What it is seen by. */
  camera: Camera;
  /** Of the picture. */
  size: Size;
  /** Sends a texture to the device, and gives what a pass's `texture` takes. Its values are left as they are stored. */
  handleOf(texture: Texture): number;
}

/** Where a plugin registers what users can name. A later plugin takes precedence over an earlier one. */
export interface Host {
  /** Lets presets and format plugins ask for a shader by its name. */
  shader(shader: Shader | LazyShader): void;
  /** Lets a format plugin's `composition` ask for it by this name. */
  composer(name: string, compose: Composer): void;
  /** Adds a picture that frames can give, and that any format which accepts its kind can hold. */
  output(name: string, output: OutputDefinition): void;
  /** Adds a background. */
  background(name: string, background: Background): void;
  /**
   * Lets `scene.settings` hold a name, which passes read from `view.settings`. Any other name is an error. With `derive`,
   * they read what that gives for each frame instead, which is how a pass learns of nodes.
   */
  setting(name: string, derive?: (scene: Scene, passes: readonly string[], viewing: Viewing) => unknown): void;
  /** Adds a line to `backlot doctor`. */
  requirement(requirement: Requirement): void;
}

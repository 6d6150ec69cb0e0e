// What a plugin's `render` hook works with. All of it runs on the render Worker.
import type { Box } from "../base/box.ts";
import type { Rgba } from "../base/color.ts";
import type { Size } from "../base/math.ts";
import type { Sampling } from "../data/image.ts";
import type { RenderMode } from "../data/material.ts";
import type { EnvironmentState, LightState, Viewpoint } from "../data/view.ts";
import type { GpuBuffer } from "../gpu/buffer.ts";
import type { GpuTexture, TextureDescriptor } from "../gpu/texture.ts";
import type { Shader } from "../material/shader.ts";

/** What a uniform or a storage block can be given. A bare texture is clamped and filtered linearly. */
export type UniformValue =
  | number
  | ArrayLike<number>
  | GpuTexture
  | { texture: GpuTexture; sampling: Partial<Sampling> }
  | GpuBuffer;

/** A value that differs from mesh to mesh. Drawables with the same mesh and material are drawn together, and share one. */
export type DrawableValue = (drawable: Drawable) => UniformValue;

/** A mesh's shape. It never changes, so what is worked out from it can be kept in a WeakMap. */
export interface Geometry {
  /** Fetches its triangles from the device, at rest. Points, lines and what shaders compute give none. */
  readTriangles(): { positions: Float32Array; indices: Uint16Array | Uint32Array } | undefined;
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
  /** Whether a user's vertex code may move it outside its bounds. */
  readonly displaced: boolean;
  /** Whether a skin or a morph has moved it from its mesh's shape. */
  readonly deformed: boolean;
  /** Whether its node casts shadows. */
  readonly castShadow: boolean;
  /** Its node's world matrix. */
  readonly matrix: ArrayLike<number>;
  /** The world matrix of each of its instances, end to end, or else of its node. */
  readonly matrices: Float64Array;
  /** The same object for all that share a mesh. */
  readonly mesh: Geometry;
  /** A box in the mesh's own space that holds it, before any skin. */
  readonly localBounds: Box;
  /** A world-space box that holds it, with all its instances. */
  readonly bounds: Box;
}

/** Which of the scene to draw, and what to write. */
export interface SceneSelection {
  /**
   * `"color"` is tone-mapped sRGB and `"light"` is linear, both premultiplied. `"shadow"` is depth alone. `"data"` is
   * view distance, normal and id, into three targets. `"raw"` is `s.color` just as it is left, unlit and unblended.
   */
  output: "color" | "light" | "shadow" | "data" | "raw";
  /**
   * Names a library that defines `void finishSurface(inout Surface s)`. It runs after each surface function and its cutoff,
   * and may change the result or discard it. Plain shaders are drawn without it.
   */
  finish?: string;
  /** Everything by default. */
  filter?(drawable: Drawable): boolean;
}

/** One drawing of the scene. */
export interface SceneDrawing extends SceneSelection {
  /** Where colour goes. */
  color?: GpuTexture | GpuTexture[];
  /** A depth target of the same size. One is borrowed if none is given. */
  depth?: GpuTexture;
  /** Which picture of array targets. */
  layer?: number;
  /** The view's own camera by default. */
  viewpoint?: Viewpoint;
  /** What colour starts as, premultiplied; transparent by default. `false` keeps colour and depth, and draws no background. */
  clear?: Rgba | false;
  /** For `"raw"`: sums every surface, hidden or not. By default the nearest is kept. */
  blend?: "add";
  /** Overrides for uniforms that are not the materials' own, such as `uExposure`. */
  values?: Record<string, UniformValue | DrawableValue>;
}

/** One camera's view of one scene in one frame. */
export interface View {
  /** The size of the picture. */
  readonly size: Size;
  /** The frame's time in seconds. */
  readonly time: number;
  /** The frame's number. */
  readonly frame: number;
  /** The camera. */
  readonly viewpoint: Viewpoint;
  /** The visible lights. */
  readonly lights: readonly LightState[];
  /** The surroundings, if any. */
  readonly environment?: EnvironmentState;
  /** What light is multiplied by. */
  readonly exposure: number;
  /** Linear, with straight alpha. */
  readonly backgroundColor: Rgba;
  /** Everything visible, whether or not the camera sees it. */
  readonly drawables: readonly Drawable[];
  /** Differs from every earlier value whenever a mesh, a material or the placing of one may have changed. */
  readonly revision: string;
  /** Whether this frame is drawn in linear light and tone-mapped last. */
  readonly linear: boolean;
  /** The names that drawing a selection reads, for a pass's `reads`. */
  inputs(selection: SceneSelection): string[];
}

/** What a pass draws with. Pictures here have their bottom row first, as GL's do. */
export interface PassContext {
  /** What is being drawn. */
  readonly view: View;
  /** A picture that the pass listed in `reads`. */
  read(name: string): GpuTexture;
  /** Gives a name that the pass listed in `writes` its value. A shader's uniform of that name then receives it. */
  write(name: string, value: UniformValue | DrawableValue): void;
  /** Borrows a texture until its last reader has run. It has the view's size and is `rgba16f` unless told otherwise. */
  target(descriptor?: Partial<TextureDescriptor>): GpuTexture;
  /** Covers a target with a fragment shader, which may take `in vec2 vUv`. */
  blit(shader: Shader, target: GpuTexture, values?: Record<string, UniformValue>, options?: BlitOptions): void;
  /** Draws the scene's meshes, and for `"color"` and `"light"` its background material. */
  drawScene(drawing: SceneDrawing): void;
  /** Waits for one of the environment's textures, whose top row is first. */
  texture(handle: number): Promise<GpuTexture>;
}

/** How a `blit` draws. */
export interface BlitOptions {
  /** Defined in the shader. */
  keywords?: readonly string[];
  /** How its result joins what the target holds; `"none"` by default. */
  blend?: "none" | "premultiplied" | "add";
}

/**
 * A step of a frame. It runs only if something that is asked for depends on what it writes, and after whatever writes
 * what it reads. Passes that read and write the same name are chained in the order of their adding.
 */
export interface Pass {
  /** Names it in messages and statistics. */
  name: string;
  /** `"color"`, `"light"`, `"depth"`, `"normal"`, `"id"`, or what another pass writes. */
  reads?: readonly string[] | ((view: View) => readonly string[]);
  /** Pictures, or the names of uniforms and storage blocks for the scene's shaders. */
  writes: readonly string[];
  /** Leaves it out of a view altogether. */
  when?(view: View): boolean;
  /** Defined in the scene's shaders whenever `when` holds. */
  keywords?: readonly string[] | ((view: View) => readonly string[]);
  /** Draws. */
  run(context: PassContext): void | Promise<void>;
}

/** Makes objects that last from frame to frame. */
export interface Gpu {
  /** Whether the device is a CPU. */
  readonly software: boolean;
  /** Makes an empty texture. */
  texture(descriptor: TextureDescriptor): GpuTexture;
  /** Makes an empty storage buffer. */
  buffer(): GpuBuffer;
}

/** Where a plugin registers what it draws. */
export interface Graph {
  /** The render Worker's device. */
  readonly gpu: Gpu;
  /** Adds a pass. */
  add(pass: Pass): void;
  /** Adds GLSL that any shader can take in with `#include <name>`. */
  include(name: string, glsl: string): void;
  /** Adds a choice for `scene.toneMapping`: GLSL that defines `vec3 toneMap(vec3 light)`, giving linear 0 to 1. */
  toneMapping(name: string, glsl: string): void;
}

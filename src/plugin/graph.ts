// What a plugin's `render` hook works with. All of it runs on the render Worker.
import type { Rgba } from "../base/color.ts";
import type { Size } from "../base/math.ts";
import type { Sampling } from "../data/image.ts";
import type { Topology } from "../data/mesh.ts";
import type { Region } from "../data/output.ts";
import type { EnvironmentState, LightState, Pose, Viewpoint } from "../data/view.ts";
import type { GpuBuffer } from "../gpu/buffer.ts";
import type { GpuTexture, TextureDescriptor } from "../gpu/texture.ts";
import type { Shader } from "../material/shader.ts";
import type { Drawable, Shape } from "./drawable.ts";

/** What a uniform or a storage block can be given. A bare texture is clamped and filtered linearly. */
export type UniformValue =
  | number
  | ArrayLike<number>
  | GpuTexture
  | { texture: GpuTexture; sampling: Partial<Sampling> }
  | GpuBuffer;

/** A value that differs from mesh to mesh. Drawables with the same mesh and material are drawn together, and share one. */
export type DrawableValue = (drawable: Drawable) => UniformValue;

/** Which of the scene to draw, and what to write. */
export interface SceneSelection {
  /**
   * `"color"` is tone-mapped sRGB and `"light"` is linear, both premultiplied. `"shadow"` is depth alone. `"data"` is
   * `passes`, each into its own target. `"raw"` is `s.color` just as it is left, unlit and unblended.
   */
  output: "color" | "light" | "shadow" | "data" | "raw";
  /** For `"data"`: up to eight outputs that have a `surface`. They are depth, normal and id by default. */
  passes?: readonly string[];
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
  /** Keeps the drawing, but not the clearing, to these pixels of the target, with `y` counted from the bottom. */
  region?: Region;
  /** What colour starts as, premultiplied; transparent by default. `false` keeps colour and depth, and draws no background. */
  clear?: Rgba | false;
  /** For `"raw"`: sums every surface, hidden or not. By default the nearest is kept. */
  blend?: "add";
  /** Overrides for uniforms that are not the materials' own, such as `uExposure`. */
  values?: Record<string, UniformValue | DrawableValue>;
}

/** The part of a picture that is drawn at once, with `y` counted from the bottom. */
export interface Tile extends Region {
  /** Its width and its height. */
  readonly size: Size;
  /** The camera, narrowed to it. */
  readonly viewpoint: Viewpoint;
}

/** One camera's view of one scene in one frame. */
export interface View {
  /** The size of the picture. */
  readonly size: Size;
  /** What `target()` and the pictures that a pass reads cover: the whole picture, unless that is drawn in tiles. */
  readonly tile: Tile;
  /** The frame's time in seconds. */
  readonly time: number;
  /** The frame's number. */
  readonly frame: number;
  /** Whether it is for a window, where a quick picture is better than a finished one. */
  readonly live: boolean;
  /** Present in a run with a `shutter`. A technique blurs motion by summing the poses of a frame. */
  readonly pose?: Pose;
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
  /** Tells its scene from the others that the renderer draws. */
  readonly scene: number;
  /** Differs from every earlier value whenever a mesh, a material or the placing of one may have changed. */
  readonly revision: string;
  /** Whether this frame is drawn in linear light and tone-mapped last. */
  readonly linear: boolean;
  /** The scene's `settings`, where each plugin keeps its own under its name. */
  readonly settings: Readonly<Record<string, unknown>>;
  /** The names that drawing a selection reads, for a pass's `reads`. */
  inputs(selection: SceneSelection): string[];
  /** Tells the user of something that does not stop the frame. */
  warn(message: string): void;
}

/** What a pass draws with. Pictures here have their bottom row first, as GL's do. */
export interface PassContext {
  /** What is being drawn. */
  readonly view: View;
  /** A picture that the pass listed in `reads`. */
  read(name: string): GpuTexture;
  /** Gives a name that the pass listed in `writes` its value. A shader's uniform of that name then receives it. */
  write(name: string, value: UniformValue | DrawableValue): void;
  /** Borrows a texture until its last reader has run. It has the size of `view.tile` and is `rgba16f` unless told otherwise. */
  target(descriptor?: Partial<TextureDescriptor>): GpuTexture;
  /** Covers a target with a fragment shader, which may take `in vec2 vUv`. */
  blit(shader: Shader, target: GpuTexture, values?: Record<string, UniformValue>, options?: BlitOptions): void;
  /** Draws the scene's meshes, and for `"color"` and `"light"` its background material. */
  drawScene(drawing: SceneDrawing): void;
  /** Borrows a target with the mean of the samples of one that has several. */
  resolve(sampled: GpuTexture): GpuTexture;
  /** Runs any drawing, waits for the device, and tells how many samples that reached: an occlusion query. */
  countSamples(draw: () => void): Promise<number>;
  /** Draws the pass's own vertices with a vertex and a fragment shader. */
  draw(shader: Shader, drawing: OwnDrawing): void;
  /**
   * Runs a compute shader in as many work groups as cover `invocations`. An `image2D` uniform takes a texture. With
   * `alone` it is sent to the device at once, so that a watchdog does not time it together with what follows.
   */
  dispatch(
    shader: Shader,
    invocations: readonly number[],
    values?: Record<string, UniformValue>,
    options?: ShaderChoice & { alone?: boolean },
  ): void;
  /** Makes a picture as the mean of several samples, or tile by tile. It waits for the device after each piece. */
  sum(pieces: Pieces, draw: (piece: Piece) => void | Promise<void>): Promise<GpuTexture>;
  /**
   * Says what part of a long frame is done, from 0 to 1. That is shown, and keeps time limits from running out. It rejects
   * once the frame is no longer wanted, so await it several times a second.
   */
  progress(part: number): Promise<void>;
  /** In a `live` view, has the window draw again though nothing has changed, so that the picture can be improved. */
  drawAgain(): void;
  /** Fetches a drawable's triangles as they are posed. Plain shaders, points and lines give none. */
  shapeOf(drawable: Drawable): Shape | undefined;
  /** Waits for a texture of the environment or of a material, whose top row is first. `srgb` is true by default. */
  texture(handle: number, srgb?: boolean): Promise<GpuTexture>;
}

/** Which variant of a shader to use. */
export interface ShaderChoice {
  /** Defined in the shader. */
  keywords?: readonly string[];
}

/** Vertices with no attributes: the shader finds them by `gl_VertexID`, and may use `uViewProjection` and its like. */
export interface OwnDrawing extends BlitOptions, Pick<SceneDrawing, "color" | "depth" | "viewpoint" | "clear"> {
  /** How many. */
  vertices: number;
  /** How often they are drawn; once by default. */
  instances?: number;
  /** What they make; triangles by default. Both sides are drawn. They write depth unless they are blended. */
  topology?: Topology;
  /** Uniforms and storage blocks. */
  values?: Record<string, UniformValue>;
}

/** How a picture is divided. */
export interface Pieces {
  /** How many to average in each pixel; 1 by default. */
  samples?: number;
  /** The most that is drawn at once; the whole picture by default. */
  tile?: Size;
}

/** One sample of one tile. */
export interface Piece {
  /** Where to draw it, premultiplied. It starts transparent, is `rgba32f`, and has the size of `region`. */
  readonly target: GpuTexture;
  /** The camera, narrowed to the tile and moved by `offset`. */
  readonly viewpoint: Viewpoint;
  /** Its pixels in the picture, with `y` counted from the bottom. */
  readonly region: Region;
  /** Counts from 0 in each tile. */
  readonly sample: number;
  /** From each pixel's centre to the sample, within half a pixel. */
  readonly offset: readonly [number, number];
}

/** How a `blit` draws. */
export interface BlitOptions extends ShaderChoice {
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
  /** An output, such as `"color"`, `"light"` or `"depth"`, or what another pass writes. */
  reads?: readonly string[] | ((view: View) => readonly string[]);
  /** Pictures, or the names of uniforms and storage blocks for the scene's shaders. */
  writes: readonly string[];
  /** Leaves it out of a view altogether. */
  when?(view: View): boolean;
  /** Defined in the scene's shaders whenever `when` holds. A function is asked for each material, given its keywords. */
  keywords?: readonly string[] | ((view: View, materialKeywords: ReadonlySet<string>) => readonly string[]);
  /**
   * Lets a large picture be drawn tile by tile: how many pixels to each side it reads of its pictures to write one.
   * A picture is drawn whole if any of its passes has neither this nor `once`.
   */
  reach?: number | ((view: View) => number | undefined);
  /** Has it run once for all tiles, as a shadow map does. What it reads of a large picture is a smaller one of the whole. */
  once?: boolean;
  /** About how many nanoseconds of a CPU its keywords add to lighting a pixel. It helps software choose how to shade. */
  shadingCost?: number;
  /** Draws. */
  run(context: PassContext): void | Promise<void>;
}

/**
 * A way of drawing the scene, which takes the place of the scene pass. It writes `"light"`, `"color"` or, if it lists
 * both, the one that `view.linear` calls for. It may write other outputs too; the rest are rasterised.
 */
export type Technique = Omit<Pass, "name" | "when" | "once">;

/** The colour picture, or the tile of it, as users receive it: in sRGB with straight alpha, and after any lens. */
export interface FinishedPicture {
  /** To be drawn into. */
  readonly texture: GpuTexture;
  /** Whether its bottom row is first. Usually the top one is. */
  readonly isBottomUp: boolean;
}

/** Draws over the finished picture, as a title does. It costs only the pixels that it covers, and reaches no other output. */
export type Finisher = (context: PassContext, picture: FinishedPicture) => void | Promise<void>;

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
  /** Adds a last step for the colour of every frame, but not of a camera's view that a material shows. */
  finish(finisher: Finisher): void;
  /** Adds a choice for `scene.technique` and `--engine`. One called `"raster"` replaces the default. */
  technique(name: string, technique: Technique): void;
  /** Adds GLSL that any shader can take in with `#include <name>`. */
  include(name: string, glsl: string): void;
  /** Adds a choice for `scene.toneMapping`: GLSL that defines `vec3 toneMap(vec3 light)`, giving linear 0 to 1. */
  toneMapping(name: string, glsl: string): void;
}

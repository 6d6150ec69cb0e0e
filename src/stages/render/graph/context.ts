// What a pass draws with while it runs.
import { gl } from "../../../../ffi/gl.ts";
import { linearToSrgb, premultiplied } from "../../../base/color.ts";
import type { MaterialRecord } from "../objects/material.ts";
import { BacklotError, checkArgument } from "../../../base/errors.ts";
import { mat3, type Size } from "../../../base/math.ts";
import { quote, suggest } from "../../../base/names.ts";
import type { Region } from "../../../data/output.ts";
import type { NormalSpace, Viewpoint } from "../../../data/view.ts";
import { countSamples, within } from "../../../gpu/framebuffer.ts";
import { GlTexture, type GpuTexture } from "../../../gpu/texture.ts";
import type { Program } from "../../../gpu/program.ts";
import type { Shader } from "../../../material/shader.ts";
import type { DrawableValue, PassContext, SceneDrawing, UniformValue } from "../../../plugin/graph.ts";
import { dispatch } from "../compute.ts";
import { buildDrawList } from "../drawing/batches.ts";
import type { Lookup, Values } from "../drawing/binder.ts";
import { RelativeCamera } from "../drawing/camera.ts";
import type { Painting } from "../drawing/painter.ts";
import { shapeOf } from "../drawing/shape.ts";
import type { ScenePart } from "../objects/scene.ts";
import type { TextureRecord } from "../objects/textures.ts";
import type { RenderState } from "../state.ts";
import type { Step } from "./plan.ts";
import { sum } from "./sum.ts";
import { narrowed, viewportFor } from "./tiles.ts";
import type { SceneView } from "./view.ts";

export type Value = UniformValue | DrawableValue;

const SHADER_KINDS = {
  screen: ["blits with", "a fragment shader alone"],
  plain: ["draws with", "a vertex and a fragment shader"],
  compute: ["dispatches", "a compute shader"],
};
const NO_SCREENS: MaterialRecord[] = [];
const NO_CORNER = [0, 0, 0, 0];
const NO_ZOOM = [1, 1, 0, 0];
const LARGEST_HALF_FLOAT = 65504;
const LARGEST_LIGHT = 1e30;

/** Programs remember the arrays that they were sent, so one that a pass may change later is copied. */
function frozen(value: Value): Value {
  if (typeof value === "function") return (drawable) => frozen(value(drawable)) as UniformValue;
  return Array.isArray(value) || ArrayBuffer.isView(value) ? Array.from(value as ArrayLike<number>) : value;
}

const isRegion = ({ x, y, width, height }: Region): boolean =>
  [x, y, width, height].every((pixels) => (pixels | 0) === pixels) && width >= 0 && height >= 0;

export function worldToNormalSpace(space: NormalSpace, { view }: Viewpoint): ArrayLike<number> {
  if (space === "world") return mat3.identity([]);
  return Array.from(mat3.fromMat4([], view), (value, i) => space === "opencv" && i % 3 > 0 ? -value : value);
}

/** One pass's run. Its functions are bound, so that a pass may destructure them. */
export class RunningPass implements PassContext {
  readonly written = new Map<string, Value>();
  readonly borrowed: GlTexture[] = [];
  readonly #state: RenderState;
  readonly #step: Step;
  readonly #inputs: Map<string, Value | undefined>;

  constructor(
    state: RenderState,
    readonly view: SceneView,
    step: Step,
    inputs: Map<string, Value | undefined>,
  ) {
    this.#state = state;
    this.#step = step;
    this.#inputs = inputs;
  }

  read: PassContext["read"] = (name) => {
    const value = this.#inputs.get(name);
    if (value instanceof GlTexture) return value;
    const writer = this.#step.inputs.get(name)?.pass.name;
    const problem = writer ? `pass ${quote(writer)} did not \`write\` as a picture` : "is not in its `reads`";
    throw new BacklotError(
      "PLUGIN_FAILED",
      `pass ${quote(this.#step.pass.name)} reads ${quote(name)}, which ${problem}`,
    );
  };

  write: PassContext["write"] = (name, value) => {
    const { name: pass, writes } = this.#step.pass;
    if (!writes.includes(name)) {
      throw new BacklotError(
        "PLUGIN_FAILED",
        `pass ${quote(pass)} writes ${quote(name)}, which is not in its \`writes\``,
      );
    }
    this.written.set(name, frozen(value));
  };

  target: PassContext["target"] = (descriptor = {}) => {
    const defaults = { label: this.#step.pass.name, size: this.view.tile.size, format: "rgba16f" } as const;
    this.borrowed.push(this.#state.targets.borrow({ ...defaults, ...descriptor }));
    return this.borrowed.at(-1)!;
  };

  texture: PassContext["texture"] = async (handle, srgb = true) => {
    const { store, forms } = this.#state;
    await store.arrival([handle]);
    return forms.get([store.get<TextureRecord>(handle)], { srgb, flipped: false, layered: false });
  };

  blit: PassContext["blit"] = (shader, target, values = {}, { keywords, blend = "none" } = {}) => {
    const program = this.#program(shader, "screen", values, keywords);
    this.#checkTarget(target, values);
    const size = this.#state.painter.aim({ colors: [target] });
    const lookup = this.lookup(this.view.tileCamera, size, target, values);
    this.#state.painter.cover(program, this.#valuesOf(shader, program, lookup), lookup, blend);
  };

  draw: PassContext["draw"] = (shader, drawing) => {
    const { values = {}, keywords, viewpoint = this.view.tile.viewpoint, clear = [0, 0, 0, 0] } = drawing;
    const program = this.#program(shader, "plain", values, keywords);
    const colors = [drawing.color ?? []].flat() as GlTexture[];
    for (const target of colors) this.#checkTarget(target, values);
    const size = this.#state.painter.aim({ colors, depth: drawing.depth as GlTexture | undefined }, clear || undefined);
    const lookup = this.lookup(new RelativeCamera(viewpoint), size, colors[0], values);
    this.#state.painter.drawOwn(program, this.#valuesOf(shader, program, lookup), lookup, drawing);
  };

  dispatch: PassContext["dispatch"] = (shader, invocations, values = {}, { keywords, alone } = {}) => {
    const program = this.#program(shader, "compute", values, keywords);
    const lookup = this.lookup(this.view.tileCamera, this.view.tile.size, undefined, values);
    this.#state.binder.bind(program, this.#valuesOf(shader, program, lookup), lookup);
    dispatch(program, invocations);
    if (alone) gl.glFlush();
  };

  sum: PassContext["sum"] = (pieces, draw) => {
    const { context, targets, painter } = this.#state;
    return sum(this, pieces, async (piece) => {
      const held = this.borrowed.length;
      painter.aim({ colors: [piece.target as GlTexture] }, [0, 0, 0, 0]);
      await draw(piece);
      // Each piece would otherwise keep its own depth target to the end of the pass.
      for (const texture of this.borrowed.splice(held)) targets.hold(texture, -1);
      await context.waitForFence(context.insertFence());
    });
  };

  progress: PassContext["progress"] = (part) => this.#state.progress.report(part);

  drawAgain: PassContext["drawAgain"] = () => {
    this.#state.progress.unfinished = true;
  };

  shapeOf: PassContext["shapeOf"] = (drawable) =>
    shapeOf(
      this.#state,
      this.view,
      drawable as ScenePart,
      (camera) => this.lookup(camera, this.view.size, undefined, {}),
    );

  /** Gives a picture of the view's `backdrop` over its background colour, if it has one. */
  drawBackdrop(output: "color" | "light"): GpuTexture | undefined {
    const { backdrop, backgroundColor } = this.view;
    if (!backdrop) return undefined;
    const color = this.target({ label: "backdrop" });
    const clear = premultiplied(backgroundColor, output === "color" ? linearToSrgb : undefined);
    this.drawScene({ output, color, clear, filter: () => false, values: { uExposure: 1 } }, [backdrop]);
    return color;
  }

  /** `covering` is drawn in place of the selection's own screens. */
  drawScene = (drawing: SceneDrawing, covering = drawing.clear === false ? NO_SCREENS : undefined): void => {
    const { view } = this;
    const { output, finish, layer, region, viewpoint = view.viewpoint, clear = [0, 0, 0, 0], values = {} } = drawing;
    const colors = [drawing.color ?? []].flat() as GlTexture[];
    const { parts, screens } = view.select(drawing);
    const { size, samples, layers } = colors[0]?.descriptor ?? {};
    const blend = output === "raw" ? drawing.blend : undefined;
    const needsDepth = size && parts.length > 0 && !blend;
    this.#check(clear || drawing.depth || !needsDepth, "draws the scene without clearing, so it must give a `depth`");
    this.#check(!region || isRegion(region), "must give a `region` as x, y, width and height in whole pixels");
    const depth = drawing.depth ?? (needsDepth ? this.target({ format: "depth", size, samples, layers }) : undefined);
    const camera = new RelativeCamera(viewpoint);
    const drawn = this.#state.painter.aim({ colors, depth: depth as GlTexture | undefined, layer }, clear || undefined);
    if (region && region.width * region.height === 0) return;
    const inTile = view.narrowed && viewpoint === view.viewpoint;
    const [picture, placing] = inTile ? this.#aimAtTile(drawn) : [drawn, { uTile: [0, 0, ...drawn] }];
    const seen = inTile ? view.tileCamera : camera;
    const painting: Painting = {
      camera,
      lookup: this.lookup(camera, picture, colors[0], { ...placing, ...values }),
      list: buildDrawList(
        parts,
        region ? new RelativeCamera(narrowed(seen.viewpoint, drawn, region)) : seen,
        (part) => view.program(drawing, part.material, part),
      ),
      screens: (covering ?? screens).map((material) => ({ material, program: view.program(drawing, material) })),
      hasDepth: depth !== undefined,
      blend,
      solidProgram: output === "color" || output === "light"
        ? (part) => view.program({ output: "solid", finish }, part.material, part)
        : undefined,
    };
    within(region, () => this.#state.painter.paint(painting));
  };

  resolve: PassContext["resolve"] = (sampled) => {
    const result = this.target({ ...sampled.descriptor, samples: undefined }) as GlTexture;
    this.#state.copier.copy(sampled as GlTexture, result);
    return result;
  };

  countSamples: PassContext["countSamples"] = (draw) => countSamples(this.#state.context, draw);

  /** A target may be a multiple of the tile's size. Gives the size of the picture at that scale, and what shaders are told. */
  #aimAtTile([width, height]: Size): [Size, Record<string, number[]>] {
    const { tile, size } = this.view;
    const across = width / tile.width;
    const up = height / tile.height;
    const x = Math.round(tile.x * across);
    const y = Math.round(tile.y * up);
    const picture: Size = [Math.round(size[0] * across), Math.round(size[1] * up)];
    const { viewport, zoom } = viewportFor(picture, { x, y, width, height }, this.#state.deviceSide);
    this.#state.painter.moveViewport(viewport);
    return [picture, { uTile: [x, y, width, height], uTileCorner: [x, y, 0, 0], uTileZoom: zoom }];
  }

  #check(condition: unknown, problem: string): asserts condition {
    checkArgument(condition, `pass ${quote(this.#step.pass.name)} ${problem}`);
  }

  #checkTarget(target: unknown, values: Record<string, UniformValue>): asserts target is GlTexture {
    this.#check(target instanceof GlTexture, "must draw into a texture, such as `target()` gives");
    this.#check(
      !Object.values(values).includes(target),
      "reads the texture that it draws into. Draw into a new `target()`.",
    );
  }

  /** One of the pass's own shaders, once it is sure that the values are for it. */
  #program(
    shader: Shader,
    kind: keyof typeof SHADER_KINDS,
    values: Record<string, UniformValue>,
    keywords: readonly string[] = [],
  ): Program {
    const [verb, needed] = SHADER_KINDS[kind];
    this.#check(shader.data.kind === kind, `${verb} ${quote(shader.name)}, which is not ${needed}`);
    const variants = this.#state.variantsOf(shader);
    const unknown = Object.keys(values).find((name) => !variants.words.has(name.replace(/\W.*/, "")));
    if (unknown !== undefined) {
      const hint = suggest(unknown, Object.keys(shader.data.properties));
      this.#check(false, `sets ${quote(unknown)}, which ${quote(shader.name)} does not have. ${hint}`);
    }
    return variants.program(keywords, this.view.request.toneMapping);
  }

  /** A pass's shader has defaults but no values of its own, so whatever else it reads must have been given. */
  #valuesOf({ name, data }: Shader, program: Program, lookup: Lookup): Values {
    const unset = program.samplers.find(({ name }) => lookup(name) === undefined);
    if (unset) this.#check(false, `gives no texture for ${quote(unset.name)} of ${program.label}`);
    const forgotten = program.numbers.find(({ name, initial }) =>
      lookup(name) === undefined && !data.properties[name]?.default && !Array.from(initial).some(Boolean)
    );
    if (forgotten) this.#check(false, `gives no value for ${quote(forgotten.name)} of ${program.label}`);
    return { name, shader: data };
  }

  lookup(
    camera: RelativeCamera,
    size: Size,
    target: GlTexture | undefined,
    values: Record<string, Value>,
  ): Lookup {
    const { time, frame, fps, normalSpace } = this.view.frameRequest;
    const { tile } = this.view;
    const given = Object.fromEntries(Object.entries(values).map(([name, value]) => [name, frozen(value)]));
    const common: Record<string, UniformValue> = Object.assign(camera.uniforms(size), {
      uCameraRelativeToPicture: this.view.camera.toClip,
      uTile: [tile.x, tile.y, tile.width, tile.height],
      uTileCorner: NO_CORNER,
      uTileZoom: NO_ZOOM,
      uTime: time,
      uFrame: frame,
      uFrameRate: fps,
      uExposure: this.view.exposure,
      uLightLimit: target?.descriptor.format === "rgba16f" ? LARGEST_HALF_FLOAT : LARGEST_LIGHT,
      uWorldToNormalSpace: worldToNormalSpace(normalSpace, camera.viewpoint),
    });
    return (name) => given[name] ?? this.#inputs.get(name) ?? common[name];
  }
}

// Runs the planned passes of one view, and is what they draw with.
import { BacklotError, checkArgument } from "../../../base/errors.ts";
import { mat3 } from "../../../base/math.ts";
import { quote, suggest } from "../../../base/names.ts";
import type { FrameRequest, NormalSpace, Viewpoint } from "../../../data/view.ts";
import { GlTexture } from "../../../gpu/texture.ts";
import type { Shader } from "../../../material/shader.ts";
import type { BlitOptions, DrawableValue, PassContext, SceneDrawing, UniformValue } from "../../../plugin/graph.ts";
import { buildDrawList } from "../drawing/batches.ts";
import type { Lookup } from "../drawing/binder.ts";
import { RelativeCamera } from "../drawing/camera.ts";
import type { TextureRecord } from "../objects/textures.ts";
import type { RenderState } from "../state.ts";
import type { Step } from "./plan.ts";
import type { SceneView } from "./view.ts";

type Value = UniformValue | DrawableValue;

const LARGEST_HALF_FLOAT = 65504;
const LARGEST_LIGHT = 1e30;

/** Programs remember the arrays that they were sent, so one that a pass may change later is copied. */
function frozen(value: Value): Value {
  if (typeof value === "function") return (drawable) => frozen(value(drawable)) as UniformValue;
  return Array.isArray(value) || ArrayBuffer.isView(value) ? Array.from(value as ArrayLike<number>) : value;
}

function worldToNormalSpace(space: NormalSpace, { view }: Viewpoint): ArrayLike<number> {
  if (space === "world") return mat3.identity([]);
  return Array.from(mat3.fromMat4([], view), (value, i) => space === "opencv" && i % 3 > 0 ? -value : value);
}

/** One pass's run. Its functions are bound, so that a pass may destructure them. */
class RunningPass implements PassContext {
  readonly written = new Map<string, Value>();
  readonly borrowed: GlTexture[] = [];
  readonly #state: RenderState;
  readonly #frame: FrameRequest;
  readonly #step: Step;
  readonly #inputs: Map<string, Value | undefined>;

  constructor(
    state: RenderState,
    readonly view: SceneView,
    frame: FrameRequest,
    step: Step,
    inputs: Map<string, Value | undefined>,
  ) {
    this.#state = state;
    this.#frame = frame;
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
    const defaults = { label: this.#step.pass.name, size: this.view.size, format: "rgba16f" } as const;
    this.borrowed.push(this.#state.targets.borrow({ ...defaults, ...descriptor }));
    return this.borrowed.at(-1)!;
  };

  texture: PassContext["texture"] = async (handle) => {
    const { store, forms } = this.#state;
    await store.arrival([handle]);
    return forms.get([store.get<TextureRecord>(handle)], { srgb: true, flipped: false, layered: false });
  };

  blit = (
    shader: Shader,
    target: unknown,
    values: Record<string, UniformValue> = {},
    options: BlitOptions = {},
  ): void => {
    const what = `pass ${quote(this.#step.pass.name)}`;
    checkArgument(
      shader.data.kind === "screen",
      `${what} blits with ${quote(shader.name)}, which is not a fragment shader alone`,
    );
    checkArgument(target instanceof GlTexture, `${what} must blit into a texture, such as \`target()\` gives`);
    checkArgument(
      !Object.values(values).includes(target),
      `${what} reads the texture that it draws into. Draw into a new \`target()\`.`,
    );
    const { painter } = this.#state;
    const variants = this.#state.variantsOf(shader);
    const unknown = Object.keys(values).find((name) => !variants.words.has(name.replace(/\W.*/, "")));
    if (unknown !== undefined) {
      const hint = suggest(unknown, Object.keys(shader.data.properties));
      checkArgument(false, `${what} sets ${quote(unknown)}, which ${quote(shader.name)} does not have. ${hint}`);
    }
    const program = variants.program(options.keywords ?? [], this.view.request.toneMapping);
    const unset = program.samplers.find(({ name }) => !(name in values) && !this.#inputs.has(name));
    checkArgument(!unset, `${what} gives no texture for ${quote(unset?.name)} of ${program.label}`);
    const size = painter.aim({ colors: [target] });
    const lookup = this.#lookup(new RelativeCamera(this.view.viewpoint), size, target, values);
    const forgotten = program.numbers.find(({ name, initial }) =>
      lookup(name) === undefined && !shader.data.properties[name]?.default && !Array.from(initial).some(Boolean)
    );
    if (forgotten) checkArgument(false, `${what} gives no value for ${quote(forgotten.name)} of ${program.label}`);
    painter.cover(program, { name: shader.name, shader: shader.data }, lookup, options.blend ?? "none");
  };

  drawScene = (drawing: SceneDrawing): void => {
    const { view } = this;
    const { output, finish, layer, viewpoint = view.viewpoint, clear = [0, 0, 0, 0], values = {} } = drawing;
    const colors = [drawing.color ?? []].flat() as GlTexture[];
    const { parts, screens } = view.select(drawing);
    const { size, samples, layers } = colors[0]?.descriptor ?? {};
    const blend = output === "raw" ? drawing.blend : undefined;
    const needsDepth = size && parts.length > 0 && !blend;
    checkArgument(
      clear || drawing.depth || !needsDepth,
      `pass ${quote(this.#step.pass.name)} draws the scene without clearing, so it must give a \`depth\``,
    );
    const depth = drawing.depth ?? (needsDepth ? this.target({ format: "depth", size, samples, layers }) : undefined);
    const camera = new RelativeCamera(viewpoint);
    const drawn = this.#state.painter.aim({ colors, depth: depth as GlTexture | undefined, layer }, clear || undefined);
    this.#state.painter.paint({
      camera,
      lookup: this.#lookup(camera, drawn, colors[0], values),
      list: buildDrawList(parts, camera, (part) => view.program(drawing, part.material, part)),
      screens: clear ? screens.map((material) => ({ material, program: view.program(drawing, material) })) : [],
      blend,
      solidProgram: output === "color" || output === "light"
        ? (part) => view.program({ output: "solid", finish }, part.material, part)
        : undefined,
    });
  };

  #lookup(
    camera: RelativeCamera,
    size: readonly [number, number],
    target: GlTexture | undefined,
    values: Record<string, Value>,
  ): Lookup {
    const { time, frame, fps, normalSpace } = this.#frame;
    const given = Object.fromEntries(Object.entries(values).map(([name, value]) => [name, frozen(value)]));
    const common: Record<string, UniformValue> = Object.assign(camera.uniforms(size), {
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

/** A borrowed texture goes back to the pool when its pass ends or, if it was written, after its last reader. */
export async function runSteps(state: RenderState, view: SceneView, frame: FrameRequest, steps: Step[]): Promise<void> {
  const { targets, context } = state;
  const results = new Map<Step, Map<string, Value>>();
  for (const step of steps) {
    const inputs = new Map([...step.inputs].map(([name, source]) => [name, results.get(source)!.get(name)]));
    const running = new RunningPass(state, view, frame, step, inputs);
    await step.pass.run(running);
    context.checkErrors(`pass ${quote(step.pass.name)}`);
    results.set(step, running.written);
    for (const [name, value] of running.written) {
      targets.hold(
        value,
        steps.filter(({ inputs }) => inputs.get(name) === step).length,
      );
    }
    for (const value of [...inputs.values(), ...running.borrowed]) targets.hold(value, -1);
  }
}

// Sets up one input: its scene, how many frames there are, and the pose and the camera of each.
import { resolve } from "node:path";
import { about, BacklotError } from "../base/errors.ts";
import type { Size } from "../base/math.ts";
import { quote } from "../base/names.ts";
import { randomStream } from "../base/random.ts";
import { catalogOf } from "../job/catalog.ts";
import { datasetsOf } from "../job/datasets.ts";
import type { CheckedJob } from "../job/job.ts";
import type { Task } from "../job/task.ts";
import type { Material } from "../material/material.ts";
import type { Texture } from "../material/texture.ts";
import type { Shot } from "../plugin/jobs.ts";
import { DEFAULT_DEPTH_SCALE } from "../renderer/frame.ts";
import type { LoadOptions } from "../renderer/load.ts";
import { uprightRotation } from "../data/space.ts";
import { DEFAULT_SIZE } from "../data/view.ts";
import { Camera } from "../scene/camera.ts";
import { reachOf } from "../scene/framing.ts";
import type { Model } from "../scene/model.ts";
import type { Part } from "../scene/node.ts";
import { Scene } from "../scene/scene.ts";
import { findSubject, type Subject } from "../scene/subject.ts";
import { cameraPath, lensFor, WIDEST_FOV } from "./cameras.ts";
import { depthScaleFor } from "./depth_scale.ts";
import type { Loader, Look } from "./look.ts";
import { textureSides } from "./texture_sides.ts";
import { type Run, Timeline } from "./timeline.ts";

/** A shot that plugins have dressed, and that can be drawn. */
export interface ReadyShot
  extends
    Pick<Shot, "scene" | "model" | "duration" | "shutter" | "notes" | "animation" | "warn" | "bounds">,
    Disposable {
  /** How many frames it has. */
  count: number;
  timeline: Timeline;
  /** Which of the file's axes is up. */
  up: Model["up"];
  depthScale: number;
  sizeOf(frame: number): Size;
  /** The files that its pictures depend on. */
  sources: string[];
  /** The longest side that its pictures can show of each texture that need not be whole. */
  textureSides(): Map<Texture, number>;
  /** Poses the scene for a frame, whatever frame came before, and gives its camera, which is the same object for all. */
  cameraFor(frame: number): Camera;
}

export interface ShotContext extends Required<Pick<LoadOptions, "onWarning">>, Pick<LoadOptions, "signal"> {
  loader: Loader;
  job: CheckedJob;
  task: Task;
}

export async function loadOptionsOf({ job, task }: Pick<ShotContext, "job" | "task">): Promise<LoadOptions> {
  const { root, scene, missingTextures, limit: limits } = job;
  const added = (await catalogOf(job)).features.map((feature) => feature.loadOptions?.(job));
  const resolution = task.set?.resolution ?? Math.max(...job.size ?? DEFAULT_SIZE);
  return Object.assign({ resolution, keepAxes: job.up !== undefined, scene, missingTextures }, ...added, {
    root,
    followLink: !task.found,
    limits,
  });
}

/** Its textures go on decoding while the shot is set up. */
export async function loadInput(context: ShotContext, textureSides?: LoadOptions["textureSides"]): Promise<Model> {
  const { loader, task, signal, onWarning } = context;
  return await loader.load(task.input, {
    ...await loadOptionsOf(context),
    signal,
    onWarning,
    textureSides,
    stream: true,
  });
}

/** A job that gives or writes coordinates means the file's own, unless it says otherwise. */
function upOf(model: Model, job: CheckedJob, { catalog }: Look): Model["up"] {
  const writesCoordinates = datasetsOf(job, catalog).length > 0 ||
    job.pass.some((pass) => catalog.outputs[pass]?.kind !== "color");
  return job.up ?? (job.eye || job.target || job.cameras || writesCoordinates ? "y" : model.up);
}

/** Gives the materials that the model is then drawn with. */
function applyModelOptions(model: Model, job: CheckedJob, look: Look): Material[] {
  model.rotation = uprightRotation(upOf(model, job, look));
  if (job.variant !== undefined) model.setVariant(job.variant);
  // A mesh with an outline is only a canvas for its own shader, as a volume's box is.
  const isCanvas = ({ mesh }: Part): boolean => mesh.data.outline !== undefined;
  const materials = new Set<Material>();
  for (const node of model.walk()) {
    if (look.material) {
      node.parts = node.parts.map((part) => isCanvas(part) ? part : { ...part, material: look.material! });
    }
    for (const part of node.parts) {
      materials.add(part.material);
      if (job.doubleSided && !isCanvas(part)) part.material.doubleSided = true;
    }
  }
  if (materials.size === 0) throw new BacklotError("INVALID_INPUT", "it has no mesh to draw");
  return [...materials];
}

async function setUp(context: ShotContext, model: Model, look: Look, run: Run): Promise<ReadyShot> {
  const { loader, job, task, signal, onWarning } = context;
  using stack = new DisposableStack();
  for (const warning of look.warnings) onWarning(warning);
  const { background, tonemap: toneMapping, exposure, engine: technique } = job;
  const scene = new Scene({ environment: null, background, toneMapping, exposure, technique });
  const sizeOf = (frame: number): Size => look.given?.sizes[Math.round(frame)] ?? job.size ?? DEFAULT_SIZE;
  const [size, seed, changes] = [sizeOf(0), task.seed ?? job.seed, [] as ((frame: number) => void)[]];
  const materials = applyModelOptions(scene.add(model), job, look);
  const timeline = new Timeline(model, job, run, look.given?.cameras.length);
  const subject = (): Subject => findSubject(shot.stage ? model : scene, timeline.poses());
  const sources = [...typeof task.input === "string" ? [resolve(task.input)] : [], ...model.files, ...look.sources];

  const shot: Shot = {
    ...{
      scene,
      model,
      materials,
      size,
      view: {},
      notes: {},
      animation: timeline.animation,
      cameras: look.given?.cameras,
    },
    eachFrame: (change) => void changes.push(change),
    random: (...keys) => randomStream([seed, task.name, ...keys]),
    bounds: () => subject().box,
    reach: (from) => reachOf(subject().points, from),
    use: (held) => stack.use(held),
    warn: (message) => onWarning(`${quote(model.name)}: ${message}`),
    async load(path) {
      const other = stack.use(await loader.load(path, { limits: job.limit, signal, onWarning }));
      sources.push(resolve(path), ...other.files);
      return other;
    },
  };
  for (const [index, feature] of look.catalog.features.entries()) {
    await feature.dress?.(shot, job, look.prepared[index]);
  }

  const count = timeline.count(shot.duration);
  if (job.range && job.range[0] >= count) {
    throw new BacklotError("INVALID_INPUT", `the range begins at frame ${job.range[0]}, and the last is ${count - 1}`);
  }
  const given = look.given?.cameras;
  const path = given ? (frame: number): Camera => given[frame] : cameraPath(
    shot,
    { ...job, seed, fov: job.lens === "fisheye" ? Math.min(job.fov, WIDEST_FOV) : job.fov },
    subject,
    count,
  );
  // One camera follows that of each frame, so that a run may jump between any.
  const camera = stack.adopt(new Camera(), (camera) => camera.remove());

  function cameraFor(frame: number): Camera {
    timeline.pose(timeline.timeOf(frame));
    // Between frames, only a turntable's camera is on its way to the next. Before the first, views come round again.
    const whole = Math.round(frame),
      nearest = whole < 0 && job.views ? (whole % job.views + job.views) % job.views : whole;
    for (const change of changes) change(nearest);
    const wanted = path(job.turntable ? frame : nearest);
    if (camera.parent !== wanted) wanted.add(camera);
    return Object.assign(camera, { lens: lensFor(job, wanted.lens, sizeOf(frame)) });
  }

  // The scale is of use only where a dataset records it. It is the same whichever passes this run writes.
  const viewpoints = job.views ?? (job.dataset?.length && !shot.camera && !shot.stage ? count : 0);
  const fitsDepth = job.depthScale === undefined && viewpoints > 0 && datasetsOf(job, look.catalog).length > 0;
  function fittedScale(): number {
    const { box, whole } = subject(), all = shot.stage ? findSubject(scene, timeline.poses()).whole : whole;
    return depthScaleFor(box, all, Array.from({ length: viewpoints }, (_, frame) => path(frame).worldPosition));
  }
  const depthScale = fitsDepth ? fittedScale() : job.depthScale ?? DEFAULT_DEPTH_SCALE;
  const kept = stack.move();
  return {
    ...{ scene, model, count, timeline, sources, up: upOf(model, job, look), depthScale, sizeOf, cameraFor },
    ...{
      duration: shot.duration,
      shutter: shot.shutter,
      notes: shot.notes,
      animation: shot.animation,
      warn: shot.warn,
      bounds: shot.bounds,
    },
    textureSides() {
      // With given cameras or an animation, any part may come close. An angle must be as it is in a set.
      const steady = !given && !shot.camera && !job.lens && !job.angle && (timeline.animation === null || count === 1);
      return steady ? textureSides(model, path(0), size, count > 1) : new Map();
    },
    [Symbol.dispose]: () => kept.dispose(),
  };
}

export function setUpShot(context: ShotContext, model: Model, look: Look, run: Run): Promise<ReadyShot> {
  return setUp(context, model, look, run).catch((error) =>
    Promise.reject(about(quote(model.name), error, "INVALID_INPUT"))
  );
}

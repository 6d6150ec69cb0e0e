// Sets up one take of an input: its scene, which the job's features dress, and the plan of its frames.
import { resolve } from "node:path";
import { BacklotError, checkArgument } from "../base/errors.ts";
import type { Vec3 } from "../base/math.ts";
import { quote } from "../base/names.ts";
import { randomStream } from "../base/random.ts";
import { type FramePlace, hasViews, viewCount } from "../data/frames.ts";
import { uprightRotation } from "../data/space.ts";
import { DEFAULT_SIZE } from "../data/view.ts";
import { datasetsOf } from "../job/datasets.ts";
import type { CheckedJob } from "../job/job.ts";
import type { Material } from "../material/material.ts";
import type { Texture } from "../material/texture.ts";
import { writerOf } from "../plugin/datasets.ts";
import type { JobFeature } from "../plugin/jobs.ts";
import type { Shot } from "../plugin/shot.ts";
import { middleOf } from "../scene/vertices.ts";
import { DEFAULT_DEPTH_SCALE } from "../renderer/frame.ts";
import { Camera } from "../scene/camera.ts";
import { reachOf } from "../scene/framing.ts";
import type { Model } from "../scene/model.ts";
import type { Node, Part } from "../scene/node.ts";
import { Scene } from "../scene/scene.ts";
import { findSubject, type Subject } from "../scene/subject.ts";
import { placeCameras } from "./cameras.ts";
import { depthScaleFor } from "./depth_scale.ts";
import { Direction } from "./direction.ts";
import { targetPointOf } from "./framing.ts";
import { dealsInCoordinates, type ShotContext } from "./input.ts";
import { lensFor } from "./lens.ts";
import type { Look } from "./look.ts";
import { nodeFinder } from "./nodes.ts";
import { Plan } from "./plan.ts";
import { textureSides } from "./texture_sides.ts";
import { Timeline, type Timing } from "./timeline.ts";

/** A take that plugins have dressed, and that can be drawn. */
export interface ReadyTake extends Disposable {
  shot: Shot;
  plan: Plan;
  /** Which of the file's axes is up. */
  up: Model["up"];
  depthScale: number;
  /** The files that its pictures depend on. */
  sources: string[];
  /** The longest side that its pictures can show of each texture that need not be whole. */
  textureSides(): Map<Texture, number>;
  /** Whether its cameras or its ground were fitted to where things are. */
  readonly isMeasured: boolean;
  /** Whether its pose depends on the time. */
  moves: boolean;
  /** Poses the scene for a frame, whatever frame came before, and gives its camera. `time` is the frame's by default. */
  cameraFor(frame: number, time?: number): Camera;
}

/** A job that gives or writes coordinates means the file's own, unless it says otherwise. */
function upOf(model: Model, job: CheckedJob, { catalog }: Look): Model["up"] {
  return job.up ?? (dealsInCoordinates(job, catalog) ? "y" : model.up);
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
  // A film may show its other variants too.
  for (const material of job.doubleSided && model.variants.length > 0 ? model.materials : []) {
    material.doubleSided = true;
  }
  return [...materials];
}

/** The scale is of use only where a dataset records it. It is the same whichever passes this run writes. */
function chooseDepthScale(shot: Shot, job: CheckedJob, { catalog }: Look, timeline: Timeline): number {
  if (job.depthScale !== undefined) return job.depthScale;
  const fitsEveryFrame = job.dataset?.length && !shot.camera && !shot.stage;
  const frames = hasViews(job.frameLayout) ? viewCount(job.frameLayout.views) : fitsEveryFrame ? shot.plan.count : 0;
  if (frames === 0 || datasetsOf(job, catalog).length === 0) return DEFAULT_DEPTH_SCALE;
  const { box, whole } = findSubject(shot.stage ? shot.model : shot.scene, timeline.poses());
  const all = shot.stage ? findSubject(shot.scene, timeline.poses()).whole : whole;
  const places = Array.from({ length: frames }, (_, frame) => shot.plan.at(frame).camera.worldPosition);
  return depthScaleFor(box, all, places);
}

export async function setUpTake(context: ShotContext, model: Model, look: Look, timing: Timing): Promise<ReadyTake> {
  const { loader, task, signal, onWarning } = context;
  const seeded = { ...context.job, seed: task.seed ?? context.job.seed };
  const direction = new Direction(seeded, model, look, timing.takes?.[timing.index].look);
  const job = direction.jobAt(context.job.time ?? 0);
  using stack = new DisposableStack();
  for (const warning of look.warnings) onWarning(warning);
  const { background, tonemap: toneMapping, exposure, engine: technique } = job;
  const scene = Object.assign(context.scene ?? new Scene(), {
    environment: null,
    background: background ?? "transparent",
    toneMapping,
    exposure,
    technique,
    settings: {},
  });
  for (const child of scene.children) child.remove();
  const materials = applyModelOptions(scene.add(model), job, look);
  if (materials.length === 0 && !context.scene) {
    const hint = model.description
      ? ". If it is the set for another model, give that as the input and this as `stage`."
      : "";
    throw new BacklotError("INVALID_INPUT", `it has no mesh to draw${hint}`);
  }
  const timeline = new Timeline(model, () => shot, job, timing);
  const find = nodeFinder(model, () => shot.stage);
  let isMeasured = false;
  function subject(poses = timeline.poses()): Subject {
    isMeasured = true;
    return findSubject(shot.stage ? model : scene, poses);
  }
  /** A camera need hold only what happens in its own take. */
  function framed(): Subject {
    const { target } = job;
    const poses = timeline.poses("take");
    const whole = subject(poses);
    if (typeof target !== "string") return whole;
    const part = findSubject(find(model, target), poses);
    if (part.box.isEmpty) throw new BacklotError("INVALID_INPUT", `the target ${quote(target)} draws nothing`);
    return { ...part, angles: whole.angles };
  }
  const focused = new Map<string, Node[]>();
  function focusOn(name: string): Vec3 {
    return middleOf(focused.getOrInsertComputed(name, () => find(scene, name)));
  }
  const sources = [...typeof task.input === "string" ? [resolve(task.input)] : [], ...model.files, ...look.sources];
  const changes: ((frame: number, place: FramePlace) => void)[] = [];
  let planned: Plan | undefined = undefined;
  let focus: Vec3 | undefined;

  const shot: Shot = {
    name: task.name,
    run: timing.run,
    scene,
    model,
    materials,
    size: job.size ?? DEFAULT_SIZE,
    view: {},
    notes: {},
    frameNotes: {},
    animation: timeline.animation,
    duration: direction.duration,
    get seconds(): number | undefined {
      return timeline.seconds;
    },
    take: timeline.take,
    get plan(): Plan {
      checkArgument(planned, '`shot.plan` can be read from the phase "finish" on');
      return planned;
    },
    eachFrame(change) {
      changes.push(change);
    },
    eachPose(change) {
      timeline.eachPose((time) => change(time, direction.isKeyed ? direction.jobAt(time) : job));
    },
    random: (...keys) => randomStream([job.seed, task.name, ...keys]),
    bounds: () => subject().box,
    focus(given) {
      if (typeof given === "number") return given;
      if (given !== undefined) return focusOn(given);
      return focus ??= targetPointOf(job) ?? (shot.stage || job.target ? framed().box.center : undefined);
    },
    find: (pattern) => find(scene, pattern),
    reach: (from) => reachOf(subject().points, from),
    use: (held) => stack.use(held),
    warn: (message) => onWarning(`${quote(model.name)}: ${message}`),
    async load(path) {
      const other = stack.use(await loader.load(path as string, { limits: job.limit, signal, onWarning }));
      sources.push(...typeof path === "string" ? [resolve(path)] : [], ...other.files);
      return other;
    },
  };
  // A plugin may copy the shot before there is a plan.
  Object.defineProperty(shot, "plan", { enumerable: false });

  async function dress(features: JobFeature[]): Promise<void> {
    for (const feature of features) {
      await feature.dress?.(shot, job, look.prepared.get(feature));
      feature.update?.(shot, job);
    }
  }
  function pose(time: number): void {
    timeline.pose(time);
    // A node that is in focus may have moved.
    if (direction.isKeyed || focused.size > 0) direction.update(shot, time);
  }
  await dress(look.catalog.features.filter(({ phase }) => phase !== "finish"));
  const path = await placeCameras(shot, job, look, { framed, whole: () => subject(timeline.poses("take")) });
  const moments = shot.times?.length ?? path.moments ?? timeline.moments();
  const plan = planned = new Plan(job.frameLayout, timeline, path, moments, shot);
  if (job.range && job.range[0] >= plan.count) {
    const problem = `the range begins at frame ${job.range[0]}, and the last is ${plan.count - 1}`;
    throw new BacklotError("INVALID_INPUT", problem);
  }
  await dress(look.catalog.features.filter(({ phase }) => phase === "finish"));
  for (const dataset of datasetsOf(job, look.catalog)) (await writerOf(dataset)).dress?.(shot, job);
  Object.assign(scene.settings, direction.settingsAt(job.time ?? 0));

  // It has the job's lens, and leaves the rig's camera as it is.
  const follower = stack.adopt(new Camera(), (camera) => camera.remove());

  function cameraFor(frame: number, given: number = plan.timeOf(frame)): Camera {
    const time = timeline.withinTake(given);
    pose(time);
    const place = { ...plan.placeOf(frame), time };
    for (const change of changes) change(place.frame, place);
    const camera = path.camera(place);
    const size = plan.sizeOf(frame);
    if (follower.parent !== camera) camera.add(follower);
    return Object.assign(follower, { lens: lensFor(job, camera.lens, size) });
  }

  const depthScale = chooseDepthScale(shot, job, look, timeline);
  const kept = stack.move();
  return {
    shot,
    plan,
    sources,
    up: upOf(model, job, look),
    depthScale,
    get isMeasured(): boolean {
      return isMeasured;
    },
    moves: timeline.hasAnimation,
    cameraFor,
    textureSides() {
      // In an animation, any part may come close.
      const isSteady = path.isSteady && !job.lens && (!timeline.hasAnimation || plan.count === 1);
      if (!isSteady) return new Map();
      timeline.pose(plan.timeOf(0));
      return textureSides(model, plan.at(0).camera, shot.size, plan.count > 1);
    },
    [Symbol.dispose]: () => kept.dispose(),
  };
}

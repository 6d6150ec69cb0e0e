// Sets the scene for one input: the model, its surroundings, how many frames there are and what each shows.
import { groundShadow, REACH } from "../../plugins/effects/ground_shadow/ground.ts";
import { volumeMaterials } from "../../plugins/formats/volume/style.ts";
import { BacklotError } from "../base/errors.ts";
import type { Size } from "../base/math.ts";
import { DEFAULT_FPS, type Moment } from "../renderer/frame.ts";
import { DEFAULT_SIZE } from "../renderer/start.ts";
import type { Camera } from "../scene/camera.ts";
import { boundsOf, type Points } from "../scene/framing.ts";
import type { Model } from "../scene/model.ts";
import type { Node } from "../scene/node.ts";
import { Scene } from "../scene/scene.ts";
import { forEachVertex } from "../scene/vertices.ts";
import { type CameraPath, spreadViews, stillCamera, turntable } from "./cameras.ts";
import type { Job } from "../job/job.ts";
import { dress, type Look } from "./look.ts";

export interface Shot extends Disposable {
  scene: Scene;
  /** How many frames the whole shot has. */
  count: number;
  size: Size;
  /** The time in seconds that a frame's pose is taken from. */
  timeOf(frame: number): number;
  /** Poses the scene for a frame, whatever frame came before, and gives its camera. */
  stage(moment: Moment): Camera;
}

/** The part of a ground shadow's reach in which it is still dark enough that cutting it off would show. */
const VISIBLE_SHADOW = 0.75;
const TURNTABLE_FRAMES = 120;
const SHADER_SECONDS = 5;
/** A longer run is framed by this many poses, spread over it. */
const MOST_POSES = 600;
/** Where a single slice of a volume is seen from. */
const FACE_ON: Record<string, Partial<Job>> = {
  axial: { azimuth: 180, elevation: 90 },
  coronal: { azimuth: 0, elevation: 0 },
  sagittal: { azimuth: 90, elevation: 0 },
};

/** The points, and the part of the ground that their shadow darkens. */
function withShadow(points: Points, { position: [, level], scale: [side] }: Node): Points {
  const reach = VISIBLE_SHADOW * REACH * side;
  const offsets = [0, 1, 2, 3, 4, 5].map((
    step,
  ) => [reach * Math.cos(step * Math.PI / 3), reach * Math.sin(step * Math.PI / 3)]);
  return (visit) =>
    points((x, y, z) => {
      visit(x, y, z);
      visit(x, level, z);
      // What is high above the ground darkens little beside itself.
      if (y - level < 3 * reach) { for (const [alongX, alongZ] of offsets) visit(x + alongX, level, z + alongZ); }
    });
}

/** `run` says whether the output takes many frames. */
function timeline(
  model: Model,
  job: Job,
  look: Look,
  run: "video" | "sequence" | undefined,
): { animation: number | string | null; count: number } {
  const { fps = DEFAULT_FPS } = job;
  const cameraFrames = job.views ?? look.cameras?.length ??
    (job.turntable ? job.frames ?? TURNTABLE_FRAMES : undefined);
  // A time, or a run in which nothing else moves, means the first animation.
  const implied = job.time !== undefined || (run && cameraFrames === undefined);
  const animation = job.animation ?? (implied && model.clips.length > 0 ? 0 : null);
  const count = cameraFrames ?? job.frames ?? (run ? undefined : 1);
  if (count !== undefined) return { animation, count };
  if (animation !== null) return { animation, count: Math.max(1, Math.round(model.clip(animation).duration * fps)) };
  const shaded = model.walk().some(({ material }) => material?.shader.data.kind === "screen");
  if (shaded || run === "sequence") return { animation, count: shaded ? Math.round(SHADER_SECONDS * fps) : 1 };
  throw new BacklotError("INVALID_INPUT", "it has no animation to make a video of. Add --turntable, or --frames N.");
}

function cameraPath(model: Model, job: Job, look: Look, points: Points, aspect: number, count: number): CameraPath {
  if (look.cameras) return (frame) => look.cameras![frame];
  if (job.views) return spreadViews(job, points, aspect, count);
  if (job.turntable) return turntable(job, points, aspect, count);
  const planes = typeof job.slice === "object" ? Object.keys(job.slice) : [job.slice];
  const faceOn = planes.length === 1 && volumeMaterials(model).length > 0 ? FACE_ON[planes[0]!] : undefined;
  const camera = job.camera === undefined
    ? stillCamera({ ...faceOn && { ...faceOn, orthographic: true }, ...job }, points, aspect)
    : model.camera(job.camera);
  return () => camera;
}

export function setShot(
  model: Model,
  job: Job,
  look: Look,
  run: "video" | "sequence" | undefined,
): Shot {
  const size = job.size ?? look.size ?? DEFAULT_SIZE;
  const background = job.background === "env" ? "environment" : job.background;
  const scene = new Scene({
    environment: look.environment,
    background,
    toneMapping: job.tonemap,
    exposure: job.exposure,
  });
  dress(scene.add(model), job, look);
  if (!model.walk().some(({ parts }) => parts.length > 0)) {
    throw new BacklotError("INVALID_INPUT", "it has no mesh to draw");
  }

  const { animation, count } = timeline(model, job, look, run);
  const { time = 0, fps = DEFAULT_FPS } = job;
  if (job.range && job.range[0] >= count) {
    throw new BacklotError("INVALID_INPUT", `the range begins at frame ${job.range[0]}, and the last is ${count - 1}`);
  }
  // Views are of one moment, and so is a turntable with a time alone; in any other run, time passes.
  const posedOnly = job.turntable && job.animation === undefined && animation !== null;
  const frozen = job.views !== undefined || look.cameras !== undefined || posedOnly;
  const timeOf = (frame: number): number => time + (frozen ? 0 : frame / fps);
  const pose = (frame: number): unknown => model.pose(animation, timeOf(frame));
  const poses = animation !== null && !frozen ? Math.min(count, MOST_POSES) : 1;
  let points: Points = (visit) => {
    for (let index = 0; index < poses; index++) {
      pose(Math.round(index * (count - 1) / Math.max(1, poses - 1)));
      forEachVertex(model, visit);
    }
  };
  const ground = job.shadow ? scene.add(groundShadow(boundsOf(points))) : undefined;
  if (ground) points = withShadow(points, ground);
  const path = cameraPath(model, job, look, points, size[0] / size[1], count);
  return {
    scene,
    count,
    size,
    timeOf,
    stage({ frame }) {
      pose(frame);
      return path(frame);
    },
    [Symbol.dispose]() {
      ground?.mesh?.dispose();
      ground?.material?.dispose();
    },
  };
}

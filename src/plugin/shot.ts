// What a job's features dress. It lives on the caller's thread.
import type { Box } from "../base/box.ts";
import type { Size, Vec3 } from "../base/math.ts";
import type { SceneLook } from "../data/description.ts";
import type { FramePlace } from "../data/frames.ts";
import type { SoundTrack } from "../data/output.ts";
import type { Texture } from "../material/texture.ts";
import type { JobValues } from "./options.ts";
import type { Material } from "../material/material.ts";
import type { Camera, FramingOptions } from "../scene/camera.ts";
import type { InMemory } from "../data/bytes.ts";
import type { Model } from "../scene/model.ts";
import type { Node } from "../scene/node.ts";
import type { Scene } from "../scene/scene.ts";

/** One frame of a plan. */
export interface PlannedFrame extends FramePlace {
  /** As its rig placed it, before the job's `lens` and `distortion`. It is good until the next frame is asked for. */
  camera: Camera;
  /** Of its picture. */
  size: Size;
}

/** A shot's frames, once its cameras are placed. */
export interface FramePlan {
  /** How many frames it has, whichever of them this run draws. */
  readonly count: number;
  /** Whether the user placed the cameras. */
  readonly isGiven: boolean;
  /** The times of the first moment and the last, if an animation plays between them. */
  readonly span: readonly [number, number] | undefined;
  /** Tells of a frame, and leaves the scene as it is. */
  at(frame: number): PlannedFrame;
}

/** A level square under the subject. */
export interface Ground {
  /** In the world. */
  center: Vec3;
  /** Its length along X and along Z. */
  side: number;
}

/** What the output can hold: one moment, a numbered sequence, or a video. */
export type Run = "still" | "sequence" | "video";

/** A stretch of a film between two cuts. Each is dressed apart, with a scene and a copy of the model of its own. */
export interface Take {
  /** Names it in messages. */
  name?: string;
  /** In seconds. The first one lasts from whenever the film begins. */
  start: number;
  /** For this many seconds from its start, the take before it is drawn too, into `shot.outgoing`. */
  overlap?: number;
  /** The options that it gives, over those of the scenes. */
  look?: SceneLook;
}

/** One input as a job shows it: a scene, and a camera for each frame. */
export interface Shot {
  /** What `{name}` stands for in the output. */
  readonly name: string;
  /** What its frames are written as. */
  readonly run: Run;
  /** It holds the model. */
  readonly scene: Scene;
  /** The input, upright and with the job's variant and material. */
  readonly model: Model;
  /** The materials that it is drawn with. */
  readonly materials: readonly Material[];
  /** Of the picture, or of the first where they differ. */
  size: Size;
  /** Which of the model's animations poses it, if any. */
  readonly animation: number | string | null;
  /** Its frames. It can be read from the phase `"finish"` on. */
  readonly plan: FramePlan;
  /** Set it to the seconds that a video should last, where something other than an animation moves. */
  duration?: number;
  /** How long the whole film lasts, if anything says, even where this run draws a still of it. */
  readonly seconds: number | undefined;
  /** Which take it is, and the seconds between which it shows. The last has no end. */
  readonly take: { index: number; start: number; end?: number };
  /** The picture of the take before, in a frame that both show in. Blending it in is left to the plugin. */
  outgoing?: Texture;
  /** Set it to draw a moment at each of these seconds, in place of the film's own. */
  times?: readonly number[];
  /** Set it to what a video is to sound like. A format without sound then refuses it. */
  sound?: readonly SoundTrack[];
  /** Set it to the part of a frame's time for which the shutter is open, if the technique blurs motion. */
  shutter?: number;
  /** Set it where the scene has no end. A PNG of depth then has 0 for what it cannot hold, unless the job says not. */
  depthClip?: boolean;
  /** Set it where `eachPose` moves things by itself, so that time passes and cameras hold the whole motion. */
  isAnimated?: boolean;
  /**
   * Set it where some moments are scenes of their own, to what numbers those. Whatever is random differs between
   * episodes and not within one, and flow stays in its own.
   */
  episode?(moment: number): number;
  /**
   * Set these to steer the automatic camera of a still, or to have it hold further `points`. The job comes first, but
   * for `fov`, which is that of a lens that a rig will put on every camera.
   */
  view: Omit<FramingOptions, "aspect"> & { points?: readonly Vec3[] };
  /** Set it to what surrounds the input. The camera then frames the input alone, and `camera` names one of the stage's. */
  stage?: Model;
  /** Set it to where the phase `"ground"` is to lay its shadow, or to null if the scene has a floor of its own. */
  ground?: Ground | null;
  /** Set it to take the automatic camera's place. The job's `camera`, `cameras`, `eye` and `angle` come first. */
  camera?(frame: number, place: FramePlace): Camera;
  /** JSON that datasets record, under names of the plugins' own, such as how the model was scaled. */
  readonly notes: Record<string, unknown>;
  /** The same for each frame. Each is called while the scene is posed, and only if a dataset wants it. */
  readonly frameNotes: Record<string, () => unknown>;
  /** Has the scene changed for each frame, after the model is posed. Frames come in any order, and some come twice. */
  eachFrame(change: (frame: number, place: FramePlace) => void): void;
  /** Has things moved after each pose, those that cameras are fitted to as well. `job` has its keyed options at that time. */
  eachPose(change: (time: number, job: JobValues) => void): void;
  /** Numbers from 0 up to 1 that depend on the job's seed, the input's name and these keys alone. */
  random(...keys: (string | number)[]): () => number;
  /** The box around what the automatic camera holds of the scene, over its whole motion. */
  bounds(): Box;
  /**
   * What is sharp, for a value of the option `focus`: that depth, or where that node now is. With none, it is the job's
   * target or the input's middle on a stage, and undefined where the whole scene is the subject.
   */
  focus(given?: number | string): number | Vec3 | undefined;
  /** The nodes of the scene that a name or a pattern stands for, or the input's node of that index in `info`. With none, it throws. */
  find(pattern: string): Node[];
  /** The distance from a point to the furthest vertex that the automatic camera holds. */
  reach(from: Vec3): number;
  /** Loads another model, which goes with the shot. Whatever is added to the scene is framed too. */
  load(file: string | InMemory): Promise<Model>;
  /** Has something disposed with the shot. Gives it back. */
  use<Held extends Disposable>(held: Held): Held;
  /** Adds a warning to the input's result. */
  warn(message: string): void;
}

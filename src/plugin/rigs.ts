// How a shot's frames are numbered and where their cameras stand. All of it runs on the caller's thread.
import type { Size, Vec3 } from "../base/math.ts";
import type { FrameLayout, FramePlace } from "../data/frames.ts";
import type { Camera } from "../scene/camera.ts";
import type { Points, ViewAngles } from "../scene/framing.ts";
import type { Subject } from "../scene/subject.ts";
import type { JobValues } from "./options.ts";
import type { Shot } from "./shot.ts";

/** The camera of each frame. Frames are asked for in any order, so the answers must depend on the place alone. */
export interface CameraPath {
  /** While a frame is drawn, the scene is posed for it first. It may give one camera again, moved. */
  camera(place: FramePlace): Camera;
  /** The size of a frame's picture, if that is not the job's. */
  size?(place: FramePlace): Size | undefined;
  /** Frames with different numbers lie across a cut, which flow does not cross. */
  take?(place: FramePlace): number;
  /** How many moments there are, if the layout could not say. */
  moments?: number;
  /** Says that the user placed these cameras, which may then stand anywhere, even within the model. */
  isGiven?: boolean;
  /** Says that all have the first one's lens and distance from the model, so textures are loaded only as large as it sees. */
  isSteady?: boolean;
}

/** What may differ from the job's own choice, for one camera. */
export interface OrbitOptions {
  /** The point to look at. */
  target?: Vec3;
  /** The vertical field of view, in degrees. */
  fov?: number;
  /** From the target. */
  distance?: number;
}

/** Places cameras as the job's `target`, `fov`, `margin`, `orthographic` and `frameBox` ask. */
export interface Framing {
  /** What must stay in view, over its whole motion. */
  readonly subject: Subject;
  /** The job's `target`, or else the subject's middle. */
  readonly target: Vec3;
  /** The job's `azimuth` and `elevation`, or else those that show the subject best. */
  readonly angles: ViewAngles;
  /** The vertical field of view to place a camera by, in degrees. */
  readonly fov: number;
  /** The part of the picture to leave clear on each side. */
  readonly margin: number;
  /** The part of its height to leave clear along the bottom: the margin, or more for a title. */
  readonly footer: number;
  /** Whether rays are parallel. */
  readonly orthographic: boolean;
  /** The camera that a still would have, of the subject or of other points. */
  still(points?: Points): Camera;
  /** The distance from the target at which the subject just stays whole from every side. */
  distance(options?: Omit<OrbitOptions, "distance">): number;
  /** A camera that looks at the target from these angles, by default from that distance. */
  orbit(angles: ViewAngles, options?: OrbitOptions): Camera;
}

/** What a rig places its cameras with. Both functions measure the scene, so call them within `place` and not later. */
export interface RigContext {
  /** It is dressed, up to the phase `"finish"`. */
  shot: Shot;
  /** Finds the subject. With `"whole"`, that is all of the model even where the job's `target` is one node. */
  framing(which?: "whole"): Framing;
  /** The cameras that the shot would have without this rig, to build on or to give way to. Each is a copy, which may be moved. A rig that follows another and does not call this is refused. */
  earlier(): Promise<CameraPath>;
}

/** Makes or multiplies a shot's cameras. Rigs take part in the order of their adding, each on top of those before it. */
export interface Rig<Job = JobValues, Prepared = unknown> {
  /**
   * Says what the frames are, or gives undefined to take no part in this job. It is called before anything is loaded,
   * since files are named and claimed by it.
   */
  layout(job: Job, earlier: FrameLayout): FrameLayout | undefined;
  /** Places the cameras, once for each shot. */
  place(context: RigContext, job: Job, prepared: Prepared): CameraPath | Promise<CameraPath>;
}

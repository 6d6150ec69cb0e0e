// A shot's frames: the time, the view, the camera and the size of each. They depend on the job and the number alone.
import type { Size } from "../base/math.ts";
import { type FrameLayout, type FramePlace, numberedViews, splitFrame, viewCount } from "../data/frames.ts";
import type { CameraPath } from "../plugin/rigs.ts";
import type { FramePlan, PlannedFrame, Shot } from "../plugin/shot.ts";
import type { Timeline } from "./timeline.ts";

/** A frame's number has a fraction while a shutter is open, and lies beyond either end for flow. */
export class Plan implements FramePlan {
  readonly count: number;
  readonly isGiven: boolean;
  readonly span: readonly [number, number] | undefined;
  readonly #layout: FrameLayout;
  readonly #timeline: Timeline;
  readonly #path: CameraPath;
  readonly #size: Size;
  readonly #episode: Shot["episode"];
  readonly #moments: number;

  /** The shot's size is that of the frames to which the path gives none. */
  constructor(layout: FrameLayout, timeline: Timeline, path: CameraPath, moments: number, { size, episode }: Shot) {
    this.count = moments * viewCount(layout.views);
    this.isGiven = path.isGiven ?? false;
    this.span = timeline.plays && moments > 1 ? [timeline.timeOf(0), timeline.timeOf(moments - 1)] : undefined;
    this.#layout = layout;
    this.#timeline = timeline;
    this.#path = path;
    this.#size = size;
    this.#episode = episode;
    this.#moments = moments;
  }

  at(frame: number): PlannedFrame {
    const place = this.placeOf(frame);
    return { ...place, size: this.sizeOf(frame), camera: this.#path.camera(place) };
  }

  /** Between frames, only a moving camera is on its way to the next. */
  placeOf(frame: number): FramePlace {
    const whole = Math.round(frame);
    const { moment, view, views } = splitFrame(this.#layout.views, whole);
    const fraction = this.#layout.cameras === "moving" ? frame - whole : 0;
    // Before the first moment, views come round again.
    const number = whole < 0 && viewCount(this.#layout.views) > 1 ? view : whole;
    return { frame: number, moment: moment + fraction, time: this.timeOf(frame), moments: this.#moments, view, views };
  }

  timeOf(frame: number): number {
    const whole = Math.round(frame);
    return this.#timeline.timeOf(splitFrame(this.#layout.views, whole).moment + frame - whole);
  }

  sizeOf(frame: number): Size {
    return this.#path.size?.(this.placeOf(frame)) ?? this.#size;
  }

  /**
   * What flow leads to: a moment later or earlier from the same view or, where nothing moves, the next camera. At the
   * end of an episode that is the frame itself at another time.
   */
  beside(frame: number, step: number): { frame: number; time?: number } {
    const { views, cameras } = this.#layout;
    const isStill = this.#timeline.isStopped && cameras !== "moving";
    // Each eye keeps to itself.
    const eyes = viewCount(views) / viewCount(numberedViews(views));
    const other = frame + step * (!isStill ? viewCount(views) : eyes < this.count ? eyes : 1);
    if ((isStill && (other < 0 || other >= this.count)) || this.#takeOf(other) !== this.#takeOf(frame)) {
      return { frame };
    }
    const [own, reached] = [frame, other].map((each) => this.#episode?.(splitFrame(views, each).moment));
    return own === reached ? { frame: other } : { frame, time: this.timeOf(other) };
  }

  /** A rig's cuts, and the shot's own. */
  #takeOf(frame: number): string {
    const place = this.placeOf(frame);
    return `${this.#path.take?.(place)} ${this.#timeline.takeAt(place.time)}`;
  }
}

// What a BOP dataset keeps of each frame.
import {
  BacklotError,
  type DatasetFrame,
  type DrawExtra,
  multiply,
  type PosedFrame,
  type Size,
} from "../../../plugin.ts";
import {
  type Labelled,
  labelsOf,
  observe as observeObjects,
  type Observed,
  type PixelBox,
  rotationOf,
} from "../objects/tools.ts";
import { METRE, PINHOLES_ONLY } from "./layout.ts";
import type { BopJob } from "./mod.ts";
import { type Appearance, type Head, Models } from "./models.ts";
import { countMeasured, DepthAdvice } from "./range.ts";
import { packShapes } from "./shapes.ts";

export interface BopObserved extends Observed {
  head: Head;
  /** Those of this run's frames, so that an object that BOP cannot hold is refused at once. */
  models: Models;
  advice: DepthAdvice;
}

export interface FrameRecord {
  frame: number;
  size: Size;
  camera: { cam_K: number[]; depth_scale: number; cam_R_w2c: number[]; cam_t_w2c: number[] };
  appearances: Appearance[];
  objects: { object: number; R: number[][]; t: number[]; info: object; mask: number[]; mask_visib: number[] }[];
}

type Begun = Pick<BopObserved, "head" | "models" | "advice">;

/** By the scene of each shot. */
const begun = new WeakMap<object, Begun>();

function begin({ shot: { scene, warn } }: PosedFrame, job: BopJob): Begun {
  const labels = labelsOf(scene);
  const zeroth = labels.classes.find(({ name }) => name === "obj_000000");
  if (zeroth) warn(`BOP numbers its objects from 1, so "obj_000000" has the id ${zeroth.id}`);
  const head = { unit: job.bopUnit ?? METRE, classes: labels.classes.at(-1)?.id ?? 0, shapes: packShapes(labels) };
  return { head, models: new Models(head), advice: new DepthAdvice(job, warn) };
}

export async function observe(frame: PosedFrame, job: BopJob, draw: DrawExtra): Promise<BopObserved> {
  const { camera, size, shot } = frame;
  if (camera.lens.type === "orthographic" || camera.toOpenCV(size).projection) {
    throw new BacklotError("INVALID_INPUT", PINHOLES_ONLY);
  }
  return { ...begun.getOrInsertComputed(shot.scene, () => begin(frame, job)), ...await observeObjects(frame, draw) };
}

function infoOf({ visible, full }: Labelled, measured: number): object {
  // The toolkit measures from the first pixel to the last, and gives no box at all to what is wholly hidden.
  const boxOf = (box: PixelBox | null): number[] =>
    box && visible.box ? [box[0], box[1], box[2] - 1, box[3] - 1] : [-1, -1, -1, -1];
  return {
    bbox_obj: boxOf(full.box),
    bbox_visib: boxOf(visible.box),
    px_count_all: full.pixels,
    px_count_valid: measured,
    px_count_visib: visible.pixels,
    visib_fract: visible.pixels / full.pixels,
  };
}

export function record(frame: DatasetFrame<BopObserved>, { bopUnit: unit = METRE }: BopJob): FrameRecord {
  const { size, camera, depthScale, observed: { placed, label, models, advice } } = frame;
  const { K, R, t } = camera.toOpenCV(size);
  const inMillimetres = (point: Iterable<number>): number[] => Array.from(point, (value) => unit * value);
  const appearances = placed.map(({ object: { id, name, model }, shape: { mark }, scaling }) => (
    { object: id, name: name || model, mark, scaling }
  ));
  for (const appearance of appearances) models.meet(appearance);
  const objects = label(frame.arrays.id).map((labelled) => {
    const { object: { id }, pose, amodal, visible } = labelled;
    const measured = countMeasured(amodal.counts, frame);
    advice.consider(labelled, measured);
    return {
      object: id,
      R: rotationOf(multiply(pose, models.of(id).shape.turn)),
      t: inMillimetres(pose.slice(12, 15)),
      info: infoOf(labelled, measured),
      mask: amodal.counts,
      mask_visib: visible.counts,
    };
  });
  return {
    frame: frame.frame,
    size,
    appearances,
    objects,
    camera: { cam_K: K.flat(), depth_scale: unit / depthScale, cam_R_w2c: R.flat(), cam_t_w2c: inMillimetres(t) },
  };
}

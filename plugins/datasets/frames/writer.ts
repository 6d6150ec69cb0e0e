// Makes frames.json.
import { type DatasetFrame, type DatasetWriter, invert } from "../../../plugin.ts";
import { describe, labelsOf, observe, type Observed, openCvOf, skeletonOf } from "../objects/tools.ts";
import type { FramesJob } from "./mod.ts";

/** The version that is written. Fields may be added under it, but none may change or go. */
const VERSION = 1;

/** A camera as one frame's record has it. */
function describeCamera({ camera, size }: DatasetFrame): object {
  const { K, R, t, projection, dist } = openCvOf(camera, size);
  const toWorld = invert([0, 1, 2].flatMap((column) => [...R.map((row) => row[column]), 0]).concat(t, 1));
  const cameraToWorld = [0, 1, 2, 3].map((row) => [0, 4, 8, 12].map((column) => toWorld[column + row] + 0));
  return { projection, K, dist, R, t, cameraToWorld };
}

/** The tight box and the area of what is visible of each id. */
function boxesOf({ arrays: { id: ids }, size: [width] }: DatasetFrame): object[] {
  const found = new Map<number, { left: number; top: number; right: number; bottom: number; pixels: number }>();
  for (let start = 0, end = 0; start < ids.length; start = end) {
    const id = ids[start];
    const left = start % width;
    const y = (start - left) / width;
    while (end < start - left + width && ids[end] === id) end++;
    if (id === 0) continue;
    const box = found.getOrInsertComputed(id, () => ({ left, top: y, right: left, bottom: y, pixels: 0 }));
    box.left = Math.min(box.left, left);
    box.right = Math.max(box.right, left + end - start);
    box.bottom = y + 1;
    box.pixels += end - start;
  }
  return [...found].sort(([a], [b]) => a - b).map(([id, { left, top, right, bottom, pixels }]) => ({
    id,
    box: [left, top, right - left, bottom - top],
    pixels,
  }));
}

function conventionsOf({ normalSpace }: FramesJob, depthScale: number): object {
  return {
    world: "right-handed, +Y up, in the scene's units",
    camera: "OpenCV: x right, y down, z forwards; pixel = K (R X + t), divided by z unless it is orthographic",
    pixel: "(0, 0) is the centre of the top left pixel",
    matrices: "lists of rows",
    depth: "along the camera's z, 0 for the background; times depthScale in a 16-bit PNG",
    depthScale,
    normal: "unit length, 0 for the background; (n + 1) / 2 in a 16-bit PNG",
    normalSpace,
    id: "a node's instances are id to id + count - 1, and 0 is the background",
    box: "x, y, width and height of the visible pixels",
    pose: "a point X of an object is at R (scale * X) + t in the camera's axes; its box3d has R's columns as its axes",
  };
}

function listObjects({ shot }: DatasetFrame): object {
  const { classes, objects } = labelsOf(shot.scene);
  const keypointsOf = (id: number): object => {
    const { names: keypoints, skeleton } = skeletonOf(shot.scene, id) ?? {};
    return { keypoints, skeleton };
  };
  return {
    classes: classes.map((each) => ({ ...each, ...keypointsOf(each.id) })),
    objects: objects.map(({ id, name, classId, model, ids }) => ({ id, name, class: classId, model, ids })),
  };
}

/** Labelling objects takes a drawing of each, so only a job that is about them has it done. */
const labelsObjects = ({ pass, dataset = [], keypoints, linkObjects }: FramesJob): boolean =>
  Boolean(keypoints ?? linkObjects) ||
  [...pass, ...dataset as string[]].some((name) => ["object", "class", "coco", "bop", "yolo"].includes(name));

interface Seen {
  notes: Record<string, unknown>;
  objects?: Observed;
}

export const writer: DatasetWriter<FramesJob, Seen> = {
  async observe(frame, job, draw) {
    const notes = Object.fromEntries(Object.entries(frame.shot.frameNotes).map(([name, note]) => [name, note()]));
    return { notes, objects: labelsObjects(job) ? await observe(frame, draw) : undefined };
  },
  head: (frame, job) => ({
    ...frame.shot.notes,
    version: VERSION,
    input: frame.input,
    size: frame.size,
    conventions: conventionsOf(job, frame.depthScale),
    ids: frame.ids.map(({ id, count, node }) => ({ id, count, name: node.name || (node.mesh?.name ?? "") })),
    ...listObjects(frame),
  }),
  record: (frame) => ({
    frame: frame.frame,
    ...frame.viewNames,
    view: frame.view,
    files: frame.files,
    size: frame.size,
    time: frame.time,
    episode: frame.shot.episode?.(frame.moment),
    ...describeCamera(frame),
    boxes: boxesOf(frame),
    objects: frame.observed.objects?.label(frame.arrays.id).map(describe),
    ...frame.observed.notes,
  }),
  async *sketch(path) {
    yield* (await import("./sketch.ts")).sketch(path);
  },
  async *write(records, head) {
    let before = JSON.stringify(head).replace(/}$/, ',"frames":[');
    for await (const record of records) {
      yield `${before}\n${JSON.stringify(record)}`;
      before = ",";
    }
    yield "\n]}\n";
  },
};

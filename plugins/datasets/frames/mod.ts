/** The JSON file of cameras, ids and boxes that goes beside training data. */
import {
  type Dataset,
  type DatasetFrame,
  definePlugin,
  invert,
  type JobValues,
  type Options,
  type Plugin,
} from "../../../plugin.ts";
import { openCvOf } from "../cameras.ts";
import { labelsOf } from "../../outputs/objects/mod.ts";
import type { Observed } from "../labels/observe.ts";

/** @internal */
export const FRAMES_OPTIONS = {
  metadata: {
    group: "Data",
    type: "boolean",
    changes: "files",
    negation: "write no such file",
    help: "write cameras, ids and boxes as JSON (default with data passes, views or cameras)",
  },
} as const satisfies Options;

type Job = JobValues<typeof FRAMES_OPTIONS>;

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
    const id = ids[start], left = start % width, y = (start - left) / width;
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

function conventionsOf({ normalSpace }: Job, depthScale: number): object {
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
  return {
    classes,
    objects: objects.map(({ id, name, classId, model, ids }) => ({ id, name, class: classId, model, ids })),
  };
}

/** Labelling objects takes a drawing of each, so only a job that is about them has it done. */
const labelsObjects = ({ pass, dataset = [] }: Job): boolean =>
  [...pass, ...dataset as string[]].some((name) => ["object", "class", "coco", "bop"].includes(name));

let labelling: typeof import("../labels/observe.ts");

const dataset: Dataset<Job, Observed | undefined> = {
  file: "frames.json",
  passes: ["id"],
  when: ({ metadata, views, cameras, pass, dataset }) =>
    metadata ??
      (dataset !== undefined || views !== undefined || cameras !== undefined ||
        pass.some((name) => name !== "color" && name !== "light")),
  observe: (frame, job, draw) => labelsObjects(job) ? labelling.observe(frame, draw) : undefined,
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
    view: frame.view,
    files: frame.files,
    size: frame.size,
    time: frame.time,
    ...describeCamera(frame),
    boxes: boxesOf(frame),
    objects: frame.observed?.label(frame.arrays.id).map(labelling.describe),
  }),
  async *write(records, head) {
    let before = JSON.stringify(head).replace(/}$/, ',"frames":[');
    for await (const record of records) {
      yield `${before}\n${JSON.stringify(record)}`;
      before = ",";
    }
    yield "\n]}\n";
  },
};

const frames: () => Plugin = definePlugin(import.meta, () => ({
  name: "frames",
  job: (jobs) =>
    jobs.add({
      options: FRAMES_OPTIONS,
      async prepare(job) {
        if (labelsObjects(job)) labelling = await import("../labels/observe.ts");
      },
      datasets: [dataset],
    }),
}));

export default frames;

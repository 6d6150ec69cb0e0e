// Makes YOLO's labels, its lists of pictures and its data.yaml.
import { readFile } from "node:fs/promises";
import { dirname, join, relative, sep } from "node:path";
import {
  type DatasetFrame,
  type DatasetPiece,
  type DatasetWriter,
  type PosedFrame,
  refuse,
  type Sketch,
  viewCount,
} from "../../../plugin.ts";
import {
  colorOf,
  cornersOf,
  eyeCount,
  joined,
  type Labelled,
  labelsOf,
  observe,
  type Observed,
  outlinesOf,
  skeletonOf,
  whitenBackground,
} from "../objects/tools.ts";
import type { YoloJob } from "./mod.ts";

interface Head {
  task: NonNullable<YoloJob["yoloTask"]>;
  classes: { id: number; name: string; keypoints: string[] }[];
  /** Every line has as many as the class with the most. */
  keypoints: number;
}

interface FrameRecord {
  picture: string;
  labels: string;
  isHeldOut: boolean;
}

const USUAL_SPLIT = 10;
const SIDES: Record<string, string> = { left: "right", right: "left", l: "r", r: "l" };

const IN_IMAGES = /(^|.*\/)images\//s;

/** Its loader finds a picture's labels so. Those of a picture that is in no "images" lie beside it. */
function labelsPathOf(picture: string): string {
  return picture.replace(IN_IMAGES, "$1labels/").replace(/\.\w+$/, ".txt");
}

function headOf({ shot: { scene } }: PosedFrame, job: YoloJob): Head {
  const classes = labelsOf(scene).classes.map((each) => ({
    ...each,
    keypoints: skeletonOf(scene, each.id)?.names ?? [],
  }));
  const keypoints = Math.max(0, ...classes.map(({ keypoints }) => keypoints.length));
  return { task: job.yoloTask ?? (job.keypoints ? "pose" : "detect"), classes, keypoints };
}

function lineOf({ object, visible, keypoints = [] }: Labelled, { size }: PosedFrame, head: Head): string {
  const scaled = (point: number[]): number[] => point.map((value, axis) => Number((value / size[axis % 2]).toFixed(6)));
  const number = head.classes.findIndex(({ id }) => id === object.classId);
  if (head.task === "segment") return [number, ...joined(outlinesOf(visible, size)).flatMap(scaled)].join(" ");
  const [x, y, width, height] = visible.box!;
  const points = Array.from({ length: head.task === "pose" ? head.keypoints : 0 }, (_, index) => {
    const { pixel, visibility = 0 } = keypoints[index] ?? {};
    return visibility > 0 ? [...scaled(pixel!.map((value) => value + 0.5)), visibility] : [0, 0, 0];
  });
  return [number, ...scaled([x + width / 2, y + height / 2, width, height]), ...points.flat()].join(" ");
}

/** Frames that show nearly the same go to one side: an episode, a moment's views, or else a second of a motion. */
function isHeldOut({ frame, moment, view, count, shot }: PosedFrame, job: YoloJob): boolean {
  const { yoloSplit = USUAL_SPLIT, fps, frameLayout: { moments, views, cameras } } = job;
  const perMoment = viewCount(views);
  const eyes = eyeCount(views);
  const hasEpisodes = shot.episode && shot.episode(count / perMoment - 1) > 0;
  if (hasEpisodes) return shot.episode!(moment) % yoloSplit === 1;
  if (moments === 1) return Math.floor((view ?? frame) / eyes) % yoloSplit === 1;
  const isMotion = shot.plan.span !== undefined || cameras === "moving";
  const run = isMotion ? Math.max(1, Math.min(Math.round(fps), Math.floor(count / perMoment / yoloSplit))) : 1;
  return Math.floor(moment / run) % yoloSplit === 1;
}

function record(frame: DatasetFrame<Observed>, job: YoloJob): FrameRecord {
  const head = headOf(frame, job);
  const shown = frame.observed.label(frame.arrays.id).filter(({ visible }) => visible.pixels > 0);
  const labels = shown.map((labelled) => `${lineOf(labelled, frame, head)}\n`).join("");
  return { picture: frame.files.color, labels, isHeldOut: isHeldOut(frame, job) };
}

/** In lower case: "leftEye_2" has left, eye and 2. */
function wordsOf(name: string): string[] {
  return (name.match(/[A-Z]?[a-z]+|[A-Z]+|\d+/g) ?? [name]).map((word) => word.toLowerCase());
}

/** Which keypoint each becomes in a mirror. Without this list, YOLO mirrors no picture. It has one for all classes. */
function mirroredOf({ classes }: Head): number[] | undefined {
  const names = classes[0]?.keypoints ?? [];
  if (classes.some(({ keypoints }) => String(keypoints) !== String(names))) return undefined;
  const spellings = names.map((name) => String(wordsOf(name)));
  const places = names.map((name) => {
    const opposite = wordsOf(name).map((word) => Object.hasOwn(SIDES, word) ? SIDES[word] : word);
    return spellings.indexOf(String(opposite));
  });
  const hasSides = places.some((place, index) => place !== index);
  return hasSides && !places.includes(-1) ? places : undefined;
}

async function* write(records: AsyncIterable<FrameRecord>, head: Head): AsyncGenerator<DatasetPiece> {
  const lists = new Set<string>();
  for await (const { picture, labels, isHeldOut } of records) {
    const list = isHeldOut ? "val.txt" : "train.txt";
    lists.add(list);
    yield { file: labelsPathOf(picture), data: labels };
    yield { file: list, data: `./${picture}\n` };
  }
  const [any] = lists;
  const mirrored = mirroredOf(head);
  const names = head.classes.map(({ name }, index) => `  ${index}: ${JSON.stringify(name)}`);
  const pose = [
    `kpt_shape: [${head.keypoints}, 3]`,
    ...mirrored ? [`flip_idx: [${mirrored.join(", ")}]`] : [],
    "kpt_names:",
    ...head.classes.map(({ keypoints }, index) => `  ${index}: ${JSON.stringify(keypoints)}`),
  ];
  const splits = ["train", "val"].map((split) => `${split}: ${lists.has(`${split}.txt`) ? `${split}.txt` : any}`);
  yield `${[...splits, "names:", ...names, ...head.task === "pose" ? pose : []].join("\n")}\n`;
}

async function* sketch(path: string, earlier: readonly Sketch[]): AsyncGenerator<Sketch> {
  if ((await readFile(path, "utf8")).includes("\nkpt_shape:")) return;
  const folder = dirname(path);
  for (const base of earlier) {
    const labels = join(folder, labelsPathOf(relative(folder, base.picture).replaceAll(sep, "/")));
    const lines = (await readFile(labels, "utf8")).split("\n");
    const rows = lines.map((line) => line.split(" ").slice(1).map(Number));
    // A box has four numbers.
    const polygons = rows.filter(({ length }) => length > 4);
    const marks = polygons.map((flat, index) => {
      const corners = cornersOf(flat.map((value, at) => value * base.size[at % 2]));
      return { lines: [corners], color: colorOf(index + 1), isFilled: true };
    });
    yield { ...base, marks };
  }
}

export const writer: DatasetWriter<YoloJob, Observed> = {
  dress: whitenBackground,
  observe(frame, job, draw) {
    const hasBop = [job.dataset].flat().includes("bop");
    if (!hasBop && !IN_IMAGES.test(frame.files.color)) {
      refuse('YOLO needs its pictures in a folder "images". Give a folder as the `output`.');
    }
    return observe(frame, draw);
  },
  head: headOf,
  record,
  write,
  sketch,
};

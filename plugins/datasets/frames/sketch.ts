// Draws the boxes, axes and keypoints that frames.json holds, for a report.
import { createReadStream } from "node:fs";
import { dirname, join } from "node:path";
import { createInterface } from "node:readline";
import { addScaled, Camera, type Mark, type OpenCvCamera, type Size, type Sketch, toVec3 } from "../../../plugin.ts";
import { colorOf, type Description, masksIn, recordsIn } from "../objects/tools.ts";

interface Class {
  id: number;
  name: string;
  skeleton?: number[][];
}

interface FrameRecord extends OpenCvCamera {
  frame: number;
  size: Size;
  files: Record<string, string>;
  objects?: Description[];
}

const SAMPLE = 12;
const AXIS_COLORS = ["#ff3b30", "#30d158", "#2f7bff"];
const NUMBER = /^\{"frame":(\d+),/;

/** Takes a point in the camera's axes to the picture, with (0, 0) at its top left corner. */
function projectorOf({ K, dist, projection, size }: FrameRecord): (point: readonly number[]) => number[] | undefined {
  const unmoved = { R: [[1, 0, 0], [0, 1, 0], [0, 0, 1]], t: [0, 0, 0] };
  const { toPixel } = Camera.fromOpenCV({ K, dist, projection, ...unmoved }).projector(size);
  return ([x, y, z]) => toPixel([x, y, projection === "orthographic" ? 1 : z])?.map((value) => value + 0.5);
}

function marksOf(object: Description, { name, skeleton = [] }: Class, project: ReturnType<typeof projectorOf>): Mark[] {
  const { id, box, R, t, box3d, keypoints = [] } = object;
  if (!box) return [];
  const color = colorOf(id);
  const [x, y, width, height] = box;
  const line = (ends: (number[] | undefined)[]): number[][][] => ends.includes(undefined) ? [] : [ends as number[][]];
  const axes = AXIS_COLORS.map((color, axis) => {
    const tip = addScaled(toVec3(t), toVec3(R.map((row) => row[axis])), Math.max(...box3d.size) / 3);
    return { lines: line([t, tip].map(project)), color };
  });
  const places = keypoints.map(({ pixel, visibility }) =>
    visibility > 0 ? pixel!.map((value) => value + 0.5) : undefined
  );
  return [
    { lines: [[[x, y], [x + width, y], [x + width, y + height], [x, y + height], [x, y]]], color },
    ...axes,
    { lines: skeleton.flatMap((ends) => line(ends.map((end) => places[end]))), color: "white" },
    ...places.flatMap((dot, index) => dot ? { dot, color: "yellow", isFilled: keypoints[index].visibility === 2 } : []),
    { text: name, at: [x, y], color },
  ];
}

export async function* sketch(path: string): AsyncGenerator<Sketch> {
  let classes: Class[] | undefined;
  const frames: string[] = [];
  for await (const line of createInterface(createReadStream(path))) {
    classes ??= JSON.parse(`${line}]}`).classes ?? [];
    const [start] = line.match(NUMBER) ?? [];
    if (start) frames.push(start);
  }
  const length = Math.min(SAMPLE, frames.length);
  const chosen = Array.from({ length }, (_, index) => frames[Math.floor((index + 0.5) * frames.length / length)]);

  for await (const record of recordsIn<FrameRecord>(path, (line) => chosen.some((start) => line.startsWith(start)))) {
    const { frame, size, files, objects } = record;
    if (!objects || !files.color) return;
    const project = projectorOf(record);
    const marks = objects.flatMap((object) =>
      marksOf(object, classes!.find(({ id }) => id === object.class)!, project)
    );
    const masks = files.object?.endsWith(".png") ? await masksIn(join(dirname(path), files.object)) : [];
    yield { frame, picture: join(dirname(path), files.color), size, marks: [...masks, ...marks] };
  }
}

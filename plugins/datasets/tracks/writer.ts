// Makes a .npz of tracks for each video, and tracks.json, which lists them.
import { Buffer } from "node:buffer";
import { zipSync } from "fflate";
import {
  type DatasetFrame,
  type DatasetPiece,
  type DatasetWriter,
  drawnParts,
  invalid,
  type Node,
  noise,
  npyHeader,
  type PosedFrame,
} from "../../../plugin.ts";
import { eyeCount, type Sighting, sightsOf } from "../objects/tools.ts";
import type { TracksJob } from "./mod.ts";
import { choosePoints, type Tracked } from "./points.ts";

type Sighted = { node: Node; first: number; sightings: Sighting[] }[];

interface FrameRecord {
  frame: number;
  episode: number;
  view: number;
  viewNames: PosedFrame["viewNames"];
  picture: string;
  /** Each point's number, its x and y from 0 to 1, and 1 if it shows. */
  points: number[][];
}

const USUAL_POINTS = 256;
/** So many times more are followed, since some never show. */
const SPARE = 4;
const DIGITS = 1e7;

/** By scene. */
const chosen = new WeakMap<Node, Tracked[]>();

function observe(frame: PosedFrame): Sighted {
  const { scene } = frame.shot;
  const shown = new Set(drawnParts(scene).map(({ node }) => node));
  const sight = sightsOf(frame);
  return chosen.get(scene)!.filter(({ node }) => shown.has(node))
    .map(({ node, first, locate }) => ({ node, first, sightings: locate().map(sight) }));
}

function record(drawn: DatasetFrame<Sighted>, { frameLayout: { moments, views } }: TracksJob): FrameRecord {
  const { frame, moment, view = 0, viewNames, files, size, arrays: { id, depth }, ids, observed, shot } = drawn;
  const ranges = new Map(ids.map(({ node, id, count }) => [node, [id, id + count - 1] as const]));
  const points = observed.flatMap(({ node, first, sightings }) =>
    sightings.flatMap(({ pixel, isSeen }, index) => {
      if (!pixel) return [];
      const [x, y] = pixel.map((value, axis) => Math.round(DIGITS * (value + 0.5) / size[axis]) / DIGITS);
      const shows = isSeen({ id, depth }, ranges.get(node)!);
      return [[first + index, x, y, Number(shows)]];
    })
  );
  // The views of one moment make a video together, for each camera of a rig.
  const video = moments === 1 ? view % eyeCount(views) : view;
  return { frame, episode: shot.episode?.(moment) ?? 0, view: video, viewNames, picture: files.color, points };
}

function npy(data: Float32Array | Uint8Array, shape: number[]): Uint8Array {
  const header = Buffer.from(npyHeader(data, shape)).toString("latin1").replace("|u1", "|b1");
  return Buffer.concat([Buffer.from(header, "latin1"), new Uint8Array(data.buffer)]);
}

/** Where a point is not in the scene or the lens cannot see it, it is occluded, at 0. */
function arraysOf(video: FrameRecord[], most: number): { count: number; bytes: Uint8Array } {
  const everSeen = new Set(video.flatMap(({ points }) => points.filter((point) => point[3]).map(([number]) => number)));
  const kept = [...everSeen].sort((a, b) => noise(0, a) - noise(0, b) || a - b).slice(0, most);
  const rows = new Map(kept.map((number, row) => [number, row]));
  const points = new Float32Array(2 * kept.length * video.length);
  const occluded = new Uint8Array(kept.length * video.length).fill(1);
  const queries = new Float32Array(3 * kept.length);
  for (const [time, frame] of [...video.entries()].reverse()) {
    for (const [number, x, y, shows] of frame.points.filter(([number]) => rows.has(number))) {
      const row = rows.get(number)!;
      points.set([x, y], 2 * (row * video.length + time));
      occluded[row * video.length + time] = 1 - shows;
      if (shows) queries.set([time, y, x], 3 * row);
    }
  }
  const files = {
    "points.npy": npy(points, [kept.length, video.length, 2]),
    "occluded.npy": npy(occluded, [kept.length, video.length]),
    "query_points.npy": npy(queries, [kept.length, 3]),
  };
  // A fixed date, so that the same tracks are the same bytes.
  return { count: kept.length, bytes: zipSync(files, { level: 0, mtime: new Date(2000, 0, 1) }) };
}

async function* episodesOf(records: AsyncIterable<FrameRecord>): AsyncGenerator<FrameRecord[]> {
  let held: FrameRecord[] = [];
  for await (const record of records) {
    if (held.length > 0 && held[0].episode !== record.episode) {
      yield held;
      held = [];
    }
    held.push(record);
  }
  if (held.length > 0) yield held;
}

async function* write(records: AsyncIterable<FrameRecord>, { most }: { most: number }): AsyncGenerator<DatasetPiece> {
  let comma = "";
  yield '{"videos":[';
  for await (const episode of episodesOf(records)) {
    for (const video of Map.groupBy(episode, ({ view }) => view).values()) {
      const [{ episode, view, viewNames }] = video;
      const file = `tracks/${String(episode).padStart(4, "0")}_${String(view).padStart(2, "0")}.npz`;
      const { count: points, bytes } = arraysOf(video, most);
      const pictures = [...new Set(video.map(({ picture }) => picture))];
      const frames = video.map(({ frame }) => frame);
      const entry = JSON.stringify({ file, episode, view, ...viewNames, points, frames, pictures });
      yield { file, data: bytes };
      yield `${comma}\n${entry}`;
      comma = ",";
    }
  }
  yield "\n]}\n";
}

export const writer: DatasetWriter<TracksJob, Sighted> = {
  dress(shot, { trackPoints = USUAL_POINTS }) {
    if (shot.take.end !== undefined) invalid("points cannot be tracked across its cuts");
    const tracked = choosePoints(shot, SPARE * trackPoints);
    if (tracked.length === 0) invalid("it has no triangles to track points on");
    chosen.set(shot.scene, tracked);
  },
  observe,
  head: (_, { trackPoints: most = USUAL_POINTS }) => ({ most }),
  record,
  write,
};

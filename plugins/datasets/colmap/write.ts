// Makes a COLMAP model from the frames' records, both as binary and as text.
import { Buffer } from "node:buffer";
import { type DatasetPiece, quat } from "../../../plugin.ts";
import { type ColmapLens, MODELS, toColmap } from "./lenses.ts";
import { findPoints, idOf, type Point, type View, viewOf } from "./points.ts";
import type { ColmapRecord } from "./records.ts";

/** One camera, image or point, in both forms. */
interface Entry {
  bytes: Uint8Array[];
  text: string;
}

const ENTRIES_A_PIECE = 2000;

// Both the format and the machines that Backlot runs on are little-endian.
const bytesOf = ({ buffer }: ArrayBufferView): Uint8Array => new Uint8Array(buffer);
const u32 = (values: readonly number[]): Uint8Array => bytesOf(Uint32Array.from(values));
const u64 = (values: readonly number[]): Uint8Array => bytesOf(BigUint64Array.from(values, BigInt));
const f64 = (values: readonly number[]): Uint8Array => bytesOf(Float64Array.from(values));

function cameraEntry({ model, size, params }: ColmapLens, id: number): Entry {
  return {
    bytes: [u32([id, Object.keys(MODELS).indexOf(model)]), u64(size), f64(params)],
    text: [id, model, ...size, ...params].join(" "),
  };
}

function imageEntry(view: View, cameraId: number): Entry {
  const { camera: { R, t }, name, observations } = view;
  const [x, y, z, w] = quat.fromMat3([0, 0, 0, 1], [0, 1, 2].flatMap((column) => R.map((row) => row[column])));
  const pose = [w, x, y, z, ...t];
  const seen = f64(observations);
  const ids = new BigUint64Array(seen.buffer);
  for (let at = 2; at < ids.length; at += 3) ids[at] = BigInt(observations[at]);
  const rounded = observations.map((value) => Math.round(value * 1e4) / 1e4);
  return {
    bytes: [u32([idOf(view)]), f64(pose), u32([cameraId]), Buffer.from(`${name}\0`), u64([ids.length / 3]), seen],
    text: `${[idOf(view), ...pose, cameraId, name].join(" ")}\n${rounded.join(" ")}`,
  };
}

/** Its error is 0, since its observations are its projections. */
function pointEntry({ position, color, track }: Point, id: number): Entry {
  return {
    bytes: [u64([id]), f64(position), Uint8Array.from(color), f64([0]), u64([track.length / 2]), u32(track)],
    text: [id, ...position, ...color, 0, ...track].join(" "),
  };
}

function* filesOf<Item>(
  name: string,
  columns: string,
  items: Item[],
  entryOf: (item: Item, index: number) => Entry,
): Generator<DatasetPiece> {
  const [binary, text] = ["bin", "txt"].map((extension) => `sparse/0/${name}.${extension}`);
  yield { file: binary, data: u64([items.length]) };
  yield { file: text, data: `# ${columns}\n` };
  for (let start = 0; start < items.length; start += ENTRIES_A_PIECE) {
    const entries = items.slice(start, start + ENTRIES_A_PIECE).map((item, index) => entryOf(item, start + index));
    yield { file: binary, data: Buffer.concat(entries.flatMap(({ bytes }) => bytes)) };
    yield { file: text, data: entries.map(({ text }) => `${text}\n`).join("") };
  }
}

export async function* writeModel(
  records: AsyncIterable<ColmapRecord>,
  head: { points: number },
): AsyncGenerator<DatasetPiece> {
  const views = await Array.fromAsync(records, viewOf);
  const points = findPoints(views, head.points);
  const ids = new Map<string, number>();
  const cameraIds = views.map(({ camera, size }) =>
    ids.getOrInsert(JSON.stringify(toColmap(camera, size)), ids.size + 1)
  );
  yield* filesOf(
    "cameras",
    "CAMERA_ID MODEL WIDTH HEIGHT PARAMS[]",
    [...ids],
    ([lens, id]) => cameraEntry(JSON.parse(lens), id),
  );
  yield* filesOf(
    "points3D",
    "POINT3D_ID X Y Z R G B ERROR (IMAGE_ID POINT2D_IDX)[]",
    points,
    (point, index) => pointEntry(point, index + 1),
  );
  yield* filesOf(
    "images",
    "IMAGE_ID QW QX QY QZ TX TY TZ CAMERA_ID NAME, and on the next line (X Y POINT3D_ID)[]",
    views,
    (view, index) => imageEntry(view, cameraIds[index]),
  );
}

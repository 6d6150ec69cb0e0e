// A run of frames as the cells of one picture, and the file that says where each lies.
import { parse } from "node:path";
import {
  BacklotError,
  type ByteWriter,
  checkLimit,
  type DatasetWriter,
  type OutputFormat,
  type Sink,
  type SinkContext,
  type Size,
} from "../../../plugin.ts";

/** The most that WebP holds, and within what browsers draw. */
const LONGEST_SIDE = 16383;
/** What shows between frames: an opaque grey, against which both black and white ones stand out. */
const MOUNT = 0xff606060;

/** Columns and rows that are near to square. A grid with no empty cell is taken if it is not much longer. */
function gridOf(frames: number, [width, height]: Size): Size {
  const grids = Array.from(
    { length: frames },
    (_, index): Size => [frames - index, Math.ceil(frames / (frames - index))],
  );
  const longest = ([columns, rows]: Size): number => Math.max(columns * width, rows * height);
  grids.sort((a, b) => longest(a) - longest(b) || a[0] * a[1] - b[0] * b[1]);
  const allowed = Math.min(LONGEST_SIDE, 1.5 * longest(grids[0]));
  return grids.find((grid) => grid[0] * grid[1] === frames && longest(grid) <= allowed) ?? grids[0];
}

/** Lays frames out in rows from the top left, `gap` pixels apart, and writes them as one picture of another format. */
export async function sheetSink(
  { alpha, accepts: { color }, stream }: OutputFormat,
  write: ByteWriter,
  context: SinkContext,
  gap: number,
): Promise<Sink> {
  const { frames, size: [across, down] } = context;
  const [columns, rows] = gridOf(frames, context.size);
  const width = columns * (across + gap) + gap;
  const height = rows * (down + gap) + gap;
  if (Math.max(width, height) > LONGEST_SIDE) {
    const problem = `${frames} frames of ${across}x${down} make a sheet of ${width}x${height}`;
    throw new BacklotError(
      "LIMIT_EXCEEDED",
      `${problem}, past ${LONGEST_SIDE} a side. Lower \`frames\` or \`size\`.`,
    );
  }
  checkLimit(context.limits, "outputPixels", width * height);
  const sink = await stream!(write, { ...context, frames: 1, size: [width, height] });
  const data = new Uint8Array(4 * width * height).fill(alpha ? 0 : 255);
  if (gap > 0) new Uint32Array(data.buffer).fill(MOUNT);
  let cell = 0;
  return {
    write(picture) {
      const left = cell % columns * (across + gap) + gap;
      const top = Math.floor(cell++ / columns) * (down + gap) + gap;
      for (let y = 0; y < down; y++) {
        data.set(picture.data.subarray(4 * across * y, 4 * across * (y + 1)), 4 * ((top + y) * width + left));
      }
    },
    async finish() {
      await sink.write({ ...color, width, height, data });
      await sink.finish?.();
    },
  };
}

interface MapHead {
  name: string;
  image: string;
  size: Size;
  fps: number;
}

/** In the "JSON hash" layout of texture atlases, which game engines and sprite players read. */
export const frameMap: DatasetWriter = {
  head: ({ input, files, size }, { pass, fps }): MapHead => ({
    name: parse(input).name,
    image: files[pass[0]],
    size,
    fps,
  }),
  record: ({ frame }) => frame,
  async *write(records: AsyncIterable<number>, { name, image, size: [w, h], fps }: MapHead) {
    const names = await Array.fromAsync(records, (frame) => `${name}.${String(frame).padStart(4, "0")}`);
    const [columns, rows] = gridOf(names.length, [w, h]);
    const cellOf = (index: number): object => ({
      frame: { x: index % columns * w, y: Math.floor(index / columns) * h, w, h },
      rotated: false,
      trimmed: false,
      spriteSourceSize: { x: 0, y: 0, w, h },
      sourceSize: { w, h },
    });
    const frames = Object.fromEntries(names.map((key, index) => [key, cellOf(index)]));
    const meta = { image, size: { w: columns * w, h: rows * h }, scale: 1, columns, rows, fps };
    yield `${JSON.stringify({ meta, animations: { [name]: names }, frames })}\n`;
  },
};

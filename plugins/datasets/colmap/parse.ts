// Parses the cameras and the images of a COLMAP model. Observations are most of a large file, and are passed over.
import { Buffer } from "node:buffer";
import { createReadStream } from "node:fs";
import { createInterface } from "node:readline";
import { invalid, quote } from "../../../plugin.ts";
import { type ColmapLens, MODELS } from "./lenses.ts";

export interface ColmapImage {
  name: string;
  /** From the world to the camera: a quaternion's w, x, y and z, then a translation. */
  pose: number[];
  camera: number;
}

export interface Parser {
  cameras(path: string): Promise<Map<number, ColmapLens>> | Map<number, ColmapLens>;
  images(path: string): Promise<ColmapImage[]> | ColmapImage[];
}

const LEAST_CAMERA_BYTES = 40;
const LEAST_IMAGE_BYTES = 73;
const OBSERVATION_BYTES = 24;
const LONGEST_NAME = 4096;

class BinaryFile implements Disposable {
  readonly #file: Deno.FsFile;
  readonly #size: number;
  #at = 0;

  constructor(path: string) {
    this.#file = Deno.openSync(path);
    this.#size = this.#file.statSync().size;
  }

  take(length: number): Buffer {
    const bytes = this.#peek(length);
    if (bytes.length < length) invalid("it ends too soon");
    this.#at += length;
    return bytes;
  }

  floats(count: number): number[] {
    const bytes = this.take(8 * count);
    return Array.from({ length: count }, (_, index) => bytes.readDoubleLE(8 * index));
  }

  /** Reads how many things follow, each of which takes at least some bytes. */
  count(what: string, bytesEach: number): number {
    const count = this.take(8).readBigUInt64LE();
    if (Number(count) * bytesEach > this.#size - this.#at) {
      invalid(`it ends too soon for the ${count} ${what} that it claims`);
    }
    return Number(count);
  }

  name(): string {
    const length = this.#peek(LONGEST_NAME).indexOf(0);
    if (length < 0) invalid("an image's name has no end");
    return this.take(length + 1).toString("utf8", 0, length);
  }

  skip(length: number): void {
    this.#at += length;
  }

  [Symbol.dispose](): void {
    this.#file.close();
  }

  #peek(length: number): Buffer {
    const bytes = Buffer.alloc(length);
    this.#file.seekSync(this.#at, Deno.SeekMode.Start);
    return bytes.subarray(0, this.#file.readSync(bytes) ?? 0);
  }
}

export const binary: Parser = {
  cameras(path) {
    using file = new BinaryFile(path);
    const cameras = new Map<number, ColmapLens>();
    for (let left = file.count("cameras", LEAST_CAMERA_BYTES); left > 0; left--) {
      const head = file.take(24);
      const number = head.readInt32LE(4);
      const model = Object.keys(MODELS)[number] ?? invalid(`there is no camera model number ${number}`);
      const size = [Number(head.readBigUInt64LE(8)), Number(head.readBigUInt64LE(16))] as const;
      cameras.set(head.readUInt32LE(), { model, size, params: file.floats(MODELS[model].length) });
    }
    return cameras;
  },
  images(path) {
    using file = new BinaryFile(path);
    return Array.from({ length: file.count("images", LEAST_IMAGE_BYTES) }, () => {
      file.skip(4);
      const image = { pose: file.floats(7), camera: file.take(4).readUInt32LE(), name: file.name() };
      file.skip(OBSERVATION_BYTES * file.count("observations", OBSERVATION_BYTES));
      return image;
    });
  },
};

/** Each line that is no comment, with its number. */
async function* linesOf(path: string): AsyncGenerator<[text: string, number: number]> {
  const input = createReadStream(path);
  let number = 0;
  try {
    for await (const line of createInterface({ input, crlfDelay: Infinity })) {
      number++;
      if (!line.trimStart().startsWith("#")) yield [line.trim(), number];
    }
  } finally {
    input.destroy();
  }
}

function numbersIn(words: string[], line: number): number[] {
  const wrong = words.find((word) => !Number.isFinite(Number(word)));
  return wrong === undefined
    ? words.map(Number)
    : invalid(`line ${line}: ${quote(wrong.slice(0, 40))} is not a number`);
}

export const text: Parser = {
  async cameras(path) {
    const cameras = new Map<number, ColmapLens>();
    for await (const [line, number] of linesOf(path)) {
      if (!line) continue;
      const [first, model, ...rest] = line.split(/\s+/);
      const [id, width, height, ...params] = numbersIn([first, ...rest], number);
      if (params.length === 0) invalid(`line ${number} is not CAMERA_ID MODEL WIDTH HEIGHT PARAMS[]`);
      cameras.set(id, { model, size: [width, height], params });
    }
    return cameras;
  },
  async images(path) {
    const images: ColmapImage[] = [];
    let observationsNext = false;
    for await (const [line, number] of linesOf(path)) {
      // People who write the file themselves often leave the empty line of observations out.
      const words = line.split(/\s+/, 11);
      const isImage = words.length === 10 || (words.length > 10 && isNaN(Number(words[9])));
      if (!line || (observationsNext && !isImage)) {
        observationsNext = false;
        continue;
      }
      if (words.length < 10) invalid(`line ${number} is not IMAGE_ID QW QX QY QZ TX TY TZ CAMERA_ID NAME`);
      const values = numbersIn(words.slice(0, 9), number);
      images.push({ pose: values.slice(1, 8), camera: values[8], name: line.split(/\s+/).slice(9).join(" ") });
      observationsNext = true;
    }
    return images;
  },
};

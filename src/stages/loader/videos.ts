import { basename } from "node:path";
import { about, BacklotError } from "../../base/errors.ts";
import { readFailure } from "../../base/files.ts";
import { quote } from "../../base/names.ts";
import type { Pixels, VideoRecipe } from "../../data/image.ts";
import type { VideoOpener, VideoReader } from "../../plugin/assets.ts";
import type { Registry } from "./registry.ts";

/** Each open video has a decoder running. Past this many, the one that was used longest ago is closed. */
const MOST_OPEN = 16;

type Reserve = Parameters<VideoOpener>[1];

/** Keeps a reader open for each video texture, so that playing one forwards decodes each frame once. */
export class Videos {
  readonly #registry: Registry;
  /** Each promise settles once the reader has served everything asked of it so far. */
  readonly #readers = new Map<number, Promise<VideoReader>>();

  constructor(registry: Registry) {
    this.#registry = registry;
  }

  async frame({ video, stream, time, loop }: VideoRecipe, reserve: Reserve): Promise<Pixels> {
    const reader = this.#readers.get(stream) ?? this.#start(video, reserve);
    const pixels = reader.then((reader) => reader.frameAt(time, loop));
    this.#readers.delete(stream);
    this.#readers.set(stream, pixels.then(() => reader, () => reader));
    this.#readers.get(stream)!.catch(() => {}); // The frames that need it get the failure.
    if (this.#readers.size > MOST_OPEN) await this.close(this.#readers.keys().next().value!);
    return await pixels.catch((error) =>
      Promise.reject(about(`video ${quote(basename(video))}`, error, "INVALID_INPUT"))
    );
  }

  async close(stream: number): Promise<void> {
    const reader = this.#readers.get(stream);
    this.#readers.delete(stream);
    await reader?.then((reader) => reader.close(), () => {});
  }

  async closeAll(): Promise<void> {
    await Promise.all([...this.#readers.keys()].map((stream) => this.close(stream)));
  }

  async #start(path: string, reserve: Reserve): Promise<VideoReader> {
    await Deno.stat(path).catch((error) => Promise.reject(readFailure(path, error)));
    const open = await this.#registry.videoOpener();
    if (!open) throw new BacklotError("UNSUPPORTED", "no plugin reads video");
    return await open(path, reserve);
  }
}

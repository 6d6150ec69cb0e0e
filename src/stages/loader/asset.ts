import { about } from "../../base/errors.ts";
import { quote } from "../../base/names.ts";
import type { Received } from "../../channel/commands.ts";
import type { LOADER_COMMANDS, LoadProgress } from "../../channel/protocol.ts";
import type { LoadedAsset } from "../../data/asset.ts";
import { checkLimit } from "../../data/limits.ts";
import { buffersIn } from "../../data/transfer.ts";
import type { GlTexture } from "../../gpu/texture.ts";
import type { Replies, StageHost } from "../stage.ts";
import type { Images } from "./images.ts";
import type { SharedContext } from "./parse.ts";
import { skipped } from "./pictures.ts";
import {
  beginLoad,
  type FetchedImage,
  filesAround,
  filesOf,
  loadedFrom,
  readAsset,
  readsDisk,
  withModels,
} from "./read.ts";
import type { Registry } from "./registry.ts";
import type { Source } from "./source.ts";
import type { Uploader } from "./uploader.ts";

export interface LoaderTools {
  host: StageHost;
  registry: Registry;
  uploader: Uploader;
  images: Images;
}

/** Enough to keep every core decoding while one uploads. With more, all would finish late and lie in memory together. */
const IMAGES_AT_ONCE = navigator.hardwareConcurrency + 1;
/** So that a model's pictures in memory stay about as large as this, where that many would be much larger. */
const DECODED_AT_ONCE = 2 ** 29;
const OVERSIZED = 4;
/** After pictures of this many bytes, the memory that decoding took is given back. */
const WORTH_TRIMMING = 2 ** 24;

/** Everything that can go wrong before any of the asset is handed over. */
async function prepare(
  { registry, uploader, images: { decoders } }: LoaderTools,
  source: Source,
  context: SharedContext,
  signal: AbortSignal,
): Promise<{ loaded: LoadedAsset; images: (FetchedImage & { handle?: number })[]; largest: number }> {
  const { mentioned, ...read } = await readAsset(registry, source, context, signal);
  const fetched = withModels(read).flatMap(({ images }) => images);
  const sizes = await Promise.all(fetched.flatMap(filesOf).map((file) => decoders.decodedSize(file)));
  checkLimit(context.limits, "textureBytes", sizes.reduce((sum, size) => sum + size, 0));
  const files = await filesAround(source, mentioned);
  signal.throwIfAborted();
  const images: (FetchedImage & { handle: number })[] = [];
  const loaded = loadedFrom(read, (meshes) => uploader.deliverMeshes(meshes), (image) => {
    images.push({ ...image, handle: uploader.allocate() });
    return images.at(-1)!.handle;
  });
  const largest = sizes.reduce((most, size) => Math.max(most, size), 1);
  return { images, loaded: { ...loaded, ...files }, largest };
}

/** Sends the asset's structure as progress, and settles once its textures are uploaded too. */
export async function loadAsset(
  tools: LoaderTools,
  { model, options, holds, limits }: Received<typeof LOADER_COMMANDS.loadAsset>,
  { progress, warn }: Replies,
  signal: AbortSignal,
  wantedSides: Promise<Map<number, number>>,
): Promise<void> {
  const { host, uploader } = tools;
  const { source, context, spend } = await beginLoad({ model, options, limits }, tools.images.decoders, warn);
  const rethrow = (error: unknown): never => {
    throw about(quote(source.name), error, "INVALID_INPUT");
  };
  const { loaded, images, largest } = await prepare(tools, source, context, signal).catch(rethrow);
  const asset = readsDisk(model) ? loaded : { ...loaded, files: [], mentionedFiles: [] };
  // The caller gets the structure first, so that shaders compile while the images decode.
  // Waiting to hear what the picture can show is worth it only where a texture is far larger than the picture.
  const held = holds !== 0 && Math.sqrt(largest / 4) >= OVERSIZED * (options.resolution ?? Infinity);
  progress({ asset, held } satisfies LoadProgress, buffersIn(loaded));

  const sides = held ? await wantedSides : undefined;
  const upload = async (image: (typeof images)[number]): Promise<GlTexture> => {
    const { name, srgb = true, contents, handle } = image;
    signal.throwIfAborted();
    const side = sides?.get(handle!);
    if (contents instanceof Uint8Array) return await tools.images.upload(name, contents, srgb, spend, side);
    const pixels = typeof contents === "function" ? await contents(side) : contents!;
    signal.throwIfAborted();
    if (pixels === contents) spend(pixels.data.byteLength);
    return tools.images.uploadPixels(name, pixels, srgb, side, "make" in image && image.givesBuffers);
  };
  const standIn = ({ name, srgb = true, isOfNormals }: FetchedImage, error: unknown): GlTexture =>
    tools.images.uploadPixels(name, skipped(error, context, isOfNormals), srgb);
  const wanted = images.filter(({ handle }) => handle);
  let made = 0;
  let done = 0;
  // It comes before the last is delivered, since the frame that waits for that then takes memory of its own.
  const trimAfterLast = (): void => {
    if (++made === wanted.length && largest >= WORTH_TRIMMING) host.context.shim.trim();
  };
  const queue = wanted.values();
  const failures: unknown[] = [];
  // The rest are delivered after a failure too, since a frame may be waiting for any of them.
  await Promise.all(Array.from({ length: Math.min(IMAGES_AT_ONCE, Math.ceil(DECODED_AT_ONCE / largest)) }, async () => {
    for (const image of queue) {
      await uploader.deliver(
        image.handle!,
        () => upload(image).catch((error) => standIn(image, error)).catch(rethrow).finally(trimAfterLast),
      ).then(
        () => progress({ textures: ++done / wanted.length } satisfies LoadProgress),
        (error) => failures[wanted.indexOf(image)] = error,
      );
    }
  }));
  if (failures.length > 0) throw failures.find(Boolean);
}

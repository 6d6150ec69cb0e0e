import { about, BacklotError } from "../../base/errors.ts";
import { quote } from "../../base/names.ts";
import type { Received } from "../../channel/commands.ts";
import type { LOADER_COMMANDS, LoadProgress } from "../../channel/protocol.ts";
import type { AssetData, AssetImage, LoadedAsset } from "../../data/asset.ts";
import type { Pixels, Voxels } from "../../data/image.ts";
import { budget, checkLimit } from "../../data/limits.ts";
import { buffersIn, copyOf } from "../../data/transfer.ts";
import { reduced } from "../../gpu/mipmaps.ts";
import { GlTexture } from "../../gpu/texture.ts";
import type { Replies, StageHost } from "../stage.ts";
import { checkAsset } from "./check_asset.ts";
import type { Images } from "./images.ts";
import { Parsing, type SharedContext } from "./parse.ts";
import type { Registry } from "./registry.ts";
import { Source } from "./source.ts";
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
/** Bounds the search for files that nothing needs. */
const MOST_MENTIONED = 4096;

/** A picture's file, its pixels, or what makes them. */
type Contents = Uint8Array | Pixels | Voxels | ((side?: number) => Promise<Pixels | Voxels>);

/** One that is unused or skipped has no contents and no handle. */
type PreparedImage = AssetImage & { contents?: Contents; handle?: number };

/** Undefined if it is missing and the user allows that. */
async function fetchImage(image: AssetImage, source: Source, context: SharedContext): Promise<Contents | undefined> {
  if ("make" in image) return (side) => image.make(side);
  // Copies, since these may be views of a buffer that is about to go to the caller with the meshes.
  if (!("uri" in image)) return copyOf("bytes" in image ? image.bytes : image.pixels);
  try {
    return await source.read(image.uri);
  } catch (error) {
    if (!(error instanceof BacklotError) || !["NOT_FOUND", "OUTSIDE_ROOT"].includes(error.code)) throw error;
    if (context.options.missingTextures === "skip") {
      return void context.warn(`going on without texture ${quote(image.uri)}`);
    }
    throw new BacklotError(error.code, `texture ${error.message} \`missingTextures: "skip"\` goes on without it.`);
  }
}

/** The bytes that each picture will take, as its header tells. */
function decodedSizes(images: PreparedImage[], decoder: Images): Promise<number[]> {
  const filesOf = (image: PreparedImage): readonly Uint8Array[] =>
    image.contents instanceof Uint8Array ? [image.contents] : image.contents && "make" in image && image.from || [];
  return Promise.all(images.flatMap(filesOf).map((bytes) => decoder.measure(bytes)));
}

/** Drops what only other scenes of the file draw, and gives the images that are left in use. */
function prune(asset: AssetData, shown: Set<number>): Set<number> {
  asset.nodes = asset.nodes.map((node, index) => shown.has(index) ? node : { ...node, parts: undefined });
  const parts = asset.nodes.flatMap(({ parts = [] }) => parts);
  const meshes = new Set(parts.map(({ mesh }) => mesh));
  asset.meshes = asset.meshes.map((mesh, index) => meshes.has(index) ? mesh : { positions: new Float32Array() });
  const materials = new Set(parts.flatMap(({ material, variants = {} }) => [material, ...Object.values(variants)]));
  return new Set(
    [...materials].flatMap((index) => Object.values(asset.materials[index].textures ?? {}).map(({ image }) => image)),
  );
}

/** Everything that can go wrong before any of the asset is handed over. */
async function prepare(
  { registry, uploader, images: decoder }: LoaderTools,
  source: Source,
  context: SharedContext,
  signal: AbortSignal,
): Promise<{ loaded: LoadedAsset; images: PreparedImage[]; largest: number }> {
  const parsing = new Parsing(registry, source, context, signal);
  const asset = await parsing.run();
  const { roots, shown } = checkAsset(asset, context.limits);
  const used = prune(asset, shown);
  const images: PreparedImage[] = await Promise.all((asset.images ?? []).map(async (image, index) => {
    if (used.has(index)) return { ...image, contents: await fetchImage(image, parsing.sourceOf(image), context) };
    if ("uri" in image && !image.uri.startsWith("data:")) parsing.mentioned.add(image.uri);
    return { ...image };
  }));
  const sizes = await decodedSizes(images, decoder);
  checkLimit(context.limits, "textureBytes", sizes.reduce((sum, size) => sum + size, 0));
  const mentionedFiles = await Array.fromAsync(
    parsing.mentioned.values().take(MOST_MENTIONED),
    async (uri) => await source.find(uri).catch(() => undefined) ?? source.place(uri),
  );
  signal.throwIfAborted();
  const meshHandles = uploader.deliverMeshes(asset.meshes);
  for (const image of images) image.handle = image.contents && uploader.allocate();
  const listed = images.map(({ name, handle }) => ({ name, handle }));
  const largest = sizes.reduce((most, size) => Math.max(most, size), 1);
  return {
    images,
    loaded: { ...asset, roots, meshHandles, images: listed, files: [...source.used], mentionedFiles },
    largest,
  };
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
  const onDisk = typeof model === "string";
  const source = onDisk ? await Source.onDisk(model, options.root, limits) : Source.inMemory(model, limits);
  const spend = budget(limits, "textureBytes");
  const context: SharedContext = {
    options,
    limits,
    decode: (name, bytes, side) => tools.images.decode(name, bytes, { spend, standalone: false, side }),
    reserve: budget(limits, "geometryBytes"),
    warn: (message) => warn(`${quote(source.name)}: ${message}`),
  };
  const rethrow = (error: unknown): never => {
    throw about(quote(source.name), error, "INVALID_INPUT");
  };
  const { loaded, images, largest } = await prepare(tools, source, context, signal).catch(rethrow);
  const asset = onDisk ? loaded : { ...loaded, files: [], mentionedFiles: [] };
  // The caller gets the structure first, so that shaders compile while the images decode.
  // Waiting to hear what the picture can show is worth it only where a texture is far larger than the picture.
  const held = holds !== 0 && Math.sqrt(largest / 4) >= OVERSIZED * (options.resolution ?? Infinity);
  progress({ asset, held } satisfies LoadProgress, buffersIn(loaded));

  const sides = held ? await wantedSides : undefined;
  const upload = async ({ name, srgb = true, contents, handle }: PreparedImage): Promise<GlTexture> => {
    signal.throwIfAborted();
    const side = sides?.get(handle!);
    if (contents instanceof Uint8Array) return await tools.images.upload(name, contents, srgb, spend, side);
    const pixels = typeof contents === "function" ? await contents(side) : contents!;
    signal.throwIfAborted();
    if (pixels === contents) spend(pixels.data.byteLength);
    return GlTexture.fromPixels(host.context, name, "depth" in pixels ? pixels : reduced(pixels, srgb, side), srgb);
  };
  const wanted = images.filter(({ handle }) => handle);
  let done = 0;
  const [queue, failures] = [wanted.values(), [] as unknown[]];
  // The rest are delivered after a failure too, since a frame may be waiting for any of them.
  await Promise.all(Array.from({ length: Math.min(IMAGES_AT_ONCE, Math.ceil(DECODED_AT_ONCE / largest)) }, async () => {
    for (const image of queue) {
      await uploader.deliver(image.handle!, () => upload(image).catch(rethrow)).then(
        () => progress({ textures: ++done / wanted.length } satisfies LoadProgress),
        (error) => failures[wanted.indexOf(image)] = error,
      );
    }
  }));
  if (failures.length > 0) throw failures.find(Boolean);
}

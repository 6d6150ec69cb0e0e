import { basename, extname } from "node:path";
import { about, BacklotError } from "../../base/errors.ts";
import { quote, suggest } from "../../base/names.ts";
import type { LoadProgress } from "../../channel/protocol.ts";
import type { AssetData, AssetImage, AssetOptions, LoadedAsset } from "../../data/asset.ts";
import type { Pixels, Voxels } from "../../data/image.ts";
import { budget, type Limits } from "../../data/limits.ts";
import { buffersIn, copyOf } from "../../data/transfer.ts";
import { GlTexture } from "../../gpu/texture.ts";
import type { LoadContext } from "../../plugin/assets.ts";
import { matchExtension } from "../../plugin/define.ts";
import type { Progress, StageHost } from "../stage.ts";
import { checkAsset } from "./check_asset.ts";
import { ModelFiles } from "./files.ts";
import type { Images } from "./images.ts";
import type { Registry } from "./registry.ts";
import type { Uploader } from "./uploader.ts";

export interface LoaderTools {
  host: StageHost;
  registry: Registry;
  uploader: Uploader;
  images: Images;
  limits: Limits;
}

/** Enough to keep every core decoding while one uploads. With more, all would finish late and lie in memory together. */
const IMAGES_AT_ONCE = navigator.hardwareConcurrency + 1;

type ImageSource = Uint8Array | Pixels | Voxels | (() => Promise<Pixels>) | undefined;

/** Undefined if it is missing and the user allows that. */
async function fetchImage(image: AssetImage, context: LoadContext): Promise<ImageSource> {
  if ("make" in image) return () => image.make();
  // Copies, since these may be views of a buffer that is about to go to the caller with the meshes.
  if (!("uri" in image)) return copyOf("bytes" in image ? image.bytes : image.pixels);
  try {
    return await context.read(image.uri);
  } catch (error) {
    if (!(error instanceof BacklotError) || !["NOT_FOUND", "OUTSIDE_ROOT"].includes(error.code)) throw error;
    if (context.options.missingTextures === "skip") {
      return void context.warn(`going on without texture ${quote(image.uri)}`);
    }
    throw new BacklotError(error.code, `texture ${error.message} --missing-textures skip goes on without it.`);
  }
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
  { registry: { formats }, uploader, limits }: LoaderTools,
  bytes: Uint8Array,
  context: LoadContext,
  signal: AbortSignal,
): Promise<{ loaded: Omit<LoadedAsset, "files">; images: (AssetImage & { source: ImageSource; handle?: number })[] }> {
  const parse = formats.get(matchExtension(context.name, formats.keys()) ?? "");
  if (!parse) {
    throw new BacklotError(
      "UNSUPPORTED",
      `no plugin reads ${quote(extname(context.name))}. ${suggest("", formats.keys())}`,
    );
  }
  if (bytes.length === 0) throw new BacklotError("INVALID_INPUT", "the file is empty");
  const asset = await parse(bytes, context);
  const { roots, shown } = checkAsset(asset, limits);
  const used = prune(asset, shown);
  const listed = asset.images ?? [];
  const sources = await Promise.all(
    listed.map((image, index) => used.has(index) ? fetchImage(image, context) : undefined),
  );
  signal.throwIfAborted();
  const meshHandles = uploader.deliverMeshes(asset.meshes);
  const images = listed.map((image, index) => ({
    ...image,
    source: sources[index],
    handle: sources[index] && uploader.allocate(),
  }));
  return {
    images,
    loaded: { ...asset, roots, meshHandles, images: images.map(({ name, handle }) => ({ name, handle })) },
  };
}

/** Sends the asset's structure as progress, and settles once its textures are uploaded too. */
export async function loadAsset(
  tools: LoaderTools,
  path: string,
  options: AssetOptions,
  progress: Progress,
  signal: AbortSignal,
): Promise<void> {
  const { host, uploader, limits } = tools;
  const name = basename(path);
  const files = new ModelFiles(path, options.root, limits);
  const bytes = await files.readModel(path);
  const spend = budget(limits, "textureBytes");
  const context: LoadContext = {
    name,
    options,
    limits,
    read: (uri) => (signal.throwIfAborted(), files.read(uri)),
    decode: (name, bytes) => tools.images.decode(name, bytes, spend),
    reserve: budget(limits, "geometryBytes"),
    warn: (message) => host.warn(`${quote(name)}: ${message}`),
  };
  const rethrow = (error: unknown): never => {
    throw about(quote(name), error, "INVALID_INPUT");
  };
  const { loaded, images } = await prepare(tools, bytes, context, signal).catch(rethrow);
  // The caller gets the structure first, so that shaders compile while the images decode.
  progress({ asset: { ...loaded, files: [...files.used] } } satisfies LoadProgress, buffersIn(loaded));

  const upload = async ({ name, srgb = true, source }: (typeof images)[number]): Promise<GlTexture> => {
    signal.throwIfAborted();
    const made = typeof source === "function" ? await source() : source!;
    const pixels = made instanceof Uint8Array ? await context.decode(name, made) : made;
    signal.throwIfAborted();
    if (pixels === source) spend(pixels.data.byteLength);
    return GlTexture.fromPixels(host.context, name, pixels, srgb);
  };
  const wanted = images.filter(({ handle }) => handle);
  let done = 0;
  const [queue, failures] = [wanted.values(), [] as unknown[]];
  // The rest are delivered after a failure too, since a frame may be waiting for any of them.
  await Promise.all(Array.from({ length: IMAGES_AT_ONCE }, async () => {
    for (const image of queue) {
      await uploader.deliver(image.handle!, () => upload(image).catch(rethrow)).then(
        () => progress({ textures: ++done / wanted.length } satisfies LoadProgress),
        (error) => failures[wanted.indexOf(image)] = error,
      );
    }
  }));
  if (failures.length > 0) throw failures.find(Boolean);
}

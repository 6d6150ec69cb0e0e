// The part of loading that needs no device: from a file to checked data, with its pictures' files.
import { quote } from "../../base/names.ts";
import type { AssetData, AssetImage, AssetOptions, LoadedAsset, ModelBytes } from "../../data/asset.ts";
import type { Pixels, Voxels } from "../../data/image.ts";
import { budget, checkLimit, type Limits } from "../../data/limits.ts";
import type { MeshData } from "../../data/mesh.ts";
import { buffersIn, copyOf } from "../../data/transfer.ts";
import { checkAsset } from "./check_asset.ts";
import type { Decoders } from "./decoders.ts";
import { Parsing, type SharedContext } from "./parse.ts";
import { findPicture, skipped } from "./pictures.ts";
import type { Registry } from "./registry.ts";
import { Source } from "./source.ts";

/** A picture's file, its pixels, or what makes them. */
type Contents = Uint8Array | Pixels | Voxels | ((side?: number) => Promise<Pixels | Voxels>);

/** One that is unused or skipped has no contents. */
export type FetchedImage = AssetImage & { contents?: Contents; isOfNormals?: boolean };

const NORMAL_MAP = /bump|normal/i;
/** Bounds the search for files that nothing needs. */
const MOST_MENTIONED = 4096;

/** Undefined if it is missing and the user allows that. */
async function fetchImage(image: AssetImage, source: Source, context: SharedContext): Promise<Contents | undefined> {
  if ("make" in image) return (side) => image.make(side);
  // Copies, since these may be views of a buffer that is about to go to the caller with the meshes.
  if (!("uri" in image)) return copyOf("bytes" in image ? image.bytes : image.pixels);
  return await findPicture(source, [image.uri], context);
}

/** The image files that a picture is made from. */
export function filesOf(image: FetchedImage): readonly Uint8Array[] {
  return image.contents instanceof Uint8Array
    ? [image.contents]
    : image.contents && "make" in image && image.from || [];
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

/** `spend` is the load's budget for textures. */
export async function beginLoad(
  { model, options, limits }: { model: string | ModelBytes; options: AssetOptions; limits: Limits },
  decoders: Decoders,
  warn: (message: string) => void,
): Promise<{ source: Source; context: SharedContext; spend(bytes: number): void }> {
  const source = typeof model === "string"
    ? await Source.onDisk(model, options, limits)
    : await Source.inline(model, options, limits);
  const spend = budget(limits, "textureBytes");
  const foresee = budget(limits, "textureBytes");
  const context: SharedContext = {
    options,
    limits,
    expect: async (file) => foresee(await decoders.decodedSize(file)),
    decode: (name, bytes, side) =>
      decoders.use(name, bytes, { spend, standalone: false, side }, async (decoder, context) => {
        const pixels = await decoder.decode(bytes, context);
        return decoder.givesBuffers ? pixels : { ...pixels, data: copyOf(pixels.data) };
      }).catch((error) => skipped(error, context)),
    reserve: budget(limits, "geometryBytes"),
    warn: (message) => warn(`${quote(source.name)}: ${message}`),
  };
  return { source, context, spend };
}

/** A checked asset, with those that it is composed of. */
export interface ReadAsset {
  asset: AssetData;
  roots: number[];
  images: FetchedImage[];
  models: ReadAsset[];
}

export const withModels = (read: ReadAsset): ReadAsset[] => [read, ...read.models.flatMap(withModels)];

export async function readAsset(
  registry: Registry,
  source: Source,
  context: SharedContext,
  signal: AbortSignal = new AbortController().signal,
): Promise<ReadAsset & { format: string; mentioned: Set<string> }> {
  const parsing = new Parsing(registry, source, context, signal);

  async function finish(asset: AssetData): Promise<ReadAsset> {
    const { roots, shown } = checkAsset(asset, context.limits);
    const used = prune(asset, shown);
    const slots = asset.materials.flatMap(({ textures = {} }) => Object.entries(textures));
    const ofNormals = new Set(slots.filter(([property]) => NORMAL_MAP.test(property)).map(([, { image }]) => image));
    const images = await Promise.all((asset.images ?? []).map(async (image, index): Promise<FetchedImage> => {
      const isOfNormals = ofNormals.has(index);
      if (used.has(index)) {
        return { ...image, isOfNormals, contents: await fetchImage(image, parsing.sourceOf(image), context) };
      }
      if ("uri" in image && !image.uri.startsWith("data:")) parsing.mention(image.uri, parsing.sourceOf(image));
      return { ...image };
    }));
    return { asset, roots, images, models: await Array.fromAsync(asset.composition?.models ?? [], finish) };
  }

  const read = await finish(await parsing.run());
  const buffers = buffersIn(withModels(read).map(({ asset: { meshes, clips } }) => [meshes, clips]));
  checkLimit(context.limits, "geometryBytes", buffers.reduce((sum, { byteLength }) => sum + byteLength, 0));
  return { ...read, format: parsing.format!, mentioned: parsing.mentioned };
}

/** Whether its files have paths: on this disk, or on the one that came with it. */
export const readsDisk = (model: string | ModelBytes): boolean =>
  typeof model === "string" || model.folder !== undefined;

/** The paths that a load has read or looked at, and those that its model only names. */
export async function filesAround(
  source: Source,
  mentioned: Set<string>,
): Promise<Pick<LoadedAsset, "files" | "mentionedFiles">> {
  const found = await Array.fromAsync(
    mentioned.values().take(MOST_MENTIONED),
    async (uri) => await source.find(uri).catch(() => undefined) ?? source.place(uri),
  );
  return { files: [...source.used], mentionedFiles: [...found, ...source.sparedOutputs] };
}

/** An asset as the caller gets it. `deliver` gives the handles of its meshes, and `handleOf` that of a picture. */
export function loadedFrom(
  { asset, roots, images, models }: ReadAsset,
  deliver: (meshes: MeshData[]) => number[],
  handleOf: (image: FetchedImage) => number,
): LoadedAsset {
  return {
    ...asset,
    roots,
    meshHandles: deliver(asset.meshes),
    images: images.map((image) => ({ name: image.name, handle: image.contents && handleOf(image) })),
    composition: asset.composition &&
      { ...asset.composition, models: models.map((model) => loadedFrom(model, deliver, handleOf)) },
    files: [],
    mentionedFiles: [],
  };
}

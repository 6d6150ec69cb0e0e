// Occlusion that comes as a picture of its own moves into the red of the metal and roughness picture, which glTF leaves
// free for it. That saves a texture, its mipmaps, and a read for every pixel drawn.
import { ImageUtils } from "@gltf-transform/core";
import { type AssetImage, type AssetMaterial, invalid, type LoadContext, type Pixels, quote } from "../../../plugin.ts";

type Embedded = AssetImage & { bytes: Uint8Array };

/** From a PNG's or a JPEG's header. A damaged one is left for the decoder to refuse. */
function sizeOf(image: AssetImage): string | undefined {
  if (!("bytes" in image)) return undefined;
  try {
    return ImageUtils.getSize(image.bytes, ImageUtils.getMimeType(image.bytes) ?? "")?.join();
  } catch {
    return undefined;
  }
}

function packed(pair: Embedded[], context: LoadContext): AssetImage {
  // The file's own bytes are gone by the time that these are decoded.
  const files = pair.map(({ name, bytes }) => ({ name, bytes: new Uint8Array(bytes) }));
  async function make(side?: number): Promise<Pixels> {
    // Files of one format are reduced alike.
    const alike = files[0].bytes[0] === files[1].bytes[0];
    const [result, occlusion] = await Promise.all(
      files.map(({ name, bytes }) => context.decode(name, bytes, alike ? side : undefined)),
    );
    const to = result.data;
    const from = occlusion.data;
    if (to.length !== from.length) invalid(`image ${quote(files[1].name)} has two sizes`);
    for (let at = 0; at < to.length; at += 4) to[at] = from[at];
    (from.buffer as ArrayBuffer).transfer(0); // Frees it now, and not when the collector gets to it.
    return result;
  }
  return { name: pair[0].name, srgb: false, make, givesBuffers: true, from: files.map(({ bytes }) => bytes) };
}

/** Only pictures of one size that are always used together are packed, so that nothing is resampled or held twice. */
export function packOcclusion(materials: AssetMaterial[], images: AssetImage[], context: LoadContext): void {
  const roles = images.map(() => new Set<string>());
  for (const { textures = {} } of materials) {
    const pair = [textures._MetallicGlossMap?.image, textures._OcclusionMap?.image];
    for (const [property, { image }] of Object.entries(textures)) roles[image].add(`${property} ${pair}`);
  }
  for (const { textures: { _MetallicGlossMap: metal, _OcclusionMap: occlusion } = {} } of materials) {
    if (!metal || !occlusion || roles[metal.image].size > 1 || roles[occlusion.image].size > 1) continue;
    const pair = [images[metal.image], images[occlusion.image]];
    const [size, otherSize] = pair.map(sizeOf);
    if (size && size === otherSize) images[metal.image] = packed(pair as Embedded[], context);
    if ("make" in images[metal.image]) occlusion.image = metal.image;
  }
}

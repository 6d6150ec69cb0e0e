// Sums up what a model holds.
import { messageOf } from "../base/errors.ts";
import type { Size } from "../base/math.ts";
import { Light } from "../scene/light.ts";
import { countPrimitives, drawnParts } from "../scene/vertices.ts";
import type { Decoders } from "../stages/loader/decoders.ts";
import { type FetchedImage, filesOf } from "../stages/loader/read.ts";
import type { Contents } from "./deviceless.ts";
import type { Info } from "./info.ts";

/** A picture that is made from several files is as large as the largest. */
async function sizeOf(image: FetchedImage, decoders: Decoders): Promise<Size> {
  const { name, contents } = image;
  const sizes = await Promise.all(filesOf(image).map(async (file) => (await decoders.measure(name, file)).size));
  const largest = (axis: number): number => Math.max(...sizes.map((size) => size[axis]));
  if (sizes.length > 0) return [largest(0), largest(1)];
  const { width, height } = typeof contents === "function"
    ? await contents()
    : contents as Exclude<typeof contents, Uint8Array | undefined>;
  return [width, height];
}

export async function summarize(
  { model, asset, format, images, warn }: Contents,
  decoders: Decoders,
): Promise<Omit<Info, "warnings">> {
  const textures: Info["textures"] = [];
  for (const image of images.filter(({ contents }) => contents)) {
    await sizeOf(image, decoders).then(
      ([width, height]) => textures.push({ name: image.name, width, height }),
      (error) => warn(messageOf(error)),
    );
  }
  const counts = { triangles: 0, lines: 0, points: 0 };
  for (const part of drawnParts(model)) {
    const { topology = "triangles", outline } = part.mesh.data;
    // A canvas for a shader, as a volume's box is, is no part of the model.
    if (!outline && part.material.shader.data.kind !== "screen") counts[topology] += countPrimitives(part);
  }
  const nodes = [...model.walk()];
  const { min, max, size, isEmpty } = model.bounds();
  return {
    name: model.name,
    format,
    ...counts,
    bounds: isEmpty ? null : { min, max, size },
    up: model.up,
    nodes: nodes.filter(({ parts }) => parts.length > 0).map(({ name }) => name),
    materials: model.materials.map(({ name, shader, mode }, index) => {
      const maps = Object.entries(asset.materials[index].textures ?? {});
      const textures = Object.fromEntries(maps.map(([property, { image }]) => [property, images[image].name]));
      return { name, shader: shader.name, mode, textures };
    }),
    textures,
    variants: [...model.variants],
    animations: [...model.clips],
    cameras: model.cameras.map(({ name, parent, lens }) => ({ name: name || parent!.name, type: lens.type })),
    lights: nodes.flatMap((node) => node instanceof Light ? { name: node.name, type: node.type } : []),
  };
}

// Reads a model as a loader would, and sums it up. It runs on a Worker that has no device.
import { loadShim } from "../../ffi/compile.ts";
import { about, messageOf } from "../base/errors.ts";
import type { Size } from "../base/math.ts";
import { quote } from "../base/names.ts";
import type { Plugin } from "../channel/protocol.ts";
import type { AssetOptions, ModelBytes } from "../data/asset.ts";
import type { Limits } from "../data/limits.ts";
import { importPlugins } from "../plugin/define.ts";
import { setUp } from "../plugin/set_up.ts";
import { buildModel } from "../renderer/build_model.ts";
import { Light } from "../scene/light.ts";
import { countPrimitives, drawnParts } from "../scene/vertices.ts";
import { Decoders } from "../stages/loader/decoders.ts";
import { beginLoad, type FetchedImage, filesOf, readAsset } from "../stages/loader/read.ts";
import { Registry } from "../stages/loader/registry.ts";
import type { Info } from "./info.ts";

export interface Examination {
  model: string | ModelBytes;
  options: AssetOptions;
  limits: Limits;
  plugins: Plugin[];
}

/** A picture that is made from several files is as large as the largest. */
async function sizeOf(image: FetchedImage, decoders: Decoders): Promise<Size> {
  const { name, contents } = image;
  const sizes = await Promise.all(filesOf(image).map(async (file) => (await decoders.measure(name, file)).size));
  if (sizes.length > 0) return [0, 1].map((axis) => Math.max(...sizes.map((size) => size[axis]))) as never;
  const { width, height } = typeof contents === "function"
    ? await contents()
    : contents as Exclude<typeof contents, Uint8Array | undefined>;
  return [width, height];
}

export async function examine(request: Examination): Promise<Info> {
  const [plugins, { shim }] = await Promise.all([importPlugins(request.plugins), loadShim()]);
  const [registry, warnings] = [new Registry(plugins), [] as string[]];
  const decoders = new Decoders(registry.decoders, shim);
  const { source, context } = await beginLoad(request, decoders, (warning) => warnings.push(warning));
  const { asset, format, roots, images } = await readAsset(registry, source, context, new AbortController().signal)
    .catch((error) => Promise.reject(about(quote(source.name), error, "INVALID_INPUT")));

  const textures: Info["textures"] = [];
  for (const image of images.filter(({ contents }) => contents)) {
    await sizeOf(image, decoders).then(
      ([width, height]) => textures.push({ name: image.name, width, height }),
      (error) => context.warn(messageOf(error)),
    );
  }
  const loaded = { ...asset, roots, meshHandles: [], images: [], files: [], mentionedFiles: [] };
  const model = buildModel(source.name, loaded, setUp(plugins).shaders, {
    register() {},
    tieToMaterials: (shader) => shader,
  });
  const counts = { triangles: 0, lines: 0, points: 0 };
  for (const part of drawnParts(model)) {
    const { topology = "triangles", outline } = part.mesh.data;
    // A canvas for a shader, as a volume's box is, is no part of the model.
    if (!outline && part.material.shader.data.kind !== "screen") counts[topology] += countPrimitives(part);
  }
  const [nodes, { min, max, size, isEmpty }] = [[...model.walk()], model.bounds()];
  return {
    ...{ name: source.name, format, ...counts, bounds: isEmpty ? null : { min, max, size }, up: model.up },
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
    warnings,
  };
}

// Sums up what a model holds.
import { Box } from "../base/box.ts";
import { messageOf } from "../base/errors.ts";
import type { Size } from "../base/math.ts";
import type { Property, TextureBinding } from "../data/material.ts";
import type { Material } from "../material/material.ts";
import type { Texture } from "../material/texture.ts";
import { Light } from "../scene/light.ts";
import type { Node } from "../scene/node.ts";
import { anglesOf } from "../scene/rotation.ts";
import { countPrimitives, drawnParts, visitVertices } from "../scene/vertices.ts";
import type { Decoders } from "../stages/loader/decoders.ts";
import { type FetchedImage, filesOf } from "../stages/loader/read.ts";
import type { Contents } from "./deviceless.ts";
import type { Bounds, Info, NodeInfo } from "./info.ts";

const USUAL_VALUES = ["_Color", "_Metallic", "_Smoothness"];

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

const boundsOf = ({ min, max, size, isEmpty }: Box): Bounds => isEmpty ? null : { min, max, size };

/** `count` gives the next index. */
function describeNode(node: Node, count: () => number): [NodeInfo, Box] {
  const index = count();
  const { name, position, rotation, scale, visible, parts, morphWeights, extras } = node;
  const box = new Box();
  for (const part of visible ? parts : []) visitVertices({ ...part, node }, (x, y, z) => box.addPoint(x, y, z), false);
  const below = node.children.map((child) => describeNode(child, count));
  for (const [, inner] of below) if (visible && !inner.isEmpty) box.addBox(inner);
  const names = extras?.morphs as string[] | undefined;
  return [{
    name,
    index,
    bounds: boundsOf(box),
    position,
    rotation: anglesOf(rotation),
    scale,
    materials: [...new Set(parts.map(({ material }) => material.name))],
    morphs: Object.fromEntries(morphWeights.map((weight, index) => [names?.[index] ?? index, weight])),
    children: below.map(([info]) => info),
  }, box];
}

function treeOf(model: Node): NodeInfo[] {
  let counted = 0;
  return model.children.map((node) => describeNode(node, () => counted++)[0]);
}

function texturesOf(material: Material): Record<string, Texture> {
  const bound = [...material.snapshot().values].filter(([, value]) => "textures" in value && value.textures.length > 0);
  return Object.fromEntries(
    bound.map(([property, value]) => [property, (value as TextureBinding<Texture>).textures[0]]),
  );
}

function describeMaterial(material: Material): Info["materials"][number] {
  const { name, shader, mode, doubleSided } = material;
  const given = material.snapshot().values;
  // Those that decide the look of any material, and whatever else this one does not leave as it is.
  const isTold = ([property, { type, default: usual }]: [string, Property]): boolean =>
    ["float", "int", "color", "vector"].includes(type) &&
    (USUAL_VALUES.includes(property) || given.has(property) && String(given.get(property)) !== String(usual));
  const values = Object.entries(shader.properties).filter(isTold).map(([property, { default: usual }]) => {
    const numbers = given.get(property) as number[] | undefined ?? usual ?? [0];
    return [property, numbers.length === 1 ? numbers[0] : [...numbers]];
  });
  const textures = Object.entries(texturesOf(material)).map(([property, texture]) => [property, texture.name]);
  return {
    name,
    shader: shader.name,
    mode,
    doubleSided,
    values: Object.fromEntries(values),
    textures: Object.fromEntries(textures),
  };
}

export async function summarize(
  { model, format, images, warn }: Contents,
  decoders: Decoders,
): Promise<Omit<Info, "warnings">> {
  const textures: Info["textures"] = [];
  // A scene's own pictures come to its materials as their files.
  const given = new Set(model.materials.flatMap((material) => Object.values(texturesOf(material))));
  const own = [...given].flatMap(({ source }) => "bytes" in source ? { ...source, contents: source.bytes } : []);
  for (const image of [...images, ...own].filter(({ contents }) => contents)) {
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
  return {
    name: model.name,
    format,
    ...counts,
    bounds: boundsOf(model.bounds()),
    up: model.up,
    nodes: nodes.filter(({ parts }) => parts.length > 0).map(({ name }) => name),
    tree: treeOf(model),
    materials: model.materials.map(describeMaterial),
    textures,
    variants: [...model.variants],
    animations: [...model.clips],
    cameras: model.cameras.map(({ name, parent, lens }) => ({ name: name || parent!.name, type: lens.type })),
    lights: nodes.flatMap((node) => node instanceof Light ? { name: node.name, type: node.type } : []),
  };
}

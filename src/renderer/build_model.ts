// Builds the caller's side of a model from what a loader found in its file.
import { about, invalid } from "../base/errors.ts";
import { quote } from "../base/names.ts";
import type { AssetMaterial, Composition, LoadedAsset } from "../data/asset.ts";
import { Material } from "../material/material.ts";
import { Shader } from "../material/shader.ts";
import { StorageBuffer } from "../material/storage_buffer.ts";
import { Texture } from "../material/texture.ts";
import type { Setup } from "../plugin/set_up.ts";
import { AssetBody } from "../scene/asset_body.ts";
import { Mesh, trustedMeshData } from "../scene/mesh.ts";
import { Model, type ModelRecipe } from "../scene/model.ts";
import type { ResourceMirror } from "./resource_mirror.ts";

/** What ties a model's parts to their copies on the device. */
interface Keeper extends Pick<ResourceMirror, "tieToMaterials"> {
  register(...given: Parameters<ResourceMirror["register"]>): unknown;
}

function buildMaterial(
  description: AssetMaterial,
  shader: Shader,
  textures: (Texture | undefined)[],
  buffers: StorageBuffer[],
): Material {
  const { name, mode, doubleSided, keywords, values = {} } = description;
  const material = new Material(shader, { ...values, name, mode, doubleSided, keywords });
  material.extras = description.extras;
  for (const [property, { image, sampling }] of Object.entries(description.textures ?? {})) {
    material.setTexture(property, textures[image] ?? null, sampling);
  }
  for (const [block, data] of Object.entries(description.buffers ?? {})) {
    const buffer = new StorageBuffer(data, block);
    buffers.push(buffer);
    material.set(block, buffer);
  }
  return material;
}

/** What plugins have registered for assets to name. */
export type Builders = Pick<Setup, "shaders" | "composers">;

/** An asset whose meshes and pictures are tied to their handles. */
interface Adopted {
  asset: LoadedAsset;
  meshes: Mesh[];
  images: (Texture | undefined)[];
  models: Adopted[];
}

function adopt(asset: LoadedAsset, resources: Keeper): Adopted {
  const meshes = asset.meshes.map((data, index) => {
    trustedMeshData.add(data);
    const mesh = new Mesh(data);
    resources.register(mesh, { handle: asset.meshHandles[index], sent: data });
    return mesh;
  });
  const images = asset.images.map(({ name, handle }) => {
    if (handle === undefined) return undefined;
    const texture = new Texture(name, { uploaded: true });
    resources.register(texture, { handle, sent: texture.source });
    return texture;
  });
  return { asset, meshes, images, models: asset.composition?.models.map((each) => adopt(each, resources)) ?? [] };
}

function release({ meshes, images }: Adopted): void {
  for (const resource of [...meshes, ...images]) resource?.dispose();
}

const withModels = (adopted: Adopted): Adopted[] => [adopted, ...adopted.models.flatMap(withModels)];

/** Takes charge of the asset's handles, even if it then fails. */
export async function buildModel(
  name: string,
  loaded: LoadedAsset,
  { shaders, composers }: Builders,
  resources: Keeper,
  warn: (message: string) => void,
): Promise<Model> {
  async function recipeOf(adopted: Adopted): Promise<ModelRecipe> {
    const { asset, meshes, images } = adopted;
    const buffers: StorageBuffer[] = [];
    const materials: Material[] = [];
    for (const material of asset.materials) {
      const { shader: named } = material;
      const shader = typeof named === "string" ? await shaders.get(named) : resources.tieToMaterials(new Shader(named));
      materials.push(buildMaterial(material, shader, images, buffers));
    }
    return {
      build: (root, ownMaterials) => new AssetBody({ asset, meshes, materials }, root, ownMaterials),
      [Symbol.dispose]() {
        for (const resource of [...materials, ...buffers]) resource.dispose();
        release(adopted);
      },
    };
  }

  async function composed({ composer, data }: Composition<LoadedAsset>, parts: Adopted[]): Promise<ModelRecipe> {
    const compose = composers.get(composer) ?? invalid(`no plugin composes ${quote(composer)}`);
    using stack = new DisposableStack();
    const models = await Array.fromAsync(parts, async (part) => stack.use(await modelOf(part)));
    const context = { models, shaders: shaders.ready, warn: (message: string) => warn(`${quote(name)}: ${message}`) };
    const recipe = stack.use(await compose(data, context));
    const kept = stack.move();
    return { build: (root, ownMaterials) => recipe.build(root, ownMaterials), [Symbol.dispose]: () => kept.dispose() };
  }

  async function modelOf(adopted: Adopted): Promise<Model> {
    const { composition, files, mentionedFiles, up, hasNoUnit } = adopted.asset;
    const recipe = composition ? await composed(composition, adopted.models) : await recipeOf(adopted);
    return new Model({ name, recipe, files, mentionedFiles, up, hasNoUnit, users: 0 });
  }

  const adopted = adopt(loaded, resources);
  try {
    return await modelOf(adopted);
  } catch (thrown) {
    withModels(adopted).forEach(release);
    const error = about(quote(name), thrown, "INVALID_INPUT");
    throw error.code === "INVALID_ARGUMENT" ? Object.assign(error, { code: "INVALID_INPUT" }) : error;
  }
}

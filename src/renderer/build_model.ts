// Builds the caller's side of a model from what a loader found in its file.
import { about, checkArgument } from "../base/errors.ts";
import { quote, suggest } from "../base/names.ts";
import type { AssetMaterial, LoadedAsset } from "../data/asset.ts";
import { Material } from "../material/material.ts";
import { Shader } from "../material/shader.ts";
import { StorageBuffer } from "../material/storage_buffer.ts";
import { Texture } from "../material/texture.ts";
import { Mesh, trustedMeshData } from "../scene/mesh.ts";
import { Model } from "../scene/model.ts";
import type { ResourceMirror } from "./resource_mirror.ts";

/** What ties a model's parts to their copies on the device. */
interface Keeper extends Pick<ResourceMirror, "tieToMaterials"> {
  register(...given: Parameters<ResourceMirror["register"]>): unknown;
}

function buildMaterial(
  description: AssetMaterial,
  shaders: readonly Shader[],
  textures: (Texture | undefined)[],
  buffers: StorageBuffer[],
  resources: Keeper,
): Material {
  const { name, shader: named, mode, doubleSided, keywords, values = {} } = description;
  const shader = typeof named === "string"
    ? shaders.findLast((shader) => shader.name === named)
    : resources.tieToMaterials(new Shader(named));
  if (!shader) {
    checkArgument(
      false,
      `there is no shader ${quote(named)}. ${suggest(String(named), shaders.map(({ name }) => name))}`,
    );
  }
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

/** Takes charge of the asset's handles, even if it then fails. */
export function buildModel(
  name: string,
  asset: LoadedAsset,
  shaders: readonly Shader[],
  resources: Keeper,
): Model {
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
  const textures = images.filter((texture) => texture !== undefined);
  const buffers: StorageBuffer[] = [];
  try {
    const materials = asset.materials.map((material) => buildMaterial(material, shaders, images, buffers, resources));
    return new Model({ name, asset, meshes, materials, resources: [...textures, ...buffers], users: 0 });
  } catch (error) {
    for (const resource of [...meshes, ...textures, ...buffers]) resource.dispose();
    throw Object.assign(about(quote(name), error, "INVALID_INPUT"), { code: "INVALID_INPUT" });
  }
}

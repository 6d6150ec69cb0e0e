// Builds the caller's side of a model from what a loader found in its file.
import { about } from "../base/errors.ts";
import { quote } from "../base/names.ts";
import type { AssetMaterial, LoadedAsset } from "../data/asset.ts";
import { Material } from "../material/material.ts";
import { Shader } from "../material/shader.ts";
import { StorageBuffer } from "../material/storage_buffer.ts";
import { Texture } from "../material/texture.ts";
import type { NamedShaders } from "../plugin/named_shaders.ts";
import { Mesh, trustedMeshData } from "../scene/mesh.ts";
import { Model } from "../scene/model.ts";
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

/** Takes charge of the asset's handles, even if it then fails. */
export async function buildModel(
  name: string,
  asset: LoadedAsset,
  shaders: NamedShaders,
  resources: Keeper,
): Promise<Model> {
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
    const materials: Material[] = [];
    for (const material of asset.materials) {
      const { shader: named } = material;
      const shader = typeof named === "string" ? await shaders.get(named) : resources.tieToMaterials(new Shader(named));
      materials.push(buildMaterial(material, shader, images, buffers));
    }
    return new Model({ name, asset, meshes, materials, resources: [...textures, ...buffers], users: 0 });
  } catch (error) {
    for (const resource of [...meshes, ...textures, ...buffers]) resource.dispose();
    throw Object.assign(about(quote(name), error, "INVALID_INPUT"), { code: "INVALID_INPUT" });
  }
}

// The asset that a scene's objects are gathered in.
import { normalize } from "node:path";
import {
  type AssetData,
  type AssetMaterial,
  type AssetNode,
  type AssetOptions,
  checkLimit,
  type LoadContext,
  type MeshData,
  parseColor,
  type Track,
} from "../../../../plugin.ts";
import { Standard, Unlit } from "../../../shading/standard/shaders.ts";
import type { Edit } from "../edits/assignments.ts";
import { changesOf, type Editable } from "../edits/changes.ts";

/** Generous guesses at what each takes in memory, since a small file can ask for many copies. */
const BYTES = { material: 1024, track: 256, reference: 16 };

/** A file's asset, whose meshes and pictures are in the assembly from these indices on. */
export interface Loaded {
  asset: AssetData;
  firstMesh: number;
  firstImage: number;
  /** Where its materials are, once a copy that leaves them as they are has been placed. */
  firstMaterial?: number;
}

export function propertiesOf({ shader }: AssetMaterial): Editable["properties"] {
  return typeof shader === "string"
    ? [Standard, Unlit].find(({ name }) => name === shader)?.properties ?? {}
    : shader.properties;
}

function describe(material: AssetMaterial): Editable {
  const { name, mode = "Opaque", values } = material;
  return { name, mode, properties: propertiesOf(material), color: parseColor(values?._Color as string ?? "white") };
}

export class Assembly {
  readonly asset: Required<Omit<AssetData, "roots" | "up" | "space">> = {
    nodes: [],
    meshes: [],
    materials: [],
    images: [],
    clips: [],
    variants: [],
  };
  readonly context: LoadContext;
  readonly #loaded = new Map<string, Loaded>();
  readonly #meshes = new Map<string, number>();
  readonly #images = new Map<string, number>();
  #parts = 0;
  #structure = 0;

  constructor(context: LoadContext) {
    this.context = context;
  }

  add(node: AssetNode): number {
    const { parts = [], skin, morphWeights = [] } = node;
    checkLimit(this.context.limits, "nodes", this.asset.nodes.length + 1);
    checkLimit(this.context.limits, "parts", this.#parts += parts.length);
    const variants = parts.reduce((sum, { variants = {} }) => sum + Object.keys(variants).length, 0);
    this.#spend(BYTES.reference * (variants + morphWeights.length + 16 * (skin?.joints.length ?? 0)));
    return this.asset.nodes.push(node) - 1;
  }

  /** Makes it only the first time that a key is asked for. */
  mesh(key: string, make: () => MeshData): number {
    return this.#meshes.getOrInsertComputed(key, () => {
      const mesh = make();
      this.context.reserve(Object.values(mesh).reduce((sum, array) => sum + (array?.byteLength ?? 0), 0));
      return this.asset.meshes.push(mesh) - 1;
    });
  }

  /** Reads it only the first time. */
  async load(file: string, choices: Pick<AssetOptions, "scene" | "entry" | "keepAxes">): Promise<Loaded> {
    const key = JSON.stringify([normalize(file.replaceAll("\\", "/")), choices]);
    if (!this.#loaded.has(key)) {
      const asset = await this.context.load(file, choices);
      const { meshes, images } = this.asset;
      this.#loaded.set(key, { asset, firstMesh: meshes.length, firstImage: images.length });
      Object.assign(this.asset, { meshes: meshes.concat(asset.meshes), images: images.concat(asset.images ?? []) });
    }
    return this.#loaded.get(key)!;
  }

  /** Adds copies of a file's materials, and gives the index of the first. */
  copyMaterials({ asset: { materials }, firstImage }: Loaded): number {
    this.#spend(BYTES.material * materials.length);
    for (const material of materials) {
      const textures = Object.entries(material.textures ?? {})
        .map(([property, texture]) => [property, { ...texture, image: firstImage + texture.image }]);
      this.asset.materials.push({
        ...material,
        values: { ...material.values },
        textures: Object.fromEntries(textures),
      });
    }
    return this.asset.materials.length - materials.length;
  }

  /** Adds a track to the scene's one animation. */
  play(track: Track): void {
    this.#spend(BYTES.track);
    (this.asset.clips[0] ??= { name: "scene", tracks: [] }).tracks.push(track);
  }

  /** Changes those of some materials that the edits name. */
  edit(indices: number[], edits: Edit[]): void {
    for (const edit of edits) {
      const choices = indices.map((index) => this.asset.materials[index]).map((own) => ({ own, ...describe(own) }));
      for (const [{ own, properties }, { values, texture, state }] of changesOf(choices, edit)) {
        Object.assign(own, state, { values: { ...own.values, ...values } });
        if (!texture) continue;
        const { property, path } = texture;
        const textures = own.textures ??= {};
        if (path) textures[property] = { image: this.#image(path, properties[property].srgb !== false) };
        else delete textures[property];
      }
    }
  }

  #image(uri: string, srgb: boolean): number {
    return this.#images.getOrInsertComputed(
      `${srgb} ${uri}`,
      () => this.asset.images.push({ name: uri, uri, srgb }) - 1,
    );
  }

  #spend(bytes: number): void {
    checkLimit(this.context.limits, "structureBytes", this.#structure += bytes);
  }
}

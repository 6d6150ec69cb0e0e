import type { Quaternion, Vec3 } from "../base/math.ts";
import type { Pixels, Sampling, Voxels } from "./image.ts";
import type { RenderMode, ShaderData } from "./material.ts";
import type { MeshData } from "./mesh.ts";
import type { FileSpace, UpAxis } from "./space.ts";
import type { Lens, LightType } from "./view.ts";

/** A file of an archive. A zip's entry is one. */
export interface ArchiveFile {
  /** Gives a new array for each call. */
  read(): Uint8Array;
  /** How else its path may read, where the archive does not say which encoding it has. */
  otherNames?(): string[];
  /** In bytes. With `checksum`, it tells copies apart without reading them. */
  size?: number;
  /** Any hash of its contents. */
  checksum?: number;
}

/** Files in memory, by their paths. A function must give a new array for each call. */
export type Archive = Readonly<Record<string, Uint8Array | (() => Uint8Array) | ArchiveFile>>;

/**
 * A picture that an asset's materials use. The loader finds one that has a `uri`, beside the model or in its `archive`,
 * and decodes and uploads it. It calls `make` only for a picture that is shown, once the meshes have been handed over,
 * with any `side` for `decode`. `from` lists the files that `make` will decode, so that their sizes are checked first.
 */
export type AssetImage =
  & {
    /** Names it in messages. */
    name: string;
    /** Whether it holds colours, and not data such as normals. True by default. */
    srgb?: boolean;
  }
  & ({ uri: string; archive?: Archive } | { bytes: Uint8Array } | { pixels: Pixels | Voxels } | {
    make(side?: number): Promise<Pixels | Voxels>;
    from?: readonly Uint8Array[];
    /** Says that what `make` gives has a buffer to itself, which may be freed as soon as it is on the device. */
    givesBuffers?: boolean;
  });

/** A material as a format plugin describes it. */
export interface AssetMaterial {
  /** The material's name. */
  name: string;
  /** The name of a registered shader, such as `"Standard"`, or a shader of the asset's own. */
  shader: string | ShaderData;
  /** `"Opaque"` by default. */
  mode?: RenderMode;
  /** False by default. */
  doubleSided?: boolean;
  /** Keywords to switch on. */
  keywords?: string[];
  /** Property values by name. Colours are linear numbers, or CSS strings. */
  values?: Record<string, number | readonly number[] | string>;
  /** Texture properties by name. `image` is an index into the asset's images. */
  textures?: Record<string, { image: number; sampling?: Partial<Sampling> }>;
  /** The contents of its shader's storage blocks, by name. */
  buffers?: Record<string, ArrayBufferView>;
  /** Plain data of the plugin's own, which becomes the material's `extras`. */
  extras?: unknown;
}

/** One mesh drawn with one material, as indices into the asset's lists. */
export interface AssetPart {
  /** Index of the mesh. */
  mesh: number;
  /** Index of the material. */
  material: number;
  /** The material to use instead under each named variant. */
  variants?: Record<string, number>;
}

/** A light on a node. It shines along the node's -Z. */
export interface AssetLight {
  /** The light's name. */
  name?: string;
  /** Its shape. */
  type: LightType;
  /** Linear. */
  color?: readonly number[];
  /** Lux for a directional light, otherwise candela. */
  intensity?: number;
  /** Where it has faded to nothing. */
  range?: number;
  /** In degrees from the axis. */
  innerAngle?: number;
  /** In degrees from the axis. */
  outerAngle?: number;
  /** Whether it casts shadows; false by default. */
  shadow?: boolean;
}

/** A node of an asset. Children and joints are indices into the asset's nodes. */
export interface AssetNode {
  /** The node's name. */
  name?: string;
  /** Relative to its parent. */
  position?: Vec3;
  /** Relative to its parent. */
  rotation?: Quaternion;
  /** Relative to its parent. */
  scale?: Vec3;
  /** False hides it with all below it. */
  visible?: boolean;
  /** The nodes below it. */
  children?: number[];
  /** What it draws. */
  parts?: AssetPart[];
  /** One per morph target. */
  morphWeights?: number[];
  /** Joints, with a column-major inverse bind matrix for each. */
  skin?: { joints: number[]; inverseBindMatrices: Float32Array };
  /** A column-major matrix for each copy of the parts. */
  instances?: Float64Array;
  /** A camera that looks along the node's -Z. */
  camera?: { name?: string; lens: Lens };
  /** A light. */
  light?: AssetLight;
  /** Plain data for plugins, which becomes the node's `extras`. */
  extras?: Readonly<Record<string, unknown>>;
}

/** What a track animates. `index` is that of the material, or of the node that is or holds the target. */
export type TrackTarget =
  | { kind: "node"; index: number; property: "position" | "rotation" | "scale" | "visible" }
  /** `offset` is the first number that the track sets, where it does not set them all. */
  | { kind: "morph"; index: number; offset: number }
  | { kind: "material"; index: number; property: string; offset: number }
  | { kind: "light"; index: number; property: "color" | "intensity" | "range" | "innerAngle" | "outerAngle" }
  | { kind: "camera"; index: number; property: "fov" | "height" | "aspect" | "near" | "far" };

/** The keyframes of one value. */
export interface Track {
  /** What it sets. */
  target: TrackTarget;
  /** How it runs between keyframes. */
  interpolation: "step" | "linear" | "cubic";
  /** In seconds, ascending. */
  times: Float32Array;
  /** A value per keyframe; for `"cubic"`, an in-tangent, a value and an out-tangent, as in glTF. */
  values: Float32Array;
}

/** A model that is put together on the caller's thread, by the composer that `host.composer` gave a name. */
export interface Composition<Asset = AssetData> {
  /** That name. */
  composer: string;
  /** Plain data for it. The loader takes over any arrays. */
  data: unknown;
  /** Each becomes a model, for it to copy. */
  models: Asset[];
}

/** Everything that a format plugin finds in a file, as plain data. */
export interface AssetData {
  /** Every node, in any order. */
  nodes: AssetNode[];
  /** The top nodes of the scene to show. By default, every node that has no parent. */
  roots?: number[];
  /** The meshes that parts name. */
  meshes: MeshData[];
  /** The materials that parts name. */
  materials: AssetMaterial[];
  /** The pictures that materials name. */
  images?: AssetImage[];
  /** Animations. */
  clips?: { name: string; tracks: Track[] }[];
  /** The names of its material variants. */
  variants?: string[];
  /** The axes and the unit that the file states. The loader brings it upright and into metres by them. */
  space?: FileSpace;
  /** Where it states none: the axis that is usually up in files of its kind. Only a job stands it upright by that. */
  up?: UpAxis;
  /** Says that files of its kind state no unit, so that its lengths need not be metres. */
  hasNoUnit?: boolean;
  /** Takes the place of its own nodes, as in a scene file. */
  composition?: Composition;
}

/** A model in memory. */
export interface ModelBytes {
  /** Its file's name, whose extension picks the format. It may have folders, for `files` to be relative to. */
  name: string;
  /** Its file's contents. */
  bytes: Uint8Array;
  /** The other files that it may read, by path. */
  files?: Readonly<Record<string, Uint8Array>>;
  /** Only for a scene that a program gave: the folder on disk that its other paths are relative to. */
  folder?: string;
  /** Likewise: names that stand for paths which the program vouches for, wherever those lie. */
  links?: Readonly<Record<string, string>>;
  /** Files of another machine, by their paths there. `folder` and `links` then lead into these, and not to the disk. */
  disk?: Readonly<Record<string, Uint8Array>>;
}

/** How to read one model. */
export interface AssetOptions {
  /** The folder that the model may read from and list. By default it may read from its own, and list those below. */
  root?: string;
  /** False refuses a model that is itself a link out of its folder. With a `root`, it must always lie within that. */
  followLink?: boolean;
  /** The absolute paths that its pictures will be written to, so that none is taken for a texture that is missing. */
  outputs?: readonly string[];
  /** Which of the file's scenes to show, by index or name; its default scene otherwise. */
  scene?: number | string;
  /** `"skip"` goes on without a texture whose file is missing. The default is `"error"`. */
  missingTextures?: "error" | "skip";
  /** How many pixels the model will span, for a format that cuts curved surfaces into triangles. A job gives its size. */
  resolution?: number;
  /** Leaves the file's axes as they are, where its format would stand it upright. A job with `up` sets it. */
  keepAxes?: boolean;
  /** Lets a format that has no axes set `up` by the model's shape. A job sets it unless it deals in coordinates. */
  guessUp?: boolean;
  /** Which model of an archive to read: the end of its path, in which `*` matches anything. */
  entry?: string;
}

/** An asset whose bulk a loader has taken on, under handles from its own range. */
export interface LoadedAsset extends Omit<AssetData, "images" | "roots" | "composition"> {
  composition?: Composition<LoadedAsset>;
  roots: number[];
  meshHandles: number[];
  files: string[];
  mentionedFiles: string[];
  /** No handle for an image that was skipped or that nothing uses. */
  images: { name: string; handle?: number }[];
}

/** The linear colour of a surface that has none. It stands out from white under the studio, and from black. */
export const CLAY: readonly number[] = [0.36, 0.38, 0.42];

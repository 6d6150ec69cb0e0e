// Everything that the caller and the Workers say to each other.
import type { MessagePort } from "node:worker_threads";
import type { ErrorRecord } from "../base/errors.ts";
import type { AssetOptions, LoadedAsset, ModelBytes } from "../data/asset.ts";
import type { Limits } from "../data/limits.ts";
import type { ImageRecipe, Pixels, Sampling, Voxels } from "../data/image.ts";
import type { MaterialState, ShaderData } from "../data/material.ts";
import type { BufferLayout, InstanceData, MeshData } from "../data/mesh.ts";
import type { BufferRead, OutputDefinition, OutputFormatInfo, OutputSettings, ReadRequest } from "../data/output.ts";
import type { Manifest, Plugin } from "../data/plugin.ts";
import type { FrameRequest, Neighbour } from "../data/view.ts";
import { type ChannelEnd, cloned, number, numbers } from "./commands.ts";
import type { SwapChainMemory } from "./swap_chain.ts";

/** What precedes the reply to `loadAsset`: the asset, and then the part of its textures that is done. */
export type LoadProgress = { asset: LoadedAsset; held: boolean } | { textures: number };

/** The reply to `closeFile`. A file that had no path comes as bytes. */
export interface ClosedFile {
  bytes?: Uint8Array;
  warnings: string[];
}

// A command with a `request` is answered by a reply with that number.
export const LOADER_COMMANDS = {
  loadAsset: {
    request: number,
    model: cloned<string | ModelBytes>(),
    options: cloned<AssetOptions>(),
    holds: number,
    limits: cloned<Limits>(),
  },
  cancel: { load: number },
  // For a load that `holds` its textures: a handle and then the longest side that is needed of it, for each of some.
  releaseTextures: { load: number, sides: numbers },
  loadTexture: {
    request: number,
    texture: number,
    recipe: cloned<ImageRecipe>(),
    srgb: number,
    limits: cloned<Limits>(),
  },
  closeVideo: { stream: number },
};

export const RENDER_COMMANDS = {
  defineOutputs: { outputs: cloned<Record<string, OutputDefinition>>() },
  createShader: { shader: number, data: cloned<ShaderData>() },
  createMaterial: { material: number, shader: number, name: cloned<string>() },
  setMaterialState: { material: number, state: cloned<MaterialState>() },
  // `property` counts through the shader's properties. No values or no textures restores its default.
  setNumbers: { material: number, property: number, values: numbers },
  setTextures: { material: number, property: number, textures: numbers, sampling: cloned<Sampling | undefined>() },
  setBuffer: { material: number, property: number, buffer: number },
  fillBuffer: { buffer: number, bytes: number, data: cloned<Uint8Array | undefined>() },
  // `corners` are those of its bounds.
  createBufferMesh: {
    mesh: number,
    buffer: number,
    name: cloned<string>(),
    layout: cloned<BufferLayout>(),
    corners: numbers,
  },
  createMesh: { mesh: number, data: cloned<MeshData>() },
  setPixels: { texture: number, name: cloned<string>(), pixels: cloned<Pixels | Voxels>(), srgb: number },
  createScene: { scene: number },
  // `parts` holds a mesh and a material for each part.
  setObject: { scene: number, object: number, parts: numbers, id: number, castShadow: number },
  moveObject: { scene: number, object: number, matrix: numbers },
  deformObject: { scene: number, object: number, joints: numbers, morphWeights: numbers },
  setInstances: { scene: number, object: number, instances: cloned<InstanceData | undefined>() },
  removeObject: { scene: number, object: number },
  release: { handle: number },
  compute: { request: number, material: number, invocations: numbers },
  transformFeedback: { request: number, material: number, mesh: number, buffer: number },
  publishBuffer: { request: number, buffer: number, offset: number, bytes: number },
  // Answered once a loader has delivered something that the last live frame lacked.
  awaitArrival: { request: number },
  // Keeps the scene as it now is, for the flow of its next frame. With `visibility`, its surfaces are drawn too.
  keepNeighbour: { request: number, neighbour: cloned<Neighbour>(), visibility: number, frame: cloned<FrameRequest>() },
  draw: { request: number, frame: cloned<FrameRequest>() },
};

export const READBACK_COMMANDS = {
  openFile: {
    request: number,
    file: number,
    name: cloned<string>(),
    // Where to write it. Without one, its bytes come back.
    draft: cloned<string | undefined>(),
    format: cloned<string>(),
    settings: cloned<OutputSettings>(),
    // A Signal that is closed to stop a video. A command would wait behind the frames that a stalled sink holds up.
    halt: cloned<SharedArrayBuffer | undefined>(),
  },
  // `frame` is the request number of the `draw` or `publishBuffer` that it reads.
  read: { request: number, frame: number, reads: cloned<(ReadRequest | BufferRead)[]>() },
  closeFile: { request: number, file: number, keep: number },
};

/** What a Worker needs to take up one context of a renderer's share group. */
export interface ContextTicket {
  shimPath: string;
  group: bigint;
  index: number;
  software: boolean;
  timeoutSeconds: number;
}

export interface StageSettings {
  /** `uploads` leads to the render Worker. */
  loader: { owner: number; uploads: MessagePort };
  render: { loaders: MessagePort[]; swapChain: SwapChainMemory; liveChain: SwapChainMemory };
  readback: { swapChain: SwapChainMemory };
}

/** What a Worker tells the caller of its plugins once it is ready. */
export interface StageAbilities {
  loader: { extensions: string[] };
  render: {
    toneMappings: string[];
    techniques: string[];
    /** Those of them that plugins add. */
    addedTechniques: string[];
    maxBufferBytes: number;
  };
  readback: { formats: Record<string, OutputFormatInfo> };
}

/** Has an idle Worker load what it will probably need. */
export interface WarmUp {
  warm: readonly Plugin[];
}

/** The first message of a renderer to a Worker. The second is a ContextTicket, or null if no device opened. */
export interface StageStart<Settings = unknown> {
  plugins: readonly Manifest[];
  commands: ChannelEnd;
  settings: Settings;
  trace: boolean;
}

/** Totals since the renderer opened, apart from `liveObjects`. */
export interface StageCounters {
  /** Milliseconds that the stage had work in hand, its waits for fences included. */
  busyMs: number;
  /** Fences that it inserted. */
  fencesInserted: number;
  /** Fences that it waited for. */
  fenceWaits: number;
  /** Milliseconds spent in those waits. */
  fenceWaitMs: number;
  /** GL objects that it owns now. */
  liveObjects: number;
}

/** What the render Worker did for one frame. */
export interface FrameCounters {
  /** Draw calls of meshes, in all passes. */
  draws: number;
  /** Copies of meshes that those drew. */
  instances: number;
  /** Copies of meshes that lay outside a view and were skipped. */
  culled: number;
  /** Changes of program, vertex array, texture, blending, culling and depth state. */
  stateChanges: number;
  /** Uniform values sent to programs. */
  uniformUploads: number;
  /** Material values and states that came from the caller. */
  materialUpdates: number;
  /** Programs compiled. */
  compiles: number;
  /** Meshes that a live frame left out, since they or their textures had not arrived. */
  pending: number;
  /** Whether a pass asked for a live frame to be drawn again. */
  unfinished?: boolean;
  /** The passes that ran, in order. */
  passes: string[];
}

export type WorkerMessage =
  | { type: "ready"; abilities: unknown }
  | { type: "progress"; request: number; value: unknown }
  | { type: "reply"; request: number; value?: unknown; error?: ErrorRecord; counters: StageCounters }
  | { type: "counters"; counters: StageCounters }
  | { type: "warning"; request: number; message: string }
  /** The stage cannot go on. It still stops in order once its ring is closed. */
  | { type: "failed"; error: ErrorRecord }
  | { type: "stopped" };

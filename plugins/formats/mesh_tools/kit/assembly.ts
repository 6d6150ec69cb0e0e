// Collects the nodes, meshes and materials of an asset, sharing what can be shared.
import {
  type AssetData,
  type AssetMaterial,
  type AssetNode,
  type AssetPart,
  checkLimit,
  type LoadContext,
  type MeshData,
} from "../../../../plugin.ts";
import { withTangents } from "../tangents.ts";
import { materialFor, type Piece } from "../mod.ts";
import { Pictures } from "./pictures.ts";
import { UV_SLOTS } from "./shapes.ts";
import { type ConvertedSurface, type Surface, toStandard, WHITE } from "./surfaces.ts";

/** A piece as one node wears it. */
export interface Wearing {
  /** The mesh. */
  piece: Piece;
  /** Its material; a plain one by default. */
  surface?: Surface;
  /** Which of the mesh's sets of coordinates has a name, or -1. It is needed only where a map names its `uvSet`. */
  slotOf?(uvSet: string): number;
}

/** Tangents are made for coordinates that run from the top. */
function withMikkTangents(mesh: MeshData, slot: (typeof UV_SLOTS)[number], context: LoadContext): MeshData {
  const flipped = UV_SLOTS.flatMap((name) => mesh[name] ? [[name, mesh[name].map((v, i) => i % 2 ? 1 - v : v)]] : []);
  return withTangents({ ...mesh, ...Object.fromEntries(flipped), uvOrigin: "top-left" }, slot, context);
}

/** Collects an asset's nodes, meshes and materials, and shares those that can be shared. */
export class Assembly {
  /** As they have been added. */
  readonly nodes: AssetNode[] = [];
  readonly #context: LoadContext;
  readonly #worn: [AssetNode, Wearing][] = [];
  readonly #meshes: MeshData[] = [];
  readonly #materials: AssetMaterial[] = [];
  readonly #meshIndices = new Map<Piece, Map<string, number>>();
  readonly #materialIndices = new Map<ConvertedSurface | undefined, Map<string, number>>();
  readonly #warned = new Set<string>();

  /** One serves one model. */
  constructor(context: LoadContext) {
    this.#context = context;
  }

  /** Whether no node has anything to draw. */
  get isEmpty(): boolean {
    return this.#worn.length === 0;
  }

  /** Gives its index. */
  add(node: AssetNode, parent?: number): number {
    checkLimit(this.#context.limits, "nodes", this.nodes.length + 1);
    if (parent !== undefined) (this.nodes[parent].children ??= []).push(this.nodes.length);
    return this.nodes.push(node) - 1;
  }

  /** Has a node draw a piece. */
  wear(node: number, wearing: Wearing): void {
    checkLimit(this.#context.limits, "parts", this.#worn.push([this.nodes[node], wearing]));
  }

  /** Says each thing once. */
  warn(message: string): void {
    if (!this.#warned.has(message)) this.#context.warn(message);
    this.#warned.add(message);
  }

  /** Reads the pictures of the surfaces that are worn, and gives the asset. */
  async finish(clips: AssetData["clips"] = []): Promise<AssetData> {
    const pictures = new Pictures(this.#context);
    const surfaces = new Set(this.#worn.flatMap(([, { surface }]) => surface ?? []));
    // An exporter that has transparency the wrong way round makes everything invisible.
    const isInverted = [...surfaces].every(({ opacity }) => opacity <= 0);
    const finishes = new Map<Surface | undefined, ConvertedSurface>();
    for (const surface of surfaces) {
      finishes.set(surface, await toStandard(isInverted ? { ...surface, opacity: 1 } : surface, pictures));
    }
    for (const [node, wearing] of this.#worn) {
      (node.parts ??= []).push(this.#part(wearing, finishes.get(wearing.surface)));
    }
    return {
      nodes: this.nodes,
      meshes: this.#meshes,
      materials: this.#materials,
      images: pictures.finish(),
      clips: clips.filter(({ tracks }) => tracks.length > 0),
    };
  }

  #part({ piece, slotOf }: Wearing, finish: ConvertedSurface | undefined): AssetPart {
    const slots = new Map([...finish?.uvSets ?? []].map(([property, name]) => {
      const slot = name === undefined ? 0 : slotOf?.(name) ?? -1;
      return [property, piece.mesh[UV_SLOTS[slot]] ? slot : 0];
    }));
    // Beside a colour map, vertex colours are mostly masks for a game's shaders.
    const isPainted = piece.mesh.colors !== undefined && !(slots.has("_MainTex") && piece.mesh.uvs);
    const bumpSlot = piece.mesh.topology === "triangles" ? UV_SLOTS[slots.get("_BumpMap") ?? -1] : undefined;

    const meshes = this.#meshIndices.getOrInsertComputed(piece, () => new Map());
    const mesh = meshes.getOrInsertComputed(`${isPainted} ${bumpSlot}`, () => {
      const mesh = isPainted ? piece.mesh : { ...piece.mesh, colors: undefined };
      return this.#meshes.push(bumpSlot && mesh[bumpSlot] ? withMikkTangents(mesh, bumpSlot, this.#context) : mesh) - 1;
    });
    const materials = this.#materialIndices.getOrInsertComputed(finish, () => new Map());
    const key = `${isPainted} ${piece.oneSided === true} ${finish ? [...slots.values()] : piece.mesh.topology}`;
    const material = materials.getOrInsertComputed(key, () => {
      const material = materialFor(piece, finish?.material);
      for (const [property, slot] of slots) if (slot > 0) material.values![`${property}_UV`] = slot;
      const [red, green, blue, alpha = 1] = material.values!._Color as number[];
      // Grey is what a program gives a mesh whose colours are all in its vertices.
      if (isPainted && red === green && green === blue) material.values!._Color = [...WHITE, alpha];
      return this.#materials.push(material) - 1;
    });
    return { mesh, material };
  }
}

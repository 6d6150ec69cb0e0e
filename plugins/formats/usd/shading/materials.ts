import type { AssetMaterial } from "../../../../plugin.ts";
import { CLAY, materialFor, type Piece } from "../../mesh_tools/mod.ts";
import type { Context } from "../context.ts";
import { Ids } from "../ids.ts";
import type { Prim } from "../stage/prim.ts";
import { readSurface } from "./choose.ts";
import type { Images } from "./feeds.ts";
import { keyOfShading } from "./network.ts";
import { texelsOf } from "./signals.ts";
import { threeOf, toStandard, type Wearing } from "./standard.ts";
import type { Surface } from "./surface.ts";

const MATERIAL_BYTES = 20_000;

/** Every mesh that wears a surface asks. */
const uvsRead = new WeakMap<Surface, string[]>();

/** The primvars that a surface reads. A mesh that has no surface shows its display colour. */
export function primvarsRead(surface: Surface | undefined): { uvs: string[]; color?: string; opacity?: string } {
  if (!surface) return { uvs: [], color: "displayColor", opacity: "displayOpacity" };
  const uvs = uvsRead.getOrInsertComputed(surface, ({ inputs }) => {
    const texels = Object.values(inputs).flatMap((vector) => texelsOf(vector ?? []));
    return [...new Set(texels.map(({ texture }) => texture.primvar))];
  });
  return { uvs, color: surface.tints.diffuseColor?.name, opacity: surface.tints.opacity?.name };
}

function displayMaterial(piece: Piece, { color, opacity = 1, varies }: Wearing): AssetMaterial {
  const material = materialFor(piece);
  if (piece.mesh.topology === "points") return material;
  const tint = color ? threeOf(color) : varies.color ? [1, 1, 1] : CLAY;
  const mode = opacity < 1 || varies.opacity ? "Fade" : "Opaque";
  return { ...material, mode, values: { ...material.values, _Color: [...tint, Math.min(Math.max(opacity, 0), 1)] } };
}

/** The asset's materials. They are listed as meshes ask for them, and their textures are read at the end. */
export class Materials {
  readonly #surfaces = new Map<Prim, Surface | undefined>();
  /** Each reference to one file brings its materials anew. */
  readonly #distinct = new Map<string, Surface>();
  readonly #indices = new Map<string, number>();
  readonly #makers: ((images: Images) => Promise<AssetMaterial> | AssetMaterial)[] = [];
  readonly #ids = new Ids();

  constructor(readonly context: Context) {}

  surfaceOf(material: Prim | undefined): Surface | undefined {
    return material && this.#surfaces.getOrInsertComputed(material, () => {
      const surface = readSurface(material, this.context);
      return surface && this.#distinct.getOrInsert(keyOfShading(surface), surface);
    });
  }

  indexOf(surface: Surface | undefined, piece: Piece, given: Wearing): number {
    const { uvs, color, opacity } = primvarsRead(surface);
    const { mesh, oneSided } = piece;
    // What a surface does not read must not make a copy of it.
    const wearing: Wearing = {
      slots: given.slots.filter(([name]) => uvs.includes(name)).sort(),
      doubleSided: (given.doubleSided || !surface) && !oneSided,
      color: color ? given.color : undefined,
      opacity: opacity ? given.opacity : undefined,
      varies: { color: Boolean(color) && given.varies.color, opacity: Boolean(opacity) && given.varies.opacity },
    };
    const isCloud = mesh.topology === "points";
    return this.#indices.getOrInsertComputed(
      JSON.stringify([this.#ids.of(surface), wearing, isCloud && this.#ids.of(mesh)]),
      () => {
        this.context.spend(MATERIAL_BYTES);
        return this.#makers.push(async (images) => {
          if (!surface) return displayMaterial(piece, wearing);
          const material = await toStandard(surface, wearing, images);
          return isCloud ? materialFor(piece, material) : material;
        }) - 1;
      },
    );
  }

  finish(images: Images): Promise<AssetMaterial[]> {
    return Array.fromAsync(this.#makers, (make) => make(images));
  }
}

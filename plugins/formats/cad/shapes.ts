// What STEP and IGES share: from the library's triangles to an asset.
import {
  type AssetData,
  type AssetMaterial,
  type AssetNode,
  checkLimit,
  invalid,
  type LoadContext,
  type MeshData,
  type Vec3,
} from "../../../plugin.ts";
import { allocate, buildSurfaces, CLAY, type Faces, materialFor, recentre } from "../mesh_tools/mod.ts";
import type { OcctMesh } from "./occt.ts";

/** Linear, with an alpha if it has one. */
export type Color = readonly number[];

/** A body's meshes. Those with no colour of their own have the body's. */
export interface Shape {
  origin: Vec3;
  pieces: { mesh: number; color?: Color; oneSided?: boolean }[];
}

/** Neither format says which way is up. These programs draw with Y up, and the others with Z. */
const Y_UP_PROGRAMS = /solidworks|swstep|inventor|pro\/engineer|creo parametric/i;
const PIXELS = { usual: 1024, fewest: 256, most: 8192 };
/** How far an outline may stray, in pixels. */
const GREATEST_ERROR = 0.4;
const METRES = 0.001;

/** How far triangles may stray from the surfaces, as a share of the model's size. */
export function toleranceFor({ options: { resolution = PIXELS.usual } }: LoadContext): number {
  return GREATEST_ERROR / Math.min(Math.max(resolution, PIXELS.fewest), PIXELS.most);
}

/** Gathers an asset's nodes, meshes and materials. */
export class Shapes {
  readonly nodes: AssetNode[] = [];
  /** How many surfaces gave no triangles. */
  lost = 0;
  readonly #meshes: MeshData[] = [];
  readonly #materials: AssetMaterial[] = [];
  readonly #materialIndices = new Map<string, number>();
  readonly #context: LoadContext;

  constructor(context: LoadContext) {
    this.#context = context;
  }

  /** Each face is smooth within itself, across its seam too, and meets the next at an edge. */
  build(
    { attributes, index, brep_faces: faces }: OcctMesh,
    colorOf: (given: number[] | null) => Color | undefined,
  ): Shape {
    const context = this.#context;
    const count = index.array.length / 3;
    const { positions: values, origin } = recentre(Float64Array.from(attributes.position.array), context);
    const [indices, smoothing, parts] = [3 * count, count, count].map((length) =>
      allocate(Uint32Array, length, context)
    );
    indices.set(index.array);
    if (!values.every(Number.isFinite)) invalid("its surfaces have coordinates that are not finite");
    const colors: (Color | undefined)[] = [];
    const places = new Map<string, number>();
    faces.forEach(({ first, last, color: given }, face) => {
      if (last < first) this.lost++;
      const color = colorOf(given);
      smoothing.fill(face + 1, first, last + 1);
      parts.fill(places.getOrInsertComputed(`${color}`, () => colors.push(color) - 1), first, last + 1);
    });
    return this.add({ corners: { positions: { values, size: 3, indices } }, smoothing, parts }, colors, origin);
  }

  /** `colors` has one for each of the faces' parts. */
  add(faces: Faces, colors: (Color | undefined)[], origin: Vec3): Shape {
    const context = this.#context;
    const pieces = faces.corners.positions.indices.length > 0 ? buildSurfaces(faces, context) : [];
    checkLimit(context.limits, "parts", this.#meshes.length + pieces.length);
    return {
      origin,
      pieces: pieces.map(({ part, mesh, oneSided }) => ({
        mesh: this.#meshes.push(mesh) - 1,
        color: colors[part],
        oneSided,
      })),
    };
  }

  /** A node that draws a shape. `override` replaces all of its colours. */
  nodeOf({ origin, pieces }: Shape, color?: Color, override?: Color): AssetNode {
    const parts = pieces.map(({ mesh, color: own, oneSided }) => {
      const [red, green, blue, alpha = 1] = override ?? own ?? color ?? CLAY;
      const _Color = [red, green, blue, alpha];
      const material = this.#materialIndices.getOrInsertComputed(`${_Color} ${oneSided}`, () => {
        const name = override ?? own ?? color ? `color ${this.#materials.length}` : "default";
        const mode = alpha < 1 ? "Transparent" : "Opaque";
        const plain: AssetMaterial = { name, shader: "Standard", mode, values: { _Color, _Smoothness: 0.55 } };
        return this.#materials.push(materialFor({ part: 0, mesh: this.#meshes[mesh], oneSided }, plain)) - 1;
      });
      return { mesh, material };
    });
    return { position: origin, parts };
  }

  /** `program` is what the file says that it was made by. */
  finish(children: number[], program: string): AssetData {
    if (this.#meshes.length === 0) {
      invalid(this.lost ? "none of its surfaces can be cut into triangles" : "it has no surfaces");
    }
    if (this.lost) this.#context.warn(`drawn without ${this.lost} of its surfaces, which cannot be cut into triangles`);
    const space = { axes: Y_UP_PROGRAMS.test(program) ? "y" : "z", metres: METRES } as const;
    return { nodes: this.nodes, roots: children, meshes: this.#meshes, materials: this.#materials, space };
  }
}

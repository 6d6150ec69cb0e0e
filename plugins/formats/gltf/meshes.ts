import type { GLTF } from "@gltf-transform/core";
import {
  type AssetMaterial,
  type AssetPart,
  invalid,
  type LoadContext,
  type MeshData,
  type MorphTarget,
  quote,
  type Topology,
} from "../../../plugin.ts";
import { allocate } from "../mesh_tools/mod.ts";
import type { Accessors } from "./accessors.ts";
import { at, type Gltf, isSplats, item, MAPPINGS } from "./json.ts";
import type { Materials } from "./materials.ts";
import { withTangents } from "../mesh_tools/mod.ts";

type Indices = Uint16Array | Uint32Array;

/** By glTF's mode. Loops, strips and fans become lists: `corner` gives the place of each list entry in the original. */
const MODES: {
  topology: Topology;
  count(vertices: number): number;
  corner?(entry: number, vertices: number): number;
}[] = [
  { topology: "points", count: (n) => n },
  { topology: "lines", count: (n) => n - n % 2 },
  { topology: "lines", count: (n) => 2 * n, corner: (i, n) => (i + 1 >> 1) % n },
  { topology: "lines", count: (n) => 2 * (n - 1), corner: (i) => i + 1 >> 1 },
  { topology: "triangles", count: (n) => n - n % 3 },
  {
    topology: "triangles",
    count: (n) => 3 * (n - 2),
    corner: (i) => Math.floor(i / 3) + (i % 6 < 4 ? i % 3 : 6 - i % 6),
  },
  { topology: "triangles", count: (n) => 3 * (n - 2), corner: (i) => i % 3 === 2 ? 0 : Math.floor(i / 3) + 1 + i % 3 },
];
const TRIANGLES = 4;
const UV_NAMES = ["uvs", "uvs1", "uvs2", "uvs3"] as const;
/** How many of them the shader morphs. */
const MORPHED_UVS = 2;

function listIndices(
  mode: (typeof MODES)[number],
  given: ArrayLike<number> | undefined,
  vertexCount: number,
  context: LoadContext,
): Indices | undefined {
  const length = given?.length ?? vertexCount;
  const count = Math.max(0, mode.count(length));
  if (!mode.corner && count === length && (!given || given instanceof Uint16Array || given instanceof Uint32Array)) {
    context.reserve((given as Indices | undefined)?.byteLength ?? 0);
    return given as Indices;
  }
  const indices = allocate(Uint32Array, count, context);
  for (let i = 0; i < count; i++) {
    const corner = mode.corner?.(i, length) ?? i;
    indices[i] = given ? given[corner] : corner;
  }
  return indices;
}

/** Joins JOINTS_0, JOINTS_1 and so on into one array. */
function interleave<Result extends Float32Array | Uint16Array>(
  sets: ArrayLike<number>[],
  type: new (length: number) => Result,
): Result {
  const result = new type(sets[0].length * sets.length);
  sets.forEach((values, set) => {
    for (let i = 0; i < values.length; i++) result[4 * ((i >> 2) * sets.length + set) + i % 4] = values[i];
  });
  return result;
}

/** The coordinates that tangents follow, if the material needs tangents. */
function tangentUvs({ textures = {}, values = {} }: AssetMaterial): (typeof UV_NAMES)[number] | undefined {
  const map = ["_BumpMap", "_ClearcoatBumpMap", "_AnisotropyMap"].find((name) => textures[name]);
  if (map) return UV_NAMES[values[`${map}_UV`] as number ?? 0];
  return values._Anisotropy ? "uvs" : undefined;
}

/** The file's primitives. Each is decoded when a node first needs it. */
export class Meshes {
  readonly list: MeshData[] = [];
  readonly #parts = new Map<number, AssetPart[]>();

  constructor(
    readonly json: Gltf,
    readonly accessors: Accessors,
    readonly materials: Materials,
    readonly variants: string[],
    readonly context: LoadContext,
  ) {}

  partsOf(mesh: number): AssetPart[] {
    return this.#parts.getOrInsertComputed(mesh, () => {
      const { name = `mesh ${mesh}`, primitives } = item(this.json.meshes, mesh, "mesh");
      // glTF says to skip a primitive with no positions. Splats are added later.
      return primitives.filter((primitive) => primitive.attributes?.POSITION !== undefined && !isSplats(primitive))
        .map((primitive) => this.#part(primitive, name));
    });
  }

  #part(primitive: GLTF.IMeshPrimitive, name: string): AssetPart {
    const material = this.materials.indexOf(primitive.material);
    const mappings = at<{ material: number; variants: number[] }[]>(primitive, MAPPINGS);
    const variants = mappings &&
      Object.fromEntries(
        mappings.flatMap(({ material, variants }) =>
          variants.map((variant) => [item(this.variants, variant, "variant"), this.materials.indexOf(material)])
        ),
      );

    const worn = [material, ...Object.values<number>(variants ?? {})];
    if (new Set(worn.map((index) => this.materials.uvSetsOf(index).join())).size > 1) {
      this.context.warn(`the variants of mesh ${quote(name)} may read the wrong texture coordinates`);
    }
    let mesh = this.#read(primitive, name, this.materials.uvSetsOf(material));
    // Where variants want different tangents, the shader derives them for each.
    const [uvs, otherUvs] = new Set(worn.flatMap((index) => tangentUvs(this.materials.list[index]) ?? []));
    if (uvs && !otherUvs && mesh[uvs] && mesh.normals && !mesh.tangents && mesh.topology === "triangles") {
      mesh = withTangents(mesh, uvs, this.context);
    }
    return { mesh: this.list.push(mesh) - 1, material, variants };
  }

  #arrays(attributes: Record<string, number>, uvSets: number[], mesh: string, vertices: number): MorphTarget {
    // Google Poly's converter writes an accessor of nothing for what a mesh lacks.
    const isLeftEmpty = (name: string, accessor: number): boolean =>
      name !== "positions" && this.accessors.raw(accessor).length === 0;
    const semantics = [
      ["positions", "POSITION"],
      ["normals", "NORMAL"],
      ["tangents", "TANGENT"],
      ["colors", "COLOR_0"],
      ...uvSets.map((set, slot) => [UV_NAMES[slot], `TEXCOORD_${set}`]),
    ].filter(([name, semantic]) => attributes[semantic] !== undefined && !isLeftEmpty(name, attributes[semantic]));
    return Object.fromEntries(semantics.map(([name, semantic]) => {
      const values = this.accessors.floats(attributes[semantic]);
      // Draco's accessors have no count.
      const { count } = this.json.accessors![attributes[semantic]];
      if (count && count !== vertices) {
        invalid(`mesh ${quote(mesh)} has ${vertices} vertices, but ${count} of ${semantic}`);
      }
      // Primitives may share accessors, but each is uploaded on its own.
      this.context.reserve(values.byteLength);
      // Exporters write NaN for the normal or tangent of a triangle with no area. Zero lets the shader pick one.
      if (name === "normals" || name === "tangents") { for (let i = 0; i < values.length; i++) values[i] ||= 0; }
      return [name, values];
    }));
  }

  #read(
    { attributes, indices, mode = TRIANGLES, targets }: GLTF.IMeshPrimitive,
    name: string,
    uvSets: number[],
  ): MeshData {
    const { accessors } = this;
    const vertices = accessors.raw(accessors.ofType(attributes.POSITION, "VEC3", "POSITION")).length / 3;
    const arrays = this.#arrays(attributes, uvSets, name, vertices) as MeshData;
    const shape = MODES[mode] ?? invalid(`mesh ${JSON.stringify(name)} has the mode ${JSON.stringify(mode)}`);
    const mesh: MeshData = {
      ...arrays,
      name,
      topology: shape.topology,
      uvOrigin: "top-left",
      indices: listIndices(
        shape,
        indices === undefined ? undefined : accessors.indices(indices),
        vertices,
        this.context,
      ),
      targets: targets?.map((target) => this.#arrays(target, uvSets.slice(0, MORPHED_UVS), name, vertices)),
    };
    const sets: number[] = [];
    while (`JOINTS_${sets.length}` in attributes && `WEIGHTS_${sets.length}` in attributes) sets.push(sets.length);
    if (sets.length === 0) return mesh;
    const joints = sets.map((set) => accessors.raw(attributes[`JOINTS_${set}`]));
    const weights = sets.map((set) => accessors.floats(attributes[`WEIGHTS_${set}`]));
    const length = 4 * vertices;
    if ([...joints, ...weights].some((values) => values.length !== length)) {
      invalid(`mesh ${JSON.stringify(name)} does not have four joints and four weights for each vertex`);
    }
    this.context.reserve(sets.length * length * (Uint16Array.BYTES_PER_ELEMENT + Float32Array.BYTES_PER_ELEMENT));
    return { ...mesh, joints: interleave(joints, Uint16Array), weights: interleave(weights, Float32Array) };
  }
}

// The geometry of visuals. Each mesh file and each solid is made once, however many visuals show it.
import { type AssetData, type AssetNode, BacklotError, invalid, type LoadContext, quote } from "../../../plugin.ts";
import { materialFor } from "../mesh_tools/mod.ts";
import type { Element } from "../mesh_tools/xml.ts";
import type { FoundFile, Packages } from "./packages.ts";
import { solidOf } from "./solids.ts";

/** A binary STL of no facets is no longer than this. CAD exporters write one for a link that has no body. */
const EMPTY_STL_BYTES = 84;

export interface Shape extends Pick<AssetData, "nodes" | "meshes" | "materials" | "images"> {
  roots: number[];
  /** Whether it takes the URDF's material even where it has colours of its own. */
  isBare: boolean;
  /** Whether its format has Y up, and its one root is there to turn it. */
  isTurnable?: boolean;
}

function rootsOf({ nodes, roots = [...nodes.keys()] }: AssetData): number[] {
  const below = new Set(nodes.flatMap(({ children = [] }) => children));
  return [...new Set(roots).difference(below)];
}

/** Only what draws faces. A file's lamps, cameras and loose edges are no part of the robot, and its names could clash. */
function bodyOf({ nodes, meshes }: AssetData): AssetNode[] {
  const hasFaces = (mesh: number): boolean => (meshes[mesh].topology ?? "triangles") === "triangles";
  const isSolid = meshes.keys().some(hasFaces);
  return nodes.map(({ name: _name, light: _light, camera: _camera, extras: _extras, parts, ...node }) => ({
    ...node,
    parts: parts?.filter(({ mesh }) => !isSolid || hasFaces(mesh)),
  }));
}

export class Shapes {
  readonly #packages: Packages;
  readonly #context: LoadContext;
  readonly #files = new Map<string, Promise<Shape | undefined>>();
  readonly #solids = new Map<string, Shape | undefined>();

  constructor(packages: Packages, context: LoadContext) {
    this.#packages = packages;
    this.#context = context;
  }

  /** What an element within a `<geometry>` describes. It warns of one that cannot be drawn, and gives undefined. */
  async read(element: Element): Promise<Shape | undefined> {
    if (element.tag !== "mesh") {
      const key = JSON.stringify([element.tag, element.attributes]);
      return this.#solids.getOrInsertComputed(key, () => this.#solid(element));
    }
    const uri = element.attributes.filename?.trim() || invalid('a <mesh> has no "filename"');
    const file = await this.#packages.find(uri);
    if (file instanceof BacklotError) throw file;
    return await this.#files.getOrInsertComputed(file.path, () => this.#load(file));
  }

  #solid(element: Element): Shape | undefined {
    const mesh = solidOf(element);
    if (!mesh) {
      this.#context.warn(`a shape of the kind ${quote(element.tag)} cannot be drawn, and is left out`);
      return undefined;
    }
    const arrays = [mesh.positions, mesh.normals, mesh.uvs, mesh.indices];
    for (const array of arrays) this.#context.reserve(array?.byteLength ?? 0);
    const material = materialFor({ part: 0, mesh, oneSided: true });
    const nodes = [{ parts: [{ mesh: 0, material: 0 }] }];
    return { nodes, roots: [0], meshes: [mesh], materials: [material], isBare: true };
  }

  async #load({ path, size }: FoundFile): Promise<Shape | undefined> {
    const isStl = /\.stl$/i.test(path);
    if (isStl && size <= EMPTY_STL_BYTES) {
      this.#context.warn(`${quote(path)} has no facets, and is left out`);
      return undefined;
    }
    // As in RViz, a file's unit counts and the up axis that it states does not. Only glTF is turned.
    const asset = await this.#context.load(path, { keepAxes: true });
    if (asset.composition) invalid(`${quote(path)} is a scene, not a mesh`);
    const { meshes, materials, images } = asset;
    const shape = { nodes: bodyOf(asset), roots: rootsOf(asset), meshes, materials, images, isBare: isStl };
    if (!/\.(gltf|glb)$/i.test(path)) return shape;
    const turner = shape.nodes.push({ children: shape.roots }) - 1;
    return { ...shape, roots: [turner], isTurnable: true };
  }
}

// Hangs shapes on links, and merges their meshes, materials and pictures into the robot's one asset.
import {
  type AssetData,
  type AssetImage,
  type AssetMaterial,
  type AssetNode,
  type AssetPart,
  checkLimit,
  CLAY,
  invalid,
  type LoadContext,
  type MeshData,
  toVec3,
  type Vec3,
} from "../../../plugin.ts";
import { materialFor } from "../mesh_tools/mod.ts";
import { child, type Element } from "../mesh_tools/xml.ts";
import { Materials } from "./materials.ts";
import { Packages } from "./packages.ts";
import { type Shape, Shapes } from "./shapes.ts";
import { numbersOf, originOf } from "./values.ts";

/** A material, with the list of pictures that its textures index. */
interface Worn {
  material: AssetMaterial;
  /** Undefined for the URDF's own list, which is complete only at the end. */
  images?: AssetImage[];
}

/** Whether it only stands for faces that have none: a reader's plain one, or the grey that Blender writes in an MTL. */
function isPlaceholder({ name, values = {}, textures = {} }: AssetMaterial): boolean {
  if (Object.keys(textures).length > 0) return false;
  const color = (values._Color ?? CLAY) as readonly number[];
  if (name === "None") return color[0] === color[1] && color[1] === color[2];
  return name === "default" && color === CLAY;
}

function scaleOf(geometry: Element): Vec3 {
  const scale = geometry.tag === "mesh" ? numbersOf(geometry, "scale", 3, 1) : undefined;
  const [x = 1, y = x, z = x] = scale ?? [];
  return toVec3([x, y, z]);
}

export class Visuals {
  /** The nodes that each hold a glTF mesh. */
  readonly turners: AssetNode[] = [];
  readonly #nodes: AssetNode[];
  readonly #context: LoadContext;
  readonly #shapes: Shapes;
  readonly #materials: Materials;
  readonly #meshIndices = new Map<MeshData, number>();
  readonly #withoutColors = new Map<MeshData, MeshData>();
  readonly #worn: Worn[] = [];
  readonly #wornIndices = new Map<AssetMaterial, Map<boolean | undefined, number>>();
  #partCount = 0;

  /** It adds to `nodes`. */
  constructor(robot: Element, nodes: AssetNode[], context: LoadContext) {
    const packages = new Packages(context);
    this.#nodes = nodes;
    this.#context = context;
    this.#shapes = new Shapes(packages, context);
    this.#materials = new Materials(robot, packages, context);
  }

  get isEmpty(): boolean {
    return this.#partCount === 0;
  }

  /** Gives a link's node a child for each of its `<visual>` or `<collision>` elements. */
  async add(link: AssetNode, visuals: Element[]): Promise<void> {
    let material: Element | undefined;
    for (const visual of visuals) {
      // As in RViz, a visual with no material has that of the one before it.
      material = child(visual, "material") ?? material;
      const geometry = child(visual, "geometry")?.children[0] ?? invalid(`a <${visual.tag}> has no geometry`);
      const placement = { ...originOf(visual), scale: scaleOf(geometry) };
      const shape = await this.#shapes.read(geometry);
      if (!shape) continue;
      const children = await this.#copy(shape, material);
      if (shape.isTurnable) this.turners.push(this.#nodes[children[0]]);
      link.children!.push(this.#nodes.push({ ...placement, children }) - 1);
    }
  }

  finish(): Required<Pick<AssetData, "meshes" | "materials" | "images">> {
    const ownImages = this.#materials.pictures.finish();
    // The loader knows by an image's identity which file named it, so images are listed and never copied.
    const imageIndices = new Map<AssetImage, number>();
    const materials = this.#worn.map(({ material, images = ownImages }) => {
      const textures = Object.entries(material.textures ?? {}).map(([property, texture]) => {
        const image = imageIndices.getOrInsert(images[texture.image], imageIndices.size);
        return [property, { ...texture, image }];
      });
      return { ...material, textures: Object.fromEntries(textures) };
    });
    return { meshes: [...this.#meshIndices.keys()], materials, images: [...imageIndices.keys()] };
  }

  /** Adds a shape's nodes, and gives the top ones. */
  async #copy(shape: Shape, material: Element | undefined): Promise<number[]> {
    const { limits } = this.#context;
    const first = this.#nodes.length;
    const moved = (indices: number[]): number[] => indices.map((index) => first + index);
    checkLimit(limits, "nodes", first + shape.nodes.length);
    for (const { children = [], parts = [], skin, ...node } of shape.nodes) {
      this.#partCount += parts.length;
      checkLimit(limits, "parts", this.#partCount);
      this.#nodes.push({
        ...node,
        children: moved(children),
        parts: await Array.fromAsync(parts, (part) => this.#part(shape, part, material)),
        skin: skin && { ...skin, joints: moved(skin.joints) },
      });
    }
    return moved(shape.roots);
  }

  /** RViz's rule: the URDF's material goes only on what has none of its own. */
  async #part(shape: Shape, part: AssetPart, material: Element | undefined): Promise<AssetPart> {
    const mesh = shape.meshes[part.mesh];
    const own = shape.materials[part.material];
    const isOpen = shape.isBare || (isPlaceholder(own) && !mesh.colors);
    const given = material && isOpen ? await this.#materials.convert(material, mesh.uvs !== undefined) : undefined;
    if (!given) {
      const worn = { material: own, images: shape.images };
      return { mesh: this.#meshIndex(mesh), material: this.#materialIndex(own, worn) };
    }
    const plain = mesh.colors ? this.#withoutColors.getOrInsert(mesh, { ...mesh, colors: undefined }) : mesh;
    const fitted = materialFor({ part: 0, mesh, oneSided: !own.doubleSided }, given);
    return { mesh: this.#meshIndex(plain), material: this.#materialIndex(given, { material: fitted }) };
  }

  #meshIndex(mesh: MeshData): number {
    return this.#meshIndices.getOrInsert(mesh, this.#meshIndices.size);
  }

  /** Parts share a material if it has the same source and shows the same sides. */
  #materialIndex(source: AssetMaterial, worn: Worn): number {
    const bySides = this.#wornIndices.getOrInsertComputed(source, () => new Map());
    return bySides.getOrInsertComputed(worn.material.doubleSided, () => this.#worn.push(worn) - 1);
  }
}

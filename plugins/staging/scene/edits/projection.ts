// Gives maps a size in the world, and so needs no coordinates of the mesh.
import type { Material, Node } from "../../../../plugin.ts";
import { PROJECTED_UV } from "../../../shading/standard/shaders.ts";

/** They belong to one mesh's own coordinates. */
const BAKED = ["_OcclusionMap", "_ThicknessMap"];
/** A model whose size lies between these is taken to be in metres, and to suit a picture of one. */
const HUMAN_SIZES = [0.3, 6];

const canProject = ({ shader }: Material): boolean => shader.data.keywords.includes("PROJECTED");

const mapsOf = ({ shader: { properties } }: Material): string[] =>
  Object.keys(properties).filter((name) => properties[name].type === "texture");

/** Projects one map, with a width in the world for its picture. */
export function projectMap(material: Material, name: string, size: number): void {
  material.enableKeyword("PROJECTED").setInt(`${name}_UV`, PROJECTED_UV);
  material.set(`${name}_ST`, material.getVector(`${name}_ST`).toSpliced(0, 2, 1 / size, 1 / size));
}

/** The same for all that it has, or will be given. */
export function projectMaps(material: Material, size: number): void {
  for (const name of mapsOf(material)) if (!BAKED.includes(name)) projectMap(material, name, size);
}

/** Projects the maps of those of some materials that a mesh with no coordinates wears, which would show flat. */
export function projectWhereNeeded(root: Node, materials: Iterable<Material>): void {
  const unplaced = (material: Material): string[] =>
    mapsOf(material).filter((name) => material.getTexture(name) && material.getInt(`${name}_UV`) === 0);
  const mapped = new Set([...materials].filter((material) => canProject(material) && unplaced(material).length > 0));
  if (mapped.size === 0) return;
  const bare = root.walk().flatMap(({ parts }) => parts).filter(({ mesh }) => !mesh.data.uvs);
  const needy = mapped.intersection(new Set(bare.map(({ material }) => material)));
  if (needy.size === 0) return;
  const longest = Math.max(...root.bounds().size);
  const size = longest > 0 && (longest < HUMAN_SIZES[0] || longest > HUMAN_SIZES[1]) ? longest : 1;
  for (const material of needy) {
    for (const name of unplaced(material)) {
      const [across, down, ...offset] = material.getVector(`${name}_ST`);
      projectMap(material, name, size);
      material.set(`${name}_ST`, [across / size, down / size, ...offset]);
    }
  }
}

// Gives a node's materials random values.
import type { Material, Node, Texture } from "../../../../plugin.ts";
import { colorIn, numberIn, type Random, wholeIn } from "./ranges.ts";
import type { MaterialRanges } from "./schema.ts";

export class Painter implements Disposable {
  /** For each node that has been painted: its materials, which others share, and its own copies of them. */
  readonly #copies = new Map<Node, Map<Material, Material>>();

  /** `span` is how many times a tiling of 1 repeats. */
  constructor(readonly ranges: MaterialRanges, readonly textures: Texture[], readonly span = 1) {}

  paint(node: Node, random: Random): void {
    const { color, roughness, metallic, textures, tiling = 1, chance = 1 } = this.ranges;
    const applies = random() < chance;
    const tint = color === undefined ? undefined : colorIn(color, random);
    const [rough, metal, repeats] = [roughness, metallic, tiling].map((range) => range && numberIn(range, random));
    const texture = this.textures[wholeIn([0, this.textures.length - 1], random)] ?? null;
    for (const [own, copy] of this.#copies.getOrInsertComputed(node, () => this.#separate(node))) {
      copy.restore(own.snapshot());
      if (!applies) continue;
      const set = (name: string, value?: number | number[]): unknown =>
        value !== undefined && copy.hasProperty(name) && copy.set(name, value);
      if (textures !== undefined && copy.hasProperty("_MainTex")) {
        const times = this.span * repeats!;
        copy.setTexture("_MainTex", texture, { tiling: [times, times], offset: [0, 0] });
      }
      // A picked texture shows in its own colours, and glass stays glass.
      const rgb = tint ?? (texture ? [1, 1, 1] : undefined);
      if (rgb && copy.hasProperty("_Color")) set("_Color", [...rgb, ...own.getColor("_Color").slice(3)]);
      set("_Smoothness", rough === undefined ? undefined : 1 - rough);
      set("_Metallic", metal);
    }
  }

  [Symbol.dispose](): void {
    for (const copies of this.#copies.values()) for (const copy of copies.values()) copy.dispose();
  }

  #separate(top: Node): Map<Material, Material> {
    const copies = new Map<Material, Material>();
    for (const node of top.walk()) {
      // A mesh with an outline is only a canvas for a shader that its own plugin drives.
      node.parts = node.parts.map(({ mesh, material }) => ({
        mesh,
        material: mesh.data.outline ? material : copies.getOrInsertComputed(material, () => material.clone()),
      }));
    }
    return copies;
  }
}

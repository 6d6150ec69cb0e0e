// The scene as the tracer's shaders read it. It is built again only when something in it has changed.
import {
  boundsOf,
  type Box,
  catchesShadows,
  type Drawable,
  type Gpu,
  mirrorsScene,
  type PassContext,
  type UniformValue,
  type Vec3,
} from "../../../../plugin.ts";
import { isSolidGlass } from "../../standard/solids.ts";
import { GLOW } from "../shaders.ts";
import { Atlas } from "./atlas.ts";
import { type Emitters, findEmitters } from "./emitters.ts";
import { gatherGeometry } from "./geometry.ts";
import { checkTraceable, glows, materialKeywords, materialRows } from "./materials.ts";
import { Tables } from "./table.ts";
import { buildTree, TREE_WIDTH } from "./tree.ts";

export interface TracedScene {
  values: Record<string, UniformValue>;
  /** One drawable for each material. */
  materials: Drawable[];
  keywords: string[];
  bounds: Box;
  /** What the shaders' positions are relative to. */
  centre: Vec3;
  /** Of its glowing triangles: radiance times area. */
  power: number;
}

export class SceneCache implements Disposable {
  readonly #tables: Tables;
  readonly #atlas: Atlas;
  #built: { revision: string; scene: TracedScene } | undefined;

  constructor(readonly gpu: Gpu) {
    this.#tables = new Tables(gpu);
    this.#atlas = new Atlas(gpu);
  }

  [Symbol.dispose](): void {
    this.#tables[Symbol.dispose]();
    this.#atlas.texture?.dispose();
  }

  async read(context: PassContext): Promise<TracedScene> {
    const { revision } = context.view;
    if (this.#built?.revision !== revision) {
      this.#built = undefined;
      this.#tables[Symbol.dispose]();
      this.#built = { revision, scene: await this.#build(context) };
    }
    return this.#built.scene;
  }

  async #build(context: PassContext): Promise<TracedScene> {
    const tables = this.#tables;
    const drawables = context.view.drawables.filter((drawable) => !catchesShadows(drawable) && !mirrorsScene(drawable));
    // They come in the order of their showing, which depends on earlier frames and would steer the sampling of glows.
    drawables.sort((a, b) => a.id - b.id);
    // One material may be a solid on a closed mesh, and a sheet on another.
    const groups = [...Map.groupBy(drawables, ({ material }) => material).values()]
      .flatMap((alike) => [...Map.groupBy(alike, isSolidGlass).values()]);
    const materials = groups.map((group) => group.at(-1)!);
    materials.forEach(checkTraceable);
    const numbers = new Map(groups.flatMap((group, index) => group.map((drawable) => [drawable, index])));
    const bounds = boundsOf(drawables);
    const centre: Vec3 = bounds.isEmpty ? [0, 0, 0] : bounds.center;
    const geometry = gatherGeometry(context, drawables, (drawable) => numbers.get(drawable)!, centre);
    const tree = await buildTree(geometry.triangles, () => context.progress(0));
    await this.#atlas.update(context, materials);
    const values = {
      uTree: tables.add("path tree", tree, TREE_WIDTH),
      uCorners: tables.add("path corners", geometry.corners),
      uVertices: tables.add("path vertices", geometry.vertices),
      uInstances: tables.add("path instances", geometry.instances),
      uMaterials: tables.add(
        "path materials",
        materialRows(materials, (handle, srgb) => this.#atlas.placeOf(handle, srgb)),
      ),
      uAtlas: this.#atlas.texture!,
    };
    const keywords = geometry.colored ? ["COLORS"] : [];

    const measure = (emitters: Emitters): Float32Array => {
      const radiances = new Float32Array(emitters.uEmitterCount);
      const buffer = this.gpu.buffer();
      buffer.write(radiances);
      const maps = materials.flatMap((drawable) => materialKeywords(drawable, false));
      const choice = {
        keywords: [
          ...keywords,
          ...["_EmissionMap_SET", "_MainTex_SET", "PROJECTED"].filter((map) => maps.includes(map)),
        ],
      };
      context.dispatch(GLOW, emitters.uEmitters.descriptor.size, { ...values, ...emitters, Glows: buffer }, choice);
      buffer.read(radiances);
      buffer.dispose();
      return radiances;
    };
    const glowing = materials.map(glows);
    const emitters = findEmitters(tree, tables, (instance) => glowing[geometry.instances[16 * instance + 3]], measure);
    if (emitters) values.uTree.upload(tree);
    return {
      materials,
      bounds,
      centre,
      power: emitters?.power ?? 0,
      values: { ...values, ...emitters?.values },
      keywords: [...keywords, ...emitters ? ["EMITTERS"] : []],
    };
  }
}

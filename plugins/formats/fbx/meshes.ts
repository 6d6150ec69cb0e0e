// Puts each model's mesh on a node, with its materials, its skin and its blend shapes.
import { identity, type LoadContext, multiply } from "../../../plugin.ts";
import { type Assembly, buildPieces, matrixOf, type Surface } from "../mesh_tools/kit.ts";
import type { Piece } from "../mesh_tools/mod.ts";
import { offsetsOf, readSkin, readSliders, type Skin, type Slider, weightsOf } from "./deformers.ts";
import { type FbxDocument, FbxObject } from "./document.ts";
import { type Dress, readFaces } from "./geometry.ts";
import { readSurface } from "./materials.ts";
import { hasPosedNormals } from "./normals.ts";
import { geometricPose } from "./poses.ts";
import { child, textOf } from "./records.ts";
import { restTake } from "./takes.ts";
import { isFromBlender, isTexture, Textures } from "./textures.ts";

interface Shape {
  pieces: Piece[];
  dresses: Dress[];
  uvNames: string[];
  sliders: Slider[];
  skin?: Skin;
}

/** Stands in where faces have a texture and no material. */
const NO_MATERIAL = new FbxObject("Material", "default", "", { name: "Material", values: [], children: [] });

export class Meshes {
  readonly textures: Textures;
  readonly #shapes = new Map<FbxObject, Shape>();
  readonly #surfaces = new Map<string, Surface>();
  readonly #ids = new Map<FbxObject, number>();
  /** Before version 7 a model holds its mesh, and a copy gives only the name of it. */
  readonly #holders = new Map<string, FbxObject>();

  constructor(readonly document: FbxDocument, readonly assembly: Assembly, readonly context: LoadContext) {
    this.textures = new Textures(document, (message) => assembly.warn(message));
    for (const object of document.objects.filter(({ record }) => child(record, "Vertices"))) {
      this.#holders.getOrInsert(textOf(object.record, "NodeAttributeName"), object);
    }
    this.#holders.delete("");
  }

  geometryOf(model: FbxObject): FbxObject | undefined {
    if (child(model.record, "Vertices")) return model;
    return model.linked("Geometry", "Mesh")[0] ?? this.#holders.get(textOf(model.record, "NodeAttributeName"));
  }

  /** Gives the sliders of the node's morph weights, in order. */
  furnish(index: number, model: FbxObject, nodeOf: Map<FbxObject, number>): Slider[] {
    const geometry = this.geometryOf(model)!;
    const { pieces, dresses, uvNames, sliders, skin } = this.#shapes
      .getOrInsertComputed(geometry, () => this.#read(geometry, model));
    const materials = model.linked("Material");
    const textures = model.inputs.map(({ object }) => object).filter(isTexture);
    for (const piece of pieces) {
      const surface = this.#surface(dresses[piece.part], materials, textures);
      this.assembly.wear(index, { piece, surface, slotOf: (name) => uvNames.indexOf(name) });
    }
    const node = this.assembly.nodes[index];
    this.context.reserve(Float64Array.BYTES_PER_ELEMENT * (16 * sliders.length + 32 * (skin?.joints.length ?? 0)));
    if (sliders.length > 0) node.morphWeights = sliders.flatMap((slider) => weightsOf(slider, restTake()).at(0));
    if (skin) {
      const geometric = matrixOf(geometricPose(model));
      const matrices = [...skin.joints.map(({ inverseBind }) => multiply(inverseBind, geometric)), identity()];
      const joints = [...skin.joints.map(({ bone }) => nodeOf.get(bone)!), index];
      node.skin = { joints, inverseBindMatrices: Float32Array.from(matrices.flat()) };
    }
    return sliders;
  }

  #read(geometry: FbxObject, model: FbxObject): Shape {
    const { assembly, context } = this;
    const { faces, dresses, uvNames } = readFaces(model.name, geometry.record, context);
    const count = faces.corners.positions.values.length / 3;
    const [deformer] = geometry.linked("Deformer", "Skin");
    if (geometry.linked("Deformer", "VertexCacheDeformer")[0]) assembly.warn("its vertex caches are left out");
    const skin = deformer && readSkin(deformer, count, context);
    if (skin && /Maya/.test(this.document.creator) && hasPosedNormals(faces)) faces.corners.normals = undefined;
    const sliders = readSliders(geometry, model, context);
    const morphs = sliders.flatMap(({ shapes, mask }) => shapes.map((shape) => offsetsOf(shape, mask, count, context)));
    const pieces = buildPieces({ name: model.name, faces, influences: skin?.influences, morphs }, context);
    return { pieces, dresses, uvNames, sliders, skin };
  }

  #surface(dress: Dress, materials: FbxObject[], textures: FbxObject[]): Surface | undefined {
    const added = dress.textures.flatMap(([property, i]) => textures[i] ? [{ property, object: textures[i] }] : []);
    const material = materials[dress.material] ?? materials[0] ?? (added.length > 0 ? NO_MATERIAL : undefined);
    if (!material) return undefined;
    const idOf = (object: FbxObject): number => this.#ids.getOrInsert(object, this.#ids.size);
    const key = `${idOf(material)} ${added.map(({ property, object }) => property + idOf(object))}`;
    return this.#surfaces
      .getOrInsertComputed(key, () => readSurface(material, added, this.textures, isFromBlender(this.document)));
  }
}

// Turns the tree of models into nodes, and the takes into their tracks.
import { checkLimit, invalid, type LoadContext, quote, type Track } from "../../../plugin.ts";
import { type Assembly, type Baker, combine, type Signal, transformOf } from "../mesh_tools/kit.ts";
import { type Slider, weightsOf } from "./deformers.ts";
import type { FbxDocument, FbxObject } from "./document.ts";
import type { Meshes } from "./meshes.ts";
import { geometricPose, POSE_OF, Poses, undoesEvenly } from "./poses.ts";
import { restTake, type Take } from "./takes.ts";

/** The effort of posing a model in a take, beside that of evaluating a curve once. */
const MODEL_EFFORT = 20;
/** The shapes that games collide with, by Unreal's names for them. */
const COLLIDER = /^U(CX|BX|SP|CP)_/;
const UNMOVED = [0, 0, 0, 0, 0, 0, 1, 1, 1, 1];

/** Each model's parent, with parents before their children. */
function parentsOf({ objects }: FbxDocument, { limits }: LoadContext): Map<FbxObject, FbxObject | undefined> {
  const models = objects.filter(({ kind }) => kind === "Model");
  const below = Map.groupBy(
    models,
    ({ outputs }) => outputs.find(({ object, property }) => object.kind === "Model" && !property)?.object,
  );
  const parents = new Map<FbxObject, FbxObject | undefined>();
  for (let level: (FbxObject | undefined)[] = [undefined], depth = 0; level.length > 0; depth++) {
    checkLimit(limits, "depth", depth);
    for (const parent of level) for (const model of below.get(parent) ?? []) parents.set(model, parent);
    level = level.flatMap((parent) => below.get(parent) ?? []);
  }
  const lost = models.find((model) => !parents.has(model));
  return lost ? invalid(`the parents of ${quote(lost.name)} go round in a circle`) : parents;
}

export class Scene {
  /** Each model's node. */
  readonly nodeOf = new Map<FbxObject, number>();
  /** For each take. */
  readonly tracks: Track[][];
  readonly #rest = restTake();

  constructor(
    readonly document: FbxDocument,
    readonly takes: Take[],
    readonly assembly: Assembly,
    readonly baker: Baker,
  ) {
    this.tracks = takes.map(() => []);
  }

  addModels(root: number, context: LoadContext): void {
    const { assembly, baker } = this;
    const resting = new Poses(this.#rest);
    const posers = this.takes.map((take) => new Poses(take));
    const detailed = new Set<FbxObject>();
    for (const [model, parent] of parentsOf(this.document, context)) {
      const rest = resting.of(model, parent).at(0);
      const moves = posers.map((poses) => {
        baker.spend(MODEL_EFFORT + poses.take.layers.length);
        return baker.sample(poses.of(model, parent), poses.take.span, 3);
      });
      const isEven = undoesEvenly(rest) && moves.every(({ rows }) => rows.every(undoesEvenly));
      let index = parent ? this.nodeOf.get(parent)! : root;
      for (const pick of isEven ? [POSE_OF.whole] : [POSE_OF.outer, POSE_OF.inner]) {
        index = assembly.add(
          { name: pick === POSE_OF.outer ? undefined : model.name, ...transformOf(pick(rest)) },
          index,
        );
        moves.forEach((samples, take) => this.tracks[take].push(...baker.poseTracks(index, samples, rest, pick)));
      }
      this.nodeOf.set(model, index);

      // Levels of detail lie one over another, and the first is the finest.
      const isCoarser = parent?.type === "LodGroup" && detailed.has(parent);
      if (parent) detailed.add(parent);
      if (COLLIDER.test(model.name)) assembly.warn("its collision shapes are hidden");
      if (isCoarser || COLLIDER.test(model.name)) assembly.nodes[index].visible = false;
      else if (this.#hidesChildren) this.#showAsTold(index, model);
    }
  }

  addMeshes(meshes: Meshes): void {
    for (const [model, node] of this.nodeOf) {
      if (!meshes.geometryOf(model)) continue;
      const pose = geometricPose(model);
      const isShown = [this.#rest, ...this.takes].every((take) => {
        const shown = this.#shown(model, take);
        return shown.keys.length === 0 && shown.at(0)[0];
      });
      const hidesItself = !this.#hidesChildren && !isShown;
      const needsNode = hidesItself || pose.some((value, i) => value !== UNMOVED[i]);
      const index = needsNode ? this.assembly.add({ name: model.name, ...transformOf(pose) }, node) : node;
      if (hidesItself) this.#showAsTold(index, model);
      this.#morph(index, meshes.furnish(index, model, this.nodeOf));
    }
  }

  /** In other programs, a hidden bone or dummy leaves what hangs from it in view. */
  get #hidesChildren(): boolean {
    return /Maya/.test(this.document.creator);
  }

  #shown(model: FbxObject, take: Take): Signal {
    return combine([take.signal(model, "Visibility", [1])], ([visibility]) => [Number(visibility > 0)]);
  }

  #showAsTold(index: number, model: FbxObject): void {
    const rest = this.#shown(model, this.#rest).at(0);
    this.assembly.nodes[index].visible = rest[0] === 1;
    this.#animate({ kind: "node", index, property: "visible" }, rest, (take) => this.#shown(model, take));
  }

  #morph(index: number, sliders: Slider[]): void {
    let offset = 0;
    for (const slider of sliders) {
      const rest = weightsOf(slider, this.#rest).at(0);
      this.#animate({ kind: "morph", index, offset }, rest, (take) => weightsOf(slider, take));
      offset += rest.length;
    }
  }

  #animate(target: Track["target"], rest: readonly number[], signalIn: (take: Take) => Signal): void {
    this.takes.forEach((take, i) => {
      this.baker.spend(take.layers.length + rest.length);
      this.tracks[i].push(...this.baker.track(target, this.baker.sample(signalIn(take), take.span), rest));
    });
  }
}

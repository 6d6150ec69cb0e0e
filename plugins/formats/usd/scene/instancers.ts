// A PointInstancer draws other prims many times over.
import {
  type AssetNode,
  checkLimit,
  compose,
  identity,
  invalid,
  mat4,
  type Matrix,
  multiply,
  quote,
  toQuaternion,
  toVec3,
} from "../../../../plugin.ts";
import { allocate } from "../../mesh_tools/mod.ts";
import { applyEdits } from "../layer/specs.ts";
import type { Prim } from "../stage/prim.ts";
import { elementCurves, type Motion } from "./operations.ts";
import type { Tree } from "./tree.ts";

/** Adds a prototype's nodes below a node. Gives false if they have a skin. */
type AddPrototype = (prototype: Prim, parent: number) => boolean;

/** The instances that show, by the index of their prototype. */
function instancesOf(prim: Prim, prototypes: number, tree: Tree): Map<number, number[]> {
  const { context } = tree.timeline;
  const [kinds = [], ids, invisible = []] = ["protoIndices", "ids", "invisibleIds"].map((name) => prim.numbers(name));
  checkLimit(context.limits, "instances", kinds.length);
  context.spend(16 * kinds.length);
  if ((prim.numbers("positions")?.length ?? 0) < 3 * kinds.length) {
    invalid(`${quote(prim.path)} has fewer positions than instances`);
  }
  if (["protoIndices", "invisibleIds"].some((name) => prim.attribute(name)?.isAnimated)) {
    context.warn(`${quote(prim.path)} keeps the instances that it has at the start`);
  }
  if (prim.propertyNames("primvars:display").some((name) => (prim.numbers(name)?.length ?? 0) > 3)) {
    context.warn(`the instances of ${quote(prim.path)} do not get colours of their own`);
  }
  const hidden = new Set([
    ...invisible,
    ...applyEdits(prim.opinions.flatMap(({ site }) => site.spec.inactiveIds ?? [])),
  ]);
  const shown = kinds.keys().filter((i) => !hidden.has(ids?.[i] ?? i) && kinds[i] >= 0 && kinds[i] < prototypes);
  return Map.groupBy(shown, (i) => kinds[i]);
}

/** Each node below one that draws something, with its place relative to that one. */
function* drawnBelow(nodes: AssetNode[], index: number, parent: Matrix): Generator<[AssetNode, Matrix]> {
  const node = nodes[index];
  const matrix = multiply(parent, compose(node));
  if (node.visible === false) return;
  if (node.parts?.length) yield [node, matrix];
  for (const child of node.children ?? []) yield* drawnBelow(nodes, child, matrix);
}

/** Still copies of still prims are drawn as instances. Where anything moves, each copy has nodes of its own. */
export function addInstances(prim: Prim, parent: number, tree: Tree, addPrototype: AddPrototype): void {
  const { nodes, timeline } = tree;
  const { context, start } = timeline;
  const prototypes = prim.targets("prototypes") ?? [];
  const attributes = [
    prim.attribute("positions"),
    prim.attribute("orientationsf") ?? prim.attribute("orientations"),
    prim.attribute("scales"),
  ];
  const [positions, rotations, scales] = attributes.map((attribute) => elementCurves(attribute, timeline));
  const motionOf = (i: number): Required<Motion> => ({
    position: positions(i, [0, 0, 0]),
    rotation: rotations(i, [0, 0, 0, 1]),
    scale: scales(i, [1, 1, 1]),
  });
  const moves = attributes.some((attribute) => timeline.within(attribute?.times ?? []).length > 0);

  for (const [kind, members] of instancesOf(prim, prototypes.length, tree)) {
    const prototype = prim.find(prototypes[kind]);
    if (!prototype) {
      context.warn(`${quote(prim.path)} goes without ${quote(prototypes[kind])}, which does not exist`);
      continue;
    }
    // One copy is made on trial, to see what it draws, and taken back.
    const trackCount = timeline.trackCount;
    const instanceCount = tree.instanceCount;
    const trial = tree.add(undefined, "");
    const isStill = !moves && addPrototype(prototype, trial) && timeline.trackCount === trackCount;
    const drawn = [...drawnBelow(nodes, trial, identity())];
    timeline.truncate(trackCount);
    nodes.length = trial;
    tree.instanceCount = instanceCount;
    if (!isStill) {
      for (const i of members) addPrototype(prototype, tree.add(parent, `${prim.name} ${i}`, [motionOf(i)]));
      continue;
    }
    const places = members.map((i) => {
      const { position, rotation, scale } = motionOf(i);
      return compose({
        position: toVec3(position.at(start)),
        rotation: toQuaternion(rotation.at(start)),
        scale: toVec3(scale.at(start)),
      });
    });
    for (const [{ name, parts, morphWeights, instances: inner = Float64Array.from(identity()) }, matrix] of drawn) {
      checkLimit(context.limits, "instances", tree.instanceCount += places.length * inner.length / 16);
      const instances = allocate(Float64Array, places.length * inner.length, context);
      places.forEach((place, i) => {
        const outer = multiply(place, matrix);
        for (let at = 0; at < inner.length; at += 16) {
          mat4.multiply(instances.subarray(i * inner.length + at), outer, inner.subarray(at));
        }
      });
      Object.assign(nodes[tree.add(parent, name!)], { parts, morphWeights, instances });
    }
  }
}

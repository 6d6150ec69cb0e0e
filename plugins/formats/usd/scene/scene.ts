// Walks the stage, and makes nodes of its prims.
import { type AssetNode, type AssetPart, checkLimit, quote } from "../../../../plugin.ts";
import type { Context } from "../context.ts";
import { childPath } from "../stage/paths.ts";
import type { Prim } from "../stage/prim.ts";
import { lensOf } from "./cameras.ts";
import { addInstances } from "./instancers.ts";
import { placementOf } from "./operations.ts";
import type { Lineage } from "./primvars.ts";
import { type Shape, Shapes } from "./shapes.ts";
import { addJoints, inheritedTarget, type Rig, skinOf } from "./skeletons.ts";
import { isSolid } from "./solids.ts";
import { hasSplats } from "./splats.ts";
import type { Timeline } from "./timeline.ts";
import { Tree } from "./tree.ts";

/** The stage, or one copy of a prototype. A mesh may come before its skeleton, so it waits for the end of this. */
interface Scope {
  rigs: Map<Prim, Rig>;
  deformed: { lineage: Lineage; node: number; shape: Shape }[];
  /** The node that a prim hangs from when it ignores its parents. */
  top: number;
}

interface Visit extends Lineage {
  /** Hidden prims get nodes too, since a skeleton is often hidden. */
  hidden: boolean;
  depth: number;
  /** How many opinions it and its ancestors have, which is what finding anything inherited takes. */
  opinions: number;
  scope: Scope;
}

const OPINION_BYTES = 40;
/** An instancer takes several times as much of the call stack as a plain prim, and may be its own prototype. */
const LEVELS_PER_INSTANCER = 8;
const NOT_PLACES = /^(Material|Shader|NodeGraph|GeomSubset|SkelAnimation|BlendShape|Render\w+|Physics\w+)$/;
const NOT_DRAWN = /^(\w+Curves|NurbsPatch|TetMesh|Volume|\w+Light(_1)?|Preliminary_Text|ParticleField\w*)$/;

function hasRenderPurpose(prim: Prim, seen = new Set<unknown>()): boolean {
  if (prim.text("purpose") === "render") return true;
  if (seen.has(prim.children)) return false;
  seen.add(prim.children);
  return prim.children.values().some((child) => hasRenderPurpose(child, seen));
}

export class Scene {
  readonly shapes: Shapes;
  /** Where each prim's splats are drawn. The parts are filled in once the splats have been read. */
  readonly splats = new Map<Prim, AssetPart>();
  readonly #tree: Tree;
  readonly #leftOut = new Map<string, number>();
  /** A proxy stands in for something finer, so it is drawn only where there is nothing else. */
  #hidesProxies: boolean | undefined;

  constructor(
    readonly root: Prim,
    readonly metres: number,
    readonly timeline: Timeline,
    readonly context: Context,
  ) {
    this.shapes = new Shapes(timeline);
    this.#tree = new Tree(timeline);
    const top = this.#tree.add(undefined, "");
    const scope: Scope = { rigs: new Map(), deformed: [], top };
    this.#addChildren({ prim: root, path: "/", hidden: false, depth: 0, opinions: 0, scope }, top);
    this.#deform(scope);
  }

  get nodes(): AssetNode[] {
    return this.#tree.nodes;
  }

  /** The kinds of prim that cannot be drawn, with how many there are of each. */
  get leftOut(): string {
    return [...this.#leftOut].map(([type, count]) => `${count} ${quote(type)}`).join(", ");
  }

  #addChildren(visit: Visit, node: number): void {
    for (const child of visit.prim.children.values()) if (child.isDefined) this.#add(child, visit, node);
  }

  #isHidden(prim: Prim): boolean {
    const purpose = prim.text("purpose");
    if (purpose === "guide" || purpose === "proxy" && (this.#hidesProxies ??= hasRenderPurpose(this.root))) return true;
    const times = this.timeline.within(prim.attribute("visibility")?.times ?? []);
    return [this.timeline.start, ...times].every((time) => prim.attribute("visibility")?.at(time) === "invisible");
  }

  #add(prim: Prim, parent: Visit, parentNode: number): void {
    if (NOT_PLACES.test(prim.type)) return;
    const { timeline, nodes } = this;
    const { scope } = parent;
    const hidden = parent.hidden || this.#isHidden(prim);
    const depth = parent.depth + 1;
    const opinions = parent.opinions + prim.opinions.length;
    const visit = { prim, path: childPath(parent.path, prim.name), parent, hidden, depth, opinions, scope };
    checkLimit(this.context.limits, "depth", depth);
    this.context.spend(OPINION_BYTES * opinions);
    const { motions, isReset } = prim.type === "Scope" ? { motions: [], isReset: false } : placementOf(prim, timeline);
    const index = this.#tree.add(isReset ? scope.top : parentNode, prim.name, motions);
    const visibility = prim.attribute("visibility");
    if (visibility?.isAnimated && !hidden) {
      const curve = { times: visibility.times, at: (time: number) => [Number(visibility.at(time) !== "invisible")] };
      nodes[index].visible = timeline.play({ kind: "node", index, property: "visible" }, curve, "step")[0] === 1;
    }

    if (prim.type === "Skeleton") scope.rigs.set(prim, addJoints(visit, index, this.#tree));
    else if (prim.type === "Camera") nodes[index].camera = { name: prim.name, lens: lensOf(prim, this.metres) };
    else if (!hidden) this.#draw(visit, index);
    if (prim.type === "PointInstancer") return;
    if (!prim.flag("instanceable")) return this.#addChildren(visit, index);
    // Instances share their prims, but each has joints of its own.
    const inner = { ...scope, rigs: new Map(), deformed: [] };
    this.#addChildren({ ...visit, scope: inner }, index);
    this.#deform(inner, scope);
  }

  #draw(visit: Visit, node: number): void {
    const { prim, scope } = visit;
    if (prim.type === "Mesh" || prim.type === "Points" || isSolid(prim)) {
      const shape = this.shapes.read(visit);
      this.nodes[node].parts = shape.parts;
      if (shape.joints > 0 || shape.morphs.length > 0) scope.deformed.push({ lineage: visit, node, shape });
    } else if (hasSplats(prim)) {
      this.nodes[node].parts = [this.splats.getOrInsert(prim, { mesh: 0, material: 0 })];
    } else if (prim.type === "PointInstancer") {
      addInstances(prim, node, this.#tree, (prototype, top) => {
        const inner: Scope = { rigs: new Map(), deformed: [], top };
        this.#add(prototype, { ...visit, depth: visit.depth + LEVELS_PER_INSTANCER, scope: inner }, top);
        this.#deform(inner);
        return inner.deformed.every(({ shape }) => shape.joints === 0);
      });
    } else if (NOT_DRAWN.test(prim.type)) this.#leftOut.set(prim.type, (this.#leftOut.get(prim.type) ?? 0) + 1);
  }

  /** Ties the meshes of a scope to their skeletons. Those whose skeleton is not in it are left to `outer`. */
  #deform({ rigs, deformed }: Scope, outer?: Scope): void {
    for (const { lineage, node: index, shape } of deformed) {
      const skeleton = inheritedTarget(lineage, "skel:skeleton");
      const rig = skeleton && rigs.get(skeleton);
      if (!rig && outer) {
        outer.deformed.push({ lineage, node: index, shape });
        continue;
      }
      const node = this.nodes[index];
      const animation = rig?.animation ?? inheritedTarget(lineage, "skel:animationSource");
      if (rig && shape.joints > 0) node.skin = skinOf(lineage, rig, shape.joints, this.context);
      else if (shape.joints > 0) this.context.warn(`${quote(lineage.prim.path)} goes without its skeleton`);
      if (shape.morphs.length === 0) continue;
      node.morphWeights = shape.morphs.map(({ weight }, offset) =>
        this.timeline.play({ kind: "morph", index, offset }, weight(animation))[0]
      );
    }
  }
}

// Turns a visual scene into nodes, and clips into their tracks.
import {
  type AssetNode,
  checkLimit,
  decompose,
  identity,
  invalid,
  isSheared,
  type LoadContext,
  type Matrix,
  multiply,
  quote,
  type Track,
} from "../../../plugin.ts";
import { type Assembly, type Baker, combine, poseOf, transformOf } from "../mesh_tools/kit.ts";
import { addPlaced } from "../mesh_tools/mod.ts";
import { animated, type Clip } from "./animations.ts";
import { readCamera } from "./cameras.ts";
import type { Morph } from "./controllers.ts";
import { type Document, labelOf } from "./document.ts";
import type { Meshes, Place, Shape } from "./meshes.ts";
import { productOf, STEPS } from "./transforms.ts";
import { childrenOf, type Element, textOf, walk } from "../mesh_tools/xml.ts";

/** As the cosine between two axes. Files round their matrices. */
const LEAST_SHEAR = 1e-3;

/** A node as the file has it, which may appear many times. */
interface Template {
  steps: Element[];
  /** Their product. */
  matrix: Matrix;
  /** Its own transform, or an outer and an inner one if it shears. */
  transforms: AssetNode[];
  /** What it holds, apart from its steps. */
  contents: Element[];
  /** The outer node of each of its appearances. */
  copies: number[];
}

/** The effort of looking at a node in a clip, beside that of evaluating a curve once. */
const NODE_EFFORT = 4;

export class Scene {
  readonly #templates = new Map<Element, Template>();
  readonly #morphed: [node: number, morph: Morph][] = [];
  readonly #skinned: [node: number, parent: Place, shape: Shape, instance: Element][] = [];
  /** The node that each element last became. */
  readonly #nodeOf = new Map<Element, number>();
  readonly #ancestors = new Set<Element>();

  constructor(
    readonly document: Document,
    readonly assembly: Assembly,
    readonly meshes: Meshes,
    readonly metres: number,
    readonly context: LoadContext,
  ) {}

  add(scene: Element, root: number): void {
    for (const node of childrenOf(scene, "node")) this.#addNode(node, root, identity());
    const named = new Map<Element, Map<string, Element>>();
    // A joint is named by its sid below the skeleton's root, but exporters use its id or its name too.
    const namesBelow = (top: Element): Map<string, Element> =>
      named.getOrInsertComputed(top, () => {
        const nodes = walk(top).filter(({ tag }) => tag === "node").toArray().reverse();
        this.context.reserve(1024 * nodes.length);
        const keyed = ["name", "id", "sid"].flatMap((key) =>
          nodes.map((node) => [node.attributes[key] ?? "", node] as const)
        );
        return new Map(keyed);
      });
    for (const [node, parent, shape, instance] of this.#skinned) {
      const tops = childrenOf(instance, "skeleton").flatMap((top) => this.document.find(textOf(top), "node") ?? []);
      this.context.reserve(8 * tops.length * shape.skin!.joints.length);
      this.meshes.bind(node, parent, shape, (name) => {
        const joint = [...tops, scene].values().map((top) => namesBelow(top).get(name)).find(Boolean);
        return this.#nodeOf.get(joint ?? this.document.find(name, "node")!);
      });
    }
  }

  /** The elements that an animation can usefully change. */
  targets(): Set<Element | undefined> {
    const steps = this.#templates.values().flatMap(({ steps }) => steps);
    return new Set([...steps, ...this.#morphed.map(([, { source }]) => source)]);
  }

  tracksOf(clip: Clip, baker: Baker): Track[] {
    baker.spend(NODE_EFFORT * (this.#templates.size + this.#morphed.length));
    const moves = this.#templates.values().flatMap(({ steps, transforms, copies }) => {
      baker.spend(steps.length);
      if (!steps.some((step) => clip.channels.has(step))) return [];
      const tags = steps.map(({ tag }) => tag);
      const resting = steps.map((step) => this.#numbersOf(step));
      const signal = combine(steps.map((step, i) => animated(step, resting[i], clip)), (...numbers) => {
        baker.spend(numbers.length);
        return poseOf(productOf(tags, numbers));
      });
      const samples = baker.sample(signal, clip.span, 3);
      const rest = poseOf(productOf(tags, resting));
      // A track holds no shear, so the node that was there to make it must not.
      const straighten = (index: number): void => {
        Object.assign(this.assembly.nodes[index], transformOf(rest));
        Object.assign(this.assembly.nodes[index + 1], { rotation: undefined });
        this.assembly.warn("the shear of animated nodes is left out");
      };
      if (transforms.length > 1) copies.forEach(straighten);
      return copies.flatMap((index) => {
        baker.spend(samples.rows.length);
        return baker.poseTracks(index, samples, rest);
      });
    });
    const morphs = this.#morphed.flatMap(([index, { source, weights }]) => {
      if (!clip.channels.has(source!)) return [];
      const samples = baker.sample(animated(source!, weights, clip), clip.span);
      baker.spend(samples.rows.length * weights.length / 8);
      return baker.track({ kind: "morph", index, offset: 0 }, samples, weights);
    });
    return [...moves, ...morphs];
  }

  #numbersOf(step: Element): number[] {
    return this.document.tuple(step, STEPS[step.tag].usual);
  }

  #templateOf(element: Element): Template {
    const steps = childrenOf(element, ...Object.keys(STEPS));
    const matrix = productOf(steps.map(({ tag }) => tag), steps.map((step) => this.#numbersOf(step)));
    const transforms: AssetNode[] = [];
    if (isSheared(matrix, LEAST_SHEAR)) addPlaced(transforms, {}, matrix);
    else transforms.push(decompose(matrix));
    const contents = element.children.filter(({ tag }) => tag === "node" || tag.startsWith("instance_"));
    return { steps, matrix, transforms: transforms.reverse(), contents, copies: [] };
  }

  #addNode(element: Element, parent: number, above: Matrix): void {
    const { assembly, document } = this;
    if (this.#ancestors.has(element)) invalid(`node ${quote(labelOf(element))} holds itself`);
    checkLimit(this.context.limits, "depth", this.#ancestors.add(element).size);
    const { matrix, transforms, contents, copies } = this.#templates.getOrInsertComputed(
      element,
      () => this.#templateOf(element),
    );
    copies.push(assembly.nodes.length);
    const index = transforms.reduce((outer, transform) => assembly.add({ ...transform, children: [] }, outer), parent);
    assembly.nodes[index].name = element.attributes.name ?? element.attributes.id;
    this.#nodeOf.set(element, index);
    const place = { node: index, local: matrix, world: multiply(above, matrix) };

    this.context.reserve(64 * contents.length);
    for (const content of contents) {
      const kind = content.tag.replace("instance_", "");
      const { url = "" } = content.attributes;
      const source = content.tag === "node" ? content : document.find(url, kind);
      if (!source) assembly.warn(`${quote(url)} is not in the file, and is left out`);
      else if (kind === "node") this.#addNode(source, index, place.world);
      else if (kind === "light") assembly.warn("its lights are left out");
      else if (kind === "camera") assembly.nodes[index].camera = readCamera(source, this.metres, document);
      else if (kind === "geometry" || kind === "controller") this.#addShape(source, content, place);
    }
    this.#ancestors.delete(element);
  }

  #addShape(source: Element, instance: Element, place: Place): void {
    const parent = place.node;
    const shape = this.meshes.shapeOf(source);
    if (!shape) return;
    const needsNode = shape.skin || shape.morph || shape.origin.some(Boolean);
    const index = needsNode
      ? this.assembly.add({ name: this.assembly.nodes[parent].name, position: shape.origin }, parent)
      : parent;
    this.meshes.wear(index, shape, instance);
    if (shape.morph?.weights.length) this.#morphed.push([index, shape.morph]);
    if (shape.skin) this.#skinned.push([index, place, shape, instance]);
  }
}

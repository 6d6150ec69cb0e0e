// One of a scene's objects, as it is built.
import type { Camera, ComposeContext, Material, Model, Node } from "../../../../plugin.ts";
import type { Placer } from "../edits/placer.ts";
import type { Values } from "../file/script.ts";
import type { JointDriver } from "../joints/driver.ts";
import { Motion } from "../keys/motion.ts";
import type { Stock } from "./stock.ts";

/** What the objects of one copy of a scene are built from. */
export interface Workshop extends ComposeContext {
  stock: Stock;
  /** The scene's `materials`. */
  named: Record<string, Values>;
  /** Each of those, made when it is first worn as it is. */
  shared(name: string): Material;
  /** Whether no material may be shared with another copy. */
  ownMaterials: boolean;
}

/** It owns whatever its building made, but for the objects of a group. */
export class Actor implements Disposable {
  node!: Node;
  placer: Placer | undefined;
  /** Of a model's nodes, by the names that its edits give. */
  nodePlacers: ReadonlyMap<string, Placer[]> = new Map();
  /** Of a model: its copy, and what plays its animations. */
  model: Model | undefined;
  playing = new Motion();
  /** Of a robot. */
  joints: JointDriver | undefined;
  readonly motion = new Motion();
  readonly materials: Material[] = [];
  readonly cameras: Camera[] = [];
  /** The models whose variant is left to the scene's. */
  readonly open: Model[] = [];
  readonly #stack = new DisposableStack();

  constructor(readonly workshop: Workshop) {}

  readonly use = <Held extends Disposable>(held: Held): Held => this.#stack.use(held);

  /** Some values, with their pictures and presets made. */
  revive<Value>(value: Value): Value {
    return this.workshop.stock.revive(value, this.use);
  }

  [Symbol.dispose](): void {
    this.#stack.dispose();
  }
}

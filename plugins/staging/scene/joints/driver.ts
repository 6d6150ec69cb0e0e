// Keeps a model's joints where a scene says that they are.
import type { Model } from "../../../../plugin.ts";
import { type Keyed, valueAt } from "../keys/keys.ts";
import type { Motion } from "../keys/motion.ts";
import { type Joint, jointsIn, jointsNamed } from "./joints.ts";
import { keysOf, type Trajectory } from "./trajectory.ts";

export type JointValues = Readonly<Record<string, Keyed<number>>>;

export class JointDriver {
  readonly #joints: Joint[];
  readonly #warn: (message: string) => void;
  readonly #recorded: Map<Joint, Keyed<number>>;
  #values!: Map<Joint, Keyed<number>>;

  /** The `joints` overrule the `trajectory`. */
  constructor(
    model: Model,
    { joints, trajectory }: { joints?: JointValues; trajectory?: Trajectory },
    motion: Motion,
    warn: (message: string) => void,
  ) {
    this.#joints = jointsIn(model);
    this.#warn = warn;
    this.#recorded = trajectory ? keysOf(trajectory, this.#joints, warn) : new Map();
    this.replace(joints);
    motion.follow([...this.#values.values()], (time) => this.#apply(time));
  }

  /** Takes other values. Where any have keys, they must be the same ones. */
  replace(joints: JointValues = {}): void {
    const named = Object.entries(joints).flatMap(([pattern, value]) =>
      jointsNamed(this.#joints, pattern).map((joint) => [joint, value] as const)
    );
    for (const joint of this.#values?.keys() ?? []) joint.given = undefined;
    this.#values = new Map([...this.#recorded, ...named]);
    this.#apply(0);
  }

  #apply(time: number): void {
    for (const [joint, value] of this.#values) joint.give(valueAt(value, time), this.#warn);
    for (const joint of this.#joints) joint.move();
  }
}

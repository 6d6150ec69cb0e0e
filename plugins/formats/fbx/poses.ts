// Where a model is, from its pivots, its offsets and the way that it takes on its parent's scale.
import { quat, vec3 } from "../../../plugin.ts";
import { combine, constant, type Pose, type Signal } from "../mesh_tools/kit.ts";
import type { FbxObject } from "./document.ts";
import { fromEuler, times } from "./rotations.ts";
import type { Take } from "./takes.ts";

const ZERO = [0, 0, 0];
const ONE = [1, 1, 1];
/** By `InheritType`: the parent's scale acts along the model's own axes, along the parent's as usual, or not at all. */
const INHERIT = { alongOwnAxes: 0, usual: 1, none: 2 };

const product = (a: readonly number[], b: readonly number[]): number[] => a.map((value, i) => value * b[i]);

/**
 * The poses of models in one take. Each has three more numbers: a scale that undoes the parent's, and comes between the
 * position and the rotation.
 */
export class Poses {
  readonly #scales = new Map<FbxObject, { own: Signal; inherited: Signal }>();

  constructor(readonly take: Take) {}

  /** A parent must be asked for before its children. */
  of(model: FbxObject, parent: FbxObject | undefined): Signal {
    const vector = (property: string, usual = ZERO): Signal => this.take.signal(model, property, usual);
    const above = parent && this.#scales.get(parent);
    const type = above ? model.number("InheritType", INHERIT.usual) : INHERIT.usual;
    const undoes = type === INHERIT.alongOwnAxes || type === INHERIT.none;
    const inherited = !undoes ? constant(ONE) : type === INHERIT.none ? above!.inherited : above!.own;
    const scaling = vector("Lcl Scaling", ONE);
    this.#scales.set(model, { own: combine([scaling, inherited], product), inherited });

    const isOriented = model.number("RotationActive", 1) && !model.number("RotationSpaceForLimitOnly", 0);
    const order = isOriented ? model.number("RotationOrder", 0) : 0;
    const [pre, post] = ["PreRotation", "PostRotation"].map((property) =>
      combine([isOriented ? vector(property) : constant(ZERO)], (degrees) => fromEuler(degrees))
    );
    const pivots = ["RotationOffset", "RotationPivot", "ScalingOffset", "ScalingPivot"].map((name) => vector(name));
    const inputs = [vector("Lcl Translation"), vector("Lcl Rotation"), scaling, pre, post, ...pivots, inherited];
    return combine(
      [...inputs, undoes ? above!.own : constant(ONE)],
      (move, degrees, scale, pre, post, turnOffset, turnPivot, scaleOffset, scalePivot, inherited, undone) => {
        const rotation = times(times(pre, fromEuler(degrees, order)), quat.conjugate([], post) as number[]);
        const arm = scale.map((factor, i) => scaleOffset[i] + scalePivot[i] * (1 - factor) - turnPivot[i]);
        vec3.transformQuat(arm, arm, rotation);
        const position = arm.map((value, i) => value + move[i] + turnOffset[i] + turnPivot[i]);
        return [
          ...position,
          ...rotation,
          ...product(scale, inherited),
          ...undone.map((value) => value ? 1 / value : 1),
        ];
      },
    );
  }
}

/** Whether the scale that undoes a parent's is even, so that it can join the model's own. */
export const undoesEvenly = (row: readonly number[]): boolean =>
  Math.abs(row[11] - row[10]) + Math.abs(row[12] - row[10]) <= 1e-4 * Math.abs(row[10]);

/** The pose of a model that is one node, or those of the outer and inner nodes of one that needs two. */
export const POSE_OF = {
  whole: (row: readonly number[]): Pose => [...row.slice(0, 7), ...product(row.slice(7, 10), row.slice(10))],
  outer: (row: readonly number[]): Pose => [...row.slice(0, 3), 0, 0, 0, 1, ...row.slice(10)],
  inner: (row: readonly number[]): Pose => [...ZERO, ...row.slice(3, 10)],
};

/** What moves a model's mesh and not its children. */
export function geometricPose(model: FbxObject): Pose {
  const rotation = fromEuler(model.numbers("GeometricRotation", ZERO));
  return [...model.numbers("GeometricTranslation", ZERO), ...rotation, ...model.numbers("GeometricScaling", ONE)];
}

// Tells datasets how each object of a moving scatter lies and moves, in the world.
import { addScaled, decompose, type Node, rotate, toVec3, transformPoint, vec3 } from "../../../../plugin.ts";
import { type LabelledScene, labelsOf, rotationOf } from "../../../datasets/objects/tools.ts";
import type { State } from "./flight.ts";

/** `states` are by each copy's node. */
export function describeMotion(scene: LabelledScene, scatter: Node, states: Map<Node, State>): object[] {
  const { rotation: turn, scale: [scale] } = decompose(scatter.worldMatrix);
  const owners = new Map(
    [...states].flatMap(([copy, state]) => copy.walk().map((node) => [node, state] as const).toArray()),
  );
  return labelsOf(scene).objects.flatMap(({ id, node }) => {
    const state = owners.get(node);
    if (!state) return [];
    const { worldPosition: position, worldMatrix } = node;
    const centerOfMass = transformPoint(state.centerOfMass, scatter.worldMatrix);
    const angularVelocity = rotate(state.angularVelocity, turn);
    const whirl = toVec3(vec3.cross([0, 0, 0], angularVelocity, addScaled(position, centerOfMass, -1)));
    const length = vec3.length(worldMatrix);
    return {
      id,
      R: rotationOf(worldMatrix.map((value) => value / length)),
      position,
      centerOfMass,
      velocity: addScaled(whirl, rotate(state.velocity, turn), scale),
      angularVelocity,
    };
  });
}

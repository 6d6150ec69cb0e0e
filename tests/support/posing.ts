// Poses an asset on the CPU, so that tests can hold its vertices to known places.
import { mat4, vec3 } from "gl-matrix";
import { sample } from "../../src/scene/animation.ts";
import { assert, assertNear } from "./mod.ts";

function posedNodes({ nodes, roots = [0], clips }, clip, time) {
  const posed = nodes.map((node) => ({ ...node, morphWeights: [...node.morphWeights ?? []] }));
  for (const track of clips[clip]?.tracks ?? []) {
    const { kind, index, property, offset } = track.target;
    const value = [...sample(track, time)];
    if (kind === "morph") posed[index].morphWeights.splice(offset, value.length, ...value);
    else posed[index][property] = property === "visible" ? value[0] > 0 : value;
  }
  const place = (node, parent) => {
    const { position = [0, 0, 0], rotation = [0, 0, 0, 1], scale = [1, 1, 1], children = [] } = node;
    node.world = mat4.multiply([], parent.world, mat4.fromRotationTranslationScale([], rotation, position, scale));
    node.hidden = parent.hidden || node.visible === false;
    for (const child of children) place(posed[child], node);
  };
  place(posed[roots[0]], { world: mat4.identity([]) });
  return posed;
}

/** The corners that an asset with one root shows, in the world and in drawing order: at rest, or in a clip. */
export function posedCorners(asset, time = undefined, clip = time === undefined ? undefined : 0) {
  const nodes = posedNodes(asset, clip, time);
  return nodes.flatMap(({ parts = [], hidden, world, skin, morphWeights }) => {
    const joints = skin?.joints.map((joint, i) =>
      mat4.multiply([], nodes[joint].world, skin.inverseBindMatrices.subarray(16 * i, 16 * i + 16))
    );
    return hidden
      ? []
      : parts.map(({ mesh }) => asset.meshes[mesh]).flatMap((mesh) =>
        Array.from(mesh.indices, (vertex) => {
          const at = (values) => values.subarray(3 * vertex, 3 * vertex + 3);
          const point = [...at(mesh.positions)];
          mesh.targets?.forEach(({ positions }, i) =>
            positions && vec3.scaleAndAdd(point, point, at(positions), morphWeights[i])
          );
          if (!skin) return vec3.transformMat4([], point, world);
          const sum = [0, 0, 0];
          const width = 3 * mesh.joints.length / mesh.positions.length;
          let total = 0;
          for (let i = width * vertex; i < width * (vertex + 1); i++) {
            vec3.scaleAndAdd(sum, sum, vec3.transformMat4([], point, joints[mesh.joints[i]]), mesh.weights[i]);
            total += mesh.weights[i];
          }
          return vec3.scale(sum, sum, 1 / total);
        })
      );
  });
}

/** Holds the corners that an asset shows to some places. */
export function assertCorners(asset, expected, time = undefined, clip = undefined) {
  const actual = posedCorners(asset, time, clip);
  assert.equal(actual.length, expected.length);
  assertNear(actual.flat(), expected.flat(), 2e-3, `at ${time ?? "rest"}`);
}

/** The triangle that the fixtures hold, moved. */
export const triangleAt = (x, y, z) => [[x, y, z], [x + 1, y, z], [x, y + 1, z]];

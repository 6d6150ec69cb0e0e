// What is kept of the frames before and after one, for its flow.
import type { OutputDefinition } from "../../../data/output.ts";
import type { ViewRequest } from "../../../data/view.ts";
import type { GlTexture } from "../../../gpu/texture.ts";
import type { SceneObject, ScenePart } from "../objects/scene.ts";

/** The outputs that tell what a neighbour sees. No plugin's can have such names. */
export const SURFACES: Record<string, OutputDefinition> = {
  "motion/points": { kind: "vector", surface: "p.fromCamera" },
  "motion/normals": { kind: "vector", surface: "p.faceNormal" },
};

/** Its arrays are replaced and never changed, so they need no copying. */
type Posture = Pick<ScenePart, "matrices"> & Pick<SceneObject, "joints" | "morphWeights">;

export class KeptFrame {
  readonly postures = new Map<SceneObject, Posture>();
  /** A picture of each of SURFACES, if they were drawn. */
  surfaces: GlTexture[] = [];

  constructor(readonly request: ViewRequest, readonly time: number, parts: readonly ScenePart[]) {
    for (const { object, matrices } of parts) {
      this.postures.set(object, { matrices, joints: object.joints, morphWeights: object.morphWeights });
    }
  }

  dispose(): void {
    for (const texture of this.surfaces) texture.dispose();
  }
}

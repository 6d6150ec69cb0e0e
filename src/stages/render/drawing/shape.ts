// Fetches a part's posed vertices. Its own vertex stage poses them, so they are just what the rasteriser draws.
import { createViewpoint } from "../../../data/viewpoint.ts";
import { GlBuffer } from "../../../gpu/buffer.ts";
import type { Shape } from "../../../plugin/drawable.ts";
import { captureVertices } from "../compute.ts";
import type { SceneView } from "../graph/view.ts";
import { readInto } from "../objects/mesh.ts";
import type { ScenePart } from "../objects/scene.ts";
import type { RenderState } from "../state.ts";
import type { Lookup } from "./binder.ts";
import { RelativeCamera } from "./camera.ts";

export function shapeOf(
  state: RenderState,
  view: SceneView,
  part: ScenePart,
  lookupFor: (camera: RelativeCamera) => Lookup,
): Shape | undefined {
  const { mesh, mesh: { shared: { topology, vertexCount } } } = part;
  if (!part.surface || topology !== "triangles") return undefined;
  // A skin puts vertices in the world. They are taken from the middle of it, where floats are precise.
  const origin = [1, 0, 0, 0, 0, 1, 0, 0, 0, 0, 1, 0, ...part.skinned ? part.bounds.center : [0, 0, 0], 1];
  const camera = new RelativeCamera(createViewpoint(origin, { ...view.request.lens, near: 1, far: 2 }, view.size));
  const program = view.program({ output: "shape" }, part.material, part);
  const buffer = new GlBuffer(state.context, "stream");
  try {
    buffer.reset(vertexCount * program.feedbackStride);
    state.painter.bindUnplaced(part, program, camera, lookupFor(camera));
    captureVertices(state, vertexCount, buffer);
    return {
      vertices: readInto(new Float32Array(buffer.byteLength / 4), buffer.name),
      indices: mesh.readIndices(),
      matrices: part.skinned ? Float64Array.from(origin) : part.matrices,
    };
  } finally {
    buffer.dispose();
  }
}

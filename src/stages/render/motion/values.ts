// What the data passes' shaders are told of the neighbouring frames. It is imported when a frame first has flow.
import { multiply, translationOf } from "../../../base/math.ts";
import { Optics } from "../../../data/optics.ts";
import { type Lens, type Neighbour, NEIGHBOURS, type ViewRequest } from "../../../data/view.ts";
import { openCvViewOf } from "../../../data/viewpoint.ts";
import type { Drawable } from "../../../plugin/drawable.ts";
import type { SceneView } from "../graph/view.ts";
import type { ScenePart } from "../objects/scene.ts";
import type { RenderState } from "../state.ts";
import flow from "./flow.glsl" with { type: "text" };
import type { KeptFrame } from "./neighbours.ts";
import table from "./table.glsl" with { type: "text" };
import vertex from "./vertex.glsl" with { type: "text" };

type Kept = (KeptFrame | undefined)[];

/** These are in the GLSL too. */
const ROW = 4096;
const PLACES_A_MATRIX = 6;
const KINDS: Record<Lens["type"], number> = {
  pinhole: 0,
  perspective: 0,
  orthographic: 1,
  fisheye: 2,
  equirectangular: 3,
};

/** Lists how each matrix and morph weight differs in each neighbour. What a neighbour lacks is taken to stand still. */
function tableOf(parts: readonly ScenePart[], kept: Kept): { texels: Float32Array; places: Map<Drawable, number[]> } {
  let length = PLACES_A_MATRIX * parts.reduce((end, { id, count }) => Math.max(end, id + count), 1);
  const places = new Map(parts.map((part) => {
    const joints = part.skinned ? part.object.joints.length / 16 : 0;
    const targets = part.mesh.shared.morph?.offsetBounds.length ?? 0;
    const first = length;
    length += PLACES_A_MATRIX * joints + targets;
    return [part, [first, length - targets, targets]];
  }));
  const texels = new Float32Array(4 * ROW * Math.ceil(length / ROW));
  for (const [{ object, matrices, skinned, id }, [firstJoint, firstTarget, targets]] of places) {
    kept.forEach((frame, to) => {
      const then = frame?.postures.get(object);
      if (!then) return;
      const [from, until, first] = skinned
        ? [object.joints, then.joints, firstJoint]
        : [matrices, then.matrices, PLACES_A_MATRIX * id];
      for (let i = 0; i < Math.min(from.length, until.length); i++) {
        const row = i & 3;
        const column = i >> 2 & 3;
        if (row < 3) texels[4 * (first + PLACES_A_MATRIX * (i >> 4) + 3 * to + row) + column] = until[i] - from[i];
      }
      for (let target = 0; target < targets; target++) {
        texels[4 * (firstTarget + target) + to] = (then.morphWeights[target] ?? 0) - (object.morphWeights[target] ?? 0);
      }
    });
  }
  return { texels, places };
}

function lensValues({ lens, size }: ViewRequest): number[] {
  const { intrinsics: { fx, fy, cx, cy, skew }, coefficients, widest } = new Optics(lens, size);
  return [fx, fy, cx, cy, ...coefficients, skew, KINDS[lens.type], widest, 0];
}

/** The table is borrowed until the frame ends. */
export function motionValues(
  { targets, compiler, forms }: RenderState,
  { request, drawables, time }: SceneView,
  neighbours: Map<Neighbour, KeptFrame>,
): SceneView["dataValues"] {
  for (const [name, glsl] of Object.entries({ flow, table, vertex })) compiler.includes.set(`motion/${name}`, glsl);
  const kept = NEIGHBOURS.map((name) => neighbours.get(name));
  const { texels, places } = tableOf(drawables, kept);
  const uMotionTable = targets.borrow({ label: "motion", size: [ROW, texels.length / 4 / ROW], format: "rgba32f" });
  uMotionTable.upload(texels);
  const requests = [...kept.map((frame) => frame?.request ?? request), request];
  const toWorld = [1, 0, 0, 0, 0, 1, 0, 0, 0, 0, 1, 0, ...translationOf(request.cameraMatrix), 1];
  const [[uNextPoints, uNextNormals], [uPreviousPoints, uPreviousNormals]] = kept.map((frame) =>
    [0, 1].map((index) => frame?.surfaces[index] ?? forms.solid([0, 0, 0, 0], "flat"))
  );
  return {
    uMotionTable,
    uNextPoints,
    uNextNormals,
    uPreviousPoints,
    uPreviousNormals,
    uMotionPlaces: (drawable) => places.get(drawable)!,
    uNeighbourTimes: kept.map((frame) => frame?.time ?? time),
    uMomentViews: requests.flatMap(({ cameraMatrix }) => multiply(openCvViewOf(cameraMatrix), toWorld)),
    uMomentSizes: requests.flatMap(({ size }) => size),
    uMomentLenses: requests.flatMap(lensValues),
  };
}

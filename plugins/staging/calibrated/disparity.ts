// The disparity of a rectified pair, and what only one of the two sees. It runs on the render Worker.
import {
  addScaled,
  type Graph,
  type PassContext,
  refuse,
  type SceneSelection,
  Shader,
  type View,
  type Viewpoint,
} from "../../../plugin.ts";
import fragment from "./disparity.glsl" with { type: "text" };

const DISPARITY = new Shader({ name: "disparity", fragment });
const DEPTH: SceneSelection = { output: "data", passes: ["depth"] };

/** How far the other camera lies to the right. */
function baselineOf({ settings: { baseline } }: View): number {
  return Number.isFinite(baseline) ? baseline as number : refuse("disparity needs a number as settings.baseline");
}

/** The focal length in pixels times the baseline. */
function shiftOf(view: View): number {
  const { viewpoint: { projection, orthographic }, size: [width] } = view;
  if (orthographic) refuse("an orthographic camera has no disparity");
  return baselineOf(view) * projection[0] * width / 2;
}

function partnerOf(view: View): Viewpoint {
  const { position, view: matrix } = view.viewpoint;
  const baseline = baselineOf(view);
  return {
    ...view.viewpoint,
    position: addScaled(position, [matrix[0], matrix[4], matrix[8]], baseline),
    view: matrix.with(12, matrix[12] - baseline),
  };
}

function drawOtherEye({ view, target, drawScene, write }: PassContext): void {
  const depths = target({ format: "r32f" });
  drawScene({ ...DEPTH, color: [depths], viewpoint: partnerOf(view) });
  write("disparity/other", depths);
}

function findHidden({ view, read, target, blit, write }: PassContext): void {
  const result = target({ format: "r32f" });
  const values = { uDepth: read("depth"), uOther: read("disparity/other"), uShift: shiftOf(view) };
  blit(DISPARITY, result, values, { keywords: ["OCCLUSION"] });
  write("disparity-occlusion", result);
}

export function addPasses(graph: Graph): void {
  graph.add({
    name: "disparity",
    reads: ["depth"],
    writes: ["disparity"],
    reach: 0,
    run({ view, read, target, blit, write }) {
      const result = target({ format: "r32f" });
      blit(DISPARITY, result, { uDepth: read("depth"), uShift: shiftOf(view) });
      write("disparity", result);
    },
  });
  graph.add({ name: "other eye", reads: (view) => view.inputs(DEPTH), writes: ["disparity/other"], run: drawOtherEye });
  graph.add({
    name: "disparity's occlusion",
    reads: ["depth", "disparity/other"],
    writes: ["disparity-occlusion"],
    run: findHidden,
  });
}

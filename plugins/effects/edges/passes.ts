import { type Graph, type PassContext, refuse, type SceneSelection, Shader, type View } from "../../../plugin.ts";
import find from "./find.glsl" with { type: "text" };
import ink from "./ink.glsl" with { type: "text" };
import shape from "./shape.glsl" with { type: "text" };

const FIND = new Shader({ name: "find edges", fragment: find });
const INK = new Shader({ name: "ink edges", fragment: ink });
/** What is blended and casts no shadow, as the ground's shadow is, has no outline. */
const SHAPES: SceneSelection = {
  output: "raw",
  finish: "edges/shape",
  filter: ({ surface, canvas, castShadow, mode }) =>
    surface && !canvas && (castShadow || mode === "Opaque" || mode === "Cutout"),
};
/** Up to this many pixels a side, edges are found at twice the size, which smooths them. */
const LARGEST_DOUBLED = 2048;

/** In pixels, or 0 for no edges. */
function widthOf({ settings: { edges = false }, size }: View, widest: number): number {
  if (typeof edges === "boolean") return edges ? Math.min(widest, Math.max(1, Math.min(...size) / 700)) : 0;
  if (typeof edges === "number" && edges >= 0 && edges <= widest) return edges;
  refuse(`settings.edges is true, false or a width of up to ${widest} pixels`);
}

function findEdges({ view, target, drawScene, blit, write }: PassContext): void {
  const scale = Math.max(...view.size) <= LARGEST_DOUBLED ? 2 : 1;
  const size = [scale * view.tile.width, scale * view.tile.height] as const;
  const uShapes = target({ size, format: "rgba32f" });
  const found = target({ size, format: "r32f" });
  drawScene({ ...SHAPES, color: uShapes });
  blit(FIND, found, { uShapes });
  write("edges/found", found);
}

function inkEdges({ view, read, target, blit, write }: PassContext, widest: number): void {
  const uColor = read("color");
  const result = target({ format: uColor.descriptor.format });
  blit(INK, result, { uColor, uEdges: read("edges/found"), uWidth: widthOf(view, widest) });
  write("color", result);
}

/** `widest` is in pixels. */
export function addPasses(graph: Graph, widest: number): void {
  const when = (view: View): boolean => widthOf(view, widest) > 0;
  graph.include("edges/shape", shape);
  graph.add({
    name: "find edges",
    reads: (view) => view.inputs(SHAPES),
    writes: ["edges/found"],
    when,
    reach: 2,
    run: findEdges,
  });
  graph.add({
    name: "ink edges",
    reads: ["color", "edges/found"],
    writes: ["color"],
    when,
    reach: (view) => widthOf(view, widest),
    run: (context) => inkEdges(context, widest),
  });
}

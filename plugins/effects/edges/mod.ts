/** Ink on creases and outlines, as in a technical drawing. */
import {
  BacklotError,
  definePlugin,
  type Options,
  type PassContext,
  type Plugin,
  type SceneSelection,
  Shader,
  type View,
} from "../../../plugin.ts";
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
const WIDEST = 16;

/** @internal */
export const EDGES_OPTIONS = {
  edges: {
    group: "Look",
    type: "either",
    of: [{ type: "boolean" }, { type: "number", min: 0, max: WIDEST }],
    value: "pixels",
    help: "ink creases and outlines",
  },
} as const satisfies Options;

/** In pixels, or 0 for no edges. */
function widthOf({ settings: { edges = false }, size }: View): number {
  if (typeof edges === "boolean") return edges ? Math.min(WIDEST, Math.max(1, Math.min(...size) / 700)) : 0;
  if (typeof edges === "number" && edges >= 0 && edges <= WIDEST) return edges;
  throw new BacklotError("INVALID_ARGUMENT", `settings.edges is true, false or a width of up to ${WIDEST} pixels`);
}

function findEdges({ view, target, drawScene, blit, write }: PassContext): void {
  const scale = Math.max(...view.size) <= LARGEST_DOUBLED ? 2 : 1;
  const size = [scale * view.tile.width, scale * view.tile.height] as const;
  const [uShapes, found] = [target({ size, format: "rgba32f" }), target({ size, format: "r32f" })];
  drawScene({ ...SHAPES, color: uShapes });
  blit(FIND, found, { uShapes });
  write("edges/found", found);
}

function inkEdges({ view, read, target, blit, write }: PassContext): void {
  const uColor = read("color"), result = target({ format: uColor.descriptor.format });
  blit(INK, result, { uColor, uEdges: read("edges/found"), uWidth: widthOf(view) });
  write("color", result);
}

const edges: () => Plugin = definePlugin(import.meta, () => ({
  name: "edges",
  setup: (host) => host.setting("edges"),
  job: (jobs) =>
    jobs.add({
      options: EDGES_OPTIONS,
      dress({ scene }, { edges }) {
        if (edges) scene.settings.edges = edges;
      },
    }),
  render(graph) {
    const when = (view: View): boolean => widthOf(view) > 0;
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
      reach: widthOf,
      run: inkEdges,
    });
  },
}));

export default edges;

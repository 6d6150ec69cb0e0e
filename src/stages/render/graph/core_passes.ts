// The passes that every frame is built around. They use the same interface as a plugin's.
import { linearToSrgb, premultiplied, type Rgba } from "../../../base/color.ts";
import type { GlTexture } from "../../../gpu/texture.ts";
import { Shader } from "../../../material/shader.ts";
import type { Pass, PassContext, SceneSelection } from "../../../plugin/graph.ts";
import { deferredParts } from "../deferred/choice.ts";
import { deferredPass } from "../deferred/pass.ts";
import tonemapGlsl from "../glsl/tonemap.glsl" with { type: "text" };
import { KINDS, MOST_TARGETS } from "../shading/outputs.ts";
import type { RenderState } from "../state.ts";
import { displayFormat, type Publication } from "./publish.ts";
import type { Drawable } from "../../../plugin/drawable.ts";
import type { RunningPass } from "./context.ts";
import { DISPLAY_COLORS, type SceneView } from "./view.ts";

export const DEFAULT_TECHNIQUE = "raster";

const TONEMAP = new Shader({ name: "tonemap", fragment: tonemapGlsl });
/** publish.glsl reads as many. */
const SAMPLES = 4;

export interface RasterSettings {
  /** Whether colour is wanted with more than eight bits. */
  deep: boolean;
  /** Whether light is published, and so needs full floats. */
  exact: boolean;
  /** Whether a plugin's pass reads display colour, and so needs one sample per pixel. */
  resolved: boolean;
  /** A picture that needs nothing done to it once it is drawn with one sample per pixel. */
  direct?: Publication;
}

/** The default technique. Tone-mapping in the surface shaders is the cheap way, and serves unless the view is linear. */
export function rasterPass(
  state: RenderState,
  view: SceneView,
  { deep, exact, resolved, direct }: RasterSettings,
): Pass {
  const output = view.linear ? "light" : "color";
  const selection: SceneSelection = { output };
  const format = output === "color" ? displayFormat(deep) : exact ? "rgba32f" : "rgba16f";
  const clear: Rgba = output === "color" ? premultiplied(view.backgroundColor, linearToSrgb) : [0, 0, 0, 0];
  const groups = state.context.software && view.multisampled && !view.tiled ? deferredParts(view) : undefined;
  const finished = ({ target }: PassContext): GlTexture =>
    direct ? Object.assign(direct, { stays: true }).destination! : target({ label: output, format }) as GlTexture;
  if (groups?.size) return deferredPass(state, view, { output, format, clear, groups, finished });
  return {
    name: "scene",
    reads: () => view.inputs(selection),
    writes: [output],
    reach: 0,
    run(context) {
      let color = view.multisampled
        ? context.target({ label: output, format, samples: SAMPLES }) as GlTexture
        : finished(context);
      context.drawScene({ ...selection, color, clear });
      if (view.multisampled && (resolved || output === "light")) state.copier.copy(color, color = finished(context));
      context.write(output, color);
    },
  };
}

const keepsColors = ({ surface, keywords }: Drawable): boolean => surface && keywords.has(DISPLAY_COLORS);

const KEPT: SceneSelection = { output: "raw", finish: "kept_colors", filter: ({ surface }) => surface };

const keptColorsPass: Pass = {
  name: "kept colours",
  reads: (view) => view.inputs(KEPT),
  writes: ["uKept"],
  reach: 0,
  run({ target, drawScene, write }) {
    const color = target();
    drawScene({ ...KEPT, color });
    write("uKept", color);
  },
};

export function tonemapPasses({ drawables }: SceneView, deep: boolean): Pass[] {
  const keepsAny = drawables.some(keepsColors);
  return [...keepsAny ? [keptColorsPass] : [], tonemapPass(deep, keepsAny)];
}

function tonemapPass(deep: boolean, keepsAny: boolean): Pass {
  return {
    name: "tonemap",
    reads: keepsAny ? ["light", "uKept"] : ["light"],
    writes: ["color"],
    reach: 0,
    run(context) {
      const { view, target, read, blit, write } = context;
      const color = target({ label: "color", format: displayFormat(deep) });
      const uBackdrop = (context as RunningPass).drawBackdrop("color");
      const uKept = keepsAny ? read("uKept") : undefined;
      const uBackground = premultiplied(view.backgroundColor, linearToSrgb);
      const values = { uSource: read("light"), uBackground, ...uBackdrop && { uBackdrop }, ...uKept && { uKept } };
      blit(TONEMAP, color, values, { keywords: [...uBackdrop ? ["BACKDROP"] : [], ...uKept ? ["KEPT_COLORS"] : []] });
      write("color", color);
    },
  };
}

/** Draws outputs that are properties of the nearest surface, as many at once as a device is sure to allow. */
export function dataPasses(view: SceneView, names: readonly string[]): Pass[] {
  return Array.from({ length: Math.ceil(names.length / MOST_TARGETS) }, (_, index): Pass => {
    const passes = names.slice(MOST_TARGETS * index, MOST_TARGETS * (index + 1));
    return {
      name: "data",
      reads: () => view.inputs({ output: "data", passes }),
      writes: passes,
      reach: 0,
      run({ target, drawScene, write }) {
        const color = passes.map((label) => target({ label, format: KINDS[view.outputs[label].kind].format }));
        drawScene({ output: "data", passes, color, values: view.dataValues });
        passes.forEach((name, at) => write(name, color[at]));
      },
    };
  });
}

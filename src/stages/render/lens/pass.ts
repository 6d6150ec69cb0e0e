// Draws a view through a curved lens. It is imported when a frame first has one.
import { linearToSrgb, premultiplied } from "../../../base/color.ts";
import { invert } from "../../../base/math.ts";
import { viewMatrixOf } from "../../../data/viewpoint.ts";
import { GlTexture } from "../../../gpu/texture.ts";
import { Shader } from "../../../material/shader.ts";
import type { Pass } from "../../../plugin/graph.ts";
import { worldToNormalSpace } from "../graph/context.ts";
import { Drawing } from "../graph/drawing.ts";
import type { Cut } from "../graph/tiles.ts";
import type { SceneView } from "../graph/view.ts";
import { KINDS } from "../shading/outputs.ts";
import type { RenderState } from "../state.ts";
import { cameraOf, type Face, type Rays, raysOf } from "./faces.ts";
import gather from "./gather.glsl" with { type: "text" };

const GATHER = new Shader({ name: "lens", fragment: gather });
/** Gives the background's colour to the pixels that the lens does not fill. */
const SURROUND = new Shader({
  name: "around the lens",
  fragment: `uniform sampler2D uRays; uniform vec4 uColor; out vec4 outColor;
    void main() { outColor = (1.0 - texelFetch(uRays, ivec2(gl_FragCoord.xy), 0).w) * uColor; }`,
});
/**
 * How many of a face's pixels lie along one of the lens's. Colour is filtered. Data is never blended, so each pixel takes
 * the nearest sample, which is then within a tenth of a pixel of its ray.
 */
const FINENESS = { filtered: 1.5, nearest: 7.5 };
/** How far the filter reads, in a face's pixels. */
const REACH = 16;
/** Data has many passes and many pixels, so it is always drawn in tiles. */
const DATA_TILE = 1024;

/** Some outputs that are drawn together, with the lens's picture of each. */
interface Group {
  pictures: Map<string, GlTexture>;
  filtered: boolean;
}

type Known = Omit<Rays, "directions"> & { key: string; uRays: GlTexture };
/** Most runs have one lens, so the last is kept. */
const known = new WeakMap<RenderState, Known>();

function raysFor(state: RenderState, { request: { lens, size } }: SceneView): Known {
  const key = JSON.stringify([lens, size]);
  const last = known.get(state);
  if (last?.key === key) return last;
  const uRays = GlTexture.create(state.context, { label: "a curved lens's picture", size, format: "rgba32f" });
  const { directions, ...rays } = raysOf(lens, size);
  uRays.upload(directions);
  last?.uRays.dispose();
  return known.set(state, { ...rays, key, uRays }).get(state)!;
}

async function drawFace(
  state: RenderState,
  whole: SceneView,
  face: Face,
  { pictures, filtered }: Group,
): Promise<string[]> {
  const { uRays, cube } = raysFor(state, whole);
  const { request, frameRequest } = whole;
  const toWorld = invert(viewMatrixOf(request.cameraMatrix));
  const camera = cameraOf(face, filtered ? FINENESS.filtered : FINENESS.nearest, toWorld, filtered ? 4 : 1);
  const { fx, cx, cy } = camera.lens;
  const { near, far } = request.lens;
  const view = whole.from({ ...camera, lens: { ...camera.lens, near, far } }, filtered ? frameRequest.tile : DATA_TILE);
  view.dataValues = {
    ...whole.dataValues,
    uDepthAxis: request.lens.type === "equirectangular"
      ? [0, 0, 0, 1]
      : [...whole.camera.back.map((value) => -value), 0],
    uWorldToNormalSpace: worldToNormalSpace(frameRequest.normalSpace, whole.viewpoint),
  };
  let cut: Cut | undefined;
  const last: Pass & { reads: string[] } = {
    name: "lens",
    reads: [...pictures.keys()],
    writes: [],
    reach: filtered ? REACH : 0,
    run({ read, blit, view: { tile, size } }) {
      const { x, y, width, height } = cut?.own ?? tile;
      const values = {
        uRays,
        uToFace: [0, 1, 2].flatMap((column) => [0, 3, 6].map((row) => face.rows[row + column])),
        uToTile: [fx, -fx, cx + 0.5 - tile.x, size[1] - cy - 0.5 - tile.y],
        uOwn: [x - tile.x, y - tile.y, x + width - tile.x, y + height - tile.y],
        uCube: Number(cube),
      };
      for (const [name, picture] of pictures) {
        const keywords = filtered ? ["FILTERED"] : picture.descriptor.format === "r32ui" ? ["LABEL"] : [];
        blit(GATHER, picture, { ...values, uSource: read(name) }, { keywords, blend: filtered ? "add" : "none" });
      }
    },
  };
  using drawing = await Drawing.plan(state, view, last);
  const onlySurfaces = last.reads.every((name) => view.outputs[name].surface);
  for (cut of drawing.cuts) if (!onlySurfaces || !cut || view.showsAnything(cut.tile)) await drawing.draw(cut);
  return drawing.passes;
}

/** Writes some outputs as a scene's passes would. The names of the passes that its faces run are added to `ran`. */
export function lensPass(state: RenderState, view: SceneView, outputs: string[], ran: Set<string>): Pass {
  const isFiltered = (name: string): boolean => view.outputs[name].kind === "color" && !view.outputs[name].surface;
  return {
    name: "lens",
    writes: outputs,
    async run({ target, write, blit }) {
      const { faces, uRays } = raysFor(state, view);
      const pictures = outputs.map((label) =>
        [label, target({ label, format: KINDS[view.outputs[label].kind].format }) as GlTexture] as const
      );
      for (const [name, picture] of pictures) {
        state.painter.aim({ colors: [picture] }, [0, 0, 0, 0]);
        if (name === "color") {
          blit(SURROUND, picture, { uRays, uColor: premultiplied(view.backgroundColor, linearToSrgb) });
        }
        write(name, picture);
      }
      const work = [...Map.groupBy(pictures, ([name]) => isFiltered(name))]
        .flatMap(([filtered, some]) => faces.map((face) => ({ face, group: { filtered, pictures: new Map(some) } })));
      for (const [index, { face, group }] of work.entries()) {
        for (const name of await state.progress.share(index, work.length, () => drawFace(state, view, face, group))) {
          ran.add(name);
        }
      }
    },
  };
}

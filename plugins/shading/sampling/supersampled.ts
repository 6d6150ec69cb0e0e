// Draws the picture several times as large, piece by piece, and scales it down.
import {
  linearToSrgb,
  premultiplied,
  type SceneSelection,
  Shader,
  type Technique,
  type View,
} from "../../../plugin.ts";
import { settingsOf } from "./settings.ts";
import shrink from "./shrink.glsl" with { type: "text" };

const SHRINK = new Shader({ name: "shrink", fragment: shrink });
/** The side of a piece as it is drawn. */
const PIECE = 2048;

const selectionOf = ({ linear }: View): SceneSelection => ({ output: linear ? "light" : "color" });

export const supersampled: Technique = {
  reads: (view) => view.inputs(selectionOf(view)),
  writes: ["light", "color"],
  reach: 0,
  async run({ view, target, sum, drawScene, resolve, blit, progress, write }) {
    const { supersample = 2 } = settingsOf(view);
    const uFactor = view.live ? 1 : supersample;
    const selection = selectionOf(view);
    const side = Math.floor(PIECE / uFactor);
    const meshes = await sum({ tile: [side, side] }, async ({ target: piece, viewpoint, region }) => {
      const large = { size: [uFactor * region.width, uFactor * region.height], samples: 4 } as const;
      const color = target(large);
      const depth = target({ ...large, format: "depth" });
      drawScene({ output: "raw", color, depth, filter: () => false });
      drawScene({ ...selection, color, depth, viewpoint, clear: false });
      blit(SHRINK, piece, { uLarge: resolve(color), uFactor });
      await progress(region.y / view.tile.height);
    });
    // A background has no edges, and must see the whole picture.
    const picture = target({ format: "rgba32f" });
    const clear = view.linear ? undefined : premultiplied(view.backgroundColor, linearToSrgb);
    drawScene({ ...selection, color: picture, clear, filter: () => false });
    blit(SHRINK, picture, { uLarge: meshes, uFactor: 1 }, { blend: "premultiplied" });
    write(selection.output, picture);
  },
};

import type { Pass, Rgba, SceneSelection } from "../../../plugin.ts";

const NOT_GLASS: SceneSelection = { output: "light", filter: ({ keywords }) => !keywords.has("TRANSMISSION") };
const [SMALLEST, LARGEST] = [1024, 4096];

/** Draws what glass shows. The picture is square with a side that is a power of two, so its mipmaps blur evenly. */
export const refractionPass: Pass = {
  name: "refraction",
  reads: (view) => view.inputs(NOT_GLASS),
  writes: ["uBehindGlass"],
  run({ view, target, drawScene, write }) {
    const side = Math.min(LARGEST, Math.max(SMALLEST, 2 ** Math.round(Math.log2(Math.max(...view.size)))));
    const color = target({ size: [side, side], mipmaps: true });
    const [red, green, blue, alpha] = view.backgroundColor;
    const clear: Rgba = [red * alpha, green * alpha, blue * alpha, alpha];
    // Box-filtered mipmaps would smear a glint into a bright square, so light is clamped unless it is the output.
    drawScene({
      ...NOT_GLASS,
      color,
      clear,
      values: { uExposure: 1, ...!view.linear && { uLightLimit: 1 / view.exposure } },
    });
    color.generateMipmaps();
    write("uBehindGlass", color);
  },
};

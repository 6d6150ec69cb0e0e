/** The rasteriser with many samples: for cleaner edges, depth of field and motion blur. */
import { definePlugin, type Options, type Plugin } from "../../../plugin.ts";

/** @internal */
export const SAMPLING_OPTIONS = {
  supersample: {
    group: "Look",
    inScene: "fixed",
    type: "integer",
    min: 1,
    max: 8,
    value: "N",
    help: "rasterise N times as large and scale down, for the cleanest edges and highlights",
  },
  fStop: {
    label: "Aperture (f-stop)",
    group: "Camera",
    inScene: "keyed",
    type: "number",
    min: 0.01,
    value: "N",
    help: "blur by depth, as a full-frame lens at f/N does",
  },
  focus: {
    group: "Camera",
    inScene: "keyed",
    type: "either",
    of: [{ type: "number", min: 1e-9 }, { type: "text" }],
    value: "distance|node",
    needs: { fStop: true },
    help: "the depth that is sharp, or a node to keep sharp (default: the target, or the model's middle)",
  },
  shutter: {
    group: "Motion",
    inScene: "fixed",
    type: "number",
    min: 0,
    max: 1,
    value: "0-1",
    help: "blur motion over this part of a frame's time; 0.5 is usual in films",
  },
} as const satisfies Options;

const sampling: () => Plugin = definePlugin(import.meta, () => ({
  name: "sampling",
  triggers: { techniques: ["supersampled", "blurred"] },
  setup: (host) => host.setting("sampling"),
  job: (jobs) =>
    jobs.add({
      options: SAMPLING_OPTIONS,
      overrules: ({ engine = "raster" }) =>
        engine === "raster" ? undefined : { supersample: "on any engine but the rasteriser" },
      update(shot, { engine = "raster", supersample = 1, fStop, focus, shutter }) {
        shot.shutter = shutter;
        if (engine !== "raster" || !(supersample > 1 || fStop || shutter)) return;
        shot.scene.technique = fStop || shutter ? "blurred" : "supersampled";
        shot.scene.settings.sampling = { supersample, fStop, focus: fStop && shot.focus(focus) };
      },
    }),
  async render(graph) {
    graph.technique("supersampled", (await import("./supersampled.ts")).supersampled);
    graph.technique("blurred", (await import("./blurred.ts")).blurred(graph.gpu));
  },
}));

export default sampling;

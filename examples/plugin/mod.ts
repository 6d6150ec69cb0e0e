/**
 * A plugin as a third party would write it. It reads molecules from `.xyz` files, inks outlines, and writes `.ppm`. It
 * also adds the flags `--line-width` and `--atoms`, a pass called `skyward`, and a table of where each atom shows.
 *
 *     backlot render examples/plugin/benzene.xyz --plugin examples/plugin/mod.ts -o out/benzene.ppm --line-width 4
 *     backlot render examples/plugin/benzene.xyz --plugin examples/plugin/mod.ts -o out/sky.png --pass skyward --atoms
 */
import { definePlugin } from "@backlot/backlot/plugin";
import { atomTable } from "./atoms.ts";
import { outlinePass } from "./outline.ts";
import { ppm } from "./ppm.ts";

export default definePlugin(import.meta, ({ lineWidth = 2 }: { lineWidth?: number }) => ({
  name: "molecules",
  setup(host) {
    host.setting("lineWidth");
    host.output("skyward", { kind: "scalar", surface: "clamp(0.5 + 0.5 * p.normal.y, 0.0, 1.0)", range: [0, 1] });
  },
  job(jobs) {
    jobs.add({
      options: {
        lineWidth: { type: "number", min: 0, default: lineWidth, value: "pixels", help: "of the outlines" },
        atoms: { type: "boolean", changes: "files", help: "list where each atom shows" },
      },
      dress: ({ scene }, job) => {
        scene.settings.lineWidth = job.lineWidth;
      },
      datasets: [atomTable],
    });
  },
  load(assets) {
    // Every Worker imports this module, so the parser waits until it is needed.
    assets.format(".xyz", async (bytes, context) => (await import("./xyz.ts")).parseXyz(bytes, context));
  },
  render(graph) {
    graph.add(outlinePass(lineWidth));
  },
  output(sinks) {
    sinks.format(".ppm", ppm);
  },
}));

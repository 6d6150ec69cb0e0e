// A plugin that times how long the render Worker takes to submit the scene, with the rasteriser off.
import { GL, gl } from "../../ffi/gl.ts";
import { definePlugin, type Plugin } from "../../plugin.ts";
import { median } from "../support/figures.ts";

/** The median milliseconds that `submit` takes on this thread. The wait for the device is outside the clock. */
export function timeSubmission(repeats: number, submit: () => void): number {
  gl.glEnable(GL.RASTERIZER_DISCARD);
  const durations = Array.from({ length: repeats }, () => {
    const began = performance.now();
    submit();
    const duration = performance.now() - began;
    gl.glFinish();
    return duration;
  });
  gl.glDisable(GL.RASTERIZER_DISCARD);
  return median(durations);
}

/** Each frame leaves its figure in the file `report`, since a hook shares no memory with the caller. */
const submissionTimer: (options: { repeats: number; report: string }) => Plugin = definePlugin(
  import.meta,
  ({ repeats, report }: { repeats: number; report: string }) => ({
    name: "submission timer",
    render(graph) {
      graph.add({
        name: "timed submission",
        reads: ["color"],
        writes: ["color"],
        run({ target, drawScene, write }) {
          const color = target({ format: "rgba8" });
          const depth = target({ format: "depth" });
          const submit = (): void => drawScene({ output: "color", color, depth });
          Deno.writeTextFileSync(report, String(timeSubmission(repeats, submit)));
          submit();
          write("color", color);
        },
      });
    },
  }),
);

export default submissionTimer;

/** What a real camera does to a picture: its exposure, and the faults of its colour and of its depth. */
import { definePlugin, type JobValues, type Options, type Plugin } from "../../../plugin.ts";
import { LEVELLED } from "./names.ts";

const group = "Sensor";
/** @internal */
export const SENSOR_EFFECTS = [
  "noise",
  "blur",
  "whiteBalance",
  "compression",
  "depthNoise",
  "depthSteps",
  "depthHoles",
] as const;

/** @internal */
export const SENSOR_OPTIONS = {
  autoExposure: {
    group,
    type: "boolean",
    inScene: "fixed",
    help: "expose for the light that there is, as a camera does (default: in a scatter that chooses its light)",
    negation: "keep the `exposure` as it is",
  },
  sensor: {
    group,
    type: "boolean",
    inScene: "fixed",
    help: "give colour a random noise, blur, white balance and compression",
  },
  sensorAmount: {
    group,
    type: "record",
    keys: SENSOR_EFFECTS,
    of: { type: "number", min: 0, max: 8 },
    inScene: "fixed",
    value: "effect=factor",
    needs: { sensor: true, pass: "sensor-depth" },
    help: "scale noise, blur, whiteBalance, compression, depthNoise, depthSteps or depthHoles; may be repeated",
  },
  sensorBaseline: {
    group,
    type: "number",
    above: 0,
    inScene: "fixed",
    value: "length",
    needs: { pass: "sensor-depth" },
    help: "of the depth sensor; a longer one errs less (default 0.075 at a distance of about 1)",
  },
} as const satisfies Options;

export type SensorJob = JobValues<typeof SENSOR_OPTIONS>;

const sensor: () => Plugin = definePlugin(import.meta, () => ({
  name: "sensor",
  lazy: true,
  triggers: { settings: ["sensor/faults"] },
  requires: ["surface"],
  setup(host) {
    host.output("sensor-depth", { kind: "scalar" });
    host.setting("sensor");
    // A job gives the faults of each frame. Any other frame with this pass has the usual ones.
    host.setting(
      "sensor/faults",
      ({ settings: { sensor } }, passes, { camera, size }) =>
        sensor || passes.includes("sensor-depth")
          ? { ...Object(sensor), focal: camera.toOpenCV(size).K[1][1] }
          : undefined,
    );
  },
  job: (jobs) =>
    jobs.add({
      options: SENSOR_OPTIONS,
      phase: "finish",
      async dress(shot, job) {
        const meter = job.autoExposure === false
          ? undefined
          : shot.scene.walk().find(({ extras }) => extras?.isMetered);
        if (meter || job.autoExposure) (await import("./exposure.ts")).exposeAutomatically(shot, job, meter);
        if (job.sensor || job.pass.includes("sensor-depth")) (await import("./faults.ts")).drawFaults(shot, job);
      },
    }),
  load(assets) {
    assets.generator(LEVELLED, {
      version: 1,
      generate: async (panorama) => (await import("./level.ts")).levelled(panorama!),
    });
  },
  render: async (graph) => (await import("./passes.ts")).addPasses(graph),
}));

export default sensor;

/** What shows of the floor under a product: its soft shadow, and its reflection. */
import { definePlugin, type JobValues, type Options, type Plugin } from "../../../plugin.ts";

const look = { group: "Look", inScene: "fixed" } as const;

/** @internal */
export const SHADOW_OPTIONS = {
  shadow: { ...look, type: "boolean", help: "add a soft shadow on the ground, and let the model shadow itself" },
  shadowStrength: {
    ...look,
    type: "number",
    min: 0,
    max: 1,
    value: "0-1",
    needs: { shadow: true },
    help: "how dark the ground's shadow is (default 0.8)",
  },
  shadowSoftness: {
    ...look,
    type: "number",
    min: 0.1,
    max: 3,
    value: "factor",
    needs: { shadow: true },
    help: "how far it spreads, from 0.1 to 3 (default 1)",
  },
  reflection: {
    ...look,
    type: "either",
    of: [{ type: "boolean" }, { type: "number", min: 0, max: 1 }],
    value: "0-1",
    help: "mirror the model in a glossy floor that fades out (default 0.35)",
  },
} as const satisfies Options;

/** What stands in a panorama would float without one. */
const hasShadow = (job: JobValues<typeof SHADOW_OPTIONS>): boolean =>
  job.shadow ?? Boolean((job as { envGround?: unknown }).envGround);

const groundShadows: () => Plugin = definePlugin(import.meta, () => ({
  name: "ground-shadow",
  requires: ["surface"],
  triggers: { shaders: ["Ground shadow", "Floor reflection"] },
  job(jobs) {
    jobs.add({
      options: SHADOW_OPTIONS,
      phase: "ground",
      async dress(shot, job) {
        if (!hasShadow(job) && !job.reflection) return;
        if (shot.ground !== null) (await import("./job.ts")).layGround(shot, job, hasShadow(job));
        else if (job.reflection) shot.warn("`reflection` has no effect on a stage, which is its own floor");
      },
    });
    jobs.add<typeof SHADOW_OPTIONS>({
      phase: "finish",
      async dress(shot, job) {
        if (hasShadow(job) || job.reflection) (await import("./job.ts")).fadeWithinFrame(shot, job);
      },
    });
  },
  render: async (graph) => (await import("./pass.ts")).addPasses(graph),
}));

export default groundShadows;

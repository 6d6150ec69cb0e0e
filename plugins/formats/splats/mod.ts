/** Reads Gaussian splats, and draws them as projected Gaussians in order of depth. */
import { definePlugin, type Plugin } from "../../../plugin.ts";
import { isSogMeta, isSplatPly, isZippedSog } from "./read/recognise.ts";

const SHADER = "Splats";

const splats: () => Plugin = definePlugin(import.meta, () => ({
  name: "splats",
  lazy: true,
  requires: ["surface"],
  triggers: { shaders: [SHADER] },
  setup: (host) => host.shader({ name: SHADER, load: async () => (await import("./shader.ts")).splatShader() }),
  load(assets) {
    const sog = (): Promise<typeof import("./read/sog.ts")> => import("./read/sog.ts");
    assets.claim(
      isSplatPly,
      async (bytes, context) => (await import("./read/ply.ts")).parsePly(bytes, context),
      ".ply",
    );
    assets.format(".splat", async (bytes, context) => (await import("./read/splat.ts")).parseSplat(bytes, context));
    assets.format(".ksplat", async (bytes, context) => (await import("./read/ksplat.ts")).parseKsplat(bytes, context));
    assets.format(
      ".spz",
      async (bytes, context) => (await import("./read/spz.ts")).parseSpz(bytes, context),
      (start) => start.startsWith("NGSP"),
    );
    assets.format(".sog", async (bytes, context) => (await sog()).parseBundle(bytes, context));
    assets.claim(isZippedSog, async (bytes, context) => (await sog()).parseBundle(bytes, context), ".zip");
    assets.claim(isSogMeta, async (bytes, context) => (await sog()).parseMeta(bytes, context), ".json");
  },
  job: (jobs) =>
    jobs.add({
      phase: "finish",
      // The automatic camera may have to stand outside a captured room. One that the user placed sees what is there.
      dress({ materials, plan }) {
        for (const material of materials.filter(({ shader }) => shader.name === SHADER)) {
          material.setFloat("_Cutaway", Number(!plan.isGiven));
        }
      },
    }),
  render: async (graph) => graph.add((await import("./draw/pass.ts")).splatsPass(graph.gpu)),
}));

export default splats;

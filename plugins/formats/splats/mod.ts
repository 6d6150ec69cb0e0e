/** Reads Gaussian splats, and draws them as projected Gaussians in order of depth. */
import { definePlugin, type Plugin } from "../../../plugin.ts";
import { splatsPass } from "./draw/pass.ts";
import { isSogMeta, isSplatPly, isZippedSog } from "./read/recognise.ts";
import { splatShader } from "./shader.ts";

const splats: () => Plugin = definePlugin(import.meta, () => ({
  name: "splats",
  setup: (host) => host.shader(splatShader()),
  load(assets) {
    const sog = (): Promise<typeof import("./read/sog.ts")> => import("./read/sog.ts");
    assets.claim(isSplatPly, async (bytes, context) => (await import("./read/ply.ts")).parsePly(bytes, context));
    assets.format(".splat", async (bytes, context) => (await import("./read/splat.ts")).parseSplat(bytes, context));
    assets.format(".ksplat", async (bytes, context) => (await import("./read/ksplat.ts")).parseKsplat(bytes, context));
    assets.format(
      ".spz",
      async (bytes, context) => (await import("./read/spz.ts")).parseSpz(bytes, context),
      (start) => start.startsWith("NGSP"),
    );
    assets.format(".sog", async (bytes, context) => (await sog()).parseBundle(bytes, context));
    assets.claim(isZippedSog, async (bytes, context) => (await sog()).parseBundle(bytes, context));
    assets.claim(isSogMeta, async (bytes, context) => (await sog()).parseMeta(bytes, context));
  },
  render: (graph) => graph.add(splatsPass(graph.gpu)),
}));

export default splats;

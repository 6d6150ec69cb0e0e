import { catchesShadows, type Gpu, type GpuTexture, type Graph, type Pass, PerScene } from "../../../plugin.ts";
import { drawShadow } from "./draw.ts";
import fade from "./fade.glsl" with { type: "text" };
import { mirrorPass } from "./mirror_pass.ts";
import mirrored from "./mirrored.glsl" with { type: "text" };
import opacity from "./opacity.glsl" with { type: "text" };
import { CASTERS, mayBeSheer, SHEER, SOLID } from "./selections.ts";
import sheer from "./sheer.glsl" with { type: "text" };
import solid from "./solid.glsl" with { type: "text" };

/** The shadow's side in texels follows the picture, between these limits. */
const LEAST_SIDE = 384;
const MOST_SIDE = 2048;

class KeptShadow implements Disposable {
  texture: GpuTexture | undefined;
  drawnFor: string | undefined;

  [Symbol.dispose](): void {
    this.texture?.dispose();
    this.texture = this.drawnFor = undefined;
  }
}

function groundShadowPass(gpu: Gpu): Pass {
  const shadows = new PerScene(() => new KeptShadow());

  return {
    name: "ground shadow",
    reads: (view) =>
      (view.drawables.some(mayBeSheer) ? [SOLID, SHEER] : [CASTERS]).flatMap((each) => view.inputs(each)),
    writes: ["uGroundShadow", "uGroundArea", "uShadowedSize"],
    once: true,
    when: ({ drawables }) => drawables.some(catchesShadows),
    run(context) {
      const { view, write } = context;
      const ground = view.drawables.find(catchesShadows)!;
      const side = Math.min(MOST_SIDE, Math.max(LEAST_SIDE, 64 * Math.ceil(Math.max(...view.size) / 96)));
      // It does not depend on the camera, so a turntable draws it once.
      const shadow = shadows.of(view);
      if (shadow.drawnFor !== `${view.revision} ${side}`) {
        shadow[Symbol.dispose]();
        shadow.texture = gpu.texture({ label: "ground shadow", size: [side, side], format: "r32f" });
        drawShadow(context, ground, shadow.texture);
        shadow.drawnFor = `${view.revision} ${side}`;
      }
      const { min, size } = ground.bounds;
      write("uGroundShadow", shadow.texture!);
      write("uShadowedSize", view.size);
      write("uGroundArea", [min[0] - view.viewpoint.position[0], min[2] - view.viewpoint.position[2], size[0]]);
    },
  };
}

export function addPasses(graph: Graph): void {
  graph.include("ground_shadow/opacity", opacity);
  graph.include("ground_shadow/sheer", sheer);
  graph.include("ground_shadow/solid", solid);
  graph.include("ground/fade", fade);
  graph.include("ground/mirrored", mirrored);
  graph.add(groundShadowPass(graph.gpu));
  graph.add(mirrorPass);
}

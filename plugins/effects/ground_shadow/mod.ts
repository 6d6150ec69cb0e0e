/** The soft shadow under a product: how much of an even sky the scene hides from each point of the ground. */
import {
  definePlugin,
  type Drawable,
  type Gpu,
  type GpuTexture,
  type Options,
  type Pass,
  type Plugin,
} from "../../../plugin.ts";
import { GROUND_SHADER, groundShadow } from "./ground.ts";
import opacity from "./opacity.glsl" with { type: "text" };
import { CASTERS, mayBeSheer, SHEER, SOLID } from "./selections.ts";
import sheer from "./sheer.glsl" with { type: "text" };
import solid from "./solid.glsl" with { type: "text" };

/** The shadow's side in texels follows the picture, between these limits. */
const [LEAST_SIDE, MOST_SIDE] = [384, 2048];

const isGround = ({ shader }: Drawable): boolean => shader === GROUND_SHADER;

function groundShadowPass(gpu: Gpu): Pass {
  let shadow: GpuTexture | undefined;
  let drawnFor: string | undefined;

  return {
    name: "ground shadow",
    reads: (view) =>
      (view.drawables.some(mayBeSheer) ? [SOLID, SHEER] : [CASTERS]).flatMap((each) => view.inputs(each)),
    writes: ["uGroundShadow", "uGroundArea"],
    once: true,
    when: ({ drawables }) => drawables.some(isGround),
    async run(context) {
      const { view, write } = context;
      const ground = view.drawables.find(isGround)!;
      const side = Math.min(MOST_SIDE, Math.max(LEAST_SIDE, 64 * Math.ceil(Math.max(...view.size) / 96)));
      // It does not depend on the camera, so a turntable draws it once.
      if (drawnFor !== `${view.revision} ${side}`) {
        drawnFor = undefined;
        shadow?.dispose();
        shadow = gpu.texture({ label: "ground shadow", size: [side, side], format: "r32f" });
        (await import("./draw.ts")).drawShadow(context, ground, shadow);
        drawnFor = `${view.revision} ${side}`;
      }
      const { min, size } = ground.bounds;
      write("uGroundShadow", shadow!);
      write("uGroundArea", [min[0] - view.viewpoint.position[0], min[2] - view.viewpoint.position[2], size[0]]);
    },
  };
}

/** @internal */
export const SHADOW_OPTIONS = {
  shadow: { group: "Look", type: "boolean", help: "add a soft shadow on the ground, and let the model shadow itself" },
} as const satisfies Options;

const groundShadows: () => Plugin = definePlugin(import.meta, () => ({
  name: "ground shadow",
  job: (jobs) =>
    jobs.add({
      options: SHADOW_OPTIONS,
      dress({ scene, stage, bounds, use }, { shadow }) {
        // A stage is its own ground, and this one would jut out of it.
        if (!shadow || stage?.walk().some(({ parts }) => parts.length > 0)) return;
        const { mesh, material } = scene.add(groundShadow(bounds()));
        use(mesh!);
        use(material!);
      },
    }),
  render(graph) {
    graph.include("ground_shadow/opacity", opacity);
    graph.include("ground_shadow/sheer", sheer);
    graph.include("ground_shadow/solid", solid);
    graph.add(groundShadowPass(graph.gpu));
  },
}));

export default groundShadows;

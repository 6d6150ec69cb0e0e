/** The soft shadow under a product: how much of an even sky the scene hides from each point of the ground. */
import {
  createViewpoint,
  definePlugin,
  type Drawable,
  type Gpu,
  type GpuTexture,
  type Pass,
  type PassContext,
  type Plugin,
  type SceneSelection,
  Shader,
} from "../../../plugin.ts";
import blur from "./blur.glsl" with { type: "text" };
import { GROUND_SHADER, REACH } from "./ground.ts";
import occlusion from "./occlusion.glsl" with { type: "text" };

const OCCLUSION = new Shader({ name: "ground occlusion", fragment: occlusion });
const BLUR = new Shader({ name: "ground blur", fragment: blur });
const HEIGHTS_SIZE = [384, 384] as const;
const SHADOW_SIZE = [192, 192] as const;

const isGround = ({ shader }: Drawable): boolean => shader === GROUND_SHADER;
/** The data pass gives distances, and counts glass as solid. */
const CASTERS: SceneSelection = { output: "data", filter: ({ castShadow }) => castShadow };

/** The scene's depth from above the ground (1) or below it (-1), by a camera one side's length away. */
function heights(
  { target, drawScene }: PassContext,
  { bounds: { center, size } }: Drawable,
  side: 1 | -1,
  top: number,
): GpuTexture {
  const distance = side > 0 ? top : size[0];
  const camera = [0, 0, 0, 0, 0, 0, -1, 0, 0, side, 0, 0, center[0], center[1] + side * distance, center[2], 1];
  const viewpoint = createViewpoint(
    camera,
    { type: "orthographic", height: size[0], near: 0, far: top + size[0] },
    HEIGHTS_SIZE,
  );
  const color = target({ size: HEIGHTS_SIZE, format: "r32f" });
  drawScene({ ...CASTERS, color, viewpoint });
  return color;
}

function groundShadowPass(gpu: Gpu): Pass {
  let shadow: GpuTexture | undefined;
  let drawnFor: string | undefined;

  function draw(context: PassContext, ground: Drawable, result: GpuTexture): void {
    const { center, size: [side] } = ground.bounds;
    const top = context.view.drawables.reduce((top, { bounds }) => Math.max(top, bounds.max[1] - center[1]), 0) + side;
    const nearest = { magnify: "nearest", minify: "nearest" } as const;
    const [rough, half] = [0, 1].map(() => context.target({ size: SHADOW_SIZE, format: "r32f" }));
    context.blit(OCCLUSION, rough, {
      uFromAbove: { texture: heights(context, ground, 1, top), sampling: nearest },
      uFromBelow: { texture: heights(context, ground, -1, top), sampling: nearest },
      uSide: side,
      uTop: top,
      uReach: REACH,
    });
    context.blit(BLUR, half, { uSource: rough, uStep: [1 / SHADOW_SIZE[0], 0] });
    context.blit(BLUR, result, { uSource: half, uStep: [0, 1 / SHADOW_SIZE[1]] });
  }

  return {
    name: "ground shadow",
    reads: (view) => view.inputs(CASTERS),
    writes: ["uGroundShadow", "uGroundArea"],
    when: ({ drawables }) => drawables.some(isGround),
    run(context) {
      const { view, write } = context;
      const ground = view.drawables.find(isGround)!;
      shadow ??= gpu.texture({ label: "ground shadow", size: SHADOW_SIZE, format: "r32f" });
      // It does not depend on the camera, so a turntable draws it once.
      if (drawnFor !== view.revision) {
        drawnFor = undefined;
        draw(context, ground, shadow);
        drawnFor = view.revision;
      }
      const { min, size } = ground.bounds;
      write("uGroundShadow", shadow);
      write("uGroundArea", [min[0] - view.viewpoint.position[0], min[2] - view.viewpoint.position[2], size[0]]);
    },
  };
}

const groundShadows: () => Plugin = definePlugin(import.meta, () => ({
  name: "ground shadow",
  render: (graph) => graph.add(groundShadowPass(graph.gpu)),
}));

export default groundShadows;

/** The soft shadow under a product: how much of an even sky the scene hides from each point of the ground. */
import {
  createViewpoint,
  definePlugin,
  type Drawable,
  type Gpu,
  type GpuTexture,
  type Options,
  type Pass,
  type PassContext,
  type Plugin,
  type SceneSelection,
  Shader,
  type Size,
  type UniformValue,
  type Viewpoint,
} from "../../../plugin.ts";
import blur from "./blur.glsl" with { type: "text" };
import contact from "./contact.glsl" with { type: "text" };
import { GROUND_SHADER, groundShadow, REACH } from "./ground.ts";
import occlusion from "./occlusion.glsl" with { type: "text" };
import opacity from "./opacity.glsl" with { type: "text" };
import sheer from "./sheer.glsl" with { type: "text" };
import solid from "./solid.glsl" with { type: "text" };

const OCCLUSION = new Shader({ name: "ground occlusion", fragment: occlusion });
const BLUR = new Shader({ name: "ground blur", fragment: blur });
const CONTACT = new Shader({ name: "ground contact", fragment: contact });
/** The side of the broad shadow in texels. The fine one's follows the picture, between these limits. */
const [BROAD_SIDE, LEAST_SIDE, MOST_SIDE] = [192, 384, 2048];
const CONTACT_REACH = 0.03;

const isGround = ({ shader }: Drawable): boolean => shader === GROUND_SHADER;
const mayBeSheer = ({ castShadow, surface, mode, keywords }: Drawable): boolean =>
  castShadow && surface && (mode === "Fade" || mode === "Transparent" || keywords.has("TRANSMISSION"));

/** The data pass gives distances. Glass and blended surfaces are sorted into solid and sheer pixel by pixel. */
const CASTERS: SceneSelection = { output: "data", passes: ["depth"], filter: ({ castShadow }) => castShadow };
const SOLID: SceneSelection = { ...CASTERS, finish: "ground_shadow/solid" };
const SHEER: SceneSelection = { output: "raw", finish: "ground_shadow/sheer", filter: mayBeSheer };

/** Looks at the ground from `height` above it, or below it if that is negative. */
function facingGround({ bounds: { center, size } }: Drawable, height: number, far: number): Viewpoint {
  const camera = [0, 0, 0, 0, 0, 0, -1, 0, 0, Math.sign(height), 0, 0, center[0], center[1] + height, center[2], 1];
  return createViewpoint(camera, { type: "orthographic", height: size[0], near: 0, far }, [1, 1]);
}

/** Draws the heights of what stands on the ground, and gives what occlusion.glsl needs to read them. */
function drawHeights(
  { view, target, drawScene }: PassContext,
  ground: Drawable,
  size: Size,
): Record<string, UniformValue> {
  const { center, size: [side] } = ground.bounds;
  const top = view.drawables.reduce((top, { bounds }) => Math.max(top, bounds.max[1] - center[1]), 0) + side;
  const anySheer = view.drawables.some(mayBeSheer);
  const sampling = { magnify: "nearest", minify: "nearest" } as const;
  const values: Record<string, UniformValue> = { uSide: side, uTop: top };
  for (const [name, height] of [["Above", top], ["Below", -side]] as const) {
    const viewpoint = facingGround(ground, height, top + side);
    const depths = target({ size, format: "r32f" });
    drawScene({ ...anySheer ? SOLID : CASTERS, color: depths, viewpoint });
    values[`uFrom${name}`] = { texture: depths, sampling };
    if (!anySheer) continue;
    const sums = target({ size, format: "rgba32f" });
    drawScene({ ...SHEER, color: sums, viewpoint, blend: "add", values: { uGroundLevel: [-height, side] } });
    values[`uSheerFrom${name}`] = { texture: sums, sampling };
  }
  return values;
}

function drawShadow(context: PassContext, ground: Drawable, result: GpuTexture): void {
  const { view, target, blit } = context, { size } = result.descriptor;
  const heights = drawHeights(context, ground, size), sheer = view.drawables.some(mayBeSheer) ? ["SHEER"] : [];
  /** How much of the sky is hidden by what is within a reach. The blur takes out the noise. */
  function hiddenWithin(uReach: number, side: number, keywords: string[]): GpuTexture {
    const [rough, half, smooth] = [false, false, true].map((mipmaps) =>
      target({ size: [side, side], format: "r32f", mipmaps })
    );
    blit(OCCLUSION, rough, { ...heights, uReach }, { keywords: [...sheer, ...keywords] });
    blit(BLUR, half, { uSource: rough, uStep: [1 / side, 0] });
    blit(BLUR, smooth, { uSource: half, uStep: [0, 1 / side] });
    return smooth;
  }
  const [uBroad, uFine] = [hiddenWithin(REACH, BROAD_SIDE, []), hiddenWithin(CONTACT_REACH, size[0], ["CONTACT"])];
  uFine.generateMipmaps();
  const values = { uBroad: { texture: uBroad, sampling: { mipmaps: "none" } }, uFine } as const;
  blit(CONTACT, result, { ...values, uLevel: Math.log2(4 * size[0] / BROAD_SIDE) });
}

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
    run(context) {
      const { view, write } = context;
      const ground = view.drawables.find(isGround)!;
      const side = Math.min(MOST_SIDE, Math.max(LEAST_SIDE, 64 * Math.ceil(Math.max(...view.size) / 96)));
      // It does not depend on the camera, so a turntable draws it once.
      if (drawnFor !== `${view.revision} ${side}`) {
        drawnFor = undefined;
        shadow?.dispose();
        shadow = gpu.texture({ label: "ground shadow", size: [side, side], format: "r32f" });
        drawShadow(context, ground, shadow);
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

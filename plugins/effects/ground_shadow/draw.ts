// Works out how much of an even sky the scene hides from each point of the ground.
import {
  createViewpoint,
  type Drawable,
  type GpuTexture,
  type PassContext,
  Shader,
  type Size,
  type UniformValue,
  type Viewpoint,
} from "../../../plugin.ts";
import blur from "./blur.glsl" with { type: "text" };
import contact from "./contact.glsl" with { type: "text" };
import { reachOf } from "./ground.ts";
import occlusion from "./occlusion.glsl" with { type: "text" };
import { CASTERS, mayBeSheer, SHEER, SOLID } from "./selections.ts";

const OCCLUSION = new Shader({ name: "ground occlusion", fragment: occlusion });
const BLUR = new Shader({ name: "ground blur", fragment: blur });
const CONTACT = new Shader({ name: "ground contact", fragment: contact });
/** In texels. */
const BROAD_SIDE = 192;
const CONTACT_REACH = 0.03;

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

export function drawShadow(context: PassContext, ground: Drawable, result: GpuTexture): void {
  const { view, target, blit } = context;
  const { size } = result.descriptor;
  const heights = drawHeights(context, ground, size);
  const uSoftness = ground.material.value("_Softness")?.[0] ?? 1;
  const sheer = view.drawables.some(mayBeSheer) ? ["SHEER"] : [];
  /** How much of the sky is hidden by what is within a reach. The blur takes out the noise. */
  function hiddenWithin(uReach: number, side: number, keywords: string[]): GpuTexture {
    const [rough, half, smooth] = [false, false, true].map((mipmaps) =>
      target({ size: [side, side], format: "r32f", mipmaps })
    );
    blit(OCCLUSION, rough, { ...heights, uReach, uSoftness }, { keywords: [...sheer, ...keywords] });
    blit(BLUR, half, { uSource: rough, uStep: [1 / side, 0] });
    blit(BLUR, smooth, { uSource: half, uStep: [0, 1 / side] });
    return smooth;
  }
  const uBroad = hiddenWithin(reachOf(uSoftness), BROAD_SIDE, []);
  const uFine = hiddenWithin(CONTACT_REACH, size[0], ["CONTACT"]);
  uFine.generateMipmaps();
  const values = { uBroad: { texture: uBroad, sampling: { mipmaps: "none" } }, uFine } as const;
  blit(CONTACT, result, { ...values, uLevel: Math.log2(4 * size[0] / BROAD_SIDE) });
}

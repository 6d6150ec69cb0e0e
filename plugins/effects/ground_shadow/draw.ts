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
import tiles from "./tiles.glsl" with { type: "text" };
import touching from "./touching.glsl" with { type: "text" };
import { CASTERS, mayBeSheer, SHEER, SOLID } from "./selections.ts";

/** A shader that covers the whole ground, and the same for some of its tiles. */
const both = (name: string, fragment: string): Record<"whole" | "tiled", Shader> => ({
  whole: new Shader({ name, fragment }),
  tiled: new Shader({ name: `${name} in tiles`, vertex: tiles, fragment }),
});

const OCCLUSION = both("ground occlusion", occlusion);
const BLUR = both("ground blur", blur);
const CONTACT = both("ground contact", contact);
const TOUCHING = new Shader({ name: "ground touching", fragment: touching });
/** In texels. The tile's is also in the GLSL. */
const BROAD_SIDE = 192;
const TILE = 16;
const BLUR_REACH = 3;
/** As a part of the ground's side. */
const CONTACT_REACH = 0.03;
/** What is this many times as high as that hides too little within it to show. */
const TOO_HIGH = 5;

type Cover = (
  shaders: ReturnType<typeof both>,
  target: GpuTexture,
  values: Record<string, UniformValue>,
  options?: { keywords?: string[]; clear?: false },
) => void;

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

/** Covers only the tiles near where things touch the ground, which is all that the fine shadow needs. */
function nearContact(
  { target, blit, draw }: PassContext,
  { uFromBelow, uSide }: Record<string, UniformValue>,
  side: number,
  softness: number,
): Cover {
  const across = side / TILE;
  const [own, uTouching] = [0, 1].map(() => target({ size: [across, across], format: "r32f" }));
  blit(TOUCHING, own, { uFromBelow, uTooHigh: (uSide as number) * (1 + TOO_HIGH * CONTACT_REACH / softness) });
  const uTiles = Math.ceil((CONTACT_REACH * side + BLUR_REACH) / TILE);
  blit(TOUCHING, uTouching, { uTouching: own, uTiles }, { keywords: ["SPREAD"] });
  return ({ tiled }, color, values, options) =>
    draw(tiled, { ...options, color, vertices: 6 * across * across, values: { ...values, uTouching } });
}

export function drawShadow(context: PassContext, ground: Drawable, result: GpuTexture): void {
  const { view, target, blit } = context;
  const { size } = result.descriptor;
  const heights = drawHeights(context, ground, size);
  const uSoftness = ground.material.value("_Softness")?.[0] ?? 1;
  const sheer = view.drawables.some(mayBeSheer) ? ["SHEER"] : [];
  const everywhere: Cover = ({ whole }, color, values, { keywords } = {}) => blit(whole, color, values, { keywords });
  // What light passes through has no one lowest surface.
  const finely = sheer.length > 0 ? everywhere : nearContact(context, heights, size[0], uSoftness);

  /** How much of the sky is hidden by what is within a reach. The blur takes out the noise. */
  function hiddenWithin(cover: Cover, uReach: number, side: number, keywords: string[]): GpuTexture {
    const [rough, half, smooth] = [false, false, true].map((mipmaps) =>
      target({ size: [side, side], format: "r32f", mipmaps })
    );
    cover(OCCLUSION, rough, { ...heights, uReach, uSoftness }, { keywords: [...sheer, ...keywords] });
    cover(BLUR, half, { uSource: rough, uStep: [1 / side, 0] });
    cover(BLUR, smooth, { uSource: half, uStep: [0, 1 / side] });
    return smooth;
  }
  const broad = hiddenWithin(everywhere, reachOf(uSoftness), BROAD_SIDE, []);
  const uFine = hiddenWithin(finely, CONTACT_REACH, size[0], ["CONTACT"]);
  uFine.generateMipmaps();
  const uBroad = { texture: broad, sampling: { mipmaps: "none" } } as const;
  if (finely !== everywhere) everywhere(CONTACT, result, { uBroad });
  const uLevel = Math.log2(4 * size[0] / BROAD_SIDE);
  finely(CONTACT, result, { uBroad, uFine, uLevel }, { keywords: ["DETAIL"], clear: false });
}

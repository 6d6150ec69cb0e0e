// From a film's sums to the frame's light.
import { catchesShadows, type GpuTexture, mirrorsScene, type PassContext, type View } from "../../../plugin.ts";
import type { Denoiser } from "./denoise/denoiser.ts";
import type { Film } from "./film.ts";
import type { Work } from "./sampler.ts";
import { isSheer } from "./scene/materials.ts";
import { settingsOf } from "./settings.ts";
import { DEVELOP } from "./shaders.ts";

/** What film.glsl reads. */
function pictureOf({ drawables, size }: View, { sums, caught }: Film): Omit<Work, "shader"> {
  const ground = caught && drawables.find(catchesShadows)?.material;
  if (!ground) return { keywords: [], values: sums };
  const look = { uOpacity: ground.value("_Opacity")!, uFrameFade: ground.value("_FrameFade") ?? 0, uPictureSize: size };
  return { keywords: ["GROUND"], values: { ...sums, ...look, uCaught: caught } };
}

/** An outline alone is sampled evenly, and needs no denoising. */
const hasNoisyAlpha = (view: View): boolean =>
  (settingsOf(view).fStop ?? view.pose) !== undefined ||
  view.drawables.some((drawable) => isSheer(drawable) && !mirrorsScene(drawable));

export async function develop(context: PassContext, film: Film, denoiser: Denoiser | undefined): Promise<GpuTexture> {
  const { view } = context;
  const picture = pictureOf(view, film);
  const denoised = await denoiser?.run(context, film, picture, hasNoisyAlpha(view));
  const [uBehind, light] = [0, 1].map(() => context.target({ format: "rgba32f" }));
  context.drawScene({ output: "light", color: uBehind, filter: () => false });
  const keywords = [...picture.keywords, ...denoised ? ["DENOISED"] : []];
  context.blit(DEVELOP, light, { ...picture.values, ...denoised, uBehind }, { keywords });
  return light;
}

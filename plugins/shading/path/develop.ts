// From a film's sums to the frame's light.
import { catchesShadows, type GpuTexture, type PassContext, type UniformValue } from "../../../plugin.ts";
import type { Film } from "./film.ts";
import { settingsOf } from "./settings.ts";
import { DENOISE, DEVELOP } from "./shaders.ts";

const STRIDES = [1, 2, 4, 8];

/** Smooths the film's light, or else the ground's shadow. */
function denoised({ target, dispatch }: PassContext, { sums, size }: Film, uCaught?: GpuTexture): GpuTexture {
  const [uGuide, ...lights] = [0, 1, 2].map(() => target({ format: "rgba32f" }));
  const variances = [0, 1].map(() => target({ format: "r32f" }));
  const run = (keywords: string[], values: Record<string, UniformValue>): void =>
    dispatch(DENOISE, size, { ...sums, ...values }, { keywords });
  run([uCaught ? "PREPARE_GROUND" : "PREPARE"], {
    ...uCaught && { uCaught },
    uNextLight: lights[0],
    uNextVariance: variances[1],
    uNextGuide: uGuide,
  });
  run(["STEADY"], { uGuide, uVariance: variances[1], uNextVariance: variances[0] });
  for (const uStride of STRIDES) {
    const [uLight, uNextLight] = lights;
    const [uVariance, uNextVariance] = variances;
    run(uStride === STRIDES.at(-1) && !uCaught ? ["TIMES_ALBEDO"] : [], {
      uStride,
      uGuide,
      uLight,
      uNextLight,
      uVariance,
      uNextVariance,
    });
    lights.reverse();
    variances.reverse();
  }
  return lights[0];
}

export function develop(context: PassContext, film: Film): GpuTexture {
  const { denoise } = settingsOf(context.view);
  const ground = film.caught && context.view.drawables.find(catchesShadows);
  const [uBehind, light] = [0, 1].map(() => context.target({ format: "rgba32f" }));
  context.drawScene({ output: "light", color: uBehind, filter: () => false });
  const { uSums, uCounts } = film.sums;
  context.blit(DEVELOP, light, {
    uSums,
    uCounts,
    uBehind,
    ...denoise && { uDenoised: denoised(context, film) },
    ...ground &&
      {
        uCaught: denoise ? denoised(context, film, film.caught) : film.caught!,
        uOpacity: ground.material.value("_Opacity")!,
      },
  }, { keywords: [...denoise ? ["DENOISED"] : [], ...ground ? ["GROUND"] : []] });
  return light;
}

// What the shaders need to know of a view.
import { catchesShadows, mirrorsScene, type View } from "../../../plugin.ts";
import { cameraValues } from "./camera.ts";
import { lightChances } from "./lighting.ts";
import type { Work } from "./sampler.ts";
import type { TracedScene } from "./scene/cache.ts";
import { materialKeywords } from "./scene/materials.ts";
import type { SkyLight } from "./scene/sky.ts";
import type { PathSettings } from "./settings.ts";
import { CATCHER, MISSES, PATHS } from "./shaders.ts";

/** In exposed light. The sun's caustics would otherwise be specks that no denoiser can tell from glints. */
const CAUSTIC_LIMIT = 32;

export interface FrameWork {
  paths: Work;
  misses?: Work;
  catcher?: Work;
}

export function workFor(view: View, scene: TracedScene, sky: SkyLight | undefined, settings: PathSettings): FrameWork {
  const { environment, backgroundColor: [red, green, blue, alpha] } = view;
  const uLightChances = lightChances(view, scene, sky?.mean ?? 0);
  const camera = cameraValues(view, scene.centre, settings);
  const lens = settings.fStop ? ["DEPTH_OF_FIELD"] : [];
  const values = { ...scene.values, ...sky?.values, ...camera, uLightChances };
  const keywordsFor = (straightThroughGlass: boolean): string[] =>
    [
      ...new Set(scene.materials.flatMap((drawable) => materialKeywords(drawable, straightThroughGlass))),
      ...scene.keywords,
      ...sky ? ["SKY"] : [],
      ...uLightChances[2] > 0 ? ["LIGHTS"] : [],
      ...view.lights.some(({ type }) => type === "area") ? ["AREA_LIGHTS"] : [],
      ...lens,
    ].sort();
  const shown = environment?.panorama !== undefined;
  const look = {
    // The background is drawn as the rasteriser draws it, unless it too must be blurred.
    uSkyShown: [+(shown && environment.blur === 0 && (settings.fStop ?? view.pose) !== undefined), +shown],
    uBackdrop: [red, green, blue].map((value) => 1 + alpha * (value - 1)),
    uBounces: settings.bounces,
    uCausticLimit: settings.denoise ? CAUSTIC_LIMIT : 1e30,
  };
  const paths: Work = { shader: PATHS, keywords: keywordsFor(false), values: { ...values, ...look } };
  if (shown && view.settings.environmentGround) paths.keywords.push("GROUNDED_SKY");
  const mirror = view.drawables.find(mirrorsScene);
  if (mirror) {
    const looks = ["_Opacity", "_Height", "_FrameFade"].map((name) => mirror.material.value(name)![0]);
    paths.keywords.push("MIRROR_FLOOR");
    paths.values.uMirror = [mirror.bounds.center[1] - scene.centre[1], ...looks];
    paths.values.uPictureSize = view.size;
  }
  const misses = look.uSkyShown[0] || mirror
    ? undefined
    : { shader: MISSES, keywords: lens, values: { ...camera, uTree: scene.values.uTree } };
  const ground = view.drawables.find(catchesShadows);
  if (!ground) return { paths, misses };
  const uGround = [...ground.bounds.center.map((value, axis) => value - scene.centre[axis]), ground.bounds.size[0]];
  const uSoftness = ground.material.value("_Softness") ?? 1;
  const keywords = [...keywordsFor(true), "CATCHER"];
  return { paths, misses, catcher: { shader: CATCHER, keywords, values: { ...values, uGround, uSoftness } } };
}

// `backlot warm`: draws the kinds of scene that most models make, which leaves their shaders in the driver's cache.
import { createRenderer } from "../library.ts";
import { Camera } from "../scene/camera.ts";
import { say } from "./terminal.ts";
import { usualScenes } from "./usual_scenes.ts";

export async function warmCommand({ device }: { device?: string }): Promise<number> {
  await using renderer = await createRenderer({ device, size: [256, 256] });
  const standard = renderer.shaders.find(({ name }) => name === "Standard")!;
  let compiles = 0;
  for (const scene of usualScenes(standard)) {
    await renderer.render(scene, Camera.framing(scene));
    compiles += renderer.stats.lastFrame!.compiles;
  }
  say(`the caches hold the studio and ${compiles} programs for ${renderer.device.name}`);
  return 0;
}

// `backlot warm`: draws the kinds of scene that most models make, which leaves their shaders in the driver's cache.
import { createRenderer } from "../library.ts";
import { Camera } from "../scene/camera.ts";
import { say } from "./terminal.ts";
import { usualScenes } from "./usual_scenes.ts";

/** Gives what to tell of the programs that it needed. */
async function drawUsualScenes(device: string | undefined): Promise<string> {
  await using renderer = await createRenderer({ device, size: [256, 256] });
  const standard = renderer.shaders.find(({ name }) => name === "Standard")!;
  let compiles = 0;
  for (const scene of usualScenes(standard)) {
    await renderer.render(scene, Camera.framing(scene));
    compiles += renderer.stats.lastFrame!.compiles;
  }
  return `${compiles} programs for ${renderer.device.name}`;
}

export async function warmCommand({ device }: { device?: string }): Promise<number> {
  await drawUsualScenes(device);
  // llvmpipe files a program's second variant under another key once its first comes from the cache, as in later jobs.
  const programs = await drawUsualScenes(device);
  say(`the caches hold the studio and ${programs}`);
  return 0;
}

// Makes the atlas that environment.glsl reads: octahedral maps of the light as ever rougher surfaces reflect it.
// One flat texture is much cheaper for llvmpipe to read than cube maps are.
import type { Pixels } from "../../../plugin.ts";
import { LightTree } from "./light_tree.ts";
import { diffuseLobe, glossyLobe, type Lobe, sheenLobe } from "./lobes.ts";
import { Panorama } from "./panorama.ts";
import { type Direction, octahedralDirection } from "./sphere.ts";

const [ATLAS_WIDTH, ATLAS_HEIGHT] = [772, 520];
/** Roughness runs from 0 to 1 in this many steps, as in the Khronos reference. */
const STEPS = 4;

export function filterEnvironment(pixels: Pixels): Pixels {
  const panorama = new Panorama(pixels);
  const tree = new LightTree(panorama);
  const data = new Float32Array(4 * ATLAS_WIDTH * ATLAS_HEIGHT);

  /** Fills a map and its border of one texel. */
  function fill(left: number, top: number, side: number, lobe?: Lobe): void {
    for (let row = 0; row < side + 2; row++) {
      for (let column = 0; column < side + 2; column++) {
        const direction: Direction = octahedralDirection((2 * column - 1) / side - 1, (2 * row - 1) / side - 1);
        const at = 4 * ((top + row) * ATLAS_WIDTH + left + column);
        if (lobe) tree.average(direction, lobe, data, at);
        else panorama.sample(direction, data, at);
      }
    }
  }

  fill(0, 0, 512);
  for (let step = 1; step <= STEPS; step++) {
    fill(514, 510 - (1024 >> step) + 2 * step, Math.max(64, 512 >> step), glossyLobe(step / STEPS));
  }
  fill(582, 454, 64, diffuseLobe());
  for (let step = 0; step <= STEPS; step++) fill(582 + 34 * step, 388, 32, sheenLobe(step / STEPS));
  return { width: ATLAS_WIDTH, height: ATLAS_HEIGHT, data };
}

// Makes the atlas that environment.glsl reads: octahedral maps of the light as ever rougher surfaces reflect it.
// One flat texture is much cheaper for llvmpipe to read than cube maps are.
import type { Pixels } from "../../../plugin.ts";
import { LightTree } from "./light_tree.ts";
import { diffuseLobe, glossyLobe, type Lobe, sheenLobe } from "./lobes.ts";
import { Panorama } from "./panorama.ts";
import { type Direction, octahedralDirection } from "./sphere.ts";

const ATLAS_WIDTH = 772;
const ATLAS_HEIGHT = 520;
/** Roughness runs from 0 to 1 in this many steps, as in the Khronos reference. */
const STEPS = 4;
/** A texel is interpolated only where a curve through its neighbours is within this part of the straight line. */
const MOST_BEND = 0.003;
/** In smaller maps, the creases of the octahedron are too sharp for that. */
const LEAST_INTERPOLATED = 128;

/** Fills a texel from the two to each side of it, `step` and three times that away, if they are smooth enough. */
function interpolate(data: Float32Array, at: number, step: number): boolean {
  for (let i = at; i < at + 3; i++) {
    const straight = (data[i - step] + data[i + step]) / 2;
    const bend = (straight - (data[i - 3 * step] + data[i + 3 * step]) / 2) / 8;
    if (Math.abs(bend) > MOST_BEND * straight) return false;
    data[i] = straight + bend;
  }
  return true;
}

export function filterEnvironment(pixels: Pixels): Pixels {
  const panorama = new Panorama(pixels);
  const tree = new LightTree(panorama);
  const data = new Float32Array(4 * ATLAS_WIDTH * ATLAS_HEIGHT);

  /** Fills a map and its border of one texel. A lobe spans many texels of a large map, so even ones come first. */
  function fill(left: number, top: number, side: number, lobe?: Lobe): void {
    const isBetween = (place: number): boolean =>
      side >= LEAST_INTERPOLATED && place % 2 === 1 && place >= 3 && place + 3 <= side;
    const places = Array.from({ length: side + 2 }, (_, place) => place).sort((a, b) => a % 2 - b % 2);
    for (const row of places) {
      for (const column of places) {
        const at = 4 * ((top + row) * ATLAS_WIDTH + left + column);
        const odd = row % 2 === 1;
        if (lobe && isBetween(odd ? row : column) && interpolate(data, at, odd ? 4 * ATLAS_WIDTH : 4)) continue;
        const direction: Direction = octahedralDirection((2 * column - 1) / side - 1, (2 * row - 1) / side - 1);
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

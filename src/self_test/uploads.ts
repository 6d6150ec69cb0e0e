// The check that a device's first job makes: a picture goes from the loader's context to the caller, through every fence.
import type { Renderer } from "../renderer/renderer.ts";
import { expectNear, frontCamera, pixelOf, plainScene, SIDE } from "./answers.ts";

const ROUNDS = 3;

/** No two pixels are alike, nor one pixel in two rounds, so a stale or a shifted picture shows. */
const colorAt = (x: number, y: number, round: number): number[] => [8 * x, 8 * y, 60 + 80 * round, 255];

export async function checkUploads(renderer: Renderer): Promise<string> {
  const places = Array.from({ length: SIDE ** 2 }, (_, at) => [at % SIDE, Math.floor(at / SIDE)]);
  for (let round = 0; round < ROUNDS; round++) {
    const data = Uint8Array.from(places.flatMap(([x, y]) => colorAt(x, y, round)));
    const material = { shader: "Unlit", texture: { width: SIDE, height: SIDE, data } } as const;
    using model = await renderer.load({ backlot: "scene", objects: [{ type: "quad", width: 2, height: 2, material }] });
    const scene = plainScene();
    scene.add(model);
    const { color } = await renderer.render(scene, frontCamera(), { size: SIDE });
    for (const [x, y] of places) expectNear(`pixel ${x}, ${y}`, pixelOf(color, x, y), colorAt(x, y, round), 3);
  }
  return `${ROUNDS} textures came through, pixel for pixel`;
}

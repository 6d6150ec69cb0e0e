// What the self-test's checks share: a camera whose geometry is known, and the comparing of answers.
import { BacklotError } from "../base/errors.ts";
import type { Renderer } from "../renderer/renderer.ts";
import { Camera } from "../scene/camera.ts";
import { Scene, type SceneOptions } from "../scene/scene.ts";

export const SIDE = 32;

/** Draws something whose answer is known. It throws if that is wrong, and otherwise says what it saw. */
export type Check = (renderer: Renderer) => Promise<string>;

/** Looks down -Z at the square from -1 to 1, from 5 away. */
export const frontCamera = (): Camera => new Camera({ height: 2, position: [0, 0, 5] });

export const plainScene = (options: SceneOptions = {}): Scene =>
  new Scene({ environment: null, toneMapping: "none", ...options });

/** The values of one pixel of a square picture. */
export function pixelOf(picture: ArrayLike<number>, x = SIDE / 2, y = SIDE / 2): number[] {
  const channels = picture.length / SIDE ** 2;
  return Array.from({ length: channels }, (_, channel) => picture[channels * (y * SIDE + x) + channel]);
}

/** Compares as many values as `expected` has. */
export function expectNear(what: string, actual: number[], expected: number[], tolerance: number): void {
  if (expected.every((value, index) => Math.abs(actual[index] - value) <= tolerance)) return;
  const shown = (values: number[]): string =>
    values.slice(0, expected.length).map((value) => Number(value.toPrecision(4))).join(", ");
  throw new BacklotError("GL_ERROR", `${what} is ${shown(actual)}, and should be ${shown(expected)}`);
}

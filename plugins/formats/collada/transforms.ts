// A node's place is the product of its transform elements, any number of which may be animated.
import { identity, mat4, type Matrix, multiply, RADIANS_PER_DEGREE } from "../../../plugin.ts";
import { fromRows } from "./controllers.ts";

interface Step {
  /** What stands in for missing numbers. */
  usual: readonly number[];
  matrix(numbers: readonly number[]): Matrix | null;
}

export const STEPS: Record<string, Step> = {
  matrix: { usual: identity(), matrix: fromRows },
  translate: { usual: [0, 0, 0], matrix: (move) => mat4.fromTranslation([], move) as number[] },
  scale: { usual: [1, 1, 1], matrix: (scale) => mat4.fromScaling([], scale) as number[] },
  rotate: {
    usual: [0, 0, 1, 0],
    matrix: (numbers) => mat4.fromRotation([], numbers[3] * RADIANS_PER_DEGREE, numbers.slice(0, 3)) as number[] | null,
  },
  lookat: {
    usual: [0, 0, 0, 0, 0, -1, 0, 1, 0],
    matrix: (numbers) => mat4.targetTo([], numbers.slice(0, 3), numbers.slice(3, 6), numbers.slice(6)) as number[],
  },
  // RenderMan's: points slide along the second axis until the first has turned by the angle.
  skew: {
    usual: [0, 0, 1, 0, 1, 0, 0],
    matrix([degrees, ...axes]) {
      const unit = (vector: number[]): number[] => vector.map((value) => value / Math.hypot(...vector));
      const turned = unit(axes.slice(0, 3));
      const along = unit(axes.slice(3));
      const sine = turned.reduce((sum, value, i) => sum + value * along[i], 0);
      const start = Math.asin(sine);
      const across = unit(turned.map((value, i) => value - sine * along[i]));
      const slide = Math.tan(start + degrees * RADIANS_PER_DEGREE) - Math.tan(start);
      return identity().map((value, i) => value + (slide * along[i % 4] * across[i >> 2] || 0));
    },
  },
};

export const productOf = (tags: string[], numbers: (readonly number[])[]): Matrix =>
  tags.reduce((product, tag, i) => multiply(product, STEPS[tag].matrix(numbers[i]) ?? identity()), identity());

import type { Gpu } from "../../../../plugin.ts";
import type { Oven } from "../oven.ts";
import { levelOf } from "../sky.ts";
import { SURFEL_BYTES } from "../survey.ts";
import { fieldOf } from "./field.ts";
import { geometryOf } from "./geometry.ts";
import { Lighting } from "./light.ts";

export function createOven(gpu: Gpu): Oven {
  return {
    bake(_, { size, surfels, count, sky, rotation }) {
      const bytes = new Uint8Array(SURFEL_BYTES * (1 + count));
      surfels.read(bytes);
      const geometry = geometryOf(size, bytes.subarray(SURFEL_BYTES));
      const lighting = new Lighting(geometry, sky, rotation);
      return (_, degrees) => fieldOf(gpu, geometry, lighting.turnedBy(degrees), levelOf(sky));
    },
    [Symbol.dispose]() {},
  };
}

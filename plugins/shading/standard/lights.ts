import { BacklotError, type Gpu, type GpuBuffer, type LightState, type Pass, type Vec3 } from "../../../plugin.ts";

/** llvmpipe silently ends a shader's loops after 65,535 turns in all, and a soft shadow takes some of them. */
const MOST_SOFTWARE_LIGHTS = 60_000;

const cosine = (degrees: number): number => Math.cos(degrees * Math.PI / 180);

/** A LightRecord of lights.glsl. */
function record(light: LightState, camera: Vec3): number[] {
  const { type, position, direction, radiance, range, innerAngle, outerAngle, radius, halfSides } = light;
  const shape = [0, 0, 0, radius];
  if (type === "directional") return [...direction.map((value) => -value), 0, ...radiance, 0, 0, 0, 0, 1, ...shape];
  const place = [...position.map((value, axis) => value - camera[axis]), 1];
  if (halfSides) return [...place, ...radiance, 0, ...halfSides[1], 0, ...halfSides[0], -1];
  const steepness = 1 / Math.max(0.001, cosine(innerAngle) - cosine(outerAngle));
  const cone = type === "spot" ? [...direction, cosine(outerAngle)].map((value) => -steepness * value) : [0, 0, 0, 1];
  return [...place, ...radiance, 1 / range, ...cone, ...shape];
}

export function lightsPass(gpu: Gpu): Pass {
  let buffer: GpuBuffer | undefined;
  return {
    name: "lights",
    writes: ["Lights", "uLightCount"],
    once: true,
    when: ({ lights }) => lights.length > 0,
    keywords: ({ lights }) => [
      "LIGHTS",
      ...lights.some(({ halfSides }) => halfSides) ? ["AREA_LIGHTS"] : [],
      ...lights.some(({ radius }) => radius > 0) ? ["SIZED_LIGHTS"] : [],
    ],
    run({ view: { lights, viewpoint }, write }) {
      if (gpu.software && lights.length > MOST_SOFTWARE_LIGHTS) {
        throw new BacklotError(
          "LIMIT_EXCEEDED",
          `software rendering takes ${MOST_SOFTWARE_LIGHTS} lights, not ${lights.length}`,
        );
      }
      (buffer ??= gpu.buffer()).write(Float32Array.from(lights.flatMap((light) => record(light, viewpoint.position))));
      write("Lights", buffer);
      write("uLightCount", lights.length);
    },
  };
}

import { BacklotError, type Gpu, type GpuBuffer, type LightState, type Pass, type Vec3 } from "../../../plugin.ts";

/** llvmpipe silently ends a shader's loops after 65,535 turns in all, and a soft shadow takes some of them. */
const MOST_SOFTWARE_LIGHTS = 60_000;

const cosine = (degrees: number): number => Math.cos(degrees * Math.PI / 180);

/** A LightRecord of lights.glsl. */
function record(
  { type, position, direction, radiance, range, innerAngle, outerAngle }: LightState,
  camera: Vec3,
): number[] {
  if (type === "directional") return [...direction.map((value) => -value), 0, ...radiance, 0, 0, 0, 0, 1];
  const steepness = 1 / Math.max(0.001, cosine(innerAngle) - cosine(outerAngle));
  const cone = type === "spot" ? [...direction, cosine(outerAngle)].map((value) => -steepness * value) : [0, 0, 0, 1];
  return [...position.map((value, axis) => value - camera[axis]), 1, ...radiance, 1 / range, ...cone];
}

export function lightsPass(gpu: Gpu): Pass {
  let buffer: GpuBuffer | undefined;
  return {
    name: "lights",
    writes: ["Lights", "uLightCount"],
    once: true,
    when: ({ lights }) => lights.length > 0,
    keywords: ["LIGHTS"],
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

import { checkKeys, refuse } from "../../../plugin.ts";

/** How bloom looks. */
export interface BloomOptions {
  /** How much of the light above the threshold is spread; 0.5 by default. */
  intensity?: number;
  /** The light, after exposure, from which things glow; 1 by default. */
  threshold?: number;
  /** How far the glow reaches, as a part of the picture's height; 0.1 by default. */
  radius?: number;
}

export function withDefaults(options: BloomOptions): Required<BloomOptions> {
  checkKeys("bloom", options, ["intensity", "threshold", "radius"]);
  const { intensity = 0.5, threshold = 1, radius = 0.1 } = options;
  if (intensity >= 0 && threshold >= 0 && radius > 0 && radius <= 1) return { intensity, threshold, radius };
  refuse("bloom needs an intensity and a threshold from 0, and a radius above 0 and up to 1");
}

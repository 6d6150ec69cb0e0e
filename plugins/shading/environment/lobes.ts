// The lobes that an environment is filtered with.
// The Khronos reference estimates each with a fixed number of samples, and reads each sample from a mipmap whose texels
// match the gap to the next. That softens tails and horizons, so that a small sun's light does not end in a hard line.
// The lobes here include the same softening, worked out exactly.

const RINGS = 256;
const ENTRIES = 256;
/** The side of a cube map's face, in radians: no mipmap is coarser. */
const COARSEST_TEXEL = Math.sqrt(4 * Math.PI / 6);
/** The standard deviation of a box-filtered texel that is read bilinearly, in texels. */
const TEXEL_BLUR = 0.5;
/** Below this share of its greatest height, a lobe's far side counts as zero. */
const NEGLIGIBLE = 1e-7;
const WIDEST = 0.35;

/** A lobe that is symmetric about its axis. */
export class Lobe {
  /** The cosine at and below which it is zero. */
  readonly horizon: number;
  /** The angle over which it changes, in radians. */
  readonly width: number;
  /** By the sine of half the angle from the axis, which gives a narrow lobe many entries. */
  readonly #heights = new Float64Array(ENTRIES + 2);

  /** `density` is that of the samples, and `weight` what each counts for. Both take the cosine from the axis. */
  constructor(samples: number, width: number, density: (cosine: number) => number, weight: (cosine: number) => number) {
    for (let ring = 0; ring < RINGS; ring++) {
      const angle = (ring + 0.5) / RINGS * Math.PI / 2;
      const cosine = Math.cos(angle);
      const sine = Math.sin(angle);
      const texel = Math.min(COARSEST_TEXEL, Math.sqrt(4 * Math.PI / (samples * density(cosine))));
      this.#addRing(cosine, sine, sine * density(cosine) * weight(cosine), (TEXEL_BLUR * texel) ** -2);
    }
    const least = NEGLIGIBLE * Math.max(...this.#heights);
    this.horizon = 1 - 2 * (this.#heights.findLastIndex((height) => height > least) / ENTRIES) ** 2;
    this.width = Math.min(WIDEST, width);
  }

  /** Its height, by the cosine of the angle from its axis. */
  height(cosine: number): number {
    const place = ENTRIES * Math.sqrt(Math.max(0, 0.5 - 0.5 * cosine));
    const entry = place | 0;
    return this.#heights[entry] + (place - entry) * (this.#heights[entry + 1] - this.#heights[entry]);
  }

  /** Adds a ring of light, blurred by a von Mises–Fisher kernel of the given concentration. */
  #addRing(cosine: number, sine: number, light: number, concentration: number): void {
    const scale = light * concentration / (1 - Math.exp(-2 * concentration));
    for (let entry = 0; entry <= ENTRIES; entry++) {
      const there = 1 - 2 * (entry / ENTRIES) ** 2;
      const aside = concentration * sine * Math.sqrt(1 - there * there);
      this.#heights[entry] += scale * Math.exp(concentration * (cosine * there - 1) + aside) * scaledBessel(aside);
    }
  }
}

/** I₀(x) / eˣ, by the approximation of Olivares, Martin and Valero. */
function scaledBessel(x: number): number {
  return (1 + Math.exp(-2 * x)) / 2 * (1 + 0.24273 * x * x) /
    ((1 + 0.43023 * x * x) * Math.sqrt(Math.sqrt(1 + x * x / 4)));
}

export function diffuseLobe(): Lobe {
  return new Lobe(2048, WIDEST, (cosine) => cosine / Math.PI, () => 1);
}

/** GGX, seen along the normal. */
export function glossyLobe(roughness: number): Lobe {
  const square = roughness ** 4;
  const density = (cosine: number): number => square / (4 * Math.PI * (1 + (square - 1) * (1 + cosine) / 2) ** 2);
  return new Lobe(1024, 2 * roughness ** 2, density, (cosine) => cosine);
}

/** A ring near the horizon, which at no roughness would hold no light at all. */
export function sheenLobe(roughness: number): Lobe {
  const sharpness = 1 / Math.max(roughness ** 2, 0.05);
  const density = (cosine: number): number => (2 + sharpness) * ((1 - cosine) / 2) ** (sharpness / 2) / (8 * Math.PI);
  return new Lobe(64, WIDEST, density, (cosine) => cosine);
}

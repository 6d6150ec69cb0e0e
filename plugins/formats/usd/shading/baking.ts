// Works out formulas of pictures, a row of texels at a time.
import { linearToSrgb, mat2d, type Pixels, srgbToLinear } from "../../../../plugin.ts";
import { ALPHA, saturate } from "../../mesh_tools/kit.ts";
import { OPERATIONS } from "./operations.ts";
import type { Affine, Formula, Signal, Texel, Texture, Vector } from "./signals.ts";

/** A texture that a formula reads. */
export interface Sampled {
  pixels: Pixels;
  srgb: boolean;
  /** From a place in the baked picture to one in this, both from 0 to 1 and from the bottom left. */
  transform: Affine;
}

/** Fills a row of one term's values, once the terms that it depends on have filled theirs. */
type Step = (t: number) => void;

const LONGEST_SIDE = 2048;
/** Terms times texels. A longer formula gets a smaller picture, so that baking takes under a second. */
const MOST_WORK = 2 ** 26;
const SRGB_STEPS = 4095;

const DECODED = Float32Array.from({ length: 256 }, (_, byte) => srgbToLinear(byte / 255));
const RAW = Float32Array.from({ length: 256 }, (_, byte) => byte / 255);

/** Where one texture is read, given where another is. Undefined if the other has no extent. */
export function relativeTransform(texture: Affine, base: Affine): Affine | undefined {
  const inverse = mat2d.invert([0, 0, 0, 0, 0, 0], base);
  if (!inverse) return undefined;
  const [a, b, c, d, e, f] = mat2d.multiply([0, 0, 0, 0, 0, 0], texture, inverse);
  return [a, b, c, d, e, f];
}

function wrapperOf(wrap: string): (place: number) => number {
  if (wrap === "clamp" || wrap === "black") return saturate;
  if (wrap === "mirror") return (place) => Math.abs(place - 2 * Math.round(place / 2));
  return (place) => place - Math.floor(place);
}

function texelStep({ texture, channel, scale, bias }: Texel, sampled: Sampled, row: Float32Array): Step {
  const { pixels: { width, height, data }, transform: [a, b, c, d, e, f] } = sampled;
  const [wrapS, wrapT] = texture.wraps.map(wrapperOf);
  const table = sampled.srgb && channel !== ALPHA ? DECODED : RAW;
  const isFloat = data instanceof Float32Array;
  return (t) => {
    for (let x = 0; x < row.length; x++) {
      const s = (x + 0.5) / row.length;
      const column = Math.min(Math.floor(width * wrapS(a * s + c * t + e)), width - 1);
      const line = Math.max(height - 1 - Math.floor(height * wrapT(b * s + d * t + f)), 0);
      const stored = data[4 * (line * width + column) + channel];
      row[x] = scale * (isFloat ? stored : table[stored]) + bias;
    }
  };
}

function formulaStep({ operation, scale, bias }: Formula, [a, b = a, c = b]: Float32Array[], row: Float32Array): Step {
  // Operands that a function does not have repeat its last, which suits `min` and `max` too.
  const work: (a: number, b: number, c: number) => number = OPERATIONS[operation];
  return () => {
    for (let x = 0; x < row.length; x++) row[x] = scale * work(a[x], b[x], c[x]) + bias;
  };
}

/** The distinct terms of some signals, each after those that it depends on. */
function termsOf(signals: Vector, terms = new Set<Signal>()): Set<Signal> {
  for (const signal of signals) {
    if (terms.has(signal)) continue;
    if (typeof signal !== "number" && signal.kind === "formula") termsOf(signal.operands, terms);
    terms.add(signal);
  }
  return terms;
}

/** As fine as the finest texture, within the bounds on size and work. */
function sizeFor(textures: Sampled[], termCount: number): [width: number, height: number] {
  let width = 1;
  let height = 1;
  for (const { pixels, transform: [a, b, c, d] } of textures) {
    width = Math.max(width, Math.hypot(a * pixels.width, b * pixels.height));
    height = Math.max(height, Math.hypot(c * pixels.width, d * pixels.height));
  }
  width = Math.min(width, LONGEST_SIDE);
  height = Math.min(height, LONGEST_SIDE);
  const share = Math.min(1, Math.sqrt(MOST_WORK / (termCount * width * height)));
  return [Math.max(1, Math.round(share * width)), Math.max(1, Math.round(share * height))];
}

/** A picture whose first channels hold some signals, clamped from 0 to 1. */
export function bake(signals: Vector, textures: Map<Texture, Sampled>, srgb: boolean): Pixels {
  const terms = termsOf(signals);
  const [width, height] = sizeFor([...textures.values()], terms.size);
  const rows = new Map<Signal, Float32Array>();
  const steps: Step[] = [];
  for (const term of terms) {
    const row = rows.getOrInsert(term, new Float32Array(width));
    if (typeof term === "number") row.fill(term);
    else if (term.kind === "texel") steps.push(texelStep(term, textures.get(term.texture)!, row));
    else if (term.kind === "formula") steps.push(formulaStep(term, term.operands.map((one) => rows.get(one)!), row));
  }
  const bytes = Uint8ClampedArray.from(
    { length: SRGB_STEPS + 1 },
    (_, step) => 255 * (srgb ? linearToSrgb(step / SRGB_STEPS) : step / SRGB_STEPS),
  );
  const data = new Uint8Array(4 * width * height).fill(255);
  for (let y = 0; y < height; y++) {
    for (const step of steps) step(1 - (y + 0.5) / height);
    signals.forEach((signal, channel) => {
      const row = rows.get(signal)!;
      for (let x = 0; x < width; x++) {
        data[4 * (y * width + x) + channel] = bytes[Math.round(SRGB_STEPS * saturate(row[x])) || 0];
      }
    });
  }
  return { width, height, data };
}

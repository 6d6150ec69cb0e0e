// Adds up the light that each patch's rays bring, and judges how noisy the sum is.
import { gainOf } from "./bounce.ts";
import { ALBEDO, NORMAL, PATCH_FLOATS, type Patches } from "./patches.ts";
import { PIECE_FLOATS, PIECES, RAYS, type Rays, SPREAD } from "../rays.ts";
import { type Samples, UNTRACED } from "./samples.ts";
import { SKY, unlit } from "./tracer.ts";

/**
 * A patch's light is the three channels that reach it, but for the sun's own; those that would with nothing in the way;
 * the brightness of the sky that it sees; the rays' weight, which all those are yet to be divided by; and the variance
 * of one sample's brightness.
 */
export const OPEN = 3;
export const SEEN = 6;
export const WEIGHT = 7;
export const VARIANCE = 8;
export const GATHERED_FLOATS = 9;

export function gather(
  { count, values }: Patches,
  { first, starts, hits }: Samples,
  { directions }: Rays,
  pieces: Float32Array,
  leaving: Float32Array,
): Float32Array {
  const light = new Float32Array(GATHERED_FLOATS * count);
  const echoes = new Float64Array(3);
  for (let patch = 0; patch < count; patch++) {
    const nx = values[PATCH_FLOATS * patch + NORMAL];
    const ny = values[PATCH_FLOATS * patch + NORMAL + 1];
    const nz = values[PATCH_FLOATS * patch + NORMAL + 2];
    let red = 0;
    let green = 0;
    let blue = 0;
    let openRed = 0;
    let openGreen = 0;
    let openBlue = 0;
    let seen = 0;
    echoes[0] = echoes[1] = echoes[2] = 0;
    let whole = 1e-9;
    // Sums over the rays of the products of what each brings (b), would bring in the open (o), and weighs (w).
    let bb = 0;
    let bo = 0;
    let bw = 0;
    let oo = 0;
    let ow = 0;
    let ww = 0;
    for (let sample = first[patch]; sample < first[patch + 1]; sample++) {
      let at = 3 * starts[sample];
      let piece = PIECE_FLOATS * (starts[sample] % PIECES);
      for (let ray = RAYS * sample; ray < RAYS * (sample + 1); ray++, at += 3, piece += PIECE_FLOATS) {
        const hit = hits[ray];
        if (hit === UNTRACED) continue;
        const cosine = nx * directions[at] + ny * directions[at + 1] + nz * directions[at + 2];
        const weight = cosine * pieces[piece + SPREAD];
        let r = cosine * pieces[piece];
        let g = cosine * pieces[piece + 1];
        let b = cosine * pieces[piece + 2];
        const open = r + g + b;
        openRed += r;
        openGreen += g;
        openBlue += b;
        if (hit === SKY) {
          seen += open;
        } else if (hit >= 0) {
          r = weight * leaving[3 * hit];
          g = weight * leaving[3 * hit + 1];
          b = weight * leaving[3 * hit + 2];
        } else {
          const albedo = PATCH_FLOATS * unlit(hit) + ALBEDO;
          for (let i = 0; i < 3; i++) echoes[i] += weight * values[albedo + i];
          r = g = b = 0;
        }
        const brought = r + g + b;
        red += r;
        green += g;
        blue += b;
        whole += weight;
        bb += brought * brought;
        bo += brought * open;
        bw += brought * weight;
        oo += open * open;
        ow += open * weight;
        ww += weight * weight;
      }
    }
    const samples = first[patch + 1] - first[patch];
    const to = GATHERED_FLOATS * patch;
    light[to] = red * whole * gainOf(whole, echoes[0]) / samples;
    light[to + 1] = green * whole * gainOf(whole, echoes[1]) / samples;
    light[to + 2] = blue * whole * gainOf(whole, echoes[2]) / samples;
    light[to + OPEN] = openRed / samples;
    light[to + OPEN + 1] = openGreen / samples;
    light[to + OPEN + 2] = openBlue / samples;
    light[to + SEEN] = seen / samples;
    light[to + WEIGHT] = whole / samples;
    // The shader knows the open sky exactly, so only what strays from a part of it plus an even bounce is noise.
    const part = seen / (openRed + openGreen + openBlue + 1e-30);
    const even = (red + green + blue - seen) / whole;
    const squares = bb + part * part * oo + even * even * ww - 2 * (part * bo + even * bw - part * even * ow);
    light[to + VARIANCE] = Math.max(squares, 0) / samples;
  }
  return light;
}

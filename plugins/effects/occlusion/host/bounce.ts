// Passes light from patch to patch until it settles.
import type { Geometry } from "./geometry.ts";
import { ALBEDO, NORMAL, PATCH_FLOATS, type Patches } from "./patches.ts";
import { PIECE_FLOATS, PIECES, RAYS, type Rays, SPREAD } from "../rays.ts";
import { type Samples, UNTRACED } from "./samples.ts";
import type { Sun } from "../sky.ts";
import { SKY, type Tracer, unlit } from "./tracer.ts";
import { MOST_GAIN, MOST_ROUNDS, SETTLED } from "../tuning.ts";

/** What each patch's rays say: its light is `sky` plus the weighted light of its links, times `gains`. */
interface Links {
  first: Int32Array;
  targets: Int32Array;
  weights: Float32Array;
  sky: Float32Array;
  gains: Float32Array;
}

/**
 * What turns the light that a patch's rays bring into the light on it, if their weights come to `whole`. A surface whose
 * light is unknown is taken to be lit as the patch itself is, so that none is lost. `echo` is the weight of such rays
 * times the albedo that they met.
 */
export const gainOf = (whole: number, echo: number): number => 1 / Math.max(whole - echo, whole / MOST_GAIN);

/** Uses the first sample of each patch. */
function linksOf({ count, values }: Patches, samples: Samples, { directions }: Rays, pieces: Float32Array): Links {
  const { hits, starts } = samples;
  const first = new Int32Array(count + 1);
  const targets = new Int32Array(RAYS * count);
  const weights = new Float32Array(targets.length);
  const sky = new Float32Array(3 * count);
  const gains = new Float32Array(3 * count);
  for (let patch = 0, link = 0; patch < count; first[++patch] = link) {
    const nx = values[PATCH_FLOATS * patch + NORMAL];
    const ny = values[PATCH_FLOATS * patch + NORMAL + 1];
    const nz = values[PATCH_FLOATS * patch + NORMAL + 2];
    const sample = samples.first[patch];
    let at = 3 * starts[sample];
    let piece = PIECE_FLOATS * (starts[sample] % PIECES);
    let whole = 1e-9;
    for (let ray = RAYS * sample; ray < RAYS * (sample + 1); ray++, at += 3, piece += PIECE_FLOATS) {
      const hit = hits[ray];
      if (hit === UNTRACED) continue;
      const cosine = nx * directions[at] + ny * directions[at + 1] + nz * directions[at + 2];
      const weight = cosine * pieces[piece + SPREAD];
      whole += weight;
      if (hit >= 0) {
        targets[link] = hit;
        weights[link++] = weight;
      } else if (hit === SKY) {
        for (let i = 0; i < 3; i++) sky[3 * patch + i] += cosine * pieces[piece + i];
      } else {
        for (let i = 0; i < 3; i++) gains[3 * patch + i] += weight * values[PATCH_FLOATS * unlit(hit) + ALBEDO + i];
      }
    }
    for (let i = 3 * patch; i < 3 * patch + 3; i++) gains[i] = gainOf(whole, gains[i]);
  }
  return { first, targets, weights, sky, gains };
}

function sunlight({ count, values }: Patches, tracer: Tracer, sun: Sun | undefined): Float32Array {
  const light = new Float32Array(3 * count);
  if (!sun) return light;
  const way = Float32Array.from(sun.direction);
  for (let patch = 0, at = NORMAL; patch < count; patch++, at += PATCH_FLOATS) {
    const cosine = way[0] * values[at] + way[1] * values[at + 1] + way[2] * values[at + 2];
    if (cosine <= 0 || tracer.trace(patch, way, 0, false) !== SKY) continue;
    for (let i = 0; i < 3; i++) light[3 * patch + i] = cosine * sun.light[i];
  }
  return light;
}

/** Gives the sum of the light that came by links. */
function bounceOnce({ count, values }: Patches, links: Links, sun: Float32Array, leaving: Float32Array): number {
  const { first, targets, weights, sky, gains } = links;
  let total = 0;
  for (let patch = 0; patch < count; patch++) {
    let red = 0;
    let green = 0;
    let blue = 0;
    for (let link = first[patch], last = first[patch + 1]; link < last; link++) {
      const from = 3 * targets[link];
      red += weights[link] * leaving[from];
      green += weights[link] * leaving[from + 1];
      blue += weights[link] * leaving[from + 2];
    }
    total += red + green + blue;
    const to = 3 * patch;
    const albedo = PATCH_FLOATS * patch + ALBEDO;
    leaving[to] = values[albedo] * (gains[to] * (sky[to] + red) + sun[to]);
    leaving[to + 1] = values[albedo + 1] * (gains[to + 1] * (sky[to + 1] + green) + sun[to + 1]);
    leaving[to + 2] = values[albedo + 2] * (gains[to + 2] * (sky[to + 2] + blue) + sun[to + 2]);
  }
  return total;
}

/** The three channels of light that leave each patch. */
export function bounce(
  { patches, tracer }: Geometry,
  samples: Samples,
  rays: Rays,
  pieces: Float32Array,
  sun: Sun | undefined,
): Float32Array {
  const links = linksOf(patches, samples, rays, pieces);
  const direct = sunlight(patches, tracer, sun);
  const leaving = new Float32Array(direct.length);
  for (let round = 0, before = 0; round < MOST_ROUNDS; round++) {
    const total = bounceOnce(patches, links, direct, leaving);
    if (round > 0 && total - before <= SETTLED * total) break;
    before = total;
  }
  return leaving;
}

import { fingerprintText } from "./hash.ts";

/** A random number from 0 up to 1 that depends on its arguments alone. */
export function noise(seed: number, index: number): number {
  let bits = Math.imul(seed, 0x9e3779b1) + Math.imul(index + 1, 0x85ebca6b);
  for (const factor of [0x21f0aaad, 0x735a2d97]) bits = Math.imul(bits ^ bits >>> 15, factor);
  return ((bits ^ bits >>> 15) >>> 0) / 2 ** 32;
}

/** A stream of such numbers. It has two seeds, so that no two of millions of streams are likely to be the same. */
export function randomStream(keys: readonly (string | number)[]): () => number {
  const [first, second] = [keys, keys.toReversed().concat("")].map((keys) => fingerprintText(JSON.stringify(keys)));
  let index = 0;
  return () => noise(second, 2 ** 32 * noise(first, index++));
}

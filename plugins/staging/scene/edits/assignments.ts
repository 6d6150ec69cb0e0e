// Reads what `set` says, whether a job or a scene gives it.
import { quote, refuse } from "../../../../plugin.ts";

/**
 * A picture in memory that has no name is a `.bin`.
 * @internal
 */
export const PICTURES = [
  ...[".png", ".jpg", ".jpeg", ".webp", ".avif", ".gif", ".tif", ".tiff"],
  ...[".bmp", ".tga", ".ktx2", ".dds", ".hdr", ".exr", ".npy", ".bin"],
] as readonly string[];

/**
 * Those that a decal may be laid on from.
 * @internal
 */
export const SIDES = ["front", "back", "left", "right", "top", "bottom"] as const;

/** What a key of `set` means: `MATERIAL.PROPERTY`, or `node:NODE.PROPERTY`. */
export function readKey(key: string): { isNode: boolean; name: string; property: string } {
  const [, node, name, property] = key.match(/^(node:)?(.+)\.([^.]+)$/s) ??
    refuse(`${quote(key)} is not MATERIAL.PROPERTY. "*" stands for every material.`);
  return { isNode: node !== undefined, name, property };
}

/** The numbers in a value, which a flag gives as text. */
export function numbersIn(value: unknown): number[] | undefined {
  if (typeof value === "object" && !Array.isArray(value)) return undefined;
  const words = String(value).replace(/^\[(.*)\]$/s, "$1").split(",");
  const numbers = words.map((word) => word.trim() === "" ? NaN : Number(word));
  return numbers.every(Number.isFinite) ? numbers : undefined;
}

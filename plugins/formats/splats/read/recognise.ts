// Knows splats that come under the extension of something else.

const LONGEST_HEADER = 16_384;

const textOf = (bytes: Uint8Array): string => new TextDecoder().decode(bytes);

export function headerOf(ply: Uint8Array): string {
  return textOf(ply.subarray(0, LONGEST_HEADER)).split("end_header")[0];
}

export function isSplatPly(bytes: Uint8Array, name: string): boolean {
  if (!/\.ply$/i.test(name)) return false;
  const header = headerOf(bytes);
  const has = (property: string): boolean => header.includes(property);
  return (["opacity", "scale_0", "rot_0"].every(has) || has("packed_position")) &&
    !/element\s+face\s+[1-9]/.test(header);
}

export function isSogMeta(bytes: Uint8Array, name: string): boolean {
  if (!/\.json$/i.test(name)) return false;
  const text = textOf(bytes);
  return [/"means"\s*:\s*\{/, /"quats"\s*:\s*\{/, /"sh0"\s*:\s*\{/].every((key) => key.test(text));
}

/** A zip ends with the names of its files. */
export function isZippedSog(bytes: Uint8Array, name: string): boolean {
  return /\.zip$/i.test(name) && textOf(bytes.subarray(-LONGEST_HEADER)).includes("means_l.webp");
}

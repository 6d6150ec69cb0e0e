// Generated pictures on disk. It is only a cache: whatever goes wrong with it, the picture is made again.
import { createHash } from "node:crypto";
import { dirname, join } from "node:path";
import { cachePath, readCached, writeCached } from "../../base/cache.ts";
import type { Pixels } from "../../data/image.ts";

const MOST_ENTRIES = 32;
/** Width, height, bytes per value, and a spare word. */
const HEADER_BYTES = 16;

function decode({ buffer }: Uint8Array): Pixels {
  const [width, height, valueBytes] = new Uint32Array(buffer, 0, 3);
  const array = valueBytes === 4 ? Float32Array : Uint8Array;
  return { width, height, data: new array(buffer as ArrayBuffer, HEADER_BYTES, 4 * width * height) };
}

function encode({ width, height, data }: Pixels): Uint8Array {
  const bytes = new Uint8Array(HEADER_BYTES + data.byteLength);
  new Uint32Array(bytes.buffer, 0, 3).set([width, height, data.BYTES_PER_ELEMENT]);
  bytes.set(new Uint8Array(data.buffer, data.byteOffset, data.byteLength), HEADER_BYTES);
  return bytes;
}

async function removeOldest(folder: string): Promise<void> {
  const entries = await Array.fromAsync(Deno.readDir(folder), async ({ name }) => {
    const entry = join(folder, name);
    return { entry, made: Number((await Deno.stat(entry)).mtime) };
  });
  for (const { entry } of entries.sort((a, b) => b.made - a.made).slice(MOST_ENTRIES)) await Deno.remove(entry);
}

export async function cachedImage(
  key: (string | Uint8Array | Float32Array)[],
  make: () => Promise<Pixels>,
): Promise<Pixels> {
  const hash = createHash("sha256");
  for (const part of key) hash.update(part).update("\0");
  const path = cachePath("images", hash.digest("hex").slice(0, 32));
  const found = await readCached(path);
  if (found) return decode(found);
  const pixels = await make();
  if (await writeCached(path, encode(pixels))) await removeOldest(dirname(path!)).catch(() => {});
  return pixels;
}

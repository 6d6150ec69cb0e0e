// Damaged Gaussian splats. What is compressed is mostly damaged first, so that the damage gets past the checksums.
import { gzipSync } from "node:zlib";
import {
  compressedPly,
  dotSplat,
  ksplat,
  randomSplats,
  sogFiles,
  splatGltf,
  splatPly,
  spz,
} from "../support/splats.ts";
import { zip } from "../support/zip.ts";
import { damageBytes, damageJson, pick, type Random } from "./mutations.ts";

const SPLATS = randomSplats(6, 2);
const PLYS = [splatPly(SPLATS), splatPly(SPLATS, { format: "ascii" }), compressedPly(SPLATS)];
const SOGS = [await sogFiles(SPLATS), await sogFiles(SPLATS, 1)];

function sog(random: Random): Uint8Array {
  const files = pick(random, SOGS);
  const name = pick(random, Object.keys(files));
  if (random(4) === 0) return zip({ ...files, [name]: damageBytes(random, files[name]) });
  const meta = JSON.parse(files["meta.json"]);
  for (const { codebook } of Object.values(meta)) codebook?.splice(4);
  return zip({ ...files, "meta.json": JSON.stringify(damageJson(random, meta)) });
}

/** Its headers are mostly empty, so the parts that are not are damaged one at a time. */
function sections(random: Random): Uint8Array {
  const bytes = ksplat(SPLATS, random(3));
  const [start, end] = pick(random, [[0, 44], [4096, 4140], [5120, bytes.length]]);
  bytes.set(damageBytes(random, bytes.subarray(start, end)).subarray(0, end - start), start);
  return bytes;
}

function glb(random: Random): Uint8Array {
  const gltf = splatGltf(SPLATS);
  gltf.add("nodes", { mesh: 0, scale: [1, 2, 3] });
  if (random(3) === 0) gltf.binary = damageBytes(random, gltf.binary);
  else gltf.json = damageJson(random, gltf.json);
  return gltf.glb();
}

export const SPLAT_MUTATORS: Record<string, (random: Random) => Uint8Array> = {
  "splats.ply": (random) => damageBytes(random, pick(random, PLYS)),
  "splats.glb": glb,
  splat: (random) => damageBytes(random, dotSplat(SPLATS)),
  ksplat: sections,
  spz: (random) =>
    random(2)
      ? damageBytes(random, spz(SPLATS, 2 + random(3), { axes: random(17) }))
      : gzipSync(damageBytes(random, spz(SPLATS, 1 + random(3), { gzip: false }))),
  sog,
};

// Damaged pictures, as a model's texture or as an environment, and models that need a WebAssembly decoder.
import { Buffer } from "node:buffer";
import { writeExr, writeHdr } from "hdrify";
import { decoderModels } from "../support/decoder_models.ts";
import { enlarged, FLAG, GltfBuilder, imageOf, ktx2, unlit } from "../support/gltf.ts";
import { psd } from "../support/psd.ts";
import { damageBytes, pick, type Random } from "./mutations.ts";

const words = (...values: number[]): Buffer => Buffer.from(Uint32Array.from(values).buffer);
const BGRA = Buffer.from(FLAG.flat(2));
const BMP = Buffer.concat([Buffer.from("BM"), words(0, 0, 54, 40, 2, 2, 1 | 32 << 16, 0, 0, 0, 0, 0, 0), BGRA]);
const tga = (type: number, ...data: number[]): Buffer =>
  Buffer.of(0, 0, type, ...Array(9).fill(0), 2, 0, 2, 0, 32, 8, ...data);
const LIGHT = {
  width: 16,
  height: 8,
  data: new Float32Array(512).map((_, i) => i % 7),
  linearColorSpace: "linear-rec709",
};
const PANORAMAS = [writeHdr(LIGHT), ...[0, 3, 4].map((compression) => writeExr(LIGHT, { compression }))];

const TEXTURES = [
  ...await Promise.all(
    ["png", "jpeg", "webp", "avif", "gif", "tiff"].map(async (to) => (await imageOf(enlarged(FLAG)))[to]().toBuffer()),
  ),
  BMP,
  psd(2, Array(4).fill([[9, 9], [1, 2]]), { packed: true, transparent: true }),
  tga(2, ...BGRA),
  tga(10, 0x81, 1, 2, 3, 255, 1, ...BGRA.subarray(0, 8)),
  await ktx2(enlarged(FLAG)),
  await ktx2(enlarged(FLAG), { uastc: true, zstandard: true }),
  ...PANORAMAS,
];
const PACKED = Object.values(await decoderModels()) as Uint8Array[];

function textured(random: Random): Uint8Array {
  const file = new GltfBuilder();
  const source = file.add("images", {
    bufferView: file.view(new Uint8Array(damageBytes(random, pick(random, TEXTURES)))),
  });
  file.quad(unlit(undefined, { baseColorTexture: { index: file.add("textures", { source }) } }));
  return file.glb();
}

/** Damage to its JSON would mostly stop short of the decoder, so the bytes after that are changed in place. */
function packed(random: Random): Uint8Array {
  const file = Buffer.from(pick(random, PACKED));
  const start = 28 + file.readUint32LE(12);
  damageBytes(random, file.subarray(start)).copy(file, start);
  return file;
}

export const PICTURE_MUTATORS: Record<string, (random: Random) => Uint8Array> = {
  "texture.glb": textured,
  "packed.glb": packed,
  panorama: (random) => damageBytes(random, pick(random, PANORAMAS)),
};

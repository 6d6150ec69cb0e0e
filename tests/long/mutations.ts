// Small valid files of each kind, and seeded ways to damage them.
import { Buffer } from "node:buffer";
import { gzipSync } from "node:zlib";
import { corners, FLAG, GltfBuilder, png } from "../support/gltf.ts";

/** Gives a whole number from 0 up to, but not including, `end`. */
export type Random = (end: number) => number;

/** A linear congruential generator, of which only the high bits are used. */
export function seeded(seed: number): Random {
  let state = Math.imul(seed, 0x9e3779b1);
  return (end) => Math.floor((state = (Math.imul(state, 1664525) + 1013904223) >>> 0) / 2 ** 32 * end);
}

export const pick = <Item>(random: Random, items: readonly Item[]): Item => items[random(items.length)];

const NUMBERS = [0, 1, 2, 3, -1, 0.5, 255, 65535, 2 ** 31 - 1, 2 ** 32 - 1, 1e-40, 1e30, -1e38, 1e300];
const WORDS = [...NUMBERS.map(String), "nan", "inf", "/", "\\\n", "\n", " ", "\0", "#", '"', "../../"];
const VALUES = [...NUMBERS, null, undefined, true, "", "text", "__proto__", [], [0], [[]], {}];

export function damageBytes(random: Random, sample: Uint8Array | string): Buffer {
  let bytes = Buffer.from(sample as Uint8Array);
  for (let edits = 1 + random(3); edits > 0; edits--) {
    const at = random(bytes.length);
    const splice = (start: number, removed: number, added: Uint8Array): Buffer =>
      Buffer.concat([bytes.subarray(0, start), added, bytes.subarray(start + removed)]);
    const Type = pick(random, [Int16Array, Int32Array, Float32Array]);
    const number = new Uint8Array(Type.of(pick(random, [...NUMBERS, NaN, Infinity])).buffer);
    const word = Buffer.from(pick(random, WORDS));
    bytes = pick(random, [
      () => splice(at, 1, Uint8Array.of(random(256))),
      () => splice(at, 1, Uint8Array.of(bytes[at] ^ 1 << random(8))),
      () => splice(at - at % number.length, number.length, number),
      () => splice(at, word.length, word),
      () => splice(at, random(4), word),
      () => splice(at, random(4) ? random(16) : Infinity, bytes.subarray(at, at + random(2) * random(64))),
    ])();
  }
  return bytes;
}

/** Changes values and keeps the syntax, which gets further into a reader than changing bytes does. */
export function damageJson<Json extends object>(random: Random, sample: Json): Json {
  const json = JSON.parse(JSON.stringify(sample));
  const places = (parent: Record<string, unknown>): [Record<string, unknown>, string][] =>
    Object.entries(parent).flatMap(([key, value]) => [
      [parent, key],
      ...value && typeof value === "object" ? places(value as typeof parent) : [],
    ]);
  const all = places(json);
  for (let edits = 1 + random(2); edits > 0; edits--) {
    const [parent, key] = pick(random, all);
    parent[key] = structuredClone(pick(random, VALUES));
  }
  return json;
}

/** The files that the samples name. */
export const COMPANIONS: Record<string, Uint8Array | string> = {
  "skin.png": await png(FLAG),
  "skin.mtl": "newmtl skin\nKd 1 0.5 0.2\nNs 30\nmap_Kd skin.png\n",
};

const gltf = new GltfBuilder();
const joint = gltf.add("nodes", { translation: [0, 0.1, 0], rotation: [0, 0, 0, 1], scale: [1, 1, 1] });
const body = gltf.quad({ pbrMetallicRoughness: { baseColorTexture: await gltf.map(FLAG), roughnessFactor: 0.5 } }, {
  attributes: { JOINTS_0: gltf.accessor(corners([0, 0, 0, 0]), Uint16Array), WEIGHTS_0: corners([1, 0, 0, 0]) },
  primitive: { mode: 4, targets: [gltf.attributes({ POSITION: corners([0, 0, 1]) })] },
  mesh: { weights: [0.5] },
  skin: gltf.add("skins", { joints: [joint] }),
});
gltf.animate({ node: joint, path: "translation" }, [0, 1], [[0, 0, 0], [1, 0, 0]]);
const lamp = gltf.light({ type: "point", intensity: 5000 }, { translation: [0, 0, 2] });
const parents = [[joint, body, lamp], [joint, body]].map((children) => gltf.add("nodes", { children }));
gltf.add("scenes", { nodes: parents });
Object.assign(gltf.json.extensions, { CESIUM_RTC: { center: [1, 2, 3] } });

export const PLAIN_GLB: Uint8Array = gltf.glb();

function glb(random: Random): Uint8Array {
  const part = random(4);
  if (part === 0) return damageBytes(random, gltf.glb());
  const changed = part === 1 ? { binary: damageBytes(random, gltf.binary) } : { json: damageJson(random, gltf.json) };
  return Object.assign(new GltfBuilder(), gltf, changed).glb();
}

const CORNERS = [[0, 0, 0], [1, 0, 0], [1, 1, 0], [0, 1, 1]];
const FACETS = [[0, 1, 2], [0, 2, 3]].map((facet) => facet.map((corner) => CORNERS[corner]));
const lines = (word: string, rows: number[][]): string => rows.map((row) => `${word}${row.join(" ")}\n`).join("");
const packed = (...parts: (string | ArrayBufferView)[]): Buffer =>
  Buffer.concat(parts.map((part) => typeof part === "string" ? Buffer.from(part) : new Uint8Array(part.buffer)));

const OBJ = `mtllib skin.mtl\no part\nusemtl skin\ns 1\n${lines("v ", CORNERS)}vt 0 0\nvt 1 1\nvn 0 0 1\n` +
  "f 1/1/1 2/2/1 3/2/1 4/1/1\nf -1 -2 -4\nusemtl skin # behind\nf 4 3 2 1\nl 1 3\np 2\n";

const plyHeader = (format: string): string =>
  `ply\nformat ${format} 1.0\nelement vertex 4\nproperty float x\nproperty float y\nproperty float z\n` +
  "element face 1\nproperty list uchar int vertex_indices\nend_header\n";
const PLYS = [
  `${plyHeader("ascii")}${lines("", CORNERS)}4 0 1 2 3\n`,
  packed(plyHeader("binary_little_endian"), Float32Array.from(CORNERS.flat()), "\x04", Int32Array.of(0, 1, 2, 3)),
];

const stlFacet = (facet: number[][]): string =>
  `facet normal 0 0 1\nouter loop\n${lines("vertex ", facet)}endloop\nendfacet\n`;
const STLS = [
  `solid part\n${FACETS.map(stlFacet).join("")}endsolid part\n`,
  packed(
    new Uint8Array(80),
    Uint32Array.of(FACETS.length),
    ...FACETS.flatMap((facet) => [Float32Array.of(0, 0, 1, ...facet.flat()), Uint16Array.of(0)]),
  ),
];

const NIFTI = Buffer.concat([Buffer.alloc(352), Uint8Array.from({ length: 64 }, (_, voxel) => 4 * voxel)]);
for (
  const [offset, field] of [
    [0, Int32Array.of(348)],
    [40, Int16Array.of(3, 4, 4, 4, 1, 1, 1, 1)],
    [70, Int16Array.of(2, 8)],
    [76, Float32Array.of(1, 1, 1, 1, 0, 0, 0, 0, 352, 1, 0)],
    [252, Int16Array.of(1, 1)],
    [280, Float32Array.of(1, 0, 0, 0, 0, 1, 0, 0, 0, 0, 1, 0)],
    [344, "n+1"],
  ] as const
) NIFTI.set(packed(field), offset);

const PRESET = {
  version: 1,
  name: "paint",
  shader: "Standard",
  doubleSided: true,
  keywords: [],
  properties: { _Color: [1, 0.5, 0.2, 1], _Metallic: 0.6, _Smoothness: 0.5, _MainTex: { file: "skin.png" } },
};

/** By extension, a function that gives a newly damaged file. A preset's is `json`. */
const PAIR_HEADER = Buffer.from(NIFTI.subarray(0, 348));
PAIR_HEADER.write("ni1\0", 344);
PAIR_HEADER.writeFloatLE(0, 108);

/** The sample with its buffer in a `data:` URI. */
function embedded(): object {
  const file = Buffer.from(PLAIN_GLB);
  const end = 20 + file.readUint32LE(12);
  const json = JSON.parse(file.toString("utf8", 20, end));
  json.buffers[0].uri = `data:application/octet-stream;base64,${file.toString("base64", end + 8)}`;
  return json;
}

/** Each gives a file, or the files of a folder. */
export const MUTATORS: Record<string, (random: Random) => Uint8Array | Record<string, Uint8Array>> = {
  glb,
  gltf: (random) => damageBytes(random, JSON.stringify(embedded())),
  img: (random) => ({ "a.hdr": damageBytes(random, PAIR_HEADER), "a.img": NIFTI.subarray(352) }),
  obj: (random) => damageBytes(random, OBJ),
  ply: (random) => damageBytes(random, pick(random, PLYS)),
  stl: (random) => damageBytes(random, pick(random, STLS)),
  nii: (random) => damageBytes(random, NIFTI),
  "nii.gz": (random) => random(2) ? gzipSync(damageBytes(random, NIFTI)) : damageBytes(random, gzipSync(NIFTI)),
  json: (random) =>
    random(4) ? Buffer.from(JSON.stringify(damageJson(random, PRESET))) : damageBytes(random, JSON.stringify(PRESET)),
};

/** An undamaged model, for presets to be drawn on. */
export const PLAIN_MODEL: string = OBJ;

// Damaged scene files, shaders and files of cameras.
import { Buffer } from "node:buffer";
import { damageBytes, damageJson, pick, type Random } from "./mutations.ts";

const PLACED = { position: [0.5, 0, 0], rotation: [0, 30, 0], scale: [1, 2, 1] };
const OBJECTS = [
  { type: "model", file: "plain.obj", ...PLACED, up: "z", class: "part", set: { "skin.color": "red" }, only: ["part"] },
  { type: "model", file: "plain.glb", name: "rig", animation: 0, time: 0.5 },
  { type: "torus", radius: 0.4, tube: 0.1, segments: 8, material: { texture: "skin.png", tiling: 2, opacity: 0.5 } },
  { type: "group", ...PLACED, objects: [{ type: "box", width: 1, shader: "Unlit" }, { type: "input", fit: 1 }] },
  { type: "light", kind: "spot", position: [0, 2, 2], target: [0, 0, 0], intensity: 9, range: 9, outerAngle: 40 },
  { type: "camera", name: "door", position: [0, 1, 4], target: [0, 0, 0], fov: 40 },
];
const SCATTER = {
  type: "scatter",
  from: ["plain.obj"],
  count: [1, 2],
  size: [0.5, 1],
  area: [2, 2],
  height: 1,
  material: { color: { hue: [0, 90] }, textures: ["skin.png"], tiling: 2, chance: 0.5 },
  distractors: { from: "plain.obj", count: 1, repeats: 1 },
  lights: { count: 1, elevation: [20, 60], intensity: 2 },
  camera: { distance: [3, 4], fov: 40, roll: [0, 9], jitter: 0.1 },
};
const keyed = (...values: unknown[]): object => ({ keys: values.map((value, at) => [at, value]), ease: "smooth" });
const DIRECTED = {
  envRotation: keyed(0, 90),
  materials: { paint: { color: keyed("red", "blue"), texture: { file: "skin.png", tiling: 2 } } },
  objects: [
    {
      type: "mesh",
      name: "sheet",
      positions: [[0, 0, 0], [1, 0, 0], [0, 1, 0]],
      indices: [0, 1, 2],
      uvs: [0, 0, 1, 0, 0, 1],
      targets: [[0, 0, 1, 0, 0, 0, 0, 0, 0]],
      morphs: keyed([0], [1]),
      instances: { positions: [[0, 0, 0], [2, 0, 0]], scales: [1, 2] },
      material: "paint",
    },
    {
      type: "model",
      file: "plain.glb",
      animation: [{ name: 0, speed: 2 }, { name: 0, start: 1, fade: 0.5 }],
      nodes: { "*": { turn: keyed([0, 0, 0], [0, 400, 0]), visible: keyed(true, false) } },
    },
    { type: "camera", position: keyed([0, 0, 4], [1, 1, 4], [3, 0, 2]), target: "sheet", fov: keyed(30, 50) },
  ],
};
const SCENES = [{ objects: OBJECTS }, { objects: [SCATTER] }, DIRECTED]
  .map((scene) => ({ backlot: "scene", version: 1, ...scene }));

const SHADERS = [
  '#iChannel0 "skin.png"\nvoid mainImage(out vec4 c, in vec2 p) {\n  c = texture(iChannel0, p / iResolution.xy);\n}\n',
  "#version 300 es\nprecision highp float; // a note\nuniform float u_time;\nvoid main() { gl_FragColor = vec4(u_time); }\n",
];

const K = [[20, 0, 7.5], [0, 20, 7.5], [0, 0, 1]];
const CAMERAS = [
  { size: [16, 16], frames: [{ K, R: [[1, 0, 0], [0, -1, 0], [0, 0, -1]], t: [0, 0, 4], dist: [0.1, 0, 0, 0] }] },
  {
    camera_angle_x: 0.7,
    w: 16,
    h: 16,
    frames: [{ file_path: "a", transform_matrix: [[1, 0, 0, 0], [0, 1, 0, 0], [0, 0, 1, 4], [0, 0, 0, 1]] }],
  },
];
const numbers = (Type, ...values): Buffer => Buffer.from(Type.from(values).buffer);
const count = (value: number): Buffer => numbers(Uint32Array, value, 0);
const COLMAP_MODELS = [
  { "cameras.txt": "# id\n1 OPENCV 16 16 20 20 8 8 0.1 0 0 0\n", "images.txt": "1 0 1 0 0 0 0 4 1 a.png\n1 2 -1\n" },
  {
    "cameras.bin": Buffer.concat([
      count(1),
      numbers(Int32Array, 1, 1),
      count(16),
      count(16),
      numbers(Float64Array, 20, 20, 8, 8),
    ]),
    "images.bin": Buffer.concat([
      count(1),
      numbers(Int32Array, 1),
      numbers(Float64Array, 0, 1, 0, 0, 0, 0, 4),
      numbers(Int32Array, 1),
      Buffer.from("a.png\0"),
      count(0),
    ]),
  },
];

function json(random: Random, sample: object): Uint8Array {
  return random(4)
    ? Buffer.from(JSON.stringify(damageJson(random, sample)))
    : damageBytes(random, JSON.stringify(sample));
}

function colmap(random: Random): Record<string, Uint8Array | string> {
  const files = pick(random, COLMAP_MODELS);
  const name = pick(random, Object.keys(files));
  return { ...files, [name]: damageBytes(random, files[name]) };
}

export const DESCRIPTION_MUTATORS = {
  "scene.json": (random: Random) => json(random, pick(random, SCENES)),
  frag: (random: Random) => damageBytes(random, pick(random, SHADERS)),
  "cameras.json": (random: Random) => json(random, pick(random, CAMERAS)),
  colmap,
};

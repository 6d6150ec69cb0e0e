// Files that ask for far more than they hold. The command must refuse each before it takes the memory.
import { join } from "node:path";
import { GltfBuilder, png } from "../support/gltf.ts";
import { assert, ROOT, runDeno, tempFolder, test } from "../support/mod.ts";

const MOST_KILOBYTES = 1e6;
/** Prints the process's peak resident memory as it ends. */
const MEASURE = `addEventListener("unload", () =>
  console.log(Deno.readTextFileSync("/proc/self/status").match(/VmHWM:\\s*(\\d+)/)[1]));`;

const many = (count, item) => Array(count).fill(item);
const numbered = (count, line) => Array.from({ length: count }, (_, i) => line(i)).join("");
const TRIANGLE = "v 0 0 0\nv 1 0 0\nv 0 1 0\n";

/** A square, changed by a function of the builder, its JSON and the square's primitive. */
const gltf = (change) => () => {
  const file = new GltfBuilder();
  file.quad();
  change(file, file.json, file.json.meshes[0].primitives[0]);
  return { "a.glb": file.glb() };
};
const zeros = (file, type, count, componentType = 5126) => file.add("accessors", { type, componentType, count });
const empties = (list, count) => () => ({
  "a.gltf": `{"asset":{"version":"2.0"},"${list}":[${"{},".repeat(count)}{}]}`,
});

const CASES = {
  "20 million instances": [
    "instances",
    gltf((file, { nodes }) => {
      nodes[0].extensions = { EXT_mesh_gpu_instancing: { attributes: { TRANSLATION: zeros(file, "VEC3", 2e7) } } };
    }),
  ],
  "3,000 nodes that share 3,000 primitives": [
    "parts",
    gltf((_, json, primitive) => {
      Object.assign(json, { nodes: many(3000, { mesh: 0 }), meshes: [{ primitives: many(3000, primitive) }] });
    }),
  ],
  "10 million nodes": ["nodes", empties("nodes", 1e7)],
  "20 million objects that nothing reads": ["structureBytes", empties("extras", 2e7)],
  "2 million materials": ["geometryBytes", empties("materials", 2e6)],
  "a tree that doubles at each of 30 levels": [
    "nodes",
    gltf((file) => {
      for (let [level, children] = [0, [0]]; level < 30; level++) {
        children = [0, 1].map(() => file.add("nodes", { children }));
      }
    }),
  ],
  "3,000 nodes that share 3,000 joints": [
    "structureBytes",
    gltf((_, json) => {
      Object.assign(json, { nodes: many(3000, { mesh: 0, skin: 0 }), skins: [{ joints: [...many(3000).keys()] }] });
    }),
  ],
  "10,000 nodes that share 10,000 morph targets": [
    "structureBytes",
    gltf((_, json, primitive) => {
      json.nodes = many(1e4, { mesh: 0 });
      primitive.targets = many(1e4, {});
    }),
  ],
  "10,000 empty morph targets on a large mesh": [
    "geometryBytes",
    gltf((file, _, primitive) => {
      primitive.attributes = { POSITION: zeros(file, "VEC3", 1e5) };
      primitive.targets = [primitive.attributes, ...many(1e4, {})];
    }),
  ],
  "1,000 strips that share 10 million indices": [
    "geometryBytes",
    gltf((file, { meshes }, primitive) => {
      meshes[0].primitives = many(1000, { ...primitive, mode: 5, indices: zeros(file, "SCALAR", 1e7, 5121) });
    }),
  ],
  "10,000 channels that share a million keyframes": [
    "geometryBytes",
    gltf((file, json) => {
      file.animate({ node: 0, path: "scale" }, zeros(file, "SCALAR", 1e6), zeros(file, "VEC3", 1e6));
      json.animations[0].channels = many(1e4, json.animations[0].channels[0]);
    }),
  ],
  "3,000 channels for a light that 3,000 nodes hold": [
    "structureBytes",
    gltf((file, json) => {
      json.nodes = many(3000, json.nodes[file.light({ type: "point" })]);
      file.animate("/extensions/KHR_lights_punctual/lights/0/intensity", [0], [1]);
      json.animations = many(3000, json.animations[0]);
    }),
  ],
  "10,000 nodes that share a camera with a long name": [
    "structureBytes",
    gltf((file, json) => {
      json.nodes = many(1e4, { camera: file.add("cameras", { name: "a".repeat(1e6), perspective: { yfov: 1 } }) });
    }),
  ],
  "a million OBJ groups": ["parts", () => ({ "a.obj": TRIANGLE + numbered(1e6, (i) => `g ${i}\nf 1 2 3\n`) })],
  "3 million MTL materials": ["structureBytes", () => ({
    "a.obj": `mtllib a.mtl\nusemtl a\n${TRIANGLE}f 1 2 3`,
    "a.mtl": numbered(3e6, (i) => `newmtl ${i}\n`),
  })],
  "five MTL textures of 16,384 pixels a side": ["textureBytes", async () => {
    const picture = await png([[[0, 0, 0, 0]]]);
    for (const offset of [16, 20]) picture.writeUInt32BE(16384, offset);
    return {
      "a.obj": `mtllib a.mtl\n${TRIANGLE}${numbered(5, (i) => `usemtl ${i}\nf 1 2 3\n`)}`,
      "a.mtl": numbered(5, (i) => `newmtl ${i}\nmap_Kd ${i}.png\n`),
      ...Object.fromEntries(many(5).map((_, i) => [`${i}.png`, picture])),
    };
  }],
  "half a million STL solids": [
    "parts",
    () => ({ "a.stl": "solid\nvertex 0 0 0 vertex 1 0 0 vertex 0 1 0\n".repeat(5e5) }),
  ],
  "2 million PLY properties": ["structureBytes", () => ({
    "a.ply": `ply\nformat ascii 1.0\nelement vertex 1\n${"property float x\n".repeat(2e6)}end_header\n`,
  })],
};

for (const [name, [limit, make]] of Object.entries(CASES)) {
  test(`the command refuses ${name} in under 1 GB`, async () => {
    using folder = tempFolder();
    const [input] = Object.entries(await make()).map(([name, data]) => folder.write(name, data));
    const flags = ["render", input, "-o", folder.path("out.png"), "--size", "16x16"];
    const { code, stdout, stderr } = await runDeno([
      "--preload",
      folder.write("measure.ts", MEASURE),
      join(ROOT, "cli.ts"),
      ...flags,
    ]);
    assert.equal(code, 1, stderr);
    assert.match(stderr, new RegExp(`past the limit of \\d+\\. --limit ${limit}=N`));
    assert.ok(Number(stdout) > 0 && Number(stdout) < MOST_KILOBYTES, `it took ${stdout} KB`);
  });
}

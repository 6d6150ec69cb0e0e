// Files as people have them, and files that are wrong.
import { Buffer } from "node:buffer";
import * as fc from "fast-check";
import { Camera } from "../../../mod.ts";
import {
  corners,
  FLAG,
  FLAG_LIGHT,
  GltfBuilder,
  gltfTests,
  png,
  QUAD,
  quarters,
  unlit,
  valueAt,
} from "../../support/gltf.ts";
import { assert, assertFails, assertNear } from "../../support/mod.ts";

const test = gltfTests({ limits: { geometryBytes: 2 ** 24, textureBytes: 2 ** 24 } });
const flagged = (file, image) => file.quad(unlit(undefined, { baseColorTexture: { index: file.texture(image) } }));

test(
  "a GLB, a .gltf with its files and one with data URIs give one picture, however saved",
  async (file, { draw, folder }) => {
    flagged(file, await png(FLAG));
    const glb = file.glb();
    const text = file.gltf();
    file.json.images[0] = { uri: `data:image/png;base64,${(await png(FLAG)).toString("base64")}` };
    folder.write("data.bin", file.binary);
    const files = {
      "plain.glb": glb,
      "MY MODEL.GLB": glb,
      "misnamed.gltf": glb,
      "trailing.glb": Buffer.concat([glb, Buffer.from("\n")]),
      "plain.gltf": text,
      "Café 100%.GlTF": `\ufeff${text.replaceAll("\n", "\r\n")}`,
      "embedded.gltf": file.gltf(),
      "apart.gltf": file.gltf("data.bin"),
    };
    for (const [name, data] of Object.entries(files)) {
      assertNear(quarters(await draw(folder.write(name, data))), FLAG_LIGHT, 1e-3, name);
    }
  },
);

test("a texture is found however its name is spelt", async (file, { draw, folder }) => {
  const [composed, decomposed] = ["NFC", "NFD"].map((form) => "é.png".normalize(form));
  const spellings = [
    ["a b.png", "a b.png"],
    ["c d.png", "c%20d.png"],
    ["e%20f.png", "e%20f.png"],
    ["100%.png", "100%.png"],
    ["#1+2.png", "%231+2.png"],
    [`1${composed}`, `1${decomposed}`],
    [`2${decomposed}`, encodeURI(`2${composed}`)],
    ["Maps/Wood.PNG", ".\\maps\\wood.png"],
    ["oak.png", "C:\\Users\\Zoë\\oak.png"],
    ["really a png.jpg", "really a png.jpg"],
  ];
  flagged(file, "");
  for (const [name, uri] of spellings) {
    folder.write(name, await png(FLAG));
    file.json.images[0].uri = uri;
    assertNear(quarters(await draw(file)), FLAG_LIGHT, 1e-3, uri);
  }
});

test("a missing texture fails by name unless it may be skipped; a missing buffer always does", async (file, tools) => {
  const { load, draw, folder, warnings } = tools;
  flagged(file, "lost wood.png");
  await assertFails(load(file), "NOT_FOUND", /"model.glb": texture "lost wood.png" was not found/);
  assertNear(valueAt(await draw(await load(file, { missingTextures: "skip" }))), [1, 1, 1, 1], 0);
  assert.match(warnings.join(), /without texture "lost wood.png"/);
  const path = folder.write("model.gltf", file.gltf("lost.bin"));
  await assertFails(load(path, { missingTextures: "skip" }), "NOT_FOUND", /"lost.bin" was not found/);
});

test("an unknown extension fails by name only if it is required", async (file, { load, draw }) => {
  file.quad(unlit(), { extensions: { ACME_fur: { length: 2 } } });
  file.json.extensionsUsed = ["ACME_fur"];
  assertNear(valueAt(await draw(file)), [1, 1, 1, 1], 0);
  file.json.extensionsRequired = ["ACME_fur"];
  await assertFails(load(file), "UNSUPPORTED", /requires "ACME_fur"/);
});

test("what careless exporters write is read as they meant it", async (file, { draw }) => {
  flagged(file, await png(FLAG));
  Object.assign(file.json.nodes[0], { name: 7, children: null, camera: null, extensions: null });
  file.json.meshes[0].primitives[0].attributes.NORMAL = file.accessor(corners([NaN, NaN, NaN]));
  file.json.meshes[0].primitives[0].targets = [file.attributes({ NORMAL: corners([NaN, NaN, NaN]) })];
  file.json.meshes[0].primitives.push({ attributes: {} });
  file.json.accessors[0].min = [null, null, null];
  file.json.animations = null;
  file.json.materials[0].pbrMetallicRoughness.baseColorFactor = [1, 1, 1];
  assertNear(quarters(await draw(file)), FLAG_LIGHT, 1e-3);
});

test("a normal-mapped mesh whose triangles have all collapsed does not stop the rest", async (file, { draw }) => {
  file.quad({ normalTexture: await file.map(FLAG) }, { attributes: { POSITION: corners([0, 0, 1]) } });
  file.quad();
  assertNear(valueAt(await draw(file)), [1, 1, 1, 1], 0);
});

/** A model with some of everything. */
async function sampler() {
  const file = new GltfBuilder();
  const transform = { KHR_texture_transform: { offset: [0, 0], scale: [1, 1], rotation: 0, texCoord: 0 } };
  const material = {
    name: "paint",
    alphaMode: "OPAQUE",
    pbrMetallicRoughness: { baseColorFactor: [1, 1, 1, 1], roughnessFactor: 1 },
    normalTexture: await file.map(FLAG, { scale: 1, texCoord: 0, extensions: transform }),
  };
  const attributes = { JOINTS_0: file.accessor(corners([0, 0, 0, 0]), Uint8Array), WEIGHTS_0: corners([1, 0, 0, 0]) };
  const sparse = {
    count: 1,
    indices: { bufferView: file.view(Uint8Array.of(1)), componentType: 5121 },
    values: { bufferView: file.view(Float32Array.of(0, 0, 1)) },
  };
  const targets = [{ POSITION: file.add("accessors", { type: "VEC3", componentType: 5126, count: 4, sparse }) }];
  const extensions = { KHR_materials_variants: { mappings: [{ material: 0, variants: [0] }] } };
  file.quad(material, { attributes, primitive: { targets, extensions, mode: 4 }, mesh: { weights: [0.5] }, skin: 0 });
  const instances = { EXT_mesh_gpu_instancing: { attributes: file.attributes({ TRANSLATION: [[0, 0, 1]] }) } };
  file.add("nodes", { name: "copies", mesh: 0, extensions: instances, rotation: [0, 0, 0, 1], scale: [1, 1, 1] });
  const identity = [1, 0, 0, 0, 0, 1, 0, 0, 0, 0, 1, 0, 0, 0, 0, 1];
  const lamp = file.light({ type: "spot", color: [1, 1, 1], range: 9, spot: { outerConeAngle: 1 } }, {
    matrix: identity,
  });
  file.add("cameras", { type: "perspective", perspective: { yfov: 1, znear: 0.1, zfar: 9, aspectRatio: 1 } });
  const top = file.add("nodes", { children: [0, 1, lamp], camera: 0, translation: [0, 0, 0] });
  file.add("skins", { joints: [lamp], inverseBindMatrices: file.accessor([identity]) });
  file.animate({ node: top, path: "translation" }, [0, 1], [[0, 0, 0], [1, 0, 0]]);
  file.animate("/extensions/KHR_lights_punctual/lights/0/color", [0, 1], [[0, 0, 0], [1, 1, 1]]);
  file.json.scene = file.add("scenes", { name: "all", nodes: [top] });
  file.json.extensions.KHR_materials_variants = { variants: [{ name: "same" }] };
  file.json.extensionsRequired = ["KHR_lights_punctual"];
  file.json.buffers = [{ byteLength: file.binary.length + 1024 }];
  return file;
}

const primitiveOf = ({ json }) => json.meshes[0].primitives[0];
const positionsOf = (file) => file.json.accessors[primitiveOf(file).attributes.POSITION];
const setAttribute = (name, ...values) => (file) => primitiveOf(file).attributes[name] = file.accessor(...values);

const FAULTS = [
  [({ json }) => json.nodes[0].children = [3], /cycle/],
  [({ json }) => json.nodes[0].children = [0], /node 0 is in a cycle/],
  [({ json }) => json.nodes[0].children = [9], /child 9/],
  [({ json }) => json.nodes[0].mesh = 9, /mesh 9/],
  [({ json }) => json.scene = 9, /scene 9/],
  [({ json }) => json.textures[0].source = 9, /image 9/],
  [({ json }) => json.skins[0].joints = [9], /joint 9/],
  [({ json }) => json.animations[0].channels[0].target.node = 9, /node 9/],
  [(file) => primitiveOf(file).indices = file.accessor([0, 1, 4], Uint16Array), /index 4 is out of range/],
  [(file) => primitiveOf(file).indices = file.accessor([0, 1, 2.5]), /indices.* whole numbers/],
  [(file) => primitiveOf(file).mode = 7, /mode 7/],
  [setAttribute("JOINTS_0", corners([1, 0, 0, 0]), Uint8Array), /joint 1, but its skin has 1/],
  [setAttribute("POSITION", QUAD.positions.with(2, [0, NaN, 0])), /positions\[7\] is NaN/],
  [setAttribute("POSITION", Array(6).fill([0, 0])), /POSITION.* VEC2/],
  [setAttribute("NORMAL", [[0, 0, 1]]), /4 vertices, but 1 of NORMAL/],
  [(file) => file.json.animations[0].samplers[0].input = file.accessor([0, NaN]), /NaN in its times/],
  [(file) => file.json.animations[1].samplers[0].output = file.accessor([0, 1]), /2 numbers for 2 keyframes/],
  [(file) => positionsOf(file).count = 2 ** 31, /accessor \d+ needs \d+ bytes/],
  [
    ({ json }) => json.accessors[1].sparse.indices.bufferView = json.images[0].bufferView,
    /accessor 1 replaces element 137/,
  ],
  [({ json }) => json.bufferViews[0].byteLength = 2 ** 31, /buffer 0 is truncated/],
  [({ json }) => json.nodes[3].translation = [0, null, 0], /nodes\[3\].translation\[1\] must be a number, not null/],
  [({ json }) => json.nodes = { a: {} }, /nodes must be a list/],
  [({ json }) => delete json.meshes[0].primitives, /meshes\[0\].primitives is missing/],
  [({ json }) => json.materials[0].emissiveFactor = "red", /materials\[0\].emissiveFactor/],
  [({ json }) => json.accessors[0].type = "VEC5", /accessors\[0\].type/],
];

test("each fault in a file is named in one line", async (_, { load }) => {
  await load(await sampler());
  for (const [spoil, message] of FAULTS) {
    const file = await sampler();
    spoil(file);
    const error = await assertFails(load(file), "INVALID_INPUT", message);
    assert.match(error.message, /^"model.glb": .*$/);
  }
});

test("a file that is cut short, or is not glTF 2, says so", async (file, { load, folder }) => {
  file.quad();
  const files = [
    [file.glb().subarray(0, 8), /truncated/],
    [file.glb().subarray(0, -4), /truncated/],
    [file.glb().with(15, 0x7f), /a chunk ends at byte/],
    [file.gltf().slice(0, -9), /truncated/],
    ["", /empty/],
    ["null", /not glTF/],
    ["<!DOCTYPE html>", /not glTF/],
    ["version https://git-lfs.github.com/spec/v1\n", /Git LFS/],
  ];
  for (const [data, message] of files) await assertFails(load(folder.write("a.glb", data)), "INVALID_INPUT", message);
  await assertFails(load(folder.write("a.gltf", '{"asset":{"version":"1.0"}}')), "UNSUPPORTED", /glTF "1.0"/);
});

test("a later minor version is read, unless the file says that it needs it", async (file, { load, draw }) => {
  file.quad();
  file.json.asset = { version: "2.1", minVersion: "2.0" };
  assertNear(valueAt(await draw(file)), [1, 1, 1, 1], 0);
  file.json.asset.minVersion = "2.1";
  await assertFails(load(file), "UNSUPPORTED", /needs glTF "2.1"/);
});

test("a data URI may be percent-encoded, in base64 or not", async (file, { draw }) => {
  flagged(file, "");
  const image = await png(FLAG);
  const escaped = (bytes) => bytes.toString("hex").replace(/../g, "%$&");
  for (const data of [`;base64,${escaped(Buffer.from(image.toString("base64")))}`, `,${escaped(image)}`]) {
    file.json.images[0].uri = `data:image/png${data}`;
    assertNear(quarters(await draw(file)), FLAG_LIGHT, 1e-3);
  }
});

test("only the first buffer is a GLB's own", async (file, { load }) => {
  file.quad();
  file.json.buffers = [{ byteLength: file.binary.length }, { byteLength: 48 }];
  file.json.bufferViews[0].buffer = 1;
  await assertFails(load(file), "INVALID_INPUT", /buffer 1 has no data/);
});

test("an attribute with another count than the positions is refused, whatever its length", async (file, { load }) => {
  file.quad(unlit(), { attributes: { COLOR_0: Array(3).fill([1, 0, 0, 1]) } });
  await assertFails(load(file), "INVALID_INPUT", /4 vertices, but 3 of COLOR_0/);
  const targets = [file.attributes({ POSITION: Array(3).fill([0, 0, 1, 0]) })];
  Object.assign(primitiveOf(file), { attributes: file.attributes({ POSITION: QUAD.positions }), targets });
  await assertFails(load(file), "INVALID_INPUT", /4 vertices, but 3 of POSITION/);
});

const zeros = (file, type, count, componentType = 5126) => file.add("accessors", { type, componentType, count });

/** Each makes a small file in which something is worked out many times over. */
const MULTIPLIERS = {
  "strips that share indices"(file) {
    file.quad(unlit(), { primitive: { mode: 5, indices: zeros(file, "SCALAR", 1e5, 5123) } });
    file.json.meshes[0].primitives = Array(20).fill(primitiveOf(file));
  },
  "lists that share indices"(file) {
    file.quad(unlit(), { primitive: { indices: zeros(file, "SCALAR", 3e5, 5125) } });
    file.json.meshes[0].primitives = Array(20).fill(primitiveOf(file));
  },
  "channels that share keyframes"(file) {
    file.quad({});
    file.animate("/materials/0/pbrMetallicRoughness/roughnessFactor", ...Array(2).fill(zeros(file, "SCALAR", 1e5)));
    file.json.animations = Array(60).fill(file.json.animations[0]);
  },
  "nodes that share a skin"(file) {
    file.quad(unlit(), { skin: file.add("skins", { joints: [...Array(500).keys()] }) });
    file.json.nodes = Array(500).fill(file.json.nodes[0]);
  },
  "nodes that share morph targets"(file) {
    file.quad(unlit(), { primitive: { targets: Array(2000).fill({}) } });
    file.json.nodes = Array(2000).fill(file.json.nodes[0]);
  },
};

for (const [name, build] of Object.entries(MULTIPLIERS)) {
  test(`${name} count towards the limit each time`, async (file, { load }) => {
    build(file);
    // The reader meets this fault last, unless it has stopped for the memory.
    file.add("animations", { channels: [{ sampler: 9, target: { node: 0, path: "scale" } }] });
    await assertFails(load(file), "LIMIT_EXCEEDED", /geometryBytes/);
  });
}

test("an accessor of zeros past the limit is refused", async (file, { load }) => {
  file.add("accessors", { type: "MAT4", componentType: 5126, count: 2 ** 31 });
  await assertFails(load(file), "LIMIT_EXCEEDED", /geometryBytes/);
});

/** Either the file can be posed and framed, or loading it fails for a reason that the reader saw for itself. */
async function assertLoadsOrSaysWhy({ renderer, folder }, bytes) {
  using model = await renderer.load(folder.write("mutant.glb", bytes)).catch((error) => {
    assert.match(error.code, /INVALID_INPUT|UNSUPPORTED|LIMIT_EXCEEDED|NOT_FOUND/, error.stack);
    assert.doesNotMatch(error.cause?.stack ?? "", /^(Type|Range|Runtime)Error/);
    assert.doesNotMatch(error.message, /\n|undefined|\[object/);
  });
  if (!model) return;
  for (const clip of model.clips.keys()) model.pose(clip, 0.5);
  assert.ok(Camera.framing(model).position.every(Number.isFinite));
}

const pathsIn = (value) =>
  Object.entries(typeof value === "object" ? value : {})
    .flatMap(([key, inner]) => [[key], ...pathsIn(inner).map((path) => [key, ...path])]);

test("any one value of the JSON may be wrong", async (_, tools) => {
  const file = await sampler();
  const text = JSON.stringify(file.json);
  const wrong = fc.constantFrom(undefined, null, -1, 0, 1, 0.5, 2 ** 32, "", "constructor", true, [], [null], {});
  const property = fc.asyncProperty(fc.constantFrom(...pathsIn(JSON.parse(text))), wrong, (path, value) => {
    file.json = JSON.parse(text);
    path.slice(0, -1).reduce((parent, key) => parent[key], file.json)[path.at(-1)] = value;
    return assertLoadsOrSaysWhy(tools, file.glb());
  });
  await fc.assert(property, { seed: 1, numRuns: 400, unbiased: true });
});

test("any few bytes of a GLB may be wrong", async (_, tools) => {
  const glb = (await sampler()).glb();
  // Most changes to the JSON only break its syntax, so most of the edits are kept to the headers and the buffer.
  const place = fc.oneof(
    fc.nat(glb.length - 1),
    fc.nat(19),
    fc.integer({ min: 20 + glb.readUint32LE(12), max: glb.length - 1 }),
  );
  const property = fc.asyncProperty(
    fc.array(fc.tuple(place, fc.nat(255)), { minLength: 1, maxLength: 3 }),
    (edits) => assertLoadsOrSaysWhy(tools, edits.reduce((bytes, [at, value]) => bytes.with(at, value), glb)),
  );
  await fc.assert(property, { seed: 1, numRuns: 200, unbiased: true });
});

// Models from memory, pictures into memory, and what `info` tells.
import { Buffer } from "node:buffer";
import { gzipSync } from "node:zlib";
import { unzipSync } from "fflate";
import sharp from "sharp";
import { info, render } from "../../mod.ts";
import { COMMAND, QUICK, QUICK_FLAGS, triangle } from "./support.ts";
import { model as modelXml, threeMf, wall } from "../support/3mf.ts";
import { iges } from "../support/cad.ts";
import { collada, SHAPE } from "../support/collada.ts";
import { FLAG, GltfBuilder, paddedGlb, png, unlit } from "../support/gltf.ts";
import { bytesOf } from "../support/meshes.ts";
import { assert, assertFails, backlot, jsonLines, renderTest, tempFolder, test } from "../support/mod.ts";
import { randomSplats, splatPly, spz } from "../support/splats.ts";
import { sampleCrate, square, usda } from "../support/usd.ts";
import { zip } from "../support/zip.ts";
import { cube } from "../formats/volume/support.ts";

const OBJ = bytesOf(triangle());
const plain = new GltfBuilder();
plain.quad();

async function piped(args, input) {
  const child = new Deno.Command(COMMAND[0], {
    args: [...COMMAND.slice(1), ...args],
    stdin: "piped",
    stdout: "piped",
    stderr: "piped",
  }).spawn();
  await ReadableStream.from([input]).pipeTo(child.stdin).catch(() => {});
  const { code, stdout, stderr } = await child.output();
  return { code, stdout, stderr: new TextDecoder().decode(stderr) };
}

test("a model with no name is known by its content", async () => {
  const binaryStl = Buffer.alloc(134);
  binaryStl.write("solid, though it is not text");
  binaryStl.writeUInt32LE(1, 80);
  [108, 124].forEach((at) => binaryStl.writeFloatLE(1, at));
  const files = [
    ["glb", plain.glb()],
    ["glb", `\ufeff${plain.gltf()}`],
    ["obj", `# solid ply\r\n${triangle()}`],
    ["obj", Buffer.from(`\ufeff${triangle()}`, "utf16le")],
    ["stl", binaryStl],
    [
      "stl",
      "solid a\nfacet normal 0 0 1\nouter loop\nvertex 0 0 0\nvertex 1 0 0\nvertex 0 1 0\nendloop\nendfacet\nendsolid",
    ],
    ["ply", splatPly(randomSplats(3, 0))],
    ["spz", spz(randomSplats(3, 0), 3)],
    ["dae", collada(`<node>${SHAPE}</node>`)],
    ["usdz", usda(square())],
    ["usdz", sampleCrate()],
    ["3mf", threeMf(modelXml(`<object id="1">${wall()}</object>`))],
    ["zip", zip({ "a/b.obj": OBJ })],
    ["iges", iges([2, 1], [100, 0, 0])],
    ["nii", gzipSync(cube((x) => x))],
    ["frag", "void mainImage(out vec4 c, in vec2 p) { c = vec4(1); }"],
  ];
  for (const [format, data] of files) assert.equal((await info(bytesOf(data))).format, format);
  await assertFails(info(bytesOf("a letter")), "UNSUPPORTED", /no plugin knows it by its content/);
  await assertFails(info(new Uint8Array()), "INVALID_INPUT", /empty/);
});

test("info tells what a model holds, with no device, and what is missing from it", async () => {
  using folder = tempFolder();
  const gltf = new GltfBuilder();
  const lost = { index: gltf.texture("lost.png") };
  const node = gltf.quad({ ...unlit(undefined, { baseColorTexture: await gltf.map(FLAG) }), name: "flag" }, {
    name: "a",
  });
  gltf.add("nodes", { name: "b", mesh: 0, translation: [0, 0, -3] });
  gltf.quad(unlit(undefined, { baseColorTexture: lost }), { name: "c" });
  gltf.add("nodes", {
    camera: gltf.add("cameras", { name: "eye", type: "perspective", perspective: { yfov: 1, znear: 1 } }),
  });
  gltf.animate({ node, path: "translation" }, [0, 2], [[0, 0, 0], [9, 0, 0]]);
  folder.write("in/a\x1b.glb", gltf.glb());
  folder.write("in/bad.glb", "glTF");
  const options = { cwd: folder.path(), env: { __EGL_VENDOR_LIBRARY_FILENAMES: "/dev/null" } };

  const { code, stdout } = await backlot(["info", "in", "--json"], options);
  const [told, bad] = jsonLines(stdout);
  assert.deepEqual([code, bad.error.code], [1, "INVALID_INPUT"]);
  assert.deepEqual([told.triangles, told.bounds.min, told.bounds.max], [6, [-1, -1, -3], [1, 1, 0]]);
  assert.deepEqual([told.nodes, told.materials[0].name, told.cameras], [["a", "b", "c"], "flag", [{
    name: "eye",
    type: "perspective",
  }]]);
  assert.deepEqual(told.textures.map(({ width, height }) => [width, height]), [[2, 2]]);
  assert.deepEqual(told.animations.map(({ duration }) => duration), [2]);
  assert.match(told.warnings.join(), /lost\.png/);
  const line = (await backlot(["info", "in/a\x1b.glb"], options)).stdout;
  assert.match(line, /^"in\/a\\u001b.glb": 6 triangles, 2 × 2 × 3, 2 materials, 1 texture, 1 animation/);
});

test("bytes in and out are the picture of files in and out, and several files come by name", async () => {
  using folder = tempFolder();
  await render({ ...QUICK, input: new File([OBJ], "../up.obj"), output: folder.path("{name}.png") });
  const expected = Deno.readFileSync(folder.path("up.png"));
  assert.deepEqual((await render({ ...QUICK, input: folder.write("a.obj", OBJ), format: "png" })).bytes, expected);
  assert.deepEqual((await piped(["-", "-o", "-", ...QUICK_FLAGS], OBJ)).stdout, expected);
  assert.deepEqual(folder.list(), ["a.obj", "up.png"]);

  const { stdout } = await piped(["-", "--format", "npy", "--views", "2", "--pass", "depth,id", ...QUICK_FLAGS], OBJ);
  const names = ["0000.depth.npy", "0000.id.npy", "0001.depth.npy", "0001.id.npy", "frames.json"];
  assert.deepEqual(Object.keys(unzipSync(stdout)), names.map((name) => `model.${name}`));

  const tooLarge = await piped(["-", "-o", "-", "--limit", "fileBytes=9"], OBJ);
  assert.deepEqual([tooLarge.code, tooLarge.stdout.length], [1, 0]);
  assert.match(tooLarge.stderr, /past the limit of 9/);
  await assertFails(render({ input: OBJ, format: "pgn" }), "INVALID_ARGUMENT", /png/);
  await assertFails(render({ input: OBJ, format: "png", output: "a.jpg" }), "INVALID_ARGUMENT", /differ/);
});

test("files that come with bytes are read", async () => {
  const gltf = new GltfBuilder();
  gltf.quad(unlit(undefined, { baseColorTexture: { index: gltf.texture("examples/red.png") } }));
  const input = { bytes: gltf.glb(), files: { "examples/red.png": await png([[[255, 0, 0, 255]]]) } };
  const { bytes } = await render({ ...QUICK, input, format: "png", tonemap: "none" });
  assert.deepEqual([...await sharp(bytes).extract({ left: 8, top: 8, width: 1, height: 1 }).raw().toBuffer()], [
    255,
    0,
    0,
    255,
  ]);
});

renderTest("load takes bytes and a Blob", async (renderer) => {
  for (const input of [OBJ, new Blob([OBJ]), OBJ.buffer]) {
    assert.deepEqual((await renderer.load(input)).bounds().size, [1, 1, 0]);
  }
  await assertFails(renderer.load({ bytes: "text" }), "INVALID_ARGUMENT", /Uint8Array/);
});

test("a scene in a zip places the models beside it", async () => {
  const objects = [0, 2].map((x) => ({ type: "model", file: "a.obj", position: [x, 0, 0] }));
  const archive = zip({ "a.obj": OBJ, "set.json": bytesOf(JSON.stringify({ backlot: "scene", version: 1, objects })) });
  assert.deepEqual((await info(archive, { entry: "set.json" })).bounds.size, [3, 1, 0]);
});

test("100 MiB of bytes are drawn and told of within the memory that such a file needs", async () => {
  const large = paddedGlb(100 * 2 ** 20);
  const small = paddedGlb(4);
  const job = { ...QUICK, format: "png", memory: 1000 };
  const { bytes } = await render({ ...job, input: small });
  assert.deepEqual((await render({ ...job, input: large })).bytes, bytes);
  assert.equal((await info(large, { memory: 1000 })).triangles, 2);
  const command = new Deno.Command(COMMAND[0], {
    args: [...COMMAND.slice(1), "-", "-o", "-", "-q", ...QUICK_FLAGS],
    stdin: "piped",
    stdout: "piped",
  }).spawn();
  await ReadableStream.from([large]).pipeTo(command.stdin);
  assert.deepEqual((await command.output()).stdout, bytes);
});

import { Buffer } from "node:buffer";
import { execFileSync } from "node:child_process";
import parseExr from "parse-exr";
import { Camera, Instances, Material, Node, quad, sphere, Unlit } from "../../mod.ts";
import { encodeExr } from "../../plugins/formats/exr/encode.ts";
import { assert, assertFails, frontCamera, plainScene, renderTest, tempFolder, test } from "../support/mod.ts";

/** Odd, not square, and more than two of EXR's blocks high. */
const WIDTH = 45;
const HEIGHT = 37;
const options = { size: [WIDTH, HEIGHT] };
const DATA_PASSES = ["depth", "normal", "id"];

/** Two balls, off centre so that a flip shows, and brighter than white. */
function balls() {
  const scene = plainScene();
  const instances = new Instances(2, (i) => ({ position: [0.9 * i - 0.6, 0.4 - 0.6 * i, -i] }));
  scene.add(new Node({ mesh: sphere(), material: new Material(Unlit).set("_Color", [3, 0.5, 0.125]), instances }));
  return scene;
}

/** Saves passes, and gives the same frame as arrays. */
async function saveAndRender(renderer, path, passes, more = {}) {
  await renderer.save(path, balls(), frontCamera(), { passes, ...more });
  return await renderer.render(balls(), frontCamera(), { passes });
}

function decode(path, pixelFormat, Samples) {
  const args = ["-v", "error", "-i", path, "-f", "rawvideo", "-pix_fmt", pixelFormat, "-"];
  return new Samples(new Uint8Array(execFileSync("ffmpeg", args)).buffer);
}

/** Top row first, with as many of the parser's channels as are asked for. */
function readExr(bytes, channels) {
  const { width, height, data } = parseExr(new Uint8Array(bytes).buffer, 1015);
  const stride = data.length / (width * height);
  return Float32Array.from({ length: width * height * channels }, (_, i) => {
    const pixel = Math.floor(i / channels);
    return data[((height - 1 - Math.floor(pixel / width)) * width + pixel % width) * stride + i % channels];
  });
}

renderTest(".npy holds each pass exactly, with its type and shape", async (renderer) => {
  using folder = tempFolder();
  const layouts = {
    color: ["|u1", "37, 45, 4"],
    light: ["<f4", "37, 45, 4"],
    depth: ["<f4", "37, 45"],
    normal: ["<f4", "37, 45, 3"],
    id: ["<u4", "37, 45"],
  };
  const frame = await saveAndRender(renderer, folder.path("{pass}.npy"), Object.keys(layouts));
  for (const [pass, [type, shape]] of Object.entries(layouts)) {
    const bytes = Buffer.from(Deno.readFileSync(folder.path(`${pass}.npy`)));
    const start = 10 + bytes.readUInt16LE(8);
    assert.equal(bytes.toString("latin1", 0, 8), "\x93NUMPY\x01\0");
    assert.equal(start % 64, 0);
    assert.equal(
      bytes.toString("latin1", 10, start).replace(/ *\n$/, "."),
      `{'descr': '${type}', 'fortran_order': False, 'shape': (${shape}), }.`,
    );
    assert.deepEqual(bytes.subarray(start), Buffer.from(frame[pass].buffer), pass);
  }
}, options);

renderTest(".exr holds data exactly, and colour as premultiplied light", async (renderer) => {
  using folder = tempFolder();
  const read = (pass, channels) => readExr(Deno.readFileSync(folder.path(`${pass}.exr`)), channels);
  const frame = await saveAndRender(renderer, folder.path("{pass}.exr"), ["color", ...DATA_PASSES]);
  assert.ok(frame.normal.some((value) => value < -0.5));
  assert.deepEqual(read("normal", 3), frame.normal);
  for (const pass of ["depth", "id"]) {
    assert.deepEqual(read(pass, 1), Float32Array.from(frame[pass]));
    assert.deepEqual(decode(folder.path(`${pass}.exr`), "grayf32le", Float32Array), Float32Array.from(frame[pass]));
  }
  const light = read("color", 4);
  const alphas = light.filter((_, i) => i % 4 === 3);
  assert.deepEqual([...new Set(alphas)].sort(), [0, 0.25, 0.5, 0.75, 1]);
  assert.deepEqual([...light], [...alphas].flatMap((alpha) => [3 * alpha, 0.5 * alpha, 0.125 * alpha, alpha]));
}, options);

test(".exr stores a block that does not compress, and refuses an id that a float would change", () => {
  const dot = (type, data) => ({ width: 1, height: 1, channels: "r", type, data });
  assert.deepEqual(readExr(encodeExr(dot("float32", Float32Array.of(-Math.PI))), 1), Float32Array.of(-Math.PI));
  assert.deepEqual(readExr(encodeExr(dot("uint32", Uint32Array.of(2 ** 24))), 1), Float32Array.of(2 ** 24));
  assert.throws(() => encodeExr(dot("uint32", Uint32Array.of(2 ** 24 + 1))), /id 16777217 .*\.npy/);
});

renderTest(".png holds data in 16 bits, with nothing that would alter it", async (renderer) => {
  using folder = tempFolder();
  const read = (pass, format) => decode(folder.path(`${pass}.png`), format, Uint16Array);
  for (const depthScale of [undefined, 10_000]) {
    const { depth } = await saveAndRender(renderer, folder.path("depth.png"), ["depth"], { depthScale });
    assert.deepEqual(read("depth", "gray16le"), Uint16Array.from(depth, (z) => Math.round(z * (depthScale ?? 1000))));
  }
  const { id, normal } = await saveAndRender(renderer, folder.path("{pass}.png"), ["id", "normal"]);
  assert.equal(new Set(id).size, 3);
  assert.deepEqual(read("id", "gray16le"), Uint16Array.from(id));
  assert.deepEqual(
    read("normal", "rgb48le"),
    Uint16Array.from(normal, (n, i) => id[Math.floor(i / 3)] && Math.round((n + 1) / 2 * 65535)),
  );
  for (const pass of DATA_PASSES) {
    const bytes = Buffer.from(Deno.readFileSync(folder.path(`${pass}.png`)));
    assert.deepEqual([...bytes.subarray(24, 26)], [16, pass === "normal" ? 2 : 0], "bit depth and colour type");
    assert.doesNotMatch(bytes.toString("latin1", 0, bytes.indexOf("IDAT")), /iCCP|gAMA|sRGB|cHRM|cICP/);
  }
}, options);

renderTest("a value that does not fit in a .png is an error, whose advice works", async (renderer) => {
  using folder = tempFolder();
  const camera = new Camera({ height: 2, near: 1e-5, far: 1e6 });
  const save = (depths, depthScale) => {
    const scene = plainScene();
    const instances = new Instances(depths.length, (i) => ({ position: [i - 0.5, 0, -depths[i]] }));
    scene.add(new Node({ mesh: quad(), material: new Material(Unlit), instances }));
    return renderer.save(folder.path("a.png"), scene, camera, { passes: ["depth"], depthScale });
  };
  for (
    const [depths, expected] of [
      [[65.536], /depth 65\.536 times 1000 is outside .* `depthScale: 100`,/],
      [[0.0004, 2], /depth 0\.0004 times 1000 would round to the background's 0.* `depthScale: 10000`,/],
      [[0.001, 100], /depth 100 times 1000 .* `depthScale: 600`,/],
    ]
  ) {
    const { message } = await assertFails(save(depths), "INVALID_ARGUMENT", expected);
    assert.deepEqual(folder.list(), []);
    await save(depths, Number(message.match(/depthScale: ([^`]+)/)[1]));
    Deno.removeSync(folder.path("a.png"));
  }
  await assertFails(save([0.001, 1000]), "INVALID_ARGUMENT", /No `depthScale` fits depths from 0\.001 to 1000.*\.npy/);
  await save([0.001, 65.535]);
  assert.deepEqual(new Set(decode(folder.path("a.png"), "gray16le", Uint16Array)), new Set([0, 1, 65535]));

  const crowd = plainScene();
  const instances = new Instances(65536, (i) => ({ position: [i < 65535 ? 9 : 0, 0, 0] }));
  crowd.add(new Node({ mesh: quad(), material: new Material(Unlit), instances }));
  const saving = renderer.save(folder.path("id.png"), crowd, frontCamera(), { passes: ["id"] });
  await assertFails(saving, "INVALID_ARGUMENT", /id 65536 is above the 65535/);
}, options);

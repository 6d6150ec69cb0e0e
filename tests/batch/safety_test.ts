import { Buffer } from "node:buffer";
import { join } from "node:path";
import { crc32 } from "node:zlib";
import { FLAG, GltfBuilder, png, unlit } from "../support/gltf.ts";
import { assert, assertFails, longTest, renderTest, ROOT, runDeno, tempFolder, test } from "../support/mod.ts";
import { batch, triangle, writeTextured } from "./support.ts";

const SHADER = "void mainImage(out vec4 color, in vec2 pixel) { color = vec4(1); }\n";
const PLY =
  "element vertex 3\nproperty float x\nproperty float y\nproperty float z\nproperty float s\nproperty float t\n" +
  "element face 1\nproperty list uchar int vertex_indices\nend_header\n0 0 0 0 0\n1 0 0 1 0\n0 1 0 0 1\n3 0 1 2\n";

function quad(change = () => {}) {
  const gltf = new GltfBuilder();
  gltf.quad();
  change(gltf);
  return gltf;
}
const textured = (image) =>
  quad((gltf) => gltf.json.materials[0] = unlit(undefined, { baseColorTexture: { index: gltf.texture(image) } }));

/** A PNG whose header gives a larger size than it has. */
async function claiming(side) {
  const bytes = Buffer.from(await png(FLAG));
  for (const offset of [16, 20]) bytes.writeUInt32BE(side, offset);
  bytes.writeUInt32BE(crc32(bytes.subarray(12, 29)), 29);
  return bytes;
}

/** Each way that a model names another file: that file's name and bytes, and what writes the model. */
const REFERENCES = [
  ["a.bin", quad().binary, (folder, uri) => folder.write("in/m.gltf", quad().gltf(uri))],
  ["a.png", await png(FLAG), (folder, uri) => folder.write("in/m.glb", textured(uri).glb())],
  ["a.mtl", "newmtl a\n", (folder, uri) => folder.write("in/m.obj", `mtllib ${uri}\nusemtl a\n${triangle()}`)],
  ["b.png", await png(FLAG), (folder, uri) => writeTextured(folder, "in/n", uri)],
  [
    "c.png",
    await png(FLAG),
    (folder, uri) => folder.write("in/m.ply", `ply\nformat ascii 1.0\ncomment TextureFile ${uri}\n${PLY}`),
  ],
  ["a.glsl", SHADER, (folder, uri) => folder.write("in/m.frag", `#include "${uri}"\n`)],
  ["d.png", await png(FLAG), (folder, uri) => folder.write("in/n.frag", `#iChannel0 "${uri}"\n${SHADER}`)],
];

const warnings = [];

renderTest(
  "a model reads nothing outside its root and fetches nothing, until the root is widened",
  async (renderer) => {
    using folder = tempFolder();
    let requests = 0;
    await using server = Deno.serve(
      { hostname: "127.0.0.1", port: 0, onListen() {} },
      () => new Response(`${++requests}`),
    );
    Deno.mkdirSync(folder.path("in"));
    Deno.symlinkSync("../private", folder.path("in/door"));
    const faults = [];
    for (const [name, data, write] of REFERENCES) {
      const secret = folder.write(`private/${name}`, data);
      Deno.symlinkSync(secret, folder.path(`in/link-${name}`));
      const paths = [
        `../private/${name}`,
        `..\\private\\${name}`,
        `%2e%2e/private/${name}`,
        secret,
        `file://${secret}`,
      ];
      for (const uri of [...paths, `link-${name}`, `door/${name}`]) {
        const model = write(folder, uri);
        // A material library that is not found is only warned of.
        const refusal = await renderer.load(model).then(
          ({ materials }) => name === "a.mtl" && materials[0].name === "default" ? warnings.pop() : "it was read",
          ({ message }) => message,
        );
        if (!refusal.includes("`root`")) faults.push(`${uri}: ${refusal}`);
        await renderer.load(model, { root: folder.path() }).then(
          (loaded) => loaded.files.includes(secret) || faults.push(`${uri} was not read`),
          ({ message }) => faults.push(`${uri} under a wider root: ${message}`),
        );
      }
      const remote = write(folder, `http://127.0.0.1:${server.addr.port}/${name}`);
      const refusal = await renderer.load(remote).then(() => "it was read", ({ message }) => message);
      if (!refusal.includes("nothing is fetched")) faults.push(`${name} by URL: ${refusal}`);
    }
    assert.equal(requests, 0);
    assert.deepEqual(faults, []);
  },
  { onWarning: (message) => warnings.push(message) },
);

renderTest("a root holds however it is named, and a linked model must lie within it", async (renderer) => {
  using folder = tempFolder();
  folder.write("in/a.png", await png(FLAG));
  writeTextured(folder, "in/parts/m", "../a.png");
  Deno.symlinkSync("in", folder.path("link"));
  await renderer.load(folder.path("link/parts/m.obj"), { root: folder.path("in") });
  await renderer.load(folder.path("in/parts/m.obj"), { root: folder.path("link") });
  Deno.symlinkSync(folder.write("private.obj", triangle()), folder.path("in/m.obj"));
  await assertFails(renderer.load(folder.path("in/m.obj"), { root: folder.path("in") }), "OUTSIDE_ROOT", /`root`/);
});

renderTest("a link out of the root does not show what exists there", async (renderer) => {
  using folder = tempFolder();
  folder.write("private/deep/yes.png", await png(FLAG));
  Deno.mkdirSync(folder.path("in"));
  Deno.symlinkSync("../private", folder.path("in/door"));
  const refusals = new Set();
  for (const target of ["deep/yes.png", "deep/no.png", "none/no.png"]) {
    const link = `to-${target.replace("/", "-")}`;
    Deno.symlinkSync(`../private/${target}`, folder.path("in", link));
    for (const uri of [`door/${target}`, link]) {
      const { message } = await assertFails(
        renderer.load(folder.write("in/m.glb", textured(uri).glb())),
        "OUTSIDE_ROOT",
      );
      refusals.add(message.replace(uri, ""));
    }
  }
  assert.equal(refusals.size, 1);
});

renderTest("textures past the limit are refused by their headers, before any is decoded", async (renderer) => {
  // Each claims 8K and has the data of four pixels, so decoding one would fail in another way.
  const file = new GltfBuilder();
  for (let i = 0; i < 8; i++) {
    file.quad(unlit(undefined, { baseColorTexture: { index: file.texture(await claiming(8192 - i)) } }));
  }
  const loading = renderer.load({ name: "a.glb", bytes: file.glb() }, { limits: { textureBytes: 1e9 } });
  await assertFails(loading, "LIMIT_EXCEEDED", /is 21\d{8}, .*textureBytes/);
});

test("each limit refuses under a cap on memory and time", async () => {
  using folder = tempFolder();
  Deno.truncateSync(folder.write("in/fileBytes.stl", ""), 2 ** 31 + 1);
  const zeros = { componentType: 5126, type: "VEC3", count: 600_000_000 };
  const chain = Array.from({ length: 1001 }, (_, i) => ({ children: [i] }));
  const models = {
    textureBytes: textured(await claiming(16384)),
    geometryBytes: quad(({ json }) => {
      json.meshes[0].primitives[0] = { attributes: { POSITION: json.accessors.push(zeros) - 1 } };
    }),
    nodes: quad(({ json }) => json.nodes = json.nodes.concat(Array(1_000_000).fill({}))),
    depth: quad(({ json }) => json.nodes.push(...chain)),
  };
  for (const [limit, gltf] of Object.entries(models)) folder.write(`in/${limit}.glb`, gltf.glb());
  folder.write("in/outputPixels.obj", triangle());

  // With one picture, the device's own limit on a side comes before these two defaults.
  const limit = { textureBytes: 2 ** 29, outputPixels: 2 ** 28 - 1 };
  const job = { input: folder.path("in"), output: folder.path("{name}.{ext}.png"), limit, memory: 1000, timeout: 60 };
  const results = await batch(job);
  const last = results.findIndex(({ input }) => input.endsWith(".obj"));
  [results[last]] = await batch({ ...job, input: results[last].input, size: [16384, 16384] });
  for (const { input, error } of results) {
    assert.match(
      `${error?.code} ${error?.message}`,
      new RegExp(`^LIMIT_EXCEEDED .*limit.${input.match(/in\/(\w+)\./)[1]}`),
    );
  }
});

longTest("damaged presets and models give a picture or one clear line", async () => {
  const { code, stdout, stderr } = await runDeno([join(ROOT, "tests/long/fuzz.ts"), "--cases", "200"]);
  assert.equal(code, 0, stdout + stderr);
  for (const line of stdout.trim().split("\n")) assert.match(line, /: [1-9]\d* drawn, [1-9]\d* refused, 0 faults$/);
});

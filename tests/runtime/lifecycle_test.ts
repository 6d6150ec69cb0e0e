import { fileURLToPath } from "node:url";
import { createRenderer, Material, Node, quad, Texture, Unlit } from "../../mod.ts";
import {
  assert,
  assertFails,
  EXAMPLE_MODEL,
  frontCamera,
  longTest,
  pixel,
  plainScene,
  readPicture,
  renderTest,
  runDeno,
  tempFolder,
  test,
} from "../support/mod.ts";
import faulty from "./fixtures/faulty_plugin.ts";

const fixture = (name) => fileURLToPath(new URL(`./fixtures/${name}`, import.meta.url));
/** Makes every collection a full one, in the Workers too, so that garbage is not taken for a leak. */
const EAGER_COLLECTOR = "--v8-flags=--gc-global,--max-semi-space-size=1";

function flat(color) {
  const scene = plainScene();
  return { scene, node: scene.add(new Node({ mesh: quad(), material: new Material(Unlit, { _Color: color }) })) };
}

test("two renderers draw one scene at once, and either can close while the other goes on", async () => {
  const { scene } = flat("red");
  for (const closing of [0, 1]) {
    const renderers = await Promise.all([createRenderer({ size: [8, 8] }), createRenderer({ size: [16, 16] })]);
    const frames = renderers.flatMap((renderer) =>
      Array.from({ length: 5 }, () => renderer.render(scene, frontCamera()))
    );
    await renderers[closing].close();
    frames.push(renderers[1 - closing].render(scene, frontCamera()));
    for (const frame of await Promise.all(frames)) assert.deepEqual(pixel(frame), [255, 0, 0, 255]);
    await assertFails(renderers[closing].render(scene, frontCamera()), "DISPOSED", /closed/);
    await renderers[1 - closing].close();
  }
});

renderTest("a frame shows the scene as it was when it was asked for, at the size of that moment", async (renderer) => {
  const { scene, node } = flat("black");
  const frames = Array.from({ length: 40 }, (_, i) => {
    node.material.setColor("_Color", `rgb(${i} 0 0)`);
    renderer.size = [4 + i * 7 % 23, 4 + i * 5 % 17];
    return renderer.render(scene, frontCamera());
  });
  node.mesh.dispose();
  (await Promise.all(frames)).forEach((frame, i) => {
    assert.deepEqual([frame.width, frame.height, pixel(frame)], [4 + i * 7 % 23, 4 + i * 5 % 17, [i, 0, 0, 255]]);
  });
});

renderTest("a scene whose commands outgrow the ring is drawn whole", async (renderer) => {
  const { scene, node: { mesh, material } } = flat("lime");
  for (let i = 0; i < 64 * 64 * 2; i++) {
    scene.add(
      new Node({
        mesh,
        material,
        scale: 1 / 32,
        position: [(i % 64 - 31.5) / 32, (Math.floor(i / 64) % 64 - 31.5) / 32, 0],
      }),
    );
  }
  const { color } = await renderer.render(scene, frontCamera());
  assert.ok(color.every((value, i) => value === (i % 2 ? 255 : 0)));
});

renderTest("drawing a disposed mesh, material or texture is an error that names it", async (renderer) => {
  for (const kind of ["Mesh", "Material", "Texture"]) {
    const { scene, node } = flat("white");
    const texture = Texture.fromPixels({ width: 1, height: 1, data: Uint8Array.of(255) });
    node.material.setTexture("_MainTex", texture);
    await renderer.render(scene, frontCamera());
    ({ Mesh: node.mesh, Material: node.material, Texture: texture })[kind].dispose();
    await assertFails(
      renderer.render(scene, frontCamera()),
      "DISPOSED",
      new RegExp(`^${kind} ".+" is used after its disposal`),
    );
    node.remove();
    assert.deepEqual(pixel(await renderer.render(scene, frontCamera())), [0, 0, 0, 0]);
  }
});

test("an error in a Worker rejects the caller's promise with its cause, stage and plugin", async () => {
  using folder = tempFolder();
  const { scene } = flat("white");
  for (
    const [where, stage] of Object.entries({ setup: undefined, load: "loader", render: "render", output: "readback" })
  ) {
    const error = await assertFails(createRenderer({ plugins: [faulty({ where })] }), "PLUGIN_FAILED", /failed in/);
    assert.deepEqual([error.stage, error.plugin], [stage, "faulty"]);
  }
  const calls = [
    ["parse", "loader", "INVALID_INPUT", (renderer) => renderer.load(fixture("cycles.ts"))],
    [
      "pass",
      "render",
      "PLUGIN_FAILED",
      (renderer) => renderer.save(folder.path("a.png"), scene, frontCamera(), { frame: 1 }),
    ],
    ["sink", "readback", "OUTPUT_FAILED", (renderer) => renderer.save(folder.path("a.bad"), scene, frontCamera())],
  ];
  for (const [where, stage, code, call] of calls) {
    await using renderer = await createRenderer({ size: [8, 8], plugins: [faulty({ where })] });
    const error = await assertFails(call(renderer), code, new RegExp(`failed in ${where}`));
    assert.deepEqual([error.stage, error.plugin, folder.list()], [stage, "faulty", []]);
    assert.match(error.cause.stack, /faulty_plugin\.ts/);
    assert.deepEqual(pixel(await renderer.render(scene, frontCamera())), [255, 255, 255, 255]);
  }
});

test("a stray error or a dead Worker rejects everything pending, and the next renderer works", async () => {
  const { scene } = flat("white");
  for (
    const [where, code, message] of [["timer", "PLUGIN_FAILED", /failed in timer/], [
      "exit",
      "INTERNAL",
      /render Worker exited/,
    ]]
  ) {
    await using renderer = await createRenderer({ size: [8, 8], plugins: [faulty({ where })] });
    await renderer.render(scene, frontCamera());
    await Promise.all(
      [1, 2, 3].map((frame) => assertFails(renderer.render(scene, frontCamera(), { frame }), code, message)),
    );
    await assertFails(renderer.load(EXAMPLE_MODEL), code, message);
  }
  await using renderer = await createRenderer({ size: [8, 8] });
  assert.deepEqual(pixel(await renderer.render(scene, frontCamera())), [255, 255, 255, 255]);
});

test("a script that forgets to close, or to await, still ends and gets its file", async () => {
  using folder = tempFolder();
  for (const how of ["no close", "no await", "job without await"]) {
    const { code, stderr } = await runDeno([fixture("ending.ts"), how, EXAMPLE_MODEL, folder.path(`${how}.png`)]);
    assert.deepEqual([code, stderr], [0, ""], how);
    assert.ok((await readPicture(folder.path(`${how}.png`))).color.some((value) => value > 0));
  }
});

test("a script that throws or calls Deno.exit while the Workers are busy neither crashes nor hangs", async () => {
  using folder = tempFolder();
  for (const delay of [0, 150, 600]) {
    for (const [how, status] of [["exit", 7], ["throw", 1]]) {
      // Without Mesa's cache, the render Worker is likely to be compiling.
      const env = { MESA_SHADER_CACHE_DISABLE: "true" };
      const { code, signal } = await runDeno([
        fixture("ending.ts"),
        how,
        EXAMPLE_MODEL,
        folder.path("a.png"),
        `${delay}`,
      ], { env });
      assert.deepEqual([code, signal], [status, null], `${how} after ${delay} ms`);
    }
  }
});

longTest("100 cycles of opening and closing leave memory, descriptors and threads flat", async () => {
  using folder = tempFolder();
  const uv = new Float32Array([0, 0, 1, 0, 0, 1]);
  const positions = new Float32Array([0, 0, 0, 1, 0, 0, 0, 1, 0]);
  const { default: sharp } = await import("sharp");
  folder.write(
    "a.png",
    await sharp({ create: { width: 256, height: 256, channels: 3, background: "red" } }).png().toBuffer(),
  );
  folder.write("a.bin", new Uint8Array(Float32Array.of(...positions, ...uv).buffer));
  const model = folder.write(
    "a.gltf",
    JSON.stringify({
      asset: { version: "2.0" },
      nodes: [{ mesh: 0 }],
      meshes: [{ primitives: [{ attributes: { POSITION: 0, TEXCOORD_0: 1 }, material: 0 }] }],
      materials: [{
        pbrMetallicRoughness: { baseColorTexture: { index: 0 } },
        extensions: { KHR_materials_unlit: {} },
      }],
      textures: [{ source: 0 }],
      images: [{ uri: "a.png" }],
      accessors: [["VEC3", 0], ["VEC2", 36]].map(([type, byteOffset]) => ({
        bufferView: 0,
        componentType: 5126,
        count: 3,
        type,
        byteOffset,
      })),
      bufferViews: [{ buffer: 0, byteLength: 60 }],
      buffers: [{ uri: "a.bin", byteLength: 60 }],
    }),
  );
  const { code, stdout, stderr } = await runDeno([
    EAGER_COLLECTOR,
    fixture("cycles.ts"),
    model,
    folder.path("out.png"),
  ]);
  assert.equal(code, 0, stderr);
  const [warm, end] = JSON.parse(stdout);
  assert.equal(end.descriptors, warm.descriptors);
  assert.ok(end.threads <= warm.threads + 4, stdout);
  // One context that is not freed costs over a megabyte, and each cycle makes three.
  assert.ok(end.megabytes - warm.megabytes < 30, stdout);
});

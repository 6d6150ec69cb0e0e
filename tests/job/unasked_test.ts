// What a job does unasked, and that nothing given to it is dropped in silence.
import { Camera, loadPreset, render } from "../../mod.ts";
import { batch, QUICK, QUICK_FLAGS, triangle } from "../batch/support.ts";
import { coverage } from "../scene/support.ts";
import { GltfBuilder } from "../support/gltf.ts";
import {
  assert,
  assertFails,
  assertNear,
  backlot,
  pixel,
  plainScene,
  readPicture,
  renderTest,
  srgb,
  tempFolder,
  test,
} from "../support/mod.ts";

/** A triangle three times as long along +Z as along +X. */
const SPIRE =
  "solid\nfacet normal 0 0 0\nouter loop\nvertex 0 0 0\nvertex 1 0 0\nvertex 0 0 3\nendloop\nendfacet\nendsolid\n";
const EYE = { K: [[20, 0, 7.5], [0, 20, 7.5], [0, 0, 1]], R: [[1, 0, 0], [0, -1, 0], [0, 0, -1]], t: [0, 0, 3] };
const quietly = { onWarning() {} };

renderTest("an STL stands upright, unless the job speaks of coordinates", async (renderer) => {
  using folder = tempFolder();
  const input = folder.write("spire.stl", SPIRE);
  const output = folder.path("a.png");
  const height = async (job) => {
    await render({ input, output, ...QUICK, orthographic: true, ...job }, quietly);
    const { top, bottom } = coverage(await readPicture(output));
    return bottom - top + 1;
  };
  assert.ok(await height({ azimuth: 0, elevation: 0 }) > 10);
  for (const job of [{ up: "y" }, { metadata: true }, { target: [0, 0, 0] }]) {
    assert.ok(await height({ azimuth: 0, elevation: 0, ...job }) < 2, JSON.stringify(job));
  }
  const model = await renderer.load(input);
  assert.deepEqual([model.up, model.bounds().size], ["z", [1, 0, 3]]);
});

test("an empty view is in the results, and `doubleSided` fills it", async () => {
  using folder = tempFolder();
  const model = new GltfBuilder();
  model.quad();
  const job = { input: folder.write("a.glb", model.glb()), output: folder.path("a.png"), azimuth: 180 };
  const [empty] = await batch(job, quietly);
  assert.match(empty.warnings.join(), /the picture is empty.*`doubleSided`/);
  assert.equal(coverage(await readPicture(job.output)).right, -1);
  assert.deepEqual((await batch({ ...job, doubleSided: true }))[0].warnings, []);
  assert.ok(coverage(await readPicture(job.output)).right > 8);
  const [turned] = await batch(
    { ...job, output: folder.path("{frame}.png"), azimuth: 10, turntable: true, frames: 4 },
    quietly,
  );
  assert.match(turned.warnings.join(), /2 of 4 frames, from frame 1 on, are empty/);

  const away = { ...job, azimuth: undefined, eye: [0, 1, 3], target: [0, -5, 6] };
  assert.match((await batch(away, quietly))[0].warnings.join(), /is empty/);
  assert.deepEqual((await batch({ ...away, stage: "backdrop" }))[0].warnings, []);
});

test("`lights` scales or ignores a file's lights", async () => {
  using folder = tempFolder();
  const model = new GltfBuilder();
  model.quad({
    pbrMetallicRoughness: { metallicFactor: 0 },
    extensions: { KHR_materials_specular: { specularFactor: 0 } },
  });
  model.light({ type: "directional", intensity: Math.PI / 2 });
  const job = { input: folder.write("a.glb", model.glb()), output: folder.path("a.png"), tonemap: "none" };
  for (const [lights, level] of [[undefined, 0.5], [0.2, 0.1], [0, 0]]) {
    await batch({ ...job, lights });
    assertNear(pixel(await readPicture(job.output)), [srgb(level)], 1.5);
  }
});

test("a camera's size is honoured, and distortion under another name is refused", async () => {
  using folder = tempFolder();
  const job = {
    input: folder.write("a.obj", triangle()),
    output: folder.path("a.png"),
    size: undefined,
    metadata: false,
  };
  await batch({ ...job, cameras: [{ ...EYE, width: 24, height: 12, dist: [0, 0, 0, 0, 0] }] });
  const { width, height } = await readPicture(job.output);
  assert.deepEqual([width, height], [24, 12]);
  await assertFails(
    batch({ ...job, cameras: [{ ...EYE, distCoeffs: [0.1, 0, 0, 0, 0] }] }),
    "INVALID_ARGUMENT",
    /dist/,
  );
  await assertFails(() => Camera.fromOpenCV({ ...EYE, distCoeffs: [0.1] }), "INVALID_ARGUMENT", /dist/);
});

test("a flag that would be lost is honoured or warned of", async () => {
  using folder = tempFolder();
  const run = (...args) =>
    backlot(["render", folder.write("a.obj", triangle()), ...QUICK_FLAGS, ...args], { cwd: folder.path() });
  await run("-o", "a.png", "-o", "b.png", "--size", "8");
  await run("-o", "c{size}.png", "--size", "8");
  assert.deepEqual(folder.list(), ["a.obj", "a.png", "b.png", "c16.png", "c8.png"]);
  const { code, stderr } = await run("-o", "a.png", "--normal-space", "camera", "--fov", "20", "--fov", "40");
  assert.equal(code, 0);
  assert.match(stderr, /--fov is given twice[^]*--normal-space has no effect without --pass/);
});

renderTest("one frame takes no run's options, but does take a signal", async (renderer) => {
  const draw = (options) => renderer.render(plainScene(), new Camera(), options);
  for (const name of ["count", "update"]) {
    await assertFails(() => draw({ [name]: 2 }), "INVALID_ARGUMENT", new RegExp(name));
  }
  await assert.rejects(async () => await draw({ signal: AbortSignal.abort() }), { name: "AbortError" });
});

test("a preset's null for a number is named, and gives the default", async () => {
  using folder = tempFolder();
  const material = folder.write(
    "a.json",
    JSON.stringify({ shader: "Standard", properties: { _Smoothness: null, _MainTex: null } }),
  );
  assert.equal((await loadPreset(material, quietly)).getFloat("_Smoothness"), 0.5);
  const [{ warnings }] = await batch({
    input: folder.write("a.obj", triangle()),
    output: folder.path("a.png"),
    material,
  }, quietly);
  assert.match(warnings.join("\n"), /^preset .*"_Smoothness" is null, so it has its default$/);
});

test("the models of a batch get views of their own, whichever others are in it", async () => {
  using folder = tempFolder();
  for (const name of ["all/a", "all/b", "one/b"]) folder.write(`${name}.obj`, triangle());
  for (const name of ["all", "one"]) {
    await batch({ input: folder.path(name), output: folder.path(`${name}-out/{name}{frame}.png`), views: 2 });
  }
  const viewsOf = (path) =>
    JSON.parse(Deno.readTextFileSync(folder.path(`${path}.frames.json`))).frames.map(({ R }) => R);
  assert.notDeepEqual(viewsOf("all-out/a"), viewsOf("all-out/b"));
  assert.deepEqual(viewsOf("one-out/b"), viewsOf("all-out/b"));
});

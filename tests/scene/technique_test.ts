// The seams below a frame: outputs, the material apart from its lighting, and other ways of drawing.
import { Camera, createRenderer, Instances, Material, Mesh, Node, sphere, Standard } from "../../mod.ts";
import {
  assert,
  assertFails,
  assertNear,
  assertSamePicture,
  evenLight,
  frontCamera,
  pixel,
  readPicture,
  renderTest,
  srgb,
  tempFolder,
  test,
} from "../support/mod.ts";
import { plainShader, sceneOf, solid, surfaceShader, unlit, wall } from "./support.ts";
import techniques from "./technique_plugin.ts";

const options = { plugins: [techniques()] };
const PASSES = ["paint", "glow", "metal", "rough", "place", "local", "face", "doubled", "depth", "normal", "id"];
const at = (frame, pass) => pixel(frame, 48, 16, pass);

renderTest("a plugin's outputs show a surface's material, whatever lights it", async (renderer) => {
  const head = "#include <standard>";
  const own = surfaceShader(
    "s.color.rgb = vec3(0.5, 0.25, 0.125); Pbr m = defaultPbr(s); m.metallic = 0.75; m.roughness = 0.25; m.emission = vec3(2, 0, 1); shade(s, m);",
    { head },
  );
  const standard = new Material(Standard, {
    _Color: [0.5, 0.25, 0.125],
    _Metallic: 0.75,
    _Smoothness: 0.75,
    _EmissionColor: [2, 0, 1],
  });
  const place = [33 / 64, 31 / 64, -1];
  for (const material of [standard, new Material(own)]) {
    const scene = sceneOf([wall(material, { position: [0, 0, -1] })], { environment: evenLight(3) });
    const frame = await renderer.render(scene, frontCamera(), { passes: PASSES });
    assertNear(PASSES.flatMap((pass) => at(frame, pass)), [
      ...[0.5, 0.25, 0.125, 1, 2, 0, 1, 1, 0.75, 0.25, ...place, 33 / 128, 31 / 128, 0, 0, 0, 1],
      ...[2, 6, 0, 0, 1, 1],
    ], 1e-4);
  }
  for (const material of [unlit([0.214, 0, 1]), new Material(plainShader("", "vec4(0.5, 0.0, 1.0, 1.0)"))]) {
    const frame = await renderer.render(sceneOf([wall(material, { position: [0, 0, -1] })]), frontCamera(), {
      passes: PASSES,
    });
    assertNear(["paint", "place", "local"].flatMap((pass) => at(frame, pass)), [
      0.214,
      0,
      1,
      1,
      ...place,
      33 / 128,
      31 / 128,
      0,
    ], 1e-3);
  }
}, options);

renderTest("each format takes an output by its kind", async (renderer) => {
  using folder = tempFolder();
  const scene = sceneOf([wall(new Material(Standard, { _Color: [0.5, 0.25, 0.125], _Metallic: 0.2 }))]);
  const save = (ending, passes) => renderer.save(folder.path(`{pass}.${ending}`), scene, frontCamera(), { passes });
  await save("png", ["paint", "metal", "doubled"]);
  assertNear(pixel(await readPicture(folder.path("paint.png"))), [0.5, 0.25, 0.125].map(srgb));
  assertNear(pixel(await readPicture(folder.path("metal.png"))), [51]);
  await save("npy", ["paint", "place"]);
  assertNear(new Float32Array(Deno.readFileSync(folder.path("paint.npy")).buffer, 128, 4), [0.5, 0.25, 0.125, 1], 1e-6);
  await assertFails(save("png", ["place"]), "INVALID_ARGUMENT", /no range.*\.npy/);
  await assertFails(save("jpg", ["metal"]), "INVALID_ARGUMENT", /cannot hold the metal pass/);
}, options);

renderTest("a technique, or a pass that only writes light, makes the picture", async (renderer) => {
  for (const look of [{ technique: "fill" }, { settings: { maker: true } }]) {
    const frame = await renderer.render(sceneOf([wall(unlit("red"))], look), frontCamera(), {
      passes: ["color", "depth"],
    });
    assertNear([...pixel(frame, 9, 60), ...pixel(frame, 9, 4)], [...[0.25, 0.5, 1].map(srgb), 255, 0, 0, 0, 255]);
    assertNear(at(frame, "depth"), [5], 1e-4);
  }
  await assertFails(
    () => renderer.render(sceneOf([], { technique: "fil" }), frontCamera()),
    "INVALID_ARGUMENT",
    /Did you mean "fill"/,
  );
}, options);

renderTest("tiles add up to the whole picture, glass too, and samples to an edge's true coverage", async (renderer) => {
  const glass = new Material(Standard, { _Transmission: 1, _Thickness: 0.5, _Smoothness: 1 });
  const nodes =
    () => [wall(unlit("red"), { scale: 0.7, position: [0.2, 0.1, -1] }), new Node({ mesh: sphere(), material: glass })];
  const camera = new Camera({ position: [0, 0, 3] });
  const draw = (look) =>
    renderer.render(sceneOf(nodes(), { environment: evenLight(), ...look }), camera, {
      antialias: false,
      passes: ["color", "light"],
    });
  assertSamePicture(await draw({ technique: "summed", settings: { tile: [24, 40] } }), await draw({}), 0.1);

  const scene = sceneOf([wall(unlit("white"), { position: [-1 + 0.3 / 32, 0, 0] })], {
    technique: "summed",
    settings: { samples: 64 },
  });
  const frame = await renderer.render(scene, frontCamera());
  assertNear([31, 32, 33].map((x) => pixel(frame, x, 9)[3]), [255, 0.3 * 255, 0], 6);
}, options);

renderTest("a technique reads posed geometry and materials", async (renderer) => {
  const mesh = new Mesh({
    positions: [0, 0, 0, 1, 0, 0, 0, 1, 0],
    normals: [0, 0, 1, 0, 0, 1, 0, 0, 1],
    uvs: [0, 0, 1, 0, 0.5, 1],
    targets: [{ positions: Float32Array.of(0, 0, 0, 0, 0, 0, 0, 2, 0) }],
  });
  const material = new Material(Standard, { _Color: [1, 0.5, 0], _BumpMap: solid(128, 128, 255) });
  const node = new Node({
    mesh,
    material,
    position: [0, 0, 7],
    instances: new Instances(2, (i) => ({ position: [i, 0, 0] })),
  });
  node.morphWeights = [0.5];
  let report;
  await renderer.render(sceneOf([node], { technique: "report" }), frontCamera(), {
    onWarning: (text) => report = JSON.parse(text),
  });
  assert.deepEqual(report.vertices.slice(36), [0, 2, 0, 0, 0, 1, 0, 0, 0, 0, 0.5, 1, 0, 0, 1, 1, 1, 1]);
  assert.deepEqual([report.indices, report.matrices.slice(28), report.values], [[0, 1, 2], [1, 0, 7, 1], [
    [1, 0.5, 0, 1],
    0.5,
    false,
  ]]);
}, options);

test("a default plugin can be left out", async () => {
  await using renderer = await createRenderer({ without: ["stl", "surface", "objects", "calibrated", "sensor"] });
  assert.deepEqual([renderer.formats.inputs.includes(".stl"), Object.keys(renderer.formats.passes)], [false, [
    "color",
    "light",
  ]]);
  await assertFails(createRenderer({ without: ["stll"] }), "INVALID_ARGUMENT", /Did you mean "stl"/);
}, { longAsGpu: true });

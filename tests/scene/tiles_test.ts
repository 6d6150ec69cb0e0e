import { box, Camera, groundShadow, Light, Material, Node, Scene, Shader, sphere, Standard, torus } from "../../mod.ts";
import { assert, assertFails, assertNear, EXAMPLE_MODEL, readPicture, renderTest, tempFolder } from "../support/mod.ts";
import { randomSplats, splatPly } from "../support/splats.ts";
import { cube } from "../formats/volume/support.ts";
import { plainShader, sceneOf, unlit, wall } from "./support.ts";

const SIZE = [150, 101];
const angled = () => new Camera({ position: [2, 1.6, 3], target: [0, 0, 0], fov: 35 });

async function assertSeamless(renderer, scene, camera, options = {}) {
  const [whole, tiled] = await Promise.all(
    [undefined, 48].map((tile) => renderer.render(scene, camera, { size: SIZE, tile, ...options })),
  );
  assert.ok(new Set(whole.color).size > 20);
  // A moved viewport rounds otherwise, which straight alpha magnifies at the odd edge pixel. A seam is a whole row.
  assertNear(tiled.color, whole.color, 2);
  assert.ok(whole.color.filter((value, at) => Math.abs(value - tiled.color[at]) > 1).length <= 4);
  return [whole, tiled];
}

renderTest("tiles are seamless through bloom, glass, shadows, occlusion, edges and the sky", async (renderer) => {
  const scene = new Scene();
  const add = (mesh, values, position) =>
    scene.add(new Node({ mesh, material: new Material(Standard, values), position }));
  add(sphere(), { _Transmission: 1, _Thickness: 0.8, _Smoothness: 0.8 }, [0.5, 0, 0.8]);
  add(box(), { _Color: "red" }, [-0.5, 0, -0.4]);
  add(torus(), { _EmissionColor: "orange", _EmissionStrength: 12 }, [0.7, -0.35, -0.6]);
  scene.add(groundShadow(scene.bounds()));
  scene.add(new Light("directional", { position: [1, 3, 1], target: [0, 0, 0], shadow: true }));
  scene.settings = { bloom: {}, edges: 2, occlusion: true };
  const passes = ["color", "depth", "normal", "id"];
  const [whole, tiled] = await assertSeamless(renderer, scene, angled(), { passes });
  assert.deepEqual(tiled.id, whole.id);
  assertNear(tiled.depth, whole.depth, 1e-3);
  assertNear(tiled.normal, whole.normal, 1e-2);
  const names = renderer.stats.lastFrame.passes;
  assert.ok(
    ["glow", "refraction", "beam shadows", "occlusion", "ink edges"].every((name) => names.includes(name)),
    names,
  );

  const region = { x: 40, y: 30, width: 61, height: 43 };
  const part = await renderer.render(scene, angled(), { size: SIZE, tile: 48, region, passes: ["id"] });
  assert.deepEqual(
    part.id,
    whole.id.filter((_, at) => at % 150 >= 40 && at % 150 < 101 && at >= 150 * 30 && at < 150 * 73),
  );
  await assertSeamless(renderer, Object.assign(scene, { background: "environment", settings: {} }), angled());
}, { longAsGpu: true });

renderTest("a shader in a tile sees its place in the whole picture", async (renderer) => {
  const place = "vec4(gl_FragCoord.xy / uResolution.xy, 0.0, 1.0)";
  const fragment = `#version 330
    #extension GL_ARB_shading_language_420pack : enable
    uniform vec3 uResolution; in vec2 vUv; out vec4 color;
    void main() { color = ${place} + vec4(0.0, 0.0, vUv.x * vUv.y, 0.0); }`;
  const background = new Material(new Shader({ fragment }));
  await assertSeamless(renderer, sceneOf([], { background }), angled());
  const plain = new Material(plainShader("uniform vec3 uResolution;", place));
  await assertSeamless(renderer, sceneOf([wall(plain)], { background: "gray" }), angled());

  // It is wider than any device draws at once.
  const { color } = await renderer.render(sceneOf([], { background }), angled(), {
    size: [40_000, 2],
    type: "float32",
  });
  assertNear(
    color.filter((_, at) => at % 4 === 0).subarray(0, 40_000),
    Array(40_000).keys().map((x) => (x + 0.5) / 40_000),
    1e-5,
  );
});

renderTest("a picture wider than the device has each thing at its own pixel, in its file too", async (renderer) => {
  using folder = tempFolder();
  const size = [40_000, 4];
  const columns = [0, 2047, 2048, 16_384, 33_333, 39_999];
  const scene = sceneOf(columns.map((x) => wall(unlit("white"), { position: [x - 19_999.5, 0, 0], scale: [1, 9, 1] })));
  const [path] = await renderer.save(folder.path("a.png"), scene, new Camera({ height: 4, position: [0, 0, 5] }), {
    size,
  });
  const { color } = await readPicture(path);
  assert.deepEqual([...Array(40_000).keys().filter((x) => color[4 * x + 3] > 0)], columns);
});

renderTest("volumes, splats and the path tracer are seamless too", async (renderer) => {
  const ball = () => new Node({ mesh: sphere(), material: new Material(Standard), position: [0.3, 0, 0.3] });
  const volume = await renderer.load({ name: "a.nii", bytes: cube((i, j, k) => 5 * (i + j + k)) });
  volume.scale = 80;
  await assertSeamless(renderer, sceneOf([volume, ball()], { background: "black" }), angled());
  const splats = await renderer.load({ name: "a.ply", bytes: splatPly(randomSplats(100, 1)) });
  await assertSeamless(renderer, sceneOf([splats, ball()], { background: "black" }), angled());
  const traced = new Scene({ technique: "path", settings: { path: { samples: 2 } } });
  traced.add(ball());
  await assertSeamless(renderer, traced, angled());
}, { long: true });

renderTest("a pass that says nothing of tiles gets the whole picture, or is named", async (renderer) => {
  const scene = sceneOf([await renderer.load(EXAMPLE_MODEL)]);
  await renderer.render(scene, Camera.framing(scene), { tile: 16 });
  await assertFails(
    renderer.render(scene, angled(), { size: [60_000, 1] }),
    "LIMIT_EXCEEDED",
    /the pass "whole" cannot/,
  );
  // A frame that fails in the middle leaves the next one its own slots.
  scene.settings.failAt = 32;
  await assertFails(renderer.render(scene, angled(), { tile: 16 }), "PLUGIN_FAILED", /a bad tile/);
  scene.settings.failAt = -1;
  await assertSeamless(renderer, scene, Camera.framing(scene));
}, { plugins: [{ url: import.meta.resolve("./tiles_plugin.ts"), options: {} }] });

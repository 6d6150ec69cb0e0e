import { Camera, Instances, Material, Node, quad, Scene, Standard, Unlit } from "../../../mod.ts";
import {
  assert,
  assertFails,
  assertNear,
  frontCamera,
  longTest,
  pixel,
  readPicture,
  renderTest,
  runDeno,
  srgb,
  tempFolder,
} from "../../support/mod.ts";
import { blob, dotSplat, randomSplats, splatPly } from "../../support/splats.ts";
import { assertDecibels, bruteForce } from "./reference.ts";

const SIZE = [75, 53];
const SPLATS = randomSplats(300, 3);
const RED = [1, 0, 0];
const GREEN = [0, 1, 0];
const BLUE = [0, 0, 1];

const load = (renderer, splats, options) => renderer.load({ name: "cloud.ply", bytes: splatPly(splats, options) });
const angled = (options) => new Camera({ position: [2, 1.5, 3], target: [0, 0, 0], fov: 40, ...options });
const wall = (color, options) =>
  new Node({ mesh: quad(), material: new Material(Unlit, { _Color: color }), ...options });

const idOf = ({ ids }, wanted) => ids.find(({ node }) => node === wanted).id;

/** With the default tone mapping, which must not touch splats. */
function sceneOf(nodes, options = {}) {
  const scene = new Scene({ environment: null, background: "black", ...options });
  for (const node of nodes) scene.add(node);
  return scene;
}

function assertMostlyNear(actual, expected, tolerance) {
  assert.ok(expected.filter(Boolean).length > expected.length / 10);
  const wrong = expected.filter((value, i) => !(Math.abs(actual[i] - value) <= tolerance)).length;
  assert.ok(wrong <= expected.length / 1000, `${wrong} pixels differ`);
}

renderTest("splats match the published equations in colour and depth, through any camera", async (renderer) => {
  const scene = sceneOf([await load(renderer, SPLATS)], { exposure: 3 });
  const { R, t } = angled().toOpenCV(SIZE);
  const cases = {
    perspective: [angled()],
    calibrated: [Camera.fromOpenCV({ K: [[90, 6, 20.3], [0, 60, 33.6], [0, 0, 1]], R, t })],
    orthographic: [angled({ fov: undefined, height: 2.5 }), { orthographic: true }],
    inside: [angled({ position: [0.2, 0.1, 0.3], fov: 90, near: 0.2 }), { near: 0.2 }],
    clipped: [angled({ near: 3.5, far: 4.4 }), { near: 3.5, far: 4.4 }],
  };
  for (const [name, [camera, options]] of Object.entries(cases)) {
    const frame = await renderer.render(scene, camera, { size: SIZE, passes: ["color", "depth"] });
    const expected = bruteForce(SPLATS, camera.toOpenCV(SIZE), SIZE, options);
    assertDecibels(frame, expected, 45, name);
    assertMostlyNear(frame.depth, expected.depth, 1e-4);
  }
});

renderTest("each degree of harmonics, antialiased splats and flat ones match the equations", async (renderer) => {
  const small = SPLATS.map((splat) => ({ ...splat, scale: splat.scale.map((value) => value / 4) }));
  const flat = SPLATS.map((splat) => ({ ...splat, scale: splat.scale.with(2, 0) }));
  for (
    const [splats, written, drawn] of [
      ...[0, 1, 2].map((degree) => [randomSplats(200, degree)]),
      [small, { comment: "SplatRenderMode: mip" }, { antialiased: true }],
      [flat, { scales: 2 }],
    ]
  ) {
    const frame = await renderer.render(sceneOf([await load(renderer, splats, written)]), angled(), { size: SIZE });
    assertDecibels(frame, bruteForce(splats, angled().toOpenCV(SIZE), SIZE, drawn), 45);
  }
});

renderTest(
  "a cloud that is turned and scaled looks as it would to a camera that was moved instead",
  async (renderer) => {
    const cloud = await load(renderer, SPLATS);
    const camera = angled();
    const expected = bruteForce(SPLATS, camera.toOpenCV(SIZE), SIZE);
    const holder = new Node({ position: [1e6, 20, -3], rotation: [0.5, 0.1, -0.7, 0.5], scale: [7, 7, 7] });
    holder.add(cloud);
    holder.add(camera);
    assertDecibels(await renderer.render(sceneOf([holder]), camera, { size: SIZE }), expected, 45);
  },
);

renderTest("clouds and instances mix splat by splat, each with its id, whatever was drawn before", async (renderer) => {
  const others = randomSplats(100, 0, 7);
  const clouds = [await load(renderer, SPLATS), await load(renderer, others)];
  const [first, second] = clouds.map((cloud) => [...cloud.walk()].find(({ parts }) => parts.length > 0));
  second.instances = new Instances(2, (i) => ({ position: [0.3 * i, 0, 0] }));
  const scene = sceneOf(clouds);
  const options = { size: SIZE, passes: ["color", "id"] };
  const frame = await renderer.render(scene, angled(), options);
  const moved = others.map((splat) => ({ ...splat, position: splat.position.with(0, splat.position[0] + 0.3) }));
  const all = [[SPLATS, idOf(frame, first)], [others, idOf(frame, second)], [moved, idOf(frame, second) + 1]]
    .flatMap(([splats, id]) => splats.map((splat) => ({ ...splat, id })));
  const expected = bruteForce(all, angled().toOpenCV(SIZE), SIZE);
  assertDecibels(frame, expected, 45);
  assertMostlyNear(frame.id, expected.id, 0);
  assert.equal(new Set(frame.id).size, 4);
  await renderer.render(scene, frontCamera());
  assert.deepEqual((await renderer.render(scene, angled(), options)).color, frame.color);
});

renderTest("a mesh within a cloud hides the splats behind it, and shows through those in front", async (renderer) => {
  const mesh = wall("blue", { scale: [9, 9, 9] });
  const camera = new Camera({ position: [0, 0, 4], fov: 40 });
  const scene = sceneOf([await load(renderer, SPLATS), mesh], { toneMapping: "none" });
  const frame = await renderer.render(scene, camera, { size: SIZE, passes: ["color", "depth", "id"] });
  const expected = bruteForce(SPLATS, camera.toOpenCV(SIZE), SIZE, { far: 4, background: BLUE });
  assertDecibels(frame, expected, 45);
  assertMostlyNear(frame.depth, expected.depth.map((depth) => depth || 4), 1e-4);
  assert.ok(frame.id.every((id, i) => (id === idOf(frame, mesh)) === (Math.abs(frame.depth[i] - 4) < 1e-5)));
});

renderTest("a mesh's edge is antialiased against the splats behind it, under those in front", async (renderer) => {
  const cloud = await load(renderer, [blob([0, 0, -1], 50, GREEN, 0.999), blob([0, 0, 1], 50, RED, 0.2)]);
  // Its right edge runs through the middle of column 32.
  const mesh = wall("blue", { position: [1 / 64 - 2, 0, 0], scale: [4, 4, 4] });
  const frame = await renderer.render(sceneOf([cloud, mesh], { toneMapping: "none" }), frontCamera(), {
    passes: ["color", "depth"],
  });
  assertNear(
    [30, 31, 32, 33, 34].flatMap((x) => pixel(frame, x).slice(0, 3)),
    [[51, 0, 204], [51, 0, 204], [51, 101, 102], [51, 202, 0], [51, 202, 0]].flat(),
    2,
  );
  assertNear([31, 33].flatMap((x) => pixel(frame, x, 32, "depth")), [5, 6], 1e-5);
});

renderTest("glass shows the splats behind it", async (renderer) => {
  const glass = new Node({ mesh: quad(), material: new Material(Standard, { _Transmission: 1, _Smoothness: 1 }) });
  const scene = sceneOf([await load(renderer, [blob([0, 0, -1], 50, GREEN, 0.999)]), glass], { toneMapping: "none" });
  assertNear(pixel(await renderer.render(scene, frontCamera())), [0, srgb(0.99 * 0.96), 0], 3);
});

renderTest("a splat has straight alpha, light and the normal of its flat side", async (renderer) => {
  const tilted = [Math.cos(Math.PI / 12), 0, Math.sin(Math.PI / 12), 0];
  const cloud = await load(renderer, [{
    ...blob([0, 0, 1], 1, [0.2, 0.4, 0.8], 0.6),
    scale: [50, 50, 0.01],
    rotation: tilted,
  }]);
  const scene = sceneOf([cloud], { background: "transparent" });
  assertNear(pixel(await renderer.render(scene, frontCamera())), [51, 102, 204, 153], 1.5);
  const frame = await renderer.render(scene, frontCamera(), {
    passes: ["light", "normal"],
    normalSpace: "world",
  });
  assertNear(pixel(frame, 32, 32, "light").slice(0, 3).map(srgb), [51, 102, 204], 1);
  assertNear(pixel(frame, 32, 32, "normal"), [0.5, 0, Math.sqrt(0.75)], 0.01);
});

renderTest("a bin with more splats than one loop can take shows the last of them", async (renderer) => {
  // The limit is llvmpipe's, so a GPU's way of sorting does not keep to it.
  if (renderer.device.software && Deno.env.has("BACKLOT_SOFTWARE_SHORTCUTS")) return;
  const haze = dotSplat([blob([-0.98, 0.98, 0], 0.001, RED, 0.5)]);
  const last = dotSplat([blob([0, 0, -1], 50, GREEN)]);
  const bytes = new Uint8Array(32 * 70_001).map((_, i) => (i < 32 ? last : haze)[i % 32]);
  const frame = await renderer.render(sceneOf([await renderer.load({ name: "deep.splat", bytes })]), frontCamera());
  assertNear(
    [pixel(frame, 0, 0), pixel(frame, 3, 3), pixel(frame)].flat(),
    [[255, 0, 0, 255], [0, 252, 0, 255], [0, 252, 0, 255]].flat(),
    2,
  );
});

longTest(
  "a GPU's sort gives the picture that the host's does, with ties, hidden splats and several batches",
  async () => {
    using folder = tempFolder();
    const veils = Array.from(
      { length: 2100 },
      (_, i) => blob([0, 0, -(i % 7)], 40, [i % 2, i % 3 / 2, i % 5 / 4], 0.02),
    );
    const specks = randomSplats(20_000, 0).map((splat) => ({
      ...splat,
      scale: splat.scale.map((value) => value / 8),
    }));
    const cloud = folder.write("cloud.ply", splatPly([...veils, ...specks]));
    const pictures = await Promise.all(["on", "off"].map(async (shortcuts) => {
      const path = folder.path(`${shortcuts}.png`);
      const script = `import { Camera, createRenderer, Scene } from ${
        JSON.stringify(import.meta.resolve("../../../mod.ts"))
      };
      await using renderer = await createRenderer({ size: [520, 500] });
      const scene = new Scene({ environment: null, background: "black" });
      scene.add(await renderer.load(${JSON.stringify(cloud)}));
      await renderer.save(${JSON.stringify(path)}, scene, new Camera({ position: [0, 0, 0.8], fov: 90 }));`;
      const env = { BACKLOT_SOFTWARE_SHORTCUTS: shortcuts };
      const { code, stderr } = await runDeno([folder.write(`${shortcuts}.ts`, script)], { env });
      assert.equal(code, 0, stderr);
      return (await readPicture(path)).color;
    }));
    assert.ok(new Set(pictures[0]).size > 100);
    assertNear(pictures[1], pictures[0], 1);
  },
);

renderTest("a cloud out of view draws nothing, and too many copies are refused", async (renderer) => {
  const cloud = await load(renderer, SPLATS);
  const scene = sceneOf([cloud]);
  const frame = await renderer.render(scene, new Camera({ position: [0, 0, -9] }));
  assert.ok(frame.color.every((value, i) => value === (i % 4 === 3 ? 255 : 0)));
  [...cloud.walk()].find(({ parts }) => parts.length > 0).instances = new Instances(20_000, () => ({}));
  await assertFails(renderer.render(scene, frontCamera()), "LIMIT_EXCEEDED", /20000 clouds/);
});

// The path tracer, against answers that can be worked out. Each new mix of features costs a compilation, so scenes share them.
import {
  box,
  Camera,
  Environment,
  euler,
  groundShadow,
  Instances,
  Light,
  Material,
  Mesh,
  Node,
  plane,
  quad,
  render,
  Shader,
  sphere,
  Standard,
  Texture,
  Unlit,
} from "../../../mod.ts";
import {
  assert,
  assertFails,
  assertNear,
  assertSamePicture,
  evenLight,
  EXAMPLE_MODEL,
  frontCamera,
  longTest,
  pixel,
  plainScene,
  readPicture,
  renderTest,
  tempFolder,
} from "../../support/mod.ts";

const traced = (path, options = {}) =>
  plainScene({ technique: "path", settings: { path: { denoise: false, ...path } }, ...options });
const standard = (values) => new Material(Standard, values);
const matte = (level = 1, values = {}) => standard({ _Color: [level, level, level], _Specular: 0, ...values });
const glass = (values) => standard({ _Transmission: 1, _Smoothness: 1, _Thickness: 1, ...values });
const ball = (material, options = {}) => new Node({ mesh: sphere({ radius: 1, segments: 64 }), material, ...options });
const card = (material, options = {}) => new Node({ mesh: quad(), material, ...options });
const slab = (material, depth, options = {}) => new Node({ mesh: box(), material, scale: [40, 40, depth], ...options });
const lightOf = (renderer, scene, camera = frontCamera(), size = [8, 8]) =>
  renderer.render(scene, camera, { size, passes: ["light"] });
const narrow = (height, x = 0) => new Camera({ height, position: [x, 0, 50] });

/** The mean of premultiplied light, and of alpha. */
function meanOf({ light }) {
  const sum = [0, 0, 0, 0];
  light.forEach((value, at) => sum[at & 3] += 4 * value * (at % 4 < 3 ? light[at | 3] : 1) / light.length);
  return sum;
}

renderTest("no lobe loses or gains light in a white furnace", async (renderer) => {
  const lobes = {
    "matte": { _Specular: 0 },
    "plastic": {},
    "polished plastic": { _Smoothness: 1 },
    "mirror": { _Metallic: 1, _Smoothness: 1 },
    "satin metal": { _Metallic: 1 },
    "rough metal": { _Metallic: 1, _Smoothness: 0 },
    "brushed metal": { _Metallic: 1, _Smoothness: 0.6, _Anisotropy: 0.7 },
    "clearcoat": { _Clearcoat: 1, _ClearcoatRoughness: 0.4 },
    "sheen": { _SheenColor: [1, 1, 1], _SheenRoughness: 0.5 },
    "iridescent metal": { _Metallic: 1, _Iridescence: 1 },
    "leaf": { _DiffuseTransmission: 0.4 },
    "sheet": { _Transmission: 1, _Smoothness: 1 },
    "frosted sheet": { _Transmission: 1 },
    "glass": { _Transmission: 1, _Thickness: 1, _Smoothness: 1 },
    "frosted glass": { _Transmission: 1, _Thickness: 1 },
    "prism": { _Transmission: 1, _Thickness: 1, _Smoothness: 1, _Dispersion: 2 },
  };
  const scene = traced({ samples: 64 }, { environment: evenLight(), background: "environment" });
  Object.values(lobes).forEach((values, index) => scene.add(ball(standard(values), { position: [100 * index, 0, 0] })));
  for (const [index, name] of Object.keys(lobes).entries()) {
    assertNear(meanOf(await lightOf(renderer, scene, narrow(1.6, 100 * index))), [1, 1, 1, 1], 0.025, name);
  }
});

renderTest("a sphere under a known light has the brightness of Lambert's law", async (renderer) => {
  const scene = traced({ samples: 256 });
  scene.add(ball(matte(0.5)));
  const sun = scene.add(new Light("directional", { intensity: Math.PI }));
  for (const x of [0, 0.6]) {
    assertNear(meanOf(await lightOf(renderer, scene, narrow(0.02, x)))[0], 0.5 * Math.sqrt(1 - x * x), 0.004);
  }
  sun.remove();
  const bulb = scene.add(new Light("point", { intensity: Math.PI, position: [0, 0, 3] }));
  assertNear(meanOf(await lightOf(renderer, scene, narrow(0.02)))[0], 0.5 / 4, 0.002);
  bulb.remove();
  // A glowing ball gives its radiance times the square of the sine that it spans.
  const lamp = scene.add(ball(matte(0, { _EmissionColor: [1, 1, 1], _EmissionStrength: 8 }), { position: [0, 0, 3] }));
  const between = new Camera({ height: 0.02, position: [0, 0, 1.5] });
  for (const castShadow of [true, false]) {
    lamp.castShadow = castShadow;
    // With no shadow, its far side shines through it too.
    assertNear(meanOf(await lightOf(renderer, scene, between))[0], (castShadow ? 1 : 2) * 0.5 * 8 / 4, 0.03);
  }
});

renderTest(
  "a slab shifts a ray by Snell's law and dims it by Beer's, and a drink within it by its own",
  async (renderer) => {
    const scene = traced({ samples: 256 });
    const wall = scene.add(card(new Material(Unlit), { position: [0, 0, -30], scale: 40 }));
    const tinted = glass({ _AttenuationColor: [0.8, 0.5, 0.2], _AttenuationDistance: 2 });
    const pane = scene.add(slab(tinted, 1));
    const through = (reflected, passed) => (1 - reflected) ** 2 * passed / (1 - (reflected * passed) ** 2);
    assertNear(meanOf(await lightOf(renderer, scene)), [0.8, 0.5, 0.2].map((c) => through(0.04, Math.sqrt(c))), 0.005);

    pane.material = glass();
    const drink = scene.add(
      slab(glass({ _AttenuationColor: [1, 0.5, 0.25], _AttenuationDistance: 0.5 }), 0.5, { scale: [30, 30, 0.5] }),
    );
    // With the glass's own index it has no surface to reflect.
    assertNear(meanOf(await lightOf(renderer, scene)), [1, 0.5, 0.25].map((c) => through(0.04, c)), 0.005);
    drink.remove();

    // The wall's edge is at x = 0, and is seen through the slab at 45°.
    pane.material = glass({ _Specular: 0 });
    pane.rotation = euler(0, 45, 0);
    wall.position = [20, 0, -30];
    const inside = Math.asin(Math.SQRT1_2 / 1.5);
    const shift = Math.sin(Math.PI / 4 - inside) / Math.cos(inside);
    assertNear(meanOf(await lightOf(renderer, scene, narrow(2)))[0], (1 - shift) / 2, 0.003);
  },
);

renderTest("clear glass lets a transparent background through, and the ground catches a shadow", async (renderer) => {
  const scene = traced({ samples: 256 }, { environment: evenLight() });
  const pane = scene.add(slab(glass(), 1));
  assertNear(meanOf(await lightOf(renderer, scene)), Array(4).fill(0.08 / 1.04), 0.004);
  pane.remove();
  // A ball hides the square of its sine from the point beneath it.
  scene.add(ball(glass({ _Color: [0, 0, 0] }), { position: [0, 2, 0] }));
  const ground = scene.add(groundShadow(scene, { opacity: 1 }));
  ground.position = [0, 0, 0];
  const low = new Camera({ height: 0.02, position: [0, 1, 5], target: [0, 0, 0] });
  assertNear(meanOf(await lightOf(renderer, scene, low)), [0, 0, 0, 0.25], 0.01);
}, { long: true });

renderTest("it agrees with the rasteriser on a convex object, and on the data passes", async (renderer) => {
  const data = Uint8Array.from({ length: 4 * 16 }, (_, at) => at % 4 === 3 ? 255 : 120 + at * 53 % 130);
  const material = standard({ _MainTex: Texture.fromPixels({ width: 4, height: 4, data }), _Smoothness: 0.4 });
  const scene = traced({ denoise: true }, {
    environment: new Environment(undefined, { rotation: 70 }),
    background: "gray",
  });
  scene.add(ball(material, { scale: [1, 0.8, -1] }));
  const camera = new Camera({ position: [1, 2, 3], target: [0.2, 0, 0], fov: 40 });
  const draw = () => renderer.render(scene, camera, { size: [48, 32], passes: ["color", "depth"] });
  const first = await draw();
  const again = await draw();
  scene.technique = "raster";
  const rasterised = await draw();
  assertSamePicture(first, rasterised, 1);
  assert.deepEqual(first.depth, rasterised.depth);
  assert.deepEqual(first.color, again.color);
}, { long: true });

renderTest("blending, cut-outs, instances, a lens and a shutter cover what they should", async (renderer) => {
  const scene = traced({ samples: 68 });
  const sheet = scene.add(card(new Material(Unlit, { mode: "Fade", _Color: [1, 0, 0, 0.25] }), { scale: 4 }));
  assertNear(meanOf(await lightOf(renderer, scene)), [0.25, 0, 0, 0.25], 0.005);
  sheet.material = new Material(Unlit, { mode: "Cutout", _Color: [1, 0, 0, 0.25] });
  assertNear(meanOf(await lightOf(renderer, scene)), [0, 0, 0, 0], 0);

  sheet.material = new Material(Unlit, { mode: "Cutout" });
  // Its edge sweeps the picture while the shutter is open, and at the frame's own time is in the middle.
  const update = ({ frame }) => sheet.position = [2 + 2 * frame, 0, 0];
  const options = { size: [8, 8], passes: ["light", "id"], count: 1, shutter: 1, update };
  const [blurred] = await Array.fromAsync(renderer.frames(scene, frontCamera(), options));
  assertNear([1, 3, 6].map((x) => pixel(blurred, x, 4, "light")[3]), [1.5 / 8, 3.5 / 8, 6.5 / 8], 0.03);
  assert.deepEqual([3, 4].map((x) => pixel(blurred, x, 4, "id")[0] > 0), [false, true]);

  // Twice as far as the focus, a point spreads over a disc as wide as the lens. Half its radius from the edge, 19.6% is past it.
  const focal = 0.012 / Math.tan(Math.PI / 360);
  const radius = focal / (2 * 10);
  scene.settings.path = { samples: 256, denoise: false, fStop: 10, focus: 2.5 };
  sheet.position = [2 + radius / 2, 0, 0];
  const lens = new Camera({ position: [0, 0, 5], fov: 1 });
  assertNear(pixel(await lightOf(renderer, scene, lens, [15, 15]), 7, 7, "light")[3], 0.1955, 0.015);

  scene.settings.path = { samples: 16, denoise: false };
  Object.assign(sheet, { position: [0, 0, 0], scale: 1 });
  sheet.instances = new Instances(2, (i) => ({ position: [i - 0.5, 0.5 - i, 0], color: i ? "blue" : "red" }));
  assertNear(meanOf(await lightOf(renderer, scene)), [0.25, 0, 0.25, 0.5], 0.005);
});

renderTest("a lamp's light is bent by a solid, and not lost", async (renderer) => {
  const scene = traced({ samples: 1024 });
  scene.add(new Light("directional", { intensity: 1, rotation: euler(-90, 0, 0) }));
  scene.add(new Node({ mesh: plane(), material: matte(0.5), scale: 40 }));
  scene.add(ball(glass({ _Ior: 1.5 }), { position: [0, 1.5, 0] }));
  const at = async (x) => {
    const camera = new Camera({ height: 0.02, position: [x, 1, 20], target: [x, 0, 0] });
    return meanOf(await lightOf(renderer, scene, camera))[0] / (0.5 / Math.PI);
  };
  const [focus, rim, open] = [await at(0), await at(0.8), await at(5)];
  assertNear(open, 1, 0.05);
  assert.ok(focus > 3 && rim < 0.7, `${focus} and ${rim}`);
});

renderTest(
  "the denoiser comes nearer to the truth, keeps what is exact, and gives the same bytes again",
  async (renderer) => {
    const scene = traced({ samples: 512 }, { environment: new Environment("dramatic"), background: "black" });
    scene.add(ball(matte(0.8), { position: [0, 1, 0] }));
    scene.add(new Node({ mesh: plane(), material: matte(0.8), scale: 4 }));
    const camera = new Camera({ position: [0, 4, 9], target: [0, 0.6, 0] });
    const truth = await renderer.render(scene, camera);
    const errorOf = ({ color }) => color.reduce((sum, value, at) => sum + (value - truth.color[at]) ** 2, 0);
    scene.settings.path = { samples: 8, denoise: false };
    const noisy = await renderer.render(scene, camera);
    scene.settings.path = { samples: 8 };
    const clean = await renderer.render(scene, camera);
    assert.ok(errorOf(clean) < 0.4 * errorOf(noisy), `${errorOf(clean)} against ${errorOf(noisy)}`);
    assert.deepEqual(pixel(clean, 0, 0), [0, 0, 0, 255]);
    assert.deepEqual((await renderer.render(scene, camera)).color, clean.color);
    // Each tile is denoised from a part of the picture.
    const [whole, tiled] = await Array.fromAsync([undefined, 256], (tile) => {
      return renderer.render(scene, new Camera({ height: 0.2, position: [0, 4, 9], target: [0, 0, 0.5] }), {
        size: [760, 12],
        tile,
      });
    });
    assert.deepEqual(tiled.color, whole.color);
  },
  { long: true },
);

renderTest("what it cannot trace is refused by name, and a long frame reports and stops", async (renderer) => {
  const scene = traced({ samples: 65536 }, { environment: evenLight() });
  const shader = new Shader({ name: "Stripes", surface: "void surface(inout Surface s) {}" });
  const node = scene.add(card(new Material(shader)));
  await assertFails(lightOf(renderer, scene), "INVALID_INPUT", /cannot trace the shader "Stripes"/);
  node.parts = [{ mesh: new Mesh({ topology: "points", positions: Float32Array.of(0, 0, 0) }), material: matte() }];
  await assertFails(lightOf(renderer, scene), "INVALID_INPUT", /points or lines/);

  node.parts = [{ mesh: plane(), material: matte() }];
  const stop = new AbortController();
  const parts = [];
  function onProgress(part) {
    parts.push(part);
    if (part > 0) stop.abort(new Error("enough"));
  }
  await assert.rejects(
    renderer.render(scene, frontCamera(), { size: [256, 256], signal: stop.signal, onProgress }),
    /enough/,
  );
  assert.ok(parts.at(-1) > 0 && parts.at(-1) < 1);
  scene.settings.path.samples = 0;
  await assertFails(lightOf(renderer, scene), "INVALID_ARGUMENT", /samples must be a whole number/);
  node.remove();
  scene.settings.path.samples = 1;
  assertNear(meanOf(await lightOf(renderer, scene)), [0, 0, 0, 0], 0);
});

longTest("a job's frame is the same whether or not others came before it", async () => {
  using folder = tempFolder();
  const job = {
    input: EXAMPLE_MODEL,
    engine: "path",
    samples: 17,
    shutter: 0.5,
    size: [16, 16],
    turntable: true,
    frames: 3,
  };
  await render({ ...job, output: folder.path("all{frame}.png") });
  await render({ ...job, output: folder.path("one{frame}.png"), range: [2, 2] });
  const [, second, third, alone] = await Promise.all(folder.list().map((name) => readPicture(folder.path(name))));
  assert.deepEqual(alone.color, third.color);
  assert.notDeepEqual(second.color, third.color);
});

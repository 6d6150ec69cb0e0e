// A product's picture: its ground, its background, its light and its camera, in both engines.
import { png } from "../support/gltf.ts";
import {
  assert,
  assertFails,
  assertNear,
  longTest,
  pixel,
  readPicture,
  srgb,
  tempFolder,
  test,
} from "../support/mod.ts";
import { run, scene } from "./support.ts";

const ENGINES = [{}, { engine: "path", samples: 16, denoise: false }];
const MATTE = { color: [0.8, 0.8, 0.8], specular: 0 };
const SLAB = scene([{ type: "box", width: 2, height: 0.5, material: MATTE }]);
const RED_CUBE = scene([{ type: "box", position: [0, 0.5, 0], material: { shader: "Unlit", color: "red" } }]);

const draw = async (input, fields) =>
  await readPicture((await run({ input, format: "png", size: 64, ...fields })).bytes);
const channel = ({ color }, index) => color.filter((_, at) => at % 4 === index);
const sumOf = (values) => values.reduce((sum, value) => sum + value, 0);

function borderOf(picture) {
  const along = Array.from({ length: picture.width }, (_, at) => at);
  const last = picture.width - 1;
  return along.flatMap((at) => [[at, 0], [at, last], [0, at], [last, at]].flatMap(([x, y]) => pixel(picture, x, y)));
}

/** The least and the greatest column that it covers. */
function spanOf(picture) {
  const columns = [...channel(picture, 3).entries()].flatMap(([at, alpha]) => alpha > 127 ? at % picture.width : []);
  return [Math.min(...columns), Math.max(...columns)];
}

longTest("a shadow ends within the frame, and has the strength and the spread that are asked for", async () => {
  for (const engine of ENGINES) {
    const job = { ...engine, shadow: true, occlusion: false, margin: 0.03 };
    assert.deepEqual(new Set(borderOf(await draw(SLAB, { ...job, background: "white" }))), new Set([255]));
    const bare = sumOf(channel(await draw(SLAB, { ...engine, margin: 0.25 }), 3));
    const shadowOf = async (more) => sumOf(channel(await draw(SLAB, { ...job, margin: 0.25, ...more }), 3)) - bare;
    const usual = await shadowOf({});
    assertNear(await shadowOf({ shadowStrength: 0.4 }) / usual, 0.5, 0.06);
    assert.ok(await shadowOf({ shadowSoftness: 0.3 }) < 0.75 * usual);
  }
});

test("a floor mirrors what stands on it, and fades with its height", async () => {
  // The cube's front stands on the middle row. A point of it at a height shows 10 pixels a unit below that.
  const camera = { eye: [0, 2, 20.5], target: [0, 0, 0.5], fov: 18.1, tonemap: "none", reflection: 0.5 };
  for (const engine of ENGINES) {
    const picture = await draw(RED_CUBE, { ...engine, ...camera });
    for (const row of [0, 2, 4, 8]) {
      const alpha = 255 * 0.5 * Math.max(0, 1 - (row + 0.5) / 10 / 0.6) ** 2;
      assertNear(pixel(picture, 32, 32 + row)[3], alpha, 5, `row ${row}`);
    }
    assertNear(pixel(picture, 32, 32), [255, 0, 0], 2);
    assertNear(pixel(await draw(RED_CUBE, { ...engine, ...camera, background: "blue" }), 32, 32), [107, 0, 148], 6);
  }
});

test("a photograph, a gradient and a brand's colour reach the picture exactly", async () => {
  const rows = Array.from({ length: 64 }, (_, y) => Array.from({ length: 128 }, (_, x) => [2 * x, 4 * y, 255]));
  const background = await png(rows);
  const logo = scene([{ type: "quad", material: { shader: "Unlit", color: "#ff6a00", toneMapped: false } }]);
  for (const engine of [...ENGINES, { supersample: 2 }]) {
    const job = { ...engine, exposure: 3, angle: "front", margin: 0.3 };
    const picture = await draw(logo, { ...job, background });
    assert.deepEqual([[0, 0], [63, 5], [10, 60], [32, 32]].map(([x, y]) => pixel(picture, x, y).slice(0, 3)), [
      rows[0][32],
      rows[5][95],
      rows[60][42],
      [255, 106, 0],
    ]);
    const ramp = await draw(logo, { ...job, background: "linear-gradient(to right, #000, rgb(128, 0, 0) 50%, #fff)" });
    assertNear([pixel(ramp, 15, 0), pixel(ramp, 47, 0)].flat(), [62, 0, 0, 255, 190, 124, 124, 255], 0.6);
  }
  await assertFails(draw(logo, { background: "linear-gradient(red)" }), "INVALID_ARGUMENT", /2 to 8 colours/);
});

test("a studio turns with the camera, and a panorama does when it is asked to", async () => {
  using folder = tempFolder();
  const input = scene([{ type: "sphere", material: MATTE }]);
  async function unevenness(fields) {
    await run({ input, output: folder.path("{frame}.png"), size: 32, overwrite: true, ...fields });
    const [front, back] = await Promise.all(["0000.png", "0001.png"].map((name) => readPicture(folder.path(name))));
    return Math.max(...channel(front, 0).map((red, at) => Math.abs(red - back.color[4 * at])));
  }
  const spin = { turntable: true, frames: 2 };
  const env = await png([[[255, 255, 255], [0, 0, 0]]]);
  assert.ok(await unevenness({ ...spin, env: "soft" }) <= 2);
  assert.ok(await unevenness({ ...spin, env: "soft", envFollow: false }) > 20);
  assert.ok(await unevenness({ ...spin, env }) > 20);
  assert.ok(await unevenness({ ...spin, env, envFollow: true }) <= 2);
  const [front, back] = await Array.fromAsync(["front", "back"], (angle) => draw(input, { angle }));
  assertNear(pixel(back), pixel(front), 1);
});

test("a panorama's ground lies under the model", async () => {
  // It is red within 45 degrees of straight down, and so within its height of the model.
  const env = await png(Array.from({ length: 64 }, (_, y) => [y < 48 ? [0, 0, 255] : [255, 0, 0]]));
  const job = { env, envGround: 2, shadow: false, tonemap: "none", eye: [0, 8, 0.001], target: [0, 0, 0], fov: 53.13 };
  for (const engine of [{}, { ...ENGINES[1], fStop: 22 }]) {
    const picture = await draw(RED_CUBE, { ...engine, ...job });
    assertNear([pixel(picture, 45, 32), pixel(picture, 51, 32)].flat(), [255, 0, 0, 255, 0, 0, 255, 255], 2);
  }
});

test("a lone angle fills the frame, a target frames a part, and a ready stage stands behind all of it", async () => {
  assertNear(spanOf(await draw(SLAB, { angle: "left", size: 100 })), [5, 94], 1);
  const pair = scene([{ type: "sphere", name: "small", radius: 0.1 }, { type: "box", position: [5, 0, 0] }]);
  assertNear(spanOf(await draw(pair, { target: "small", angle: "front", size: 100 })), [5, 94], 1);
  await assertFails(draw(pair, { target: "smal" }), "NOT_FOUND", /Did you mean "small"/);

  const staged = await draw(RED_CUBE, { stage: "plinth", stageColor: "lime", azimuth: 200, tonemap: "none" });
  assert.deepEqual(pixel(staged), [255, 0, 0, 255]);
  assert.ok(borderOf(staged).every((value, at) => at % 2 === 1 ? value > 80 : value < 80));
});

longTest("an area light has its luminance, its shape in a mirror, and a penumbra", async () => {
  const lamp = { type: "light", kind: "area", width: 2, height: 1, position: [0, 2, 0], rotation: [-90, 0, 0] };
  const floor = (material) => ({ type: "plane", width: 9, depth: 9, material });
  const above = { env: "none", tonemap: "none", orthographic: true, eye: [0, 8, 0.001], target: [0, 0, 0], fov: 28.07 };
  /** The view factor of a rectangle with a corner straight above. */
  function corner(x, y) {
    const half = (a, b) => a / Math.hypot(a, 2) * Math.atan(b / Math.hypot(a, 2));
    return (half(x, y) + half(y, x)) / (2 * Math.PI);
  }
  const white = floor({ specular: 0 });
  // From the middle of the floor, it hides all of the light on one side of x = 0.
  const blind = {
    type: "box",
    width: 1,
    height: 0.01,
    depth: 1,
    position: [-0.53, 1, 0],
    material: { color: "black", specular: 0 },
  };
  for (const engine of [{}, { ...ENGINES[1], samples: 256, bounces: 0 }]) {
    const job = { ...engine, ...above, size: 65 };
    const open = await draw(scene([{ ...lamp, intensity: 4 }, white]), job);
    assertNear(pixel(open)[0], srgb(4 * 4 * corner(1, 0.5)), 2);
    const shaded = await draw(scene([{ ...lamp, intensity: 4 }, white, blind]), job);
    assertNear(pixel(shaded)[0], srgb(4 * 2 * (corner(1, 0.5) + corner(0.06, 0.5))), 5);
    const mirror = await draw(scene([{ ...lamp, intensity: 0.5 }, floor({ metallic: 1, roughness: 0 })]), job);
    const reds = [[46, 38], [51, 32], [32, 43]].map(([x, y]) => pixel(mirror, x, y)[0]);
    assertNear(reds, [srgb(0.5), 0, 0], 4);
  }
});

test("the rasteriser supersamples, and blurs by depth and by motion as the tracer does", async () => {
  const card = (more) => scene([{ type: "quad", material: { shader: "Unlit" }, ...more }]);
  const job = { eye: [0, 0, 2], target: [0, 0, 0], fov: 53.13, size: 32, env: "none" };
  const alphasOf = (picture) => [...channel(picture, 3).subarray(32 * 16, 32 * 17)];
  // Its edge covers 0.4 of a pixel, which four samples cannot tell.
  assertNear(alphasOf(await draw(card({ width: 1.05 }), { ...job, supersample: 4 }))[7], 0.4 * 255, 10);

  const moving = card({ position: { keys: [[0, [-6, 0, 0]], [1, [6, 0, 0]]] } });
  for (const [input, blur] of [[card(), { fStop: 0.05, focus: 1 }], [moving, { shutter: 1, time: 0.5 }]]) {
    const engines = [{}, { ...ENGINES[1], samples: 272 }];
    const [drawn, traced] = await Array.fromAsync(engines, (engine) => draw(input, { ...job, ...blur, ...engine }));
    assert.ok(alphasOf(drawn).filter((alpha) => alpha > 10 && alpha < 245).length >= 8);
    assertNear(alphasOf(drawn), alphasOf(traced), 16);
  }
});

test("a highlight on a thin wire does not break into dashes", async () => {
  const wire = {
    type: "cylinder",
    radius: 0.02,
    height: 9,
    rotation: [0, 0, 84],
    material: { metallic: 1, roughness: 0.05 },
  };
  const sun = { type: "light", kind: "directional", position: [-0.1045, -0.9945, 2], target: [0, 0, 0], shadow: false };
  const picture = await draw(scene([wire, sun]), {
    env: "none",
    background: "black",
    orthographic: true,
    eye: [0, 0, 4],
    target: [0, 0, 0],
  });
  const columns = Array.from({ length: 64 }, (_, x) => sumOf(channel(picture, 0).filter((_, at) => at % 64 === x)));
  assert.ok(Math.min(...columns) > 20, `${columns}`);
});

test("a gradient takes CSS's corners, angles, circles and places", async () => {
  const speck = scene([{ type: "box", material: { opacity: 0 } }]);
  // Each gives the part of the way from black to white at pixel 15, 7 of 64 by 32.
  const [x, y] = [15.5, 7.5];
  const parts = {
    "linear-gradient(to top right": (x / 64 + 1 - y / 32) / 2,
    "linear-gradient(0.5turn": y / 32,
    "radial-gradient(at center": Math.hypot(x / 32 - 1, y / 16 - 1) / Math.SQRT2,
    "radial-gradient(circle at 25% bottom": Math.hypot(x - 16, y - 32) / Math.hypot(48, 32),
  };
  for (const [opening, part] of Object.entries(parts)) {
    const picture = await draw(speck, { size: [64, 32], background: `${opening}, black, white)` });
    assertNear(pixel(picture, 15, 7)[0], 255 * part, 1, opening);
  }
  await assertFails(draw(speck, { background: "radial-gradient(at 3px, red, blue)" }), "INVALID_ARGUMENT", /no way/);
});

test("a stage neither takes the focus nor hides the model from below, and a close-up's shadow has no border", async () => {
  const ring = scene([{ type: "box", scale: 0.02, material: { shader: "Unlit", color: "red" } }]);
  const job = { stage: "plinth", tonemap: "none", size: 32, angle: "front", margin: 0.25 };
  for (const engine of ENGINES) {
    assertNear(pixel(await draw(ring, { ...engine, ...job, fStop: 11 }), 11, 16), [255, 0, 0, 255], 2);
  }
  const below = await draw(ring, { ...job, angle: "bottom", stageColor: "lime" });
  assert.deepEqual([pixel(below), pixel(below, 0, 0)], [[255, 0, 0, 255], [0, 255, 0, 255]]);
  await assertFails(draw(ring, { stage: "plint" }), "INVALID_ARGUMENT", /Did you mean "plinth"/);

  const table = scene([
    { type: "box", width: 4, height: 0.1, depth: 4, position: [0, 1, 0] },
    { type: "box", name: "foot", scale: 0.1 },
  ]);
  const close = await draw(table, { target: "foot", shadow: true, background: "white" });
  assert.ok(pixel(close, 0, 63)[0] < 200);
});

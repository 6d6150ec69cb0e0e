import {
  box,
  Camera,
  Environment,
  euler,
  groundShadow,
  Mesh,
  Node,
  plane,
  render,
  sphere,
  Texture,
} from "../../mod.ts";
import {
  assert,
  assertFails,
  assertNear,
  evenLight,
  frontCamera,
  longTest,
  pixel,
  readPicture,
  renderTest,
  tempFolder,
} from "../support/mod.ts";
import { matte, sceneOf, solid, unlit } from "./support.ts";

const HEIGHT = 0.5;
const floor = (options) => new Node({ mesh: plane(), material: matte(options), scale: 2 });
const roof = (material, options = {}) => new Node({ mesh: plane(), material, position: [0, HEIGHT, 0], ...options });
const black = (options = {}) => matte({ _Color: [0, 0, 0, 1], doubleSided: true, ...options });
/** Looks down from under the roof, at the floor. */
const under = (height = 2) => new Camera({ height, position: [0, 0.01, 0], rotation: euler(-90, 0, 0) });
const shadowed = (nodes, environment = evenLight()) => sceneOf(nodes, { environment, settings: { occlusion: true } });
const draw = (renderer, scene, camera = under()) => renderer.render(scene, camera, { passes: ["light"] });
const lightAt = (frame, x = 32, y = 32) => pixel(frame, x, y, "light").slice(0, 3);
const middle = async (renderer, ...nodes) => lightAt(await draw(renderer, shadowed(nodes)));

/** The part of an even sky that a unit square hides from the point below its middle. */
const SINE = 0.5 / Math.hypot(0.5, HEIGHT);
const HIDDEN = 4 / Math.PI * SINE * Math.atan(SINE);

/** A dim sky, with a sun 45 degrees up towards +X. */
function sunny() {
  const data = new Float32Array(256 * 128).fill(0.1);
  for (const at of [31 * 256 + 127, 31 * 256 + 128, 32 * 256 + 127, 32 * 256 + 128]) data[at] = 2000;
  return new Environment(Texture.fromPixels({ width: 256, height: 128, data }));
}

renderTest("a roof hides its view factor of the sky, and gives back its own colour", async (renderer) => {
  assertNear(await middle(renderer, floor(), roof(black())), [1 - HIDDEN], 0.03);
  // In a white furnace, what is hidden is replaced in full.
  const [red, green] = await middle(renderer, floor(), roof(black({ _Color: [1, 0, 0] })));
  assertNear([red, green], [1, 1 - HIDDEN], 0.03);

  const baked = (level) => floor({ _OcclusionMap: solid(255 * level, 0, 0) });
  assertNear(await middle(renderer, baked(0.8), roof(black())), [1 - HIDDEN], 0.03);
  assertNear(await middle(renderer, baked(0.2), roof(black())), [0.2], 0.01);
}, { longAsGpu: true });

renderTest("holes, glass and what casts no shadow hide nothing, and nor does a convex shape", async (renderer) => {
  const [open] = await middle(renderer, floor());
  assertNear([open], [1], 0.01);
  for (
    const harmless of [
      roof(black({ mode: "Cutout", _Color: [0, 0, 0, 0.2] })),
      roof(black(), { mesh: new Mesh({ ...plane().data, outline: new Float32Array(3) }) }),
      roof(matte({ _Transmission: 1 })),
      roof(black(), { castShadow: false }),
    ]
  ) assertNear(await middle(renderer, floor(), harmless), [open], 1e-3);
  assertNear(await middle(renderer, floor(), roof(black({ mode: "Cutout" }))), [1 - HIDDEN], 0.03);

  const scene = shadowed([new Node({ mesh: sphere(), material: matte({ doubleSided: true }) })]);
  const ball = await draw(renderer, scene, frontCamera());
  for (let x = 19; x < 45; x++) assertNear(lightAt(ball, x, 28), [1], 0.02);
}, { longAsGpu: true });

renderTest("a normal that leans far from its face does not find the dark within", async (renderer) => {
  const normals = Float32Array.from({ length: 12 }, (_, at) => [0.99, 0.14, 0][at % 3]);
  const lid = new Node({ mesh: new Mesh({ ...plane().data, normals }), material: matte() });
  lid.position = [0, 0.501, 0];
  const rib = new Node({ mesh: box(), material: black(), scale: [0.1, 0.99, 0.9] });
  const scene = shadowed([new Node({ mesh: box(), material: black() }), rib, lid]);
  const frame = await draw(renderer, scene, new Camera({ height: 1, position: [0, 2, 0], rotation: euler(-90, 0, 0) }));
  for (let x = 8; x < 56; x++) assert.ok(lightAt(frame, x)[0] > 0.9, `${x}: ${lightAt(frame, x)}`);
}, { longAsGpu: true });

renderTest("a sun casts a sharp shadow, on a floor and on the ground", async (renderer) => {
  const frame = await draw(renderer, shadowed([floor(), roof(black())], sunny()));
  // The roof's shadow runs from x = -1 to 0.
  const [shade] = lightAt(frame, 30);
  const [lit] = lightAt(frame, 33);
  assertNear([shade], [0.1 * (1 - HIDDEN)], 0.015);
  assertNear([lit - shade], [4 * 2000 * (Math.PI / 128) ** 2 / 2 / Math.PI], 0.08);

  const ground = groundShadow(floor(), { opacity: 1 });
  const caught = await renderer.render(shadowed([ground, roof(black())], sunny()), under());
  assert.ok(pixel(caught, 30, 32)[3] > 220 && pixel(caught, 33, 32)[3] < 100);
}, { longAsGpu: true });

renderTest("occlusion is worked out once for any camera, and again when something moves", async (renderer) => {
  const cover = roof(black());
  const scene = shadowed([floor(), cover]);
  const first = await draw(renderer, scene);
  await draw(renderer, scene, frontCamera());
  assert.deepEqual((await draw(renderer, scene)).light, first.light);
  assert.equal(renderer.stats.lastFrame.draws, 1);
  cover.position = [0, 0.25, 0];
  assert.ok(lightAt(await draw(renderer, scene))[0] < 0.25);
  cover.position = [0, HEIGHT, 0];
  assert.deepEqual((await draw(renderer, scene)).light, first.light);
  scene.settings.occlusion = "yes";
  await assertFails(() => draw(renderer, scene), "INVALID_ARGUMENT", /true or false/);
}, { longAsGpu: true });

/** The red light of each pixel in a part of a frame. */
function lightsIn(frame, [left, right] = [0, frame.width], [top, bottom] = [0, frame.height]) {
  const lights = [];
  for (let y = top; y < bottom; y++) {
    for (let x = left; x < right; x++) lights.push(lightAt(frame, x, y)[0]);
  }
  return lights;
}

const meanOf = (values) => values.reduce((sum, value) => sum + value) / values.length;

/** Balls and plates that run through each other, and fill the middle of `frontCamera`'s view. */
function heap(material) {
  let seed = 1;
  const random = () => (seed = seed * 16807 % 2147483647) / 2147483647;
  const meshes = [sphere(), box()];
  return Array.from({ length: 120 }, (_, i) =>
    new Node({
      mesh: meshes[i % 2],
      material,
      position: [random() - 0.5, random() - 0.5, 0.6 * random() - 0.3],
      rotation: euler(360 * random(), 360 * random(), 0),
      scale: i % 2 ? [0.3, 0.2, 0.03] : 0.2,
    }));
}

/** A room from -1 to 1 whose walls run on past its corners, with a window in the wall at +X if asked. */
function room(hasWindow) {
  const material = matte({ _Color: [0.7, 0.7, 0.7, 1] });
  const slab = (position, scale) => new Node({ mesh: box(), material, position, scale });
  const walls = [-1, 1].flatMap((side) => [
    slab([0, side * 1.01, 0], [2.6, 0.02, 2.6]),
    slab([0, 0, side * 1.01], [2.6, 2.6, 0.02]),
    slab([1.01, side * 0.8, 0], [0.02, 1, 2.6]),
    slab([1.01, 0, side * 0.8], [0.02, 0.6, 1]),
  ]);
  walls.push(slab([-1.01, 0, 0], [0.02, 2.6, 2.6]));
  if (!hasWindow) walls.push(slab([1.01, 0, 0], [0.02, 0.6, 0.6]));
  return walls;
}

renderTest("a heap keeps its light, and a room's walls are smooth and tight", async (renderer) => {
  for (const doubleSided of [false, true]) {
    const material = matte({ doubleSided });
    const backing = new Node({ mesh: box(), material, position: [0, 0, -0.4], scale: [1, 1, 0.1] });
    const furnace = await draw(renderer, shadowed([backing, ...heap(material)]), frontCamera());
    const lights = lightsIn(furnace, [22, 42], [22, 42]);
    assertNear([meanOf(lights)], [1], 0.04);
    const dark = lights.filter((light) => light < 0.9).length;
    assert.ok(dark < 0.08 * lights.length, `${dark} pixels of a white heap are dark`);
  }

  // The wall at -Z fills the picture.
  const inside = new Camera({ height: 1.99 });
  const closed = lightsIn(await draw(renderer, shadowed(room(false), sunny()), inside));
  assert.ok(Math.max(...closed) < 0.002, `${Math.max(...closed)} leaks into a closed room`);

  const lit = await draw(renderer, shadowed(room(true), sunny()), inside);
  for (let y = 8; y < 56; y++) {
    for (let x = 8; x < 56; x++) {
      const around = meanOf(lightsIn(lit, [x - 3, x + 4], [y - 3, y + 4]));
      assertNear([lightAt(lit, x, y)[0] / around], [1], 0.07);
    }
  }
}, { longAsGpu: true });

renderTest("a turning environment is baked at a few rotations, and lights as a still one does", async (renderer) => {
  // A soft box, 45 degrees up.
  const data = Float32Array.from({ length: 64 * 32 }, (_, i) => Math.hypot(i % 64 - 20, (i >> 6) - 8) < 5 ? 10 : 0.1);
  const environment = new Environment(Texture.fromPixels({ width: 64, height: 32, data }));
  const scene = shadowed([floor(), roof(black({ _Color: [0.5, 0.5, 0.5, 1] }))], environment);
  async function lightsAt(rotation) {
    environment.rotation = rotation;
    return lightsIn(await draw(renderer, scene));
  }
  const difference = (one, other) => meanOf(one.map((value, i) => Math.abs(value - other[i]))) / meanOf(one);

  const still = await lightsAt(100);
  scene.settings.environmentTurns = true;
  const turning = await lightsAt(100);
  assert.ok(difference(still, turning) < 0.06, `they differ by ${difference(still, turning)}`);
  const before = await lightsAt(-0.01);
  assert.equal(renderer.stats.lastFrame.draws, 1);
  assert.ok(difference(still, before) > 0.2);
  assert.ok(difference(before, await lightsAt(0.01)) < 1e-3);
  assert.deepEqual(await lightsAt(100), turning);

  // The sun's shadow is drawn for the true rotation.
  scene.environment = sunny();
  scene.environment.rotation = 22.5;
  const turned = lightsIn(await draw(renderer, scene));
  scene.settings.environmentTurns = false;
  assert.ok(difference(turned, lightsIn(await draw(renderer, scene))) < 0.02);
}, { long: true });

renderTest("the ground's shadow is dark right up to a thin leg", async (renderer) => {
  const leg = new Node({ mesh: box(), material: unlit("red"), position: [0, 0.5, 0], scale: [0.04, 1, 0.04] });
  const scene = sceneOf([leg, groundShadow(floor(), { opacity: 1 })]);
  const camera = under(0.25);
  const frame = await renderer.render(scene, camera, { size: [1024, 16] });
  // A pixel is 1/64 wide, so the leg ends within the second one. Half the sky is hidden at its foot.
  const [near, far] = [513, 530].map((x) => pixel(frame, x, 8)[3] / 255);
  assert.ok(near > 0.3 && far < 0.05, `${near} and ${far}`);
});

longTest("clay shadows itself unless told not to, and other materials only when asked", async () => {
  using folder = tempFolder();
  const shape = "v -1 0 -1\nv 1 0 -1\nv 1 0 1\nv -1 0 1\nv -1 2 -1\nv 1 2 -1\nf 1 4 3 2\nf 1 2 6 5\n";
  Deno.writeTextFileSync(folder.path("clay.obj"), shape);
  Deno.writeTextFileSync(folder.path("red.obj"), `mtllib red.mtl\nusemtl red\n${shape}`);
  Deno.writeTextFileSync(folder.path("red.mtl"), "newmtl red\nKd 0.5 0 0\n");
  async function corner(name, job) {
    const view = { size: [16, 16], eye: [0, 3, 3], target: [0, 0, -0.8] };
    await render({ input: folder.path(name), output: folder.path("out.png"), ...view, ...job });
    return pixel(await readPicture(folder.path("out.png")))[0];
  }
  assert.ok(await corner("clay.obj") < await corner("clay.obj", { occlusion: false }) - 3);
  const R = [[1, 0, 0], [0, -1, 0], [0, 0, -1]];
  const K = [[60, 0, 7.5], [0, 60, 7.5], [0, 0, 1]];
  const given = { eye: undefined, target: undefined, cameras: [{ K, R, t: [0, 0.2, 2.5] }] };
  assert.notEqual(await corner("clay.obj", given), await corner("clay.obj", { ...given, occlusion: false }));
  const inside = { eye: [0, 0.9, 0.9] };
  assert.equal(await corner("clay.obj", inside), await corner("clay.obj", { ...inside, occlusion: false }));
  assert.ok(await corner("red.obj", { shadow: true }) < await corner("red.obj") - 3);
});

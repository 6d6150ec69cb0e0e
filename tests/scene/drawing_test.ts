import * as fc from "fast-check";
import {
  box,
  Camera,
  createRenderer,
  euler,
  Instances,
  Material,
  Mesh,
  Node,
  quad,
  sphere,
  Texture,
  Unlit,
} from "../../mod.ts";
import {
  assertQuadrants,
  BLUE,
  coverage,
  encodePicture,
  permutations,
  plainShader,
  quadrantPixels,
  RED,
  sceneOf,
  solid,
  surfaceShader,
  swatch,
  unlit,
  UPRIGHT,
  wall,
  WHITE,
} from "./support.ts";
import {
  assert,
  assertNear,
  assertSamePicture,
  eventually,
  frontCamera,
  pixel,
  plainScene,
  srgb,
  tempFolder,
  test,
} from "../support/mod.ts";

const renderer = await createRenderer({ size: [32, 32] });
const counted = (...names) => names.map((name) => renderer.stats.lastFrame[name]);

test("1,000 quads with 16 textures take one draw", async () => {
  const shade = (layer) => [16 * layer, 255 - 16 * layer, 100];
  const _MainTexArray = Array.from({ length: 16 }, (_, layer) => solid(...shade(layer)));
  const instances = new Instances(
    1000,
    (i) => ({ position: [i % 40 - 19.5, 12 - Math.floor(i / 40), 0], layer: i % 16 }),
  );
  const scene = sceneOf([new Node({ mesh: quad(), material: unlit("white", { _MainTexArray }), instances })]);
  const draw = () =>
    renderer.render(scene, new Camera({ height: 25, position: [0, 0, 5] }), { size: [40, 25], channels: "rgb" });
  assertNear((await draw()).color, Array.from({ length: 1000 }, (_, i) => shade(i % 16)).flat());
  assert.deepEqual(counted("draws", "instances"), [1, 1000]);

  instances.set(7, { color: "lime", layer: 2 });
  assertNear(pixel(await draw(), 7, 0), [0, 223, 0]);
});

test("nodes that share a mesh and a material are one draw, and those out of view are culled", async () => {
  const mesh = quad();
  const materials = [unlit("red"), unlit("blue")];
  const nodes = Array.from(
    { length: 20 },
    (_, i) => new Node({ mesh, material: materials[i % 2], position: [0.25 * i - 0.875, 0, 0], scale: 0.24 }),
  );
  const behind = new Node({ mesh, material: materials[0], position: [0, 0, 6] });
  const frame = await renderer.render(sceneOf([...nodes, behind]), frontCamera());
  for (let i = 0; i < 8; i++) assertNear(pixel(frame, 4 * i + 2), i % 2 ? BLUE : RED, 0);
  assert.deepEqual(counted("draws", "instances", "culled"), [2, 8, 13]);
});

test("what a shader moves into view is not culled, and a mirrored node keeps its front", async () => {
  const shader = surfaceShader("", { displace: "void displace(inout Vertex v) { v.position.x -= 2.0; }" });
  for (
    const node of [wall(new Material(shader), { position: [4, 0, 0] }), wall(unlit("white"), { scale: [-2, 2, 2] })]
  ) {
    assertNear(pixel(await renderer.render(sceneOf([node]), frontCamera())), WHITE, 0);
  }
});

test("the order of making and adding never changes a picture, even where depths tie", async () => {
  const looks = [
    (mode) => wall(unlit([1, 0, 0, 0.5], { mode })),
    (mode) => wall(unlit([0, 1, 0, 0.5], { mode })),
    (mode) => wall(unlit([1, 1, 1, 0.5], { mode, _MainTex: solid(...BLUE) })),
    (mode) => wall(unlit([1, 1, 1, 0.5], { mode, _MainTex: solid(90) })),
  ];
  const mesh = quad();
  const shared = { Opaque: unlit("white"), Fade: unlit([1, 1, 1, 0.5], { mode: "Fade" }) };
  const tinted = ["red", "lime", "blue"].map((color) => (mode) =>
    wall(shared[mode], { mesh, instances: new Instances(1, () => ({ color })) })
  );
  for (const makers of [looks, tinted]) {
    for (const mode of ["Opaque", "Fade"]) {
      const frames = await Promise.all(
        permutations(makers).map((order) => renderer.render(sceneOf(order.map((make) => make(mode))), frontCamera())),
      );
      for (const frame of frames) assertSamePicture(frame, frames[0]);
    }
  }
});

test("blended surfaces are drawn far to near", async () => {
  const layers = [[1, 0, 0], [0, 1, 0], [0, 0, 1]].map((color, z) =>
    wall(unlit([...color, 0.5], { mode: "Fade" }), { position: [0, 0, z] })
  );
  for (const order of permutations(layers)) {
    assertNear(pixel(await renderer.render(sceneOf(order, { background: "black" }), frontCamera())), [
      32,
      64,
      128,
      255,
    ]);
  }
});

test("a mesh and a texture may change for each of several frames in flight", async () => {
  const mesh = quad();
  const texture = solid(0);
  const { positions } = mesh.data;
  const scene = sceneOf([new Node({ mesh, material: unlit("white", { _MainTex: texture }) })]);
  const update = ({ frame }) => {
    mesh.update({ positions: positions.map((value) => value * (frame + 1) / 4) });
    texture.update({ width: frame + 1, height: 1, data: new Uint8Array(frame + 1).fill(30 * frame) });
  };
  const seen = [];
  for await (const frame of renderer.frames(scene, frontCamera(), { count: 8, update })) {
    seen.push(coverage(frame).left, pixel(frame)[0]);
  }
  assertNear(seen, Array.from({ length: 8 }, (_, i) => [14 - 2 * i, 30 * i]).flat());
});

test("a camera's texture is upright, is of this frame, and is black within itself", async () => {
  const shown = unlit("white", { _MainTex: Texture.fromPixels(quadrantPixels()) });
  const view = Texture.fromCamera(frontCamera(), { size: [32, 32], scene: sceneOf([wall(shown)]) });
  for (const shader of [Unlit, plainShader("uniform sampler2D _MainTex;", "texture(_MainTex, uv)")]) {
    assertQuadrants(await swatch(renderer, new Material(shader, { _MainTex: view })), UPRIGHT);
  }
  shown.setTexture("_MainTex", solid(77));
  assertNear(pixel(await swatch(renderer, unlit("white", { _MainTex: view }))), [77, 77, 77]);

  const monitor = wall(unlit("white", { _MainTex: Texture.fromCamera(frontCamera(), { size: [16, 16] }) }), {
    scale: 1,
  });
  const scene = sceneOf([monitor], { background: "red" });
  for await (const frame of renderer.frames(scene, frontCamera(), { count: 2 })) {
    assertNear([pixel(frame, 9), pixel(frame, 13)].flat(), [...RED, 255, 0, 0, 0, 255], 0);
  }
});

test("vertex colours, lines and points are drawn", async () => {
  const draw = (data, material = unlit("white")) =>
    renderer.render(sceneOf([new Node({ mesh: new Mesh(data), material })]), frontCamera(), { antialias: false });
  const line = await draw({ topology: "lines", positions: [-1, 0.03, 0, 1, 0.03, 0], colors: [0, 0.5, 0, 0, 0.5, 0] });
  assertNear([...pixel(line, 9, 15), pixel(line, 9, 17)[3]], [0, srgb(0.5), 0, 255, 0]);
  const point = await draw({ topology: "points", positions: [0, 0, 0] }, unlit("white", { _PointSize: 1 }));
  assert.deepEqual(coverage(point), { left: 8, right: 23, top: 8, bottom: 23 });
});

test("live GL objects return to their baseline after disposal", async () => {
  using folder = tempFolder();
  const file = folder.write("a.png", await encodePicture(quadrantPixels()));
  const live = () => ["loader", "render", "readback"].map((stage) => renderer.stats[stage].liveObjects);
  await using renderer = await createRenderer({ size: [16, 16] });
  const cycle = async () => {
    using mesh = sphere();
    using _MainTex = Texture.fromFile(file);
    using layer = solid(...WHITE);
    using material = unlit("white", { _MainTex, _MainTexArray: [layer, _MainTex] });
    await renderer.render(sceneOf([wall(material, { mesh })]), frontCamera());
    return live();
  };
  const settle = async () => {
    for (let i = 0; i < 3; i++) await renderer.render(plainScene(), frontCamera());
    // A loader frees its objects in its own time, which no frame waits for.
    await eventually(() => assert.equal(live()[0], 0));
    return live();
  };
  await cycle();
  const baseline = await settle();
  for (let i = 0; i < 10; i++) assert.ok((await cycle())[1] > baseline[1] + 2);
  // Swap chain slots and pixel buffers are made when first needed, so two more may have come. A leak would give ten.
  const settled = await settle();
  assertNear(settled, baseline, 2);
  assert.equal(settled[0], baseline[0]);
});

test("publishing only where meshes can reach loses no pixel", async () => {
  // Points have no bounds, so one that is out of sight makes the whole picture count.
  const point = new Node({ mesh: new Mesh({ positions: [0, 1e4, 0], topology: "points" }), material: unlit("red") });
  const wire = new Mesh({ positions: [-0.5, -0.5, 0, 0.5, -0.5, 0, 0.5, -0.5, 0, 0.5, 0.5, 0], topology: "lines" });
  const material = unlit("orange");
  // Its vertices are coarse in float32, and so is the move that brings it back.
  const FAR = 5e6;
  const remote = new Mesh({
    ...quad().data,
    positions: quad().data.positions.map((value, i) => i % 3 ? value : value + FAR),
  });
  const within = (most) => fc.integer({ min: -100, max: 100 }).map((percent) => most * percent / 100);
  const shots = fc.record({
    mesh: fc.constantFrom(box(), wire, remote),
    position: fc.tuple(within(1.5), within(1.5), within(3)),
    turn: fc.constantFrom(0, 30),
    camera: fc.constantFrom(frontCamera(), new Camera({ position: [0, 0, 3], fov: 60 })),
    background: fc.constantFrom(undefined, "#808080", [0.2, 0.5, 0.7], "#3060c080"),
    antialias: fc.boolean(),
  });
  const property = fc.asyncProperty(shots, async ({ mesh, position, turn, camera, background, antialias }) => {
    const scene = sceneOf([new Node({ mesh, material, position, rotation: euler(turn, turn, 0) })], { background });
    if (mesh === remote) {
      Object.assign(scene.children[0], { rotation: euler(0, 0, 0), position: position.with(0, position[0] - FAR) });
    }
    const draw = () => renderer.render(scene, camera, { size: [61, 47], antialias });
    const bounded = await draw();
    scene.add(point);
    assertSamePicture(bounded, await draw());
  });
  await fc.assert(property, { seed: 1, numRuns: 150 });
});

import { LiveRenderer, render } from "../../mod.ts";
import { triangle, writeTextured } from "../batch/support.ts";
import { GltfBuilder, png, unlit } from "../support/gltf.ts";
import { assert, assertFails, assertNear, EXAMPLE_MODEL, longTest, pixel, tempFolder, test } from "../support/mod.ts";

const camera = { K: [[16, 0, 7.5], [0, 16, 7.5], [0, 0, 1]], R: [[1, 0, 0], [0, -1, 0], [0, 0, -1]], t: [0, 0, 4] };
const [RED, GREEN, BLUE, CLEAR] = [[255, 0, 0, 255], [0, 255, 0, 255], [0, 0, 255, 255], [0, 0, 0, 0]];
const shifted = (x) => [[1, 0, 0, x], [0, 1, 0, 0], [0, 0, 1, 0], [0, 0, 0, 1]];
const live = new LiveRenderer({ size: 16, scene: { env: "none", tonemap: "none" } });

/** The colours at some places along X. */
async function seen(...places) {
  const view = await live.render({ camera, antialias: false });
  return places.map((x) => pixel(view, 8 + 4 * x, 8));
}

function pair() {
  const file = new GltfBuilder();
  for (const [name, x] of [["left", -1], ["right", 1]]) {
    file.quad({ ...unlit([1, 0, 0, 1]), name: `${name} paint` }, {
      name,
      translation: [x, 0, 0],
      scale: [0.4, 0.4, 1],
    });
  }
  return file.glb();
}

test("objects are added, changed and removed, and a wrong change is refused whole", async () => {
  assert.deepEqual(await seen(0), [CLEAR]);
  const group = await live.add({
    type: "group",
    objects: [{ type: "quad", name: "card", material: { shader: "Unlit", color: "red" } }],
  });
  const card = await live.get("card");
  group.position = [1, 0, 0];
  assert.deepEqual(await seen(0, 1), [CLEAR, RED]);
  await card.set({ material: { color: "white", texture: await png([[[0, 255, 0]]]) }, position: [-2, 0, 0] });
  await group.set({ name: "renamed" });
  await live.set({ background: "blue" });
  assert.deepEqual(await seen(-1, 1), [GREEN, BLUE]);

  await assertFails(
    card.set({ position: [0, 0, 0], material: { colur: "red" } }),
    "NOT_FOUND",
    /^setting "colur".*Did you mean "colou?r"/,
  );
  await assertFails(card.set({ widht: 2 }), "INVALID_INPUT", /Did you mean "width"/);
  await assertFails(live.set({ env: "sfot" }), "INVALID_INPUT", /Did you mean "soft"/);
  await assertFails(live.add({ type: "shpere" }), "INVALID_INPUT", /Did you mean "sphere"/);
  assert.throws(() => card.positon = [0, 0, 0], /Did you mean "position"/);
  assert.throws(() => card.position = [0, 0], /takes 3/);
  assert.deepEqual([await seen(-1), card.position], [[GREEN], [-2, 0, 0]]);

  await live.remove(group);
  await live.set({ background: null });
  assert.deepEqual(await seen(-1), [CLEAR]);
  assert.throws(() => card.visible = false, /not in this renderer/);
});

test("a model's nodes and materials change, and a stack's poses hold for their views alone", async () => {
  const model = await live.load(pair());
  const left = model.node("left");
  assert.throws(() => model.node("lfet"), /no node "lfet"/);
  await model.material("right*").set({ color: "blue" });
  left.position = [0, 0, 0];
  assert.deepEqual(await seen(-1, 0, 1), [CLEAR, RED, BLUE]);

  const views = await live.renderStack([-1, 9].map((x) => ({ camera, poses: [[left, shifted(x)]] })), {
    passes: ["id", "flow"],
  });
  const areas = (view) => [left, model].map((shown) => view.mask(shown).reduce((sum, on) => sum + on));
  assert.deepEqual(views.map(areas), [[16, 32], [0, 16]]);
  assert.deepEqual(await seen(-1, 0), [CLEAR, RED]);

  const hit = await live.pick(12, 8, { camera });
  assert.deepEqual([hit.object, hit.node, await live.pick(0, 0, { camera })], [model, "right", undefined]);
  assertNear(hit.position, [1.125, -0.125, 0], 1e-5);
  await model.set({ file: new TextEncoder().encode(triangle()), nodes: null, set: null });
  assert.throws(() => model.node("left"), /no node/);
  await live.remove(model);
});

test("a mesh takes new arrays, and a new session builds the scene again", async () => {
  const positions = Float32Array.of(-0.5, -1, 0, 0.5, -1, 0, 0, 2, 0);
  const mesh = await live.add({ type: "mesh", positions, material: { shader: "Unlit", color: "red" } });
  for (let at = 0; at < 9; at += 3) positions[at] += 1;
  const setting = mesh.set({ positions });
  positions.fill(0);
  await setting;
  assert.deepEqual(await seen(0, 1), [CLEAR, RED]);
  mesh.position = [-2, 0, 0];
  await live.close();
  assert.deepEqual(await seen(-1, 1), [RED, CLEAR]);
  await live.remove(mesh);
});

longTest("a saved scene gives the same picture, wherever its folder is moved", async () => {
  using folder = tempFolder();
  folder.write("elsewhere/maps/skin.png", await png([[[200, 90, 0]]]));
  await using own = new LiveRenderer({
    size: [48, 32],
    scene: { env: "soft", shadow: true, materials: { gold: { metallic: 1 } } },
  });
  const lamp = await own.load(EXAMPLE_MODEL);
  await own.load(writeTextured(folder, "elsewhere/sail", "maps/skin.png"), { scale: 0.2 });
  await own.add({
    type: "sphere",
    radius: 0.05,
    material: "gold",
    position: { keys: [[0, [0, 0, 0]], [2, [0.4, 0, 0]]] },
  });
  await own.add({ type: "mesh", positions: new Float32Array(900).map((_, at) => Math.sin(at * at) / 20) });
  await own.picture();
  lamp.rotation = [0, 40, 0];
  await lamp.material().set({ texture: await png([[[90, 200, 90]]]) });
  await own.set({ materials: { gold: { color: "gold" } }, envRotation: 30 });
  for (const [name, given] of Object.entries({ automatic: undefined, calibrated: { ...camera, t: [0, 0, 0.5] } })) {
    await own.save(folder.path("saved/scene.json"), { camera: given });
    Deno.renameSync(folder.path("saved"), folder.path(name));
    const { bytes } = await render({ input: folder.path(name, "scene.json"), format: "png", time: 1 });
    assert.deepEqual(await own.picture({ camera: given, time: 1 }), bytes, name);
  }
});

test("a bad picture, name or pose fails the call that gives it, and the scene stays as it was", async () => {
  await using renderer = new LiveRenderer({ size: 16 });
  const box = await renderer.add({ type: "box" });
  const before = await renderer.picture();
  const junk = new TextEncoder().encode("this is no picture");
  await assert.rejects(box.material().set({ texture: junk }), /image format/);
  await assert.rejects(renderer.add({ type: "sphere", material: { texture: junk } }), /image format/);
  await assert.rejects(box.set({ target: "nowhere" }), /"nowhere"/);
  for (
    const look of [{ tonemap: "acse" }, { background: "whte" }, { camera: "none" }, { settings: { bloom: { a: 1 } } }]
  ) {
    await assert.rejects(renderer.set(look));
  }
  assert.throws(() => box.pose = [[1, 0, 0, 0], [0, 1, 0, 0], [0, 0, 1, 0], [1, 2, 3, 1]], /Transpose/);
  assert.throws(() => box.material().color = "red", /`set`/);
  assert.deepEqual(await renderer.picture(), before);
});

import { box, createRenderer, plane, Scene, sphere } from "../../mod.ts";
import { dressScatter } from "../../plugins/staging/scene/scatter/dress.ts";
import { randomStream } from "../../src/base/random.ts";
import { assert, assertFails, assertNear, test } from "../support/mod.ts";
import { gapBetween, liesFlat, objOf, scene, SIDES, solid, workshop } from "./scatter_support.ts";

const renderer = await createRenderer({ loaders: 1 });
Deno.test.afterAll(() => renderer.close());

/** The manual's: a hundredth of the middling model's length, which is that of the brick. */
const TOLERANCE = 0.002;
const SCATTER = { type: "scatter", from: "models" };
const isShown = (node) => !node || (node.visible && isShown(node.parent));

/** Poses a scene file for some frames, and gives what each shows. */
async function* arrangements(folder, objects, count) {
  using stack = new DisposableStack();
  const whole = new Scene();
  const changes = [];
  const model = whole.add(stack.use(await renderer.load(folder.write("a.json", scene(...objects)))));
  const shot = {
    scene: whole,
    model,
    size: [4, 3],
    view: {},
    warn: assert.fail,
    use: (held) => stack.use(held),
    eachFrame: (change) => changes.push(change),
    random: (...keys) => randomStream(keys),
  };
  await dressScatter(shot, { pass: [], fov: 30, fps: 30, frameLayout: { views: {} } }, [model.get("scatter")]);
  for (let frame = 0; frame < count; frame++) {
    for (const change of changes) change(frame, { moment: frame });
    const shown = [...model.walk()].filter((node) => node.extras?.class && isShown(node));
    yield { model, shown, camera: shot.camera(frame, { moment: frame }) };
  }
}

function checkRest(shown, fixed) {
  const solids = shown.map(({ worldMatrix, extras }) => solid(worldMatrix, SIDES[extras.class], 0.5));
  const borne = new Set(fixed);
  const touch = (a, b) => a !== b && gapBetween(a, b) < TOLERANCE;
  for (const below of borne) for (const each of solids) if (touch(each, below)) borne.add(each);
  for (const each of solids) {
    const others = [...solids, ...fixed].filter((other) => other !== each);
    assert.ok(others.every((other) => gapBetween(each, other) > -TOLERANCE), "it intersects nothing");
    assert.ok(borne.has(each), "it does not float");
    const touched = others.filter((other) => touch(each, other));
    if (touched.length === 1 && touched[0] === fixed[0]) assert.ok(liesFlat(each), "it has finished falling");
  }
  return solids;
}

const fixedBox = (position, [width, height, depth]) => ({
  object: { type: "box", position, width, height, depth },
  solid: solid([1, 0, 0, 0, 0, 1, 0, 0, 0, 0, 1, 0, ...position, 1], [width, height, depth]),
});
const FLOOR = fixedBox([0, -1, 0], [100, 2, 100]).solid;

test("by default, models rest on a floor and the camera holds them", async () => {
  using folder = workshop();
  const counts = new Set();
  for await (const { shown, camera } of arrangements(folder, [SCATTER], 12)) {
    counts.add(shown.length);
    for (const { centre, arms } of checkRest(shown, [FLOOR])) {
      for (let corner = 0; corner < 8; corner++) {
        const point = arms.reduce(
          (at, arm, i) => at.map((v, axis) => v + (corner >> i & 1 ? 1 : -1) * arm[axis]),
          centre,
        );
        assertNear(
          camera.projector([400, 300]).toPixel(point).map((at, axis) => at / [400, 300][axis]),
          [0.5, 0.5],
          0.5,
        );
      }
    }
  }
  assert.ok(counts.size > 2 && [...counts].every((count) => count >= 5 && count <= 10));
});

test("models pile up in a bin, and stay on a table", async () => {
  using folder = workshop();
  const bin = [
    fixedBox([3, 0.99, 0], [0.5, 0.02, 0.5]),
    ...[-0.24, 0.24].flatMap((at) => [
      fixedBox([3 + at, 1.15, 0], [0.02, 0.3, 0.5]),
      fixedBox([3, 1.15, at], [0.5, 0.3, 0.02]),
    ]),
  ];
  const ground = { type: "plane", width: 50, depth: 50 };
  for (const [parts, count, area] of [[bin, 20, 0.4], [[fixedBox([3, 0.99, 0], [0.6, 0.02, 0.6])], 8, 0.6]]) {
    const objects = [{ ...SCATTER, position: [3, 1, 0], count, area }, ground, ...parts.map(({ object }) => object)];
    let highest = 0;
    for await (const { shown, model } of arrangements(folder, objects, 4)) {
      assert.deepEqual([shown.length, model.get("floor").visible], [count, false]);
      const solids = checkRest(shown, parts.map(({ solid }) => solid));
      highest = Math.max(highest, ...solids.map(({ centre }) => centre[1]));
    }
    assert.ok(count < 20 || highest > 1.13, "some lie on others");
  }
});

test("upright models stand on a dense surface, under a ceiling", async () => {
  using folder = workshop();
  folder.write("ground.obj", objOf(plane({ width: 2, depth: 2, segments: 40 })));
  const objects = [
    { ...SCATTER, orientation: "upright", count: 6, height: 0.5 },
    { type: "model", file: "ground.obj", class: null },
    { type: "plane", position: [0, 2, 0], width: 5, depth: 5 },
  ];
  for await (const { shown } of arrangements(folder, objects, 3)) {
    assertNear(shown.map(({ worldMatrix }) => worldMatrix[5]), Array(6).fill(1), 1e-6);
    assertNear(checkRest(shown, [FLOOR]).map((each) => gapBetween(each, FLOOR)), Array(6).fill(0), TOLERANCE);
  }
});

test("flat, thin, round, tiny and huge models come to rest at the size that is asked for", async () => {
  using folder = workshop();
  const ply = (points) =>
    `ply\nformat ascii 1.0\nelement vertex ${points.length}\n${
      [..."xyz"].map((axis) => `property float ${axis}\n`).join("")
    }` +
    `end_header\n${points.join("\n")}\n`;
  folder.write("odd/sheet.obj", objOf(plane()));
  folder.write("odd/ball.obj", objOf(sphere({ radius: 4e4, segments: 64 })));
  folder.write("odd/speck.obj", objOf(box({ width: 1e-6, height: 2e-6, depth: 1e-6 })));
  folder.write("odd/line.ply", ply(["0 0 0", "1 1 1", "3 3 3"]));
  folder.write("odd/cloud.ply", ply(["0 0 0", "1 0 0", "0 1 0", "0 0 1", "0.1 0.1 0.1"]));
  const scatter = { ...SCATTER, from: "odd", size: 0.2, count: 5, repeats: 1, area: 3 };
  for await (const { shown } of arrangements(folder, [scatter], 3)) {
    assertNear(shown.map((node) => node.bounds().min[1]), Array(5).fill(0), TOLERANCE);
    assertNear(shown.map((node) => Math.max(...node.bounds().size)), Array(5).fill(0.24), 0.11);
  }
});

test("a scatter with nothing under it is refused", async () => {
  using folder = workshop();
  await assertFails(arrangements(folder, [{ ...SCATTER, floor: "none" }], 1).next(), "INVALID_INPUT", /comes to rest/);
});

import * as fc from "fast-check";
import { createRenderer, euler } from "../../mod.ts";
import { EASINGS } from "../../plugins/staging/scene/keys/eases.ts";
import { valueAt } from "../../plugins/staging/scene/keys/keys.ts";
import { anglesOf } from "../../src/scene/rotation.ts";
import { GltfBuilder } from "../support/gltf.ts";
import { assert, assertFails, assertNear, test } from "../support/mod.ts";

const renderer = await createRenderer({ size: [8, 8] });
const load = (objects, more) => renderer.load({ backlot: "scene", objects, ...more });
const along = (keys, times, blending) => times.map((time) => valueAt(keys, time, blending));

test("keys hold at both ends, and each ease has its known values", () => {
  const keys = [[1, 10], [3, 20]];
  assertNear(along({ keys }, [-5, 1, 1.5, 3, 9]), [10, 10, 12.5, 20, 20], 1e-12);
  const halfway = {
    "step": 0,
    "quad-in": 0.25,
    "cubic-out": 0.875,
    "sine-in": 1 - Math.SQRT1_2,
    "circ-out": Math.sqrt(0.75),
    "back-in": -0.0876975,
    "bounce-out": 0.765625,
    "ease": 0.8024034,
    "ease-in": 0.3153568,
    "ease-in-out": 0.5,
  };
  for (const [ease, share] of Object.entries(halfway)) {
    assertNear(valueAt({ keys, ease }, 2), 10 + 10 * share, 1e-5, ease);
  }
  for (const [name, ease] of Object.entries(EASINGS)) {
    assertNear([ease(0), name === "step" ? 1 : ease(1)], [0, 1], 1e-9, name);
  }
  assertNear(valueAt({ keys, ease: [1 / 3, 0, 2 / 3, 1] }, 1.5), 10 + 10 * 0.15625, 1e-9);
  assert.deepEqual(along({ keys: [[0, 0, "step"], [1, 1], [2, 3], [2, 9]] }, [0.9, 1, 1.5, 2]), [0, 1, 2, 9]);
  assert.deepEqual(along({ keys, loop: true }, [4, 5.5]), [15, 12.5]);
  assert.deepEqual(along({ keys, loop: "mirror" }, [3.5, 5.5]), [17.5, 12.5]);
  assert.deepEqual(along({ keys: [[0, true], [1, false]] }, [0.99, 1]), [true, false]);
});

test("colours blend in linear light", () => {
  assertNear(valueAt({ keys: [[0, "black"], [1, "white"]] }, 0.5, "color"), [0.5, 0.5, 0.5], 1e-12);
  assertNear(valueAt({ keys: [[0, "red"], [1, [0, 0, 1, 0]]] }, 0.25, "color"), [0.75, 0, 0.25, 0.75], 1e-12);
});

test("a smooth path passes through its keys with no corner, and a smooth number stays between its own", () => {
  const key = fc.tuple(
    fc.integer({ min: 1, max: 5 }),
    fc.integer({ min: -9, max: 9 }),
    fc.integer({ min: -9, max: 9 }),
  );
  fc.assert(
    fc.property(fc.array(key, { minLength: 2, maxLength: 6 }), (steps) => {
      let time = 0;
      const points = steps.map(([step, x, y]) => [time += step, [x, y, 0]]);
      const path = { keys: points, ease: "smooth" };
      const number = { keys: points.map(([time, [x]]) => [time, x]), ease: "smooth" };
      for (const [index, [time, point]] of points.entries()) {
        const [before, at, after] = along(path, [time - 1e-6, time, time + 1e-6]);
        assertNear(at, point, 1e-9);
        assertNear(after.map((value, axis) => (value - 2 * at[axis] + before[axis]) * 1e6), [0, 0, 0], 1e-3);
        const [next, [x]] = points[index + 1] ?? points[index];
        const between = valueAt(number, 0.3 * time + 0.7 * next);
        assert.ok((between - x) * (between - point[0]) <= 1e-9);
      }
    }),
    { seed: 1, numRuns: 200 },
  );
  // Away from its ends, it follows a parabola exactly.
  const parabola = { keys: [0, 1, 3, 4].map((t) => [t, [t, t * t, 0]]), ease: "smooth" };
  assertNear(valueAt(parabola, 2), [2, 4, 0], 1e-12);
});

test("anglesOf undoes euler", () => {
  for (const angles of [[10, 20, 30], [-80, 170, -100], [90, 40, 0]]) {
    assertNear(anglesOf(euler(...angles)), angles, 1e-5);
  }
});

test("rotations go past a full turn, and cameras, lights and materials follow their keys in any order", async () => {
  const from = (start, end) => ({ keys: [[0, start], [2, end]] });
  using model = await load([
    {
      type: "box",
      name: "box",
      rotation: from([0, 0, 0], [0, 720, 0]),
      position: from([0, 0, 0], [4, 0, 0]),
      material: { color: from("black", "white"), roughness: from(0, 1), opacity: from(1, 0) },
    },
    { type: "sphere", name: "ball", visible: from(true, false), scale: from(1, [3, 1, 1]) },
    { type: "light", kind: "spot", name: "lamp", intensity: from(0, 8), color: from("red", "blue") },
    { type: "camera", name: "eye", position: [1, 0, 5], target: "box", fov: from(20, 60) },
  ]);
  assert.deepEqual(model.clips, [{ name: "scene", duration: 2 }]);
  const { material } = model.get("box");
  assert.equal(material.mode, "Fade");
  model.pose(0, 2).pose(0, 0.25);
  assertNear(model.get("box").rotation, euler(0, 90, 0), 1e-12);
  model.pose(0, 0.5);
  assertNear([...material.getColor("_Color"), material.getFloat("_Smoothness")], [0.25, 0.25, 0.25, 0.75, 0.75], 1e-6);
  assertNear(model.get("ball").scale, [1.5, 1, 1], 1e-12);
  assertNear([model.get("lamp").intensity, ...model.get("lamp").color], [2, 0.75, 0, 0.25], 1e-12);
  assertNear([model.camera("eye").lens.fov, ...model.camera("eye").rotation], [30, 0, 0, 0, 1], 1e-9);
  assert.deepEqual([1.9, 2].map((time) => model.pose(0, time).get("ball").visible), [true, false]);
  assertNear(model.pose(null).get("box").position, [0, 0, 0], 0);
});

test("a model's animations start, loop, change speed and cross-fade", async () => {
  const file = new GltfBuilder();
  const node = file.quad(undefined, { name: "quad", translation: [0, 0, 8] });
  file.animate({ node, path: "translation" }, [0, 2], [[0, 0, 0], [2, 0, 0]]);
  file.animate({ node, path: "translation" }, [0, 1], [[0, 4, 0], [0, 6, 0]]);
  async function placesOf(fields, times) {
    using model = await load([{ type: "model", file: file.glb(), ...fields }], { duration: 100 });
    return times.flatMap((time) => model.pose(0, time).get("quad").position);
  }
  assertNear(await placesOf({ animation: { name: 0, start: 1, speed: 2 } }, [0, 1.5, 2.25]), [
    0,
    0,
    0,
    1,
    0,
    0,
    0.5,
    0,
    0,
  ], 1e-6);
  assertNear(await placesOf({ animation: { name: 0, speed: -1 } }, [0.5, 2.5]), [1.5, 0, 0, 1.5, 0, 0], 1e-6);
  assertNear(await placesOf({ animation: { name: 0, from: 1, loop: false } }, [0, 9]), [1, 0, 0, 2, 0, 0], 1e-6);
  assertNear(await placesOf({ animation: { name: 0, fade: 2 } }, [1]), [0.5, 0, 4], 1e-6);
  assertNear(await placesOf({ time: { keys: [[0, 2], [4, 0]] } }, [1]), [1.5, 0, 0], 1e-6);
  const faded = await placesOf({ animation: [{ name: 0 }, { name: 1, start: 1, fade: 1 }] }, [3.5, 1.25, 0.5]);
  assertNear(faded, [0, 5, 0, 0.75 * 1.25, 0.25 * 4.5, 0, 0.5, 0, 0], 1e-6);
});

test("a wrong key is refused with its place", async () => {
  for (
    const [fields, message] of [
      [{ position: { keys: [[0, [0, 0]]] } }, /"objects.0.position.keys.0.1".*3 numbers/],
      [{ position: { keys: [[1, [0, 0, 0]], [0, [0, 0, 0]]] } }, /must ascend/],
      [{ position: { keys: [] } }, /needs a key/],
      [{ scale: { keys: [[0, 1]], ease: "ease-inout" } }, /Did you mean "ease-in-out"/],
      [{ scale: { kyes: [[0, 1]] } }, /no "kyes". Did you mean "keys"/],
      [{ material: { roughness: { keys: [[0, 0], [1, 2]] } } }, /"roughness".*0 to 1/],
      [{ material: { color: { keys: [[0, "red"], [1, "rde"]] } } }, /"rde" is not a colour/],
    ]
  ) await assertFails(load([{ type: "box", ...fields }]), "INVALID_INPUT", message);
});

import { FbxBuilder, oldKey, oldTakes } from "../../support/fbx.ts";
import { assert, assertFails, assertNear, test } from "../../support/mod.ts";
import { assertCorners, posedCorners, triangleAt } from "../../support/posing.ts";
import { parse, read } from "./support.ts";

/** A triangle with one animated number, in a take from 0 to `end`. */
function moving(property, axis, keys, options, { end = 4, properties = {} } = {}) {
  const file = new FbxBuilder();
  const [model] = file.mesh("part", properties);
  const [layer, stack] = file.take("walk", 0, end);
  file.animate(layer, model, property, axis, keys, options);
  return Object.assign(file, { model, stack });
}

const assertSlides = (asset, byTime) =>
  Object.entries(byTime).forEach(([time, x]) => assertCorners(asset, triangleAt(x, 0, 0), Number(time)));

test("FBX curves run straight, step, or follow their slopes", async () => {
  const weighted = new Float32Array(Uint32Array.of(0, 0, 5000 | 5000 << 16, 0).buffer);
  for (
    const [options, byTime] of [
      [{ flags: 0x4 }, { 0.5: 0.25, 3: 1 }],
      [{ flags: 0x2 }, { 1.99: 0, 2: 1 }],
      [{ flags: 0x102 }, { 0: 0, 0.01: 1 }],
      // The Hermite cubic that leaves at a slope of 1 and arrives level.
      [{ flags: 0x408, data: [1, 0, 0, 0] }, { 0.5: 0.4375, 1: 0.75 }],
      // Handles that reach half way: a quarter along the Bézier is at 19/64 of the time.
      [{ flags: 0x3000408, data: weighted }, { [2 * 19 / 64]: 0.15625 }],
      [{ flags: 0x6108 }, { 0.5: 0.15625 }],
    ]
  ) assertSlides(await read(moving("Lcl Translation", "X", { 0: 0, 2: 1 }, options)), byTime);
});

test("FBX curves repeat, mirror, add up and run on", async () => {
  for (
    const [letter, byTime] of Object.entries({
      R: { 1.25: 0.25 },
      M: { 1.25: 0.75, 2.25: 0.25 },
      A: { 3.5: 3.5 },
      K: { 3: 3 },
    })
  ) {
    const more = [["Post-Extrapolation", [], [["Type", [{ letter }]], ["Repetition", [-1]]]]];
    assertSlides(await read(moving("Lcl Translation", "X", { 0: 0, 1: 1 }, { more })), byTime);
  }
});

test("an FBX model makes whole turns between two keys, about its pivot", async () => {
  const asset = await read(
    moving("Lcl Rotation", "Z", { 0: 0, 4: 720 }, {}, { properties: { RotationPivot: [1, 0, 0] } }),
  );
  for (const time of [0.3, 1, 2.1, 3.77]) {
    assertNear(posedCorners(asset, time)[0], [1 - Math.cos(Math.PI * time), -Math.sin(Math.PI * time), 0], 2e-3);
  }
});

test("FBX takes start at zero and last as they state, and layers add or override", async () => {
  const file = moving("Lcl Translation", "X", { 0: 0, 4: 4 });
  file.take("empty", 0, 1);
  file.animate(file.take("late", 2, 5)[0], file.model, "Lcl Translation", "X", { 0: 0, 4: 8 });
  const { clips } = await read(file);
  assert.deepEqual(clips.map(({ name, tracks }) => [name, tracks[0].times.at(-1), tracks[0].values[0]]), [[
    "walk",
    4,
    0,
  ], ["late", 3, 4]]);

  for (const [BlendMode, x] of [[0, 7], [1, 6]]) {
    const layered = moving("Lcl Translation", "X", { 0: 0, 4: 4 });
    const layer = layered.add("AnimationLayer", "over", "", { BlendMode, Weight: 50 }, [], layered.stack);
    layered.animate(layer, layered.model, "Lcl Translation", "X", { 0: 10 });
    assertSlides(await read(layered), { 2: x });
  }
  const turned = moving("Lcl Rotation", "X", { 0: 90 });
  turned.animate(turned.add("AnimationLayer", "over", "", {}, [], turned.stack), turned.model, "Lcl Rotation", "Z", {
    0: 90,
  });
  assertCorners(await read(turned), [[0, 0, 0], [0, 0, 1], [-1, 0, 0]], 0);
});

test("FBX visibility is animated", async () => {
  const asset = await read(moving("Visibility", "Visibility", { 0: 1, 2: 0 }, { flags: 2 }));
  assert.deepEqual([1.9, 2].map((time) => posedCorners(asset, time).length), [3, 0]);
});

test("an FBX skin follows its bones, and what none holds follows its model", async () => {
  for (const version of [6100, 7400]) {
    const file = new FbxBuilder({ version });
    const [, geometry] = file.mesh("body", { "Lcl Translation": [0, 0, 1], GeometricTranslation: [0, 1, 0] });
    const skin = file.add("Deformer", "skin", "Skin", {}, [], geometry);
    const hip = file.add("Model", "hip", "LimbNode");
    const arm = file.add("Model", "arm", "LimbNode", { "Lcl Translation": [1, 0, 0] }, [], hip);
    file.cluster(skin, hip, [2, 99], [0.75, 1], [0, 0, 1]);
    file.cluster(skin, arm, [1, 2], [1, 0.25], [-1, 0, 1]);
    if (file.isOld) file.more.push(oldTakes(arm, [oldKey(0, 1, "L"), oldKey(4, 9, "L")]));
    else file.animate(file.take("walk", 0, 4)[0], arm, "Lcl Translation", "X", { 0: 1, 4: 9 });
    const asset = await read(file);
    assertCorners(asset, triangleAt(0, 1, 1));
    assertCorners(asset, [[0, 1, 1], [5, 1, 1], [1, 2, 1]], 2);
  }
});

test("an FBX blend shape passes through its in-betweens, and its normals follow", async () => {
  const file = new FbxBuilder();
  const blend = file.add("Deformer", "blend", "BlendShape", {}, [], file.mesh("face")[1]);
  const channel = file.add("Deformer", "smile", "BlendShapeChannel", {}, [
    ["DeformPercent", [10]],
    file.array("FullWeights", [20, 100]),
  ], blend);
  for (const move of [[0, 0, 1], [4, 0, 1]]) {
    file.add(
      "Geometry",
      "shape",
      "Shape",
      {},
      [file.array("Indexes", [1], Int32Array), file.array("Vertices", move)],
      channel,
    );
  }
  file.animate(file.take("talk", 0, 1)[0], channel, "DeformPercent", "DeformPercent", { 0: 0, 1: 100 });
  const asset = await read(file);
  assertCorners(asset, [[0, 0, 0], [1, 0, 0.5], [0, 1, 0]]);
  assertCorners(asset, [[0, 0, 0], [3, 0, 1], [0, 1, 0]], 0.6);
  assertNear([...asset.meshes[0].targets[0].normals.subarray(0, 3)], [-Math.SQRT1_2, 0, Math.SQRT1_2 - 1], 1e-6);
});

test("FBX 6 has letters among its keys, and shapes inside its models", async () => {
  const file = new FbxBuilder({ version: 6100 });
  const [model] = file.mesh("face", {}, {
    layers: [["Shape", ["smile"], [["Indexes", [0]], ["Vertices", [0, 0, 2]]]]],
  });
  const keys = [oldKey(0, 0, "U", "s", 1, 0, "n"), oldKey(2, 1, "C", "s"), oldKey(3, 5, "L")];
  file.more.push(
    oldTakes(model, keys, ["Channel", ["smile"], [["Key", [...oldKey(0, 0, "L"), ...oldKey(4, 100, "L")]]]]),
  );
  const asset = await read(file);
  for (const [time, x] of [[1, 0.75], [2.5, 1], [3, 5]]) {
    assertNear(posedCorners(asset, time)[0], [x, 0, time / 2], 2e-3);
  }
});

test("a slow FBX curve needs no more keys than a quick one", async () => {
  const eased = (end) => read(moving("Lcl Translation", "X", { 0: 0, [end]: 1 }, { flags: 0x408 }, { end }));
  const quick = await eased(2);
  const slow = await eased(2000);
  assert.equal(slow.clips[0].tracks[0].times.length, quick.clips[0].tracks[0].times.length);
});

test("a small FBX file cannot ask for endless keys", async () => {
  const more = [["Post-Extrapolation", [], [["Type", [{ letter: "R" }]], ["Repetition", [-1]]]]];
  const file = moving("Lcl Rotation", "Z", { 0: 0, 1: 90 }, { more }, { end: 1e8 });
  await assertFails(() => parse(file.text()), "LIMIT_EXCEEDED", /far more keys/);
});

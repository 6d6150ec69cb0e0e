import { render } from "../../mod.ts";
import { diameterOf } from "../../plugins/datasets/bop/diameter.ts";
import { checked, QUICK, triangle } from "../batch/support.ts";
import { assert, assertFails, assertNear, tempFolder, test } from "../support/mod.ts";
import { python, readJson, wedges } from "./objects_support.ts";

const BOP = { ...QUICK, dataset: ["bop"] };

test("BOP's poses put its models on their masks, at their depth in millimetres", async () => {
  using folder = tempFolder();
  const job = { ...BOP, input: folder.write("wedges.glb", wedges()), size: [96, 64] };
  const near = { eye: [1, 0.5, 1.5], target: [0, 0, 0], turntable: true, frames: 4, animation: 2, fps: 4 };
  await render({ ...job, ...near, output: folder.path("near/") });
  await render({ ...job, views: 8, time: 0.5, bopUnit: 100, output: folder.path("far/shot_{view}.jpg") });
  await python("bop_check.py", folder.path("near"), folder.path("far"));
  assert.deepEqual(folder.list("far"), ["camera.json", "models", "train_pbr", "wedges.frames.json"]);

  const models = readJson(folder.path("near/models/models_info.json"));
  const classes = { 1: "arm", 2: "cluster", 4: "wedge", 5: "wedge", 6: "wedge", 7: "wedge" };
  assert.deepEqual(Object.fromEntries(Object.entries(models).map(([id, model]) => [id, model.class])), classes);
  const sizeOf = ({ size_x, size_y, size_z }) => [size_x, size_y, size_z];
  assertNear([4, 5].flatMap((id) => sizeOf(models[id])), [400, 300, 200, 800, 600, 400], 1e-3, "its own axes");
  assertNear(sizeOf(readJson(folder.path("far/models/models_info.json"))[4]), [40, 30, 20], 1e-3);
});

test("any output gives a BOP tree in its folder, and a second check changes nothing", async () => {
  const outputs = {
    "a/": "a/{pass}/{frame}.jpg",
    "b.png": "{pass}/{frame}.png",
    "a/{name}_{frame}.png": "a/{name}/{pass}/{frame}.png",
    "a/{frame}/{pass}.jpg": "a/{pass}/{frame}.jpg",
  };
  for (const [output, expected] of Object.entries(outputs)) {
    const job = await checked({ ...BOP, input: "a.obj", output, dataset: ["coco", "bop"], pass: ["normal"] });
    assert.equal(job.output, expected);
    const { frameLayout: _, outputLabels: __, insisted: ___, ...fields } = job;
    assert.deepEqual({ ...await checked(fields), insisted: job.insisted }, job);
  }
});

test("what BOP cannot hold is refused", async () => {
  using folder = tempFolder();
  const job = { ...BOP, input: folder.write("wedges.glb", wedges()), output: folder.path("out/") };
  for (const view of [{ lens: "fisheye" }, { distortion: [0.1] }, { orthographic: true }]) {
    await assertFails(render({ ...job, ...view }), "INVALID_ARGUMENT", /only pinhole cameras/);
  }
  await assertFails(render({ ...job, output: folder.path("a.mp4") }), "INVALID_ARGUMENT", /no video/);
  await assertFails(render({ ...job, frames: 2, animation: 1 }), "INVALID_INPUT", /"plain" changes its size/);
  const points = folder.write("points.obj", triangle().replace("f 1 2 3", "l 1 2 3"));
  await assertFails(render({ ...job, input: points }), "INVALID_INPUT", /mesh of triangles, and "points" is not/);
  // Each shard alone sees nothing change.
  const bending = { ...job, frames: 2, animation: 0, output: folder.path("shards/") };
  await render({ ...bending, shard: [0, 2] });
  await assertFails(render({ ...bending, shard: [1, 2] }), "INVALID_INPUT", /"skinned" changes its shape/);
});

test("a diameter is the greatest distance between two points", () => {
  const points = Array.from(
    { length: 700 },
    (_, i) => [Math.sin(i) * Math.cos(i * i), Math.sin(i) * Math.sin(i * i), Math.cos(i)],
  );
  const furthest = (a) => Math.max(...points.map((b) => Math.hypot(a[0] - b[0], a[1] - b[1], a[2] - b[2])));
  assertNear(diameterOf(Float64Array.from(points.flat())), Math.max(...points.map(furthest)), 1e-12);
});

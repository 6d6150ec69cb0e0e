import { render } from "../../mod.ts";
import { contents } from "../batch/support.ts";
import { GltfBuilder, png } from "../support/gltf.ts";
import { assert, assertFails, assertNear, tempFolder, test } from "../support/mod.ts";
import { assertOnBlocks, blocksObj, measure, readJson, SMALL } from "./views_support.ts";

/** At (3, 3.5, 14), looking down -Z. */
const POSE = [[1, 0, 0, 3], [0, 1, 0, 3.5], [0, 0, 1, 14], [0, 0, 0, 1]];

test("depth lands on the mesh through each lens of transforms.json, which reads back as the same cameras", async () => {
  using folder = tempFolder();
  const job = { ...SMALL, input: folder.write("a.obj", blocksObj()), dataset: ["nerf"] };
  const cases = {
    blender: { nerfUp: "z" },
    distorted: { distortion: [-0.2, 0.05, 0.01, -0.02, 0.01] },
    fisheye: { lens: "fisheye", fov: 90, distortion: [0.05, -0.01] },
    around: { lens: "equirectangular", fov: 120 },
  };
  for (const [name, fields] of Object.entries(cases)) {
    await render({ ...job, ...fields, views: 3, output: folder.path(name) });
    const again = { ...job, nerfUp: fields.nerfUp, size: undefined, cameras: folder.path(name) };
    await render({ ...again, output: folder.path(`${name}-again`) });
    const [first, second] = [name, `${name}-again`].map((each) => readJson(folder.path(each, "a.frames.json")).frames);
    const numbers = (frames) => frames.flatMap(({ K, R, t, size, dist = [] }) => [K, R, t, size, dist].flat(2));
    assertNear(numbers(second), numbers(first), 1e-9, name);
  }
  const results = await measure(...Object.keys(cases).map((name) => folder.path(name)));
  for (const result of results) assertOnBlocks(result, ["frames", "nerf"]);
  const [top] = readJson(folder.path("blender/transforms.json")).frames;
  assert.ok(top.transform_matrix[2][2] > 0.3 && top.file_path === "images/0000.png", "the first view is from above");
});

test("an animation has D-NeRF's times, and the original NeRF's files hold views out", async () => {
  using folder = tempFolder();
  const gltf = new GltfBuilder();
  gltf.animate({ node: gltf.quad(), path: "translation" }, [0, 1], [[0, 0, 0], [1, 0, 0]]);
  const job = {
    input: folder.write("a.glb", gltf.glb()),
    size: [8, 8],
    doubleSided: true,
    env: "none",
    dataset: ["nerf"],
  };
  await render({ ...job, output: folder.path("out"), views: 3, frames: 3, time: 0.25, nerfSplit: 3 });
  const [all, train, held] = ["", "_train", "_test"].map((name) => readJson(folder.path(`out/transforms${name}.json`)));
  assertNear(all.frames.map(({ time }) => time), [0, 0, 0, 0.5, 0.5, 0.5, 1, 1, 1], 1e-9);
  assert.deepEqual(held.frames.map(({ file_path }) => file_path), ["./images/0000", "./images/0003", "./images/0006"]);
  assertNear([train.frames.length, train.camera_angle_x], [6, Math.PI / 6], 1e-9);

  const centred = (side) => ({
    K: [[20, 0, side / 2 - 0.5], [0, 20, side / 2 - 0.5], [0, 0, 1]],
    R: [[1, 0, 0], [0, 1, 0], [0, 0, 1]],
    t: [0, 0, 9],
    size: [side, side],
  });
  const refused = [
    [{ orthographic: true }, /an orthographic camera/],
    [{ distortion: [0, 0, 0, 0, 0, 0.1] }, /rational/],
    [{ views: 2, fovRange: [20, 40], nerfSplit: 2 }, /one field of view/],
    [{ size: undefined, cameras: [20, 30].map(centred), nerfSplit: 2 }, /one field of view/],
  ];
  for (const [fields, message] of refused) {
    await assertFails(render({ ...job, ...fields, output: folder.path("refused") }), "INVALID_ARGUMENT", message);
  }
  assert.deepEqual(contents(folder.path("refused")), {});
});

test("each tool's transforms.json is read", async () => {
  using folder = tempFolder();
  const input = folder.write("a.obj", blocksObj());
  async function read(json, size) {
    const cameras = folder.write("set/transforms_train.json", `\ufeff${JSON.stringify(json)}\r\n`);
    await render({ input, cameras, size, pass: ["depth"], env: "none", output: folder.path("out/{frame}.npy") });
    const { frames } = readJson(folder.path("out/a.frames.json"));
    for (const { R, t } of frames) assertNear([R, t].flat(2), [1, 0, 0, 0, -1, 0, 0, 0, -1, -3, 3.5, 14], 1e-9);
    return frames.flatMap(({ size, K: [[fx, , cx], [, fy, cy]], dist = [] }) => [...size, fx, fy, cx, cy, ...dist]);
  }
  const frame = { file_path: "./train/r_0", transform_matrix: POSE };
  const original = { camera_angle_x: Math.PI / 2, frames: [frame] };
  folder.write("set/train/r_0.png", await png(Array(10).fill(Array(20).fill(0))));
  assertNear(await read(original), [20, 10, 10, 10, 9.5, 4.5], 1e-9);
  assertNear(await read(original, [8, 8]), [8, 8, 4, 4, 3.5, 3.5], 1e-9);

  const scaled = POSE.slice(0, 3).map((row) => row.map((value, column) => column < 3 ? 0.5 * value : value));
  const ngp = {
    camera_angle_x: 1,
    fl_x: 30,
    fl_y: 31,
    cx: 9,
    cy: 6,
    w: 20,
    h: 10,
    k1: 0.1,
    k4: 0,
    p2: 0.01,
    aabb_scale: 4,
  };
  const distorted = await read({ ...ngp, is_fisheye: false, frames: [{ transform_matrix: scaled }] });
  assertNear(distorted, [20, 10, 30, 31, 8.5, 5.5, 0.1, 0, 0, 0.01, 0], 1e-9);
  const frames = [{ ...frame, w: 8, fl_x: 5, cx: 4 }, { ...frame, w: 12, fl_x: 6, cx: 5, k4: 0.01 }];
  const fisheyes = await read({ camera_model: "OPENCV_FISHEYE", h: 6, fl_y: 7, cy: 3, frames });
  assertNear(fisheyes, [8, 6, 5, 7, 3.5, 2.5, 0, 0, 0, 0, 12, 6, 6, 7, 4.5, 2.5, 0, 0, 0, 0.01], 1e-9);

  const refused = [
    [{ frames: [frame] }, /frame 0: it has no "fl_x"/],
    [{ ...original, camera_angle_x: 40 }, /in degrees/],
    [{ ...original, camera_model: "FISHEYE624" }, /"FISHEYE624" cannot be drawn/],
    [{ ...original, frames: [frame, { transform_matrix: [[1]] }] }, /frame 1: "transform_matrix/],
    [{ fl_x: 9, frames: [{ ...frame, file_path: "../outside.png" }] }, /no "w" and "h"/],
  ];
  folder.write("outside.png", await png([[0]]));
  for (const [json, message] of refused) await assertFails(read(json), "INVALID_INPUT", message);
});

import { readNpy } from "../../plugin.ts";
import { readCalibrated } from "../../plugins/staging/calibrated/read.ts";
import { assert, assertFails, assertNear, readPicture, tempFolder, test } from "../support/mod.ts";
import { filesOf, run, scene } from "./support.ts";

const K = [[57, 0, 36.2], [0, 58, 21.5], [0, 0, 1]];
const DIST = [-0.2, 0.05, 0.001, -0.002, 0];
const file = (name, text) => ({ name, bytes: new TextEncoder().encode(text) });
const matrix = (name, values, tag = "") => `${name}: ${tag}\n  rows: 1\n  data: [ ${values.flat().join(", ")} ]\n`;
const ros = (name, R, shift) =>
  `image_width: 64\nimage_height: 48\ncamera_name: ${name}\n${
    matrix("camera_matrix", K)
  }distortion_model: plumb_bob\n` +
  matrix("distortion_coefficients", DIST) + matrix("rectification_matrix", R) +
  matrix("projection_matrix", [50, 0, 32, shift, 0, 50, 24, 0, 0, 0, 1, 0]);
const UNTURNED = [[1, 0, 0], [0, 1, 0], [0, 0, 1]];

test("a calibration reads the same as OpenCV, ROS and Kalibr save it", async () => {
  const xml = (name, values) =>
    `<${name} type_id="opencv-matrix"><dt>d</dt><data>\n${values.flat().join(" ")}</data></${name}>`;
  for (
    const text of [
      `%YAML:1.0\n---\nimage_width: 64\nimage_height: 48\n${matrix("camera_matrix", K, "!!opencv-matrix")}` +
      matrix("distortion_coefficients", DIST, "!!opencv-matrix"),
      `<?xml version="1.0"?><opencv_storage><imageSize>64 48</imageSize>${xml("cameraMatrix", K)}${
        xml("distCoeffs", DIST)
      }</opencv_storage>`,
      ros("wrist", UNTURNED, 0),
      `height: 48\nwidth: 64\ndistortion_model: "plumb_bob"\nD: [${DIST}]\nK: [${K}]\nR: [${UNTURNED}]\n---\nheight: 48`,
      `cam0:\n  camera_model: pinhole\n  intrinsics: [57, 58, 36.2, 21.5]\n  distortion_model: radtan\n  distortion_coeffs: [${DIST}]\n  resolution: [64, 48]`,
      JSON.stringify({ mtx: K, dist: [DIST], size: [64, 48] }),
    ]
  ) {
    const { calibration } = await readCalibrated({ calibration: file("camera", text) });
    assert.deepEqual(calibration, { K, dist: DIST, projection: "pinhole", size: [64, 48] });
  }
  for (
    const [text, message] of [
      ["fps: 30", /no camera matrix/],
      [`K: [${K}]\nlens_distortion: [0.1]`, /"lens_distortion" looks like/],
      [`K: [${K}]\ndistortion_model: fov`, /"fov", is neither/],
      ["K: [1, 2, 3]", /"K" must be 9 or 4 numbers/],
      ["K: [1, 2", /not sound YAML/],
    ]
  ) await assertFails(() => readCalibrated({ calibration: file("a.yml", text) }), "INVALID_ARGUMENT", message);
});

test("a ROS pair's rectification gives back where its cameras stand", async () => {
  const turned = [[0.8, 0, 0.6], [0, 1, 0], [-0.6, 0, 0.8]];
  const { rig } = await readCalibrated({
    rig: [file("left.yaml", ros("a", UNTURNED, 0)), file("right.yaml", ros("b", turned, -5))],
  });
  assert.deepEqual(rig.map(({ name }) => name), ["left", "right"]);
  assertNear([...rig[1].R.flat(), ...rig[1].t], [0.8, 0, -0.6, 0, 1, 0, 0.6, 0, 0.8, -0.08, 0, -0.06], 1e-12);
});

test("automatic cameras hold the model through a K whose centre is off, and the metadata has it", async () => {
  for (const job of [{ views: 3 }, { turntable: true, frames: 3 }, {}]) {
    const calibration = { K, dist: job.views ? DIST : [], size: [64, 48] };
    const files = await filesOf({ input: scene([{ type: "sphere" }]), calibration, pass: ["id"], ...job });
    for (const { K: own, size, boxes: [{ box: [x, y, width, height] }] } of files.metadata.frames) {
      assert.deepEqual([own, size], [K, [64, 48]]);
      assert.ok(x > 0 && y > 0 && x + width < 64 && y + height < 48 && height > 32, `${[x, y, width, height]}`);
    }
  }
  const input = scene([{ type: "box" }]);
  await assertFails(
    () => run({ input, format: "png", intrinsics: [50, 50, 32, 24] }),
    "INVALID_ARGUMENT",
    /needs the `size`/,
  );
});

test("disparity is the focal length times the baseline over depth, and a post hides a strip of the wall", async () => {
  const files = await filesOf({
    input: scene([
      { type: "quad", width: 20, height: 20, position: [0, 0, -5] },
      { type: "quad", width: 0.4, height: 20, position: [0, 0, -2] },
    ]),
    ...{ eye: [0, 0, 0], target: [0, 0, -1], size: [64, 8], intrinsics: [50, 50, 31.5, 3.5], stereo: 0.4 },
    pass: ["disparity", "disparity-occlusion"],
  }, "{eye}-{pass}.npy");
  const row = (name) => [...readNpy(files[`${name}.npy`]).data.subarray(0, 64)];
  const columns = (from, to) => Array.from({ length: to - from }, (_, at) => from + at);
  const hidden = (eye) => columns(0, 64).filter((x) => row(`${eye}-disparity-occlusion`)[x]);
  assertNear(row("left-disparity"), columns(0, 64).map((x) => x >= 32 && x < 42 ? 10 : 4), 1e-4);
  assertNear(row("right-disparity"), columns(0, 64).map((x) => x >= 22 && x < 32 ? 10 : 4), 1e-4);
  assert.deepEqual(hidden("left"), [...columns(0, 4), ...columns(26, 32)]);
  assert.deepEqual(hidden("right"), [...columns(32, 38), ...columns(60, 64)]);
});

test("a rig rides on a node that moves, and given cameras each see every frame", async () => {
  using folder = tempFolder();
  const cart = { type: "group", name: "cart", position: { keys: [[0, [0, 0, 5]], [1, [2, 0, 5]]] } };
  const job = { input: scene([{ type: "box" }, cart]), frames: 2, fps: 1, size: 16, pass: ["depth"] };
  const rig = [{ name: "front" }, { name: "side", position: [0, 1, 0], rotation: [0, 90, 0] }];
  const { metadata: { frames } } = await filesOf({ ...job, rig, mount: "cart" }, "{eye}{frame}.npy");
  const [place, forward] = [3, 2].map((column) =>
    frames.flatMap(({ cameraToWorld }) => cameraToWorld.slice(0, 3).map((row) => row[column]))
  );
  assertNear(place, [0, 0, 5, 0, 1, 5, 2, 0, 5, 2, 1, 5], 1e-9);
  assertNear(forward.slice(0, 6), [0, 0, -1, -1, 0, 0], 1e-9);

  const cameras = folder.write("cameras.json", JSON.stringify(frames.slice(0, 2)));
  const again = await filesOf({ ...job, frames: 3, cameras }, "{view}-{frame}.npy");
  assert.deepEqual(again.metadata.frames.map(({ view, time }) => `${view}${time}`), [
    "00",
    "10",
    "01",
    "11",
    "02",
    "12",
  ]);
  assert.deepEqual(again.metadata.frames[5].t, again.metadata.frames[1].t);
});

test("the eyes of a rig share their random light and background", async () => {
  const job = { input: scene([{ type: "box" }]), frames: 2, size: 8, stereo: 0.1, randomBackground: "color" };
  const files = await filesOf(job, "{eye}{frame}.png");
  const corner = async (name) => `${(await readPicture(files[`${name}.png`])).color.subarray(0, 3)}`;
  assert.equal(await corner("left0001"), await corner("right0001"));
  assert.notEqual(await corner("left0000"), await corner("left0001"));
});

test("a K is scaled to a rig's smaller camera, and is not taken for several sizes at once", async () => {
  const input = scene([{ type: "box" }]);
  const rig = [{ name: "whole" }, { name: "half", size: [32, 24], t: [-0.1, 0, 0] }];
  const { metadata } = await filesOf({ input, rig, calibration: { K, size: [64, 48] }, pass: ["id"] });
  assertNear(metadata.frames[1].K.flat(), [28.5, 0, 17.85, 0, 29, 10.5, 0, 0, 1], 1e-9);
  for (const lens of [{ intrinsics: [50, 50, 32, 24] }, { calibration: { K } }]) {
    const job = { input, size: [[64, 48], [128, 96]], ...lens };
    await assertFails(() => filesOf(job, "{size}.png"), "INVALID_ARGUMENT", /pixels of one `size`/);
  }
});

test("a shot's lens or pair takes the place of its job's", async () => {
  using folder = tempFolder();
  await run({
    input: scene([{ type: "box" }]),
    calibration: { K, size: [64, 48] },
    rig: [{ name: "only" }],
    size: [32, 24],
    metadata: true,
    shots: [{ output: folder.path("{eye}.png"), intrinsics: [50, 50, 16, 12], stereo: 0.1 }],
  });
  const { name } = Deno.readDirSync(folder.path()).find(({ name }) => name.endsWith(".frames.json"));
  const { frames } = JSON.parse(Deno.readTextFileSync(folder.path(name)));
  assert.deepEqual(frames.map(({ eye, K }) => [eye, K[0][0]]), [["left", 50], ["right", 50]]);
});

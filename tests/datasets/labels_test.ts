import { unzipSync } from "fflate";
import { parse as parseYaml } from "yaml";
import { noise, readNpy } from "../../plugin.ts";
import { maskOf } from "../../plugins/datasets/objects/labels/mask.ts";
import { joined, outlinesOf, polygonsOf } from "../../plugins/datasets/objects/tools.ts";
import { filesOf, run, scene } from "../staging/support.ts";
import { assert, assertFails, assertNear, tempFolder, test } from "../support/mod.ts";

const text = (bytes) => new TextDecoder().decode(bytes);
const json = (bytes) => JSON.parse(text(bytes));
/** It looks down -Z from 10, at 10 pixels to a unit. */
const FRONT = { type: "camera", position: [0, 0, 10], height: 6.4 };

function covers(polygon, x, y) {
  const crosses = ([fromX, fromY], at) => {
    const [toX, toY] = polygon[(at + 1) % polygon.length];
    return (fromY < y) !== (toY < y) && fromX + (toX - fromX) * (y - fromY) / (toY - fromY) > x;
  };
  return polygon.filter(crosses).length % 2 === 1;
}

test("polygons cover just a mask's pixels, whatever its holes and islands", () => {
  const [width, height] = [13, 9];
  const whole = { x: 0, y: 0, width, height };
  for (let seed = 0; seed < 200; seed++) {
    const ids = Uint32Array.from({ length: width * height }, (_, at) => noise(seed, at) < 0.3 + seed / 300);
    const mask = maskOf(ids, whole, whole, [1, 1], [width, height]);
    for (const polygons of [polygonsOf(mask, [width, height]), [joined(outlinesOf(mask, [width, height]))]]) {
      const inside = (at) =>
        polygons.filter((each) => covers(each, at % width + 0.501, Math.floor(at / width) + 0.5003));
      assert.deepEqual(ids.map((_, at) => inside(at).length), ids);
    }
  }
});

test("COCO and YOLO have a box's keypoints, hidden, seen and outside, and the report draws them", async () => {
  using folder = tempFolder();
  const input = scene([
    { type: "box", width: 2, height: 2, depth: 2, class: "a <crate>" },
    { type: "quad", width: 1, height: 4, position: [1, 0, 2] },
    FRONT,
  ]);
  const points = { left: [-0.8, 0.5, 1], right: [0.8, 0.5, 1], back: [0, 0, -1], far: [9, 0, 0] };
  const keypoints = { "*": { points, skeleton: [["left", "right"]] } };
  const job = { input, camera: 0, size: 64, frames: 3, keypoints, dataset: ["coco", "yolo"], cocoMasks: "polygons" };
  await run({ ...job, output: `${folder.path()}/`, report: folder.path("report.html") });
  const read = (name) => Deno.readTextFileSync(folder.path(name));

  const { annotations: [first], categories: [category] } = JSON.parse(read("annotations.json"));
  assert.deepEqual([category.keypoints, category.skeleton], [Object.keys(points), [[1, 2]]]);
  assert.deepEqual([first.keypoints, first.num_keypoints], [[23.5, 26.5, 2, 39.5, 26.5, 1, 31.5, 31.5, 1, 0, 0, 0], 3]);
  assert.deepEqual(first.segmentation, [[37, 22, 37, 42, 22, 42, 22, 22]]);

  const { names, kpt_shape, flip_idx, train, val } = parseYaml(read("data.yaml"));
  assert.deepEqual([names, kpt_shape, flip_idx], [{ 0: "a <crate>" }, [4, 3], [1, 0, 2, 3]]);
  assert.deepEqual([read(train), read(val)], ["./images/0000.png\n./images/0002.png\n", "./images/0001.png\n"]);
  const numbers = read("labels/0001.txt").split(" ").map(Number);
  assertNear(numbers.slice(0, 8), [0, ...[29.5, 32, 15, 20, 24, 27].map((value) => value / 64), 2], 1e-6);

  const page = read("report.html");
  assert.equal(page.match(/<svg/g).length, 3);
  assert.equal(page.match(/<circle/g).length, 9);
  assert.match(page, /<path d="M37 22 37 42 22 42 22 22" fill=/);
  assert.doesNotMatch(page, /<crate>/);
  await assertFails(
    () => filesOf({ ...job, keypoints: "joints" }, ""),
    "INVALID_INPUT",
    /none of its objects has joints/,
  );
});

test("tracks follow a surface, are occluded behind a post, and are the same in a part of the run", async () => {
  const card = { type: "quad", class: "card", position: { keys: [[0, [-2, 0, 0]], [4, [2, 0, 0]]] } };
  const input = scene([card, { type: "quad", width: 1.2, height: 3, position: [0, 0, 1] }, FRONT]);
  const job = { input, camera: 0, size: 64, frames: 5, fps: 1, dataset: ["tracks"] };
  async function tracksOf(more) {
    const files = await filesOf({ ...job, ...more }, "");
    const arrays = unzipSync(files[json(files["tracks.json"]).videos[0].file]);
    return ["points", "occluded", "query_points"].map((name) => readNpy(arrays[`${name}.npy`]));
  }
  const [points, occluded, queries] = await tracksOf({ trackPoints: 200 });
  assert.deepEqual([points.shape, occluded.shape, queries.shape], [[200, 5, 2], [200, 5], [200, 3]]);
  let moving = 0;
  for (let row = 0; row < 200; row++) {
    const xs = [0, 1, 2, 3, 4].map((time) => 64 * points.data[10 * row + 2 * time]);
    const step = Math.round(xs[1] - xs[0]);
    moving += step / 10;
    assertNear(xs, xs.map((_, time) => xs[0] + step * time), 1e-3);
    assert.deepEqual(
      [...occluded.data.subarray(5 * row, 5 * row + 5)],
      xs.map((x) => Number(step === 10 && Math.abs(x - 32) < 6)),
    );
    assert.deepEqual([...queries.data.subarray(3 * row, 3 * row + 3)], [
      0,
      points.data[10 * row + 1],
      points.data[10 * row],
    ]);
  }
  assert.ok(moving > 40 && moving < 180, `${moving}`);
  const [part] = await tracksOf({ trackPoints: 200, range: [4, 4] });
  assert.deepEqual([...part.data], [...points.data.filter((_, at) => at % 10 >= 8)]);
});

test("BOP's models keep their ids, colours, textures and symmetries, in scenes of 1,000 frames", async () => {
  using folder = tempFolder();
  const corners = ["0 0 0", "40 0 0", "0 80 0", "0 0 120"];
  const ply = (comment, properties, values) =>
    `ply\nformat ascii 1.0\n${comment}element vertex 4\n${
      ["float x", "float y", "float z", ...properties].map((each) => `property ${each}\n`).join("")
    }` +
    `element face 4\nproperty list uchar int vertex_indices\nend_header\n${
      corners.map((corner, at) => `${corner} ${values(at)}\n`).join("")
    }` +
    "3 0 2 1\n3 0 1 3\n3 0 3 2\n3 1 2 3\n";
  folder.write(
    "models/obj_000005.ply",
    ply("", ["uchar red", "uchar green", "uchar blue"], (at) => `${60 * at} 200 7`),
  );
  folder.write(
    "models/obj_000012.ply",
    ply("comment TextureFile wood.png\n", ["float texture_u", "float texture_v"], (at) => `${at / 4} 0.25`),
  );
  const { bytes: picture } = await run({ input: scene([{ type: "box" }]), format: "png", size: 8 });
  folder.write("models/wood.png", picture);
  const symmetries = (factor) => ({
    symmetries_discrete: [[-1, 0, 0, 40 * factor, 0, -1, 0, 0, 0, 0, 1, 0, 0, 0, 0, 1]],
    symmetries_continuous: [{ axis: [0, 0, 1], offset: [0, 3 * factor, 0] }],
  });
  folder.write("models/models_info.json", JSON.stringify({ 5: symmetries(1) }));
  const input = folder.write(
    "s.json",
    JSON.stringify(scene([{ type: "scatter", from: "models", count: 2, repeats: 1, up: "z", size: 60 }])),
  );
  const files = await filesOf({ input, dataset: ["bop"], bopUnit: 1, size: 32, frames: 1500, range: [999, 1000] }, "");

  const infos = json(files["models/models_info.json"]);
  assert.deepEqual(Object.keys(infos), ["5", "12"]);
  assert.partialDeepStrictEqual(infos[5], symmetries(0.5));
  assertNear([infos[5].size_x, infos[5].size_y, infos[5].size_z], [20, 40, 60], 1e-9);
  assert.match(text(files["models/obj_000005.ply"]), /^0 0 60 \S+ \S+ \S+ 180 200 7$/m);
  assert.match(text(files["models/obj_000012.ply"]), /TextureFile obj_000012.png\n[^]*^0 0 60 \S+ \S+ \S+ 0.75 0.25$/m);
  assert.deepEqual(files["models/obj_000012.png"], picture);
  for (const [scene, frame] of [["000000", "000999"], ["000001", "000000"]]) {
    const poses = json(files[`train_pbr/${scene}/scene_gt.json`]);
    assert.deepEqual(poses[Number(frame)].map(({ obj_id }) => obj_id), [5, 12]);
    for (const name of [`rgb/${frame}.jpg`, `depth/${frame}.png`, `mask/${frame}_000001.png`]) {
      assert.ok(files[`train_pbr/${scene}/${name}`]);
    }
  }
});

test("a rig's cameras each have their own tracks through the views, and YOLO's labels lie beside BOP's pictures", async () => {
  const job = { input: scene([{ type: "box" }]), views: 2, stereo: 0.1, size: 16 };
  const files = await filesOf({ ...job, dataset: ["bop", "yolo", "tracks"] }, "");
  const { videos } = json(files["tracks.json"]);
  assert.deepEqual(videos.map(({ eye, frames }) => [eye, frames]), [["left", [0, 2]], ["right", [1, 3]]]);
  assert.match(text(files["val.txt"]), /^.\/train_pbr\/000000\/rgb\/000002.jpg\n/);
  assert.match(text(files["train_pbr/000000/rgb/000002.txt"]), /^0( [\d.]+){4}\n$/);
});

test("a given keypoint is in its file's axes, though a scene stands the file upright", async () => {
  using folder = tempFolder();
  folder.write(
    "sail.usda",
    `#usda 1.0\n(\nupAxis = "Z"\nmetersPerUnit = 1\n)\ndef Mesh "sail" {\nint[] faceVertexCounts = [3]
    int[] faceVertexIndices = [0, 1, 2]\npoint3f[] points = [(0, 0, 0), (1, 0, 0), (0, 0, 2)]\n}`,
  );
  const input = folder.write("s.json", JSON.stringify(scene([{ type: "model", file: "sail.usda" }, FRONT])));
  const { metadata } = await filesOf({ input, camera: 0, size: 64, keypoints: "top=0,0,2", pass: ["object"] });
  assertNear(metadata.frames[0].objects[0].keypoints[0].pixel, [31.5, 11.5], 1e-5);
});

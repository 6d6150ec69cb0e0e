import { box, Camera, render } from "../../mod.ts";
import { sceneOf, unlit, wall } from "../scene/support.ts";
import { GltfBuilder, unlit as unlitGltf } from "../support/gltf.ts";
import { assert, assertFails, assertNear, pixel, renderTest, tempFolder, test } from "../support/mod.ts";
import { measureInPython } from "../support/python.ts";

/** A cube from -2 to 2 whose colour is its position, seen from within, with a block in it. */
function room() {
  const gltf = new GltfBuilder();
  const { positions, indices } = box().data;
  const corners = Array.from({ length: positions.length / 3 }, (_, at) => [...positions.subarray(3 * at, 3 * at + 3)]);
  const attributes = {
    POSITION: corners,
    COLOR_0: corners.map((corner) => corner.map((value) => value + 0.5)),
    NORMAL: undefined,
    TEXCOORD_0: undefined,
  };
  const cube = (node) =>
    gltf.quad({ ...unlitGltf(), doubleSided: true }, {
      attributes,
      primitive: { indices: gltf.accessor([...indices], Uint16Array) },
      ...node,
    });
  cube({ scale: [4, 4, 4] });
  cube({ scale: [0.5, 0.5, 0.5], translation: [0.5, 0, -1] });
  return gltf.glb();
}

const { R, t } = new Camera({ position: [0.1, 0.3, 0.4], target: [0.3, 0, -1] }).toOpenCV([1, 1]);
const K = (focal, width, height) => [[focal, 0, width / 2 - 2.3], [0, 1.05 * focal, height / 2 + 1.2], [0, 0, 1]];

test("each lens agrees with OpenCV within a tenth of a pixel, and its data lies on the mesh", async () => {
  using folder = tempFolder();
  const cameras = [
    { K: K(70, 96, 64), dist: [-0.25, 0.08, 0.004, -0.006, 0.01], size: [96, 64] },
    { K: K(60, 64, 64), dist: [0.5, 0.1, -0.003, 0.002, 0.02, 0.3, 0.05, 0.01], size: [64, 64] },
    { K: K(80, 80, 60), projection: "fisheye", dist: [0.05, -0.02, 0.01, -0.002], size: [80, 60] },
    { K: K(20, 96, 96), projection: "fisheye", dist: [0.02, -0.015], size: [96, 96] },
    { K: K(1, 1, 1), projection: "equirectangular", size: [128, 64] },
  ].map((camera) => ({ ...camera, R, t }));
  const job = {
    input: folder.write("room.glb", room()),
    tonemap: "none",
    pass: ["color", "depth", "normal", "id", "position"],
  };
  await render({ ...job, cameras, output: folder.path("{pass}/{frame}.npy") });
  const frames = await measureInPython(import.meta.resolve("./lens_check.py"), folder.path());
  assert.equal(frames.length, cameras.length);
  for (const frame of frames) {
    const { seen, pixels, depth, offMesh, blendedNormals, ids, color, alpha } = frame;
    const right = seen > 0.35 && pixels < 0.1 && depth < 1e-4 && offMesh < 1e-3 && blendedNormals === 0 &&
      color < 0.015;
    assert.ok(right && alpha === 255 && String(ids) === "1,2", JSON.stringify(frame));
  }

  // The metadata gives the same cameras back.
  await render({
    ...job,
    pass: ["id"],
    cameras: folder.path("room.frames.json"),
    output: folder.path("again/{frame}.npy"),
  });
  for (const name of folder.list("id")) {
    const [first, again] = ["id", "again"].map((within) => Deno.readFileSync(folder.path(within, name)));
    assert.ok(first.length === again.length && first.filter((byte, at) => byte !== again[at]).length <= 2);
  }
});

renderTest("a fisheye shows the background's colour past its circle, and picking goes through it", async (renderer) => {
  const scene = sceneOf([wall(unlit("red"), { scale: 50 })], { background: "blue" });
  const camera = Object.assign(new Camera({ position: [0, 0, 1] }), {
    lens: { type: "fisheye", fx: 8, fy: 8, cx: 31.5, cy: 31.5 },
  });
  const frame = await renderer.render(scene, camera);
  assert.deepEqual([32, 14, 0].map((at) => pixel(frame, at, at)), [[255, 0, 0, 255], [0, 0, 255, 255], [
    0,
    0,
    255,
    255,
  ]]);
  const off = Math.hypot(8.5, 0.5);
  const { position } = await renderer.pick(scene, camera, 40, 32);
  assertNear(position, [8.5, -0.5, 0].map((pixels) => pixels / off * Math.tan(off / 8)), 1e-4);
  assertNear(camera.projector([64, 64]).toPixel(position), [40, 32], 1e-6);

  await assertFails(
    () => camera.lens = { ...camera.lens, dist: [1, 2, 3, 4, 5] },
    "INVALID_ARGUMENT",
    /4 coefficients/,
  );
  await assertFails(() => Camera.fromOpenCV({ K: K(1, 1, 1), R, t, k1: 0.1 }), "INVALID_ARGUMENT", /"k1".*"dist"/);
});

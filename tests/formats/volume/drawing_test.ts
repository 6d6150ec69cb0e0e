import { join } from "node:path";
import { box, Camera, euler, Material, Node, render, Scene, styleVolume, Unlit } from "../../../mod.ts";
import {
  assert,
  assertFails,
  assertNear,
  assertSamePicture,
  pixel,
  readPicture,
  ROOT,
  runDeno,
  tempFolder,
  test,
} from "../../support/mod.ts";
import { alphaOf, CENTRED, cube, FLOATS, fog, front, nifti, phantom, SIZE, volumeTests } from "./support.ts";

volumeTests("drawing volumes", {
  async "opacity follows Beer's law at any step and angle"({ draw }) {
    const file = cube(() => 100);
    for (const step of [1e-6, 0.1, 0.5, 3, 100]) {
      const frame = await draw(file, { transfer: fog(0.05, "#4080c0"), step, shading: false }, front(), FLOATS);
      assertNear(pixel(frame), [0x40 / 255, 0x80 / 255, 0xc0 / 255, 1 - 0.95 ** 16], 2e-3, `step ${step}`);
    }
    const slanted = front({ position: [0.05, 0, 0.1], target: [0, 0, 0] });
    const frame = await draw(file, { transfer: fog(0.05), thickness: 0.002 }, slanted, FLOATS);
    assertNear(alphaOf(frame), 1 - 0.95 ** (8 * Math.hypot(0.5, 1)), 1e-3);
  },

  async "skipping empty space misses no sheet, wherever it lies in a brick"({ draw }) {
    // Filtering makes a sheet a tent, whose top half is one voxel deep.
    const transfer = [[0, 0], [100, 0], [100, 0.5], [200, 0.5]].map(([value, opacity]) => ({
      value,
      opacity,
      color: "white",
    }));
    const frame = await draw(cube((r, a) => a === r ? 200 : 0), { transfer, step: 0.02 }, front(), {
      ...FLOATS,
      size: [16, 16],
    });
    assertNear(Array.from({ length: 16 }, (_, x) => alphaOf(frame, x)), Array(16).fill(0.5), 0.01);
  },

  async "a long thin volume is marched to its end"({ draw }) {
    const sform = [4, 0, 0, -6, 0, 0.01, 0, 0, 0, 0, 4, -6];
    const rod = nifti([4, 2048, 4], (r, a) => a === 0 ? 255 : 100 * ((a + r) % 2), { sform });
    const haze = [[0, 0], [50, 0], [50, 0.1], [255, 0.1]].map(([value, opacity]) => ({ value, opacity, color: "red" }));
    for (const step of [0.5, 1e-4]) {
      const options = { ...FLOATS, size: [4, 4] };
      const even = await draw(rod, { transfer: fog(0.05), step }, front(), options);
      assertNear(alphaOf(even), 1 - 0.95 ** 20.48, 1e-3);
      // Neighbouring rays are in tissue by turns, which costs the most turns of the loops.
      const striped = await draw(rod, { transfer: haze, step }, front(), options);
      assertNear(alphaOf(striped), 1 - 0.9 ** 10.24, 0.005);
      const projected = await draw(rod, { mode: "mip", window: [0, 200], step }, front(), options);
      assertNear(pixel(projected), [1, 1, 1, 1], 1e-3);
    }
  },

  async "a ray starts at a camera within the volume, or at the near plane"({ draw }) {
    const cameras = [new Camera({ position: [0, 0, -0.003], fov: 5 }), front({ near: 0.103 })];
    for (const camera of cameras) {
      assertNear(alphaOf(await draw(cube(() => 1), { transfer: fog(0.1) }, camera, FLOATS)), 1 - 0.9 ** 5, 1e-3);
    }
  },

  async "a node's scale, turn and mirror move the volume, and keep its opacity"({ renderer, load }) {
    const scene = new Scene({ environment: null });
    using model = scene.add(await load(cube(() => 1)));
    Object.assign(model, { scale: [-1000, 500, 2000], rotation: euler(0, 90, 0) });
    styleVolume(model, { transfer: fog(0.1) });
    const frame = await renderer.render(scene, new Camera({ height: 32, position: [0, 0, 50] }), FLOATS);
    assertNear([alphaOf(frame, 2, 32), alphaOf(frame, 32, 22)], [1 - 0.9 ** 16, 0], 1e-3);
  },

  async "depth is where half of the light is stopped, and thinner fog has none"({ draw }) {
    const passes = ["depth", "id"];
    for (const step of [0.5, 4]) {
      const frame = await draw(cube(() => 1), { transfer: fog(0.1), step }, front(), { passes });
      assertNear(pixel(frame, 32, 32, "depth"), [0.092 + 0.001 * Math.log(0.5) / Math.log(0.9)], 1e-6);
      assert.ok(pixel(frame, 32, 32, "id")[0] > 0);
    }
    const thin = await draw(cube(() => 1), { transfer: fog(0.01) }, front(), { passes });
    assert.ok(thin.depth.every((depth) => depth === 0));
  },

  async "a ball has a ball's normals and is lit from the upper left, also with unequal spacing"({ draw }) {
    const ball = (scaling) =>
      nifti([32, 16, 16], (r, a, s) => 6 - Math.hypot(r / 2 - 7.75, a - 7.5, s - 7.5), {
        type: "Float32",
        scaling,
        sform: [0.5, 0, 0, -7.75, ...CENTRED.slice(4)],
      });
    const transfer = [[-2, 0], [0, 0], [0, 1], [6, 1]].map(([value, opacity]) => ({ value, opacity, color: "white" }));
    const frame = await draw(ball([1, 0]), { transfer, step: 0.05 }, front(), { passes: ["color", "normal", "depth"] });
    for (const [x, y] of [[32, 32], [20, 22], [44, 40]]) {
      const across = (x - 31.5) / 24;
      const up = (31.5 - y) / 24;
      const toward = Math.sqrt(1 - across ** 2 - up ** 2);
      assertNear(pixel(frame, x, y, "normal"), [across, up, toward], 0.03);
      assertNear(pixel(frame, x, y, "depth"), [0.1 - 0.006 * toward], 1e-4);
    }
    // The same ball, as the low values in high ones.
    const inverse = transfer.map((point) => ({ ...point, value: 10 - point.value })).reverse();
    const dark = await draw(ball([-1, 10]), { transfer: inverse, step: 0.05 }, front(), { passes: ["normal"] });
    assertNear(pixel(dark, 20, 22, "normal"), pixel(frame, 20, 22, "normal"), 0.01);
    assert.ok(pixel(frame, 20, 20)[0] > pixel(frame, 44, 44)[0] + 80);
  },

  async "a mesh within the box is hidden by tissue before it, and hides tissue behind it"({ renderer, load }) {
    const scene = new Scene({ environment: null, toneMapping: "none" });
    using model = scene.add(await load(cube((r, a) => (r < 8 ? a >= 12 : a < 4) ? 255 : 0)));
    const transfer = [[0, 0], [128, 0], [129, 1]].map(([value, opacity]) => ({ value, opacity, color: "red" }));
    styleVolume(model, { transfer, shading: false });
    scene.add(
      new Node({ mesh: box(), scale: [0.012, 0.012, 0.002], material: new Material(Unlit, { _Color: "blue" }) }),
    );
    const frame = await renderer.render(scene, front(), { passes: ["color", "depth"] });
    assertNear([...pixel(frame, 48), ...pixel(frame, 16)], [255, 0, 0, 255, 0, 0, 255, 255]);
    assertNear([48, 16].map((x) => pixel(frame, x, 32, "depth")[0]), [0.092, 0.099], 1e-4);
  },

  async "a projection shows each ray's greatest value as a grey, with no tone mapping"({ draw }) {
    const file = cube((r, a) => a === r || a === r + 1 ? 16 * r + 10 : 5 - a, { type: "Int16" });
    const frame = await draw(file, { mode: "mip", window: [0, 255] }, front(), { size: [16, 16] });
    for (let r = 0; r < 16; r++) assertNear(pixel(frame, 15 - r), [...Array(3).fill(16 * r + 10), 255]);
  },

  async "slices cut where they are told to, and show values as greys"({ draw }) {
    const file = cube((r, a, s) => r + 4 * a + 10 * s);
    const views = {
      coronal: [front(), (x, y, at) => [15 - x, at, 15 - y], [0, 0, 1]],
      sagittal: [front({ position: [0.1, 0, 0], target: [0, 0, 0] }), (x, y, at) => [at, 15 - x, 15 - y], [1, 0, 0]],
      axial: [front({ position: [0, 0.1, 0], rotation: euler(-90, 0, 0) }), (x, y, at) => [15 - x, y, at], [0, 1, 0]],
    };
    for (const [plane, [camera, voxelAt, normal]] of Object.entries(views)) {
      for (const [slice, at] of [[plane, 7.5], [{ [plane]: 3.5 / 16 }, 3], [{ [plane]: 0 }, 0], [{ [plane]: 1 }, 15]]) {
        const options = { size: [16, 16], passes: ["color", "normal"] };
        const frame = await draw(file, { slice, window: [0, 255] }, camera, options);
        for (const [x, y] of [[2, 3], [13, 9]]) {
          const [r, a, s] = voxelAt(x, y, at);
          assertNear(pixel(frame, x, y), [...Array(3).fill(r + 4 * a + 10 * s), 255], 1, JSON.stringify(slice));
          assertNear(pixel(frame, x, y, "normal"), normal, 1e-5);
        }
      }
    }
  },

  async "CT presets tell air, muscle and bone apart by Hounsfield units"({ draw }) {
    const file = cube((r) => r < 5 ? 2024 : r < 11 ? 1074 : 24, { type: "Uint16", scaling: [1, -1024] });
    const alphas = async (transfer) => {
      const frame = await draw(file, { transfer });
      return [6, 32, 58].map((x) => alphaOf(frame, x));
    };
    assertNear(await alphas("ct-bone"), [0, 0, 255], 0);
    assertNear(await alphas("ct-soft"), [0, 250, 255], 5);
  },

  async "a picture depends on the last style alone, and not on the frame's number"({ renderer, load }) {
    const scene = new Scene({ environment: null });
    using model = scene.add(await load(nifti(SIZE, phantom)));
    const camera = Camera.framing(model);
    const first = await renderer.render(scene, camera);
    const seen = new Set([first.color.join()]);
    const styles = [...["gray", "mri", "heat"].map((transfer) => ({ transfer })), { mode: "slice" }, { mode: "mip" }];
    for (const style of [...styles, { window: [50, 200] }]) {
      styleVolume(model, style);
      seen.add((await renderer.render(scene, camera)).color.join());
    }
    assert.equal(seen.size, 7);
    styleVolume(model);
    assertSamePicture(await renderer.render(scene, camera, { frame: 7, time: 3 }), first);
  },

  async "a wrong style is refused"({ load }) {
    using model = await load(cube(() => 1));
    const point = (fields) => ({ transfer: [fog(1)[0], { ...fog(1)[1], ...fields }] });
    const cases = [
      [null, /takes \{ mode, /],
      [{ windows: [0, 1] }, /Did you mean "window"/],
      [{ mode: "MIP" }, /Did you mean "mip"/],
      [{ transfer: "ct_bone" }, /Did you mean "ct-bone"/],
      [{ transfer: {} }, /preset's name or a list of points/],
      [{ transfer: [] }, /2 to 64 points, not 0/],
      [{ transfer: [[0, "red", 0], [1, "red", 1]] }, /`transfer\[0\]` takes \{ value, color, opacity \}/],
      [point({ value: -1 }), /`transfer\[1\]` takes a value no lower/],
      [point({ value: 0 }), /last value above its first/],
      [point({ opacity: 50 }), /opacity from 0 to 1, not 50/],
      [point({ color: "blurple" }), /"blurple" is not a colour/],
      [{ window: [5, 5] }, /a low value and a higher one/],
      [{ slice: "axal" }, /Did you mean "axial"/],
      [{ slice: { axial: 40 } }, /`slice.axial` takes a position from 0 to 1/],
      [{ slice: "axial", mode: "mip" }, /takes the mode "slice"/],
      [{ step: 0 }, /`step` takes a number above 0/],
      [{ thickness: "1" }, /`thickness` takes a number above 0/],
      [{ shading: "no" }, /true or false/],
      [{ marks: 1 }, /`marks` takes true or false/],
      [{ voxels: "label" }, /Did you mean "labels"/],
      [{ threshold: "3" }, /`threshold` takes a number/],
      [{ labels: [1.5] }, /`labels` takes 1 to 64 whole numbers/],
      [{ labels: [1], voxels: "signed" }, /`labels` takes voxels that are "labels"/],
      [{ overlay: model }, /`overlay` takes \{ volume, /],
      [{ overlay: { volume: "map.nii" } }, /`overlay.volume` takes a loaded volume/],
      [{ overlay: { volume: new Node({ name: "chair" }) } }, /"chair" holds no volume/],
      [{ overlay: { volume: model, opacity: 50 } }, /`overlay.opacity` takes a number from 0 to 1/],
      [{ overlay: { volume: model, window: [2, 1] } }, /`overlay.window` takes a low value/],
    ];
    for (const [style, message] of cases) {
      await assertFails(() => styleVolume(model, style), "INVALID_ARGUMENT", message);
    }
    await assertFails(() => styleVolume(new Node({ name: "chair" })), "INVALID_ARGUMENT", /"chair" holds no volume/);
  },
});

test("a job's mode, window, slice and transfer function reach its picture", async () => {
  using folder = tempFolder();
  // Three slabs, from inferior to superior.
  const input = folder.write("scan.nii", cube((_r, _a, s) => s < 5 ? 40 : s < 11 ? 200 : 80));
  const output = folder.path("scan.png");
  async function middle(job) {
    await render({ input, output, size: [16, 16], ...job });
    return pixel(await readPicture(output));
  }
  assertNear(await middle({ volumeMode: "mip", window: [0, 510], elevation: 90 }), [100, 100, 100, 255]);
  // A slice at the edge covers the middle of the picture because it is seen face on.
  assertNear(await middle({ slice: { axial: 0.95 }, window: [20, 275] }), [60, 60, 60, 255]);
  const reds = [{ value: 0, color: "black", opacity: 1 }, { value: 255, color: "red", opacity: 1 }];
  const transfer = folder.write("reds.json", JSON.stringify(reds));
  assertNear(await middle({ slice: "axial", transfer }), [200, 0, 0, 255]);
});

test("the edge detection example outlines its phantom", async () => {
  using folder = tempFolder();
  const { code, stderr } = await runDeno([join(ROOT, "examples/volume_edges.ts"), folder.path("edges.png")]);
  assert.equal(code, 0, stderr);
  const sheet = await readPicture(folder.path("edges.png"));
  const side = sheet.width / 2;
  const row = (from) => Array.from({ length: side }, (_, x) => pixel(sheet, from + x, side / 2)[0]);
  const picture = row(0);
  const edges = row(side);
  const outline = picture.findIndex((value) => value > 50);
  assertNear(edges.findIndex((value) => value > 50), outline, 2);
  assert.ok(outline > 0 && picture[side / 2] > 100 && edges[side / 2] < 50);
});

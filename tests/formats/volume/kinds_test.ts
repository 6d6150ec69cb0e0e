import { Scene, styleVolume } from "../../../mod.ts";
import { assert, assertFails, assertNear, pixel } from "../../support/mod.ts";
import {
  alphaOf,
  BLACK,
  CENTRED,
  colorCube,
  colorsOf,
  cube,
  front,
  isCool,
  isWarm,
  nifti,
  volumeTests,
  VOXELS,
} from "./support.ts";

const LABELLED = { intent: 1002, type: "Int32" };
/** Slabs side by side. The front camera sees the first on its right. */
const slabs = (labels, options = LABELLED) => cube((r) => labels[Math.floor(r * labels.length / 16)], options);
const CORONAL = { slice: "coronal" };
const blob = (middle, r, a, s) => Math.max(0, 1 - Math.hypot(r - middle, a - 7.5, s - 7.5) ** 2 / 14);
/** From 0 to 1, and unlike its neighbours. */
const noise = (r, a, s) => Math.abs(Math.sin(r * 12.9 + a * 78.2 + s * 37.7) * 4375.85) % 1;
const inBall = (r, a, s) => Math.hypot(r - 7.5, a - 7.5, s - 7.5) < 7;

volumeTests("kinds of voxel", {
  async "labels have colours that are far apart, and nothing lies between them"({ draw }) {
    const file = slabs([1, 3, 8, 16, 47, 1005, 2030, 14175]);
    const flat = colorsOf(await draw(file, CORONAL));
    const colors = [...flat].map((color) => color.split(",").map(Number));
    assert.equal(colors.length, 8);
    for (const [i, a] of colors.entries()) {
      for (const b of colors.slice(0, i)) assert.ok(Math.hypot(...a.map((part, c) => part - b[c])) > 50, `${a} ${b}`);
    }
    const slanted = front({ position: [0.02, 0.01, 0.1], target: [0, 0, 0], height: 0.012 });
    for (const style of [{ shading: false }, { mode: "mip" }]) {
      assert.deepEqual(colorsOf(await draw(file, style)), flat);
      assert.ok(colorsOf(await draw(file, style, slanted)).isSubsetOf(flat));
    }
  },

  async "each of thousands of labels has its own colour"({ draw }) {
    const sform = [0.25, 0, 0, -7.875, 0, 1, 0, 0, 0, 0, 0.25, -7.875];
    const file = nifti([64, 1, 64], (r, _, s) => 1000 + 3 * (r + 64 * s), { ...LABELLED, sform });
    assert.equal(colorsOf(await draw(file, CORONAL)).size, 4096);
  },

  async "a label keeps its colour from file to file"({ draw }) {
    const all = await draw(slabs([1, 2, 3, 4]), CORONAL);
    const some = await draw(slabs([0, 2, 0, 4]), CORONAL);
    for (const x of [8, 40]) assert.deepEqual(pixel(some, x), pixel(all, x));
    assertNear(pixel(some, 56), BLACK, 0);
  },

  async "a curve colours labels by their numbers, and invents none"({ draw }) {
    const transfer = ["red", "lime", "blue"].map((color, i) => ({ value: i + 1, color, opacity: 1 }));
    for (const style of [CORONAL, { shading: false }]) {
      const frame = await draw(slabs([1, 3]), { ...style, transfer });
      assert.deepEqual(colorsOf(frame), new Set(["255,0,0,255", "0,0,255,255"]));
    }
  },

  async "a slice between two layers of labels keeps to one"({ draw }) {
    const camera = front({ position: [0.03, 0.02, 0.1], target: [0, 0, 0], height: 0.01 });
    assert.equal(colorsOf(await draw(cube((_, a) => a + 1, LABELLED), CORONAL, camera)).size, 1);
  },

  async "a label's outline and depth are exact at any step"({ draw }) {
    const file = cube((r, a, s) => Number(r === 8 && a === 8 && s > 3 && s < 12), LABELLED);
    // Seen from its corner, a column one voxel wide spans the square root of two.
    const camera = front({ position: [0.0995, 0, 0.1005], target: [-0.0005, 0, 0.0005], height: 0.002 });
    for (const step of [0.1, 0.5, 3]) {
      const frame = await draw(file, { step }, camera, { passes: ["color", "depth"] });
      for (const y of [30, 31, 32]) assertNear([8, 10, 53, 55].map((x) => alphaOf(frame, x, y)), [0, 255, 255, 0], 0);
      assertNear(pixel(frame, 32, 32, "depth"), [Math.SQRT2 * 0.0995], 4e-5);
    }
  },

  async "labels can be picked out from within others"({ draw }) {
    const file = cube((r, a, s) => Math.max(...[r, a, s].map((at) => Math.abs(at - 7.5))) < 3 ? 17 : 42, LABELLED);
    const inner = pixel(await draw(file, CORONAL));
    const frame = await draw(file, { labels: [99, 17, 3], shading: false }, front(), {
      passes: ["color", "depth", "normal"],
    });
    assertNear([...pixel(frame), alphaOf(frame, 4)], [...inner, 0], 0);
    assertNear(pixel(frame, 32, 32, "depth"), [0.097], 1e-4);
    assertNear(pixel(frame, 32, 32, "normal"), [0, 0, 1], 0.01);
  },

  async "a file that does not say what it holds is known by its values"({ load, renderer }) {
    const regions = (...labels) => (r) => labels[Math.floor(r * labels.length / 16)];
    const scan = (background, value) => (...at) => inBall(...at) ? value(noise(...at)) : background;
    const cases = [
      ["a mask", "labels", regions(0, 1)],
      ["a segmentation", "labels", regions(0, 1, 3, 0)],
      ["FreeSurfer's numbers", "labels", regions(0, 41, 42, 2030)],
      ["aseg", "labels", regions(0, 8, 47, 2030)],
      ["a phantom", "intensity", regions(0, 60, 120, 250)],
      ["a ramp", "intensity", (r) => r],
      ["a masked scan", "intensity", scan(0, (part) => Math.round(255 * part))],
      ["a scan of few shades", "intensity", scan(0, (part) => Math.round(5 * part))],
      ["a probability map with a plateau", "intensity", scan(0, (part) => Math.min(100, Math.round(2000 * part)))],
      ["a scan that rings", "intensity", scan(0, (part) => 1000 * part - 30)],
      ["a CT", "intensity", scan(-1000, (part) => Math.round(300 * part - 100))],
      ["a CT padded with zeros", "intensity", scan(0, (part) => part < 0.4 ? -990 - 50 * part : 500 * part)],
      ["a clipped CT", "intensity", (r, a, s) => r < 4 ? -160 : Math.round(300 * noise(r, a, s) ** 4 - 20)],
      ["a map", "signed", scan(0, (part) => 8 * part - 3)],
      ["a map of large estimates", "signed", scan(0, (part) => 3000 * (2 * part - 1) ** 3)],
      ["a map within NaN", "signed", scan(NaN, (part) => -3 - 5 * part)],
      ["a map with no background", "signed", (r, a, s) => 5 * (2 * noise(r, a, s) - 1) ** 3],
    ];
    for (const [name, kind, value] of cases) {
      using model = await load(cube(value, { type: "Float32" }), name === "aseg" ? "aseg.nii" : "scan.nii");
      const scene = new Scene({ environment: null });
      scene.add(model);
      const picture = (voxels) => (styleVolume(model, { ...CORONAL, voxels }), renderer.render(scene, front(), VOXELS));
      const guessed = (await picture()).color.join();
      for (const voxels of ["intensity", "signed", "labels"]) {
        assert.equal((await picture(voxels)).color.join() === guessed, voxels === kind, `${name} as ${voxels}`);
      }
    }
  },

  async "a signed map is warm above zero and cool below, with a weak sign or with negatives alone"({ draw }) {
    for (const [positive, negative] of [[8, -8], [12, -3], [0, -8]]) {
      const file = cube((...at) => positive * blob(11.5, ...at) + negative * blob(3.5, ...at), { type: "Float32" });
      for (const style of [undefined, CORONAL, { mode: "mip" }, { window: [1, 6] }]) {
        const frame = await draw(file, style);
        const right = pixel(frame, 16);
        const left = pixel(frame, 48);
        const corner = pixel(frame, 2, 2);
        assert.ok(
          isCool(left) && left[3] > 200 && isWarm(right) === positive > 0,
          JSON.stringify([style, left, right]),
        );
        assert.ok(corner[3] === 0 || corner.join() === BLACK.join());
      }
    }
  },

  async "a threshold hides what is nearer to zero, and a window below zero shows plain values"({ draw }) {
    const file = slabs([-6, -2, 0, 0, 0, 0, 2, 3], { type: "Float32", intent: 3 });
    const row = (frame) => [15, 13, 8, 3, 0].map((x) => pixel(frame, x));
    const cut = row(await draw(file, { ...CORONAL, threshold: 3 }, front(), VOXELS));
    assert.ok(isCool(cut[0]) && isWarm(cut[4]));
    assertNear(cut.slice(1, 4).flat(), [...BLACK, ...BLACK, ...BLACK], 0);
    const grey = row(await draw(file, { ...CORONAL, window: [-6, 4] }, front(), VOXELS));
    assertNear(grey.map(([red]) => red), [0, 102, 153, 204, 229.5]);
  },

  async "colours show as they are, however they are stored"({ draw }) {
    const color = (r, a) => a > 10 || r < 4 ? [0, 0, 0] : r < 10 ? [250, 120, 10] : [20, 60, 200];
    const planar = (type, scale) =>
      nifti([16, 16, 16, 3], (r, a, _, c) => scale * color(r, a)[c], { type, intent: 2003, sform: CENTRED });
    const files = [
      colorCube(color),
      ...[0, 255].map((alpha) => colorCube((...at) => [...color(...at), alpha])),
      colorCube((...at) => color(...at)[0] ? [...color(...at), 255] : [255, 255, 255, 0]),
      planar("Uint8", 1),
      planar("Float32", -1 / 255),
    ];
    for (const [index, file] of files.entries()) {
      for (const style of [CORONAL, { mode: "mip" }, { shading: false }]) {
        const frame = await draw(file, style);
        const expected = [20, 60, 200, 255, 250, 120, 10, 255, 0, 0, 0, "shading" in style ? 0 : 255];
        assertNear([8, 36, 60].flatMap((x) => pixel(frame, x)), expected, 4, `${index} ${JSON.stringify(style)}`);
      }
    }
    await assertFails(draw(files[0], { transfer: "heat" }), "INVALID_ARGUMENT", /holds colours, so `transfer`/);
  },

  async "an atlas that packs labels and probabilities into RGBA shows its likeliest labels"({ draw }) {
    const packed = colorCube((r, a) => r < 8 ? [5, 9, 200 - a, a] : [9, 5, 130, 120], { intent: 1002 });
    assert.deepEqual(colorsOf(await draw(packed, CORONAL)), colorsOf(await draw(slabs([5, 9]), CORONAL)));
  },
});

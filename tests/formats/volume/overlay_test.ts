import { Scene, styleVolume } from "../../../mod.ts";
import { assert, assertFails, assertNear, assertSamePicture, pixel } from "../../support/mod.ts";
import { colorsOf, cube, front, isCool, isWarm, nifti, volumeTests } from "./support.ts";

const SCAN = cube(() => 100);
const GREY = [100, 100, 100, 255];
const SLICE = { slice: "coronal", window: [0, 255] };
/** Label 1 in a block on the subject's upper right, in voxels of 2 mm that are stored superior, left, anterior. */
const BLOCK = nifti([6, 6, 6], (s, l, a) => Number(s > 3 && l < 2 && a > 1 && a < 4), {
  intent: 1002,
  sform: [0, -2, 0, 5, 0, 0, 2, -5, 2, 0, 0, -5],
});

volumeTests("overlays", {
  async "a map on another grid lies where its own coordinates say"({ load, draw }) {
    using volume = await load(BLOCK, "block.nii");
    const color = pixel(await draw(BLOCK, { slice: "coronal" }), 16, 16);
    const frame = await draw(SCAN, { ...SLICE, overlay: { volume, opacity: 1 } });
    // From 2 to 6 mm right and superior, at four pixels to a millimetre.
    const within = (place) => place >= 8 && place < 24;
    for (let y = 0; y < 64; y++) {
      for (let x = 0; x < 64; x++) {
        assertNear(pixel(frame, x, y), within(x) && within(y) ? color : GREY, 1, `${x} ${y}`);
      }
    }
    const half = await draw(SCAN, { ...SLICE, overlay: { volume } });
    assertNear(pixel(half, 16, 16), color.map((part, i) => (part + GREY[i]) / 2));
    assert.equal(colorsOf(await draw(SCAN, { ...SLICE, slice: { coronal: 0.9 }, overlay: { volume } })).size, 1);
  },

  async "a map shows through the solid scan around it, in 3D and in a projection"({ load, draw }) {
    using volume = await load(BLOCK, "block.nii");
    for (const style of [{}, { mode: "mip", window: [0, 255] }]) {
      const options = { passes: ["color", "depth"] };
      const bare = await draw(SCAN, style, front(), options);
      const frame = await draw(SCAN, { ...style, overlay: { volume } }, front(), options);
      assert.ok(pixel(frame, 16, 16)[1] < pixel(bare, 16, 16)[1] - 30 && isWarm(pixel(frame, 16, 16)));
      assertNear([...pixel(frame, 48, 16), ...pixel(frame, 16, 48)], [...pixel(bare, 48, 16), ...pixel(bare, 16, 48)]);
      assertNear(frame.depth, bare.depth, 1e-6);
    }
    const alone = await draw(cube(() => 0), { overlay: { volume } }, front(), { passes: ["depth"] });
    assertNear(pixel(alone, 16, 16, "depth"), [0.098], 1e-4);
  },

  async "a statistical map keeps both signs, and its threshold and window"({ load, draw }) {
    const values = [-6, -2, NaN, 0, 0, 2, 3, 6];
    using volume = await load(cube((r) => values[r >> 1], { type: "Float32" }), "map.nii");
    const row = async (overlay, style = SLICE) => {
      const frame = await draw(SCAN, { ...style, overlay: { volume, opacity: 1, ...overlay } });
      return values.map((_, i) => pixel(frame, 60 - 8 * i));
    };
    const signs = (colors) => colors.map((color) => isWarm(color) - isCool(color));
    assert.deepEqual(signs(await row({})), [-1, -1, 0, 0, 0, 1, 1, 1]);
    assert.deepEqual(signs(await row({ window: [-6, 6] })), [-1, -1, 0, 0, 0, 1, 1, 1]);
    for (const overlay of [{ threshold: 3 }, { threshold: -3 }, { window: [3, 6] }]) {
      for (const style of [SLICE, { transfer: "gray", thickness: 10 }]) {
        assert.deepEqual(signs(await row(overlay, style)), [-1, 0, 0, 0, 0, 0, 1, 1], JSON.stringify([overlay, style]));
      }
    }
    const colors = await row({ window: [3, 6] });
    assertNear([colors[3], colors[6], colors[7]].flat(), [...GREY, 0xe0, 0x28, 0x10, 255, 0xff, 0xee, 0x30, 255]);
  },

  async "an overlay stays with its scan, and goes with the next style"({ renderer, load, draw }) {
    const scene = new Scene({ environment: null });
    using scan = scene.add(await load(SCAN));
    using volume = await load(BLOCK, "block.nii");
    const expected = await draw(SCAN, { ...SLICE, overlay: { volume } });
    scan.position = [1, 0, 0];
    volume.position = [0, 5, 0];
    const camera = front({ position: [1, 0, 0.1] });
    styleVolume(scan, { ...SLICE, overlay: { volume } });
    assertSamePicture(await renderer.render(scene, camera), expected);
    styleVolume(scan, SLICE);
    volume.dispose();
    assert.deepEqual(colorsOf(await renderer.render(scene, camera)), new Set([GREY.join()]));
  },

  async "a map that cannot be aligned is refused, unless it has the scan's own grid"({ load, draw }) {
    const over = async (file) => {
      using volume = await load(file, "map.nii");
      return await draw(SCAN, { ...SLICE, overlay: { volume } });
    };
    const half = (r) => Number(r > 7);
    assertSamePicture(await over(nifti([16, 16, 16], half)), await over(cube(half)));
    await assertFails(over(nifti([16, 16, 8], half)), "INVALID_INPUT", /grids differ, and "map.nii" has neither/);
    const far = cube(half, { sform: [1, 0, 0, 50, 0, 1, 0, 0, 0, 0, 1, 0] });
    await assertFails(over(far), "INVALID_INPUT", /"map.nii" cannot be laid over "scan.nii".*do not overlap/);
  },
});

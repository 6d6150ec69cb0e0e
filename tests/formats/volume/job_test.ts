import { render } from "../../../mod.ts";
import { assert, assertNear, backlot, pixel, readPicture, tempFolder, test } from "../../support/mod.ts";
import { cube, isCool, isWarm, letterAt, nifti } from "./support.ts";

/** Grey, with a lighter bar through it on the subject's right, and another in front. */
const barred = (r, a) => r > 11 && a > 4 && a < 11 ? 200 : a > 13 ? 160 : 100;
const SLICED = { size: [96, 96], background: "white", window: [0, 255] };

function pictures(folder) {
  const output = folder.path("scan.png");
  return async (file, job) => {
    await render({ input: folder.write("scan.nii", file), output, ...SLICED, ...job });
    return await readPicture(output);
  };
}

test("slices keep to one convention and are marked, however the file is stored", async () => {
  using folder = tempFolder();
  const picture = pictures(folder);
  const stored = cube((i, j, k) => barred(15 - j, 15 - k, i), { sform: [0, -1, 0, 7.5, 0, 0, -1, 7.5, 1, 0, 0, -7.5] });
  const read = (
    frame,
  ) => [pixel(frame, 18)[0], pixel(frame, 78)[0], letterAt(frame, "left") + letterAt(frame, "right")];
  for (const slice of ["axial", "coronal"]) {
    const radiological = await picture(cube(barred), { slice });
    const neurological = await picture(stored, { slice, convention: "neurological" });
    assert.deepEqual([...read(radiological), ...read(neurological)], [200, 100, "RL", 100, 200, "LR"]);
    if (slice === "axial") assertNear([radiological, neurological].map((frame) => pixel(frame, 48, 13)[0]), [160, 160]);
  }
  const sagittal = await picture(stored, { slice: "sagittal" });
  assert.deepEqual([pixel(sagittal, 13)[0], read(sagittal)[2]], [160, "AP"]);
});

test("marks can be left out, and a file with no orientation gets a warning in their place", async () => {
  using folder = tempFolder();
  const run = async (file, ...flags) => {
    const output = folder.path("scan.png");
    const common = ["--slice", "axial", "--size", "96", "--background", "white", "--window", "0,255", "-o", output];
    const { code, stderr } = await backlot(["render", folder.write("scan.nii", file), ...common, ...flags]);
    assert.equal(code, 0, stderr);
    return [letterAt(await readPicture(output), "left"), /which side is left/.test(stderr)];
  };
  assert.deepEqual(await run(cube(barred), "--no-marks"), ["", false]);
  assert.deepEqual(await run(nifti([16, 16, 16], barred)), ["", true]);
});

test("the command lays a map over a scan", async () => {
  using folder = tempFolder();
  const values = [-6, -2, 2, 6];
  const sform = [4, 0, 0, -6, 0, 16, 0, 0, 0, 0, 16, 0];
  const map = folder.write("map.nii", nifti([4, 1, 1], (r) => values[r], { type: "Float32", sform }));
  const scan = folder.write("scan.nii", cube(() => 100));
  const output = folder.path("scan.png");
  const flags = ["--slice", "coronal", "--window", "0,255", "--size", "96", "-o", output];
  const overlay = ["--overlay", map, "--overlay-threshold", "3", "--overlay-opacity", "1", "--overlay-window", "3,6"];
  const { code, stderr } = await backlot(["render", scan, ...flags, ...overlay]);
  assert.equal(code, 0, stderr);
  const frame = await readPicture(output);
  assertNear([14, 40, 56].flatMap((x) => pixel(frame, x).slice(0, 3)), [0xff, 0xee, 0x30, ...Array(6).fill(100)]);
  assert.ok(isCool(pixel(frame, 82)));
});

test("a job picks labels, forces a reading, and names a wrong overlay option", async () => {
  using folder = tempFolder();
  const picture = pictures(folder);
  const regions = cube((r) => r < 8 ? 200 : 1, { intent: 1002 });
  const job = { slice: "coronal", marks: false, window: undefined };
  const picked = await picture(regions, { ...job, labels: [1] });
  assert.ok(isWarm(pixel(picked, 24)) && pixel(picked, 72)[0] === 0);
  const plain = await picture(regions, { ...job, voxels: "intensity", window: [0, 255] });
  assertNear(pixel(plain), [200, 200, 200, 255]);

  const overlay = folder.write("regions.nii", regions);
  const laid = await picture(cube(() => 0), { ...job, overlay, overlayLabels: [1], overlayOpacity: 1 });
  assertNear([24, 72].flatMap((x) => pixel(laid, x)), [24, 72].flatMap((x) => pixel(picked, x)));
  await assert.rejects(picture(regions, { overlay, overlayWindow: [5, 1] }), /overlay.?window.* a low value/i);
});

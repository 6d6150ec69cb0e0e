import { fileURLToPath } from "node:url";
import sharp from "sharp";
import { batch, contents, triangle } from "../batch/support.ts";
import { assert, assertNear, tempFolder, test } from "../support/mod.ts";

const PLUGIN = fileURLToPath(new URL("./rig_plugin.ts", import.meta.url));

/** Gives the files that a job writes, and its metadata with each camera's position. */
async function shoot(fields) {
  using folder = tempFolder();
  const input = folder.write("a.obj", triangle());
  const output = folder.path("out", fields.output ?? "{frame}.png");
  const [{ error }] = await batch({ input, plugin: [PLUGIN], metadata: true, ...fields, output });
  assert.ifError(error);
  const { "a.frames.json": text, ...files } = contents(folder.path("out"));
  const metadata = JSON.parse(atob(text));
  const eyes = metadata.frames.map(({ R, t }) =>
    [0, 1, 2].map((axis) => -R.reduce((sum, row, index) => sum + row[axis] * t[index], 0))
  );
  return { files, metadata, eyes };
}

test("a plugin's rig doubles a turntable into stereo pairs, which its placeholder names", async () => {
  const plain = await shoot({ turntable: true, frames: 3 });
  const { files, eyes, metadata } = await shoot({
    turntable: true,
    frames: 3,
    apart: 0.2,
    output: "{side}/{frame}.png",
  });
  const names = ["left", "right"].flatMap((side) => [0, 1, 2].map((frame) => `${side}/000${frame}.png`));
  assert.deepEqual(Object.keys(files).sort(), names);
  assert.deepEqual(metadata.frames.slice(0, 3).map(({ side }) => side), ["left", "right", "left"]);
  for (const [moment, middle] of plain.eyes.entries()) {
    const [left, right] = eyes.slice(2 * moment);
    assertNear(left.map((value, axis) => (value + right[axis]) / 2), middle, 1e-5);
    assertNear([Math.hypot(...left.map((value, axis) => value - right[axis]))], [0.2], 1e-5);
  }
});

test("each view has a video or a still of its own, and views never share one", async () => {
  const spin = { turntable: true, frames: 3, apart: 0.2 };
  const { files: stills } = await shoot({ ...spin, output: "{side}{frame}.webp", quality: 100 });
  const { files: videos } = await shoot({ ...spin, output: "{side}.webp", quality: 100 });
  const pixelsOf = (file, page) => sharp(Uint8Array.fromBase64(file), { page }).flatten().raw().toBuffer();
  for (const side of ["left", "right"]) {
    assert.deepEqual(await pixelsOf(videos[`${side}.webp`], 2), await pixelsOf(stills[`${side}0002.webp`], 0));
  }
  for (const [fields, ending] of [[spin, "mp4"], [{ apart: 0.2 }, "png"]]) {
    const { files } = await shoot({ ...fields, output: `{side}.${ending}` });
    assert.deepEqual(Object.keys(files).sort(), [`left.${ending}`, `right.${ending}`]);
  }
  await assert.rejects(shoot({ ...spin, output: "both.mp4" }), /needs \{side\}/);
  await assert.rejects(shoot({ ...spin, output: "{side}.png" }), /Put \{frame\}/);
});

test("a rig that builds on the cameras of a file keeps them all", async () => {
  using folder = tempFolder();
  const camera = (z) => ({
    K: [[9, 0, 8], [0, 9, 8], [0, 0, 1]],
    R: [[1, 0, 0], [0, -1, 0], [0, 0, -1]],
    t: [0, 0, z],
  });
  const cameras = folder.write("cameras.json", JSON.stringify([camera(2), camera(3)]));
  const { eyes } = await shoot({ cameras, apart: 2 });
  assertNear(eyes.flat(), [-1, 0, 2, 1, 0, 2, -1, 0, 3, 1, 0, 3], 1e-6);
});

test("a rig that would override another is refused", async () => {
  await assert.rejects(shoot({ turntable: true, sides: [0] }), /"rigs of a stranger" places its own .* "rigs"/);
});

test("flow does not cross a rig's cuts", async () => {
  const { files, eyes } = await shoot({ sides: [0, 40], pass: ["flow"], output: "{frame}.npy" });
  assert.notDeepEqual(eyes[1], eyes[2]);
  assert.equal(Object.keys(files).length, 4);
  for (const file of Object.values(files)) {
    const flow = new Float32Array(Uint8Array.fromBase64(file).slice(-16 * 16 * 8).buffer);
    assertNear([Math.max(...flow.map(Math.abs))], [0], 1e-3);
  }
});

test("what a plugin adds before the cameras are placed is framed, and what it adds after them is not", async () => {
  const distanceOf = ({ eyes }) => Math.hypot(...eyes[0]);
  const [plain, before, after] = [
    await shoot({}),
    await shoot({ scenePlate: true }),
    await shoot({ finishPlate: true }),
  ];
  assert.ok(distanceOf(before) > 5 * distanceOf(plain));
  assert.deepEqual(after.eyes, plain.eyes);
  assert.equal(after.metadata.planned, 1);
});

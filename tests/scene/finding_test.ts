import { symlinkSync } from "node:fs";
import { filesOf, run, scene } from "../staging/support.ts";
import { png } from "../support/meshes.ts";
import {
  assert,
  assertFails,
  assertNear,
  assertSamePicture,
  pixel,
  readPicture,
  tempFolder,
  test,
} from "../support/mod.ts";

const square = (library) =>
  `mtllib ${library}\nusemtl m\nv -1 -1 0\nv 1 -1 0\nv 1 1 0\nv -1 1 0\nvt 0 0\nf 1/1 2/1 3/1 4/1\n`;
async function draw(input, more) {
  const { bytes, results: [{ warnings }] } = await run({ input, format: "png", size: 32, ...more });
  return { ...await readPicture(bytes), warnings };
}

test("a package opens its assets unasked, and a planted manifest opens no neighbour", async () => {
  using folder = tempFolder();
  const red = await png([[[255, 0, 0, 255]]]);
  function model(within, texture) {
    folder.write(`${within}/m.mtl`, `newmtl m\nmap_Kd ${texture}\n`);
    return folder.write(`${within}/m.obj`, square("m.mtl"));
  }
  folder.write("crate/materials/textures/paint.png", red);
  const crate = model("crate/meshes", "paint.png");
  await assertFails(draw(crate), "NOT_FOUND");
  folder.write("crate/model.config", "<model/>");
  const [r, g] = pixel(await draw(crate));
  assert.ok(r > 150 && g < 80);

  folder.write("lid/model.config", "<model/>");
  const lid = model("lid/meshes", "model://crate/materials/textures/paint.png");
  await assertFails(draw(lid), "NOT_FOUND", /give the folder that holds both as `root`/);
  assertSamePicture(await draw(lid, { root: folder.path(".") }), await draw(crate), 1);

  folder.write("uploads/package.xml", "<package><name>uploads</name></package>");
  for (const name of ["alice/meshes/secret.png", "alice/textures/secret.png", "secret.png"]) {
    folder.write(`uploads/${name}`, red);
  }
  for (const path of ["../alice/meshes/secret.png", "../secret.png"]) {
    await assertFails(draw(model("uploads/bob", path)), "OUTSIDE_ROOT");
  }
  symlinkSync(folder.path("uploads/alice/textures"), folder.path("uploads/textures"));
  await assertFails(draw(model("uploads/bob", "../textures/secret.png")), "OUTSIDE_ROOT");
  folder.write("uploads/alice/meshes/a.obj", square("none.mtl"));
  const mesh = '<geometry><mesh filename="package://alice/meshes/a.obj"/></geometry>';
  await assertFails(
    draw(folder.write("uploads/bob/urdf/r.urdf", `<robot><link name="a"><visual>${mesh}</visual></link></robot>`)),
    "NOT_FOUND",
  );
});

test("`skip` goes on past a texture that cannot be decoded, and past a damaged normal map as if it were flat", async () => {
  using folder = tempFolder();
  const whole = await png(
    Array.from({ length: 64 }, (_, y) => Array.from({ length: 64 }, (_, x) => [x * y % 251, x, y, 200])),
  );
  folder.write("plain.mtl", "newmtl m\nKd 1 1 1\n");
  const plain = await draw(folder.write("plain.obj", square("plain.mtl")));
  for (const bytes of [whole.subarray(0, whole.length >> 1), "version https://git-lfs.github.com/spec/v1", ""]) {
    for (const map of ["map_Kd", "norm"]) {
      folder.write("bad.png", bytes);
      folder.write("m.mtl", `newmtl m\nKd 1 1 1\n${map} bad.png\n`);
      const input = folder.write("m.obj", square("m.mtl"));
      await assert.rejects(draw(input), /bad\.png/);
      const skipped = await draw(input, { missingTextures: "skip" });
      assert.match(`${skipped.warnings}`, /going on without image "bad.png"/);
      assertSamePicture(skipped, plain, 1);
    }
  }
});

test("the camera finds the subject past a far line, and within walls or a dome, but not within a casing", async () => {
  const subject = { type: "box", shader: "Unlit", material: { color: "red" } };
  const line = { type: "mesh", topology: "lines", positions: [[0, 0, 0], [-900, 0, -900]] };
  const walls = [[0, 0], [0, 90], [0, 180], [0, 270], [90, 0], [-90, 0]].map(([x, y]) => (
    {
      type: "group",
      rotation: [x, y, 0],
      objects: [{ type: "quad", width: 5, height: 5, position: [0, 0, -2.5], material: { doubleSided: true } }],
    }
  ));
  const dome = { type: "sphere", radius: 30, material: { doubleSided: true } };
  async function redPart(others) {
    const { color } = await draw(scene([subject, ...others]));
    return color.filter((red, at) => at % 4 === 0 && red > 200 && color[at + 1] < 50).length / 32 ** 2;
  }
  const speck = { ...line, positions: [[2.9, 0, 2.9], [2.9, 0, 2.901]] };
  const vanished = { type: "box", scale: 1e-12, position: [1.9, 0, -1.9] };
  for (const others of [[line], [speck], walls, [dome], [vanished]]) {
    assert.ok(await redPart(others) > 0.25, JSON.stringify(others[0]));
  }
  const casing = await draw(scene([subject, { type: "sphere", radius: 2 }]));
  assert.deepEqual([pixel(casing, 1, 1)[3], pixel(casing)[3]], [0, 255]);
  // A small part just under a skin, as an eye is, makes no dome of it.
  const head = await draw(scene([{ ...subject, position: [0, 0, 28] }, dome]));
  assertSamePicture(head, await draw(scene([dome])), 1);
});

test("the camera frames what stands on a model's own vast ground, and a scene's floor whole", async () => {
  const post = "o post\nv -1 0 0\nv 1 0 0\nv 0 2 0\nv 0 0 1\nf 1 2 3\nf 1 4 3\nf 4 2 3\n";
  const field = "o field\nv -99 0 -99\nv -99 0 99\nv 99 0 99\nv 99 0 -99\nf 5 6 7 8\n";
  const cameraFor = async (input) => (await filesOf({ input, size: 8, pass: ["id"] })).metadata.frames[0].t;
  const obj = (text) => ({ name: "m.obj", bytes: new TextEncoder().encode(text) });
  assertNear(await cameraFor(obj(post + field)), await cameraFor(obj(post)), 1e-5);
  assert.ok(Math.hypot(...await cameraFor(scene([{ type: "box" }, { type: "plane", scale: 200 }]))) > 100);
});

test("the camera looks into a small room by its open side, and stays outside a shell that holds only scraps", async () => {
  const wall = { type: "quad", width: 2, height: 2, position: [0, 0, -1], material: { doubleSided: true } };
  const walls = [[0, 90], [0, 180], [0, 270], [90, 0], [-90, 0]]
    .map(([x, y]) => ({ type: "group", rotation: [x, y, 0], objects: [wall] }));
  const block = { type: "box", height: 1.3, width: 0.6, depth: 0.6, shader: "Unlit", material: { color: "red" } };
  const booth = await draw(scene([block, ...walls]), { tonemap: "none" });
  assert.deepEqual(pixel(booth), [255, 0, 0, 255]);
  assert.equal(pixel(booth, 0, 0)[3], 0);

  const corners = [[0, 0, 0], [0.001, 0, 0], [0, 0.001, 0]];
  const positions = [-0.2, 0, 0.2].flatMap((shift) => corners.map((corner) => corner.map((value) => value + shift)));
  const closed = [...walls, wall];
  assertSamePicture(await draw(scene([{ type: "mesh", positions }, ...closed])), await draw(scene(closed)), 1);
});

test("the camera stays in front of a solid whose faces are mostly tiny ones on its back", async () => {
  const rivets = Array.from({ length: 400 }, () => [[0, 0, -0.6], [0, 0.01, -0.6], [0.01, 0, -0.6]]).flat();
  const back = [[-1, -1, -0.5], [0, 1, -0.5], [1, -1, -0.5]];
  const front = [[-1, -1, 0.5], [1, -1, 0.5], [0, 1, 0.5]];
  const input = scene([{ type: "mesh", positions: [...back, ...front, ...rivets], material: { doubleSided: false } }]);
  assertSamePicture(await draw(input), await draw(input, { azimuth: 35, elevation: 20 }), 1);
});

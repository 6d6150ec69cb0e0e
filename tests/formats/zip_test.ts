import { Buffer } from "node:buffer";
import { render } from "../../mod.ts";
import { drawFile, png } from "../support/meshes.ts";
import { assert, assertFails, backlot, pixel, readPicture, renderTest, tempFolder, test } from "../support/mod.ts";
import { zip } from "../support/zip.ts";

const SQUARE = "v -1 -1 0\nv 1 -1 0\nv 1 1 0\nv -1 1 0\nvt 0 0\nf 1/1 2/1 3/1 4/1\n";
const [RED, GREEN] = await Promise.all([png([[[255, 0, 0]]]), png([[[0, 255, 0], [0, 255, 0]]])]);

/** An OBJ with a material of one line. */
const square = (path, line) => ({
  [`${path}.obj`]: `mtllib ${path.split("/").at(-1)}.mtl\nusemtl skin\n${SQUARE}`,
  [`${path}.mtl`]: `newmtl skin\n${line}\n`,
});
const hueOf = (frame) => ["red", "green", "blue"].find((_, channel) => pixel(frame)[channel] > 150);
const THREE = {
  ...square("set/a", "Kd 1 0 0"),
  ...square("set/low/b", "Kd 0 1 0"),
  ...square("set/low/chair", "Kd 0 0 1"),
};

renderTest("a zip's model finds its texture wherever it was packed", async (renderer) => {
  using folder = tempFolder();
  const inner = zip(square("chair/chair", "map_Kd C:\\art\\Old Wood.tga"));
  const japanese = [[Buffer.from("955c96ca2e706e67", "hex"), RED], ...Object.entries(square("a", "map_Kd 表面.png"))];
  const archives = {
    nested: {
      ...square("a/b/c", "map_Kd ../maps/x.png"),
      "a/maps/x.png": RED,
      "x.png": GREEN,
      "__MACOSX/a/b/._c.obj": "fork",
    },
    download: { ...square("source/chair", "map_Kd WOOD.jpg"), "textures/wood.jpeg": RED },
    twice: { "source/chair.zip": inner, "textures/Old_Wood.tga.png": RED },
    nearest: { ...square("one/a", "map_Kd x.png"), "two/maps/x.png": GREEN, "one/maps/x.png": RED },
    japanese,
    unused: [...Object.entries(square("a", "Kd 1 0 0")), ["video.mp4", "", { size: 2 ** 32 - 2, method: 14 }]],
  };
  for (const [name, files] of Object.entries(archives)) {
    assert.equal(hueOf(await drawFile(renderer, folder.write(`${name}.zip`, zip(files)))), "red", name);
  }
});

renderTest("a zip's model reads nothing outside it, and what is wrong is named", async (renderer) => {
  using folder = tempFolder();
  const outside = folder.write("x.png", RED);
  for (
    const [files, code, message] of [
      [square("a", "map_Kd x.png"), "NOT_FOUND", /x.png/],
      [square("a", `map_Kd ${outside}`), "NOT_FOUND", /x.png/],
      [
        { ...square("a", "map_Kd x.png"), "b/x.png": RED, "c/x.png": Buffer.concat([GREEN, RED]) },
        "INVALID_INPUT",
        /could be/,
      ],
      [{ "x.png": RED, "scene.blend": "" }, "UNSUPPORTED", /no model .* "x.png", "scene.blend"/],
      [{ "inner.zip": "text that is long enough to search" }, "INVALID_INPUT", /"inner.zip": it is not a zip/],
      [{ "inner.zip": zip({ "a.obj": `${"#".repeat(1e5)}\n${SQUARE}` }) }, "LIMIT_EXCEEDED", /fileBytes/],
    ]
  ) await assertFails(renderer.load(folder.write("a.zip", zip(files)), { limits: { fileBytes: 1e4 } }), code, message);
});

renderTest("of several models one is chosen and reported, and another can be named", async (renderer) => {
  using folder = tempFolder();
  const show = async (name, entry) => {
    const warnings = [];
    const path = folder.write(name, zip({ "a.stl": "never read", ...THREE }));
    return [
      hueOf(await drawFile(renderer, path, { entry, onWarning: (message) => warnings.push(message) })),
      ...warnings,
    ];
  };
  assert.match((await show("set.zip")).join(), /^red,.*showing "set\/a.obj", of 4 models.*"set\/low\/b.obj", "a.stl"$/);
  assert.equal((await show("chair.zip"))[0], "blue");
  for (const entry of ["set/low/b.obj", "B.OBJ", "low\\b.*"]) assert.deepEqual(await show("set.zip", entry), ["green"]);
  await assertFails(show("set.zip", "hair.obj"), "NOT_FOUND", /no model "hair.obj"/);
});

test("jobs and the command name a zip's entry", async () => {
  using folder = tempFolder();
  const input = folder.write("set.zip", zip(THREE));
  await render({ input, output: folder.path("job.png"), size: [16, 16], entry: "chair.obj" });
  assert.equal(hueOf(await readPicture(folder.path("job.png"))), "blue");
  await backlot(["render", input, "--entry", "b.obj", "--size", "16x16", "-o", folder.path("flag.png")]);
  assert.equal(hueOf(await readPicture(folder.path("flag.png"))), "green");
});

renderTest("namesakes of one size are a tie unless they are copies, and thousands are told apart", async (renderer) => {
  const tga = (red, green) => Uint8Array.of(0, 0, 2, ...Array(9).fill(0), 1, 0, 1, 0, 24, 0, 0, green, red);
  const load = (files) => renderer.load(zip({ ...square("source/a", "map_Kd skin.tga"), ...files }));
  const copies = { "a/skin.tga": tga(255, 0), "b/skin.tga": tga(255, 0) };
  (await load(copies)).dispose();
  await assertFails(
    load({ ...copies, "c/skin.tga": tga(0, 255) }),
    "INVALID_INPUT",
    /could be "...a.skin.tga" or "...c.skin/,
  );

  using folder = tempFolder();
  const many = Array.from(
    { length: 2000 },
    (_, index) => [`t/d${index}/skin.tga`, index === 1234 ? tga(0, 255) : tga(255, 0)],
  );
  const path = folder.write(
    "a.zip",
    zip({ ...square("a", "map_Kd C:\\x\\d1234\\skin.tga"), ...Object.fromEntries(many) }),
  );
  assert.equal(hueOf(await drawFile(renderer, path)), "green");
});

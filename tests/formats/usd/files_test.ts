import { assertSurvivesDamage, png } from "../../support/meshes.ts";
import { assert, assertFails, assertNear, renderTest, tempFolder, test } from "../../support/mod.ts";
import { Crate, drawnAt, paint, parse, sampleCrate, shader, square, usda } from "../../support/usd.ts";
import { zip } from "../../support/zip.ts";

const textured = (file) =>
  square("Square", "rel material:binding = </Paint>") +
  paint(
    "color3f inputs:diffuseColor.connect = </Paint/Map.outputs:rgb>",
    shader("Map", "UsdUVTexture", `asset inputs:file = @${file}@`),
  );
const RED = await png([[[255, 0, 0]]]);

test("USD text gives one mesh however it is saved", async () => {
  const clean = usda(square());
  const { meshes } = await parse(clean);
  const notes =
    `"a note"; doc = """two "quoted"\nlines"""\ncustomData = { string "a}" = "\\"}"; dictionary d = { asset a = @}@ } }`;
  for (
    const file of [
      `\ufeff${clean.replaceAll("\n", "\r\n").replaceAll(" ", " \t")}`,
      clean.replaceAll("\n", "\r").trim(),
      clean.replaceAll("\n", " # def\n// }\n/* {\n */\n"),
      clean.replaceAll("(1,", "(.1E1,").replaceAll("0)", "-0.)").replace("3]", "3,\n]"),
      usda(
        square(
          "Square",
          `custom uniform string größe = 'x'\nasset a = @@@b\\@@@.png@@@\nrel r\nreorder nameChildren = ["a"]`,
          notes,
        ),
        notes,
      ),
    ]
  ) assert.deepEqual((await parse(file)).meshes[0].positions, meshes[0].positions, file);
});

test("a binary layer's values are read however they are packed, in old versions and new", async () => {
  for (const version of [6, 8, 12]) {
    const asset = await parse(sampleCrate(version));
    const [{ points, material, mesh }] = drawnAt(asset, 0.5);
    assert.equal(mesh.indices.length, 16 * 6);
    // The corner (16, 1, 0) is stretched, turned and moved to (-0.75, 18, 3), and then halved and stood up.
    assertNear(points.at(-1), [-0.375, 1.5, -9], 1e-3);
    assert.deepEqual([material.values._Color, material.mode, mesh.colors[3]], [[1, 0, 0, 1], "Fade", 0.5]);
  }
});

test("what is not sound USD is refused with its cause", async () => {
  for (
    const [file, code, message] of [
      ["solid cube", "INVALID_INPUT", /it is not USD/],
      [usda(square().replace("(1, 1, 0)", "(1 1 0)")), "INVALID_INPUT", /line 7: expected a comma, but found "1 0/],
      [usda(square()).slice(0, -5), "INVALID_INPUT", /the file ends/],
      [usda(square().replace("2, 3]", "2, 4]")), "INVALID_INPUT", /"\/Square" names point 4, but has 4/],
      [usda(square().replace("[4]", "[5]")), "INVALID_INPUT", /faceVertexCounts of "\/Square" do not fit/],
      [usda('def Xform "Empty" {}'), "INVALID_INPUT", /no visible mesh/],
      [usda('def BasisCurves "Hair" {}'), "UNSUPPORTED", /only 1 "BasisCurves"/],
      [sampleCrate().slice(0, -40), "INVALID_INPUT", /truncated or damaged/],
      [new Crate(3).file(), "UNSUPPORTED", /version 0.3.0/],
      [zip({ "a.png": RED }), "INVALID_INPUT", /holds no .usdc/],
    ]
  ) await assertFails(parse(file), code, message);
});

test("damaged USD is read or refused in one line", async () => {
  await assertSurvivesDamage(sampleCrate(), parse);
  await assertSurvivesDamage(usda(square()), parse);
});

test("a package finds its files despite case and folders, and within packages", async () => {
  const inner = zip({ "part.usda": usda(textured("0/red.png")), "0/red.png": RED });
  for (
    const files of [
      { "a.usda": usda(textured("./0/red.png")), "0/red.png": RED, "b.usda": "unread" },
      { "shoe/maps/Red.PNG": RED, "shoe/a.usd": usda(textured("C:\\work\\red.png")) },
      { "a.usda": usda("", "subLayers = [@0/inner.usdz@]"), "0/inner.usdz": inner },
      { "a.usda": usda(textured("inner.usdz[0/red.png]")), "inner.usdz": inner },
    ]
  ) assert.deepEqual([...(await parse(zip(files))).images[0].bytes], [...RED]);
  await assertFails(
    parse(zip({ "a.usda": usda(textured("red.png")), "0/red.png": RED, "1/red.png": await png([[[0, 255, 0]]]) })),
    "INVALID_INPUT",
    /could be "0.red.png" or "1.red.png"/,
  );
});

test("a package reads nothing beside it, and a missing texture is named or skipped", async () => {
  const file = zip({ "a.usda": usda(textured("red.png")) });
  const files = { "red.png": RED };
  await assertFails(parse(file, { files }), "NOT_FOUND", /texture "red.png" did not come with the model/);
  const { materials, warnings } = await parse(file, { files, options: { missingTextures: "skip" } });
  assert.deepEqual([materials[0].textures, warnings], [{}, ['going on without texture "red.png"']]);
});

renderTest("layers and their textures keep to the root", async (renderer) => {
  using folder = tempFolder();
  folder.write("parts/maps/red.png", RED);
  folder.write("parts/part.usda", usda(textured("maps/red.png")));
  const model = folder.write("shot/model.usda", usda("", "subLayers = [@../parts/part.usda@]"));
  await assertFails(renderer.load(model), "OUTSIDE_ROOT", /layer "..\/parts\/part.usda" lies outside/);
  using loaded = await renderer.load(model, { root: folder.path() });
  assertNear(loaded.bounds().max, [1, 1, 0], 1e-5);
  await assertFails(
    renderer.load(folder.write("b.usda", usda("", "subLayers = [@gone.usda@]"))),
    "NOT_FOUND",
    /gone.usda/,
  );
});

test("a small file that multiplies itself is refused", async () => {
  const levels = (metadata) =>
    Array.from(
      { length: 30 },
      (_, i) =>
        `def "L${i}" { def "a" (references = </L${i + 1}>; ${metadata}) {} def "b" (references = </L${
          i + 1
        }>; ${metadata}) {} }`,
    ).join("\n") +
    `def "L30" { ${square()} }`;
  await assertFails(parse(usda(levels("instanceable = true"))), "LIMIT_EXCEEDED", /number of nodes/);
  await assertFails(parse(usda(levels("")), { limits: { structureBytes: 1e7 } }), "LIMIT_EXCEEDED", /structure/);
  await assertFails(parse(usda('def "a" {'.repeat(5000))), "LIMIT_EXCEEDED", /depth/);
  assert.equal((await parse(usda(`${'def "a" {'.repeat(990)}${square()}${"}".repeat(990)}`))).nodes.length, 993);
  const own =
    'def PointInstancer "I" { rel prototypes = </I>\nint[] protoIndices = [0]\npoint3f[] positions = [(0, 0, 0)] }';
  await assertFails(parse(usda(own)), "LIMIT_EXCEEDED", /depth/);
});

import { fileURLToPath } from "node:url";
import { gzipSync } from "node:zlib";
import { Box, render } from "../../mod.ts";
import { parseIges } from "../../plugins/formats/cad/iges.ts";
import { parseStep } from "../../plugins/formats/cad/step.ts";
import { iges, StepBuilder } from "../support/cad.ts";
import { areasOf, cornersOf, drawnParts, parseWith } from "../support/meshes.ts";
import {
  assert,
  assertFails,
  assertNear,
  backlot,
  EXAMPLE_MODEL,
  pixel,
  readPicture,
  tempFolder,
  test,
} from "../support/mod.ts";
import { zip } from "../support/zip.ts";

const parse = (file, options) => parseWith(parseStep, `${file}`, options);
const drawn = async (file, options) => drawnParts(await parse(file, options));

/** The least corner and the greatest, in millimetres. */
function boundsOf({ corners }) {
  const { min, max } = Box.around(corners.flat());
  return [...min, ...max].map((value) => 1000 * value);
}

function lonePart(unit, program) {
  const file = new StepBuilder(program);
  file.product("wedge", [file.corner([1, 2, 3]).body], unit);
  return file;
}

test("STEP arrives upright and in metres, however it is saved", async () => {
  for (const [unit, size] of Object.entries({ mm: 1, inch: 25.4, m: 1000 })) {
    assertNear(boundsOf((await drawn(lonePart(unit)))[0]).map((value) => value / size), [0, 0, -2, 1, 3, 0], 1e-5);
  }
  assertNear(boundsOf((await drawn(lonePart("mm", "SolidWorks 2024")))[0]), [0, 0, 0, 1, 2, 3], 1e-5);
  assertNear(boundsOf((await drawn(lonePart(), { options: { keepAxes: true } }))[0]), [0, 0, 0, 1, 2, 3], 1e-5);
  const untidy = `\ufeff${lonePart("mm")}`.replace("wedge", "it''s; /* #1 T\\X2\\00FC\\X0\\r é").replaceAll(
    "=",
    " = /* it's; */ ",
  )
    .replaceAll("(", " ( ").replaceAll("_POINT", "_PO\r\nINT");
  const [part] = await drawn(untidy);
  assert.equal(part.path, "it's; /* #1 Tür é");
  assertNear(boundsOf(part), [0, 0, -2, 1, 3, 0], 1e-5);
});

test("an assembly keeps its levels and names, and shares the meshes of its parts", async () => {
  const file = new StepBuilder("SolidWorks");
  const part = file.product("wedge", [file.corner([1, 2, 3]).body]);
  const map = file.add(`REPRESENTATION_MAP(${part.origin},${part.shape})`);
  const pair = file.product("pair", [], "inch");
  const other = file.product("mapped", [file.add(`MAPPED_ITEM('',${map},${file.axes([0, 0, 7])})`)]);
  file.use(pair, part, file.axes([1, 0, 0]));
  file.use(pair, part, file.axes([0, 1, 0], [0, 0, 1], [0, 1, 0]), { reversed: true });
  const top = file.product("top");
  file.use(top, pair, file.axes([0, 0, 100]));
  file.use(top, other, file.axes());
  const asset = await parse(file);
  const parts = drawnParts(asset);
  assert.deepEqual([asset.meshes.length, ...parts.map(({ path }) => path)], [
    1,
    "top/pair/wedge",
    "top/pair/wedge",
    "top/mapped/wedge",
  ]);
  const expected = [[25.4, 0, 100, 26.4, 2, 103], [-2, 25.4, 100, 0, 26.4, 103], [0, 0, 7, 1, 2, 10]];
  assertNear(parts.flatMap(boundsOf), expected.flat(), 1e-4);
});

test("faces, bodies, shapes and single uses keep their colours deep in an assembly", async () => {
  const file = new StepBuilder();
  const [first, second] = ["painted", "plain"].map((name) => file.corner([1, 2, 3], name));
  const part = file.product("part", [first.body, second.body]);
  const top = file.product("top");
  file.use(top, part, file.axes([5, 0, 0]));
  file.paint(part.shape, "blue");
  file.paint(first.body, [1, 0.5, 0]);
  file.paint(first.faces[0], "green", { transparency: 0.75 });
  file.paint(first.body, "white", { use: file.use(top, part, file.axes([9, 0, 0])) });
  const parts = (await drawn(file)).map(({ path, mesh, material: { values, mode } }) =>
    `${path.split("/").at(-1)} ${areasOf(mesh).length} ${values._Color.map((value) => +value.toFixed(3))} ${mode}`
  );
  assert.deepEqual(parts.slice(0, 3).sort(), [
    "painted 1 0,1,0,0.25 Transparent",
    "painted 3 1,0.214,0,1 Opaque",
    "plain 4 0,0,1,1 Opaque",
  ]);
  assert.deepEqual(parts.slice(3).map((text) => text.split(" ")[2]), Array(3).fill("1,1,1,1"));
});

test("a ball is round to within a pixel at the picture's size, and its seam does not show", async () => {
  const file = new StepBuilder();
  file.product("ball", [file.ball(10)]);
  const counts = [];
  for (const resolution of [256, 1024]) {
    const [{ mesh }] = await drawn(file, { options: { resolution } });
    const corners = cornersOf(mesh);
    const normals = cornersOf(mesh, "normals");
    const areas = areasOf(mesh);
    const sunk = corners.map((corner, i) =>
      10 - Math.hypot(...corner.map((value, axis) => (value + corners[i % 3 ? i - 1 : i + 2][axis]) / 2))
    );
    assert.ok(Math.max(...sunk) < 20 / resolution, `${Math.max(...sunk) * resolution / 20} pixels`);
    const isSeen = (_, i) => Math.hypot(...areas[i / 3 | 0]) > 1e-9;
    assertNear(normals.filter(isSeen).flat(), corners.filter(isSeen).flat().map((value) => value / 10), 0.06);
    counts.push(areas.length);
  }
  assert.ok(counts[1] > 2 * counts[0]);
});

test("an assembly reads the files that hold its parts", async () => {
  const file = new StepBuilder("SolidWorks");
  const top = file.product("top");
  const part = file.product("bought");
  file.use(top, part, file.axes([5, 0, 0]));
  file.add(
    `APPLIED_DOCUMENT_REFERENCE(${
      file.add("DOCUMENT_FILE('parts\\\\wedge.stp','','',$,'',$)")
    },'',(${part.definition}))`,
  );
  const [only] = await drawn(file, { files: { "parts/wedge.stp": `${lonePart("inch")}` } });
  assert.equal(only.path, "top/bought");
  assertNear(boundsOf(only), [5, 0, 0, 30.4, 50.8, 76.2], 1e-4);
  await assertFails(parse(file), "NOT_FOUND", /parts\/wedge.stp/);
});

test("IGES arrives with its name and colour, upright and in metres, whatever its line ends", async () => {
  const text = iges([2, 1], [100, 50, 0]);
  for (const saved of [text, text.replaceAll("\n", "\r\n"), text.replaceAll("\n", "")]) {
    const [part] = drawnParts(await parseWith(parseIges, saved));
    assert.equal(part.path, "PANEL");
    assertNear([...boundsOf(part), ...part.material.values._Color], [0, 0, -25.4, 50.8, 0, 0, 1, 0.214, 0, 1], 1e-3);
  }
  await assertFails(parseWith(parseIges, text.slice(0, -90)), "INVALID_INPUT", /cut short/);
});

test("STEP that is cut short, senseless or multiplies itself is refused, and the next file is read", async () => {
  const doubling = lonePart();
  const circular = lonePart();
  Array.from({ length: 40 }, () => doubling.product("level")).reduce((parent, child) => {
    for (let i = 0; i < 2; i++) doubling.use(parent, child, child.origin);
    return child;
  });
  const loop = circular.product("loop");
  for (const parent of [circular.product("top"), loop]) circular.use(parent, loop, loop.origin);
  for (
    const [file, code, message] of [
      ["solid cube", "INVALID_INPUT", /not STEP/],
      [`${lonePart()}`.slice(0, -200), "INVALID_INPUT", /cut short/],
      [`${lonePart()}`.replace(/CLOSED_SHELL\('',\(.*\)\)/, "CLOSED_SHELL('',(#9999))"), "INVALID_INPUT", /surfaces/],
      [circular, "INVALID_INPUT", /part of itself/],
      [doubling, "LIMIT_EXCEEDED", /nodes/],
    ]
  ) await assertFails(parse(file), code, message);
  assert.equal((await drawn(lonePart())).length, 1);
});

test("a job's `up` replaces the guess, and does not add to it", async () => {
  using folder = tempFolder();
  const input = folder.write("panel.igs", iges([2, 1], [100, 0, 0]));
  const shown = async (up) => {
    await render({
      input,
      up,
      output: folder.path("a.png"),
      size: [16, 16],
      azimuth: 0,
      elevation: 0,
      orthographic: true,
    });
    return pixel(await readPicture(folder.path("a.png")))[3] === 255;
  };
  assert.deepEqual([await shown(undefined), await shown("z"), await shown("y")], [false, false, true]);
});

test("the library prints nothing, can be replaced, and is missed only by its own formats", async () => {
  using folder = tempFolder();
  const input = folder.write("panel.igs", iges([2, 1], [100, 0, 0]));
  const run = (inputs, env) =>
    backlot(["render", ...inputs, "-o", folder.path("{name}.png"), "--size", "16x16", "--env", "none"], { env });
  const library = JSON.stringify(fileURLToPath(import.meta.resolve("occt-import-js")));
  const other = folder.write("other.cjs", `console.error("replaced"); module.exports = require(${library});`);
  const { code, stdout, stderr } = await run([input], { BACKLOT_OCCT: other });
  assert.deepEqual([code, (stdout + stderr).match(/replaced|entities/g)], [0, ["replaced"]]);
  const without = await run([input, EXAMPLE_MODEL], { BACKLOT_OCCT: folder.path("missing.js") });
  assert.match(without.stderr, /panel.igs": BACKLOT_OCCT names .* which cannot be loaded\n/);
  assert.ok(folder.list().includes("lamp.png"));
});

test("compressed STEP is read from a gzip or a zip", async () => {
  const text = `${lonePart("mm")}`;
  for (const bytes of [gzipSync(text), zip({ "readme.txt": "", "wedge.stp": text })]) {
    assertNear(boundsOf(drawnParts(await parseWith(parseStep, bytes))[0]), [0, 0, -2, 1, 3, 0], 1e-5);
  }
  await assertFails(parseWith(parseStep, gzipSync(text).subarray(0, 99)), "INVALID_INPUT", /gzip/);
});

test("tessellated STEP gives its triangles, strips and fans, unless it has the exact body too", async () => {
  const file = new StepBuilder();
  const points = file.add("COORDINATES_LIST('',5,((9.,9.,9.),(0.,0.,0.),(2.,0.,0.),(2.,1.,0.),(0.,1.,0.)))");
  const plain = file.add(`TRIANGULATED_FACE('',${points},5,(),$,(),((2,3,4)))`);
  const complex = file.add(
    `COMPLEX_TRIANGULATED_FACE('',${points},4,((0.,0.6,0.8)),$,(2,3,4,5),((1,2,4,3)),((1,2,3,4)))`,
  );
  file.paint(complex, "red");
  file.product("sheet", [file.add(`TESSELLATED_SHELL('',(${plain},${complex}),$)`)], "inch");
  const { body } = file.corner([1, 2, 3]);
  file.product("both", [body, file.add(`TESSELLATED_SOLID('',(${plain}),${body})`)]);
  const asset = await parse(file);
  const [grey, red, ...exact] = drawnParts(asset);
  assertNear(boundsOf(grey), [0, 0, -25.4, 50.8, 0, 0], 1e-4);
  assertNear(areasOf(red.mesh).map((area) => area[2] / 25.4 ** 2), [1, 1, 1, 1], 1e-5);
  assertNear(cornersOf(red.mesh, "normals")[0], [0, 0.6, 0.8], 1e-6);
  assert.deepEqual(red.material.values._Color, [1, 0, 0, 1]);
  assert.deepEqual([exact.map(({ corners }) => corners.length), asset.warnings], [[12], []]);
  await assertFails(parse(`${file}`.replace("((2,3,4))", "((2,3,6))")), "INVALID_INPUT", /names a point/);
});

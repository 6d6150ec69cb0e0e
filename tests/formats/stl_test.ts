import { render } from "../../mod.ts";
import { parseStl } from "../../plugins/formats/stl/parse.ts";
import { areasOf, assertSurvivesDamage, cornersOf, parseWith } from "../support/meshes.ts";
import { assert, assertFails, assertNear, pixel, readPicture, tempFolder, test } from "../support/mod.ts";

const parse = (data, options) => parseWith(parseStl, data, options);
const SQUARE = [[[0, 0, 0], [1, 0, 0], [1, 1, 0]], [[0, 0, 0], [1, 1, 0], [0, 1, 0]]];

function text(facets, name = "part") {
  const facet = (corners) =>
    `facet normal 0 0 0\n outer loop\n${
      corners.map((at) => `  vertex ${at.join(" ")}\n`).join("")
    } endloop\nendfacet\n`;
  return `solid ${name}\n${facets.map(facet).join("")}endsolid ${name}\n`;
}

function binary(facets, { header = "", words = [], count = facets.length } = {}) {
  const bytes = new Uint8Array(84 + 50 * facets.length);
  const view = new DataView(bytes.buffer);
  bytes.set([...header.padEnd(80)].map((letter) => letter.charCodeAt(0)));
  view.setUint32(80, count, true);
  facets.forEach((corners, i) => {
    [NaN, 0, -1, ...corners.flat()].forEach((value, j) => view.setFloat32(84 + 50 * i + 4 * j, value, true));
    view.setUint16(132 + 50 * i, words[i] ?? 0, true);
  });
  return bytes;
}

/** The side of a cylinder round the Y axis, with a lid. */
function can(sides) {
  const at = (i, y) => [Math.cos(2 * Math.PI * (i % sides) / sides), y, -Math.sin(2 * Math.PI * (i % sides) / sides)];
  return Array.from({ length: sides }, (_, i) => [
    [at(i, 0), at(i + 1, 0), at(i + 1, 1)],
    [at(i, 0), at(i + 1, 1), at(i, 1)],
    [at(i, 1), at(i + 1, 1), [0, 1, 0]],
  ]).flat();
}

test("STL gives one mesh however it is saved, whatever its facet normals say", async () => {
  const { meshes } = await parse(text(SQUARE));
  assert.deepEqual(cornersOf(meshes[0]), SQUARE.flat());
  assert.deepEqual([...meshes[0].normals], Array(4).fill([0, 0, 1]).flat());
  for (
    const file of [
      binary(SQUARE),
      binary(SQUARE, { header: "solid part\nfacet normal 0 0 1" }),
      binary(SQUARE, { count: 0 }),
      binary(SQUARE, { words: [0xffff, 0xffff] }),
      `\ufeff${text(SQUARE).toUpperCase().replaceAll("\n", "\r\n").replaceAll(" ", "\t")}`,
      text(SQUARE).replaceAll("normal 0 0 0", "normal -1.#IND00 nan 0").replaceAll(" 1", " +1,000e+000"),
    ]
  ) assert.deepEqual((await parse(file)).meshes, meshes);
});

test("a facet of four corners is two triangles", async () => {
  const { meshes } = await parse(text([[[0, 0, 0], [2, 0, 0], [2, 1, 0], [0, 1, 0]]]));
  assertNear(areasOf(meshes[0]).flat(), [0, 0, 1, 0, 0, 1], 1e-6);
});

test("each solid of an STL is a named node", async () => {
  const { nodes, meshes } = await parse(text(SQUARE, "left wing") + text([], "empty") + text([SQUARE[0]], "é #2"));
  assert.deepEqual(nodes.map(({ name, parts }) => [name, areasOf(meshes[parts[0].mesh]).length]), [
    ["left wing", 2],
    ["é #2", 1],
  ]);
});

test("generated normals are smooth round a cylinder and sharp at its rim, whichever way facets wind", async () => {
  for (const reversed of [() => false, (i) => i % 5 < 2]) {
    const { meshes: [mesh], materials } = await parse(binary(can(12).map((f, i) => reversed(i) ? f.toReversed() : f)));
    const normals = cornersOf(mesh, "normals");
    cornersOf(mesh).forEach(([x, , z], corner) => {
      const facet = Math.floor(corner / 3);
      const outward = facet % 3 === 2 ? [0, 1, 0] : [x, 0, z];
      assertNear(normals[corner], outward.map((value) => reversed(facet) ? -value : value), 1e-5);
    });
    assert.ok(materials[0].doubleSided);
  }
});

test("a 45 degree chamfer stays an edge", async () => {
  const { meshes: [mesh] } = await parse(binary(can(8)));
  const normals = cornersOf(mesh, "normals");
  areasOf(mesh).forEach((area, i) => assertNear(normals[3 * i], area.map((v) => v / Math.hypot(...area)), 1e-5));
});

test("a rough scan is smooth even across edges that a designed part keeps", async () => {
  const at = (x, y) => [x, y, 0.3 * Math.sin(x * x + 7 * y * y + x * y)];
  const facets = Array.from({ length: 400 }, (_, i) => [i % 20, Math.floor(i / 20)]).flatMap(([x, y]) => [
    [at(x, y), at(x + 1, y), at(x + 1, y + 1)],
    [at(x, y), at(x + 1, y + 1), at(x, y + 1)],
  ]);
  assert.equal((await parse(binary(facets))).meshes[0].positions.length, 3 * 21 * 21);
  const floor = SQUARE.map((corners) => corners.map(([x, y]) => [20 * x, 20 * y, -1]));
  assert.ok((await parse(binary([...facets, ...floor]))).meshes[0].positions.length > 3 * (21 * 21 + 4));
});

test("facet colours follow VisCAM, or Materialise where the header says so", async () => {
  const colorsOf = async (options) => cornersOf((await parse(binary(SQUARE, options))).meshes[0], "colors");
  const viscam = await colorsOf({ words: [0x8000 | 31, 0x8000 | 31 << 10] });
  assert.deepEqual([viscam[0], viscam[3]], [[0, 0, 1], [1, 0, 0]]);
  const materialise = await colorsOf({ header: "COLOR=\0\xff\0\xff", words: [31, 0x8000] });
  assert.deepEqual([materialise[0], materialise[3]], [[1, 0, 0], [0, 1, 0]]);
  assert.deepEqual((await colorsOf({ header: "COLOR=\0\xff\0\xff" }))[0], [0, 1, 0]);
});

test("a broken STL is refused with the place of the fault", async () => {
  for (
    const [file, message] of [
      [binary(SQUARE).subarray(0, 150), /counts 2 facets.*room for 1/],
      [binary(SQUARE, { count: 0x00ffffff }), /counts 16777215 facets/],
      [binary([SQUARE[0], [[0, 0, 0], [1, NaN, 0], [0, 1, 0]]]), /facet 2 has a vertex at NaN/],
      [text(SQUARE).replace("1 0 0", "1 nan 0"), /line 5: "nan" is not a finite/],
      [text(SQUARE).replace("vertex 1 0 0", ""), /line 8: a facet has 2 vertices/],
      [text(SQUARE).split("endloop")[0], /ends within a facet/],
      [text([]), /no facets/],
      ["<html>", /line 1: "<html>" is not a word of STL/],
    ]
  ) await assertFails(parse(file), "INVALID_INPUT", message);
  await assertFails(parse(binary(can(99)), { limits: { geometryBytes: 9999 } }), "LIMIT_EXCEEDED");
});

test("a damaged STL is read or refused in one line", async () => {
  await assertSurvivesDamage(text(SQUARE), parse);
  await assertSurvivesDamage(binary(can(3)), parse);
});

test("a bare mesh stands out from white and from black, and its faces from each other", async () => {
  using folder = tempFolder();
  const input = folder.write("CAN.STL", binary(can(4)));
  await render({ input, output: folder.path("can.png"), size: [64, 64], elevation: 45, up: "y" });
  const picture = await readPicture(folder.path("can.png"));
  const side = pixel(picture, 32, 46);
  const lid = pixel(picture, 32, 24);
  for (const [, green, , alpha] of [side, lid]) assert.ok(alpha === 255 && green > 60 && green < 225, `${green}`);
  assert.ok(Math.abs(side[1] - lid[1]) > 10, `${side} and ${lid}`);
});

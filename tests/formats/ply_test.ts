import { parsePly } from "../../plugins/formats/ply/parse.ts";
import { areasOf, assertSurvivesDamage, bytesOf, cornersOf, drawFile, parseWith, png } from "../support/meshes.ts";
import { assert, assertFails, assertNear, pixel, renderTest, tempFolder, test } from "../support/mod.ts";

const parse = (data, options) => parseWith(parsePly, data, options);
const FORMATS = ["ascii", "binary_little_endian", "binary_big_endian"];
const TYPES = {
  char: Int8Array,
  uchar: Uint8Array,
  short: Int16Array,
  ushort: Uint16Array,
  int: Int32Array,
  uint32: Uint32Array,
  float: Float32Array,
  double: Float64Array,
};

/** `elements` has, by name, the properties as the header spells them and then the rows. */
function ply(elements, { format = "ascii", comments = [] } = {}) {
  const header = ["ply", `format ${format} 1.0`, ...comments.map((comment) => `comment ${comment}`)];
  const rows = Object.entries(elements).flatMap(([name, [declared, ...rows]]) => {
    const properties = declared.split(", ");
    header.push(`element ${name} ${rows.length}`, ...properties.map((property) => `property ${property}`));
    return rows.map((row) =>
      row.flatMap((value, i) => {
        const [type, lengthType, entryType] = properties[i].split(" ");
        return type === "list" ? [[lengthType, value.length], ...value.map((v) => [entryType, v])] : [[type, value]];
      })
    );
  });
  const start = `${header.join("\n")}\nend_header\n`;
  if (format === "ascii") return start + rows.map((row) => `${row.map(([, value]) => value).join(" ")}\n`).join("");
  const encoded = rows.flat().map(([type, value]) => [...new Uint8Array(TYPES[type].of(value).buffer)]);
  return Uint8Array.from([...bytesOf(start), ...encoded.flatMap((b) => format.includes("big") ? b.reverse() : b)]);
}

const XYZ = "float x, float y, float z";
const RGB = "uchar red, uchar green, uchar blue";
const INDICES = "list uchar int vertex_indices";
const CORNERS = [[-1, -1, 0], [1, -1, 0], [1, 1, 0], [-1, 1, 0]];
const SQUARE = { vertex: [XYZ, ...CORNERS], face: [INDICES, [[0, 1, 2, 3]]] };
const withEach = (declared, extra) => [`${XYZ}, ${declared}`, ...CORNERS.map((at, i) => [...at, ...extra(i)])];
const grid = (side, step) =>
  Array.from({ length: side * side }, (_, i) => [i % side, Math.floor(i / side), 0].map((value) => value * step));

test("PLY gives one mesh in every encoding, with any types, order and unknown elements", async () => {
  const { meshes } = await parse(ply(SQUARE));
  assert.deepEqual(areasOf(meshes[0]), [[0, 0, 2], [0, 0, 2]]);
  const odd = {
    camera: ["list ushort double path, short id", [[1, 2, 3], 7]],
    face: ["char flags, list uint32 ushort vertex_index", [-3, [0, 1, 2, 3]]],
    vertex: ["double z, int quality, char y, short x", ...CORNERS.map(([x, y, z]) => [z, 10, y, x])],
  };
  const files = FORMATS.flatMap((format) => [ply(SQUARE, { format }), ply(odd, { format })]);
  for (const file of [...files, `\ufeff${ply(SQUARE).replaceAll("\n", " \r\n\r\n")}`]) {
    const asset = await parse(file);
    assert.deepEqual([asset.meshes, asset.warnings], [meshes, []]);
  }
});

test("strips keep one winding, restart at -1 and drop their stitches", async () => {
  for (const format of FORMATS) {
    const tristrips = ["list int int vertex_indices", [[0, 1, 3, 2, -1, 0, 0, 0, 1, 3]], [[0, 1, 2]]];
    const { meshes: [mesh] } = await parse(ply({ vertex: SQUARE.vertex, tristrips }, { format }));
    assert.deepEqual(areasOf(mesh), Array(4).fill([0, 0, 2]));
  }
});

test("colours of any type are sRGB, from the vertices or else the faces", async () => {
  const colorOf = async (elements) => (await parse(ply({ ...SQUARE, ...elements }))).meshes[0].colors?.subarray(0, 3);
  const face = [`${INDICES}, ${RGB}`, [[0, 1, 2, 3], 255, 51, 0]];
  for (
    const elements of [
      { vertex: withEach(`${RGB}, uchar alpha`, () => [255, 51, 0, 0]) },
      { vertex: withEach("float r, float g, float b", () => [1, 0.2, 0]) },
      { vertex: withEach("float red, float green, float blue", () => [255, 51, 0]) },
      { vertex: withEach("ushort red, ushort green, ushort blue", () => [65535, 13107, 0]) },
      { vertex: withEach("float f_dc_0, float f_dc_1, float f_dc_2", () => [2, -0.6 * Math.sqrt(Math.PI), -2]) },
      { face },
      { face, vertex: withEach(RGB, () => [192, 192, 192]) },
    ]
  ) assertNear(await colorOf(elements), [1, 0.0331, 0], 1e-4);
  assert.equal(await colorOf({ vertex: withEach(RGB, () => [255, 255, 255]) }), undefined);
});

test("a PLY's normals are kept, and turned to the side that each face shows", async () => {
  const vertex = withEach("float nx, float ny, float nz", () => [3, 0, 4]);
  const { meshes: [mesh] } = await parse(ply({ vertex, face: [INDICES, [[0, 1, 2]], [[0, 3, 2]]] }));
  const normals = cornersOf(mesh, "normals");
  assertNear([normals[0], normals[3]].flat(), [0.6, 0, 0.8, -0.6, 0, -0.8], 1e-6);
});

test("edges without faces are lines", async () => {
  const { meshes: [mesh] } = await parse(ply({ vertex: SQUARE.vertex, edge: ["int vertex1, int vertex2", [0, 2]] }));
  assert.deepEqual([mesh.topology, cornersOf(mesh)], ["lines", [CORNERS[0], CORNERS[2]]]);
});

test("a cloud's points are sized by their spacing, and lost ones are dropped", async () => {
  for (const step of [1e-3, 50]) {
    const { meshes: [mesh], materials } = await parse(ply({ vertex: [XYZ, ["nan", 0, 0], ...grid(60, step)] }));
    assert.deepEqual([mesh.topology, mesh.positions.length], ["points", 3 * 3600]);
    assertNear(materials[0].values._PointSize / step, 1.7, 0.3);
  }
});

test("a survey keeps its millimetres", async () => {
  const far = CORNERS.map(([x, y]) => [500000.25 + x / 1000, 5400000.5 + y / 1000, 30]);
  for (const format of FORMATS) {
    const { nodes, meshes } = await parse(
      ply({ ...SQUARE, vertex: ["double x, double y, double z", ...far] }, { format }),
    );
    assertNear(nodes[0].position, [500000.25, 5400000.5, 30], 1e-8);
    assertNear(meshes[0].positions, CORNERS.flat().map((value) => value / 1000), 1e-8);
  }
});

test("numbers that the header does not declare are passed over, on any face or on every vertex", async () => {
  const text = ply({ ...SQUARE, face: [INDICES, [[0, 1, 2]], [[0, 2, 3]]] });
  const { meshes } = await parse(text);
  for (const file of [text.replace("3 0 2 3", "3 0 2 3 255 0 0"), text.replace(/^-?1 -?1 0$/gm, "$& 0.5")]) {
    const asset = await parse(file);
    assert.deepEqual(asset.meshes, meshes);
    assert.match(asset.warnings.join(), /numbers that its header does not declare/);
  }
  const cloud = ply({ vertex: SQUARE.vertex }).replace("end_header", `property ${INDICES}\nend_header`);
  assert.deepEqual([...(await parse(cloud)).meshes[0].positions], CORNERS.flat());
});

test("<this> in a texture's name is the file's own", async () => {
  const { images } = await parse(ply(SQUARE, { comments: ["TextureFile <this>_A.png"] }), { name: "$& v1.2.ply" });
  assert.equal(images[0].uri, "$& v1.2_A.png");
});

test("a broken PLY is refused with the place of the fault", async () => {
  const text = ply(SQUARE);
  const binary = ply(SQUARE, { format: FORMATS[1] });
  for (
    const [file, message] of [
      ["solid", /line 1: it does not start with "ply"/],
      [text.replace("float y", "real y"), /line 5: "real" is not a type/],
      [text.replace("float y", "float w"), /no vertices with the properties/],
      [text.replace("4 0 1 2 3", "4 0 1 2 4"), /line 14: there is no vertex 4/],
      [text.replace("1 1 0", "1 1"), /line 12: the line ends before a number/],
      [text.replace("1 1 0", "1 nan 0"), /vertex 2 is in use/],
      [text.replace("vertex 4", "vertex 5"), /line 14: this "vertex" has more numbers/],
      [text.replace("vertex 4", "vertex 3").replace("-1 1 0", "0 1 0"), /line 13: this "face" has more numbers/],
      [text.replace("face 1", "face 999999999999"), /ends after 1 of the 999999999999 "face" rows/],
      [text.split("end_header")[0], /ends before "end_header"/],
      [binary.subarray(0, -3), /byte \d+: the file ends/],
    ]
  ) await assertFails(parse(file), "INVALID_INPUT", message);
});

test("a damaged PLY is read or refused in one line", async () => {
  const elements = {
    vertex: withEach(`float nx, float ny, float nz, ${RGB}`, (i) => [0, 0, 1, i, 9, 9]),
    face: [`${INDICES}, list uchar float texcoord`, [[0, 1, 2], [0, 0, 1, 0, 1, 1]], [[0, 1, 2, 3], []]],
    tristrips: ["list int int vertex_indices", [[0, 1, 3, 2, -1]]],
  };
  for (const format of FORMATS.slice(0, 2)) await assertSurvivesDamage(ply(elements, { format }), parse);
  await assertSurvivesDamage(ply({ vertex: elements.vertex }), parse);
});

renderTest("PLY textures are upright, and a bare cloud covers its surface", async (renderer) => {
  using folder = tempFolder();
  folder.write("my skin.png", await png([...Array(4).fill([[255, 0, 0]]), ...Array(4).fill([[0, 0, 255]])]));
  folder.write("green.png", await png([[[0, 255, 0]]]));
  const uvs = CORNERS.map(([x, y]) => [(x + 1) / 2, (y + 1) / 2]);
  const face = [`${INDICES}, list uchar float texcoord, int texnumber`, [[0, 1, 2, 3], uvs.flat(), 1]];
  const brightest = (color) => color.indexOf(Math.max(...color.slice(0, 3)));
  for (
    const [elements, names] of [
      [{ ...SQUARE, vertex: withEach(`float s, float t, ${RGB}`, (i) => [...uvs[i], 0, 99, 0]) }, ["my skin.png"]],
      [{ ...SQUARE, face }, ["green.png", "my skin.png"]],
    ]
  ) {
    const comments = names.map((name) => `TextureFile  ${name} `);
    const frame = await drawFile(renderer, folder.write("a.ply", ply(elements, { comments })));
    assert.deepEqual([pixel(frame, 32, 16), pixel(frame, 32, 48)].map(brightest), [0, 2]);
  }

  const frame = await drawFile(renderer, folder.write("b.ply", ply({ vertex: [XYZ, ...grid(50, 0.06)] })));
  for (let x = 34; x < 64; x++) {
    const [, green, , alpha] = pixel(frame, x, 10);
    assert.ok(alpha > 200 && green > 40 && green < 200, `${green} and ${alpha}`);
  }
});

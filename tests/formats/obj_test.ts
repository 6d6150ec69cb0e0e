import { parseObj } from "../../plugins/formats/obj/parse.ts";
import { areasOf, assertSurvivesDamage, cornersOf, drawFile, parseWith, png } from "../support/meshes.ts";
import { assert, assertFails, assertNear, pixel, renderTest, srgb, tempFolder, test } from "../support/mod.ts";

const parse = (data, options) => parseWith(parseObj, data, options);
const VERTICES = "v -1 -1 0\nv 1 -1 0\nv 1 1 0\nv -1 1 0\n";
const SQUARE = `${VERTICES}vt 0 0\nvt 1 0\nvt 1 1\nvt 0 1\nf 1/1 2/2 3/3 4/4\n`;
const DRESSED = `mtllib a.mtl\nusemtl skin\n${SQUARE}`;

/** The asset of a square whose one material has these statements. */
const dressed = (statements, files = {}) =>
  parse(DRESSED, { files: { "a.mtl": `newmtl skin\n${statements}`, ...files } });

test("OBJ gives one mesh however it is saved", async () => {
  const { meshes } = await parse(SQUARE);
  assert.deepEqual(areasOf(meshes[0]), [[0, 0, 2], [0, 0, 2]]);
  for (
    const file of [
      `\ufeff${SQUARE.replaceAll("\n", "\r\n").replaceAll(" ", " \t")}`,
      SQUARE.replaceAll("\n", "\r").trim(),
      SQUARE.replaceAll("\n", " # C:\\\n\n"),
      SQUARE.replace(/f .*/, "f -4/-4 -3/-3 \\\r\n -2/-2\\\n-1/-1"),
      SQUARE.replace(/^(v .*) 0$/gm, "$1 -0,0e+000 1.0").replaceAll("v 1", "v .1E1"),
      `f 1/1/1 2/2/2 3/3/3 4/4/4\n${SQUARE.replace(/f .*/, "f 1 2")}`,
      `vn nan 0 0\nvn 0 0 0\n${SQUARE.replace(/f .*/, "f 1/1/1 2/2/2 3/3/ 4/4")}`,
    ]
  ) assert.deepEqual((await parse(file)).meshes, meshes, file);
});

test("concave polygons are covered exactly, from any first corner, in any plane and either winding", async () => {
  const dart = [[0, 0], [2, 1], [4, 0], [2, 4]];
  const comb = [[0, 0], [3, 0], [3, 2], [2, 2], [2, 1], [1, 1], [1, 2], [0, 2]];
  for (const [outline, area] of [[dart, 6], [comb, 5]]) {
    for (let i = 0; i < 6 * outline.length; i++) {
      const axis = i % 3;
      const sign = i % 2 ? -1 : 1;
      const first = Math.floor(i / 6);
      const vertices = outline.map(([u, v]) => `v ${[[0, u, v], [v, 0, u], [u, v, 0]][axis].join(" ")}\n`);
      const corners = outline.map((_, j) => (outline.length + first + sign * j) % outline.length + 1);
      const { meshes: [mesh] } = await parse(`${vertices.join("")}f ${corners.join(" ")}`);
      const areas = areasOf(mesh).map((vector) => sign * vector[axis]);
      assert.ok(areas.every((part) => part >= 0));
      assert.equal(areas.reduce((a, b) => a + b), area);
    }
  }
});

test("objects and groups are nodes, with a part for each material", async () => {
  const file = `mtllib my parts.mtl b.mtl\n${VERTICES}o Red car\nusemtl Material #1\nf 1 2 3\ng wheel\nf 1 2 3\n` +
    "usemtl RUBBER\nf 1 3 4\nusemtl Material #1\nf 2 3 4\no wire\nl 1 2 3\np 4\n";
  const files = { "my parts.mtl": "newmtl Material #1\nKd 1 0 0", "b.mtl": "newmtl rubber\nKd 0.1" };
  const { nodes, meshes, materials } = await parse(file, { files });
  const describe = ({ mesh, material }) =>
    `${meshes[mesh].indices.length} ${meshes[mesh].topology} ${materials[material].name}`;
  assert.deepEqual(nodes.map(({ name, children, parts }) => [name, children, parts.map(describe)]), [
    ["Red car", [1], ["3 triangles Material #1"]],
    ["wheel", [], ["6 triangles Material #1", "3 triangles rubber"]],
    ["wire", [], ["4 lines Material #1", "1 points Material #1"]],
  ]);
});

test("smoothing groups overrule the crease angle, and smooth across materials", async () => {
  const normalAtRidge = async (slope, first, second) => {
    const roof = `v 0 0 0\nv 0 1 0\nv -1 0 ${-slope}\nv 1 0 ${-slope}\n${first}\nf 1 2 3\n${second}\nf 2 1 4`;
    return cornersOf((await parse(roof)).meshes[0], "normals")[0];
  };
  const flat = (slope) => [-slope, 0, 1].map((value) => value / Math.hypot(slope, 1));
  assertNear(await normalAtRidge(0.1, "", "g other"), [0, 0, 1], 1e-6);
  assertNear(await normalAtRidge(0.1, "s off", ""), flat(0.1), 1e-6);
  assertNear(await normalAtRidge(0.1, "s 1", "s 2"), flat(0.1), 1e-6);
  assertNear(await normalAtRidge(1, "", ""), flat(1), 1e-6);
  assertNear(await normalAtRidge(1, "s 1", ""), [0, 0, 1], 1e-6);
});

test("vertices alone are a point cloud, with sRGB colours and their precision", async () => {
  for (const color of ["1 0.2 0", "255 51 0"]) {
    const { nodes, meshes: [mesh] } = await parse(`v 6000000.001 0 0 ${color}\nv 6000000.003 0 0`);
    assert.equal(mesh.topology, "points");
    assertNear(mesh.colors, [1, 0.0331, 0, 1, 1, 1], 1e-4);
    assertNear([nodes[0].position[0], mesh.positions[0]], [6000000.002, -0.001], 1e-8);
  }
});

test("MTL's numbers become Standard's", async () => {
  for (
    const [statements, expected] of [
      ["Kd 0.1 0.2 0.3 # blue\nKe 2 0 0", { _Color: [0.1, 0.2, 0.3, 1], _EmissionColor: [2, 0, 0] }],
      ["Ns 30\nKs 0.25 0.125 0", { _Smoothness: 0.5, _Specular: 0.5, _SpecularTint: [1, 0.5, 0] }],
      ["Ks 1 1 1\nillum 1", { _Specular: 0 }],
      ["Ns 30\nPr 0.1\nPm 1\nPc 0.5\nanisor 0.25", { _Smoothness: 0.9, _Metallic: 1, _AnisotropyRotation: 90 }],
      ["Kd 1\nd 0.25\nTr 0.25", { _Color: [1, 1, 1, 0.25] }],
      ["Kd 1\nTr 0.25", { _Color: [1, 1, 1, 0.75] }],
      ["Kd 1\nTr 1", { _Color: [1, 1, 1, 1] }],
      ["Kd 1\nd 0", { _Color: [1, 1, 1, 1] }],
      ["Kd 0 0 0\nmap_Kd a.png\nKe 0 0 0\nmap_Ke a.png", { _Color: [1, 1, 1, 1], _EmissionColor: [1, 1, 1] }],
    ]
  ) {
    const { materials: [{ values, mode }] } = await dressed(statements, { "a.png": "" });
    for (const [name, value] of Object.entries(expected)) assertNear(values[name], value, 1e-6, statements);
    assert.equal(mode === "Fade", values._Color[3] < 1);
  }
});

test("a map's options are told from its name", async () => {
  const statement = "map_Kd -blendu on -s 2 4 -o 0.5 0.25 0 -clamp on -mm 0 1 1 old-s wood.png # oak";
  const { materials: [{ values, textures }], images } = await dressed(statement, { "1 old-s wood.png": "" });
  assert.deepEqual([images[0].name, textures._MainTex.sampling.wrapU], ["1 old-s wood.png", "clamp"]);
  assert.deepEqual(values._MainTex_ST, [2, 4, 0.5, -3.25]);
});

test("a missing texture fails with its name unless it is not needed, and a missing library is warned of", async () => {
  await assertFails(dressed("map_Kd gone.png"), "NOT_FOUND", /texture "gone.png"/);
  const { materials, warnings } = await parse(DRESSED);
  assert.deepEqual(materials, (await parse(SQUARE)).materials);
  assert.deepEqual(warnings, ['material library "a.mtl" was not found, so a plain material stands in']);
  assert.deepEqual((await parse(`mtllib a.mtl\nusemtl unused\nusemtl (null)\n${SQUARE}`)).warnings, []);
  assert.deepEqual((await dressed("newmtl unused\nmap_Kd gone.png")).warnings, []);
  assert.match((await parse(DRESSED, { files: { "a.mtl": "" } })).warnings[0], /defines "skin"/);
});

test("a library is found wherever it went", async () => {
  for (
    const [statement, file, warning] of [
      ["mtllib old.mtl", "model.mtl", /"old.mtl" was not found, so "model.mtl" stands in/],
      ["", "model.mtl", /no material library defines "skin", so "model.mtl" stands in/],
      ["mtllib ../exports/a.mtl", "a.mtl"],
      ["mtllib C:\\My Models\\a b.mtl # from Zoë", "a b.mtl"],
      ["mtllib gone.mtl a b.mtl lost.mtl", "a b.mtl"],
      ['mtllib "gone" "a b.mtl"', "a b.mtl"],
      ["mtllib gone\\ too.mtl a\\ b.mtl", "a b.mtl"],
      ["mtllib a b.mtl", "a_b.mtl"],
      ["mtllib a #2.mtl", "a #2.mtl"],
      ["mtllib a # colours", "a.mtl"],
    ]
  ) {
    const files = { [file]: "newmtl skin\nKd 1 0 0\nmap_Kd a.png", "a.png": "" };
    const { materials, warnings } = await parse(`${statement}\nusemtl skin\n${SQUARE}`, { files });
    assert.deepEqual(materials[0].values._Color, [1, 0, 0, 1], statement);
    assert.match(warnings.join(), warning ?? /^$/, statement);
  }
  const { materials } = await dressed("Kd 0 1 0", { "model.mtl": "newmtl skin\nKd 1 0 0" });
  assert.deepEqual(materials[0].values._Color, [0, 1, 0, 1]);
});

test("a texture that has lost its folder is taken from beside the model", async () => {
  const { images, warnings } = await dressed("map_Kd maps\\oak.png", { "oak.png": "" });
  assert.equal(images.length, 1);
  assert.deepEqual(warnings, []);
});

test("a comment after a name is no part of it, but a number is", async () => {
  const library = "newmtl red # blood\nKd 1 0 0\nnewmtl Material #1\nKd 0 1 0\nnewmtl Material #2 #sky\nKd 0 0 1\n" +
    "newmtl paint #ffff00\nKd 1 1 0\nnewmtl paint #ff00ff\nKd 1 0 1";
  const dress = (name) =>
    parse(`mtllib a.mtl\no Box #2 # lid\nusemtl ${name}\n${SQUARE}`, { files: { "a.mtl": library } });
  for (
    const [name, color] of [
      ["red", [1, 0, 0]],
      ["red#the only one", [1, 0, 0]],
      ["Material #1 # grass", [0, 1, 0]],
      ["Material #2", [0, 0, 1]],
      ["paint #ffff00", [1, 1, 0]],
      ["paint #ffff00 # sun", [1, 1, 0]],
    ]
  ) {
    const { nodes, materials } = await dress(name);
    assert.deepEqual([nodes[0].name, materials[0].values._Color], ["Box #2", [...color, 1]], name);
  }
  assert.match((await dress("Material #3")).warnings[0], /defines "Material #3"/);
});

test("a colour map's alpha cuts out only where it is coverage", async () => {
  const picture = (texel) =>
    png(
      Array.from(
        { length: 32 },
        (_, y) => Array.from({ length: 32 }, (_, x) => texel(x, y, Math.hypot(x - 16, y - 16))),
      ),
    );
  const grain = (x, y) => [8 * x, 8 * y, 37 * (x + y) % 256];
  const puff = (r) => Math.round(Math.max(0, 255 - 17 * r));
  for (
    const [kind, mode, texel, options = ""] of [
      ["a leaf", "Cutout", (x, y, r) => r < 10 ? [...grain(x, y), 255] : [0, 0, 0, 0]],
      ["a leaf in a photograph", "Cutout", (x, y, r) => [...grain(x, y), r < 10 ? 255 : 0]],
      ["a wire", "Cutout", (x) => [99, 99, 99, x === 9 ? 255 : 0]],
      ["smoke", "Fade", (_x, _y, r) => Array(4).fill(puff(r))],
      ["no alpha", undefined, (x, y) => [...grain(x, y), 255]],
      ["zeros", undefined, (x, y) => [...grain(x, y), 0]],
      ["a constant", undefined, (x, y) => [...grain(x, y), 100]],
      ["gloss", undefined, (x, y, r) => [...grain(x, y), puff(r)]],
      ["a mask for one lamp", undefined, (x, y, r) => [...grain(x, y), r < 3 ? 255 : 0]],
      ["an atlas's unused half", undefined, (x, y) => [...grain(x, y), x < 16 ? 255 : 0], "-s 0.5 1 "],
      ["a clear half alone", undefined, (x, y) => [...grain(x, y), y < 16 ? 255 : 0], "-s 1 0.5 "],
    ]
  ) {
    const { materials } = await dressed(`map_Kd ${options}a.png`, { "a.png": await picture(texel) });
    assert.equal(materials[0].mode, mode ?? "Opaque", kind);
  }
  // Of these two squares, the second is clear all over. That is a mask if the picture goes on there.
  const uvs = [0, 0.5, 1].map((u) => `vt ${u} 0\nvt ${u} 1\n`).join("");
  const halves = `mtllib a.mtl\nusemtl skin\n${VERTICES}v 3 -1 0\nv 3 1 0\n${uvs}f 1/1 2/3 3/4 4/2\nf 2/3 5/5 6/6 3/4`;
  for (const [mode, hidden] of [["Opaque", grain], ["Cutout", () => [0, 0, 0]]]) {
    const texture = await picture((x, y) => x < 16 ? [...grain(x, y), 255] : [...hidden(x, y), 0]);
    const { materials } = await parse(halves, { files: { "a.mtl": "newmtl skin\nmap_Kd a.png", "a.png": texture } });
    assert.equal(materials[0].mode, mode);
  }
  const { images } = await dressed("d 0.5\nmap_Kd a.png", { "a.png": await png([[[9, 9, 9, 0]]]) });
  assert.deepEqual([...images[0].pixels.data], [9, 9, 9, 255]);
});

test("a broken OBJ is refused with its line", async () => {
  for (
    const [file, message] of [
      [`${VERTICES}f 1 2 5\nf 1 2 3`, /line 5: there is no vertex 5/],
      [`${VERTICES}f 0 1 2`, /line 5: there is no vertex 0/],
      [`${VERTICES}f 1 \\\n2 -5`, /line 6: there is no vertex -5/],
      [`${SQUARE}f 1/9 2/1 3/1`, /line 10: there is no texture coordinate 9/],
      [`${VERTICES}f 1 2 3.5`, /line 5: "3.5" is not a vertex index/],
      [`${VERTICES}f 1 2`, /line 5: the file ends within a face/],
      ["\r\nv 1 NaN 0", /line 2: "NaN" is not a finite number/],
      ["v 1 2", /line 1: the file ends before a number/],
      [`${VERTICES}usemtl\u00a0red`, /line 5: it has a no-break space/],
      ["<html>Not found</html>", /no vertices/],
    ]
  ) await assertFails(parse(file), "INVALID_INPUT", message);
  await assertFails(dressed("Kd red"), "INVALID_INPUT", /"a.mtl", line 2: "red" is not a number/);
  await assertFails(parse(`${VERTICES}surf 0 1 0 1 1 2 3 4`), "UNSUPPORTED", /free-form/);
});

test("a damaged OBJ or MTL is read or refused in one line", async () => {
  const library = "newmtl skin\nKd 1 0 0\nKs 1 1 1\nNs 20\nd 0.5\nPr 1\nmap_Kd -s 1 2 -clamp on a.png\n";
  const model = `${DRESSED}v 0 0 1 1 0 0\nvn 0 0 1\ng b\ns 1\nf 1//1 2//1 3//1 -1//1 4//1\nl 1 2 3\np 1 2\n`;
  await assertSurvivesDamage(model, (file) => parse(file, { files: { "a.mtl": library, "a.png": "" } }));
  await assertSurvivesDamage(library, (file) => parse(DRESSED, { files: { "a.mtl": file, "a.png": "" } }));
});

renderTest("MTL's textures are found beside it and drawn as they mean", async (renderer) => {
  using folder = tempFolder();
  const model = folder.write("model.OBJ", DRESSED.replace("a.mtl", "Look\\a.mtl"));
  const halves = (top, bottom) => png([...Array(4).fill([top]), ...Array(4).fill([bottom])]);
  folder.write("look/red blue.png", await halves([255, 0, 0], [0, 0, 255]));
  folder.write("look/mask.png", await halves([255, 255, 255], [0, 0, 0]));
  folder.write("look/leaf.png", await halves([255, 0, 0, 0], [0, 0, 255, 255]));
  const draw = async (statements, options) => {
    folder.write("look/a.mtl", `newmtl skin\nKs 0 0 0\n${statements}`);
    const frame = await drawFile(renderer, model, options);
    return [pixel(frame, 32, 16), pixel(frame, 32, 48)].flat();
  };
  const RED = [255, 0, 0, 255];
  const BLUE = [0, 0, 255, 255];
  const CLEAR = [0, 0, 0, 0];
  for (
    const [statements, top, bottom] of [
      ["Kd 0 0 0\nmap_Kd .\\Red Blue.png", RED, BLUE],
      ["map_Kd -o 0 0.5 red blue.png", BLUE, RED],
      ["map_Kd -s 1 0.4 -clamp on red blue.png", BLUE, BLUE],
      ["map_Kd red blue.png\nmap_d mask.png", RED, CLEAR],
      ["map_Kd leaf.png\nmap_d leaf.png", CLEAR, BLUE],
      ["map_Kd leaf.png", CLEAR, BLUE],
      ["Kd 1 0 0\nmap_d leaf.png", CLEAR, RED],
    ]
  ) assertNear(await draw(statements), [...top, ...bottom], 6, statements);
  const skipped = await draw("Kd 0.5 0 0\nmap_Kd gone.png\nmap_d gone.png", { missingTextures: "skip" });
  assertNear(skipped, [srgb(0.5), 0, 0, 255], 6);
}, { onWarning() {} });

test("grey maps are packed, and a bump map may hold heights or normals", async () => {
  const ramp = Array.from({ length: 8 }, (_, y) => Array.from({ length: 8 }, (_, x) => Array(3).fill(17 * (x + y))));
  const files = {
    "ramp.png": await png(ramp),
    "normals.png": await png([[[100, 128, 250]]]),
    "grey.png": await png([[[70, 70, 70]]]),
  };
  const texelOf = async (statements, property, index) => {
    const { materials: [{ textures }], images } = await dressed(statements, files);
    return images[textures[property].image].pixels.data.subarray(4 * index, 4 * index + 3);
  };
  assertNear(await texelOf("map_Pr ramp.png\nmap_Pm grey.png", "_MetallicGlossMap", 2), [255, 34, 70], 0);
  assertNear(await texelOf("map_Bump normals.png", "_BumpMap", 0), [100, 128, 250], 0);
  // The ground rises to the right and down the picture, so its normal leans left and up.
  const [right, up, out] = await texelOf("bump -bm 2 ramp.png", "_BumpMap", 27);
  assert.ok(right < 127.5 && up > 127.5 && out === 255, `${[right, up, out]}`);
});

import { Buffer } from "node:buffer";
import { asBinary, asText, FbxBuilder, TRIANGLE } from "../../support/fbx.ts";
import { assertSurvivesDamage, cornersOf } from "../../support/meshes.ts";
import { assert, assertFails, assertNear, test } from "../../support/mod.ts";
import { assertCorners, triangleAt } from "../../support/posing.ts";
import { parse, read } from "./support.ts";

function triangle(properties, options) {
  const file = new FbxBuilder(options);
  file.mesh("part", properties);
  return file;
}

test("FBX gives one model in every version, however its text is saved", async () => {
  const moved = { "Lcl Translation": [1, 2, 3] };
  const text = triangle(moved).text();
  for (const version of [6100, 7400, 7700]) {
    assertCorners(await read(triangle(moved, { version })), triangleAt(1, 2, 3));
  }
  const saved = [`\ufeff; a comment\n${text.replaceAll("\n", " ; {\r\n")}`, Buffer.from(`\ufeff${text}`, "utf16le")];
  for (const file of saved) assertCorners(await parse(file), triangleAt(1, 2, 3));
  assert.equal((await parse(Buffer.from(text.replaceAll("part", "Tür &quot;1"), "latin1"))).nodes[1].name, 'Tür "1');
});

test("FBX 5 has its children, pose and material inside its models", async () => {
  const x = ["Channel", ["T"], [["Channel", ["X"], [["Default", [3]]]]]];
  const shape = [["Vertices", TRIANGLE], ["PolygonVertexIndex", [0, 1, -3]], ["Material", ["red"], [["Diffuse", [
    1,
    0,
    0,
  ]]]]];
  const records = [
    ["Model", ["top"], [["Children", ["part"]], ["Channel", ["Transform"], [x]]]],
    ["Model", ["part"], shape],
  ];
  for (const file of [asBinary(records, 5000), `; FBX 5.8.0\n${asText(records)}`]) {
    const asset = await parse(file);
    assertCorners(asset, [[0.03, 0, 0], [0.04, 0, 0], [0.03, 0.01, 0]]);
    assert.deepEqual(asset.materials[0].values._Color, [1, 0, 0, 1]);
  }
});

test("FBX arrives upright and in metres", async () => {
  const inches = { UnitScaleFactor: 2.54, UpAxis: 2, FrontAxis: 1, FrontAxisSign: -1 };
  const inch = 0.0254;
  assertCorners(await read(triangle({ "Lcl Translation": [0, 0, 10] }, { settings: inches })), [
    [0, 10 * inch, 0],
    [inch, 10 * inch, 0],
    [0, 10 * inch, -inch],
  ]);
  assertCorners(await read(triangle({}, { settings: { CoordAxisSign: -1 } })), [[0, 0, 0], [-1, 0, 0], [0, 1, 0]]);
});

test("FBX turns and scales about pivots, in the stated order", async () => {
  const quarter = { "Lcl Rotation": [0, 0, 90] };
  const both = { "Lcl Rotation": [90, 0, 90] };
  for (
    const [properties, corners] of [
      [{ ...quarter, RotationPivot: [1, 0, 0] }, [[1, -1, 0], [1, 0, 0], [0, -1, 0]]],
      [{ "Lcl Scaling": [2, 3, 1], ScalingPivot: [1, 0, 0], RotationOffset: [0, 0, 5] }, [[-1, 0, 5], [1, 0, 5], [
        -1,
        3,
        5,
      ]]],
      [{ ...quarter, ScalingOffset: [1, 0, 0] }, [[0, 1, 0], [0, 2, 0], [-1, 1, 0]]],
      [both, [[0, 0, 0], [0, 1, 0], [0, 0, 1]]],
      [{ ...both, RotationOrder: 5 }, [[0, 0, 0], [0, 0, 1], [-1, 0, 0]]],
      [{ ...quarter, PreRotation: [90, 0, 0] }, [[0, 0, 0], [0, 0, 1], [-1, 0, 0]]],
      [{ ...quarter, PostRotation: [90, 0, 0] }, [[0, 0, 0], [0, 1, 0], [0, 0, -1]]],
      [{ PreRotation: [90, 0, 0], RotationActive: 0 }, triangleAt(0, 0, 0)],
    ]
  ) assertCorners(await read(triangle(properties)), corners);
});

test("an FBX model takes its parent's scale in three ways, and never its geometric transform", async () => {
  for (const [InheritType, [y, x]] of [[0, [2, 3]], [1, [3, 2]], [2, [1, 1]]]) {
    const file = new FbxBuilder();
    const [parent] = file.mesh("parent", { "Lcl Scaling": [2, 3, 1], GeometricTranslation: [0, 0, 7] });
    file.mesh("child", { InheritType, "Lcl Translation": [1, 0, 0], "Lcl Rotation": [0, 0, 90] }, { parent });
    assertCorners(await read(file), [[2, 0, 0], [2, y, 0], [2 - x, 0, 0], [0, 0, 7], [2, 0, 7], [0, 3, 7]]);
  }
});

test("FBX layers give each corner its values, and each polygon its material", async () => {
  for (const version of [6100, 7400]) {
    const file = new FbxBuilder({ version });
    const layers = [
      file.layer("Normal", "ByVertice", { Normals: [0, 0, 2, 0, 3, 4, 0, 0, 1, 0, 0, 1, 0, 0, 1] }),
      file.layer("UV", "ByPolygonVertex", { UV: [0, 0, 0.5, 1], UVIndex: [0, 0, 0, 0, 1, 0, -1] }),
      file.layer("Color", "ByPolygon", { Colors: [1, 0, 0, 1, 0.5, 0.5, 0.5, 0] }),
      file.layer("Material", "ByPolygon", { Materials: [1, 0] }),
    ];
    const vertices = [0, 0, 0, 1, 0, 0, 1, 1, 0, 0, 1, 0, 2, 0, 0];
    const [model] = file.mesh("house", {}, { vertices, corners: [0, 1, 2, -4, 1, 4, -3], layers });
    for (const name of ["roof", "wall"]) file.add("Material", name, "", {}, [], model);
    const { nodes, meshes, materials } = await read(file);
    assert.deepEqual(
      nodes[1].parts.map(({ mesh, material }) => [meshes[mesh].indices.length, materials[material].name]),
      [
        [6, "wall"],
        [3, "roof"],
      ],
    );
    assertNear(cornersOf(meshes[1], "normals")[0], [0, 0.6, 0.8], 1e-6);
    assert.deepEqual(cornersOf(meshes[1], "uvs"), [[0.5, 1], [0, 0], [0, 0]]);
    assertNear(cornersOf(meshes[1], "colors")[0], [0.214, 0.214, 0.214], 1e-3);
    assert.deepEqual(materials[0].values._Color, [1, 1, 1, 1]);
  }
});

test("FBX hides what is hidden, coarse or only for collisions, and shares what is instanced", async () => {
  for (const [creator, shown] of [["Maya", [1]], ["3ds Max", [2, 1]]]) {
    const file = new FbxBuilder({ creator });
    const at = (z) => ({ "Lcl Translation": [0, 0, z] });
    const [hidden, geometry] = file.mesh("hidden", { Visibility: 0 });
    file.link(geometry, file.add("Model", "below", "Mesh", at(2), [], hidden));
    const levels = file.add("Model", "levels", "LodGroup");
    for (const z of [1, 3]) file.link(geometry, file.add("Model", "level", "Mesh", at(z), [], levels));
    file.link(geometry, file.add("Model", "UCX_hull", "Mesh"));
    const asset = await read(file);
    assertCorners(asset, shown.flatMap((z) => triangleAt(0, 0, z)));
    assert.deepEqual([asset.meshes.length, asset.warnings], [1, ["its collision shapes are hidden"]]);
  }
});

test("an FBX camera looks along its X, and what is left out is named", async () => {
  const file = triangle();
  const lens = { ApertureMode: 3, FilmWidth: 2, FilmHeight: 1, FocalLength: 12.7 };
  file.add("NodeAttribute", "", "Camera", lens, [], file.add("Model", "shot", "Camera"));
  file.add("Model", "lamp", "Light");
  file.add("Model", "vase", "NurbsSurface");
  const { nodes, warnings } = await read(file);
  const { camera, rotation } = nodes.find(({ camera }) => camera);
  assertNear([camera.lens.fov, camera.lens.aspect, ...rotation], [90, 2, 0, -Math.SQRT1_2, 0, Math.SQRT1_2], 1e-6);
  assert.match(warnings.join(), /NURBS.*lights/);
});

test("bad FBX is refused in plain words", async () => {
  const stray = new FbxBuilder();
  const circular = new FbxBuilder();
  const whole = triangle();
  stray.mesh("part", {}, { corners: [0, 1, -9] });
  const [model] = circular.mesh("part");
  circular.link(model, model);
  const lying = triangle().binary();
  lying.writeUInt32LE(2 ** 28, lying.indexOf("Verticesd") + 9);
  for (
    const [file, message] of [
      ["solid cube", /not an FBX file/],
      [whole.text().slice(0, -9), /cut short/],
      [whole.binary().subarray(0, 400), /cut short/],
      [lying, /array at byte \d+ is damaged/],
      [`; FBX\n${"a: {".repeat(1e5)}`, /nest more than/],
      [stray.text(), /"part" uses vertex 8, but has 3/],
      [circular.text(), /go round in a circle/],
      [new FbxBuilder().text(), /no faces/],
    ]
  ) await assertFails(() => parse(file), "INVALID_INPUT", message);

  const large = new FbxBuilder();
  large.mesh("part", {}, { vertices: Array(3e5).fill(0) });
  await assertFails(() => parse(large.binary(), { limits: { geometryBytes: 1e6 } }), "LIMIT_EXCEEDED");
  large.mesh("zeros", {}, { vertices: new Float64Array(3e6) });
  await assertFails(() => parse(large.binary()), "LIMIT_EXCEEDED", /inflate far beyond/);
  for (const sample of [whole.text(), whole.binary()]) await assertSurvivesDamage(sample, parse);
});

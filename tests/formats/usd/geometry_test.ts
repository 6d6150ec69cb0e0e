import { areasOf, cornersOf } from "../../support/meshes.ts";
import { assert, assertNear, renderTest, tempFolder, test } from "../../support/mod.ts";
import { drawnAt, paint, parse, placed, rigged, square, usda } from "../../support/usd.ts";

/** Where the square's corner (1, 1, 0) ends up. */
const cornerOf = (asset, time) => drawnAt(asset, time)[0].points[2];
const placedCorner = async (...operations) => cornerOf(await parse(usda(square("S", placed(...operations)))));
/** Two squares side by side. */
const pair = (more) =>
  `def Mesh "Pair" {
    point3f[] points = [(0, 0, 0), (1, 0, 0), (2, 0, 0), (0, 1, 0), (1, 1, 0), (2, 1, 0)]
    int[] faceVertexCounts = [4, 4]
    int[] faceVertexIndices = [0, 1, 4, 3, 1, 2, 5, 4]
    ${more}
  }`;

test("USD arrives upright and in metres, from centimetres by default", async () => {
  assertNear(cornerOf(await parse(`#usda 1.0\n${square()}`)), [0.01, 0.01, 0], 1e-9);
  assertNear(cornerOf(await parse(`#usda 1.0\n(upAxis = "Z"; metersPerUnit = 2)\n${square()}`)), [2, 0, -2], 1e-9);
});

test("operations apply last first, with pivots, every order of angles, mirrors and shears", async () => {
  const pivot = ["float3", "translate:pivot"];
  for (
    const [operations, expected] of [
      [[["float3", "scale", "(2, 3, 1)"], ["double3", "translate", "(1, 0, 0)"]], [4, 3, 0]],
      [[[...pivot, "(1, 0, 0)"], ["float", "rotateZ", "90"], pivot], [0, 0, 0]],
      [[["float3", "rotateXYZ", "(90, 0, 90)"]], [0, 1, 1]],
      [[["float3", "rotateZYX", "(90, 0, 90)"]], [-1, 0, 1]],
      [[["quatf", "orient", "(0.70710678, 0, 0.70710678, 0)"]], [0, 1, -1]],
      [[["matrix4d", "transform", "((0, 1, 0, 0), (2, 0, 0, 0), (0, 0, 0, 0), (5, 6, 7, 1))"]], [7, 7, 7]],
      [[["matrix4d", "transform", "((1, 0, 3, 0), (2, 1, 0, 0), (0, 0, -1, 0), (0, 0, 1, 1))"]], [3, 1, 4]],
    ]
  ) assertNear(await placedCorner(...operations), expected, 1e-5, JSON.stringify(operations));
  const reset = square("S", 'uniform token[] xformOpOrder = ["!resetXformStack!"]');
  assertNear(cornerOf(await parse(usda(`def Xform "X" { ${placed(["float3", "scale", "(9, 9, 9)"])}\n${reset} }`))), [
    1,
    1,
    0,
  ], 0);
});

test("primvars vary by face, point or corner, through indices, on faces of either hand", async () => {
  const reds = async (values, interpolation, more = "") => {
    const colors = `color3f[] primvars:displayColor = [${
      values.map((red) => `(${red}, 0, 0)`)
    }] (interpolation = "${interpolation}")`;
    const { meshes: [mesh] } = await parse(usda(pair(`${colors}\n${more}`)));
    return [cornersOf(mesh, "colors").map(([red]) => red).join(""), areasOf(mesh)[0][2]];
  };
  assert.deepEqual(await reds([1, 2], "uniform"), ["111111222222", 0.5]);
  assert.deepEqual(await reds([0, 1, 2, 3, 4, 5], "vertex"), ["014043125154", 0.5]);
  const indexed = "int[] primvars:displayColor:indices = [0, 1, 2, 3, 3, 2, 1, 0]";
  assert.deepEqual(await reds([5, 6, 7, 8], "faceVarying", indexed), ["567578876865", 0.5]);
  const left = `${indexed}\nuniform token orientation = "leftHanded"\nint[] holeIndices = [1]`;
  assert.deepEqual(await reds([5, 6, 7, 8], "faceVarying", left), ["587576", -0.5]);
});

test("normals are the file's, or flat where there is no subdivision", async () => {
  const bent = (more) => parse(usda(pair(more).replaceAll(/\(2, (.), 0\)/g, "(1, $1, -1)")));
  const atFold = async (more) => cornersOf((await bent(more)).meshes[0], "normals")[1];
  assertNear(await atFold('uniform token subdivisionScheme = "none"'), [0, 0, 1], 1e-6);
  assertNear(
    await atFold('normal3f[] normals = [(0, 3, 4), (1, 0, 0)] (interpolation = "uniform")'),
    [0, 0.6, 0.8],
    1e-6,
  );
});

test("subsets, ancestors and collections bind materials", async () => {
  const materials = ["A", "B", "C"].map((name) => paint("", "", name)).join("");
  const worn = async (outer) => {
    const subset = 'def GeomSubset "Right" { int[] indices = [1]\nrel material:binding = </B> }';
    const drawn = drawnAt(await parse(usda(`def Xform "X" { ${outer}\n${pair(subset)} }${materials}`)));
    return drawn.map(({ material, points }) => `${material.name} ${points[0][0]}`);
  };
  assert.deepEqual(await worn(""), ["default 0", "B 1"]);
  assert.deepEqual(await worn("rel material:binding = </A>"), ["A 0", "B 1"]);
  assert.deepEqual(await worn('rel material:binding = </A> (bindMaterialAs = "strongerThanDescendants")'), [
    "A 0",
    "A 1",
  ]);
  const collection =
    "rel collection:all:includes = <Pair>\nrel material:binding:collection:all = [</X.collection:all>, </C>]";
  assert.deepEqual(await worn(`rel material:binding = </A>\n${collection}`), ["C 0", "B 1"]);
});

test("simple solids have their measures and axes, and face outwards", async () => {
  for (
    const [type, measures, reach, volume] of [
      ["Cube", "double size = 4", [2, 2, 2], 64],
      ["Sphere", "", [1, 1, 1], 4 / 3 * Math.PI],
      ["Cylinder", 'double height = 6\ntoken axis = "X"', [3, 1, 1], 6 * Math.PI],
      ["Cone", 'double height = 6\ntoken axis = "Y"', [1, 3, 1], 2 * Math.PI],
      ["Capsule", "double radius = 1", [1, 1, 1.5], 7 / 3 * Math.PI],
      ["Plane", 'double width = 4\ntoken axis = "Y"', [2, 0, 1], 0],
    ]
  ) {
    const { meshes: [mesh] } = await parse(usda(`def ${type} "S" { ${measures} }`));
    const corners = cornersOf(mesh);
    assertNear([0, 1, 2].map((axis) => Math.max(...corners.map((corner) => corner[axis]))), reach, 1e-6, type);
    const enclosed = areasOf(mesh).reduce(
      (sum, area, i) => sum + area.reduce((dot, v, axis) => dot + v * corners[3 * i][axis], 0) / 3,
      0,
    );
    assertNear(enclosed, volume, 0.01 * volume, type);
  }
});

test("cameras are kept, and what cannot be drawn is named once", async () => {
  const camera =
    'def Camera "Eye" { float focalLength = 10\nfloat verticalAperture = 20\nfloat horizontalAperture = 30 }';
  const { nodes, warnings } = await parse(usda(`${square()}${camera}\ndef SphereLight "A" {}\ndef SphereLight "B" {}`));
  assert.deepEqual(nodes.find(({ camera }) => camera).camera, {
    name: "Eye",
    lens: { type: "perspective", fov: 90, aspect: 1.5 },
  });
  assert.deepEqual(warnings, ['these are left out: 2 "SphereLight"']);
});

test("angles turn the whole way about their pivot, within the stage's range", async () => {
  const pivot = ["float3", "translate:pivot"];
  const spin = placed([...pivot, "(1, 0, 0)"], ["float3", "rotateXYZ", "{ 0: (0, 0, 0), 96: (0, 0, 720) }"], pivot);
  const asset = await parse(usda(square("S", spin), "startTimeCode = 12\nendTimeCode = 60"));
  assertNear(cornerOf(asset), [0, 0, 0], 1e-5);
  for (const time of [0.1, 0.7, 1.3, 2]) {
    const angle = Math.PI * (time + 0.5);
    assertNear(cornerOf(asset, time), [1 - Math.sin(angle), Math.cos(angle), 0], 1e-5);
  }
  assert.equal(asset.clips[0].tracks[0].times.at(-1), 2);
});

test("matrices, visibility and points may have samples", async () => {
  const at = (x) => `((1, 0, 0, 0), (0, 1, 0, 0), (0, 0, 1, 0), (${x}, 0, 0, 1))`;
  const raised = (z) => `[(-1, -1, 0), (1, -1, 0), (1, 1, ${z}), (-1, 1, 0)]`;
  const asset = await parse(usda(square(
    "S",
    `${placed(["matrix4d", "transform", `{ 24: ${at(0)}, 72: ${at(4)} }`])}
    point3f[] points.timeSamples = { 24: ${raised(1)}, 48: ${raised(3)}, 72: ${raised(2)} }
    token visibility.timeSamples = { 24: "inherited", 96: "invisible" }`,
  )));
  assertNear([0, 0.5, 1, 1.5, 2.5].flatMap((time) => cornerOf(asset, time)), [
    1,
    1,
    1,
    2,
    1,
    2,
    3,
    1,
    3,
    4,
    1,
    2.5,
    5,
    1,
    2,
  ], 1e-5);
  assert.deepEqual(drawnAt(asset, 3), []);
});

test("a skin follows its own order of joints from where it was bound, in each instance", async () => {
  const bent = [9, 0, 0, 11, 0, 0, 9, 2, 0, 9, 1, 0];
  assertNear(drawnAt(await parse(usda(rigged())), 1)[0].points.flat(), bent, 1e-5);
  const copy = (z) =>
    `def Xform "C${z}" (references = </Kind>; instanceable = true) { ${
      placed(["double3", "translate", `(0, 0, ${z})`])
    } }`;
  const copies = drawnAt(await parse(usda(`class "Kind" { ${rigged()} }${copy(0)}${copy(5)}`)), 1);
  assertNear(copies.flatMap(({ points }) => points[2]), [9, 2, 0, 9, 2, 5], 1e-5);
});

test("blend shapes move the points that they name, by way of their in-betweens, and turn normals", async () => {
  const shape = `uniform token[] skel:blendShapes = ["lift"]
    rel skel:blendShapeTargets = <Lift>
    def BlendShape "Lift" {
      uniform int[] pointIndices = [1]
      uniform vector3f[] offsets = [(0, 0, 4)]
      uniform vector3f[] inbetweens:half = [(0, 0, 1)] (weight = 0.5)
    }`;
  const weights =
    'uniform token[] blendShapes = ["other", "lift"]\nfloat[] blendShapeWeights.timeSamples = { 0: [1, 0], 24: [0, 1] }';
  const asset = await parse(usda(rigged(shape, weights)));
  assertNear([0, 0.25, 0.5, 0.75, 1].map((time) => drawnAt(asset, time)[0].points[1][2]), [0, 0.5, 1, 2.5, 4], 1e-5);
  assertNear(asset.meshes[0].targets[0].normals.subarray(3), [-2 / 3, 2 / 3, 1 / 3 - 1], 1e-6);
});

renderTest("a loaded USD model takes its poses", async (renderer) => {
  using folder = tempFolder();
  using model = await renderer.load(folder.write("leg.usda", usda(rigged())));
  assertNear(model.bounds().min, [9, 0, 0], 1e-4);
  model.pose(0, 0.5);
  assertNear(model.bounds().max[1], 1 + Math.SQRT2, 1e-4);
});

test("Gaussian splats keep their measures, beside meshes", async () => {
  const splats = `def ParticleField3DGaussianSplat "Cloud" {
    point3h[] positionsh = [(1, 2, 3)]
    float3[] scales = [(0.5, 0.25, 2)]
    quatf[] orientations = [(0.8, 0.6, 0, 0)]
    float[] opacities = [0.75]
    float3[] radiance:sphericalHarmonicsCoefficients = [(${Math.sqrt(Math.PI)}, 0, 0), (1, 0, 0), (0, 0, 0), (0, 0, 0)]
  }`;
  const { nodes, materials, images } = await parse(usda(square() + splats));
  const { shader, values, textures } = materials[nodes.find(({ name }) => name === "Cloud").parts[0].material];
  assert.deepEqual([shader, values._Count, values._Degree], ["Splats", 1, 1]);
  const stored = [...images[textures._Splats.image].pixels.data.subarray(0, 15)];
  assertNear(stored, [1, 2, 3, 0.75, 0.6, 0, 0, 0.8, 0.5, 0.25, 2, 0, 1, 0.5, 0.5], 1e-6);
  await assert.rejects(parse(usda(splats.replace("(1, 2, 3)", "(1, 2, 3), (0, 0, 0)"))), /fewer scales/);
});

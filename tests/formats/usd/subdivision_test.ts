import { areasOf, cornersOf } from "../../support/meshes.ts";
import { assert, assertNear, test } from "../../support/mod.ts";
import { drawnAt, paint, parse, rigged, square, usda } from "../../support/usd.ts";

const SMOOTH = 'uniform token subdivisionScheme = "catmullClark"\n';
const POINTS = [[-1, -1, -1], [1, -1, -1], [1, 1, -1], [-1, 1, -1], [-1, -1, 1], [1, -1, 1], [1, 1, 1], [-1, 1, 1]];
const listOf = (vectors) => `[${vectors.map((vector) => `(${vector})`)}]`;
/** Its second face is the one towards +Z. */
const cube = (more) =>
  `def Mesh "Cube" {
    point3f[] points = ${listOf(POINTS)}
    int[] faceVertexCounts = [4, 4, 4, 4, 4, 4]
    int[] faceVertexIndices = [0, 3, 2, 1, 4, 5, 6, 7, 0, 1, 5, 4, 1, 2, 6, 5, 2, 3, 7, 6, 3, 0, 4, 7]
    ${more}
  }\n`;
const frontCrease = (sharpnesses) =>
  `int[] creaseIndices = [4, 5, 6, 7, 4]\nint[] creaseLengths = [5]\nfloat[] creaseSharpnesses = [${sharpnesses}]`;

/** It leaves room for two levels of a cube. */
const FEW = { limits: { geometryBytes: 2 ** 20 } };
const meshOf = async (more, options) => (await parse(usda(cube(more)), options)).meshes[0];
const reachOf = (mesh, direction) =>
  Math.max(...cornersOf(mesh).map((point) => point.reduce((sum, value, i) => sum + value * direction[i], 0)));

test("a cube's cage nears its limit surface, whose corners lie halfway out", async () => {
  const mesh = await meshOf(SMOOTH);
  assertNear([reachOf(mesh, [1, 1, 1]) / 3, reachOf(mesh, [0, 0, 1])], [1 / 2, 68 / 81], 0.003);
  const normals = cornersOf(mesh, "normals");
  const agreement = cornersOf(mesh).map((point, i) =>
    point.reduce((sum, value, axis) => sum + value * normals[i][axis], 0) / Math.hypot(...point)
  );
  assert.ok(Math.min(...agreement) > 0.99);
});

test("creases and corners hold, for as many levels as they are sharp", async () => {
  const creased = await meshOf(frontCrease(10), FEW);
  const normals = cornersOf(creased, "normals");
  const onFront = cornersOf(creased).flatMap((point, i) => point[2] === 1 ? normals[i][2] : []);
  assert.ok(onFront.includes(1) && onFront.every((z) => z === 1 || z < 0.3), "the crease has two normals");

  const reaches = [];
  for (const sharpness of [0, 0.5, 1, 10]) reaches.push(reachOf(await meshOf(frontCrease(sharpness), FEW), [1, 0, 1]));
  assert.ok(reaches.every((reach, i) => i === 0 || reach > reaches[i - 1]));
  assertNear(reaches[1], (reaches[0] + reaches[2]) / 2, 1e-6);

  const oneEdge = await meshOf(frontCrease([0, 10, 0, 0]), FEW);
  assert.ok(reachOf(oneEdge, [1, 0, 1]) > reachOf(oneEdge, [-1, 0, 1]) + 0.2);
  assert.equal(reachOf(await meshOf("int[] cornerIndices = [6]\nfloat[] cornerSharpnesses = [10]", FEW), [1, 1, 1]), 3);
});

test("a border keeps its corners unless told not to, and coordinates follow the points", async () => {
  const flat = async (more) => (await parse(usda(square("S", SMOOTH + more)), FEW)).meshes[0];
  const kept = await flat("");
  assertNear(areasOf(kept).reduce((sum, area) => sum + area[2], 0), 4, 1e-5);
  const round = await flat('uniform token interpolateBoundary = "edgeOnly"');
  assertNear(reachOf(round, [1, 1, 0]) / 2, 2 / 3, 0.01);
  for (const mesh of [kept, round]) {
    const across = cornersOf(mesh, "uvs").map(([u]) => 2 * u - 1);
    assertNear(across, cornersOf(mesh).map(([x]) => x), 1e-5);
  }
});

test("seams, subsets, holes and the colours of faces keep to their faces", async () => {
  const whole = Array(6).fill([[0, 0], [1, 0], [1, 1], [0, 1]]).flat();
  const more = `${SMOOTH}texCoord2f[] primvars:st = ${listOf(whole)} (interpolation = "faceVarying")
    color3f[] primvars:displayColor = ${
    listOf([0, 0, 0, 1, 0, 0].map((red) => [red, 0, 0]))
  } (interpolation = "uniform")
    int[] holeIndices = [0]
    def GeomSubset "Front" { int[] indices = [1]\nrel material:binding = </Paint> }`;
  const { meshes: [rest, front] } = await parse(usda(cube(more) + paint("")), FEW);
  assert.deepEqual([rest.indices.length, front.indices.length], [4 * 16 * 6, 16 * 6]);
  assert.ok(cornersOf(front).every(([x, y, z]) => z > Math.max(Math.abs(x), Math.abs(y)) - 1e-6));
  assert.deepEqual([...new Set(front.uvs)].sort(), [0, 0.25, 0.5, 0.75, 1]);
  assert.equal(cornersOf(rest, "colors").filter(([red]) => red === 1).length, 16 * 6);
  assert.ok(cornersOf(rest, "colors").every(([red]) => red === 0 || red === 1));
});

test("skins and moving points are subdivided with their mesh", async () => {
  const moved = POINTS.map(([x, y, z]) => [2 * x, y, z]);
  const samples = `point3f[] points.timeSamples = { 0: ${listOf(POINTS)}, 24: ${listOf(moved)} }`;
  const growing = await parse(usda(cube(SMOOTH + samples)), FEW);
  const [[before], [after]] = [0, 1].map((time) => drawnAt(growing, time));
  assertNear(after.points.flat(), before.points.flatMap(([x, y, z]) => [2 * x, y, z]), 1e-5);

  const [cage] = drawnAt(await parse(usda(rigged())), 1);
  const [fine] = drawnAt(await parse(usda(rigged(SMOOTH)), FEW), 1);
  assert.ok(fine.points.length > 20);
  for (const corner of cage.points) assert.ok(fine.points.some((point) => String(point) === String(corner)));
  const isMiddle = (_, i) => fine.mesh.positions[3 * i] === 0 && fine.mesh.positions[3 * i + 1] === 0;
  // The knee has (0 + 0 + 1 + 0.5) / 4 of the middle.
  const middle = fine.points.findIndex(isMiddle);
  assertNear([...fine.mesh.weights.subarray(4 * middle, 4 * middle + 2)], [0.625, 0.375], 1e-6);
});

test("a mesh that names no scheme, or is triangles with normals, stays as it is", async () => {
  assert.equal((await meshOf("")).indices.length, 36);
  const triangle = `def Mesh "T" { ${SMOOTH}point3f[] points = ${listOf(POINTS)}
    int[] faceVertexCounts = [3]\nint[] faceVertexIndices = [4, 5, 6]\nnormal3f[] normals = [(0, 0, 1)] }`;
  assert.equal((await parse(usda(triangle))).meshes[0].indices.length, 3);
});

test("many copies get fewer levels, and none where even one would not fit", async () => {
  const copies = (count) =>
    parse(
      usda(`def PointInstancer "Many" { rel prototypes = <Cube>
        int[] protoIndices = [${Array(count).fill(0)}]
        point3f[] positions = ${listOf(Array(count).fill([0, 0, 0]))}
        ${cube(SMOOTH)} }`),
      FEW,
    );
  const some = await copies(8);
  assert.deepEqual([some.meshes[0].indices.length, some.warnings], [24 * 6, []]);
  const many = await copies(100);
  assert.equal(many.meshes[0].indices.length, 36);
  assert.match(many.warnings[0], /drawn as their control meshes/);
});

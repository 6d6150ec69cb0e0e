import * as fc from "fast-check";
import { generateTangents } from "mikktspace";
import { withTangents } from "../../../plugins/formats/mesh_tools/tangents.ts";
import { assert, assertNear, test } from "../../support/mod.ts";

const UNLIMITED = { reserve() {} };
const SIDE = 4;

const byCorner = (values, size, indices) =>
  Float32Array.from([...indices].flatMap((vertex) => [...values.subarray(size * vertex, size * vertex + size)]));

/** A crumpled sheet with holes, whose texture folds over on itself. */
function sheet(noise, kept) {
  const vertices = Array.from({ length: SIDE * SIDE }, (_, i) => [i % SIDE, Math.floor(i / SIDE)]);
  const jitter = (vertex, slot) => Math.sin(noise + 12.9 * vertex * vertex + 78.2 * slot * (vertex + 1));
  const unit = (vector) => vector.map((value) => value / Math.hypot(...vector));
  const triangles = vertices.flatMap(([x, y], i) =>
    x < SIDE - 1 && y < SIDE - 1 ? [[i, i + 1, i + SIDE], [i + 1, i + SIDE + 1, i + SIDE]] : []
  );
  return {
    positions: Float32Array.from(vertices.flatMap(([x, y], i) => [x, y, jitter(i, 0)])),
    normals: Float32Array.from(vertices.flatMap((_, i) => unit([jitter(i, 1), jitter(i, 2), 2]))),
    uvs: Float32Array.from(vertices.flatMap(([x, y], i) => [x + jitter(i, 3), y + jitter(i, 4)])),
    indices: Uint16Array.from(triangles.filter((_, i) => i === 0 || kept[i]).flat()),
  };
}

const cornersOf = ({ positions, normals, uvs, indices }) =>
  [[positions, 3], [normals, 3], [uvs, 2]].map(([values, size]) => byCorner(values, size, indices));

/** The library takes v to run upwards, and glTF's runs down. */
const reference = (mesh) => generateTangents(...cornersOf(mesh)).map((value, i) => i % 4 === 3 ? -value : value);

test("tangents are MikkTSpace's, across mirrors and holes, whether or not vertices are shared", () => {
  const holes = fc.array(fc.integer({ min: 0, max: 4 }), { minLength: 18, maxLength: 18 });
  const property = fc.property(fc.nat(), holes, (noise, kept) => {
    const mesh = sheet(noise, kept);
    const [positions, normals, uvs] = cornersOf(mesh);
    const expected = reference(mesh);
    for (const given of [mesh, { positions, normals, uvs }]) {
      const result = withTangents(given, "uvs", UNLIMITED);
      assertNear(byCorner(result.tangents, 4, result.indices), expected, 1e-3);
      assert.deepEqual(byCorner(result.positions, 3, result.indices), positions);
    }
  });
  fc.assert(property, { seed: 1, numRuns: 200 });
});

test("a triangle with no area in space or in the texture takes its neighbour's tangent, or else +X", () => {
  const mesh = {
    positions: Float32Array.of(0, 0, 0, 1, 0, 0, 0, 1, 0, 1, 1, 0),
    normals: Float32Array.of(0, 0, 1, 0, 0, 1, 0, 0, 1, 0, 0, 1),
    uvs: Float32Array.of(0, 0, 0, 1, 1, 0, 0.5, 0.5),
    indices: Uint16Array.of(0, 1, 2, 1, 3, 2, 0, 0, 1),
  };
  const { tangents } = withTangents(mesh, "uvs", UNLIMITED);
  assertNear(tangents, [0, 1, 0, 1, 0, 1, 0, 1, 0, 1, 0, 1, 1, 0, 0, 1], 1e-6);
});

/** The tangent at each corner. */
function tangentsOf(mesh) {
  const { tangents, indices } = withTangents(mesh, "uvs", UNLIMITED);
  return byCorner(tangents, 4, indices);
}

test("triangles with no area in the texture do not part the fans around them, as in MikkTSpace", () => {
  for (const [side, neighbour] of [[1, 6], [1, 9], [-1, 6], [-1, 9]]) {
    const mesh = sheet(1, Array(18).fill(1));
    mesh.uvs = mesh.uvs.map((value, i) => (i % 2 ? side : 1) * (value / 8 + mesh.positions[i + (i >> 1)]));
    mesh.uvs.copyWithin(2 * 5, 2 * neighbour, 2 * neighbour + 2);
    assertNear(tangentsOf(mesh), reference(mesh), 1e-3);
  }
});

test("vertices at zero and at minus zero are one", () => {
  const mesh = sheet(1, Array(18).fill(1));
  const [positions, normals, uvs] = cornersOf(mesh);
  const signed = positions.map((value, i) => value === 0 && i % 2 ? -0 : value);
  assertNear(tangentsOf({ positions: signed, normals, uvs }), tangentsOf(mesh), 1e-5);
});

test("the length of the normals makes no difference", () => {
  const mesh = sheet(1, Array(18).fill(1));
  assertNear(tangentsOf({ ...mesh, normals: mesh.normals.map((value) => 127 * value) }), tangentsOf(mesh), 1e-5);
});

test("a morph target's tangents are those of the shape that it gives", () => {
  const mesh = sheet(1, Array(18).fill(1));
  const lifted = (vertex) => mesh.positions.map((_, i) => i === 3 * vertex + 2 ? 0.7 : 0);
  const targets = [{ positions: lifted(5) }, { positions: lifted(0), normals: lifted(15) }];
  const result = withTangents({ ...mesh, targets }, "uvs", UNLIMITED);
  targets.forEach((target, index) => {
    const moved = (name) => mesh[name].map((value, i) => value + (target[name]?.[i] ?? 0));
    const expected = tangentsOf({ ...mesh, positions: moved("positions"), normals: moved("normals") });
    const offsets = result.targets[index].tangents;
    const morphed = result.tangents.map((value, i) => i % 4 === 3 ? value : value + offsets[i - (i >> 2)]);
    assertNear(byCorner(morphed, 4, result.indices), expected, 1e-5);
  });
});

test("the copies of split vertices are counted before they are made", () => {
  const mesh = sheet(1, []);
  // Triangles that lie on one another share no edge, so each gets vertices of its own.
  const indices = Uint16Array.from({ length: 3000 }, (_, i) => mesh.indices[i % 3]);
  const targets = Array(100).fill({ colors: mesh.positions });
  let reserved = 0;
  const result = withTangents({ ...mesh, indices, targets }, "uvs", { reserve: (bytes) => reserved += bytes });
  assert.ok(reserved > 100 * result.targets[0].colors.byteLength);
});

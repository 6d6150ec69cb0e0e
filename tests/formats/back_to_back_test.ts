import { Camera } from "../../mod.ts";
import { parseObj } from "../../plugins/formats/obj/parse.ts";
import { parsePly } from "../../plugins/formats/ply/parse.ts";
import { parseStl } from "../../plugins/formats/stl/parse.ts";
import { areasOf, cornersOf, parseWith } from "../support/meshes.ts";
import { assert, assertNear, evenLight, plainScene, renderTest, tempFolder, test } from "../support/mod.ts";

const lines = (word, rows) => rows.map((row) => `${word}${row.join(" ")}\n`).join("");
const obj = (vertices, faces) => lines("v ", vertices) + lines("f ", faces.map((face) => face.map((i) => i + 1)));
const reversed = (faces) => faces.map((face) => face.toReversed());
const fan = (face) => face.slice(2).map((last, i) => [face[0], face[i + 1], last]);
const ring = (count, at) => Array.from({ length: count }, (_, i) => at(2 * Math.PI * i / count, i));

/** How many triangles are drawn from one side, and how many from both. */
async function sidesOf(parse, file) {
  const { nodes, meshes, materials } = await parseWith(parse, file);
  const counts = [0, 0];
  for (const { mesh, material } of nodes.flatMap(({ parts }) => parts)) {
    counts[Number(materials[material].doubleSided)] += areasOf(meshes[mesh]).length;
  }
  return counts;
}

const SQUARE = [[-1, -1, 0], [1, -1, 0], [1, 1, 0], [-1, 1, 0]];
const FRONT = fan([0, 1, 2, 3]);

renderTest("each side of a doubled face shows its own material, whichever comes first", async (renderer) => {
  using folder = tempFolder();
  folder.write("a.mtl", "newmtl front\nKd 1 0 0\nKs 0\nnewmtl back\nKd 0 0 1\nKs 0");
  const front = "g a\nusemtl front\nf 1 2 3 4\n";
  const back = `g b\nusemtl back\n${lines("v ", SQUARE)}f -1 -2 -3 -4\n`;
  for (const faces of [front + back, back + front]) {
    using model = await renderer.load(folder.write("a.obj", `mtllib a.mtl\n${lines("v ", SQUARE)}${faces}`));
    const scene = plainScene({ environment: evenLight() });
    scene.add(model);
    for (const [z, color] of [[5, [255, 0, 0, 255]], [-5, [0, 0, 255, 255]]]) {
      const frame = await renderer.render(scene, new Camera({ height: 1, position: [1, 2, z], target: [0, 0, 0] }));
      assertNear(frame.color, Array(64 * 64).fill(color).flat(), 6);
    }
  }
});

test("only the doubled faces of an OBJ, a PLY or an STL lose their backs, however they are cut", async () => {
  const vertices = [...SQUARE, [3, 0, 0]];
  for (const back of [reversed(FRONT), fan([3, 2, 1, 0])]) {
    const faces = [...FRONT, [1, 4, 2], ...back];
    const header = "ply\nformat ascii 1.0\nelement vertex 5\nproperty float x\nproperty float y\nproperty float z\n" +
      "element face 5\nproperty list uchar int vertex_indices\nend_header\n";
    const facets = faces.map((face) => `facet\n${lines("vertex ", face.map((i) => vertices[i]))}endfacet\n`);
    assert.deepEqual(await sidesOf(parseObj, obj(vertices, faces)), [4, 1]);
    assert.deepEqual(await sidesOf(parsePly, header + lines("", vertices) + lines("3 ", faces)), [4, 1]);
    assert.deepEqual(await sidesOf(parseStl, `solid\n${facets.join("")}endsolid`), [4, 1]);
  }
  const bent = SQUARE.with(2, [1, 1, 0.3]);
  assert.deepEqual(await sidesOf(parseObj, obj(bent, [[0, 1, 2, 3], [3, 2, 1, 0]])), [4, 0]);
  const disc = ring(300, (angle) => [Math.cos(angle), Math.sin(angle), 0]);
  const spokes = ring(300, (_, i) => [300, i, (i + 1) % 300]);
  assert.deepEqual(await sidesOf(parseObj, obj([...disc, [0, 0, 0]], [...spokes, ...reversed(spokes)])), [600, 0]);
});

test("faces that are merely wound both ways, repeated or half covered keep both sides", async () => {
  const grid = Array.from({ length: 25 }, (_, i) => [i % 5 + 0.3 * Math.floor(i / 5), Math.floor(i / 5), 0]);
  const cells = [0, 5, 10, 15].flatMap((row) => [0, 1, 2, 3].map((i) => [0, 1, 6, 5].map((j) => row + i + j)));
  const mixed = cells.flatMap(fan).map((face, i) => i % 2 ? face.toReversed() : face);
  assert.deepEqual(await sidesOf(parseObj, obj(grid, mixed)), [0, 32]);
  assert.deepEqual(await sidesOf(parseObj, obj(SQUARE, [...FRONT, ...FRONT])), [0, 4]);
  assert.deepEqual(await sidesOf(parseObj, obj([...SQUARE, [0.5, -0.5, 0]], [...FRONT, [4, 1, 0]])), [0, 3]);
});

test("each side of a doubled tube is smoothed on its own", async () => {
  const vertices = [0, 1].flatMap((z) => ring(24, (angle) => [Math.cos(angle), Math.sin(angle), z]));
  const wall = ring(24, (_, i) => [i, (i + 1) % 24, 24 + (i + 1) % 24, 24 + i]);
  for (const smoothing of ["", "s 1\n"]) {
    const faces = wall.flatMap((face) => [face, face.toReversed()]);
    const { meshes: [mesh] } = await parseWith(parseObj, smoothing + obj(vertices, faces));
    const outwards = cornersOf(mesh).map(([x, y], corner) =>
      [x, y, 0].map((value) => corner % 12 < 6 ? value : -value)
    );
    assertNear(cornersOf(mesh, "normals").flat(), outwards.flat(), 1e-5);
  }
});

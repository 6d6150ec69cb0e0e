import { parseObj } from "../../plugins/formats/obj/parse.ts";
import { parsePly } from "../../plugins/formats/ply/parse.ts";
import { run } from "../staging/support.ts";
import { parseWith } from "../support/meshes.ts";
import { assert, assertSamePicture, readPicture, tempFolder, test } from "../support/mod.ts";

const SIDES = [[0, 1, 3, 2], [4, 6, 7, 5], [0, 4, 5, 1], [2, 3, 7, 6], [0, 2, 6, 4], [1, 5, 7, 3]];

/** Boxes are their least and greatest corners, with Z up. */
const LEGS = [-2, 1.8].flatMap((x) => [-1, 0.8].map((y) => [[x, y, 0], [x + 0.2, y + 0.2, 1]]));
const TABLE = [...LEGS, [[-2, -1, 1], [2, 1, 1.2]]];
const STATUE = [[[-1, -1, 5], [1, 1, 6]], [[-0.5, -0.5, 6], [0.5, 0.5, 12]], [[0, -1.5, 10], [0.1, 0, 10.1]]];
const PLAQUE = [[[-1, -1, 0], [1, 1, 0.2]]];

const withYUp = ([x, y, z]) => [x, z, -y];

function geometryOf(boxes, turn = (point) => point) {
  const cornersOf = (box) => [0, 1, 2, 3, 4, 5, 6, 7].map((bits) => [0, 1, 2].map((i) => box[bits >> i & 1][i]));
  return {
    vertices: boxes.flatMap(cornersOf).map(turn),
    faces: boxes.flatMap((_, box) => SIDES.map((side) => side.map((corner) => 8 * box + corner))),
  };
}

function obj(...shape) {
  const { vertices, faces } = geometryOf(...shape);
  const lines = faces.map((face) => `f ${face.map((corner) => corner + 1).join(" ")}`);
  return [...vertices.map((vertex) => `v ${vertex.join(" ")}`), ...lines].join("\n");
}

function ply(...shape) {
  const { vertices, faces } = geometryOf(...shape);
  return [
    `ply\nformat ascii 1.0\nelement vertex ${vertices.length}\nproperty float x\nproperty float y\nproperty float z`,
    `element face ${faces.length}\nproperty list uchar int vertex_indices\nend_header`,
    ...vertices.map((vertex) => vertex.join(" ")),
    ...faces.map((face) => `4 ${face.join(" ")}\n`),
  ].join("\n");
}

test("OBJ and PLY have Z up where they plainly stand on it, and warn where they may", async () => {
  for (const [parser, write] of [[parseObj, obj], [parsePly, ply]]) {
    const guess = async (shape, files) => {
      const { up, warnings } = await parseWith(parser, write(...shape), { files, options: { guessUp: true } });
      return [up, warnings.some((warning) => warning.includes('`up: "z"`'))];
    };
    assert.deepEqual(await guess([TABLE]), ["z", false]);
    assert.deepEqual(await guess([STATUE]), ["z", false]);
    assert.deepEqual(await guess([PLAQUE]), [undefined, true]);
    assert.deepEqual(await guess([PLAQUE], { "../model.config": "<model/>" }), ["z", false]);
    for (const boxes of [TABLE, STATUE, PLAQUE]) assert.deepEqual(await guess([boxes, withYUp]), [undefined, false]);
  }
});

test("MagicaVoxel's PLY has Z up whatever its shape", async () => {
  const file = ply(TABLE, withYUp).replace("element", "comment : MagicaVoxel @ ephtracy\nelement");
  assert.equal((await parseWith(parsePly, file, { options: { guessUp: true } })).up, "z");
  assert.equal((await parseWith(parsePly, file)).up, undefined);
});

test("a job stands an OBJ upright, unless it or a scene deals in coordinates", async () => {
  using folder = tempFolder();
  const table = folder.write("table.obj", obj(TABLE));
  async function draw(input, more) {
    const { bytes } = await run({ input, format: "png", size: 16, occlusion: false, ...more });
    return await readPicture(bytes);
  }
  assertSamePicture(await draw(table), await draw(table, { up: "z" }), 1);
  const eye = [3, 4, 9];
  assertSamePicture(await draw(table, { eye }), await draw(table, { eye, up: "y" }), 1);
  const placed = folder.write(
    "table.scene.json",
    JSON.stringify({ backlot: "scene", version: 1, objects: [{ type: "model", file: "table.obj" }] }),
  );
  assertSamePicture(await draw(placed), await draw(table, { up: "y" }), 1);
});

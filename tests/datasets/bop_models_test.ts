// A BOP set is true to the user's own files.
import { render } from "../../mod.ts";
import { batch, QUICK } from "../batch/support.ts";
import { collada, geometry, SHAPE } from "../support/collada.ts";
import { assert, assertFails, assertNear, tempFolder, test } from "../support/mod.ts";
import { readJson } from "./objects_support.ts";
import sharp from "sharp";

const BOP = { ...QUICK, dataset: ["bop"], size: [96, 72] };
/** In millimetres, and well away from the origin. */
const CORNERS = [[10, 20, 30], [50, 20, 30], [10, 100, 30], [10, 20, 150]];
const FACES = [[0, 2, 1], [0, 1, 3], [0, 3, 2], [1, 2, 3]];
const rows = (word, lists) => lists.map((list) => `${word}${list.join(" ")}\n`).join("");
const OBJ = rows("v ", CORNERS) + rows("f ", FACES.map((face) => face.map((corner) => corner + 1)));
const facet = (face) =>
  `facet normal 0 0 0\nouter loop\n${rows("vertex ", face.map((i) => CORNERS[i]))}endloop\nendfacet\n`;
const STL = `solid a\n${FACES.map(facet).join("")}endsolid a\n`;
const DAE = collada(
  `<node>${SHAPE}</node>`,
  geometry("shape", CORNERS.flat(), `<triangles count="4">@<p>${FACES.flat().join(" ")}</p></triangles>`),
  '<unit meter="0.001"/><up_axis>Z_UP</up_axis>',
);
const scene = (...objects) => JSON.stringify({ backlot: "scene", objects });

test("a model keeps its file's axes and origin however it was stood up, and its pose fits the picture", async () => {
  using folder = tempFolder();
  const [obj, stl, dae] = Object.entries({ obj: OBJ, stl: STL, dae: DAE }).map(([ext, text]) =>
    folder.write(`${ext}/a.${ext}`, text)
  );
  const inMillimetres = { bopUnit: 1 };
  const jobs = [
    { input: obj, up: "z", ...inMillimetres },
    { input: stl, stage: folder.write("stage.json", scene({ type: "input", rotation: [0, 40, 0] })), ...inMillimetres },
    { input: dae },
    { input: folder.write("a.json", scene({ type: "scatter", from: "obj", count: 1, up: "z" })), ...inMillimetres },
    { input: folder.write("b.json", scene({ type: "scatter", from: "dae", count: 1 })) },
    {
      input: folder.write("c.json", scene({ type: "model", file: "stl/a.stl", position: [9, 0, 0] })),
      ...inMillimetres,
    },
    { input: folder.write("d.json", scene({ type: "model", file: "dae/a.dae", rotation: [30, 0, 0] })) },
  ];
  for (const [index, job] of jobs.entries()) {
    const path = (name) => folder.path(`${index}`, name);
    await render({ ...BOP, ...job, output: path("./") });
    const { min_x, min_y, min_z, size_x, size_y, size_z } = readJson(path("models/models_info.json"))[1];
    assertNear([min_x, min_y, min_z, size_x, size_y, size_z], [10, 20, 30, 40, 80, 120], 1e-3, job.input);

    const [[{ cam_R_m2c: R, cam_t_m2c: t }], [{ bbox_obj: box }], { cam_K: K }] = ["gt", "gt_info", "camera"]
      .map((name) => readJson(path(`train_pbr/000000/scene_${name}.json`))[0]);
    const pixels = CORNERS.map((corner) => {
      const [x, y, z] = t.map((shift, row) =>
        corner.reduce((sum, value, column) => sum + R[3 * row + column] * value, shift)
      );
      return [K[0] * x / z + K[2], K[4] * y / z + K[5]];
    });
    const [us, vs] = [0, 1].map((axis) => pixels.map((pixel) => pixel[axis]));
    const projected = [Math.min(...us), Math.min(...vs), Math.max(...us), Math.max(...vs)];
    assertNear(projected, [box[0], box[1], box[0] + box[2], box[1] + box[3]], 4, job.input);
  }
});

test("depth past 16 bits is 0, and a unit that looks wrong is named", async () => {
  using folder = tempFolder();
  const input = folder.write(
    "far.json",
    scene({ type: "box", class: "box" }, { type: "plane", width: 1e4, depth: 1e4 }),
  );
  await render({ ...BOP, input, eye: [0, 3, 6], target: [0, 2, 0], fov: 60, output: folder.path("far/") });
  const depthPng = sharp(folder.path("far/train_pbr/000000/depth/000000.png"));
  const data = await depthPng.extractChannel(0).toColourspace("grey16").raw({ depth: "ushort" }).toBuffer();
  const column = [...new Uint16Array(data.buffer, data.byteOffset, 96 * 72)].filter((_, at) => at % 96 === 0);
  // The horizon is at row 25.6, and the ground 3 m below the camera is 65 m away until row 28.5.
  assert.deepEqual(column.slice(26, 28), [0, 0]);
  assert.ok(column.slice(29).every((depth) => depth > 3000), String(column));

  const job = { ...BOP, input: folder.write("part.obj", OBJ), output: folder.path("part/") };
  await assertFails(render(job), "INVALID_INPUT", /120 units long.*`bopUnit: 1`/);
  const [fitted] = await batch({ ...job, views: 1, output: folder.path("views/") }, { onWarning() {} });
  assert.match(String(fitted.warnings), /`bopUnit: 1`/);
  const [meant] = await batch({ ...job, bopUnit: 1000 }, { onWarning() {} });
  assert.match(String(meant.warnings), /its depth is 0/);
  assert.equal(readJson(folder.path("part/train_pbr/000000/scene_gt_info.json"))[0][0].px_count_valid, 0);
});

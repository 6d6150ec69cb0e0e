import { Box } from "../../mod.ts";
import { parseZip } from "../../plugins/formats/zip/parse.ts";
import { model, threeMf, wall } from "../support/3mf.ts";
import { drawnParts, parseWith } from "../support/meshes.ts";
import { assert, assertNear, test } from "../support/mod.ts";
import { zip } from "../support/zip.ts";

/** An STL whose triangles fill a box that floats above the origin. */
function stl([x, y, z], triangles = 1) {
  const facet = (_, i) =>
    `facet normal 0 0 0\nouter loop\nvertex ${x} 0 5\nvertex 0 ${y} 5\nvertex ${i / 10} 0 ${
      5 + z
    }\nendloop\nendfacet\n`;
  return `solid\n${Array.from({ length: triangles }, facet).join("")}endsolid\n`;
}

const PROJECT = threeMf(model(`<object id="1">${wall()}</object>`));
const parse = (files, options) => parseWith(parseZip, zip(files), { name: "robot.zip", options });

test("a kit's parts stand side by side on the ground, close together", async () => {
  const sizes = { body: [40, 40, 40], lid: [40, 40, 4], knob: [8, 8, 8], hinge: [30, 5, 5] };
  const asset = await parse(Object.entries(sizes).map(([name, size]) => [`files/${name}.stl`, stl(size)]));
  assert.deepEqual([asset.up, asset.hasNoUnit], ["z", true]);
  assert.match(asset.warnings.join(), /4 parts side by side/);
  const boxes = drawnParts(asset).map(({ path, corners }) => {
    const box = Box.around(corners.flat());
    assertNear([...box.size, box.min[2]], [...sizes[path], 0], 1e-5);
    return box;
  });
  const overlap = (a, b) => [0, 1].every((axis) => a.min[axis] <= b.max[axis] && b.min[axis] <= a.max[axis]);
  assert.deepEqual(boxes.map((a) => boxes.filter((b) => overlap(a, b)).length), [1, 1, 1, 1]);
  assert.ok(Math.max(...boxes.reduce((all, box) => all.addBox(box), new Box()).size) < 100);
});

test("versions, levels of detail, other formats and the assembled whole are no further parts", async () => {
  const cases = [
    ["bust.stl bust_LOD1.stl bustLowPoly.stl bust-v2.1.stl presupported/bust.stl", /showing "bust[^"]*", of 5/],
    ["high.stl low.stl", /of 2 models/],
    ["arm.stl arm_supported.stl leg.stl leg(1).stl", /2 parts/],
    ["left/arm.stl right/arm.stl", /2 parts/],
    ["robot.stl robot_lid.stl tile_1.stl tile_2.stl", /4 parts/],
    ["arm.stl leg.stl robot_assembled.stl", /showing "robot_assembled.stl"/],
    ["arm.stl leg.stl lid_full.stl", /3 parts/],
    ["arm.stl leg.stl plates.3mf", /showing "plates.3mf"/],
    ["arm.stl leg.stl arm.3mf", /2 parts side by side, without "arm.3mf"/],
    ["arm.3mf leg.3mf", /2 parts/],
  ];
  for (const [names, expected] of cases) {
    const files = names.split(" ").map((name) => [name, name.endsWith(".3mf") ? PROJECT : stl([1, 2, 3])]);
    assert.match((await parse(files)).warnings.join(), expected, names);
  }
  const draft = await parse({ "bunny.stl": stl([9, 9, 9], 4), "bunny_draft.stl": stl([9, 9, 9]) });
  assert.match(draft.warnings.join(), /showing "bunny.stl"/);
});

test("`entry` picks one part of a kit, and a damaged part is named", async () => {
  const files = { "arm.stl": stl([1, 2, 3]), "leg.stl": stl([4, 5, 6]), "foot.stl": "solid\nendsolid\n" };
  const [leg, ...others] = drawnParts(await parse(files, { entry: "leg.stl" }));
  assert.deepEqual([leg.corners[0], others], [[4, 0, 5], []]);
  assert.match((await parse(files)).warnings.join(), /drawn without "foot.stl": it has no facets.*2 parts/);
});

import { LiveRenderer } from "../../mod.ts";
import { Box, readNpy } from "../../plugin.ts";
import { capsOf } from "../../plugins/staging/technical/caps.ts";
import { offsetsOf } from "../../plugins/staging/technical/lines.ts";
import { assert, assertNear, assertSamePicture, pixel, readPicture, test } from "../support/mod.ts";
import { run, scene } from "./support.ts";

/** It looks down -Z from 10, at 10 pixels to a unit. */
const FRONT = { type: "camera", position: [0, 0, 10], height: 6.4 };

async function passOf(objects, pass, job, look) {
  const { bytes } = await run({
    input: scene([...objects, FRONT], look),
    camera: 0,
    size: 64,
    pass: [pass],
    format: "npy",
    ...job,
  });
  const { data } = readNpy(bytes);
  return (x, y) => data[64 * Math.floor(32 - 10 * y) + Math.floor(32 + 10 * x)];
}

test("a bolt leaves head first, its nut the other way, and no two parts then overlap", () => {
  const part = (corners, heads = [0, 0, 0]) => ({ box: Box.around(corners), heads });
  const parts = [
    part([-5, 0, -4, 5, 1, 4]),
    part([-4, 1, -3, 4, 1.5, 3]),
    part([1, -0.6, 1, 1.6, 1.8, 1.6], [0, 1, 0]),
    part([0.9, -0.3, 0.9, 1.7, 0, 1.7]),
  ];
  const offsets = offsetsOf(parts);
  assert.deepEqual(offsets.map((offset) => offset.map(Math.sign)), [[0, 0, 0], [0, 1, 0], [0, 1, 0], [0, -1, 0]]);
  const spans = [3, 0, 1, 2].flatMap((at) =>
    [parts[at].box.min[1], parts[at].box.max[1]].map((y) => y + offsets[at][1])
  );
  assert.deepEqual(spans, spans.toSorted((a, b) => a - b));
});

test("an explosion can be keyed, keeps the floor, and finds the pieces of a lone mesh", async () => {
  const stack = [{ type: "box", width: 5, depth: 4 }, { type: "box", height: 0.5, position: [0, -0.75, 1.6] }];
  const look = { explode: { keys: [[0, 0], [1, 4]] } };
  const together = await passOf(stack, "id", { time: 0 }, look);
  assert.deepEqual([0.05, -0.75, -1.15].map((y) => together(0, y)), [1, 2, 0]);
  // The gap is 6% of 5, times 4.
  const apart = await passOf(stack, "id", { time: 1 }, look);
  assert.deepEqual([1.75, 1.65, 0.75, 0.65, -0.45, -0.55, -0.95, -1.05].map((y) => apart(0, y)), [
    0,
    1,
    1,
    0,
    0,
    2,
    2,
    0,
  ]);

  const positions = [-2, 0, 0, 2, 0, 0, 0, 1, 0, -1, 1.01, 0, 1, 1.01, 0, 0, 2, 0];
  const pieces = await passOf([{ type: "mesh", positions }], "id", { explode: 1 });
  assert.deepEqual([pieces(0, 0.5), pieces(0, 1.5)], [1, 2]);
});

test("a nut sinks until it shows from above, and the wheels of an axle leave by their own sides", async () => {
  const boxes = [[-5, 0, -4, 5, 1, 4], [-0.4, -0.3, -0.4, 0.4, 0, 0.4]].map((corners) => Box.around(corners));
  const [, [, sink]] = offsetsOf(boxes.map((box) => ({ box, heads: [0, 0, 0] })));
  assert.ok(-sink > 3.6 * Math.tan(Math.PI / 6), `${sink}`);

  // Two wedges in one mesh, each flat along X and sunk in a side of the body.
  const wedge = (x) => [x - 0.1, -0.5, 0.5, x + 0.1, -0.5, 0.5, x, 0.5, 0.5, x, -0.5, 0.5, x, -0.5, -0.5, x, 0.5, 0];
  const cart = [{ type: "box", scale: [3, 2, 2] }, { type: "mesh", positions: [...wedge(-1.3), ...wedge(1.3)] }];
  const ids = await passOf(cart, "id", { explode: 1 });
  assert.deepEqual([-1.75, 0, 1.75].map((x) => ids(x, -0.35)), [2, 1, 3]);
});

test("a live scene is whole again after a section or an explosion, however often it is changed", async () => {
  await using live = new LiveRenderer({ size: 24, scene: { env: "none" } });
  const positions = [-2, 0, 0, 2, 0, 0, 0, 1, 0, -1, 1.01, 0, 1, 1.01, 0, 0, 2, 0];
  await live.add({ type: "mesh", positions });
  async function drawn(look) {
    await live.set(look);
    const { depth, id } = await live.render({ passes: ["depth", "id"] });
    return [depth, id];
  }
  for (const more of [undefined, { type: "box", instances: { positions: [[0, 0, 0], [0.5, 0.5, 0.5]] } }]) {
    if (more) await live.add(more);
    const whole = await drawn({ exposure: 1 });
    const apart = await drawn({ explode: 1, section: "left" });
    assert.notDeepEqual(apart, whole);
    assert.deepEqual(await drawn({ exposure: 2 }), apart);
    assert.deepEqual(await drawn({ explode: null, section: null }), whole);
  }
});

test("a section is capped where the model is solid, and its plane can be keyed", async () => {
  const objects = [{ type: "torus", radius: 2, tube: 0.5 }, {
    type: "box",
    instances: { positions: [[0, 2, 0], [0, -2, 2]] },
  }];
  const depth = await passOf(objects, "depth", { section: "front" });
  assertNear(
    [depth(2, 0.05), depth(-2.3, 0.05), depth(0, 2), depth(0.05, 0.05), depth(0, -2)],
    [10, 10, 10, 11.5, 0],
    0.02,
  );
  const later = await passOf(objects, "depth", { time: 1 }, { section: "z", sectionAt: { keys: [[0, 0], [2, 0.2]] } });
  assertNear([later(0.05, 0.05), later(0, -2), later(0, 2)], [8, 8, 9.5], 0.01);

  const { bytes } = await run({
    input: scene([{ type: "sphere" }]),
    section: "z",
    sectionColor: "red",
    angle: "front",
    size: 32,
    format: "png",
  });
  const [red, green] = pixel(await readPicture(bytes));
  assert.ok(red > 120 && green < 60);
});

test("caps have holes, islands in those, and bridge cracks but not openings", () => {
  const sides = (half) =>
    [[-1, -1], [1, -1], [1, -1], [1, 1], [-1, 1], [1, 1], [-1, 1], [-1, -1]].map((point) =>
      point.map((value) => half * value)
    );
  function areaOf(ends) {
    const corners = capsOf(ends);
    return corners.reduce((sum, [ax, ay], at) => {
      if (at % 3 > 0) return sum;
      const [[bx, by], [cx, cy]] = corners.slice(at + 1, at + 3);
      return sum + Math.abs((bx - ax) * (cy - ay) - (cx - ax) * (by - ay)) / 2;
    }, 0);
  }
  assertNear(areaOf([...sides(1), ...sides(3), ...sides(2)]), 36 - 16 + 4, 1e-9);
  assertNear(areaOf(sides(1).with(1, [0.999, -1]).with(4, [-0.999, 1])), 4, 0.01);
  assert.equal(areaOf(sides(1).slice(2)), 0);
});

test("dimensions are the model's own in the chosen unit, however it is staged", async () => {
  const boxed = (scale) => scene([{ type: "box", scale: [0.2, 0.084, 0.15].map((side) => scale * side) }]);
  const draw = async (input, job) =>
    await readPicture((await run({ input, size: [400, 300], format: "png", ...job })).bytes);
  const usual = await draw(boxed(1), { dimensions: "mm" });
  assertSamePicture(await draw(boxed(1), { dimensions: true, normalize: true }), usual, 0.02);
  assertSamePicture(await draw(boxed(1000), { dimensions: "mm", modelUnit: "mm" }), usual, 0.02);

  // From the front, the width is the lowest thing in the picture. Its label is compared with a title of the same text.
  for (const [dimensions, text] of [["mm", "200 mm"], ["in", "7.874 in"]]) {
    const size = [1000, 1000];
    const drawing = await draw(boxed(1), { dimensions, angle: "front", orthographic: true, size });
    const overlays = [{ type: "text", text, size: 0.03, weight: 500, anchor: "bottom" }];
    const [label, title] = [drawing, await draw(boxed(1), { overlays, size, margin: 0.3 })].map(({ color }) => {
      const rows = Array.from(
        { length: 1000 },
        (_, y) =>
          color.subarray(4000 * y, 4000 * (y + 1)).reduce((sum, value, at) => at % 4 === 3 ? sum + value : sum, 0),
      );
      const last = rows.findLastIndex(Boolean);
      return rows.slice(rows.lastIndexOf(0, last), last + 1).reduce((sum, row) => sum + row);
    });
    assertNear(label / title, 1, 0.003, text);
  }
});

import { cutOutline, turn } from "../../plugins/formats/mesh_tools/outlines.ts";
import { parseObj } from "../../plugins/formats/obj/parse.ts";
import { areasOf, parseWith } from "../support/meshes.ts";
import { assert, assertFails, assertNear, test } from "../support/mod.ts";

const CORNERS = 6000;
const listOf = (length, make) => Array.from({ length }, (_, i) => make(i));
const polar = (radius, angle) => [radius * Math.cos(angle), radius * Math.sin(angle)];
const round = (radiusOf) => listOf(CORNERS, (i) => polar(radiusOf(i), 2 * Math.PI * i / CORNERS));
const square = (x, y, side) => [[x, y], [x + side, y], [x + side, y + side], [x, y + side]];

/** By the shoelace formula. */
const areaOf = (points) =>
  points.reduce((sum, [x, y], i) => sum + points.at(i - 1)[0] * y - x * points.at(i - 1)[1], 0) / 2;

/** Triangles that overlapped or lay outside would add to this. */
function coveredArea(rings) {
  const outline = rings.flat(2);
  let end = 0;
  const corners = cutOutline(outline, rings.slice(0, -1).map(({ length }) => end += length));
  const areas = listOf(corners.length / 3, (i) => turn(outline, ...corners.slice(3 * i, 3 * i + 3)) / 2);
  return areas.reduce((sum, area) => sum + Math.abs(area), 0);
}

test("a long outline is covered exactly, whatever its shape", () => {
  const coil = (offset) => listOf(CORNERS / 2, (i) => polar(1 + offset + i / 20, i / 20));
  const teeth = listOf(CORNERS / 4, (i) => [[-2 * i, 0], [-2 * i, 99], [-2 * i - 1, 99], [-2 * i - 1, 0]]);
  const outlines = {
    spikes: round((i) => 0.6 + 0.5 * Math.sin(i * i)),
    repeats: round((i) => i & 2 ? 1 : 0.9).flatMap((point) => [point, point]),
    spiral: [...coil(3), ...coil(0).reverse()],
    comb: [...teeth.flat(), [-CORNERS, -1], [0, -1]],
  };
  for (const [name, points] of Object.entries(outlines)) {
    assertNear([coveredArea([points]) / areaOf(points)], [1], 1e-9, name);
  }

  const holes = listOf(35 * 35, (i) => square(1 + 2 * (i % 35), 1 + 2 * Math.floor(i / 35), 1));
  assertNear([coveredArea([square(0, 0, 71), ...holes])], [71 * 71 - 35 * 35], 1e-6);
});

test("a file's polygon may have any number of corners", async () => {
  const gear = round((i) => i & 2 ? 1 : 0.9);
  const text = `${gear.map(([x, y]) => `v ${x} ${y} 0\n`).join("")}f ${listOf(CORNERS, (i) => i + 1).join(" ")}`;
  const areas = areasOf((await parseWith(parseObj, text)).meshes[0]).map(([, , z]) => z);
  assert.ok(areas.every((area) => area >= 0));
  assertNear([areas.reduce((sum, area) => sum + area)], [areaOf(gear)], 1e-4);
});

test("an outline that cannot be split is refused after bounded work", async () => {
  const backAndForth = listOf(4100, (i) => [i % 2, 0]).flat();
  await assertFails(() => cutOutline(backAndForth), "LIMIT_EXCEEDED", /a face of 4100 corners/);
});

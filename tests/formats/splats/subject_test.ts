import { render } from "../../../mod.ts";
import { parseGltf } from "../../../plugins/formats/gltf/parse.ts";
import { parsePly } from "../../../plugins/formats/splats/read/ply.ts";
import { parseSpz } from "../../../plugins/formats/splats/read/spz.ts";
import { Box } from "../../../plugin.ts";
import { GltfBuilder } from "../../support/gltf.ts";
import { parseWith } from "../../support/meshes.ts";
import { assert, assertNear, pixel, readPicture, test } from "../../support/mod.ts";
import { blob, splatGltf, splatPly, spz } from "../../support/splats.ts";

const RED = [1, 0, 0];
const BLUE = [0, 0, 1];
const listOf = (length, make) => Array.from({ length }, (_, i) => make(i));

/** Spread evenly, from the top down. */
const directions = (count) =>
  listOf(count, (i) => {
    const y = 1 - (2 * i + 1) / count;
    return [Math.sqrt(1 - y * y) * Math.cos(2.4 * i), y, Math.sqrt(1 - y * y) * Math.sin(2.4 * i)];
  });
const ball = (count, middle, radius, size, color) =>
  directions(count).map((way) => blob(way.map((value, axis) => middle[axis] + radius * value), size, color));
const room = (count, half, size) =>
  directions(count).map((way) => blob(way.map((value) => half * value / Math.max(...way.map(Math.abs))), size, BLUE));
const disc = (count, y, radius, size) =>
  listOf(count, (i) => {
    const reach = radius * Math.sqrt(i / count);
    return blob([reach * Math.cos(2.4 * i), y, reach * Math.sin(2.4 * i)], size, BLUE);
  });
const turnedOver = (splats) => splats.map(({ position: [x, y, z], ...rest }) => ({ ...rest, position: [x, -y, -z] }));

test("an SPZ stands on its ground or its coarse underside, and otherwise a warning names the option", async () => {
  const onGround = [...ball(400, [0, 0.5, 0], 0.5, 0.04, RED), ...disc(400, 0, 2, 0.04)];
  const dome = ball(1200, [0, 0, 0], 1, 0.03, RED).slice(0, 600);
  for (const upright of [onGround, [...dome, ...disc(200, 0, 1, 0.1)]]) {
    for (const [splats, up] of [[upright, "y"], [turnedOver(upright), "-y"]]) {
      const asset = await parseWith(parseSpz, spz(splats, 2));
      assert.deepEqual([asset.up, asset.warnings], [up, []]);
    }
  }
  // A ceiling is coarse too, but is no underside.
  const coarseAbove = room(900, 1, 0.05).map((splat) =>
    splat.position[1] > 0 ? { ...splat, scale: [0.2, 0.2, 0.2] } : splat
  );
  for (const splats of [coarseAbove, ball(400, [0, 0, 0], 1, 0.04, RED)]) {
    const { up, warnings } = await parseWith(parseSpz, spz(splats, 2));
    assert.equal(up, "y");
    assert.match(warnings.join(), /`up: "-y"`/);
  }
});

test("an SPZ whose axes are settled gives no warning", async () => {
  const splats = ball(200, [0, 0, 0], 1, 0.04, RED);
  const file = new GltfBuilder();
  const extensions = { KHR_gaussian_splatting_compression_spz_2: { bufferView: file.view(spz(splats, 2)) } };
  splatGltf(splats, { extensions }, file).add("nodes", { mesh: 0 });
  for (
    const [parse, bytes, options] of [
      [parseSpz, spz(splats, 4, { axes: 6 }), {}],
      [parseSpz, spz(splats, 2), { keepAxes: true }],
      [parseGltf, file.glb(), {}],
    ]
  ) assert.deepEqual((await parseWith(parse, bytes, { options })).warnings, []);
});

test("framing holds the subject within a sky or a room, and all of an object that is hollow or has a fine detail", async () => {
  const subject = ball(300, [0.8, -1.7, 0], 0.3, 0.02, RED);
  const sky = ball(400, [0, 0, 0], 40, 4, BLUE);
  const skin = ball(900, [0, 0, 0], 1, 0.05, RED);
  for (
    const [name, splats, width] of [
      ["sky", [...subject, ...sky], 0.68],
      ["dome", [...subject, ...sky.slice(0, 220)], 0.68],
      ["room", [...subject, ...room(1500, 2, 0.1)], 0.68],
      ["both", [...subject, ...room(700, 2, 0.1), ...sky], 0.68],
      ["hollow", [...skin, ...ball(200, [0, 0, 0], 0.2, 0.2, BLUE)], 2.2],
      ["detail", [...skin, ...disc(200, 1, 0.1, 0.01)], 2.2],
    ]
  ) {
    const { meshes } = await parseWith(parsePly, splatPly(splats));
    assertNear([Box.around(meshes[0].outline).size[0] / width], [1], 0.25, name);
  }
});

test("a place with no one subject gets a warning, and a hollow object none", async () => {
  const warningsOf = async (splats) =>
    (await parseWith(parsePly, splatPly(splats), { options: { guessUp: true } })).warnings;
  const radii = Array.from({ length: 20 }, (_, i) => Math.cbrt((i + 1) / 20));
  const haze = radii.flatMap((radius) => ball(60, [0, 0, 0], radius, 0.1 * radius ** 3, BLUE));
  assert.match((await warningsOf(haze)).join(), /no one subject/);
  assert.deepEqual(await warningsOf(ball(900, [0, 0, 0], 1, 0.05, RED)), []);
});

test("a room's walls hide its subject from a camera that was placed outside, and not from the automatic one", async () => {
  const bytes = splatPly([...ball(300, [0, 0, 0], 0.35, 0.05, RED), ...room(700, 1, 0.13)]);
  const job = { input: { name: "room.ply", bytes }, format: "png", size: [16, 16], fov: 10 };
  assertNear(pixel(await readPicture((await render(job)).bytes)), [255, 0, 0, 255], 3);
  assertNear(pixel(await readPicture((await render({ ...job, eye: [0, 0, 4] })).bytes)), [0, 0, 255, 255], 3);
});

import { vec3 } from "gl-matrix";
import { parse3ds } from "../../plugins/formats/3ds/parse.ts";
import { chunk, color, floats, map, material, mesh, node, percent, sample3ds, threeDs } from "../support/3ds.ts";
import { cornersOf, drawnParts, parseWith, png } from "../support/meshes.ts";
import { assert, assertFails, assertNear, test } from "../support/mod.ts";
import { assertCorners, triangleAt } from "../support/posing.ts";
import { psd } from "../support/psd.ts";

const SKIN = await png([[[255, 0, 0]]]);
const UVS = [[0, 0], [1, 0], [0, 1]];
const parse = (bytes, more) => parseWith(parse3ds, bytes, { name: "a.3ds", options: { keepAxes: true }, ...more });
const moved = (x, y, z) => [1, 0, 0, 0, 1, 0, 0, 0, 1, x, y, z];
const painted = (...parts) =>
  threeDs([material("paint", ...parts), mesh("part", { uvs: UVS, materials: { paint: [0] } })]);

test("3DS has Z up and no unit, and without nodes stands as it was saved", async () => {
  const shown = mesh("Tür", { vertices: triangleAt(0, 0, 2), matrix: moved(9, 9, 9) });
  const asset = await parse(threeDs([shown, mesh("helper", { hidden: true })]), { options: {} });
  assertCorners(asset, [[0, 2, 0], [1, 2, 0], [0, 2, -1]]);
  assert.equal(drawnParts(asset)[0].path, "Tür");
  assert.equal(asset.hasNoUnit, true);
});

test("3DS nodes place meshes by their parents and pivots, and share those that they repeat", async () => {
  const asset = await parse(threeDs([mesh("leg", { vertices: triangleAt(5, 0, 0), matrix: moved(5, 0, 0) })], [
    node(7, "leg", { parent: 3, pivot: [1, 0, 0] }),
    node(3, "$$$DUMMY", { name: "table", position: { 0: [0, 0, 4] }, rotation: { 0: [Math.PI / 2, 0, 0, 1] } }),
    node(8, "leg", { name: "spare", scale: { 0: [2, 2, 2] } }),
  ]));
  assertCorners(asset, [[0, 0, 0], [2, 0, 0], [0, 2, 0], [0, 1, 4], [0, 0, 4], [1, 1, 4]]);
  assert.deepEqual(drawnParts(asset).map(({ path }) => path), ["table/leg", "spare"]);
  assert.equal(asset.meshes.length, 1);
});

test("3DS copes with mirrored objects, names that repeat, and matrices that a converter cleared", async () => {
  const mirrored = mesh("wing", { matrix: [-1, 0, 0, 0, 1, 0, 0, 0, 1, 0, 0, 0] });
  const flipped = await parse(threeDs([mirrored], [node(0, "wing", { scale: { 0: [-1, 1, 1] } })]));
  assertCorners(flipped, [[0, 0, 0], [-1, 0, 0], [0, 1, 0]]);

  const twins = [1, 2].map((z) => mesh("same", { vertices: triangleAt(0, 0, z) }));
  const both = await parse(threeDs(twins, [node(0, "same"), node(1, "same", { position: { 0: [3, 0, 0] } })]));
  assertCorners(both, [...triangleAt(0, 0, 1), ...triangleAt(3, 0, 2)]);

  const stale = node(0, "part", { position: { 0: [5, 0, 0] }, pivot: [0, 1, 0] });
  assertCorners(await parse(threeDs([mesh("part", { vertices: triangleAt(5, 0, 0) })], [stale])), triangleAt(5, 0, 0));
});

test("3DS keys move a node, and each rotation adds to the one before", async () => {
  const position = { 0: [0, 0, 0], 30: [0, 0, 1], 60: [0, 0, 2] };
  const rotation = { 0: [0, 0, 0, 1], 30: [2 * Math.PI, 0, 0, 1], 60: [Math.PI / 2, 0, 0, -1] };
  const asset = await parse(threeDs([mesh("part")], [node(0, "part", { position, rotation })]));
  assertCorners(asset, [[0, 0, 0.5], [-1, 0, 0.5], [0, -1, 0.5]], 0.5);
  assertCorners(asset, [[0, 0, 2], [0, 1, 2], [-1, 0, 2]], 2);
});

test("3DS faces are smoothed together if their groups have a bit in common", async () => {
  const vertices = [[0, 0, 0], [1, 0, 0], [0, 1, 0], [0, 0, 1]];
  async function firstNormal(smoothing) {
    const asset = await parse(threeDs([mesh("fold", { vertices, faces: [[0, 1, 2], [0, 2, 3]], smoothing })]));
    return cornersOf(asset.meshes[0], "normals")[0];
  }
  assertNear(await firstNormal([0b011, 0b110]), [Math.SQRT1_2, 0, Math.SQRT1_2], 1e-6);
  for (const apart of [[0b001, 0b110], [0, 0], undefined]) assertNear(await firstNormal(apart), [0, 0, 1], 1e-6);
});

test("a 3DS material has its screen colour, transparency, glow and tiling", async () => {
  const [glass] =
    (await parse(painted(color(0xa020, 255, 188, 0), percent(0xa050, 25), percent(0xa084, 50)))).materials;
  assertNear(glass.values._Color, [1, 0.5, 0, 0.75], 0.01);
  assertNear(glass.values._EmissionColor, [0.5, 0.25, 0], 0.01);
  assert.equal(glass.mode, "Fade");

  const tiled = painted(map(0xa200, "SKIN.PNG", chunk(0xa354, floats(3))), percent(0xa084, 100));
  const [screen] = (await parse(tiled, { files: { "skin.png": SKIN } })).materials;
  assertNear(screen.values._MainTex_ST, [3, 1, -1, 0], 1e-6);
  assert.deepEqual(screen.textures._EmissionMap, screen.textures._MainTex);
});

test("a 3DS map's short name finds its file, unless it could be several", async () => {
  const wearing = (name, files) => parse(painted(map(0xa200, name)), { files });
  for (const name of ["OAK_FLOO.JPG", "OAK_FL~1.JPE", "oak_floor_da"]) {
    const { warnings } = await wearing(name, { "maps/Oak_Floor_Dark.jpeg": SKIN });
    assert.match(warnings.join(), /using "Oak_Floor_Dark.jpeg"/, name);
  }
  await assertFails(() => wearing("OAK_FLOO.PNG", { "oak_floor_1.png": SKIN, "oak_floor_2.png": SKIN }), "NOT_FOUND");
  const { warnings } = await wearing("SKIN.PSD", { "maps/skin.psd": psd(1, [[[9]]], { mode: 1 }) });
  assert.deepEqual(warnings, []);
});

test("a 3DS camera looks at its target", async () => {
  const { nodes } = await parse(sample3ds(), { files: { "skin.png": SKIN } });
  const { position, rotation, camera } = nodes.find(({ camera }) => camera);
  assertNear([...position, ...vec3.transformQuat([], [0, 0, -1], rotation)], [0, -5, 0, 0, 1, 0], 1e-6);
  assertNear([camera.lens.fov], [38.55], 0.01);
});

test("a damaged 3DS is refused with its cause", async () => {
  const whole = threeDs([mesh("part")]);
  for (
    const [bytes, message] of [
      ["NCSD", /does not start as a 3D Studio file/],
      [whole.subarray(0, -4), /cut short/],
      [threeDs([]), /no faces/],
      [threeDs([mesh("part", { faces: [[0, 1, 3]] })]), /"part" uses vertex 3, but has 3/],
      [threeDs([mesh("part")], [node(0, "part", { parent: 1 }), node(1, "part", { parent: 0 })]), /circle/],
    ]
  ) await assertFails(() => parse(bytes), "INVALID_INPUT", message);
});

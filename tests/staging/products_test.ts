// A product's materials: projected maps, folders of maps, ready ones, decals and gems, in both engines.
import { png } from "../support/gltf.ts";
import { assert, assertFails, assertNear, longTest, pixel, readPicture, tempFolder, test } from "../support/mod.ts";
import { run, scene } from "./support.ts";

const ENGINES = [{}, { engine: "path", samples: 32, denoise: false }];
const [RED, GREEN, BLUE, WHITE] = [[255, 0, 0], [0, 255, 0], [0, 0, 255], [255, 255, 255]];
/** It spans 4 units, with 16 pixels to each. */
const FRONT = { eye: [0, 0, 4], target: [0, 0, 0], fov: 53.13, orthographic: true, tonemap: "none", size: 64 };
/** Faces +Z from -2 to 2, and has no coordinates. */
const BARE = {
  type: "mesh",
  name: "bare",
  positions: [-1, -1, 0, 1, -1, 0, 1, 1, 0, -1, 1, 0],
  indices: [[0, 1, 2, 3]],
  scale: 2,
};
const EVEN = { width: 1, height: 1, data: Float32Array.of(1, 1, 1) };

const draw = async (input, fields) =>
  await readPicture((await run({ input, format: "png", ...FRONT, ...fields })).bytes);
const at = (picture, x, y) => pixel(picture, 32 + 16 * x, 32 - 16 * y).slice(0, 3);
/** A picture of some blocks, each 16 texels a side. */
const blocks = (rows) => png(rows.flatMap((row) => Array(16).fill(row.flatMap((color) => Array(16).fill(color)))));

longTest("a picture is projected at its size, unstretched, and so is a normal map", async () => {
  const texture = await blocks([[RED, GREEN, RED, RED], [BLUE, WHITE, RED, RED]]);
  const sun = { type: "light", kind: "directional", position: [0, 1, 0.2], target: [0, 0, 0], shadow: false };
  const normalMap = await blocks([[[128, 218, 218], [128, 38, 218]]]);
  for (const engine of ENGINES) {
    const material = { shader: "Unlit", texture, textureSize: 2 };
    const picture = await draw(scene([{ ...BARE, material }]), engine);
    const places = [[0.25, -0.25], [0.75, -0.25], [0.25, -0.75], [-1.25, 0.25]];
    assert.deepEqual(places.map(([x, y]) => at(picture, x, y)), [RED, GREEN, BLUE, WHITE]);

    // Without a size, a mesh with no coordinates still gets its maps.
    const bumpy = await draw(scene([BARE, sun]), { ...engine, env: "none", set: { "bare.normalMap": normalMap } });
    assert.ok(at(bumpy, 0.25, 0)[0] > 110 && at(bumpy, 0.75, 0)[0] < 10, `${at(bumpy, 0.25, 0)} ${at(bumpy, 0.75, 0)}`);
  }
});

test("a folder of maps is one material, by flag and in a scene", async () => {
  using folder = tempFolder();
  const one = (color) => png([[color]]);
  folder.write("maps/Metal07.png", await one(GREEN));
  folder.write("maps/Metal07_1K_Color.png", await one([200, 100, 50]));
  folder.write("maps/Metal07_1K_Roughness.png", await one([102, 102, 102]));
  folder.write("maps/Metal07_1K_Metalness.png", await one(WHITE));
  folder.write("maps/Metal07_1K_NormalDX.png", await one([128, 55, 233]));
  folder.write("maps/Metal07_1K_Displacement.png", await one(RED));
  const ball = (material) => scene([{ type: "sphere", name: "ball", radius: 2, material }]);
  const expected = await draw(
    ball({ color: "rgb(200, 100, 50)", metallic: 1, roughness: 0.4, normalMap: await one([128, 200, 233]) }),
  );
  assertNear((await draw(ball({}), { set: { "ball.preset": folder.path("maps/") } })).color, expected.color, 2);
  assertNear((await draw(folder.write("a.json", JSON.stringify(ball("maps/"))))).color, expected.color, 2);

  // The material's own name may hold a map's word.
  for (const [kind, color] of [["diff", RED], ["anisotropy_strength", WHITE], ["anisotropy_rotation", WHITE]]) {
    folder.write(`linen/rough_linen_${kind}_1k.png`, await one(color));
  }
  const linen = await draw(ball({}), { set: { "ball.preset": folder.path("linen/") } });
  assertNear(linen.color, (await draw(ball({ color: "red", roughness: 0.5 }))).color, 2);

  folder.write("maps/oak_diff.png", await one(RED));
  await assertFails(draw(folder.path("a.json")), "INVALID_INPUT", /two color maps/);
  await assertFails(draw(ball("../")), "OUTSIDE_ROOT");
});

test("a ready material is given by its name", async () => {
  const ball = (material) => scene([{ type: "sphere", name: "ball", radius: 2, material }]);
  const gold = await draw(ball("gold"), { env: EVEN });
  assertNear(at(gold, 0, 0), [255, 227, 158], 2);
  assert.deepEqual(await draw(ball({}), { env: EVEN, set: ["node:ball.preset=gold"] }), gold);
  await assertFails(draw(ball({}), { set: ["ball.preset=glod"] }), "INVALID_ARGUMENT", /Did you mean "gold"/);
});

test("a decal lies unstretched on the side that it is laid on, and moves with it", async () => {
  const file = await blocks([[RED, GREEN]]);
  const decals = [{ file, size: 2, at: [0, 0.5, 0], material: { specular: 0 } }];
  const cube = { type: "box", width: 3, height: 3, material: { color: "blue", specular: 0 }, decals };
  for (const engine of ENGINES) {
    const job = { ...engine, env: EVEN };
    const picture = await draw(scene([{ ...cube, position: [0, -0.5, 0] }]), job);
    const places = [[-0.5, 0], [0.5, 0.25], [0.5, 0.75], [1.25, 0]];
    assertNear(places.flatMap(([x, y]) => at(picture, x, y)), [RED, GREEN, BLUE, BLUE].flat(), 6);
    assertNear(at(await draw(scene([{ ...cube, rotation: [0, 180, 0] }]), job), 0.5, 0.5), BLUE, 6);
  }
  const plain = scene([{ ...cube, decals: undefined }]);
  assertNear(at(await draw(plain, { env: EVEN, decal: file, decalFrom: "front" }), 0.25, 0), GREEN, 60);
  await assertFails(draw(plain, { decal: file, decalAt: [9, 0, 0] }), "INVALID_INPUT", /no surface in line/);
});

/** Eight facets above its girdle and eight below, with one left out if it is open. */
function stone(material, isOpen = false) {
  const girdle = Array.from(
    { length: 8 },
    (_, at) => [1.8 * Math.cos(at * Math.PI / 4), 1.8 * Math.sin(at * Math.PI / 4), 0],
  );
  const indices = girdle.flatMap((_, at) => [[at, (at + 1) % 8, 8], [(at + 1) % 8, at, 9]]).slice(0, isOpen ? -1 : 16);
  return scene([{ type: "mesh", positions: [...girdle, [0, 0, 0.5], [0, 0, -1.6]], indices, material }]);
}

longTest("closed dense glass is a solid, whose inner facets show in both engines", async () => {
  const dense = { transmission: 1, roughness: 0, ior: 2.42 };
  const env = await blocks([[RED, RED, GREEN, GREEN], [BLUE, BLUE, WHITE, WHITE]]);
  const job = { env, background: "env" };
  const tracing = { ...job, ...ENGINES[1], samples: 128 };
  const traced = await draw(stone(dense), tracing);
  assert.deepEqual(traced, await draw(stone({ ...dense, thickness: 1 }), tracing));
  const distance = (a, b) =>
    a.color.reduce((sum, value, at) => sum + Math.abs(value - b.color[at]), 0) / a.color.length;
  const drawn = await draw(stone(dense), job);
  const sheet = await draw(stone(dense, true), job);
  assert.ok(
    distance(drawn, traced) < 0.35 * distance(sheet, traced),
    `${distance(drawn, traced)} ${distance(sheet, traced)}`,
  );
  // On transparency a stone shows in full, and a window is still seen through.
  assert.equal(pixel(await draw(stone(dense)), 40, 30)[3], 255);
  assert.ok(pixel(await draw(stone({ ...dense, ior: 1.5 })), 40, 30)[3] < 100);
});

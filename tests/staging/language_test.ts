import { pathToFileURL } from "node:url";
import { info, render } from "../../mod.ts";
import { readNpy, writeNpy } from "../../src/base/npy.ts";
import { contents } from "../batch/support.ts";
import { GltfBuilder, png, unlit } from "../support/gltf.ts";
import { assert, assertFails, assertNear, pixel, readPicture, tempFolder, test } from "../support/mod.ts";
import { run, scene } from "./support.ts";

const FRONT = { size: 16, eye: [0, 0, 4], target: [0, 0, 0], fov: 53.13, tonemap: "none", antialias: false };
const [RED, GREEN, BLUE, CLEAR] = [[255, 0, 0, 255], [0, 255, 0, 255], [0, 0, 255, 255], [0, 0, 0, 0]];
const flat = (color) => ({ shader: "Unlit", color });

const draw = async (input, fields = FRONT) => await readPicture((await run({ input, format: "png", ...fields })).bytes);
/** The pixel at a place on the plane z = 0. */
const at = (picture, x, y) => pixel(picture, 8 + 4 * x, 8 - 4 * y);

function tiles() {
  const file = new GltfBuilder();
  const targets = [file.attributes({ POSITION: Array(4).fill([0, 2, 0]) })];
  file.quad({ ...unlit([1, 0, 0, 1]), name: "paint" }, {
    name: "left",
    translation: [-1, 0, 0],
    scale: [0.5, 0.5, 1],
    primitive: { targets },
    mesh: { extras: { targetNames: ["rise"] } },
  });
  file.quad(undefined, { name: "right", translation: [1, 0, 0], scale: [0.5, 0.5, 1], primitive: { material: 0 } });
  return file.glb();
}

test("a mesh is the same from lists, typed arrays, rows and .npy files, and a wrong shape is named", async () => {
  using folder = tempFolder();
  const rows = [[-1, -1, 0], [1, -1, 0], [1, 1, 0], [-1, 1, 0]];
  const mesh = (fields) => scene([{ type: "mesh", material: flat("red"), ...fields }]);
  const expected = await draw(mesh({ positions: rows, indices: [[0, 1, 2, 3]] }));
  assert.deepEqual([at(expected, 0.5, 0.5), at(expected, 1.5, 0)], [RED, CLEAR]);
  const byColumn = writeNpy({
    data: Float64Array.from([0, 1, 2].flatMap((axis) => rows.map((row) => row[axis]))),
    shape: [4, 3],
  });
  byColumn.set(new TextEncoder().encode("True "), new TextDecoder("latin1").decode(byColumn).indexOf("False"));
  folder.write("positions.npy", byColumn);
  folder.write("indices.npy", writeNpy({ data: BigInt64Array.of(0n, 1n, 2n, 0n, 2n, 3n), shape: [2, 3] }));
  for (
    const input of [
      mesh({ positions: Float32Array.from(rows.flat()), indices: Uint8Array.of(0, 2, 1, 0, 3, 2) }),
      mesh({
        positions: { data: Int16Array.from(rows.flat()), shape: [2, 2, 3] },
        indices: [0, 1, 2, 0, 2, 3],
        smooth: true,
      }),
      folder.write("a.json", JSON.stringify(mesh({ positions: "positions.npy", indices: "indices.npy" }))),
    ]
  ) assert.deepEqual(await draw(input), expected);
  const colored = await draw(
    mesh({ positions: rows, indices: [[0, 1, 2, 3]], colors: new Uint8Array(12).fill(128), material: flat("white") }),
  );
  assertNear(at(colored, 0, 0), [128, 128, 128, 255], 1);

  for (
    const [fields, message] of [
      [{ positions: { data: new Float32Array(12), shape: [3, 4] } }, /rows of 3, and its shape is 3 by 4. Transpose/],
      [{ positions: rows, indices: [0, 1, 4] }, /index 4 is out of range/],
      [{ positions: rows, indices: [0, 1, -1] }, /-1 is no index/],
      [{ positions: Float32Array.of(0, 0, 0, 1, 1, 1, 0, NaN, 0) }, /positions\[7\] is NaN/],
    ]
  ) await assertFails(draw(mesh(fields)), "INVALID_INPUT", message);
  const large = mesh({ positions: new Float32Array(9e5) });
  await assertFails(draw(large, { ...FRONT, limit: { geometryBytes: 1e6 } }), "LIMIT_EXCEEDED");
});

test("instances, shared materials, presets and placed textures", async () => {
  const stripes = await png([[[255, 0, 0], [0, 0, 255]]]);
  const preset = {
    name: "sign.json",
    bytes: new TextEncoder().encode('{ "shader": "Unlit", "properties": { "_MainTex": "maps/green.png" } }'),
    files: { "maps/green.png": await png([[[0, 255, 0]]]) },
  };
  const instances = { positions: [[-1.5, 1.5, 0], [1.5, 1.5, 0]], colors: [[1, 0, 0], [0, 0, 1]] };
  const input = scene([
    { type: "quad", material: flat("white"), instances },
    { type: "quad", position: [-1.5, 0, 0], material: preset },
    { type: "quad", position: [1.5, 0, 0], material: "plain" },
    {
      type: "quad",
      position: [0, 0, 0],
      material: { shader: "Unlit", texture: { data: Uint8Array.of(0, 0, 255), shape: [1, 1, 3] } },
    },
    {
      type: "quad",
      width: 4,
      position: [0, -1.5, 0],
      material: { preset: "plain", color: "white", texture: { file: stripes, tiling: 2, filter: "nearest" } },
    },
  ], { materials: { plain: flat("red") } });
  const picture = await draw(input);
  assert.deepEqual([[-1.5, 1.5], [1.5, 1.5], [-1.5, 0], [0, 0], [1.5, 0]].map((place) => at(picture, ...place)), [
    RED,
    BLUE,
    GREEN,
    BLUE,
    RED,
  ]);
  assert.deepEqual([-1.5, -0.5, 0.5, 1.5].map((x) => at(picture, x, -1.5)), [RED, BLUE, RED, BLUE]);
  assert.deepEqual(at(await draw(input, { ...FRONT, set: ["plain.color=lime"] }), 1.5, 0), GREEN);
  const glsl = { name: "a.json", bytes: new TextEncoder().encode('{ "shader": { "surface": "a.glsl" } }') };
  await assertFails(draw(scene([{ type: "quad", material: glsl }])), "INVALID_INPUT", /can bring no GLSL/);
});

test("a model's nodes, morphs and materials are edited alike by a scene and by flags", async () => {
  const blue = await png([[[0, 0, 255]]]);
  const nodes = {
    left: { morphs: { rise: 1 } },
    right: { move: [0, -1, 0], material: { color: "white", texture: blue } },
  };
  const edited = await draw(scene([{ type: "model", file: new Blob([tiles()]), nodes }]));
  assert.deepEqual([[-1, 1], [-1, 0], [1, -1]].map((place) => at(edited, ...place)), [RED, CLEAR, BLUE]);
  const set = {
    "node:left.morphs": "1",
    "node:right.move": "0,-1,0",
    "node:right.color": "white",
    "node:right.texture": blue,
  };
  assert.deepEqual(await draw(tiles(), { ...FRONT, set }), edited);
  const wrong = (nodes) => draw(scene([{ type: "model", file: tiles(), nodes }]));
  await assertFails(wrong({ lift: { visible: false } }), "NOT_FOUND", /Did you mean "left"/);
  await assertFails(wrong({ left: { morphs: { rice: 1 } } }), "NOT_FOUND", /Did you mean "rise"/);
});

test("info tells each node's bounds, and each material's values and maps", async () => {
  const { tree: [left, right], materials } = await info(tiles());
  assert.deepEqual([left.name, left.morphs, left.materials, right.bounds.min], ["left", { rise: 0 }, ["paint"], [
    0.5,
    -0.5,
    0,
  ]]);
  assert.deepEqual(materials[0].values._Color, [1, 0, 0, 1]);
  const texture = { name: "oak.png", bytes: await png([[[1, 2, 3], [4, 5, 6]]]) };
  const told = await info(scene([{ type: "box", rotation: [0, 30, 0], material: { texture, roughness: 0.25 } }]));
  assertNear(told.tree[0].rotation, [0, 30, 0], 1e-9);
  assert.equal(told.materials[0].values._Smoothness, 0.75);
  assert.match(told.materials[0].textures._MainTex, /oak.png$/);
  assert.deepEqual(told.textures.map(({ width }) => width), [2]);
});

test("a scene gives its look and its camera, and a job's own options overrule them", async () => {
  const K = [[16, 0, 7.5], [0, 16, 7.5], [0, 0, 1]];
  const camera = { type: "camera", name: "cv", K, R: [[1, 0, 0], [0, -1, 0], [0, 0, -1]], t: [0, 0, 4] };
  const look = {
    size: 16,
    camera: "cv",
    tonemap: "none",
    exposure: { keys: [[0, 1], [1, 0]] },
    background: { keys: [[0, "blue"], [1, "lime"]] },
  };
  const input = scene([{ type: "quad", position: [1, 1, 0], material: flat("red") }, camera], look);
  async function colors(fields) {
    const picture = await draw(input, fields);
    return [at(picture, 1, 1), at(picture, 0, 0)];
  }
  assert.deepEqual(await colors({}), [RED, BLUE]);
  assert.deepEqual(await colors({ time: 1 }), [[0, 0, 0, 255], GREEN]);
  assert.deepEqual(await colors({ time: 1, exposure: 1, background: "transparent" }), [RED, CLEAR]);
  assert.deepEqual((await colors({ azimuth: 0, elevation: 0 }))[1], RED);

  const sky = await png([[[0, 255, 0], [0, 255, 0]]]);
  const outdoors = scene([{ type: "quad", scale: 0.1 }], {
    env: sky,
    background: "env",
    envIntensity: { keys: [[0, 0], [1, 1]] },
  });
  assertNear(at(await draw(outdoors, { ...FRONT, time: 1 }), 1, 1), GREEN, 1);
  assertNear(at(await draw(outdoors), 1, 1), [0, 0, 0, 255], 0);
});

test("a scene keeps to the working folder unless a program vouches for a path, and gives no option that is not a look", async () => {
  using folder = tempFolder();
  const path = folder.write("tiles.glb", tiles());
  const model = (file) => scene([{ type: "model", file }]);
  await assertFails(draw(model(path)), "NOT_FOUND", /`root` widens/);
  await assertFails(draw(model("../tiles.glb")), "OUTSIDE_ROOT");
  assert.deepEqual(at(await draw(model(pathToFileURL(path))), 1, 0), RED);
  assert.deepEqual(at(await draw(model(path), { ...FRONT, root: folder.path() }), 1, 0), RED);
  await assertFails(draw(scene([{ type: "scatter", from: "." }])), "OUTSIDE_ROOT");
  for (
    const [look, message] of [
      [{ plugin: ["data:text/javascript,"] }, /no "plugin". That is for the job/],
      [{ env: folder.path("sky") }, /is no picture's file/],
      [{ environment: "soft" }, /Did you mean "env"/],
      [{ shadow: { keys: [[0, true]] } }, /"shadow" cannot have keys/],
      [{ exposure: -1 }, /"exposure": it must be at least 0/],
      [{ settings: { blom: {} } }, /Did you mean "bloom"/],
    ]
  ) await assertFails(draw(scene([{ type: "box" }], look)), "INVALID_INPUT", message);
});

const SLIDING = {
  type: "quad",
  name: "card",
  material: flat("red"),
  position: { keys: [[0, [-1, 0, 0]], [0.4, [1, 0, 0]]] },
};

test("a keyed film is the same whole and in shards, with true flow, and the automatic camera holds its motion", async () => {
  using folder = tempFolder();
  const camera = { type: "camera", position: { keys: [[0, [0, 0, 4]], [0.4, [0, 0.4, 4]]] }, fov: 53.13 };
  const input = folder.write("film.json", JSON.stringify(scene([SLIDING, camera], { size: 16, env: "none" })));
  const job = (name, more) =>
    run({
      input,
      fps: 10,
      pass: ["color", "flow"],
      metadata: false,
      output: folder.path(name, "{frame}.{pass}.npy"),
      ...more,
    });
  await job("whole");
  for (const index of [2, 0, 1]) await job("parts", { shard: [index, 3] });
  assert.equal(Object.keys(contents(folder.path("whole"))).length, 8);
  assert.deepEqual(contents(folder.path("parts")), contents(folder.path("whole")));
  const { data } = readNpy(Deno.readFileSync(folder.path("whole/0002.flow.npy")));
  assertNear(data.subarray(2 * (16 * 8 + 8), 2 * (16 * 8 + 9)), [2, 0.4], 1e-3);

  const { files } = await run({
    input: scene([SLIDING]),
    format: "png",
    frames: 5,
    fps: 10,
    size: 32,
    azimuth: 0,
    elevation: 0,
  });
  const rows = await Array.fromAsync([files[0], files[4]], async ({ bytes }) => {
    const picture = await readPicture(bytes);
    return [0, 6, 25, 31].map((x) => pixel(picture, x, 16)[3]);
  });
  assert.deepEqual(rows, [[0, 255, 0, 0], [0, 0, 255, 0]]);
});

test("a stage may be inline, and its keys move the input and set the film's length and look", async () => {
  const stage = scene([{ type: "input", position: SLIDING.position }], { background: "blue" });
  const input = scene([{ type: "quad", material: flat("red") }]);
  using folder = tempFolder();
  const { results } = await run({ input, stage, ...FRONT, fps: 5, output: folder.path("{frame}.png") });
  const pictures = await Array.fromAsync(results[0].outputs, (path) => readPicture(path));
  assert.deepEqual(pictures.map((picture) => [at(picture, -1, 0.5), at(picture, 0, 0.5)]), [[RED, BLUE], [BLUE, RED]]);
});

test("render takes a scene, and copies what it holds", async () => {
  const positions = Float32Array.of(-1, -1, 0, 1, -1, 0, 0, 1, 0);
  const { bytes } = await render({
    input: scene([{ type: "mesh", positions, material: flat("red") }]),
    format: "png",
    ...FRONT,
    env: "none",
  });
  assert.deepEqual([at(await readPicture(bytes), 0, 0), positions.length], [RED, 9]);
});

test("keys hold past their end, whole numbers are bytes, and a node with no name goes by its index", async () => {
  const slides = scene([{
    type: "quad",
    material: flat("red"),
    position: { keys: [[0, [-1, 0, 0]], [2, [1, 0, 0]]] },
  }]);
  assert.deepEqual(at(await draw(slides, { ...FRONT, time: 2.5 }), 1, 0), RED);

  const colors = Array(3).fill([200, 30, 30]);
  const painted = scene([{ type: "mesh", positions: [-2, -2, 0, 2, -2, 0, 0, 2, 0], colors, shader: "Unlit" }]);
  assert.deepEqual(at(await draw(painted), 0, 0), [200, 30, 30, 255]);

  const file = new GltfBuilder();
  file.quad(unlit([1, 0, 0, 1]), { scale: [0.5, 0.5, 1] });
  const [{ name, index }] = (await info(file.glb())).tree;
  assert.equal(name, "");
  assert.deepEqual(at(await draw(file.glb(), { ...FRONT, set: [`node:${index}.move=1,0,0`] }), 1, 0), RED);
});

import { readdirSync } from "node:fs";
import { zipSync } from "fflate";
import { box, createRenderer, render } from "../../mod.ts";
import { GltfBuilder, png, unlit } from "../support/gltf.ts";
import { assert, assertFails, assertNear, longTest, readPicture, test } from "../support/mod.ts";
import { objOf, scene, workshop } from "./scatter_support.ts";

const renderer = await createRenderer({ loaders: 1 });
Deno.test.afterAll(() => renderer.close());

const SCATTER = { type: "scatter", from: "models" };
const PLAIN = { size: [48, 36], occlusion: false, antialias: false, metadata: false };

/** Gives the result, and the bytes of each file by its name. */
async function draw(folder, name, fields, input = "a.json") {
  const output = folder.path(name, "{frame}.{pass}.png");
  const { results: [result] } = await render({ input: folder.path(input), output, ...PLAIN, ...fields }, {
    onWarning() {},
  });
  if (result.error) throw result.error;
  const names = readdirSync(folder.path(name)).filter((file) => file.endsWith(".png"));
  return {
    ...result,
    files: Object.fromEntries(names.map((file) => [file, Deno.readFileSync(folder.path(name, file)).toBase64()])),
  };
}

async function pixelsOf(folder, name, frame, pass) {
  const { default: sharp } = await import("sharp");
  const path = folder.path(name, `000${frame}.${pass}.png`);
  if (pass !== "color") {
    return new Uint16Array((await sharp(path).toColourspace("grey16").raw({ depth: "ushort" }).toBuffer()).buffer);
  }
  const { color } = await readPicture(path);
  return Array.from({ length: color.length / 4 }, (_, at) => [...color.subarray(4 * at, 4 * at + 4)]);
}

const objectsOf = (model) => [...model.walk()].filter(({ extras }) => extras?.class).map(({ extras }) => extras);

longTest("a frame is the same alone, in its run and on a shard, and differs with the seed", async () => {
  using folder = workshop();
  for (const level of [60, 200]) folder.write(`maps/${level}.png`, await png([[[level, 90, 255 - level, 255]]]));
  const material = { color: "any", roughness: [0.2, 1], metallic: [0, 1], chance: 0.7 };
  const distractors = { from: ["models/rod.obj"], material: { textures: "maps" } };
  folder.write(
    "a.json",
    scene({ ...SCATTER, material, distractors, floorMaterial: { textures: "maps" }, lights: { count: 1 } }),
  );
  const job = { frames: 3, views: 2, pass: ["color", "depth", "id"] };
  const { files } = await draw(folder, "all", job);
  assert.equal(new Set(Object.values(files)).size, 18);
  await draw(folder, "shards", { ...job, shard: [1, 2] });
  assert.deepEqual((await draw(folder, "shards", { ...job, shard: [0, 2] })).files, files);
  const alone = Object.entries((await draw(folder, "alone", { ...job, range: [5, 5] })).files);
  assert.deepEqual(alone.map(([name, bytes]) => files[name] === bytes), [true, true, true]);
  const other = await draw(folder, "other", { ...job, range: [0, 0], seed: 1 });
  assert.notEqual(other.files["0000.id.png"], files["0000.id.png"]);

  // From one place, the views of an arrangement are alike.
  folder.write("a.json", scene({ ...SCATTER, camera: { azimuth: 0, elevation: 60, roll: 0, jitter: 0 } }));
  const still = (await draw(folder, "still", { frames: 2, views: 2, pass: ["id"] })).files;
  const pictures = Object.keys(still).sort().map((name) => still[name]);
  assert.deepEqual(pictures.map((picture) => pictures.indexOf(picture)), [0, 0, 2, 2]);
});

longTest("shadows fall on the floor, and the path tracer draws each frame's own scene", async () => {
  using folder = workshop();
  const lights = { count: 1, elevation: 25, intensity: 6, color: "white" };
  const camera = { elevation: 80 };
  const floorMaterial = { color: "#0f0", roughness: 1 };
  folder.write(
    "a.json",
    scene({ ...SCATTER, material: { color: "red", roughness: 1 }, floorMaterial, lights, camera }),
  );
  const job = { frames: 3, pass: ["color", "class"], tonemap: "none", env: "none" };
  await draw(folder, "raster", job);
  const traced = { ...job, engine: "path", samples: 2, denoise: false };
  await draw(folder, "path", traced);
  for (const name of ["raster", "path"]) {
    for (const frame of [0, 1, 2]) {
      const colors = await pixelsOf(folder, name, frame, "color");
      const classes = await pixelsOf(folder, "raster", frame, "class");
      const [floor, objects] = [false, true].map((is) => colors.filter((_, at) => classes[at] > 0 === is));
      const share = (some, holds) => some.filter(holds).length / some.length;
      assert.ok(share(objects, ([red, green]) => green > red) < 0.15, `${name}: objects are where their labels are`);
      assert.ok(share(floor, ([red, green]) => red > green) < 0.1, `${name}: and nowhere else`);
      assertNear(share(floor, ([, green]) => green < 100), 0.25, 0.22, `${name}: some of the floor is in shadow`);
    }
  }
  // Which glowing triangle a sample picks must not depend on the order in which the models were first shown.
  const glowing = { ...traced, set: ["default.emissive=white"] };
  const { files } = await draw(folder, "glowing", glowing);
  const alone = await draw(folder, "alone", { ...glowing, range: [2, 2] });
  assert.ok(alone.files["0002.color.png"] === files["0002.color.png"]);
});

test("resuming notices a model that is added, changed or removed, but no hidden file", async () => {
  using folder = workshop();
  folder.write("a.json", scene({ ...SCATTER, count: 2 }));
  const isSkipped = async () => (await draw(folder, "out", { resume: true, pass: ["id"] })).skipped === true;
  assert.equal(await isSkipped(), false);
  folder.write("models/.DS_Store", "");
  assert.equal(await isSkipped(), true);
  for (
    const change of [
      () => folder.write("models/more/new.obj", objOf(box({ width: 0.1, height: 0.1, depth: 0.1 }))),
      () => folder.write("models/more/new.obj", objOf(box({ width: 0.125, height: 0.1, depth: 0.1 }))),
      () => Deno.removeSync(folder.path("models/more/new.obj")),
    ]
  ) {
    change();
    assert.equal(await isSkipped(), false);
  }
});

test("a scatter on a stage lies about the input", async () => {
  using folder = workshop();
  const stage = folder.write("a.json", scene({ type: "input" }, { ...SCATTER, count: 8, material: { color: "red" } }));
  folder.write("plate.obj", objOf(box({ width: 0.4, height: 0.02, depth: 0.4 })));
  await draw(folder, "out", { stage, frames: 2, azimuth: 0, elevation: 90, margin: 0.3, shadow: true }, "plate.obj");
  for (const frame of [0, 1]) {
    const reds = (await pixelsOf(folder, "out", frame, "color")).flatMap(([red, green], at) =>
      red > 2 * green ? at : []
    );
    assert.ok(reds.length > 20);
    assert.ok(reds.every((at) => Math.abs(at % 48 - 23.5) > 4 || Math.abs(Math.floor(at / 48) - 17.5) > 4));
  }
});

test("a loaded scatter shows each model once, from a folder, a zip or bytes", async () => {
  using folder = workshop();
  const cube = new TextEncoder().encode(objOf(box()));
  const encode = (object) => new TextEncoder().encode(scene(object));
  const files = { "m/mug/b/model.obj": cube, "m/can/model.obj": cube, "m/can/._model.obj": cube, "m/notes.txt": cube };
  const bytes = encode({ ...SCATTER, from: "m", count: 3, repeats: 2 });
  const zip = zipSync({ ...files, "a.json": bytes });
  for (
    const [source, options] of [[{ name: "a.json", bytes, files }], [{ name: "a.zip", bytes: zip }, {
      entry: "a.json",
    }]]
  ) {
    using model = await renderer.load(source, options);
    const can = { class: "can", model: "m/can/model.obj" };
    const mug = { class: "mug", model: "m/mug/b/model.obj" };
    assert.deepEqual(objectsOf(model), [can, can, mug, mug]);
    assertNear(model.bounds().size, [2.25, 1, 1], 1e-6);
  }

  for (let index = 0; index < 60; index++) folder.write(`many/${index}.obj`, objOf(box({ width: index ? 1 : 1000 })));
  const warnings = [];
  const path = folder.write("a.json", scene({ ...SCATTER, from: "many", count: 20 }));
  using model = await renderer.load(path, { onWarning: (warning) => warnings.push(warning) });
  assert.equal(objectsOf(model).length, 60);
  assert.match(warnings.join(), /other units than the rest: "many\/0.obj"\./);
  assertNear(model.get("0").bounds().size[0], 1, 1e-6);
});

test("a scatter keeps to its root and its limits, and its faults are named", async () => {
  using folder = workshop();
  const builder = new GltfBuilder();
  builder.quad(unlit(), { children: [0] });
  folder.write("bad/cycle/a.gltf", builder.gltf());
  folder.write("empty/notes.txt", "");
  folder.write("inner/linked/cube.obj", objOf(box()));
  Deno.symlinkSync(folder.path("models"), folder.path("inner/linked/out"));
  for (
    const [file, objects, code, message] of [
      ["inner/a.json", [{ from: "../models" }], "OUTSIDE_ROOT", /lies outside/],
      ["inner/a.json", [{ from: "../absent" }], "OUTSIDE_ROOT", /lies outside/],
      ["inner/a.json", [{ from: folder.path("models") }], "NOT_FOUND", /was not found/],
      ["inner/a.json", [{ from: "linked" }], "OUTSIDE_ROOT", /"linked\/out" is behind a link/],
      ["a.json", [{ from: ["models", "bad"] }], "INVALID_INPUT", /"bad\/cycle".*"a.gltf"/],
      ["a.json", [{ from: "empty" }], "NOT_FOUND", /holds no model/],
      ["a.json", [{ floorMaterial: { textures: "models" } }], "NOT_FOUND", /holds no picture/],
      ["a.json", [{ count: 1e6 }], "INVALID_INPUT", /count.*200/],
      ["a.json", [{ count: [9, 2] }], "INVALID_INPUT", /least comes first/],
      ["a.json", [{ count: 9, repeats: 2 }], "INVALID_INPUT", /needs more than 4 models/],
      ["a.json", [{ camera: { elevaton: 9 } }], "INVALID_INPUT", /Did you mean "elevation"/],
      ["a.json", [{ lights: { color: "rde" } }], "INVALID_ARGUMENT", /not a colour/],
      ["a.json", [{}, {}], "INVALID_INPUT", /one scatter/],
    ]
  ) {
    const path = folder.write(file, scene(...objects.map((object) => ({ ...SCATTER, ...object }))));
    await assertFails(renderer.load(path), code, message);
  }
  folder.write("a.json", scene(SCATTER));
  folder.write("models/wire.obj", "v 0 0 0\nv 0.1 0 0\nl 1 2\n");
  await assertFails(draw(folder, "out", { engine: "path" }), "UNSUPPORTED", /"models\/wire.obj"/);
  await assertFails(
    draw(folder, "out", { frames: 2, pass: ["flow"], output: folder.path("{frame}.npy") }),
    "INVALID_ARGUMENT",
    /flow only with a "motion"/,
  );
  await assertFails(draw(folder, "out", { frames: 2, dataset: ["colmap"] }), "INVALID_ARGUMENT", /of one scene/);
  await assertFails(
    draw(folder, "out", { dataset: ["coco"], output: folder.path("models/out") }),
    "INVALID_ARGUMENT",
    /elsewhere/,
  );
});

test("a glTF's extras cannot make a scatter", async () => {
  using folder = workshop();
  const builder = new GltfBuilder();
  builder.quad(unlit(), { extras: { class: "sign", scatter: { kinds: [], unit: 1 }, copy: { model: 0 } } });
  using model = await renderer.load(folder.write("a.gltf", builder.gltf()));
  assert.deepEqual(objectsOf(model), [{ class: "sign" }]);
});

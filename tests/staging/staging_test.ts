import { join } from "node:path";
import { pathToFileURL } from "node:url";
import { createRenderer } from "../../mod.ts";
import { sceneFiles } from "../../build/scene_types.ts";
import { catalogOf } from "../../src/job/catalog.ts";
import { readJob } from "../../src/job/job.ts";
import { wordsFor } from "../../src/job/option_text.ts";
import { SharedFolder } from "../../src/farm/shared_folder.ts";
import { LocalRunner } from "../../src/runner/local.ts";
import { fieldsIn } from "../../src/serve/query.ts";
import { checked } from "../batch/support.ts";
import { GltfBuilder, png, unlit } from "../support/gltf.ts";
import { assert, assertFails, assertNear, pixel, readPicture, ROOT, tempFolder, test } from "../support/mod.ts";

const RED = [255, 0, 0, 255];
const GREEN = [0, 255, 0, 255];
const BLUE = [0, 0, 255, 255];
const YELLOW = [255, 255, 0, 255];
const MAGENTA = [255, 0, 255, 255];
const CLEAR = [0, 0, 0, 0];
const FRONT = { eye: [0, 0, 5], target: [0, 0, 0], orthographic: true, fov: 22.62 };
const scene = (...objects) => JSON.stringify({ backlot: "scene", objects });

const runner = new LocalRunner();
const renderer = await createRenderer({ loaders: 1 });
Deno.test.afterAll(() => Promise.all([runner[Symbol.asyncDispose](), renderer.close()]));

/** A red square with a green variant, and a yellow badge in a corner, which slides to 2, 0 in 1 s. */
async function shop() {
  const folder = tempFolder();
  const builder = new GltfBuilder();
  const green = builder.add("materials", { ...unlit([0, 1, 0, 1]), name: "Paint.green" });
  const primitive = { extensions: { KHR_materials_variants: { mappings: [{ material: green, variants: [0] }] } } };
  builder.json.extensions = { KHR_materials_variants: { variants: [{ name: "green" }] } };
  const badge = builder.quad(
    { ...unlit([1, 1, 1, 1], { baseColorTexture: { index: builder.texture("yellow.png") } }), name: "Gold" },
    { name: "badge", translation: [0.7, 0.7, 0.1], scale: [0.3, 0.3, 1] },
  );
  builder.quad({ ...unlit([1, 0, 0, 1]), name: "Paint.001" }, { name: "body", primitive, children: [badge] });
  builder.animate({ node: badge, path: "translation" }, [0, 1], [[0.7, 0.7, 0.1], [2, 0, 0.1]]);
  builder.animate(`/materials/2/pbrMetallicRoughness/baseColorFactor`, [0, 1], [[1, 0, 0, 1], [0, 0, 1, 1]]);
  folder.write("models/tile.gltf", builder.gltf());
  folder.write("models/yellow.png", await png([[YELLOW]]));
  folder.write("blue.png", await png([[BLUE]]));
  return folder;
}

/** Gives the outcome, and the colour at any point from -1 to 1. */
async function shoot(folder, input, fields) {
  const job = await checked({ input: folder.path(input), output: "a.png", tonemap: "none", size: [20, 20], ...fields });
  let bytes;
  const onEvent = ({ files }) => bytes = files?.[0].bytes ?? bytes;
  const { error, shot } = await runner.run(job, { input: job.input, name: "a", ext: "" }, {}, { onEvent });
  if (error) throw error;
  const picture = await readPicture(folder.write("shot.png", bytes));
  return { ...shot, at: (x, y) => [...pixel(picture, Math.floor(10 + 10 * x), Math.floor(10 - 10 * y))] };
}

test("edits change materials and hide nodes", async () => {
  using folder = await shop();
  const blue = folder.path("blue.png");
  for (
    const [fields, body, badge] of [
      [{ set: ["Paint.001.color=#00f"] }, BLUE, YELLOW],
      [{ set: ["*._Color=blue", "Gold.baseColorFactor = 1,0,0"] }, BLUE, RED],
      [{ set: { "Gold.texture": blue, "P*t.0*.color": [0, 1, 0] } }, GREEN, BLUE],
      [{ set: ["Gold.texture=none", "Gold.color=magenta", "Paint.green.color=blue"] }, RED, MAGENTA],
      [{ set: ["Paint.001.opacity=0"] }, CLEAR, YELLOW],
      [{ set: ["*.doubleSided=true"], animation: 1, time: 1 }, BLUE, YELLOW],
      [{ hide: ["bad*"] }, RED, RED],
      [{ only: ["badge"] }, CLEAR, YELLOW],
    ]
  ) {
    const { at, sources } = await shoot(folder, "models/tile.gltf", { ...FRONT, ...fields });
    assertNear([...at(0, 0), ...at(0.7, 0.7)], [...body, ...badge], 1, JSON.stringify(fields));
    assert.equal(sources.includes(blue), JSON.stringify(fields).includes(blue));
  }
});

test("tiling reaches every map of a material", async () => {
  using folder = await shop();
  using model = await renderer.load(folder.write("a.json", scene({ type: "box", material: { tiling: [30, 2] } })));
  for (const map of ["_MainTex", "_BumpMap", "_MetallicGlossMap", "_OcclusionMap", "_EmissionMap"]) {
    assert.deepEqual(model.materials[0].getVector(`${map}_ST`), [30, 2, 0, 0]);
  }
});

test("an edit reaches no other copy of its model", async () => {
  using folder = await shop();
  const file = pathToFileURL(folder.path("models/tile.gltf"));
  const objects = [{ type: "model", file, name: "edited", set: { "*.color": "black" } }, { type: "model", file }];
  using model = await renderer.load({ backlot: "scene", objects });
  const colors = (copy) => ["body", "badge"].map((name) => copy.get(name).material.getColor("_Color"));
  assert.deepEqual(colors(model.get("edited")), [[0, 0, 0, 1], [0, 0, 0, 1]]);
  assert.deepEqual(colors(model.get("tile")), [[1, 0, 0, 1], [1, 1, 1, 1]]);
});

test("a wrong edit is named, with the nearest right one", async () => {
  using folder = await shop();
  for (
    const [fields, code, message] of [
      [{ set: ["Gol.color=red"] }, "NOT_FOUND", /no material "Gol". Did you mean "Gold"/],
      [{ set: ["*.colr=red"] }, "NOT_FOUND", /no property "colr". Did you mean "color"/],
      [{ set: ["*.color=rde"] }, "INVALID_ARGUMENT", /"rde" is not a colour/],
      [{ set: ["*.opacity=50"] }, "INVALID_ARGUMENT", /from 0 to 1/],
      [{ set: [`*.texture=${folder.path("models/tile.gltf")}`] }, "INVALID_ARGUMENT", /a picture's file/],
      [{ set: ["*.texture=absent.png"] }, "NOT_FOUND", /absent.png/],
      [{ set: ["color=red"] }, "INVALID_ARGUMENT", /not MATERIAL.PROPERTY/],
      [{ hide: ["bodi"] }, "NOT_FOUND", /Did you mean "body"/],
      [{ hide: ["body"] }, "INVALID_INPUT", /leave nothing/],
    ]
  ) await assertFails(shoot(folder, "models/tile.gltf", fields), code, message);
});

test("a texture in `set` is a path to job files, the farm and the service", async () => {
  using folder = tempFolder();
  const { options } = await catalogOf();
  const file = folder.write("jobs/a.json", JSON.stringify({ set: { "a.texture": "b.PNG", "a.color": [1, 0, 0] } }));
  const { set } = (await readJob({ job: file })).fields;
  assert.deepEqual(wordsFor("set", options.set, set), [
    `--set=a.texture=${folder.path("jobs/b.PNG")}`,
    "--set=a.color=1,0,0",
  ]);
  const shared = new SharedFolder(folder.path());
  assert.deepEqual(shared.locateJob({ set: ["a.map=b.png"] }, options).set, [`a.map=${folder.path("b.png")}`]);
  assert.throws(() => shared.locateJob({ set: ["a.map=../b.png"] }, options), { code: "OUTSIDE_ROOT" });
  const ask = (...pairs) => fieldsIn(new URLSearchParams(pairs), options);
  assert.deepEqual(ask(["set", "a.color=red"], ["set", "b.color=tan"]), { set: ["a.color=red", "b.color=tan"] });
  for (const pair of [["set", "a.map=b.png"], ["set", "a.map= b.Png\n"], ["stage", "a.json"]]) {
    assert.throws(() => ask(pair), /this service has no/);
  }
});

test("a scene file of version 1 places models, with variants, edits and poses", async () => {
  using folder = await shop();
  const path = folder.write("v1.json", Deno.readFileSync(join(ROOT, "tests/staging/stored/v1.json")));
  const { at, sources } = await shoot(folder, "v1.json", { camera: "front" });
  const places = [[-0.5, 0.5], [-0.15, 0.85], [0.5, 0.5], [0.85, 0.85], [-0.5, -0.5], [-0.9, -0.9], [0.5, -0.5]];
  assertNear(places.flatMap((place) => at(...place)), [GREEN, YELLOW, BLUE, BLUE, YELLOW, CLEAR, MAGENTA].flat());
  for (const name of ["blue.png", "models/tile.gltf", "models/yellow.png"]) {
    assert.ok(sources.includes(folder.path(name)), name);
  }
  using model = await renderer.load(path);
  assert.equal(model.get("tile").get("body").mesh, model.get("edited").get("body").mesh);
});

test("models, and shapes with a class, are objects whose own frames are rigid but for one scale", async () => {
  using folder = await shop();
  const tile = { type: "model", file: "./models/tile.gltf" };
  folder.write("models/inner.json", scene({ type: "model", file: "tile.gltf", class: "inner" }));
  const objects = [
    { ...tile, scale: 2 },
    { ...tile, class: "tall", scale: [1, 2, 1] },
    { ...tile, class: "lying", up: "z" },
    { ...tile, class: null },
    { type: "model", file: "models/inner.json" },
    { type: "model", file: "models/inner.json", class: "whole" },
    { type: "box", class: "crate", width: 2 },
    { type: "plane" },
  ];
  using model = await renderer.load(folder.write("a.json", scene(...objects)));
  const found = [...model.walk()].filter(({ extras }) => extras?.class);
  assert.deepEqual(found.map(({ extras, scale }) => [extras.class, extras.model, ...new Set(scale)]), [
    ["tile", "models/tile.gltf", 2],
    ["tall", 'models/tile.gltf {"scale":[1,2,1]}', 1],
    ["lying", "models/tile.gltf", 1],
    ["inner", "models/tile.gltf", 1],
    ["whole", "models/inner.json", 1],
    ["crate", 'box {"width":2}', 1],
  ]);
  assertNear(found[2].worldMatrix, found[2].get("body").worldMatrix, 1e-9, "an object has its file's axes");
});

test("a job plays a scene's animations, and picks the variants that it leaves open", async () => {
  using folder = await shop();
  const tile = { type: "model", file: "models/tile.gltf", scale: 0.5 };
  folder.write("a.json", scene({ ...tile, position: [-0.5, 0, 0], animation: 1 }, { ...tile, position: [0.5, 0, 0] }));
  for (const [fields, colors] of [[{ time: 1 }, [BLUE, RED]], [{ variant: "green" }, [GREEN, GREEN]]]) {
    const { at } = await shoot(folder, "a.json", { ...FRONT, ...fields });
    assertNear([...at(-0.5, 0), ...at(0.5, 0)], colors.flat());
  }
});

test("a scene keeps to its root and its limits, and its faults are named", async () => {
  using folder = await shop();
  const tile = { type: "model", file: "../models/tile.gltf" };
  const root = folder.path();
  for (
    const [text, options, code, message] of [
      [scene(tile), {}, "OUTSIDE_ROOT", /"objects.0": "..\/models\/tile.gltf" lies outside/],
      [scene({ type: "box", material: { texture: "../blue.png" } }), {}, "OUTSIDE_ROOT", /blue.png/],
      [scene(tile, tile), { root, limits: { parts: 3 } }, "LIMIT_EXCEEDED", /limits.parts/],
      [scene({ type: "model", file: "a.json" }), {}, "LIMIT_EXCEEDED", /within over 4/],
      [scene({ ...tile, variant: "gren" }), { root }, "NOT_FOUND", /Did you mean "green"/],
      [scene({ type: "model", fil: "a" }), {}, "INVALID_INPUT", /no "fil". Did you mean "file"/],
      [scene({ type: "spere" }), {}, "INVALID_INPUT", /"objects.0.type".*Did you mean "sphere"/],
      [scene(...Array(9).fill({ type: "light", kind: "point" })), {}, "INVALID_INPUT", /at most 8 lights/],
      ['{ "backlot": "scene", "version": 2, "objects": [] }', {}, "INVALID_INPUT", /of version 1/],
      ['{ "backlot": "scene" "objects": [] }', {}, "INVALID_INPUT", /not valid JSON/],
    ]
  ) await assertFails(renderer.load(folder.write("scenes/a.json", text), options), code, message);
  const bytes = new TextEncoder().encode(scene({ type: "model", file: folder.path("models/tile.gltf") }));
  await assertFails(renderer.load({ name: "upload", bytes }), "NOT_FOUND", /did not come with/);
});

test("an input stands on a stage, and is framed alone", async () => {
  using folder = await shop();
  const wall = { type: "quad", position: [0, 0, -2], scale: 50, shader: "Unlit", material: { texture: "blue.png" } };
  const stage = folder.write(
    "set.json",
    scene(wall, { type: "input", position: [0.5, -1, 0], fit: 1 }, { type: "camera", position: [0, 0, 5], height: 2 }),
  );
  const placed = await shoot(folder, "models/tile.gltf", { stage, camera: 0 });
  const places = [[0.05, -0.95], [0.95, -0.05], [-0.05, -0.5], [0.5, 0.05]];
  assertNear(places.flatMap((place) => placed.at(...place)), [RED, YELLOW, BLUE, BLUE].flat());
  assert.ok(placed.sources.includes(folder.path("blue.png")));
  const { at } = await shoot(folder, "models/tile.gltf", { stage, azimuth: 0, elevation: 0, margin: 0.1 });
  assertNear([...at(-0.7, -0.7), ...at(0.7, 0.7), ...at(-0.95, 0)], [RED, YELLOW, BLUE].flat());
  const above = await shoot(folder, "models/tile.gltf", {
    stage,
    azimuth: 0,
    elevation: 30,
    margin: 0.3,
    shadow: true,
    occlusion: false,
  });
  assertNear(above.at(0, -0.55), BLUE, 1, "no ground is added to a stage");
});

test("the published schema and types of scenes are current", async () => {
  for (const [path, text] of Object.entries(sceneFiles((await catalogOf()).options))) {
    assert.equal(Deno.readTextFileSync(join(ROOT, path)), text, path);
  }
});

test("a warning about a model that a scene file names says which", async () => {
  using folder = tempFolder();
  folder.write("a.obj", "mtllib absent.mtl\nusemtl red\nv 0 0 0\nv 1 0 0\nv 0 1 0\nf 1 2 3\n");
  const warnings = [];
  const path = folder.write("set.json", scene({ type: "model", file: "a.obj" }));
  using _ = await renderer.load(path, { onWarning: (warning) => warnings.push(warning) });
  assert.match(warnings[0], /set\.json": "a\.obj": .*absent\.mtl/);
});

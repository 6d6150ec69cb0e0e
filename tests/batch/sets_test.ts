// One job, and several angles, variants, sizes, outputs and shots of each input.
import { render } from "../../mod.ts";
import { GltfBuilder, paddedGlb, unlit } from "../support/gltf.ts";
import { assert, assertFails, assertNear, backlot, pixel, readPicture, tempFolder, test } from "../support/mod.ts";
import { batch, contents, QUICK, QUICK_FLAGS, triangle } from "./support.ts";
import countLoads from "./count_plugin.ts";

/** An OBJ of a box that stands on the origin. */
function block(width, height, depth) {
  const corners = [0, 1, 2, 3, 4, 5, 6, 7].map((i) =>
    `v ${(i & 1) * width} ${(i >> 1 & 1) * height} ${(i >> 2) * depth}`
  );
  return [...corners, ...["1 3 4 2", "5 6 8 7", "1 2 6 5", "3 7 8 4", "1 5 7 3", "2 4 8 6"].map((face) => `f ${face}`)]
    .join("\n");
}

function withVariants(...names) {
  const gltf = new GltfBuilder();
  gltf.json.extensions = { KHR_materials_variants: { variants: names.map((name) => ({ name })) } };
  gltf.json.extensionsUsed = ["KHR_materials_variants"];
  const mappings = names.map((_, index) => (
    {
      material: gltf.add("materials", { ...unlit([0, 0, 0, 1].with(index % 3, 1)), doubleSided: true }),
      variants: [index],
    }
  ));
  gltf.quad(unlit(), { primitive: { extensions: { KHR_materials_variants: { mappings } } } });
  return gltf.glb();
}

/** The rectangle of pixels that are not clear. */
async function covered(path) {
  const { width, color } = await readPicture(path);
  const places = [...Array(color.length / 4).keys()].filter((at) => color[4 * at + 3] > 127);
  const xs = places.map((at) => at % width);
  const ys = places.map((at) => Math.floor(at / width));
  const left = Math.min(...xs);
  const right = Math.max(...xs);
  const top = Math.min(...ys);
  const bottom = Math.max(...ys);
  return { left, right, top, bottom, width: right - left + 1, height: bottom - top + 1 };
}

test("a set comes from one load, each picture is as it is alone, and resuming redoes only what is missing", async () => {
  using folder = tempFolder();
  const input = folder.write("flag.glb", withVariants("red", "../green"));
  const look = { ...QUICK, tonemap: "none", plugin: [countLoads({ log: folder.path("loads") })] };
  const output = ["png", "webp"].map((format) => folder.path(`set/{variant}/{angle}-{size}.${format}`));
  const job = { ...look, input, output, angle: ["front", "hero"], size: [[16, 16], [24, 12]], resume: true };
  const [{ outputs }] = await batch(job);
  assert.deepEqual([outputs.length, folder.list("set"), folder.list("set/red").length], [16, ["__green", "red"], 8]);
  // Once to learn its variants, and once to draw.
  assert.equal(Deno.readTextFileSync(folder.path("loads")).length, 2);
  assertNear(pixel(await readPicture(folder.path("set/__green/front-16.png"))), [0, 255, 0, 255]);

  const alone = { output: folder.path("{angle}.png"), variant: "../green", angle: "hero", size: [24, 12] };
  await render({ ...look, input, ...alone });
  assert.deepEqual(
    Deno.readFileSync(folder.path("hero.png")),
    Deno.readFileSync(folder.path("set/__green/hero-24x12.png")),
  );

  const before = contents(folder.path("set"));
  const nodes = outputs.map((path) => Deno.statSync(path).ino);
  Deno.renameSync(outputs[5], folder.path("moved"));
  await batch(job);
  assert.deepEqual(contents(folder.path("set")), before);
  assert.deepEqual(outputs.filter((path, index) => Deno.statSync(path).ino !== nodes[index]), [outputs[5]]);
  assert.equal((await batch(job))[0].skipped, true);
});

test("each model of a folder is loaded once for its set", async () => {
  using folder = tempFolder();
  for (const lean of [0, 1, 2]) folder.write(`in/${lean}.obj`, triangle(lean));
  const plugin = [countLoads({ log: folder.path("loads") })];
  await batch({ input: folder.path("in"), output: folder.path("out/{name}-{angle}.png"), plugin });
  assert.deepEqual([Deno.readTextFileSync(folder.path("loads")).length, folder.list("out").length], [3, 21]);
});

test("angles share one scale and one baseline, and a batch can share them too", async () => {
  using folder = tempFolder();
  const [sofa] = [folder.write("in/sofa.obj", block(4, 2, 1)), folder.write("in/stool.obj", block(1, 1, 1))];
  for (const orthographic of [true, false]) {
    const job = { size: [96, 96], orthographic, overwrite: true };
    await batch({ ...job, input: sofa, output: folder.path("{angle}.png") });
    const seen = Object.fromEntries(
      await Promise.all(
        ["front", "back", "left", "right", "hero", "top", "bottom"].map(async (
          name,
        ) => [name, await covered(folder.path(`${name}.png`))]),
      ),
    );
    assertNear(Object.values(seen).slice(0, 5).map(({ bottom }) => bottom), Array(5).fill(seen.front.bottom), 1);
    for (const { left, right, top, bottom } of Object.values(seen)) {
      assert.ok(Math.min(left, top) >= 4 && Math.max(right, bottom) <= 91);
    }
    const unit = seen.front.width / 4;
    if (orthographic) {
      assertNear(
        [seen.left.width, seen.left.height, seen.top.width, seen.top.height],
        [unit, 2 * unit, 4 * unit, unit],
        1.5,
      );
    }
  }
  await batch({
    size: [96, 96],
    orthographic: true,
    angle: "front",
    sameScale: true,
    input: folder.path("in"),
    output: folder.path("{name}.png"),
  });
  const large = await covered(folder.path("sofa.png"));
  const small = await covered(folder.path("stool.png"));
  assertNear([small.width, small.height, small.bottom], [large.width / 4, large.height / 2, large.bottom], 1);
});

test("a job file's shots override its fields, from where the file is, and leave nothing to the next", async () => {
  using folder = tempFolder();
  const gltf = new GltfBuilder();
  gltf.quad();
  folder.write("job/a.glb", gltf.glb());
  const shots = [
    { output: "spin/{frame}.png", turntable: true, frames: 2, doubleSided: true },
    { output: "{angle}.png" },
  ];
  folder.write("job/set.json", JSON.stringify({ input: "a.glb", angle: ["back"], shots }));
  const { code, stderr } = await backlot(["render", "--job", "job/set.json", ...QUICK_FLAGS], { cwd: folder.path() });
  assert.equal(code, 0, stderr);
  assert.deepEqual(Object.keys(contents(folder.path("job"))).sort(), [
    "a.glb",
    "back.png",
    "set.json",
    "spin/0000.png",
    "spin/0001.png",
  ]);
  const alphas = await Promise.all(
    ["spin/0001.png", "back.png"].map(async (name) => pixel(await readPicture(folder.path("job", name)))[3]),
  );
  assert.deepEqual(alphas, [255, 0]);
});

test("a set in memory names its files, and a model that lacks a variant fails alone", async () => {
  using folder = tempFolder();
  const { files } = await render({
    ...QUICK,
    input: withVariants("a", "A", ""),
    format: "png",
    variant: "*",
    angle: ["front", "back"],
  });
  assert.deepEqual(
    files.map(({ name }) => name).slice(0, 4),
    ["0.front", "1.front", "2.front", "0.back"].map((name) => `model.${name}.png`),
  );

  folder.write("in/a.glb", withVariants("red"));
  folder.write("in/b.obj", triangle());
  folder.write("in/c.glb", "damaged");
  const job = { input: folder.path("in"), output: folder.path("{name}-{variant}-{size}.png"), size: [[8, 8], [9, 9]] };
  assert.deepEqual((await batch({ ...job, variant: "red" })).map(({ error }) => error?.code), [
    undefined,
    "NOT_FOUND",
    "INVALID_INPUT",
  ]);
  assert.deepEqual((await batch(job)).map(({ outputs }) => outputs.length), [2, 2, 0]);
  assert.ok(folder.list().includes("b-default-9.png"));
});

test("clashing names and too large a set are refused before anything is drawn", async () => {
  using folder = tempFolder();
  const job = { input: folder.write("a.obj", triangle()), output: folder.path("a-{size}.png") };
  await assertFails(batch({ ...job, angle: ["front", "top"] }), "INVALID_ARGUMENT", /two shots.*Put \{angle\}/);
  await assertFails(batch({ ...job, output: [job.output, job.output] }), "INVALID_ARGUMENT", /two shots/);
  await assertFails(
    batch({ ...job, size: Array.from({ length: 1001 }, (_, i) => [i + 1, 1]) }),
    "LIMIT_EXCEEDED",
    /1001 shots/,
  );
  await assertFails(batch({ ...job, shots: [{ device: "cpu" }] }), "INVALID_ARGUMENT", /device/);
  await assertFails(batch({ input: [job.input, job.input], format: "png" }), "INVALID_ARGUMENT", /two files/);
  folder.write("a-16.png", "mine");
  await assertFails(batch(job), "INVALID_ARGUMENT", /did not write/);
  assert.deepEqual(folder.list(), ["a-16.png", "a.obj"]);
});

test("variants whose names and numbers clash are told apart", async () => {
  using folder = tempFolder();
  folder.write("in/clash.glb", withVariants("1", "", "0", "x"));
  folder.write("in/good.glb", withVariants("red"));
  const results = await batch({ input: folder.path("in"), output: folder.path("o/{name}/{variant}.png") });
  assert.deepEqual(results.map(({ error }) => error), [undefined, undefined]);
  assert.deepEqual(folder.list("o/clash"), ["0.png", "1.png", "2.png", "x.png"]);
  assert.equal(
    new Set([0, 1, 2].map((index) => Deno.readFileSync(folder.path(`o/clash/${index}.png`)).join())).size,
    3,
  );
});

test("the pictures of variants that a model has lost go, and its neighbour's stay", async () => {
  using folder = tempFolder();
  folder.write("in/a-b.glb", withVariants("red"));
  const job = {
    input: folder.path("in"),
    output: folder.path("o/{name}-{variant}/{angle}.png"),
    angle: ["front", "back"],
  };
  const listAfter = async (names, more) => {
    folder.write("in/a.glb", names.length > 0 ? withVariants(...names) : paddedGlb(0));
    await batch({ ...job, ...more });
    return folder.list("o").filter((name) => name !== "a-b-red");
  };
  assert.deepEqual(await listAfter(["red", "green", "blue"]), ["a-blue", "a-green", "a-red"]);
  folder.write("o/a-blue/back.png", "retouched");
  assert.deepEqual(await listAfter(["red", "teal"], { resume: true }), ["a-blue", "a-red", "a-teal"]);
  assert.deepEqual(folder.list("o/a-blue"), ["back.png"]);
  assert.deepEqual(await listAfter([]), ["a-blue", "a-default"]);
  assert.deepEqual(folder.list("o/a-b-red"), ["back.png", "front.png"]);
});

test("one scale goes by what the edits leave", async () => {
  using folder = tempFolder();
  const mast = (height) => ({ type: "box", name: "mast", width: 0.1, depth: 0.1, height });
  const write = (name, ...objects) => folder.write(name, JSON.stringify({ backlot: "scene", objects }));
  const draw = async (input, more) =>
    (await render({ ...QUICK, input, sameScale: true, format: "png", ...more })).files;
  const hidden = await draw([
    write("a/s.json", { type: "box" }, mast(9)),
    write("a/l.json", { type: "box", scale: 2 }, mast(5)),
  ], { hide: ["mast"] });
  const absent = await draw([write("b/s.json", { type: "box" }), write("b/l.json", { type: "box", scale: 2 })]);
  assert.deepEqual(hidden, absent);
  assert.notDeepEqual(hidden[0].bytes, hidden[1].bytes);
});

test("an azimuth that no shot's angle uses is warned of", async () => {
  const warningsFor = async (angle) => {
    const warnings = [];
    const job = { ...QUICK, input: new TextEncoder().encode(block(1, 1, 1)), format: "png", angle, azimuth: 20 };
    await render(job, { onWarning: (warning) => warnings.push(warning) });
    return warnings;
  };
  assert.match(String(await warningsFor("front")), /`azimuth` has no effect on any `angle` but "hero"/);
  assert.deepEqual(await warningsFor(["front", "hero"]), []);
});

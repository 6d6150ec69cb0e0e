import { render } from "../../mod.ts";
import { contents } from "../batch/support.ts";
import { GltfBuilder, png } from "../support/gltf.ts";
import {
  assert,
  assertFails,
  assertNear,
  assertSamePicture,
  pixel,
  readPicture,
  tempFolder,
  test,
} from "../support/mod.ts";
import { assertOnBlocks, blocksObj, blocksStl, measure, readJson, SMALL } from "./views_support.ts";

const DEGREES = 180 / Math.PI;

test("models of any size get depth that fits 16 bits, and normalizing records its way back", async () => {
  using folder = tempFolder();
  const sizes = [1e-4, 0.1, 1, 1000];
  for (const [index, size] of sizes.entries()) folder.write(`in/${index}.obj`, blocksObj(size));
  folder.write("in/4.stl", blocksStl());
  const job = { ...SMALL, input: folder.path("in"), views: 6, dataset: ["nerf"] };
  await render({ ...job, output: folder.path("own"), fovRange: [20, 60] }, { onWarning() {} });
  await render({ ...job, output: folder.path("unit"), normalize: true });
  const results = await measure(
    ...["own", "unit"].flatMap((name) => [...sizes, 1].map((size, index) => [folder.path(name, `${index}`), size])),
  );
  await render({
    ...job,
    input: folder.path("in/3.obj"),
    views: undefined,
    cameras: folder.path("own/3"),
    output: folder.path("given"),
  }, { onWarning() {} });
  assert.equal(readJson(folder.path("given/transforms.json")).depth_unit_scale_factor, 1);
  for (const result of results) assertOnBlocks(result, ["frames", "nerf"]);
  for (const { box } of results.slice(5, 9)) assertNear(box, [-0.5, -0.375, -0.25, 0.5, 0.375, 0.25], 0.01);
  assertNear(results[9].box, [-0.5, -0.25, -0.375, 0.5, 0.25, 0.375], 0.01, "an STL stands on its Z");
  const { normalization } = readJson(folder.path("unit/2/transforms.json"));
  assertNear([normalization.scale, ...normalization.offset], [0.25, -0.75, -0.875, -1], 1e-12);
});

test("normalizing spans the whole animation, and leaves the picture under the file's lights and lens as it was", async () => {
  using folder = tempFolder();
  const gltf = new GltfBuilder();
  const node = gltf.quad({ pbrMetallicRoughness: { metallicFactor: 0 } });
  gltf.light({ type: "point", intensity: 8, range: 5 }, { translation: [0.5, 0, 2] });
  const lens = { type: "orthographic", orthographic: { xmag: 2, ymag: 2, znear: 2, zfar: 4 } };
  gltf.add("nodes", { camera: gltf.add("cameras", lens), translation: [0, 0, 3] });
  gltf.animate({ node, path: "translation" }, [0, 0.5, 1], [[0, 0, 0], [0, 0, 0], [6, 0, 0]]);
  gltf.animate("/extensions/KHR_lights_punctual/lights/0/intensity", [0, 1], [8, 1]);
  const [moving, dimming] = gltf.json.animations.splice(0);
  gltf.add("animations", {
    samplers: [...moving.samplers, ...dimming.samplers],
    channels: [...moving.channels, { ...dimming.channels[0], sampler: 1 }],
  });
  const input = folder.write("lit.glb", gltf.glb());
  const job = { input, size: [16, 16], env: "none", camera: 0, frames: 3, fps: 4, lights: 0.5, metadata: true };
  for (const normalize of [false, true]) {
    await render({ ...job, normalize, output: folder.path(`${normalize}/{frame}.png`) });
  }
  for (const name of ["0000.png", "0002.png"]) {
    const [own, unit] = await Array.fromAsync([false, true], (each) => readPicture(folder.path(`${each}`, name)));
    assert.ok(pixel(own)[0] > 40 && pixel(own)[0] < 240);
    assertSamePicture(own, unit, 0.1);
  }
  const { scale, offset } = readJson(folder.path("true/lit.frames.json")).normalization;
  assertNear([scale, ...offset], [1 / 8, -3 / 8, 0, 0], 1e-9);
});

test("views fill their ranges, hold the model whole, and stay put while time passes", async () => {
  using folder = tempFolder();
  const job = {
    input: folder.write("a.obj", blocksObj()),
    size: [12, 20],
    env: "none",
    occlusion: false,
    normalize: true,
    views: 12,
  };
  const draw = async (name, fields) => {
    await render({ ...job, ...fields, output: folder.path(name, "{frame}.png") });
    return readJson(folder.path(name, "a.frames.json")).frames;
  };
  const ranges = { elevationRange: [-10, 40], azimuthRange: [30, 120], radius: [2, 3], fovRange: [40, 70] };
  const frames = await draw("ranges", { ...ranges, frames: 2 });
  const measured = frames.slice(0, 12).map(({ cameraToWorld: [[, , , x], [, , , y], [, , , z]], K }) => [
    DEGREES * Math.atan2(y, Math.hypot(x, z)),
    DEGREES * Math.atan2(x, z),
    Math.hypot(x, y, z),
    2 * DEGREES * Math.atan(10 / K[1][1]),
  ]);
  for (const [column, [least, most]] of Object.values(ranges).entries()) {
    const quarters = measured.map((row) => Math.floor(4 * (row[column] - least) / (most - least)));
    assert.deepEqual([...new Set(quarters)].sort(), [0, 1, 2, 3]);
  }
  for (const [index, { K, R, t }] of frames.slice(12).entries()) {
    assert.deepEqual([K, R, t], [frames[index].K, frames[index].R, frames[index].t]);
    assertNear(t, [0, 0], 1e-9, "it looks at the origin");
  }
  for (const { boxes: [{ box: [x, y, width, height] }] } of await draw("whole", { fovRange: [10, 120], margin: 0.1 })) {
    assert.ok(x > 0 && y > 0 && x + width < 12 && y + height < 20);
  }
  await assertFails(draw("wrong", { radius: [3, 2] }), "INVALID_ARGUMENT", /smaller number first/);
});

test("light and background depend on the seed and the frame, and resuming notices a changed folder", async () => {
  using folder = tempFolder();
  const colors = Array.from({ length: 12 }, (_, index) => [20 * index + 10, 128, 250 - 20 * index]);
  for (const [index, color] of colors.entries()) {
    folder.write(`pictures/${index % 2}/${index}.PNG`, await png([[color]]));
  }
  folder.write("pictures/._0.png", "not a picture");
  const input = folder.write("a.obj", blocksObj());
  const job = {
    input,
    size: [16, 16],
    antialias: false,
    occlusion: false,
    frames: 6,
    randomBackground: folder.path("pictures"),
  };
  const draw = async (name, fields) => {
    await render({ ...job, randomLight: true, output: folder.path(name, "{frame}.png"), ...fields });
    return await Array.fromAsync(folder.list(name), (file) => readPicture(folder.path(name, file)));
  };
  const kinds = (pictures, ...place) => new Set(pictures.map((picture) => String(pixel(picture, ...place)))).size;
  const all = await draw("all", { resume: true });
  assert.ok(kinds(all) === 6 && kinds(all, 0, 0) > 2);
  for (const picture of all) assert.ok(colors.map(String).includes(String(pixel(picture, 0, 0).slice(0, 3))));
  assertSamePicture((await draw("one", { range: [4, 4] }))[0], all[4]);
  assert.notDeepEqual((await draw("seed", { range: [4, 4], seed: 1 }))[0], all[4]);
  const steady = await draw("steady", { randomPer: "model", randomBackground: "color" });
  assert.deepEqual([kinds(steady), kinds(steady, 0, 0)], [1, 1]);

  const before = contents(folder.path("all"));
  Deno.removeSync(folder.path("pictures/0"), { recursive: true });
  await draw("all", { resume: true });
  assert.notDeepEqual(contents(folder.path("all")), before);
  await assertFails(draw("none", { randomBackground: "colour" }), "NOT_FOUND", /is not color or env or a folder/);
  await assertFails(draw("pictures/out"), "INVALID_ARGUMENT", /its own pictures/);
});

test("strays and a stage, which the framing leaves out, fit 16-bit depth too", async () => {
  using folder = tempFolder();
  const stray = "v 3 3 -80\nv 3.2 3 -80\nv 3 3.2 -80\nf -3 -2 -1\n";
  const job = { ...SMALL, input: folder.write("a.obj", blocksObj() + stray), views: 4, dataset: ["nerf"] };
  const { results: [{ warnings }] } = await render({ ...job, output: folder.path("out") }, { onWarning() {} });
  assert.match(String(warnings), /far from the rest/);
  assert.equal(readJson(folder.path("out/a.frames.json")).conventions.depthScale, 100);
  const small = {
    input: folder.write("small.obj", blocksObj(0.003)),
    stage: folder.write("stage.obj", blocksObj(0.5)),
  };
  await render({ ...job, ...small, output: folder.path("staged") }, { onWarning() {} });
  assert.equal(readJson(folder.path("staged/small.frames.json")).conventions.depthScale, 1e4);
});

test("a background picture goes around a panoramic camera with no seam", async () => {
  using folder = tempFolder();
  const ramp = Array.from({ length: 16 }, (_, y) => Array.from({ length: 16 }, (_, x) => [17 * x, 17 * y, 0]));
  folder.write("pictures/ramp.png", await png(ramp));
  const { results: [{ outputs: [path] }] } = await render({
    input: folder.write("a.obj", blocksObj(1e-3)),
    output: folder.path("out.png"),
    size: [64, 32],
    lens: "equirectangular",
    eye: [0, 0, 9],
    target: [0, 0, 0],
    randomBackground: folder.path("pictures"),
  });
  const picture = await readPicture(path);
  const reds = Array.from({ length: 64 }, (_, x) => pixel(picture, x, 12)[0]);
  assert.ok(Math.max(...reds) - Math.min(...reds) > 200);
  assert.ok(reds.every((red, x) => Math.abs(red - reds.at(x - 1)) < 20), String(reds));
  assert.ok(pixel(picture, 5, 2)[1] < 50 && pixel(picture, 5, 29)[1] > 200, "it is upright");
});

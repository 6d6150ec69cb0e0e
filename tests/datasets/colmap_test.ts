import { Buffer } from "node:buffer";
import { render } from "../../mod.ts";
import { contents } from "../batch/support.ts";
import { assert, assertFails, assertNear, assertSamePicture, readPicture, tempFolder, test } from "../support/mod.ts";
import { assertOnBlocks, blocksObj, measure, readJson, SMALL, succeed } from "./views_support.ts";

async function convert(from, to, type) {
  Deno.mkdirSync(to, { recursive: true });
  await succeed("colmap", "model_converter", "--input_path", from, "--output_path", to, "--output_type", type);
}

test("COLMAP reads our model, and we read its conversions of it", async () => {
  using folder = tempFolder();
  const job = { ...SMALL, input: folder.write("a.obj", blocksObj()) };
  const cases = {
    plain: { fovRange: [25, 50] },
    rational: { distortion: [-0.2, 0.05, 0.01, -0.02, 0.01, 0.1] },
    fisheye: { lens: "fisheye", fov: 80, distortion: [0.05, -0.01] },
  };
  for (const [name, fields] of Object.entries(cases)) {
    await render({ ...job, ...fields, views: 8, dataset: ["colmap"], points: 400, output: folder.path(name) });
  }
  const model = folder.path("plain/sparse/0");
  const report = await succeed("colmap", "model_analyzer", "--path", model);
  assert.match(report, /Cameras: 8\n.*Registered images: 8\n.*Points: 400\n.*track length: [2-6]\./s);
  Deno.mkdirSync(folder.path("adjusted"));
  const adjusted = await succeed(
    ...["colmap", "bundle_adjuster", "--input_path", model, "--output_path", folder.path("adjusted")],
    ...["--BundleAdjustment.max_num_iterations", "1"],
  );
  assert.ok(Number(adjusted.match(/Initial cost : (\S+)/)[1]) < 1e-6);

  // COLMAP takes the binary files first, so the text ones are given to it alone.
  for (const name of ["cameras", "images", "points3D"]) {
    folder.write(`ours/${name}.txt`, Deno.readFileSync(`${model}/${name}.txt`));
  }
  await convert(folder.path("ours"), folder.path("project/sparse/0"), "BIN");
  await convert(model, folder.path("text"), "TXT");
  for (const [index, cameras] of ["project", "text/images.txt"].entries()) {
    await render({
      ...job,
      size: undefined,
      cameras: folder.path(cameras),
      output: folder.path(`${index}/{pass}{frame}.png`),
    });
    for (const frame of ["0000", "0003", "0007"]) {
      const paths = [`plain/images/${frame}.png`, `${index}/color${frame}.png`];
      assertSamePicture(...await Array.fromAsync(paths, (path) => readPicture(folder.path(path))), 0.01);
    }
  }

  for (const result of await measure(...Object.keys(cases).map((name) => folder.path(name)))) {
    assertOnBlocks(result, ["frames", "colmap", "points"]);
    const { reprojection, hidden, colour } = result.tracks;
    assert.ok(reprojection < 1e-3 && hidden < 0.01 && colour === 0, JSON.stringify(result.tracks));
  }
});

const CAMERAS = `1 SIMPLE_PINHOLE 20 10 30 10 5
7 SIMPLE_RADIAL 12 16 30 5 9 0.1
3 RADIAL_FISHEYE 8 8 10 4 4 0.1 0.02
4 THIN_PRISM_FISHEYE 8 6 10 11 4 3 0.1 0.02 0 0 0.003 0 0 0
`;
const image = (id, camera, name) => `${id} 0 1 0 0 -3 3.5 14 ${camera} ${name}\n`;
const IMAGES = [[5, 3, "10.png"], [2, 1, "1.png"], [9, 4, "11.png"], [1, 7, "2.png"]].map((each) => image(...each));

test("each camera of a model has its own size and lens, in the order of the names", async () => {
  using folder = tempFolder();
  const input = folder.write("a.obj", blocksObj());
  async function read(cameras, fields) {
    const output = folder.path("out/{frame}.npy");
    await render({ input, cameras: folder.path(cameras), pass: ["depth"], env: "none", output, ...fields });
    return readJson(folder.path("out/a.frames.json")).frames
      .flatMap(({ size, K: [[fx, , cx], [, fy, cy]], dist = [], t }) => [...size, fx, fy, cx, cy, ...dist, t[2]]);
  }
  const write = (name, cameras, images) =>
    Object.entries({ cameras, images, points3D: "" }).forEach(([file, text]) =>
      folder.write(`${name}/${file}.txt`, text)
    );
  write("text", CAMERAS, `${IMAGES.join("\n")}\n`);
  await convert(folder.path("text"), folder.path("binary/0"), "BIN");
  write("typed", `\ufeff# Cameras\r\n\r\n${CAMERAS.replaceAll(" ", "\t").replaceAll("\n", " \r\n")}`, IMAGES.join(""));
  const expected = [
    [20, 10, 30, 30, 9.5, 4.5, 14],
    [12, 16, 30, 30, 4.5, 8.5, 0.1, 0, 0, 0, 0, 14],
    [8, 8, 10, 10, 3.5, 3.5, 0.1, 0.02, 0, 0, 14],
    [8, 6, 10, 11, 3.5, 2.5, 0.1, 0.02, 0.003, 0, 14],
  ].flat();
  for (const name of ["binary", "typed/points3D.txt"]) assertNear(await read(name), expected, 1e-9, name);

  write("other", CAMERAS, image(1, 7, "a.png"));
  await read("text", { resume: true });
  assertNear(await read("other", { resume: true }), [12, 16], 0, "resuming tells one folder from another");

  const whole = Deno.readFileSync(folder.path("binary/0/images.bin"));
  const damaged = [
    [whole.subarray(0, whole.length - 4), /images.bin": it ends too soon/],
    [Buffer.concat([Buffer.alloc(8, 255), whole.subarray(8)]), /the 18446744073709551615 images that it claims/],
  ];
  for (const [bytes, message] of damaged) {
    folder.write("binary/0/images.bin", bytes);
    await assertFails(read("binary"), "INVALID_INPUT", message);
  }
  const wrong = [
    ["1 FOV 8 8 9 9 4 4 0.9", /FOV camera whose omega is not 0/],
    ["1 PINHOLE 8 8 9 4 4", /has 4 parameters, not 3/],
    ["1 PINHOLE 8 8 9,5 9 4 4", /line 1: "9,5" is not a number/],
    ["2 PINHOLE 8 8 9 9 4 4", /image "a.png": there is no camera 1/],
  ];
  for (const [cameras, message] of wrong) {
    write("wrong", cameras, image(1, 1, "a.png"));
    await assertFails(read("wrong"), "INVALID_INPUT", message);
  }
  await assertFails(read("out"), "NOT_FOUND", /holds no transforms.json, and no COLMAP model/);
});

test("a camera that COLMAP has no model for is refused before any is drawn", async () => {
  using folder = tempFolder();
  const camera = (skew) => ({
    K: [[9, skew, 4], [0, 9, 4], [0, 0, 1]],
    R: [[1, 0, 0], [0, 1, 0], [0, 0, 1]],
    t: [0, 0, 9],
  });
  const job = { ...SMALL, input: folder.write("a.obj", blocksObj()), dataset: ["colmap"], output: folder.path("out") };
  await assertFails(render({ ...job, cameras: [...Array(9).fill(camera(0)), camera(1)] }), "INVALID_ARGUMENT", /skew/);
  await assertFails(render({ ...job, lens: "equirectangular" }), "INVALID_ARGUMENT", /an equirectangular camera/);
  assert.deepEqual(Object.keys(contents(folder.path())), ["a.obj"]);
});

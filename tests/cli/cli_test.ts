import { Material, Node, quad, render, Unlit } from "../../mod.ts";
import { candidates } from "../../src/gpu/devices.ts";
import {
  assert,
  assertFails,
  assertNear,
  backlot,
  EXAMPLE_MODEL,
  frontCamera,
  longTest,
  pixel,
  plainScene,
  readPicture,
  renderTest,
  tempFolder,
  test,
} from "../support/mod.ts";

const SMALL = ["--size", "48x32"];

test("render names its device, and works with DISPLAY stale and a negative --eye", async () => {
  using folder = tempFolder();
  const args = [
    "render",
    EXAMPLE_MODEL,
    "-o",
    folder.path("new/{name}.PNG"),
    ...SMALL,
    "--eye",
    "-1,0.5,1",
    "--json",
    "--stats",
  ];
  const { code, stdout, stderr } = await backlot(args, { env: { DISPLAY: ":4071", WAYLAND_DISPLAY: "gone" } });
  assert.equal(code, 0, stderr);
  const [result, { stats }] = stdout.trim().split("\n").map((line) => JSON.parse(line));
  assert.deepEqual(result.outputs, [folder.path("new/lamp.PNG")]);
  assert.ok(stderr.includes(`device: ${result.device.name}`));
  assert.equal(stderr.includes("in software"), result.device.software);
  for (const stage of ["loader", "render", "readback"]) {
    assert.ok(stats[stage].busyMs > 0, `the ${stage} Worker took part`);
  }
  const picture = await readPicture(result.outputs[0]);
  assert.deepEqual([picture.width, picture.height, pixel(picture, 0, 0)[3]], [48, 32, 0]);
  assert.ok(picture.color.some((value, i) => i % 4 === 3 && value === 255));

  const gpu = await backlot([
    "render",
    EXAMPLE_MODEL,
    "-o",
    folder.path("gpu/a.png"),
    ...SMALL,
    "--device",
    "gpu",
    "--quiet",
  ]);
  if (!result.device.software) return assert.deepEqual([gpu.code, gpu.stderr], [0, ""]);
  assert.deepEqual([gpu.code, folder.list()], [1, ["new"]]);
  assert.match(gpu.stderr, /^backlot: no GPU was found.*\n$/);
});

test("bad input gives one clear line, the right status and no file", async () => {
  using folder = tempFolder();
  const cut = folder.write("in/cut\x1b[2J.glb", Deno.readFileSync(EXAMPLE_MODEL).subarray(0, 5000));
  const out = ["-o", folder.path("a.png")];
  const cases = [
    [[folder.path("absent.glb"), ...out], 1, /cannot read ".*absent\.glb": No such file/],
    [[cut, ...out], 1, /"cut\\u001b\[2J\.glb": the file is truncated/],
    [[EXAMPLE_MODEL, "-o", `${cut}/a.png`], 1, /cannot write ".*a\.png"/],
    [[EXAMPLE_MODEL, ...out, "--env", folder.path("absent.hdr")], 1, /there is no file ".*absent\.hdr"/],
    [[EXAMPLE_MODEL, ...out, "--size", "99999x9"], 1, /the limit is \d+ a side/],
    [[EXAMPLE_MODEL, "-o", folder.path("a.bmp")], 2, /no format has the extension "\.bmp".*"\.png"/],
    [[EXAMPLE_MODEL, ...out, "--sise", "9"], 2, /unknown option '--sise'.*--size/],
    [[EXAMPLE_MODEL, ...out, "--fov", "180"], 2, /--fov: /],
    [[EXAMPLE_MODEL, ...out, "--tonemap", "ace"], 2, /Did you mean "aces"/],
    [[EXAMPLE_MODEL], 2, /--output/],
  ];
  for (const [args, status, message] of cases) {
    const { code, stdout, stderr } = await backlot([
      "render",
      "--quiet",
      ...args.includes("--size") ? [] : SMALL,
      ...args,
    ]);
    assert.match(stderr, /^backlot: [^\n]+\n$/);
    assert.match(stderr, message);
    assert.deepEqual([code, stdout, folder.list()], [status, "", ["in"]], stderr);
  }
});

test("the library's render() checks its job, and rejects with an input's failure", async () => {
  using folder = tempFolder();
  const job = { input: EXAMPLE_MODEL, output: folder.path("{name}.webp"), size: [16, 16] };
  await assertFails(render({ ...job, backgroud: "red" }), "INVALID_ARGUMENT", /Did you mean "background"/);
  await assertFails(render({ ...job, background: "reddish" }), "INVALID_ARGUMENT", /not a colour/);
  await assertFails(render({ ...job, camera: 0, eye: [1, 2, 3] }), "INVALID_ARGUMENT", /cannot be used with/);
  await assertFails(render({ ...job, input: [folder.path("absent.glb"), EXAMPLE_MODEL] }), "NOT_FOUND");
  assert.deepEqual(folder.list(), ["lamp.webp"]);
});

renderTest(
  "PNG and WebP have straight alpha with no dark fringe, and JPEG has a white background",
  async (renderer) => {
    using folder = tempFolder();
    const scene = plainScene();
    scene.add(
      new Node({ mesh: quad(), material: new Material(Unlit, { _Color: "#ffc040" }), rotation: [0, 0, 0.2, 1] }),
    );
    for (const [name, quality] of [["a.png"], ["a.webp", 100], ["lossy.webp"]]) {
      await renderer.save(folder.path(name), scene, frontCamera(), { quality });
      const { color } = await readPicture(folder.path(name));
      const edges = Array.from({ length: color.length / 4 }, (_, i) => color.subarray(4 * i, 4 * i + 4)).filter((
        [, , , alpha],
      ) => alpha % 255);
      assert.ok(edges.length > 50, "edges are antialiased");
      for (const edge of edges) assertNear(edge, [255, 192, 64], name === "lossy.webp" ? 12 : 3, name);
    }
    await renderer.save(folder.path("a.jpg"), scene, frontCamera());
    const jpeg = await readPicture(folder.path("a.jpg"));
    assertNear([...pixel(jpeg, 0, 0), ...pixel(jpeg)], [255, 255, 255, 255, 255, 192, 64, 255], 2);
  },
);

test("doctor tells a missing compiler, libEGL, vendor file and ffmpeg apart, with the fix for each", async () => {
  using folder = tempFolder();
  folder.write("lib/libEGL.so.1", "not a library");
  const faults = [
    [{}, undefined, 0],
    [
      { CC: "no-such-cc", XDG_CACHE_HOME: folder.path("cache"), DENO_DIR: await denoDir() },
      "C compiler",
      1,
      /apt install gcc/,
    ],
    [{ LD_LIBRARY_PATH: folder.path("lib") }, "libEGL", 1, /apt install libegl1/],
    [{ __EGL_VENDOR_LIBRARY_FILENAMES: folder.path("none.json") }, "EGL vendor file", 1, /apt install libegl-mesa0/],
    [{ PATH: folder.path("lib") }, "ffmpeg", 0, /apt install ffmpeg/],
  ];
  for (const [env, check, status, fix] of faults) {
    const { code, stdout } = await backlot(["doctor", "--json"], { env });
    const faulty = JSON.parse(stdout).findings.filter((finding) =>
      finding.status !== "ok" && !/^device|NVIDIA/.test(finding.check)
    );
    assert.deepEqual([code, faulty.map((finding) => finding.check)], [status, check ? [check] : []]);
    if (check) assert.match(faulty[0].detail + faulty[0].fix, fix);
    if (status === 0) continue;
    const { stderr } = await backlot(["render", EXAMPLE_MODEL, "-o", folder.path("a.png")], { env });
    assert.match(stderr, /^backlot: [^\n]+\n$/);
    assert.match(stderr, fix);
  }
});

/** Deno keeps its own cache under XDG_CACHE_HOME too, and must not be made to fill a new one. */
async function denoDir() {
  const { stdout } = await new Deno.Command(Deno.execPath(), { args: ["info", "--json"] }).output();
  return JSON.parse(new TextDecoder().decode(stdout)).denoDir;
}

test("processes that start together on an empty cache all get a whole shim", async () => {
  using folder = tempFolder();
  const env = { XDG_CACHE_HOME: folder.path(), DENO_DIR: await denoDir() };
  const runs = await Promise.all([1, 2, 3, 4].map(() => backlot(["doctor"], { env })));
  assert.deepEqual(runs.map(({ code }) => code), [0, 0, 0, 0]);
  assert.match(folder.list("backlot").filter((name) => name.includes("shim")).join(), /^shim-\w+\.so$/);
});

test("a choice of device picks by kind, index, CUDA number or UUID", async () => {
  const devices = [
    { index: 0, software: true },
    { index: 1, software: false, nvidia: true, cudaIndex: 1, uuid: "aaaaaaaa-0000" },
    { index: 2, software: false, nvidia: true, cudaIndex: 0, uuid: "bbbbbbbb-0000" },
  ];
  const choices = { auto: [2, 1, 0], gpu: [2, 1], cpu: [0], 2: [2], 9: [], "cuda:0": [2], "GPU-AAAAAAAA": [1] };
  for (const [choice, expected] of Object.entries(choices)) {
    assert.deepEqual(candidates(devices, choice).map(({ index }) => index), expected);
  }
  await assertFails(() => candidates(devices, "fastest"), "INVALID_ARGUMENT");
});

longTest("warm fills the caches that a first job would", async () => {
  using folder = tempFolder();
  const env = {
    XDG_CACHE_HOME: folder.path("cache"),
    DENO_DIR: JSON.parse(
      new TextDecoder().decode(new Deno.Command(Deno.execPath(), { args: ["info", "--json"] }).outputSync().stdout),
    ).denoDir,
  };
  const { code, stderr } = await backlot(["warm"], { env });
  assert.equal(code, 0, stderr);
  assert.match(stderr, /the caches hold the studio and \d{2,} programs/);
  const images = folder.list("cache/backlot/images");
  assert.equal((await backlot(["render", EXAMPLE_MODEL, "-o", folder.path("a.png"), ...SMALL], { env })).code, 0);
  assert.deepEqual(folder.list("cache/backlot/images"), images);
  assert.ok(images.length > 0);
});

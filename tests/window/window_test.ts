import { join } from "node:path";
import * as fc from "fast-check";
import {
  assert,
  assertSamePicture,
  backlot,
  eventually,
  EXAMPLE_MODEL,
  longTest,
  pixel,
  readPicture,
  ROOT,
  tempFolder,
  test,
} from "../support/mod.ts";
import { startScreen } from "./support.ts";

const SCENARIOS = join(ROOT, "tests/window/scenarios.ts");
const CLI = join(ROOT, "cli.ts");

const type = (screen, key, window) => screen.xdotool(...window ? ["windowfocus", window] : [], "key", key);

longTest("a slow scene builds no backlog, assets stream in and out, and failures reach the caller", async () => {
  await using screen = await startScreen();
  using folder = tempFolder();
  for (const name of ["refining", "coalescing", "streaming", "failing"]) {
    const program = screen.run([SCENARIOS, name], { cwd: folder.path() });
    assert.equal(await program.ended, 0, `${name}: ${program.stderr}`);
  }
});

test("two renderers show their windows at once, and one closes while the other goes on", async () => {
  await using screen = await startScreen();
  const program = screen.run([SCENARIOS, "two"]);
  const red = await screen.window("^red$");
  const blue = await screen.window("^blue$");
  await screen.xdotool("windowmove", blue, 200, 0);
  const colors = () => [0, 200].map((left) => pixel(screen.capture([100, 80], [left, 0])));
  await eventually(() => assert.deepEqual(colors(), [[255, 0, 0, 255], [0, 0, 255, 255]]));
  await type(screen, "x", red);
  await eventually(() => assert.deepEqual(colors(), [[0, 0, 0, 255], [0, 0, 255, 255]]));
  await type(screen, "x", blue);
  assert.equal(await program.ended, 0, program.stderr);
});

longTest("500 random resizes show no black or torn picture, and end at the framebuffer's size", async () => {
  await using screen = await startScreen();
  const program = screen.run([SCENARIOS, "sized"]);
  const window = await screen.window("^sized$");
  const shows = ([width, height]) => {
    const { color } = screen.capture([width, height]);
    assert.ok(color.every((value, i) => value === [width, height, 255, 255][i % 4]), `${width}x${height}`);
  };
  await eventually(() => shows([100, 80]));
  const side = fc.integer({ min: 24, max: 255 });
  const sizes = await fc.sample(fc.tuple(side, side), { seed: 6, numRuns: 500 });
  const drawn = new Set([[100, 80], ...sizes].map(String));
  for (let start = 0; start < sizes.length; start += 5) {
    const burst = sizes.slice(start, start + 5);
    await screen.xdotool(...burst.flatMap((size) => ["windowsize", window, ...size, "sleep", 0.003]));
    // The corner is inside the window at every size, so it must always show some whole frame.
    const { color } = screen.capture([24, 24]);
    for (let i = 0; i < color.length; i += 4) {
      assert.ok(color[i + 2] === 255 && drawn.has(`${color[i]},${color[i + 1]}`), `${color.subarray(i, i + 4)}`);
    }
    if (start % 50 === 45) await eventually(() => shows(burst.at(-1)));
  }
  await screen.xdotool("mousemove", 11, 7, "click", 1);
  const { x, y, objects } = await eventually(() => JSON.parse(program.stdout));
  assert.deepEqual([x, y], [11, 7]);
  assert.ok(objects < 20, `${objects} GL objects are left`);
  await type(screen, "x");
  assert.equal(await program.ended, 0, program.stderr);
});

test("view follows the mouse, matches the command that it prints, saves, and outlives a lost context and a dead Worker", async () => {
  await using screen = await startScreen();
  using folder = tempFolder();
  const size = [240, 180];
  const input = folder.write("it's a lamp.glb", Deno.readFileSync(EXAMPLE_MODEL));
  const flags = ["--size", "240x180", "--background", "#335", "--plugin", join(ROOT, "tests/window/losing_plugin.ts")];
  const program = screen.run([CLI, "view", input, ...flags], { cwd: folder.path() });
  await screen.window("lamp");
  const rendered = await backlot(["render", input, ...flags, "-o", folder.path("first.png")], { cwd: folder.path() });
  assert.equal(rendered.code, 0, rendered.stderr);
  const first = await readPicture(folder.path("first.png"));
  await eventually(() => assertSamePicture(screen.capture(size), first, 0.01));

  const drag = (
    button,
    dx,
    dy,
  ) => ["mousemove", 100, 90, "mousedown", button, "mousemove", 100 + dx, 90 + dy, "mouseup", button];
  await screen.xdotool(...drag(1, 50, 15), ...drag(3, -20, 5), "click", 4, "key", "c", "key", "s");
  await eventually(() => assert.match(program.stdout, /^backlot render .*\n$/));
  const command = program.stdout.replace(/^backlot/, `"$0" run -A -q --config "$1" "$2"`).trim().replace(
    /'--output=.*\.png'/,
    "--output=offline.png",
  );
  const offline = await new Deno.Command("sh", {
    args: ["-c", command, Deno.execPath(), join(ROOT, "deno.json"), CLI],
    cwd: folder.path(),
  }).output();
  assert.ok(offline.success, new TextDecoder().decode(offline.stderr));
  const expected = await readPicture(folder.path("offline.png"));
  assert.throws(() => assertSamePicture(first, expected, 2));
  await eventually(() => assertSamePicture(screen.capture(size), expected, 0.01));
  await eventually(async () =>
    assertSamePicture(await readPicture(folder.path("it's a lamp-0001.png")), expected, 0.01)
  );

  for (const [index, fault] of ["reset", "die"].entries()) {
    folder.write(fault, "");
    await screen.xdotool("key", "s");
    // The failure of the save may be printed between the two lines.
    const reopened = /opening a new renderer\n(backlot: .*\n)?device/g;
    await eventually(() => assert.equal(program.stderr.match(reopened)?.length, index + 1, program.stderr));
    await eventually(() => assertSamePicture(screen.capture(size), expected, 0.01));
  }
  await type(screen, "r");
  await eventually(() => assertSamePicture(screen.capture(size), first, 0.01));
  program.process.kill("SIGINT");
  assert.equal(await program.ended, 130, program.stderr);
});

test("view plays, pauses, and reloads a saved shader, keeping the last good one through an error", async () => {
  await using screen = await startScreen();
  using folder = tempFolder();
  const shader = (color) =>
    folder.write("a.frag", `void mainImage(out vec4 c, in vec2 p) {\n  c = vec4(${color}, 1.0);\n}`);
  const program = screen.run([CLI, "view", shader("fract(iTime / 9.0), 1.0, 0.0"), "--size", "64x64"]);
  const window = await screen.window("a.frag");
  const shown = () => pixel(screen.capture([64, 64]));
  await eventually(() => assert.ok(shown()[0] > 3 && shown()[2] === 0));
  await screen.xdotool("mousemove", 20, 20, "key", "space", "key", "c");
  const time = Number(await eventually(() => program.stdout.match(/--time=([\d.]+)/)[1]));
  const red = Math.round(time / 9 % 1 * 255);
  await eventually(() => assert.deepEqual(shown(), [red, 255, 0, 255]));

  shader("oops");
  await eventually(() => assert.match(program.stderr, /a\.frag:2: .*oops/));
  assert.match(await screen.xdotool("getwindowname", window), /oops/);
  assert.deepEqual(shown(), [red, 255, 0, 255]);
  shader("fract(iTime / 9.0), 0.0, 1.0");
  await eventually(() => assert.deepEqual(shown(), [red, 0, 255, 255]));
  await type(screen, "q");
  assert.equal(await program.ended, 0, program.stderr);
});

test("on a HiDPI screen, the picture has the framebuffer's size", async () => {
  await using screen = await startScreen();
  screen.setDpi(192);
  screen.run([SCENARIOS, "sized"]);
  await screen.window("^sized$");
  await eventually(() => assert.deepEqual(pixel(screen.capture([200, 160]), 199, 159), [200, 160, 255, 255]));
});

test("view reloads a saved preset", async () => {
  await using screen = await startScreen();
  using folder = tempFolder();
  const preset = (_Color) => folder.write("paint.json", JSON.stringify({ shader: "Unlit", properties: { _Color } }));
  const sheet = folder.write("sheet.obj", "v 0 0 0\nv 1 0 0\nv 1 1 0\nv 0 1 0\nf 1 2 3 4\n");
  screen.run([CLI, "view", sheet, "--material", preset("red"), "--tonemap", "none", "--size", "64x64"]);
  await eventually(() => assert.deepEqual(pixel(screen.capture([64, 64])), [255, 0, 0, 255]));
  preset("blue");
  await eventually(() => assert.deepEqual(pixel(screen.capture([64, 64])), [0, 0, 255, 255]));
});

test("with no display, view says so and points to render", async () => {
  for (const DISPLAY of ["", ":4071"]) {
    const { code, stderr } = await backlot(["view", EXAMPLE_MODEL], { env: { DISPLAY } });
    assert.equal(code, 1);
    assert.match(stderr, /^backlot: there is no display.*backlot render.*\n$/);
  }
});

test("the terrain example streams tiles in, and its window's close button ends it", async () => {
  await using screen = await startScreen();
  const program = screen.run([join(ROOT, "examples/terrain.ts")]);
  const window = await screen.window("^terrain$");
  await eventually(() => {
    const [sky, ground] = [5, 440].map((y) => pixel(screen.capture([1, 1], [400, y])));
    assert.deepEqual(sky, [0xb9, 0xd3, 0xea, 255]);
    assert.notDeepEqual(ground, sky);
  });
  screen.close(window);
  assert.equal(await program.ended, 0, program.stderr);
});

test("view scrubs a scene's keys through its own camera, and shows what is saved", async () => {
  await using screen = await startScreen();
  using folder = tempFolder();
  const scene = (color) =>
    JSON.stringify({
      backlot: "scene",
      tonemap: "none",
      objects: [
        { type: "quad", material: { shader: "Unlit", color: "red" } },
        { type: "quad", position: [5, 0, 0], material: { shader: "Unlit", color } },
        { type: "camera", position: { keys: [[0, [0, 0, 1]], [1000, [5, 0, 1]]], ease: "step" } },
      ],
    });
  screen.run([CLI, "view", folder.write("film.json", scene("lime")), "--size", "64"]);
  await screen.window("film");
  const shows = (color) => eventually(() => assert.deepEqual([...screen.capture([8, 8]).color.subarray(0, 3)], color));
  await shows([255, 0, 0]);
  await screen.xdotool("mousemove", 20, 20, "key", "End");
  await shows([0, 255, 0]);
  folder.write("film.json", scene("blue"));
  await shows([0, 0, 255]);
  await screen.xdotool("key", "Left");
  await shows([255, 0, 0]);
});

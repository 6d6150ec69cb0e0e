import { createRenderer, loadPreset, Material } from "../../mod.ts";
import { GREEN, sceneOf, surfaceShader, swatch, unlit, wall, WHITE } from "../scene/support.ts";
import {
  assert,
  assertFails,
  assertNear,
  eventually,
  frontCamera,
  pixel,
  plainScene,
  renderTest,
  srgb,
  tempFolder,
  test,
} from "../support/mod.ts";
import probe, { FRAMES } from "../scene/probe_plugin.ts";

const renderer = await createRenderer({ size: [16, 16], plugins: [probe()] });
const white = unlit("white");

test("passes run in the order that their reads and writes give, and only if they are needed", async () => {
  assertNear(pixel(await swatch(renderer, white, { frame: FRAMES.chain })), [srgb(0.25) / 2 + 51]);
  assert.deepEqual(renderer.stats.lastFrame.passes, ["scene", "quarter", "tonemap", "halve", "lift", "publish"]);
  await swatch(renderer, white, { frame: FRAMES.chain, passes: ["depth"] });
  assert.deepEqual(renderer.stats.lastFrame.passes, ["data", "publish"]);
  assertNear(pixel(await swatch(renderer, white)), WHITE, 0);
  assert.deepEqual(renderer.stats.lastFrame.passes, ["scene", "publish"]);
});

renderTest("a long chain of passes takes turns with two targets", async (renderer) => {
  const scene = sceneOf([wall(unlit("black"))]);
  const liveAfter = async (frame) => {
    for (let i = 0; i < 4; i++) await renderer.render(scene, frontCamera(), { frame, antialias: false });
    return renderer.stats.render.liveObjects;
  };
  const chained = await liveAfter(FRAMES.longChain);
  const without = await liveAfter(0);
  assert.equal(chained - without, 2);
  assertNear(pixel(await renderer.render(scene, frontCamera(), { frame: FRAMES.longChain })), [0.6 * 255]);
}, { plugins: [probe()] });

test("a plugin gives scene shaders an include, a keyword, a uniform and a tone mapping", async () => {
  const material = new Material(
    surfaceShader("\n#ifdef PROBED\ns.color.rgb *= uLevel;\n#endif\n", { head: "#include <probe>" }),
  );
  assertNear(pixel(await swatch(renderer, material)), WHITE, 0);
  const scene = sceneOf([wall(material)], { toneMapping: "inverse" });
  assertNear(pixel(await renderer.render(scene, frontCamera(), { frame: FRAMES.uniform })), [srgb(0.75)]);
});

test("a pass's mipmaps average the texels under them, down to one", async () => {
  const mean = (texels) => texels.reduce((sum, texel) => sum + (texel / 64) ** 2, 0) / texels.length;
  const all = Array.from({ length: 64 }, (_, texel) => texel);
  const expected = [[46, 47, 62, 63], all.filter((texel) => texel % 16 >= 8), all].map((texels) => 255 * mean(texels));
  assertNear(pixel(await renderer.render(sceneOf([]), frontCamera(), { frame: FRAMES.mipmaps })), expected, 1);
});

test("formats and presets can name a plugin's shader", async () => {
  using folder = tempFolder();
  using model = await renderer.load(folder.write("a.GREEN", "x"));
  assertNear(pixel(await renderer.render(sceneOf([model]), frontCamera())), GREEN, 0);
  assertNear(
    pixel(await swatch(renderer, await loadPreset(folder.write("a.json", '{"shader": "Green"}'), renderer))),
    GREEN,
    0,
  );
});

test("a video sink gets every frame in order, and a later plugin's format takes precedence", async () => {
  using folder = tempFolder();
  const scene = plainScene();
  const update = ({ frame }) => void (scene.background = `rgb(${frame}, 0, 9)`);
  for (const name of ["a.log", "a.png"]) {
    await renderer.save(folder.path(name), scene, frontCamera(), { frame: 20, count: 3, update });
    assert.equal(Deno.readTextFileSync(folder.path(name)), "20,0,9\n21,0,9\n22,0,9");
  }
});

test("what a plugin throws names it and its thread, and leaves the renderer usable", async () => {
  using folder = tempFolder();
  const cases = [
    [() => renderer.load(folder.write("in.broken", "x")), "INVALID_INPUT", /the parser broke/, "loader"],
    [() => swatch(renderer, white, { frame: FRAMES.throws }), "PLUGIN_FAILED", /"probe".*the pass broke/, "render"],
    [
      () => renderer.save(folder.path("out.broken"), plainScene(), frontCamera()),
      "OUTPUT_FAILED",
      /the sink broke/,
      "readback",
    ],
    [
      () => swatch(renderer, white, { frame: FRAMES.region }),
      "INVALID_ARGUMENT",
      /"cropped".*`region`.*whole pixels/,
      "render",
    ],
    [
      () => swatch(renderer, white, { frame: FRAMES.framebuffer }),
      "GL_ERROR",
      /incomplete framebuffer.*16x16 and 3x5/,
      "render",
    ],
  ];
  for (const [work, code, message, stage] of cases) {
    const error = await assertFails(work, code, message);
    assert.deepEqual([error.plugin, error.stage], ["probe", stage]);
    assertNear(pixel(await swatch(renderer, white)), WHITE, 0);
  }
  assert.deepEqual(folder.list(), ["in.broken"]);
});

test("a video that is aborted while it finishes does not replace the earlier file", async () => {
  using folder = tempFolder();
  const path = folder.write("a.stuck", "whole");
  const stop = new AbortController();
  const saving = renderer.save(path, plainScene(), frontCamera(), { count: 2, signal: stop.signal });
  await eventually(() => assert.ok(folder.list().some((name) => Deno.readTextFileSync(folder.path(name)) === "half")));
  stop.abort(new Error("enough"));
  await assert.rejects(saving, /enough/);
  assert.deepEqual([folder.list(), Deno.readTextFileSync(path)], [["a.stuck"], "whole"]);
});

test("a GL error, an unknown input or uniform and a cycle each fail the frame and name the pass", async () => {
  const cases = [
    [FRAMES.glError, "GL_ERROR", /pass "careless"/],
    [FRAMES.unknown, "PLUGIN_FAILED", /pass "typo" reads "colour".*Did you mean "color"/],
    [FRAMES.misspelt, "INVALID_ARGUMENT", /pass "hasty" sets "uLime".*Did you mean "uLine"/],
    [FRAMES.forgetful, "INVALID_ARGUMENT", /pass "idle" gives no value for "uLine"/],
    [FRAMES.cycle, "PLUGIN_FAILED", /cycle: "nest" needs "hen" needs "nest"/],
  ];
  for (const [frame, code, message] of cases) {
    await assertFails(swatch(renderer, white, { frame }), code, message);
    assertNear(pixel(await swatch(renderer, white)), WHITE, 0);
  }
});

test("a hook that throws on any thread fails the start, and names the plugin", async () => {
  for (const fails of ["setup", "load", "render", "output"]) {
    const error = await assertFails(
      createRenderer({ plugins: [probe({ fails })] }),
      "PLUGIN_FAILED",
      new RegExp(`"probe".*${fails} broke`),
    );
    assert.equal(error.plugin, "probe");
  }
});

test("a plugin that is not called, or whose options are not plain data, is refused", async () => {
  await assertFails(() => createRenderer({ plugins: [probe] }), "INVALID_ARGUMENT", /plugin/);
  await assertFails(() => createRenderer({ plugins: [probe({ fails: () => {} })] }), "INVALID_ARGUMENT", /plain data/);
});

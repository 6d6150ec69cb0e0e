import { join } from "node:path";
import { createRenderer, render } from "../../mod.ts";
import {
  assert,
  assertNear,
  backlot,
  frontCamera,
  pixel,
  plainScene,
  readPicture,
  ROOT,
  runDeno,
  tempFolder,
  test,
} from "../support/mod.ts";

const example = (name) => join(ROOT, "examples", name);

/** Runs an example, and gives its picture and what it printed. */
async function run(name) {
  using folder = tempFolder();
  const { code, stdout, stderr } = await runDeno([example(name), folder.path("out.png")]);
  assert.equal(code, 0, stderr);
  return { ...await readPicture(folder.path("out.png")), stdout };
}

/** The colour at a place given as parts of the width and height. */
const at = (picture, x, y) => pixel(picture, Math.floor(x * picture.width), Math.floor(y * picture.height));

/** The channels from the strongest to the weakest, such as "rgb" for orange. */
const hue = (color) => [0, 1, 2].sort((a, b) => color[b] - color[a]).map((channel) => "rgb"[channel]).join("");

const share = ({ color }, matches) =>
  color.filter((_, i) => i % 4 === 0 && matches(...color.subarray(i, i + 3))).length / (color.length / 4);

test("textured_quad.ts shows its sunset upright, in its own colours", async () => {
  const picture = await run("textured_quad.ts");
  assertNear(at(picture, 0.02, 0.02), [0xf2, 0xed, 0xe4, 255], 0);
  assertNear(pixel(picture, 256, 254), [255, 171, 80], 2);
  assert.deepEqual([hue(at(picture, 0.5, 0.15)), hue(at(picture, 0.5, 0.85))], ["brg", "rbg"]);
});

test("material_grid.ts shows each preset in its place", async () => {
  const picture = await run("material_grid.ts");
  const [gold, paint, velvet, steel, jade] = [[0.27, 0.33], [0.52, 0.33], [0.74, 0.33], [0.25, 0.66], [0.52, 0.66]].map(
    (place) => at(picture, ...place),
  );
  assert.deepEqual([hue(gold), hue(paint)[0], hue(velvet)[0], hue(jade)[0]], ["rgb", "r", "b", "g"]);
  assertNear(steel[0], steel[2], 15);
  assert.ok(share(picture, (red, green, blue) => red > 220 && green < 150 && blue < 70) > 0.005, "orange stripes");
});

test("instanced_field.ts draws its columns at once, warm in the middle and cool in the troughs", async () => {
  const picture = await run("instanced_field.ts");
  assert.match(picture.stdout, /3600 columns in 2 draws/);
  assert.equal(hue(at(picture, 0.5, 0.25)), "rgb");
  assert.ok(share(picture, (red, _, blue) => blue > red + 40) > 0.1);
});

test("custom_shader.ts shows ribs on the left, and flat bands of colour on the right", async () => {
  const picture = await run("custom_shader.ts");
  const greens = Array.from({ length: 160 }, (_, i) => pixel(picture, 240, 150 + i)[1]);
  assert.ok(greens.filter((green, i) => green < 130 && greens[i - 1] >= 130).length >= 3, String(greens));
  for (const level of [1 / 2, 2 / 3, 5 / 6, 1]) {
    const inBand = (...color) => [0x5f, 0xe0, 0xe6].every((value, i) => Math.abs(color[i] - level * value) <= 1);
    assert.ok(share(picture, inBand) > 0.005, `the band at ${level}`);
  }
});

test("waves.frag has its sun above waves that move", async () => {
  await using renderer = await createRenderer({ size: [150, 100] });
  const scene = plainScene();
  scene.add(await renderer.load(example("waves.frag")));
  const [early, late] = await Promise.all([0, 2].map((time) => renderer.render(scene, frontCamera(), { time })));
  assertNear(pixel(late, 75 + 28, 50 - 22), [255, 0.96 * 255, 0.84 * 255, 255]);
  assert.equal(hue(at(late, 0.5, 0.9)), "bgr");
  assert.deepEqual(at(early, 0.2, 0.1), at(late, 0.2, 0.1));
  assert.notDeepEqual(early.color, late.color);
});

const isInk = (red, green, blue) => Math.max(red, green, blue) < 25;

test("use_plugin.ts draws an outlined molecule", async () => {
  const picture = await run("use_plugin.ts");
  assert.ok(share(picture, isInk) > 0.01);
  assert.ok(share(picture, (red, _, blue) => blue > red + 40) > 0.15);
});

test("the example plugin loads by --plugin, and imports only the plugin interface", async () => {
  using folder = tempFolder();
  const { code, stderr } = await backlot([
    "render",
    example("plugin/benzene.xyz"),
    "--plugin",
    example("plugin/mod.ts"),
    "-o",
    folder.path("a.ppm"),
    "--size",
    "96x64",
  ]);
  assert.equal(code, 0, stderr);
  const header = "P6 96 64 255\n";
  const bytes = Deno.readFileSync(folder.path("a.ppm"));
  assert.equal(new TextDecoder().decode(bytes.subarray(0, -96 * 64 * 3)), header);
  const picture = { width: 96, height: 64, color: bytes.subarray(header.length) };
  assertNear(pixel(picture, 0, 0), [255, 255, 255], 0);
  assert.ok(Array.from({ length: 96 }, (_, x) => pixel(picture, x)).some((color) => isInk(...color)));

  for (const { name } of Deno.readDirSync(example("plugin"))) {
    for (const [, module] of Deno.readTextFileSync(example(`plugin/${name}`)).matchAll(/(?:from |import\()"(.+?)"/g)) {
      assert.match(module, /^(@backlot\/backlot\/plugin|\.\/\w+\.ts)$/);
    }
  }
});

test("the plugin adds a flag, an output and a dataset", async () => {
  using folder = tempFolder();
  const draw = async (...args) => {
    const flags = ["--plugin", example("plugin/mod.ts"), "--size", "96", "-q", ...args];
    const { code, stderr } = await backlot(["render", example("plugin/benzene.xyz"), ...flags], { cwd: folder.path() });
    assert.equal(code, 0, stderr);
  };
  await Promise.all([
    draw("-o", "thin.png", "--line-width", "1"),
    draw("-o", "{pass}.png", "--line-width", "5", "--pass", "color,skyward", "--atoms", "--no-metadata"),
  ]);
  const [thin, thick, sky] = await Promise.all(
    ["thin", "color", "skyward"].map((name) => readPicture(folder.path(`${name}.png`))),
  );
  const inked = (picture) => share(picture, (red, green, blue) => red === 13 && green === 13 && blue === 20);
  assert.ok(inked(thick) > 2 * inked(thin));

  const [head, ...rows] = Deno.readTextFileSync(folder.path("benzene.atoms.csv")).trim().split("\n").map((line) =>
    line.split(",")
  );
  assert.deepEqual([head, rows.length], [["frame", "atom", "x", "y", "pixels"], 12]);
  const [x, y] = rows.find(([, atom]) => atom[0] === "H").slice(2).map(Math.round);
  assert.ok(pixel(sky, x, y - 3)[0] > pixel(sky, x, y + 3)[0] + 50, "a ball faces the sky more at its top");
  const { stdout } = await backlot(["render", "--plugin", example("plugin/mod.ts"), "--help"]);
  assert.match(stdout, /Molecules:\n +--line-width <pixels> +of the outlines \(default 2\)/);
});

test("the technique draws edges in place of surfaces", async () => {
  using folder = tempFolder();
  const input = folder.write("a.obj", "v 0 0 0\nv 1 0 0\nv 0 1 0\nf 1 2 3\n");
  const plugin = [example("technique/mod.ts")];
  const draw = async (name, job) => {
    await render({
      input,
      output: folder.path(name),
      size: [64, 64],
      margin: 0.125,
      orthographic: true,
      plugin,
      ...job,
    });
    return await readPicture(folder.path(name));
  };
  const wires = await draw("wires.png");
  const solid = await draw("solid.png", { engine: "raster" });
  assert.deepEqual([pixel(wires, 20, 44)[3], pixel(solid, 20, 44)[3]], [0, 255]);
  assertNear(pixel(wires, 7, 40)[3] + pixel(wires, 8, 40)[3], 0.4 * 255, 2);
});

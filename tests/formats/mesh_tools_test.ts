import { join } from "node:path";
import { png } from "../support/gltf.ts";
import { assert, assertNear, backlot, pixel, readPicture, ROOT, tempFolder, test } from "../support/mod.ts";

test("a stranger's plugin reads a format with the mesh tools", async () => {
  using folder = tempFolder();
  const flags = ["--plugin", join(ROOT, "tests/formats/off_plugin.ts"), "--size", "32x32", "-o"];
  const outline = [[0, 0], [3, 0], [3, 3], [2, 3], [2, 1], [1, 1], [1, 3], [0, 3]].map(([x, y]) =>
    `${x + 1e9} ${y} 0\n`
  );
  const inputs = {
    off: `OFF\n# a cup\n8 1 0\n${outline.join("")}8 0 1 2 3 4 5 6 7\n`,
    obj: `${outline.map((line) => `v ${line}`).join("")}f 1 2 3 4 5 6 7 8\n`,
  };
  const pictures = [];
  for (const [ext, text] of Object.entries(inputs)) {
    const { code, stderr } = await backlot([
      "render",
      folder.write(`cup.${ext}`, text),
      ...flags,
      folder.path(`${ext}.png`),
    ]);
    assert.equal(code, 0, stderr);
    pictures.push(await readPicture(folder.path(`${ext}.png`)));
  }
  assert.deepEqual([pixel(pictures[0], 16, 10)[3], pixel(pictures[0], 16, 25)[3]], [0, 255]);
  assert.deepEqual(pictures[0], pictures[1]);

  const broken = folder.write("broken.off", inputs.off.replace("6 7", "6 8"));
  assert.match(
    (await backlot(["render", broken, ...flags, folder.path("a.png")])).stderr,
    /line 12: there is no vertex 8/,
  );
});

test("the manual's format plugin has a texture cut out, and stands upright in metres", async () => {
  using folder = tempFolder();
  const [, source] = Deno.readTextFileSync(join(ROOT, "docs/format-plugins.md")).match(/^```ts\n([^]*?)^```/m);
  const row = (texel) => Array(32).fill(texel);
  folder.write(
    "textures/leaf.png",
    await png([...Array(16).fill(row([0, 0, 0, 0])), ...Array(16).fill(row([0, 255, 0, 255]))]),
  );
  const input = folder.write("tree.cards", "leaf.png 0 0 0  9 0 0  9 0 9  0 0 9\n");
  const plugin = ["--plugin", folder.write("cards.ts", source)];
  const { code, stderr } = await backlot([
    "render",
    input,
    ...plugin,
    "--angle",
    "front",
    "--size",
    "32",
    "-o",
    folder.path("a.png"),
  ]);
  assert.equal(code, 0, stderr);
  const picture = await readPicture(folder.path("a.png"));
  const [red, green, , alpha] = pixel(picture, 16, 24);
  assert.deepEqual([pixel(picture, 16, 8)[3], alpha, green > 2 * red], [0, 255, true]);
  const { stdout } = await backlot(["info", input, ...plugin, "--json"]);
  assertNear(JSON.parse(stdout).bounds.max, [0.09, 0.09, 0], 1e-6);
});

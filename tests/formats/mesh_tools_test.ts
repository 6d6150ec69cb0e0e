import { join } from "node:path";
import { assert, backlot, pixel, readPicture, ROOT, tempFolder, test } from "../support/mod.ts";

test("a stranger's plugin reads a format with the mesh tools, as the manual shows", async () => {
  using folder = tempFolder();
  const [, source] = Deno.readTextFileSync(join(ROOT, "docs/mesh-tools.md")).match(/^```ts\n([^]*?)^```/m);
  const flags = ["--plugin", folder.write("off.ts", source), "--size", "32x32", "-o"];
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

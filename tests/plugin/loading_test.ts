import { fileURLToPath } from "node:url";
import { render } from "../../mod.ts";
import { DEFAULT_PLUGINS } from "../../plugins/defaults.ts";
import { run } from "../batch/support.ts";
import { GltfBuilder } from "../support/gltf.ts";
import { assert, backlot, EXAMPLE_MODEL, longTest, ROOT, tempFolder, test } from "../support/mod.ts";

test("a job opens the declarations of all plugins, and the rest only of those that it uses", async () => {
  using folder = tempFolder();
  const source = fileURLToPath(new URL("./opened.c", import.meta.url));
  const compiled = await run(["cc", "-shared", "-fPIC", source, "-o", folder.path("opened.so")]);
  assert.equal(compiled.code, 0, compiled.stderr);
  const file = new GltfBuilder();
  file.quad({});
  const args = ["render", folder.write("box.glb", file.glb()), "-o", folder.path("box.png"), "--size", "16"];
  const { code, stderr } = await backlot(args, {
    env: { LD_PRELOAD: folder.path("opened.so"), OPENED: folder.path("opened.txt") },
  });
  assert.equal(code, 0, stderr);
  const opened = new Set(
    Deno.readTextFileSync(folder.path("opened.txt")).split("\n")
      .filter((path) => path.startsWith(`${ROOT}plugins/`) && /\.(ts|glsl)$/.test(path))
      .map((path) => path.slice(`${ROOT}plugins/`.length)),
  );
  assert.ok(opened.has("formats/gltf/parse.ts"));
  const unused = /^(formats\/(fbx|usd|collada|urdf|obj|splats|volume|cad)|shading\/path|datasets|effects)\//;
  const byPlugin = Map.groupBy([...opened].filter((path) => unused.test(path)), (path) => path.split("/")[1]);
  assert.deepEqual([...byPlugin.values()].filter((files) => files.length > 3), []);
  assert.ok(opened.size <= 155, `it opened ${opened.size} files`);
});

test("the flag of a plugin that is left out names it", async () => {
  const { stderr } = await backlot(["render", EXAMPLE_MODEL, "-o", "a.png", "--without", "bloom", "--bloom"]);
  assert.match(stderr, /--bloom needs the plugin "bloom"/);
});

longTest("without any one default plugin a model is drawn, or the error names that plugin", async () => {
  for (const name of Object.keys(DEFAULT_PLUGINS)) {
    const job = { input: EXAMPLE_MODEL, size: 16, format: "png", shadow: true, without: [name] };
    const error = await render(job).then(({ bytes }) => assert.ok(bytes.length > 100), (error) => error);
    if (error) assert.match(error.message, new RegExp(`"${name}"`), `${name}: ${error.message}`);
  }
});

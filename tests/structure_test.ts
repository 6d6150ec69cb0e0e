import { globSync } from "node:fs";
import { dirname, join } from "node:path";
import { assert, ROOT, test } from "./support/mod.ts";

/** Each may import those before it. */
const LAYERS = [
  "src/base/",
  "src/data/",
  "src/wire/",
  "ffi/",
  "src/channel/",
  "src/gpu/",
  "src/material/",
  "src/scene/",
  "src/plugin/",
  "src/stages/",
  "src/renderer/",
  "src/window/",
  "plugin.ts",
  "plugins/",
  "src/defaults.ts",
  "src/library.ts",
  "src/job/",
  "src/info/",
  "src/shot/",
  "src/runner/",
  "src/batch/",
  "src/farm/",
  "src/serve/",
  "src/pipe/",
  "src/viewer/",
  "src/cli/",
];

const layerOf = (path) => LAYERS.findIndex((layer) => path.startsWith(layer));

function importsIn(pattern) {
  const found = globSync(pattern, { cwd: ROOT }).flatMap((file) =>
    [
      ...Deno.readTextFileSync(join(ROOT, file)).matchAll(
        /(?:^(?:import|export) [^;"]*from |import\()"(\.[^"]+)"/gm,
      ),
    ]
      .map(([, path]) => [file, join(dirname(file), path)])
  );
  assert.ok(found.length > 0);
  return found;
}

test("imports point one way, those of types too", () => {
  const upwards = importsIn("{ffi,src,plugins}/**/*.ts")
    .filter(([from, to]) => layerOf(from) < 0 || layerOf(to) > layerOf(from));
  assert.deepEqual(upwards, []);
});

test("what users build, and what joins the threads, calls no GL", () => {
  const drawing = importsIn("src/{base,data,channel,material,scene}/**/*.ts")
    .filter(([, to]) => /^(ffi|src\/gpu)\//.test(to));
  assert.deepEqual(drawing, []);
});

test("plugins use nothing of Backlot but plugin.ts", () => {
  const inside = importsIn("{plugins,examples/plugin,examples/technique}/**/*.ts")
    .filter(([, to]) => !/^(plugin\.ts$|plugins\/|examples\/(plugin|technique)\/)/.test(to));
  assert.deepEqual(inside, []);
});

test("the core knows its plugins by one list alone", () => {
  const doors = importsIn("src/**/*.ts").filter(([, to]) => to.startsWith("plugin"));
  assert.deepEqual([...new Set(doors.map(String))], ["src/defaults.ts,plugins/defaults.ts"]);
});

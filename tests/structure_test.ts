import { globSync } from "node:fs";
import { dirname, join } from "node:path";
import { assert, ROOT, test } from "./support/mod.ts";

/** Each may import those before it. */
const LAYERS = [
  "src/base/",
  "src/data/",
  "ffi/",
  "src/channel/",
  "src/gpu/",
  "src/material/",
  "src/scene/",
  "src/plugin/",
  "src/stages/",
  "src/window/",
  "src/renderer/",
  "plugin.ts",
  "plugins/",
  "src/job/",
  "src/shot/",
  "src/runner/",
  "src/batch/",
  "src/farm/",
  "src/viewer/",
  "src/cli/",
];

const layerOf = (path) => LAYERS.findIndex((layer) => path.startsWith(layer));

/** Types leave no trace at run time, so they may be named from anywhere. */
function importsIn(pattern, { types }) {
  const found = globSync(pattern, { cwd: ROOT }).flatMap((file) =>
    [
      ...Deno.readTextFileSync(join(ROOT, file)).matchAll(
        /(?:^(?:import|export) (type )?[^;"]*from |import\()"(\.[^"]+)"/gm,
      ),
    ]
      .filter(([, typeOnly]) => types || !typeOnly).map(([, , path]) => [file, join(dirname(file), path)])
  );
  assert.ok(found.length > 0);
  return found;
}

test("imports point one way", () => {
  const upwards = importsIn("{ffi,src,plugins}/**/*.ts", { types: false })
    .filter(([from, to]) => layerOf(from) < 0 || layerOf(to) > layerOf(from));
  assert.deepEqual(upwards, []);
});

test("what users build, and what joins the threads, calls no GL", () => {
  const drawing = importsIn("src/{base,data,channel,material,scene}/**/*.ts", { types: false })
    .filter(([, to]) => /^(ffi|src\/gpu)\//.test(to));
  assert.deepEqual(drawing, []);
});

test("plugins use nothing of Backlot but plugin.ts", () => {
  const inside = importsIn("{plugins,examples/plugin}/**/*.ts", { types: true })
    .filter(([, to]) => !/^(plugin\.ts$|plugins\/|examples\/plugin\/)/.test(to));
  assert.deepEqual(inside, []);
});

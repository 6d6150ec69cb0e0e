import { globSync } from "node:fs";
import { dirname, join } from "node:path";
import { assert, ROOT, test } from "../support/mod.ts";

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
  "src/self_test/",
  "src/library.ts",
  "src/job/",
  "src/info/",
  "src/shot/",
  "src/runner/",
  "src/batch/",
  "src/farm/",
  "src/live/",
  "src/serve/",
  "src/pipe/",
  "src/viewer/",
  "src/cli/",
];

const layerOf = (path) => LAYERS.findIndex((layer) => path.startsWith(layer));

const IMPORT = /(?:^(?:import|export) (type )?[^;"]*from |import\()"(\.[^"]+)"/gm;

function importsIn(pattern, { types = true } = {}) {
  const found = globSync(pattern, { cwd: ROOT }).flatMap((file) =>
    [...Deno.readTextFileSync(join(ROOT, file)).matchAll(IMPORT)]
      .filter(([, onlyTypes]) => types || !onlyTypes)
      .map(([, , path]) => [file, join(dirname(file), path)])
  );
  assert.ok(found.length > 0);
  return found;
}

/** One circle in a list of [from, to], if there is any. */
function circleIn(edges) {
  const next = Map.groupBy(edges, ([from]) => from);
  const cleared = new Set();
  function search(node, path) {
    if (path.includes(node)) return [...path.slice(path.indexOf(node)), node];
    if (cleared.has(node)) return undefined;
    cleared.add(node);
    return (next.get(node) ?? []).values().map(([, to]) => search(to, [...path, node])).find(Boolean);
  }
  return next.keys().map((node) => search(node, [])).find(Boolean);
}

const packageOf = (path) => path.split("/").slice(0, 3).join("/");
const betweenPackages = () =>
  importsIn("plugins/*/**/*.ts").filter(([from, to]) => to.startsWith("plugins/") && packageOf(from) !== packageOf(to));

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

test("a plugin imports of another only what is published", () => {
  const { exports } = JSON.parse(Deno.readTextFileSync(join(ROOT, "deno.json")));
  assert.deepEqual(betweenPackages().filter(([, to]) => !Object.values(exports).includes(`./${to}`)), []);
});

test("no imports go in a circle, among files or among plugins", () => {
  assert.deepEqual(circleIn([["a", "b"], ["b", "c"], ["c", "b"]]), ["b", "c", "b"]);
  assert.equal(circleIn(importsIn("{ffi,src,plugins}/**/*.ts", { types: false })), undefined);
  assert.equal(circleIn(betweenPackages().map((pair) => pair.map(packageOf))), undefined);
});

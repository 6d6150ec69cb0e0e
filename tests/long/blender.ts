// Has Blender export a scene with a hierarchy, a mirrored mesh, a copy and a skin, and holds each file to Blender's own
// poses. It needs `blender`. Debian's is built without USD.
import { extname, join } from "node:path";
import { parseCollada } from "../../plugins/formats/collada/parse.ts";
import { parseFbx } from "../../plugins/formats/fbx/parse.ts";
import { parseUsd } from "../../plugins/formats/usd/parse.ts";
import { assertSamePoints, readExport, run } from "../support/exports.ts";
import { assert, ROOT, tempFolder } from "../support/mod.ts";
import { posedCorners } from "../support/posing.ts";

const PARSERS = { ".fbx": parseFbx, ".dae": parseCollada, ".usdc": parseUsd };

using folder = tempFolder();
const script = join(ROOT, "tests/long/blender_scene.py");
run("blender", "--background", "--factory-startup", "--python-exit-code", "1", "--python", script, "--", folder.path());
const poses = JSON.parse(Deno.readTextFileSync(folder.path("poses.json")));
for (const name of folder.list().filter((name) => extname(name) in PARSERS)) {
  const asset = await readExport(PARSERS[extname(name)], folder.path(name));
  // Its Collada rests as no frame does: objects as in the last, and bones as they were bound.
  if (extname(name) !== ".dae") assertSamePoints(posedCorners(asset), poses[0][1], `${name} at rest`);
  // Its USD is exported as a still.
  for (const [seconds, points] of extname(name) === ".usdc" ? [] : poses) {
    assertSamePoints(posedCorners(asset, seconds), points, `${name} at ${seconds} s`);
  }
  const colors = new Set(asset.materials.map(({ values }) => String(values._Color)));
  assert.deepEqual(colors, new Set(["1,0,0,1", "0,0,1,1"]), name);
  console.log(`${name}: as Blender has it`);
}

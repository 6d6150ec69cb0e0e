// The folder holds what the first release wrote for these jobs, with its journals. Every release must resume from it.
import { cpSync } from "node:fs";
import { assert, assertNear, tempFolder, test } from "../support/mod.ts";
import { batch, contents } from "./support.ts";

const JOBS = {
  "still/{name}.png": {},
  "spin/{frame}.png": { turntable: true, frames: 2, shadow: true },
  "angles/{angle}.png": { angle: ["front", "top"] },
  "views/": { views: 2, dataset: ["nerf"] },
};

test("a journal of version 1 tells what is done, and which files a dataset may replace", async () => {
  using folder = tempFolder();
  cpSync(new URL("./stored/journal.v1", import.meta.url), folder.path(), { recursive: true });
  Deno.utimeSync(folder.path("a.obj"), 1.7e9, 1.7e9);
  const common = { input: folder.path("a.obj"), size: 8, antialias: undefined, resume: true };
  const resume = (output) => batch({ ...common, ...JOBS[output], output: folder.path(output) });
  for (const output of Object.keys(JOBS)) {
    for (const { skipped, error } of await resume(output)) assert.ok(skipped, `${output} ${error}`);
  }

  const before = contents(folder.path("views"));
  Deno.removeSync(folder.path("views/images/0001.png"));
  await resume("views/");
  const after = contents(folder.path("views"));
  assert.deepEqual(Object.keys(after).sort(), Object.keys(before).sort());
  const posesIn = (files) =>
    JSON.parse(atob(files["transforms.json"])).frames.flatMap((frame) => frame.transform_matrix.flat());
  assertNear(posesIn(after), posesIn(before), 1e-12);
});

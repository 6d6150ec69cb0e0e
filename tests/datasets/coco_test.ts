import { render } from "../../mod.ts";
import { QUICK } from "../batch/support.ts";
import { assert, assertFails, pixel, readPicture, tempFolder, test } from "../support/mod.ts";
import { python, readJson, wedges } from "./objects_support.ts";

test("COCO's masks, boxes and areas are those of the object pass", async () => {
  using folder = tempFolder();
  const job = { ...QUICK, input: folder.write("wedges.glb", wedges()), dataset: ["coco"] };
  const view = {
    size: [80, 50],
    eye: [1, 0.5, 1.5],
    target: [0, 0, 0],
    turntable: true,
    frames: 4,
    animation: 0,
    fps: 4,
  };
  await render({ ...job, ...view, output: folder.path("out/"), pass: ["object", "class", "depth"] });
  assert.deepEqual(folder.list("out"), [
    "annotations.json",
    "class",
    "depth",
    "images",
    "object",
    "wedges.frames.json",
  ]);
  await python("coco_check.py", folder.path("out"));
  const { categories } = readJson(folder.path("out/annotations.json"));
  assert.deepEqual(categories.map(({ id, name }) => `${id} ${name}`), ["1 arm", "2 cluster", "3 spare", "4 wedge"]);
  assert.equal(pixel(await readPicture(folder.path("out/images/0000.png")), 0, 0)[3], 255);
  for (const output of ["a.mp4", "a.webp"]) {
    await assertFails(render({ ...job, frames: 2, output: folder.path(output) }), "INVALID_ARGUMENT", /COCO needs/);
  }
});

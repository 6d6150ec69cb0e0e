import { Camera, Material, Node, quad, render, Unlit } from "../../mod.ts";
import { QUICK, triangle } from "../batch/support.ts";
import { GltfBuilder, unlit } from "../support/gltf.ts";
import {
  assert,
  assertFails,
  assertNear,
  frontCamera,
  plainScene,
  renderTest,
  tempFolder,
  test,
} from "../support/mod.ts";
import { readJson, wedges } from "./objects_support.ts";

renderTest("the library's object and class passes follow the nodes' classes as they change", async (renderer) => {
  using folder = tempFolder();
  const scene = plainScene();
  const mesh = quad();
  const material = new Material(Unlit);
  const cell = (parent, x, label) =>
    Object.assign(parent.add(new Node({ mesh, material, position: [x, 0, 0] })), { extras: { class: label } });
  const camera = new Camera({ height: 1, position: [2, 0, 5] });
  async function labels() {
    const frame = await renderer.render(scene, camera, { size: [5, 1], passes: ["object", "class"] });
    return [frame.object.join(""), frame.class.join("")];
  }
  const [pear] = [cell(scene, 0, "pear"), cell(scene, 2), cell(scene, 3, "apple"), cell(scene, 4, "pear")];
  cell(pear, 1, "stalk");
  assert.deepEqual(await labels(), ["11023", "22012"]);
  pear.visible = false;
  scene.settings.classes = ["pear", "fig", "apple"];
  assert.deepEqual(await labels(), ["00023", "00031"]);
  scene.settings.classes = ["pear"];
  await assertFails(labels, "INVALID_INPUT", /does not list the class "apple"/);

  const unmarked = plainScene();
  const draw = async () => new Set((await renderer.render(unmarked, frontCamera(), { passes: ["object"] })).object);
  assert.deepEqual(await draw(), new Set([0]));
  unmarked.add(await renderer.load(folder.write("a.obj", triangle())));
  assert.deepEqual(await draw(), new Set([0, 1]));
});

test("masks, fractions and poses are those of squares whose pixels can be counted", async () => {
  using folder = tempFolder();
  const gltf = new GltfBuilder();
  /** In pixels, of which a unit has 8 at z = 0, where the picture spans -2 to 2. The camera is at z = 4. */
  const square = (name, [x, y, width, height], nearer, z = 4 - 4 * nearer) =>
    gltf.quad(unlit(), {
      name,
      translation: [nearer * (x + width / 2 - 16) / 8, nearer * (16 - y - height / 2) / 8, z],
      scale: [nearer * width / 16, nearer * height / 16, 1],
    });
  square("half", [4, 4, 8, 6], 1);
  square("wall", [8, 0, 8, 20], 1, 1e-3);
  square("hidden", [10, 12, 4, 4], 1);
  square("corner", [28, 26, 8, 12], 1);
  square("outside", [40, 0, 4, 4], 1);
  square("huge", [-100, 22, 110, 2], 1);
  const input = folder.write("squares.glb", gltf.glb());
  const job = { ...QUICK, input, size: [32, 32], pass: ["class"], class: ["h*=a", "corner=b", "outside=b"] };
  const K = [[32, 0, 15.5], [0, 32, 15.5], [0, 0, 1]];
  const R = [[1, 0, 0], [0, -1, 0], [0, 0, -1]];
  const parallel = new GltfBuilder();
  Object.assign(parallel, gltf).add("cameras", {
    type: "orthographic",
    orthographic: { xmag: 2, ymag: 2, znear: 1, zfar: 9 },
  });
  parallel.add("nodes", { camera: 0, translation: [0, 0, 4] });
  const views = { pinhole: { cameras: [{ K, R, t: [0, 0, 4] }] }, parallel: { camera: 0, tile: 16 } };
  folder.write("squares.glb", parallel.glb());
  for (const [name, view] of Object.entries(views)) {
    await render({ ...job, ...view, output: folder.path(name, "{frame}.png") });
    const { classes, objects, frames: [frame] } = readJson(folder.path(name, "squares.frames.json"));
    assert.deepEqual(classes, [{ id: 1, name: "a" }, { id: 2, name: "b" }]);
    assert.deepEqual(objects.map(({ name }) => name), ["half", "hidden", "corner", "outside", "huge"]);
    const fields = ["id", "class", "box", "amodalBox", "fullBox", "pixels", "amodalPixels", "visibleFraction"];
    assert.deepEqual(frame.objects.map((object) => fields.map((field) => object[field])), [
      [1, 1, [4, 4, 4, 6], [4, 4, 8, 6], [4, 4, 8, 6], 24, 48, 0.5],
      [2, 1, null, [10, 12, 4, 4], [10, 12, 4, 4], 0, 16, 0],
      [3, 2, [28, 26, 4, 6], [28, 26, 4, 6], [28, 26, 8, 12], 24, 24, 0.25],
      [5, 1, [0, 22, 10, 2], [0, 22, 10, 2], [-32, 22, 42, 2], 20, 20, 20 / 84],
    ], name);
    const [{ R: turn, t, scale, box3d }] = frame.objects;
    assertNear([turn, t, scale, box3d.center, box3d.size].flat(2), [
      ...R.flat(),
      ...[-1, -1.125, 4, 0.5, 0.375, 1, -1, -1.125, 4, 1, 0.75, 0],
    ], 1e-9);
  }
});

test("a job marks nodes and numbers classes, and an input with no class is one object", async () => {
  using folder = tempFolder();
  const input = folder.write("wedges.glb", wedges());
  const warnings = [];
  async function listed(job) {
    const output = folder.path("out/{name}.png");
    const onWarning = (message) => warnings.push(message);
    const { results: [{ outputs }] } = await render({ ...QUICK, input, output, pass: ["id"], ...job }, { onWarning });
    const { classes, objects, frames } = readJson(outputs.at(-1));
    assert.equal(frames[0].objects, undefined);
    return objects.map((object) => `${object.class}:${classes[object.class - 1].name}`).join(" ");
  }
  const marks = ["s*ed=", "joined=", "*r=wedge", "copy=spare", "inner=ignored", "large=x", "large=wedge"];
  assert.equal(
    await listed({ class: marks, classes: ["wedge", "unused", "spare", "ignored"] }),
    "1:wedge 3:spare 1:wedge 1:wedge 4:ignored 3:spare 1:wedge",
  );
  assert.deepEqual(warnings, []);
  assert.equal(await listed({ class: { "*": "all", "inner": "lost" } }), "1:all");
  assert.match(warnings.join(), /"inner" makes no object/);
  const stage = folder.write("floor.obj", triangle(2));
  assert.equal(await listed({ input: folder.write("my.chair.obj", triangle()), stage, shadow: true }), "1:my.chair");
  const unnamed = new GltfBuilder();
  for (const name of ["tyre", "body"]) unnamed.quad(unlit(), { mesh: { name } });
  assert.equal(await listed({ input: folder.write("car.glb", unnamed.glb()), class: ["ty*=wheel"] }), "1:wheel");
  await assertFails(listed({ class: ["plane=a"] }), "NOT_FOUND", /no node "plane".*plain/);
  await assertFails(listed({ classes: ["wedge"] }), "INVALID_INPUT", /does not list the class "cluster"/);
  await assertFails(listed({ classes: ["a", "a"] }), "INVALID_ARGUMENT", /none twice/);
});

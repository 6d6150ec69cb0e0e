import { corners, extent, gltfTests, unlit } from "../../support/gltf.ts";
import { assert, assertFails, assertNear } from "../../support/mod.ts";
import { Camera } from "../../../mod.ts";

const test = gltfTests();
const SMALL = { scale: [0.25, 0.25, 1] };
const under = (file, children) => [-0.5, 0.5].map((x) => file.add("nodes", { children, translation: [x, 0, 0] }));

test("a node with two parents is drawn and animated under each", async (file, { load, draw }) => {
  const quad = file.quad(unlit(), { name: "wheel", ...SMALL });
  const axle = file.add("nodes", { children: [quad, quad] });
  file.add("scenes", { nodes: [...under(file, [axle]), quad] });
  file.animate({ node: quad, path: "translation" }, [0, 1], [[0, 0, 0], [0, 0.5, 0]]);
  const model = await load(file);
  assert.equal([...model.walk()].filter(({ name }) => name === "wheel").length, 2);
  assertNear(extent(await draw(model)), [-0.75, -0.25, 0.75, 0.25], 0);
  assertNear(extent(await draw(model.pose(0, 1))), [-0.75, 0.25, 0.75, 0.75], 0);
});

test("each copy of a skinned figure follows its own joints", async (file, { load, draw }) => {
  const joint = file.add("nodes", SMALL);
  const attributes = { JOINTS_0: file.accessor(corners([0, 0, 0, 0]), Uint8Array), WEIGHTS_0: corners([1, 0, 0, 0]) };
  const body = file.quad(unlit(), { attributes, skin: file.add("skins", { joints: [joint] }) });
  under(file, [file.add("nodes", { children: [body, joint] })]);
  file.animate({ node: joint, path: "translation" }, [0, 1], [[0, 0, 0], [0, 0.5, 0]]);
  assertNear(extent(await draw((await load(file)).pose(0, 1))), [-0.75, 0.25, 0.75, 0.75], 0);
});

test("each copy of a light is animated", async (file, { load }) => {
  under(file, [file.light({ type: "point", name: "bulb" })]);
  file.animate("/extensions/KHR_lights_punctual/lights/0/intensity", [0, 1], [1, 3]);
  const lights = [...(await load(file)).pose(0, 1).walk()].filter(({ name }) => name === "bulb");
  assert.deepEqual(lights.map(({ intensity }) => intensity), [3, 3]);
});

test("a node that two scenes share is in the one that is shown, once", async (file, { load, draw }) => {
  for (const parent of under(file, [file.quad(unlit(), SMALL)])) file.add("scenes", { nodes: [parent] });
  assertNear(extent(await draw(await load(file, { scene: 0 }))), [-0.75, -0.25, -0.25, 0.25], 0);
  assertNear(extent(await draw(await load(file, { scene: 1 }))), [0.25, -0.25, 0.75, 0.25], 0);
});

test("parents that double at each level are refused by their count", async (file, { load }) => {
  for (let [level, children] = [0, [file.quad()]]; level < 200; level++) children = under(file, children);
  await assertFails(load(file), "LIMIT_EXCEEDED", /number of nodes/);
});

test("CESIUM_RTC moves a tile to its centre, and keeps its detail", async (file, { load, draw }) => {
  file.quad(unlit(), SMALL);
  file.json.extensionsRequired = ["CESIUM_RTC"];
  file.json.extensions = { CESIUM_RTC: { center: [4000000.125, 3000000.125, 2000000.125] } };
  const camera = new Camera({ height: 2, position: [4000000.125, 2000000.125, -2999995] });
  assertNear(extent(await draw(await load(file), { camera })), [-0.25, -0.25, 0.25, 0.25], 0);
});

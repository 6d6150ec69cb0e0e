import { Camera } from "../../../mod.ts";
import { corners, extent, FLAG, gltfTests, QUAD, unlit, valueAt } from "../../support/gltf.ts";
import { assert, assertNear } from "../../support/mod.ts";

const test = gltfTests();
const SMALL = [0.25, 0.25, 0.25];
const SMALL_QUAD = QUAD.positions.map((position) => position.map((value) => value / 4));
const turn = (degrees) => [0, 0, Math.sin(degrees * Math.PI / 360), Math.cos(degrees * Math.PI / 360)];
const along = (...xs) => xs.map((x) => [x, 0, 0]);
const shift = (x, y) => [1, 0, 0, 0, 0, 1, 0, 0, 0, 0, 1, 0, x, y, 0, 1];
const around = (x, y) => [x - 0.25, y - 0.25, x + 0.25, y + 0.25];

test("step, linear and cubic keyframes give the values of the specification", async (file, { load, draw }) => {
  const target = { node: file.quad(unlit(), { scale: SMALL }), path: "translation" };
  file.animate(target, [1, 3], along(-0.5, 0.5), "STEP");
  file.animate(target, [1, 3], along(-0.5, 0.5), "LINEAR");
  file.animate(target, [1, 3], along(9, -0.5, 2, -1, 0.5, 9), "CUBICSPLINE");
  const model = await load(file);
  const hermite = (t) =>
    -0.5 * (2 * t ** 3 - 3 * t ** 2 + 1) + 2 * 2 * (t ** 3 - 2 * t ** 2 + t) + 0.5 * (3 * t ** 2 - 2 * t ** 3) -
    2 * (t ** 3 - t ** 2);
  for (const [clip, between] of [-0.5, -0.25, hermite(0.25)].entries()) {
    const places = [0, 1.5, 3, 4].map((time) => model.pose(clip, time, { loop: false }).children[0].position[0]);
    assertNear(places, [-0.5, between, 0.5, 0.5], 1e-6);
  }
  assertNear(extent(await draw(model.pose(1, 3 + 2.5))), around(0.25, 0), 0);
  assertNear(extent(await draw(model.pose(null))), around(0, 0), 0);
});

test("a rotation takes the short way at an even speed, and a cubic one is normalised", async (file, { load }) => {
  const target = { node: file.quad(), path: "rotation" };
  const stored = [turn(0), turn(120).map((value) => -value)].map((row) => row.map((value) => 32767 * value));
  file.animate(target, [0, 1], file.accessor(stored, Int16Array, { normalized: true }));
  const flat = [0, 0, 0, 0];
  file.animate(target, [0, 1], [flat, turn(0), flat, flat, turn(120), flat], "CUBICSPLINE");
  const model = await load(file);
  for (const [clip, time, angle] of [[0, 0.25, Math.PI / 6], [1, 0.5, Math.PI / 3]]) {
    assertNear(model.pose(clip, time).children[0].worldMatrix, [Math.cos(angle), Math.sin(angle), 0], 1e-3);
  }
});

test("morph weights come from the mesh, the node or an animation", async (file, { load, draw }) => {
  const targets = [[1, 0, 0], [0, 1, 0]].map((offset) => file.attributes({ POSITION: corners(offset) }));
  const node = file.quad(unlit(), {
    attributes: { POSITION: SMALL_QUAD },
    primitive: { targets },
    mesh: { weights: [0.5, 0] },
  });
  assertNear(extent(await draw(file)), around(0.5, 0), 0);
  file.json.nodes[node].weights = [-0.25, 0.5];
  file.animate({ node, path: "weights" }, [0, 1], [0, 0, 1, -1]);
  file.animate(`/nodes/${node}/weights/1`, [0, 1], [0, -1]);
  const model = await load(file);
  assertNear(extent(await draw(model)), around(-0.25, 0.5), 0);
  assertNear(extent(await draw(model.pose(0, 0.25))), around(0.25, -0.25), 0);
  assertNear(extent(await draw(model.pose(1, 0.5))), around(-0.25, -0.5), 0);
});

test("a target morphs normals, colours and texture coordinates", async (file, { draw }) => {
  const offsets = { NORMAL: [1.2, 0, -0.4], COLOR_0: [-1, -1, -1], TEXCOORD_0: [1, 0] };
  const target = file.attributes(Object.fromEntries(Object.entries(offsets).map(([name, by]) => [name, corners(by)])));
  file.quad(unlit(undefined, { baseColorTexture: await file.map(FLAG) }), {
    attributes: { COLOR_0: corners([1, 1, 1, 1]) },
    primitive: { targets: [target] },
    weights: [0.5],
  });
  const frame = await draw(file, { passes: ["light", "normal"] });
  assertNear([...valueAt(frame, -0.5, 0.5), ...valueAt(frame, 0, 0, "normal")], [0, 0.5, 0, 1, 0.6, 0, 0.8], 2e-3);
});

/** The small square, with every vertex bound alike to joints at these places. */
function skinned(file, places, weights, inverseBindMatrices) {
  const joints = places.map(([x, y]) => file.add("nodes", { translation: [x, y, 0] }));
  const attributes = { POSITION: SMALL_QUAD };
  for (let set = 0; 4 * set < weights.length; set++) {
    const slots = [0, 1, 2, 3].map((i) => 4 * set + i);
    attributes[`JOINTS_${set}`] = file.accessor(corners(slots.map((i) => i in joints ? i : 0)), Uint8Array);
    attributes[`WEIGHTS_${set}`] = corners(slots.map((i) => weights[i] ?? 0));
  }
  const skin = file.add("skins", { joints, ...file.attributes({ inverseBindMatrices }) });
  return file.quad(unlit(), { attributes, skin });
}

test("a skin follows its joints from where they were bound, and not its own node", async (file, { load, draw }) => {
  const node = skinned(file, [[1, 0], [0, 1]], [0.5, 0.5], [shift(-0.5, 0), shift(0, 0)]);
  file.json.nodes[node].translation = [7, 7, 7];
  file.animate({ node: 1, path: "translation" }, [0, 1], [[0, 1, 0], [0, -1, 0]]);
  const model = await load(file);
  assertNear(extent(await draw(model)), around(0.25, 0.5), 0);
  assertNear(extent(await draw(model.pose(0, 1))), around(0.25, -0.5), 0);
  const camera = Camera.framing(model, { azimuth: 0, elevation: 0, margin: 0.125 });
  assertNear(extent(await draw(model, { camera })), [-0.75, -0.75, 0.75, 0.75], 0);
});

test("skin weights that do not sum to one are scaled to", async (file, { draw }) => {
  skinned(file, [[1, 0], [0, 1]], [0.1, 0.3]);
  assertNear(extent(await draw(file)), around(0.25, 0.75), 0);
});

test("a vertex follows more than four joints", async (file, { draw }) => {
  skinned(file, [...corners([0, 0]), [2, 0], [0, -2]], [...corners(0.125), 0.25, 0.25]);
  assertNear(extent(await draw(file)), around(0.5, -0.5), 0);
});

test("a joint turns normals", async (file, { draw }) => {
  skinned(file, [[0, 0]], [1]);
  file.json.nodes[0].rotation = [0, Math.sin(0.25), 0, Math.cos(0.25)];
  assertNear(
    valueAt(await draw(file, { passes: ["normal"] }), 0, 0, "normal"),
    [Math.sin(0.5), 0, Math.cos(0.5)],
    2e-3,
  );
});

test("pointers animate a material, a texture transform and visibility", async (file, { load, draw }) => {
  file.quad(unlit(undefined, { baseColorTexture: await file.map(FLAG) }));
  const pbr = "/materials/0/pbrMetallicRoughness";
  const transform = `${pbr}/baseColorTexture/extensions/KHR_texture_transform`;
  file.animate(`${pbr}/baseColorFactor`, [0, 1], [[0, 0, 0, 1], [1, 1, 1, 1]]);
  file.animate(`${transform}/offset`, [0, 1], [[0, 0], [1, 0]]);
  file.animate(`${transform}/rotation`, [0, 1], [0, Math.PI]);
  file.animate(
    "/nodes/0/extensions/KHR_node_visibility/visible",
    [0, 0.25, 1],
    file.accessor([1, 0, 1], Uint8Array),
    "STEP",
  );
  const model = await load(file);
  for (const [clip, color] of [[0.5, 0, 0, 1], [0, 1, 0, 1], [0, 0, 1, 1], [0, 0, 0, 0]].entries()) {
    assertNear(valueAt(await draw(model.pose(clip, 0.5)), -0.5, 0.5), color, 2e-3, `clip ${clip}`);
  }
});

test("pointers animate roughness and lights", async (file, { load, draw }) => {
  file.quad({ pbrMetallicRoughness: { roughnessFactor: 0.25 } });
  file.light({ type: "directional", intensity: Math.PI });
  file.animate("/materials/0/pbrMetallicRoughness/roughnessFactor", [0, 1], [0, 0.1, 0.8, 0, 0.3, 0], "CUBICSPLINE");
  file.animate("/extensions/KHR_lights_punctual/lights/0/intensity", [0, 1], [0, Math.PI]);
  file.animate("/extensions/KHR_lights_punctual/lights/0/color", [0, 1], [[0, 0, 0], [0.5, 1, 2]]);
  const model = await load(file);
  const peak = (roughness) => 0.25 / roughness ** 4;
  for (const [clip, red] of [peak(0.3), peak(0.25) / 2, peak(0.25) / 4].entries()) {
    assertNear(valueAt(await draw(model.pose(clip, 0.5))), red, 0.03 * red, `clip ${clip}`);
  }
});

test("pointers animate cameras", async (file, { load, draw }) => {
  file.quad();
  file.add("cameras", { type: "perspective", perspective: { yfov: 0.1, znear: 0.1 } });
  file.add("cameras", { type: "orthographic", orthographic: { xmag: 1, ymag: 1, znear: 0, zfar: 9 } });
  for (const camera of [0, 1]) file.add("nodes", { camera, translation: [0, 0, 2] });
  file.animate("/cameras/0/perspective/yfov", [0, 1], [Math.PI / 4, 3 * Math.PI / 4]);
  file.animate("/cameras/1/orthographic/ymag", [0, 1], [1, 3]);
  const model = await load(file);
  for (const index of [0, 1]) {
    const frame = await draw(model.pose(index, 0.5), { camera: model.camera(index) });
    assertNear(extent(frame), [-0.5, -0.5, 0.5, 0.5], 0);
  }
});

test("a camera's near plane may pass where its far plane was", async (file, { load }) => {
  file.add("cameras", { type: "perspective", perspective: { yfov: 1, znear: 1, zfar: 2 } });
  file.quad(unlit(), { camera: 0 });
  file.animate("/cameras/0/perspective/znear", [0, 1], [1, 5]);
  file.animate("/cameras/0/perspective/zfar", [0, 1], [2, 9]);
  const [near, far] = file.json.animations;
  file.json.animations = [{
    samplers: [...near.samplers, ...far.samplers],
    channels: [near.channels[0], { ...far.channels[0], sampler: 1 }],
  }];
  const model = await load(file);
  const planes = ({ cameras: [{ lens }] }) => [lens.near, lens.far];
  assert.deepEqual([planes(model.pose(0, 1)), planes(model.pose(null))], [[5, 9], [1, 2]]);
});

test("a morphed colour stays within 0 and 1", async (file, { draw }) => {
  file.quad(unlit([0.5, 0.5, 0.5, 1]), {
    attributes: { COLOR_0: corners([1, 0.5, 0.5, 1]) },
    primitive: { targets: [file.attributes({ COLOR_0: corners([1, -1, 0.25]) })] },
    weights: [1],
  });
  assertNear(valueAt(await draw(file)), [0.5, 0, 0.375, 1], 1e-3);
});

test("a pointer to something that cannot be animated is a warning", async (file, { load, warnings }) => {
  file.quad();
  file.animate("/materials/0/extras/glow", [0, 1], [0, 1]);
  await load(file);
  assert.match(warnings.join(), /"\/materials\/0\/extras\/glow" is ignored/);
});

test("generated tangents turn with a morph target", async (file, { load, draw }) => {
  const offsets = (from, turn) => from.map((old) => turn(old).map((value, i) => value - old[i]));
  const targets = [
    { POSITION: offsets(QUAD.positions, ([x, y, z]) => [-y, x, z]) },
    { TEXCOORD_0: offsets(QUAD.uvs, ([u, v]) => [1 - v, u]) },
    { COLOR_0: corners([0, 0, 0]) },
  ].map((target) => file.attributes(target));
  file.quad({ normalTexture: await file.map([[[204, 128, 230]]]) }, { name: "square", primitive: { targets } });
  const model = await load(file);
  for (
    const [weights, normal] of [[[0, 0, 1], [0.6, 0, 0.8]], [[1, 0, 0], [0, 0.6, 0.8]], [[0, 1, 0], [0, 0.6, 0.8]]]
  ) {
    model.find("square").morphWeights = weights;
    assertNear(valueAt(await draw(model, { passes: ["normal"] }), 0, 0, "normal"), normal, 0.01, `${weights}`);
  }
});

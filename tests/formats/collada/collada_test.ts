import { Buffer } from "node:buffer";
import { parseCollada } from "../../../plugins/formats/collada/parse.ts";
import {
  animation,
  collada,
  dressed,
  geometry,
  input,
  material,
  RIG,
  RIGGED,
  SHAPE,
  shift,
  source,
  SQUARE,
  TEXTURED,
} from "../../support/collada.ts";
import { areasOf, assertSurvivesDamage, cornersOf, drawFile, parseWith, png } from "../../support/meshes.ts";
import { assert, assertFails, assertNear, pixel, renderTest, tempFolder, test } from "../../support/mod.ts";
import { assertCorners, posedCorners, triangleAt } from "../../support/posing.ts";
import { zip } from "../../support/zip.ts";

const parse = (data, options) => parseWith(parseCollada, data, options);
const placed = (steps, libraries = "", asset = "") =>
  collada(`<node id="part">${steps}${SHAPE}</node>`, geometry() + libraries, asset);
const painted = async (shading, asset) =>
  (await parse(collada(`<node>${dressed()}</node>`, geometry() + material(shading), asset))).materials[0];

test("Collada gives one model however it is saved", async () => {
  const text = placed("<translate>0.5 2 3</translate>").replace('id="part"', 'name="Tür & Tor"');
  for (
    const file of [
      `\ufeff\r\n${text}`,
      Buffer.from(`\ufeff${text}`, "utf16le"),
      Buffer.from(text, "latin1"),
      text.replace("0.5 2 3", "\n5,0e-1\t2,000 3 "),
      text.replace(/<(\/?)(?=[a-zC])/g, "<$1c:"),
    ]
  ) {
    const asset = await parse(file);
    assertCorners(asset, triangleAt(0.5, 2, 3));
    assert.equal(asset.nodes[1].name, "Tür & Tor");
  }
});

test("Collada arrives upright and in metres", async () => {
  const turned = (axis) =>
    parse(placed("<translate>0 0 4</translate>", "", `<unit meter="0.5"/><up_axis>${axis}</up_axis>`));
  assertCorners(await turned("Z_UP"), [[0, 2, 0], [0.5, 2, 0], [0, 2, -0.5]]);
  assertCorners(await turned("X_UP"), [[0, 0, 2], [0, 0.5, 2], [-0.5, 0, 2]]);
});

test("Collada's transforms multiply in order, and may mirror and shear", async () => {
  for (
    const [steps, corners] of [
      ["<translate>5 0 0</translate><rotate>0 0 1 90</rotate><scale>2 -3 1</scale>", [[5, 0, 0], [5, 2, 0], [8, 0, 0]]],
      ["<matrix>1 2 0 7 0 1 0 0 3 0 1 0 0 0 0 1</matrix>", [[7, 0, 0], [8, 0, 3], [9, 1, 0]]],
      ["<skew>45 0 1 0 1 0 0</skew><rotate>0 0 0 0</rotate>", [[0, 0, 0], [1, 0, 0], [1, 1, 0]]],
      ["<lookat>2 0 0 0 0 0 0 1 0</lookat>", [[2, 0, 0], [2, 0, -1], [2, 1, 0]]],
    ]
  ) assertCorners(await parse(placed(steps)), corners);
});

test("Collada's instances share a mesh, and each scene can be chosen", async () => {
  const copies = [1, 2].map((z) => `<node><translate>0 0 ${z}</translate><instance_node url="#a%20b"/></node>`).join(
    "",
  );
  const other =
    `<library_visual_scenes><visual_scene name="other"><node>${SHAPE}</node></visual_scene></library_visual_scenes>`;
  const file = collada(copies, `${geometry()}${other}<library_nodes><node id="a b">${SHAPE}</node></library_nodes>`);
  const asset = await parse(file);
  assertCorners(asset, [...triangleAt(0, 0, 1), ...triangleAt(0, 0, 2)]);
  assert.equal(asset.meshes.length, 1);
  assertCorners(await parse(file, { options: { scene: "other" } }), triangleAt(0, 0, 0));
  await assertFails(() => parse(file, { options: { scene: "othre" } }), "NOT_FOUND", /"other"/);
});

test("each of Collada's primitives covers its area, facing forward", async () => {
  const positions = [[0, 0], [3, 0], [3, 3], [0, 3], [1, 1], [2, 1], [2, 2], [1, 2]].flatMap((xy) => [...xy, 0]);
  const meshOf = async (body) =>
    (await parse(collada(`<node>${SHAPE}</node>`, geometry("shape", positions, body)))).meshes[0];
  for (
    const [body, area] of [
      ["<polylist>@<vcount>3 4</vcount><p>0 1 2 4 5 6 7</p></polylist>", 5.5],
      ["<polygons>@<p>0 1 2 3</p></polygons>", 9],
      ["<polygons>@<ph><p>0 1 2 3</p><h>7 6 5 4</h></ph></polygons>", 8],
      ["<tristrips>@<p>0 1 3 2</p></tristrips>", 9],
      ["<trifans>@<p>0 1 2 3</p></trifans>", 9],
    ]
  ) {
    const areas = areasOf(await meshOf(body)).map(([, , z]) => z);
    assert.deepEqual([areas.every((part) => part > 0), areas.reduce((a, b) => a + b)], [true, area], body);
  }
  assert.deepEqual(cornersOf(await meshOf("<linestrips>@<p>0 1 2</p></linestrips>")), [
    [0, 0, 0],
    [3, 0, 0],
    [3, 0, 0],
    [3, 3, 0],
  ]);
});

test("each of Collada's inputs has its own index, and a material picks its set of coordinates", async () => {
  const body = `${source("a", [0, 0, 9, 1, 1, 9], 3)}${source("b", [0.5, 0.25], 2)}<triangles material="skin">@
    ${input("TEXCOORD", "b", 2, 5)}${input("TEXCOORD", "a", 1, 1)}<p>0 1 0 1 0 0 2 1 0</p></triangles>`;
  const node = `<node>${dressed('<bind_vertex_input semantic="UV" input_set="5"/>')}</node>`;
  const file = collada(node, geometry("shape", undefined, body) + material(TEXTURED));
  const { meshes: [mesh], materials: [{ values, textures }] } = await parse(file, { files: { "skin.png": "" } });
  assert.deepEqual([cornersOf(mesh, "uvs"), cornersOf(mesh, "uvs1")[0]], [[[1, 1], [0, 0], [1, 1]], [0.5, 0.25]]);
  assert.deepEqual([values._MainTex_UV, textures._MainTex.sampling.wrapV], [1, "clamp"]);
  await assertFails(() => parse(file), "NOT_FOUND", /texture "skin.png"/);
});

test("Collada's colours and transparency are read as each exporter means them", async () => {
  const diffuse = "<diffuse><color>0.5 0 1 1</color></diffuse>";
  const { name, values } = await painted(`<phong>${diffuse}<shininess><float>30</float></shininess></phong>`);
  assert.deepEqual([name, values._Color, values._Smoothness], ["Paint", [0.5, 0, 1, 1], 0.5]);
  const sketchUp = "<contributor><authoring_tool>SketchUp 21.0</authoring_tool></contributor>";
  assertNear((await painted(`<lambert>${diffuse}</lambert>`, sketchUp)).values._Color, [0.214, 0, 1, 1], 1e-3);
  assert.equal((await painted("<constant><emission><color>1 0 0 1</color></emission></constant>")).shader, "Unlit");
  for (
    const [mode, color, factor, alpha] of [
      ['opaque="A_ONE"', "1 1 1 0.5", 0.5, 0.25],
      ['opaque="RGB_ZERO"', "0.25 0.25 0.25 1", 1, 0.75],
      ['opaque="RGB_ZERO"', "1 1 1 1", 0, 1],
      ["", "0 0 0 1", 1, 1],
      ["", "1 1 1 1", 0, 1],
    ]
  ) {
    const clear =
      `<transparent ${mode}><color>${color}</color></transparent><transparency><float>${factor}</float></transparency>`;
    assertNear([(await painted(`<blinn>${clear}</blinn>`)).values._Color[3]], [alpha], 1e-5, clear);
  }
});

test("Collada's channels animate one number, a vector or a matrix", async () => {
  const steps = `<translate sid="move">0 0 0</translate><matrix sid="all">${shift(0, 0, 0).join(" ")}</matrix>
    <rotate sid="spin">0 0 1 0</rotate>`;
  const turned = [0, -1, 0, 0, 1, 0, 0, 0, 0, 0, 1, 0, 0, 0, 0, 1];
  for (
    const [channel, second] of [
      [["part/move.Y", [0, 4], [0, 8]], [1, 2, 0]],
      [["part/move", [1, 5], [0, 0, 4, 0, 0, 0]], [1, 0, 3]],
      [["part/move(0)", [0, 2], [3, 8], "STEP"], [4, 0, 0]],
      [["part/move.X", [0, 4], [0, 1], "BEZIER", [[0, 0, 8 / 3, 1], [4 / 3, 0, 4, 1]]], [1.15625, 0, 0]],
      [["part/spin.ANGLE", [0, 4], [0, 720]], [-1, 0, 0]],
      [["part/all", [0, 3], [...shift(0, 0, 0), ...turned]], [Math.sqrt(0.75), 0.5, 0]],
      [["part/all(3)(1)", [0, 2], [0, 4]], [1, 2, 0]],
    ]
  ) assertNear(posedCorners(await parse(placed(steps, animation("a", ...channel))), 1)[1], second, 2e-3, channel[0]);
});

test("Collada's clips each take their own span, and what is left out is named", async () => {
  const clip = (name, start, end) =>
    `<animation_clip name="${name}" start="${start}" end="${end}"><instance_animation url="#a"/></animation_clip>`;
  const move = '<translate sid="move">0 0 0</translate>';
  const slide = animation("a", "part/move.X", [0, 8], [0, 8]);
  const asset = await parse(
    placed(move, `${slide}<library_animation_clips>${clip("in", 0, 2)}${clip("out", 5, 8)}</library_animation_clips>`),
  );
  assert.deepEqual(asset.clips.map(({ name, tracks }) => [name, tracks[0].times.at(-1)]), [["in", 2], ["out", 3]]);
  assertCorners(asset, triangleAt(6, 0, 0), 1, 1);
  const { warnings } = await parse(
    placed('<instance_node url="other.dae#a"/>', animation("a", "lamp/color", [0, 1], [0, 1])),
  );
  assert.match(warnings.join(), /"other.dae#a" is not in the file.*animation of anything but/);
});

test("a Collada skin wraps a morph, and finds its joints below its own skeleton", async () => {
  const asset = await parse(collada(RIGGED, RIG + animation("wave", "elbow/move.Z", [0, 1], [0, 8])));
  assertCorners(asset, [[0, 1, 0.5], [1, 1, 4], [0, 2, 1]]);
  assertCorners(asset, [[0, 1, 2], [1, 1, 8], [0, 2, 2]], 1);
});

test("a Collada camera is found from its width and shape", async () => {
  const optics = "<perspective><xfov>90</xfov><aspect_ratio>2</aspect_ratio></perspective>";
  const camera =
    `<library_cameras><camera id="shot"><optics><technique_common>${optics}</technique_common></optics></camera></library_cameras>`;
  const { lens } = (await parse(placed('<instance_camera url="#shot"/>', camera))).nodes[1].camera;
  assertNear([lens.fov, lens.aspect], [53.13, 2], 0.01);
});

test("bad Collada is refused in plain words, and expands no entity", async () => {
  for (
    const [file, message] of [
      ["solid cube", /not XML/],
      ["<html></html>", /top element is "html"/],
      [placed("").slice(0, -20), /cut short/],
      [placed('<instance_node url="#part"/>'), /"part" holds itself/],
      [placed("").replace("0 1 2</p>", "0 1 7</p>"), /uses vertex 7, but has 3/],
      [collada(RIGGED, RIG.replace('morph source="#shape"', 'morph source="#rig"')), /leads to no geometry/],
    ]
  ) await assertFails(() => parse(file), "INVALID_INPUT", message);
  const doubling = Array.from(
    { length: 40 },
    (_, i) => `<node id="n${i}">${`<instance_node url="#n${i + 1}"/>`.repeat(2)}</node>`,
  );
  await assertFails(() => parse(collada(doubling.join("")), { limits: { nodes: 1000 } }), "LIMIT_EXCEEDED", /nodes/);
  const entity = placed("").replace("<COLLADA", '<!DOCTYPE c [<!ENTITY e "grown">]><COLLADA').replace(
    '"part"',
    '"&e;"',
  );
  assert.equal((await parse(entity)).nodes[1].name, "&e;");
  await assertSurvivesDamage(collada(RIGGED, RIG), parse);
});

renderTest("a .zae shows the model that its manifest names, with textures from the archive alone", async (renderer) => {
  using folder = tempFolder();
  const picture = await png([...Array(4).fill([[255, 0, 0]]), ...Array(4).fill([[0, 0, 255]])]);
  const model = (path) => collada(`<node>${dressed()}</node>`, SQUARE + material(TEXTURED, path));
  async function top(name, bytes) {
    Deno.writeFileSync(folder.path(name), Buffer.from(bytes));
    const frame = await drawFile(renderer, folder.path(name));
    return pixel(frame, frame.width >> 1, frame.height >> 2).slice(0, 3);
  }
  const files = { "first.dae": placed(""), "my models/b.dae": model("../art/skin%201.png"), "art/skin 1.png": picture };
  const archive = zip({ ...files, "manifest.xml": "<dae_root>./my%20models/b.dae#scene</dae_root>" });
  for (const name of ["a.zae", "zipped.dae"]) assertNear(await top(name, archive), [255, 0, 0], 3);
  assertNear(await top("held.dae", model(`<hex>${picture.toString("hex")}</hex>`)), [255, 0, 0], 3);
  Deno.writeFileSync(folder.path("skin.png"), picture);
  await assertFails(() => top("b.zae", zip({ "b.dae": model("skin.png") })), "NOT_FOUND", /skin.png/);
  await assertFails(() => top("c.zae", zip({ "skin.png": picture })), "INVALID_INPUT", /no .dae file/);
});

test("a flat emission beside a Collada texture brightens that texture", async () => {
  const glowing = (level) => TEXTURED.replace("<diffuse>", `<emission><color>${level} 0 0 1</color></emission>$&`);
  const files = { "skin.png": await png([[[255, 0, 0]]]) };
  const read = async (level) =>
    (await parse(collada(`<node>${dressed()}</node>`, SQUARE + material(glowing(level))), { files })).materials[0];
  const { textures, values } = await read(0.25);
  assert.deepEqual(textures._EmissionMap, textures._MainTex);
  assert.deepEqual(values._EmissionColor, [0.25, 0, 0]);
  assert.equal((await read(0)).textures._EmissionMap, undefined);
});

test("a skin from Blender is bound where its armature stands", async () => {
  const skinned = `<node><translate>0 1 0</translate><instance_controller url="#rig"/></node>`;
  const joints =
    '<node sid="hip"><translate>-5 0 0</translate><node sid="arm"><translate>1 0 0</translate></node></node>';
  const scene = `<node><translate>5 0 0</translate>${joints}${skinned}</node>`;
  for (const [tool, x] of [["Blender 3.4.1", 5], ["Maya", 0]]) {
    const asset = await parse(
      collada(scene, RIG, `<contributor><authoring_tool>${tool}</authoring_tool></contributor>`),
    );
    assertNear(posedCorners(asset).slice(1).flat(), [x + 1, 1, 0, x, 2, 0], 1e-6);
  }
});

test("Y up gets a warning within a Gazebo model, which ignores it", async () => {
  const warningsOf = async (axis, files) =>
    (await parse(placed("", "", `<up_axis>${axis}</up_axis>`), { files, options: { guessUp: true } })).warnings;
  const gazebo = { "../model.config": "<model/>" };
  assert.match((await warningsOf("Y_UP", gazebo)).join(), /Gazebo ignores.*`up: "z"`/);
  assert.deepEqual([await warningsOf("Z_UP", gazebo), await warningsOf("Y_UP")], [[], []]);
});

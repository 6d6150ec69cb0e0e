import { Buffer } from "node:buffer";
import { parse3mf } from "../../plugins/formats/3mf/parse.ts";
import { mesh, model, threeMf, wall } from "../support/3mf.ts";
import { areasOf, assertSurvivesDamage, cornersOf, drawFile, drawnParts, parseWith, png } from "../support/meshes.ts";
import { assert, assertFails, assertNear, pixel, renderTest, tempFolder, test } from "../support/mod.ts";
import { zip } from "../support/zip.ts";

const parse = (bytes, options) => parseWith(parse3mf, bytes, options);
const drawn = async (bytes, options) => drawnParts(await parse(bytes, options));
const CORNERS = [[1, 0, 0], [0, 2, 0], [0, 0, 3]];
const triangle = (more) => mesh(CORNERS, [[0, 1, 2, more]]);
const object = (id, body, more = "") => `<object id="${id}" ${more}>${body}</object>`;
const components = (...list) => `<components>${list.map((each) => `<component ${each}/>`).join("")}</components>`;
const colorsOf = (parts) => parts.map(({ material }) => material.values._Color.slice(0, 3).join(""));

test("3MF arrives upright and in metres, however it is saved", async () => {
  for (const [unit, metres] of Object.entries({ micron: 1e-6, millimeter: 1e-3, inch: 0.0254, foot: 0.3048 })) {
    const [{ corners }] = await drawn(threeMf(model(object(1, triangle()), undefined, unit)));
    assertNear(corners.flat().map((value) => value / metres), [1, 0, 0, 0, 0, -2, 0, 3, 0], 1e-6);
  }
  const text = model(object(1, triangle()));
  const [{ corners }] = await drawn(threeMf(text));
  for (
    const bytes of [
      threeMf(`\ufeff\n${text.replaceAll("\n", "\r\n").replace('x="1"', "x='1,0'")}`),
      threeMf(Buffer.from(`\ufeff${text}`, "utf16le")),
      threeMf(text.replace(/<(\/?)(?=\w)/g, "<$1core:")),
      zip({ "3d/3DModel.model": text }),
    ]
  ) assert.deepEqual((await drawn(bytes))[0].corners, corners);
});

test("components and build items compose their transforms, with shear and mirroring, and share meshes", async () => {
  const inner = [1, 0, 0, 0.5, 2, 0, 0.25, -1, 1, 5, 6, 7];
  const outer = [0, 1, 0, 1, 0, 0, 0, 0, 2, 10, 0, 0];
  const apply = (m, at) => [0, 1, 2].map((i) => at[0] * m[i] + at[1] * m[3 + i] + at[2] * m[6 + i] + m[9 + i]);
  const pair = components(`objectid="1" transform="${inner.join(" ")}"`, 'objectid="1"');
  const resources = object(1, triangle(), 'name="fin &amp; tip"') + object(2, pair, 'name="pair"') + object(3, wall());
  const asset = await parse(threeMf(model(resources, `<item objectid="2" transform="${outer.join(" ")}"/>`)));
  const parts = drawnParts(asset);
  assert.deepEqual([asset.meshes.length, parts.length, parts[0].path], [1, 2, "build/pair/fin & tip"]);
  const expected = [...CORNERS.map((at) => apply(inner, at)), ...CORNERS].map((at) => apply(outer, at));
  assertNear(parts.flatMap(({ corners }) => corners.flat()), expected.flatMap(([x, y, z]) => [x, z, -y]), 1e-6);
});

test("each part of a production file has its own ids and materials", async () => {
  const part = (color) =>
    model(
      `<basematerials id="5"><base name="paint" displaycolor="${color}"/></basematerials>` +
        object(1, triangle(), 'pid="5" pindex="0"'),
      "",
    );
  const root = model(
    object(1, components('objectid="1" p:path="/3D/Objects/a%20b.model"')),
    '<item objectid="1"/><item objectid="1" q:path="/3D/c.model"/>',
  );
  const parts = await drawn(
    threeMf(root, { "3D/Objects/a b.model": part("#FF0000"), "3D/c.model": part("#00ff0080") }),
  );
  assert.deepEqual(colorsOf(parts), ["100", "010"]);
  assert.deepEqual(parts.map(({ material }) => material.mode), ["Opaque", "Transparent"]);
  await assertFails(parse(threeMf(root)), "INVALID_INPUT", /a%20b.model" is missing/);
});

const GROUPS = `
  <m:pbmetallicdisplayproperties id="9"><m:pbmetallic metallicness="1" roughness="0.25"/></m:pbmetallicdisplayproperties>
  <basematerials id="2"><base name="red" displaycolor="#FF0000"/><base name="blue" displaycolor="#0000FF00"/></basematerials>
  <m:colorgroup id="3"><m:color color="#FF0000"/><m:color color="#00FF00"/><m:color color="#0000BC"/></m:colorgroup>
  <m:compositematerials id="4" matid="2" matindices="0 1" displaypropertiesid="9"><m:composite values="0.1 0.3"/></m:compositematerials>`;
const COLORED = model(
  GROUPS +
    object(
      1,
      mesh(CORNERS, ["", 'p1="1"', 'pid="3" p1="0" p2="1" p3="2"', 'pid="4" p1="0"'].map((more) => [0, 1, 2, more])),
      'pid="2" pindex="0"',
    ),
);

test("triangles take base materials, colours at their corners, composites and finishes", async () => {
  const [red, blue, graded, mixed] = await drawn(threeMf(COLORED));
  assert.deepEqual([red, blue].map(({ material: { name, values } }) => [name, values._Color]), [["red", [1, 0, 0, 1]], [
    "blue",
    [0, 0, 1, 1],
  ]]);
  assertNear(cornersOf(graded.mesh, "colors").flat(), [1, 0, 0, 1, 0, 1, 0, 1, 0, 0, 0.503, 1], 1e-3);
  const { _Color, _Metallic, _Smoothness } = mixed.material.values;
  assertNear([..._Color.slice(0, 3), _Metallic, _Smoothness], [0.25, 0, 0.75, 1, 0.75], 1e-6);
});

renderTest("textures lie upright, and layers blend by their own coordinates", async (renderer) => {
  using folder = tempFolder();
  const files = {
    "3D/flag.png": await png([[[255, 0, 0]], [[0, 255, 0]]]),
    "3D/white.png": await png([[[255, 255, 255, 128]]]),
  };
  const group = (id, texture, scale) =>
    `<m:texture2dgroup id="${id}" texid="${texture}">${
      [[0, 0], [scale, 0], [scale, 1], [0, 1]].map(([u, v]) => `<m:tex2coord u="${u}" v="${v}"/>`).join("")
    }</m:texture2dgroup>`;
  const layers = (id, pids, methods = "") =>
    `<m:multiproperties id="${id}" pids="${pids}" blendmethods="${methods}">${
      [0, 1, 2, 3].map((i) => `<m:multi pindices="${pids.replace(/\d+/g, (pid) => pid < 20 ? 1 : i)}"/>`).join("")
    }</m:multiproperties>`;
  const resources = GROUPS + '<m:texture2d id="10" path="/3D/flag.png" filter="nearest"/>' +
    '<m:texture2d id="11" path="/3D/white.png" tilestyleu="none"/>' + group(20, 10, 1) + group(21, 11, 2) +
    layers(30, "20 21") + layers(31, "2 21") + layers(32, "3 20", "multiply");
  const file = (id) =>
    model(resources + object(1, wall(`pid="${id}" p1="0" p2="1" p3="2"`, `pid="${id}" p1="0" p2="2" p3="3"`)));
  // Top left, top right and bottom right. A plastic's reflection lifts black to about 55.
  const red = [255, 55, 55];
  const green = [55, 255, 55];
  const blue = [55, 55, 255];
  const black = [55, 55, 55];
  const expected = {
    20: [red, red, green],
    30: [[255, 190, 190], red, green],
    31: [[190, 190, 255], blue, blue],
    32: [black, black, green],
  };
  for (const [id, colors] of Object.entries(expected)) {
    const frame = await drawFile(renderer, folder.write(`${id}.3mf`, threeMf(file(id), files)));
    assertNear(
      [[16, 16], [48, 16], [48, 48]].flatMap(([x, y]) => pixel(frame, x, y).slice(0, 3)),
      colors.flat(),
      8,
      id,
    );
  }
  await assertFails(parse(threeMf(file(20))), "NOT_FOUND", /texture "\/3D\/flag.png"/);
  assert.match((await parse(threeMf(file(20)), { options: { missingTextures: "skip" } })).warnings[0], /flag.png/);
});

const setting = (key, value) => `<metadata key="${key}" value="${value}"/>`;
const FILAMENTS = {
  "Metadata/project_settings.config": JSON.stringify({
    default_filament_colour: [""],
    filament_colour: ["#FF0000", "#00FF00", "#0000FF", "#FFFFFF"],
  }),
};

test("a Bambu Studio project shows its parts in their filaments, by plate, without its modifiers", async () => {
  const part = (id, subtype, name, filament) =>
    `<part id="${id}" subtype="${subtype}">${setting("name", name)}${setting("extruder", filament)}</part>`;
  const plate = (instance) =>
    `<plate><model_instance>${setting("object_id", 7)}${setting("instance_id", instance)}</model_instance></plate>`;
  const parts = [[1, "normal_part", "hull", 0], [1, "normal_part", "mast", 3], [2, "modifier_part", "dense", 1], [
    2,
    "negative_part",
    "hole",
    1,
  ]];
  const bytes = threeMf(
    model(
      object(7, components(...parts.map(([id]) => `p:path="/3D/o.model" objectid="${id}"`))),
      '<item objectid="7"/><item objectid="7" transform="1 0 0 0 1 0 0 0 1 300 0 0"/>',
    ),
    {
      ...FILAMENTS,
      "3D/o.model": model(object(1, triangle()) + object(2, wall()), ""),
      "Metadata/model_settings.config": `<config><object id="7">${setting("name", "boat")}${setting("extruder", 2)}${
        parts.map((each) => part(...each)).join("")
      }</object>${plate(0)}${plate(1)}</config>`,
    },
  );
  const asset = await parse(bytes);
  assert.deepEqual(colorsOf(drawnParts(asset)), ["010", "001", "010", "001"]);
  assert.match(asset.warnings.join(), /negative parts.*2 plates/);
  const second = await drawn(bytes, { options: { scene: 1 } });
  assert.deepEqual(second.map(({ path, corners }) => [path, corners[0][0].toFixed()]), [["build/boat/hull", "301"], [
    "build/boat/mast",
    "301",
  ]]);
  await assertFails(parse(bytes, { options: { scene: 2 } }), "NOT_FOUND", /no plate/);
});

test("a PrusaSlicer project shows its volumes in their extruders' colours", async () => {
  const volume = (index, type, extruder) =>
    `<volume firstid="${index}" lastid="${index}">${setting("name", `v${index}`)}${setting("volume_type", type)}${
      setting("extruder", extruder)
    }</volume>`;
  const parts = await drawn(
    threeMf(
      model(object(1, mesh(CORNERS, [[0, 1, 2], [0, 1, 2], [0, 1, 2], [0, 1, 2, 'slic3rpe:mmu_segmentation="8"']]))),
      {
        "Metadata/Slic3r_PE.config": '; extruder_colour = "";#00FF00\r\n; filament_colour = #FF0000;#FF0000\r\n',
        "Metadata/Slic3r_PE_model.config": `<config><object id="1">${
          [[0, "ModelPart", 0], [1, "SupportBlocker", 0], [2, "ModelPart", 2], [3, "ModelPart", 1]].map((each) =>
            volume(...each)
          ).join("")
        }</object></config>`,
      },
    ),
  );
  assert.deepEqual([colorsOf(parts), parts.map(({ path }) => path.slice(-2))], [["100", "010", "010"], [
    "v0",
    "v2",
    "v3",
  ]]);
});

test("painting cuts a triangle into patches of filament", async () => {
  const painted = async (code) => {
    const shape = mesh([[0, 0, 0], [4, 0, 0], [0, 4, 0]], [[0, 1, 2, `paint_color="${code}"`]]);
    const parts = await drawn(threeMf(model(object(1, shape)), FILAMENTS));
    return parts.map(({ material, mesh }) =>
      `${material.name.at(-1)}: ${cornersOf(mesh).map(([x, y]) => `${x}${y}`)} ${areasOf(mesh).map((area) => area[2])}`
    );
  };
  assert.deepEqual(await painted("1C"), ["4: 00,40,04 8"]);
  assert.deepEqual(await painted("845"), ["1: 02,00,40 4", "2: 40,04,02 4"]);
  assert.deepEqual(await painted("0C802"), ["1: 40,04,02 4", "2: 20,40,02 2", "3: 00,20,02 2"]);
  assert.deepEqual(await painted("1C0C843"), ["1: 20,22,02 2", "2: 22,04,02 2", "3: 20,40,22 2", "4: 00,20,02 2"]);
  await assertFails(painted("43"), "INVALID_INPUT", /painting/);
});

test("a 3MF that is senseless or multiplies itself is refused, and what is not drawn is named", async () => {
  const doubling = Array.from(
    { length: 40 },
    (_, i) => object(i + 1, components(...Array(2).fill(`objectid="${i + 2}"`))),
  );
  for (
    const [resources, code, message] of [
      [object(1, components('objectid="1"')), "INVALID_INPUT", /component of itself/],
      [object(1, mesh(CORNERS, [[0, 1, 3]])), "INVALID_INPUT", /main.model", line \d: a triangle has vertex 3/],
      [object(1, triangle(), 'name="&unknown;"'), "INVALID_INPUT", /bad XML/],
      [object(1, "<v:levelset/>"), "UNSUPPORTED", /implicit surfaces/],
      [doubling.join("") + object(41, triangle()), "LIMIT_EXCEEDED", /nodes/],
    ]
  ) await assertFails(parse(threeMf(model(resources))), code, message);
  const lattice = object(1, triangle().replace("</mesh>", '<b:beamlattice clippingmode="inside"/></mesh>'));
  assert.deepEqual((await parse(threeMf(model(lattice)))).warnings, ["drawn without the clipping of beam lattices"]);
  const stray = await parse(threeMf(model(GROUPS + object(1, triangle('pid="2" p1="9"')))));
  assert.match(stray.warnings.join(), /properties that are missing/);
  await assertSurvivesDamage(COLORED, (text) => parse(threeMf(text)));
});

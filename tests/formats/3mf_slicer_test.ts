// What is printed of a slicer's project, and 3MF's rarer kinds of geometry and colour.
import { Box } from "../../mod.ts";
import { parse3mf } from "../../plugins/formats/3mf/parse.ts";
import { mesh, model, threeMf } from "../support/3mf.ts";
import { areasOf, cornersOf, drawnParts, parseWith } from "../support/meshes.ts";
import { assert, assertFails, assertNear, test } from "../support/mod.ts";

const parse = (resources, build, parts, options) =>
  parseWith(parse3mf, threeMf(model(resources, build, "millimeter"), parts), {
    options: { keepAxes: true, ...options },
  });
const setting = (key, value) => `<metadata key="${key}" value="${value}"/>`;
const item = (x, y, more = "") => `<item objectid="1" transform="1 0 0 0 1 0 0 0 1 ${x} ${y} 0" ${more}/>`;
const bambuSettings = (settings) => ({ "Metadata/project_settings.config": JSON.stringify(settings) });

const cubeCorners = (side) => Array.from({ length: 8 }, (_, i) => [0, 1, 2].map((axis) => side * (i >> axis & 1)));
const CUBE_FACES = [[0, 2, 3, 1], [4, 5, 7, 6], [0, 1, 5, 4], [2, 6, 7, 3], [0, 4, 6, 2], [1, 3, 7, 5]]
  .flatMap(([a, b, c, d]) => [[a, b, c], [a, c, d]]);
const cube = (id, side = 10, more = "") => `<object id="${id}" ${more}>${mesh(cubeCorners(side), CUBE_FACES)}</object>`;

/** In millimetres. */
const boxOf = (parts) => Box.around(parts.flatMap(({ corners }) => corners.flat()).map((value) => 1000 * value));

function volumeOf({ mesh }) {
  const corners = cornersOf(mesh);
  const cones = areasOf(mesh).flatMap((area, i) => area.map((value, axis) => value * corners[3 * i][axis] / 3));
  return cones.reduce((sum, value) => sum + value);
}

test("plates are brought together, without what lies beside them or is switched off", async () => {
  const plate = (...instances) =>
    `<plate>${
      instances.map((id) => `<model_instance>${setting("object_id", 1)}${setting("instance_id", id)}</model_instance>`)
        .join("")
    }</plate>`;
  const build = item(0, 0, 'printable="0"') + item(20, 20) + item(220, 220) + item(435, 128) + item(128, -179) +
    item(-90, 0);
  const parts = {
    ...bambuSettings({ printable_area: ["0x0", "256x0", "256x256", "0x256"] }),
    "Metadata/model_settings.config": `<config>${plate(0, 1, 2)}${plate(3)}${plate()}</config>`,
  };
  const asset = await parse(cube(1), build, parts);
  assert.equal(drawnParts(asset).length, 4);
  assertNear(boxOf(drawnParts(asset)).size, [22, 22, 10], 1e-3);
  assert.match(asset.warnings.join(), /1 of .* beside its plates.*1 of .* not to be printed.*3 plates/);
  assertNear(boxOf(drawnParts(await parse(cube(1), build, parts, { scene: "Plate 3" }))).min, [128, -179, 0], 1e-3);
  assert.match((await parse(cube(1), item(0, 0, 'printable="0"'))).warnings.join(), /drawn anyway/);
});

test("PrusaSlicer's beds are known by where they lie", async () => {
  const parts = { "Metadata/Slic3r_PE.config": "; bed_shape = 0x0,250x0,250x210,0x210\n" };
  const build = item(100, 100) + item(450, 100) + item(100, 400) + item(450, 400);
  assertNear(boxOf(drawnParts(await parse(cube(1), build, parts))).size, [22, 22, 10], 1e-3);
  assertNear(boxOf(drawnParts(await parse(cube(1), build, parts, { scene: 2 }))).min, [100, 400, 0], 1e-3);
  assertNear(boxOf(drawnParts(await parse(cube(1), item(-50, -50), parts))).min, [-50, -50, 0], 1e-3);
});

test("a sliced project shows the tool paths of its plates", async () => {
  const line = (length) => `G1 X100 Y100 Z0.2\nG1 X${100 + length} E${length / 30}\n`;
  const parts = { "Metadata/plate_1.gcode": line(10), "Metadata/plate_3.gcode": line(30) };
  assert.deepEqual(drawnParts(await parse("", "", parts)).map(({ path }) => path), ["Plate 1/print", "Plate 3/print"]);
  assertNear(boxOf(drawnParts(await parse("", "", parts, { scene: 2 }))).max, [130, 100, 0.2], 0.3);
  await assertFails(parse("", "", parts, { scene: 1 }), "INVALID_INPUT", /not sliced/);
});

test("mixed filaments are numbered after the real ones, and blend them", async () => {
  const rows = [
    "1,2,0,0,50,0,g,w,m2,d1",
    "1,2,1,1,25,0,g,w,m2,d0",
    "2,1,1,1,50,0,g,w,m2,d0,o0,u7,1123",
    "1,2,1,1,50,0,g123,w50/25/25,m0",
  ];
  const settings = { filament_colour: ["#FF0000", "#00FF00", "#0000FF"], mixed_filament_definitions: rows.join(";") };
  // A quarter, a half and three quarters of sRGB's range, as linear light.
  const expected = { 4: [0.523, 0.051, 0], 5: [0.051, 0.214, 0.051], 6: [0.214, 0.051, 0.051] };
  for (const [filament, color] of Object.entries(expected)) {
    const config = `<config><object id="1">${setting("extruder", filament)}</object></config>`;
    const asset = await parse(cube(1), undefined, {
      ...bambuSettings(settings),
      "Metadata/model_settings.config": config,
    });
    assertNear(asset.materials[0].values._Color.slice(0, 3), color, 1e-3);
  }
});

test("a change of filament colours what lies above it", async () => {
  const bambu = {
    ...bambuSettings({ filament_colour: ["#FF0000", "#0000FF"], layer_height: "0.2" }),
    "Metadata/custom_gcode_per_layer.xml":
      '<plate><plate_info id="1"/><layer top_z="8.1" type="2" extruder="2"/></plate>' +
      '<plate><plate_info id="2"/><layer top_z="1" type="2" extruder="2"/></plate>',
  };
  const prusa = {
    "Metadata/Slic3r_PE.config": "; filament_colour = #FF0000\n",
    "Metadata/Prusa_Slicer_custom_gcode_per_print_z.xml": '<custom_gcodes_per_print_z><code print_z="2" type="1"/>' +
      '<code print_z="8.1" type="0" extruder="1" color="#0000FF"/></custom_gcodes_per_print_z>',
  };
  for (const parts of [bambu, prusa]) {
    const bands = drawnParts(await parse(cube(1), '<item objectid="1" transform="1 0 0 0 1 0 0 0 2 0 0 0"/>', parts));
    assert.deepEqual(bands.map(({ material }) => material.values._Color.join("")), ["1001", "0011"]);
    assertNear(bands.flatMap((band) => [boxOf([band]).min[2], boxOf([band]).max[2]]), [0, 8, 8, 20], 1e-3);
    assertNear([volumeOf(bands[0]) + volumeOf(bands[1])], [1000], 1e-3);
  }
});

test("negative parts are cut out, as components or as volumes", async () => {
  const components = '<component objectid="2" transform="1 0 0 0 1 0 0 0 1 50 0 0"/>' +
    '<component objectid="3" transform="1 0 0 0 1 0 0 0 1 58 8 8"/>';
  const bambu = await parse(
    `${cube(2)}${cube(3, 4)}<object id="1"><components>${components}</components></object>`,
    undefined,
    {
      "Metadata/model_settings.config":
        '<config><object id="1"><part id="2" subtype="normal_part"/><part id="3" subtype="negative_part"/></object></config>',
    },
  );
  const corners = [...cubeCorners(10), ...cubeCorners(4).map((corner) => corner.map((value) => value + 8))];
  const faces = [...CUBE_FACES, ...CUBE_FACES.map((face) => face.map((corner) => corner + 8))];
  const prusa = await parse(`<object id="1">${mesh(corners, faces)}</object>`, undefined, {
    "Metadata/Slic3r_PE_model.config": '<config><object id="1"><volume firstid="0" lastid="11"/>' +
      `<volume firstid="12" lastid="23">${setting("volume_type", "NegativeVolume")}</volume></object></config>`,
  });
  for (const asset of [bambu, prusa]) {
    assert.deepEqual(asset.warnings, []);
    assertNear(drawnParts(asset).map(volumeOf), [992], 1e-2);
  }
});

test("beams have their radii, caps and balls", async () => {
  const drawn = async (settings, beam) => {
    const lattice =
      `<b:beamlattice radius="1" ${settings}><b:beams><b:beam v1="0" v2="1" ${beam}/></b:beams></b:beamlattice>`;
    const shape = mesh([[0, 0, 0], [0, 0, 10]], []).replace("</mesh>", `${lattice}</mesh>`);
    return drawnParts(await parse(`<object id="1">${shape}</object>`));
  };
  const endsOf = (parts) => [boxOf(parts).min[2], boxOf(parts).max[2]];
  assertNear(endsOf(await drawn("", 'r2="2"')), [-1, 12], 1e-4);
  assertNear(endsOf(await drawn('b2:ballmode="all" b2:ballradius="3"', "")), [-3, 13], 1e-4);
  // A prism of ten sides.
  assertNear((await drawn('cap="butt"', 'r1="2"')).map(volumeOf), [10 * 5 * 4 * Math.sin(Math.PI / 5)], 1e-3);
});

test("the draft of 2013 has colours on objects, triangles and corners", async () => {
  const colors = '<color id="0" value="#FF0000"/><color id="4" value="#0000FF"/><material id="5" colorid="0"/>';
  const shape = mesh(cubeCorners(1), [[0, 1, 2], [0, 1, 4, 'colorid="4"'], [0, 2, 4, 'colorid="4,0,4"']]);
  const [part] = drawnParts(await parse(`${colors}<object id="1" materialid="5">${shape}</object>`));
  assert.equal(cornersOf(part.mesh, "colors").map(([red]) => red).join(""), "111000010");
});

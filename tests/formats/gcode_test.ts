import { Buffer } from "node:buffer";
import { deflateSync, gzipSync } from "node:zlib";
import { Box } from "../../mod.ts";
import { parseGcode } from "../../plugins/formats/gcode/parse.ts";
import { bgcodeBlock, bgcodeOf } from "../support/gcode.ts";
import { areasOf, assertSurvivesDamage, cornersOf, parseWith } from "../support/meshes.ts";
import { assert, assertFails, assertNear, test } from "../support/mod.ts";

/** At this resolution, beads are square. */
const parse = (file, more) => parseWith(parseGcode, file, { options: { resolution: 64 }, ...more });
const lines = (text) => text.replaceAll(" | ", "\n");

/** The least corner and the greatest, in the printer's millimetres. */
function boundsOf({ meshes }) {
  const { min, max } = Box.around(meshes.flatMap(({ positions }) => [...positions]));
  return [...min, ...max];
}

/** Of 1.75 mm filament, for 10 mm of a bead that is 0.5 mm wide and 0.2 mm high, with round sides. */
const E = 10 * (0.3 * 0.2 + Math.PI * 0.1 ** 2) / (Math.PI * 0.875 ** 2);
const CORNER = lines(`M83 | G1 X10 Y10 Z0.2 | G1 X20 E${E} | G1 Y20 E${E} | G0 X90 Y90 Z9`);
const CORNER_BOUNDS = [9.75, 9.75, 0, 20.25, 20.25, 0.2];

test("extruding moves become closed beads as wide as their plastic makes them, upright and in metres", async () => {
  const asset = await parse(CORNER);
  assertNear(boundsOf(asset), CORNER_BOUNDS, 1e-4);
  assert.deepEqual(asset.nodes.at(-1).scale, [0.001, 0.001, 0.001]);
  const corners = cornersOf(asset.meshes[0]);
  const cones = areasOf(asset.meshes[0]).flatMap((area, i) => area.map((value, axis) => value * corners[3 * i][axis]));
  assertNear([cones.reduce((sum, value) => sum + value / 3, 0)], [20.5 * 0.5 * 0.2], 1e-3);

  const close = await parse(CORNER, { options: { resolution: 1024 } });
  assertNear(boundsOf(close), CORNER_BOUNDS, 1e-4);
  assert.equal(close.meshes[0].positions.length, 1.5 * asset.meshes[0].positions.length);
});

test("every mode and spelling of the same moves gives the same print", async () => {
  const thick = E * (1.75 / 2.85) ** 2;
  const volume = E * Math.PI * 0.875 ** 2;
  const inches = (value) => (value / 25.4).toFixed(8);
  const files = {
    absolute: `G1 X10 Y10 Z0.2 | G1 X20 E${E} | G1 E-2 | G1 E${E} | G1 Y20 E${2 * E}`,
    reset: `M82 | G1 X10 Y10 Z0.2 | G1 X20 E${E} | G92 E0 | G1 Y20 E${E} | G1 X50 E0`,
    relative: `G28 | G91 | G1 X10 Y10 Z0.2 | G1 X10 E${E} | G1 Y10 E${E}`,
    setByMacro: CORNER.replace("M83", "PRINT_START BED=60"),
    shifted: `M83 | G1 X10 Y10 Z0.2 | G92 X0 Y0 | G1 X10 E${E} | G1 Y10 E${E}`,
    inches: `G20 | ${CORNER.replace(/(?<=[XYZE])[\d.]+/g, inches)}`,
    thick: CORNER.replaceAll(`${E}`, thick),
    volumetric: `M200 D1.75 | ${CORNER.replaceAll(`${E}`, volume)}`,
    terse: CORNER.toLowerCase().replaceAll(" ", "").replaceAll("\n", "\r").replaceAll("g1", "g01"),
    numbered: CORNER.replace(/^(\w+)(.*)/gm, "N7 $1 (go X99)$2*71"),
    commas: `\ufeff${CORNER.replaceAll(".", ",")} | M117 G1 X99 E9 | G1 Y{depth}`,
  };
  const encoded = { wide: Buffer.from(`\ufeff${CORNER}`, "utf16le"), gzip: gzipSync(CORNER) };
  for (
    const [name, file] of [
      ...Object.entries(files).map(([name, text]) => [name, lines(text)]),
      ...Object.entries(encoded),
    ]
  ) {
    const asset = await parse(file);
    assertNear(boundsOf(asset), CORNER_BOUNDS, 1e-3, name);
    assert.deepEqual(asset.warnings, [], name);
  }
});

test("arcs turn the right way, by their centre or their radius", async () => {
  const arcs = [
    ["G3 X-10 Y0 I-10", 0.5, [-10, 0, 10, 10]],
    ["G2 X-10 Y0 I-10", 0.5, [-10, -10, 10, 0]],
    ["G2 I-10", 1, [-10, -10, 10, 10]],
    ["G3 X0 Y10 R10", 0.25, [0, 0, 10, 10]],
    ["G2 X0 Y10 R-10", 0.75, [-10, -10, 10, 10]],
  ];
  for (const [arc, turns, expected] of arcs) {
    const [left, front, , right, back] = boundsOf(
      await parse(lines(`G1 X10 Z0.2 | ${arc} E${2 * Math.PI * turns * E}`)),
    );
    assertNear([left + 0.25, front + 0.25, right - 0.25, back - 0.25], expected, 0.1, arc);
  }
});

test("start code, skirts, towers and flushing are left out, and supports are a node of their own", async () => {
  const stray = "G1 X0 Y-3 Z0.2 | G1 X60 E2";
  const files = {
    prusa: `;TYPE:Custom | ${stray} | ;LAYER_CHANGE | ;TYPE:Skirt/Brim | ${stray} | ;TYPE:Perimeter | ${CORNER}`,
    cura: `${stray} | ;LAYER:0 | ;TYPE:WALL-OUTER | ${CORNER} | ;TYPE:PRIME-TOWER | ${stray}`,
    bambu: `; CHANGE_LAYER | ; FEATURE: Outer wall | ; FLUSH_START | ${stray} | ; FLUSH_END | ${CORNER}`,
    simplify3d: `${stray} | ; layer 1, Z = 0.2 | ; feature skirt | ${stray} | ; feature outer perimeter | ${CORNER}`,
    calibration: `;TYPE:Custom | ${stray} | ;LAYER_CHANGE | ${CORNER}`,
  };
  for (const [name, file] of Object.entries(files)) {
    assertNear(boundsOf(await parse(lines(`M83 | ${file}`))), CORNER_BOUNDS, 1e-3, name);
  }
  const unmarked = await parse(lines(`M83 | ${stray} | ${CORNER} | ${CORNER.replace("Z0.2", "Z0.4")}`));
  assertNear(boundsOf(unmarked), CORNER_BOUNDS.with(5, 0.4), 1e-3);
  const supported = await parse(lines(`${CORNER} | ;TYPE:Support material | ${stray}`));
  assert.deepEqual(supported.nodes.slice(0, 2).map(({ name }) => name), ["print", "supports"]);
});

test("tools and changes of filament have their colours", async () => {
  const colorsOf = async (text) => (await parse(lines(text))).materials.map(({ values }) => values._Color.join(""));
  const twoTools = `${CORNER} | T1 | T1000 | ${CORNER}`;
  const settings = '; extruder_colour = #FFFFFF;"" | ; filament_colour = #FF0000;#00FF00';
  assert.deepEqual(await colorsOf(`${twoTools} | ${settings}`), ["1111", "0101"]);
  assert.deepEqual(await colorsOf(`${settings} | ; wall_loops = 2 | ${twoTools}`), ["1001", "0101"]);
  assert.deepEqual(await colorsOf(`${CORNER} | ;COLOR_CHANGE,T0,#0000FF | ${CORNER} | ${settings}`), ["1111", "0011"]);
  assert.equal(new Set(await colorsOf(twoTools)).size, 2);
});

/** A block of binary G-code. */
test("binary G-code is unpacked, with its colours", async () => {
  const settings = "filament_colour=#0000FF\n";
  // "G1Y11\n" in MeatPack without spaces, in which Y follows as a whole byte.
  const meatPack = [255, 255, 251, 255, 255, 247, 0x1d, 0x1f, 0x59, 0xc1];
  // "G1 X111 E4\n" in Heatshrink, with the last two ones copied from one byte back.
  const literals = (text) => [...Buffer.from(text)].map((byte) => (256 + byte).toString(2)).join("");
  const bits = `${literals("G1 X1")}0${"0".repeat(12)}0001${literals(" E4\n")}`;
  const heatshrink = bits.match(/.{1,8}/g).map((byte) => parseInt(byte.padEnd(8, "0"), 2));
  const file = bgcodeOf(
    bgcodeBlock(2, 0, settings, 1, deflateSync(settings)),
    bgcodeBlock(1, 0, "G1 Z0.2\n"),
    bgcodeBlock(1, 1, meatPack),
    bgcodeBlock(1, 0, "G1 X111 E4\n", 3, heatshrink),
  );
  const asset = await parse(file);
  assertNear(boundsOf(asset), [0, 11, 0, 111, 11, 0.2], 0.3);
  assert.deepEqual(asset.materials[0].values._Color, [0, 0, 1, 1]);
  await assertFails(parse(file.subarray(0, -6)), "INVALID_INPUT", /cut short/);
});

test("G-code that prints nothing, is garbled or is too large says so", async () => {
  await assertFails(parse(lines("M3 S9000 | G1 X10 Z-1")), "UNSUPPORTED", /none of its moves extrudes/);
  await assertFails(parse(lines("G1 X1 | G1 X99999999 E1")), "INVALID_INPUT", /line 2/);
  assert.match((await parse(CORNER.replace("Y20", "Y#20"))).warnings[0], /1 of its moves .* line 4/);
  const circles = `M83\n${"G2 I100 E20\n".repeat(1000)}`;
  await assertFails(parse(circles, { limits: { geometryBytes: 1e5 } }), "LIMIT_EXCEEDED", /geometryBytes/);
  await assertFails(parse(gzipSync(circles), { limits: { fileBytes: 1e4 } }), "LIMIT_EXCEEDED", /fileBytes/);
  await assertSurvivesDamage(lines(`;LAYER:0 | ;HEIGHT:0.2 | ${CORNER} | G2 X1 R9 E1 | G3 I2 E1`), parse);
});

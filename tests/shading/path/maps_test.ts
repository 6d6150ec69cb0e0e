// Each of Standard's maps, in both engines. They all lie in one scene, since the tracer compiles once for each mix.
import { Camera, createRenderer, euler, Light, Material, Node, quad, Standard, Texture } from "../../../mod.ts";
import { assert, assertNear, evenLight, longTest, plainScene, srgb, test } from "../../support/mod.ts";

const SIDE = 12;
const LOW = 0.2;
const GLOSSY = { _Color: [0.2, 0.2, 0.2], _Smoothness: 0.45 };
const FILM = { _Color: [0.6, 0.6, 0.6], _Metallic: 1, _Iridescence: 1, _IridescenceIor: 2 };
const SPECULAR = { ...GLOSSY, _Smoothness: 0.4, keywords: ["SPECULAR_SETUP"] };
const grey = (level) => [level, level, level];

/** The channel that is read, what the material holds besides, and the values that a texel of `LOW` there stands for. */
const FACTORS = [
  ["_MainTex", "rgb", {}, { _Color: grey(LOW) }],
  ["_MetallicGlossMap", "b", { _Color: [0.8, 0.1, 0.1], _Metallic: 1 }, { _Metallic: LOW }],
  ["_MetallicGlossMap", "g", { _Metallic: 1, _Smoothness: 0 }, { _Smoothness: 1 - LOW }],
  ["_EmissionMap", "rgb", { _Color: "black", _EmissionColor: grey(0.8) }, { _EmissionStrength: LOW }],
  ["_SpecularMap", "a", { ...GLOSSY, _Ior: 3 }, { _Specular: LOW }],
  ["_SpecularTintMap", "rgb", { ...GLOSSY, _Ior: 3 }, { _SpecularTint: grey(LOW) }],
  ["_MetallicMap", "r", { _Metallic: 1, _Smoothness: 1 }, { _Metallic: LOW }],
  ["_RoughnessMap", "r", { _Metallic: 1, _Smoothness: 0.3 }, { _Smoothness: 1 - 0.7 * LOW }],
  ["_GlossMap", "r", { _Metallic: 1, _Smoothness: 0.3 }, { _Smoothness: 1 - 0.7 * (1 - LOW) }],
  ["_OpacityMap", "r", { mode: "Fade" }, { _Color: [1, 1, 1, LOW] }],
  ["_SpecGlossMap", "rgb", SPECULAR, { _SpecColor: grey(LOW) }],
  ["_SpecGlossMap", "a", SPECULAR, { _Smoothness: 0.4 * LOW }],
  ["_ClearcoatMap", "r", { _Color: "black", _Specular: 0, _Clearcoat: 1, _ClearcoatRoughness: 0.5 }, {
    _Clearcoat: LOW,
  }],
  ["_ClearcoatRoughnessMap", "g", { _Color: "black", _Specular: 0, _Clearcoat: 1, _ClearcoatRoughness: 0.6 }, {
    _ClearcoatRoughness: 0.6 * LOW,
  }],
  ["_SheenColorMap", "rgb", { _Color: "black", _SheenColor: "white", _SheenRoughness: 1 }, { _SheenColor: grey(LOW) }],
  ["_SheenRoughnessMap", "a", { _Color: "black", _SheenColor: "white", _SheenRoughness: 1 }, { _SheenRoughness: LOW }],
  ["_AnisotropyMap", "b", { _Metallic: 1, _Smoothness: 0.7, _Anisotropy: 0.8 }, { _Anisotropy: 0.8 * LOW }],
  ["_IridescenceMap", "r", FILM, { _Iridescence: LOW }],
  ["_IridescenceThicknessMap", "g", FILM, { _IridescenceThicknessMax: 100 + 300 * LOW }],
  ["_TransmissionMap", "r", { _Smoothness: 1, _Transmission: 1 }, { _Transmission: LOW }],
  ["_DiffuseTransmissionMap", "a", { _DiffuseTransmission: 1 }, { _DiffuseTransmission: LOW }],
  ["_DiffuseTransmissionColorMap", "rgb", { _DiffuseTransmission: 1 }, { _DiffuseTransmissionColor: grey(LOW) }],
];
/** These tilt a normal, which no factor can. */
const NORMALS = [
  ["_BumpMap", { _Color: grey(0.5), _Specular: 0 }],
  ["_ClearcoatBumpMap", { _Color: "black", _Specular: 0, _Clearcoat: 1, _ClearcoatRoughness: 0.5 }],
];
/** The tracer works these out from the shapes. */
const BAKED = [
  ["_OcclusionMap", "r", {}, { _OcclusionStrength: 1 - LOW, _OcclusionMap: texture([0, 0, 0, 255]) }],
  ["_ThicknessMap", "g", {
    _DiffuseTransmission: 1,
    _Thickness: 1,
    _AttenuationColor: grey(0.2),
    _AttenuationDistance: 1,
  }, { _Thickness: LOW }],
];

function texture(bytes) {
  return Texture.fromPixels({ width: 1, height: 1, data: Uint8Array.from(bytes) });
}

/** The other channels are as they are with no map. */
function lowIn(map, channels) {
  const { default: usual, srgb: isColor } = Standard.properties[map];
  const low = (channel) => isColor && channel !== "a" ? srgb(LOW) : 255 * LOW;
  return texture(
    [..."rgba"].map((channel, index) => Math.round(channels.includes(channel) ? low(channel) : 255 * usual[index])),
  );
}

/** Draws a row of cards for each list of values, lit from the right, and gives each card's mean colour. */
async function draw(renderer, rows, technique) {
  const settings = { path: { samples: 96, denoise: false } };
  const scene = plainScene({ environment: evenLight(0.25), background: "environment", technique, settings });
  scene.add(new Light("directional", { intensity: 1.2, rotation: euler(0, 30, 0) }));
  const columns = rows[0].length;
  for (const [y, row] of rows.entries()) {
    for (const [x, values] of row.entries()) {
      const position = [x + 0.5 - columns / 2, rows.length / 2 - y - 0.5, 0];
      scene.add(new Node({ mesh: quad(), material: new Material(Standard, values), position }));
    }
  }
  const camera = new Camera({ height: rows.length, position: [0, 0, 5] });
  const { color, width } = await renderer.render(scene, camera, { size: [SIDE * columns, SIDE * rows.length] });
  const inner = Array.from({ length: (SIDE - 4) ** 2 }, (_, i) => [2 + i % (SIDE - 4), 2 + Math.floor(i / (SIDE - 4))]);
  const meanAt = (x, y, channel) =>
    inner.reduce((sum, [i, j]) => sum + color[4 * ((SIDE * y + j) * width + SIDE * x + i) + channel], 0) / inner.length;
  return rows.map((row, y) => row.map((_, x) => [0, 1, 2].map((channel) => meanAt(x, y, channel))));
}

const distance = (a, b) => Math.max(...a.map((value, channel) => Math.abs(value - b[channel])));

test("the table above has every map of Standard", () => {
  const maps = Object.keys(Standard.properties).filter((name) => Standard.properties[name].type === "texture");
  assert.deepEqual(new Set([...FACTORS, ...NORMALS, ...BAKED].map(([map]) => map)), new Set(maps));
});

for (const [technique, define] of [["raster", test], ["path", longTest]]) {
  define(`${technique}: each map scales its own value, from its own channel, or tilts its own normal`, async () => {
    await using renderer = await createRenderer();
    const factors = technique === "raster" ? [...FACTORS, ...BAKED] : FACTORS;
    const tilted = (map, red) => ({ [map]: texture([red, 128, 246, 255]) });
    const colors = await draw(renderer, [
      ...factors.map((
        [map, channels, values, same],
      ) => [{ ...values, [map]: lowIn(map, channels) }, { ...values, ...same }, values]),
      ...NORMALS.map((
        [map, values],
      ) => [{ ...values, ...tilted(map, 170) }, values, { ...values, ...tilted(map, 85) }]),
    ], technique);

    for (const [index, [map, channels]] of factors.entries()) {
      const [mapped, same, plain] = colors[index];
      assertNear(mapped, same, 2, `${map}.${channels}`);
      assert.ok(distance(mapped, plain) > 6, `${map}.${channels} changes nothing: ${mapped} and ${plain}`);
    }
    for (const [index, [map]] of NORMALS.entries()) {
      const [towards, flat, away] = colors[factors.length + index].map(([red]) => red);
      assert.ok(towards > flat + 3 && flat > away + 3, `${map}: ${[towards, flat, away]}`);
    }
  });
}

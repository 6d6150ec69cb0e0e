import { GltfBuilder, gltfTests, valueAt } from "../../support/gltf.ts";
import { assert, assertNear } from "../../support/mod.ts";

const test = gltfTests();
const [BLENDER, OLD_BLENDER] = ["4.2.57", "1.7.33"].map((version) => `Khronos glTF Blender I/O v${version}`);
/** Blender's default lamp, as it exports it. */
const CANDELA = 1000 * 683 / (4 * Math.PI);
const MATTE = {
  pbrMetallicRoughness: { metallicFactor: 0 },
  extensions: { KHR_materials_specular: { specularFactor: 0 } },
};

/** A white square, with lights that face it from a distance. */
function lit(generator, distance, ...lights) {
  const file = new GltfBuilder();
  file.json.asset.generator = generator;
  file.quad(MATTE, { scale: [0.01, 0.01, 0.01] });
  const children = lights.map(([type, intensity]) => file.light({ type, intensity, name: "lamp" }));
  file.add("nodes", { children, translation: [0, 0, distance] });
  return file;
}

const intensities = (model) =>
  [...model.walk()].filter(({ name }) => name === "lamp").map(({ intensity }) => intensity);

test("lights that would show the model white are dimmed, with a warning", async (_, { load, warnings }) => {
  for (
    const [file, expected] of [
      [lit(BLENDER, 6, ["directional", 683]), [1]],
      [lit(BLENDER, 6, ["directional", 68.3]), [0.1]],
      [lit(BLENDER, 6, ["point", CANDELA], ["directional", 6.83]), [CANDELA / 683, 0.01]],
      [lit("gltfpack", 6, ["spot", CANDELA]), [CANDELA / 683]],
      [lit(OLD_BLENDER, 6, ["point", 1000], ["directional", 2]), [CANDELA / 683, 2]],
      [lit(undefined, 6, ["directional", 100_000]), [Math.PI]],
      [lit(undefined, 6, ["directional", 50]), [Math.PI]],
    ]
  ) {
    assertNear(intensities(await load(file)), expected, 1e-6);
    assert.match(warnings.pop(), /its lights put \d+ lux on it.* divided by/);
  }
});

test("small intensities, and large ones from afar, stay as they are", async (_, { load, warnings }) => {
  for (
    const [generator, distance, light] of [
      [BLENDER, 6, ["directional", 10]],
      [BLENDER, 6, ["point", CANDELA / 683]],
      [BLENDER, 0.05, ["point", 20]],
      [undefined, 600, ["point", 1e6]],
    ]
  ) assert.deepEqual(intensities(await load(lit(generator, distance, light))), [light[1]]);
  assert.deepEqual(warnings, []);
});

test("a sun that rises from nothing is dimmed throughout, and lights as in Blender", async (_, { load, draw }) => {
  const file = lit(BLENDER, 6, ["directional", 0]);
  delete file.json.nodes[0].scale;
  file.animate("/extensions/KHR_lights_punctual/lights/0/intensity", [0, 1], [0, 4 * 683]);
  const model = (await load(file)).pose(0, 0.5);
  assertNear(valueAt(await draw(model)), Array(3).fill(2 / Math.PI), 0.02);
});

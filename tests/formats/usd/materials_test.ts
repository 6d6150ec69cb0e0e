import { drawFile, png } from "../../support/meshes.ts";
import { assert, assertNear, pixel, renderTest, srgb, tempFolder, test } from "../../support/mod.ts";
import { paint, parse, shader, square, usda } from "../../support/usd.ts";

const RED = [255, 0, 0];
const GREEN = [0, 255, 0];
const BLUE = [0, 0, 255];
const WHITE = [255, 255, 255];
/** Each quarter is several texels wide, so that its middle is pure. */
const FLAG = await png(
  [[RED, GREEN], [BLUE, WHITE]].flatMap((row) => Array(8).fill(row.flatMap((color) => Array(8).fill(color)))),
);

const map = (name, file, inputs = "") => shader(name, "UsdUVTexture", `asset inputs:file = @${file}@\n${inputs}`);
const from = (input, output) => `float inputs:${input}.connect = </Paint/${output.replace(".", ".outputs:")}>\n`;
const painted = (inputs, shaders, mesh = "") =>
  usda(square("S", `rel material:binding = </Paint>\n${mesh}`) + paint(inputs, shaders));

async function materialOf(inputs, shaders, files, mesh) {
  const { materials: [material], images, meshes, warnings } = await parse(painted(inputs, shaders, mesh), { files });
  const imageOf = (name) => images[material.textures[name].image];
  return {
    ...material,
    imageOf,
    texels: (name) => [...imageOf(name).pixels.data],
    mesh: meshes[0],
    warnings,
  };
}

test("UsdPreviewSurface's values and defaults become Standard's", async () => {
  const plain = await materialOf("");
  assert.deepEqual([plain.values._Color, plain.values._Smoothness, plain.values._Metallic, plain.doubleSided], [
    [0.18, 0.18, 0.18, 1],
    0.5,
    0,
    false,
  ]);
  const inputs =
    `color3f inputs:diffuseColor = (1, 0.5, 0)\ncolor3f inputs:emissiveColor = (4, 2, 0)\nfloat inputs:metallic = 1
    float inputs:roughness = 0.25\nfloat inputs:ior = 2\nfloat inputs:clearcoat = 0.5\nfloat inputs:clearcoatRoughness = 0.125`;
  const { values, doubleSided } = await materialOf(inputs, "", {}, "uniform bool doubleSided = 1");
  assert.deepEqual({ ...values, doubleSided }, {
    _Color: [1, 0.5, 0, 1],
    _EmissionColor: [1, 0.5, 0],
    _EmissionStrength: 4,
    _Metallic: 1,
    _Smoothness: 0.75,
    _Ior: 2,
    _Clearcoat: 0.5,
    _ClearcoatRoughness: 0.125,
    doubleSided: true,
  });
  const specular = await materialOf(
    "int inputs:useSpecularWorkflow = 1\ncolor3f inputs:specularColor = (0.5, 0.25, 0)",
  );
  assert.deepEqual([specular.keywords, specular.values._SpecColor], [["SPECULAR_SETUP"], [0.5, 0.25, 0]]);
});

test("inputs come through a material's own inputs, node graphs and primvars", async () => {
  const graph = `float inputs:worn = 0.75
    def NodeGraph "Graph" { color3f outputs:tint.connect = <Reader.outputs:result>
      ${shader("Reader", "UsdPrimvarReader_float3", 'token inputs:varname = "tint"')} }`;
  const inputs = `float inputs:roughness = 0\nfloat inputs:roughness.connect = </Paint.inputs:worn>\n${
    from("diffuseColor", "Graph.tint")
  }`;
  const { values, mesh } = await materialOf(
    inputs,
    graph,
    {},
    'color3f[] primvars:tint = [(1, 0, 0), (0, 1, 0), (0, 0, 1), (1, 1, 1)] (interpolation = "vertex")',
  );
  assert.deepEqual([values._Smoothness, values._Color, [...mesh.colors.subarray(3, 6)]], [0.25, [1, 1, 1, 1], [
    0,
    1,
    0,
  ]]);
});

test("maps that Standard can read as they are stay as they are, with their scale as a factor", async () => {
  const inputs = from("diffuseColor", "Color.rgb") + from("roughness", "Data.g") + from("metallic", "Data.b") +
    from("occlusion", "Data.r") + from("normal", "Bump.rgb");
  const shaders = map("Color", "a.png", "float4 inputs:scale = (1, 0.5, 0.25, 1)") +
    map("Data", "a.png", "float4 inputs:scale = (1, 0.5, 0.25, 1)") +
    map("Bump", "a.png", "float4 inputs:scale = (1, 1, 2, 1)\nfloat4 inputs:bias = (-0.5, -0.5, -1, 0)");
  const { values, textures, imageOf } = await materialOf(inputs, shaders, { "a.png": FLAG });
  assert.deepEqual([values._Color, values._Smoothness, values._Metallic, values._BumpScale], [
    [1, 0.5, 0.25, 1],
    0.5,
    0.25,
    0.5,
  ]);
  assert.deepEqual(Object.keys(textures).map((name) => imageOf(name).bytes && imageOf(name).srgb), [
    true,
    false,
    false,
    false,
  ]);
});

test("other channels, biases and colour spaces are repacked", async () => {
  const files = { "a.png": await png([[[51, 102, 188, 204]]]), "b.png": await png([[[10, 0, 0], [20, 0, 0]]]) };
  const texels = async (name, inputs, settings) =>
    (await materialOf(inputs, map("A", "a.png", settings) + map("B", "b.png"), files)).texels(name);
  const inverted = "float4 inputs:scale = (-1, -1, -1, -1)\nfloat4 inputs:bias = (1, 1, 1, 1)";
  assert.deepEqual(await texels("_MetallicGlossMap", from("roughness", "A.a") + from("metallic", "B.r"), inverted), [
    255,
    51,
    10,
    255,
    255,
    51,
    20,
    255,
  ]);
  assert.deepEqual(await texels("_OcclusionMap", from("occlusion", "A.b"), 'token inputs:sourceColorSpace = "sRGB"'), [
    128,
    255,
    255,
    255,
  ]);
  assertNear(await texels("_MainTex", from("diffuseColor", "A.rgb"), 'token inputs:sourceColorSpace = "raw"'), [
    srgb(0.2),
    srgb(0.4),
  ], 0.5);
  assert.deepEqual(await texels("_MainTex", from("diffuseColor", "A.rgb") + from("opacity", "B.r")), [
    51,
    102,
    188,
    10,
    51,
    102,
    188,
    20,
  ]);
  assert.deepEqual(await texels("_MainTex", `${from("diffuseColor", "A.rgb")}float inputs:opacity = 0.5`), [
    51,
    102,
    188,
    255,
  ]);
  const directX = "float4 inputs:scale = (2, -2, 2, 1)\nfloat4 inputs:bias = (-1, 1, -1, 0)";
  assert.deepEqual(await texels("_BumpMap", from("normal", "A.rgb"), directX), [51, 153, 188, 255]);
  assert.deepEqual(await texels("_SpecGlossMap", `int inputs:useSpecularWorkflow = 1\n${from("roughness", "A.r")}`), [
    255,
    255,
    255,
    204,
  ]);
});

test("opacity blends, cuts or does nothing, as its value, its map and its threshold say", async () => {
  const files = { "holed.png": await png([[[0, 0, 0, 9]]]), "solid.png": await png([[[0, 0, 0, 255]]]) };
  for (
    const [inputs, mode] of [
      ["float inputs:opacity = 0.5", "Transparent"],
      ['float inputs:opacity = 0.5\ntoken inputs:opacityMode = "presence"', "Fade"],
      ["float inputs:opacity = 0.5\nfloat inputs:opacityThreshold = 0.25", undefined],
      [from("opacity", "Holed.a"), "Fade"],
      [from("opacity", "Solid.a"), undefined],
      [`${from("opacity", "Holed.a")}float inputs:opacityThreshold = 0.25`, "Cutout"],
    ]
  ) {
    const material = await materialOf(inputs, map("Holed", "holed.png") + map("Solid", "solid.png"), files);
    assert.deepEqual([material.mode, material.values._Cutoff], [mode, mode === "Cutout" ? 0.25 : undefined], inputs);
  }
});

renderTest("textures lie as their coordinates, transforms, wraps and tiles say", async (renderer) => {
  using folder = tempFolder();
  for (const name of ["flag.png", "tile.1001.png"]) folder.write(name, FLAG);
  folder.write("tile.1012.png", await png([[GREEN]]));
  const names = { "100": "red", "010": "green", "001": "blue", "111": "white", "000": "black" };
  /** The colours at the top left, top right, bottom left and bottom right. */
  async function quarters(transform, settings = "", { file = "flag.png", primvar = "st" } = {}) {
    const shaders = map("Map", file, `${settings}\n${from("st", "Move.result")}`) +
      shader("Move", "UsdTransform2d", `${transform}\n${from("in", "Reader.result")}`) +
      shader("Reader", "UsdPrimvarReader_float2", `string inputs:varname = "${primvar}"`);
    const inputs = `color3f inputs:diffuseColor = (0, 0, 0)\n${from("emissiveColor", "Map.rgb")}`;
    const mirrored = 'texCoord2f[] primvars:other = [(1, 0), (0, 0), (0, 1), (1, 1)] (interpolation = "vertex")';
    const frame = await drawFile(renderer, folder.write("a.usda", painted(inputs, shaders, mirrored)));
    return [[16, 16], [48, 16], [16, 48], [48, 48]]
      .map(([x, y]) => names[pixel(frame, x, y).slice(0, 3).map((value) => Number(value > 200)).join("")]).join(" ");
  }
  const shifted = "float2 inputs:translation = (1, 0.5)";
  const wrap = (mode) => `token inputs:wrapS = "${mode}"`;
  assert.equal(await quarters(""), "red green blue white");
  assert.equal(await quarters("", "", { primvar: "other" }), "green red white blue");
  assert.equal(
    await quarters("float inputs:rotation = 90\nfloat2 inputs:translation = (1, 0)"),
    "blue red white green",
  );
  assert.equal(await quarters("float inputs:rotation = 90\nfloat2 inputs:scale = (0.5, 1)"), "blue blue white white");
  assert.equal(await quarters(shifted), "blue white red green");
  assert.equal(await quarters(shifted, wrap("mirror")), "white blue green red");
  assert.equal(await quarters(shifted, wrap("clamp")), "white white green green");
  assert.equal(await quarters("float2 inputs:translation = (0.5, 0)", wrap("black")), "green black white black");
  assert.equal(
    await quarters("float2 inputs:translation = (0.5, 0.5)", "", { file: "tile.<UDIM>.png" }),
    "black green green black",
  );
});

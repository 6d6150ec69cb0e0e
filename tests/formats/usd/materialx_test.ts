import { png } from "../../support/meshes.ts";
import { assert, assertNear, srgb, test } from "../../support/mod.ts";
import { parse, shader, square, usda } from "../../support/usd.ts";

const FILES = {
  "a.png": await png([[[255, 128, 0], [0, 64, 255]]]),
  "mask.png": await png([[[255, 255, 255], [0, 0, 0]]]),
};
const BOUND = square("S", "rel material:binding = </M>");

/** Inputs by name. Text that begins with a capital names a node, and perhaps its output. */
const inputsOf = (inputs) =>
  Object.entries(inputs).map(([name, value]) => {
    if (typeof value === "number") return `float inputs:${name} = ${value}`;
    if (Array.isArray(value)) return `float${value.length} inputs:${name} = (${value})`;
    if (value.endsWith(".png")) return `asset inputs:${name} = @${value}@`;
    if (!/^[A-Z]/.test(value)) return `string inputs:${name} = "${value}"`;
    const [node, output = "out"] = value.split(".");
    return `float inputs:${name}.connect = </M/${node}.outputs:${output}>`;
  }).join("\n");

const node = (name, id, inputs = {}) => shader(name, `ND_${id}`, inputsOf(inputs));

async function firstMaterial(body, files = FILES) {
  const { materials: [material], images, meshes: [mesh], warnings } = await parse(usda(body), { files });
  const imageOf = (map) => images[material.textures[map].image];
  return { ...material, imageOf, texels: (map) => [...imageOf(map).pixels.data], mesh, warnings };
}

const network = (id, inputs, nodes = "") =>
  `def Material "M" {
    token outputs:mtlx:surface.connect = </M/Surface.outputs:out>
    ${node("Surface", `${id}_surfaceshader`, inputs)}${nodes}
  }`;

const materialX = (id, inputs, ...nodes) => firstMaterial(BOUND + network(id, inputs, nodes.join("")));

const omniverse = (module, inputs) =>
  firstMaterial(`${BOUND}def Material "M" {
    token outputs:mdl:surface.connect = </M/Surface.outputs:out>
    def Shader "Surface" {
      uniform asset info:mdl:sourceAsset = @${module}.mdl@
      ${inputsOf(inputs)}
    }
  }`);

function assertValues({ values }, expected) {
  for (const [name, value] of Object.entries(expected)) assertNear(values[name], value, 1e-6, name);
}

const PICTURE = node("Picture", "image_color3", { file: "a.png" });
const MASK = node("Mask", "image_float", { file: "mask.png" });

test("MaterialX's and RealityKit's surfaces become Standard's values", async () => {
  const color = [1, 0.5, 0];
  const cases = [
    ["standard_surface", {}, { _Color: [0.8, 0.8, 0.8, 1], _Smoothness: 0.8, _Metallic: 0 }],
    [
      "standard_surface",
      { base: 0.5, base_color: color, coat: 1, coat_color: [1, 0.5, 1], emission: 2, sheen: 0.5, specular_IOR: 2 },
      { _Color: [0.5, 0.125, 0, 1], _Clearcoat: 1, _EmissionStrength: 2, _SheenColor: [0.5, 0.5, 0.5], _Ior: 2 },
    ],
    ["standard_surface", { transmission: 1, transmission_color: color }, { _Color: [...color, 1], _Transmission: 1 }],
    [
      "open_pbr_surface",
      { base_color: color, base_metalness: 1, geometry_opacity: 0.5, emission_luminance: 3000, thin_film_weight: 1 },
      { _Color: [...color, 0.5], _Metallic: 1, _Smoothness: 0.7, _EmissionStrength: 3, _IridescenceThicknessMax: 500 },
    ],
    ["gltf_pbr", { alpha: 0.25 }, { _Color: [1, 1, 1, 1], _Metallic: 1, _Smoothness: 0 }],
    ["gltf_pbr", { alpha: 0.25, alpha_mode: 1 }, { _Color: [1, 1, 1, 0.25], _Cutoff: 0.5 }],
    ["disney_principled", { baseColor: color, specTrans: 1 }, { _Color: [...color, 1], _Transmission: 1 }],
    ["UsdPreviewSurface", { diffuseColor: color, roughness: 0.25 }, { _Color: [...color, 1], _Smoothness: 0.75 }],
    ["realitykit_pbr", { baseColor: color, specular: 0.25 }, { _Color: [...color, 1], _Specular: 0.5 }],
  ];
  for (const [id, inputs, expected] of cases) {
    const material = await materialX(id, inputs);
    assertValues(material, expected);
    assert.deepEqual(material.warnings, []);
  }
  const unlit = await materialX("realitykit_unlit", { color });
  assert.deepEqual([unlit.shader, unlit.values], ["Unlit", { _Color: [...color, 1] }]);
});

test("arithmetic on constants is worked out", async () => {
  const cases = [
    ["mix_color3", { bg: [1, 0, 0], fg: [0, 0, 1], mix: 0.25 }, [0.75, 0, 0.25]],
    ["divide_color3FA", { in1: [1, 2, 3], in2: 4 }, [0.25, 0.5, 0.75]],
    ["power_color3FA", { in1: [0.5, 1, 0], in2: 2 }, [0.25, 1, 0]],
    ["remap_color3FA", { in: [2, 3, 4], inlow: 2, inhigh: 4, outlow: 0.5 }, [0.5, 0.75, 1]],
    ["clamp_color3FA", { in: [0, 0.5, 1], low: 0.25, high: 0.75 }, [0.25, 0.5, 0.75]],
    ["swizzle_color3_color3", { in: [0.25, 0.5, 0.75], channels: "br1" }, [0.75, 0.25, 1]],
    ["hsvadjust_color3", { in: [1, 0, 0], amount: [0.5, 0.5, 0.5] }, [0.25, 0.5, 0.5]],
    ["colorcorrect_color3", { in: [0.25, 0, 1], gamma: 2, exposure: -1 }, [0.25, 0, 0.5]],
    ["ifgreater_color3", { value1: 1, value2: 2, in1: [1, 0, 0], in2: [0, 1, 0] }, [0, 1, 0]],
  ];
  for (const [id, inputs, color] of cases) {
    assertValues(await materialX("gltf_pbr", { base_color: "Sum" }, node("Sum", id, inputs)), {
      _Color: [...color, 1],
    });
  }
});

test("a picture that is only tinted, placed or taken apart is not baked", async () => {
  const material = await materialX(
    "standard_surface",
    { base_color: "Tinted", specular_roughness: "Green", metalness: "Parts.outb", normal: "Normal" },
    node("Tinted", "multiply_color3", { in1: "Tiles", in2: [1, 0.5, 0.25] }),
    node("Tiles", "tiledimage_color3", { file: "a.png", uvtiling: [2, 3], uvoffset: [0.25, 0] }),
    node("Data", "image_vector3", { file: "a.png", texcoord: "Place", uaddressmode: "clamp" }),
    node("Place", "place2d_vector2", { scale: [2, 2], pivot: [0.5, 0.5], rotate: 90 }),
    node("Green", "extract_vector3", { in: "Data", index: 1 }),
    node("Parts", "separate3_vector3", { in: "Data" }),
    node("Normal", "normalmap_float", { in: "Data", scale: 0.5 }),
  );
  // The picture's top left, (0, 1), goes to (-0.25, 3), and to (0.75, 0.75) when it is placed.
  assertValues(material, {
    _Color: [1, 0.5, 0.25, 1],
    _MainTex_ST: [2, 3, -0.25, -2],
    _BumpMap_ST: [0.5, 0.5, 0.75, 0.25],
    _BumpMap_Rotation: -90,
    _BumpScale: 0.5,
  });
  const maps = ["_MainTex", "_MetallicGlossMap", "_BumpMap"].map(material.imageOf);
  assert.deepEqual(maps.map(({ bytes, srgb }) => bytes && srgb), [true, false, false]);
  assert.equal(material.textures._BumpMap.sampling.wrapU, "clamp");
});

test("arithmetic between pictures is baked in linear light, with each at its own tiling", async () => {
  const mixed = node("Mixed", "mix_color3", { bg: [0, 0.5, 0], fg: "Picture", mix: "Mask" });
  const masked = await materialX("gltf_pbr", { base_color: "Mixed" }, mixed, PICTURE, MASK);
  assertNear(masked.texels("_MainTex"), [255, 128, 0, 255, 0, srgb(0.5), 0, 255], 1);

  const stripes = node("Stripes", "tiledimage_float", { file: "mask.png", uvtiling: [2, 1] });
  const product = node("Product", "multiply_float", { in1: "Stripes", in2: "Mask" });
  const striped = await materialX("gltf_pbr", { roughness: "Product" }, product, stripes, MASK);
  assert.deepEqual(striped.texels("_MetallicGlossMap").filter((_, i) => i % 4 === 1), [255, 0, 0, 0]);
});

test("a vertex colour may multiply a picture", async () => {
  const nodes = PICTURE + node("Vertex", "geompropvalue_color3", { geomprop: "tint" }) +
    node("Product", "multiply_color3", { in1: "Picture", in2: "Vertex" });
  const mesh = square("S", "rel material:binding = </M>\ncolor3f[] primvars:tint = [(1, 0.5, 0)]");
  const material = await firstMaterial(mesh + network("standard_surface", { base: 0.5, base_color: "Product" }, nodes));
  assertValues(material, { _Color: [0.5, 0.25, 0, 1] });
  assert.equal(material.imageOf("_MainTex").name, "a.png");
});

test("a node that cannot be followed costs one input, with a warning", async () => {
  const noise = node("Noise", "noise3d_float");
  const rough = await materialX(
    "standard_surface",
    { base_color: "Picture", specular_roughness: "Noise" },
    PICTURE,
    noise,
  );
  assertValues(rough, { _Smoothness: 0.8 });
  assert.equal(rough.imageOf("_MainTex").name, "a.png");
  assert.equal(rough.warnings.length, 1);
  assert.match(rough.warnings[0], /"M" goes without its specular_roughness, which comes from "ND_noise3d_float"/);

  const marble = node("Marble", "mix_color3", { bg: [1, 0, 0], fg: [0, 0, 1], mix: "Noise" });
  assertValues(await materialX("gltf_pbr", { base_color: "Marble" }, marble, noise), { _Color: [0.5, 0, 0.5, 1] });

  const circle = await materialX("gltf_pbr", { roughness: "Loop" }, node("Loop", "add_float", { in1: "Loop" }));
  assert.match(circle.warnings[0], /a circle of nodes/);
  const squares = Array.from({ length: 60 }, (_, i) => {
    const source = i > 0 ? `Square${i - 1}` : "Mask";
    return node(`Square${i}`, "multiply_float", { in1: source, in2: source });
  });
  assert.match((await materialX("gltf_pbr", { roughness: "Square59" }, MASK, ...squares)).warnings[0], /too long/);
});

test("a preview surface is preferred, unless it only stands in for one with pictures", async () => {
  const preview = `token outputs:surface.connect = </M/Preview.outputs:surface>
    ${shader("Preview", "UsdPreviewSurface", inputsOf({ diffuseColor: [0, 1, 0] }))}`;
  assertValues(await materialX("gltf_pbr", { base_color: [1, 0, 0] }, preview), { _Color: [0, 1, 0, 1] });
  assertValues(await materialX("gltf_pbr", { base_color: "Picture" }, preview, PICTURE), { _Color: [1, 1, 1, 1] });
});

test("a MaterialX document's materials are referred to, and their inputs overridden", async () => {
  const document = `<?xml version="1.0"?>
    <materialx version="1.39" colorspace="lin_rec709" fileprefix="maps/">
      <nodegraph name="Graph">
        <input name="tint" type="color3" value="0.5, 1, 1" colorspace="srgb_texture" />
        <image name="wood" type="color3"><input name="file" type="filename" value="a.png" colorspace="srgb_texture" /></image>
        <multiply name="tinted" type="color3">
          <input name="in1" type="color3" nodename="wood" /><input name="in2" type="color3" interfacename="tint" />
        </multiply>
        <output name="color" type="color3" nodename="tinted" />
      </nodegraph>
      <constant name="half" type="float"><input name="value" type="float" value="0.5" /></constant>
      <standard_surface name="Surface" type="surfaceshader">
        <input name="base_color" type="color3" nodegraph="Graph" />
        <input name="metalness" type="float" nodename="half" />
        <input name="specular_roughness" type="float" value="1" />
      </standard_surface>
      <surfacematerial name="Wood" type="material">
        <input name="surfaceshader" type="surfaceshader" nodename="Surface" />
      </surfacematerial>
    </materialx>`;
  const files = { "looks/wood.mtlx": document, "looks/maps/a.png": FILES["a.png"] };
  const body = `${BOUND}def "M" (references = @looks/wood.mtlx@</MaterialX/Materials/Wood>) {
    float inputs:specular_roughness = 0.25
  }`;
  const material = await firstMaterial(body, files);
  assertValues(material, { _Color: [0.214041, 1, 1, 1], _Metallic: 0.5, _Smoothness: 0.75 });
  assert.deepEqual([material.imageOf("_MainTex").name, material.warnings], ["looks/maps/a.png", []]);
  await assert.rejects(firstMaterial(body, { "looks/wood.mtlx": "<svg/>" }), /wood.mtlx.*not MaterialX/);
});

test("OmniPBR and OmniGlass are read by their inputs", async () => {
  const plain = await omniverse("OmniPBR", {
    diffuse_color_constant: [1, 0.5, 0],
    diffuse_tint: [0.5, 1, 1],
    metallic_constant: 1,
    opacity_constant: 0.5,
    emissive_intensity: 5000,
  });
  assertValues(plain, { _Color: [0.5, 0.5, 0, 1], _Metallic: 1, _EmissionColor: [0, 0, 0] });

  const mapped = await omniverse("OmniPBR", {
    diffuse_texture: "a.png",
    texture_scale: [2, 2],
    normalmap_texture: "a.png",
    enable_ORM_texture: 1,
    ORM_texture: "a.png",
    reflection_roughness_texture_influence: 0.5,
    enable_opacity: 1,
    opacity_constant: 0.5,
  });
  assertValues(mapped, { _Color: [1, 1, 1, 0.5], _MainTex_ST: [2, 2, 0, -1], _Metallic: 0 });
  assert.deepEqual(mapped.texels("_BumpMap").slice(4, 7), [0, 191, 255]);
  assertNear(mapped.texels("_MetallicGlossMap")[5], 255 * 0.25 + 64 * 0.5, 0.5);

  const glass = await omniverse("OmniGlass", { glass_color: [0, 1, 0], frosting_roughness: 0.25 });
  assertValues(glass, { _Color: [0, 1, 0, 1], _Transmission: 1, _Smoothness: 0.75, _Ior: 1.491 });

  const derived = await omniverse("Oak", { diffuse_color_constant: [1, 0, 0] });
  assertValues(derived, { _Color: [1, 0, 0, 1] });
  assert.match(derived.warnings[0], /"Oak.mdl"/);
  assert.match((await omniverse("Oak", {})).warnings[0], /"Oak", which is not read/);
});

test("a simple solid with a picture gets coordinates that stand it upright", async () => {
  const material = network("realitykit_pbr", { baseColor: "Picture" }, PICTURE);
  const { mesh } = await firstMaterial(`def Sphere "S" { rel material:binding = </M> }\n${material}`);
  const heights = mesh.positions.filter((_, i) => i % 3 === 1);
  const downs = mesh.uvs.filter((_, i) => i % 2 === 1).map((v) => mesh.uvOrigin === "bottom-left" ? 1 - v : v);
  assertNear([...downs.map((v) => Math.cos(Math.PI * v))], [...heights], 1e-5);
});

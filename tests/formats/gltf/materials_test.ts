// The square is seen head on. Under a light along the view, glTF's BRDF has a closed form there.
import { corners, gltfTests, linear, QUAD, unlit, valueAt } from "../../support/gltf.ts";
import { assert, assertFails, assertNear, evenLight } from "../../support/mod.ts";

const test = gltfTests();
const COLOR = [0.8, 0.4, 0.2];
const BLACK = [0, 0, 0];

/** Extensions are named without their prefix. */
function material(color, metallicFactor, roughnessFactor, extensions = {}) {
  return {
    pbrMetallicRoughness: { baseColorFactor: [...color, 1], metallicFactor, roughnessFactor },
    extensions: Object.fromEntries(Object.entries(extensions).map(([name, value]) => [`KHR_materials_${name}`, value])),
  };
}

/** Shines π lux from an angle towards +X of the view, or towards +Y. */
function sun(file, angle = 0, towards = "x") {
  const sine = Math.sin(angle / 2);
  const cosine = Math.cos(angle / 2);
  const rotation = towards === "x" ? [0, sine, 0, cosine] : [-sine, 0, 0, cosine];
  return file.light({ type: "directional", intensity: Math.PI }, { rotation });
}

/** What the specular lobe gives head on under the sun, before Fresnel. */
const peak = (roughness) => 0.25 / roughness ** 4;
const dielectric = (color, roughness, f0 = 0.04) => color.map((value) => (1 - f0) * value + f0 * peak(roughness));
const times = (color, factor) => color.map((value) => value * factor);
const matte = (color, extensions) => material(color, 0, 1, { specular: { specularFactor: 0 }, ...extensions });

/** Within a part of the brightest channel, since renderers may make up for the energy that GGX loses. */
function assertLight(frame, expected, part = 0.03) {
  assertNear(valueAt(frame), expected, part * Math.max(...expected, 0.01));
}

test(
  "metal and dielectric reflect as the BRDF says, and the default material is rough metal",
  async (file, { draw }) => {
    file.quad(material(COLOR, 0, 0.5));
    sun(file);
    assertLight(await draw(file), dielectric(COLOR, 0.5));
    file.json.materials[0] = material(COLOR, 1, 0.3);
    assertLight(await draw(file), times(COLOR, peak(0.3)));
    file.json.materials[0] = material([1, 1, 1], 1, 1);
    const roughMetal = valueAt(await draw(file));
    file.json.meshes[0].primitives[0].material = undefined;
    assertNear(valueAt(await draw(file)), roughMetal, 0);
  },
);

test("roughness is in green and metalness in blue, both linear", async (file, { draw }) => {
  file.quad(material(COLOR, 0.5, 0.5));
  file.json.materials[0].pbrMetallicRoughness.metallicRoughnessTexture = await file.map([[[0, 153, 102]]]);
  sun(file);
  assertLight(await draw(file), dielectric(COLOR, 0.3).map((value, i) => 0.8 * value + 0.2 * COLOR[i] * peak(0.3)));
});

test("occlusion is in red, and dims the environment but not a light", async (file, { draw }) => {
  file.quad({ ...matte(COLOR), occlusionTexture: await file.map([[[102, 255, 0]]], { strength: 0.5 }) });
  sun(file);
  assertLight(await draw(file, { environment: evenLight() }), times(COLOR, 1 + 0.7), 0.01);
});

test("occlusion shares the metal's picture where both can, and shows the same either way", async (file, tools) => {
  const grey = [102, 0, 0];
  const metal = [255, 153, 102];
  async function look(occlusionTexture, metallicRoughnessTexture, other = {}) {
    const plain = material(COLOR, 1, 1);
    const pbrMetallicRoughness = { ...plain.pbrMetallicRoughness, metallicRoughnessTexture };
    file.json.materials = [{ pbrMetallicRoughness, occlusionTexture }, other];
    const model = await tools.load(file);
    const [one, two] = ["_OcclusionMap", "_MetallicGlossMap"].map((name) => model.materials[0].getTexture(name));
    return { shared: one === two, light: valueAt(await tools.draw(model, { environment: evenLight() })) };
  }
  file.quad();
  const occlusion = await file.map([[grey]]);
  const metals = await file.map([[metal]]);
  const packed = await file.map([[[102, 153, 102]]]);
  const { light } = await look(packed, packed);
  assert.deepEqual(await look(occlusion, metals), { shared: true, light });
  assert.deepEqual(await look(await file.map([[grey, grey]]), metals), { shared: false, light });
  const usingRed = material(COLOR, 1, 1, { clearcoat: { clearcoatTexture: metals } });
  assert.deepEqual(await look(occlusion, metals, usingRed), { shared: false, light });
  assertNear(light.slice(0, 3), times((await look(undefined, metals)).light.slice(0, 3), 0.4), 1e-3);
});

test("emission is its factor times its sRGB texture times its strength", async (file, { draw }) => {
  const glowing = material(BLACK, 0, 1, { emissive_strength: { emissiveStrength: 8 } });
  file.quad({ ...glowing, emissiveFactor: COLOR, emissiveTexture: await file.map([[128]]) });
  assertLight(await draw(file), times(COLOR, 8 * linear(128)), 0.01);
});

test("a normal map's green points up, with given, generated or mirrored tangents", async (file, { draw }) => {
  const normalTexture = await file.map([[[204, 153, 230]]], { scale: 0.5 });
  const [x, y, z] = [0.5 * 0.6, 0.5 * 0.2, 0.804].map((value, _, all) => value / Math.hypot(...all));
  const cases = [
    [{}, {}, [x, y, z]],
    [{ TANGENT: corners([0, 1, 0, 1]) }, {}, [-y, x, z]],
    [{ TANGENT: corners([1, 0, 0, -1]) }, {}, [x, -y, z]],
    [{ TEXCOORD_0: QUAD.uvs.map(([u, v]) => [1 - u, v]) }, {}, [-x, y, z]],
    [{}, { scale: [-1, 1, 1] }, [-x, y, z]],
    [{ NORMAL: undefined, TANGENT: corners([0, 1, 0, 1]) }, {}, [x, y, z]],
  ];
  for (const [attributes, node, expected] of cases) {
    file.json.scenes = [{ nodes: [file.quad({ normalTexture }, { attributes, ...node })] }];
    const normal = valueAt(await draw(file, { passes: ["normal"] }), 0, 0, "normal");
    assertNear(normal, expected, 0.01, JSON.stringify([attributes, node]));
  }
});

test("an unlit material ignores light and emission", async (file, { draw }) => {
  file.quad({ ...unlit([...COLOR, 1]), emissiveFactor: [1, 1, 1] });
  sun(file);
  assertLight(await draw(file), COLOR, 0.002);
});

test("ior and specular set what a dielectric reflects", async (file, { draw }) => {
  file.quad(material(COLOR, 0, 0.5, { ior: { ior: 2 } }));
  sun(file);
  assertLight(await draw(file), dielectric(COLOR, 0.5, 1 / 9));
  const specular = {
    specularFactor: 0.5,
    specularTexture: await file.map([[[0, 0, 0, 204]]]),
    specularColorFactor: [2, 1, 0.5],
    specularColorTexture: await file.map([[188]]),
  };
  file.json.materials[0] = material(BLACK, 0, 0.3, { specular });
  assertLight(await draw(file), times([2, 1, 0.5], 0.04 * 0.4 * linear(188) * peak(0.3)));
});

test("specular-glossiness replaces the metallic fallback", async (file, { draw }) => {
  const pbrSpecularGlossiness = {
    diffuseFactor: [...COLOR, 1],
    specularFactor: [0.1, 0.2, 0.4],
    glossinessFactor: 0.875,
    specularGlossinessTexture: await file.map([[[188, 188, 188, 204]]]),
  };
  file.quad(material(BLACK, 1, 1, { pbrSpecularGlossiness }));
  sun(file);
  const f0 = times([0.1, 0.2, 0.4], linear(188));
  assertLight(await draw(file), COLOR.map((value, i) => (1 - f0[2]) * value + f0[i] * peak(0.3)));
});

test("a clearcoat adds its own highlight over the base", async (file, { draw }) => {
  const packed = await file.map([[[204, 153, 0]]]);
  const maps = { clearcoatTexture: packed, clearcoatRoughnessTexture: packed };
  file.quad(matte(COLOR, { clearcoat: { clearcoatFactor: 0.5, clearcoatRoughnessFactor: 0.5, ...maps } }));
  sun(file);
  assertLight(await draw(file), dielectric(COLOR, 0.3, 0.04 * 0.4));
});

test("sheen has its colour at a slant, and nothing head on", async (file, { draw }) => {
  file.quad(matte(BLACK, { sheen: { sheenColorFactor: COLOR, sheenRoughnessFactor: 0.8 } }));
  file.json.scenes = [{ nodes: [0, sun(file)] }];
  assertLight(await draw(file), BLACK);
  file.json.scenes = [{ nodes: [0, sun(file, Math.PI / 3)] }];
  const light = valueAt(await draw(file));
  // The Charlie distribution, with Ashikhmin's visibility, which the specification's fit is near to.
  const lobe = (2 + 1 / 0.64) * 0.5 ** (1 / 0.64) / 2 * 0.5 / 4;
  assertNear(light[0], COLOR[0] * lobe, 0.4 * COLOR[0] * lobe);
  assertNear(times(light, COLOR[0] / light[0]), COLOR, 0.005);
});

test("anisotropy widens the highlight along the tangent, as turned by its rotation", async (file, { draw }) => {
  const anisotropy = { anisotropyStrength: 0.6 };
  file.quad(material([1, 1, 1], 1, 0.3, { anisotropy }));
  const angle = 0.4;
  const narrow = 0.09;
  const wide = narrow + (1 - narrow) * 0.36;
  const lobe = (alpha) => {
    const spread = (Math.sin(angle / 2) / alpha) ** 2 + Math.cos(angle / 2) ** 2;
    const masking = Math.cos(angle) + Math.hypot(alpha * Math.sin(angle), Math.cos(angle));
    return 0.5 * Math.cos(angle) / (wide * narrow * spread ** 2 * masking);
  };
  for (const [rotation, towards, alpha] of [[0, "x", wide], [0, "y", narrow], [Math.PI / 2, "y", wide]]) {
    anisotropy.anisotropyRotation = rotation;
    file.json.scenes = [{ nodes: [0, sun(file, angle, towards)] }];
    assertLight(await draw(file), [lobe(alpha)]);
  }
});

test(
  "a film a quarter of a wave thick cancels green's reflection, and half a wave does not",
  async (file, { draw }) => {
    const iridescence = { iridescenceFactor: 1, iridescenceIor: Math.sqrt(1.5) };
    file.quad(material(BLACK, 0, 0.3, { iridescence }));
    sun(file);
    for (const [waves, reflectance] of [[0.25, 0], [0.5, 0.04]]) {
      iridescence.iridescenceThicknessMaximum = waves * 545 / Math.sqrt(1.5);
      assertNear(valueAt(await draw(file))[1] / peak(0.3), reflectance, 0.004);
    }
  },
);

test("diffuse transmission moves light from the lit side to the other", async (file, { draw }) => {
  const passing = { diffuseTransmissionFactor: 0.25, diffuseTransmissionColorFactor: [0.2, 1, 0.6] };
  file.quad(matte(COLOR, { diffuse_transmission: passing }));
  for (const [angle, expected] of [[0, times(COLOR, 0.75)], [Math.PI, times([0.2, 1, 0.6], 0.25)]]) {
    file.json.scenes = [{ nodes: [0, sun(file, angle)] }];
    assertLight(await draw(file), expected);
  }
});

const glass = (color, extensions) => material(color, 0, 0, { transmission: { transmissionFactor: 1 }, ...extensions });

test("glass tints what is behind it, and a volume absorbs by its scaled thickness", async (file, { draw }) => {
  file.quad(glass(COLOR), { scale: [2, 2, 2] });
  file.quad(unlit([0.5, 0.5, 0.5, 1]), { translation: [0, 0, -3] });
  assertLight(await draw(file), times(COLOR, 0.96 * 0.5));
  const volume = { thicknessFactor: 0.5, attenuationDistance: 0.5, attenuationColor: COLOR };
  file.json.materials[0] = glass([1, 1, 1], { volume });
  assertLight(await draw(file), COLOR.map((value) => 0.96 * 0.5 * value ** 2));
});

test("a volume bends light by Snell's law, and dispersion bends blue the most", async (file, { draw }) => {
  const prism = glass([1, 1, 1], { volume: { thicknessFactor: 2 }, dispersion: { dispersion: 8 } });
  file.quad(prism, { attributes: { NORMAL: corners([0.6, 0, 0.8]) } });
  // The wall's brightness tells where a ray meets it.
  const COLOR_0 = QUAD.uvs.map(([u]) => [u, u, u]);
  file.quad(unlit(), { attributes: { COLOR_0 }, translation: [0, 0, -3] });
  const frame = await draw(file, { size: [64, 64] });
  const expected = [1.4, 1.5, 1.6].map((ior) => {
    const shift = 2 * Math.sin(Math.asin(0.6) - Math.asin(0.6 / ior));
    return 0.96 * (1 + 1 / 64 - shift) / 2;
  });
  assertNear(valueAt(frame), expected, 0.01);
});

test(
  "clear glass stays visible on a transparent background, and lets most of the page through",
  async (file, { draw }) => {
    file.quad(glass([1, 1, 1]));
    const [, , , alpha] = valueAt(await draw(file, { environment: evenLight() }));
    assert.ok(alpha > 0.1 && alpha < 0.6, `alpha is ${alpha}`);
  },
);

test("point and spot lights fall off with distance, range and cone", async (file, { draw }) => {
  file.quad(matte([1, 1, 1]));
  const x = 9 / 16;
  const y = 1 / 16;
  const height = 2;
  const distance = Math.hypot(x, y, height);
  const cosine = height / distance;
  const spot = { innerConeAngle: 0.1, outerConeAngle: 0.4 };
  const cases = [
    [{ type: "point" }, 1],
    [{ type: "point", range: 3 }, 1 - (distance / 3) ** 4],
    [{ type: "spot", spot }, ((cosine - Math.cos(0.4)) / (Math.cos(0.1) - Math.cos(0.4))) ** 2],
    [{ type: "spot", spot: { outerConeAngle: 0.2 } }, 0],
  ];
  for (const [fields, part] of cases) {
    // A node's scale changes neither a light's range nor its brightness.
    const light = file.light({ color: COLOR, intensity: 10, ...fields }, { translation: [0, 0, 2], scale: [3, 3, 3] });
    file.json.scenes = [{ nodes: [0, light] }];
    const expected = times(COLOR, part * 10 * cosine / distance ** 2 / Math.PI);
    assertNear(valueAt(await draw(file), x, y), expected, 0.005, JSON.stringify(fields));
  }
});

test("an ior of zero is an endless one, and no animation changes it", async (file, { load, draw }) => {
  file.quad(material(COLOR, 0, 0.5, { ior: { ior: 0 } }));
  sun(file);
  file.animate("/materials/0/extensions/KHR_materials_ior/ior", [0, 1], [1.5, 2]);
  const model = await load(file);
  assertLight(await draw(model), dielectric(COLOR, 0.5, 1));
  assertLight(await draw(model.pose(0, 0.5)), dielectric(COLOR, 0.5, 1));
  assert.ok(model.materials[0].getFloat("_Ior") > 1000);
});

test("occlusion that shares the metal's picture keeps its own placement and sampler", async (file, { load, draw }) => {
  const metallicRoughnessTexture = await file.map([[[0, 255, 0], [0, 255, 0]]]);
  const shifted = { extensions: { KHR_texture_transform: { offset: [0.5, 0] } } };
  const occlusionTexture = await file.map([[[51, 0, 0], [204, 0, 0]]], shifted, { magFilter: 9728, wrapS: 33071 });
  file.quad({ ...matte([1, 1, 1]), pbrMetallicRoughness: { metallicRoughnessTexture }, occlusionTexture });
  const reds = async () => {
    const frame = await draw(await load(file), { environment: evenLight() });
    return [-0.5, 0.5].map((x) => valueAt(frame, x)[0]);
  };
  assertNear(await reds(), [0.8, 0.8], 0.01);
  delete occlusionTexture.extensions;
  assertNear(await reds(), [0.2, 0.8], 0.01);
  occlusionTexture.texCoord = 1;
  file.json.meshes[0].primitives[0].attributes.TEXCOORD_1 = file.accessor(QUAD.uvs.map(([u, v]) => [1 - u, v]));
  assertNear(await reds(), [0.8, 0.2], 0.01);
});

test("a damaged picture of such a pair is refused by its own name", async (file, { load }) => {
  const maps = [await file.map([[[9, 9, 9]]]), await file.map([[[9, 9, 9]]])];
  file.quad({ occlusionTexture: maps[0], pbrMetallicRoughness: { metallicRoughnessTexture: maps[1] } });
  for (const index of [0, 1]) {
    const view = file.json.bufferViews[index];
    const whole = view.byteLength;
    for (view.byteLength of [10, 40]) await assertFails(load(file), "INVALID_INPUT", RegExp(`"image ${index}"`));
    view.byteLength = whole;
  }
});

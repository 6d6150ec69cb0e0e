import {
  corners,
  enlarged,
  FLAG,
  FLAG_LIGHT,
  gltfTests,
  imageOf,
  ktx2,
  linear,
  QUAD,
  quarters,
  unlit,
  valueAt,
} from "../../support/gltf.ts";
import { assert, assertNear } from "../../support/mod.ts";

const test = gltfTests();
const [RED, GREEN, BLUE, WHITE] = [0, 4, 8, 12].map((start) => FLAG_LIGHT.slice(start, start + 4));
const NEAREST = 9728;
const LINEAR = 9729;
const LINEAR_MIPMAP_LINEAR = 9987;
const showing = (baseColorTexture, factor) => unlit(factor, { baseColorTexture });

test("base colour is its factor times its sRGB texture times the vertex colour", async (file, { draw }) => {
  file.quad(showing(await file.map([[[200, 150, 100]]]), [0.5, 1, 0.8, 1]));
  const expected = [0.5 * linear(200) * 0.2, linear(150) * 0.4, 0.8 * linear(100), 1];
  const colors = [
    file.accessor(corners([0.2, 0.4, 1])),
    file.accessor(corners([51, 102, 255, 255]), Uint8Array, { normalized: true }),
    file.accessor(corners([13107, 26214, 65535, 65535]), Uint16Array, { normalized: true }),
  ];
  for (const accessor of colors) {
    file.json.meshes[0].primitives[0].attributes.COLOR_0 = accessor;
    assertNear(valueAt(await draw(file)), expected, 2e-3);
  }
});

test("alpha is ignored, tested or blended, by the mode", async (file, { draw }) => {
  const ramp = await file.map([[[255, 255, 255, 51], [255, 255, 255, 153]]]);
  file.quad(showing(ramp));
  const modes = [
    [{}, [1, 1]],
    [{ alphaMode: "MASK" }, [0, 1]],
    [{ alphaMode: "MASK", alphaCutoff: 0.7 }, [0, 0]],
    [{ alphaMode: "BLEND", alphaCutoff: 0.7 }, [0.2, 0.6]],
  ];
  for (const [fields, alphas] of modes) {
    file.json.materials[0] = { ...showing(ramp), ...fields };
    const frame = await draw(file);
    assertNear([-0.5, 0.5].map((x) => valueAt(frame, x)[3]), alphas, 2e-3, JSON.stringify(fields));
  }
});

test("blended surfaces are drawn from back to front, in whatever order they are listed", async (file, { draw }) => {
  file.quad({ ...unlit([1, 0, 0, 0.5]), alphaMode: "BLEND" }, { translation: [0, 0, 2] });
  file.quad({ ...unlit([0, 1, 0, 0.5]), alphaMode: "BLEND" }, { translation: [0, 0, 1] });
  file.quad(unlit(BLUE));
  for (const nodes of [[0, 1, 2], [2, 1, 0]]) {
    file.json.scenes = [{ nodes }];
    assertNear(valueAt(await draw(file)), [0.5, 0.25, 0.25, 1], 2e-3);
  }
});

test("a texture reads the set of coordinates that it names", async (file, { draw }) => {
  const info = await file.map(FLAG);
  const mirrored = QUAD.uvs.map(([u, v]) => [1 - u, v]);
  file.quad(showing(info), { attributes: { TEXCOORD_1: mirrored, TEXCOORD_5: corners([0.25, 0.75]) } });
  info.texCoord = 1;
  assertNear(quarters(await draw(file)), [GREEN, RED, WHITE, BLUE].flat(), 1e-3);
  info.extensions = { KHR_texture_transform: { texCoord: 5 } };
  assertNear(quarters(await draw(file)), corners(BLUE).flat(), 1e-3);
});

test("a sampler wraps each axis in its own way", async (file, { draw }) => {
  const REPEAT = 10497;
  const CLAMP = 33071;
  const MIRROR = 33648;
  const TEXCOORD_0 = QUAD.uvs.map(([u, v]) => [u + 1, v + 1]);
  file.quad(showing(await file.map(FLAG)), { attributes: { TEXCOORD_0 } });
  const cases = [
    [{}, [RED, GREEN, BLUE, WHITE]],
    [{ wrapS: CLAMP, wrapT: REPEAT }, [GREEN, GREEN, WHITE, WHITE]],
    [{ wrapS: MIRROR, wrapT: CLAMP }, [WHITE, BLUE, WHITE, BLUE]],
    [{ wrapT: MIRROR }, [BLUE, WHITE, RED, GREEN]],
  ];
  for (const [wraps, colors] of cases) {
    file.json.samplers[0] = { magFilter: NEAREST, ...wraps };
    assertNear(quarters(await draw(file)), colors.flat(), 1e-3, JSON.stringify(wraps));
  }
});

test("a sampler's filters blend texels in linear light, or pick one", async (file, { draw }) => {
  file.quad(showing(await file.map([[0, 255]], {}, { magFilter: LINEAR })));
  assertNear(valueAt(await draw(file), 1 / 16), 9 / 16, 0.01);
  // Each pixel now spans four copies of the image, and has its centre on a white texel.
  file.json.meshes[0].primitives[0].attributes.TEXCOORD_0 = file.accessor(QUAD.uvs.map(([u]) => [64 * u + 0.75, 0]));
  for (const [minFilter, level] of [[NEAREST, 1], [LINEAR_MIPMAP_LINEAR, 0.5]]) {
    file.json.samplers[0] = { minFilter };
    assertNear(valueAt(await draw(file)), level, 0.01, `filter ${minFilter}`);
  }
});

test("a texture transform scales, then rotates, then offsets", async (file, { draw }) => {
  const info = await file.map(FLAG);
  file.quad(showing(info));
  const cases = [
    [{ offset: [0.5, 0] }, [GREEN, RED, WHITE, BLUE]],
    [{ scale: [0.5, 1] }, [RED, RED, BLUE, BLUE]],
    // The coordinates turn anticlockwise, so the image turns clockwise.
    [{ rotation: Math.PI / 2 }, [BLUE, RED, WHITE, GREEN]],
    [{ scale: [0.5, 1], rotation: Math.PI / 2, offset: [0.5, 0] }, [WHITE, WHITE, BLUE, BLUE]],
  ];
  for (const [transform, colors] of cases) {
    info.extensions = { KHR_texture_transform: transform };
    assertNear(quarters(await draw(file)), colors.flat(), 1e-3, JSON.stringify(transform));
  }
});

test("a WebP or Basis texture is read, with a fallback or without", async (file, { draw }) => {
  file.quad(showing(await file.map([[0]])));
  const images = {
    EXT_texture_webp: await (await imageOf(FLAG)).webp({ lossless: true }).toBuffer(),
    KHR_texture_basisu: await ktx2(enlarged(FLAG, 8), { uastc: true, zstandard: true }),
  };
  for (const [extension, bytes] of Object.entries(images)) {
    const extensions = { [extension]: { source: file.add("images", { bufferView: file.view(bytes) }) } };
    file.json.extensionsRequired = [extension];
    for (const source of [0, undefined]) {
      file.json.textures[0] = { sampler: 0, source, extensions };
      assertNear(quarters(await draw(file)), FLAG_LIGHT, 0.02, extension);
    }
  }
});

test("a variant swaps the materials that it maps, and leaves the rest", async (file, { draw, load }) => {
  const flag = file.add("materials", showing(await file.map(FLAG)));
  const extensions = { KHR_materials_variants: { mappings: [{ material: flag, variants: [1] }] } };
  file.quad(unlit(BLUE), { primitive: { extensions } });
  file.json.extensions = { KHR_materials_variants: { variants: [{ name: "plain" }, { name: "flag" }] } };
  const model = await load(file);
  assertNear(quarters(await draw(model.setVariant("flag"))), FLAG_LIGHT, 1e-3);
  assertNear(valueAt(await draw(model.setVariant("plain"))), BLUE, 0);
});

/** Gives the first primitive a variant for each material, under these names. */
function addVariants(file, materials, names) {
  const mappings = materials.map((material, index) => ({
    material: file.add("materials", material),
    variants: [index],
  }));
  file.json.meshes[0].primitives[0].extensions = { KHR_materials_variants: { mappings } };
  file.json.extensions = { KHR_materials_variants: { variants: names.map((name) => ({ name })) } };
}

test("variants of one name stay apart", async (file, { draw, load }) => {
  file.quad();
  const colors = [[1, 0, 0, 1], [0, 1, 0, 1], BLUE];
  addVariants(file, colors.map((color) => unlit(color)), ["paint", "paint", "paint 2"]);
  const model = await load(file);
  for (const [index, color] of colors.entries()) assertNear(valueAt(await draw(model.setVariant(index))), color, 0);
  assertNear(valueAt(await draw(model.setVariant("paint 2"))), BLUE, 0);
});

test("a variant reads its own set of coordinates, however high", async (file, { draw, load, warnings }) => {
  const attributes = Object.fromEntries([0, 1, 2, 3, 4].map((set) => [`TEXCOORD_${set}`, corners([0.25, 0.75])]));
  file.quad(showing(await file.map(FLAG)), { attributes: { ...attributes, TEXCOORD_5: QUAD.uvs } });
  addVariants(file, [showing(await file.map(FLAG, { texCoord: 5 }))], ["flag"]);
  const model = await load(file);
  assertNear(valueAt(await draw(model), 0.5, 0.5), BLUE, 1e-3);
  assertNear(quarters(await draw(model.setVariant("flag"))), FLAG_LIGHT, 1e-3);
  assert.deepEqual(warnings, []);
  for (const texCoord of [1, 2, 3]) file.add("materials", showing(await file.map(FLAG, { texCoord })));
  await load(file);
  assert.match(warnings.join(), /variants of mesh "mesh 0" may read the wrong texture coordinates/);
});

test("a variant's normal map follows its own coordinates", async (file, { draw, load }) => {
  const leaning = async (texCoord) => ({ normalTexture: await file.map([[[204, 128, 230]]], { texCoord }) });
  file.quad(await leaning(0), { attributes: { TEXCOORD_1: QUAD.uvs.map(([u, v]) => [1 - v, u]) } });
  addVariants(file, [await leaning(1)], ["turned"]);
  const model = await load(file);
  const normal = async () => valueAt(await draw(model, { passes: ["normal"] }), 0, 0, "normal");
  assertNear(await normal(), [0.6, 0, 0.8], 0.01);
  model.setVariant("turned");
  assertNear(await normal(), [0, 0.6, 0.8], 0.01);
});

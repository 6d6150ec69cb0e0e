import { FbxBuilder } from "../../support/fbx.ts";
import { drawFile, png } from "../../support/meshes.ts";
import { assert, assertFails, assertNear, pixel, renderTest, tempFolder, test } from "../../support/mod.ts";
import { read } from "./support.ts";

const RED = [255, 0, 0];
const GREEN = [0, 255, 0];
const BLUE = [0, 0, 255];
const YELLOW = [255, 255, 0];
const FLAG = await png([[RED, GREEN], [BLUE, YELLOW]]);
const grey = (level) => png([[[level, level, level]]]);

/** A square that fills the front camera's view. Its second coordinates are upside down. */
function square(properties = {}, options = {}) {
  const file = new FbxBuilder(options);
  const layers = [
    file.layer("UV", "ByVertice", { UV: [0, 0, 1, 0, 1, 1, 0, 1] }, "first"),
    file.layer("UV", "ByVertice", { UV: [0, 1, 1, 1, 1, 0, 0, 0] }, "second"),
    ...file.isOld ? [file.layer("Texture", "AllSame", { TextureId: [0] })] : [],
  ];
  const [model] = file.mesh("square", {}, {
    vertices: [-1, -1, 0, 1, -1, 0, 1, 1, 0, -1, 1, 0],
    corners: [0, 1, 2, -4],
    layers,
  });
  return Object.assign(file, { model, material: file.add("Material", "paint", "", properties, [], model) });
}

const within = (prefix, properties) =>
  Object.fromEntries(Object.entries(properties).map(([name, value]) => [prefix + name, value]));

async function assertValues(file, expected) {
  const { materials: [{ values }] } = await read(file);
  for (const [name, value] of Object.entries(expected)) assertNear([values[name]].flat(), [value].flat(), 1e-6, name);
}

test("FBX's Phong becomes Standard, and Blender's values come back as they were", async () => {
  const phong = { DiffuseColor: [1, 0.5, 0], DiffuseFactor: 0.8, SpecularColor: [0.25, 0, 0], ShininessExponent: 30 };
  await assertValues(square({ ...phong, ReflectionFactor: 1 }), {
    _Color: [0.8, 0.4, 0, 1],
    _Smoothness: 0.5,
    _Specular: 0.5,
  });
  const principled = { ShininessExponent: 49, ReflectionFactor: 0.25, SpecularFactor: 0.25 };
  await assertValues(square(principled, { creator: "Blender (stable FBX IO) - 3.4.1" }), {
    _Smoothness: 0.7,
    _Metallic: 0.25,
    _Specular: 1,
  });
  for (
    const [properties, alpha] of [
      [{ TransparencyFactor: 1 }, 1],
      [{ TransparencyFactor: 0.25 }, 0.75],
      [{ TransparencyFactor: 1, TransparentColor: [0.4, 0.4, 0.4] }, 0.6],
      [{ TransparencyFactor: 0, TransparentColor: [1, 1, 1], Opacity: 0.3 }, 0.3],
      [{ Opacity: 0 }, 1],
    ]
  ) await assertValues(square(properties), { _Color: [0.8, 0.8, 0.8, alpha] });
});

test("FBX has the physically based materials of 3ds Max and Maya", async () => {
  const expected = { _Color: [0.5, 0.25, 0, 1], _Metallic: 0.75, _Smoothness: 0.9 };
  for (
    const properties of [
      within("3dsMax|Parameters|", {
        base_color: [1, 0.5, 0, 1],
        base_weight: 0.5,
        metalness: 0.75,
        roughness: 0.9,
        roughness_inv: 1,
      }),
      within("3dsMax|main|", { basecolor: [0.5, 0.25, 0, 1], metalness: 0.75, roughness: 0.1, useGlossiness: 2 }),
      within("Maya|", { baseColor: [1, 0.5, 0], base: 0.5, metalness: 0.75, specularRoughness: 0.1 }),
      within("Maya|", { base_color: [0.5, 0.25, 0], metallic: 0.75, roughness: 0.1 }),
    ]
  ) await assertValues(square({ DiffuseColor: [0, 0, 1], ...properties }), expected);
});

test("FBX maps are packed as Standard reads them", async () => {
  const file = square(within("3dsMax|main|", { basecolor: [0, 0, 0], roughness: 0.5, useGlossiness: 1, ao_map_on: 0 }));
  const maps = {
    base_color_map: FLAG,
    opacity_map: await grey(100),
    roughness_map: await grey(55),
    metalness_map: await grey(30),
  };
  for (const [name, content] of Object.entries(maps)) {
    file.texture(file.material, `3dsMax|main|${name}`, "same name.png", { content });
  }
  file.texture(file.material, "3dsMax|main|ao_map", "switched off.png");
  const { materials: [{ textures, values, mode }], images } = await read(file);
  const firstTexel = (name) => [...images[textures[name].image].pixels.data.subarray(0, 4)];
  assert.deepEqual(firstTexel("_MainTex"), [...RED, 100]);
  assert.deepEqual((firstTexel("_MetallicGlossMap")).slice(1, 3), [200, 30]);
  assert.deepEqual([values._Color, values._Smoothness, values._Metallic, mode], [[1, 1, 1, 1], 0, 1, "Fade"]);
});

test("an FBX colour map that is its own opacity map cuts out, or else leaves the surface solid", async () => {
  for (const [content, mode] of [[await png([[[...RED, 0], [...RED, 255]]]), "Cutout"], [FLAG, "Opaque"]]) {
    const file = square();
    file.link(file.texture(file.material, "DiffuseColor", "leaf.png", { content }), file.material, "TransparentColor");
    assert.equal((await read(file)).materials[0].mode, mode);
  }
});

renderTest(
  "FBX textures are drawn the right way up, from wherever they are, and keep to the root",
  async (renderer) => {
    using folder = tempFolder();
    const large = await png(
      [RED, BLUE].flatMap((left, row) =>
        Array(8).fill([...Array(8).fill(left), ...Array(8).fill([GREEN, YELLOW][row])])
      ),
    );
    Deno.mkdirSync(folder.path("model/textures"), { recursive: true });
    for (const name of ["model/textures/Flag.png", "secret.png"]) {
      Deno.writeFileSync(folder.path(name), large);
    }
    async function topLeft(path, properties, { version, ...options } = {}) {
      const file = square({ SpecularFactor: 0 }, { version });
      file.texture(...file.isOld ? [file.model, undefined] : [file.material, "DiffuseColor"], path, properties);
      Deno.writeFileSync(folder.path("model/a.fbx"), file.binary());
      const frame = await drawFile(renderer, folder.path("model/a.fbx"), options);
      return pixel(frame, frame.width >> 2, frame.height >> 2).slice(0, 3);
    }
    assertNear(await topLeft("nowhere.png", { content: large }), RED, 3);
    assertNear(await topLeft("..\\..\\art\\flag.PNG", {}, { version: 6100 }), RED, 3);
    assertNear(await topLeft("C:\\art\\Flag.psd", { UVSet: "second" }), BLUE, 3);
    assertNear(await topLeft("Flag.png", { Translation: [0.5, 0.5, 0] }), YELLOW, 3);
    assertNear(await topLeft("Flag.png", { Scaling: [3, 1, 1] }), GREEN, 3);
    assertNear(await topLeft("Flag.png", { Rotation: [0, 0, 90] }), BLUE, 3);
    await assertFails(() => topLeft("gone.png"), "NOT_FOUND", /texture "gone.png"/);
    await assertFails(() => topLeft("../secret.png"), "OUTSIDE_ROOT");
    assertNear(await topLeft("gone.png", {}, { missingTextures: "skip" }), [231, 231, 231], 3);
  },
);

// One rule finds a model's pictures, whatever its format, on disk or in an archive.
import { createRenderer, render } from "../../mod.ts";
import { collada, dressed, material, SQUARE, TEXTURED } from "../support/collada.ts";
import { FbxBuilder } from "../support/fbx.ts";
import { GltfBuilder, png, unlit } from "../support/gltf.ts";
import { bytesOf, drawFile } from "../support/meshes.ts";
import { assert, assertFails, pixel, tempFolder, test } from "../support/mod.ts";
import { paint, shader, square, usda } from "../support/usd.ts";
import { zip } from "../support/zip.ts";

/** Each gives the files of a square that wears a picture, with the model's first. */
const FORMATS = {
  obj: (picture) => ({
    "a.obj": "mtllib a.mtl\nusemtl skin\nv -1 -1 0\nv 1 -1 0\nv 1 1 0\nv -1 1 0\nvt 0 0\nf 1/1 2/1 3/1 4/1\n",
    "a.mtl": `newmtl skin\nmap_Kd ${picture}\n`,
  }),
  collada: (picture) => ({ "a.dae": collada(`<node>${dressed()}</node>`, SQUARE + material(TEXTURED, picture)) }),
  usd(picture) {
    const map = shader("Map", "UsdUVTexture", `asset inputs:file = @${picture}@`);
    const surface = paint("color3f inputs:diffuseColor.connect = </Paint/Map.outputs:rgb>", map);
    return { "a.usda": usda(square("Square", "rel material:binding = </Paint>") + surface) };
  },
  gltf(picture) {
    const file = new GltfBuilder();
    file.quad(unlit(undefined, { baseColorTexture: { index: file.texture(picture) } }));
    return { "a.glb": file.glb() };
  },
  fbx(picture) {
    const file = new FbxBuilder();
    const [model] = file.mesh("square", {}, {
      vertices: [-1, -1, 0, 1, -1, 0, 1, 1, 0, -1, 1, 0],
      corners: [0, 1, 2, -4],
      layers: [file.layer("UV", "ByVertice", { UV: [0, 0, 1, 0, 1, 1, 0, 1] }, "first")],
    });
    file.texture(file.add("Material", "paint", "", {}, [], model), "DiffuseColor", picture);
    return { "a.fbx": file.binary() };
  },
};

const RED = await png([[[255, 0, 0]]]);
const BLUE = await png([[[0, 0, 255]]]);
const renderer = await createRenderer({ size: [8, 8] });

/** Whether the square is red, and the warnings. */
async function outcome(files, zipped, options) {
  using folder = tempFolder();
  const entries = Object.entries(files).map(([name, data]) => [name, bytesOf(data)]);
  const [path] = (zipped ? [["a.zip", zip(Object.fromEntries(entries))]] : entries).map((file) =>
    folder.write(...file)
  );
  const warnings = [];
  const onWarning = (warning) => warnings.push(warning.replace(/^("[^"]*": )+/, ""));
  const [red, green, blue] = pixel(await drawFile(renderer, path, { ...options, onWarning }));
  return [red > green + 80 && red > blue + 80, warnings];
}

for (const [format, filesFor] of Object.entries(FORMATS)) {
  for (const zipped of [false, true]) {
    test(`${format}${zipped ? " in a zip" : ""} finds, substitutes or skips a picture by the one rule`, async () => {
      const given = (picture, others, options) => outcome({ ...filesFor(picture), ...others }, zipped, options);
      assert.deepEqual(await given("wood.png", { "wood.png": RED, "textures/wood.png": BLUE }), [true, []]);
      assert.deepEqual(await given("maps/wood.png", { "textures/Wood.PNG": RED }), [true, []]);
      assert.deepEqual(await given("wood.jpg", { "wood.png": RED }), [true, [
        'using "wood.png" for texture "wood.jpg", which was not found',
      ]]);
      await assertFails(given("wood.jpg", { "oak.png": RED }), "NOT_FOUND", /texture "wood.jpg".*missingTextures/);
      assert.deepEqual(await given("wood.jpg", {}, { missingTextures: "skip" }), [false, [
        'going on without texture "wood.jpg"',
      ]]);
    });
  }
}

test("a job's own picture never stands in for a texture", async () => {
  using folder = tempFolder();
  const [input] = Object.entries(FORMATS.obj("a.jpg")).map((file) => folder.write(...file));
  const job = { input, output: folder.path("{name}.png"), size: 8, env: "none" };
  await render({ ...job, missingTextures: "skip" });
  await assertFails(render(job), "NOT_FOUND", /texture "a.jpg"/);
});

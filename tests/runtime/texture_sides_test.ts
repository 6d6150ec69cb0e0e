// A job decodes no more of a texture than its picture can show.
import { Camera, Scene } from "../../mod.ts";
import { textureSides } from "../../src/shot/texture_sides.ts";
import { batch } from "../batch/support.ts";
import { encodePicture, quadrantPixels } from "../scene/support.ts";
import { GltfBuilder, QUAD, unlit } from "../support/gltf.ts";
import { assert, assertNear, assertSamePicture, readPicture, renderTest, tempFolder } from "../support/mod.ts";

/** A square that shows the middle `part` of a 1024-pixel picture. */
async function modelOf(format, part) {
  const model = new GltfBuilder();
  const baseColorTexture = { index: model.texture(await encodePicture(quadrantPixels(512), format), {}) };
  const TEXCOORD_0 = QUAD.uvs.map((uv) => uv.map((value) => 0.5 + part * (value - 0.5)));
  model.quad(unlit([1, 1, 1, 1], { baseColorTexture }), { attributes: { TEXCOORD_0 } });
  return model.glb();
}

renderTest("a texture is reduced as far as its mapping allows, and the picture stays the same", async (renderer) => {
  using folder = tempFolder();
  for (const [format, part] of [["png", 1], ["jpeg", 1], ["png", 1 / 32]]) {
    const input = folder.write("a.glb", await modelOf(format, part));
    const output = folder.path("a.png");
    const scene = new Scene({ environment: null });
    const model = scene.add(await renderer.load(input));
    const camera = Camera.framing(model, { orthographic: true });
    assertNear([...textureSides(model, camera, [64, 64], false).values()], [0.9 * 64 / part], 0.1);
    await batch({ input, output, size: [64, 64], orthographic: true, antialias: true });
    assertSamePicture(await readPicture(output), await renderer.render(scene, camera), 0.05);
  }
});

renderTest("a loader keeps only the levels that it is told are needed", async (renderer) => {
  const textureSides = async () => new Map([[(await loading).materials[0].getTexture("_MainTex"), 1]]);
  const loading = renderer.load({ name: "a.glb", bytes: await modelOf("png", 1) }, {
    stream: true,
    resolution: 64,
    textureSides,
  });
  const scene = new Scene();
  const { color } = await renderer.render(scene, Camera.framing(scene.add(await loading), { margin: 0 }));
  assert.equal(new Set(new Uint32Array(color.buffer)).size, 1);
});

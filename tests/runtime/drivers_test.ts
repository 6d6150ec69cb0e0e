// What Backlot does about the ways in which drivers differ. `./dev drivers` runs these on several.
import { fileURLToPath } from "node:url";
import { GL, gl } from "../../ffi/gl.ts";
import { createRenderer, Material, Mesh, quad, Texture } from "../../mod.ts";
import { Context } from "../../src/gpu/context.ts";
import { openDevice } from "../../src/gpu/devices.ts";
import { GlTexture } from "../../src/gpu/texture.ts";
import { assert, assertNear, frontCamera, pixel, runDeno, tempFolder, test } from "../support/mod.ts";
import { GREEN, quadrantPixels, sceneOf, surfaceShader, unlit, wall } from "../scene/support.ts";

const WIDTH_PROBE = fileURLToPath(new URL("./fixtures/vector_width.ts", import.meta.url));
const skip = Deno.build.arch !== "aarch64";

async function probeWidth(own) {
  const others = Object.entries(Deno.env.toObject()).filter(([name]) => !/^(LP_NATIVE|MESA_SHADER_CACHE)/.test(name));
  const env = { ...Object.fromEntries(others), ...own };
  const { code, stdout, stderr } = await runDeno([WIDTH_PROBE], { clearEnv: true, env });
  assert.equal(code, 0, stderr);
  return JSON.parse(stdout);
}

test("llvmpipe keeps its wide vectors in every renderer of a process, and a child inherits nothing", async () => {
  assert.deepEqual(await probeWidth({}), { bits: [256, 256], inherited: [] });
}, { skip });

test("a width that the user sets is kept, and its code stays out of the caches of other widths", async () => {
  using folder = tempFolder();
  const found = await probeWidth({ LP_NATIVE_VECTOR_WIDTH: "128", MESA_SHADER_CACHE_DIR: folder.path() });
  const inherited = ["LP_NATIVE_VECTOR_WIDTH=128", `MESA_SHADER_CACHE_DIR=${folder.path()}`];
  assert.deepEqual(found, { bits: [128, 128], inherited });
  assert.deepEqual(folder.list(), []);
}, { skip });

test("a face whose corners share one place in a texture has that texel's colour", async () => {
  await using renderer = await createRenderer({ size: [8, 8] });
  const material = unlit("white").setTexture("_MainTex", Texture.fromPixels(quadrantPixels()));
  const mesh = new Mesh({ ...quad().data, uvs: Array(4).fill([0.75, 0.25]).flat() });
  assertNear(pixel(await renderer.render(sceneOf([wall(material, { mesh })]), frontCamera())), GREEN);
});

test("a texture of integers is complete without a sampler, as an image unit needs, and so are its views", async () => {
  const { device, shimPath, address, destroy } = await openDevice("auto", 1);
  const context = new Context({ shimPath, group: address, index: 0, software: device.software, timeoutSeconds: 60 });
  try {
    for (const form of [{ format: "r32ui" }, { format: "rgba32ui", mipmaps: true }, { format: "r32ui", layers: 2 }]) {
      const texture = GlTexture.create(context, { label: "counts", size: [4, 4], ...form });
      for (const { name } of [texture, ...texture.createLevelViews()]) {
        const filters = new Int32Array(2);
        gl.glGetTextureParameteriv(name, GL.TEXTURE_MAG_FILTER, filters);
        gl.glGetTextureParameteriv(name, GL.TEXTURE_MIN_FILTER, filters.subarray(1));
        assert.deepEqual([...filters], [GL.NEAREST, GL.NEAREST_MIPMAP_NEAREST]);
      }
    }
  } finally {
    await context.release();
    await destroy();
  }
});

test("no reserved macro is made from the names of properties, unless the shader tests for it", async () => {
  await using renderer = await createRenderer({ size: [8, 8] });
  const properties = { _A: { type: "texture" }, _B: { type: "texture" }, own_: { type: "texture" } };
  // The constant could not be declared if its name were a macro. It is pasted together, so the text does not hold it.
  const head = `#define JOIN(a, b) a##b
    const float JOIN(_B_IS_, _A) = 1.0;
    #ifdef own__SET
    const float asked = 1.0;
    #endif`;
  const shader = surfaceShader("s.color.rgb = asked * sample_A(s).rgb * sample_B(s).rgb;", { properties, head });
  const texture = Texture.fromPixels(quadrantPixels());
  const material = new Material(shader);
  for (const name of Object.keys(properties)) material.setTexture(name, texture);
  assertNear(pixel(await renderer.render(sceneOf([wall(material)]), frontCamera()), 6, 1), GREEN);
});

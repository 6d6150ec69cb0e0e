import { createRenderer, Material, Mesh, quad, Texture } from "../../mod.ts";
import {
  assertQuadrants,
  BLUE,
  encodePicture,
  GREEN,
  lightOf,
  plainShader,
  quadrantPixels,
  RED,
  sceneOf,
  solid,
  surfaceShader,
  swatch,
  unlit,
  UPRIGHT,
  wall,
  WHITE,
} from "../scene/support.ts";
import { assert, assertFails, assertNear, frontCamera, pixel, tempFolder, test } from "../support/mod.ts";

const renderer = await createRenderer({ size: [32, 32] });
const quadrants = Texture.fromPixels(quadrantPixels());
const placed = (options) =>
  swatch(renderer, unlit("white").setTexture("_MainTex", quadrants, { filter: "nearest", ...options }));

test("with no tone mapping, every value of an unlit sRGB texture comes back within 1/255", async () => {
  // llvmpipe's anisotropic filter, which is one of the things that software does without, blurs even at one to one.
  const filter = renderer.device.software && Deno.env.has("BACKLOT_SOFTWARE_SHORTCUTS") ? "nearest" : undefined;
  const data = Uint8Array.from({ length: 1024 }, (_, i) => [i >> 2, 255 - (i >> 2), (i >> 2) * 7 & 255, 255][i & 3]);
  const material = unlit("white").setTexture("_MainTex", Texture.fromPixels({ width: 16, height: 16, data }), {
    filter,
  });
  for (const passes of [["color"], ["color", "light"]]) {
    assertNear((await swatch(renderer, material, { size: [16, 16], passes })).color, data, 1);
  }
});

test("_ST tiles and then offsets, within the wrap", async () => {
  assertQuadrants(await placed({}), UPRIGHT);
  assertQuadrants(await placed({ offset: [0.5, 0] }), [GREEN, RED, WHITE, BLUE]);
  assertQuadrants(await placed({ tiling: [0.5, 1], offset: [0, 0.5] }), [BLUE, BLUE, RED, RED]);
  assertQuadrants(await placed({ offset: [1, 0], wrap: "clamp" }), [GREEN, GREEN, WHITE, WHITE]);
  assertQuadrants(await placed({ offset: [1, 1], wrapU: "mirror" }), [GREEN, RED, WHITE, BLUE]);
  assertQuadrants(await placed({ rotation: 90 }), [BLUE, RED, WHITE, GREEN]);

  const material = unlit("white").setTexture("_MainTex", quadrants, { tiling: [2, 3], offset: [4, 5] });
  assert.deepEqual(material.getVector("_MainTex_ST"), [2, 3, 4, 5]);
  assertQuadrants(await swatch(renderer, material.setVector("_MainTex_ST", [-1, 1, 0, 0])), [GREEN, RED, WHITE, BLUE]);
});

test("each texture has its own placement and set of coordinates", async () => {
  const shader = surfaceShader("s.color.rgb = vec3(sample_A(s).r, sample_B(s).g, 0.0);", {
    properties: { _A: { type: "texture" }, _B: { type: "texture" } },
  });
  const material = new Material(shader).setTexture("_A", quadrants, { offset: [0.5, 0] }).setTexture("_B", quadrants, {
    uv: 1,
  });
  const mesh = new Mesh({ ...quad().data, uvs1: Array(8).fill(0.75) });
  const frame = await renderer.render(sceneOf([wall(material, { mesh })]), frontCamera());
  assertQuadrants(frame, [GREEN, [255, 255, 0], [255, 255, 0], GREEN]);
});

test("two properties with one texture share a read only while they read it alike", async () => {
  const shader = surfaceShader("s.color.rgb = vec3(sample_A(s).r, sample_B(s).g, 0.0);", {
    properties: { _A: { type: "texture" }, _B: { type: "texture" } },
  });
  const material = new Material(shader).setTexture("_A", quadrants).setTexture("_B", quadrants);
  const BLACK = [0, 0, 0];
  const YELLOW = [255, 255, 0];
  assertQuadrants(await swatch(renderer, material), [RED, GREEN, BLACK, YELLOW]);
  assertQuadrants(await swatch(renderer, material.setVector("_B_ST", [1, 1, 0.5, 0])), [YELLOW, BLACK, GREEN, RED]);
  material.setVector("_A_ST", [1, 1, 0.5, 0]);
  assertQuadrants(await swatch(renderer, material), [GREEN, RED, YELLOW, BLACK]);
  material.setTexture("_B", quadrants, { wrap: "clamp" });
  assertQuadrants(await swatch(renderer, material), [GREEN, YELLOW, YELLOW, GREEN]);
});

test("a shader's default tiling places its map", async () => {
  const shader = surfaceShader("s.color = sample_A(s);", {
    properties: { _A: { type: "texture" }, _A_ST: { type: "vector", default: [1, 1, 0.5, 0] } },
  });
  assertQuadrants(await swatch(renderer, new Material(shader, { _A: quadrants })), [GREEN, RED, WHITE, BLUE]);
});

test("bytes are sRGB unless the property holds data, and floats are linear", async () => {
  const shader = surfaceShader("s.color.rgb = vec3(sample_Bytes(s).r, sample_Data(s).r, sample_Floats(s).r);", {
    properties: { _Bytes: { type: "texture" }, _Data: { type: "texture", srgb: false }, _Floats: { type: "texture" } },
  });
  const grey = solid(128);
  const floats = Texture.fromPixels({ width: 1, height: 1, data: Float32Array.of(2.5) });
  assertNear(await lightOf(renderer, new Material(shader, { _Bytes: grey, _Data: grey, _Floats: floats })), [
    0.2159,
    0.502,
    2.5,
  ], 2e-3);
});

test("a texture array fills a sampler2DArray or an array of samplers", async () => {
  const textures = [solid(...RED), quadrants, solid(...BLUE)];
  const layered = plainShader("uniform sampler2DArray _All; uniform int _Pick;", "texture(_All, vec3(uv, _Pick))");
  const listed = plainShader(
    "uniform sampler2D _All[3]; uniform int _Pick;",
    "_Pick == 1 ? texture(_All[1], uv) : texture(_All[2], uv)",
  );
  for (const shader of [layered, listed]) {
    const material = new Material(shader).setTextureArray("_All", textures);
    assertQuadrants(await swatch(renderer, material.setInt("_Pick", 1)), UPRIGHT);
    assertNear(pixel(await swatch(renderer, material.setInt("_Pick", 2))), BLUE);
  }
});

test("a volume feeds a sampler3D", async () => {
  const shader = plainShader("uniform sampler3D _Volume;", "vec4(texture(_Volume, vec3(0.5, 0.5, uv.x)).rrr, 1.0)");
  const volume = Texture.fromVoxels({ width: 1, height: 1, depth: 2, data: Uint8Array.of(40, 200) });
  const frame = await swatch(renderer, new Material(shader).setTexture("_Volume", volume, { filter: "nearest" }));
  assertNear([pixel(frame, 4)[0], pixel(frame, 28)[0]], [40, 200]);
});

test("a volume may have four channels", async () => {
  const shader = plainShader("uniform sampler3D _Volume;", "texture(_Volume, vec3(0.5, 0.5, uv.x)).abgr");
  const bytes = Uint8Array.of(255, 10, 20, 30, 255, 40, 50, 60);
  for (const data of [bytes, Float32Array.from(bytes, (byte) => byte / 255)]) {
    const volume = Texture.fromVoxels({ width: 1, height: 1, depth: 2, data });
    const frame = await swatch(renderer, new Material(shader).setTexture("_Volume", volume, { filter: "nearest" }));
    assertNear([...pixel(frame, 4), ...pixel(frame, 28)], [30, 20, 10, 255, 60, 50, 40, 255]);
  }
});

test("a file's texture is upright, and a missing one fails its frame by name", async () => {
  using folder = tempFolder();
  const _MainTex = Texture.fromFile(folder.write("a.png", await encodePicture(quadrantPixels())));
  assertQuadrants(await swatch(renderer, unlit("white", { _MainTex })), UPRIGHT);
  await assertFails(
    swatch(renderer, unlit("white", { _MainTex: Texture.fromFile(folder.path("gone.png")) })),
    "NOT_FOUND",
    /gone\.png/,
  );
});

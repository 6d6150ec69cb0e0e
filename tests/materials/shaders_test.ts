import {
  Camera,
  createRenderer,
  euler,
  Instances,
  Light,
  Material,
  Mesh,
  Node,
  quad,
  Shader,
  Standard,
  Texture,
  Unlit,
} from "../../mod.ts";
import {
  assertQuadrants,
  BLUE,
  lightOf,
  PLAIN_VERTEX,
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
import { assert, assertNear, frontCamera, pixel, tempFolder, test } from "../support/mod.ts";

const renderer = await createRenderer({ size: [32, 32] });

const textured = new Shader({
  vertex: PLAIN_VERTEX,
  fragment: `#version 330 core
    in vec2 uv;
    out vec4 FragColor;
    uniform sampler2D _MainTex;
    uniform vec4 _MainTex_ST;
    uniform vec4 _Color;
    uniform float _Cutoff;
    void main() {
      FragColor = _Color * texture(_MainTex, uv * _MainTex_ST.xy + _MainTex_ST.zw);
      if (FragColor.a < _Cutoff) discard;
    }`,
});

test("a plain #version 330 pair shows a texture upright, on a mesh of one's own and on a built-in one", async () => {
  const material = new Material(textured, { _MainTex: Texture.fromPixels(quadrantPixels()) });
  const own = new Mesh({
    positions: [-0.5, -0.5, 0, 0.5, -0.5, 0, 0.5, 0.5, 0, -0.5, 0.5, 0],
    uvs: [0, 0, 1, 0, 1, 1, 0, 1],
    indices: [0, 1, 2, 0, 2, 3],
  });
  for (const mesh of [own, quad()]) {
    assertQuadrants(await renderer.render(sceneOf([wall(material, { mesh })]), frontCamera()), UPRIGHT);
  }
  material.setVector("_MainTex_ST", [1, 0.5, 0, 0]);
  assertQuadrants(await swatch(renderer, material), [BLUE, WHITE, BLUE, WHITE]);
});

test("plain GLSL has Unity's defaults, and is neither converted nor tone-mapped", async () => {
  const material = new Material(textured);
  const draw = async () =>
    pixel(await renderer.render(sceneOf([wall(material)], { toneMapping: "aces" }), frontCamera()));
  assertNear(await draw(), [255, 255, 255, 255], 0);
  material.setColor("_Color", "#80ff40").setTexture("_MainTex", solid(255, 100, 255));
  assertNear(await draw(), [128, 100, 64, 255], 0);
  material.setColor("_Color", [1, 1, 1, 0.4]);
  assertNear(await draw(), [0, 0, 0, 0], 0);
});

test("a plain output may be a vec3, and may be declared over several lines", async () => {
  for (const type of ["vec3", "vec4"]) {
    const fragment =
      `#version 330 core\nin vec3 unused;\nlayout(location = 0)\nout ${type}\n  c;\nvoid main(void) { c.rgb = vec3(1, 0, 0); }`;
    const material = new Material(new Shader({ vertex: PLAIN_VERTEX, fragment }));
    const frame = await swatch(renderer, material, { passes: ["color", "depth"] });
    assertNear([...pixel(frame), ...pixel(frame, 16, 16, "depth")], [...RED, 255, 5], 1e-4);
  }
});

test("plain GLSL shares depth with surface shaders, and is drawn once for each instance", async () => {
  const instances = new Instances(2, (i) => ({ position: [i - 0.5, 0, 2 * i - 1] }));
  const plain = new Node({ mesh: quad(), material: new Material(textured, { _Color: "red" }), instances });
  const frame = await renderer.render(sceneOf([plain, wall(unlit("blue"))]), frontCamera(), {
    passes: ["color", "depth"],
  });
  assertNear([...pixel(frame, 8), ...pixel(frame, 24)], [...BLUE, 255, ...RED, 255], 0);
  assertNear([pixel(frame, 8, 16, "depth"), pixel(frame, 24, 16, "depth")].flat(), [5, 4], 1e-4);
  assert.equal(renderer.stats.lastFrame.draws, 2 * 3);
});

test("plain GLSL gets the separate matrices, the moment, and attributes by name", async () => {
  const vertex = `#version 330 core
    in float heat; in vec3 a_normal; in vec3 aPosition;
    uniform mat4 uModel, uView, uProjection;
    uniform mat3 uNormalMatrix;
    out vec2 uv;
    void main() {
      uv = vec2(heat, normalize(uNormalMatrix * a_normal).x);
      gl_Position = uProjection * uView * uModel * vec4(aPosition, 1.0);
    }`;
  const shader = plainShader(
    "uniform float uTime; uniform vec2 uResolution;",
    "vec4(uv, uTime * uResolution.x / 255.0, 1.0)",
    vertex,
  );
  const mesh = new Mesh({ ...quad().data, attributes: { heat: new Float32Array(4).fill(0.2) } });
  const scene = sceneOf([wall(new Material(shader), { mesh, rotation: euler(0, 30, 0) })]);
  assertNear(pixel(await renderer.render(scene, frontCamera(), { time: 3 })), [51, 127.5, 96]);
});

test("each combination of keywords is compiled once", async () => {
  const shader = surfaceShader(
    "s.color.rgb = vec3(0.0);\n#ifdef WARM\ns.color.r = 1.0;\n#endif\n#ifdef COLD\ns.color.b = 1.0;\n#endif\n",
    { keywords: ["WARM", "COLD"] },
  );
  await swatch(renderer, unlit("white"));
  for (const [keywords, compiles] of [[[], 1], [["WARM"], 1], [["COLD", "WARM"], 1], [["WARM", "COLD"], 0], [[], 0]]) {
    const color = pixel(await swatch(renderer, new Material(shader, { keywords })));
    assertNear(color, [255 * keywords.includes("WARM"), 0, 255 * keywords.includes("COLD")], 0);
    assert.equal(renderer.stats.lastFrame.compiles, compiles, `with [${keywords}]`);
  }
  const material = new Material(shader, { keywords: ["WARM", "COLD"] }).disableKeyword("COLD");
  assertNear(pixel(await swatch(renderer, material)), RED, 0);
  assert.equal(renderer.stats.lastFrame.compiles, 0);
});

test("a property's keyword is defined while its value is not the default", async () => {
  const shader = surfaceShader("\n#ifdef TINTED\ns.color.rgb = vec3(_Tint, 0.0, 0.0);\n#endif\n", {
    properties: { _Tint: { type: "float", default: 0, keyword: "TINTED" } },
  });
  const material = new Material(shader);
  assertNear(pixel(await swatch(renderer, material.setFloat("_Tint", 1))), RED, 0);
  assertNear(pixel(await swatch(renderer, material.setFloat("_Tint", 0))), WHITE, 0);
});

test("includes are relative to the including file, taken once, and may declare properties", async () => {
  using folder = tempFolder();
  folder.write("lib/gain.glsl", '\uFEFF#include "tint.glsl"\r\nuniform float _Gain = 0.5;\r\n');
  folder.write("lib/tint.glsl", '#include "gain.glsl"\nvec3 tint() { return vec3(1.0, 2.0, 3.0); }');
  const surface = folder.write(
    "main.glsl",
    `#include "lib/gain.glsl"\n#include "lib/tint.glsl"\n// #include "gone.glsl"
     void surface(inout Surface s) { s.color.rgb = _Gain * tint(); }`,
  );
  const material = new Material(Shader.fromFiles({ surface }));
  assertNear(await lightOf(renderer, material), [0.5, 1, 1.5], 1e-6);
  assertNear(await lightOf(renderer, material.setFloat("_Gain", 2)), [2, 4, 6], 1e-6);
});

test("a surface shader moves vertices by its own attributes, in every pass, and is lit like Standard", async () => {
  const shader = surfaceShader("Pbr m = defaultPbr(s); m.roughness = 0.5; m.metallic = 0.0; shade(s, m);", {
    head: "#include <standard>",
    displace: "in float lift; void displace(inout Vertex v) { v.position.z += lift * uTime; }",
  });
  const mesh = new Mesh({ ...quad().data, attributes: { lift: new Float32Array(4).fill(0.25) } });
  const draw = (material) =>
    renderer.render(sceneOf([wall(material, { mesh }), new Light("directional")]), frontCamera(), {
      passes: ["light", "depth"],
      time: 2,
    });
  const own = await draw(new Material(shader));
  const standard = await draw(new Material(Standard));
  assertNear(pixel(own, 16, 16, "depth"), [4], 1e-5);
  assert.ok(pixel(own, 16, 16, "light")[0] > 0.3);
  assertNear(own.light, standard.light, 1e-5);
});

test("a screen shader is a background, with coordinates from the bottom left and directions in the world", async () => {
  const fragment =
    "in vec2 vUv; in vec3 vDirection; out vec4 color; void main() { color = vec4(step(0.5, vUv), step(0.5, vDirection.x), 1.0); }";
  const scene = sceneOf([wall(unlit("red"), { position: [3, 0, 0], target: [9, 0, 0], scale: 0.2 })], {
    background: new Material(new Shader({ fragment })),
  });
  const frame = await renderer.render(scene, new Camera({ target: [1, 0, 0] }));
  assertQuadrants(frame, [[0, 255, 255], WHITE, BLUE, [255, 0, 255]]);
  assertNear(pixel(frame), RED, 0);
});

test("meshes that differ only in attributes which their material does not read share a program", async () => {
  const positions = [-1, -1, 0, 1, -1, 0, 0, 1, 0];
  const normals = [0, 0, 1, 0, 0, 1, 0, 0, 1];
  const [uvs, uvs1] = [0.25, 0.75].map((place) => Array(6).fill(place));
  const tangents = [1, 0, 0, 1, 1, 0, 0, 1, 1, 0, 0, 1];
  const [bare, full] = [{}, { uvs, uvs1, tangents }].map((more) => new Mesh({ positions, normals, ...more }));
  const draw = async (mesh, material) => {
    const frame = await renderer.render(sceneOf([new Node({ mesh, material })]), frontCamera());
    return { color: pixel(frame), compiles: renderer.stats.lastFrame.compiles };
  };
  const plain = new Material(Unlit, { _Color: "red" });
  await draw(bare, plain);
  assert.equal((await draw(full, plain)).compiles, 0);

  const texture = Texture.fromPixels(quadrantPixels(8));
  const shown = (uv) => draw(full, new Material(Unlit).setTexture("_MainTex", texture, { uv }));
  assert.notDeepEqual((await shown(0)).color, (await shown(1)).color);
  for (const place of ["s.uv", "s.uv1", "uv_Map(s)", "placeUv(s, 1, vec4(1.0, 1.0, 0.0, 0.0), 0.0)"]) {
    const reader = new Shader({
      surface: `void surface(inout Surface s) { s.color.rgb = vec3(${place}.x > 0.1); }`,
      properties: { _Map: { type: "texture" } },
      deferrable: { except: [], tangents: [] },
    });
    assert.ok((await draw(full, new Material(reader))).color[0] > 200, place);
  }
});

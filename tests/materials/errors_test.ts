// Whatever would give a silent black picture names its cause instead.
import { createRenderer, Material, Mesh, Shader, Standard } from "../../mod.ts";
import {
  PLAIN_VERTEX,
  plainShader,
  RED,
  sceneOf,
  solid,
  surfaceShader,
  swatch,
  unlit,
  wall,
} from "../scene/support.ts";
import { assert, assertFails, assertNear, frontCamera, pixel, tempFolder, test } from "../support/mod.ts";

const renderer = await createRenderer({ size: [16, 16] });

/** The frame fails, and the next one is right. */
async function assertFrameFails(material, code, message) {
  const error = await assertFails(swatch(renderer, material), code, message);
  assertNear(pixel(await swatch(renderer, unlit("red"))), RED, 0);
  return error;
}

test("a shader error shows the user's file, line and source, in an included file too", async () => {
  using folder = tempFolder();
  const good = folder.write("good.vert", PLAIN_VERTEX);
  folder.write("lib/noise.glsl", "/* Two\r\nlines. */\r\nfloat grain() { return missing; } // Here.\r\n");
  const cases = [
    [
      { surface: folder.write("a.glsl", "// First.\nvoid surface(inout Surface s) {\n  s.color = tint;\n}") },
      /a\.glsl:3: .*tint.*\n +3 \| {3}s\.color = tint;/,
    ],
    [
      { surface: folder.write("b.glsl", '#include "lib/noise.glsl"\nvoid surface(inout Surface s) {}') },
      /lib\/noise\.glsl:3: .*missing.*\n +3 \| float grain.*Here\./,
    ],
    [{
      vertex: good,
      fragment: folder.write(
        "c.frag",
        '#version 330 core\n#include "lib/empty.glsl"\nout vec4 c;\nvoid main() { c = 1.0 +; }',
      ),
    }, /c\.frag:4: .*\n +4 \| void main/],
    [{
      vertex: folder.write("d.vert", PLAIN_VERTEX.replace("= aTexCoord", "= aUv")),
      fragment: folder.write("d.frag", "#version 330 core\nout vec4 c; void main() {}"),
    }, /d\.vert:7: .*aUv/],
  ];
  folder.write("lib/empty.glsl", "\n\n\n");
  for (const [files, message] of cases) {
    const error = await assertFrameFails(new Material(Shader.fromFiles(files)), "SHADER_FAILED", message);
    assert.equal(error.stage, "render");
  }
});

test("a missing include, function, output or varying is named", async () => {
  await assertFails(() => surfaceShader("", { head: '#include "gone.glsl"' }), "NOT_FOUND", /gone\.glsl/);
  const cases = [
    [surfaceShader("", { head: "#include <standrd>" }), /surface:1: .*Did you mean "standard"/],
    [new Shader({ surface: "void surf(inout Surface s) {}" }), /void surface\(inout Surface s\)/],
    [surfaceShader("", { displace: "void vert(inout Vertex v) {}" }), /void displace\(inout Vertex v\)/],
    [new Shader({ vertex: PLAIN_VERTEX, fragment: "void main() {}" }), /writes no colour/],
    [plainShader("in vec4 shade;", "shade"), /"shade", which its vertex shader does not write/],
    [new Shader({ fragment: "in vec2 st;\nout vec4 c; void main() { c = st.xyxy; }" }), /"st", which is neither "vUv"/],
  ];
  for (const [shader, message] of cases) await assertFrameFails(new Material(shader), "SHADER_FAILED", message);
});

test("an unknown name suggests the nearest, and a wrong type says what is right", async () => {
  const brass = new Material(Standard, { name: "brass" });
  const before = brass.snapshot();
  const lists = new Material(plainShader("uniform int _Ids[2];", "vec4(_Ids[1])"));
  const cases = [
    [() => brass.setFloat("_Metalic", 1), /"brass" has no property "_Metalic"\. Did you mean "_Metallic"\?/],
    [() => brass.getColor("_Colour"), /Did you mean "_Color"/],
    [() => new Material(Standard, { color: "red" }), /Did you mean "_Color"/],
    [() => brass.enableKeyword("SPECULAR_SETP"), /Did you mean "SPECULAR_SETUP"/],
    [() => brass.mode = "Cutoff", /Did you mean "Cutout"/],
    [() => brass.setFloat("_Color", 1), /"_Color" as a color, not a float\. Use setColor/],
    [() => brass.setTexture("_Metallic", solid(0)), /Use setFloat/],
    [() => brass.set("_MainTex", "brick.jpg"), /Texture\.fromFile/],
    [() => brass.setFloat("_Metallic", NaN), /_Metallic/],
    [() => brass.setVector("_MainTex_ST", [1, 1]), /_MainTex_ST.*4/],
    [() => brass.setColor("_Color", "redd"), /redd/],
    [() => brass.setTexture("_MainTex", solid(0), { wrap: "clamped" }), /Did you mean "clamp"/],
    [() => brass.setTexture("_MainTex", solid(0), { tilling: [2, 2] }), /Did you mean "tiling"/],
    [() => brass.setTexture("_MainTex", solid(0), { tiling: 2 }), /tiling/],
    [() => brass.setTexture("_MainTex", solid(0), { tiling: [2, 2], uv: 4 }), /uv .*0 to 3/],
    [() => lists.setIntArray("_Ids", [1, 2, 3]), /room for 2/],
    [() => lists.setIntArray("_Ids", [0.5]), /whole numbers/],
    [() => new Material("Standard"), /takes a Shader/],
  ];
  for (const [work, message] of cases) await assertFails(work, "INVALID_ARGUMENT", message);
  assert.equal(brass.snapshot(), before, "a refused value changes nothing");
});

test("a missing attribute names the input and the mesh", async () => {
  const mesh = new Mesh({ name: "bare", positions: [0, 0, 0, 1, 0, 0, 0, 1, 0] });
  const scene = sceneOf([wall(new Material(plainShader("", "vec4(uv, 0.0, 1.0)")), { mesh })]);
  await assertFails(
    renderer.render(scene, frontCamera()),
    "SHADER_FAILED",
    /"aTexCoord" at location 1.*mesh "bare" has no "uvs"/,
  );
});

test("inputs that have neither a telling name nor a location are refused, and not guessed at", async () => {
  const vertex = (place, spot) =>
    `#version 330 core\n${spot} in vec2 spot; ${place} in vec3 place; out vec2 uv;
    void main() { uv = spot; gl_Position = vec4(2.0 * place, 1.0); }`;
  const material = (...layouts) => new Material(plainShader("", "vec4(uv, 1.0, 1.0)", vertex(...layouts)));
  await assertFrameFails(material("", ""), "SHADER_FAILED", /has no "(spot|place)"/);
  const { color } = await renderer.render(
    sceneOf([wall(material("layout(location = 0)", "layout(location = 1)"))]),
    frontCamera(),
  );
  assert.equal(color[2], 255);
});

test("a map on a mesh with no texture coordinates is warned of once, unless the shader makes its own", async () => {
  const warnings = [];
  await using watched = await createRenderer({ size: [8, 8], onWarning: (message) => warnings.push(message) });
  const mesh = new Mesh({ name: "bare", positions: [0, 0, 0, 1, 0, 0, 0, 1, 0] });
  const draw = (material) => watched.render(sceneOf([wall(material, { mesh })]), frontCamera());
  const planar = surfaceShader("s.uv = s.position.xy; s.color = sample_Map(s);", {
    properties: { _Map: { type: "texture" } },
  });
  await draw(new Material(planar, { _Map: solid(0) }));
  const brick = unlit("red", { name: "brick", _MainTex: solid(0) });
  for (const color of ["red", "blue"]) await draw(brick.set("_Color", color));
  assert.deepEqual(warnings, ['mesh "bare" has no "uvs", so "_MainTex" of "brick" shows as one flat value']);
});

test("a matrix or a required value that nothing has set is an error", async () => {
  const vertex = PLAIN_VERTEX.replaceAll("uModelViewProjection", "mvp");
  await assertFrameFails(
    new Material(plainShader("", "vec4(1.0)", vertex)),
    "SHADER_FAILED",
    /"mvp".*uModelViewProjection/,
  );
  const needy = surfaceShader("s.color = sample_Map(s);", {
    properties: { _Map: { type: "texture", required: true } },
  });
  await assertFrameFails(new Material(needy), "SHADER_FAILED", /"_Map", which nothing has set/);
});

test("too many textures names the device's limit", async () => {
  const sum = Array.from({ length: 400 }, (_, i) => `texture(_All[${i}], uv)`).join(" + ");
  await assertFrameFails(
    new Material(plainShader("uniform sampler2D _All[400];", sum)),
    "SHADER_FAILED",
    /too many textures.* \d+ /,
  );
});

test("drawing something that is disposed is an error", async () => {
  const material = unlit("red");
  const texture = solid(0);
  material.dispose();
  texture.dispose();
  await assertFrameFails(material, "DISPOSED", /Unlit/);
  await assertFrameFails(unlit("red", { _MainTex: texture }), "DISPOSED", /pixels/);
});

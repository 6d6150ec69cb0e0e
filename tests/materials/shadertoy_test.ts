import { createRenderer, render } from "../../mod.ts";
import { assertQuadrants, encodePicture, quadrantPixels, sceneOf, UPRIGHT } from "../scene/support.ts";
import { assert, assertFails, assertNear, frontCamera, pixel, readPicture, tempFolder, test } from "../support/mod.ts";

const renderer = await createRenderer({ size: [32, 16] });
const image = (body) => `void mainImage(out vec4 color, in vec2 pixel) {\n${body}\n}\n`;

async function draw(path, options) {
  using model = await renderer.load(path);
  return await renderer.render(sceneOf([model], { toneMapping: "aces" }), frontCamera(), options);
}

test("a .frag gets its pixel, size and moment, and its colours are written as given, opaque", async () => {
  using folder = tempFolder();
  const body =
    "color = vec4(pixel / iResolution.xy, (iTime + float(iFrame) + iFrameRate + 1.0 / iTimeDelta + iMouse.x) / 255.0, 0.0);";
  const frame = await draw(folder.write("a.frag", image(body)), { time: 2, frame: 7, fps: 50 });
  assertNear(pixel(frame, 0, 15), [255 * 0.5 / 32, 255 * 0.5 / 16, 109, 255], 0.6);
  assertNear(pixel(frame, 31, 0), [255 * 31.5 / 32, 255 * 15.5 / 16, 109, 255], 0.6);
});

test("a channel named in the file is upright, and knows its size", async () => {
  using folder = tempFolder();
  folder.write("maps/a.png", await encodePicture(quadrantPixels()));
  const body = "color = texture(iChannel2, pixel / iResolution.xy) * iChannelResolution[2].x / 16.0;";
  assertQuadrants(await draw(folder.write("a.frag", `#iChannel2 "file://maps/a.png"\n${image(body)}`)), UPRIGHT);
});

test("a .frag works as other players and editors leave it", async () => {
  using folder = tempFolder();
  folder.write("common.glsl", "float noise2(vec2 p) { return 0.2; }\nfloat noise3(vec3 p) { return 0.4; }");
  const head = `\uFEFF#version 300 es\nprecision highp float;\nuniform float iTime;\nuniform vec3 iResolution;
    /*\n#iChannel0 "gone.png"\n*/\n#include "common.glsl"\n#define normal 1.0\n`;
  const body = "vec3 buffer = vec3(noise2(pixel), noise3(iResolution), normal); color = vec4(buffer, iSampleRate);";
  assertNear(pixel(await draw(folder.write("a.frag", (head + image(body)).replaceAll("\n", "\r\n")))), [
    51,
    102,
    255,
    255,
  ]);
});

test("variables start at zero, as they do in a browser", async () => {
  using folder = tempFolder();
  const body =
    "vec3 sum; float i, gain = 0.1;\nfor (; i++ < 4.0;) sum += gain * vec3(1, 2, 0.5);\nfor (int j; j < 2; j++) sum.z += gain;\ncolor += vec4(sum, 1.0);";
  const head = "struct Hit { float near, far; }; float twice(float a, float b); // float c;\n";
  assertNear(pixel(await draw(folder.write("a.frag", head + image(body)))), [102, 204, 102, 255]);
});

test("a wrong .frag names its line, its missing channel or its missing function", async () => {
  using folder = tempFolder();
  await assertFails(
    draw(folder.write("a.frag", `uniform float\niTime;\n${image("color = oops;")}`)),
    "SHADER_FAILED",
    /a\.frag:4: .*oops.*\n +4 \| color = oops;/,
  );
  await assertFails(
    draw(folder.write("b.frag", image("color = texture(iChannel1, pixel);"))),
    "SHADER_FAILED",
    /"iChannel1", which nothing has set\. `channel`/,
  );
  await assertFails(draw(folder.write("c.frag", "// void main() {}\nvoid draw() {}")), "INVALID_INPUT", /mainImage/);
});

test("another player's name for the time is warned of", async () => {
  using folder = tempFolder();
  const input = folder.write("a.frag", `uniform float u_time;\n${image("color = vec4(u_time);")}`);
  const warnings = [];
  await render({ input, output: folder.path("a.png"), size: [8, 8] }, { onWarning: (text) => warnings.push(text) });
  assert.deepEqual(warnings, ['"a.frag": nothing sets "u_time". The time is iTime, and the size is iResolution.']);
});

test("a job gives a .frag its time and channels", async () => {
  using folder = tempFolder();
  const input = folder.write(
    "a.frag",
    image("color = texture(iChannel0, pixel / iResolution.xy) * texture(iChannel1, pixel) * iTime / 2.0;"),
  );
  const channel = [
    folder.write("a.png", await encodePicture(quadrantPixels())),
    folder.write("b.png", await encodePicture({ width: 1, height: 1, data: Uint8Array.of(100, 100, 100) })),
  ];
  await render({ input, output: folder.path("out.png"), size: [32, 32], time: 2, channel });
  assertQuadrants(
    await readPicture(folder.path("out.png")),
    UPRIGHT.map((color) => color.map((value) => value * 100 / 255)),
  );
});

test("a .frag with a main() gets its size and time, however its player declares them", async () => {
  using folder = tempFolder();
  folder.write("inputs.glsl", "uniform mediump vec2 u_resolution, u_mouse;\nuniform float u_time;");
  const main = (target, uv, time) => `void main(void) { ${target} = vec4(${uv}, ${time} / 10.0, 0.5); }`;
  const uv = (size) => `gl_FragCoord.xy / ${size}`;
  const inputs = '#include "inputs.glsl"\n';
  for (
    const source of [
      `#ifdef GL_ES\nprecision mediump float;\n#endif\n${inputs}${
        main("gl_FragColor", uv("u_resolution + u_mouse"), "u_time")
      }`,
      "#version 100\n#extension GL_OES_standard_derivatives : enable\nprecision highp float;\nuniform float time;\n" +
      `uniform vec2 resolution;\nfloat round(float smooth) { return smooth; }\n${
        main("gl_FragData[0]", uv("resolution"), "round(time)")
      }`,
      `#version 300 es\nprecision highp float;\n${inputs}out vec4 color;\n${
        main("color", uv("u_resolution"), "u_time")
      }`,
      "#version 330 core\r\nuniform vec2 uResolution;\r\nuniform float uTime;\r\nlayout(location = 0) out vec4 FragColor;\r\n" +
      main("FragColor", uv("uResolution"), "uTime"),
      `${inputs}in vec2 vUv;\nout vec3 rgb;\nvoid main() { rgb = vec3(vUv, u_time / 10.0); }`,
      `${inputs}varying vec2 v_texcoord;\n${main("gl_FragColor", "v_texcoord", "u_time")}`,
      `${inputs}varying vec2 surfacePosition;\n${main("gl_FragColor", "surfacePosition / vec2(2, 1) + 0.5", "u_time")}`,
      `uniform vec2 iResolution;\nuniform float iTime;\n${main("gl_FragColor", uv("iResolution"), "iTime")}`,
      `${inputs}#define iTime u_time\n#define iResolution u_resolution\n` +
      `${
        image("color = vec4(pixel / iResolution, iTime / 10.0, 1);")
      }void main() { mainImage(gl_FragColor, gl_FragCoord.xy); }`,
      `${image("color = vec4(pixel / iResolution.xy, iTime / 10.0, 1);")}#ifdef ELSEWHERE\nvoid main() {}\n#endif`,
    ]
  ) {
    const frame = await draw(folder.write("a.frag", source), { time: 2 });
    assertNear(pixel(frame, 31, 15), [255 * 31.5 / 32, 255 * 0.5 / 16, 51, 255], 0.6, source);
  }
  const wrong = folder.write("a.frag", "uniform vec2\nu_resolution;\nvoid main() { oops; }");
  await assertFails(draw(wrong), "SHADER_FAILED", /a\.frag:3: .*oops/);
});

test("a main() reads channels as its textures, and black for the frame before", async () => {
  using folder = tempFolder();
  const channel = [folder.write("a.png", await encodePicture(quadrantPixels()))];
  for (const name of ["u_tex0", "texture"]) {
    const source = `uniform sampler2D ${name}, backbuffer;\nuniform vec2 u_resolution, u_tex0Resolution;\nvoid main() {
      vec2 st = gl_FragCoord.xy / u_resolution;
      gl_FragColor = texture2D(${name}, st) * u_tex0Resolution.x / 16.0 + texture2D(backbuffer, st);\n}`;
    const output = folder.path(`${name}.png`);
    const warnings = [];
    const job = { input: folder.write("a.frag", source), output, size: [32, 32], channel };
    await render(job, { onWarning: (text) => warnings.push(text) });
    assertQuadrants(await readPicture(output), UPRIGHT);
    assert.match(warnings.join(), /nothing sets "backbuffer"/);
  }
});

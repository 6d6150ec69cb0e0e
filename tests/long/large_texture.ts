// Draws a small picture of a model with one 16K texture, and fails if that takes twice the texture's decoded size.
import sharp from "sharp";
import { GltfBuilder, unlit } from "../support/gltf.ts";
import { assert, assertNear, pixel, readPicture, ROOT, runDeno, tempFolder } from "../support/mod.ts";

const SIDE = 16384;
const DECODED_MIB = 4 * SIDE * SIDE / 2 ** 20;
const SCRIPT = `import { render } from "${ROOT}/mod.ts";
  await render({ input: "a.glb", output: "a.png", size: [64, 64], env: "none", tonemap: "none", azimuth: 0, elevation: 0 });
  console.log(Deno.readTextFileSync("/proc/self/status").match(/VmHWM:\\s*(\\d+)/)[1] / 1024);`;

const FORMATS = {
  "PNG": (image) => image.png(),
  "JPEG": (image) => image.jpeg({ optimiseCoding: false }),
  // Their decoders hold the whole picture for each strip, so these are only measured.
  "progressive JPEG": (image) => image.jpeg({ progressive: true }),
  "interlaced PNG": (image) => image.png({ progressive: true }),
};

using folder = tempFolder();
const excessive = [];
for (const name of Deno.args.length > 0 ? Deno.args : Object.keys(FORMATS)) {
  const create = { width: SIDE, height: SIDE / 2, channels: 3, background: "red" };
  const image = sharp({ create, limitInputPixels: false }).extend({ bottom: SIDE / 2, background: "blue" });
  const file = new GltfBuilder();
  file.quad(unlit(undefined, { baseColorTexture: { index: file.texture(await FORMATS[name](image).toBuffer()) } }));
  folder.write("a.glb", file.glb());
  const { code, stdout, stderr } = await runDeno([folder.write("script.ts", SCRIPT)], { cwd: folder.path() });
  assert.equal(code, 0, stderr);
  const picture = await readPicture(folder.path("a.png"));
  assertNear([...pixel(picture, 32, 16), ...pixel(picture, 32, 48)], [255, 0, 0, 255, 0, 0, 255, 255], 3);
  console.log(`${name}: ${Math.round(stdout)} MiB at most, for ${DECODED_MIB} MiB decoded`);
  if (Number(stdout) >= 2 * DECODED_MIB && !/progressive|interlaced/.test(name)) excessive.push(name);
}
assert.deepEqual(excessive, []);

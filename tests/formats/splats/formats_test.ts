import { Buffer } from "node:buffer";
import { Camera, Scene } from "../../../mod.ts";
import { GltfBuilder, unlit } from "../../support/gltf.ts";
import {
  assert,
  assertFails,
  assertNear,
  backlot,
  frontCamera,
  pixel,
  readPicture,
  renderTest,
  srgb,
  tempFolder,
  test,
} from "../../support/mod.ts";
import {
  blob,
  compressedPly,
  dotSplat,
  ksplat,
  randomSplats,
  sogFiles,
  splatGltf,
  splatPly,
  spz,
} from "../../support/splats.ts";
import { zip } from "../../support/zip.ts";
import { assertDecibels, bruteForce } from "./reference.ts";

const SIZE = [64, 64];
const SPLATS = randomSplats(300, 3);
const upTo = (degree) => SPLATS.map((splat) => ({ ...splat, harmonics: splat.harmonics.slice(0, (degree + 1) ** 2) }));
const camera = () => new Camera({ position: [2, 1.5, 3], target: [0, 0, 0], fov: 40 });

async function draw(renderer, file, from = camera(), options = {}) {
  using model = await renderer.load(file, options);
  const scene = new Scene({ environment: null, background: "black", toneMapping: "none" });
  scene.add(model);
  return await renderer.render(scene, from);
}

function glb(gltf, node = {}) {
  gltf.add("nodes", { mesh: 0, ...node });
  return { name: "a.glb", bytes: gltf.glb() };
}

renderTest("every format gives the picture of the splats that were written to it", async (renderer) => {
  const sog = await sogFiles(SPLATS);
  const oldSog = await sogFiles(SPLATS, 1);
  const expected = [0, 1, 2, 3].map((degree) => bruteForce(upTo(degree), camera().toOpenCV(SIZE), SIZE));
  const higher = SPLATS.map((splat) => ({
    ...splat,
    harmonics: [...splat.harmonics, ...splat.harmonics.slice(1, 10)],
  }));
  for (
    const [name, bytes, degree = 3, files] of [
      ["text.ply", splatPly(SPLATS, { format: "ascii" })],
      ["big.PLY", splatPly(SPLATS, { format: "binary_big_endian" })],
      ["a.compressed.ply", compressedPly(SPLATS)],
      ["a.splat", dotSplat(SPLATS), 0],
      ...[0, 1, 2].map((level) => [`${level}.ksplat`, ksplat(upTo(2), level), 2]),
      ...[2, 3, 4].map((version) => [`${version}.spz`, spz(SPLATS, version)]),
      ["plain.spz", spz(upTo(0), 4), 0],
      ["higher.spz", spz(higher, 4)],
      ["a.sog", zip(sog)],
      ["old.sog", zip(oldSog)],
      ["sog.zip", zip(Object.entries(await sogFiles(upTo(1))).map(([name, bytes]) => [`scan/${name}`, bytes])), 1],
      ["meta.json", sog["meta.json"], 3, sog],
    ]
  ) {
    assertDecibels(
      await draw(renderer, { name, bytes, files }, camera(), { onWarning() {} }),
      expected[degree],
      35,
      name,
    );
  }
});

renderTest(
  "a glTF's splats are sorted by distance, may be linear or in SPZ, and mix with its meshes",
  async (renderer) => {
    const expected = (options) => bruteForce(SPLATS, camera().toOpenCV(SIZE), SIZE, options);
    assertDecibels(await draw(renderer, glb(splatGltf(SPLATS))), expected({ byDistance: true }), 45);

    const packed = new GltfBuilder();
    const extensions = { KHR_gaussian_splatting_compression_spz_2: { bufferView: packed.view(spz(SPLATS, 2)) } };
    packed.add("meshes", {
      primitives: [{ mode: 0, attributes: {}, extensions: { KHR_gaussian_splatting: { extensions } } }],
    });
    assertDecibels(await draw(renderer, glb(packed)), expected(), 35);

    const grey = splatGltf([blob([0, 0, 0], 50, [0.2, 0.2, 0.2])], { colorSpace: "lin_rec709_display" });
    assertNear(pixel(await draw(renderer, glb(grey), frontCamera())), [0.99 * srgb(0.2)], 1.5);

    const mixed = splatGltf([blob([0, 0, -1], 50, [1, 0, 0], 0.4)]);
    mixed.quad(unlit([0, 0, 1, 1]));
    assertNear(pixel(await draw(renderer, glb(mixed, { translation: [0, 0, 2] }), frontCamera())), [102, 0, 153], 1.5);
  },
);

renderTest("an SPZ's axes and its antialiasing are as its header says", async (renderer) => {
  // By the extension's codes: right, down and forward; left, up and back; and right, forward and up.
  for (
    const [axes, up, place] of [[0, "y", [1, 2, 3]], [6, "y", [1, -2, -3]], [3, "y", [-1, 2, 3]], [12, "z", [1, 2, 3]]]
  ) {
    using model = await renderer.load({ name: "a.spz", bytes: spz([blob([1, 2, 3], 0.1, [1, 1, 1])], 4, { axes }) });
    assert.equal(model.up, up);
    assertNear(model.bounds().center, place, 1e-4);
  }
  const frame = await draw(renderer, { name: "a.spz", bytes: spz(SPLATS, 3, { antialiased: true }) });
  assertDecibels(frame, bruteForce(SPLATS, camera().toOpenCV(SIZE), SIZE, { antialiased: true }), 40);
});

renderTest("damaged splats are refused clearly, and a few that are not finite are left out", async (renderer) => {
  const sog = await sogFiles(upTo(0));
  const meta = JSON.parse(sog["meta.json"]);
  const changed = (fields) => zip({ ...sog, "meta.json": JSON.stringify({ ...meta, ...fields }) });
  const claiming = Buffer.from(spz(SPLATS, 4));
  claiming.writeUInt32LE(3e7, 8);
  for (
    const [name, bytes, code, message] of [
      ["a.ply", splatPly(SPLATS).subarray(0, 9000), "INVALID_INPUT", /ends before the 300 "vertex" rows/],
      ["a.ply", splatPly([blob([NaN, 0, 0], 1, [1, 1, 1])]), "INVALID_INPUT", /none of its splats/],
      ["a.splat", dotSplat(SPLATS).subarray(1), "INVALID_INPUT", /whole number/],
      ["a.ksplat", ksplat(upTo(2), 1).subarray(0, 6000), "INVALID_INPUT", /section 0/],
      ["a.spz", spz(SPLATS, 3).subarray(0, 5000), "INVALID_INPUT", /cut short/],
      ["a.spz", claiming, "LIMIT_EXCEEDED", /claims 30000000 splats/],
      ["a.sog", changed({ count: 9000 }), "INVALID_INPUT", /"means_l.webp" is too small/],
      ["a.sog", changed({ version: 9 }), "UNSUPPORTED", /version "9"/],
      ["a.sog", changed({ quats: { files: ["../quats.webp"] } }), "INVALID_INPUT", /lacks "..\/quats.webp"/],
    ]
  ) await assertFails(renderer.load({ name, bytes }), code, message);
  const file = { name: "a.ply", bytes: splatPly([...SPLATS, { ...SPLATS[0], scale: [1, NaN, 1] }]) };
  const warnings = [];
  await assertFails(renderer.load(file, { limits: { geometryBytes: 9000 } }), "LIMIT_EXCEEDED", /geometryBytes/);
  const frame = await draw(renderer, file, camera(), { onWarning: (message) => warnings.push(message) });
  assertDecibels(frame, bruteForce(SPLATS, camera().toOpenCV(SIZE), SIZE), 45);
  assert.match(warnings.join(), /leaving out 1 splats/);
});

renderTest("without the plugin, the splats of a PLY or a glTF are points", async (renderer) => {
  for (const file of [{ name: "a.ply", bytes: splatPly(SPLATS) }, glb(splatGltf(SPLATS))]) {
    using model = await renderer.load(file);
    const [{ mesh: { data } }] = [...model.walk()].flatMap(({ parts }) => parts);
    assert.deepEqual([data.topology, data.positions.length], ["points", 900]);
  }
}, { without: ["splats"] });

test("the command finds splats, stands them upright, frames them without their floaters and gives a shadow", async () => {
  using folder = tempFolder();
  // Red is on top, where Y points down.
  const body = randomSplats(2000, 0).map(({ position }) =>
    blob(position.map((value) => value / 20), 0.007, position[1] < 0 ? [1, 0, 0] : [0, 0, 1], 0.9)
  );
  const floaters = randomSplats(60, 0, 5).map(({ position }) =>
    blob(position.map((value) => 1.7 * value), 0.007, [0, 1, 0], 0.9)
  );
  folder.write("in/a.ply", splatPly([...floaters, ...body]));
  folder.write("in/meta.json", '{ "about": "something else" }');
  for (const [name, bytes] of Object.entries(await sogFiles([...floaters, ...body]))) {
    folder.write(`in/b/${name}`, bytes);
  }
  const flags = ["--size", "64", "--background", "white"];
  for (
    const args of [[folder.path("in"), "-o", folder.path("out/{name}.png")], [
      folder.path("in/b/meta.json"),
      "--shadow",
      "-o",
      folder.path("shadow.png"),
    ]]
  ) {
    const { code, stderr } = await backlot(["render", ...args, ...flags]);
    assert.equal(code, 0, stderr);
  }
  for (const name of ["out/a.png", "out/b/meta.png"]) {
    const picture = await readPicture(folder.path(name));
    assertNear([pixel(picture, 32, 18), pixel(picture, 32, 50)].flat(), [255, 0, 0, 255, 0, 0, 255, 255], 25, name);
  }
  const { color } = await readPicture(folder.path("shadow.png"));
  assert.ok(
    color.filter((red, i) => i % 4 === 0 && red < 250 && red === color[i + 1] && red === color[i + 2]).length > 10,
  );
});

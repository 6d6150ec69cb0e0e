import { Environment, Material, Node, quad, Scene, sphere, Standard, STUDIOS, Texture } from "../../mod.ts";
import { filterEnvironment } from "../../plugins/shading/environment/filter.ts";
import { LightTree } from "../../plugins/shading/environment/light_tree.ts";
import { glossyLobe } from "../../plugins/shading/environment/lobes.ts";
import { Panorama } from "../../plugins/shading/environment/panorama.ts";
import { octahedralDirection } from "../../plugins/shading/environment/sphere.ts";
import {
  assert,
  assertFails,
  assertNear,
  evenLight,
  frontCamera,
  pixel,
  plainScene,
  renderTest,
  srgb,
  tempFolder,
  test,
} from "../support/mod.ts";

/** A panorama from a function of direction, by the documented convention. */
function panorama(light, [width, height] = [128, 64]) {
  const data = new Float32Array(4 * width * height);
  for (let i = 0; i < width * height; i++) {
    const around = 2 * Math.PI * ((i % width + 0.5) / width - 0.5);
    const down = Math.PI * (Math.floor(i / width) + 0.5) / height;
    data.set(
      [...light(Math.sin(down) * Math.cos(around), Math.cos(down), Math.sin(down) * Math.sin(around)), 1],
      4 * i,
    );
  }
  return { width, height, data };
}

/** Red, green and blue rise along X, Y and Z. */
const compass = panorama((x, y, z) => [x, y, z].map((value) => 0.5 + 0.4 * value));
const light = (frame, x, y) => pixel(frame, x, y, "light");

renderTest("a white furnace gives back all of its light, at any roughness and metalness", async (renderer) => {
  const scene = plainScene({ environment: evenLight(0.5) });
  const { material } = scene.add(new Node({ mesh: sphere({ radius: 0.95 }), material: new Material(Standard) }));
  const layers = [{}, { _Clearcoat: 1, _ClearcoatRoughness: 0.3 }, { _SheenColor: [1, 1, 1], _SheenRoughness: 0.5 }, {
    _Anisotropy: 1,
  }];
  for (const layer of layers) {
    for (const [name, value] of Object.entries(layer)) material.set(name, value);
    for (const metallic of [0, 0.5, 1]) {
      for (const smoothness of [0, 0.3, 0.7, 1]) {
        material.setFloat("_Metallic", metallic).setFloat("_Smoothness", smoothness);
        const frame = await renderer.render(scene, frontCamera(), { passes: ["light"] });
        for (const x of [32, 45, 55, 60]) {
          assertNear(light(frame, x, 32), [0.5, 0.5, 0.5, 1], 0.002, `${metallic} ${smoothness}`);
        }
      }
    }
  }
});

renderTest(
  "a mirror shows the panorama by the documented convention, and rotation turns it about +Y",
  async (renderer) => {
    const scene = plainScene({ environment: new Environment(Texture.fromPixels(compass)) });
    const mirror = scene.add(
      new Node({ mesh: quad(), material: new Material(Standard, { _Metallic: 1, _Smoothness: 1 }) }),
    );
    const seen = async (normal) => {
      mirror.lookAt(normal.map((value) => -value));
      return light(await renderer.render(scene, frontCamera(), { passes: ["light"] }));
    };
    assertNear(await seen([0, 0, 1]), [0.5, 0.5, 0.9], 0.01);
    assertNear(await seen([1, 0, 1]), [0.9, 0.5, 0.5], 0.01);
    assertNear(await seen([0, 1, 1]), [0.5, 0.9, 0.5], 0.01);
    assertNear(await seen([0, -1, 1]), [0.5, 0.1, 0.5], 0.01);
    Object.assign(scene.environment, { rotation: 90, intensity: 2 });
    assertNear(await seen([1, 0, 1]), [1, 1, 1.8], 0.02, "what was at +Z is now at +X");
  },
);

renderTest("diffuse light is the cosine-weighted average, even of a sun beyond half floats", async (renderer) => {
  const width = 1024;
  const height = 512;
  const sky = panorama(() => [0, 0, 0], [width, height]);
  // One pixel, 30 degrees above +Z.
  const row = 170;
  const down = Math.PI * (row + 0.5) / height;
  sky.data.fill(100_000, 4 * (row * width + 768), 4 * (row * width + 768) + 3);
  const irradiance = 100_000 * (2 * Math.PI / width) * (Math.PI / height) * Math.sin(down) * Math.sin(down);
  const scene = plainScene({ environment: new Environment(Texture.fromPixels(sky)) });
  scene.add(new Node({ mesh: quad(), material: new Material(Standard, { _Specular: 0 }) }));
  const [red] = light(await renderer.render(scene, frontCamera(), { passes: ["light"] }));
  assertNear(red / (irradiance / Math.PI), 1, 0.02);
});

renderTest(
  ".hdr, .exr and ordinary images light a scene alike, and show sharp or blurred behind it",
  async (renderer) => {
    using folder = tempFolder();
    const [{ writeExr, writeHdr }, { default: sharp }] = await Promise.all([import("hdrify"), import("sharp")]);
    const image = () => ({ ...compass, data: compass.data.slice(), linearColorSpace: "linear-rec709" });
    const bytes = Uint8Array.from(compass.data, (value) => Math.round(srgb(value)));
    const files = [
      folder.write("sky.hdr", writeHdr(image())),
      folder.write("sky.exr", writeExr(image())),
      folder.write("sky.png", await sharp(bytes, { raw: { width: 128, height: 64, channels: 4 } }).png().toBuffer()),
    ];
    const camera = frontCamera().lookAt([1, 1, 5]);
    const along = (share) => [0.5 + share * 0.4 * Math.SQRT1_2, 0.5 + share * 0.4 * Math.SQRT1_2, 0.5, 1];
    for (const file of files) {
      const scene = plainScene({ environment: new Environment(file), background: "environment" });
      assertNear(light(await renderer.render(scene, camera, { passes: ["light"] })), along(1), 0.012, file);
      scene.environment.blur = 1;
      // A cosine lobe keeps two thirds of a linear gradient.
      assertNear(light(await renderer.render(scene, camera, { passes: ["light"] })), along(2 / 3), 0.012, file);
    }
  },
);

renderTest("a bad environment rejects the frames that need it, and no others", async (renderer) => {
  using folder = tempFolder();
  const scene = plainScene({
    environment: new Environment(folder.write("cut.hdr", "#?RADIANCE\nFORMAT=32-bit_rle_rgbe\n\n-Y 8 +X 16\n\x02")),
  });
  assert.deepEqual(pixel(await renderer.render(scene, frontCamera())), [0, 0, 0, 0]);
  scene.add(new Node({ mesh: quad(), material: new Material(Standard) }));
  const error = await assertFails(renderer.render(scene, frontCamera()), "INVALID_INPUT", /cut\.hdr/);
  assert.deepEqual([error.stage, error.plugin], ["loader", "environment"]);
});

renderTest(
  "in each named studio, white stands out from white at its edge and black shows its form",
  async (renderer) => {
    const ball = new Node({ mesh: sphere({ radius: 0.95 }), material: new Material(Standard, { _Smoothness: 0.7 }) });
    const seen = new Set();
    for (const name of STUDIOS.filter((name) => name !== "studio")) {
      using environment = new Environment(name);
      const scene = new Scene({ environment, background: "white" });
      scene.add(ball);
      /** The grey of each pixel whose distance from the middle is in a range, darkest first. */
      const greys = async (color, from, to) => {
        ball.material.setColor("_Color", color);
        const { color: data } = await renderer.render(scene, frontCamera(), { size: [48, 48] });
        const radius = (i) => Math.hypot(i % 48 - 23.5, Math.floor(i / 48) - 23.5) / 24;
        return data.filter((_, at) => at % 4 === 1 && radius(at >> 2) >= from && radius(at >> 2) < to).sort();
      };
      for (environment.rotation of [0, 120, 240]) {
        const edge = await greys("white", 0.85, 0.92);
        const black = await greys("black", 0, 0.92);
        const message = `${name} at ${environment.rotation}`;
        assert.ok(edge.at(-0.1 * edge.length) <= 245, `${message}: ${edge}`);
        assert.ok(black.at(-0.05 * black.length) - black[black.length >> 2] >= 25, `${message}: ${black}`);
        seen.add(String(black));
      }
    }
    assert.equal(seen.size, 12);
  },
);

test("the texels of a glossy map that are interpolated are as if summed, around a sun on a crease too", () => {
  const sky = panorama((x, y) => Array(3).fill(Math.hypot(x - 0.8, y - 0.6) < 0.01 ? 10_000 : 0.5), [1024, 512]);
  const { width, data } = filterEnvironment(sky);
  const tree = new LightTree(new Panorama(sky));
  const lobe = glossyLobe(0.25);
  const summed = new Float32Array(3);
  let worst = 0;
  let brightest = 0;
  for (let row = 100; row < 158; row++) {
    for (let column = 150; column < 258; column++) {
      tree.average(octahedralDirection((2 * column - 1) / 256 - 1, (2 * row - 1) / 256 - 1), lobe, summed, 0);
      worst = Math.max(worst, Math.abs(data[4 * (row * width + 514 + column)] / summed[0] - 1));
      brightest = Math.max(brightest, summed[0]);
    }
  }
  assert.ok(brightest > 50 && worst < 0.02, `${worst} at worst, under a sun of ${brightest}`);
});

import { box, Camera, euler, Material, Node, Scene, sphere, styleVolume, Unlit } from "../../../mod.ts";
import { assert, assertNear, assertSamePicture, pixel } from "../../support/mod.ts";
import { cube, FLOATS, fog, front, letterAt, nifti, volumeTests } from "./support.ts";

const blue = (options) => new Node({ mesh: box(), material: new Material(Unlit, { _Color: "blue" }), ...options });
const plainScene = (options) => new Scene({ environment: null, toneMapping: "none", ...options });

/** How much of a picture's width is spanned by what is not black, and where the middle of that is. */
function spanOf(frame) {
  const isLit = (x) => Array.from({ length: frame.height }, (_, y) => pixel(frame, x, y)[0]).some((red) => red > 30);
  const lit = Array.from({ length: frame.width }, (_, x) => x).filter(isLit);
  return [(lit.at(-1) + 1 - lit[0]) / frame.width, (lit.at(-1) + 1 + lit[0]) / 2 / frame.width];
}

volumeTests("volumes in a scene", {
  async "a ray stops at a mesh, in thin fog and in thick"({ renderer, load }) {
    const scene = plainScene();
    using model = scene.add(await load(cube(() => 1)));
    // Its face is 5 mm into the fog.
    scene.add(blue({ scale: [0.008, 0.008, 0.006] }));
    for (const camera of [front(), new Camera({ position: [0, 0, 0.5], fov: 1.8 })]) {
      for (const opacity of [0.02, 0.1, 0.3]) {
        styleVolume(model, { transfer: fog(opacity, "red"), shading: false });
        const frame = await renderer.render(scene, camera, FLOATS);
        const passed = (1 - opacity) ** 5;
        assertNear(pixel(frame), [1 - passed, 0, passed, 1], 3e-3);
        assertNear(pixel(frame, 6), [1, 0, 0, 1 - (1 - opacity) ** 16], 5e-3);
      }
    }
  },

  async "a mesh's outline lets no background through the tissue behind it"({ renderer, load }) {
    const scene = plainScene();
    using model = scene.add(await load(cube((_, a) => a < 3 ? 255 : 0)));
    styleVolume(model, { thickness: 1e-5 });
    scene.add(blue({ mesh: sphere(), scale: 0.009 }));
    const { color } = await renderer.render(scene, front());
    assert.ok(color.every((value, i) => i % 4 < 3 || value === 255));
  },

  async "a projection leaves out what is behind a mesh, and shows the mesh where it is dark"({ renderer, load }) {
    const scene = plainScene();
    using model = scene.add(await load(cube((r, a) => a < 3 ? 255 : a > 12 && r < 8 ? 102 : 0)));
    styleVolume(model, { mode: "mip", window: [0, 255] });
    scene.add(blue({ scale: [0.012, 0.012, 0.002] }));
    const frame = await renderer.render(scene, front());
    assertNear([2, 20, 44].flatMap((x) => pixel(frame, x)), [255, 255, 255, 255, 0, 0, 255, 255, 102, 102, 255, 255]);
  },

  async "framing leaves out the empty margin, in every mode and as the style changes"({ renderer, load }) {
    const inBall = (middle, radius) => (...at) => Math.hypot(...middle.map((place, i) => place - at[i])) < radius;
    const bright = inBall([20, 32, 40], 6);
    const dim = inBall([20, 32, 40], 16);
    const scene = plainScene();
    using model = scene.add(await load(nifti([96, 64, 64], (...at) => bright(...at) ? 200 : dim(...at) ? 120 : 2)));
    const faceOn = { azimuth: 0, elevation: 0, orthographic: true };
    const cases = [[undefined], [{ window: [150, 200] }], [{ mode: "mip" }], [{ slice: "coronal" }, faceOn], [{}]];
    for (const [style, view] of cases) {
      if (style) styleVolume(model, style);
      const [span, middle] = spanOf(await renderer.render(scene, Camera.framing(model, { aspect: 1, ...view })));
      assert.ok(span > 0.6 && span < 0.95 && Math.abs(middle - 0.5) < 0.1, JSON.stringify([style, span, middle]));
    }
    assertNear(model.bounds().size, [0.096, 0.064, 0.064], 1e-7);
    // A slice is framed by the anatomy that its window hides too, and is in view far from it.
    styleVolume(model, { slice: { coronal: 1 }, window: [150, 200] });
    const camera = Camera.framing(model, { aspect: 1, ...faceOn });
    assert.ok(camera.lens.height > 0.032 && pixel(await renderer.render(scene, camera))[3] === 255);
  },

  async "marks follow the subject through any view, turn and mirror"({ renderer, load }) {
    const scene = plainScene({ background: "white" });
    using model = scene.add(await load(cube(() => 100)));
    styleVolume(model, { mode: "slice", window: [0, 255], marks: true });
    const from = (position, size = [96, 96]) =>
      renderer.render(scene, front({ position, target: [0, 0, 0], height: 0.024 }), { size });
    const letters = (frame) => letterAt(frame, "left") + letterAt(frame, "right");
    for (const size of [[48, 48], [96, 96], [700, 400]]) assert.equal(letters(await from([0, 0, 1], size)), "RL");
    assert.equal(letters(await from([0, 0, -1])), "LR");
    assert.equal(letters(await from([1, 0, 0])), "AP");
    assert.equal(letters(await from([-1, 0, 0])), "PA");
    model.scale = [-1, 1, 1];
    assert.equal(letters(await from([0, 0, 1])), "LR");
    model.rotation = euler(0, 180, 0);
    assert.equal(letters(await from([0, 0, 1])), "RL");
  },

  async "marks are in colour alone, and a file with no orientation has none"({ draw }) {
    const style = { slice: "coronal" };
    const options = { passes: ["color", "depth", "normal", "id"] };
    const camera = front({ height: 0.04 });
    const [plain, marked] = [false, true].map((marks) => (file) => draw(file, { ...style, marks }, camera, options));
    const before = await plain(cube(() => 100));
    const after = await marked(cube(() => 100));
    assert.notDeepEqual(after.color, before.color);
    for (const pass of ["depth", "normal", "id"]) assert.deepEqual(after[pass], before[pass]);
    for (const sform of [undefined, Array(12).fill(0)]) {
      assertSamePicture(await marked(cube(() => 100, { sform })), await plain(cube(() => 100, { sform })));
    }
  },
});

// Shading once per pixel gives the picture that drawing forward does.
import {
  box,
  Camera,
  Environment,
  groundShadow,
  Light,
  Material,
  Node,
  Scene,
  Shader,
  sphere,
  Standard,
  Texture,
  torus,
} from "../../mod.ts";
import { assert, assertSamePicture, renderTest } from "../support/mod.ts";
import { quadrantPixels, solid } from "./support.ts";

const Forward = new Shader({ ...Standard.data, deferrable: undefined });
const ball = sphere({ segments: 200 });
const ring = torus({ segments: 200 });
const squares = Texture.fromPixels(quadrantPixels(64));
const bumps = solid(160, 110, 240);
const camera = new Camera({ position: [1.2, 1.4, 3], target: [0, 0, 0] });

function sceneWith(shader, dress) {
  const scene = new Scene({ environment: new Environment() });
  const mapped = new Material(shader, { _MainTex: squares, _Smoothness: 0.7 }).setTexture("_MainTex", squares, {
    tiling: [3, 3],
  });
  scene.add(new Node({ mesh: ball, material: mapped, position: [-0.3, 0, 0] }));
  scene.add(
    new Node({
      mesh: ring,
      material: new Material(shader, { _Metallic: 1, _BumpMap: bumps }),
      position: [0.3, 0, 0],
      scale: [1, -1, 1],
    }),
  );
  // Far thinner than a pixel, so that most of its samples are not a pixel's first.
  scene.add(
    new Node({
      mesh: box(),
      material: new Material(shader, { _Color: "black" }),
      position: [0, 0.6, 0],
      scale: [2, 0.004, 0.004],
    }),
  );
  dress(scene, shader);
  return scene;
}

const LOOKS = {
  "alone": () => {},
  "under a lamp that casts shadows": (scene) =>
    scene.add(new Light("point", { position: [1.5, 1.5, 1], intensity: 9, shadow: true })),
  "among blended and cut-out surfaces": (scene, shader) => {
    scene.add(groundShadow(scene));
    scene.add(
      new Node({
        mesh: box(),
        material: new Material(shader, { mode: "Fade", _Color: [0, 1, 0, 0.5] }),
        scale: 0.5,
        position: [0, 0, 0.5],
      }),
    );
    scene.add(
      new Node({
        mesh: box(),
        material: new Material(shader, { mode: "Cutout" }),
        scale: 0.4,
        position: [-0.6, 0.3, 0.2],
      }),
    );
  },
  "before the sky, with bloom": (scene) => Object.assign(scene, { background: "environment", settings: { bloom: {} } }),
};

renderTest("a deferred picture is the forward one, and does not depend on the frame before", async (renderer) => {
  for (const [name, dress] of Object.entries(LOOKS)) {
    const deferred = sceneWith(Standard, dress);
    const forward = sceneWith(Forward, dress);
    const a = await renderer.render(deferred, camera);
    const b = await renderer.render(forward, camera);
    const errors = a.color.map((value, at) => Math.abs(value - b.color[at]) * (b.color[at | 3] > 30));
    // The two differ a little wherever there is a choice between them.
    if (renderer.device.software && !Deno.env.has("BACKLOT_SOFTWARE_SHORTCUTS")) assert.ok(errors.some(Boolean), name);
    assert.ok(errors.filter((error) => error > 24).length < 0.002 * errors.length, name);
    assert.ok(errors.reduce((sum, error) => sum + error, 0) < 0.25 * errors.length, name);
    if (name === "alone") assert.ok(a.color.every((value, at) => at % 4 < 3 || Math.abs(value - b.color[at]) <= 1));
    await renderer.render(deferred, new Camera({ position: [0, 0, 2] }));
    assertSamePicture(await renderer.render(deferred, camera), a);
  }
}, { size: [320, 256], long: true });

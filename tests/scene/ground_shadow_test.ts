import { Box, box, Camera, euler, groundShadow, Material, Node, plane, sphere, Standard } from "../../mod.ts";
import { assert, assertNear, pixel, renderTest } from "../support/mod.ts";
import { sceneOf, unlit } from "./support.ts";

const glass = (options = {}) => new Material(Standard, { _Transmission: 1, _Smoothness: 1, ...options });
const ball = (material, options = {}) => new Node({ mesh: sphere(), material, position: [0, 0.5, 0], ...options });

/** The shadow's alpha from the middle of the ground outwards, seen from just above it. */
async function shadowOf(renderer, ...nodes) {
  const ground = groundShadow(Box.around([-0.5, 0, -0.5, 0.5, 1, 0.5]), { opacity: 1 });
  const camera = new Camera({ height: 1.5, position: [0, 0, 0], rotation: euler(-90, 0, 0) });
  const frame = await renderer.render(sceneOf([...nodes, ground]), camera);
  return [33, 38, 44, 50].map((x) => pixel(frame, x, 32)[3]);
}

const times = (shadow, factor) => shadow.map((alpha) => alpha * factor);

renderTest("a ground shadow is as dark as the light that glass stops", async (renderer) => {
  const slab = (material) => new Node({ mesh: box(), material, position: [0, 0.1, 0], scale: [0.8, 0.16, 0.8] });
  const solid = await shadowOf(renderer, slab(unlit("red")));
  assert.ok(solid[0] > 200);
  const volume = { _Thickness: 1, _AttenuationColor: [0.5, 0.5, 0.5] };
  // Each of two faces reflects 4%. A thin wall tints at each, and a volume once.
  for (
    const [options, passing] of [
      [{}, 0.96 ** 2],
      [{ doubleSided: true }, 0.96 ** 2],
      [{ _Color: [0.5, 0.5, 0.5] }, 0.48 ** 2],
      [{ _Transmission: 0.5 }, 0.48 ** 2],
      [{ ...volume, _AttenuationDistance: 0.16 }, 0.5 * 0.96 ** 2],
      [{ _Metallic: 1 }, 0],
    ]
  ) assertNear(await shadowOf(renderer, slab(glass(options))), times(solid, 1 - passing), 3, JSON.stringify(options));
}, { longAsGpu: true });

renderTest("what is inside clear glass keeps its own shadow", async (renderer) => {
  const shell = await shadowOf(renderer, ball(glass()));
  assert.ok(shell[0] > 5 && Math.max(...shell) < 45, `${shell}`);
  const inner = (material) => ball(material, { scale: 0.5, position: [0, 0.3, 0] });
  const stone = await shadowOf(renderer, inner(unlit("red")));
  const both = stone.map((alpha, i) => alpha + (1 - alpha / 255) * shell[i]);
  assertNear(await shadowOf(renderer, ball(glass()), inner(unlit("red"))), both, 4);
  const [drink] = await shadowOf(renderer, ball(glass()), inner(glass({ _Color: [0.3, 0.3, 0.3] })));
  assert.ok(drink > 0.8 * stone[0], `${drink} against ${stone[0]}`);
}, { longAsGpu: true });

renderTest(
  "unlike veils that hang clear of the ground shade it no more than a block between them",
  async (renderer) => {
    const veil = (alpha, y) =>
      new Node({ mesh: plane(), material: unlit([1, 1, 1, alpha], { mode: "Fade" }), position: [0, y, 0], scale: 0.2 });
    const block = new Node({ mesh: box(), material: unlit("red"), position: [0, 0.6, 0], scale: [0.2, 0.8, 0.2] });
    const [veiled] = await shadowOf(renderer, veil(0.9, 0.2), veil(0.3, 1));
    const [blocked] = await shadowOf(renderer, block);
    assert.ok(veiled > 0.5 * blocked && veiled < 1.25 * blocked, `${veiled} against ${blocked}`);
  },
);

renderTest("a blended surface casts a ground shadow in proportion to its alpha", async (renderer) => {
  const roof = (material) => new Node({ mesh: plane(), material, position: [0, 0.05, 0] });
  const solid = await shadowOf(renderer, roof(unlit("red")));
  for (const alpha of [0, 0.2, 0.6, 1]) {
    const material = unlit([1, 1, 1, alpha], { mode: "Fade", doubleSided: true });
    assertNear(await shadowOf(renderer, roof(material)), times(solid, alpha), 2);
  }
  const unseen = ball(glass(), { castShadow: false });
  assert.deepEqual(await shadowOf(renderer, roof(unlit("red")), unseen), solid);
});

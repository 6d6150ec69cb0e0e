import { box, euler, Node, sphere } from "../../mod.ts";
import { assert, assertFails, assertNear, frontCamera, pixel, renderTest } from "../support/mod.ts";
import { sceneOf, unlit, wall } from "./support.ts";

/** How much of each pixel of the middle row is ink. */
async function inkOf(renderer, edges, ...nodes) {
  const frame = await renderer.render(sceneOf(nodes, { background: "white", settings: { edges } }), frontCamera());
  return Array.from({ length: 64 }, (_, x) => (255 - pixel(frame, x, 32)[0]) / (255 - 23));
}
const around = (ink, ...places) => places.map((x) => ink.slice(x - 5, x + 5).reduce((sum, part) => sum + part));
const total = (ink) => ink.reduce((sum, part) => sum + part);

renderTest("creases, outlines and steps get a line of the given width, and smooth surfaces none", async (renderer) => {
  const material = unlit("white");
  const cube = () => new Node({ mesh: box(), material, rotation: euler(0, 45, 0) });
  for (const width of [1, 3]) {
    const ink = await inkOf(renderer, width, cube());
    assertNear([...around(ink, 9, 32, 55), total(ink)], [width, width, width, 3 * width], 0.1 * width);
  }
  const ball = await inkOf(renderer, 2, new Node({ mesh: sphere(), material }));
  assert.equal(total(ball.slice(20, 44)), 0);
  const step = await inkOf(renderer, 2, wall(material), wall(material, { position: [1, 0, 0.1] }));
  assertNear([...around(step, 32), total(step)], [2, 2], 0.1);
  assert.equal(total(await inkOf(renderer, 2, wall(material, { scale: [20, 4, 1], rotation: euler(0, 75, 0) }))), 0);
  await assertFails(() => inkOf(renderer, -1, cube()), "INVALID_ARGUMENT", /settings.edges/);
});

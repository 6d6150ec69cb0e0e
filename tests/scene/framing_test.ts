// The automatic camera shows the subject.
import {
  box,
  Camera,
  cylinder,
  euler,
  groundShadow,
  Material,
  Mesh,
  Node,
  plane,
  quad,
  sphere,
  Standard,
} from "../../mod.ts";
import { seeded } from "../long/mutations.ts";
import { assert, assertNear, plainScene, renderTest } from "../support/mod.ts";
import { coverage, sceneOf, unlit } from "./support.ts";

const shown = async (renderer, scene) =>
  await renderer.render(scene, Camera.framing(scene), { passes: ["color", "id"] });
const share = ({ id }, wanted) => id.filter((each) => wanted ? each === wanted : each > 0).length / id.length;

/** The box of one node's pixels, in parts of the picture. */
function boxOf({ id, width, height }, wanted = 1) {
  const color = Uint8Array.from({ length: 4 * id.length }, (_, at) => id[at >> 2] === wanted);
  const { left, right, top, bottom } = coverage({ width, height, color });
  return {
    span: Math.max(right - left + 1, bottom - top + 1) / width,
    middle: [left + right + 1, top + bottom + 1].map((sum) => sum / 2 / width),
  };
}

renderTest("a sheet, a slab or a rod is seen from its broad side, however it is turned", async (renderer) => {
  const random = seeded(3);
  const turns = [[0, 180, 0], [90, 0, 0], [0, -90, 0], [0, 125, 0], [70, 35, 0], [-110, 35, 0]];
  while (turns.length < 16) turns.push([random(360), random(360), random(360)]);
  for (const turn of turns) {
    for (
      const [mesh, scale, least] of [[quad(), 1, 0.3], [box(), [1, 1, 0.05], 0.12], [cylinder(), [0.1, 1, 0.1], 0.06]]
    ) {
      const frame = await shown(
        renderer,
        sceneOf([new Node({ mesh, scale, material: unlit("red"), rotation: euler(...turn) })]),
      );
      assert.ok(share(frame) > least && boxOf(frame).span > 0.85, `${turn} ${scale}: ${share(frame)}`);
    }
  }
});

renderTest("a few far strays do not shrink the subject, but a thin arm or a neighbour counts", async (renderer) => {
  const random = seeded(5);
  const noise = () => random(2001) / 1000 - 1;
  const positions = Array.from({ length: 5000 }, (_, i) => {
    const point = [noise(), noise(), noise()];
    return point.map((value) => i % 100 === 7 ? 80 * value : value / Math.hypot(...point));
  }).flat();
  const cloud = new Node({ mesh: new Mesh({ topology: "points", positions }), material: unlit("red") });
  assert.ok(share(await shown(renderer, sceneOf([cloud]))) > 0.4);

  const ball = (options) => new Node({ mesh: sphere(), material: unlit("red"), ...options });
  const spanBeside = async (other) => boxOf(await shown(renderer, sceneOf([ball(), other]))).span;
  assert.ok(await spanBeside(ball({ scale: 0.01, position: [50, 20, 0] })) > 0.85);
  assert.ok(await spanBeside(ball({ scale: 0.5, position: [8, 0, 0] })) < 0.3);
  assert.ok(await spanBeside(ball({ mesh: box(), scale: [0.0005, 6, 0.0005], position: [0, 3, 0] })) < 0.2);
});

renderTest(
  "over a ground shadow or a clear plane the subject is large and centred, and its shadow is not cut",
  async (renderer) => {
    const veil = new Material(Standard, { mode: "Fade", _Color: [0, 0, 0, 0.02] });
    for (const scale of [[1, 0.4, 0.35], [1, 1, 1], [0.3, 1, 0.3]]) {
      for (
        const ground of [
          groundShadow,
          () => new Node({ mesh: plane(), material: veil, scale: 30, position: [0, -scale[1] / 2, 0] }),
        ]
      ) {
        const scene = plainScene();
        scene.add(ground(scene.add(new Node({ mesh: box(), material: unlit("red"), scale }))));
        const frame = await shown(renderer, scene);
        const { span, middle } = boxOf(frame);
        assert.ok(span > 0.77, `${span}`);
        assertNear(middle, [0.5, 0.5], 0.04);
        const border = frame.color.filter((_, i) =>
          i % 4 === 3 && [0, 63].some((edge) => (i >> 2) % 64 === edge || i >> 8 === edge)
        );
        assert.ok(Math.max(...border) <= 8, `${scale}: ${Math.max(...border)}`);
      }
    }
  },
);

// A scatter's own floor, which reaches to the horizon and by default differs from scene to scene.
import { Mesh, type Node, type Shot, Texture } from "../../../../plugin.ts";
import { Painter } from "./looks.ts";
import { FLOOR_COLOR, FLOOR_PATTERNS, type Plan } from "./plan.ts";
import type { MaterialRanges } from "./schema.ts";
import type { Ground } from "./world.ts";

/** How many times wider than the area the floor's middle is, which cameras and the scale of depth are fitted to. */
const MIDDLE_SPAN = 16;
/** The lines of its grid, in widths of that middle. Triangles that grow outwards keep depths exact near the camera. */
const LINES = [-32, -8, -2, -0.5, 0.5, 2, 8, 32];
const USUAL_FLOOR: MaterialRanges = {
  color: { saturation: [0, 0.14], value: [0.7, 1] },
  roughness: [0.4, 1],
  textures: "patterns",
  tiling: [0.6, 1.8],
};

/** It goes on from `plane()`, with the same coordinates. */
function endlessPlane(): Mesh {
  const points = LINES.flatMap((z) => LINES.map((x) => [x, z]));
  const { length } = LINES;
  const indices = points.flatMap((_, at) =>
    at % length === length - 1 || at + length >= points.length
      ? []
      : [at, at + length, at + 1, at + 1, at + length, at + length + 1]
  );
  return new Mesh({
    name: "plane",
    positions: Float32Array.from(points.flatMap(([x, z]) => [x, 0, z])),
    normals: Float32Array.from(points.flatMap(() => [0, 1, 0])),
    uvs: Float32Array.from(points.flatMap(([x, z]) => [x + 0.5, z + 0.5])),
    indices: Uint16Array.from(indices),
    uvOrigin: "top-left",
  });
}

/** Gives what paints it, unless the job's edits have done so. */
function painterOf({ use }: Shot, { material }: Node, plan: Plan, span: number): Painter | undefined {
  if (plan.floorMaterial) return use(new Painter(plan.floorMaterial, plan.textures.at(-1)!, span));
  const isPlain = material?.name === "floor" && !material.getTexture("_MainTex") &&
    String(material.getColor("_Color")) === String(FLOOR_COLOR);
  if (!isPlain) return undefined;
  return use(
    new Painter(USUAL_FLOOR, FLOOR_PATTERNS.map((generator) => use(new Texture(generator, { generator }))), span),
  );
}

/** Sizes the floor, and gives what shows it in one of the scatter's scenes. Until that is called, it has an edge. */
export function layFloor(shot: Shot, floor: Node, plan: Plan, ground: Ground): (scene: number) => void {
  const isShown = floor.visible = ground.floor && plan.floor !== "hidden";
  if (!isShown || !floor.hasParts) return () => {};
  const side = 2 * Math.max(...ground.area, 1);
  const span = Math.max(MIDDLE_SPAN, 2 * Math.max(...ground.reach) / side);
  const painter = painterOf(shot, floor, plan, span);
  const endless = shot.use(endlessPlane());
  const { mesh: middle } = floor;
  let shown: number | undefined;
  floor.scale = span * side * plan.unit;
  shot.depthClip = true;
  shot.use({ [Symbol.dispose]: () => floor.mesh = middle });
  return (scene) => {
    if (scene === shown) return;
    Object.assign(floor, { visible: true, mesh: endless });
    painter?.paint(floor, shot.random("scatter floor", scene));
    shown = scene;
  };
}

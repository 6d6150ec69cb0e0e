// Finds how much of some meshes the camera sees, by drawing ids in a small picture of just them.
import {
  addScaled,
  compose,
  createViewpoint,
  type GpuTexture,
  lookRotation,
  multiply,
  type PassContext,
  RADIANS_PER_DEGREE,
  Shader,
  type Size,
  toVec3,
  transformPoint,
  vec3,
  type Viewpoint,
} from "../../../../../plugin.ts";
import { MOST_SPOTS, type Watched } from "../layers.ts";

const SIZE: Size = [64, 64];

const COMPARE = new Shader({
  name: "how much is seen",
  fragment: `
    uniform usampler2D uAll, uAlone;
    out vec4 outColor;
    void main() {
      float seen = 0.0, whole = 0.0;
      for (int at = 0; at < ${SIZE[0] * SIZE[1]}; at++) {
        ivec2 pixel = ivec2(at % ${SIZE[0]}, at / ${SIZE[0]});
        uint id = texelFetch(uAlone, pixel, 0).r;
        whole += float(id > 0u);
        seen += float(id > 0u && id == texelFetch(uAll, pixel, 0).r);
      }
      outColor = vec4(smoothstep(0.02, 0.16, seen / max(whole, 1.0)));
    }`,
});

/** Keeps a fragment for each spot before the best, so that counting them gives its index. */
const CHOOSE = new Shader({
  name: "the spot that is seen",
  fragment: `
    uniform usampler2D uAll, uAlone;
    uniform vec2 uSpots[${MOST_SPOTS}];
    uniform float uCount;
    out vec4 outColor;

    // How much of the five by five pixels about a spot other things hide. The nearest count most.
    float coverOf(vec2 spot) {
      float cover = 0.0;
      bool isThere = false;
      for (int at = 0; at < 25; at++) {
        ivec2 offset = ivec2(at % 5, at / 5) - 2;
        ivec2 pixel = clamp(ivec2(floor(spot)) + offset, ivec2(0), textureSize(uAll, 0) - 1);
        uint own = texelFetch(uAlone, pixel, 0).r;
        bool isSeen = own > 0u && own == texelFetch(uAll, pixel, 0).r;
        int away = max(abs(offset.x), abs(offset.y));
        if (own > 0u && !isSeen) cover += away == 0 ? 100.0 : away == 1 ? 5.0 : 1.0;
        isThere = isThere || (isSeen && away < 2);
      }
      // A section may have taken it away.
      return isThere ? cover : 1000.0;
    }

    void main() {
      float least = 1e9;
      int best = 0;
      for (int spot = 0; spot < int(uCount) && least > 0.0; spot++) {
        float cover = coverOf(uSpots[spot]);
        if (cover < least) best = spot;
        least = min(least, cover);
      }
      if (int(gl_FragCoord.x) >= best) discard;
      outColor = vec4(1.0);
    }`,
});

function viewpointOn({ center, radius }: Watched, { position: eye, view, orthographic }: Viewpoint): Viewpoint {
  const distance = vec3.distance(eye, center);
  const back = orthographic ? toVec3([view[2], view[6], view[10]]) : addScaled(eye, center, -1);
  const position = orthographic ? addScaled(center, back, distance) : eye;
  const matrix = compose({ position, rotation: lookRotation(back, [view[1], view[5], view[9]]), scale: [1, 1, 1] });
  const fov = 2 * Math.asin(Math.min(0.95, radius / distance)) / RADIANS_PER_DEGREE;
  const lens = orthographic
    ? { type: "orthographic", height: 2 * radius, near: 0, far: distance + radius } as const
    : { type: "perspective", fov, near: distance / 1000 } as const;
  return createViewpoint(matrix, lens, SIZE);
}

/** `share` is one texel, from 0 where they are hidden to 1 once a sixth of them shows. `spot` is the one that shows best. */
export async function watch(context: PassContext, watched: Watched): Promise<{ share: GpuTexture; spot: number }> {
  const { view, target, drawScene, blit, countSamples } = context;
  const [first, last] = watched.ids;
  const viewpoint = viewpointOn(watched, view.viewpoint);
  const drawing = { output: "data", passes: ["id"], viewpoint } as const;
  const [uAll, uAlone] = [0, 1].map(() => target({ size: SIZE, format: "r32ui" }));
  drawScene({ ...drawing, color: uAll });
  drawScene({ ...drawing, color: uAlone, filter: ({ id }) => id >= first && id <= last });
  const share = target({ size: [1, 1], format: "r32f" });
  blit(COMPARE, share, { uAll, uAlone });

  const toClip = multiply(viewpoint.projection, viewpoint.view);
  const uSpots = new Float32Array(2 * MOST_SPOTS);
  for (const [index, spot] of watched.spots.entries()) {
    const clip = transformPoint(spot, toClip);
    uSpots.set(SIZE.map((side, axis) => side * (clip[axis] + 1) / 2), 2 * index);
  }
  const row = target({ size: [MOST_SPOTS, 1], format: "r8" });
  const spot = await countSamples(() => blit(CHOOSE, row, { uAll, uAlone, uSpots, uCount: watched.spots.length }));
  return { share, spot };
}

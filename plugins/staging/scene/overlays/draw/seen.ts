// Finds how much of some meshes the camera sees, by drawing ids in a small picture of just them. Nothing is read back.
import {
  addScaled,
  compose,
  createViewpoint,
  type GpuTexture,
  lookRotation,
  type PassContext,
  RADIANS_PER_DEGREE,
  Shader,
  type Size,
  toVec3,
  vec3,
  type Viewpoint,
} from "../../../../../plugin.ts";
import type { Watched } from "../layers.ts";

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

/** Gives one texel, from 0 where they are hidden to 1 once a sixth of them shows. */
export function shareSeen({ view, target, drawScene, blit }: PassContext, watched: Watched): GpuTexture {
  const [first, last] = watched.ids;
  const drawing = { output: "data", passes: ["id"], viewpoint: viewpointOn(watched, view.viewpoint) } as const;
  const [uAll, uAlone] = [0, 1].map(() => target({ size: SIZE, format: "r32ui" }));
  drawScene({ ...drawing, color: uAll });
  drawScene({ ...drawing, color: uAlone, filter: ({ id }) => id >= first && id <= last });
  const share = target({ size: [1, 1], format: "r32f" });
  blit(COMPARE, share, { uAll, uAlone });
  return share;
}

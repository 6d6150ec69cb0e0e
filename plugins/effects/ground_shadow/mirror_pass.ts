// Draws the scene upside down under its floor. Positions stay relative to the true camera, as lights and shadows are.
import {
  catchesShadows,
  invert,
  type Matrix,
  mirrorsScene,
  multiply,
  type Pass,
  type SceneSelection,
} from "../../../plugin.ts";

const MIRRORED: SceneSelection = {
  output: "light",
  finish: "ground/mirrored",
  filter: (drawable) => !mirrorsScene(drawable) && !catchesShadows(drawable),
};
/** A second mirroring keeps the fronts of triangles. */
const LEFT_TO_RIGHT: Matrix = [-1, 0, 0, 0, 0, 1, 0, 0, 0, 0, 1, 0, 0, 0, 0, 1];

export const mirrorPass: Pass = {
  name: "reflection",
  reads: (view) => view.inputs(MIRRORED),
  writes: ["uReflection", "uToReflection", "uReflectedSize"],
  reach: 1,
  when: ({ drawables }) => drawables.some(mirrorsScene),
  run({ view, target, drawScene, resolve, write }) {
    const floor = view.drawables.find(mirrorsScene)!;
    const { viewpoint } = view.tile;
    const level = floor.bounds.center[1] - viewpoint.position[1];
    const turn = [...viewpoint.view.slice(0, 12), 0, 0, 0, 1];
    const upsideDown = [1, 0, 0, 0, 0, -1, 0, 0, 0, 0, 1, 0, 0, 2 * level, 0, 1];
    const toPicture = [LEFT_TO_RIGHT, viewpoint.projection, turn].reduce(multiply);
    const projection = [toPicture, upsideDown, invert(turn)].reduce(multiply);
    const color = target({ samples: 4 });
    const depth = target({ samples: 4, format: "depth" });
    drawScene({ output: "raw", color, depth, filter: () => false });
    const values = {
      uExposure: 1,
      // A glint would outweigh the rest of its pixel.
      uLightLimit: 4 / view.exposure,
      uMirror: [level, floor.material.value("_Height")![0]],
      uEyeFromCamera: [0, 2 * level, 0],
      uCameraBack: [turn[2], -turn[6], turn[10]],
    };
    drawScene({ ...MIRRORED, color, depth, clear: false, viewpoint: { ...viewpoint, projection }, values });
    write("uReflection", resolve(color));
    write("uToReflection", toPicture);
    write("uReflectedSize", view.size);
  },
};

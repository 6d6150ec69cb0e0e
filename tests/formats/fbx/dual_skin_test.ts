import { Camera } from "../../../mod.ts";
import { FbxBuilder } from "../../support/fbx.ts";
import { cornersOf } from "../../support/meshes.ts";
import { assertNear, pixel, plainScene, renderTest, test } from "../../support/mod.ts";
import { read } from "./support.ts";

const SQUARE = { vertices: [-0.5, -0.5, 0, 0.5, -0.5, 0, 0.5, 0.5, 0, -0.5, 0.5, 0], corners: [0, 1, 2, -4] };
const POINTS = [0, 1, 2, 3];

/** A square that two bones hold equally. They lie at x = 0.25, and are turned 60 degrees either way. */
function twisted(type, { share, layers, creator } = {}) {
  const file = new FbxBuilder({ creator });
  const [, geometry] = file.mesh("wrist", {}, { ...SQUARE, layers: layers?.(file) });
  const painted = [file.array("Indexes", POINTS, Int32Array), file.array("BlendWeights", POINTS.map(() => share))];
  const skin = file.add("Deformer", "skin", "Skin", {}, [["SkinningType", [type]], ...share ? painted : []], geometry);
  for (const angle of [60, -60]) {
    const bone = file.add("Model", `${angle}`, "LimbNode", {
      "Lcl Translation": [0.25, 0, 0],
      "Lcl Rotation": [0, 0, angle],
    });
    file.cluster(skin, bone, POINTS, POINTS.map(() => 0.5), [0, 0, 0]);
  }
  return file;
}

renderTest(
  "a dual-quaternion skin keeps its size at a twisted joint: in its bounds, its picture and its flow",
  async (renderer) => {
    const camera = new Camera({ height: 2, position: [0, 0, 5] });
    for (const [file, side] of [[twisted("Blend", { share: 0.5 }), 0.75], [twisted("DualQuaternion"), 1]]) {
      using model = await renderer.load({ name: "a.fbx", bytes: file.binary() });
      const { center, size } = model.bounds();
      assertNear([...center, ...size], [0.25, 0, 0, side, side, 0], 1e-6);

      const scene = plainScene();
      scene.add(model);
      const bone = [...model.walk()].find(({ name }) => name === "60");
      // In the next frame both bones are turned by -60 degrees, and so is the square.
      const update = ({ frame }) => bone.rotation = [0, 0, frame > 0 ? -0.5 : 0.5, Math.sqrt(0.75)];
      const options = { passes: ["depth", "flow"], count: 1, update };
      const [frame] = await Array.fromAsync(renderer.frames(scene, camera, options));
      assertNear([frame.depth.filter(Boolean).length], [(32 * side) ** 2], 0);
      const [x, y] = [8.5, 0.5];
      const [cosine, sine] = [0.5 / side, Math.sqrt(0.75) / side];
      assertNear(pixel(frame, 48, 32, "flow"), [cosine * x - sine * y - x, sine * x + cosine * y - y], 0.01);
    }
  },
);

test("the normals that Maya saved for a posed skin give way to those of its shape", async () => {
  const layers = (file) => [file.layer("Normal", "AllSame", { Normals: [0.96, 0, 0.28] })];
  for (const [creator, normal] of [["Maya", [0, 0, 1]], ["Blender", [0.96, 0, 0.28]]]) {
    const { meshes } = await read(twisted("Linear", { layers, creator }));
    assertNear(cornersOf(meshes[0], "normals")[0], normal, 1e-6);
  }
});

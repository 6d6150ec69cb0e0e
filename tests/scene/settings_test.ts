import { bloom } from "../../mod.ts";
import { assert, assertFails, frontCamera, renderTest } from "../support/mod.ts";
import { sceneOf, unlit, wall } from "./support.ts";

const lamp = (settings) => sceneOf([wall(unlit([9, 9, 9]), { scale: 0.2 })], { background: "black", settings });

renderTest("a misspelt setting is refused, with a suggestion", async (renderer) => {
  await assertFails(
    () => renderer.render(lamp({ blom: {} }), frontCamera()),
    "INVALID_ARGUMENT",
    /Did you mean "bloom"/,
  );
});

renderTest("a scene's bloom takes the place of its renderer's", async (renderer) => {
  const draw = async (settings) => (await renderer.render(lamp(settings), frontCamera())).color;
  const usual = await draw({});
  assert.deepEqual(await draw({ bloom: { intensity: 0.2 } }), usual);
  assert.notDeepEqual(await draw({ bloom: { intensity: 0.4 } }), usual);
  assert.notDeepEqual(await draw({ bloom: { intensity: 0 } }), usual);
}, { plugins: [bloom({ intensity: 0.2 })] });

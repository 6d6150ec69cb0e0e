import { checkFirstUse } from "../../src/self_test/first_use.ts";
import { CHECKS } from "../../src/self_test/checks.ts";
import { assert, assertFails, backlot, longTest, renderTest } from "../support/mod.ts";

/** A renderer whose frames come back as some function leaves them. */
function spoilt(renderer, spoil) {
  const render = (...given) => renderer.render(...given).then((frame) => (spoil(frame.color), frame));
  return { device: renderer.device, load: (model) => renderer.load(model), render };
}

renderTest("a first job refuses a device that draws nothing, a shifted picture or an old one", async (renderer) => {
  await CHECKS.uploads(renderer);
  let first;
  const faults = [(color) => color.fill(0), (color) => color.copyWithin(0, 4), (color) => color.set(first ??= color)];
  for (const fault of faults) {
    await assertFails(checkFirstUse(spoilt(renderer, fault)), "NO_DEVICE", /draws a test picture wrongly: pixel/);
  }
});

longTest("doctor --test finds every mechanism right here", async () => {
  const { code, stdout } = await backlot(["doctor", "--test", "--json"]);
  const statuses = JSON.parse(stdout).results.map(({ check, status }) => [check, status]);
  assert.deepEqual([code, statuses], [0, Object.keys(CHECKS).map((check) => [check, "ok"])]);
});

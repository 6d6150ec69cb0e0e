// Runs the planned passes of one view.
import { quote } from "../../../base/names.ts";
import type { FrameRequest } from "../../../data/view.ts";
import type { RenderState } from "../state.ts";
import { RunningPass, type Value } from "./context.ts";
import type { Step } from "./plan.ts";
import type { SceneView } from "./view.ts";

/** A borrowed texture goes back to the pool when its pass ends or, if it was written, after its last reader. */
export async function runSteps(state: RenderState, view: SceneView, frame: FrameRequest, steps: Step[]): Promise<void> {
  const { targets, context } = state;
  const results = new Map<Step, Map<string, Value>>();
  for (const step of steps) {
    const inputs = new Map([...step.inputs].map(([name, source]) => [name, results.get(source)!.get(name)]));
    const running = new RunningPass(state, view, frame, step, inputs);
    await step.pass.run(running);
    context.checkErrors(`pass ${quote(step.pass.name)}`);
    results.set(step, running.written);
    for (const [name, value] of running.written) {
      targets.hold(
        value,
        steps.filter(({ inputs }) => inputs.get(name) === step).length,
      );
    }
    for (const value of [...inputs.values(), ...running.borrowed]) targets.hold(value, -1);
  }
}

// Runs the planned passes of one view.
import { quote } from "../../../base/names.ts";
import type { RenderState } from "../state.ts";
import { RunningPass, type Value } from "./context.ts";
import type { Step } from "./plan.ts";
import type { SceneView } from "./view.ts";

export type Results = Map<Step, Map<string, Value>>;

/**
 * A borrowed texture goes back to the pool when its pass ends or, if it was written, after its last reader. `earlier`
 * has the results of steps that are not run again. Gives those of the steps that are `kept`, which the caller then holds.
 */
export async function runSteps(
  state: RenderState,
  view: SceneView,
  steps: Step[],
  { earlier, kept = [], before }: { earlier?: Results; kept?: Step[]; before?(step: Step): void } = {},
): Promise<Results> {
  const { targets, context } = state;
  const results: Results = new Map(earlier);
  for (const step of steps) {
    const inputs = new Map([...step.inputs].map(([name, source]) => [name, results.get(source)!.get(name)]));
    before?.(step);
    const running = new RunningPass(state, view, step, inputs);
    await step.pass.run(running);
    context.checkErrors(`pass ${quote(step.pass.name)}`);
    results.set(step, running.written);
    for (const [name, value] of running.written) {
      targets.hold(value, steps.filter(({ inputs }) => inputs.get(name) === step).length + Number(kept.includes(step)));
    }
    for (const [name, value] of inputs) if (!earlier?.has(step.inputs.get(name)!)) targets.hold(value, -1);
    for (const value of running.borrowed) targets.hold(value, -1);
  }
  return new Map(kept.map((step) => [step, results.get(step)!]));
}

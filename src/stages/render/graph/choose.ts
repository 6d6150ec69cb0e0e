// Chooses the passes of one view: the plugins', a technique, and what the core must add to reach the outputs.
import type { Pass } from "../../../plugin/graph.ts";
import type { RenderState } from "../state.ts";
import { dataPasses, DEFAULT_TECHNIQUE, rasterPass, tonemapPasses } from "./core_passes.ts";
import { modifies, plan, type Step } from "./plan.ts";
import { isOpaque, type Publication, publishPass } from "./publish.ts";
import type { SceneView } from "./view.ts";

const listedOnly = (pass: Pass): Pass => typeof pass.reads === "function" ? { ...pass, reads: [] } : pass;

/** A technique that can write both light and colour writes the one that the view calls for. */
function forView(technique: Pass, { linear }: SceneView): Pass {
  const { writes } = technique;
  const unused = linear ? "color" : "light";
  return writes.includes("light") ? { ...technique, writes: writes.filter((name) => name !== unused) } : technique;
}

/** What becomes of a view's pictures: they are published, or else a pass takes them. */
export type Ending = Publication[] | Pass & { reads: string[] };

export function choosePasses(state: RenderState, view: SceneView, ending: Ending): Step[] {
  const { copier, context: { software } } = state;
  const { deep } = view.frameRequest;
  const pictures = Array.isArray(ending) ? ending : [];
  const plugins = state.plugins.passes.filter((pass) => !pass.when || pass.when(view));
  const technique = state.plugins.techniques.get(view.request.technique ?? DEFAULT_TECHNIQUE);
  view.passes = technique ? [...plugins, technique] : plugins;
  const exact = (Array.isArray(ending) ? ending.map(({ output }) => output) : ending.reads).includes("light");

  function passesFor(data: readonly string[], resolved: boolean): Pass[] {
    const untouched = !technique && !view.linear && !plugins.some(({ writes }) => writes.includes("color"));
    const [first] = pictures;
    const direct = untouched && !resolved && first?.mayStay && first.output === "color" && isOpaque(view)
      ? first
      : undefined;
    const scene = technique ? forView(technique, view) : rasterPass(state, view, { deep, exact, resolved, direct });
    return [
      ...plugins,
      scene,
      ...view.linear ? tonemapPasses(view, deep) : [],
      ...dataPasses(view, data),
      Array.isArray(ending) ? publishPass(view, ending, { untouched, software, copier }) : ending,
    ];
  }

  // A trial plan, in which no shader is linked, offers light and every output, to see which of them are taken.
  view.linear = true;
  const offered = Object.keys(view.outputs).filter((name) => view.outputs[name].surface);
  const trial = plan(passesFor(offered, false).map(listedOnly), view);
  const pluginsRead = (name: string): boolean =>
    trial.some(({ pass, inputs }) => plugins.includes(pass) && inputs.has(name));
  const onlyLight = ({ writes }: Pass): boolean => writes.includes("light") && !writes.includes("color");
  view.linear = exact || pluginsRead("light") || technique !== undefined && onlyLight(technique) ||
    plugins.some((pass) => onlyLight(pass) && !modifies(pass, "light"));
  const data = offered.filter((name) => trial.some(({ inputs }) => inputs.get(name)?.pass.name === "data"));
  return plan(passesFor(data, pluginsRead("color") || !Array.isArray(ending)), view);
}

// What gives a scene its layers, frame by frame. It runs on the caller's thread.
import type { Node, Shot, Viewing } from "../../../../plugin.ts";
import type { Layer } from "./layers.ts";

/** From the bottom up. A fade to a colour lies over the model's notes and under the titles; a cross-fade over all. */
const LEVELS = ["notes", "under", "titles", "over"] as const;

/** `below` has the layers so far, for a label to keep clear of. */
export type LayerSource = (time: number, viewing: Viewing, below: readonly Layer[]) => Layer[];

interface Sources {
  shot: Shot;
  /** That of the present pose. */
  time: number;
  levels: LayerSource[][];
}

const all = new WeakMap<Node, Sources>();

export function addLayers(shot: Shot, level: (typeof LEVELS)[number], source: LayerSource): void {
  // A live scene is dressed again and again.
  if (all.get(shot.scene)?.shot !== shot) {
    const sources: Sources = { shot, time: 0, levels: LEVELS.map(() => []) };
    all.set(shot.scene, sources);
    shot.eachFrame((_, { time }) => sources.time = time);
    shot.use({ [Symbol.dispose]: () => all.get(shot.scene) === sources && all.delete(shot.scene) });
  }
  all.get(shot.scene)!.levels[LEVELS.indexOf(level)].push(source);
}

export function layersOf(scene: Node, passes: readonly string[], viewing: Viewing): Layer[] | undefined {
  const sources = passes.includes("color") ? all.get(scene) : undefined;
  if (!sources) return undefined;
  const layers: Layer[] = [];
  for (const source of sources.levels.flat()) layers.push(...source(sources.time, viewing, layers));
  return layers.filter(({ opacity }) => opacity > 0);
}

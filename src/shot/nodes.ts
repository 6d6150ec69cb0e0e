// Finds the nodes that a job's options name.
import { matching } from "../base/patterns.ts";
import type { Model } from "../scene/model.ts";
import type { Node } from "../scene/node.ts";

/** Make it before the shot is dressed. Indices are then those of `info`, whatever is added around the model or within it. */
export function nodeFinder(model: Model, stage: () => Model | undefined): (root: Node, pattern: string) => Node[] {
  const numbered = [...model.walk()].slice(1);
  return (root, pattern) => {
    // The input's own node and the stage's have their files' names.
    const named = root.walk().filter((node) => node.name && node !== root && node !== model && node !== stage());
    const all = [...new Set([...numbered, ...named])];
    const isIndex = /^\d+$/.test(pattern) && !all.some(({ name }) => name === pattern);
    return matching("node", isIndex ? numbered : all, pattern);
  };
}

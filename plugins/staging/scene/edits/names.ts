// Works out which nodes `hide` and `only` leave out.
import { matching } from "../../../../plugin.ts";

/** Which nodes to leave out. */
export interface Selection {
  hide?: readonly string[];
  only?: readonly string[];
}

/** Of some nodes: those that are `hidden`, those that `only` leaves `undrawn`, and those that it must make `visible`. */
export function select<Item extends { name?: string }>(
  nodes: readonly Item[],
  childrenOf: (node: Item) => readonly Item[],
  { hide = [], only = [] }: Selection,
): Record<"hidden" | "undrawn" | "visible", Iterable<Item>> {
  const find = (patterns: readonly string[]): Item[] => patterns.flatMap((pattern) => matching("node", nodes, pattern));
  function reach(start: Item[], next: (node: Item) => readonly Item[]): Set<Item> {
    const reached = new Set(start);
    for (const node of reached) for (const other of next(node)) reached.add(other);
    return reached;
  }
  const hidden = reach(find(hide), childrenOf);
  const chosen = find(only);
  if (chosen.length === 0) return { hidden, undrawn: [], visible: [] };
  const parents = new Map(nodes.flatMap((node) => childrenOf(node).map((child) => [child, [node]])));
  return {
    hidden,
    undrawn: new Set(nodes).difference(reach(chosen, childrenOf)),
    visible: reach(chosen, (node) => parents.get(node) ?? []),
  };
}

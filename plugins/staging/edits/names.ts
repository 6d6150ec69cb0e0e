// Finds what a name or a pattern stands for.
import { BacklotError, quote, suggest } from "../../../plugin.ts";

/** Not a regular expression, which a pattern of many stars could keep busy for ever. */
function fits(name: string, pattern: string): boolean {
  const [head, ...pieces] = pattern.split("*"), tail = pieces.pop();
  if (tail === undefined) return name === pattern;
  let at = name.startsWith(head) ? head.length : -1;
  for (const piece of pieces) {
    const found = at < 0 ? -1 : name.indexOf(piece, at);
    at = found < 0 ? -1 : found + piece.length;
  }
  return at >= 0 && name.length - tail.length >= at && name.endsWith(tail);
}

/** The items of a name, in which `*` matches anything. There must be one. */
export function named<Item extends { name?: string }>(what: string, items: readonly Item[], pattern: string): Item[] {
  const wanted = pattern.normalize();
  const found = items.filter(({ name = "" }) => fits(name.normalize(), wanted));
  if (found.length > 0) return found;
  const hint = suggest(pattern, items.flatMap(({ name }) => name || []));
  throw new BacklotError("NOT_FOUND", `there is no ${what} ${quote(pattern)}. ${hint}`);
}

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
  const find = (patterns: readonly string[]): Item[] => patterns.flatMap((pattern) => named("node", nodes, pattern));
  function reach(start: Item[], next: (node: Item) => readonly Item[]): Set<Item> {
    const reached = new Set(start);
    for (const node of reached) for (const other of next(node)) reached.add(other);
    return reached;
  }
  const [hidden, chosen] = [reach(find(hide), childrenOf), find(only)];
  if (chosen.length === 0) return { hidden, undrawn: [], visible: [] };
  const parents = new Map(nodes.flatMap((node) => childrenOf(node).map((child) => [child, [node]])));
  return {
    hidden,
    undrawn: new Set(nodes).difference(reach(chosen, childrenOf)),
    visible: reach(chosen, (node) => parents.get(node) ?? []),
  };
}

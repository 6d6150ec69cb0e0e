// Gives nodes the classes that a job asks for.
import { type Assignments, listAssignments, matching, type Node, quote, type Shot } from "../../../plugin.ts";
import { marked, nameOf } from "./objects.ts";

/** A later assignment overrides an earlier one, and an empty class takes a node's away. */
export function markNodes({ scene, model, find, warn }: Shot, assignments: Assignments): void {
  // The input's own node has its file's name, which a pattern for its parts may well match.
  const nodes = [...scene.walk()].filter((node) => node !== scene && node !== model).map((node) => ({
    node,
    name: nameOf(node),
  }));
  function nodesFor(key: string): Node[] {
    if (key === "*") return [model];
    const isIndex = /^\d+$/.test(key) && !nodes.some(({ name }) => name === key);
    return isIndex ? find(key) : matching("node", nodes, key).map(({ node }) => node);
  }
  const marks = listAssignments(assignments, []).map(({ key, value }) => (
    {
      key,
      label: String(value) || undefined,
      matches: nodesFor(key),
    }
  ));
  for (const { label, matches } of marks) for (const node of matches) node.extras = { ...node.extras, class: label };
  const objects = new Set(marked(scene).map(({ node }) => node));
  for (const { key } of marks.filter(({ label, matches }) => label && !matches.some((node) => objects.has(node)))) {
    warn(`\`class\`: ${quote(key)} makes no object, since it draws nothing or is part of another object`);
  }
}

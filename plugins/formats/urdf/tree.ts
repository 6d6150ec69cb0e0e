// Links and joints as nodes, which must form one tree.
import { type AssetNode, invalid, quote, suggest } from "../../../plugin.ts";
import type { Joint } from "./joints.ts";

const MOST_LISTED = 5;

export interface Tree {
  /** The links and then the joints, each in the file's order. */
  nodes: AssetNode[];
  root: number;
}

function listed(names: string[]): string {
  const more = names.length > MOST_LISTED ? ` and ${names.length - MOST_LISTED} more` : "";
  return names.slice(0, MOST_LISTED).map(quote).join(", ") + more;
}

/** The one link from which all others hang. */
function findBase(links: string[], joints: Joint[]): string {
  const holders = new Map<string, string>();
  for (const { name, child } of joints) {
    const other = holders.get(child);
    if (other) invalid(`its links form no tree: ${quote(child)} is the child of joints ${listed([other, name])}`);
    holders.set(child, name);
  }
  const bases = links.filter((link) => !holders.has(link));
  if (bases.length > 1) invalid(`its links form no tree: no joints connect ${listed(bases)}`);

  const byParent = Map.groupBy(joints, ({ parent }) => parent);
  const reached = new Set(bases);
  for (const link of reached) for (const { child } of byParent.get(link) ?? []) reached.add(child);
  const unreached = links.filter((link) => !reached.has(link));
  if (unreached.length > 0) invalid(`its links form no tree: joints go in a circle among ${listed(unreached)}`);
  return bases[0];
}

export function buildTree(links: string[], joints: Joint[]): Tree {
  const nodes: AssetNode[] = [];
  const indices = new Map<string, number>();
  for (const name of links) {
    if (indices.has(name)) invalid(`two links are named ${quote(name)}`);
    indices.set(name, nodes.length);
    nodes.push({ name, children: [], extras: { link: name } });
  }
  for (const { name, parent, child, origin, motion } of joints) {
    const indexOf = (link: string): number =>
      indices.get(link) ??
        invalid(`joint ${quote(name)} names ${quote(link)}, which is no link. ${suggest(link, links)}`);
    nodes[indexOf(parent)].children!.push(nodes.length);
    const extras = motion ? { joint: motion } : { fixedJoint: name };
    nodes.push({ name, ...origin, children: [indexOf(child)], extras });
  }
  return { nodes, root: indices.get(findBase(links, joints))! };
}

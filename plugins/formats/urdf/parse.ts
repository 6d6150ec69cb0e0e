import { about, type AssetData, checkLimit, invalid, type LoadContext, quote } from "../../../plugin.ts";
import { childrenOf, type Element, readXml } from "../mesh_tools/xml.ts";
import { turnGltfMeshes } from "./gltf_axes.ts";
import { readJoints } from "./joints.ts";
import { buildTree } from "./tree.ts";
import { nameOf } from "./values.ts";
import { Visuals } from "./visuals.ts";
import { hasXacro, refuseXacro } from "./xacro.ts";

/** Simulators add elements of the same names under prefixes of their own. */
const standardChildren = (robot: Element, tag: string): Element[] =>
  childrenOf(robot, tag).filter(({ prefix }) => prefix === undefined);

/** Many links share a fault, such as a material that is missing. */
function warningOnce(context: LoadContext): LoadContext {
  const said = new Set<string>();
  const warn = (message: string): void => {
    if (!said.has(message)) context.warn(message);
    said.add(message);
  };
  return { ...context, warn };
}

export async function parseUrdf(bytes: Uint8Array, given: LoadContext): Promise<AssetData> {
  const context = warningOnce(given);
  const robot = readXml(bytes, context, (depth) => checkLimit(context.limits, "depth", depth));
  if (robot.tag !== "robot") invalid(`it is not URDF: its top element is ${quote(robot.tag)}`);
  if (hasXacro(robot)) refuseXacro(context.name);
  const links = standardChildren(robot, "link");
  if (links.length === 0) invalid("it has no links");
  const joints = readJoints(standardChildren(robot, "joint"), context.warn);
  const names = links.map(nameOf);
  // Drake has this link without being told.
  if (!names.includes("world") && joints.some(({ parent }) => parent === "world")) names.push("world");
  const { nodes, root } = buildTree(names, joints);

  const hasVisuals = links.some((link) => childrenOf(link, "visual").length > 0);
  const visuals = new Visuals(robot, nodes, context);
  for (const [index, link] of links.entries()) {
    try {
      await visuals.add(nodes[index], childrenOf(link, hasVisuals ? "visual" : "collision"));
    } catch (error) {
      throw about(`link ${quote(nameOf(link))}`, error, "INVALID_INPUT");
    }
  }
  if (visuals.isEmpty) invalid("none of its links has a shape to draw");
  const asset: AssetData = { nodes, roots: [root], ...visuals.finish(), up: "z" };
  turnGltfMeshes(asset, visuals.turners);
  return asset;
}

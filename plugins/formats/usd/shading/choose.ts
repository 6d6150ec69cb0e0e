// Chooses which of a material's surface shaders is drawn, and reads it.
import { quote } from "../../../../plugin.ts";
import type { Context } from "../context.ts";
import type { Prim } from "../stage/prim.ts";
import { MODELS } from "./models.ts";
import { Network, Node, shaderAt } from "./network.ts";
import { omniverseModelOf } from "./omniverse.ts";
import { PATTERNS } from "./patterns.ts";
import { sizeOf, texelsOf } from "./signals.ts";
import { Inputs, type Shading, splitTint, type Surface } from "./surface.ts";

const TERM_BYTES = 300;

interface Candidate {
  node: Node;
  shading: Shading;
}

function read(given: Node): Candidate | undefined {
  const node = given.kind === "surfacematerial" && given.upstream("surfaceshader") || given;
  const model = MODELS.get(node.kind) ?? omniverseModelOf(node);
  if (!model) return undefined;
  const shading = model(new Inputs(node));
  const signals = Object.values(shading.inputs).flatMap((vector) => vector ?? []);
  node.network.context.spend(TERM_BYTES * signals.reduce((sum: number, signal) => sum + sizeOf(signal), 0));
  return { node, shading };
}

const isTextured = ({ shading }: Candidate): boolean =>
  Object.values(shading.inputs).some((vector) => vector && texelsOf(vector).length > 0);

/**
 * A preview surface is made for renderers like this one, so it comes first. One with no pictures is only a stand-in,
 * though, where another shader has pictures and can be followed in full.
 */
function choose(nodes: Node[]): Candidate | undefined {
  const isPreview = (node: Node): number => Number(node.kind === "UsdPreviewSurface");
  let first: Candidate | undefined;
  for (const node of nodes.toSorted((a, b) => isPreview(b) - isPreview(a))) {
    const candidate = read(node);
    if (candidate && isTextured(candidate) && (!first || node.network.problems.size === 0)) return candidate;
    first ??= candidate;
  }
  return first;
}

function toSurface({ node, shading }: Candidate, name: string): Surface {
  const surface: Surface = { ...shading, inputs: { ...shading.inputs }, name, tints: {} };
  for (const input of ["diffuseColor", "opacity"] as const) {
    const split = splitTint(shading.inputs[input] ?? [1]);
    if (!split) node.network.warn(`goes without its ${input}, which comes from arithmetic on a primvar`);
    surface.inputs[input] = split?.rest;
    surface.tints[input] = split?.tint;
  }
  return surface;
}

/** Undefined for a material that has no surface shader of a kind that is read. */
export function readSurface(material: Prim, context: Context): Surface | undefined {
  const warn = (problem: string): void => context.warn(`material ${quote(material.name)} ${problem}`);
  const nodeOf = (prim: Prim): Node => new Node(prim, new Network(material, PATTERNS, context));
  const outputs = material.propertyNames("outputs:").filter((name) => name.endsWith(":surface"));
  const ordered = new Set(["outputs:surface", "outputs:mtlx:surface", ...outputs]);
  const connected = [...ordered].flatMap((name) => shaderAt(material, name) ?? []).map(nodeOf);
  // Some exporters leave the output unconnected.
  const chosen = choose(connected) ?? choose([...material.children.values()].map(nodeOf));
  if (!chosen) {
    const problem = connected.length > 0
      ? `is a ${quote(connected[0].id)}, which is not read`
      : "has no surface shader";
    // Reality Composer binds materials that hold only friction and the like.
    if (connected.length + material.children.size > 0) warn(`${problem}, so its meshes show their display colours`);
    return undefined;
  }
  const surface = toSurface(chosen, material.name);
  for (const problem of chosen.node.network.problems) warn(problem);
  const moves = ["outputs:mtlx:displacement", "outputs:realitykit:vertex"].some((name) => shaderAt(material, name));
  if (moves && chosen.node.id.startsWith("ND_")) warn("goes without its displacement");
  return surface;
}

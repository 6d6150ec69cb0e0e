// Reads a MaterialX document as the layer that USD makes of it, whose materials are in /MaterialX/Materials.
import { checkLimit, invalid } from "../../../../plugin.ts";
import { childrenOf, type Element, readXml } from "../../mesh_tools/xml.ts";
import type { Context } from "../context.ts";
import { type LayerData, PrimSpec, READS_INTERFACE, SPEC_BYTES, type Value } from "./specs.ts";

const PORTS = ["input", "parameter", "output"];

/** What an element takes from those around it, unless it has its own. */
interface Inherited {
  colorspace?: string;
  fileprefix?: string;
}

function inherit({ attributes }: Element, outer: Inherited): Inherited {
  return {
    colorspace: attributes.colorspace ?? outer.colorspace,
    fileprefix: attributes.fileprefix ?? outer.fileprefix,
  };
}

/** USD's names have no dots or slashes. */
const nameOf = (text = ""): string => text.replace(/[^\p{L}\p{N}_]/gu, "_");

function valueOf(text: string, type: string, { fileprefix = "" }: Inherited): Value {
  if (type === "filename") return text && fileprefix + text;
  if (type === "string") return text;
  if (type === "boolean") return Int32Array.of(Number(text === "true"));
  return Float64Array.from(text.trim().split(/[\s,]+/, 16), Number);
}

/** `scope` and `graphs` lead from the port's prim to those that hold the nodes and the graphs that it can name. */
function connectionOf({ attributes }: Element, scope: string, graphs: string): string | undefined {
  const { nodename, nodegraph, interfacename, output = "out" } = attributes;
  if (interfacename) return `${scope}/.inputs:${nameOf(interfacename)}`;
  if (nodegraph) return `${graphs}/${nameOf(nodegraph)}.outputs:${nameOf(output)}`;
  if (nodename) return `${scope}/${nameOf(nodename)}.outputs:${nameOf(output)}`;
  return attributes.output && `${scope}/.outputs:${nameOf(output)}`;
}

class Document {
  readonly #elements: Map<string | undefined, Element>;
  readonly #inherited: Inherited;
  readonly #specs = new Map<Element, PrimSpec>();

  constructor(readonly top: Element, readonly context: Context) {
    this.#elements = new Map(top.children.map((element) => [element.attributes.name, element]));
    this.#inherited = inherit(top, {});
  }

  /** It holds all that it uses, with relative connections, so that it can be referred to alone. */
  material(element: Element): PrimSpec {
    const material = this.#prim("Material");
    for (const port of element.children) {
      const [, output] = port.attributes.name?.match(/^(surface|displacement)shader$/) ?? [];
      const target = this.#connection(port, ".", ".");
      if (output && target) material.property(`outputs:mtlx:${output}`).targets = { explicit: [target] };
    }
    // A set is iterated to its end as it grows.
    const used = new Set([element]);
    for (const user of used) {
      this.context.spend(SPEC_BYTES.item * (1 + user.children.length));
      const ports = user.tag === "output" ? [user] : childrenOf(user, "input");
      for (const { attributes: { nodename, nodegraph, output } } of ports) {
        const source = this.#elements.get(nodegraph ?? nodename ?? output ?? "");
        if (source) used.add(source);
      }
      if (user === element) continue;
      if (user.tag === "output") this.#addPort(material, user, this.#inherited, ".", ".");
      else material.children.set(nameOf(user.attributes.name), this.#specOf(user));
    }
    return material;
  }

  #specOf(element: Element): PrimSpec {
    return this.#specs.getOrInsertComputed(
      element,
      () => element.tag === "nodegraph" ? this.#graph(element) : this.#node(element, this.#inherited, ".."),
    );
  }

  #prim(type: string): PrimSpec {
    this.context.spend(SPEC_BYTES.prim);
    return Object.assign(new PrimSpec(), { specifier: "def", type });
  }

  #graph(element: Element): PrimSpec {
    const graph = this.#prim("NodeGraph");
    const inherited = inherit(element, this.#inherited);
    for (const child of element.children) {
      if (PORTS.includes(child.tag)) this.#addPort(graph, child, inherited, child.tag === "output" ? "." : "..", "..");
      else graph.children.set(nameOf(child.attributes.name), this.#node(child, inherited, "../.."));
    }
    return graph;
  }

  #node(element: Element, outer: Inherited, graphs: string): PrimSpec {
    const { tag, attributes: { type = "" } } = element;
    const node = this.#prim("Shader");
    const id = /^(multioutput|filename|string|)$/.test(type) ? `ND_${tag}` : `ND_${tag}_${type}`;
    node.property("info:id").value = () => id;
    if (type === "surfaceshader") node.metadata.set(READS_INTERFACE, Int32Array.of(1));
    const inherited = inherit(element, outer);
    for (const port of childrenOf(element, "input", "parameter")) this.#addPort(node, port, inherited, "..", graphs);
    return node;
  }

  /** A graph that has one output need not have it named. */
  #connection(port: Element, scope: string, graphs: string): string | undefined {
    const { nodegraph, output } = port.attributes;
    const graph = nodegraph && !output ? this.#elements.get(nodegraph) : undefined;
    this.context.spend(graph?.children.length ?? 0);
    const [only] = childrenOf(graph, "output");
    const attributes = only ? { ...port.attributes, output: only.attributes.name } : port.attributes;
    return connectionOf({ ...port, attributes }, scope, graphs);
  }

  #addPort(prim: PrimSpec, port: Element, outer: Inherited, scope: string, graphs: string): void {
    this.context.spend(SPEC_BYTES.property);
    const { name, type = "", value } = port.attributes;
    const inherited = inherit(port, outer);
    const property = prim.property(`${port.tag === "output" ? "outputs" : "inputs"}:${nameOf(name)}`);
    property.type = type;
    if (value !== undefined) property.value = () => valueOf(value, type, inherited);
    if (inherited.colorspace) property.metadata = new Map([["colorSpace", inherited.colorspace]]);
    const target = this.#connection(port, scope, graphs);
    if (target) property.targets = { explicit: [target] };
  }
}

export function readMaterialX(bytes: Uint8Array, context: Context): LayerData {
  const top = readXml(bytes, { reserve: context.spend }, (depth) => checkLimit(context.limits, "depth", depth));
  if (top.tag !== "materialx") invalid("it is not MaterialX");
  const document = new Document(top, context);
  const root = new PrimSpec();
  root.metadata.set("defaultPrim", "MaterialX");
  const materials = root.child("MaterialX").child("Materials");
  root.child("MaterialX").specifier = "def";
  materials.specifier = "def";
  for (const element of childrenOf(top, "surfacematerial")) {
    materials.children.set(nameOf(element.attributes.name), document.material(element));
  }
  const unread = new Set<string>();
  if (childrenOf(top, "include").length > 0) unread.add("MaterialX includes");
  if (childrenOf(top, "material").length > 0) unread.add("materials in the form of MaterialX 1.37");
  return { root, sublayers: [], unread };
}

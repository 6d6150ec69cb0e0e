// Finds everything that has a say in one prim, and in which order: what USD calls its index.
import { quote } from "../../../../plugin.ts";
import type { Context } from "../context.ts";
import { applyEdits, type Arc, ARCS, type Link, type ListEdit, type PrimSpec, variantKey } from "../layer/specs.ts";
import { type Layer, type Layers, type LayerStack, retimed, type Timing, timingOf } from "./layers.ts";
import { absolutePath, childPath, isWithin, mapOnce, type Mapping, mapToStage, namesIn } from "./paths.ts";

/** What one layer says of a prim. */
export interface Site {
  spec: PrimSpec;
  layer: Layer;
  /** Within its stack. */
  timing: Timing;
}

/** A prim in one stack of layers, and those that it takes in. */
export interface Source {
  arc: Arc | "variant" | "root";
  stack: LayerStack;
  path: string;
  sites: Site[];
  mapping?: Mapping;
  /** From its stack to the stage. */
  timing: Timing;
  /** Whether it was taken in by an ancestor, and not by this prim. */
  ancestral: boolean;
  /** Strongest first, and all weaker than its own sites. */
  below: Source[];
}

const STRENGTH: Source["arc"][] = ["root", "inherits", "variant", "references", "payload", "specializes"];
/** No real prim takes in a chain nearly this long, and the work grows faster than the chain. */
const LONGEST_CHAIN = 100;
/** Roughly what a source or a site takes, with its share of the prim. */
const SOURCE_BYTES = 300;

const rankOf = ({ arc, ancestral }: Source): number => 2 * STRENGTH.indexOf(arc) + Number(ancestral);

function attach(parent: Source, source: Source): void {
  const place = parent.below.findLastIndex((other) => rankOf(other) <= rankOf(source)) + 1;
  parent.below.splice(place, 0, source);
}

/** With more sites than this, asking each for every child would take time by the square of their number. */
const FEW_SITES = 8;

const tops = new WeakMap<LayerStack, Site[]>();
const childIndices = new WeakMap<Site[], Map<string, Site[]>>();

function indexChildren(sites: Site[], context: Context): Map<string, Site[]> {
  const index = new Map<string, Site[]>();
  for (const site of sites) {
    context.spend(SOURCE_BYTES * (1 + site.spec.children.size));
    for (const [name, spec] of site.spec.children) index.getOrInsert(name, []).push({ ...site, spec });
  }
  return index;
}

function sitesBelow(sites: Site[], name: string, context: Context): Site[] {
  if (sites.length > FEW_SITES) {
    return childIndices.getOrInsertComputed(sites, () => indexChildren(sites, context)).get(name) ?? [];
  }
  return sites.flatMap((site) => site.spec.children.has(name) ? { ...site, spec: site.spec.children.get(name)! } : []);
}

function topSites(stack: LayerStack): Site[] {
  return tops.getOrInsertComputed(stack, () => stack.map(({ layer, timing }) => ({ spec: layer.root, layer, timing })));
}

export function topOf(stack: LayerStack, arc: Source["arc"], timing: Timing, mapping?: Mapping): Source {
  return { arc, stack, path: "/", sites: topSites(stack), mapping, timing, ancestral: false, below: [] };
}

/** Strongest first. What is specialised comes after all else, nearer files first. */
export function inOrder(root: Source): Source[] {
  const order: Source[] = [];
  const waiting = [{ source: root, depth: 0 }];
  const add = (source: Source, depth: number): void => {
    order.push(source);
    for (const other of source.below) {
      if (other.arc === "specializes") waiting.push({ source: other, depth });
      else add(other, depth + Number(other.stack !== source.stack));
    }
  };
  for (let next; (next = waiting.sort((a, b) => a.depth - b.depth).shift());) add(next.source, next.depth);
  return order;
}

export class Composer {
  /** The variants that have been chosen, by the prim's path on the stage and the set. */
  readonly #chosen = new Map<string, string>();

  constructor(readonly layers: Layers, readonly context: Context) {}

  /** The sources of a prim's child. */
  async child(parent: Source, name: string): Promise<Source> {
    const source = this.#descend(parent, name);
    await this.#followArcs([source]);
    await this.#chooseVariants(source);
    return source;
  }

  #spend(amount: number): void {
    this.context.spend(SOURCE_BYTES * amount);
  }

  #descend(source: Source, name: string): Source {
    const sites = sitesBelow(source.sites, name, this.context);
    this.#spend(1 + sites.length);
    const below = source.below.map((other) => Object.assign(this.#descend(other, name), { ancestral: true }))
      .filter(({ sites, below }) => sites.length + below.length > 0);
    return { ...source, path: childPath(source.path, name), sites, below };
  }

  /** Follows the arcs of the last source in a chain, and of those that it already has below it. */
  async #followArcs(chain: Source[]): Promise<void> {
    const source = chain.at(-1)!;
    for (const other of [...source.below]) await this.#followArcs([...chain, other]);
    if (!source.sites.some(({ spec }) => spec.arcs)) return;
    for (const arc of ARCS) {
      const edits = source.sites.map((site) =>
        Object.fromEntries(
          Object.entries(site.spec.arcs?.[arc] ?? {}).map(([edit, links]) => [edit, links.map((link) => [link, site])]),
        ) as ListEdit<[Link, Site]>
      );
      for (const [link, site] of applyEdits(edits, ([link]) => JSON.stringify(link))) {
        await this.#follow(chain, arc, link, site);
      }
    }
  }

  async #follow(chain: Source[], arc: Arc, link: Link, site: Site): Promise<void> {
    const source = chain.at(-1)!;
    const isClass = arc === "inherits" || arc === "specializes";
    this.#spend(1);
    const stack = link.asset ? await this.layers.open(site.layer, link.asset) : source.stack;
    if (!stack) return;
    const usual = stack[0].layer.root.metadata.get("defaultPrim");
    const path = link.path
      ? absolutePath(link.path, source.path)
      : absolutePath(typeof usual === "string" ? usual : "", "/");
    const skip = (reason: string): void =>
      this.context.warn(`${quote(source.path)} goes without ${quote(`${link.asset}<${link.path}>`)}, which ${reason}`);
    if (path === "/") return skip("has no default prim");

    const mapping = {
      from: path,
      to: source.path,
      keepsOthers: !link.asset,
      stack: source.stack,
      outer: source.mapping,
    };
    let length = 0;
    let loops = stack === source.stack && isWithin(path, source.path);
    for (let step: Mapping | undefined = mapping; step; step = step.outer, length++) {
      loops ||= step.stack === stack && isWithin(step.to, path);
    }
    if (loops || length > LONGEST_CHAIN) return skip("leads back to it");

    // What its ancestors take in counts too. Its own variants wait, since a stronger layer may choose them.
    const timing = retimed(retimed(source.timing, site.timing), timingOf(link, site.layer));
    const names = namesIn(path);
    let target = topOf(stack, arc, timing, mapping);
    for (const name of names.slice(0, -1)) target = await this.child(target, name);
    target = this.#descend(target, names.at(-1)!);
    attach(source, target);
    if (isClass) await this.#implyClass(chain, arc, path);
    await this.#followArcs([...chain, target]);
    if (!isClass && target.sites.length + target.below.length === 0) skip("does not exist");
  }

  /** A class that a referenced prim has may be added to by each of the files that refer to it. */
  async #implyClass(chain: Source[], arc: Arc, path: string): Promise<void> {
    for (let i = chain.length - 1; i > 0; i--) {
      const inner = chain[i];
      const outer = chain[i - 1];
      if (inner.arc === "specializes") arc = inner.arc;
      if (inner.mapping !== outer.mapping) path = mapOnce(path, inner.mapping!) ?? path;
      if (inner.stack === outer.stack || isWithin(outer.path, path) || isWithin(path, outer.path)) continue;
      const { stack, timing } = outer;
      const sites = namesIn(path).reduce((above, name) => sitesBelow(above, name, this.context), topSites(stack));
      const isKnown = outer.below.some((other) => other.stack === stack && other.path === path);
      if (sites.length === 0 || isKnown) continue;
      const mapping = { from: path, to: outer.path, keepsOthers: true, stack, outer: outer.mapping };
      const implied = { arc, stack, path, sites, mapping, timing, ancestral: false, below: [] };
      attach(outer, implied);
      await this.#followArcs([...chain.slice(0, i), implied]);
    }
  }

  /** Strongest set first, since a variant may choose for weaker sets, or bring sets of its own. */
  async #chooseVariants(root: Source): Promise<void> {
    const waiting = new Map<Source, string[]>();
    const setsOf = ({ sites }: Source): string[] => applyEdits(sites.flatMap(({ spec }) => spec.variantSetNames ?? []));
    const findChain = (source: Source): Source[] | undefined => {
      if (waiting.getOrInsertComputed(source, setsOf).length > 0) return [source];
      for (const other of source.below) {
        const chain = findChain(other);
        if (chain) return [source, ...chain];
      }
    };
    /** Those that nothing has chosen for yet. A weaker variant still may. */
    const open: [Source, string][] = [];
    for (let chain; (chain = findChain(root));) {
      const source = chain.at(-1)!;
      const set = waiting.get(source)!.shift()!;
      const sites = inOrder(root).flatMap(({ sites }) => sites);
      this.#spend(1 + sites.length);
      const path = mapToStage(source.path, source.mapping);
      const key = `${path} ${set}`;
      const choice = this.#chosen.get(key) ??
        sites.map(({ spec }) => spec.selections?.get(set)).find((choice) => choice !== undefined);
      if (choice === undefined) {
        open.push([source, set]);
        continue;
      }
      for (const [other, set] of open.splice(0)) waiting.get(other)!.push(set);
      if (root.arc === "root") this.#chosen.set(key, choice);
      const chosen = source.sites.flatMap((site) => {
        const spec = site.spec.variants?.get(variantKey(set, choice));
        return spec ? { ...site, spec } : [];
      });
      const variant: Source = { ...source, arc: "variant", sites: chosen, ancestral: false, below: [] };
      attach(source, variant);
      await this.#followArcs([...chain, variant]);
    }
    for (const [source, set] of root.arc === "root" ? open : []) {
      const hasVariants = source.sites.some(({ spec }) => spec.variants);
      if (hasVariants) this.context.warn(`${quote(source.path)} chooses no variant of ${quote(set)}, so none shows`);
    }
  }
}

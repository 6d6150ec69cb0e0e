// Builds the tree of prims from a model's layers.
import { checkLimit } from "../../../../plugin.ts";
import type { Context } from "../context.ts";
import { Ids } from "../ids.ts";
import { type Layers, type LayerStack, UNTIMED } from "./layers.ts";
import { Prim, type Stage } from "./prim.ts";
import { Composer, inOrder, type Source, topOf } from "./sources.ts";

/** An instance's children come from what it takes in alone, so that nothing can make them differ from another's. */
function prototypeOf(source: Source): Source {
  const below = source.below.map((other) => other.ancestral ? prototypeOf(other) : other);
  return { ...source, sites: [], below };
}

export async function compose(stack: LayerStack, start: number, layers: Layers, context: Context): Promise<Stage> {
  const { limits } = context;
  const stage = { start } as Stage;
  const composer = new Composer(layers, context);
  const prototypes = new Map<string, Prim["children"]>();
  /** How many prims lie below one once instances are written out, so that a file too large is refused at once. */
  const sizes = new Map<Prim["children"], number>();
  const ids = new Ids();

  async function build(whole: Source, depth: number): Promise<Prim> {
    checkLimit(limits, "depth", depth);
    const opinions = inOrder(whole).flatMap(({ sites, path, mapping, timing }) =>
      sites.map((site) => ({ site, source: { path, mapping, timing } }))
    );
    const prim = new Prim(stage, whole.path, opinions);
    if (prim.flag("active") === false) return prim;
    const prototype = prim.flag("instanceable") ? prototypeOf(whole) : undefined;
    const shared = prototype ? inOrder(prototype).filter(({ sites }) => sites.length > 0) : [];
    const key = shared.map(({ sites, timing }) => [sites.map(({ spec }) => ids.of(spec)), timing.offset, timing.scale])
      .join(" ");
    if (prototypes.has(key)) return Object.assign(prim, { children: prototypes.get(key) });

    const source = key ? prototype! : whole;
    const specs = inOrder(source).flatMap(({ sites }) => sites.map(({ spec }) => spec));
    let size = 0;
    for (const name of new Set(specs.reverse().flatMap(({ children }) => [...children.keys()]))) {
      const child = await build(await composer.child(source, name), depth + 1);
      if (child.flag("active") === false) continue;
      prim.children.set(name, child);
      if (child.type !== "Material") checkLimit(limits, "nodes", size += 1 + (sizes.get(child.children) ?? 0));
    }
    if (size > 0) sizes.set(prim.children, size);
    if (key) prototypes.set(key, prim.children);
    return prim;
  }

  stage.root = await build(topOf(stack, "root", UNTIMED), 0);
  return stage;
}

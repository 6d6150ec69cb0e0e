// A STEP file's parts, and where its assemblies use them. The library would flatten these, cut each use of a part into
// triangles anew, and lose its faces' colours.
import { identity } from "../../../plugin.ts";
import type { Color } from "./shapes.ts";
import { entitiesOf, type Entity, entityOf, FACE, type StepFile, textOf } from "./step_file.ts";
import { carry, itemsOf } from "./step_placement.ts";
import type { Styles } from "./step_styles.ts";
import { isTessellated, standsForExact } from "./step_tessellated.ts";

/** A solid or some surfaces. */
export interface Body {
  item: Entity;
  representation: Entity;
  name?: string;
  color?: Color;
}

export interface Use {
  product: Product;
  matrix: number[];
  /** It replaces the product's own colours. */
  color?: Color;
}

/** A part or an assembly. */
export interface Product {
  name?: string;
  /** Of whatever within it has none. */
  color?: Color;
  bodies: Body[];
  uses: Use[];
  /** The file that has its shape, if that is another. */
  external?: string;
}

const BODY = /BREP|SURFACE_MODEL$|^GEOMETRIC_SET$|_SHELL$|SOLID|SURFACE_SET$/;
const LOOSE_CURVES = /CURVE(_SET)?$|WIREFRAME/;
const DEFINITION = /^PRODUCT_DEFINITION(_WITH_ASSOCIATED_DOCUMENTS)?$/;
const TRANSFORMED = "REPRESENTATION_RELATIONSHIP_WITH_TRANSFORMATION";

/** Follows values by their places, from entity to entity. */
const follow = (start: Entity | undefined, ...places: number[]): Entity | undefined =>
  places.reduce((entity, place) => entityOf(entity?.values()[place]), start);

const endsOf = (relationship: Entity): Entity[] =>
  entitiesOf(relationship.values("REPRESENTATION_RELATIONSHIP").slice(2, 4));

class Reader {
  /** By definition, or by representation where that has none. */
  readonly products = new Map<Entity, Product>();
  hasCurves = false;
  readonly #file: StepFile;
  readonly #styles: Styles;
  readonly #owners = new Map<Entity, Product>();
  /** Representations that are in the same frame, and so of the same product. */
  readonly #joined = new Map<Entity, Entity[]>();
  readonly #items = new Map<Entity, Set<Entity>>();
  readonly #useColors = new Map<Entity, Color>();

  constructor(file: StepFile, styles: Styles) {
    this.#file = file;
    this.#styles = styles;
    for (const relationship of file.all(/^SHAPE_REPRESENTATION_RELATIONSHIP$/)) {
      const [a, b] = endsOf(relationship);
      if (!b || relationship.types.includes(TRANSFORMED)) continue;
      this.#joined.getOrInsert(a, []).push(b);
      this.#joined.getOrInsert(b, []).push(a);
    }
    for (const definition of file.all(DEFINITION)) {
      const [id, name] = follow(definition, 2, 2)?.values() ?? [];
      this.products.set(definition, { name: textOf(name) ?? textOf(id), bodies: [], uses: [] });
    }
    this.#readShapes();
    this.#readUses();
    this.#readExternals();
  }

  #readShapes(): void {
    const shapes: [Entity, Product][] = [];
    for (const link of this.#file.all(/^SHAPE_DEFINITION_REPRESENTATION$/)) {
      const subject = follow(link, 0, 2);
      const representation = follow(link, 1);
      if (!subject || !representation) continue;
      const product = this.products.get(subject);
      const color = this.#styles.overrides.get(representation);
      if (color) this.#useColors.set(subject, color);
      if (!product) continue;
      // Two products may have one shape.
      const owner = this.#owners.getOrInsert(representation, product);
      if (owner === product) shapes.push([representation, product]);
      else product.uses.push({ product: owner, matrix: identity() });
    }
    for (const [representation, product] of shapes) this.#claim(representation, product);
    if (shapes.length === 0) this.#file.all(/SHAPE_REPRESENTATION$/).forEach((shape) => this.#productOf(shape));
    // A map's iteration also reaches what is added on the way.
    for (const [representation, product] of this.#owners) this.#readItems(representation, product);
  }

  #claim(representation: Entity, product: Product): Product {
    const group = new Set([representation]);
    for (const member of group) {
      this.#owners.set(member, product);
      for (const other of this.#joined.get(member) ?? []) if (!this.#owners.has(other)) group.add(other);
    }
    return product;
  }

  #productOf(representation: Entity): Product {
    return this.#owners.get(representation) ??
      this.#claim(representation, this.products.getOrInsert(representation, { bodies: [], uses: [] }));
  }

  #readItems(representation: Entity, product: Product): void {
    const { colors, overrides } = this.#styles;
    product.color ??= colors.get(representation);
    for (const item of this.#itemsOf(representation)) {
      if (item.is(BODY) || item.is(FACE)) {
        const name = textOf(item.values("REPRESENTATION_ITEM")[0]);
        product.bodies.push({ item, representation, name, color: colors.get(item) ?? colors.get(representation) });
      }
      this.hasCurves ||= item.is(LOOSE_CURVES);
      const source = item.is(/^MAPPED_ITEM$/) && follow(item, 1, 1);
      if (!source) continue;
      const matrix = carry([follow(item, 1, 0), source], [follow(item, 2), representation]);
      product.uses.push({ product: this.#productOf(source), matrix, color: overrides.get(item) ?? colors.get(item) });
    }
  }

  #readUses(): void {
    const relationships = new Map(
      this.#file.all(/^CONTEXT_DEPENDENT_SHAPE_REPRESENTATION$/).map((link) => [follow(link, 1, 2), follow(link, 0)]),
    );
    const mapped = new Map(
      [...this.products.values()].map((parent) => [parent, new Set(parent.uses.map(({ product }) => product))]),
    );
    for (const usage of this.#file.all(/^NEXT_ASSEMBLY_USAGE_OCCURRENCE$/)) {
      const [parent, product] = [3, 4].map((place) => this.products.get(follow(usage, place)!));
      const relationship = relationships.get(usage);
      if (!parent || !product || mapped.get(parent)!.has(product)) continue;
      const color = this.#styles.overrides.get(relationship!) ?? this.#useColors.get(usage);
      parent.uses.push({ product, matrix: relationship ? this.#matrixOf(relationship, parent) : identity(), color });
    }
  }

  /** Writers disagree on the order of the two representations, and of the two placements. */
  #matrixOf(relationship: Entity, parent: Product): number[] {
    const [first, second] = endsOf(relationship);
    const transform = entityOf(relationship.values(TRANSFORMED).at(-1));
    if (!second || !transform) return identity();
    const [inner, outer] = this.#owners.get(first) === parent ? [second, first] : [first, second];
    if (!transform.is(/^ITEM_DEFINED/)) return carry([undefined, inner], [transform, outer]);
    let [from, to] = entitiesOf(transform.values());
    const has = (representation: Entity, item: Entity): boolean => this.#itemsOf(representation).has(item);
    const straight = has(inner, from) && has(outer, to);
    const crossed = has(inner, to) && has(outer, from);
    if (straight === crossed ? inner === second : crossed) [from, to] = [to, from];
    return carry([from, inner], [to, outer]);
  }

  #itemsOf(representation: Entity): Set<Entity> {
    return this.#items.getOrInsertComputed(representation, () => new Set(itemsOf(representation)));
  }

  #readExternals(): void {
    const note = (definition: Entity, document: Entity | undefined): void => {
      const product = this.products.get(definition);
      const path = document?.values().map(textOf).find((text) => /\.(step|stpz?)$/i.test(text ?? ""));
      if (product && product.bodies.length + product.uses.length === 0) product.external ??= path;
    };
    for (const reference of this.#file.all(/^APPLIED_DOCUMENT_REFERENCE$/)) {
      for (const definition of entitiesOf(reference.values()[2])) note(definition, follow(reference, 0));
    }
    for (const definition of this.#file.all(DEFINITION)) note(definition, entitiesOf(definition.values()[4])[0]);
  }
}

/** `roots` are the products that no other uses. */
export function readProducts(file: StepFile, styles: Styles): { all: Product[]; roots: Product[]; hasCurves: boolean } {
  const { products, hasCurves } = new Reader(file, styles);
  const all = [...products.values()];
  for (const product of all) {
    const hasExact = product.bodies.some(({ item }) => !isTessellated(item));
    if (hasExact) product.bodies = product.bodies.filter(({ item }) => !standsForExact(item));
  }
  const used = new Set(all.flatMap(({ uses }) => uses.map(({ product }) => product)));
  return { all, roots: all.filter((product) => !used.has(product)), hasCurves };
}

import { posix } from "node:path";
import {
  type Archive,
  type AssetData,
  type AssetNode,
  BacklotError,
  Box,
  checkLimit,
  identity,
  invalid,
  type LoadContext,
  quote,
} from "../../../plugin.ts";
import { addPlaced } from "../mesh_tools/mod.ts";
import { type Color, type Shape, Shapes, toleranceFor } from "./shapes.ts";
import { cutBodies, type Outline, outlineOf } from "./step_bodies.ts";
import { unpackStep } from "./step_compressed.ts";
import { StepFile } from "./step_file.ts";
import { type Body, type Product, readProducts, type Use } from "./step_products.ts";
import { readStyles, type Styles } from "./step_styles.ts";
import { isTessellated, TessellatedBodies } from "./step_tessellated.ts";

/** One of the files that an assembly is spread over. */
interface Source {
  file: StepFile;
  styles: Styles;
  roots: Product[];
  outlines: Outline[];
  /** The bodies that come as triangles. */
  tessellated: Body[];
  hasCurves: boolean;
}

interface Extent {
  box: Box;
  nodes: number;
  levels: number;
}

/** A body that is a small part of the model is cut this many times more coarsely for its size. */
const COARSENESS = [27, 9, 3];
const OUTLINE_BYTES_PER_ENTITY = 40;

/** Reads a file and those that it names, whose roots become uses. The first is the file itself. */
async function readSources(bytes: Uint8Array, context: LoadContext): Promise<Source[]> {
  const sources = new Map<string, Source>();
  let held = 0;
  const outline = (body: Body): Outline => {
    const result = outlineOf(body);
    checkLimit(context.limits, "structureBytes", held += OUTLINE_BYTES_PER_ENTITY * result.entities.size);
    return result;
  };
  const read = async (path: string, contents: Uint8Array, outer?: Archive): Promise<Source> => {
    const { text, inner } = unpackStep(contents, context.limits);
    const archive = inner?.archive ?? outer;
    const folder = posix.dirname(inner?.name ?? path);
    const file = new StepFile(text, context.limits);
    const styles = readStyles(file);
    const { all, roots, hasCurves } = readProducts(file, styles);
    if (roots.length === 0 && all.length > 0) invalid("an assembly is a part of itself");
    const bodies = all.flatMap((product) => product.bodies);
    const outlines = bodies.filter(({ item }) => !isTessellated(item)).map(outline);
    const tessellated = bodies.filter(({ item }) => isTessellated(item));
    const source = { file, styles, roots, hasCurves, outlines, tessellated };
    sources.set(path, source);
    for (const product of all) {
      const name = product.external?.replaceAll("\\", "/");
      if (!name) continue;
      const other = /^(\/|\w+:)/.test(name) ? name : posix.join(folder, name);
      const { roots } = sources.get(other) ??
        await read(other, await context.read(other, archive), archive).catch((error) => {
          throw error instanceof BacklotError
            ? new BacklotError(error.code, `${quote(other)}: ${error.message}`)
            : error;
        });
      if (roots.length === 1) Object.assign(product, { ...roots[0], name: product.name });
      else product.uses = roots.map((root) => ({ product: root, matrix: identity() }));
    }
    return source;
  };
  await read(context.name, bytes);
  return [...sources.values()];
}

/** A size that the model has at least. A few parts can multiply to billions of nodes, so this also counts those. */
function measure(roots: Use[], outlines: Map<Body, Outline>, { limits }: LoadContext): number {
  const known = new Map<Product, Extent | undefined>();
  const extentOf = (product: Product, depth: number): Extent => {
    if (known.has(product)) return known.get(product) ?? invalid("an assembly is a part of itself");
    checkLimit(limits, "depth", depth);
    known.set(product, undefined);
    const extent = { box: new Box(), nodes: 1 + product.bodies.length, levels: 1 };
    for (const body of product.bodies) extent.box.addBox(outlines.get(body)?.inner ?? new Box());
    for (const use of product.uses) {
      const { box, nodes, levels } = extentOf(use.product, depth + 1);
      extent.box.addBox(box, use.matrix);
      checkLimit(limits, "nodes", extent.nodes += nodes);
      checkLimit(limits, "depth", extent.levels = Math.max(extent.levels, levels + 1));
    }
    known.set(product, extent);
    return extent;
  };
  const { box } = extentOf({ bodies: [], uses: roots }, 0);
  return box.isEmpty ? 0 : Math.max(...box.size);
}

export async function parseStep(bytes: Uint8Array, context: LoadContext): Promise<AssetData> {
  const sources = await readSources(bytes, context);
  const shapes = new Shapes(context);
  const roots = sources[0].roots.map((product) => ({ product, matrix: identity() }));
  const size = measure(
    roots,
    new Map(sources.flatMap(({ outlines }) => outlines.map((each) => [each.body, each]))),
    context,
  );
  const coarsenessOf = (outline: Outline): number => COARSENESS.find((times) => times * outline.size <= size) ?? 1;
  const cut = new Map<Body, Shape[]>();
  for (const source of sources) {
    const tessellated = new TessellatedBodies(source.styles, shapes, context);
    for (const body of source.tessellated) cut.set(body, [tessellated.build(body)]);
    for (const [coarseness, outlines] of Map.groupBy(source.outlines, coarsenessOf)) {
      for (const entry of await cutBodies(outlines, source, coarseness * toleranceFor(context), shapes)) {
        cut.set(...entry);
      }
    }
  }

  const place = ({ product, matrix, color: own }: Use, inherited?: Color, outer?: Color): number => {
    const color = product.color ?? inherited;
    const override = outer ?? own;
    const bodies: AssetNode[] = product.bodies.flatMap((body) =>
      cut.get(body)!.map((shape) => ({
        name: body.name ?? product.name,
        ...shapes.nodeOf(shape, body.color ?? color, override),
      }))
    );
    const isLone = bodies.length === 1 && bodies[0].position!.every((value) => value === 0);
    const children = [
      ...isLone
        ? []
        : bodies.map((body) => shapes.nodes.push(bodies.length > 1 ? body : { ...body, name: product.name }) - 1),
      ...product.uses.map((use) => place(use, color, override)),
    ];
    return addPlaced(
      shapes.nodes,
      { name: product.name, children, parts: isLone ? bodies[0].parts : undefined },
      matrix,
    );
  };
  const asset = shapes.finish(roots.map((root) => place(root)), sources[0].file.program);
  if (sources.some(({ hasCurves }) => hasCurves)) {
    context.warn("drawn without the curves that lie outside its surfaces");
  }
  return asset;
}

// Has the library cut a STEP file's bodies into triangles. They go to it a few at a time, in files that hold nothing
// else, each as a product that is named by its number. That bounds its memory, however large the model.
import { Buffer } from "node:buffer";
import { Box, linearToSrgb } from "../../../plugin.ts";
import { type OcctMesh, type OcctNode, tessellate } from "./occt.ts";
import type { Color, Shape, Shapes } from "./shapes.ts";
import { type Entity, FACE, numbersOf, reachedFrom, type StepFile } from "./step_file.ts";
import { contextOf, unitOf, vectorOf } from "./step_placement.ts";
import type { Body } from "./step_products.ts";
import type { Styles } from "./step_styles.ts";

/** A body, with what is needed to hand it over. */
export interface Outline {
  body: Body;
  entities: Set<Entity>;
  /** Of its corners, so that it is at least this large. In millimetres. */
  inner: Box;
  /** One that it is seldom larger than. */
  size: number;
}

const BATCH = { bodies: 64, entities: 50_000 };
/** What reaches beyond its points, by its radii. */
const ROUND = /^(CIRCLE|ELLIPSE|SPHERICAL_SURFACE|TOROIDAL_SURFACE)$/;
const HEADER = "ISO-10303-21;\nHEADER;\nFILE_DESCRIPTION((''),'2;1');\nFILE_NAME('','',(''),(''),'','','');\n" +
  "FILE_SCHEMA(('AUTOMOTIVE_DESIGN'));\nENDSEC;\nDATA;\n";

export function outlineOf(body: Body): Outline {
  const entities = reachedFrom([body.item, contextOf(body.representation) ?? body.item]);
  const unit = unitOf(body.representation);
  const boxOf = (type: RegExp, pointOf: (entity: Entity) => number[] | undefined): Box =>
    Box.around(
      Float64Array.from(
        [...entities].flatMap((entity) => entity.is(type) && pointOf(entity) || []),
        (value) => value * unit,
      ),
    );
  const points = boxOf(/^CARTESIAN_POINT$/, vectorOf);
  const radii = [...entities].filter((entity) => entity.is(ROUND));
  const reach = radii.reduce(
    (most, entity) => Math.max(most, numbersOf(entity.values()).reduce((a, b) => a + b, 0)),
    0,
  );
  return {
    body,
    entities,
    inner: boxOf(/^VERTEX_POINT$/, (vertex) => vectorOf(vertex.values()[1])),
    size: Math.hypot(...points.size) + 2 * reach * unit,
  };
}

/** A face has its own colour, or else its shell's. */
function faceColors({ entities }: Outline, { colors }: Styles): Map<Entity, Color> {
  const found = new Map<Entity, Color>();
  for (const entity of entities) {
    const color = colors.get(entity);
    if (!color) continue;
    if (entity.is(FACE)) found.set(entity, color);
    else if (entity.is(/_SHELL$/)) { for (const face of entity.references()) found.getOrInsert(face, color); }
  }
  return found;
}

/** The library gives no alpha, so a face's colour goes to it as a place in `palette`, in the bytes of a colour. */
function writeBatch(batch: Outline[], file: StepFile, styles: Styles): { text: string; palette: Color[] } {
  const lines = [...new Set(batch.flatMap(({ entities }) => [...entities]))].map(({ id, source }) =>
    `#${id}=${source};\n`
  );
  let next = file.unusedId;
  /** Adds entities, in which "^" stands for the one before. */
  const add = (...sources: string[]): string => {
    for (const source of sources) lines.push(`#${next}=${source.replace("^", `#${next++ - 1}`)};\n`);
    return `#${next - 1}`;
  };
  const application = add("APPLICATION_CONTEXT('')");
  const [productContext, definitionContext] = ["PRODUCT_CONTEXT", "PRODUCT_DEFINITION_CONTEXT"]
    .map((type) => add(`${type}('',${application},'')`));
  const palette: Color[] = [];
  const assignments = new Map<string, string>();
  const assignmentOf = (color: Color): string =>
    assignments.getOrInsertComputed(`${color}`, () => {
      const place = palette.push(color) - 1;
      return add(
        `COLOUR_RGB('',${[0, 8, 16].map((shift) => ((place >> shift & 255) / 255).toFixed(6))})`,
        "FILL_AREA_STYLE_COLOUR('',^)",
        "FILL_AREA_STYLE('',(^))",
        "SURFACE_STYLE_FILL_AREA(^)",
        "SURFACE_SIDE_STYLE('',(^))",
        "SURFACE_STYLE_USAGE(.BOTH.,^)",
        "PRESENTATION_STYLE_ASSIGNMENT((^))",
      );
    });
  batch.forEach((outline, number) => {
    const { item, representation } = outline.body;
    const context = `#${contextOf(representation)?.id ?? 0}`;
    const shape = add(`SHAPE_REPRESENTATION('',(#${item.id}),${context})`);
    add(
      `PRODUCT('${number}','${number}','',(${productContext}))`,
      "PRODUCT_DEFINITION_FORMATION('','',^)",
      `PRODUCT_DEFINITION('','',^,${definitionContext})`,
      "PRODUCT_DEFINITION_SHAPE('','',^)",
      `SHAPE_DEFINITION_REPRESENTATION(^,${shape})`,
    );
    const styled = [...faceColors(outline, styles)].map(([{ id }, color]) =>
      add(`STYLED_ITEM('',(${assignmentOf(color)}),#${id})`)
    );
    if (styled.length > 0) add(`MECHANICAL_DESIGN_GEOMETRIC_PRESENTATION_REPRESENTATION('',(${styled}),${context})`);
  });
  return { text: `${HEADER}${lines.join("")}ENDSEC;\nEND-ISO-10303-21;\n`, palette };
}

function* batchesOf(outlines: Outline[]): Generator<Outline[]> {
  for (let start = 0, end = 0; start < outlines.length; start = end) {
    let entities = 0;
    while (end < outlines.length && end - start < BATCH.bodies && entities < BATCH.entities) {
      entities += outlines[end++].entities.size;
    }
    yield outlines.slice(start, end);
  }
}

/** `tolerance` is a share of each body's own size. */
export async function cutBodies(
  outlines: Outline[],
  { file, styles }: { file: StepFile; styles: Styles },
  tolerance: number,
  shapes: Shapes,
): Promise<Map<Body, Shape[]>> {
  const results = new Map<Body, Shape[]>();
  for (const batch of batchesOf(outlines)) {
    const { text, palette } = writeBatch(batch, file, styles);
    const { root, meshes } = await tessellate("step", Buffer.from(text, "latin1"), tolerance);
    const colorOf = (code: number[] | null | undefined): Color | undefined =>
      code
        ? palette[code.reduce((place, value, i) => place | Math.round(255 * linearToSrgb(value)) << 8 * i, 0)]
        : undefined;
    const meshesOf = (
      node: OcctNode,
    ): OcctMesh[] => [...node.meshes.map((index) => meshes[index]), ...node.children.flatMap(meshesOf)];
    const nodes = new Map(root.children.map((node) => [node.name, node]));
    batch.forEach(({ body, entities }, number) => {
      const own = nodes.has(`${number}`) ? meshesOf(nodes.get(`${number}`)!) : [];
      const faces = [...entities].filter((entity) => entity.is(FACE)).length || Number(!body.item.is(/_SET$/));
      shapes.lost += Math.max(0, own.reduce((left, mesh) => left - mesh.brep_faces.length, faces));
      results.set(body, own.map((mesh) => shapes.build(mesh, (code) => colorOf(code ?? mesh.color))));
    });
  }
  return results;
}

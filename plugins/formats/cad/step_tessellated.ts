// AP242's bodies that come as triangles (ISO 10303-42, tessellated geometry). They need no library.
import { invalid, type LoadContext } from "../../../plugin.ts";
import { isCoordinate, NO_INDEX, NumberList, recentre, sequence } from "../mesh_tools/mod.ts";
import type { Color, Shape, Shapes } from "./shapes.ts";
import { entitiesOf, type Entity, entityOf, FACE, listOf, numbersOf, type Value } from "./step_file.ts";
import { unitOf } from "./step_placement.ts";
import type { Styles } from "./step_styles.ts";

const CONTAINER = /^TESSELLATED_(SOLID|SHELL)$/;
const TRIANGULATED = /^(COMPLEX_)?TRIANGULATED_(FACE|SURFACE_SET)$/;
/** About what a character of a list of numbers takes once it is parsed. */
const BYTES_PER_CHARACTER = 16;

export const isTessellated = (item: Entity): boolean => item.is(CONTAINER) || item.is(TRIANGULATED);

const membersOf = (item: Entity): Entity[] => item.is(CONTAINER) ? entitiesOf(item.values()[1]) : [item];

/** Whether an item is triangles that link to the exact solid, shell or faces from which they were made. */
export function standsForExact(item: Entity): boolean {
  if (!isTessellated(item)) return false;
  if (item.is(CONTAINER) && entityOf(item.values()[2])) return true;
  return membersOf(item).some((member) => member.references().some((link) => link.is(FACE)));
}

/** Lists of numbers, such as points or triangles. */
const rowsOf = (value: Value): number[][] => listOf(value).map(numbersOf);

/** A plain face lists triangles, which are strips of three. A complex one lists strips, and then fans. */
function* trianglesOf(strips: number[][], fans: number[][]): Generator<number[]> {
  for (const strip of strips) {
    for (let i = 2; i < strip.length; i++) {
      yield i % 2 === 0 ? [strip[i - 2], strip[i - 1], strip[i]] : [strip[i - 1], strip[i - 2], strip[i]];
    }
  }
  for (const fan of fans) {
    for (let i = 2; i < fan.length; i++) yield [fan[0], fan[i - 1], fan[i]];
  }
}

/** Builds the tessellated bodies of one file, whose faces often share one list of points. */
export class TessellatedBodies {
  readonly #styles: Styles;
  readonly #shapes: Shapes;
  readonly #context: LoadContext;
  readonly #points = new Map<Entity, number[][]>();

  constructor(styles: Styles, shapes: Shapes, context: LoadContext) {
    this.#styles = styles;
    this.#shapes = shapes;
    this.#context = context;
  }

  build({ item, representation }: { item: Entity; representation: Entity }): Shape {
    const context = this.#context;
    const unit = unitOf(representation);
    const coordinates = new NumberList(Float64Array, context);
    const normals = new NumberList(Float32Array, context);
    const normalIndices = new NumberList(Uint32Array, context);
    const parts = new NumberList(Uint32Array, context);
    const colors: (Color | undefined)[] = [];
    const partsByColor = new Map<string, number>();

    for (const face of membersOf(item)) {
      if (!face.is(TRIANGULATED)) {
        if (face.is(FACE)) this.#shapes.lost++;
        continue;
      }
      const color = this.#styles.colors.get(face);
      const part = partsByColor.getOrInsertComputed(`${color}`, () => colors.push(color) - 1);
      const values = this.#valuesOf(face);
      const points = this.#pointsOf(entityOf(values[1]) ?? invalid(`face #${face.id} has no list of points`));
      const given = rowsOf(values[3]).filter((normal) => normal.length === 3);
      // A face has a link to its exact surface before these, and a surface set has none.
      const [pointIndices, strips, fans] = values.slice(face.is(FACE) ? 5 : 4);
      const indices = numbersOf(pointIndices);
      for (const triangle of trianglesOf(rowsOf(strips), rowsOf(fans))) {
        parts.push(part);
        for (const corner of triangle) {
          const point = points[(indices.length > 0 ? indices[corner - 1] : corner) - 1];
          if (!point) invalid(`face #${face.id} names a point that its list lacks`);
          for (const value of point) coordinates.push(unit * value);
          const normal = given[given.length === 1 ? 0 : corner - 1];
          normalIndices.push(normal ? normals.length / 3 : NO_INDEX);
          for (const value of normal ?? []) normals.push(value);
        }
      }
    }

    if (!coordinates.view().every(isCoordinate)) invalid("its surfaces have coordinates that are not finite");
    const { positions, origin } = recentre(coordinates.view(), context);
    const corners = {
      positions: { values: positions, size: 3, indices: sequence(normalIndices.length, context) },
      normals: { values: normals.view(), size: 3, indices: normalIndices.view() },
    };
    return this.#shapes.add({ corners, parts: parts.view() }, colors, origin);
  }

  #valuesOf(entity: Entity): Value[] {
    this.#context.reserve(BYTES_PER_CHARACTER * entity.source.length);
    return entity.values();
  }

  #pointsOf(list: Entity): number[][] {
    return this.#points.getOrInsertComputed(list, () => {
      const points = rowsOf(this.#valuesOf(list)[2]);
      return points.every((point) => point.length === 3) ? points : invalid(`the points of #${list.id} are damaged`);
    });
  }
}

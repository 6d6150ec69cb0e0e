// STEP's units and placements, as millimetres and column-major matrices.
import { identity, invert, multiply, vec3 } from "../../../plugin.ts";
import { entitiesOf, type Entity, entityOf, numbersOf, type Value } from "./step_file.ts";

const PREFIXES: Record<string, number> = {
  ".KILO.": 1e6,
  ".DECI.": 100,
  ".CENTI.": 10,
  ".MILLI.": 1,
  ".MICRO.": 1e-3,
  ".NANO.": 1e-6,
};
const MOST_CONVERSIONS = 8;

export const itemsOf = (representation: Entity): Entity[] => entitiesOf(representation.values("REPRESENTATION")[1]);
export const contextOf = (representation: Entity): Entity | undefined =>
  entityOf(representation.values("REPRESENTATION")[2]);

/** How many millimetres a representation's unit is. */
export function unitOf(representation: Entity): number {
  const units = entitiesOf(contextOf(representation)?.values("GLOBAL_UNIT_ASSIGNED_CONTEXT").at(-1));
  let unit = units.find((each) => each.is(/^LENGTH_UNIT$/));
  let factor = 1;
  for (let step = 0; unit && step < MOST_CONVERSIONS; step++) {
    if (unit.is(/^SI_UNIT$/)) return factor * (PREFIXES[`${unit.values("SI_UNIT")[0]}`] ?? 1000);
    const [amount, base] = entityOf(unit.values("CONVERSION_BASED_UNIT")[1])?.values("MEASURE_WITH_UNIT") ?? [];
    factor = factor * (numbersOf(amount)[0] ?? 1);
    unit = entityOf(base);
  }
  return factor;
}

/** That of a point or a direction, if it has three numbers. */
export function vectorOf(value: Value): number[] | undefined {
  const numbers = numbersOf(entityOf(value)?.values().at(-1));
  return numbers.length === 3 ? numbers : undefined;
}

/** Z is kept, and X is made square to it. */
function axesOf(givenZ = [0, 0, 1], givenX = [1, 0, 0]): number[][] {
  const z = vec3.length(givenZ) > 0 ? vec3.normalize([], givenZ) as number[] : [0, 0, 1];
  const across = [givenX, [1, 0, 0], [0, 1, 0]].map((x) => vec3.cross([], z, x)).find((y) => vec3.length(y) > 1e-9)!;
  const y = vec3.normalize([], across) as number[];
  return [vec3.cross([], y, z) as number[], y, z];
}

/** That of an axis placement, or of a transformation operator, which may also scale and mirror. */
export function matrixOf(item: Entity | undefined, unit: number): number[] {
  if (!item?.is(/^AXIS2_PLACEMENT_3D|^CARTESIAN_TRANSFORMATION_OPERATOR_3D/)) return identity();
  const values = item.values();
  const [x, y, origin, scale = 1, z] = item.is(/^AXIS2/)
    ? [values[3], undefined, values[1], 1, values[2]]
    : values.slice(-5);
  const axes = axesOf(vectorOf(z), vectorOf(x));
  if (vec3.dot(axes[1], vectorOf(y) ?? axes[1]) < 0) vec3.negate(axes[1], axes[1]);
  const columns = axes.flatMap((axis) => [...axis.map((value) => value * (numbersOf(scale)[0] ?? 1)), 0]);
  return [...columns, ...(vectorOf(origin) ?? [0, 0, 0]).map((value) => value * unit), 1];
}

/** The matrix that carries an item of one representation onto an item of another. */
export function carry([from, source]: [Value, Entity], [to, target]: [Value, Entity]): number[] {
  return multiply(matrixOf(entityOf(to), unitOf(target)), invert(matrixOf(entityOf(from), unitOf(source))));
}

// Finds normals, colours and texture coordinates under the names that programs give them.
import { allocate, type Budget, decodeColors, fullColorScale, isColorless } from "../mesh_tools/mod.ts";
import type { Column, Table } from "./body.ts";

const spellings = (...lists: string[]): string[][] => lists.map((list) => list.split(" "));

export const POSITIONS: string[][] = spellings("x y z");
export const NORMALS: string[][] = spellings("nx ny nz", "normal_x normal_y normal_z");
export const UVS: string[][] = spellings("s t", "u v", "texture_u texture_v", "texture_s texture_t");
const RGB = spellings("red green blue", "r g b", "diffuse_red diffuse_green diffuse_blue");
/** A Gaussian splat's mean colour, as the weight of the constant spherical harmonic. */
const HARMONICS = spellings("f_dc_0 f_dc_1 f_dc_2");
const CONSTANT_HARMONIC = 0.5 / Math.sqrt(Math.PI);
export const COLORS: string[][] = [...RGB, ...HARMONICS];

/** The columns under the first spelling that a table has in full, with one number per row. */
export function findColumns(table: Table | undefined, choices: string[][]): Column[] | undefined {
  const names = choices.find((names) => names.every((name) => table?.has(name) && !table.get(name)!.sizes));
  return names?.map((name) => table!.get(name)!);
}

export function interleave<Items extends Column["values"]>(
  columns: Column[],
  type: Parameters<typeof allocate<Items>>[0],
  budget: Budget,
): Items {
  const rows = allocate(type, columns.length * columns[0].values.length, budget);
  columns.forEach(({ values }, column) => {
    for (let row = 0; row < values.length; row++) rows[columns.length * row + column] = values[row];
  });
  return rows;
}

export function readValues(table: Table, choices: string[][], budget: Budget): Float32Array | undefined {
  const columns = findColumns(table, choices);
  return columns && interleave(columns, Float32Array, budget);
}

/** Wide whole-number types often hold bytes, and floats may too. */
function fullScaleOf({ type: { largest } }: Column, values: Float32Array): number {
  if (largest === undefined) return fullColorScale(values);
  return values.some((value) => value > 255) ? Math.min(largest, 65535) : Math.min(largest, 255);
}

/** A linear colour for each row. Alpha is not read, since scanners leave zero or a confidence in it. */
export function readColors(table: Table | undefined, budget: Budget): Float32Array | undefined {
  const rgb = findColumns(table, RGB);
  if (!rgb) {
    const weights = table && readValues(table, HARMONICS, budget);
    return weights && decodeColors(weights.map((value) => 0.5 + CONSTANT_HARMONIC * value), 1);
  }
  const colors = interleave(rgb, Float32Array, budget);
  return isColorless(decodeColors(colors, fullScaleOf(rgb[0], colors))) ? undefined : colors;
}

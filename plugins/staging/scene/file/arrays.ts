// Turns what a scene gives for a mesh or for instances into the arrays that those take.
import { invalid, quote, srgbToLinear, type Tensor } from "../../../../plugin.ts";

/** How many numbers a row of each may have. */
const WIDTHS: Record<string, number[]> = {
  positions: [3],
  normals: [3],
  tangents: [4],
  uvs: [2],
  uvs1: [2],
  colors: [3, 4],
  indices: [2, 3, 4],
  targets: [3],
  rotations: [3],
  scales: [1, 3],
  poses: [4, 16],
};

export const ARRAY_FIELDS: readonly string[] = Object.keys(WIDTHS);

/** Numbers with how many of them make a row, where that is known. */
export interface Rows {
  data: Float32Array | Float64Array | Uint32Array;
  width?: number;
}

export function tensorOfLists(lists: number[] | number[][]): Tensor {
  const [first] = lists;
  const shape = Array.isArray(first) ? [lists.length, first.length] : [lists.length];
  const uneven = lists.findIndex((row) => (row as number[]).length !== shape[1]);
  if (uneven >= 0) invalid(`row ${uneven} is not as long as the first`);
  return { data: Float64Array.from(lists.flat()), shape };
}

function indicesOf(data: Tensor["data"]): Uint32Array {
  if (data instanceof Uint32Array) return data;
  const indices = new Uint32Array(data);
  for (let at = 0; at < data.length; at++) if (indices[at] !== data[at]) invalid(`${data[at]} is no index`);
  return indices;
}

/** Lists and NumPy's usual integers hold bytes too, and no light is meant to be many times white. */
const holdsBytes = (data: Tensor["data"]): boolean =>
  data instanceof Uint8Array ||
  (data.every((value) => value === (value & 255)) && data.some((value) => value > 1));

/** Bytes are sRGB, as a picture's are, but for their alpha. */
function colorsOf(data: Tensor["data"], width = 3): Float32Array {
  const linear = Array.from({ length: 256 }, (_, byte) => srgbToLinear(byte / 255));
  return new Float32Array(data).map((byte, at) => at % width === 3 ? byte / 255 : linear[byte]);
}

/** `isPrecise` keeps doubles, as the places of instances need. */
export function rowsOf(field: string, { data, shape }: Tensor, isPrecise: boolean): Rows {
  const width = shape.length > 1 ? shape.at(-1) : undefined;
  if (width !== undefined && !WIDTHS[field].includes(width)) {
    const hint = WIDTHS[field].includes(shape[0]) ? " Transpose it." : "";
    invalid(
      `${quote(field)} takes rows of ${WIDTHS[field].join(" or ")}, and its shape is ${shape.join(" by ")}.${hint}`,
    );
  }
  if (field === "indices") return { data: indicesOf(data), width };
  if (field === "colors" && holdsBytes(data)) return { data: colorsOf(data, width), width };
  if (isPrecise) return { data: new Float64Array(data), width };
  return { data: data instanceof Float32Array ? data : new Float32Array(data), width };
}

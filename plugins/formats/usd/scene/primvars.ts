// Primvars are the values that vary over a mesh: once for all of it, or by face, by point or by corner.
import { quote } from "../../../../plugin.ts";
import { allocate, type Attribute, NO_INDEX } from "../../mesh_tools/mod.ts";
import type { Context } from "../context.ts";
import { isNumbers, type Numbers } from "../layer/specs.ts";
import type { Prim } from "../stage/prim.ts";

export interface Primvar {
  name: string;
  values: Numbers;
  /** How many numbers make one value. */
  size: number;
  indices?: Numbers;
  interpolation?: string;
}

/** Where each corner of a mesh's drawn faces lies in the file's lists. */
export interface CornerPlaces {
  uniform: Uint32Array;
  vertex: Uint32Array;
  faceVarying: Uint32Array;
  /** How long each of those lists is. */
  counts: Record<"uniform" | "vertex" | "faceVarying", number>;
}

/** A prim and its ancestors, nearest first. */
export interface Lineage {
  prim: Prim;
  /** Instances share prims, so this may differ from the prim's own. */
  path: string;
  parent?: Lineage;
}

export function* ancestry(lineage: Lineage | undefined): Generator<Lineage> {
  for (; lineage; lineage = lineage.parent) yield lineage;
}

export function readPrimvar(prim: Prim, name: string): Primvar | undefined {
  const values = prim.numbers(name);
  if (!values?.length) return undefined;
  const interpolation = prim.about(name, "interpolation");
  const elements = prim.about(name, "elementSize");
  const width = Number(prim.attribute(name)!.type.match(/[2-4](?=[dfh]?$)(?<!64)/)?.[0] ?? 1);
  const size = name.includes(":skel:") && isNumbers(elements) ? elements[0] : width;
  const indices = prim.numbers(`${name}:indices`);
  return {
    name,
    values,
    size,
    indices: indices?.length ? indices : undefined,
    interpolation: typeof interpolation === "string" ? interpolation : undefined,
  };
}

/** A prim's own, or a constant one that it inherits. */
export function findPrimvar(lineage: Lineage, name: string): Primvar | undefined {
  for (const { prim } of ancestry(lineage)) {
    const primvar = readPrimvar(prim, `primvars:${name}`);
    if (primvar) return prim === lineage.prim || isConstant(primvar) ? primvar : undefined;
  }
}

const countOf = ({ values, size, indices }: Primvar): number => indices?.length ?? Math.floor(values.length / size);

export const isConstant = (primvar: Primvar): boolean =>
  primvar.interpolation === "constant" || countOf(primvar) === 1 && primvar.interpolation === undefined;

/** The one value of a constant primvar. */
export function constantOf(primvar: Primvar | undefined): number[] | undefined {
  if (!primvar || !isConstant(primvar) && countOf(primvar) > 1) return undefined;
  const start = primvar.size * (primvar.indices?.[0] ?? 0);
  const value = [...primvar.values.subarray(start, start + primvar.size)];
  return value.length === primvar.size && value.every(Number.isFinite) ? value : undefined;
}

/** The first `size` numbers of each value, in single precision, with zero for any that is not finite. */
export function floatsOf(
  { values, size: stride }: Pick<Primvar, "values" | "size">,
  size: number,
  context: Context,
): Float32Array {
  const floats = allocate(Float32Array, size * Math.floor(values.length / stride), context);
  for (let value = 0, at = 0; at < floats.length; value += stride) {
    for (let i = 0; i < size; i++) {
      const number = Math.fround(values[value + Math.min(i, stride - 1)]);
      floats[at++] = Number.isFinite(number) ? number + 0 : 0;
    }
  }
  return floats;
}

/** A primvar's value at each corner. Its length shows how it varies where the file does not say, or is wrong. */
export function atCorners(
  primvar: Primvar | undefined,
  size: number,
  places: CornerPlaces,
  { path }: Prim,
  context: Context,
): Attribute | undefined {
  if (!primvar) return undefined;
  const count = countOf(primvar);
  const { counts } = places;
  const said = (primvar.interpolation === "varying" ? "vertex" : primvar.interpolation) as keyof typeof counts;
  const fitting = [said, "vertex", "faceVarying", "uniform"] as const;
  const kind = fitting.find((kind) => counts[kind] === count) ?? (counts[said] < count ? said : undefined);
  const varies = count > 1 && !isConstant(primvar);
  if (varies && !kind) {
    context.warn(
      `${quote(primvar.name)} of ${quote(path)} is ignored, since its ${count} values do not fit`,
    );
    return undefined;
  }
  const values = floatsOf(primvar, size, context);
  const indices = allocate(Uint32Array, places.vertex.length, context);
  const list = varies ? places[kind!] : undefined;
  const known = values.length / size;
  for (let corner = 0; corner < indices.length; corner++) {
    const place = list ? list[corner] : 0;
    const index = primvar.indices ? primvar.indices[place] : place;
    indices[corner] = index >= 0 && index < known ? index : NO_INDEX;
  }
  return { values, size, indices };
}

// What a model that came from a BOP dataset keeps of it: its texture and its symmetries.
import * as z from "zod";
import { about, invert, type Matrix, multiply, type Node, quote, validate } from "../../../plugin.ts";
import { areNear } from "../objects/tools.ts";

const vector = z.array(z.number()).length(3);
const symmetriesSchema = z.object({
  symmetries_discrete: z.array(z.array(z.number()).length(16)).optional(),
  symmetries_continuous: z.array(z.object({ axis: vector, offset: vector })).optional(),
});

export type Symmetries = z.output<typeof symmetriesSchema>;

export interface Source {
  /** In the frame of its object. */
  symmetries?: Symmetries;
  /** Its file, in base 64. */
  texture?: { extension: string; bytes: string };
}

/** As they are once a matrix has been applied, if that only scales evenly. */
export function scaledSymmetries(symmetries: Symmetries | undefined, matrix: Matrix): Symmetries | undefined {
  const factor = Number(matrix[0].toPrecision(9));
  const even = [factor, 0, 0, 0, 0, factor, 0, 0, 0, 0, factor, 0];
  if (!symmetries || !areNear(matrix.slice(0, 12), even, 1e-6 * factor)) return undefined;
  const { symmetries_discrete: discrete, symmetries_continuous: continuous } = symmetries;
  return {
    symmetries_discrete: discrete?.map((rows) =>
      rows.map((value, at) => at % 4 === 3 && at < 12 ? factor * value : value)
    ),
    symmetries_continuous: continuous?.map(({ axis, offset }) => ({
      axis,
      offset: offset.map((value) => factor * value),
    })),
  };
}

/** `turn` is from its file's axes to the object's frame. An object of several files has no source. */
export function sourceOf(object: Node, turn: Matrix, name: string): Source {
  const [node, another] = object.walk().filter(({ hasParts }) => hasParts);
  const { symmetries, texture } = Object(another ? undefined : node?.extras?.bop);
  if (!symmetries) return {};
  const fromFile = [invert(turn), invert(object.worldMatrix), node.parent!.worldMatrix].reduce(multiply);
  const extension = /^\.\w+$/.test(texture?.extension) ? texture.extension.toLowerCase() : ".png";
  try {
    return {
      symmetries: scaledSymmetries(validate(symmetriesSchema, symmetries, "INVALID_INPUT"), fromFile),
      texture: texture && { extension, bytes: texture.bytes.toBase64() },
    };
  } catch (error) {
    throw about(`the entry of ${quote(name)} in "models_info.json"`, error, "INVALID_INPUT");
  }
}
